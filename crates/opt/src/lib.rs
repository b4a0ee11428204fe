//! The optimizer and the HLSL legalizer. Both rewrite a [`Module`] in place.

mod ir;
mod passes;
mod pipeline;

use glasswing_base::Diagnostics;
use glasswing_spirv::Module;

pub mod codes {
    glasswing_base::codes! {
        UNRESOLVED_RESOURCE = "E0901", "a resource is chosen at run time in a way that SPIR-V cannot express";
        NOT_AN_INPUT = "E0902", "a value that is interpolated anew is not an input of the shader";
    }
}

/// What the optimizer favours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// `-O`.
    #[default]
    Speed,
    /// `-Os`.
    Size,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub goal: Goal,
    /// Keeps resources that no code uses, as glslc's `-fpreserve-bindings` does.
    pub keep_bindings: bool,
}

/// Makes the module smaller and faster.
pub fn optimize(module: &mut Module, options: &Options) {
    pipeline::run(module, options, None);
}

/// As [`optimize`], for a module from HLSL: it also moves resources out of locals, structs and parameters.
///
/// An error's span starts at the `location` that the emitter gave to the instruction, if it gave one.
pub fn legalize(module: &mut Module, options: &Options, diagnostics: &mut Diagnostics) {
    pipeline::run(module, options, Some(diagnostics));
}
