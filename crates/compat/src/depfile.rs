//! Rules that name a shader's dependencies.

use std::path::Path;

/// A path as Make and Ninja read it back.
pub fn make_word(path: &Path) -> Result<String, String> {
    let mut word = String::new();
    // Windows takes either slash, and a backslash would escape a space or a `#` after it.
    let with_slashes = |character| if std::path::is_separator(character) { '/' } else { character };
    for character in path.to_string_lossy().chars().map(with_slashes) {
        match character {
            '\n' | '\r' => return Err(format!("a depfile cannot name {path:?}, which holds a line break")),
            ' ' | '\t' => {
                let backslashes = word.len() - word.trim_end_matches('\\').len();
                word.extend(std::iter::repeat_n('\\', backslashes + 1));
            }
            '#' => word.push('\\'),
            ':' if !cfg!(windows) => word.push('\\'),
            '$' => word.push('$'),
            _ => {}
        }
        word.push(character);
    }
    Ok(word)
}

/// One rule of a depfile. `target` is already a word of Make's.
pub fn make_rule<'a>(target: &str, sources: impl IntoIterator<Item = &'a Path>) -> Result<String, String> {
    let mut rule = format!("{target}:");
    for source in sources {
        rule.extend([" ", &make_word(source)?]);
    }
    Ok(rule + "\n")
}
