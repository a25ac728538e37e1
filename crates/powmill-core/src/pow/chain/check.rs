//! The proof that a program computes its exponent: a run on exponents in place of powers.
//!
//! It is exact, and shares no code with what builds the program.

use alloc::vec::Vec;

use super::program::{Instruction, Program};
use crate::natural::limbs::trimmed;

/// Why a program may not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// It has no register for the base, or more registers than its instructions can set.
    #[error("it cannot use {0} registers")]
    RegisterCount(u32),
    /// It names a register that it does not have.
    #[error("register {0} is out of range")]
    OutOfRange(u32),
    /// It reads a register before setting it.
    #[error("register {0} is read before it is set")]
    Unset(u32),
    /// One instruction has the same register as target and source.
    #[error("register {0} is both target and source")]
    Aliased(u32),
    /// A source holds an exponent past 64 bits. Chains over windows have none, and following such
    /// sources would take quadratic time.
    #[error("register {0} is a source while its exponent is past 64 bits")]
    LongSource(u32),
    /// It is well formed, but computes some other power.
    #[error("it computes a different exponent")]
    WrongExponent,
}

/// A program that has passed the check. Nothing else makes one, and nothing changes it.
#[derive(Clone, Debug)]
pub struct Checked(Program);

impl Checked {
    /// Checks that `program` is well formed and raises its base to exactly `exp`, in linear time.
    pub fn new(program: Program, exp: &[u64]) -> Result<Self, Flaw> {
        if !(1..=program.instructions.len() + 1).contains(&(program.registers as usize)) {
            return Err(Flaw::RegisterCount(program.registers));
        }
        let mut registers = Registers(alloc::vec![None; program.registers as usize]);
        *registers.slot(0)? = Some(Exponent::from(1));
        for &instruction in &program.instructions {
            match instruction {
                Instruction::Copy(target, source) => {
                    let word = registers.source(target, source)?;
                    *registers.slot(target)? = Some(Exponent::from(word));
                }
                Instruction::Square(target) => registers.read(target)?.double(),
                Instruction::Multiply(target, source) => {
                    let word = registers.source(target, source)?;
                    registers.read(target)?.add(word);
                }
            }
        }
        let computed = match program.result {
            Some(result) => registers.read(result)?.to_limbs(),
            None => Vec::new(),
        };
        if trimmed(&computed) == trimmed(exp) { Ok(Self(program)) } else { Err(Flaw::WrongExponent) }
    }

    /// The program.
    pub fn get(&self) -> &Program {
        &self.0
    }
}

/// The exponent of the power in each register that is set.
struct Registers(Vec<Option<Exponent>>);

impl Registers {
    fn slot(&mut self, register: u32) -> Result<&mut Option<Exponent>, Flaw> {
        self.0.get_mut(register as usize).ok_or(Flaw::OutOfRange(register))
    }

    fn read(&mut self, register: u32) -> Result<&mut Exponent, Flaw> {
        self.slot(register)?.as_mut().ok_or(Flaw::Unset(register))
    }

    fn source(&mut self, target: u32, source: u32) -> Result<u64, Flaw> {
        if target == source {
            return Err(Flaw::Aliased(source));
        }
        let exponent = self.read(source)?;
        if exponent.earlier.is_empty() { Ok(exponent.word) } else { Err(Flaw::LongSource(source)) }
    }
}

/// A number that doubles and gains a word in constant time, because what overflows is summed only
/// at the end. Its value is `word`, plus `part · 2^(doublings - at)` for each earlier `(at, part)`.
#[derive(Clone)]
struct Exponent {
    word: u64,
    doublings: usize,
    earlier: Vec<(usize, u64)>,
}

impl From<u64> for Exponent {
    fn from(word: u64) -> Self {
        Self { word, doublings: 0, earlier: Vec::new() }
    }
}

impl Exponent {
    fn double(&mut self) {
        if self.word.checked_mul(2).is_none() {
            self.set_word_aside();
        }
        self.word *= 2;
        self.doublings += 1;
    }

    fn add(&mut self, word: u64) {
        if self.word.checked_add(word).is_none() {
            self.set_word_aside();
        }
        self.word += word;
    }

    fn set_word_aside(&mut self) {
        self.earlier.push((self.doublings, self.word));
        self.word = 0;
    }

    fn to_limbs(&self) -> Vec<u64> {
        // Fewer than 2^64 parts, each below 2^(doublings + 64): no column overflows, and the sum fits.
        let mut columns = alloc::vec![0u128; self.doublings / 64 + 3];
        columns[0] = self.word.into();
        for &(at, part) in &self.earlier {
            let shift = self.doublings - at;
            let shifted = u128::from(part) << (shift % 64);
            columns[shift / 64] += u128::from(shifted as u64);
            columns[shift / 64 + 1] += shifted >> 64;
        }
        let carry_along = |sum: &mut u128, column: u128| {
            *sum = (*sum >> 64) + column;
            Some(*sum as u64)
        };
        columns.into_iter().scan(0, carry_along).collect()
    }
}
