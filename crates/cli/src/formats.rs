//! The forms in which modules and dependencies are written.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

/// Little-endian, whatever the host.
pub fn binary(words: &[u32]) -> Cow<'_, [u8]> {
    match cfg!(target_endian = "little") {
        true => bytemuck::cast_slice(words).into(),
        false => words.iter().flat_map(|word| word.to_le_bytes()).collect(),
    }
}

/// `0x07230203,0x00010000,...` in lines of `width` words, with no end after the last.
pub fn hexadecimal(words: &[u32], width: usize, indent: &str) -> String {
    let mut text = String::with_capacity(words.len() * 12);
    for (index, word) in words.iter().enumerate() {
        let before = if index == 0 {
            ""
        } else if index % width == 0 {
            ",\n"
        } else {
            ","
        };
        let _ = write!(text, "{before}{}0x{word:08x}", if index % width == 0 { indent } else { "" });
    }
    text
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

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

/// `a.vert` and `spv` give `a.vert.spv`.
pub fn with_suffix(path: &Path, suffix: &str) -> std::path::PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(format!(".{suffix}"));
    name.into()
}

/// `1 error`, `2 errors`
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
