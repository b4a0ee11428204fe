//! Messages in DXC's form, and its names for warnings.

use std::fmt::Write;

use glasswing_driver::{Location, Log, printable};

/// What follows `-W`, with the code of our warning of that kind.
const WARNINGS: &[(&str, &str)] = &[
    ("#warnings", "W0104"),
    ("comment", "W0103"),
    ("conversion", "W1002"),
    ("effects-syntax", "W1001"),
    ("ignored-attributes", "W1001"),
    ("macro-redefined", "W0102"),
    ("misplaced-attributes", "W1001"),
    ("unknown-attributes", "W1001"),
    ("unknown-pragmas", "W1001"),
    ("vk-ignored-features", "W1001"),
];

pub fn warning_codes(name: &str) -> impl Iterator<Item = &'static str> {
    WARNINGS.iter().filter(move |&&(kind, _)| kind == name).map(|&(_, code)| code)
}

/// How a message names its place: `-fdiagnostics-format`.
#[derive(Clone, Copy, Default)]
pub enum Form {
    #[default]
    Clang,
    Msvc,
    Vi,
}

impl Form {
    fn place(self, Location { file, line, column, .. }: &Location) -> String {
        let file = printable(file);
        match self {
            Form::Clang => format!("{file}:{line}:{column}: "),
            Form::Msvc => format!("{file}({line},{column}): "),
            Form::Vi => format!("{file} +{line}:{column}: "),
        }
    }

    pub fn text(self, log: &Log) -> String {
        let mut text = String::new();
        for diagnostic in &log.0 {
            text.extend(diagnostic.location.as_ref().map(|location| self.place(location)));
            let _ = writeln!(text, "{}[{}]: {}", diagnostic.severity, diagnostic.code, printable(&diagnostic.message));
            for label in &diagnostic.labels {
                let _ = writeln!(text, "{}note: {}", self.place(&label.location), printable(&label.message));
            }
            let advice = diagnostic.notes.iter().chain(diagnostic.fixes.iter().map(|fix| &fix.message));
            for note in advice {
                let _ = writeln!(text, "note: {}", note.lines().map(printable).collect::<Vec<_>>().join("\n"));
            }
        }
        text
    }
}
