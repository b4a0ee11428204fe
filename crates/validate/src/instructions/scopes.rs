//! Scopes of execution and of memory.

use glasswing_spirv::{Capability, MemoryModel, Op, Scope};

use crate::Code;
use crate::fault::Checked;
use crate::module::{Inst, Module, Stages};

const CODE: Code = Code::SYNCHRONIZATION;

const WITH_WORKGROUPS: Stages = Stages::WORKGROUPS.union(Stages::CONTROL);

/// The value of a scope or of memory semantics, unless it is left to specialization.
pub fn constant(module: &Module, value: &Inst, what: &str) -> Checked<Option<u32>> {
    ensure!(value.is_value() && value.shape.is_int32(), "{what}, {:?}, must be a 32-bit integer", value.result);
    let may_specialize = module.has(Capability::CooperativeMatrixNV) || module.has(Capability::CooperativeMatrixKHR);
    let known = module.constant_u32(value.result);
    ensure!(
        known.is_some() || !module.has(Capability::Shader) || (may_specialize && value.is_constant()),
        "{what}, {:?}, must be an OpConstant",
        value.result
    );
    Ok(known)
}

pub fn any(module: &Module, value: &Inst) -> Checked<Option<Scope>> {
    let scope = constant(module, value, "a scope")?.map(Scope);
    ensure!(scope.is_none_or(|scope| scope.entry().is_some()), "{:?} is no scope", value.result);
    Ok(scope)
}

pub fn execution(module: &Module, inst: &Inst, value: &Inst) -> Checked {
    let Some(scope) = any(module, value)?.filter(|_| module.is_vulkan) else { return Ok(()) };
    match scope {
        Scope::Subgroup => Ok(()),
        Scope::Workgroup => {
            let vuid = if inst.op == Op::ControlBarrier { "OpControlBarrier-04682" } else { "None-04637" };
            module.only_in(inst, WITH_WORKGROUPS, vuid, "the execution scope Workgroup")
        }
        _ => fail!(["None-04636"], "an execution scope must be Workgroup or Subgroup, not {scope:?}"),
    }
}

/// The scope of an `OpGroupNonUniform` instruction.
pub fn group(module: &Module, value: &Inst) -> Checked {
    match any(module, value)? {
        None | Some(Scope::Subgroup) => Ok(()),
        Some(Scope::Workgroup) if !module.is_vulkan => Ok(()),
        Some(scope) => fail!(
            [if module.is_vulkan { "None-04642" } else { "" }],
            "the scope of a subgroup operation must be Subgroup, not {scope:?}"
        ),
    }
}

pub fn memory(module: &Module, inst: &Inst, value: &Inst) -> Checked {
    let Some(scope) = any(module, value)? else { return Ok(()) };
    match scope {
        Scope::QueueFamily => module.needs(Capability::VulkanMemoryModel, "the scope QueueFamily"),
        Scope::Device if module.has(Capability::VulkanMemoryModel) => {
            module.needs(Capability::VulkanMemoryModelDeviceScope, "under the Vulkan memory model, the scope Device")
        }
        _ if !module.is_vulkan => Ok(()),
        Scope::CrossDevice => fail!(["None-04638"], "Vulkan does not allow the memory scope CrossDevice"),
        Scope::Subgroup => {
            let has_subgroups = module.options.environment.is_vulkan_from(1)
                || [Capability::SubgroupBallotKHR, Capability::SubgroupVoteKHR, Capability::GroupNonUniform]
                    .iter()
                    .any(|&it| module.has(it));
            ensure!(
                has_subgroups,
                ["SubgroupVoteKHR-07951"],
                "the memory scope Subgroup needs a capability for subgroups"
            );
            Ok(())
        }
        Scope::ShaderCallKHR => module.only_in(inst, Stages::RAYS, "None-04640", "the memory scope ShaderCallKHR"),
        Scope::Workgroup => {
            module.only_in(inst, WITH_WORKGROUPS, "None-07321", "the memory scope Workgroup")?;
            if module.memory_model != MemoryModel::GLSL450 {
                return Ok(());
            }
            module.only_in(
                inst,
                Stages::WORKGROUPS,
                "ExecutionModel-07320",
                "under GLSL450, the memory scope Workgroup",
            )
        }
        _ => Ok(()),
    }
}
