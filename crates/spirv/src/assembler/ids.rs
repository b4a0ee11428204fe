//! The numbers of ids, and what a listing's comments say of them and of the header.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::Tokens;
use crate::Version;

#[derive(Default)]
pub(super) struct Ids<'a> {
    numbers: FxHashMap<&'a str, u32>,
    /// The numbers that the text has chosen, which new names must avoid.
    reserved: FxHashSet<u32>,
    last_given: u32,
    highest: u32,
}

impl<'a> Ids<'a> {
    /// Lets each `%12` keep its number.
    pub fn keep_numbers(&mut self, text: &'a str) {
        for name in Tokens::new(text).filter_map(|token| token.text.strip_prefix('%')) {
            if let Ok(number) = name.parse() {
                self.reserve(name, number);
            }
        }
    }

    /// Lets each name in an `; Ids: %main=4` comment keep its number.
    pub fn restore_names(&mut self, text: &'a str) {
        let comments = text.lines().rev().map(str::trim).take_while(|line| line.is_empty() || line.starts_with(';'));
        for pair in comments.filter_map(|line| line.strip_prefix("; Ids:")).flat_map(str::split_whitespace) {
            if let Some((name, Ok(number))) =
                pair.trim_start_matches('%').split_once('=').map(|(name, it)| (name, it.parse()))
            {
                self.reserve(name, number);
            }
        }
    }

    fn reserve(&mut self, name: &'a str, number: u32) {
        if (1..u32::MAX).contains(&number) && !self.numbers.contains_key(name) && self.reserved.insert(number) {
            self.numbers.insert(name, number);
        }
    }

    /// The number of the id called `name`. New names count up from 1.
    pub fn number(&mut self, name: &'a str) -> u32 {
        let number = *self.numbers.entry(name).or_insert_with(|| {
            self.last_given = (self.last_given + 1..).find(|number| !self.reserved.contains(number)).unwrap_or(0);
            self.last_given
        });
        self.highest = self.highest.max(number);
        number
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
