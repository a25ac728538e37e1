//! OpenSSL's DSA and Diffie-Hellman, through the direct calls that its EVP interface wraps.

use std::ffi::{c_char, c_int, c_uint};
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

use powmill_testkit::BigUint;

use super::{BN_free, Number, Owned, Raw};
use crate::Result;

unsafe extern "C" {
    safe fn DSA_new() -> Raw;
    safe fn DH_new_by_nid(nid: c_int) -> Raw;
    fn OBJ_sn2nid(name: *const c_char) -> c_int;
    fn DSA_free(key: Raw);
    fn DH_free(key: Raw);
    fn BN_dup(number: Raw) -> Raw;
    fn DSA_set0_pqg(key: Raw, p: Raw, q: Raw, g: Raw) -> c_int;
    fn DSA_set0_key(key: Raw, y: Raw, x: Raw) -> c_int;
    fn DSA_sign(
        kind: c_int,
        digest: *const u8,
        len: c_int,
        out: *mut u8,
        out_len: *mut c_uint,
        key: Raw,
    ) -> c_int;
    fn DSA_verify(
        kind: c_int,
        digest: *const u8,
        len: c_int,
        der: *const u8,
        der_len: c_int,
        key: Raw,
    ) -> c_int;
    fn DSA_size(key: Raw) -> c_int;
    fn DH_size(key: Raw) -> c_int;
    fn DH_generate_key(key: Raw) -> c_int;
    fn DH_get0_key(key: Raw, y: *mut Raw, x: *mut Raw);
    fn DH_compute_key_padded(out: *mut u8, peer: Raw, key: Raw) -> c_int;
}

fn check(succeeded: bool, what: &str) -> Result<()> {
    if succeeded { Ok(()) } else { Err(format!("OpenSSL failed to {what}").into()) }
}

pub struct Dsa {
    key: Owned,
    longest_signature: usize,
}

impl Dsa {
    /// From p, q, g, y and x.
    pub fn new(numbers: [BigUint; 5]) -> Result<Self> {
        let key = Owned::new(DSA_new(), DSA_free);
        let [p, q, g, y, x] = numbers.map(|number| ManuallyDrop::new(Number::new(&number)).0.0);
        // SAFETY: all are live, and the key takes over the numbers, which nothing else frees.
        unsafe {
            check(DSA_set0_pqg(key.0, p, q, g) == 1 && DSA_set0_key(key.0, y, x) == 1, "take a key")?;
            Ok(Self { longest_signature: DSA_size(key.0) as usize, key })
        }
    }

    pub fn sign(&self, digest: &[u8]) -> Result<Vec<u8>> {
        let (mut der, mut len) = (vec![0; self.longest_signature], 0);
        // SAFETY: the key is live, and `der` has the room that OpenSSL asked for.
        let status = unsafe {
            DSA_sign(0, digest.as_ptr(), digest.len() as c_int, der.as_mut_ptr(), &mut len, self.key.0)
        };
        der.truncate(len as usize);
        check(status == 1, "sign").map(|()| der)
    }

    pub fn verify(&self, digest: &[u8], der: &[u8]) -> Result<()> {
        // SAFETY: the key is live, and both lengths are the slices'.
        let status = unsafe {
            DSA_verify(
                0,
                digest.as_ptr(),
                digest.len() as c_int,
                der.as_ptr(),
                der.len() as c_int,
                self.key.0,
            )
        };
        check(status == 1, "verify a signature")
    }
}

/// The group ffdhe2048, and a key once one has been generated.
pub struct Dh(Owned);

/// A peer's public value.
pub struct Peer(Number);

impl Peer {
    pub fn new(y: &BigUint) -> Self {
        Self(Number::new(y))
    }
}

impl Dh {
    pub fn new() -> Self {
        // SAFETY: the name is a C string.
        Self(Owned::new(DH_new_by_nid(unsafe { OBJ_sn2nid(c"ffdhe2048".as_ptr()) }), DH_free))
    }

    pub fn generate(&mut self) -> Result<()> {
        // SAFETY: the object is live.
        check(unsafe { DH_generate_key(self.0.0) } == 1, "generate a key")
    }

    /// The generated x and y.
    pub fn numbers(&self) -> [BigUint; 2] {
        let (mut x, mut y) = (null_mut(), null_mut());
        // SAFETY: the object is live and keeps its numbers; only copies are freed.
        unsafe {
            DH_get0_key(self.0.0, &mut y, &mut x);
            [x, y].map(|number| Number(Owned::new(BN_dup(number), BN_free)).value())
        }
    }

    pub fn derive(&self, peer: &Peer) -> Result<Vec<u8>> {
        // SAFETY: both are live, and `secret` has the room that OpenSSL asked for.
        unsafe {
            let mut secret = vec![0; DH_size(self.0.0) as usize];
            check(DH_compute_key_padded(secret.as_mut_ptr(), peer.0.0.0, self.0.0) > 0, "derive")
                .map(|()| secret)
        }
    }
}
