//! The released formats of diagnostics and of reflection. Fields may be added, and never taken away.

use glasswing::Reflection;
use serde::Serialize;

/// Changes only if a field of the reflection goes away or changes its meaning.
const REFLECTION_VERSION: u32 = 1;

/// Reflection with the version of its format.
#[derive(Serialize)]
pub struct Versioned<'a> {
    version: u32,
    #[serde(flatten)]
    reflection: &'a Reflection,
}

impl<'a> Versioned<'a> {
    pub fn new(reflection: &'a Reflection) -> Self {
        Versioned { version: REFLECTION_VERSION, reflection }
    }
}

#[derive(Serialize)]
struct Location<'a> {
    column: u32,
    end: usize,
    file: &'a str,
    line: u32,
    start: usize,
}

#[derive(Serialize)]
struct Label<'a> {
    location: Location<'a>,
    message: &'a str,
}

#[derive(Serialize)]
struct Fix<'a> {
    location: Location<'a>,
    message: &'a str,
    replacement: &'a str,
}

#[derive(Serialize)]
pub(crate) struct Diagnostic<'a> {
    code: &'a str,
    fixes: Vec<Fix<'a>>,
    labels: Vec<Label<'a>>,
    location: Option<Location<'a>>,
    message: &'a str,
    notes: &'a [String],
    rendered: String,
    severity: String,
}

impl<'a> Location<'a> {
    fn new(at: &'a glasswing::Location) -> Self {
        Location { column: at.column, end: at.range.end, file: &at.file, line: at.line, start: at.range.start }
    }
}

impl<'a> Diagnostic<'a> {
    fn new(found: &'a glasswing::Diagnostic) -> Self {
        let fix = |fix: &'a glasswing::Fix| Fix {
            location: Location::new(&fix.location),
            message: &fix.message,
            replacement: &fix.replacement,
        };
        let label = |it: &'a glasswing::Label| Label { location: Location::new(&it.location), message: &it.message };
        Diagnostic {
            code: found.code,
            fixes: found.fixes.iter().map(fix).collect(),
            labels: found.labels.iter().map(label).collect(),
            location: found.location.as_ref().map(Location::new),
            message: &found.message,
            notes: &found.notes,
            #[cfg(feature = "complete")]
            rendered: found.render(false),
            #[cfg(not(feature = "complete"))]
            rendered: format!("{found}\n"),
            severity: found.severity.to_string(),
        }
    }
}

/// One line of `--message-format json`.
pub fn diagnostic(found: &glasswing::Diagnostic) -> String {
    to_json(&Diagnostic::new(found))
}

pub(crate) fn diagnostics(list: &[glasswing::Diagnostic]) -> Vec<Diagnostic<'_>> {
    list.iter().map(Diagnostic::new).collect()
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_else(|_| unreachable!("only a map whose keys are no strings can fail"))
}
