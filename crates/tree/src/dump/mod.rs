//! The tree as text, in the form of glslang's `-i`.

mod header;
mod mangle;
mod nodes;
mod types;

pub use mangle::mangled_name;
pub use types::describe_type;

use crate::Unit;

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt(&mut *$out, format_args!($($format)*));
    }};
}
use put;

/// Appends the dump of a unit, from `Shader version:` to the last linker object.
pub fn dump(unit: &Unit, out: &mut String) {
    header::write_header(unit, out);
    nodes::write_tree(unit, out);
}
