use powmill_crypto::ErrorKind::{Insecure, InvalidKey, InvalidOption, TooLarge};
use powmill_crypto::dh::{PrivateKey, PublicKey};
use powmill_crypto::{Error, Generation, Group, Natural, Options};

use crate::support::*;

#[test]
fn published_agreements() {
    let mut stripped = 0;
    each_case("dh.jsonl", 113, |case| {
        let (group, z) = (group(case).unwrap(), bytes(case, "z"));
        let mut agrees = || -> Result<bool, Error> {
            let key = PrivateKey::new(&group, &number(case, "x"))?;
            let peer = PublicKey::new(&group, &number(case, "peer_y"))?;
            if z[0] == 0 && case["valid"] == true {
                assert_eq!(*key.derive_stripped(&peer)?, z[1..]);
                stripped += 1;
            }
            Ok(*key.derive(&peer)? == z
                && case.get("y").is_none_or(|_| *key.public_key().y() == number(case, "y")))
        };
        match case["reason"].as_str() {
            Some(reason) if reason.starts_with("CAVS's Static public key") => {
                refused(agrees(), InvalidKey, "public value")
            }
            _ => assert_eq!(agrees().unwrap(), case["valid"], "{}", case["id"]),
        }
    });
    assert!(stripped >= 2 || powmill_testkit::shared("vectors").is_none());
}

#[test]
fn both_sides_agree_in_every_named_group_with_short_keys() {
    for group in Group::names().map(named) {
        let keys = PrivateKey::generate_batch(&group, 12, &insecure()).unwrap();
        let peer = PublicKey::new(&group, keys[1].public_key().y()).unwrap();
        let secret = keys[0].derive(&peer).unwrap();
        assert_eq!(
            (secret.len(), &secret),
            (group.bits() / 8, &keys[1].derive(keys[0].public_key()).unwrap())
        );
        assert_eq!(
            Natural::from_be_bytes(&secret),
            natural(&big(peer.y()).modpow(&big(keys[0].x()), &big(group.p())))
        );

        let expected = match (group.is_safe_prime(), group.bits()) {
            (false, _) => big(group.q().unwrap()).bits(),
            (_, ..=2048) => 225,
            (_, 3072) => 275,
            (_, 4096) => 325,
            (_, 6144) => 375,
            _ => 400,
        };
        let longest = keys.iter().map(|key| big(key.x()).bits()).max().unwrap();
        assert!((expected - 4..=expected).contains(&longest), "{group:?}: {longest}");
    }
}

#[test]
fn a_bad_peer_fails_alone() {
    for group in ["ffdhe2048", "rfc5114_2048_224"].map(named) {
        let (p, keys) = (big(group.p()), PrivateKey::generate_batch(&group, 40, &Generation::new()).unwrap());
        for y in [0u8.into(), 1u8.into(), &p - 1u8, p.clone(), &p + 2u8] {
            refused(PublicKey::new(&group, &natural(&y)), InvalidKey, "not between 1 and p - 1");
        }
        let mut peers: Vec<_> =
            keys.iter().map(|key| PublicKey::new(&group, key.public_key().y()).unwrap()).collect();
        peers[3] = PublicKey::new(&group, &natural(&(&p - big(peers[3].y())))).unwrap();
        peers[20] =
            PrivateKey::generate(&named("modp2048"), &Generation::new()).unwrap().public_key().clone();
        refused(peers[3].check(&Options::new()), InvalidKey, "subgroup");
        // The second round meets the remembered verdicts.
        for _ in 0..2 {
            for (row, secret) in
                keys[0].derive_batch(&peers, &Options::new()).unwrap().into_iter().enumerate()
            {
                match row {
                    3 => refused(secret, InvalidKey, "subgroup"),
                    20 => refused(secret, InvalidKey, "another group"),
                    _ => assert_eq!(secret.unwrap(), keys[row].derive(keys[0].public_key()).unwrap()),
                }
            }
        }
    }
}

#[test]
fn a_peer_that_passed_without_an_order_is_checked_again_with_one() {
    let (with_order, without) = (toy(67, Some(11), 9).unwrap(), toy(67, None, 9).unwrap());
    let [strict, lax] = [&with_order, &without].map(|group| PrivateKey::new(group, &3.into()).unwrap());
    for peer in [&with_order, &without].map(|group| PublicKey::new(group, &2.into()).unwrap()) {
        assert_eq!(*lax.derive(&peer).unwrap(), [8]);
        refused(strict.derive(&peer), InvalidKey, "subgroup");
    }
    refused(lax.derive(&PublicKey::new(&without, &29.into()).unwrap()), InvalidKey, "small order");
}

#[test]
fn the_stripped_secret_loses_only_its_leading_zeros() {
    let group = named("ffdhe2048");
    let (key, peer) =
        (PrivateKey::new(&group, &8.into()).unwrap(), PublicKey::new(&group, &4.into()).unwrap());
    assert_eq!(*key.derive(&peer).unwrap(), [&[0; 253][..], &[1, 0, 0]].concat());
    assert_eq!(*all(key.derive_stripped_batch(&[peer], &Options::new()))[0], [1, 0, 0]);
}

#[test]
fn private_values_and_their_lengths_are_checked() {
    let group = named("ffdhe2048");
    for x in [0u8.into(), big(group.q().unwrap()), big(group.p()) - 1u8, big(group.p()), big(group.p()) << 64]
    {
        refused(PrivateKey::new(&group, &natural(&x)), InvalidKey, "private value");
    }
    refused(PrivateKey::new(&group, &Natural::from_limbs(&[])), InvalidKey, "private value");
    for (bits, longest) in [(224, 224), (1000, 1000), (2048, 2047)] {
        let sized = group.with_private_bits(bits).unwrap();
        assert!(sized == group && sized.private_bits() == Some(bits) && group.private_bits().is_none());
        let keys = PrivateKey::generate_batch(&sized, 40, &Generation::new()).unwrap();
        assert_eq!(keys.iter().map(|key| big(key.x()).bits()).max(), Some(longest));
        assert_eq!(PrivateKey::new(&group, keys[0].x()).unwrap().public_key(), keys[0].public_key());
    }
    refused(group.with_private_bits(1), InvalidOption, "from 2 to 2048");
    refused(group.with_private_bits(2049), InvalidOption, "from 2 to 2048");
    refused(
        PrivateKey::generate(&group.with_private_bits(160).unwrap(), &Generation::new()),
        Insecure,
        "160",
    );
    refused(PrivateKey::generate(&named("modp1536"), &Generation::new()), Insecure, "1536");
    refused(PrivateKey::generate_batch(&group, usize::MAX, &Generation::new()), TooLarge, "limit");
}
