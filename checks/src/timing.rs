//! Statistical timing: fixed secrets against random ones, in random order, on the real CPU.

use powmill::Backend;

use crate::operations::{self, Operation, controls};
use crate::trial::Trial;
use crate::{Outcome, Request, welch};

const LIMIT: f64 = 4.5;

/// The samples at the small size, on the CPU's best back end and on each other.
const SAMPLES: [usize; 2] = [1_000_000, 50_000];

/// A run of a million samples also takes this many at the operation's largest size up to `REAL_BITS`.
const REAL_SAMPLES: usize = 1000;
const REAL_BITS: usize = 2048;

/// Prints a row of a Markdown table for each measurement.
pub fn check(request: &Request) -> Outcome {
    let backend = request.backend();
    let is_best = Backend::ALL.iter().rfind(|backend| backend.is_supported()) == Some(&backend);
    let samples = request.samples.unwrap_or(SAMPLES[usize::from(!is_best)]);
    println!("\n| Back end | Operation | Bits | Samples | Median, µs | \\|t\\| |\n{}|", "| --- ".repeat(6));
    let mut failures = Vec::new();
    for operation in operations::matching(&request.filter).filter(|operation| operation.is_constant_time) {
        let real = operation.sizes[1..].iter().copied().filter(|&bits| bits <= REAL_BITS).max();
        let real = real.filter(|_| samples >= SAMPLES[0]).map(|bits| (bits, REAL_SAMPLES));
        for (bits, samples) in [(operation.sizes[0], samples)].into_iter().chain(real) {
            if measure(backend, operation, bits, samples)? >= LIMIT {
                failures.push(format!("the time depends on a secret: {}, {bits} bits", operation.name));
            }
        }
    }
    for control in [controls::BRANCHES, controls::ONE_PRODUCT] {
        if measure(backend, &control, control.sizes[0], samples)? < LIMIT {
            failures.push(format!("not caught: {}", control.name));
        }
    }
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n")) }
}

fn measure(backend: Backend, operation: &Operation, bits: usize, samples: usize) -> Result<f64, String> {
    let mut trial = Trial::new(bits, samples);
    operation.run(&mut trial)?;
    let (median, t) = welch::compare(&trial.samples);
    println!("| {backend} | {} | {bits} | {samples} | {:.1} | {t:.1} |", operation.name, median as f64 / 1e3);
    Ok(t)
}
