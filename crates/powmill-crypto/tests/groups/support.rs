use std::fmt::Debug;

use powmill_crypto::{Digest, Error, ErrorKind, Generation, Group, Hash, Natural};
use powmill_testkit::{BigUint, Value};

pub fn big(value: &Natural) -> BigUint {
    powmill_testkit::big(value.as_limbs())
}

pub fn natural(value: &BigUint) -> Natural {
    Natural::from_be_bytes(&value.to_bytes_be())
}

pub fn hex(digits: &str) -> Vec<u8> {
    (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap()).collect()
}

pub fn bytes(case: &Value, field: &str) -> Vec<u8> {
    hex(case[field].as_str().unwrap())
}

pub fn number(case: &Value, field: &str) -> Natural {
    Natural::from_be_bytes(&bytes(case, field))
}

pub fn hash(case: &Value) -> Hash {
    case["hash"].as_str().unwrap().parse().unwrap()
}

pub fn digest(case: &Value) -> Digest {
    hash(case).digest(&bytes(case, "msg"))
}

pub fn digests(count: usize) -> Vec<Digest> {
    (0..count).map(|index| Hash::Sha256.digest(&index.to_le_bytes())).collect()
}

pub fn group(case: &Value) -> Result<Group, Error> {
    Group::new(&number(case, "p"), case.get("q").map(|_| number(case, "q")).as_ref(), &number(case, "g"))
}

pub fn named(name: &str) -> Group {
    Group::named(name).unwrap()
}

pub fn toy(p: u64, q: Option<u64>, g: u64) -> Result<Group, Error> {
    Group::new(&p.into(), q.map(Natural::from).as_ref(), &g.into())
}

pub fn insecure() -> Generation {
    Generation::new().insecure()
}

/// Runs `check` on each case of a vector file, which must have `count` of them.
pub fn each_case(file: &str, count: usize, check: impl FnMut(&Value)) {
    if let Some(cases) = powmill_testkit::vectors(file) {
        assert_eq!(cases.len(), count);
        cases.iter().for_each(check);
    }
}

#[track_caller]
pub fn refused<T: Debug>(result: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

pub fn all<T>(rows: Result<Vec<Result<T, Error>>, Error>) -> Vec<T> {
    rows.unwrap().into_iter().map(Result::unwrap).collect()
}
