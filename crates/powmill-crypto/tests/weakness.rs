//! `rsa::PublicKey::weakness`, on keys that are made here with another library's integers.

use powmill_crypto::rsa::{PublicKey, Weakness};
use powmill_crypto::{ErrorKind, Natural, Options, primes};
use powmill_testkit::{BigUint, Inputs, paper_examples, vectors};

fn natural(value: &BigUint) -> Natural {
    Natural::from_limbs(&value.to_u64_digits())
}

fn weakness(n: &BigUint, e: &BigUint) -> Option<Weakness> {
    PublicKey::new(&natural(n), &natural(e)).unwrap().weakness(&Options::new()).unwrap()
}

/// The first prime above `start` that is 1 modulo `step`, which is even.
fn prime_after(start: &BigUint, step: u64) -> BigUint {
    let mut candidates = (1u64..).map(|count| (start / step + count) * step + 1u8);
    candidates.find(|candidate| primes::is_prime(&natural(candidate), &Options::new()).unwrap()).unwrap()
}

/// The modulus of `primes`, and the inverse modulo `order` of the first `d` from `start` up that has one.
fn key_with(primes: &[BigUint], order: &BigUint, start: &BigUint) -> (BigUint, BigUint) {
    (primes.iter().product(), (0u32..).find_map(|step| (start + step).modinv(order)).unwrap())
}

fn totient(primes: &[BigUint]) -> BigUint {
    primes.iter().map(|prime| prime - 1u8).product()
}

#[test]
fn the_thesis_examples() {
    let Some(examples) = paper_examples("joseph_2005") else { return };
    let third = Weakness::MethodIII { n: 3 };
    for (name, expected) in
        [("method_I", Weakness::MethodI), ("method_II", Weakness::MethodII), ("method_III", third)]
    {
        let example = &examples["extra_chapter_6_weak_keys"][name];
        let [n, e] = ["N", "e"].map(|field| example[field].as_str().unwrap().parse().unwrap());
        assert_eq!(weakness(&n, &e), Some(expected));
    }
}

#[test]
fn method_iii_for_every_odd_n_up_to_99() {
    let mut inputs = Inputs::new(3);
    for n in (1..=101u32).step_by(2) {
        let (modulus, e) =
            std::iter::repeat_with(|| [127, 128].map(|bits| prime_after(&inputs.bits(bits), 2)))
                .find_map(|[p, q]| Some((&p * &q, (&q * (n + 1) - &p).modinv(&totient(&[p, q]))?)))
                .unwrap();
        assert_eq!(weakness(&modulus, &e), (n <= 99).then_some(Weakness::MethodIII { n }));
    }
}

#[test]
fn published_keys_have_none() {
    for case in vectors("rsa_keypair.jsonl").into_iter().flatten() {
        let [n, e] = ["n", "e"]
            .map(|field| BigUint::parse_bytes(case[field].as_str().unwrap().as_bytes(), 16).unwrap());
        assert_eq!(weakness(&n, &e), None, "{}", case["id"]);
    }
}

#[test]
fn primes_with_a_pattern_raise_no_false_alarm() {
    let [p, q] = [521, 607].map(|bits| (BigUint::from(1u8) << bits) - 1u8);
    assert_eq!(weakness(&(p * q), &65537u32.into()), None);
}

#[test]
fn close_primes_to_the_documented_gap() {
    let p = prime_after(&Inputs::new(4).bits(512), 2);
    let fourth_root = p.sqrt();
    for (multiple, is_found) in [(0u32, true), (1, true), (700, true), (750, false)] {
        let q = prime_after(&(&p + &fourth_root * multiple), 2);
        assert_eq!(
            weakness(&(&p * q), &65537u32.into()),
            is_found.then_some(Weakness::ClosePrimes),
            "{multiple}"
        );
    }
}

#[test]
fn small_private_exponents() {
    let mut inputs = Inputs::new(1990);
    // The primes less 1 share the factor `common`, and d is an inverse modulo φ over it, as it is modulo λ.
    let cases: [(&[usize], u64, &[usize]); 6] = [
        (&[256, 256], 2, &[2, 3, 8, 13, 14, 64, 124]),
        (&[256, 256], 840, &[2, 8, 64, 112]),
        (&[256, 256], 2 * 1_000_003, &[64, 100]),
        (&[256, 256], 1 << 40, &[64, 80]),
        (&[192, 320], 2, &[2, 90]),
        (&[171, 171, 171], 2, &[2, 78]),
    ];
    for (lengths, common, exponent_lengths) in cases.into_iter().cycle().take(18) {
        let primes: Vec<_> = lengths.iter().map(|&bits| prime_after(&inputs.bits(bits), common)).collect();
        for order in [totient(&primes), totient(&primes) / common] {
            for &bits in exponent_lengths {
                let (n, e) = key_with(&primes, &order, &inputs.bits(bits));
                assert_eq!(
                    weakness(&n, &e),
                    Some(Weakness::SmallPrivateExponent),
                    "{lengths:?} {common} {bits}"
                );
            }
            let (n, e) = key_with(&primes, &order, &inputs.bits(200));
            assert_eq!(weakness(&n, &e), None);
        }
    }
}

#[test]
fn nearer_primes_expose_a_longer_exponent() {
    let mut inputs = Inputs::new(2002);
    let p = prime_after(&inputs.bits(256), 2);
    let primes = [prime_after(&(&p + inputs.bits(180)), 2), p];
    let (n, e) = key_with(&primes, &totient(&primes), &inputs.bits(195));
    assert_eq!(weakness(&n, &e), Some(Weakness::SmallPrivateExponent));
}

#[test]
fn a_malformed_modulus_is_an_error_and_not_a_misnamed_weakness() {
    let p = prime_after(&Inputs::new(5).bits(300), 2);
    for n in [&p * 3u8, &p * 1021u32, p.pow(2), p.pow(3), p] {
        let key = PublicKey::new(&natural(&n), &65537.into()).unwrap();
        assert_eq!(key.weakness(&Options::new()).unwrap_err().kind(), ErrorKind::InvalidKey);
    }
}

#[test]
fn it_can_be_cancelled() {
    let n = ((BigUint::from(1u8) << 4423) - 1u8) * ((BigUint::from(1u8) << 9689) - 1u8);
    let key = PublicKey::new(&natural(&n), &3.into()).unwrap();
    assert_eq!(key.weakness(&Options::new().cancel_when(|| true)).unwrap_err().kind(), ErrorKind::Cancelled);
}
