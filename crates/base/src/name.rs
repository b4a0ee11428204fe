//! Interned identifiers and strings.

use std::hash::BuildHasher;
use std::ops::{Index, Range};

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
    /// The [`key`] of each name.
    keys: Vec<u64>,
    /// A name is in the first free slot from the hash of its key on. Their number is a power of two, and half are free.
    slots: Vec<Option<Name>>,
}

impl Default for Names {
    fn default() -> Self {
        const ROOM: usize = 128;
        let mut names = Self {
            text: String::with_capacity(8 * ROOM),
            bounds: Vec::with_capacity(ROOM),
            keys: Vec::with_capacity(ROOM),
            slots: vec![None; 2 * ROOM],
        };
        names.bounds.push(0);
        names.intern("");
        names
    }
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Name {
        self.intern_part(text, 0..text.len())
    }

    /// Interns `text[part]`. It is quicker with the text around it, of which it can read several bytes at once.
    #[inline(always)]
    pub fn intern_part(&mut self, text: &str, part: Range<usize>) -> Name {
        let (bytes, length) = (&text.as_bytes()[part.start..], part.end - part.start);
        let key = key(bytes, length);
        self.find(key, &bytes[..length]).unwrap_or_else(|| self.add(key, &text[part]))
    }

    /// The name for `text`, if it has been interned.
    pub fn get(&self, text: &str) -> Option<Name> {
        self.find(key(text.as_bytes(), text.len()), text.as_bytes())
    }

    pub fn count(&self) -> usize {
        self.keys.len()
    }

    #[inline(always)]
    fn find(&self, key: u64, bytes: &[u8]) -> Option<Name> {
        let mut slot = mix(key) as usize;
        loop {
            let name = self.slots[slot & (self.slots.len() - 1)]?;
            if self.keys[name.index()] == key && (bytes.len() <= SHORT || self[name].as_bytes() == bytes) {
                return Some(name);
            }
            slot = slot.wrapping_add(1);
        }
    }

    #[inline(never)]
    fn add(&mut self, key: u64, text: &str) -> Name {
        let name = Name::at(self.count());
        self.text.push_str(text);
        self.bounds.push(self.text.len() as u32);
        self.keys.push(key);
        if 2 * self.count() > self.slots.len() {
            self.slots = vec![None; 4 * self.slots.len()];
            (0..name.index()).for_each(|index| self.place(Name::at(index)));
        }
        self.place(name);
        name
    }

    #[inline(always)]
    fn place(&mut self, name: Name) {
        let mask = self.slots.len() - 1;
        let mut slot = mix(self.keys[name.index()]) as usize & mask;
        while self.slots[slot].is_some() {
            slot = (slot + 1) & mask;
        }
        self.slots[slot] = Some(name);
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

/// For the first `length` of `bytes`. A short text has its bytes and its length, so that equal keys mean equal texts.
/// A longer one has a hash instead.
#[inline(always)]
fn key(bytes: &[u8], length: usize) -> u64 {
    let spelling = match bytes.first_chunk() {
        _ if length > SHORT => return FxBuildHasher.hash_one(&bytes[..length]) | 1 << 63,
        Some(&chunk) => u64::from_le_bytes(chunk) & ((1 << (8 * length)) - 1),
        None => bytes[..length].iter().rev().fold(0, |spelling, &byte| spelling << 8 | u64::from(byte)),
    };
    spelling | (length as u64) << 56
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
                assert_eq!(names.intern_part(&format!("-{text} and more"), 1..1 + length), name);
            }
        }
    }
}
