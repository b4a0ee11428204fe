//! The ways in which builds write DXC's arguments: in response files, with `/`, and with a value inside the flag's.

use std::ffi::OsString;
use std::path::{Component, Path};

use glasswing_driver::{read_text, unreadable};

use super::flags::FLAGS;
use crate::flags::Value;

/// Response files read for one command. They can name each other without end.
const MOST_RESPONSE_FILES: usize = 100;

/// The arguments with each `@FILE` replaced by those in the file, and each flag apart from its values.
pub fn expand(list: &[OsString]) -> Result<Vec<OsString>, String> {
    let mut expanded = Vec::with_capacity(list.len());
    let mut pending: Vec<OsString> = list.iter().rev().cloned().collect();
    let mut files_read = 0;
    while let Some(word) = pending.pop() {
        let text = word.to_str().unwrap_or("");
        if let Some(name) = text.strip_prefix('@').filter(|_| !Path::new(text).exists()) {
            files_read += 1;
            if files_read > MOST_RESPONSE_FILES {
                return Err(format!("`{text}` passes the limit of {MOST_RESPONSE_FILES} response files"));
            }
            let path = Path::new(name);
            let text = read_text(path).map_err(|error| unreadable(path, &error))?;
            pending.extend(split(&text).into_iter().rev().map(OsString::from));
        } else if let Some(parts) = flag_and_values(text) {
            expanded.extend(parts.into_iter().map(OsString::from));
        } else {
            expanded.push(word);
        }
    }
    Ok(expanded)
}

/// The parts of an argument such as `-T cs_6_3` or `-fvk-t-shift 10 0`.
fn flag_and_values(word: &str) -> Option<Vec<&str>> {
    let (flag, rest) = word.split_once(' ')?;
    match FLAGS.find(&as_flag(flag)?)?.pending_value() {
        Value::Next(_) => Some(word.split_whitespace().collect()),
        // A path or a macro may hold spaces.
        Value::Either(_) => Some(vec![flag, rest.trim_start()]),
        Value::None | Value::Attached(_) => None,
    }
}

/// A flag with one `-` in place of its `--` or `/`. Gives `None` for a path.
pub fn as_flag(word: &str) -> Option<String> {
    let slashed = || word.strip_prefix('/').filter(|_| !starts_at_a_real_file(word));
    word.strip_prefix("--").or(word.strip_prefix('-')).or_else(slashed).map(|name| format!("-{name}"))
}

/// Tells `/Users/a.hlsl` from `/Iinclude/common`.
fn starts_at_a_real_file(word: &str) -> bool {
    let first = Path::new(word).components().find(|part| matches!(part, Component::Normal(_)));
    first.is_none_or(|first| Path::new("/").join(first).exists())
}

/// Splits a response file at white space outside quotes. A backslash escapes only `"`, so Windows paths stay whole.
fn split(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut open_quote = None;
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' if characters.peek() == Some(&'"') => word.get_or_insert_default().extend(characters.next()),
            _ if open_quote == Some(character) => open_quote = None,
            '"' | '\'' if open_quote.is_none() => {
                open_quote = Some(character);
                word.get_or_insert_default();
            }
            _ if open_quote.is_none() && character.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    words
}
