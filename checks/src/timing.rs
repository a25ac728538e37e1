//! Statistical timing: fixed secrets against random ones, in random order, on the real CPU.

use powmill::Backend;

use crate::operations::{self, Operation, controls};
use crate::trial::Trial;
use crate::{Outcome, Request, welch};

const LIMIT: f64 = 4.5;

/// Prints a row of a Markdown table for each operation and control.
pub fn check(request: &Request) -> Outcome {
    println!(
        "\n| Back end | Operation | Bits | Samples | Median, µs | \\|t\\| |\n| --- | --- | --- | --- | --- | --- |"
    );
    let mut failures = Vec::new();
    for operation in operations::matching(&request.filter) {
        if measure(operation, operation.sizes[0], request.samples)? >= LIMIT {
            failures.push(format!("the time depends on a secret: {}", operation.name));
        }
    }
    for control in [controls::BRANCHES, controls::ONE_PRODUCT] {
        if measure(&control, control.sizes[0], request.samples)? < LIMIT {
            failures.push(format!("not caught: {}", control.name));
        }
    }
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n")) }
}

fn measure(operation: &Operation, bits: usize, samples: usize) -> Result<f64, String> {
    let backend = Backend::current().map_err(|error| error.to_string())?;
    let mut trial = Trial::new(bits, samples);
    operation.run(&mut trial)?;
    let (median, t) = welch::compare(&trial.samples);
    println!("| {backend} | {} | {bits} | {samples} | {:.1} | {t:.1} |", operation.name, median as f64 / 1e3);
    Ok(t)
}
