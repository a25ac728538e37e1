//! Exponentiation methods, each written once against [`Ring`](crate::ring::Ring).

pub mod binary;
#[cfg(feature = "parallel")]
pub mod binary_parallel;
pub mod buckets;
pub mod chain;
pub mod count;
pub mod fixed_base;
pub mod fixed_window;
pub mod multi;
pub mod parameter;
pub mod product;
pub mod sliding;
pub mod small_base;
pub mod squarings;
pub mod windowed;
pub mod windows;

use crate::natural::limbs::bits_at;
use crate::ring::MAX_LANES;
use crate::ring::lookup::Digits;

/// The `width` bits from `position` up of each lane's exponent, for a width of at most 32.
#[inline(always)]
pub fn digits_at(exps: &[&[u64]], position: usize, width: u32) -> Digits {
    let mut digits = [0; MAX_LANES];
    digits.iter_mut().zip(exps).for_each(|(digit, exp)| *digit = bits_at(exp, position, width) as u32);
    digits
}
