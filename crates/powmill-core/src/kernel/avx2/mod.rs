//! The AVX2 and FMA kernel: safe fronts for the lane products and the table scans.
//!
//! Every `unsafe` block here rests on two facts: an [`Avx2`] exists only if the CPU has AVX2 and
//! FMA, and the fronts check the length of every operand.

mod channels;
mod columns;
mod halves;
mod pairs;
mod rounding;
mod scan;
mod spread;
mod sums;
#[cfg(test)]
mod tests;
mod tile;
mod tiles;

use columns::{Job, PRODUCT, PRODUCT_LESS, SQUARE, TWO_PRODUCTS_LESS};

use super::channels::{ChannelStep, Constants};
use super::{Backend, LaneModulus};

/// Proof that the CPU has AVX2 and FMA.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

impl Avx2 {
    /// `None` unless `backend` allows these kernels and the CPU has them.
    #[inline]
    pub fn new(backend: Backend) -> Option<Self> {
        backend.uses(Backend::Avx2).then_some(Self(()))
    }

    /// Words of scratch space for [`Self::product`].
    pub fn scratch_len(modulus: &LaneModulus) -> usize {
        let words = modulus.shape().len() * modulus.lanes();
        if modulus.lanes() < 4 { spread::scratch_len(words) } else { 4 * words }
    }

    /// See [`Vector::product`](super::Vector::product).
    #[inline]
    pub fn product(
        self,
        modulus: &LaneModulus,
        acc: &mut [u64],
        by: Option<&[u64]>,
        times: usize,
        scratch: &mut [u64],
    ) {
        let shape = modulus.shape();
        assert!(!shape.is_unsigned());
        debug_assert!(shape.holds(acc) && shape.holds(by.unwrap_or(&[])));
        match modulus.lanes() {
            // SAFETY: the CPU has the features; the function checks the lengths.
            1 => rounding::in_default_mode(|| unsafe {
                spread::product::<1>(modulus, acc, by, times, scratch)
            }),
            // SAFETY: the same.
            2 => rounding::in_default_mode(|| unsafe {
                spread::product::<2>(modulus, acc, by, times, scratch)
            }),
            _ if shape.is_two_digit() => {
                (0..times).for_each(|_| self.two_digit_product(modulus, acc, by, scratch))
            }
            _ => (0..times).for_each(|_| self.one_digit_product(modulus, acc, by, scratch)),
        }
        debug_assert!(shape.holds(acc));
    }

    /// `acc = acc·by / R`, or `acc² / R`. `scratch` has room for two operands.
    fn one_digit_product(
        self,
        modulus: &LaneModulus,
        acc: &mut [u64],
        by: Option<&[u64]>,
        scratch: &mut [u64],
    ) {
        let by = by.map(|by| operand(modulus, by));
        let (len, out) = (acc.len(), operand_mut(modulus, acc));
        let quotient: *mut f64 = scratch[..2 * len].as_mut_ptr().cast();
        // SAFETY: see the module; the scratch space is cut into two operands.
        unsafe {
            match by {
                None => run::<SQUARE>(modulus, out, &[out, quotient.add(len)], quotient),
                Some(by) => run::<PRODUCT>(modulus, out, &[out, by], quotient),
            }
        }
    }

    /// The same modulo the square of `root`, on two digits: `acc` and `by` are each two operands, for
    /// `low + high·root`. `scratch` has room for four operands.
    ///
    /// If `x0·y0 + q·n = t·R`, then `x·y/R` is `t + n·((x0·y1 + x1·y0 - q)/R)` modulo `n²`.
    fn two_digit_product(self, root: &LaneModulus, acc: &mut [u64], by: Option<&[u64]>, scratch: &mut [u64]) {
        assert!(root.shape().is_two_digit());
        let len = acc.len() / 2;
        let by = by.map(|by| by.split_at(len)).map(|(low, high)| (operand(root, low), operand(root, high)));
        let (low, high) = acc.split_at_mut(len);
        let (x0, x1) = (operand(root, low), operand_mut(root, high));
        let new_low: *mut f64 = scratch[..4 * len].as_mut_ptr().cast();
        // SAFETY: see the module; the scratch space is cut into four operands.
        unsafe {
            let [quotient, spare, twice_x0] = [1, 2, 3].map(|index| new_low.add(index * len));
            if let Some((y0, y1)) = by {
                run::<PRODUCT>(root, new_low, &[x0, y0], quotient);
                run::<TWO_PRODUCTS_LESS>(root, x1, &[x0, y1, x1, y0, quotient], spare);
            } else {
                run::<SQUARE>(root, new_low, &[x0, twice_x0], quotient);
                run::<PRODUCT_LESS>(root, x1, &[twice_x0, x1, quotient], spare);
            }
        }
        low.copy_from_slice(&scratch[..len]);
    }

    /// See [`WordChannels::step`](super::channels::WordChannels::step); `first` counts groups.
    #[inline]
    pub(super) fn channel_step(self, groups: &[Constants], acc: &mut [u64], step: ChannelStep, first: usize) {
        // SAFETY: the CPU has AVX2, which is all that it needs.
        unsafe { channels::step(groups, acc, step, first) }
    }

    /// See [`WordChannels::matrix_product`](super::channels::WordChannels::matrix_product).
    #[inline]
    pub(super) fn channel_matrix_product(
        self,
        groups: &[Constants],
        out: &mut [u64],
        digits: &[u64],
        matrix: &[u64],
    ) {
        // SAFETY: the CPU has AVX2, which is all that it needs.
        unsafe { channels::matrix_product(groups, out, digits, matrix) }
    }

    /// See [`Selector::own`](super::Selector::own). `out` has at least four words.
    #[inline(always)]
    pub fn scan_own(self, out: &mut [u64], table: &[u64], digits: &[u32]) {
        // SAFETY: see the module; the scans index through checked slices.
        unsafe {
            match (digits.len(), out.len()) {
                (1, 4) => scan::short::<1>(out, table, digits[0]),
                (1, 8) => scan::short::<2>(out, table, digits[0]),
                (1, 16) => scan::short::<4>(out, table, digits[0]),
                (1, 24) => scan::short::<6>(out, table, digits[0]),
                (1, 32) => scan::short::<8>(out, table, digits[0]),
                (16, _) => scan::own::<4>(out, table, digits),
                (8, _) => scan::own::<2>(out, table, digits),
                _ => scan::own::<1>(out, table, digits),
            }
        }
    }

    /// See [`Selector::shared`](super::Selector::shared). There are 4, 8 or 16 digits.
    #[inline]
    pub fn scan_shared(self, out: &mut [u64], entries: &[u64], digits: &[u32]) {
        // SAFETY: see the module; the scans index through checked slices.
        unsafe {
            match digits.len() {
                16 => scan::shared::<4, 2>(out, entries, digits),
                8 => scan::shared::<2, 4>(out, entries, digits),
                _ => scan::shared::<1, 6>(out, entries, digits),
            }
        }
    }
}

fn operand(modulus: &LaneModulus, words: &[u64]) -> *const f64 {
    assert_eq!(words.len(), modulus.shape().len() * modulus.lanes());
    words.as_ptr().cast()
}

fn operand_mut(modulus: &LaneModulus, words: &mut [u64]) -> *mut f64 {
    operand(modulus, words);
    words.as_mut_ptr().cast()
}

/// `operands` are the factors of `TERMS`, then any subtrahend.
///
/// # Safety
/// The CPU has AVX2 and FMA, and each pointer reaches one operand of the modulus's shape and lanes.
/// A square's second operand may be written.
#[inline]
unsafe fn run<const TERMS: u8>(
    modulus: &LaneModulus,
    out: *mut f64,
    operands: &[*const f64],
    quotient: *mut f64,
) {
    let (len, width) = (modulus.shape().len(), modulus.shape().width());
    let last = operands.len() - 1;
    let (factors, subtrahend) = (core::array::from_fn(|i| operands[i.min(last)]), operands[last]);
    let job = Job {
        out,
        factors,
        subtrahend,
        quotient,
        modulus: modulus.words().as_ptr().cast(),
        len,
        width,
        short_sums: modulus.shape().sums_fit(52),
    };
    // The limb counts at which each kernel breaks even were measured on Zen 3.
    let kernel: unsafe fn(&Job) = match (modulus.lanes(), modulus.is_shared(), len) {
        (16, true, ..8) => columns::montgomery::<4, true, TERMS>,
        (16, true, _) => pairs::montgomery::<true, TERMS>,
        (16, false, ..14) => columns::montgomery::<4, false, TERMS>,
        (16, false, ..40) => pairs::montgomery::<false, TERMS>,
        (16, false, _) => tiles::montgomery::<4, TERMS>,
        (8, _, ..16) => columns::montgomery::<2, false, TERMS>,
        (8, ..) => tiles::montgomery::<2, TERMS>,
        (_, _, ..tiles::LEAST_LEN) => columns::montgomery::<1, false, TERMS>,
        _ => tiles::montgomery::<1, TERMS>,
    };
    // SAFETY: see above; this `LaneModulus` has 4, 8 or 16 lanes and the words that `Job` asks for.
    rounding::in_default_mode(|| unsafe { kernel(&job) });
}
