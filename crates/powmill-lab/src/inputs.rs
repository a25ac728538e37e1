//! Seeded operands, so that every run of a study works on the same numbers.

use powmill::Natural;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// A source of operands. Not for secrets.
pub struct Inputs(Xoshiro256PlusPlus);

impl Inputs {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    fn limbs(&mut self, bits: usize) -> Vec<u64> {
        let mut limbs: Vec<u64> = (0..bits.div_ceil(64)).map(|_| self.word()).collect();
        limbs[(bits - 1) / 64] >>= bits.next_multiple_of(64) - bits;
        limbs[(bits - 1) / 64] |= 1 << ((bits - 1) % 64);
        limbs
    }

    /// A uniform number of exactly `bits` bits, at least one.
    pub fn bits(&mut self, bits: usize) -> Natural {
        Natural::from_limbs(&self.limbs(bits))
    }

    /// A uniform odd number of exactly `bits` bits.
    pub fn odd(&mut self, bits: usize) -> Natural {
        let mut limbs = self.limbs(bits);
        limbs[0] |= 1;
        Natural::from_limbs(&limbs)
    }

    /// `count` numbers of exactly `bits` bits.
    pub fn several(&mut self, count: usize, bits: usize) -> Vec<Natural> {
        (0..count).map(|_| self.bits(bits)).collect()
    }
}
