//! Why a compilation failed.

use std::fmt;

use glasswing_driver::{Diagnostic, Log};

/// The diagnostics of a failed compilation: at least one error, and any warnings.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Vec<Diagnostic>);

impl Error {
    pub(crate) fn new(log: Log) -> Error {
        Error(log.0)
    }

    pub(crate) fn single(code: glasswing_driver::Code, message: String) -> Error {
        let mut log = Log::default();
        log.error(code, message);
        Error::new(log)
    }

    /// In the order in which they were found.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

/// One line for each diagnostic.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.0.iter().enumerate() {
            write!(f, "{}{diagnostic}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

/// As `Display`, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
