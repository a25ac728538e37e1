//! What a caller can say about a run.

use std::fmt;
use std::sync::Arc;

type Observer = dyn Fn(f64, &str) + Send + Sync;

/// How to run the studies. By default a run is a full one, and a fixed-base table may take 64 MiB.
#[derive(Clone)]
pub struct Settings {
    pub(super) quick: bool,
    pub(super) memory: usize,
    pub(super) cancel: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
    pub(super) progress: Option<Arc<Observer>>,
}

impl Settings {
    pub(super) const DEFAULT_MEMORY: usize = 64 << 20;

    /// The defaults.
    pub fn new() -> Self {
        Self { quick: false, memory: Self::DEFAULT_MEMORY, cancel: None, progress: None }
    }

    /// Takes fewer samples and leaves out the slowest timings. The report says which.
    #[must_use]
    pub fn quick(mut self) -> Self {
        self.quick = true;
        self
    }

    /// The most bytes for one fixed-base table. Larger ones are not built, and the report says so.
    #[must_use]
    pub fn memory(mut self, bytes: usize) -> Self {
        self.memory = bytes;
        self
    }

    /// Ends the run with [`powmill::ErrorKind::Cancelled`] soon after `cancelled` returns true. It is
    /// called inside timed code, so it should be as quick as reading a flag.
    #[must_use]
    pub fn cancel_when(mut self, cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        self.cancel = Some(Arc::new(cancelled));
        self
    }

    /// Calls `observer` before each step, with an estimate of the part done, from 0 to 1, and the step's name.
    #[must_use]
    pub fn progress(mut self, observer: impl Fn(f64, &str) + Send + Sync + 'static) -> Self {
        self.progress = Some(Arc::new(observer));
        self
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings")
            .field("quick", &self.quick)
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}
