//! The tree as text, in the form of glslang's `-i`.

mod header;
mod nodes;
mod types;

use glasswing_tree::Unit;

pub use self::types::append_type;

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

/// Appends the dump of a linked program.
pub fn dump_stages(stages: &[Unit], out: &mut String) {
    stages.iter().for_each(|unit| dump(unit, out));
    out.push('\n');
}
