//! Atomic operations and barriers, with their memory semantics.

use glasswing_spirv::{Capability, ImageFormat, MemorySemantics as Semantics, Op, Scope, StorageClass, Version};

use super::{memory, scopes};
use crate::Code;
use crate::fault::Checked;
use crate::module::{Inst, Module, Scalar, Shape, Stages};
use crate::signature::{INT, Pattern, Want};

const CODE: Code = Code::SYNCHRONIZATION;

const ACQUIRES: u32 = Semantics::Acquire.0 | Semantics::AcquireRelease.0;
const RELEASES: u32 = Semantics::Release.0 | Semantics::AcquireRelease.0;
const ORDERS: u32 = ACQUIRES | RELEASES | Semantics::SequentiallyConsistent.0;
const VULKAN_STORAGE: u32 =
    Semantics::UniformMemory.0 | Semantics::WorkgroupMemory.0 | Semantics::ImageMemory.0 | Semantics::OutputMemory.0;

pub fn check(module: &Module, inst: &Inst) -> Checked {
    match inst.op {
        Op::ControlBarrier | Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT => {
            if module.version < Version::V1_3 {
                module.only_in(
                    inst,
                    Stages::WORKGROUPS | Stages::CONTROL,
                    "",
                    "before SPIR-V 1.3, OpControlBarrier",
                )?;
            }
            scopes::execution(module, inst, module.operand(inst, 0))?;
            ordering(module, inst, 1).map(drop)
        }
        Op::MemoryBarrier => ordering(module, inst, 0).map(drop),
        Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => {
            let lacks_mode = module.function_of(inst).stages.contains(Stages::LACKS_INTERLOCK);
            ensure!(!lacks_mode, "{:?} needs an entry point with an interlock mode", inst.op);
            Ok(())
        }
        Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT => atomic(module, inst),
        op if (Op::AtomicLoad..=Op::AtomicXor).contains(&op) => atomic(module, inst),
        _ => Ok(()),
    }
}

fn atomic(module: &Module, inst: &Inst) -> Checked {
    let pointer = module.operand(inst, 0);
    let storage = memory::storage_of(module, inst, pointer)?;
    let value = if inst.op == Op::AtomicStore { module.operand(inst, 3) } else { inst };
    check_type(module, inst, value)?;
    let pointee = module.pointee(pointer).result;
    ensure!(
        pointee == value.ty || pointee.is_none(),
        "the value must have the type that the pointer points to, {pointee:?}"
    );
    check_storage(module, pointer, storage)?;
    let semantics = ordering(module, inst, 1)?;
    let compares = matches!(inst.op, Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak);
    if compares {
        let unequal = check_semantics(module, inst, module.operand(inst, 3))?;
        semantics.zip(unequal).map_or(Ok(()), |(equal, unequal)| check_unequal(module, equal, unequal))?;
    }
    for id in inst.ids_from(3 + usize::from(compares)) {
        ensure!(module.def(id).ty == value.ty, "{id:?} must have the result's type");
    }
    Ok(())
}

fn check_type(module: &Module, inst: &Inst, value: &Inst) -> Checked {
    let Shape { scalar, width, count, .. } = value.shape;
    let is_float_arithmetic = matches!(inst.op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT);
    let is_half_vector = value.shape.is_vector() && (scalar, width) == (Scalar::Float, 16) && matches!(count, 2 | 4);
    if is_half_vector && (is_float_arithmetic || inst.op == Op::AtomicExchange) {
        return module.needs(Capability::AtomicFloat16VectorNV, "an atomic operation on a vector");
    }
    let want = match inst.op {
        Op::AtomicLoad | Op::AtomicStore | Op::AtomicExchange => Want::Of(Pattern::NUMBER),
        _ if is_float_arithmetic => Want::Of(Pattern::FLOAT),
        _ => INT,
    };
    module.expect(inst, value, want, "value")?;
    let capability = match (inst.op, width) {
        (_, 64) if value.shape.is_int() => Capability::Int64Atomics,
        (_, 8 | 16) if value.shape.is_int() && module.is_vulkan => fail!("Vulkan's atomic integers have 32 or 64 bits"),
        _ if !is_float_arithmetic => return Ok(()),
        (Op::AtomicFAddEXT, 16) => Capability::AtomicFloat16AddEXT,
        (Op::AtomicFAddEXT, 32) => Capability::AtomicFloat32AddEXT,
        (Op::AtomicFAddEXT, _) => Capability::AtomicFloat64AddEXT,
        (_, 16) => Capability::AtomicFloat16MinMaxEXT,
        (_, 32) => Capability::AtomicFloat32MinMaxEXT,
        _ => Capability::AtomicFloat64MinMaxEXT,
    };
    module.needs(capability, format_args!("{:?} on {}", inst.op, value.shape))
}

fn check_storage(module: &Module, pointer: &Inst, storage: StorageClass) -> Checked {
    let is_allowed = match storage {
        StorageClass::Uniform
        | StorageClass::Workgroup
        | StorageClass::Image
        | StorageClass::StorageBuffer
        | StorageClass::PhysicalStorageBuffer
        | StorageClass::TaskPayloadWorkgroupEXT
        | StorageClass::NodePayloadAMDX => true,
        StorageClass::AtomicCounter | StorageClass::CrossWorkgroup | StorageClass::Generic => !module.is_vulkan,
        _ => false,
    };
    ensure!(
        is_allowed,
        [if module.is_vulkan { "None-04686" } else { "" }],
        "{storage:?} storage has no atomic operations"
    );
    if module.is_vulkan && pointer.op == Op::ImageTexelPointer && pointer.shape.is_pointer() {
        let format = ImageFormat(module.pointee(module.operand(pointer, 0)).word(6));
        let is_atomic = matches!(
            format,
            ImageFormat::R64i | ImageFormat::R64ui | ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui
        );
        ensure!(
            is_atomic || module.pointee(pointer).shape.is_vector(),
            ["OpImageTexelPointer-04658"],
            "an image with the format {format:?} has no atomic operations"
        );
    }
    Ok(())
}

/// Checks the memory scope at operand `at` and the semantics after it, and gives those.
fn ordering(module: &Module, inst: &Inst, at: usize) -> Checked<Option<u32>> {
    scopes::memory(module, inst, module.operand(inst, at))?;
    let semantics = check_semantics(module, inst, module.operand(inst, at + 1))?;
    let is_alone = module.is_vulkan && module.constant_u32(inst.id(at)) == Some(Scope::Invocation.0);
    ensure!(
        !is_alone || semantics.unwrap_or(0) & ORDERS == 0,
        ["None-04641"],
        "the scope Invocation takes no memory order"
    );
    Ok(semantics)
}

fn check_semantics(module: &Module, inst: &Inst, value: &Inst) -> Checked<Option<u32>> {
    let Some(bits) = scopes::constant(module, value, "memory semantics")? else { return Ok(None) };
    let has = |semantics: Semantics| bits & semantics.0 != 0;
    let rule = |number: &'static str| if module.is_vulkan { number } else { "" };
    for modelled in [Semantics::OutputMemory, Semantics::MakeAvailable, Semantics::MakeVisible, Semantics::Volatile] {
        if has(modelled) {
            module.needs(Capability::VulkanMemoryModel, format_args!("{modelled:?}"))?;
        }
    }
    ensure!(
        (bits & ORDERS).count_ones() <= 1,
        [rule("MemorySemantics-10865")],
        "memory semantics have at most one order"
    );
    ensure!(
        !has(Semantics::SequentiallyConsistent) || !(module.is_vulkan || module.has(Capability::VulkanMemoryModel)),
        [rule("MemorySemantics-10866")],
        "Vulkan has no sequentially consistent order"
    );
    let (acquires, releases) = (bits & ACQUIRES != 0, bits & RELEASES != 0);
    ensure!(inst.op != Op::AtomicStore || !acquires, [rule("MemorySemantics-10867")], "a store cannot acquire");
    ensure!(inst.op != Op::AtomicLoad || !releases, [rule("MemorySemantics-10868")], "a load cannot release");
    ensure!(
        !has(Semantics::MakeAvailable) || releases,
        [rule("MemorySemantics-10872")],
        "MakeAvailable needs a release"
    );
    ensure!(!has(Semantics::MakeVisible) || acquires, [rule("MemorySemantics-10873")], "MakeVisible needs an acquire");
    ensure!(
        !has(Semantics::Volatile) || inst.ty.is_some() || inst.op == Op::AtomicStore,
        [rule("MemorySemantics-13551")],
        "a barrier cannot be Volatile"
    );
    if module.is_vulkan {
        let (is_ordered, names_storage) = (bits & ORDERS != 0, bits & VULKAN_STORAGE != 0);
        ensure!(
            inst.op != Op::MemoryBarrier || is_ordered,
            ["MemorySemantics-10869"],
            "OpMemoryBarrier needs a memory order"
        );
        ensure!(
            !is_ordered || names_storage,
            ["MemorySemantics-10870"],
            "a memory order needs a storage class to apply to"
        );
        ensure!(
            !names_storage || is_ordered,
            ["MemorySemantics-10871"],
            "a storage class in memory semantics needs an order"
        );
        ensure!(
            inst.op != Op::ControlBarrierArriveEXT || !acquires,
            ["MemorySemantics-13556"],
            "arriving cannot acquire"
        );
        ensure!(inst.op != Op::ControlBarrierWaitEXT || !releases, ["MemorySemantics-13557"], "waiting cannot release");
    }
    Ok(Some(bits))
}

/// The semantics of a comparison that fails are no stronger than those of one that succeeds.
fn check_unequal(module: &Module, equal: u32, unequal: u32) -> Checked {
    let rule = |number: &'static str| if module.is_vulkan { number } else { "" };
    let only_unequal = unequal & !equal;
    ensure!(unequal & RELEASES == 0, [rule("UnequalMemorySemantics-10875")], "a failed comparison cannot release");
    ensure!(
        (equal ^ unequal) & Semantics::Volatile.0 == 0,
        [rule("UnequalMemorySemantics-10879")],
        "both semantics must be Volatile, or neither"
    );
    if module.is_vulkan {
        let is_stronger = unequal & ACQUIRES != 0 && equal & ACQUIRES == 0;
        ensure!(!is_stronger, ["UnequalMemorySemantics-10876"], "a failed comparison cannot have the stronger order");
        ensure!(
            only_unequal & VULKAN_STORAGE == 0,
            ["UnequalMemorySemantics-10877"],
            "a failed comparison cannot order more storage"
        );
        ensure!(
            only_unequal & Semantics::MakeVisible.0 == 0,
            ["UnequalMemorySemantics-10878"],
            "a failed comparison cannot make more visible"
        );
    }
    Ok(())
}
