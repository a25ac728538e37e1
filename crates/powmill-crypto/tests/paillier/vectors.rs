use powmill_crypto::paillier::{PrivateKey, PublicKey, Scalars};
use powmill_crypto::{Natural, Options};
use powmill_testkit::{Value, vectors};

use crate::support::all;

fn number(case: &Value, field: &str) -> Natural {
    format!("0x{}", case[field].as_str().unwrap()).parse().unwrap()
}

fn cases(name: &str, count: usize) -> impl Iterator<Item = (PublicKey, Value)> {
    let cases = vectors(name).inspect(|cases| assert_eq!(cases.len(), count));
    cases.into_iter().flatten().map(|case| (PublicKey::new(&number(&case, "n")).unwrap(), case))
}

#[test]
fn encryption() {
    for (key, case) in cases("paillier_encrypt.jsonl", 11) {
        let ciphertext = key.encrypt_hazmat(&number(&case, "m"), &number(&case, "r")).unwrap();
        assert_eq!(*ciphertext.value(), number(&case, "c"), "{}", case["id"]);
    }
}

#[test]
fn decryption_with_the_primes_in_either_order() {
    for (public, case) in cases("paillier_decrypt.jsonl", 10) {
        let ciphertext = public.ciphertext(&number(&case, "c")).unwrap();
        for [p, q] in [["p", "q"], ["q", "p"]] {
            let key = PrivateKey::new(&number(&case, p), &number(&case, q)).unwrap();
            assert_eq!(*key.public_key(), public);
            assert_eq!(key.decrypt(&ciphertext).unwrap(), number(&case, "m"), "{}", case["id"]);
        }
    }
}

#[test]
fn addition() {
    for (key, case) in cases("paillier_add.jsonl", 20) {
        let [a, b] = ["c1", "c2"].map(|field| key.ciphertext(&number(&case, field)).unwrap());
        assert_eq!(*key.add(&a, &b).unwrap().value(), number(&case, "result"), "{}", case["id"]);
        assert_eq!(*key.sum(&[a, b], &Options::new()).unwrap().value(), number(&case, "result"));
    }
}

#[test]
fn multiplication() {
    for (key, case) in cases("paillier_mul.jsonl", 11) {
        let (ciphertext, scalar) = (key.ciphertext(&number(&case, "c")).unwrap(), number(&case, "k"));
        for secrecy in [Scalars::Secret, Scalars::Public] {
            let product = key.multiply(&ciphertext, &scalar, secrecy).unwrap();
            assert_eq!(*product.value(), number(&case, "result"), "{}", case["id"]);
        }
    }
}

#[test]
fn a_full_size_batch_makes_the_round_trip() {
    let Some((_, case)) = cases("paillier_decrypt.jsonl", 10).next() else { return };
    let key = PrivateKey::new(&number(&case, "p"), &number(&case, "q")).unwrap();
    let plaintexts: Vec<Natural> = (0..19).map(Natural::from).collect();
    let ciphertexts = all(key.public_key().encrypt_batch(&plaintexts, &Options::new()));
    assert_eq!(all(key.decrypt_batch(&ciphertexts, &Options::new())), plaintexts);
}
