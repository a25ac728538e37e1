//! Schoolbook arithmetic on whichever scalar kernel was chosen.

#[cfg(target_arch = "x86_64")]
use super::adx::Adx;
use super::{Backend, carry, portable};

/// The scalar kernel to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    #[cfg(target_arch = "x86_64")]
    adx: Option<Adx>,
}

/// What to do to an accumulator.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    /// Multiply by this.
    Mul(&'a [u64]),
    /// Square it this many times.
    Square(usize),
}

/// Returns the assembly's result if that kernel was chosen.
macro_rules! prefer_adx {
    ($kernel:ident.$method:ident($($argument:expr),*)) => {
        #[cfg(target_arch = "x86_64")]
        if let Some(adx) = $kernel.adx {
            return adx.$method($($argument),*);
        }
    };
}

impl Scalar {
    /// The best scalar kernel within `backend`.
    #[inline]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub fn new(backend: Backend) -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            adx: Adx::new(backend),
        }
    }

    /// The kernel for work that takes no options, such as parsing.
    #[inline]
    pub fn current() -> Self {
        Self::new(Backend::current().unwrap_or(Backend::Portable))
    }

    /// The back end that this kernel belongs to.
    pub fn backend(self) -> Backend {
        if self == Self::new(Backend::Portable) { Backend::Portable } else { Backend::Adx }
    }

    /// `out = a·b`, in `a.len() + b.len()` limbs. Fastest when `a` is the longer.
    #[inline]
    pub fn mul(self, out: &mut [u64], a: &[u64], b: &[u64]) {
        assert_eq!(out.len(), a.len() + b.len());
        prefer_adx!(self.mul(out, a, b));
        portable::mul(out, a, b);
    }

    /// `sum = sum[..a.len()] + a·b`, in `a.len() + b.len()` limbs.
    #[inline]
    pub fn add_mul(self, sum: &mut [u64], a: &[u64], b: &[u64]) {
        assert_eq!(sum.len(), a.len() + b.len());
        prefer_adx!(self.add_mul(sum, a, b));
        portable::add_mul(sum, a, b);
    }

    /// `out = a²`, in `2·a.len()` limbs.
    #[inline]
    pub fn square(self, out: &mut [u64], a: &[u64]) {
        assert_eq!(out.len(), 2 * a.len());
        prefer_adx!(self.square(out, a));
        portable::square(out, a);
    }

    /// Adds `q·modulus` to `wide`, for the `q` that clears its low `wide.len() - modulus.len()` limbs.
    /// Leaves `q` in those limbs and returns the carry. `neg_inverse` is `-1/modulus` modulo `2^64`.
    #[inline]
    pub fn reduce(self, wide: &mut [u64], modulus: &[u64], neg_inverse: u64) -> u64 {
        assert!(wide.len() >= modulus.len());
        // A strip cannot be wider than the modulus.
        if wide.len() <= 2 * modulus.len() {
            prefer_adx!(self.reduce(wide, modulus, neg_inverse));
        }
        portable::reduce(wide, modulus, neg_inverse)
    }

    /// If there is unrolled code for this length, takes a Montgomery `step` on `acc` and returns true.
    /// The result may exceed the modulus. `scratch` has over `2·len` limbs.
    #[inline]
    pub fn fused(
        self,
        acc: &mut [u64],
        step: Step,
        modulus: &[u64],
        neg_inverse: u64,
        scratch: &mut [u64],
    ) -> bool {
        prefer_adx!(self.fused(acc, step, modulus, neg_inverse, scratch));
        match modulus.len() {
            2 => portable::fused::<2>(acc, step, modulus, neg_inverse, scratch),
            4 => portable::fused::<4>(acc, step, modulus, neg_inverse, scratch),
            _ => return false,
        }
        true
    }

    /// `out = a - bit·b`, for equal lengths and a secret `bit`; returns the borrow.
    #[inline]
    pub fn subtract_if(self, out: &mut [u64], a: &[u64], b: &[u64], bit: u64) -> u64 {
        prefer_adx!(self.subtract_if(out, a, b, bit));
        portable::subtract_if(out, a, b, bit)
    }

    /// `acc += a·word`, for equal lengths; returns the limb carried out.
    #[inline]
    pub fn add_mul_word(self, acc: &mut [u64], a: &[u64], word: u64) -> u64 {
        assert_eq!(acc.len(), a.len());
        if a.len() > 4 {
            prefer_adx!(self.add_mul_word(acc, a, word));
        }
        portable::add_mul_word(acc, a, word)
    }

    /// `acc += b`, for equal lengths; returns the carry.
    #[inline]
    pub fn add_assign(self, acc: &mut [u64], b: &[u64]) -> u64 {
        prefer_adx!(self.add_assign(acc, b));
        carry::add_assign(acc, b)
    }

    /// `acc -= b`, for equal lengths; returns the borrow.
    #[inline]
    pub fn sub_assign(self, acc: &mut [u64], b: &[u64]) -> u64 {
        prefer_adx!(self.sub_assign(acc, b));
        carry::sub_assign(acc, b)
    }

    /// `out = a + b`, for equal lengths; returns the carry.
    #[inline]
    pub fn add(self, out: &mut [u64], a: &[u64], b: &[u64]) -> u64 {
        prefer_adx!(self.add(out, a, b));
        out.copy_from_slice(a);
        carry::add_assign(out, b)
    }

    /// `out = a - b`, for equal lengths; returns the borrow.
    #[inline]
    pub fn sub(self, out: &mut [u64], a: &[u64], b: &[u64]) -> u64 {
        prefer_adx!(self.sub(out, a, b));
        out.copy_from_slice(a);
        carry::sub_assign(out, b)
    }
}
