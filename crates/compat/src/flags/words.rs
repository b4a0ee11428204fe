//! The arguments that are still to be read.

use std::ffi::OsString;
use std::path::PathBuf;

pub struct Words<'a> {
    list: &'a [OsString],
    /// The flag that is being read, as its table spells it.
    flag: &'static str,
    /// Its value, if that is attached to it and has not been taken yet.
    attached: Option<String>,
}

impl<'a> Words<'a> {
    pub fn new(list: &'a [OsString]) -> Self {
        Words { list, flag: "", attached: None }
    }

    pub(super) fn begin_flag(&mut self, flag: &'static str, attached: Option<String>) {
        self.flag = flag.trim_end_matches('=');
        self.attached = attached;
    }

    pub fn flag(&self) -> &'static str {
        self.flag
    }

    #[expect(clippy::should_implement_trait, reason = "flags take their values from between the steps of a loop")]
    pub fn next(&mut self) -> Option<&'a OsString> {
        self.list.split_off_first()
    }

    pub fn peek(&self) -> Option<&'a OsString> {
        self.list.first()
    }

    pub fn path(&mut self) -> Result<PathBuf, String> {
        let value = self.attached.take().map(PathBuf::from).or_else(|| self.next().map(PathBuf::from));
        value.ok_or_else(|| format!("{}: a value must follow", self.flag))
    }

    pub fn text(&mut self) -> Result<String, String> {
        Ok(self.path()?.to_string_lossy().into_owned())
    }

    /// A value that `read` must make sense of. `expected` describes those that it does.
    pub fn parse<T>(&mut self, expected: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T, String> {
        let text = self.text()?;
        read(&text).ok_or_else(|| self.invalid(&text, expected))
    }

    pub fn number(&mut self) -> Result<u32, String> {
        self.parse("a number", |text| text.parse().ok())
    }

    /// What one of some names stands for.
    pub fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T, String> {
        let text = self.text()?;
        let chosen = choices.iter().find(|(name, _)| *name == text).map(|&(_, value)| value);
        chosen.ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
            self.invalid(&text, &names.join(" or "))
        })
    }

    /// Takes the next argument if `read` makes sense of it.
    pub fn optional<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let value = read(self.peek()?.to_str()?)?;
        self.next();
        Some(value)
    }

    /// Takes each `NAME NUMBER NUMBER` that follows.
    pub fn triples(&mut self) -> Vec<String> {
        let is_number = |word: &OsString| word.to_str().is_some_and(|word| word.parse::<u32>().is_ok());
        let is_triple = |[name, first, second]: &&[OsString; 3]| {
            !name.to_string_lossy().starts_with('-') && is_number(first) && is_number(second)
        };
        let (taken, rest) = self.list.split_at(self.list.as_chunks().0.iter().take_while(is_triple).count() * 3);
        self.list = rest;
        taken.iter().map(|word| word.to_string_lossy().into_owned()).collect()
    }

    pub fn invalid(&self, value: &str, expected: &str) -> String {
        format!("{}: expected {expected}, not `{}`", self.flag, glasswing_driver::printable(value))
    }
}
