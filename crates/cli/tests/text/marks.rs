//! `//~ PATTERN` in a source: an error or a warning that is expected at that line.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::pattern::{Pattern, Variables};
use crate::script::File;

/// How a message with a place starts: as glslang's, as glslc's and DXC's, and as rustc's.
static FORMS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        r"(?m)^(?<severity>ERROR|WARNING): (?<file>[^:\n]+):(?<line>\d+):.*",
        r"(?m)^(?<file>[^:\n]+):(?<line>\d+):(?:\d+:)? (?<severity>error|warning).*",
        r"(?m)^(?<severity>error|warning).*\n *--> (?<file>[^:\n]+):(?<line>\d+)",
    ]
    .map(|form| Regex::new(form).unwrap())
});

pub struct Mark<'a> {
    file: &'a str,
    line: usize,
    pattern: &'a str,
}

struct Message<'a> {
    file: &'a str,
    line: usize,
    is_error: bool,
    text: &'a str,
}

pub fn find(files: &[File]) -> Vec<Mark<'_>> {
    let mut marks = Vec::new();
    for file in files {
        for (line, text) in (1..).zip(file.text.lines()) {
            let patterns = text.split("//~").skip(1);
            marks.extend(patterns.map(|pattern| Mark { file: &file.name, line, pattern: pattern.trim() }));
        }
    }
    marks
}

pub struct Matched {
    pub has_errors: bool,
}

/// Each mark needs a message of its own, and each message with a place needs a mark.
pub fn check(marks: &[Mark<'_>], output: &str) -> Result<Matched, String> {
    let mut messages = messages(output);
    let has_errors = messages.iter().any(|message| message.is_error);
    for mark in marks {
        let pattern = Pattern::new(mark.pattern, &Variables::default())?;
        // Without linking, glslang calls every file `0`.
        let is_here = |message: &Message<'_>| message.line == mark.line && [mark.file, "0"].contains(&message.file);
        match messages.iter().position(|message| is_here(message) && pattern.matches(message.text)) {
            Some(index) => drop(messages.remove(index)),
            None => return Err(format!("no message at {}:{} has `{}`", mark.file, mark.line, mark.pattern)),
        }
    }
    match messages.first() {
        Some(message) => Err(format!("no `//~` expects this message: {}", message.text)),
        None => Ok(Matched { has_errors }),
    }
}

fn messages(output: &str) -> Vec<Message<'_>> {
    let found = FORMS.iter().flat_map(|form| form.captures_iter(output));
    found
        .map(|found| Message {
            file: found.name("file").unwrap().as_str().trim_start_matches("./"),
            line: found["line"].parse().unwrap(),
            is_error: found["severity"].eq_ignore_ascii_case("error"),
            text: found.get(0).unwrap().as_str(),
        })
        .collect()
}
