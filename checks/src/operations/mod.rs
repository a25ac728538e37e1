//! Every operation on secrets. A new one goes here, and all three checks then cover it.

pub mod controls;
mod engine;

use powmill::Error;

use crate::trial::Trial;

type Result<T = ()> = std::result::Result<T, Error>;

pub struct Operation {
    pub name: &'static str,
    /// Bits in the modulus. Valgrind checks branches at each size; timing and wiping take the first.
    pub sizes: &'static [usize],
    body: fn(&mut Trial) -> Result,
}

const fn operation(name: &'static str, sizes: &'static [usize], body: fn(&mut Trial) -> Result) -> Operation {
    Operation { name, sizes, body }
}

impl Operation {
    pub fn run(&self, trial: &mut Trial) -> crate::Outcome {
        (self.body)(trial).map_err(|error| format!("{}, {} bits: {error}", self.name, trial.bits))
    }
}

/// The operations with `filter` in their names.
pub fn matching(filter: &str) -> impl Iterator<Item = &'static Operation> {
    [engine::ALL].into_iter().flatten().filter(move |operation| operation.name.contains(filter))
}
