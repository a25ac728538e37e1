//! Square moduli and moduli with known factors.

use powmill::{Batch, Crt, ErrorKind, Factor, Method, Modulus, Natural, Options, Row};
use powmill_testkit::{BigInt, BigUint, Inputs, big, oracle, vectors};

use crate::support::*;

/// Checks each pair alone and all as a batch, and returns the plans as text.
fn check(moduli: &[Modulus], pairs: &[(BigInt, BigInt)], options: &Options) -> Vec<String> {
    let (options, plans) = observed(options.clone());
    let with_moduli = || pairs.iter().zip(moduli.iter().cycle());
    let expected: Vec<_> =
        with_moduli().map(|((base, exp), m)| oracle(base, exp, &big(m.value().as_limbs()))).collect();
    let operands: Vec<_> = with_moduli().map(|((base, exp), m)| (integer(base), integer(exp), m)).collect();
    let singles: Vec<_> =
        operands.iter().map(|(base, exp, m)| outcome(m.pow_with(base, exp, &options))).collect();
    assert_eq!(singles, expected, "{options:?}");
    let rows: Vec<_> = operands.iter().map(|(base, exp, m)| Row::new(base, exp, m)).collect();
    assert_eq!(outcomes(Batch::new(&options).unwrap().run(&rows)), expected, "{options:?}");
    plans.lock().unwrap().iter().map(ToString::to_string).collect()
}

fn all_on_two_digits(plans: &[String]) -> bool {
    plans.iter().all(|plan| plan.contains("square modulus"))
}

#[test]
fn declared_squares_of_every_shape() {
    let mut inputs = Inputs::new(60);
    let one = BigUint::from(1u8);
    for words in [1, 9, 10, 11, 16, 21, 36, 57, 161] {
        let bits = 64 * words;
        let half = &one << (bits - 1);
        let roots = [
            inputs.odd(bits),
            (&one << bits) - 1u8,
            &half + 1u8,
            &half - 1u8,
            inputs.odd(bits - 62),
            inputs.odd(bits) << 33,
        ];
        for (index, root) in roots.iter().enumerate() {
            let square = root * root;
            let mut bases = vec![
                root.clone(),
                root * 3u8 + 1u8,
                &square - 1u8,
                square.clone(),
                (&one << (2 * bits)) - 1u8,
            ];
            // Sixteen rows fill the widest group of lanes. Emulated CPUs have none, and are slow.
            let rough = if backends_with_lanes().is_empty() { 1 } else { 11 };
            bases.extend((0..rough).map(|_| big(&inputs.rough_limbs(2 * words))));
            let pairs: Vec<_> = bases
                .into_iter()
                .map(|base| (base.into(), inputs.bits(if words > 100 { 3 } else { 20 }).into()))
                .collect();
            let moduli: Vec<_> =
                (0..1 + index % 2).map(|_| Modulus::square_of(natural(root)).unwrap()).collect();
            assert_eq!(big(moduli[0].value().as_limbs()), square);
            for options in modes() {
                assert_eq!(all_on_two_digits(&check(&moduli, &pairs, &options.exp_bits(20))), words >= 10);
            }
        }
    }
}

#[test]
fn a_square_is_detected_only_when_the_modulus_is_public() {
    let mut inputs = Inputs::new(61);
    let squares: Vec<_> = (0..16).map(|_| inputs.odd(1024).pow(2)).collect();
    let pairs: Vec<_> = (0..16).map(|_| (inputs.bits(2048).into(), inputs.bits(70).into())).collect();
    let plans = |offset: u8, options: &Options| {
        check(&squares.iter().map(|square| modulus(&(square + offset))).collect::<Vec<_>>(), &pairs, options)
    };
    for (secret, public) in secret_modes().iter().zip(&public_modes()) {
        assert!(all_on_two_digits(&plans(0, public)));
        assert!(
            !plans(0, secret).into_iter().chain(plans(8, public)).any(|plan| plan.contains("square modulus"))
        );
    }
}

#[test]
fn shared_paillier_products() {
    let Some(lines) = vectors("paillier_mul.jsonl") else { return };
    for line in &lines[..3] {
        let [n, c, k, result] =
            ["n", "c", "k", "result"].map(|key| Natural::from_hex(line[key].as_str().unwrap()).unwrap());
        assert_eq!(Modulus::square_of(n).unwrap().pow(&c, &k).unwrap(), result);
    }
}

fn mersenne(bits: usize) -> Natural {
    natural(&((BigUint::from(1u8) << bits) - 1u8))
}

#[test]
fn every_toy_base_over_toy_factors() {
    let long = BigInt::from(720_720) << 64;
    let exps: Vec<BigInt> =
        (-2..5).map(BigInt::from).flat_map(|step| [&long + &step, -&long + &step, step]).collect();
    let pairs: Vec<_> =
        (-1..=100).flat_map(|base| exps.iter().map(move |exp| (BigInt::from(base), exp.clone()))).collect();
    let prime = |prime: u64, power| Factor::prime_power(prime.into(), power);
    for factors in [
        vec![prime(5, 1), prime(7, 1), prime(11, 1)],
        vec![prime(3, 2), prime(2, 3), Factor::coprime(35.into()), Factor::coprime(1.into())],
        vec![prime(2, 1)],
    ] {
        for form in [Crt::Garner, Crt::Gauss] {
            let moduli = [Modulus::from_factors(&factors, form, &Options::new()).unwrap()];
            modes().iter().for_each(|options| drop(check(&moduli, &pairs, options)));
        }
    }
}

#[test]
fn real_factors_of_unequal_sizes_shorten_the_exponent() {
    let mut inputs = Inputs::new(62);
    let factors = [
        Factor::prime_power(mersenne(127), 1),
        Factor::prime_power(mersenne(607), 2),
        Factor::prime_power(mersenne(521), 1),
        Factor::prime_power(2.into(), 70),
    ];
    let mut pairs: Vec<(BigInt, BigInt)> =
        (0..17).map(|_| (inputs.bits(1900).into(), inputs.bits(1900).into())).collect();
    pairs[0].0 = big(mersenne(607).as_limbs()).into();
    for form in [Crt::Garner, Crt::Gauss] {
        let moduli = [Modulus::from_factors(&factors, form, &Options::new()).unwrap()];
        for options in [Options::new(), Options::new().vartime()] {
            check(&moduli, &pairs, &options);
            check(&moduli, &pairs[..2], &options.clone().method(Method::Comb { teeth: None, blocks: None }));
            let (options, plans) = observed(options);
            moduli[0].pow_with(&integer(&pairs[1].0), &integer(&pairs[1].1), &options).unwrap();
            let plans = plans.lock().unwrap();
            assert!(plans.len() >= 3 && plans.iter().all(|plan| plan.squarings() < 1250), "{plans:?}");
        }
    }
}

#[test]
fn untrue_factors_are_refused() {
    let refused = |factors: &[Factor], kind, words| {
        [Crt::Garner, Crt::Gauss].into_iter().for_each(|form| {
            assert_refused(Modulus::from_factors(factors, form, &Options::new()), kind, words)
        });
    };
    let (coprime, prime) = (
        |value: u64| Factor::coprime(value.into()),
        |value: u64, power| Factor::prime_power(value.into(), power),
    );
    refused(&[], ErrorKind::InvalidModulus, "at least one factor");
    refused(&[coprime(6), coprime(35), coprime(10)], ErrorKind::InvalidModulus, "not coprime");
    refused(&[prime(7, 1), prime(7, 1)], ErrorKind::InvalidModulus, "not coprime");
    refused(&[coprime(0)], ErrorKind::InvalidModulus, "zero");
    for composite in [1, 4, 15, 341, 561, 1105, 1729, 3_215_031_751] {
        refused(&[prime(19_997, 1), prime(composite, 1)], ErrorKind::InvalidModulus, "factor 2 is not prime");
    }
    refused(&[Factor::prime_power(mersenne(19_937), 1)], ErrorKind::TooLarge, "2^14");
    refused(&vec![Factor::coprime(u64::MAX.into()); 5000], ErrorKind::TooLarge, "128 MiB");
    refused(&[prime(7, 0)], ErrorKind::InvalidOption, "power");
    refused(&[prime(7, 1 << 20)], ErrorKind::TooLarge, "2^20");
    assert_refused(Modulus::square_of(Natural::from(0)), ErrorKind::InvalidModulus, "zero");
}

#[test]
fn checking_factors_can_be_cancelled() {
    let factors = [Factor::prime_power(mersenne(11_213), 1)];
    assert_refused(
        Modulus::from_factors(&factors, Crt::Garner, &Options::new().cancel_when(|| true)),
        ErrorKind::Cancelled,
        "cancelled",
    );
}

#[test]
fn a_root_found_in_variable_time_does_not_change_a_secret_call() {
    let mut inputs = Inputs::new(63);
    let (moduli, pairs) =
        ([modulus(&inputs.odd(1024).pow(2))], [(inputs.bits(2048).into(), inputs.bits(70).into())]);
    assert!(all_on_two_digits(&check(&moduli, &pairs, &Options::new().vartime())));
    assert!(!all_on_two_digits(&check(&moduli, &pairs, &Options::new())));
}
