//! Every method, arithmetic and multiplication together.

use powmill::{Backend, ErrorKind, Method, Modulus, Natural, Options};
use powmill_lab::{Blinding, Multiplication, Regular};
use powmill_testkit::{Inputs, report_skipped, vectors};

use crate::support::*;

/// A base with an inverse, as m0m1 needs, an exponent and a modulus.
fn operands(
    inputs: &mut Inputs,
    odd_bits: usize,
    twos: usize,
    exp_bits: usize,
) -> (Natural, Natural, Modulus) {
    let m = inputs.odd(odd_bits) << twos;
    let base = std::iter::repeat_with(|| inputs.bits(odd_bits + twos)).find(|base| base.modinv(&m).is_some());
    (natural(&base.unwrap()), natural(&inputs.bits(exp_bits)), modulus(&m))
}

#[test]
fn each_combination_agrees_with_the_engine_or_is_refused_for_its_reason() {
    let (mut inputs, options) = (Inputs::new(1), Options::new().vartime());
    let cases = [(61, 0), (320, 0), (150, 70)].map(|(odd, twos)| operands(&mut inputs, odd, twos, 70));
    for (method, arithmetic) in
        methods().into_iter().flat_map(|m| arithmetics().into_iter().map(move |a| (m, a)))
    {
        for multiplication in MULTIPLICATIONS {
            let setup = setup(method, &arithmetic, &options).multiplication(multiplication);
            for (base, exp, modulus) in &cases {
                let power = setup.pow(base, exp, modulus);
                match reason(method, &arithmetic, multiplication) {
                    Some(words) => {
                        assert_fails(power, ErrorKind::InvalidOption, words);
                        assert_fails(setup.check(), ErrorKind::InvalidOption, words);
                    }
                    None => {
                        let expected = plain(modulus.pow(base, exp));
                        assert_eq!(plain(power), expected, "{setup:?}");
                        let traced = setup.trace(base, exp, modulus).map(|trace| trace.result().clone());
                        assert_eq!(plain(traced), expected, "{setup:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn secret_operands_give_the_same_powers() {
    let (base, exp, modulus) = operands(&mut Inputs::new(2), 200, 0, 100);
    let mut ran = 0;
    for (name, setup) in setups(&Options::new()).iter().filter(|(_, setup)| setup.check().is_ok()) {
        assert_eq!(plain(setup.pow(&base, &exp, &modulus)), plain(modulus.pow(&base, &exp)), "{name}");
        ran += 1;
    }
    // Five of the engine's methods and four regular ones on each arithmetic, and ladder-cm on two.
    assert_eq!(ran, 9 * arithmetics().len() + 2);
}

#[test]
fn real_sizes_on_every_back_end() {
    let mut inputs = Inputs::new(3);
    let cases = [2048, 4096, 6143].map(|bits| operands(&mut inputs, bits, 0, 24));
    for &backend in Backend::ALL {
        if !backend.is_supported() {
            report_skipped(&format!("the laboratory on the {backend} back end"));
            continue;
        }
        let (options, method) =
            (Options::new().backend(backend).exp_bits(24), AnyMethod::Engine(Method::Auto));
        for (arithmetic, multiplication) in arithmetics().iter().flat_map(|a| MULTIPLICATIONS.map(|m| (a, m)))
        {
            let setup = setup(method, arithmetic, &options).multiplication(multiplication);
            for (base, exp, modulus) in
                cases.iter().filter(|_| reason(method, arithmetic, multiplication).is_none())
            {
                assert_eq!(plain(setup.pow(base, exp, modulus)), plain(modulus.pow(base, exp)), "{setup:?}");
            }
        }
    }
}

#[test]
fn the_shared_vectors_on_each_textbook_arithmetic() {
    let Some(cases) = vectors("modexp.jsonl") else { return };
    let arithmetics: Vec<_> = arithmetics().into_iter().skip(1).take(5).collect();
    for (index, case) in cases.iter().enumerate() {
        let [base, exp, m, expected] = ["base", "exp", "mod", "result"]
            .map(|key| powmill::Integer::from_hex(case[key].as_str().unwrap()).unwrap());
        let modulus = Modulus::new(m).unwrap();
        for arithmetic in &arithmetics {
            let (method, turn) = (AnyMethod::Engine(Method::Auto), MULTIPLICATIONS[index % 4]);
            let multiplication = reason(method, arithmetic, turn).map_or(turn, |_| Multiplication::Auto);
            let setup = setup(method, arithmetic, &Options::new().vartime()).multiplication(multiplication);
            assert_eq!(
                &setup.pow(&base, &exp, &modulus).unwrap(),
                expected.magnitude(),
                "case {index}, {setup:?}"
            );
        }
    }
}

#[test]
fn blinding_keeps_the_result_on_every_arithmetic() {
    // 11413 = 101·113, and 3533·6597 = 1 modulo φ = 11200.
    let (modulus, [e, d, order]) = (small_modulus(11413), [3533, 6597, 11200].map(Natural::from));
    let message = Blinding::new().message(e);
    let blindings =
        [message.clone(), Blinding::new().exponent_multiple(order.clone()), message.exponent_inverse(order)];
    for (arithmetic, blinding) in arithmetics().iter().flat_map(|a| blindings.iter().map(move |b| (a, b))) {
        let setup = setup(AnyMethod::Regular(Regular::Ladder), arithmetic, &Options::new())
            .blinding(blinding.clone());
        assert_eq!(setup.pow(&Natural::from(5761), &d, &modulus).unwrap(), Natural::from(9726), "{setup:?}");
    }
}
