//! Every method for one exponent, on the real rings.

use powmill::{ErrorKind, FixedExponent, Method, Natural, Operand, Options, Windowing};
use powmill_testkit::{BigInt, BigUint, Inputs, oracle};

use crate::support::*;

const PUBLIC_METHODS: [Method; 11] = [
    Method::SlidingWindow { window: None },
    Method::Binary,
    Method::BinaryRtl,
    Method::BinaryParallel,
    Method::KAry { window: Some(3) },
    Method::Clnw { window: None },
    Method::Vlnw { window: Some(4), lookahead: Some(2) },
    Method::Chain { windowing: None, window: None, lookahead: None },
    Method::Chain { windowing: Some(Windowing::Fixed), window: Some(16), lookahead: None },
    Method::Chain { windowing: Some(Windowing::Clnw), window: Some(5), lookahead: None },
    Method::Chain { windowing: Some(Windowing::Vlnw), window: Some(6), lookahead: Some(3) },
];

/// Those that can run here: WebAssembly has no second thread.
fn runnable_methods() -> impl Iterator<Item = Method> {
    PUBLIC_METHODS
        .into_iter()
        .filter(|&method| !cfg!(target_family = "wasm") || method != Method::BinaryParallel)
}

fn check(exp: &BigInt, value: &BigUint, bases: &[BigInt], method: Method, options: &Options) {
    let (options, plans) = observed(options.clone().threads(2).method(method));
    let fixed = FixedExponent::new(&integer(exp), &modulus(value), &options).unwrap();
    let expected: Vec<_> = bases.iter().map(|base| oracle(base, exp, value)).collect();
    assert_eq!(outcomes(fixed.pow_batch(&integers(bases))), expected, "{exp} {method}");
    assert_eq!(outcome(fixed.pow(&integer(&bases[0]))), expected[0], "{exp} {method}");
    assert!(
        method == Method::Auto
            || plans.lock().unwrap().iter().all(|plan| plan.method().name() == method.name())
    );
}

#[test]
fn every_method_with_a_secret_base_on_odd_even_and_square_moduli() {
    let mut inputs = Inputs::new(40);
    let root = inputs.odd(640);
    for value in [inputs.odd(61), inputs.odd(1024), inputs.odd(300) << 9, &root * &root] {
        let bases: Vec<BigInt> = (0..35).map(|_| inputs.bits(value.bits() as usize).into()).collect();
        for exp in [BigInt::ZERO, 1.into(), 65537.into(), -BigInt::from(inputs.bits(90))] {
            for options in secret_modes() {
                check(&exp, &value, &bases, Method::Auto, &options);
                check(&exp, &value, &bases, Method::FixedWindow { window: Some(3) }, &options);
                let options = options.public(Operand::Exponent).public(Operand::Modulus);
                runnable_methods()
                    .chain([Method::Auto])
                    .for_each(|method| check(&exp, &value, &bases, method, &options));
            }
        }
    }
}

#[test]
fn every_method_is_what_runs_in_a_batch_of_differing_exponents() {
    let cases: Vec<_> = (0..130).map(|exp| Case::new(7, exp / 2 * (exp % 2), 1_000_003u32)).collect();
    for method in runnable_methods().chain([Method::SmallBase, Method::FixedWindow { window: None }]) {
        let (options, plans) = observed(Options::new().vartime().method(method));
        assert_eq!(
            run_batch(&cases, [true, false, true], &options),
            expected_batch(&cases, NONE_SHARED),
            "{method}"
        );
        let plans = plans.lock().unwrap();
        assert!(
            !plans.is_empty() && plans.iter().all(|plan| plan.method().name() == method.name()),
            "{method}"
        );
    }
}

#[test]
fn methods_that_follow_the_exponent_are_refused_while_it_is_secret() {
    let (exp, m) = (Natural::from(5), modulus(&101u8.into()));
    let all_but_exponent = Options::new().public(Operand::Base).public(Operand::Modulus);
    for method in PUBLIC_METHODS {
        let options = all_but_exponent.clone().method(method);
        assert_refused(
            FixedExponent::new(&exp, &m, &options),
            ErrorKind::InvalidOption,
            "would expose the exponent",
        );
        assert_refused(
            m.pow_with(&exp, &exp, &options),
            ErrorKind::InvalidOption,
            "would expose the exponent",
        );
    }
    let named = |method| FixedExponent::new(&exp, &m, &Options::new().vartime().threads(1).method(method));
    assert_refused(named(Method::Periodic), ErrorKind::InvalidOption, "not for a fixed exponent");
    assert_refused(
        named(Method::Straus { window: None }),
        ErrorKind::InvalidOption,
        "for a product of powers",
    );
    assert_refused(
        named(Method::FixedWindow { window: Some(0) }),
        ErrorKind::InvalidOption,
        "window must be from 1 to 12",
    );
    assert_refused(named(Method::BinaryParallel), ErrorKind::InvalidOption, "two threads");
}

#[test]
fn the_planner_searches_for_a_chain_only_when_enough_powers_follow() {
    let (exp, m) = (natural(&((BigUint::from(1u8) << 255) - 21u8)), modulus(&Inputs::new(41).odd(512)));
    let method = |uses| {
        let (options, plans) = observed(Options::new().public(Operand::Exponent).uses(uses));
        FixedExponent::new(&exp, &m, &options).unwrap().pow(&exp).unwrap();
        plans.lock().unwrap()[0].method().name()
    };
    assert_eq!((method(10), method(10_000_000)), ("sliding-window", "chain"));
}

#[test]
fn a_window_left_to_the_planner_narrows_to_the_budget() {
    let mut inputs = Inputs::new(42);
    let case = Case::new(inputs.bits(2048), inputs.bits(600), inputs.odd(2048));
    let free = [
        Method::KAry { window: None },
        Method::Clnw { window: None },
        Method::Vlnw { window: None, lookahead: None },
        Method::Chain { windowing: None, window: None, lookahead: None },
    ];
    for method in free {
        let (options, plans) = observed(Options::new().vartime().memory(2048).method(method));
        assert_eq!(outcome(case.run(&options)), case.expected());
        assert!(plans.lock().unwrap()[0].table_bytes() <= 2048, "{method}");
    }
}
