//! Sample keys, and a DER writer that shares nothing with the library's.

use powmill_crypto::keys::Key;
use powmill_crypto::{ErrorKind, Natural};
use powmill_testkit::{BigUint, big};

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/keys/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn value(number: &Natural) -> BigUint {
    big(number.as_limbs())
}

pub fn tagged(tag: u8, content: &[u8]) -> Vec<u8> {
    let header = match content.len() {
        len @ ..128 => vec![tag, len as u8],
        len @ ..256 => vec![tag, 0x81, len as u8],
        len @ ..65536 => vec![tag, 0x82, (len >> 8) as u8, len as u8],
        len => vec![tag, 0x83, (len >> 16) as u8, (len >> 8) as u8, len as u8],
    };
    [&header, content].concat()
}

pub fn sequence(fields: &[Vec<u8>]) -> Vec<u8> {
    tagged(0x30, &fields.concat())
}

pub fn integer(number: impl Into<BigUint>) -> Vec<u8> {
    tagged(2, &powmill_testkit::BigInt::from(number.into()).to_signed_bytes_be())
}

pub fn integers(numbers: &[BigUint]) -> Vec<u8> {
    sequence(&numbers.iter().cloned().map(integer).collect::<Vec<_>>())
}

/// A PKCS#1 private key's nine numbers, for the primes 2^127 - 1 and 2^89 - 1.
pub fn rsa_numbers() -> [BigUint; 9] {
    let [p, q] = [127u32, 89].map(|bits| (BigUint::from(1u8) << bits) - 1u8);
    let (e, p1, q1): (BigUint, BigUint, BigUint) = (65537u32.into(), &p - 1u8, &q - 1u8);
    let d = e.modinv(&(&p1 * &q1)).unwrap();
    let q_inverse = q.modinv(&p).unwrap();
    [0u8.into(), &p * &q, e, d.clone(), p, q, &d % p1, &d % q1, q_inverse]
}

pub fn rsa_key() -> Key {
    Key::read(&integers(&rsa_numbers()), None).unwrap()
}

/// What two keys have in common exactly if they are the same.
pub fn der(key: &Key) -> Vec<u8> {
    key.to_der(None).unwrap().to_vec()
}

pub fn pem(key: &Key) -> String {
    key.to_pem(None).unwrap().to_string()
}

#[track_caller]
pub fn assert_refused(file: impl AsRef<[u8]>, password: Option<&str>, kind: ErrorKind, cause: &str) {
    let error = Key::read(file.as_ref(), password.map(str::as_bytes)).expect_err(cause);
    assert!(error.kind() == kind && error.to_string().contains(cause), "expected {cause:?}: {error:?}");
}
