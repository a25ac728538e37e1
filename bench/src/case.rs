//! The seeded inputs that every contender gets.

use std::fmt;

use powmill_testkit::{BigUint, Inputs};

/// One power to compute.
#[derive(Clone)]
pub struct Case {
    pub base: BigUint,
    pub exp: BigUint,
    pub modulus: BigUint,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    ConstantTime,
    VariableTime,
}

pub const MODES: [Mode; 2] = [Mode::ConstantTime, Mode::VariableTime];

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::ConstantTime { "constant-time" } else { "variable-time" })
    }
}

/// Where a row's cases come from. An operand that is `None` is drawn anew for every case, so that no
/// branch predictor can learn it.
pub struct Source {
    pub base: Option<BigUint>,
    pub exp: Option<BigUint>,
    pub modulus: Option<BigUint>,
    pub bits: usize,
    pub exp_bits: usize,
    pub inputs: Inputs,
}

impl Source {
    /// One odd modulus, with any base and exponent.
    pub fn new(bits: usize, exp_bits: usize) -> Self {
        let mut inputs = Inputs::new((bits as u64) << 32 | exp_bits as u64);
        Self { base: None, exp: None, modulus: Some(inputs.odd(bits)), bits, exp_bits, inputs }
    }

    /// The same with one base, which has an inverse, as a group's generator does.
    pub fn fixed_base(bits: usize, exp_bits: usize) -> Self {
        let mut source = Self::new(bits, exp_bits);
        while source.base.is_none() {
            let Case { base, modulus, .. } = source.case();
            source.base = base.modinv(&modulus).map(|_| base);
        }
        source
    }

    pub fn case(&mut self) -> Case {
        let modulus = self.modulus.clone().unwrap_or_else(|| self.inputs.odd(self.bits));
        let base = self.base.clone().unwrap_or_else(|| self.inputs.bits(self.bits + 64) % &modulus);
        let exp = self.exp.clone().unwrap_or_else(|| self.inputs.bits(self.exp_bits));
        Case { base, exp, modulus }
    }

    pub fn cases(&mut self, count: usize) -> Vec<Case> {
        (0..count).map(|_| self.case()).collect()
    }

    /// How many plain powers take about two milliseconds: long for the clock, short for the machine's drift.
    pub fn cases_per_turn(&self) -> usize {
        let nanoseconds = 300 + self.bits.div_ceil(64).pow(2) * self.exp_bits;
        (2_000_000 / nanoseconds).max(1)
    }
}
