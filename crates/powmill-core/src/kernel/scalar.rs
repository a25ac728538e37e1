//! Schoolbook products on whichever scalar kernel was chosen.

use super::{Backend, portable};

/// The scalar kernel to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {}

impl Scalar {
    /// The best scalar kernel within `backend`.
    pub fn new(_backend: Backend) -> Self {
        Self {}
    }

    /// The kernel for work that takes no options, such as parsing.
    pub fn current() -> Self {
        Self::new(Backend::current().unwrap_or(Backend::Portable))
    }

    /// `out = a·b`, in `a.len() + b.len()` limbs.
    pub fn mul(self, out: &mut [u64], a: &[u64], b: &[u64]) {
        assert_eq!(out.len(), a.len() + b.len());
        portable::mul(out, a, b);
    }

    /// `out = a²`, in `2·a.len()` limbs.
    pub fn square(self, out: &mut [u64], a: &[u64]) {
        assert_eq!(out.len(), 2 * a.len());
        portable::square(out, a);
    }

    /// Montgomery's reduction.
    pub fn reduce(self, wide: &mut [u64], modulus: &[u64], neg_inverse: u64) -> u64 {
        portable::reduce(wide, modulus, neg_inverse)
    }

    /// `acc += a·word`, for equal lengths; returns the limb carried out.
    pub fn add_mul_word(self, acc: &mut [u64], a: &[u64], word: u64) -> u64 {
        assert_eq!(acc.len(), a.len());
        portable::add_mul_word(acc, a, word)
    }
}
