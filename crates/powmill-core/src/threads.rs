//! The thread pool. It is our own, not rayon's global one, and a forked child starts a new one.

use alloc::format;
use alloc::vec::Vec;

use crate::error::{ErrorKind, Result, fail};

const MAX_THREADS: usize = 1024;

/// Work below this many picoseconds is done before sleeping threads would have woken.
const WORTH_SHARING: u128 = 200_000_000;

/// The threads to use, given the caller's choice.
pub fn count(chosen: Option<usize>) -> Result<usize> {
    match chosen {
        Some(threads @ 1..=MAX_THREADS) => Ok(if cfg!(feature = "parallel") { threads } else { 1 }),
        Some(threads) => fail(
            ErrorKind::InvalidOption,
            format!("the thread count must be from 1 to {MAX_THREADS}, not {threads}"),
        ),
        #[cfg(feature = "parallel")]
        None => pool::default_count(),
        #[cfg(not(feature = "parallel"))]
        None => Ok(1),
    }
}

/// `threads`, or 1 for work of so few `picoseconds` that sharing it would not pay.
pub fn for_work(threads: usize, picoseconds: u128) -> usize {
    if picoseconds < WORTH_SHARING { 1 } else { threads }
}

/// The results of `work` on each item, in order, on up to `threads` threads. Stops at an error.
pub fn map<T: Send, U: Send>(
    threads: usize,
    items: Vec<T>,
    work: impl Fn(T) -> Result<U> + Send + Sync,
) -> Result<Vec<U>> {
    #[cfg(feature = "parallel")]
    if threads > 1
        && items.len() > 1
        && let Some(pool) = pool::get(threads)
    {
        use rayon::prelude::*;
        // Short runs, so that a thread on a slower core cannot be left with a long one.
        let longest_run = items.len().div_ceil(64 * threads);
        return pool.install(|| items.into_par_iter().with_max_len(longest_run).map(work).collect());
    }
    let _ = threads;
    items.into_iter().map(work).collect()
}

#[cfg(feature = "parallel")]
mod pool {
    use alloc::boxed::Box;
    use std::sync::{Arc, Mutex};

    use once_cell::race::OnceBox;
    use rayon::{ThreadPool, ThreadPoolBuilder};

    use super::{ErrorKind, MAX_THREADS, Result, Vec, fail, format};

    /// `POWMILL_THREADS`, read once, or the number of cores.
    pub fn default_count() -> Result<usize> {
        static COUNT: OnceBox<Result<usize>> = OnceBox::new();
        let read = || match std::env::var_os("POWMILL_THREADS").unwrap_or_default().to_string_lossy().trim() {
            "" => Ok(std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS))),
            text => match text.parse() {
                Ok(threads @ 1..=MAX_THREADS) => Ok(threads),
                _ => fail(
                    ErrorKind::InvalidOption,
                    format!("POWMILL_THREADS must be a number from 1 to {MAX_THREADS}, not {text:?}"),
                ),
            },
        };
        COUNT.get_or_init(|| Box::new(read())).clone()
    }

    /// A pool of `threads` threads, or `None` if the system refuses them.
    pub fn get(threads: usize) -> Option<Arc<ThreadPool>> {
        /// The latest pools of different sizes, and the process that their threads live in.
        static KEPT: Mutex<(u32, Vec<Arc<ThreadPool>>)> = Mutex::new((0, Vec::new()));
        let start = || {
            ThreadPoolBuilder::new()
                .num_threads(threads)
                .thread_name(|index| format!("powmill-{index}"))
                .build()
                .ok()
                .map(Arc::new)
        };

        // Wait only briefly: after a fork, the thread that held the lock may not exist.
        let Some(mut kept) =
            (0..1000).find_map(|_| KEPT.try_lock().inspect_err(|_| std::thread::yield_now()).ok())
        else {
            return start();
        };
        let (owner, pools) = &mut *kept;
        if std::mem::replace(owner, std::process::id()) != *owner {
            std::mem::forget(std::mem::take(pools));
        }
        if let Some(pool) = pools.iter().find(|pool| pool.current_num_threads() == threads) {
            return Some(Arc::clone(pool));
        }
        pools.insert(0, start()?);
        pools.truncate(4);
        pools.first().cloned()
    }
}
