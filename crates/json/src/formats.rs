//! The released formats of diagnostics and of reflection. Fields may be added, and never taken away.

use glasswing::{Diagnostic, Location, Reflection};
use serde_json::{Value, json};

/// Changes only if a field of the reflection goes away or changes its meaning.
const REFLECTION_VERSION: u32 = 1;

/// Reflection with the version of its format.
#[derive(serde::Serialize)]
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

fn place(at: &Location) -> Value {
    json!({"file": at.file, "line": at.line, "column": at.column, "start": at.range.start, "end": at.range.end})
}

pub fn diagnostic(diagnostic: &Diagnostic) -> Value {
    let labels =
        diagnostic.labels.iter().map(|label| json!({"message": label.message, "location": place(&label.location)}));
    let fixes = diagnostic.fixes.iter();
    let fixes = fixes
        .map(|fix| json!({"message": fix.message, "location": place(&fix.location), "replacement": fix.replacement}));
    #[cfg(feature = "complete")]
    let rendered = diagnostic.render(false);
    #[cfg(not(feature = "complete"))]
    let rendered = format!("{diagnostic}\n");
    json!({
        "severity": diagnostic.severity.to_string(),
        "code": diagnostic.code,
        "message": diagnostic.message,
        "location": diagnostic.location.as_ref().map(place),
        "labels": labels.collect::<Value>(),
        "notes": diagnostic.notes,
        "fixes": fixes.collect::<Value>(),
        "rendered": rendered,
    })
}

pub(crate) fn diagnostics(list: &[Diagnostic]) -> Value {
    list.iter().map(diagnostic).collect()
}
