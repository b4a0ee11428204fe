//! Loads, stores and copies, and their memory operands.

use glasswing_spirv::{Decoration, MemoryAccess, Op, StorageClass, Version};

use super::scopes;
use crate::Code;
use crate::fault::Checked;
use crate::module::{Form, Holds, Inst, Module, Stages};

const CODE: Code = Code::MEMORY;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Read,
    Write,
    Both,
}

#[inline]
pub fn storage_of(module: &Module, inst: &Inst, pointer: &Inst) -> Checked<StorageClass> {
    match pointer.shape.storage() {
        Some(storage) if pointer.is_value() => Ok(storage),
        _ => fail!("{:?} takes a pointer, but {:?} is {}", inst.op, pointer.result, module.describe(pointer)),
    }
}

#[inline]
pub fn load(module: &Module, inst: &Inst) -> Checked {
    let pointer = module.operand(inst, 0);
    let (storage, pointee) = (storage_of(module, inst, pointer)?, module.pointee(pointer).result);
    ensure!(pointee == inst.ty || pointee.is_none(), "the result type must be what the pointer points to, {pointee:?}");
    if !inst.shape.is_number() {
        check_moved(module, inst)?;
    }
    operands(module, inst, pointer, storage, 1, Direction::Read).map(drop)
}

/// Checks a value that is loaded or stored whole.
fn check_moved(module: &Module, value: &Inst) -> Checked {
    let is_unsized = value.holds.contains(Holds::RUNTIME_ARRAY) && !module.options.before_legalization;
    ensure!(!is_unsized, "a runtime array cannot be loaded or stored whole");
    ensure!(
        value.shape.form != Form::Other || !value.holds.intersects(module.storage_only),
        "without the capability for their width, 8- and 16-bit parts cannot be moved as an array or a structure"
    );
    Ok(())
}

#[inline]
pub fn store(module: &Module, inst: &Inst) -> Checked {
    let (pointer, object) = (module.operand(inst, 0), module.operand(inst, 1));
    let (storage, pointee) = (storage_of(module, inst, pointer)?, module.pointee(pointer).result);
    ensure!(
        pointee == object.ty
            || pointee.is_none()
            || (module.options.relax_struct_store && module.match_logically(pointee, object.ty)?),
        "the object must have the type that the pointer points to, {pointee:?}, but is {}",
        module.describe(object)
    );
    if storage != StorageClass::Function {
        check_writable(module, inst, pointer, storage)?;
    }
    if !object.shape.is_number() {
        check_stored(module, inst, object)?;
    }
    operands(module, inst, pointer, storage, 2, Direction::Write).map(drop)
}

fn check_stored(module: &Module, inst: &Inst, object: &Inst) -> Checked {
    check_moved(module, object)?;
    ensure!(!object.holds.contains(Holds::VOID), "a void value cannot be stored");
    if let Some(storage) = object.shape.storage() {
        module.needs_variable_pointers(storage, inst.op)?;
    }
    let is_handle =
        object.holds.contains(Holds::DESCRIPTOR) && module.without_arrays(module.type_of(object))?.op != Op::TypeStruct;
    ensure!(
        !is_handle
            || !module.is_vulkan
            || module.options.before_legalization
            || module.has(glasswing_spirv::Capability::BindlessTextureNV),
        ["OpTypeImage-06924"],
        "an image, a sampler, a tensor or an acceleration structure cannot be stored"
    );
    Ok(())
}

pub fn check_writable(module: &Module, inst: &Inst, pointer: &Inst, storage: StorageClass) -> Checked {
    match storage {
        StorageClass::UniformConstant
        | StorageClass::Input
        | StorageClass::PushConstant
        | StorageClass::ShaderRecordBufferKHR => fail!("{storage:?} storage is read-only"),
        StorageClass::HitAttributeKHR => {
            module.only_in(inst, Stages::ANY - Stages::HIT, "HitAttributeKHR-04703", "writing a hit attribute")
        }
        StorageClass::Uniform if module.is_vulkan => {
            let root = module.root_of(pointer)?;
            let block = module.element_or_self(module.data_type(root));
            let is_read_only = root.is_variable() && module.decorations.has(block.result, Decoration::Block);
            ensure!(!is_read_only, ["Uniform-06925"], "a uniform buffer is read-only");
            Ok(())
        }
        _ => Ok(()),
    }
}

pub fn check(module: &Module, inst: &Inst) -> Checked {
    if !matches!(inst.op, Op::CopyMemory | Op::CopyMemorySized) {
        return Ok(());
    }
    let (target, source) = (module.operand(inst, 0), module.operand(inst, 1));
    let (target_storage, source_storage) = (storage_of(module, inst, target)?, storage_of(module, inst, source)?);
    let (to, from) = (module.pointee(target), module.pointee(source));
    if inst.op == Op::CopyMemory {
        ensure!(to.result.is_some() || from.result.is_some(), "one pointer of OpCopyMemory must have a type");
        ensure!(
            to.result == from.result || to.result.is_none() || from.result.is_none(),
            "the two pointers must point to one type"
        );
        ensure!(to.op != Op::TypeVoid && from.op != Op::TypeVoid, "void cannot be copied");
    } else {
        module.expect(inst, module.operand(inst, 2), crate::signature::INT, "size")?;
        ensure!(module.constant(inst.id(2)).is_none_or(|size| size > 0), "the size must be above 0");
    }
    let first = if inst.op == Op::CopyMemory { 2 } else { 3 };
    let second = operands(module, inst, target, target_storage, first, Direction::Both)?;
    if second < inst.len() {
        ensure!(module.version >= Version::V1_4, "a second set of memory operands needs SPIR-V 1.4");
        operands(module, inst, target, target_storage, first, Direction::Write)?;
        return operands(module, inst, source, source_storage, second, Direction::Read).map(drop);
    }
    operands(module, inst, source, source_storage, first, Direction::Both).map(drop)
}

/// Checks the optional memory operands at operand `at`, and gives the position after them.
#[inline]
pub fn operands(
    module: &Module,
    inst: &Inst,
    pointer: &Inst,
    storage: StorageClass,
    at: usize,
    direction: Direction,
) -> Checked<usize> {
    let mask = MemoryAccess(inst.word(at));
    if mask.0 == 0 && storage != StorageClass::PhysicalStorageBuffer {
        return Ok(at + 1);
    }
    let mut next = at + 1;
    if mask.contains(MemoryAccess::Aligned) {
        alignment(module, pointer, storage, inst.word(next))?;
        next += 1;
    } else {
        let is_physical = storage == StorageClass::PhysicalStorageBuffer;
        ensure!(
            !is_physical,
            ["PhysicalStorageBuffer64-04708"],
            "an access through a physical pointer must be Aligned"
        );
    }
    for (bit, wrong) in
        [(MemoryAccess::MakePointerAvailable, Direction::Read), (MemoryAccess::MakePointerVisible, Direction::Write)]
    {
        if mask.contains(bit) {
            ensure!(direction != wrong, "{bit:?} cannot be used with {:?}", inst.op);
            ensure!(mask.contains(MemoryAccess::NonPrivatePointer), "{bit:?} needs NonPrivatePointer");
            scopes::memory(module, inst, module.operand(inst, next))?;
            next += 1;
        }
    }
    let is_shared = matches!(
        storage,
        StorageClass::Uniform
            | StorageClass::Workgroup
            | StorageClass::CrossWorkgroup
            | StorageClass::Generic
            | StorageClass::Image
            | StorageClass::StorageBuffer
            | StorageClass::PhysicalStorageBuffer
            | StorageClass::TaskPayloadWorkgroupEXT
    );
    ensure!(
        is_shared || !mask.contains(MemoryAccess::NonPrivatePointer),
        "NonPrivatePointer cannot be used on {storage:?} storage"
    );
    Ok(next)
}

fn alignment(module: &Module, pointer: &Inst, storage: StorageClass, bytes: u32) -> Checked {
    ensure!(bytes.is_power_of_two(), "an alignment must be a power of two, not {bytes}");
    let holds = module.pointee(pointer).holds;
    let sizes = [
        (Holds::BITS64 | Holds::PHYSICAL_POINTER, 8),
        (Holds::BITS32, 4),
        (Holds::INT16 | Holds::FLOAT16 | Holds::BFLOAT, 2),
    ];
    let largest = sizes.into_iter().find(|&(scalars, _)| holds.intersects(scalars)).map_or(1, |(_, size)| size);
    ensure!(
        !module.is_vulkan || storage != StorageClass::PhysicalStorageBuffer || bytes >= largest,
        ["PhysicalStorageBuffer64-06314"],
        "the alignment, {bytes}, is less than the size of the largest scalar, {largest}"
    );
    Ok(())
}
