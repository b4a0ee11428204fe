//! The built-in functions, variables and constants of GLSL and ESSL.
//!
//! They are declared in `data`, from which `xtask` generates flat tables. A built-in is *visible* in some versions,
//! stages and targets; elsewhere its name is free. Where it is visible, gates may still refuse it.
//!
//! Nothing is built at start-up, and a unit holds only the built-ins that it names. Start reading at [`Catalog`].

mod call;
mod catalog;
mod check;
#[rustfmt::skip]
mod generated;
mod listing;
mod parameter;
mod table;
mod variable;

use glasswing_base::Diagnostics;
use glasswing_lang::Limits;
use glasswing_tree::Unit;

pub use catalog::{BuiltinFunction, Catalog, Overload};
pub use listing::{Enabled, declarations, enabled, listing, names};
pub use parameter::Parameter;
pub use variable::{BuiltinVariable, nameless_block_member, require_member, require_variable, struct_type, variable};

/// The codes of this crate's diagnostics.
pub mod code {
    glasswing_base::codes! {
        BAD_ARGUMENT = "E0601", "an argument does not suit a built-in function";
        NOT_CONSTANT = "E0602", "an argument of a built-in function must be a constant";
        OUT_OF_RANGE = "E0603", "a constant argument of a built-in function is outside its range";
        WRONG_MEMORY = "E0604", "a built-in function cannot work on this kind of variable";
        WRONG_FORMAT = "E0605", "an image's format does not allow an atomic operation";
        BAD_SEMANTICS = "E0606", "memory semantics do not fit together, or do not fit the operation";
        NO_SUCH_LOCATION = "E0607", "no variable has the location that a ray tracing function names";
        MISMATCHED_TYPES = "E0608", "the types of a built-in function's arguments do not fit together";
    }
}

/// The unit being built, and what a built-in needs to know of it.
pub struct Site<'a> {
    pub unit: &'a mut Unit,
    pub limits: &'a Limits,
    pub diagnostics: &'a mut Diagnostics,
    /// Precision qualifiers have meaning: in ESSL, and for Vulkan.
    pub obeys_precision: bool,
}
