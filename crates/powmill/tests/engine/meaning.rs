//! What a power means, at its edges and on published vectors.

use powmill::{
    ErrorKind, Integer, MAX_MODULUS_BITS, MAX_OPERAND_BITS, Method, Modulus, Natural, Operand, Options,
    pow_bytes,
};
use powmill_testkit::{BigInt, BigUint, Inputs, Value, big, vectors};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::*;

fn hex(case: &Value, key: &str) -> BigInt {
    BigInt::parse_bytes(case[key].as_str().unwrap().as_bytes(), 16).unwrap()
}

fn check_vectors(cases: Vec<Case>, lines: &[Value]) {
    let expected: Vec<_> = lines.iter().map(|line| hex(line, "result").to_biguint()).collect();
    // Sixteen of each, so that every vector goes through the lanes too.
    let repeated: Vec<_> =
        cases.iter().filter(|case| case.exp.bits() <= 1024).flat_map(|case| vec![case.clone(); 16]).collect();
    let repeats: Vec<_> = cases
        .iter()
        .zip(&expected)
        .filter(|(case, _)| case.exp.bits() <= 1024)
        .flat_map(|(_, result)| vec![result.clone(); 16])
        .collect();
    for options in modes() {
        assert_eq!(
            cases.iter().map(|case| outcome(case.run(&options))).collect::<Vec<_>>(),
            expected,
            "{options:?}"
        );
        assert_eq!(run_batch(&cases, NONE_SHARED, &options), expected, "{options:?}");
    }
    for backend in backends_with_lanes() {
        for options in [secret(backend), secret(backend).vartime()] {
            assert_eq!(run_batch(&repeated, NONE_SHARED, &options), repeats, "{options:?}");
        }
    }
}

#[test]
fn shared_power_vectors() {
    let Some(lines) = vectors("modexp.jsonl") else { return };
    assert_eq!(lines.len(), 164);
    let case = |line| Case::new(hex(line, "base"), hex(line, "exp"), hex(line, "mod").into_parts().1);
    check_vectors(lines.iter().map(case).collect(), &lines);
}

#[test]
fn shared_inverse_vectors() {
    let Some(lines) = vectors("modinv.jsonl") else { return };
    assert_eq!(lines.len(), 28);
    check_vectors(
        lines.iter().map(|line| Case::new(hex(line, "a"), -1, hex(line, "mod").into_parts().1)).collect(),
        &lines,
    );
}

#[test]
fn cases_that_other_libraries_have_got_wrong() {
    let known: [(i64, i64, u64, Option<u64>); 12] = [
        (-2, 3, 7, Some(6)),
        (-2, 2, 7, Some(4)),
        (-7, 1, 7, Some(0)),
        (5, 0, 1, Some(0)),
        (0, 0, 1, Some(0)),
        (0, -1, 1, Some(0)),
        (0, 0, 7, Some(1)),
        (7, 1, 7, Some(0)),
        (23, 1, 10, Some(3)),
        (-3, -1, 10, Some(3)),
        (4, -1, 10, None),
        (0, -2, 7, None),
    ];
    for (base, exp, modulus, result) in known {
        for options in modes() {
            assert_eq!(
                outcome(Case::new(base, exp, modulus).run(&options)),
                result.map(BigUint::from),
                "{base}^{exp} mod {modulus}"
            );
        }
    }
    assert_refused(Modulus::new(Natural::from(0)), ErrorKind::InvalidModulus, "zero");
    assert_refused(Modulus::new(Natural::from_limbs(&[])), ErrorKind::InvalidModulus, "zero");
    assert_refused(Modulus::new(Integer::from(-5)), ErrorKind::InvalidModulus, "negative");
}

#[test]
fn every_toy_case() {
    for modulus in 1..=36u32 {
        let cases: Vec<_> = (-3..=modulus as i32 + 1)
            .flat_map(|base| (-3..=9).map(move |exp| Case::new(base, exp, modulus)))
            .collect();
        cases.iter().for_each(Case::check);
        check_batch(&cases, ONE_MODULUS);
    }
}

fn limbs(most: usize) -> impl Strategy<Value = BigUint> {
    let limb = prop_oneof![3 => any::<u64>(), 1 => Just(0), 1 => Just(u64::MAX), 1 => 0..4u64];
    prop::collection::vec(limb, 0..=most).prop_map(|limbs| big(&limbs))
}

fn signed(most: usize) -> impl Strategy<Value = BigInt> {
    (limbs(most), prop::bool::weighted(0.25))
        .prop_map(|(magnitude, negative)| BigInt::from(magnitude) * if negative { -1 } else { 1 })
}

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_operands_agree_with_num_bigint(base in signed(26), exp in signed(5), modulus in limbs(20)) {
        Case::new(base, exp, modulus.max(1u8.into())).check();
    }
}

#[test]
fn leading_zeros_change_nothing_and_results_are_as_long_as_the_modulus() {
    let padded = |value: u64| Natural::from_limbs(&[value, 0, 0, 0, 0, 0]);
    for options in modes() {
        assert_eq!(
            Modulus::new(padded(497))
                .unwrap()
                .pow_with(&padded(4), &padded(13), &options)
                .unwrap()
                .as_limbs(),
            [445]
        );
        let long = Modulus::new(Natural::from_limbs(&[1, 0, 1])).unwrap();
        assert_eq!(long.pow_with(&padded(2), &padded(3), &options).unwrap().as_limbs(), [8, 0, 0]);
    }
    assert_eq!(
        pow_bytes(&[4], &[0, 13], &[0, 0, 0, 0, 0, 0, 0, 0, 1, 241]).unwrap(),
        [0, 0, 0, 0, 0, 0, 0, 0, 1, 189]
    );
    assert_eq!(pow_bytes(&[], &[], &[7]).unwrap(), [1]);
    assert_refused(pow_bytes(&[1], &[1], &[]), ErrorKind::InvalidModulus, "zero");
}

#[test]
fn each_limit_admits_its_edge_and_refuses_past_it() {
    let ones = |bits: usize| Natural::from_limbs(&vec![u64::MAX; bits / 64]);
    let (three, seven) = (Natural::from(3), Modulus::new(Natural::from(7)).unwrap());
    // 2^(2^26) - 1 is 1 modulo 7 and 3 modulo 6.
    assert_eq!(seven.pow(&ones(MAX_OPERAND_BITS), &three).unwrap(), Natural::from(1));
    assert_eq!(seven.pow_vartime(&three, &ones(MAX_OPERAND_BITS)).unwrap(), Natural::from(6));
    assert_refused(
        seven.pow(&ones(MAX_OPERAND_BITS + 64), &three),
        ErrorKind::TooLarge,
        "base is longer than the limit of 2^26",
    );
    assert_refused(
        seven.pow(&three, &ones(MAX_OPERAND_BITS + 64)),
        ErrorKind::TooLarge,
        "exponent is longer than the limit of 2^26",
    );
    assert_refused(
        Modulus::new(ones(MAX_MODULUS_BITS + 64)),
        ErrorKind::TooLarge,
        "modulus is longer than the limit of 2^20",
    );
    assert_refused(Modulus::square_of(ones(MAX_MODULUS_BITS / 2 + 64)), ErrorKind::TooLarge, "2^20");
    assert_refused(
        seven.pow_with(&three, &three, &Options::new().exp_bits(usize::MAX)),
        ErrorKind::TooLarge,
        "2^26",
    );

    let mut inputs = Inputs::new(2);
    let (base, longest) = (inputs.bits(MAX_MODULUS_BITS), inputs.odd(MAX_MODULUS_BITS));
    let cube = modulus(&longest).pow_with(&natural(&base), &three, &Options::new().exp_bits(2));
    assert_eq!(outcome(cube), Some(&base * &base % &longest * &base % &longest));
}

#[test]
fn a_declared_length_is_used_and_enforced() {
    let case = |exp: u64| Case::new(3, exp, 1_000_003u32);
    for options in modes() {
        for bits in [5, 6, 64, 200] {
            assert_eq!(outcome(case(31).run(&options.clone().exp_bits(bits))), case(31).expected());
        }
        assert_eq!(outcome(case(0).run(&options.clone().exp_bits(0))), Some(1u8.into()));
        assert_refused(case(32).run(&options.exp_bits(5)), ErrorKind::ExponentTooLong, "5 bits declared");
    }
}

#[test]
fn a_secret_exponent_gets_the_same_plan_whatever_its_value() {
    let m = modulus(&Inputs::new(3).odd(512));
    let plan = |exp: &[u64], options: Options| {
        let (options, plans) = observed(options);
        m.pow_with(&Natural::from(3), &Natural::from_limbs(exp), &options).unwrap();
        plans.lock().unwrap()[0].clone()
    };
    let full = plan(&[u64::MAX; 4], Options::new());
    assert!(matches!(full.method(), Method::FixedWindow { window: Some(_) }));
    assert_eq!(plan(&[1, 0, 0, 0], Options::new()).to_string(), full.to_string());

    let rsa = plan(&[65537], Options::new().public(Operand::Exponent));
    assert_eq!((rsa.squarings(), rsa.multiplications()), (16, 1));
    assert!(rsa.to_string().contains("secret: base, modulus"));
    assert_eq!(plan(&[u64::MAX; 4], Options::new().public(Operand::Base)).method(), Method::SmallBase);
}

#[test]
fn small_public_bases() {
    let mut inputs = Inputs::new(4);
    for base in [0, 1, 2, 3, 4, 5, 18, 19, 511, 512, 513, 1 << 21, (1 << 21) + 1, 1u64 << 63] {
        for words in [1, 2, 5, 16, 33] {
            for modulus in [inputs.odd(64 * words), inputs.odd(64 * words - 62), big(&vec![u64::MAX; words])]
            {
                let exp =
                    BigInt::from(big(&inputs.rough_limbs(2))) * if inputs.below(4) == 0 { -1 } else { 1 };
                let case = Case::new(base, exp, modulus);
                for options in modes() {
                    assert_eq!(
                        outcome(case.run(&options.public(Operand::Base).method(Method::SmallBase))),
                        case.expected(),
                        "{case:x?}"
                    );
                }
            }
        }
    }
    let named = Options::new().vartime().method(Method::SmallBase);
    for case in [Case::new(2, 5, 10u8), Case::new(-2, 5, 11u8), Case::new((1u64 << 63) + 1, 5, 11u8)] {
        assert_refused(
            case.run(&named),
            ErrorKind::InvalidOption,
            "needs a base from 0 to 2^63 and an odd modulus",
        );
    }
}

#[test]
fn debug_output_holds_no_value() {
    let secret = Natural::from(0x7654_3211);
    let shown = format!(
        "{secret:?} {secret:x?} {:x?} {:?}",
        Integer::negative(secret.clone()),
        Modulus::new(secret.clone())
    );
    assert!(!shown.contains("76543211") && !shown.contains(&0x7654_3211.to_string()), "{shown}");
}
