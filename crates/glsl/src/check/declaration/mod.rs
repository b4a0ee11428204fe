//! Declarations: their qualifiers and types, and the variables, blocks and functions that they make.

mod block;
mod block_layout;
mod function;
mod generic;
mod initializer;
mod interface;
mod layout_check;
mod layout_names;
mod modes;
mod precision;
mod qualifier;
mod redeclare;
mod slots;
mod types;
mod variable;
mod vertex_arrays;

pub use function::Prototype;
pub use modes::Defaults;
pub use precision::Precisions;
pub use slots::Interface;
pub use types::TypeCache;
