//! The tree as text, in the form of glslang's `-i`.

use std::fmt::Write;

use crate::Unit;

/// Appends the dump of a unit, from `Shader version:` to the last linker object.
pub fn dump(unit: &Unit, out: &mut String) {
    let _ = writeln!(out, "Shader version: {}", unit.dialect.version);
}
