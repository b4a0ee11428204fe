//! The optimizer and the HLSL legalizer. Both rewrite a [`Module`] in place.
//!
//! Start at `pipeline.rs`, which orders the passes. `passes/` has one file for each, and `ir/` the questions that
//! they ask of a module.
//!
//! Between passes a function is in SSA form, with structured control flow and its blocks in structured order; debug
//! builds verify that. Each pass takes time in line with the function's size, and stops at a budget rather than grow it
//! without bound. An instruction that the optimizer does not know may do anything.

mod ir;
mod passes;
mod pipeline;

use glasswing_base::Diagnostics;
use glasswing_spirv::{Capability, Module};

pub mod codes {
    glasswing_base::codes! {
        UNRESOLVED_RESOURCE = "E0901", "a resource is chosen at run time in a way that SPIR-V cannot express";
        NOT_AN_INPUT = "E0902", "a value that is interpolated anew is not an input of the shader";
        WRONG_MEMORY = "E0903", "an object that is passed by reference lies in memory that does not allow its use";
        UNSET_RESOURCE = "W0901", "a buffer is used before it is given a value";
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
    /// DXC's `-Od`: only what makes the module valid, so that a debugger finds the source's functions and variables.
    Legality,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub goal: Goal,
    /// Keeps resources that no code uses, as glslc's `-fpreserve-bindings` does.
    pub keep_bindings: bool,
    /// Keeps inputs that no code uses, as DXC's `-fspv-preserve-interface` does.
    pub keep_interface: bool,
    /// Keeps arrays of arrays of resources, for a module that is not for Vulkan.
    pub keep_nested_arrays: bool,
}

/// What the source asks for by name, through inline SPIR-V. It stays even if no instruction seems to need it.
#[derive(Clone, Debug, Default)]
pub struct Requested {
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<String>,
}

/// Makes the module smaller and faster.
pub fn optimize(module: &mut Module, options: &Options, requested: &Requested) {
    if options.goal != Goal::Legality {
        pipeline::run(module, options, requested, None);
    }
}

/// As [`optimize`], for a module from HLSL: it also traces resources and references to their variables.
///
/// An error's span starts at the `location` that the emitter gave to the instruction, if it gave one.
pub fn legalize(module: &mut Module, options: &Options, requested: &Requested, diagnostics: &mut Diagnostics) {
    pipeline::run(module, options, requested, Some(diagnostics));
}
