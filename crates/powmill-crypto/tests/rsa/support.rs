use std::fmt::Debug;

use powmill_crypto::rsa::{PrivateKey, PublicKey};
use powmill_crypto::{Error, ErrorKind, Generation, Hash, Natural};
use powmill_testkit::{BigUint, Value};

pub fn natural(value: &BigUint) -> Natural {
    Natural::from_limbs(&value.to_u64_digits())
}

pub fn big(value: &Natural) -> BigUint {
    powmill_testkit::big(value.as_limbs())
}

pub fn bytes(case: &Value, field: &str) -> Vec<u8> {
    let hex = case[field].as_str().unwrap();
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}

pub fn number(case: &Value, field: &str) -> Natural {
    Natural::from_be_bytes(&bytes(case, field))
}

pub fn hash(case: &Value, field: &str) -> Hash {
    case[field].as_str().unwrap().parse().unwrap()
}

pub fn public_key(case: &Value) -> PublicKey {
    PublicKey::new(&number(case, "n"), &number(case, "e")).unwrap()
}

pub fn private_key(case: &Value) -> PrivateKey {
    let [n, e, d, p, q] = ["n", "e", "d", "p", "q"].map(|field| number(case, field));
    PrivateKey::new(&n, &e, &d, &[p, q]).unwrap().allow_insecure()
}

/// The cases of a file of vectors, which must have `count`. None if the folder is missing.
pub fn cases(file: &str, count: usize) -> Vec<Value> {
    powmill_testkit::vectors(file).inspect(|cases| assert_eq!(cases.len(), count)).unwrap_or_default()
}

pub fn key(bits: usize) -> PrivateKey {
    PrivateKey::generate(bits, &Generation::new().insecure()).unwrap().allow_insecure()
}

/// `value` in exactly `len` bytes.
pub fn padded(value: &BigUint, len: usize) -> Vec<u8> {
    let bytes = value.to_bytes_be();
    [vec![0; len - bytes.len()], bytes].concat()
}

/// XORs `data` with MGF1 of `seed` on SHA-256, as RFC 8017 words it.
pub fn masked(data: &[u8], seed: &[u8]) -> Vec<u8> {
    let block =
        |counter: u32| Hash::Sha256.digest(&[seed, &counter.to_be_bytes()].concat()).as_bytes().to_vec();
    data.iter().zip((0..).flat_map(block)).map(|(byte, mask)| byte ^ mask).collect()
}

#[track_caller]
pub fn assert_fails<T: Debug>(result: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}
