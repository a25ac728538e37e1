//! The thesis's weak RSA keys and its DSA variants, against its formulas on another library's integers.

mod dsa_variants;
mod weak_rsa;

use powmill::{Error, ErrorKind, Natural};
use powmill_testkit::{BigUint, big};

fn natural(value: &BigUint) -> Natural {
    Natural::from_limbs(&value.to_u64_digits())
}

fn value(number: &Natural) -> BigUint {
    big(number.as_limbs())
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T, Error>, kind: ErrorKind, cause: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(cause), "{error}");
}
