//! Turns a linked unit into a SPIR-V module.
//!
//! Everything is a method of one [`Emitter`]. Those in `builder` deal in ids and know nothing of the tree; the others
//! walk the tree. The instructions of each function, and their order, are those of glslang's unoptimized code.

#![allow(dead_code)]

mod access;
mod builder;
mod builtin;
mod emitter;
mod expression;
mod memory;
mod options;
mod types;

use glasswing_base::{Diagnostics, Span};
use glasswing_spirv::Module;
use glasswing_tree::Unit;

use emitter::Emitter;
pub use options::Options;

/// The codes of this crate's diagnostics.
pub mod code {
    glasswing_base::codes! {
        NO_SPIRV_FORM = "E0801", "something has no form in SPIR-V";
    }
}

/// Emits the functions in `unit.items` and the variables in `unit.globals`. The unit must be free of errors.
pub fn emit(_unit: &Unit, _options: &Options, diagnostics: &mut Diagnostics) -> Option<Module> {
    diagnostics.error(code::NO_SPIRV_FORM, Span::NONE, "this build cannot write SPIR-V");
    None
}
