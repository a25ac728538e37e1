use powmill_crypto::ErrorKind::{Insecure, InvalidKey, InvalidOption, TooLarge, WrongResult};
use powmill_crypto::rsa::{EncryptionScheme, PrivateKey, PublicKey, SignatureScheme};
use powmill_crypto::{Generation, Hash, Natural, Options, primes};
use powmill_testkit::{BigUint, Inputs};

use crate::support::{assert_fails, big, key, natural, padded};

fn prime(bits: usize) -> Natural {
    primes::generate(bits, &Generation::new()).unwrap()
}

/// A key with primes of these lengths.
fn shaped(e: u64, lengths: &[usize]) -> PrivateKey {
    let attempt =
        |_| PrivateKey::from_primes(&e.into(), &lengths.iter().copied().map(prime).collect::<Vec<_>>()).ok();
    (0..1000).find_map(attempt).unwrap()
}

fn gcd(a: BigUint, b: BigUint) -> BigUint {
    if b == BigUint::ZERO { a } else { gcd(b.clone(), a % b) }
}

/// Checks every number of `key` against RFC 8017's definition.
fn assert_consistent(key: &PrivateKey) {
    let (primes, d) = (key.primes().iter().map(big).collect::<Vec<_>>(), big(key.d()));
    let lambda = primes.iter().fold(BigUint::from(1u8), |lcm, p| &lcm * (p - 1u8) / gcd(lcm, p - 1u8));
    assert_eq!(big(key.public_key().n()), primes.iter().product());
    assert_eq!(Some(&d), big(key.public_key().e()).modinv(&lambda).as_ref());
    let exponents: Vec<_> = primes.iter().map(|p| natural(&(&d % (p - 1u8)))).collect();
    let mut coefficients = vec![primes[1].modinv(&primes[0])];
    coefficients
        .extend((2..primes.len()).map(|i| primes[..i].iter().product::<BigUint>().modinv(&primes[i])));
    let coefficients: Vec<_> = coefficients.iter().flatten().map(natural).collect();
    assert_eq!((key.crt_exponents(), key.crt_coefficients()), (&exponents[..], &coefficients[..]));
    key.check_crt(&exponents, &coefficients).unwrap();
}

#[test]
fn keys_of_any_shape_compute_the_private_power() {
    let shapes: [&[usize]; 12] = [
        &[512, 512],
        &[511, 514],
        &[513, 511],
        &[64, 960],
        &[1000, 17],
        &[65, 65],
        &[128, 129],
        &[1025, 1024],
        &[341, 342, 343],
        &[30, 700, 200],
        &[256, 256, 256, 256],
        &[129, 64, 300, 65, 192],
    ];
    let mut inputs = Inputs::new(1);
    for (lengths, e) in shapes.into_iter().zip([65537, 3, u64::MAX - 58].into_iter().cycle()) {
        let key = shaped(e, lengths);
        assert_consistent(&key);
        let (n, len) = (big(key.public_key().n()), key.public_key().byte_len());
        let mut values = vec![BigUint::ZERO, BigUint::from(1u8), &n - 1u8];
        values.extend(key.primes().iter().flat_map(|p| [big(p), &n - big(p)]));
        values.extend((0..20).map(|_| powmill_testkit::big(&inputs.rough_limbs(len.div_ceil(8))) % &n));
        let blocks: Vec<_> = values.iter().map(|value| padded(value, len)).collect();
        let roots = key.decrypt_batch_hazmat(&blocks, &Options::new()).unwrap();
        for ((value, block), root) in values.iter().zip(&blocks).zip(roots) {
            let expected = padded(&value.modpow(&big(key.d()), &n), len);
            assert_eq!((&*root.unwrap(), &*key.decrypt_hazmat(block).unwrap()), (&expected, &expected));
            assert_eq!(key.public_key().encrypt_hazmat(&expected).unwrap(), *block);
        }
    }
}

#[test]
fn toy_keys_invert_every_value_and_refuse_padding() {
    for (e, factors) in [(3, &[3, 5][..]), (17, &[61, 53]), (7, &[3, 5, 7, 11]), (5, &[257, 17])] {
        let key = PrivateKey::from_primes(&e.into(), &factors.iter().map(|&p| p.into()).collect::<Vec<_>>())
            .unwrap();
        assert_consistent(&key);
        let (public, digest) = (key.public_key(), Hash::Sha256.digest(b""));
        let values = 0..factors.iter().product::<u64>();
        let blocks: Vec<_> = values.map(|value| padded(&value.into(), public.byte_len())).collect();
        for (block, root) in blocks.iter().zip(key.decrypt_batch_hazmat(&blocks, &Options::new()).unwrap()) {
            assert_eq!(public.encrypt_hazmat(&root.unwrap()).unwrap(), *block);
            assert!(public.verify(&digest, block, &SignatureScheme::Any).is_err());
        }
        assert_fails(key.decrypt(&blocks[2], &EncryptionScheme::Pkcs1v15), InvalidOption, "too small");
    }
}

#[test]
fn generated_keys_meet_the_standards_conditions() {
    let generation = Generation::new().insecure();
    for (bits, count, e) in
        [(2048, 2, 65537), (1025, 2, 3), (512, 2, 15), (1024, 3, 65537), (1031, 3, 3), (4096, 4, 65537)]
    {
        let key = PrivateKey::generate_with(bits, count, e, &generation).unwrap();
        assert_eq!((key.bits(), key.primes().len(), key.public_key().e()), (bits, count, &e.into()));
        assert_consistent(&key);
        key.check(&Options::new()).unwrap();
        let primes: Vec<_> = key.primes().iter().map(big).collect();
        // Each is at least √2 times the least number of its length.
        assert!(
            primes.iter().all(|p| p.bits() as usize - bits / count <= 1 && (p * p).bits() == 2 * p.bits())
        );
        assert!(primes.windows(2).all(|pair| (&pair[0] - &pair[1]).bits() as usize > bits / count - 100));
        assert!(big(key.d()).bits() as usize > bits / 2);
    }
    assert!((512..560).all(|bits| key(bits).bits() == bits));
}

#[test]
fn generation_refuses_bad_sizes_counts_and_exponents() {
    let (plain, insecure) = (&Generation::new(), &Generation::new().insecure());
    assert_fails(PrivateKey::generate(2047, plain), Insecure, "at least 2048");
    assert_fails(PrivateKey::generate(511, insecure), InvalidOption, "at least 512");
    assert_fails(PrivateKey::generate(usize::MAX, plain), TooLarge, "16384");
    for (bits, count) in [(2048, 0), (2048, 1), (1023, 3), (4095, 4), (8191, 5), (16384, 6)] {
        assert_fails(PrivateKey::generate_with(bits, count, 65537, insecure), InvalidOption, "primes, not");
    }
    for e in [0, 1, 2, 65538] {
        assert_fails(PrivateKey::generate_with(2048, 2, e, insecure), InvalidOption, "odd and at least 3");
    }
    assert_fails(PrivateKey::generate_with(2048, 2, 3, plain), Insecure, "65537");
}

#[test]
fn inconsistent_numbers_are_named() {
    let key = key(512);
    let (n, e, d) = (key.public_key().n(), key.public_key().e(), key.d());
    let [p, q] = [0, 1].map(|index| key.primes()[index].clone());
    let plus = |value: &Natural, more: u8| natural(&(big(value) + more));
    let (zero, one) = (Natural::from_limbs(&[]), Natural::from(1));
    for (n, e, words) in [
        (&zero, e, "modulus is even"),
        (&plus(n, 1), e, "modulus is even"),
        (&one, e, "not below"),
        (n, n, "not below"),
        (n, &zero, "odd and at least 3"),
        (n, &one, "odd and at least 3"),
        (n, &plus(e, 1), "odd and at least 3"),
    ] {
        assert_fails(PublicKey::new(n, e), InvalidKey, words);
    }
    let huge = Natural::from_limbs(&[1; 257]);
    assert_fails(PublicKey::new(&huge, e), TooLarge, "16384");
    assert_fails(PrivateKey::from_primes(e, &[huge, p.clone()]), TooLarge, "16384");
    for (d, primes, words) in [
        (d, vec![n.clone()], "2 to 5 primes, not 1"),
        (d, vec![p.clone(); 6], "2 to 5 primes, not 6"),
        (d, vec![n.clone(), one], "even or 1"),
        (d, vec![zero.clone(), q.clone()], "even or 1"),
        (d, vec![p.clone(), p.clone()], "equal or share a factor"),
        (d, vec![p.clone(), prime(256)], "not its modulus"),
        (&plus(d, 2), key.primes().to_vec(), "does not undo"),
        (&zero, key.primes().to_vec(), "does not undo"),
        (n, key.primes().to_vec(), "not below"),
    ] {
        assert_fails(PrivateKey::new(n, e, d, &primes), InvalidKey, words);
    }
    assert_fails(PrivateKey::from_primes(&3.into(), &[7.into(), 11.into()]), InvalidKey, "shares a factor");
    let swapped = PrivateKey::new(n, e, d, &[q, p]).unwrap();
    assert_fails(swapped.check_crt(key.crt_exponents(), swapped.crt_coefficients()), InvalidKey, "exponents");
    assert_fails(
        swapped.check_crt(swapped.crt_exponents(), key.crt_coefficients()),
        InvalidKey,
        "coefficient",
    );
    assert_eq!(format!("{key:?}"), "PrivateKey { bits: 512, primes: 2, .. }");
}

#[test]
fn the_slow_checks_find_composites_and_bad_moduli() {
    let (options, e) = (&Options::new(), &Natural::from(u64::MAX - 58));
    let (p, q) = (big(&prime(256)), big(&prime(256)));
    let key = PrivateKey::from_primes(e, &[prime(512), natural(&(&p * &q))]).unwrap().allow_insecure();
    assert_fails(key.check(options), InvalidKey, "prime 2 of the RSA key is composite");
    assert_fails(key.sign(&Hash::Sha256.digest(b""), &SignatureScheme::Pkcs1v15), WrongResult, "composite");
    assert_fails(shaped(65537, &[300; 4]).check(options), InvalidKey, "2 or 3 primes, not 4");

    let check = |n: BigUint| PublicKey::new(&natural(&n), e).unwrap().check(options);
    check(&p * &q).unwrap();
    assert_fails(check(&p * &q * 1021u32), InvalidKey, "divisible by 1021");
    for power in 1..=3 {
        assert_fails(check(p.pow(power)), InvalidKey, "a prime or a power of one");
    }
}
