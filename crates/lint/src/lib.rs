//! Warnings about code that is legal but probably wrong.
//!
//! A warning that cries wolf gets switched off, so each of these reports only what holds on every path.
//! They read a unit and never change it. Each module is one warning; start reading at [`check`].

mod missing_return;
mod uninitialized;
mod unused;

use glasswing_base::Diagnostics;
use glasswing_tree::Unit;

/// The codes of this crate's diagnostics.
pub mod code {
    glasswing_base::codes! {
        UNINITIALIZED = "W0401", "a variable is read before anything has been written to it";
        MISSING_RETURN = "W0402", "a function can end without returning its value";
        UNUSED_VARIABLE = "W0403", "a local variable is never used";
    }
}

/// The unit must be free of errors.
pub fn check(unit: &Unit, diagnostics: &mut Diagnostics) {
    let mut reads = uninitialized::Reads::new(unit);
    for function in unit.functions.values().filter(|function| function.is_defined) {
        reads.check(function, diagnostics);
        missing_return::check(unit, function, diagnostics);
    }
    unused::check(unit, diagnostics);
}
