//! Diagnostics with their places looked up, so that they outlive the compilation.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use glasswing_base::{self as base, Code, FileKind, Place, SourceMap, Span};
use glasswing_lang::Stage;
use glasswing_link::BlockInstance;
use glasswing_preprocess::limit::ERRORS;

/// Whether a diagnostic stops the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// No module is made.
    Error,
    /// The module is made all the same.
    Warning,
}

/// A range of text in a file.
#[derive(Clone, PartialEq, Eq)]
pub struct Location {
    /// The name that the shader or the included file was given.
    pub file: String,
    /// From 1. `#line` does not change it.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// In bytes of the file's text as UTF-8.
    pub range: Range<usize>,
    pub(crate) text: Arc<str>,
}

/// Another place that explains a diagnostic, such as an earlier declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// Where it is.
    pub location: Location,
    /// What is there.
    pub message: String,
}

/// An edit that mends the mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// What the edit does.
    pub message: String,
    /// The text to replace. It is empty for an insertion.
    pub location: Location,
    /// What takes its place.
    pub replacement: String,
}

/// A position as the shader names it, after `#line`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Logical {
    pub name: Option<String>,
    pub number: i32,
    pub line: i32,
    pub column: u32,
}

/// What only the compatible forms of a diagnostic show. It is no part of the stable interface.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub logical: Option<Logical>,
    /// The stage whose linking found it.
    pub linking: Option<Stage>,
    /// The two declarations of a block whose instance names differ.
    pub instances: Vec<BlockInstance>,
}

impl Origin {
    pub fn of(diagnostic: &Diagnostic) -> &Origin {
        &diagnostic.origin
    }
}

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// Names this kind of mistake in every release, such as `E0301`.
    pub code: &'static str,
    /// One sentence. Its wording may change between releases.
    pub message: String,
    /// `None` for a fault of the shader as a whole.
    pub location: Option<Location>,
    /// Related places: earlier declarations, and the macros and includes that led here.
    pub labels: Vec<Label>,
    /// More to know, such as the candidates of a call.
    pub notes: Vec<String>,
    /// Edits, each of which would mend it.
    pub fixes: Vec<Fix>,
    pub(crate) origin: Origin,
}

/// What a [`Location`] in the text that is made from options has as its file.
pub const COMMAND_LINE: &str = "<command line>";

/// Of a long chain of macros or includes, only this many links are shown.
const CHAIN: usize = 6;

impl Location {
    fn of(sources: &SourceMap, place: Place) -> Location {
        let file = sources.file(place.file);
        let (line, column) = file.line_and_column(place.range.start);
        let name = if file.kind == FileKind::Preamble { COMMAND_LINE } else { &file.name };
        Location { file: name.to_owned(), line, column, range: place.range, text: file.text.clone() }
    }

    fn at(sources: &SourceMap, span: Span) -> Option<Location> {
        sources.physical(span).filter(|_| !span.is_none()).map(|place| Location::of(sources, place))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", printable(&self.file), self.line, self.column)
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({:?})", self.range)
    }
}

impl Label {
    pub(crate) fn resolve(sources: &SourceMap, label: base::Label) -> Option<Label> {
        Some(Label { location: Location::at(sources, label.span)?, message: label.message })
    }
}

impl Diagnostic {
    pub(crate) fn resolve(sources: &SourceMap, found: base::Diagnostic) -> Diagnostic {
        let span = found.span;
        let mut labels: Vec<Label> = found.labels.into_iter().filter_map(|it| Label::resolve(sources, it)).collect();
        let link = |message: &'static str| {
            move |place| Label { location: Location::of(sources, place), message: message.into() }
        };
        labels.extend(sources.expansion_chain(span).into_iter().take(CHAIN).map(link("expanded from this macro")));
        let at = sources.logical(span);
        if let Some(file) = at.file {
            labels.extend(sources.include_chain(file).take(CHAIN).map(link("included from here")));
        }
        labels.dedup();
        let fix = |fix: base::Fix| {
            let location = Location::at(sources, fix.span).filter(|_| !sources.is_expanded(fix.span))?;
            Some(Fix { message: fix.message, location, replacement: fix.replacement })
        };
        let name = at.name.map(str::to_owned);
        let logical = at.file.map(|_| Logical { name, number: at.number, line: at.line, column: at.column });
        Diagnostic {
            severity: if found.severity == base::Severity::Error { Severity::Error } else { Severity::Warning },
            code: found.code.id,
            message: found.message,
            location: Location::at(sources, span),
            labels,
            notes: found.notes,
            fixes: found.fixes.into_iter().filter_map(fix).collect(),
            origin: Origin { logical, ..Origin::default() },
        }
    }

    /// Whether it stops the compilation.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Severity::Error { "error" } else { "warning" })
    }
}

/// One line: `blur.frag:4:9: error[E0301]: ...`.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        write!(f, "{}[{}]: {}", self.severity, self.code, printable(&self.message))
    }
}

impl std::error::Error for Diagnostic {}

/// The diagnostics of some steps of the pipeline, in the order in which they were found.
#[derive(Clone, Debug, Default)]
pub struct Log(pub Vec<Diagnostic>);

impl Log {
    /// Adds an error that has no place.
    pub fn error(&mut self, code: Code, message: impl Into<String>) {
        let found = base::Diagnostic::new(base::Severity::Error, code, Span::NONE, message.into());
        self.0.push(Diagnostic::resolve(&SourceMap::default(), found));
    }

    /// Adds a warning that has no place.
    pub fn warning(&mut self, code: Code, message: impl Into<String>) {
        let found = base::Diagnostic::new(base::Severity::Warning, code, Span::NONE, message.into());
        self.0.push(Diagnostic::resolve(&SourceMap::default(), found));
    }

    /// Gives whether there was no error among them.
    pub(crate) fn add(&mut self, sources: &SourceMap, found: base::Diagnostics) -> bool {
        self.extend(found.into_vec().into_iter().map(|found| Diagnostic::resolve(sources, found)))
    }

    /// Adds what one step found, up to the limit. Gives whether there was no error among them.
    pub(crate) fn extend(&mut self, found: impl Iterator<Item = Diagnostic>) -> bool {
        let mut errors = 0;
        for diagnostic in found {
            errors += usize::from(diagnostic.is_error());
            if errors > ERRORS {
                self.error(crate::code::TOO_LARGE, format!("stopped at the limit of {ERRORS} errors"));
                self.0.last_mut().expect("it was just added").location = diagnostic.location;
                break;
            }
            self.0.push(diagnostic);
        }
        errors == 0
    }

    pub fn error_count(&self) -> usize {
        self.0.iter().filter(|diagnostic| diagnostic.is_error()).count()
    }

    pub fn has_errors(&self) -> bool {
        self.0.iter().any(Diagnostic::is_error)
    }
}

/// Users' text, with the characters that a terminal would obey spelled out.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && character != '\t' {
            safe.extend(character.escape_default())
        } else {
            safe.push(character)
        }
    }
    safe
}
