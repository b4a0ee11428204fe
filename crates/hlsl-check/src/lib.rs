//! The second step of the HLSL front end: from a syntax tree to a checked [`Program`].
//!
//! The checker knows HLSL's own types, scopes, overloads, templates, constants and intrinsics. It knows no token, no
//! binding and no SPIR-V. In its result every name is resolved, every template is instantiated, and every implicit
//! conversion is a node. It gives a program even after errors; what was faulty is left out.
//!
//! A function that can fail reports the error and returns `Failed`. While a template's signature is only being tried,
//! the report goes nowhere, and the candidate drops out.
//!
//! Start with `program.rs` for the result, and `checker.rs` for the work.

/// Reports an error whose message is a format string. It is a macro so that the message may borrow from the checker.
macro_rules! error {
    ($this:expr, $code:ident, $span:expr, $($message:tt)+) => {{
        let (span, message) = ($span, format!($($message)+));
        $this.error($crate::code::$code, span, message)
    }};
}

/// Reports an error, and gives `Err(Failed)`.
macro_rules! fail {
    ($($arguments:tt)+) => {{
        error!($($arguments)+);
        Err($crate::checker::Failed)
    }};
}

macro_rules! warning {
    ($this:expr, $code:ident, $span:expr, $($message:tt)+) => {{
        let (span, message) = ($span, format!($($message)+));
        $this.warning($crate::code::$code, span, message);
    }};
}

mod checker;
pub mod code;
mod declare;
mod evaluate;
mod expression;
mod intrinsics;
mod names;
mod program;
mod record;
mod rules;
mod statement;
mod templates;
mod types;
mod value;
pub mod vocabulary;

use glasswing_base::index::Index;
use glasswing_base::{Diagnostics, Names};
use glasswing_hlsl_syntax::Tree;

pub use glasswing_hlsl_syntax::{BinaryOperator, LoopKind, MAX_ERRORS, MAX_NESTING, Modifiers, UnaryOperator};
pub use names::built_in_role;
pub use program::*;
pub use rules::{Conventions, Rules, Version};
pub use types::*;
pub use value::{Value, round_to_half};

/// Fills `index` too, if there is one.
pub fn check(
    tree: &Tree<'_>,
    rules: &Rules,
    names: &mut Names,
    diagnostics: &mut Diagnostics,
    index: Option<&mut Index>,
) -> Program {
    checker::Checker::new(tree, rules, names, diagnostics).translation_unit(index)
}
