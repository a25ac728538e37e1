//! Versioned pickles. `python/powmill/_pickle.py` describes the convention.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

/// The result of `__reduce__` for `object`, whose class's `_restore` will get the version and then `state`.
pub fn reduce<'py>(
    object: &Bound<'py, PyAny>,
    state: impl IntoPyObject<'py, Target = PyTuple>,
) -> PyResult<Bound<'py, PyTuple>> {
    let (py, class) = (object.py(), object.get_type());
    let restore = py.import("powmill._pickle")?.getattr("restore")?;
    (restore, (&class, class.getattr("_PICKLE_VERSION")?, state)).into_pyobject(py)
}
