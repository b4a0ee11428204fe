//! The GLSL and ESSL front end.

use glasswing_base::{Diagnostics, Span};
use glasswing_lang::Limits;
use glasswing_preprocess::Preprocessor;
use glasswing_tree::Unit;

pub mod code {
    glasswing_base::codes! {
        SYNTAX = "E0301", "the text does not follow the grammar";
    }
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub limits: &'a Limits,
    /// The function that is the entry point in the source.
    pub source_entry_point: &'a str,
    /// The name that the entry point gets in the module.
    pub entry_point: &'a str,
    /// Bindings will be given out later, so a resource may lack one.
    pub auto_bindings: bool,
    /// Locations will be given out later, so an input, an output or a uniform may lack one.
    pub auto_locations: bool,
    /// Keep declarations and scopes in the tree, for NonSemantic debug information.
    pub debug_declarations: bool,
    /// Sets and bindings may take any 31-bit value.
    pub large_bindings: bool,
    /// The unit is compiled alone, without an entry point.
    pub no_link: bool,
}

impl<'a> Options<'a> {
    pub fn new(limits: &'a Limits) -> Self {
        Options {
            limits,
            source_entry_point: "main",
            entry_point: "main",
            auto_bindings: false,
            auto_locations: false,
            debug_declarations: false,
            large_bindings: false,
            no_link: false,
        }
    }
}

/// Parses and checks all that `source` yields, and adds it to `unit`.
pub fn parse(_: &mut Unit, _: &mut Preprocessor<'_>, _: &Options<'_>, diagnostics: &mut Diagnostics) {
    diagnostics.error(code::SYNTAX, Span::NONE, "the GLSL front end is not built yet");
}
