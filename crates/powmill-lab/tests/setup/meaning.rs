//! Edge cases, limits and cancellation, as the engine has them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use powmill::{ErrorKind, Integer, MAX_OPERAND_BITS, Method, Natural, Options, Row};
use powmill_lab::{Arithmetic, Multiplication, Setup};
use powmill_testkit::{BigUint, Inputs};

use crate::support::*;

#[test]
fn signs_zeros_and_degenerate_moduli() {
    let one = BigUint::from(1u8);
    let moduli = [
        one.clone(),
        &one << 1,
        BigUint::from(45u8),
        &one << 64,
        (&one << 128) - 1u8,
        BigUint::from(7u8) << 130,
    ];
    let long = natural(&Inputs::new(4).bits(400));
    let bases =
        [integer(0), integer(1), integer(-1), integer(15), long.clone().into(), Integer::negative(long)];
    let exps = [Natural::from_limbs(&[]).into(), integer(0), integer(1), integer(6), integer(-3)];
    for (name, setup) in setups(&Options::new().vartime()) {
        for (modulus, base) in moduli.iter().flat_map(|m| bases.iter().map(move |base| (modulus(m), base))) {
            let lacks_inverse = name.contains("M0m1") && modulus.pow(base, &integer(-1)).is_err();
            for exp in &exps {
                let expected =
                    if lacks_inverse { Err(ErrorKind::NoInverse) } else { plain(modulus.pow(base, exp)) };
                let m = modulus.value();
                assert_eq!(plain(setup.pow(base, exp, &modulus)), expected, "{base}^{exp} mod {m}, {name}");
            }
        }
    }
}

#[test]
fn a_secret_exponent_of_no_words_gives_one() {
    let (modulus, nothing) = (small_modulus(497), Natural::from_limbs(&[]));
    for (name, setup) in setups(&Options::new()).iter().filter(|(_, setup)| setup.check().is_ok()) {
        assert_eq!(plain(setup.pow(&integer(4), &nothing, &modulus)), Ok(vec![1]), "{name}");
    }
}

#[test]
fn lengths_are_enforced() {
    let (modulus, huge) = (small_modulus(497), Natural::from_limbs(&vec![1; MAX_OPERAND_BITS / 64 + 1]));
    for (_, setup) in setups(&Options::new().vartime().exp_bits(4)) {
        assert_eq!(plain(setup.pow(&integer(4), &integer(13), &modulus)), Ok(vec![445]));
        assert_fails(setup.pow(&integer(4), &integer(16), &modulus), ErrorKind::ExponentTooLong, "4 bits");
        assert_fails(setup.pow(&huge, &integer(1), &modulus), ErrorKind::TooLarge, "base");
        assert_fails(setup.trace(&integer(4), &huge, &modulus), ErrorKind::TooLarge, "exponent");
    }
}

#[test]
fn a_modulus_far_past_key_sizes() {
    let mut inputs = Inputs::new(5);
    let (modulus, base) = (modulus(&inputs.odd(70_001)), natural(&inputs.bits(70_000)));
    let (options, exp) = (Options::new().vartime(), integer(5));
    let expected = plain(modulus.pow_vartime(&base, &exp));
    for arithmetic in arithmetics().into_iter().filter(|arithmetic| !matches!(arithmetic, Arithmetic::Rns(_)))
    {
        let setup = Setup::new(&options).arithmetic(arithmetic);
        assert_eq!(plain(setup.pow(&base, &exp, &modulus)), expected, "{setup:?}");
    }
    let comba = Setup::new(&options).multiplication(Multiplication::Comba);
    assert_eq!(plain(comba.pow(&base, &exp, &modulus)), expected);
}

#[test]
fn tables_stay_within_the_budget_in_the_arithmetics_own_form() {
    let mut inputs = Inputs::new(6);
    let (modulus, exp) = (modulus(&inputs.odd(512)), natural(&inputs.bits(64)));
    // Sixteen entries of 64 bytes fit, but a residue number system's entries are longer.
    let options = Options::new().memory(1024);
    for method in [Method::FixedWindow { window: Some(4) }, Method::Comb { teeth: Some(4), blocks: Some(1) }]
    {
        for arithmetic in arithmetics() {
            let power =
                setup(AnyMethod::Engine(method), &arithmetic, &options).pow(&integer(3), &exp, &modulus);
            match arithmetic {
                Arithmetic::Rns(_) => assert_fails(power, ErrorKind::OutOfMemory, "budget of 1024"),
                _ => assert_eq!(plain(power), plain(modulus.pow(&integer(3), &exp))),
            }
        }
    }
}

#[test]
fn every_method_can_be_cancelled_midway() {
    let mut inputs = Inputs::new(7);
    let (modulus, base, exp) = (modulus(&inputs.odd(128)), integer(2), natural(&inputs.bits(2000)));
    for method in methods() {
        let polls = AtomicUsize::new(0);
        let options = Options::new().vartime().cancel_when(move || polls.fetch_add(1, Relaxed) >= 100);
        let mut setup = setup(method, &Arithmetic::Auto, &options);
        assert_fails(setup.pow(&base, &exp, &modulus), ErrorKind::Cancelled, "cancelled");
        assert_fails(setup.pow_batch(&[Row::new(&base, &exp, &modulus)]), ErrorKind::Cancelled, "cancelled");
    }
}
