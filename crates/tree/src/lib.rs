//! The typed tree that front ends build, the linker merges and the emitter reads.
//!
//! A [`Unit`] owns every arena. Nodes are never shared, because qualifiers belong to each use.
//! Nothing here depends on a syntax.
//!
//! Start reading at [`Unit`], then [`NodeKind`] and [`Type`]; `build` makes the typed nodes.

mod build;
mod built_in;
mod default_value;
mod intrinsics;
pub mod layout;
mod layout_qualifier;
mod mangle;
mod modes;
mod node;
mod op;
mod qualifier;
mod spell;
mod symbol;
mod types;
mod unit;
mod value;

pub use build::{common_scalar, converts_implicitly, has_arithmetic, has_explicit_types};
pub use built_in::{BuiltIn, BuiltInNeeds};
pub use intrinsics::*;
pub use layout_qualifier::*;
pub use mangle::mangled_name;
pub use modes::*;
pub use node::*;
pub use op::*;
pub use qualifier::*;
pub use symbol::*;
pub use types::*;
pub use unit::Unit;
pub use value::{Value, Values};
