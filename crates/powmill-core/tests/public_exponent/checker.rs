//! The check of register programs, on programs that are broken on purpose.

use powmill_core::pow::chain::check::{Checked, Flaw};
use powmill_core::pow::chain::program::Instruction::{self, Copy, Multiply, Square};
use powmill_core::pow::chain::program::{Program, allocate};
use powmill_core::pow::windows::{Shape, Windowing};
use powmill_testkit::{BigUint, Inputs, big};

use crate::support::chain_over;

fn flaw(registers: u32, instructions: &[Instruction], result: Option<u32>, exp: &[u64]) -> Option<Flaw> {
    Checked::new(Program { registers, instructions: instructions.to_vec(), result }, exp).err()
}

#[test]
fn names_each_flaw() {
    let cube = [Copy(1, 0), Square(1), Multiply(1, 0)];
    assert_eq!(flaw(2, &cube, Some(1), &[3, 0]), None);
    assert_eq!(flaw(2, &cube, Some(1), &[4]), Some(Flaw::WrongExponent));
    assert_eq!(flaw(2, &cube, Some(1), &[3, 1]), Some(Flaw::WrongExponent));
    assert_eq!(flaw(2, &cube, Some(0), &[3]), Some(Flaw::WrongExponent));
    assert_eq!(flaw(2, &cube, None, &[3]), Some(Flaw::WrongExponent));
    assert_eq!(flaw(1, &[], Some(0), &[0]), Some(Flaw::WrongExponent));

    assert_eq!(flaw(0, &[], None, &[]), Some(Flaw::RegisterCount(0)));
    assert_eq!(flaw(u32::MAX, &cube, Some(1), &[3]), Some(Flaw::RegisterCount(u32::MAX)));
    assert_eq!(flaw(2, &cube, Some(2), &[3]), Some(Flaw::OutOfRange(2)));
    assert_eq!(flaw(3, &cube, Some(2), &[3]), Some(Flaw::Unset(2)));

    // Each of these comes after the right power is ready, and leaves it alone.
    for (extra, expected) in [
        (Copy(3, 0), Flaw::OutOfRange(3)),
        (Copy(0, 3), Flaw::OutOfRange(3)),
        (Square(3), Flaw::OutOfRange(3)),
        (Multiply(3, 0), Flaw::OutOfRange(3)),
        (Multiply(0, 3), Flaw::OutOfRange(3)),
        (Copy(0, 2), Flaw::Unset(2)),
        (Square(2), Flaw::Unset(2)),
        (Multiply(2, 0), Flaw::Unset(2)),
        (Multiply(0, 2), Flaw::Unset(2)),
        (Copy(0, 0), Flaw::Aliased(0)),
        (Multiply(0, 0), Flaw::Aliased(0)),
    ] {
        assert_eq!(flaw(3, &[&cube[..], &[extra]].concat(), Some(1), &[3]), Some(expected));
    }
}

#[test]
fn is_exact_past_one_word() {
    // Register 0 reaches 2^63, and register 1 adds it up five times.
    let mut program = vec![Square(0); 63];
    program.push(Copy(1, 0));
    program.extend([Multiply(1, 0); 4]);
    assert_eq!(flaw(2, &program, Some(1), &[1 << 63, 2]), None);
    assert_eq!(flaw(2, &program, Some(1), &[1 << 63]), Some(Flaw::WrongExponent));
    program.push(Multiply(0, 1));
    assert_eq!(flaw(2, &program, Some(0), &[0, 3]), Some(Flaw::LongSource(1)));
}

/// The exponent that a well-formed program computes, by plain big-integer arithmetic.
fn interpret(program: &Program) -> Option<BigUint> {
    let mut registers = vec![None; program.registers as usize];
    registers[0] = Some(big(&[1]));
    for &instruction in &program.instructions {
        let read = |register: u32| -> Option<BigUint> { registers.get(register as usize)?.clone() };
        let (target, value) = match instruction {
            Copy(target, source) => (target, read(source)?),
            Square(target) => (target, read(target)? * 2u8),
            Multiply(target, source) => (target, read(target)? + read(source)?),
        };
        *registers.get_mut(target as usize)? = Some(value);
    }
    registers.swap_remove(program.result? as usize)
}

#[test]
fn passes_a_damaged_program_only_for_the_exponent_it_computes() {
    let mut inputs = Inputs::new(13);
    let exp = inputs.limbs(3);
    let sound = allocate(chain_over(&exp, Shape::new(Windowing::Fixed, 12, None).unwrap()).steps());
    assert_eq!(interpret(&sound), Some(big(&exp)));
    let (mut malformed, mut well_formed) = (0, 0);
    for case in 0..3000 {
        let mut program = sound.clone();
        let at = inputs.below(program.instructions.len() - 1);
        let [a, b] = [(); 2].map(|()| inputs.below(program.registers as usize + 1) as u32);
        match case % 5 {
            0 => drop(program.instructions.remove(at)),
            1 => program.instructions.swap(at, at + 1),
            2 => program.instructions[at] = Copy(a, b),
            3 => program.instructions[at] = Square(a),
            _ => program.instructions[at] = Multiply(a, b),
        }
        let computed = interpret(&program);
        match Checked::new(program.clone(), &exp) {
            Ok(_) => assert_eq!(computed, Some(big(&exp))),
            Err(Flaw::WrongExponent) => {
                let computed = computed.unwrap();
                assert_ne!(computed, big(&exp));
                assert!(Checked::new(program, &computed.to_u64_digits()).is_ok());
                well_formed += 1;
            }
            Err(Flaw::Aliased(_) | Flaw::LongSource(_)) => assert!(matches!(case % 5, 2 | 4)),
            Err(_) => {
                assert_eq!(computed, None);
                malformed += 1;
            }
        }
    }
    assert!(malformed > 100 && well_formed > 1000, "{malformed} and {well_formed}");
}
