//! Fast, constant-time modular exponentiation on big integers.

#![no_std]

pub use powmill_core::error::{Error, ErrorKind};
pub use powmill_core::kernel::Backend;
pub use powmill_core::limits::{MAX_MODULUS_BITS, MAX_OPERAND_BITS};
pub use powmill_core::natural::{Integer, Natural, Number};
