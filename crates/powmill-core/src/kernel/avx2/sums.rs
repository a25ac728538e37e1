//! The exact sum of one column of limb products, on vectors of doubles.
//!
//! A column has two sums. `high` starts at `C = 1.5·2^(52+W)`, where a double's last place is worth
//! `2^W`. For each product, `next = fma(a, b, high)` takes it in, rounded to a multiple of `2^W`;
//! `high - next` is exact, and `fma(a, b, high - next)` is the exact remainder, which joins `low`.
//! That holds while `high` stays within `2^(51+W)` of `C` and `low` below `2^53`.
//!
//! # Safety
//! Everything here needs AVX2 and FMA, and limb indices within the operands. It is always inlined
//! into a function with those features; a real call would put the sums in memory.

#![allow(unsafe_op_in_unsafe_fn, reason = "the module has one safety contract")]

use core::arch::x86_64::*;

/// Independent pairs of sums in flight: enough to hide the latency of an FMA.
const CHAINS: usize = 4;

/// A number in every lane. Limb `i` is a double if `SHARED`, else `VECTORS` vectors.
#[derive(Clone, Copy)]
pub struct Operand<const VECTORS: usize, const SHARED: bool = false>(pub *const f64);

impl<const VECTORS: usize, const SHARED: bool> Operand<VECTORS, SHARED> {
    #[inline(always)]
    pub unsafe fn load(self, limb: usize, vector: usize) -> __m256d {
        if SHARED {
            _mm256_set1_pd(*self.0.add(limb))
        } else {
            _mm256_loadu_pd(self.0.add(4 * (limb * VECTORS + vector)))
        }
    }
}

/// Two numbers to multiply.
pub type Pair<const VECTORS: usize, const SHARED: bool = false> =
    (Operand<VECTORS>, Operand<VECTORS, SHARED>);

/// With fewer than `CHAINS` vectors, each has several chains, which take products in turn.
#[derive(Clone, Copy)]
pub struct Sums<const VECTORS: usize> {
    high: [__m256d; CHAINS],
    pub low: [__m256d; CHAINS],
}

impl<const VECTORS: usize> Sums<VECTORS> {
    const TURNS: usize = CHAINS / VECTORS;

    #[inline(always)]
    pub unsafe fn zero(offset: __m256d) -> Self {
        Self { high: [offset; CHAINS], low: [_mm256_setzero_pd(); CHAINS] }
    }

    #[inline(always)]
    unsafe fn step(&mut self, chain: usize, a: __m256d, b: __m256d) {
        let next = _mm256_fmadd_pd(a, b, self.high[chain]);
        let remainder = _mm256_fmadd_pd(a, b, _mm256_sub_pd(self.high[chain], next));
        self.high[chain] = next;
        self.low[chain] = _mm256_add_pd(self.low[chain], remainder);
    }

    /// Adds `a[i]·b[j]`.
    #[inline(always)]
    pub unsafe fn add<const SHARED: bool>(&mut self, (a, b): Pair<VECTORS, SHARED>, i: usize, j: usize) {
        for vector in 0..VECTORS {
            self.step(vector, a.load(i, vector), b.load(j, vector));
        }
    }

    /// Subtracts `a[i]·b[i]`.
    #[inline(always)]
    pub unsafe fn remove_diagonal<const SHARED: bool>(&mut self, (a, b): Pair<VECTORS, SHARED>, i: usize) {
        for vector in 0..VECTORS {
            self.step(vector, _mm256_xor_pd(a.load(i, vector), _mm256_set1_pd(-0.0)), b.load(i, vector));
        }
    }

    /// For `i` from `first` to below `end` and `j = column - i`, adds `a[i]·b[j]`, or with
    /// `DIFFERENCES`, `(a[i] - a[j])·(b[j] - b[i])`.
    #[inline(always)]
    pub unsafe fn add_run<const SHARED: bool, const DIFFERENCES: bool>(
        &mut self,
        pair: Pair<VECTORS, SHARED>,
        column: usize,
        first: usize,
        end: usize,
    ) {
        // Two turns a pass let the new and old `high` swap registers without a copy.
        let pass = 2 * Self::TURNS;
        let mut i = first;
        while i + pass <= end {
            for turn in 0..pass {
                self.add_term::<SHARED, DIFFERENCES>(pair, turn % Self::TURNS, i + turn, column - i - turn);
            }
            i += pass;
        }
        for turn in 0..pass - 1 {
            if i + turn >= end {
                break;
            }
            self.add_term::<SHARED, DIFFERENCES>(pair, turn % Self::TURNS, i + turn, column - i - turn);
        }
    }

    #[inline(always)]
    unsafe fn add_term<const SHARED: bool, const DIFFERENCES: bool>(
        &mut self,
        (a, b): Pair<VECTORS, SHARED>,
        turn: usize,
        i: usize,
        j: usize,
    ) {
        for vector in 0..VECTORS {
            let (mut x, mut y) = (a.load(i, vector), b.load(j, vector));
            if DIFFERENCES {
                (x, y) = (_mm256_sub_pd(x, a.load(j, vector)), _mm256_sub_pd(y, b.load(i, vector)));
            }
            self.step(turn * VECTORS + vector, x, y);
        }
    }

    /// Doubles the sums, then adds the first chains of `other`, whose other chains are empty.
    #[inline(always)]
    pub unsafe fn double_and_add(&mut self, other: Option<&Self>, offset: __m256d) {
        let two = _mm256_set1_pd(2.0);
        for chain in 0..CHAINS {
            let (high, low) = (self.high[chain], self.low[chain]);
            (self.high[chain], self.low[chain]) = match other {
                Some(other) if chain < VECTORS => (
                    _mm256_fmadd_pd(_mm256_sub_pd(high, offset), two, other.high[chain]),
                    _mm256_fmadd_pd(low, two, other.low[chain]),
                ),
                _ => (_mm256_fmsub_pd(high, two, offset), _mm256_add_pd(low, low)),
            };
        }
    }

    /// One vector's sums over its chains, with the offset taken out of the high one.
    #[inline(always)]
    pub unsafe fn totals(&self, vector: usize, offset: __m256d) -> (__m256d, __m256d) {
        let (mut high, mut low) = (_mm256_sub_pd(self.high[vector], offset), self.low[vector]);
        for turn in 1..Self::TURNS {
            high = _mm256_add_pd(high, _mm256_sub_pd(self.high[turn * VECTORS + vector], offset));
            low = _mm256_add_pd(low, self.low[turn * VECTORS + vector]);
        }
        (high, low)
    }
}
