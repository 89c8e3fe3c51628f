//! Runs long work without the GIL, and still lets Ctrl-C stop it.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// `work` must call its argument now and then on this thread, and end soon after that says no. Its errors are about
/// the caller's options.
pub fn without_gil<T: Send>(
    py: Python,
    work: impl FnOnce(&mut dyn FnMut() -> bool) -> anyhow::Result<T> + Send,
) -> PyResult<T> {
    py.detach(|| {
        let mut interruption = None;
        let done = work(&mut || {
            interruption = interruption.take().or_else(|| Python::attach(|py| py.check_signals()).err());
            interruption.is_none()
        });
        interruption.map_or(Ok(()), Err)?;
        done.map_err(|error| PyValueError::new_err(format!("{error:#}")))
    })
}
