//! Operations and word products, against counts made another way.

use std::sync::{Arc, Mutex};

use powmill::{Method, Natural, Options};
use powmill_lab::Operation::{Multiply, Square};
use powmill_lab::{Arithmetic, BaseMethod, MontgomeryForm, Multiplication, Setup};
use powmill_testkit::{Inputs, paper_examples};

use crate::support::*;

#[test]
fn the_sequences_for_55_are_those_of_table_5_5() {
    let Some(examples) = paper_examples("joseph_2005") else { return };
    let table = &examples["windows_and_chains"]["table_5_5_e_55"];
    let window = Some(2);
    for (key, method) in [
        ("binary", Method::Binary),
        ("k_ary_k2", Method::KAry { window }),
        ("clnw_k2", Method::Clnw { window }),
    ] {
        let chain: Vec<_> =
            table[key]["chain"].as_array().unwrap().iter().map(|term| term.as_u64().unwrap()).collect();
        let expected: Vec<_> =
            chain.windows(2).map(|pair| if pair[1] == 2 * pair[0] { Square } else { Multiply }).collect();
        for arithmetic in arithmetics() {
            let setup = setup(AnyMethod::Engine(method), &arithmetic, &Options::new().vartime());
            let trace = setup.trace(&integer(3), &integer(55), &small_modulus(1009)).unwrap();
            assert_eq!(trace.sequence(), expected, "{setup:?}");
            assert_eq!(trace.count(Square) + trace.count(Multiply), table[key]["multiplications"]);
        }
    }
}

#[test]
fn operations_are_those_that_the_engine_plans() {
    let mut inputs = Inputs::new(11);
    let [base, exp] = [256, 300].map(|bits| natural(&inputs.bits(bits)));
    let modulus = modulus(&inputs.odd(256));
    for method in methods() {
        let AnyMethod::Engine(method) = method else { continue };
        if FIXED_BASE.contains(&method) {
            continue;
        }
        let planned = Arc::new(Mutex::new(None));
        let sink = Arc::clone(&planned);
        // Fixed windows skip a public zero digit, which their plan does not foresee.
        let secrecy = if method.name() == "fixed-window" { Options::new() } else { Options::new().vartime() };
        let options = secrecy.method(method);
        let watching = options.clone().explain(move |plan| *sink.lock().unwrap() = Some(plan.clone()));
        modulus.pow_with(&base, &exp, &watching).unwrap();
        let plan = planned.lock().unwrap().take().unwrap();
        let trace =
            Setup::new(&options).arithmetic(Arithmetic::Barrett).trace(&base, &exp, &modulus).unwrap();
        assert_eq!(
            [Square, Multiply].map(|kind| trace.count(kind)),
            [plan.squarings(), plan.multiplications()],
            "{method}"
        );
        assert!(trace.to_string().starts_with(&format!("method: {}\n", plan.method())), "{trace}");
    }
}

#[test]
fn word_products_follow_the_named_arithmetic_and_multiplication() {
    let mut inputs = Inputs::new(12);
    let (base, modulus, k) = (natural(&inputs.bits(1000)), modulus(&inputs.odd(1024)), 16);
    let karatsuba = Multiplication::Karatsuba { break_point: Some(4), base: Some(BaseMethod::Comba) };
    // A product and a square; a reduction; the conversions in and out.
    let (schoolbook, split, words) = ((k * k, k * (k + 1) / 2), (9 * 16, 9 * 10), k * (k + 1));
    let whole = k * (k + 1) / 2 + split.0;
    let cases = [
        (Arithmetic::Classical, Multiplication::Comba, schoolbook, k * (k + 3), k * (k + 3)),
        (Arithmetic::Barrett, karatsuba, split, k * (k + 4), k * (k + 4)),
        (Arithmetic::Auto, Multiplication::Classical, schoolbook, words, k * k + 2 * words),
        (montgomery(MontgomeryForm::WholeNumber), karatsuba, split, whole, split.0 + 2 * whole),
        (
            montgomery(MontgomeryForm::Interleaved),
            Multiplication::Auto,
            (k * k, k * k),
            words,
            k * k + 2 * words,
        ),
    ];
    for (arithmetic, multiplication, (product, square), reduction, conversions) in cases {
        let options = Options::new().vartime().method(Method::Binary);
        let setup = Setup::new(&options).arithmetic(arithmetic).multiplication(multiplication);
        let trace = setup.trace(&base, &integer(65537), &modulus).unwrap();
        assert_eq!(trace.word_products(), 16 * square + product + 17 * reduction + conversions, "{setup:?}");
    }
}

#[test]
fn secret_exponents_of_one_length_leave_one_trace() {
    let mut inputs = Inputs::new(13);
    let (base, modulus) = (integer(2), modulus(&inputs.odd(130)));
    let exps = [0, 1, 1 << 39, (1 << 40) - 1, inputs.word() >> 24].map(Natural::from);
    let options =
        Options::new().public(powmill::Operand::Base).public(powmill::Operand::Modulus).exp_bits(40);
    for (name, setup) in setups(&options).iter().filter(|(_, setup)| setup.check().is_ok()) {
        let traces = exps.each_ref().map(|exp| setup.trace(&base, exp, &modulus).unwrap());
        assert!(traces[0].sequence().len() > 3 && traces[0].word_products() > 0, "{name}");
        for trace in &traces {
            assert_eq!(trace.sequence(), traces[0].sequence(), "{name}");
            assert_eq!(trace.word_products(), traces[0].word_products(), "{name}");
        }
    }
}

#[test]
fn reports_name_every_choice_and_no_value() {
    let options = Options::new().vartime().method(Method::Periodic).backend(powmill::Backend::Portable);
    let setup = Setup::new(&options).arithmetic(Arithmetic::Barrett).multiplication(Multiplication::Comba);
    let trace = setup.trace(&integer(7), &integer(0b1000_0011), &small_modulus(11)).unwrap();
    let text = trace.to_string();
    let choices = "method: periodic\narithmetic: barrett, 1-word modulus\nmultiplication: comba\nback end: portable\n\
                   secret: nothing\noperations: 0 squarings, 2 multiplications\nword products: ";
    assert!(text.starts_with(choices) && text.ends_with("repeat: offset 1, period 4"), "{text}");

    let trace =
        Setup::new(&Options::new()).trace(&integer(987_654), &integer(1), &small_modulus(1_000_003)).unwrap();
    assert!(!format!("{trace} {trace:?}").contains("987654"));
}
