//! The GLSL and ESSL front end.
//!
//! It works in one pass. The [parser](parser) knows the grammar, and hands each construct to the [checker](check),
//! which applies the language's rules and builds the typed tree. After an error both go on: whatever is built from
//! a faulty part has the error type, and causes no more errors.
//!
//! What depends on a version or an extension is a row of `keywords` or `features`. Start reading at [`parse`].

/// Reports an error whose message is a format string. It is a macro so that the message may borrow from the unit.
macro_rules! error {
    ($checker:expr, $code:ident, $span:expr, $($message:tt)+) => {{
        let (span, message) = ($span, format!($($message)+));
        $checker.diagnostics.error($crate::code::$code, span, message)
    }};
}

mod check;
pub mod code;
mod features;
mod keywords;
mod parser;
mod syntax;
pub mod vocabulary;

use glasswing_base::Diagnostics;
use glasswing_base::index::Index;
use glasswing_lang::Limits;
use glasswing_preprocess::{MissingBrace, Preprocessor};
use glasswing_tree::Unit;

/// What the front end must know of the other steps' settings. It has none of its own.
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
    /// Gives an index too.
    pub indexes: bool,
    /// The braces to assume; see [`Outcome::lacks_braces`].
    pub missing_braces: &'a [MissingBrace],
}

/// What [`parse`] learns beside the tree.
pub struct Outcome {
    /// The text ended inside braces. One pass cannot tell where they belong, but a second can be told.
    pub lacks_braces: bool,
    pub index: Option<Index>,
}

/// Parses and checks all that `source` yields, and adds it to `unit`.
pub fn parse(
    unit: &mut Unit,
    source: &mut Preprocessor<'_>,
    options: &Options<'_>,
    diagnostics: &mut Diagnostics,
) -> Outcome {
    let mut checker = check::Checker::new(unit, *options, diagnostics);
    if options.indexes {
        checker.start_recording();
    }
    parser::Parser::new(source, checker, options.missing_braces).translation_unit()
}
