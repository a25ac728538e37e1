use powmill_crypto::ErrorKind::{
    Cancelled, InvalidCiphertext, InvalidKey, InvalidMessage, InvalidOption, TooLarge,
};
use powmill_crypto::elgamal::{Ciphertext, PrivateKey, PublicKey};
use powmill_crypto::{Group, Hash, Natural, Options};
use powmill_testkit::BigUint;

use crate::support::*;

fn new_key(name: &str) -> PrivateKey {
    PrivateKey::generate(&named(name), &insecure()).unwrap()
}

/// The ciphertext with one number negated, which takes that out of the subgroup.
fn outside(ciphertext: &Ciphertext, group: &Group) -> [Ciphertext; 2] {
    let (c1, c2, minus) = (ciphertext.c1(), ciphertext.c2(), |value| natural(&(big(group.p()) - big(value))));
    [Ciphertext::new(&minus(c1), c2), Ciphertext::new(c1, &minus(c2))]
}

#[test]
fn published_raw_ciphertexts() {
    each_case("elgamal.jsonl", 17, |case| {
        let (key, m) =
            (PrivateKey::new(&group(case).unwrap(), &number(case, "x")).unwrap(), number(case, "m"));
        let (public, ciphertext) =
            (key.public_key(), Ciphertext::new(&number(case, "c1"), &number(case, "c2")));
        assert_eq!((public.y(), &key.decrypt_hazmat(&ciphertext).unwrap()), (&number(case, "y"), &m));
        if case.get("k").is_some() {
            assert_eq!(public.encrypt_hazmat(&m, Some(&number(case, "k"))).unwrap(), ciphertext);
        }
        assert_eq!(key.decrypt_hazmat(&public.encrypt_hazmat(&m, None).unwrap()).unwrap(), m);
    });
}

#[test]
fn raw_batches_take_every_unit_and_nothing_else() {
    let key = PrivateKey::new(&toy(1019, None, 2).unwrap(), &77.into()).unwrap();
    let (ms, options): (Vec<_>, _) = ((0..=1019).map(Natural::from).collect(), Options::new());
    let mut rows = key.public_key().encrypt_batch_hazmat(&ms, &options).unwrap();
    refused(rows.pop().unwrap(), InvalidMessage, "between 0 and p");
    refused(rows.remove(0), InvalidMessage, "between 0 and p");
    assert_eq!(all(key.decrypt_batch_hazmat(&all(Ok(rows)), &options)), ms[1..1019]);
    refused(key.decrypt_hazmat(&Ciphertext::new(&0.into(), &5.into())), InvalidCiphertext, "between 0 and p");
    refused(key.public_key().encrypt_hazmat(&ms[1], Some(&0.into())), InvalidOption, "nonce");
    refused(key.public_key().encrypt_exponential(1), InvalidKey, "order q");
}

#[test]
fn messages_of_every_length_come_back_from_inside_the_subgroup() {
    let (key, options) = (new_key("ffdhe2048"), Options::new());
    let (public, group) = (key.public_key(), key.group());
    assert_eq!(public.max_message_len().unwrap(), 238);
    let messages: Vec<_> = (0..=239).map(|len| vec![[0, 1, 255][len % 3]; len]).collect();
    let mut rows = public.encrypt_batch(&messages, &options).unwrap();
    refused(rows.pop().unwrap(), InvalidMessage, "at most 238 bytes, not 239");
    let ciphertexts = all(Ok(rows));
    assert!(all(key.decrypt_batch(&ciphertexts, &options)).iter().map(|plain| &**plain).eq(&messages[..239]));
    for bytes in &ciphertexts[..24] {
        let c2 = big(Ciphertext::from_bytes(group, bytes).unwrap().c2());
        assert_eq!(c2.modpow(&big(group.q().unwrap()), &big(group.p())), 1u8.into());
    }
    assert_ne!(public.encrypt(b"").unwrap(), ciphertexts[0]);
    refused(new_key("electionguard_2").public_key().encrypt(b"a"), InvalidKey, "safe prime");
    let tiny = PrivateKey::new(&toy(23, Some(11), 2).unwrap(), &3.into()).unwrap();
    refused(tiny.public_key().encrypt(b""), InvalidKey, "too small");
}

#[test]
fn short_keys_do_not_shorten_the_nonces() {
    let key = PrivateKey::generate(&named("modp1024").with_private_bits(2).unwrap(), &insecure()).unwrap();
    let ciphertexts = all(key.public_key().encrypt_batch(&[b"same"; 20], &Options::new()));
    assert_eq!(ciphertexts.iter().collect::<std::collections::HashSet<_>>().len(), 20);
}

#[test]
fn a_stored_ciphertext_still_decrypts() {
    let key = PrivateKey::new(&named("modp1024"), &0x0123_4567_89ab_cdef.into()).unwrap();
    assert_eq!(*key.decrypt(include_bytes!("../fixtures/elgamal-v1.ciphertext")).unwrap(), b"\0powmill");
}

#[test]
fn damaged_ciphertexts_and_other_keys_are_refused() {
    let key = new_key("modp1024");
    let (public, group, p) = (key.public_key(), key.group(), big(key.group().p()));
    let bytes = public.encrypt(b"message").unwrap();
    let good = Ciphertext::from_bytes(group, &bytes).unwrap();
    let decrypt = |ciphertext: &Ciphertext| key.decrypt(&ciphertext.to_bytes(group).unwrap());
    assert_eq!(*decrypt(&public.reencrypt(&good).unwrap()).unwrap(), b"message");
    refused(new_key("modp1024").decrypt(&bytes), InvalidCiphertext, "another key");
    refused(key.decrypt(&bytes[1..]), InvalidCiphertext, "256 bytes, not 255");
    refused(key.decrypt(&[0; 256]), InvalidCiphertext, "between 0 and p");
    refused(key.decrypt(&[255; 256]), InvalidCiphertext, "between 0 and p");
    outside(&good, group).iter().for_each(|bad| refused(decrypt(bad), InvalidCiphertext, "subgroup"));

    // Blocks with a right tag, so that each of the other checks must refuse them.
    for (top, marker, is_valid) in [(0, 1, true), (1, 1, false), (0, 2, false), (0, 0, false)] {
        let body = [&[0; 110][..], &[marker]].concat();
        let tag = Hash::Sha256.digest(&[b"powmill ElGamal 1", &body[..]].concat());
        let value = BigUint::from_bytes_be(&[&[top], &body[..], &tag.as_bytes()[..16]].concat());
        let signs = [natural(&value), natural(&(&p - &value))];
        let element = signs.iter().find(|value| group.contains_vartime(value).unwrap()).unwrap();
        assert_eq!(decrypt(&public.encrypt_hazmat(element, None).unwrap()).is_ok(), is_valid);
    }
    refused(
        decrypt(&Ciphertext::new(good.c1(), &natural(&(big(good.c2()) * 4u8 % &p)))),
        InvalidCiphertext,
        "damaged",
    );

    let stranger = PublicKey::new(group, &natural(&(&p - big(public.y())))).unwrap();
    refused(stranger.encrypt(b""), InvalidKey, "subgroup");
    refused(stranger.encrypt_exponential(1), InvalidKey, "subgroup");
    refused(stranger.reencrypt(&good), InvalidKey, "subgroup");
}

#[test]
fn votes_are_mixed_added_and_counted() {
    for name in ["electionguard_1", "electionguard_2", "ffdhe2048"] {
        let (key, options) = (new_key(name), Options::new());
        let (public, group) = (key.public_key(), key.group());
        let votes: Vec<u64> = (0..40).map(|voter| voter * voter % 7).collect();
        let cast = all(public.encrypt_exponential_batch(&votes, &options));
        let mixed = all(public.reencrypt_batch(&cast, &options));
        assert!(cast.iter().zip(&mixed).all(|(old, new)| old.c1() != new.c1() && old.c2() != new.c2()));
        assert_eq!(all(key.decrypt_total_batch(&mixed, 6, &options)), votes);
        assert_eq!(
            big(&key.decrypt_hazmat(&cast[2]).unwrap()),
            big(group.g()).modpow(&4u8.into(), &big(group.p()))
        );

        let tally = public.sum(&mixed, &options).unwrap();
        assert_eq!(
            tally,
            mixed[1..].iter().fold(mixed[0].clone(), |sum, next| public.add(&sum, next).unwrap())
        );
        assert_eq!(key.decrypt_total(&tally, 1 << 40).unwrap(), votes.iter().sum::<u64>());
        assert_eq!(key.decrypt_total(&public.sum(&[], &options).unwrap(), 0).unwrap(), 0);

        for bad in outside(&tally, group) {
            refused(key.decrypt_total(&bad, 1000), InvalidCiphertext, "subgroup");
            refused(public.reencrypt(&bad), InvalidCiphertext, "subgroup");
        }
        let too_large = Ciphertext::new(group.p(), tally.c2());
        refused(public.sum(&[tally.clone(), too_large.clone()], &options), InvalidCiphertext, "index 1");
        let mut sums =
            public.add_batch(&[(tally.clone(), too_large), (tally, cast[1].clone())], &options).unwrap();
        refused(sums.remove(0), InvalidCiphertext, "between 0 and p");
        assert_eq!(key.decrypt_total(&sums.remove(0).unwrap(), 1000).unwrap(), votes.iter().sum::<u64>() + 1);
    }
}

#[test]
fn the_search_finds_just_the_totals_up_to_its_bound() {
    let (key, options) = (new_key("modp1024"), Options::new());
    let counts: Vec<u64> = (0..300).chain([4095, 4096, 65_535, 65_536, 1_000_000, 1_000_001]).collect();
    let ciphertexts = all(key.public_key().encrypt_exponential_batch(&counts, &options));
    for (max, memory) in [(0, 1 << 20), (1, 0), (255, 0), (256, 1 << 20), (4095, 0), (1_000_000, 1 << 20)] {
        let totals = key.decrypt_total_batch(&ciphertexts, max, &options.clone().memory(memory)).unwrap();
        let expected = counts.iter().map(|&count| Some(count).filter(|_| count <= max));
        assert!(totals.into_iter().map(Result::ok).eq(expected), "{max}");
    }
    let [large, endless] =
        [(1 << 30) + 5, u64::MAX].map(|count| key.public_key().encrypt_exponential(count).unwrap());
    assert_eq!(key.decrypt_total(&large, 1 << 31).unwrap(), (1 << 30) + 5);
    refused(key.decrypt_total(&endless, 1000), InvalidCiphertext, "over 1000");
    refused(key.decrypt_total(&endless, (1 << 40) + 1), TooLarge, "2^40");
    let start = std::time::Instant::now();
    let impatient = options.cancel_when(move || start.elapsed().as_millis() > 20);
    refused(key.decrypt_total_batch(&[endless], 1 << 40, &impatient), Cancelled, "cancelled");

    let tiny = PrivateKey::new(&toy(23, Some(11), 2).unwrap(), &3.into()).unwrap();
    for count in 0..11 {
        let ciphertext = tiny.public_key().encrypt_exponential(count).unwrap();
        assert_eq!(tiny.decrypt_total(&ciphertext, 10).unwrap(), count);
        refused(tiny.decrypt_total(&ciphertext, 11), InvalidOption, "repeat");
    }
}
