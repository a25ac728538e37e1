//! Order, bad rows, threads and kept tables.

use std::sync::{Arc, Mutex};

use powmill::{Integer, Natural, Options, Row};
use powmill_lab::{Arithmetic, Setup};
use powmill_testkit::Inputs;

use crate::support::*;

/// The setup, and the text of each trace that it reports.
fn watched(setup: Setup) -> (Setup, Arc<Mutex<Vec<String>>>) {
    let reports = Arc::new(Mutex::new(Vec::new()));
    let sink = Arc::clone(&reports);
    (setup.explain(move |trace| sink.lock().unwrap().push(trace.to_string())), reports)
}

#[test]
fn mixed_rows_come_back_in_order_with_their_own_errors() {
    let mut inputs = Inputs::new(8);
    let moduli = [modulus(&inputs.odd(190)), small_modulus(35), modulus(&(inputs.odd(70) << 3))];
    let bases = [integer(2), integer(-11), integer(7)];
    let mut exps: Vec<Integer> = [1, 40, 80, 81].map(|bits| natural(&inputs.bits(bits)).into()).into();
    exps.extend([integer(-5), integer(0)]);
    let picks: Vec<_> = (0..24)
        .map(|_| (&bases[inputs.below(3)], &exps[inputs.below(6)], &moduli[inputs.below(3)]))
        .collect();
    let rows: Vec<_> = picks.iter().map(|&(base, exp, modulus)| Row::new(base, exp, modulus)).collect();
    for threads in [2, 9] {
        for (name, mut setup) in setups(&Options::new().vartime().exp_bits(80).threads(threads)) {
            let expected: Vec<_> =
                picks.iter().map(|&(base, exp, modulus)| plain(setup.pow(base, exp, modulus))).collect();
            assert!(expected.iter().any(Result::is_ok) && expected.iter().any(Result::is_err));
            assert_eq!(
                setup.pow_batch(&rows).unwrap().into_iter().map(plain).collect::<Vec<_>>(),
                expected,
                "{name}"
            );
            let (mut setup, reports) = watched(setup);
            assert_eq!(
                setup.pow_batch(&rows).unwrap().into_iter().map(plain).collect::<Vec<_>>(),
                expected,
                "{name}"
            );
            assert!(reports.lock().unwrap().len() <= moduli.len());
            assert!(setup.pow_batch(&[]).unwrap().is_empty());
        }
    }
}

#[test]
fn a_kept_table_serves_only_its_own_base_modulus_length_and_arithmetic() {
    let mut inputs = Inputs::new(9);
    let moduli = [small_modulus(1_000_003), small_modulus(1_000_033)];
    for method in FIXED_BASE {
        let mut setup = Setup::new(&Options::new().vartime().method(method));
        for arithmetic in [Arithmetic::Barrett, Arithmetic::Auto] {
            setup = setup.arithmetic(arithmetic);
            for (base, modulus, bits) in
                [(2, 0, 30), (2, 0, 200), (2, 0, 9), (3, 0, 9), (3, 1, 9), (2, 0, 30)]
            {
                let (base, modulus, exp) = (integer(base), &moduli[modulus], natural(&inputs.bits(bits)));
                let power = setup.pow_batch(&[Row::new(&base, &exp, modulus)]).unwrap().remove(0);
                assert_eq!(plain(power), plain(modulus.pow(&base, &exp)), "{setup:?}");
            }
        }
    }
}

#[test]
fn a_table_is_kept_until_it_is_outgrown() {
    let mut inputs = Inputs::new(10);
    let (base, modulus) = (integer(2), modulus(&inputs.odd(1024)));
    let (long, short): (Natural, Natural) = (natural(&inputs.bits(256)), natural(&inputs.bits(64)));
    let (mut setup, reports) = watched(Setup::new(&Options::new().vartime().method(FIXED_BASE[1])));
    for (exp, count) in [(&long, 2), (&short, 2), (&short, 500)] {
        setup.pow_batch(&vec![Row::new(&base, exp, &modulus); count]).unwrap();
    }
    let reports = reports.lock().unwrap();
    let tables: Vec<_> = reports.iter().map(|report| report.split_once("table: ").unwrap().1).collect();
    assert!(tables.len() == 3 && tables[0] == tables[1] && tables[1] != tables[2], "{tables:?}");
}
