//! A hover as Markdown or as plain text. What the user wrote stays text in both.

use glasswing_ide::Hover;

/// A block of code that nothing in it can end.
fn fenced(code: &str, language: &str) -> String {
    let longest = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}

/// CommonMark lets a backslash take the meaning from any ASCII punctuation.
fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => safe += "  \n",
            // A comma never has one.
            _ if character.is_ascii_punctuation() && character != ',' => safe.extend(['\\', character]),
            _ if character.is_control() => safe.push(' '),
            _ => safe.push(character),
        }
    }
    safe
}

fn paragraphs(hover: &Hover, code: impl Fn(&str) -> String, prose: impl Fn(&str) -> String) -> String {
    let mut parts = Vec::from_iter((!hover.code.is_empty()).then(|| code(&hover.code)));
    parts.extend(hover.expansion.iter().flat_map(|expansion| ["Expands to".to_owned(), code(expansion)]));
    parts.extend(hover.facts.iter().chain([&hover.comment]).filter(|text| !text.is_empty()).map(|text| prose(text)));
    parts.join("\n\n")
}

pub fn markdown(hover: &Hover) -> String {
    paragraphs(hover, |code| fenced(code, hover.language), escaped)
}

pub fn plain(hover: &Hover) -> String {
    paragraphs(hover, str::to_owned, str::to_owned)
}
