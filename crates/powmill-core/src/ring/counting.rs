//! A ring that counts the operations of another.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Ring;

/// An operation that is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A call to `square`.
    Square,
    /// A call to `mul`.
    Multiply,
}

/// Passes every call on to an inner ring, and counts squarings and multiplications on all threads.
pub struct Counting<'a, R: ?Sized> {
    inner: &'a R,
    squarings: AtomicUsize,
    multiplications: AtomicUsize,
    observer: &'a (dyn Fn(Step) + Sync),
}

impl<'a, R: Ring + ?Sized> Counting<'a, R> {
    /// Starts from zero.
    pub fn new(inner: &'a R) -> Self {
        Self::observed(inner, &|_| {})
    }

    /// Also tells `observer` of each operation as it starts.
    pub fn observed(inner: &'a R, observer: &'a (dyn Fn(Step) + Sync)) -> Self {
        Self { inner, squarings: AtomicUsize::new(0), multiplications: AtomicUsize::new(0), observer }
    }

    /// Calls to `square` so far.
    pub fn squarings(&self) -> u64 {
        self.squarings.load(Relaxed) as u64
    }

    /// Calls to `mul` so far.
    pub fn multiplications(&self) -> u64 {
        self.multiplications.load(Relaxed) as u64
    }
}

impl<R: Ring + ?Sized> Ring for Counting<'_, R> {
    fn lanes(&self) -> usize {
        self.inner.lanes()
    }

    fn entry_len(&self) -> usize {
        self.inner.entry_len()
    }

    fn value_len(&self) -> usize {
        self.inner.value_len()
    }

    fn scratch_len(&self) -> usize {
        self.inner.scratch_len()
    }

    fn one(&self, out: &mut [u64], scratch: &mut [u64]) {
        self.inner.one(out, scratch);
    }

    fn import(&self, out: &mut [u64], values: &[u64], scratch: &mut [u64]) {
        self.inner.import(out, values, scratch);
    }

    fn export(&self, values: &mut [u64], element: &[u64], scratch: &mut [u64]) {
        self.inner.export(values, element, scratch);
    }

    fn mul(&self, acc: &mut [u64], by: &[u64], scratch: &mut [u64]) {
        self.multiplications.fetch_add(1, Relaxed);
        (self.observer)(Step::Multiply);
        self.inner.mul(acc, by, scratch);
    }

    fn square(&self, acc: &mut [u64], scratch: &mut [u64]) {
        self.squarings.fetch_add(1, Relaxed);
        (self.observer)(Step::Square);
        self.inner.square(acc, scratch);
    }
}
