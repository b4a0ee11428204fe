//! Interned identifiers and strings.

use std::hash::BuildHasher;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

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
    table: HashTable<Name>,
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
    pub fn intern(&mut self, text: &str) -> Name {
        let hash = hash(text.as_bytes());
        if let Some(name) = self.find(hash, text) {
            return name;
        }
        let name = Name::at(self.count());
        self.text.push_str(text);
        self.bounds.push(self.text.len() as u32);
        self.table.insert_unique(hash, name, |&name| self::hash(bytes(&self.text, &self.bounds, name)));
        name
    }

    /// The name for `text`, if it has been interned.
    pub fn get(&self, text: &str) -> Option<Name> {
        self.find(hash(text.as_bytes()), text)
    }

    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    fn find(&self, hash: u64, text: &str) -> Option<Name> {
        self.table.find(hash, |&name| bytes(&self.text, &self.bounds, name) == text.as_bytes()).copied()
    }
}

impl Index<Name> for Names {
    type Output = str;

    #[inline]
    fn index(&self, name: Name) -> &str {
        &self.text[self.bounds[name.index()] as usize..self.bounds[name.index() + 1] as usize]
    }
}

fn hash(bytes: &[u8]) -> u64 {
    FxBuildHasher.hash_one(bytes)
}

fn bytes<'a>(text: &'a str, bounds: &[u32], name: Name) -> &'a [u8] {
    &text.as_bytes()[bounds[name.index()] as usize..bounds[name.index() + 1] as usize]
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
}
