use powmill::ErrorKind::*;
use powmill::{Natural, Options};
use powmill_crypto::rsa::{PublicKey, Weakness};
use powmill_lab::weak_rsa::Exponent::{self, MethodI, MethodII, MethodIII};
use powmill_lab::weak_rsa::Key;
use powmill_lab::weak_rsa::Primes::{SmallDifference, SparseDifference, SparseSum};
use powmill_testkit::{BigUint, Inputs, paper_examples};

use crate::{assert_fails, natural, value};

fn is_prime(number: &BigUint) -> bool {
    [2u8, 3, 5].iter().all(|&base| BigUint::from(base).modpow(number, number) == base.into())
}

#[test]
fn the_worked_examples() {
    let (Some(examples), options) = (paper_examples("joseph_2005"), Options::new()) else { return };
    for (name, method) in [("method_I", MethodI), ("method_II", MethodII), ("method_III", MethodIII { n: 3 })]
    {
        let example = &examples["extra_chapter_6_weak_keys"][name];
        let number = |field: &str| example[field].as_str().unwrap().parse::<Natural>().unwrap();
        for [p, q] in [["p", "q"], ["q", "p"]] {
            let key = Key::new(method, &number(p), &number(q), &options).unwrap();
            assert_eq!([key.n(), key.e(), key.d()], ["N", "e", "d"].map(number).each_ref(), "{name}");
            assert_eq!(*key.primes(), ["p", "q"].map(number));
            assert_eq!(*key.crt_exponents(), ["d_p", "d_q"].map(number), "{name}");
            assert_eq!(key.encrypt(&number("message"), &options).unwrap(), number("ciphertext"));
            assert_eq!(key.decrypt(&number("ciphertext"), &options).unwrap(), number("message"));
        }
    }
}

#[test]
fn each_generator_keeps_its_promise_to_the_ends_of_its_range() {
    for (k, seed) in [32, 33, 64, 65, 127].into_iter().flat_map(|k| (0..4).map(move |seed| (k, seed))) {
        let differences = [2, 7, k / 2].map(|weight| SparseDifference { weight });
        let gaps = [3, 6, k / 2, k - 2].map(|bits| SmallDifference { bits });
        for generator in
            differences.into_iter().chain(gaps).chain([4, k / 2].map(|weight| SparseSum { weight }))
        {
            let [p, q] = generator.generate(2 * k, seed, &Options::new()).unwrap().each_ref().map(value);
            assert!(p < q && is_prime(&p) && is_prime(&q), "{generator:?}");
            assert_eq!([&p, &q, &(&p * &q)].map(|number| number.bits() as usize), [k, k, 2 * k]);
            let shape = |r: BigUint| (r.bits() as usize, r.count_ones() as usize);
            match generator {
                SparseDifference { weight } => assert_eq!(shape(q - p), (k - 2, weight)),
                SmallDifference { bits } => assert_eq!(shape(q - p).0, bits),
                SparseSum { weight } => assert_eq!(shape(p + q - 1u8), (k + 1, weight)),
                _ => unreachable!(),
            }
        }
    }
}

#[test]
fn the_seed_alone_decides_the_primes() {
    let primes =
        |seed, threads| SparseSum { weight: 9 }.generate(256, seed, &Options::new().threads(threads));
    assert_eq!(primes(1, 1).unwrap(), primes(1, 3).unwrap());
    assert_ne!(primes(1, 1).unwrap(), primes(2, 1).unwrap());
}

#[test]
fn every_key_works_and_is_found_from_its_public_half() {
    let (options, mut inputs) = (Options::new(), Inputs::new(2005));
    let third = [1, 3, 51, 99].map(|n| (MethodIII { n }, Weakness::MethodIII { n }));
    for (method, weakness) in
        [(MethodI, Weakness::MethodI), (MethodII, Weakness::MethodII)].into_iter().chain(third)
    {
        let gaps = [3, 100, 190].map(|bits| SmallDifference { bits });
        for primes in gaps.into_iter().chain([SparseDifference { weight: 5 }, SparseSum { weight: 5 }]) {
            let key = Key::generate(method, primes, 384, inputs.word(), &options).unwrap();
            let ([p, q], n) = (key.primes().each_ref().map(value), value(key.n()));
            let (r, orders) = (&q - &p, [&p - 1u8, &q - 1u8]);
            let [d_p, d_q] = match method {
                MethodI => [&r + 1u8, (&r - 1u8).pow(2)],
                MethodIII { n } => [&r * (n + 1) + n, &r + n],
                _ => [&p + &q - 1u8, &p + &q - 1u8],
            };
            assert_eq!(key.crt_exponents().each_ref().map(value), [d_p % &orders[0], d_q % &orders[1]]);
            for message in [0u8.into(), 1u8.into(), &n - 1u8, p, q, inputs.bits(383)] {
                let ciphertext = key.encrypt(&natural(&message), &options).unwrap();
                assert_eq!(value(&ciphertext), message.modpow(&value(key.e()), &n));
                assert_eq!(value(&key.decrypt(&ciphertext, &options).unwrap()), message);
            }
            let found = PublicKey::new(key.n(), key.e()).unwrap().weakness(&options).unwrap();
            assert_eq!(found, Some(weakness), "{method:?}, {primes:?}");
        }
    }
}

#[test]
fn e_exists_exactly_when_the_condition_says() {
    let primes: Vec<u64> = (3..60).filter(|&n| (2..n).all(|divisor| n % divisor != 0)).collect();
    let coprime =
        |a: u64, b: u64| (2..=b).all(|divisor| !a.is_multiple_of(divisor) || !b.is_multiple_of(divisor));
    for (&p, &q) in primes.iter().flat_map(|p| primes.iter().filter(move |&q| q > p).map(move |q| (p, q))) {
        let check = |method: Exponent, exists: bool| {
            let kind =
                Key::new(method, &p.into(), &q.into(), &Options::new()).err().map(|error| error.kind());
            assert_eq!(kind, (!exists).then_some(NoInverse), "{method:?}, {p}, {q}");
        };
        check(MethodI, (q - 1) % p != 0);
        check(MethodII, (q - 1) % p != 0);
        check(MethodIII { n: 3 }, coprime(4 * (q - p) + 3, p - 1) && coprime(q - p + 3, q - 1));
    }
}

#[test]
fn refusals() {
    let (options, gap) = (Options::new(), SmallDifference { bits: 20 });
    for (bits, cause) in [(0, "from 64"), (62, "from 64"), (usize::MAX, "to 16384"), (129, "even")] {
        assert_fails(gap.generate(bits, 0, &options), InvalidOption, cause);
    }
    for (primes, cause) in [
        (SparseDifference { weight: 1 }, "from 2 to 32, not 1"),
        (SparseDifference { weight: 33 }, "from 2 to 32"),
        (SmallDifference { bits: 2 }, "from 3 to 62"),
        (SmallDifference { bits: 63 }, "from 3 to 62"),
        (SparseSum { weight: 3 }, "from 4 to 32"),
    ] {
        assert_fails(primes.generate(128, 0, &options), InvalidOption, cause);
    }
    assert_fails(Key::generate(MethodIII { n: 2 }, gap, 128, 0, &options), InvalidOption, "odd n");
    for (p, q) in [(0, 7), (1, 7), (2, 7), (7, 7), (7, 9)] {
        assert_fails(Key::new(MethodI, &p.into(), &q.into(), &options), InvalidKey, "odd primes");
    }
    let long = Natural::from_limbs(&[u64::MAX; 129]);
    assert_fails(Key::new(MethodI, &long, &long, &options), TooLarge, "16384");
    let key = Key::new(MethodI, &5.into(), &7.into(), &options).unwrap();
    assert_fails(key.encrypt(&35.into(), &options), InvalidMessage, "below");
    assert_fails(key.decrypt(&35.into(), &options), InvalidCiphertext, "below");
    assert_fails(gap.generate(16_384, 0, &options.cancel_when(|| true)), Cancelled, "cancelled");
}
