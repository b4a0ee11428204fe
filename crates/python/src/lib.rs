//! `glasswing._native`, the extension module of the Python wheel. It carries the requests of [`glasswing_json`];
//! what users see is in `packages/python`.
#![cfg(feature = "extension")]

use std::path::PathBuf;
use std::sync::Arc;

use glasswing_driver::{FileIncluder, IncludeRequest, Included, Includer};
use glasswing_json::Request;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

/// Asks the caller's function first, and then the file system, if the caller allows that.
struct Includes {
    callback: Option<Py<PyAny>>,
    files: Option<FileIncluder>,
    /// What the function raised. It is not called again, and the caller gets this in place of a reply.
    exception: Option<PyErr>,
}

impl Includes {
    fn call_back(&self, request: &IncludeRequest<'_>) -> PyResult<Option<Included>> {
        let Some(callback) = &self.callback else { return Ok(None) };
        Python::attach(|py| {
            let answer = callback.bind(py).call1((request.name, request.from, request.angled))?;
            let answer: Option<(String, PyBackedBytes)> = answer.extract()?;
            Ok(answer.map(|(name, text)| Included::new(name, glasswing_driver::decode(&text))))
        })
    }
}

impl Includer for Includes {
    fn include(&mut self, request: &IncludeRequest<'_>) -> Result<Included, String> {
        if self.exception.is_none() {
            match self.call_back(request) {
                Ok(Some(included)) => return Ok(included),
                Ok(None) => {}
                Err(exception) => self.exception = Some(exception),
            }
        }
        match &mut self.files {
            Some(files) => files.include(request),
            None if self.callback.is_some() => Err("the `include` function has no such file".to_owned()),
            None => Err("neither `include` nor `include_dirs` was given".to_owned()),
        }
    }

    fn identity(&mut self, name: &str) -> String {
        self.files.as_mut().map_or_else(|| name.to_owned(), |files| files.identity(name))
    }
}

/// Gives the reply and its modules. Other threads run meanwhile.
#[pyfunction]
fn answer(
    py: Python<'_>,
    json: &str,
    texts: Vec<PyBackedBytes>,
    module: &[u8],
    callback: Option<Py<PyAny>>,
    directories: Option<Vec<PathBuf>>,
) -> PyResult<(String, Vec<Vec<u8>>)> {
    let parsed = serde_json::from_str::<serde_json::Value>(json);
    let arguments =
        &parsed.map_err(|error| PyValueError::new_err(format!("the options cannot be read: {error}")))?.into();
    let files = directories.map(|list| list.into_iter().fold(FileIncluder::new(), FileIncluder::directory));
    let mut includes = Includes { callback, files, exception: None };
    let reply = py.detach(|| {
        let texts: Vec<Arc<str>> = texts.iter().map(|bytes| glasswing_driver::decode(bytes)).collect();
        glasswing_json::answer(Request { arguments, texts, module, includer: &mut includes })
    });
    includes.exception.map_or(Ok((reply.json, reply.modules)), Err)
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(answer, module)?)
}
