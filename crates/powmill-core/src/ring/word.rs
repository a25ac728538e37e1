//! Montgomery's arithmetic modulo an odd number of one limb, short enough to inline into a method.
//!
//! Elements are `x·2^64` fully reduced, which lets a product subtract rather than add its multiple of
//! the modulus and so never carry.

use super::{Parts, Ring};
use crate::kernel::{mul_add, sub_mod};
use crate::natural::WordDivisor;

/// The ring modulo a one-limb odd part.
pub struct Word {
    modulus: u64,
    inverse: u64,
    one: u64,
    divisor: WordDivisor,
}

impl Word {
    /// Quick enough that nothing is kept between calls.
    #[inline]
    pub fn new(parts: &Parts) -> Self {
        let modulus = parts.odd()[0];
        let divisor = WordDivisor::new(modulus);
        Self {
            modulus,
            inverse: parts.neg_inverse().wrapping_neg(),
            one: divisor.div_rem_word(modulus.wrapping_neg()).1,
            divisor,
        }
    }

    #[inline(always)]
    fn product(&self, a: u64, b: u64) -> u64 {
        let (low, high) = mul_add(a, b, 0, 0);
        sub_mod(high, mul_add(low.wrapping_mul(self.inverse), self.modulus, 0, 0).1, self.modulus)
    }
}

impl Ring for Word {
    #[inline(always)]
    fn entry_len(&self) -> usize {
        1
    }

    #[inline(always)]
    fn value_len(&self) -> usize {
        1
    }

    #[inline(always)]
    fn scratch_len(&self) -> usize {
        0
    }

    #[inline]
    fn one(&self, out: &mut [u64], _: &mut [u64]) {
        out[0] = self.one;
    }

    #[inline]
    fn import(&self, out: &mut [u64], values: &[u64], _: &mut [u64]) {
        out[0] = self.divisor.div_rem(&mut [0, values[0]]);
    }

    #[inline]
    fn export(&self, values: &mut [u64], element: &[u64], _: &mut [u64]) {
        values[0] = self.product(element[0], 1);
    }

    #[inline(always)]
    fn mul(&self, acc: &mut [u64], by: &[u64], _: &mut [u64]) {
        acc[0] = self.product(acc[0], by[0]);
    }

    #[inline(always)]
    fn mul_if(&self, acc: &mut [u64], by: &[u64], wanted: bool, _: &mut [u64]) {
        acc[0] = self.product(acc[0], core::hint::select_unpredictable(wanted, by[0], self.one));
    }

    #[inline(always)]
    fn square(&self, acc: &mut [u64], _: &mut [u64]) {
        acc[0] = self.product(acc[0], acc[0]);
    }
}
