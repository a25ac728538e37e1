//! Montgomery products on whichever vector kernel was chosen.

use super::{Avx2, Backend, Ifma, LaneModulus};

/// The vector kernel to use. Its operands are in the form of [`LaneShape::new`](super::LaneShape::new)
/// for its back end.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "named after the back ends")]
pub enum Vector {
    Avx2(Avx2),
    Ifma(Ifma),
}

impl Vector {
    /// The kernel of just that back end, if it has one and it can run here.
    #[inline]
    pub fn new(backend: Backend) -> Option<Self> {
        match backend {
            Backend::Ifma => Ifma::new(backend).map(Self::Ifma),
            _ => Avx2::new(backend).map(Self::Avx2),
        }
    }

    /// Words of scratch space for [`Self::product`].
    pub fn scratch_len(self, modulus: &LaneModulus) -> usize {
        match self {
            Self::Avx2(_) => Avx2::scratch_len(modulus),
            Self::Ifma(_) => Ifma::scratch_len(modulus),
        }
    }

    /// `acc = acc·by / R`, or `acc² / R`, `times` times over; on two digits if the modulus's shape has two.
    #[inline]
    pub fn product(
        self,
        modulus: &LaneModulus,
        acc: &mut [u64],
        by: Option<&[u64]>,
        times: usize,
        scratch: &mut [u64],
    ) {
        match (self, modulus.shape().is_two_digit()) {
            (Self::Ifma(ifma), false) => ifma.product(modulus, acc, by, times, scratch),
            (Self::Ifma(ifma), true) => {
                (0..times).for_each(|_| ifma.two_digit_product(modulus, acc, by, scratch))
            }
            (Self::Avx2(avx2), _) => avx2.product(modulus, acc, by, times, scratch),
        }
    }
}
