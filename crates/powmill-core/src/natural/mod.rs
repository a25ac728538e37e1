//! Integers: the public number types, and arithmetic on limb slices.

pub mod divide;
mod integer;
pub mod inverse;
pub mod limbs;
pub mod multiply;
mod reciprocal;
pub mod sqrt;
mod text;
mod unsigned;

pub use divide::{Divisor, WordDivisor};
pub use integer::{Integer, Number, Signed};
pub use unsigned::{Natural, from_buffer};
