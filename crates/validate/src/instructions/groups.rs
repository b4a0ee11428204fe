//! What subgroup operations, clocks and reordering ask beyond their signatures.

use glasswing_spirv::{GroupOperation, Op, Scope, Version};

use super::{conversions, scopes};
use crate::Code;
use crate::fault::Checked;
use crate::module::{Inst, Module};
use crate::signature::{Pattern, Want};

const CODE: Code = Code::OPERAND;

pub fn check(module: &Module, inst: &Inst) -> Checked {
    match inst.op {
        Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast => {
            let is_known = module.version >= Version::V1_5 || module.operand(inst, 2).is_constant();
            ensure!(is_known, "before SPIR-V 1.5, the invocation of {:?} must be a constant", inst.op);
        }
        Op::GroupNonUniformBallotBitCount => ensure!(
            !module.is_vulkan || GroupOperation(inst.word(1)) <= GroupOperation::ExclusiveScan,
            ["OpGroupNonUniformBallotBitCount-04685"],
            "bits are counted by Reduce, InclusiveScan or ExclusiveScan"
        ),
        Op::GroupNonUniformRotateKHR if inst.len() > 3 => cluster_size(module, inst)?,
        op if (Op::GroupNonUniformIAdd..=Op::GroupNonUniformLogicalXor).contains(&op) => reduction(module, inst)?,
        Op::ReadClockKHR => {
            let scope = scopes::any(module, module.operand(inst, 0))?;
            ensure!(
                !module.is_vulkan || matches!(scope, None | Some(Scope::Subgroup | Scope::Device)),
                ["OpReadClockKHR-04652"],
                "a clock's scope must be Subgroup or Device"
            );
            conversions::is_64_bits(module, inst, inst)?;
        }
        Op::ReorderThreadWithHitObjectNV | Op::ReorderThreadWithHitObjectEXT => hint(inst, 1)?,
        Op::HitObjectReorderExecuteShaderEXT => hint(inst, 2)?,
        Op::HitObjectTraceReorderExecuteEXT => hint(inst, 12)?,
        Op::HitObjectTraceMotionReorderExecuteEXT => hint(inst, 13)?,
        _ => {}
    }
    Ok(())
}

/// The optional hint of a reordering is at operand `at`.
fn hint(inst: &Inst, at: usize) -> Checked {
    ensure!(inst.len() != at + 1, "a hint must come with its number of bits");
    Ok(())
}

fn reduction(module: &Module, inst: &Inst) -> Checked {
    let operation = GroupOperation(inst.word(1));
    if operation <= GroupOperation::ExclusiveScan && inst.len() == 3 {
        return Ok(());
    }
    ensure!(inst.len() > 3, "{operation:?} takes one more operand");
    if operation > GroupOperation::ClusteredReduce {
        return module.expect(inst, module.operand(inst, 3), Want::Of(Pattern::INT.bits(32).vector(4)), "ballot");
    }
    cluster_size(module, inst)
}

fn cluster_size(module: &Module, inst: &Inst) -> Checked {
    module.expect(inst, module.operand(inst, 3), Want::Of(Pattern::UINT.constant()), "cluster size")
}
