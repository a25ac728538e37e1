use powmill_core::natural::limbs::invert_word;
use powmill_testkit::{BigUint, Inputs, big};

use crate::{kernels, shapes};

#[test]
fn a_reduction_clears_any_number_of_limbs() {
    let mut inputs = Inputs::new(1);
    for kernel in kernels() {
        for (len, cleared) in (1..=34).flat_map(|len| (0..=len + 9).map(move |cleared| (len, cleared))) {
            for (mut modulus, before) in
                shapes(&mut inputs, len).into_iter().zip(shapes(&mut inputs, len + cleared))
            {
                modulus[0] |= 1;
                let mut wide = before.clone();
                let carry = kernel.reduce(&mut wide, &modulus, invert_word(modulus[0]).wrapping_neg());
                let (quotient, high) = wide.split_at(cleared);
                let after = (big(high) + (BigUint::from(carry) << (64 * len))) << (64 * cleared);
                assert_eq!(after, big(&before) + big(quotient) * big(&modulus), "{cleared} of {len} limbs");
            }
        }
    }
}

#[test]
fn a_product_adds_to_the_low_limbs_and_overwrites_the_rest() {
    let mut inputs = Inputs::new(2);
    for kernel in kernels() {
        for (a_len, b_len) in (0..=20).flat_map(|a_len| (0..=20).map(move |b_len| (a_len, b_len))) {
            let operands = shapes(&mut inputs, a_len).into_iter().zip(shapes(&mut inputs, b_len));
            for ((a, b), mut sum) in operands.zip(shapes(&mut inputs, a_len + b_len)) {
                let expected = big(&sum[..a_len]) + big(&a) * big(&b);
                kernel.add_mul(&mut sum, &a, &b);
                assert_eq!(big(&sum), expected, "{a_len} by {b_len} limbs");
            }
        }
    }
}
