//! What declarations add to the unit.

mod aliases;
mod blocks;
mod functions;
mod inline_spirv;
mod resources;
mod standard;
mod structs;
mod variables;

use glasswing_base::{Name, Span};

pub use self::functions::{Functions, Parameter, Signature};
pub use self::resources::{BufferKind, Resources};
pub use self::structs::Structs;
use crate::syntax::{Notes, TypeName};

/// A variable, a member, a parameter or a function's result, as the source states it.
#[derive(Clone, Copy, Debug)]
pub struct Declared {
    pub name: Name,
    pub span: Span,
    pub type_name: TypeName,
    pub notes: Notes,
}
