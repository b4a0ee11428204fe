//! Options that rewrite a unit's tree between parsing and linking.

mod invert_y;
mod relaxed;
mod sampled_textures;
mod split_opaque;

use glasswing_base::Diagnostics;
use glasswing_tree::Unit;

use crate::{Mapping, Rewrites};

/// The unit must be free of errors.
pub fn rewrite(unit: &mut Unit, rewrites: &Rewrites, mapping: &Mapping, diagnostics: &mut Diagnostics) {
    let is_glsl = !unit.dialect.is_hlsl();
    if is_glsl && unit.dialect.is_relaxed_vulkan() {
        relaxed::relax(unit, &rewrites.blocks, mapping.auto_bindings, diagnostics);
        if diagnostics.has_errors() {
            return;
        }
    }
    // HLSL's entry point wrapper does this itself.
    if is_glsl && rewrites.invert_y {
        invert_y::invert_y(unit);
    }
    if rewrites.combine_textures {
        sampled_textures::combine_textures(unit);
    }
}
