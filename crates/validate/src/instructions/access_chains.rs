//! Access chains of every kind.

use glasswing_spirv::{Capability, Decoration, Id, Op, RawAccessChainOperands, StorageClass};

use super::composites::part_type;
use crate::Code;
use crate::fault::Checked;
use crate::module::{Inst, Module, within_limit};
use crate::signature::{I32, INT, Pattern, Want};

const CODE: Code = Code::MEMORY;

/// `OpAccessChain` and `OpInBoundsAccessChain`.
#[inline]
pub fn check(module: &Module, inst: &Inst) -> Checked {
    typed(module, inst, 1)
}

pub fn check_rare(module: &Module, inst: &Inst) -> Checked {
    match inst.op {
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
            typed(module, inst, 2)?;
            element(module, inst, module.operand(inst, 0), module.operand(inst, 1))
        }
        Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => untyped(module, inst, 2),
        Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => {
            untyped(module, inst, 3)?;
            element(module, inst, module.operand(inst, 1), module.operand(inst, 2))
        }
        Op::RawAccessChainNV => raw(module, inst),
        _ => Ok(()),
    }
}

#[inline]
fn typed(module: &Module, inst: &Inst, first_index: usize) -> Checked {
    let (ty, base) = (module.type_of(inst), module.operand(inst, 0));
    ensure!(ty.op == Op::TypePointer, "the result of an access chain must be a pointer");
    ensure!(
        module.type_of(base).op == Op::TypePointer,
        "the base of an access chain, {:?}, must be a pointer",
        base.result
    );
    ensure!(base.shape == inst.shape, "an access chain keeps the storage class of its base");
    let reached = follow(module, inst, module.pointee(base).result, first_index)?;
    ensure!(reached == ty.id(1), "the indexes lead to {reached:?}, but the result points to {:?}", ty.id(1));
    Ok(())
}

fn untyped(module: &Module, inst: &Inst, first_index: usize) -> Checked {
    module.expect(inst, inst, Want::Object(Op::TypeUntypedPointerKHR), "result")?;
    let (ty, base) = (module.operand(inst, 0), module.operand(inst, 1));
    ensure!(ty.is_type() && !ty.shape.is_pointer(), "the base type, {:?}, must be a type and no pointer", ty.result);
    ensure!(base.is_value() && base.shape == inst.shape, "the base must be a pointer with the result's storage class");
    follow(module, inst, ty.result, first_index).map(drop)
}

/// The type that the indexes of `inst` lead to in the type `ty`.
#[inline]
fn follow(module: &Module, inst: &Inst, mut ty: Id, first_index: usize) -> Checked<Id> {
    let indexes = inst.ids_from(first_index);
    within_limit(indexes.len(), module.options.limits.access_chain_indexes, "the number of indexes")?;
    for id in indexes {
        let (def, index) = (module.def(ty), module.def(id));
        ensure!(index.is_value() && index.shape.is_int_scalar(), "the index {id:?} must be an integer");
        let value = module.constant(id);
        if def.op == Op::TypeStruct {
            let Some(member) = value else { fail!("the index of a member, {id:?}, must be a constant") };
            ensure!((member as u64) < def.len() as u64, "{ty:?} has no member {member}");
        } else if inst.shape.storage() != Some(StorageClass::PhysicalStorageBuffer) {
            let is_negative = value.is_some_and(|value| value << (64 - u32::from(index.shape.width.clamp(1, 64))) < 0);
            ensure!(!is_negative, "the index {id:?} is negative");
        }
        let Some(part) = part_type(def, value.unwrap_or(0) as usize) else {
            fail!("{ty:?} is no composite, but the index {id:?} remains")
        };
        ty = part;
    }
    Ok(ty)
}

/// The step from one element to another that starts an `OpPtrAccessChain`.
fn element(module: &Module, inst: &Inst, base: &Inst, step: &Inst) -> Checked {
    module.expect(inst, step, INT, "element")?;
    let storage = StorageClass(base.shape.count);
    ensure!(
        !module.has(Capability::Shader)
            || !module.has_explicit_layout(storage)
            || module.decorations.has(base.ty, Decoration::ArrayStride),
        "the type of the base of {:?} needs an ArrayStride",
        inst.op
    );
    ensure!(
        !module.is_vulkan
            || matches!(
                storage,
                StorageClass::Workgroup | StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer
            ),
        ["Base-07650"],
        "{:?} cannot step through {storage:?} storage",
        inst.op
    );
    Ok(())
}

fn raw(module: &Module, inst: &Inst) -> Checked {
    let storage = inst.shape.storage();
    ensure!(
        matches!(
            storage,
            Some(StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer)
        ),
        "the result of OpRawAccessChainNV must be a pointer into a buffer"
    );
    ensure!(module.pointee(inst).shape.is_scalar_or_vector(), "the result must point to a scalar or a vector");
    module.expect(inst, module.operand(inst, 1), Want::Of(Pattern::INT.constant()), "stride")?;
    module.expect(inst, module.operand(inst, 2), I32, "index")?;
    module.expect(inst, module.operand(inst, 3), I32, "offset")?;
    let robustness = RawAccessChainOperands(inst.word(4));
    ensure!(robustness.0.count_ones() <= 1, "robustness is by component or by element, not both");
    ensure!(
        robustness.0 == 0 || storage != Some(StorageClass::PhysicalStorageBuffer),
        "a physical pointer has no robustness"
    );
    ensure!(
        robustness != RawAccessChainOperands::RobustnessPerElementNV || module.constant(inst.id(1)) != Some(0),
        "robustness by element needs a stride"
    );
    Ok(())
}
