use powmill_crypto::ErrorKind::{BadSignature, Insecure};
use powmill_crypto::elgamal::{PrivateKey, PublicKey, Signature};
use powmill_crypto::{Digest, Generation, Hash, Options};
use powmill_testkit::BigUint;

use crate::support::*;

/// The textbook's equation, with none of its ranges. SHA-256's digest is no longer than any `q` here.
fn satisfies(key: &PublicKey, digest: &Digest, r: &BigUint, s: &BigUint) -> bool {
    let (p, z) = (big(key.group().p()), BigUint::from_bytes_be(digest.as_bytes()));
    big(key.y()).modpow(r, &p) * r.modpow(s, &p) % &p == big(key.group().g()).modpow(&z, &p)
}

fn refuses(key: &PublicKey, digest: &Digest, r: &BigUint, s: &BigUint, words: &str) {
    assert!(satisfies(key, digest, r, s), "the forgery must be a real one");
    refused(key.verify(digest, &Signature::new(&natural(r), &natural(s)).unwrap()), BadSignature, words);
}

#[test]
fn signatures_satisfy_the_equation_and_a_bad_row_fails_alone() {
    for name in ["ffdhe2048", "rfc5114_2048_256", "electionguard_2"] {
        let (key, digests) = (PrivateKey::generate(&named(name), &Generation::new()).unwrap(), digests(20));
        let (public, signatures) = (key.public_key(), all(key.sign_batch(&digests, &Options::new())));
        assert!(satisfies(public, &digests[0], &big(signatures[0].r()), &big(signatures[0].s())));
        let again = key.sign(&digests[0]).unwrap();
        assert_ne!(again, signatures[0]);
        public.verify(&digests[0], &Signature::from_der(&again.to_der()).unwrap()).unwrap();

        let mut pairs: Vec<_> = digests.into_iter().zip(signatures).collect();
        pairs[2].0 = pairs[3].0;
        pairs[9].1 = Signature::new(&0.into(), again.s()).unwrap();
        let verdicts = public.verify_batch(&pairs, &Options::new()).unwrap();
        assert_eq!((0..20).filter(|&row| verdicts[row].is_err()).collect::<Vec<_>>(), [2, 9]);
        refused(key.sign(&Hash::Sha1.digest(b"")), Insecure, "SHA-1");
    }
}

#[test]
fn nonces_are_as_long_as_q_though_the_key_is_short() {
    let (key, digest) =
        (PrivateKey::generate(&named("ffdhe2048"), &Generation::new()).unwrap(), digests(1)[0]);
    let (signature, q) = (key.sign(&digest).unwrap(), big(key.group().q().unwrap()));
    let numerator = BigUint::from_bytes_be(digest.as_bytes()) + &q - big(key.x()) * big(signature.r()) % &q;
    assert!((numerator * big(signature.s()).modinv(&q).unwrap() % &q).bits() > 2000);
}

#[test]
fn forgeries_that_satisfy_the_equation_are_refused() {
    let key = PrivateKey::generate(&named("ffdhe2048"), &Generation::new()).unwrap();
    let (public, p, q) = (key.public_key(), big(key.group().p()), big(key.group().q().unwrap()));
    let [signed, forged] = [b"signed", b"forged"].map(|message| Hash::Sha256.digest(message));
    let [z, forged_z] = [signed, forged].map(|digest| BigUint::from_bytes_be(digest.as_bytes()));

    // With g = 2, r = q is -1/g and y^r is 1, so an even s that is -z modulo q signs anything.
    let (odd_digest, odd_z) =
        (digests(64).into_iter().map(|digest| (digest, BigUint::from_bytes_be(digest.as_bytes()))))
            .find(|(_, z)| z.bit(0))
            .unwrap();
    refuses(public, &odd_digest, &q, &(&q - odd_z), "subgroup");

    // An r beyond p can be one thing as a base and another as an exponent, which moves a signature.
    let signature = key.sign(&signed).unwrap();
    let (r, s, ratio) = (big(signature.r()), big(signature.s()), forged_z * z.modinv(&q).unwrap() % &q);
    let long_r = &r + &p * ((&r * &ratio + &q - &r % &q) % &q);
    refuses(public, &forged, &long_r, &(&s * ratio % &q), "subgroup");
    refuses(public, &signed, &r, &(s + &q), "between 0 and q");
}

#[test]
fn a_toy_group_accepts_just_what_the_checks_allow() {
    let key = PrivateKey::new(&toy(67, Some(11), 9).unwrap(), &6.into()).unwrap().allow_insecure();
    let power = |base: u64, exp: u64| (0..exp).fold(1, |power, _| power * base % 67);
    for z in 0..16 {
        let digest = Digest::from_bytes(Hash::Sha256, &[(z as u8) << 4; 32]).unwrap();
        for signature in all(key.sign_batch(&[digest; 20], &Options::new())) {
            key.public_key().verify(&digest, &signature).unwrap();
        }
        for (r, s) in (0..70).flat_map(|r| (0..13).map(move |s| (r, s))) {
            let in_range = 1 < r && r < 67 && power(r, 11) == 1 && 0 < s && s < 11;
            let holds = power(power(9, 6), r) * power(r, s) % 67 == power(9, z);
            let verdict = key.public_key().verify(&digest, &Signature::new(&r.into(), &s.into()).unwrap());
            assert_eq!(verdict.is_ok(), in_range && holds, "{z} {r} {s}");
        }
    }
}
