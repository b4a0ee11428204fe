//! The comment that belongs to a declaration.

use crate::lexer::{Kind, line_end, line_start, tokens_from};

/// The most lines that are looked at above a declaration.
const MOST_LINES: usize = 40;

/// The comment that ends the line of the name at `offset`, or else the one just above it, without its marks.
pub fn of_declaration(text: &str, offset: usize) -> String {
    let end = line_end(text, offset);
    let beside = tokens_from(text, offset).take_while(|token| token.start < end).last();
    match beside.filter(|last| last.kind == Kind::Comment) {
        Some(comment) => without_marks(comment.text.lines()),
        None => without_marks(above(text, offset).into_iter()),
    }
}

fn above(text: &str, offset: usize) -> Vec<&str> {
    // Attributes and template parameters stand between a comment and its name.
    let is_prefix = |line: &&str| (line.starts_with('[') || line.starts_with("template")) && line.ends_with([']', '>']);
    let all = text[..line_start(text, offset)].lines().rev().map(str::trim);
    let mut lines: Vec<&str> = all.take(MOST_LINES).skip_while(is_prefix).collect();
    let length = match lines.first() {
        Some(last) if last.ends_with("*/") => {
            let first = lines.iter().position(|line| line.contains("/*"));
            first.filter(|&first| lines[first].starts_with("/*")).map_or(0, |first| first + 1)
        }
        _ => lines.iter().take_while(|line| line.starts_with("//")).count(),
    };
    lines.truncate(length);
    lines.reverse();
    lines
}

fn without_marks<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let plain = |line: &'a str| {
        let line = line.trim().trim_end_matches("*/");
        let marked = line.strip_prefix("//").map(|rest| rest.trim_start_matches(['/', '!']));
        marked.unwrap_or_else(|| line.strip_prefix("/*").unwrap_or(line).trim_start_matches('*')).trim()
    };
    lines.map(plain).collect::<Vec<_>>().join("\n").trim().to_owned()
}
