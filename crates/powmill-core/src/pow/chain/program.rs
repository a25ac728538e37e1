//! A chain as instructions on registers, each register reused once its term is no longer needed.

use alloc::vec::Vec;

use super::Step;

/// One operation on registers, each of which holds a ring element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// `Copy(target, source)` sets the first register to the second.
    Copy(u32, u32),
    /// Squares a register.
    Square(u32),
    /// `Multiply(target, source)` multiplies the first register by the second.
    Multiply(u32, u32),
}

/// Instructions that nothing vouches for yet. At the start only register 0 is set, to the base.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// How many registers there are.
    pub registers: u32,
    /// What to do, in order.
    pub instructions: Vec<Instruction>,
    /// The register that ends with the power, or `None` if the power is 1.
    pub result: Option<u32>,
}

impl Program {
    /// The program for the exponent 0.
    pub const ONE: Self = Self { registers: 1, instructions: Vec::new(), result: None };
}

/// The program for `steps`, which name only earlier terms and leave none unused. It has as many
/// registers as there are terms alive at once, which is the least possible for this order of steps.
pub fn allocate(steps: &[Step]) -> Program {
    let mut last_use = alloc::vec![0; steps.len() + 1];
    for (index, step) in (0u32..).zip(steps) {
        last_use[step.left as usize] = index;
        last_use[step.right as usize] = index;
    }
    let mut register_of = Vec::with_capacity(steps.len() + 1);
    register_of.push(0);
    let (mut registers, mut free) = (1, Vec::new());
    let mut instructions = Vec::with_capacity(steps.len());
    for (index, step) in (0u32..).zip(steps) {
        let (left, right) = (register_of[step.left as usize], register_of[step.right as usize]);
        let dies = |term: u32| last_use[term as usize] == index;
        let (target, source) = if dies(step.left) {
            if left != right && dies(step.right) {
                free.push(right);
            }
            (left, right)
        } else if dies(step.right) {
            (right, left)
        } else {
            let target = free.pop().unwrap_or(registers);
            registers = registers.max(target + 1);
            instructions.push(Instruction::Copy(target, left));
            (target, right)
        };
        instructions.push(if left == right {
            Instruction::Square(target)
        } else {
            Instruction::Multiply(target, source)
        });
        register_of.push(target);
    }
    instructions.shrink_to_fit();
    Program { registers, instructions, result: register_of.pop() }
}
