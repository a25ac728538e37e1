use powmill_core::natural::multiply::{self, KARATSUBA_MUL, KARATSUBA_SQUARE, SPLIT_LOW, scratch_len};
use powmill_testkit::{Inputs, big};

use crate::{kernels, padded, power_of_two, shapes};

/// Every length to 70, then both sides of each threshold at one, two and three levels of splitting.
fn lengths() -> Vec<usize> {
    let thresholds =
        [KARATSUBA_MUL, KARATSUBA_SQUARE, SPLIT_LOW].into_iter().flat_map(|at| [at, 2 * at, 4 * at]);
    let mut lengths: Vec<_> = (0..=70).chain(thresholds.flat_map(|at| at - 2..=at + 1)).collect();
    lengths.sort_unstable();
    lengths.dedup();
    lengths
}

/// Neither an output nor scratch space may need to start as zeros.
fn dirty(len: usize) -> Vec<u64> {
    vec![0xdead_beef_dead_beef; len]
}

#[test]
fn every_pair_of_lengths_multiplies() {
    let mut inputs = Inputs::new(1);
    for kernel in kernels() {
        for (&a_len, b_len) in
            lengths().iter().flat_map(|a_len| lengths().into_iter().map(move |b| (a_len, b)))
        {
            for (a, b) in shapes(&mut inputs, a_len).into_iter().zip(shapes(&mut inputs, b_len)) {
                let expected = padded(&(big(&a) * big(&b)), a_len + b_len);
                let mut out = dirty(a_len + b_len);
                multiply::mul(kernel, &mut out, &a, &b, &mut dirty(scratch_len(a_len.max(b_len))));
                assert_eq!(out, expected, "{a_len} by {b_len} limbs");
                assert_eq!(*multiply::product(kernel, &a, &b), expected, "{a_len} by {b_len} limbs");
            }
        }
    }
}

#[test]
fn every_length_squares() {
    let mut inputs = Inputs::new(2);
    for kernel in kernels() {
        for len in lengths().into_iter().chain([1025]) {
            for a in (0..4).flat_map(|_| shapes(&mut inputs, len)) {
                let mut out = dirty(2 * len);
                multiply::square(kernel, &mut out, &a, &mut dirty(scratch_len(len)));
                assert_eq!(out, padded(&big(&a).pow(2), 2 * len), "{len} limbs");
            }
        }
    }
}

#[test]
fn low_products_are_the_low_limbs() {
    let mut inputs = Inputs::new(3);
    for kernel in kernels() {
        for len in lengths().into_iter().chain([1025]) {
            let low = |a: &[u64], b: &[u64]| padded(&(big(a) * big(b) % power_of_two(64 * len)), len);
            for (a, b) in shapes(&mut inputs, len).into_iter().zip(shapes(&mut inputs, len)) {
                let mut out = dirty(len);
                multiply::mul_low(kernel, &mut out, &a, &b, &mut dirty(scratch_len(len)));
                assert_eq!(out, low(&a, &b), "{len} limbs");
                let (short, long) = (&a[..len / 2], [&b[..], &[7]].concat());
                assert_eq!(
                    *multiply::low_product(kernel, short, &long, len),
                    low(short, &long),
                    "{len} limbs"
                );
            }
        }
    }
}
