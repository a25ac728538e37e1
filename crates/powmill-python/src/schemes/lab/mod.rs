//! The laboratory.

mod choices;
mod joseph;
mod setup;
mod study;

use pyo3::prelude::*;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<setup::PySetup>()?;
    joseph::register(module)?;
    study::register(module)
}
