//! Stands in for the AVX2 kernel on other CPUs, so that its callers need no conditional compilation.

use super::channels::{ChannelStep, Constants};
use super::{Backend, LaneModulus};

/// Has no values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Avx2 {}

#[expect(missing_docs, reason = "documented in the real kernel")]
impl Avx2 {
    pub fn new(_: Backend) -> Option<Self> {
        None
    }

    pub fn scratch_len(_: &LaneModulus) -> usize {
        0
    }

    pub fn product(self, _: &LaneModulus, _: &mut [u64], _: Option<&[u64]>, _: usize, _: &mut [u64]) {
        match self {}
    }

    pub(super) fn channel_step(self, _: &[Constants], _: &mut [u64], _: ChannelStep, _: usize) {
        match self {}
    }

    pub(super) fn channel_matrix_product(self, _: &[Constants], _: &mut [u64], _: &[u64], _: &[u64]) {
        match self {}
    }

    pub fn scan_own(self, _: &mut [u64], _: &[u64], _: &[u32]) {
        match self {}
    }

    pub fn scan_shared(self, _: &mut [u64], _: &[u64], _: &[u32]) {
        match self {}
    }
}
