//! Grouping, sharing, order, threads and cancellation.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use powmill::{Backend, Batch, ErrorKind, Integer, MAX_OPERAND_BITS, Method, Natural, Operand, Options, Row};
use powmill_testkit::{BigInt, Inputs};

use crate::support::*;

fn random_cases(inputs: &mut Inputs, rows: usize, bits: usize) -> Vec<Case> {
    (0..rows).map(|_| Case::new(inputs.bits(bits), inputs.bits(bits.min(130)), inputs.odd(bits))).collect()
}

#[test]
fn every_row_count_with_every_kind_of_sharing() {
    let mut inputs = Inputs::new(20);
    for rows in 0..=40 {
        for sharing in 0..8 {
            // Narrow groups pay only from about 1024 bits.
            let bits = if sharing == rows % 8 { 1024 } else { 192 };
            check_batch(&random_cases(&mut inputs, rows, bits), [0, 1, 2].map(|bit| sharing >> bit & 1 == 1));
        }
    }
}

#[test]
fn lanes_serve_every_kind_of_sharing_and_leftovers_take_the_faster_kernel() {
    for backend in backends().into_iter().filter(|backend| matches!(backend, Backend::Avx2 | Backend::Ifma)) {
        let in_lanes = |rows: usize, shared: [bool; 3], options: Options| {
            let (options, plans) = observed(options.backend(backend).threads(1));
            run_batch(&random_cases(&mut Inputs::new(21), rows, 2048), shared, &options);
            let plans = plans.lock().unwrap();
            assert!(plans.iter().all(|plan| plan.backend() == backend));
            plans.iter().map(|plan| plan.to_string().contains(" lanes")).collect::<Vec<_>>()
        };
        for sharing in 0..8 {
            for options in [Options::new(), Options::new().vartime()] {
                let uses_lanes = in_lanes(32, [0, 1, 2].map(|bit| sharing >> bit & 1 == 1), options);
                assert!(!uses_lanes.is_empty() && uses_lanes.iter().all(|&lanes| lanes), "{sharing}");
            }
        }
        assert_eq!(in_lanes(1, NONE_SHARED, Options::new()), [false]);
        assert_eq!(in_lanes(2, NONE_SHARED, Options::new()), [true]);
        assert_eq!(in_lanes(15, NONE_SHARED, Options::new()), [true]);
        assert_eq!(in_lanes(17, NONE_SHARED, Options::new()), [true, false]);
    }
}

#[test]
fn mixed_sizes_come_back_in_order_on_any_number_of_threads() {
    let mut inputs = Inputs::new(22);
    let mut case = |_| {
        let [bits, base_bits, exp_bits] =
            [[1, 60, 256, 257, 1024], [0, 7, 256, 300, 3000], [0, 2, 17, 64, 300]]
                .map(|sizes| sizes[inputs.below(5)]);
        let mut signed = |bits| BigInt::from(inputs.bits(bits)) * if inputs.below(6) == 0 { -1 } else { 1 };
        Case::new(signed(base_bits), signed(exp_bits), inputs.bits(bits))
    };
    let cases: Vec<_> = (0..700).map(&mut case).collect();
    let expected = expected_batch(&cases, NONE_SHARED);
    for options in modes().into_iter().chain([Options::new().public(Operand::Exponent)]) {
        for threads in [1, 2, 5] {
            assert_eq!(
                run_batch(&cases, NONE_SHARED, &options.clone().threads(threads)),
                expected,
                "{options:?}"
            );
        }
    }
}

#[test]
fn one_bad_row_leaves_the_others_right() {
    let mut inputs = Inputs::new(23);
    let value = inputs.odd(510) * 3u8;
    let m = modulus(&value);
    let good: Vec<_> = (0..20).map(|_| Case::new(inputs.bits(512), inputs.bits(60), value.clone())).collect();
    let operands: Vec<_> = good.iter().map(|case| (integer(&case.base), integer(&case.exp))).collect();
    let huge: Integer = Natural::from_limbs(&vec![1; MAX_OPERAND_BITS / 64 + 1]).into();
    let bad = [
        (Integer::from(6), Integer::from(-(1 << 59)), ErrorKind::NoInverse),
        (Integer::from(2), Integer::from(1 << 60), ErrorKind::ExponentTooLong),
        (huge, Integer::from(1), ErrorKind::TooLarge),
    ];
    for options in modes() {
        for ((base, exp, kind), place) in bad.iter().zip([0, 7, 20]) {
            let mut rows: Vec<_> = operands.iter().map(|(base, exp)| Row::new(base, exp, &m)).collect();
            rows.insert(place, Row::new(base, exp, &m));
            let mut results = Batch::new(&options.clone().exp_bits(60)).unwrap().run(&rows).unwrap();
            assert_eq!(results.remove(place).unwrap_err().kind(), *kind);
            assert_eq!(outcomes(Ok(results)), expected_batch(&good, NONE_SHARED));
        }
    }
}

#[test]
fn a_shared_base_gets_one_table_for_all_chunks_and_another_base_its_own() {
    let mut inputs = Inputs::new(24);
    let (value, bases) = (inputs.odd(1024), [inputs.bits(1000), inputs.bits(1000)]);
    let (m, mut exps) = (modulus(&value), (0..100).map(|_| inputs.bits(128)).collect::<Vec<_>>());
    exps[5] = inputs.bits(2000);
    let naturals: Vec<_> = exps.iter().map(natural).collect();
    for options in modes() {
        let (options, plans) = observed(options.uses(400).memory(300_000));
        let mut batch = Batch::new(&options).unwrap();
        for (base, tables) in [(&bases[0], 1), (&bases[0], 1), (&bases[0], 1), (&bases[1], 2)] {
            let shared = natural(base);
            let results =
                batch.run(&naturals.iter().map(|exp| Row::new(&shared, exp, &m)).collect::<Vec<_>>());
            assert_eq!(
                outcomes(results),
                exps.iter().map(|exp| Some(base.modpow(exp, &value))).collect::<Vec<_>>()
            );
            let plans = plans.lock().unwrap();
            assert_eq!(
                plans.iter().filter(|plan| plan.to_string().contains("for 128-bit exponents")).count(),
                tables,
                "{plans:?}"
            );
            assert!(plans.iter().all(|plan| plan.table_bytes() <= 300_000));
        }
    }
}

#[test]
fn a_budget_of_nothing_still_computes() {
    let cases = random_cases(&mut Inputs::new(25), 40, 512);
    for options in modes() {
        for shared in [NONE_SHARED, [true, false, true], [false, true, true]] {
            assert_eq!(run_batch(&cases, shared, &options.clone().memory(0)), expected_batch(&cases, shared));
        }
    }
    let wide = Options::new().memory(1000).method(Method::FixedWindow { window: Some(5) });
    assert_refused(
        cases[0].run(&wide),
        ErrorKind::OutOfMemory,
        "needs 2048 bytes, over the memory budget of 1000",
    );
}

#[test]
fn invalid_thread_counts_are_refused() {
    for threads in [0, 1025] {
        assert_refused(
            Batch::new(&Options::new().threads(threads)),
            ErrorKind::InvalidOption,
            "from 1 to 1024",
        );
    }
}

#[test]
fn cancellation_ends_work_that_would_take_minutes() {
    let mut inputs = Inputs::new(26);
    let (m, exp) = (modulus(&inputs.odd(4096)), natural(&inputs.bits(MAX_OPERAND_BITS)));
    let bases: Vec<_> = (0..32).map(|_| natural(&inputs.bits(4096))).collect();
    for options in modes() {
        let polls = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&polls);
        let options = options.threads(2).cancel_when(move || counter.fetch_add(1, Relaxed) > 200);
        for base in [&bases[0], &Natural::from(2)] {
            polls.store(0, Relaxed);
            assert_refused(m.pow_with(base, &exp, &options), ErrorKind::Cancelled, "cancelled");
        }
        polls.store(0, Relaxed);
        let rows: Vec<_> = bases.iter().map(|base| Row::new(base, &exp, &m)).collect();
        assert_refused(Batch::new(&options).unwrap().run(&rows), ErrorKind::Cancelled, "cancelled");
    }
}

/// Keeping a table for a base that returns would reveal that two secrets are equal.
#[test]
fn the_secret_bases_of_single_rows_are_never_compared() {
    let mut inputs = Inputs::new(27);
    let (base, exp, m) =
        (natural(&inputs.bits(1024)), natural(&inputs.bits(256)), modulus(&inputs.odd(1024)));
    let builds_a_table = |options: Options| {
        let (options, plans) = observed(options);
        let mut batch = Batch::new(&options).unwrap();
        (0..20).for_each(|_| drop(batch.run(&[Row::new(&base, &exp, &m)]).unwrap()));
        plans.lock().unwrap().iter().any(|plan| plan.to_string().contains("building it"))
    };
    assert!(!builds_a_table(Options::new()));
    assert!(builds_a_table(Options::new().public(Operand::Base).public(Operand::Modulus)));
}
