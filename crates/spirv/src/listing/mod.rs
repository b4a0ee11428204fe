//! Modules as text. A listing works on words, so it shows any module just as it is stored.

mod assembly;
mod comments;
mod names;
mod nesting;
mod operands;

pub use assembly::{Excerpt, IdStyle, Style, assembly, excerpt, instruction_starts, listing};

use crate::{Id, Kind, Module};

/// An id with a longer name is shown by its number alone, as each use would repeat the name.
pub const MAX_NAME: usize = 200;

/// The instruction set that `set` imports, if the grammar has it.
pub fn imported_set(module: &Module, set: u32) -> Option<Kind> {
    let name = module.operands_of(Id(set));
    Kind::of_import(&crate::decode_string(&name[..name.len().min(MAX_NAME / 4)]).0)
}

/// The string that `words` start with.
pub fn string(words: &[u32]) -> String {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Each bit of a mask, lowest first.
pub fn bits(mask: u32) -> impl Iterator<Item = u32> {
    (0..32).map(|bit| 1 << bit).filter(move |bit| mask & bit != 0)
}
