//! A ciphertext that breaks each step of RFC 8017's sections 7.1.2 and 7.2.2, and nothing else.

use std::collections::HashSet;

use powmill_crypto::ErrorKind::{InvalidCiphertext, InvalidMessage, InvalidOption};
use powmill_crypto::Hash;
use powmill_crypto::rsa::{EncryptionScheme, Oaep};
use powmill_testkit::{BigUint, Value};

use crate::support::{assert_fails, big, bytes, key, masked, padded, private_key};

const PKCS1: &EncryptionScheme = &EncryptionScheme::Pkcs1v15;

#[test]
fn every_oaep_failure_is_the_same() {
    let (key, scheme, message) = (key(1025), &EncryptionScheme::default(), [0, 1, 0, 9]);
    let (public, label) = (key.public_key(), Hash::Sha256.digest(b""));
    let seal = |first: u8, seed: u8, edit: &dyn Fn(&mut [u8])| {
        let mut data = [label.as_bytes(), &[0; 59], &[1], &message].concat();
        edit(&mut data);
        let data = masked(&data, &[seed; 32]);
        public.encrypt_hazmat(&[vec![first], masked(&[seed; 32], &data), data].concat()).ok()
    };
    let valid = (0..=255).filter_map(|seed| seal(0, seed, &|_| ())).find(|sealed| sealed[0] == 0).unwrap();
    assert_eq!(*key.decrypt(&valid, scheme).unwrap(), message);

    // The label's hash, the padding and the separator.
    let mut invalid: Vec<_> = (0..92).map(|index| seal(0, 0, &|data| data[index] ^= 2).unwrap()).collect();
    invalid.push(seal(0, 0, &|data| data[32..].fill(0)).unwrap());
    invalid.push((0..=255).find_map(|seed| seal(1, seed, &|_| ())).unwrap());
    for oaep in [Oaep::new(Hash::Sha1), Oaep::default().mgf_hash(Hash::Sha1), Oaep::default().label("label")]
    {
        invalid.push(public.encrypt(&message, &EncryptionScheme::Oaep(oaep)).unwrap());
    }
    let n = big(public.n());
    invalid.extend([BigUint::from_bytes_be(&valid) + &n, n, BigUint::ZERO].map(|value| padded(&value, 129)));
    invalid.extend([
        vec![],
        valid[1..].to_vec(),
        [&[0], &valid[..]].concat(),
        public.encrypt(&message, PKCS1).unwrap(),
    ]);

    let errors: HashSet<_> =
        invalid.iter().map(|bad| format!("{:?}", key.decrypt(bad, scheme).unwrap_err())).collect();
    assert_eq!(errors.len(), 1);
    assert_fails(
        key.decrypt(&invalid[0], scheme),
        InvalidCiphertext,
        "OpenSSL's default hash for OAEP is SHA-1",
    );
}

#[test]
fn bad_pkcs1v15_padding_gives_a_steady_substitute() {
    let key = key(1024);
    let open = |block: &[u8]| {
        let ciphertext = key.public_key().encrypt_hazmat(block).unwrap();
        let message = key.decrypt(&ciphertext, PKCS1).unwrap();
        assert!(message.len() <= 117 && message == key.decrypt(&ciphertext, PKCS1).unwrap());
        message.to_vec()
    };
    let block = |head: [u8; 2], padding: usize| {
        [&head[..], &vec![0xff; padding], &[0], &vec![7; 125 - padding]].concat()
    };
    for padding in [8, 9, 124, 125] {
        assert_eq!(open(&block([0, 2], padding)), vec![7; 125 - padding]);
    }
    let mut invalid: Vec<_> = (0..8).map(|padding| block([0, 2], padding)).collect();
    invalid.extend([[1, 2], [0, 0], [0, 1], [0, 3], [2, 0xff]].map(|head| block(head, 8)));
    invalid.push([&[0, 2][..], &[7; 126]].concat());
    // A zero among the first eight bytes is not forgiven for a later one.
    invalid.push([&[0, 2, 1, 0][..], &[7; 20], &[0], &[7; 103]].concat());
    let substitutes: Vec<_> = invalid.iter().map(|block| open(block)).collect();
    assert!(substitutes.iter().all(|message| !message.ends_with(&[7; 8])));
    assert!(substitutes.iter().collect::<HashSet<_>>().len() > 10);

    // These faults are plain to anyone with the public key.
    assert_fails(
        key.decrypt(&[1; 127], PKCS1),
        InvalidCiphertext,
        "has 127 bytes, but this key needs exactly 128",
    );
    assert_fails(key.decrypt(&[0xff; 128], PKCS1), InvalidCiphertext, "not below");
}

#[test]
fn the_substitute_is_the_one_that_openssl_gives() {
    let fixture: Value = serde_json::from_str(include_str!("../fixtures/implicit-rejection.json")).unwrap();
    let mut count = 0;
    for entry in fixture["keys"].as_array().unwrap() {
        let key = private_key(entry);
        for case in entry["cases"].as_array().unwrap() {
            let ciphertext = padded(&BigUint::from_bytes_be(&bytes(case, "ct")), key.public_key().byte_len());
            assert_eq!(*key.decrypt(&ciphertext, PKCS1).unwrap(), bytes(case, "msg"));
            count += 1;
        }
    }
    assert_eq!(count, 24);
}

#[test]
fn messages_of_every_length_keep_their_zeros() {
    let key = key(1031);
    for (scheme, most) in [(&EncryptionScheme::default(), 63), (PKCS1, 118)] {
        assert_eq!(key.public_key().max_message_len(scheme).unwrap(), most);
        for (len, byte) in (0..=most).flat_map(|len| [(len, 0), (len, 1)]) {
            let ciphertext = key.public_key().encrypt(&vec![byte; len], scheme).unwrap();
            assert_eq!(ciphertext.len(), 129);
            assert_eq!(*key.decrypt(&ciphertext, scheme).unwrap(), vec![byte; len]);
        }
        assert_ne!(
            key.public_key().encrypt(b"", scheme).unwrap(),
            key.public_key().encrypt(b"", scheme).unwrap()
        );
        let too_long = key.public_key().encrypt(&vec![0; most + 1], scheme);
        assert_fails(too_long, InvalidMessage, &format!("at most {most}"));
    }
    let sha512 = &EncryptionScheme::Oaep(Oaep::new(Hash::Sha512));
    assert_fails(key.public_key().encrypt(b"", sha512), InvalidOption, "too small for OAEP and sha512");
    assert_fails(key.decrypt(&[0; 129], sha512), InvalidOption, "too small for OAEP and sha512");
}
