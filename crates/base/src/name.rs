//! Interned identifiers and strings.

use std::hash::BuildHasher;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::mix;

crate::handle! {
    /// A string in [`Names`]. Handles are dense, so a vector can serve as a map from names.
    pub struct Name;
}

impl Name {
    /// The empty string, which stands for "no name".
    pub const EMPTY: Name = Name::at(0);
}

/// The strings of one unit, stored end to end. `names[name]` gives the text.
#[derive(Clone, Debug)]
pub struct Names {
    text: String,
    /// Name `i` is `text[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<u32>,
    /// Each name with its [`key`].
    table: HashTable<(u64, Name)>,
}

impl Default for Names {
    fn default() -> Self {
        let mut bounds = Vec::with_capacity(128);
        bounds.push(0);
        let mut names = Self { text: String::with_capacity(1024), bounds, table: HashTable::with_capacity(100) };
        names.intern("");
        names
    }
}

impl Names {
    #[inline(always)]
    pub fn intern(&mut self, text: &str) -> Name {
        let key = key(text.as_bytes());
        self.find(key, text).unwrap_or_else(|| self.add(key, text))
    }

    /// The name for `text`, if it has been interned.
    pub fn get(&self, text: &str) -> Option<Name> {
        self.find(key(text.as_bytes()), text)
    }

    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline(always)]
    fn find(&self, key: u64, text: &str) -> Option<Name> {
        let entry = match text.len() {
            ..=SHORT => self.table.find(mix(key), move |entry| entry.0 == key),
            _ => self.table.find(mix(key), |entry| entry.0 == key && self[entry.1] == *text),
        };
        entry.map(|entry| entry.1)
    }

    #[inline(never)]
    fn add(&mut self, key: u64, text: &str) -> Name {
        let name = Name::at(self.count());
        self.text.push_str(text);
        self.bounds.push(self.text.len() as u32);
        self.table.insert_unique(mix(key), (key, name), |entry| mix(entry.0));
        name
    }
}

impl Index<Name> for Names {
    type Output = str;

    #[inline]
    fn index(&self, name: Name) -> &str {
        &self.text[self.bounds[name.index()] as usize..self.bounds[name.index() + 1] as usize]
    }
}

/// The longest text that its key spells out.
const SHORT: usize = 7;

/// The bytes and the length of a short text, so that equal keys mean equal texts. A longer one has a hash instead.
#[inline(always)]
fn key(bytes: &[u8]) -> u64 {
    let length = bytes.len() as u64;
    let spelling = match *bytes {
        _ if bytes.len() > SHORT => return FxBuildHasher.hash_one(bytes) | 1 << 63,
        // Where there are fewer than seven, some bytes are taken twice.
        [a, b, c, d, ..] => {
            let last = bytes.last_chunk().map_or(0, |&chunk| u32::from_le_bytes(chunk) >> 8);
            u64::from(u32::from_le_bytes([a, b, c, d])) | u64::from(last) << 32
        }
        [first, ..] => u32::from_le_bytes([first, bytes[bytes.len() / 2], bytes[bytes.len() - 1], 0]).into(),
        [] => 0,
    };
    spelling | length << 56
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_texts_share_a_name() {
        let mut names = Names::default();
        let all: Vec<_> = (0..1000).map(|i| names.intern(&format!("n{i}"))).collect();
        assert_eq!(names.intern("n7"), all[7]);
        assert_eq!(&names[all[999]], "n999");
        assert_eq!(names.get(""), Some(Name::EMPTY));
        assert_eq!(names.get("absent"), None);
    }

    #[test]
    fn every_byte_and_the_length_tell_names_apart() {
        let mut names = Names::default();
        for length in 1..=10 {
            for bits in 0..1u32 << length {
                let text: String = (0..length).map(|bit| if bits >> bit & 1 == 0 { '\0' } else { 'a' }).collect();
                assert_eq!(names.get(&text), None);
                let name = names.intern(&text);
                assert_eq!(names[name], text);
            }
        }
    }
}
