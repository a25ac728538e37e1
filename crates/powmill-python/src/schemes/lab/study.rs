//! The papers' experiments.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use powmill::Options;
use powmill_core::inside;
use powmill_lab::study::{self, Settings};
use pyo3::prelude::*;

use crate::ints;
use crate::progress::{self, Progress};
use crate::schemes::add_functions;
use crate::settings::Optional;
use crate::work::Job;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("STUDIES", study::NAMES)?;
    add_functions!(module, run_study)
}

/// Returns the summary. It reports `progress(percent, 100)`.
#[pyfunction]
fn run_study(
    py: Python,
    name: &str,
    folder: PathBuf,
    quick: bool,
    memory: Optional,
    progress: Progress,
) -> PyResult<String> {
    progress::check(progress)?;
    let (job, percent, mut reported) = (Job::new(py, &Options::new()), Arc::new(AtomicU32::new(0)), 0);
    let (options, shared) = (job.options.clone(), Arc::clone(&percent));
    let mut settings = Settings::new()
        .cancel_when(move || inside::stop(&options).check().is_err())
        .progress(move |part, _| shared.store((100.0 * part).min(99.0) as u32, Ordering::Relaxed));
    if quick {
        settings = settings.quick();
    }
    if let Some(bytes) = memory {
        settings = settings.memory(ints::count(bytes, "memory")?);
    }
    let mut report = |percent: u32| match progress {
        Some(callback) if percent > reported => {
            reported = percent;
            callback.call1((percent, 100)).map(drop)
        }
        _ => Ok(()),
    };
    let work = || Ok(study::run(name, folder, &settings)?.to_string());
    let summary = job.watch(work, || report(percent.load(Ordering::Relaxed)))?;
    report(100).map(|()| summary)
}
