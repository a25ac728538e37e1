//! Montgomery products on vector lanes, a column of limb products at a time.
//!
//! # Range
//! A number is `N` signed limbs of `W` bits, each at most `2^(W-1)` in size (but see [`super::halves`]), and `R = 2^(N·W)`. The
//! quotient's digits are signed too, so `|q| ≤ (1 + 2^(1-W))·R/2` and a result is at most
//! `|terms|/R + (1 + 2^(1-W))·m/2` in size. With `R > 4m` for one product of values within `±m`, or
//! `R > 8m` for two, that is again within `±m`: no product ends with a subtraction.
//!
//! # Half the products
//! Long operands use Karatsuba's identity on every pair of limbs (Weimerskirch and Paar, 2006):
//! `a[i]·b[j] + a[j]·b[i] = (a[i] - a[j])·(b[j] - b[i]) + a[i]·b[i] + a[j]·b[j]`. A column starts from
//! the sum of its diagonal products, which changes by one term from each column to the next.
//!
//! # Exactness
//! Let `p` long products meet in a column, the reduction's included, with `p·(N + 2) < 2^(53-W)`, as
//! [`LaneShape`](crate::kernel::LaneShape) ensures. Then the conditions of [`super::sums`] hold:
//! - Every partial sum is at most `p·N` limb products in size, since a product of differences only
//!   swaps two diagonal products for two others. A chain without the diagonal takes at most half the
//!   differences, each worth four. So `high` moves by less than `2^(51+W)`.
//! - Each step adds at most `u = 2^(W-1)` to `low`. For a long product with `t` terms in this column
//!   there are `t/2` differences, at most `2N - t` steps in the diagonal and 3 others, and the carry
//!   from below brings `(t + 1)·u/2`. So `low` stays below `p·(2N + 4)·u < 2^53`.
//!
//! These bounds are proved given limbs in range and rounding to nearest. Test builds assert the
//! range of every limb going in and out. No value is ever subnormal, so no step varies in time.
//!
//! # Safety
//! Everything here needs AVX2 and FMA, and operands of `len` limbs.

#![allow(unsafe_op_in_unsafe_fn, reason = "the module has one safety contract")]

use core::arch::x86_64::*;

use super::sums::{Operand, Pair, Sums};

/// `a²`.
pub const SQUARE: u8 = 0;
/// `a·b`.
pub const PRODUCT: u8 = 1;
/// `2·a·b - e`.
pub const DOUBLED_LESS: u8 = 2;
/// `a·b + c·d - e`.
pub const TWO_PRODUCTS_LESS: u8 = 3;

/// One product's operands. `out` may be an operand: limb `i` is written after its last use.
pub struct Job {
    pub out: *mut f64,
    /// `a`, `b`, `c` and `d`, as far as the terms need them.
    pub factors: [*const f64; 4],
    /// `e`, if the terms need it.
    pub subtrahend: *const f64,
    /// Receives the quotient.
    pub quotient: *mut f64,
    /// `len` limbs, then `-1/m` modulo `2^width`: one lane of them if shared, else an operand.
    pub modulus: *const f64,
    pub len: usize,
    pub width: u32,
    /// Whether low sums stay below `2^52`, so that one times a limb is in range without being cut first.
    pub short_sums: bool,
}

/// Where a column lies: it has the terms `a[i]·b[index - i]` for `i` from `first` to below `end`.
#[derive(Clone, Copy)]
struct Column {
    index: usize,
    first: usize,
    end: usize,
}

impl Column {
    /// Brings `diagonal` from the column below to this one, for the terms from `skipped` up to
    /// `index - skipped`.
    #[inline(always)]
    unsafe fn advance<const V: usize, const SHARED: bool>(
        self,
        diagonal: &mut Sums<V>,
        pair: Pair<V, SHARED>,
        skipped: usize,
    ) {
        if self.first > skipped {
            diagonal.remove_diagonal(pair, self.first - 1);
        } else if self.index >= 2 * skipped {
            diagonal.add(pair, self.index - skipped, self.index - skipped);
        }
    }

    /// Adds one long product's terms, less the diagonal if `HALVED`.
    #[inline(always)]
    unsafe fn add<const V: usize, const HALVED: bool>(self, sums: &mut Sums<V>, pair: Pair<V>) {
        sums.add_run::<false, HALVED>(
            pair,
            self.index,
            self.first,
            if HALVED { self.index.div_ceil(2) } else { self.end },
        );
    }

    /// The sums of `TERMS` and of the quotient digits known so far, times the modulus.
    #[inline(always)]
    unsafe fn sum<const V: usize, const SHARED: bool, const TERMS: u8, const HALVED: bool>(
        self,
        job: &Job,
        diagonal: &mut Sums<V>,
        offset: __m256d,
    ) -> Sums<V> {
        let Self { index, first, end } = self;
        let [a, b, c, d] = job.factors.map(Operand::<V>);
        let reduction = (Operand::<V>(job.quotient), Operand::<V, SHARED>(job.modulus));
        if HALVED {
            for (pair, times) in
                [((a, b), [0, 1, 2, 1][TERMS as usize]), ((c, d), [0, 0, 0, 1][TERMS as usize])]
            {
                for _ in 0..times {
                    self.advance(diagonal, pair, 0);
                }
            }
            // The newest digit stays out, so that the column need not wait for it to begin.
            self.advance(diagonal, reduction, 2);
        }

        let doubled = TERMS == SQUARE || TERMS == DOUBLED_LESS;
        let mut sums = if HALVED && !doubled { *diagonal } else { Sums::zero(offset) };
        if TERMS == SQUARE {
            sums.add_run::<false, false>((a, a), index, first, index.div_ceil(2));
        } else {
            self.add::<V, HALVED>(&mut sums, (a, b));
        }
        if doubled {
            sums.double_and_add(HALVED.then_some(diagonal), offset);
        }
        if TERMS == SQUARE && index % 2 == 0 {
            sums.add((a, a), index / 2, index / 2);
        }
        if TERMS == TWO_PRODUCTS_LESS {
            self.add::<V, HALVED>(&mut sums, (c, d));
        }
        if TERMS >= DOUBLED_LESS && index < end {
            for vector in 0..V {
                sums.low[vector] =
                    _mm256_sub_pd(sums.low[vector], Operand::<V>(job.subtrahend).load(index, vector));
            }
        }

        let known = end.min(index);
        if HALVED && index >= 4 {
            sums.add_run::<SHARED, true>(reduction, index, first.max(2), index.div_ceil(2));
            if first == 0 {
                sums.add(reduction, 0, index);
            }
            if first <= 1 {
                sums.add(reduction, 1, index - 1);
                sums.add(reduction, index - 1, 1);
            }
        } else {
            sums.add_run::<SHARED, false>(reduction, index, first, known);
        }
        sums
    }
}

/// Sets `out = (TERMS + quotient·modulus) / R` in `4·V` lanes. `HALVED` needs at least four limbs.
#[inline(never)]
#[target_feature(enable = "avx2,fma")]
pub unsafe fn montgomery<const V: usize, const SHARED: bool, const TERMS: u8, const HALVED: bool>(job: &Job) {
    let &Job { out, quotient, len, width, short_sums, .. } = job;
    let modulus = Operand::<V, SHARED>(job.modulus);
    let power_of_two = |exponent: i64| f64::from_bits(((1023 + exponent) as u64) << 52);
    let offset = _mm256_set1_pd(1.5 * power_of_two(52 + i64::from(width)));
    let scale = _mm256_set1_pd(power_of_two(-i64::from(width)));
    let nearest_multiple = |x: __m256d| _mm256_sub_pd(_mm256_add_pd(x, offset), offset);
    let store = |limbs: *mut f64, index: usize, vector: usize, value| {
        _mm256_storeu_pd(limbs.add(4 * (index * V + vector)), value)
    };
    let mut diagonal = Sums::<V>::zero(offset);
    // Not yet divided by 2^W.
    let mut carry = [_mm256_setzero_pd(); V];

    for index in 0..len {
        let sums = Column { index, first: 0, end: index + 1 }.sum::<V, SHARED, TERMS, HALVED>(
            job,
            &mut diagonal,
            offset,
        );
        for (vector, carry) in carry.iter_mut().enumerate() {
            let (high, low) = sums.totals(vector, offset);
            let low = _mm256_fmadd_pd(*carry, scale, low);
            let limb = if short_sums { low } else { _mm256_sub_pd(low, nearest_multiple(low)) };
            let neg_inverse = modulus.load(len, vector);
            let rounded = _mm256_fmadd_pd(limb, neg_inverse, offset);
            let digit = _mm256_fmadd_pd(limb, neg_inverse, _mm256_sub_pd(offset, rounded));
            store(quotient, index, vector, digit);
            // A multiple of 2^W below 2^(2W), so exact.
            *carry = _mm256_add_pd(high, _mm256_fmadd_pd(digit, modulus.load(0, vector), low));
        }
    }
    for first in 1..len {
        let sums = Column { index: len - 1 + first, first, end: len }.sum::<V, SHARED, TERMS, HALVED>(
            job,
            &mut diagonal,
            offset,
        );
        for (vector, carry) in carry.iter_mut().enumerate() {
            let (high, low) = sums.totals(vector, offset);
            let low = _mm256_fmadd_pd(*carry, scale, low);
            let excess = nearest_multiple(low);
            store(out, first - 1, vector, _mm256_sub_pd(low, excess));
            *carry = _mm256_add_pd(high, excess);
        }
    }
    for (vector, carry) in carry.into_iter().enumerate() {
        store(out, len - 1, vector, _mm256_mul_pd(carry, scale));
    }
}
