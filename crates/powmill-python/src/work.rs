//! Running the library from Python: without the GIL, and with an ear for Ctrl-C.
//!
//! Python runs signal handlers only on its main thread, which the engine may park while its pool works.
//! So long work gets a thread of its own, and the caller's thread waits, looks for signals, and raises
//! the flag that the engine polls.

use std::fmt::Display;
use std::iter::Sum;
use std::ops::Add;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use powmill::{Error, Options};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors::{guard, raise};

const BETWEEN_LOOKS: Duration = Duration::from_millis(20);

/// A generous estimate of some work, in nanoseconds on the portable kernel. It only picks how to wait.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost(pub u64);

impl Cost {
    /// Work of unknown length. Waiting for it costs some tens of microseconds.
    pub const LONG: Self = Self(u64::MAX);
    /// Below this the GIL is kept: winning it back from a busy thread takes 5 ms.
    const WORTH_RELEASING: Self = Self(100_000);
    /// Below this the work ends by itself soon enough after Ctrl-C.
    const WORTH_WATCHING: Self = Self(50_000_000);

    /// One power.
    #[inline]
    pub fn power(modulus_bits: usize, exp_bits: usize) -> Self {
        let words = modulus_bits.div_ceil(64) as u64;
        Self(words.saturating_mul(words).saturating_add(8)).times(exp_bits.saturating_add(16)).times(2)
    }

    /// `count` times as much.
    #[inline]
    pub fn times(self, count: usize) -> Self {
        Self(self.0.saturating_mul(count as u64))
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self(0), Add::add)
    }
}

/// Runs `work` with `options`, which Ctrl-C then cancels.
#[inline]
pub fn run<T: Send>(
    py: Python,
    cost: Cost,
    options: &Options,
    work: impl FnOnce(&Options) -> Result<T, Error> + Send,
) -> PyResult<T> {
    if cost < Cost::WORTH_WATCHING {
        return unwatched(py, cost, || work(options));
    }
    let job = Job::new(py, options);
    let options = &job.options;
    job.run(cost, || work(options))
}

/// As [`run`] for long work that borrows nothing, so Ctrl-C need not wait for it to wind down. Getting
/// and wiping a table of gigabytes takes seconds.
pub fn run_owned<T: Send + 'static>(
    py: Python,
    options: &Options,
    work: impl FnOnce(&Options) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let (job, (sender, mut receiver)) = (Job::new(py, options), mpsc::channel());
    let options = job.options.clone();
    builder().spawn(move || drop(sender.send(guard(|| work(&options).map_err(raise))))).map_err(no_thread)?;
    job.wait(&mut receiver, || Ok(()))?
}

#[inline]
fn unwatched<T: Send>(py: Python, cost: Cost, work: impl FnOnce() -> Result<T, Error> + Send) -> PyResult<T> {
    guard(|| if cost < Cost::WORTH_RELEASING { work() } else { py.detach(work) }.map_err(raise))
}

/// One Python call that runs the library several times, or keeps its options in between.
pub struct Job<'py> {
    pub py: Python<'py>,
    /// The caller's options, with cancellation. The work must use these.
    pub options: Options,
    cancelled: Arc<AtomicBool>,
}

impl<'py> Job<'py> {
    pub fn new(py: Python<'py>, options: &Options) -> Self {
        let cancelled = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&cancelled);
        Self { py, options: options.clone().cancel_when(move || flag.load(Ordering::Relaxed)), cancelled }
    }

    /// Runs `work` in the way that suits its cost.
    pub fn run<T: Send>(&self, cost: Cost, work: impl FnOnce() -> Result<T, Error> + Send) -> PyResult<T> {
        if cost < Cost::WORTH_WATCHING { unwatched(self.py, cost, work) } else { self.watch(work, || Ok(())) }
    }

    /// Runs `work` on another thread, and `meanwhile` on this one every 20 ms. If that or a signal
    /// handler raises, the work is cancelled and the exception passed on.
    pub fn watch<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send,
        meanwhile: impl FnMut() -> PyResult<()>,
    ) -> PyResult<T> {
        let outcome = thread::scope(|scope| {
            let (sender, mut receiver) = mpsc::channel();
            let worker = move || drop(sender.send(guard(|| work().map_err(raise))));
            builder().spawn_scoped(scope, worker).map_err(no_thread)?;
            self.wait(&mut receiver, meanwhile).unwrap_or_else(|interrupt| {
                self.py.detach(move || drop(receiver.recv()));
                Err(interrupt)
            })
        });
        // A table that was built meanwhile keeps these options, and must not stay cancelled.
        self.cancelled.store(false, Ordering::Relaxed);
        outcome
    }

    /// What the worker sends, or else the exception that cancelled it.
    fn wait<T: Send>(
        &self,
        receiver: &mut Receiver<T>,
        mut meanwhile: impl FnMut() -> PyResult<()>,
    ) -> PyResult<T> {
        loop {
            // Only a unique borrow of the receiver may cross `detach`.
            let receiver = &mut *receiver;
            match self.py.detach(move || receiver.recv_timeout(BETWEEN_LOOKS)) {
                Ok(outcome) => return Ok(outcome),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(no_thread("it ended early")),
            }
            let look = self.py.check_signals().and_then(|()| meanwhile());
            look.inspect_err(|_| self.cancelled.store(true, Ordering::Relaxed))?;
        }
    }
}

fn builder() -> thread::Builder {
    thread::Builder::new().name("powmill".into())
}

fn no_thread(cause: impl Display) -> PyErr {
    PyRuntimeError::new_err(format!("cannot run a thread: {cause}"))
}
