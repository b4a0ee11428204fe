//! Patterns for one line: plain text, with `...` for anything, `{{regex}}`, and `[[name]]` for one remembered word.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex_lite::{Regex, escape};

static SPECIAL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\.\.\.|\{\{.*?\}\}+|\[\[\w+\]\]|\s+").unwrap());

/// The word that each `[[name]]` stood for when it first matched.
#[derive(Default)]
pub struct Variables(HashMap<String, String>);

pub struct Pattern(Regex);

impl Pattern {
    pub fn new(text: &str, variables: &Variables) -> Result<Pattern, String> {
        // So that `Offset 1` does not match `Offset 16`, nor `%x` match `%x_0`.
        let boundary =
            |end: Option<char>| if end.is_some_and(|c| c.is_ascii_alphanumeric() || c == '_') { r"\b" } else { "" };
        let mut regex = boundary(text.chars().next()).to_owned();
        let mut plain_start = 0;
        for special in SPECIAL.find_iter(text) {
            regex += &escape(&text[plain_start..special.start()]);
            regex += &translate(special.as_str(), variables);
            plain_start = special.end();
        }
        regex += &escape(&text[plain_start..]);
        regex += boundary(text.chars().last());
        Regex::new(&regex).map(Pattern).map_err(|error| format!("the pattern is malformed: {error}"))
    }

    pub fn matches(&self, line: &str) -> bool {
        self.0.is_match(line)
    }

    /// Remembers the words that new variables stand for in a line that matches.
    pub fn bind(&self, line: &str, variables: &mut Variables) {
        let Some(captures) = self.0.captures(line) else { return };
        for name in self.0.capture_names().flatten() {
            variables.0.insert(name.to_owned(), captures[name].to_owned());
        }
    }
}

fn translate(special: &str, variables: &Variables) -> String {
    let inside = || &special[2..special.len() - 2];
    match special.as_bytes()[0] {
        b'.' => ".*".to_owned(),
        b'{' => format!("(?:{})", inside()),
        b'[' => match variables.0.get(inside()) {
            Some(word) => format!(r"{}\b", escape(word)),
            None => format!(r"(?<{}>%?\w+)", inside()),
        },
        _ => r"\s+".to_owned(),
    }
}
