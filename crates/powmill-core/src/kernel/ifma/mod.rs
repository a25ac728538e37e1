//! The AVX-512 IFMA kernels: Montgomery products on one, two, four or eight lanes, and table scans.
//!
//! They are safe code over the operations of [`vectors`], which the instructions and a software
//! model both implement.
//!
//! # Range
//! A number is `N` unsigned limbs of 52 bits, and `R = 2^(52·N)`. The quotient is below `R`, so a result
//! is below `terms/R + m`. With `R > 4m` for one product of values below `2m`, or `R > 8m` for two, that
//! is again below `2m`: no product ends with a subtraction.
//!
//! # Exactness
//! A column takes at most `2N` halves of limb products from each of at most three long products, the
//! reduction's included, and a carry below `2^12`. With `N ≤ 680` that stays below `2^64 - 2^52`.
//!
//! A subtrahend takes one limb from each low column, which so stays above `-2^52`. Its carry is the
//! column over `2^52`, rounded up, and so is never negative; nor is the result.
//!
//! Test builds assert that every limb going in and out has 52 bits.

#[cfg(target_arch = "x86_64")]
mod hardware;
#[cfg(any(test, feature = "ifma-model"))]
mod model;
mod rows;
mod scan;
mod squares;
mod sum;
#[cfg(test)]
mod tests;
mod tiles;
mod vectors;

use self::rows::Rows;
use self::scan::{Own, Scan, Shared};
use self::squares::Squares;
use self::tiles::Tiles;
use self::vectors::{Job, Words};
pub(super) use self::vectors::{LIMB, SLOTS, WIDTH};
use super::{Backend, LaneModulus};

/// The fewest limbs, from `least` on, that tiles of side 4 or 5 cover.
#[inline]
pub(super) fn limb_count(least: usize) -> usize {
    least.next_multiple_of(4).min(least.next_multiple_of(5))
}

/// Proof that the kernels can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ifma {
    /// On the CPU's instructions.
    #[cfg(target_arch = "x86_64")]
    Hardware(hardware::Hardware),
    /// On the software model.
    #[cfg(any(test, feature = "ifma-model"))]
    Model,
}

/// `acc = (acc·by + plus.0·plus.1 - less)/R`, `times` times over.
struct Product<'a> {
    modulus: &'a LaneModulus,
    acc: &'a mut [u64],
    /// `None` for `acc` itself.
    by: Option<&'a [u64]>,
    /// Whether `acc·by` counts twice. For eight lanes only.
    doubled: bool,
    plus: Option<(&'a [u64], &'a [u64])>,
    less: Option<&'a [u64]>,
    times: usize,
    /// On two digits, it begins with the quotient afterwards.
    scratch: &'a mut [u64],
}

impl<'a> Product<'a> {
    #[inline]
    fn new(
        modulus: &'a LaneModulus,
        acc: &'a mut [u64],
        by: Option<&'a [u64]>,
        scratch: &'a mut [u64],
    ) -> Self {
        assert!(acc.len() == modulus.shape().len() * modulus.lanes());
        assert!(by.is_none_or(|by| by.len() == acc.len()));
        debug_assert!(modulus.shape().holds(acc) && modulus.shape().holds(by.unwrap_or(&[])));
        Self { modulus, acc, by, doubled: false, plus: None, less: None, times: 1, scratch }
    }
}

/// Words in the constants of a modulus of `words` words in all its lanes: see [`constants`].
pub(super) fn constants_len(words: usize) -> usize {
    SLOTS * (rows::vectors(words) + 1)
}

/// `-1/m` modulo `2^52` for each slot's lane, and the limbs padded with zeros.
#[inline(always)]
fn constants(modulus: &LaneModulus) -> (&Words, &[Words]) {
    modulus.words().as_chunks().0.split_last().expect("the inverse comes last")
}

impl Ifma {
    /// The kernels, if they can run here.
    #[inline]
    pub(super) fn detect() -> Option<Self> {
        #[cfg(feature = "ifma-model")]
        if Backend::is_modelled() {
            return Some(Self::Model);
        }
        #[cfg(target_arch = "x86_64")]
        return hardware::Hardware::new().map(Self::Hardware);
        #[cfg(not(target_arch = "x86_64"))]
        None
    }

    /// `None` unless `backend` allows these kernels and they can run here.
    #[inline]
    pub fn new(backend: Backend) -> Option<Self> {
        if backend == Backend::Ifma { Self::detect() } else { None }
    }

    #[inline]
    fn run(self, _job: impl Job) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Hardware(hardware) => hardware.run(_job),
            #[cfg(any(test, feature = "ifma-model"))]
            Self::Model => {
                #[inline(never)]
                fn on_model(job: impl Job) {
                    job.run(model::Model);
                }
                on_model(_job);
            }
        }
    }

    /// The vectors that hold `words` words of fewer than eight lanes.
    #[inline]
    pub fn row_vectors(words: usize) -> usize {
        rows::vectors(words)
    }

    /// Words of scratch space for the products.
    pub fn scratch_len(modulus: &LaneModulus) -> usize {
        let words = modulus.shape().len() * modulus.lanes();
        let kernel = if modulus.lanes() == SLOTS { words } else { rows::scratch_len(words) };
        kernel + if modulus.shape().is_two_digit() { 2 * words.next_multiple_of(SLOTS) } else { 0 }
    }

    #[inline]
    fn compute<const WHOLE: bool>(self, product: Product) {
        if product.modulus.lanes() == SLOTS {
            return match (product.modulus.shape().len().is_multiple_of(5), product.by) {
                (true, None) => self.run(Tiles::<5, true>(product)),
                (true, Some(_)) => self.run(Tiles::<5, false>(product)),
                (false, None) => self.run(Tiles::<4, true>(product)),
                (false, Some(_)) => self.run(Tiles::<4, false>(product)),
            };
        }
        match rows::vectors(product.acc.len()) {
            2 => self.spread::<2, WHOLE>(product),
            3 => self.spread::<3, WHOLE>(product),
            4 => self.spread::<4, WHOLE>(product),
            5 => self.spread::<5, WHOLE>(product),
            6 => self.spread::<6, WHOLE>(product),
            8 => self.spread::<8, WHOLE>(product),
            10 => self.spread::<10, WHOLE>(product),
            12 => self.spread::<12, WHOLE>(product),
            15 => self.spread::<15, WHOLE>(product),
            _ => self.spread::<0, WHOLE>(product),
        }
    }

    #[inline]
    fn spread<const COUNT: usize, const WHOLE: bool>(self, product: Product) {
        if !WHOLE && product.by.is_none() {
            let top_limbs = &product.acc[product.acc.len() - product.modulus.lanes()..];
            debug_assert!(top_limbs.iter().all(|&limb| limb <= LIMB / 2));
            self.run(Squares::<COUNT>(product));
        } else {
            self.run(Rows::<COUNT, WHOLE>(product));
        }
    }

    /// `acc = acc·by / R`, or `acc² / R`, `times` times over.
    #[inline]
    pub fn product(
        self,
        modulus: &LaneModulus,
        acc: &mut [u64],
        by: Option<&[u64]>,
        times: usize,
        scratch: &mut [u64],
    ) {
        self.compute::<false>(Product { times, ..Product::new(modulus, acc, by, scratch) });
        debug_assert!(modulus.shape().holds(acc));
    }

    /// One product modulo the square of `root`, on two digits: `acc` and `by` are each `low + high·root`.
    ///
    /// If `x0·y0 + q·n = t·R`, then `x·y/R` is `t + n·((x0·y1 + x1·y0 - q)/R)` modulo `n²`.
    pub fn two_digit_product(
        self,
        root: &LaneModulus,
        acc: &mut [u64],
        by: Option<&[u64]>,
        scratch: &mut [u64],
    ) {
        assert!(root.shape().is_two_digit());
        let (len, lanes) = (acc.len() / 2, root.lanes());
        let ((low, high), by) = (acc.split_at_mut(len), by.map(|by| by.split_at(len)));
        let (x0, scratch) = scratch.split_at_mut(len.next_multiple_of(SLOTS));
        // The first product's scratch space begins with its quotient; the second's lies beyond that.
        let (x0, doubled) = (&mut x0[..len], by.is_none() && lanes == SLOTS);
        if by.is_some() || doubled {
            x0.copy_from_slice(low);
        } else {
            x0.iter_mut().zip(&*low).for_each(|(twice, limb)| *twice = limb << 1 & LIMB);
            x0[lanes..].iter_mut().zip(&*low).for_each(|(twice, below)| *twice |= below >> (WIDTH - 1));
        }
        self.compute::<true>(Product::new(root, low, by.map(|by| by.0), scratch));
        let (quotient, scratch) = scratch.split_at_mut(len.next_multiple_of(SLOTS));
        let (factor, plus) = by.map_or((&*x0, None), |(y0, y1)| (y0, Some((&*x0, y1))));
        let less = Some(&quotient[..len]);
        self.compute::<true>(Product {
            doubled,
            plus,
            less,
            ..Product::new(root, high, Some(factor), scratch)
        });
        debug_assert!(root.shape().holds(acc));
    }

    /// See [`Selector::own`](super::Selector::own). There are 1, 2, 4 or 8 digits and at least 8 words.
    #[inline]
    pub fn scan_own(self, out: &mut [u64], table: &[u64], digits: &[u32]) {
        self.run(Own(Scan { out, table, digits }));
    }

    /// See [`Selector::shared`](super::Selector::shared). There are 2, 4 or 8 digits, and entries of at
    /// least 8 words.
    #[inline]
    pub fn scan_shared(self, out: &mut [u64], table: &[u64], digits: &[u32]) {
        let scan = Scan { out, table, digits };
        match digits.len() {
            2 => self.run(Shared::<2>(scan)),
            4 => self.run(Shared::<4>(scan)),
            _ => self.run(Shared::<8>(scan)),
        }
    }
}
