//! The last step of the HLSL front end: from a checked program to the typed tree.
//!
//! Lowering knows layouts, bindings, semantics, the wrappers of entry points, and flattening. It looks no name up and
//! chooses no overload. What it refuses is what Vulkan cannot express; whatever is built from such a part has the error
//! type, and causes no more errors. Under glslang's conventions the nodes are shaped as glslang's `-i` shows them.
//!
//! HLSL's `floatRxC` is the tree's matrix of R columns and C rows. So `mul` swaps its operands, and `row_major` is
//! SPIR-V's `ColMajor`. The checker's types and ids are written `hlsl::...`; all others are the tree's.
//!
//! Start with `lowerer.rs`, then `expression/walk.rs`.

/// Reports an error whose message is a format string. It is a macro so that the message may borrow from the unit.
macro_rules! error {
    ($this:expr, $code:ident, $span:expr, $($message:tt)+) => {{
        let (span, message) = ($span, format!($($message)+));
        $this.diagnostics.error(glasswing_hlsl_check::code::$code, span, message)
    }};
}

macro_rules! warning {
    ($this:expr, $code:ident, $span:expr, $($message:tt)+) => {{
        let (span, message) = ($span, format!($($message)+));
        $this.diagnostics.warning(glasswing_hlsl_check::code::$code, span, message);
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

mod declare;
mod entry;
mod expression;
mod intrinsics;
mod lowerer;
mod options;
mod roots;
mod statement;
mod types;

use glasswing_base::Diagnostics;
use glasswing_hlsl_check::{self as hlsl, Program, Rules};
use glasswing_tree::Unit;

pub use declare::Bindings;
use lowerer::Lowerer;
pub use options::*;
pub use roots::{Roots, find_entry_point, library_roots};

/// A program with all that lowering it needs. Each entry point of a library is lowered from the same one.
pub struct Job<'a> {
    pub program: &'a Program,
    pub rules: &'a Rules,
    pub options: &'a Options,
    pub bindings: &'a mut Bindings,
}

/// Fills `unit`, whose stage and `entry_point_name` are already set.
pub fn lower(job: Job<'_>, roots: &Roots, unit: &mut Unit, diagnostics: &mut Diagnostics) {
    Lowerer::new(job, unit, diagnostics).lower(roots);
}
