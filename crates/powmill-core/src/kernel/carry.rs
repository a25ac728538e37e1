//! Addition and subtraction of equally long limb slices.

use super::{add_carry, sub_borrow};

/// `acc += b`; returns the carry.
#[inline]
pub fn add_assign(acc: &mut [u64], b: &[u64]) -> u64 {
    assert_eq!(acc.len(), b.len());
    let mut carry = 0;
    for (acc, &b) in acc.iter_mut().zip(b) {
        (*acc, carry) = add_carry(*acc, b, carry);
    }
    carry
}

/// `acc -= b`; returns the borrow.
#[inline]
pub fn sub_assign(acc: &mut [u64], b: &[u64]) -> u64 {
    assert_eq!(acc.len(), b.len());
    let mut borrow = 0;
    for (acc, &b) in acc.iter_mut().zip(b) {
        (*acc, borrow) = sub_borrow(*acc, b, borrow);
    }
    borrow
}
