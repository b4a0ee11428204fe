//! What a caller says about a shader from outside its text.

use std::fmt::Write;

use glasswing_lang::{ClientMacros, Profile};

/// Where one of several source strings starts in their joined text. Its lines count from 1.
#[derive(Clone, Debug)]
pub struct StringStart {
    pub offset: u32,
    /// Empty for a string that goes by its number.
    pub name: String,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// The version of a shader without `#version`.
    pub default_version: u16,
    /// Takes the place of the number in `#version`.
    pub version: Option<u16>,
    /// Takes the place of the profile in `#version`.
    pub profile: Option<Profile>,
    /// `version` and `profile` take the place of the whole line, with a warning if it says something else.
    pub is_forced: bool,
    /// Some errors are only warnings.
    pub relaxed_errors: bool,
    /// `#include` works without an `#extension` line.
    pub includes_enabled: bool,
    /// The operands of `##` are expanded first, as FXC does.
    pub expands_before_pasting: bool,
    /// `#line` has no effect.
    pub ignores_line_directives: bool,
    /// Text that is read before the shader; see [`Options::define`].
    pub preamble: String,
    /// In place of those that follow from the target.
    pub client_macros: Option<ClientMacros>,
    /// The strings after the first, if the text was given as several.
    pub later_strings: Vec<StringStart>,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            default_version: 100,
            version: None,
            profile: None,
            is_forced: false,
            relaxed_errors: false,
            includes_enabled: false,
            expands_before_pasting: false,
            ignores_line_directives: false,
            preamble: String::new(),
            client_macros: None,
            later_strings: Vec::new(),
        }
    }
}

impl Options {
    /// Defines a macro. Only the first line of the value counts, as with a C compiler.
    pub fn define(&mut self, name: &str, value: &str) {
        let _ = writeln!(self.preamble, "#define {} {}", first_line(name), first_line(value));
    }

    /// As [`Options::define`], in place of any earlier definition.
    pub fn redefine(&mut self, name: &str, value: &str) {
        if self.preamble.contains(&format!("#define {name} ")) {
            self.undefine(name);
        }
        self.define(name, value);
    }

    pub fn undefine(&mut self, name: &str) {
        let _ = writeln!(self.preamble, "#undef {}", first_line(name));
    }
}

fn first_line(text: &str) -> &str {
    text.split(['\n', '\r']).next().unwrap_or(text)
}
