//! The HLSL front end: parser, checks, flattening and entry point wrappers.
//!
//! It works in one pass over the preprocessed tokens, which it keeps so that methods and templates can be read later
//! than they stand. After an error it goes on: whatever is built from a faulty part has the error type, and causes
//! no more errors.
//!
//! HLSL's `floatRxC` is the tree's matrix of R columns and C rows. So `mul` swaps its operands, and `row_major` is
//! SPIR-V's `ColMajor`.

/// Reports an error whose message is a format string. It is a macro so that the message may borrow from the unit.
macro_rules! error {
    ($this:expr, $code:ident, $span:expr, $($message:tt)+) => {{
        let (span, message) = ($span, format!($($message)+));
        $this.diagnostics.error($crate::code::$code, span, message)
    }};
}

macro_rules! warning {
    ($this:expr, $code:ident, $span:expr, $($message:tt)+) => {{
        let (span, message) = ($span, format!($($message)+));
        $this.diagnostics.warning($crate::code::$code, span, message);
    }};
}

/// Reports an error, and gives a node that stands for it.
macro_rules! faulty {
    ($this:expr, $code:ident, $span:expr, $($message:tt)+) => {{
        let span = $span;
        error!($this, $code, span, $($message)+);
        $this.unit.add_error(span)
    }};
}

pub mod code;
mod declare;
mod dxc;
mod entry;
mod expression;
mod intrinsics;
mod options;
mod scope;
mod syntax;
mod translator;
mod words;

use glasswing_base::Diagnostics;
use glasswing_preprocess::Preprocessor;
use glasswing_tree::Unit;

pub use options::*;
use translator::Translator;

/// Reads one HLSL text into `unit`, whose `entry_point_name` is already set.
pub fn parse(unit: &mut Unit, source: &mut Preprocessor<'_>, options: &Options, diagnostics: &mut Diagnostics) {
    let mut translator = Translator::new(unit, options, diagnostics);
    translator.read_tokens(source);
    translator.begin();
    translator.translation_unit();
    translator.finish();
}

/// The name and the stage of each function with `[shader("...")]`. Nothing else of the text is checked.
pub fn library_entry_points(
    unit: &mut Unit,
    source: &mut Preprocessor<'_>,
    diagnostics: &mut Diagnostics,
) -> Vec<(String, glasswing_lang::Stage)> {
    let options = Options::default();
    let mut translator = Translator::new(unit, &options, diagnostics);
    translator.read_tokens(source);
    translator.library_entry_points()
}
