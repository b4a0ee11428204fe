//! Turns a linked unit into a SPIR-V module.
//!
//! Everything is a method of one [`Emitter`]. Those in `builder` deal in ids and know nothing of the tree; the others
//! walk the tree. The instructions of each function, and their order, are those of glslang's unoptimized code.
//! Start reading at [`emit`].

mod access;
mod builder;
mod builtin;
mod debug;
mod decorations;
mod emitter;
mod entry_point;
mod expression;
mod functions;
mod heap;
mod limits;
mod memory;
mod narrow_types;
mod odd_matrices;
mod options;
mod rules;
mod statements;
mod storage;
mod types;
mod variables;

use glasswing_base::{Diagnostics, Span};
use glasswing_spirv::{Capability, MemoryModel, Module};
use glasswing_tree::{ModeFlags, Unit};

use emitter::Emitter;

pub use options::{Options, PathPrefix};
pub use rules::check_legalized;

/// The codes of this crate's diagnostics.
pub mod code {
    glasswing_base::codes! {
        NO_SPIRV_FORM = "E0801", "something has no form in SPIR-V";
        TOO_LARGE = "E0802", "the module would pass a limit on its size";
        FORBIDDEN_BY_TARGET = "E0803", "the shader asks for what the target API forbids";
        CONSTANT_ID_IGNORED = "W0801", "a constant that is computed from others cannot have a `constant_id`";
    }
}

/// Emits the functions in `unit.items` and the variables in `unit.globals`. The unit must be free of errors.
pub fn emit(unit: &Unit, options: &Options, diagnostics: &mut Diagnostics) -> Option<Module> {
    let is_stated = unit.modes.has(ModeFlags::VULKAN_MEMORY_MODEL);
    emit_for(unit, options, if is_stated { MemoryModel::Vulkan } else { MemoryModel::GLSL450 }, diagnostics)
}

fn emit_for(unit: &Unit, options: &Options, model: MemoryModel, diagnostics: &mut Diagnostics) -> Option<Module> {
    let (errors, reported) = (diagnostics.error_count(), diagnostics.as_slice().len());
    let mut emitter = Emitter::new(unit, options, model, diagnostics);
    emitter.glsl_set();
    emitter.begin_debug();
    emitter.emit_functions();
    emitter.is_past_code = true;
    for &global in &unit.globals {
        emitter.variable(global);
    }
    // A barrier or an atomic operation turned out to need Vulkan's model, which forbids that decoration.
    if emitter.has_coherent_decoration && emitter.module.has_capability(Capability::VulkanMemoryModel) {
        diagnostics.truncate(reported);
        return emit_for(unit, options, MemoryModel::Vulkan, diagnostics);
    }
    emitter.decorate_counters();
    emitter.emit_header();
    emitter.finish_debug();
    emitter.forget_dropped();
    emitter.turn_odd_matrices_into_arrays();
    emitter.check_interface();
    emitter.check_scopes_in_stage();
    emitter.require_narrow_arithmetic();
    emitter.check_version();
    emitter.within(limits::IDS, emitter.module.bound() as usize);
    if emitter.diagnostics.error_count() == errors && emitter.module.lacks_an_operand() {
        emitter.unsupported(Span::NONE, "the use of an expression without a value");
    }
    (emitter.diagnostics.error_count() == errors).then_some(emitter.module)
}
