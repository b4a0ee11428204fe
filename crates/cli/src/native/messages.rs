//! Diagnostics for people and for tools.

use std::collections::HashSet;

use clap::ColorChoice;
use glasswing::Diagnostic;
use serde_json::json;

use super::arguments::{MessageFormat, Messages};
use super::plan::Job;
use crate::output;

pub struct Printer {
    format: MessageFormat,
    color: bool,
    text: String,
    /// A fault in a header, or one that all permutations share, is shown once.
    shown: HashSet<String>,
    warnings: usize,
}

impl Printer {
    pub fn new(input: &Messages) -> Printer {
        let is_wanted = || output::shows_escape_codes() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
        let color = input.color == ColorChoice::Always || (input.color == ColorChoice::Auto && is_wanted());
        Printer { format: input.message_format, color, text: String::new(), shown: HashSet::new(), warnings: 0 }
    }

    pub fn job(&mut self, job: &Job<'_>, diagnostics: &[Diagnostic]) {
        let files: Vec<_> = job.files.iter().map(|file| file.path.to_string_lossy()).collect();
        let macros: Vec<String> = job.macros.iter().map(|(name, value)| format!("{name}={value}")).collect();
        for diagnostic in diagnostics {
            let mut diagnostic = diagnostic.clone();
            if diagnostic.location.is_none() {
                diagnostic.message = format!("{}: {}", files.join(", "), diagnostic.message);
            }
            if !self.shown.insert(diagnostic.to_string()) {
                continue;
            }
            if !macros.is_empty() {
                diagnostic.notes.push(format!("first found with {}", macros.join(" ")));
            }
            self.add(&diagnostic);
        }
    }

    pub fn add(&mut self, diagnostic: &Diagnostic) {
        self.warnings += usize::from(!diagnostic.is_error());
        self.text += &match self.format {
            MessageFormat::Human => diagnostic.render(self.color),
            MessageFormat::Short => diagnostic.to_string(),
            MessageFormat::Json => glasswing_json::diagnostic(diagnostic),
        };
        self.text.push('\n');
    }

    /// A fault that is not in a shader.
    pub fn failure(&mut self, message: &str) {
        let text = format!("error: {message}\n");
        if !self.shown.insert(text.clone()) {
            return;
        }
        self.text += &match self.format {
            MessageFormat::Json => {
                let object = json!({"severity": "error", "code": null, "message": message, "location": null,
                    "labels": [], "notes": [], "fixes": [], "rendered": text});
                format!("{object}\n")
            }
            _ => text,
        };
    }

    /// Prints all, and gives the number of warnings.
    pub fn finish(self) -> Result<usize, String> {
        match self.format {
            MessageFormat::Json => output::print(self.text.as_bytes())?,
            _ => output::eprint(&self.text),
        }
        Ok(self.warnings)
    }
}
