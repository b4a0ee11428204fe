//! The forms in which modules and dependencies are written.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

pub use glasswing_compat::depfile::{make_rule, make_word};
pub use glasswing_compat::flags::is_identifier;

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
