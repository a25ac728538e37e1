//! Files that ask for too much. Each is refused with no password given, so before any is hashed.

use der::asn1::ObjectIdentifier;
use powmill_crypto::ErrorKind::{Cancelled, InvalidKey, TooLarge, WrongPassword};
use powmill_crypto::Options;
use powmill_crypto::keys::{Key, MAX_FILE_BYTES};
use powmill_testkit::BigUint;

use crate::support::{assert_refused, integer, integers, rsa_numbers, sequence, tagged};

fn algorithm(oid: &str, parameters: Vec<u8>) -> Vec<u8> {
    sequence(&[tagged(6, ObjectIdentifier::new(oid).unwrap().as_bytes()), parameters])
}

fn salted(oid: &str, salt_len: usize, costs: &[u128]) -> Vec<u8> {
    let mut fields = vec![tagged(4, &vec![7; salt_len])];
    fields.extend(costs.iter().copied().map(integer));
    algorithm(oid, sequence(&fields))
}

fn encrypted(scheme: Vec<u8>) -> Vec<u8> {
    sequence(&[scheme, tagged(4, &[1; 64])])
}

fn pbes2(function: Vec<u8>) -> Vec<u8> {
    let aes = algorithm("2.16.840.1.101.3.4.1.42", tagged(4, &[0; 16]));
    encrypted(algorithm("1.2.840.113549.1.5.13", sequence(&[function, aes])))
}

/// PBKDF2, PBKDF1 and PKCS#12's function.
fn iterated(salt_len: usize, count: u128) -> [Vec<u8>; 3] {
    [
        pbes2(salted("1.2.840.113549.1.5.12", salt_len, &[count])),
        encrypted(salted("1.2.840.113549.1.5.3", salt_len, &[count])),
        encrypted(salted("1.2.840.113549.1.12.1.3", salt_len, &[count])),
    ]
}

#[test]
fn iterations_and_salts_are_limited() {
    for (salt_len, count, kind, cause) in [
        (1024, 10_000_000, WrongPassword, "needs a password"),
        (8, 10_000_001, TooLarge, "10000000 iterations"),
        (8, (1 << 32) + 1, TooLarge, "10000000 iterations"),
        (8, (1 << 64) + 1, TooLarge, "10000000 iterations"),
        (1025, 1, TooLarge, "1024 bytes of salt"),
        (8, 0, InvalidKey, "count is 0"),
    ] {
        iterated(salt_len, count).iter().for_each(|file| assert_refused(file, None, kind, cause));
    }
}

#[test]
fn scrypt_is_limited_in_memory_and_work() {
    for (costs, kind, cause) in [
        ([1 << 17, 8, 2], WrongPassword, "needs a password"),
        ([1 << 13, 8, 10], WrongPassword, "needs a password"),
        ([1 << 18, 8, 1], TooLarge, "128 MiB"),
        ([1 << 63, 1 << 63, 1 << 63], TooLarge, "128 MiB"),
        ([1 << 17, 8, 3], TooLarge, "N*r*p"),
        ([2, 8, 1 << 30], TooLarge, "r*p"),
        ([0, 1 << 70, 1 << 70], TooLarge, "r*p"),
        ([1000, 8, 1], InvalidKey, "scrypt parameters"),
        ([1024, 0, 1], InvalidKey, "scrypt parameters"),
        ([1024, 8, 0], InvalidKey, "scrypt parameters"),
    ] {
        assert_refused(pbes2(salted("1.3.6.1.4.1.11591.4.11", 8, &costs)), None, kind, cause);
    }
}

#[test]
fn hashing_a_password_can_be_cancelled() {
    for file in iterated(8, 10_000_000) {
        let error = Key::read_with(&file, Some(b"secret"), &Options::new().cancel_when(|| true)).unwrap_err();
        assert_eq!(error.kind(), Cancelled);
    }
}

#[test]
fn numbers_primes_and_files_are_limited() {
    let public = |bits: usize| integers(&[(BigUint::from(1u8) << bits) - 1u8, 65537u32.into()]);
    assert_eq!(Key::read(&public(16_384), None).unwrap().bits(), 16_384);
    assert_refused(public(16_385), None, TooLarge, "16385 bits, over the limit of 16384");
    assert_refused(vec![b' '; MAX_FILE_BYTES + 1], None, TooLarge, "1 MiB");

    let mut fields = rsa_numbers().map(integer).to_vec();
    fields[0] = integer(1u8);
    fields.push(sequence(&vec![integers(&[3u8, 1, 1].map(BigUint::from)); 90_000]));
    assert_refused(sequence(&fields), None, InvalidKey, "2 to 5 primes");
    #[cfg(unix)]
    assert_eq!(Key::load("/dev/zero", None).unwrap_err().kind(), TooLarge);
}
