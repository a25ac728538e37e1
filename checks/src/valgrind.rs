//! Secret branches and addresses: memcheck reports each use of a value that is marked undefined.

use powmill::Backend;
use powmill_core::kernel::taint;
use powmill_core::secret;

use crate::operations::{self, Operation, controls};
use crate::trial::Trial;
use crate::{Outcome, Request};

pub fn check(request: &Request) -> Outcome {
    secret::track(true);
    judge(request, &[controls::BRANCHES, controls::ADDRESSES], |operation| operation.sizes, reports)
}

/// Runs the operations at each of their `sizes`, then the controls. `reports` must find nothing in
/// the former and something in each of the latter.
pub fn judge(
    request: &Request,
    controls: &[Operation],
    sizes: fn(&Operation) -> &[usize],
    reports: fn(&Operation, usize) -> Result<usize, String>,
) -> Outcome {
    let backend = Backend::current().map_err(|error| error.to_string())?;
    let (mut runs, mut failures) = (0, 0);
    for operation in operations::matching(&request.filter) {
        for &bits in sizes(operation) {
            // Valgrind's own reports go to standard error too, so this line is their heading.
            eprintln!("{backend}: {}, {bits} bits", operation.name);
            let count = reports(operation, bits)?;
            if count > 0 {
                println!("FAILED  {backend}: {}, {bits} bits: {count} reports", operation.name);
            }
            (runs, failures) = (runs + 1, failures + usize::from(count > 0));
        }
    }
    // Only if all is well, so that their reports do not bury real ones.
    if failures > 0 {
        return Err(format!("{failures} of {runs} runs had reports"));
    }
    let operations = operations::matching(&request.filter).count();
    println!("ok      {backend}: no report in {runs} runs of {operations} operations");
    for control in controls {
        match reports(control, control.sizes[0])? {
            0 => return Err(format!("not caught: {}", control.name)),
            count => println!("ok      {backend}: {}: caught, {count} reports", control.name),
        }
    }
    Ok(())
}

/// Runs `operation` once, and counts Valgrind's reports.
pub fn reports(operation: &Operation, bits: usize) -> Result<usize, String> {
    let (before, mut trial) = (taint::reports(), Trial::new(bits, 0));
    operation.run(&mut trial)?;
    match taint::reports() - before {
        0 if trial.lost_marks => Err(format!("{}: the result is not marked as secret", operation.name)),
        count => Ok(count),
    }
}
