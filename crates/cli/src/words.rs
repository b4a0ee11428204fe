//! Reads the arguments of the compatible command lines, whose flags fit no parser library.

use std::ffi::OsString;
use std::path::PathBuf;

/// The arguments that are still to be read.
pub struct Words<'a> {
    list: &'a [OsString],
    /// The flag that is being read, for messages.
    pub flag: String,
}

impl<'a> Words<'a> {
    pub fn new(list: &'a [OsString]) -> Self {
        Words { list, flag: String::new() }
    }

    pub fn next(&mut self) -> Option<&'a OsString> {
        self.list.split_off_first()
    }

    pub fn path(&mut self) -> Result<PathBuf, String> {
        self.next().map(PathBuf::from).ok_or_else(|| format!("{}: a value must follow", self.flag))
    }

    pub fn text(&mut self) -> Result<String, String> {
        Ok(self.path()?.to_string_lossy().into_owned())
    }

    /// Takes the next argument if `read` makes sense of it.
    pub fn take<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let value = read(self.list.first()?.to_str()?)?;
        self.next();
        Some(value)
    }

    pub fn number(&mut self) -> Result<u32, String> {
        self.take(|text| text.parse().ok()).ok_or_else(|| format!("{}: a number must follow", self.flag))
    }

    /// Takes each `NAME NUMBER NUMBER` that follows.
    pub fn triples(&mut self) -> Vec<String> {
        let is_number = |word: &OsString| word.to_str().is_some_and(|word| word.parse::<u32>().is_ok());
        let is_triple =
            |it: &&[OsString]| !it[0].to_string_lossy().starts_with('-') && is_number(&it[1]) && is_number(&it[2]);
        let (taken, rest) = self.list.split_at(self.list.chunks_exact(3).take_while(is_triple).count() * 3);
        self.list = rest;
        taken.iter().map(|word| word.to_string_lossy().into_owned()).collect()
    }

    pub fn invalid(&self, value: &str, expected: &str) -> String {
        format!("{}: expected {expected}, not `{value}`", self.flag)
    }
}
