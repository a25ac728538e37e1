use std::collections::HashSet;

use powmill::ErrorKind::{BadSignature, InvalidKey};
use powmill::Natural;
use powmill_crypto::{Digest, Group, Hash, dsa};
use powmill_lab::dsa_variants::{BlindedSignature, InvertedSignature};
use powmill_testkit::{BigUint, Value, vectors};

use crate::{assert_fails, natural, value};

fn number(case: &Value, field: &str) -> BigUint {
    BigUint::parse_bytes(case[field].as_str().unwrap().as_bytes(), 16).unwrap()
}

fn key_and_digest(case: &Value) -> (dsa::PrivateKey, Digest) {
    let [p, q, g, x] = ["p", "q", "g", "x"].map(|field| natural(&number(case, field)));
    let text = case["msg"].as_str().unwrap();
    let message: Vec<u8> =
        (0..text.len()).step_by(2).map(|at| u8::from_str_radix(&text[at..at + 2], 16).unwrap()).collect();
    let hash: Hash = case["hash"].as_str().unwrap().parse().unwrap();
    (dsa::PrivateKey::new(&Group::new(&p, Some(&q), &g).unwrap(), &x).unwrap(), hash.digest(&message))
}

/// One for each size and hash.
fn published_cases() -> impl Iterator<Item = Value> {
    vectors("dsa_sign.jsonl").into_iter().flatten().step_by(10)
}

fn toy_key() -> dsa::PrivateKey {
    dsa::PrivateKey::new(&Group::new(&23.into(), Some(&11.into()), &4.into()).unwrap(), &7.into()).unwrap()
}

#[test]
fn both_forms_of_a_published_signature_verify_and_convert_back() {
    for case in published_cases() {
        let ((key, digest), [q, r, s, k]) =
            (key_and_digest(&case), ["q", "r", "s", "k"].map(|f| number(&case, f)));
        let standard = dsa::Signature::new(&natural(&r), &natural(&s)).unwrap();
        // With b = 5, since h + x·r is k·s.
        let [scaled, u] = [5u8 * &k * &s, 5u8 * &k].map(|number| natural(&(number % &q)));
        let blinded = BlindedSignature { r: natural(&r), s: scaled, u };
        let inverted = InvertedSignature { r: natural(&r), s: natural(&s.modinv(&q).unwrap()) };
        blinded.verify(key.public_key(), &digest).unwrap();
        inverted.verify(key.public_key(), &digest).unwrap();
        assert_eq!(blinded.to_standard(key.group()).unwrap(), standard);
        assert_eq!(inverted.to_standard(key.group()).unwrap(), standard);
    }
}

#[test]
fn new_signatures_verify_in_their_own_form_and_the_standard_one() {
    for (key, digest) in published_cases().map(|case| key_and_digest(&case)) {
        let (public, other) = (key.public_key(), digest.hash().digest(b"another message"));
        let blinded = BlindedSignature::sign(&key, &digest).unwrap();
        let inverted = InvertedSignature::sign(&key, &digest).unwrap();
        assert_ne!(blinded.r, inverted.r);
        blinded.verify(public, &digest).unwrap();
        inverted.verify(public, &digest).unwrap();
        public.verify(&digest, &blinded.to_standard(key.group()).unwrap()).unwrap();
        public.verify(&digest, &inverted.to_standard(key.group()).unwrap()).unwrap();
        assert_fails(blinded.verify(public, &other), BadSignature, "does not match");
        assert_fails(inverted.verify(public, &other), BadSignature, "does not match");
    }
}

#[test]
fn a_toy_group_gets_every_blind_and_never_a_zero() {
    let (key, mut seen) = (toy_key(), HashSet::new());
    for message in 0..600u32 {
        let digest = Hash::Sha256.digest(&message.to_le_bytes());
        let blinded = BlindedSignature::sign(&key, &digest).unwrap();
        blinded.verify(key.public_key(), &digest).unwrap();
        InvertedSignature::sign(&key, &digest).unwrap().verify(key.public_key(), &digest).unwrap();
        seen.insert(value(&blinded.u));
    }
    assert_eq!(seen, (1..11u8).map(BigUint::from).collect());
}

#[test]
fn numbers_out_of_range_are_refused() {
    let (key, digest) = (toy_key(), Hash::Sha256.digest(b""));
    let good = BlindedSignature::sign(&key, &digest).unwrap();
    for position in 0..3 {
        let mut numbers = [&good.r, &good.s, &good.u].map(Natural::clone);
        for bad in [Natural::from_limbs(&[]), 11.into(), natural(&(value(&numbers[position]) + 11u8))] {
            numbers[position] = bad;
            let [r, s, u] = numbers.clone();
            let (inverted, blinded) =
                (InvertedSignature { r: r.clone(), s: s.clone() }, BlindedSignature { r, s, u });
            assert_fails(blinded.verify(key.public_key(), &digest), BadSignature, "between");
            assert_fails(blinded.to_standard(key.group()), BadSignature, "between");
            if position < 2 {
                assert_fails(inverted.verify(key.public_key(), &digest), BadSignature, "between");
                assert_fails(inverted.to_standard(key.group()), BadSignature, "between");
            }
        }
    }
    assert_fails(good.to_standard(&Group::new(&23.into(), None, &5.into()).unwrap()), InvalidKey, "order q");
}
