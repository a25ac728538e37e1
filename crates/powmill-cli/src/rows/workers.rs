//! The threads that parse and print, so that the arithmetic does not wait on one core for its text.

use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Less text than this is done sooner than another thread wakes.
const PIECE_BYTES: usize = 32 << 10;

pub struct Workers {
    threads: usize,
    /// Started at first need. `None` if the system refuses threads; the caller's then does the work.
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    pub fn new(threads: usize) -> Self {
        Self { threads, pool: OnceLock::new() }
    }

    fn pool_for(&self, bytes: usize) -> Option<&ThreadPool> {
        if self.threads == 1 || bytes < 2 * PIECE_BYTES {
            return None;
        }
        self.pool.get_or_init(|| ThreadPoolBuilder::new().num_threads(self.threads).build().ok()).as_ref()
    }

    /// Cuts `0..len`, which stands for about `bytes` of text, into pieces, and maps them in order.
    pub fn map<T: Send>(&self, len: usize, bytes: usize, work: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
        let Some(pool) = self.pool_for(bytes) else { return vec![work(0..len)] };
        let pieces = (bytes / PIECE_BYTES).min(4 * self.threads).min(len).max(1);
        let piece = |index: usize| work(index * len / pieces..(index + 1) * len / pieces);
        pool.install(|| (0..pieces).into_par_iter().map(piece).collect())
    }

    /// Wipes and frees what [`Self::map`] made.
    pub fn discard<T: Send>(&self, pieces: Vec<T>) {
        if let (2.., Some(Some(pool))) = (pieces.len(), self.pool.get()) {
            pool.install(|| pieces.into_par_iter().for_each(drop));
        }
    }

    /// Runs `side` before `main`, or beside it if `bytes` of text make that worth a thread.
    pub fn beside<T>(&self, bytes: usize, side: impl FnOnce() + Send, main: impl FnOnce() -> T) -> T {
        match self.pool_for(bytes) {
            Some(pool) => pool.in_place_scope(|scope| {
                scope.spawn(|_| side());
                main()
            }),
            None => {
                side();
                main()
            }
        }
    }
}
