//! Operands that SPIR-V wants to be constants, and that HLSL may compute from parameters and loop counters.

use glasswing_spirv::{Class, InstId, Kind, Op, StorageClass, Version};

use crate::ir::{Ir, is_gather};

/// Whether `inst` is valid only once one of its operands is folded.
#[inline]
pub fn lacks_constant(ir: &Ir, inst: InstId) -> bool {
    let op = ir[inst].op;
    let is_common = op < Op::ImageSampleImplicitLod
        || (Op::ConvertFToU..=Op::FwidthCoarse).contains(&op)
        || (Op::Phi..=Op::Unreachable).contains(&op);
    !is_common && has_variable_operand(ir, inst)
}

fn has_variable_operand(ir: &Ir, inst: InstId) -> bool {
    let op = ir[inst].op;
    if let Some(offset) = ir.texel_offset(inst) {
        return if offset.is_variable { !is_gather(op) } else { !ir.is_global_value(offset.value) };
    }
    let is_variable = |at: usize| !ir.is_global_value(ir.arg(inst, at));
    match op {
        Op::GroupNonUniformQuadSwap if is_variable(2) => return true,
        Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast if ir.version < Version::V1_5 => {
            return is_variable(0) || is_variable(2);
        }
        _ => {}
    }
    // Inline SPIR-V passes scopes and memory semantics as it does any argument.
    let has_scope = |class| matches!(class, Class::Atomic | Class::Barrier | Class::NonUniform);
    let Some(entry) = op.entry().filter(|entry| has_scope(entry.class())) else { return false };
    let kinds =
        entry.operands().map(|(kind, _)| kind).filter(|&kind| kind != Kind::IdResultType && kind != Kind::IdResult);
    kinds.enumerate().any(|(at, kind)| (kind == Kind::IdScope || kind == Kind::IdMemorySemantics) && is_variable(at))
}

/// Whether `inst` is valid only once a value that is not a handle is traced to where it was made.
#[inline]
pub fn needs_tracing(ir: &Ir, inst: InstId) -> bool {
    lacks_constant(ir, inst) || interpolates_copy(ir, inst)
}

#[inline]
pub fn interpolates_copy(ir: &Ir, inst: InstId) -> bool {
    ir.is_interpolation(inst) && ir.storage(ir.type_of(ir.arg(inst, 2))) != Some(StorageClass::Input)
}
