//! The numbers of ids, and what a listing's comments say of them and of the header.

use rustc_hash::FxHashMap;

use super::tokens::Tokens;
use crate::Version;

/// SPIR-V's limit on ids, which here bounds the time for names.
pub(super) const MAX_NAMES: usize = 0x3f_ffff;

#[derive(Default)]
pub(super) struct Ids<'a> {
    keeps_numbers: bool,
    names: FxHashMap<&'a str, u32>,
    /// The numbers that the text has chosen, which new names must avoid. It is sorted.
    reserved: Vec<u32>,
    last_given: u32,
    highest: u32,
}

/// The bound, which is one more, must be a word too.
fn as_number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|number| (1..u32::MAX).contains(number))
}

impl<'a> Ids<'a> {
    /// Lets each `%12` keep its number.
    pub fn keep_numbers(&mut self, text: &'a str) {
        self.keeps_numbers = true;
        self.reserved.extend(Tokens::new(text).filter_map(|token| as_number(token.text.strip_prefix('%')?)));
        self.reserved.sort_unstable();
    }

    /// Lets each name in an `; Ids: %main=4` comment keep its number, unless another id has that.
    pub fn restore_names(&mut self, text: &'a str) {
        let comments = text.lines().rev().map(str::trim).take_while(|line| line.is_empty() || line.starts_with(';'));
        let pairs = comments.filter_map(|line| line.strip_prefix("; Ids:")).flat_map(str::split_whitespace);
        let mut stated: Vec<(u32, &str)> = pairs
            .filter_map(|pair| pair.strip_prefix('%')?.split_once('='))
            .filter_map(|(name, number)| Some((as_number(number)?, name)))
            .take(MAX_NAMES)
            .collect();
        stated.sort_unstable();
        stated.dedup_by_key(|&mut (number, _)| number);
        stated.retain(|(number, _)| self.reserved.binary_search(number).is_err());
        self.names.extend(stated.iter().map(|&(number, name)| (name, number)));
        self.reserved.extend(stated.iter().map(|&(number, _)| number));
        self.reserved.sort_unstable();
    }

    /// The number of the id called `name`, unless there are too many names. New names count up from 1.
    pub fn number(&mut self, name: &'a str) -> Option<u32> {
        let number = as_number(name).filter(|_| self.keeps_numbers).unwrap_or_else(|| {
            *self.names.entry(name).or_insert_with(|| {
                let is_free = |number: &u32| self.reserved.binary_search(number).is_err();
                self.last_given = (self.last_given + 1..).find(is_free).unwrap_or(0);
                self.last_given
            })
        });
        self.highest = self.highest.max(number);
        (self.names.len() <= MAX_NAMES).then_some(number)
    }

    pub fn bound(&self) -> u32 {
        self.highest + 1
    }
}

/// The comments at the top of a listing.
pub(super) struct Header<'a>(pub &'a str);

impl Header<'_> {
    fn field(&self, name: &str) -> Option<&str> {
        let comments = self.0.lines().map(str::trim).take_while(|line| line.is_empty() || line.starts_with(';'));
        comments.filter_map(|line| line.strip_prefix("; ")?.strip_prefix(name)?.strip_prefix(": ")).next()
    }

    pub fn version(&self) -> Option<Version> {
        let (major, minor) = self.field("Version")?.split_once('.')?;
        Some(Version::new(major.parse().ok()?, minor.parse().ok()?))
    }

    pub fn generator(&self) -> Option<u32> {
        let (tool, version) = self.field("Generator")?.split_once("; ")?;
        Some(u32::from(tool.parse::<u16>().ok()?) << 16 | u32::from(version.parse::<u16>().ok()?))
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        self.field(name)?.parse().ok()
    }
}
