//! Integers: the public number types, and arithmetic on limb slices.

mod integer;
pub mod limbs;
pub mod multiply;
mod unsigned;

pub use integer::{Integer, Number, Signed};
pub use unsigned::{Natural, from_buffer};
