//! The insides of the types that `powmill` re-exports, for the project's other crates.

use crate::calls::Modulus;
pub use crate::calls::operands::{Exponent, check_base, confine, inverse, residue};
use crate::error::Result;
use crate::kernel::Backend;
use crate::method::Method;
use crate::options::{Operand, Options};
use crate::ring::Parts;
use crate::stop::Stop;

/// The modulus taken apart.
pub fn parts(modulus: &Modulus) -> &Parts {
    modulus.parts()
}

/// Checks the settings that every call reads, and returns the back end to use.
pub fn check(options: &Options) -> Result<Backend> {
    options.check()
}

/// Whether timing may depend on `operand`.
pub fn is_public(options: &Options, operand: Operand) -> bool {
    options.is_public(operand)
}

/// The method that was named.
pub fn method(options: &Options) -> Method {
    options.method
}

/// What long loops poll.
pub fn stop(options: &Options) -> Stop<'_> {
    options.stop()
}
