//! Work in steps, with a `progress(done, total)` callback that runs on the caller's thread.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use powmill::{Error, Options};
use powmill_crypto::Generation;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::{at_index, raise};
use crate::work::{Cost, Job};

/// Converting, sorting and freeing this many rows takes milliseconds, so none of it delays Ctrl-C.
pub const CHUNK_ROWS: usize = 1 << 14;

/// Enough rows to fill the lanes of one thread.
const LANE_ROWS: usize = 16;

/// Chunks grow until one takes this long.
const BETWEEN_REPORTS: Duration = Duration::from_millis(100);

/// The `progress=` argument.
pub type Progress<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

pub fn check(progress: Progress) -> PyResult<()> {
    match progress {
        Some(object) if !object.is_callable() => {
            Err(PyTypeError::new_err(format!("progress must be callable, not {}", object.get_type().name()?)))
        }
        _ => Ok(()),
    }
}

/// Calls `step` on consecutive ranges of at most `most` rows that cover `0..total`, reporting after each.
pub fn chunks(
    job: &Job,
    (total, most): (usize, usize),
    progress: Progress,
    mut step: impl FnMut(Range<usize>) -> PyResult<()>,
) -> PyResult<()> {
    check(progress)?;
    let threads = job.options.thread_count().map_err(raise)?;
    let (mut done, mut size) = (0, if progress.is_some() { most.min(LANE_ROWS * threads) } else { most });
    while done < total {
        let (start, end) = (Instant::now(), done + size.min(total - done));
        step(done..end)?;
        done = end;
        if start.elapsed() < BETWEEN_REPORTS && size <= most / 2 {
            size *= 2;
        }
        job.py.check_signals()?;
        progress.map(|callback| callback.call1((done, total))).transpose()?;
    }
    Ok(())
}

/// Runs a batch call over `0..total` in chunks. The first bad row raises an error that names its index.
pub fn rows<T: Send>(
    py: Python,
    (total, row_cost): (usize, Cost),
    options: &Options,
    progress: Progress,
    mut work: impl FnMut(Range<usize>, &Options) -> Result<Vec<Result<T, Error>>, Error> + Send,
) -> PyResult<Vec<T>> {
    let (job, mut results) = (Job::new(py, options), Vec::with_capacity(total));
    let options = &job.options;
    chunks(&job, (total, CHUNK_ROWS), progress, |rows| {
        for result in job.run(row_cost.times(rows.len()), || work(rows, options))? {
            results.push(result.map_err(|error| at_index(py, raise(error), results.len()))?);
        }
        Ok(())
    })?;
    Ok(results)
}

/// Runs a search for primes or keys. It has no known end, so it reports `progress(candidates, None)`.
pub fn search<T: Send>(
    py: Python,
    options: &Options,
    progress: Progress,
    work: impl FnOnce(Generation) -> Result<T, Error> + Send,
) -> PyResult<T> {
    check(progress)?;
    let (job, tested, mut reported) = (Job::new(py, options), Arc::new(AtomicU64::new(0)), 0);
    let counter = Arc::clone(&tested);
    let generation = Generation::new().options(&job.options).progress(move |candidates| {
        counter.fetch_add(candidates, Ordering::Relaxed);
    });
    let mut report = || match (progress, tested.load(Ordering::Relaxed)) {
        (Some(callback), tested) if tested > reported => {
            reported = tested;
            callback.call1((tested, py.None())).map(drop)
        }
        _ => Ok(()),
    };
    let found = job.watch(|| work(generation), &mut report)?;
    report().map(|()| found)
}
