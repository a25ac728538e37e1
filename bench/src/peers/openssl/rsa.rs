//! OpenSSL's RSA through its EVP interface, and its safe primes.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

use powmill_testkit::BigUint;

use super::{BN_free, Number, Owned, Raw};
use crate::Result;

/// Writes an output of at most the given length, and its true length, from an input and its length.
type Transform = unsafe extern "C" fn(Raw, *mut u8, *mut usize, *const u8, usize) -> c_int;

unsafe extern "C" {
    fn EVP_PKEY_CTX_new_from_name(library: Raw, name: *const c_char, properties: *const c_char) -> Raw;
    fn EVP_PKEY_CTX_new_from_pkey(library: Raw, key: Raw, properties: *const c_char) -> Raw;
    fn EVP_PKEY_CTX_ctrl_str(context: Raw, name: *const c_char, value: *const c_char) -> c_int;
    fn EVP_PKEY_CTX_set_rsa_keygen_bits(context: Raw, bits: c_int) -> c_int;
    fn EVP_PKEY_CTX_set_rsa_keygen_primes(context: Raw, primes: c_int) -> c_int;
    fn EVP_PKEY_CTX_free(context: Raw);
    fn EVP_PKEY_free(key: Raw);
    fn EVP_PKEY_keygen_init(context: Raw) -> c_int;
    fn EVP_PKEY_keygen(context: Raw, key: *mut Raw) -> c_int;
    fn EVP_PKEY_get_bn_param(key: Raw, name: *const c_char, number: *mut Raw) -> c_int;
    fn EVP_PKEY_sign_init(context: Raw) -> c_int;
    fn EVP_PKEY_verify_init(context: Raw) -> c_int;
    fn EVP_PKEY_decrypt_init(context: Raw) -> c_int;
    fn EVP_PKEY_sign(context: Raw, out: *mut u8, out_len: *mut usize, digest: *const u8, len: usize)
    -> c_int;
    fn EVP_PKEY_decrypt(
        context: Raw,
        out: *mut u8,
        out_len: *mut usize,
        input: *const u8,
        len: usize,
    ) -> c_int;
    fn EVP_PKEY_verify(
        context: Raw,
        signature: *const u8,
        len: usize,
        digest: *const u8,
        digest_len: usize,
    ) -> c_int;
    fn BN_generate_prime_ex(
        prime: Raw,
        bits: c_int,
        safe: c_int,
        add: Raw,
        rem: Raw,
        callback: *mut c_void,
    ) -> c_int;
}

fn check(succeeded: bool, what: &str) -> Result<()> {
    if succeeded { Ok(()) } else { Err(format!("OpenSSL failed to {what}").into()) }
}

/// Names and values, as `openssl pkeyutl -pkeyopt` takes them.
pub type Settings<'a> = &'a [(&'a CStr, &'a CStr)];

pub struct Key(Owned);

impl Key {
    /// With the public exponent 65537.
    pub fn generate(bits: usize, primes: usize) -> Result<Self> {
        let mut key = null_mut();
        // SAFETY: the name is a C string, the context is live, and `key` receives a new key.
        let succeeded = unsafe {
            let context = Owned::new(
                EVP_PKEY_CTX_new_from_name(null_mut(), c"RSA".as_ptr(), null()),
                EVP_PKEY_CTX_free,
            );
            EVP_PKEY_keygen_init(context.0) == 1
                && EVP_PKEY_CTX_set_rsa_keygen_bits(context.0, bits as c_int) == 1
                && EVP_PKEY_CTX_set_rsa_keygen_primes(context.0, primes as c_int) == 1
                && EVP_PKEY_keygen(context.0, &mut key) == 1
        };
        check(succeeded, "generate a key").map(|()| Self(Owned::new(key, EVP_PKEY_free)))
    }

    pub fn primes(&self) -> Vec<BigUint> {
        let prime = |name: &CStr| {
            let mut number = null_mut();
            // SAFETY: the key is live, the name is a C string, and `number` receives a new number.
            let found = unsafe { EVP_PKEY_get_bn_param(self.0.0, name.as_ptr(), &mut number) } == 1;
            found.then(|| Number(Owned::new(number, BN_free)).value())
        };
        [c"rsa-factor1", c"rsa-factor2", c"rsa-factor3"].into_iter().map_while(prime).collect()
    }

    fn prepare(&self, init: unsafe extern "C" fn(Raw) -> c_int, settings: Settings) -> Result<Owned> {
        // SAFETY: the key is live, and the context holds a reference to it. The settings are C strings.
        unsafe {
            let context =
                Owned::new(EVP_PKEY_CTX_new_from_pkey(null_mut(), self.0.0, null()), EVP_PKEY_CTX_free);
            let set = |(name, value): &(&CStr, &CStr)| {
                EVP_PKEY_CTX_ctrl_str(context.0, name.as_ptr(), value.as_ptr()) > 0
            };
            check(init(context.0) == 1 && settings.iter().all(set), "prepare a context").map(|()| context)
        }
    }

    pub fn signer(&self, settings: Settings) -> Result<Private> {
        Ok(Private(self.prepare(EVP_PKEY_sign_init, settings)?, EVP_PKEY_sign))
    }

    pub fn decrypter(&self, settings: Settings) -> Result<Private> {
        Ok(Private(self.prepare(EVP_PKEY_decrypt_init, settings)?, EVP_PKEY_decrypt))
    }

    pub fn verifier(&self, settings: Settings) -> Result<Verifier> {
        self.prepare(EVP_PKEY_verify_init, settings).map(Verifier)
    }
}

/// A context that is ready to sign or to decrypt.
pub struct Private(Owned, Transform);

impl Private {
    /// Fills `out`, which starts as long as the modulus, and cuts it to the result.
    pub fn run(&self, input: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let mut len = out.len();
        // SAFETY: the context is live and prepared for this call, which keeps within both lengths.
        let status = unsafe { self.1(self.0.0, out.as_mut_ptr(), &mut len, input.as_ptr(), input.len()) };
        out.truncate(len);
        check(status == 1, "sign or decrypt")
    }
}

/// A context that is ready to verify.
pub struct Verifier(Owned);

impl Verifier {
    pub fn run(&self, digest: &[u8], signature: &[u8]) -> Result<()> {
        // SAFETY: the context is live and prepared for this call, which keeps within both lengths.
        let status = unsafe {
            EVP_PKEY_verify(self.0.0, signature.as_ptr(), signature.len(), digest.as_ptr(), digest.len())
        };
        check(status == 1, "verify a signature")
    }
}

pub fn safe_prime(bits: usize) -> Result<BigUint> {
    let prime = Number::new(&BigUint::ZERO);
    // SAFETY: the number is live, and the other pointers may be null.
    let status =
        unsafe { BN_generate_prime_ex(prime.0.0, bits as c_int, 1, null_mut(), null_mut(), null_mut()) };
    check(status == 1, "generate a safe prime").map(|()| prime.value())
}
