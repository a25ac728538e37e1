//! Statistical timing: fixed secrets against random ones, in random order, on the real CPU.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use powmill::Backend;

use crate::operations::{self, Operation, controls};
use crate::trial::Trial;
use crate::{Outcome, Request, welch};

const LIMIT: f64 = 4.5;

/// The samples at the small size, on the CPU's best back end and on each other.
const SAMPLES: [usize; 2] = [1_000_000, 20_000];

/// A run of a million samples also takes this many at the operation's largest size up to `REAL_BITS`.
const REAL_SAMPLES: usize = 1000;
const REAL_BITS: usize = 2048;

static CONTROLS: [Operation; 2] = [controls::BRANCHES, controls::ONE_PRODUCT];

struct Measure {
    bits: usize,
    samples: usize,
    median_nanos: u64,
    t: f64,
}

/// An operation at its small size, and perhaps at a real one.
struct Row {
    name: &'static str,
    small: Measure,
    real: Option<Measure>,
}

/// Prints a Markdown table for the best back end, or for a chosen count of samples, and then a summary.
pub fn check(request: &Request) -> Outcome {
    let backend = request.backend();
    let is_best = Backend::ALL.iter().rfind(|backend| backend.is_supported()) == Some(&backend);
    let samples = request.samples.unwrap_or(SAMPLES[usize::from(!is_best)]);
    let operations = operations::matching(&request.filter).filter(|operation| operation.thinning.is_some());
    let all = measure_all(&operations.chain(&CONTROLS).collect::<Vec<_>>(), samples)?;
    if is_best || request.samples.is_some() {
        print_table(&all);
    }

    let (rows, controls) = all.split_at(all.len() - CONTROLS.len());
    let (mut failures, mut largest) = (Vec::new(), 0.0f64);
    for Row { name, small, real } in rows {
        for Measure { bits, t, .. } in real.iter().chain([small]) {
            largest = largest.max(*t);
            if *t >= LIMIT {
                failures.push(format!("the time depends on a secret: {name}, {bits} bits: |t| is {t:.1}"));
            }
        }
    }
    let missed = controls.iter().filter(|control| control.small.t < LIMIT);
    failures.extend(missed.map(|control| format!("not caught: {}", control.name)));
    let least = controls.iter().map(|control| control.small.t).fold(f64::INFINITY, f64::min);
    println!(
        "{backend}, {samples} samples: |t| is at most {largest:.1}, and at least {least:.0} in the controls"
    );
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n")) }
}

/// Each core takes one operation at a time. The classes alternate at random, so both meet the same noise.
fn measure_all(operations: &[&Operation], samples: usize) -> Result<Vec<Row>, String> {
    let next = AtomicUsize::new(0);
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        indices
            .map_while(|index| Some((index, measure_row(operations.get(index)?, samples))))
            .collect::<Vec<_>>()
    };
    let mut rows: Vec<_> = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    rows.sort_by_key(|(index, _)| *index);
    rows.into_iter().map(|(_, row)| row).collect()
}

fn measure_row(operation: &Operation, samples: usize) -> Result<Row, String> {
    let measure = |bits, samples| {
        let mut trial = Trial::new(bits, samples);
        operation.run(&mut trial)?;
        let (median_nanos, t) = welch::compare(&trial.samples);
        Ok::<_, String>(Measure { bits, samples, median_nanos, t })
    };
    let small = measure(operation.sizes[0], (samples / operation.thinning.unwrap_or(1)).max(REAL_SAMPLES))?;
    let real = operation.sizes[1..].iter().copied().filter(|&bits| bits <= REAL_BITS).max();
    let real = real.filter(|_| samples >= SAMPLES[0]).map(|bits| measure(bits, REAL_SAMPLES)).transpose()?;
    Ok(Row { name: operation.name, small, real })
}

fn print_table(rows: &[Row]) {
    println!("| Operation | Bits | Samples | Median, µs | \\|t\\| | Larger size | \\|t\\| there |");
    println!("| --- {}|", "| ---: ".repeat(6));
    for Row { name, small: Measure { bits, samples, median_nanos, t }, real } in rows {
        let real = real.as_ref().map_or("|".to_owned(), |real| format!("{} | {:.1}", real.bits, real.t));
        println!("| {name} | {bits} | {samples} | {:.1} | {t:.1} | {real} |", *median_nanos as f64 / 1e3);
    }
    println!();
}
