//! Errors and warnings as data. Rendering them is left to the outer crates.

use crate::Span;

/// A stable identifier for one kind of mistake. Each crate declares its own with [`codes!`](crate::codes).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code {
    /// Such as `E0301`.
    pub id: &'static str,
    /// One line that says what this kind of mistake is.
    pub summary: &'static str,
}

/// Declares constants of [`Code`], and `ALL`, which lists them.
#[macro_export]
macro_rules! codes {
    ($($name:ident = $id:literal, $summary:literal;)*) => {
        $(#[doc = $summary] pub const $name: $crate::Code = $crate::Code { id: $id, summary: $summary };)*
        /// Every code of this table.
        pub const ALL: &[$crate::Code] = &[$($name),*];
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// A second place that explains a diagnostic, such as an earlier declaration.
#[derive(Clone, Debug)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

/// An edit that mends the mistake: `replacement` takes the place of `span`, which may be empty.
#[derive(Clone, Debug)]
pub struct Fix {
    pub message: String,
    pub span: Span,
    pub replacement: String,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    pub span: Span,
    pub labels: Vec<Label>,
    pub notes: Vec<String>,
    pub fixes: Vec<Fix>,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: Code, span: Span, message: String) -> Self {
        Self { severity, code, message, span, labels: Vec::new(), notes: Vec::new(), fixes: Vec::new() }
    }

    pub fn label(&mut self, span: Span, message: impl Into<String>) -> &mut Self {
        if !span.is_none() {
            self.labels.push(Label { span, message: message.into() });
        }
        self
    }

    pub fn note(&mut self, message: impl Into<String>) -> &mut Self {
        self.notes.push(message.into());
        self
    }

    pub fn fix(&mut self, message: impl Into<String>, span: Span, replacement: impl Into<String>) -> &mut Self {
        self.fixes.push(Fix { message: message.into(), span, replacement: replacement.into() });
        self
    }
}

/// The diagnostics of one compilation, in the order in which they were found.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
}

impl Diagnostics {
    #[cold]
    pub fn error(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.push(Diagnostic::new(Severity::Error, code, span, message.into()))
    }

    #[cold]
    pub fn warning(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.push(Diagnostic::new(Severity::Warning, code, span, message.into()))
    }

    pub fn push(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        self.errors += usize::from(diagnostic.severity == Severity::Error);
        let index = self.list.len();
        self.list.push(diagnostic);
        &mut self.list[index]
    }

    /// Takes back all but the first `length` diagnostics, as after a reading that was only a trial.
    pub fn truncate(&mut self, length: usize) {
        let dropped = self.list.drain(length.min(self.list.len())..);
        self.errors -= dropped.filter(|diagnostic| diagnostic.severity == Severity::Error).count();
    }

    pub fn retain(&mut self, keeps: impl FnMut(&Diagnostic) -> bool) {
        self.list.retain(keeps);
        self.errors = self.list.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn as_slice(&self) -> &[Diagnostic] {
        &self.list
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.list
    }
}
