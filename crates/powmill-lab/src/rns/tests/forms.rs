//! The fast reductions against plain remainders.

use powmill_core::kernel::Scalar;
use powmill_testkit::Inputs;

use super::*;
use crate::rns::Form;
use crate::rns::channels::{Channel, Reduction};

fn below_power(width: usize, gap: impl Into<BigUint>) -> BigUint {
    (BigUint::from(1u8) << width) - gap.into()
}

fn assert_reduces(modulus: &BigUint, backend: Backend, values: impl IntoIterator<Item = BigUint> + Clone) {
    let len = 2 * (modulus.bits() as usize).div_ceil(64) + 3;
    for reduction in [Reduction::ByForm, Reduction::Shifts, Reduction::Barrett] {
        let channel = Channel::new(Scalar::new(backend), &natural(modulus), len, reduction);
        for value in values.clone() {
            let mut wide = value.to_u64_digits();
            wide.resize(len, 0);
            channel.reduce(&mut wide, value.bits().max(1) as usize, &mut vec![u64::MAX; 4 * len], Tally::OFF);
            assert_eq!(big(&wide[..channel.len]), &value % modulus, "{value} mod {modulus}");
        }
    }
}

#[test]
fn forms_are_recognised() {
    let form = |width, gap: u64| Form::of(&natural(&below_power(width, gap)));
    assert_eq!(form(512, 0), Form::PowerOfTwo);
    assert_eq!(form(127, 1), Form::Mersenne);
    assert_eq!([form(512, 1025), form(512, 255), form(64, 0x1101)], [Form::GeneralisedMersenne; 3]);
    assert_eq!([form(512, 0x1111), form(64, 0xdead_beef)], [Form::PseudoMersenne; 2]);
    assert_eq!([form(64, 1 << 32), form(1, 1), form(1, 2)], [Form::General; 3]);
}

#[test]
fn every_small_modulus_and_sum_of_products() {
    for modulus in 2..=66u32 {
        assert_reduces(&modulus.into(), Backend::Portable, (0..2 * modulus * modulus).map(BigUint::from));
    }
}

#[test]
fn every_form_on_both_sides_of_limb_boundaries() {
    let mut inputs = Inputs::new(36);
    for backend in backends() {
        for width in [20, 63, 64, 65, 127, 128, 129, 256, 257, 511, 512, 521] {
            let ones = |bits: usize| below_power(bits, 1u8);
            let gaps = [0u8.into(), 1u8.into(), 513u32.into(), ones(width / 2), ones(width / 2 - 1) + 2u8];
            let random = [inputs.bits(width / 2), inputs.bits(width / 2 + 1), ones(width - 1)];
            for modulus in gaps.into_iter().chain(random).map(|gap| below_power(width, gap)) {
                let mut values = vec![0u8.into(), &modulus - 1u8, modulus.clone(), &modulus * &modulus - 1u8];
                for bits in [width, width + 1, 3 * width / 2, 2 * width, 2 * width + 11] {
                    let multiple = ones(bits) / &modulus * &modulus;
                    values.extend([ones(bits), inputs.bits(bits), &multiple + &modulus - 1u8, multiple]);
                    values.push(big(&inputs.rough_limbs(bits / 64)));
                }
                assert_reduces(&modulus, backend, values);
            }
        }
    }
}
