//! Conversions between numbers, and between numbers and pointers.

use glasswing_spirv::{AddressingModel, Op, StorageClass};

use super::cooperative_matrices;
use crate::Code;
use crate::fault::Checked;
use crate::module::{Form, Holds, Inst, Module, Scalar, Shape};
use crate::signature::{INT, INTS, Pattern, UINT, Want};

const CODE: Code = Code::OPERAND;

#[inline]
pub fn check(module: &Module, inst: &Inst) -> Checked {
    match inst.op {
        Op::ConvertFToU => numeric(module, inst, Pattern::ANY_FLOAT, Pattern::UINT),
        Op::ConvertFToS => numeric(module, inst, Pattern::ANY_FLOAT, Pattern::INT),
        Op::ConvertSToF | Op::ConvertUToF => numeric(module, inst, Pattern::INT, Pattern::ANY_FLOAT),
        Op::UConvert => numeric(module, inst, Pattern::INT, Pattern::UINT),
        Op::SConvert => numeric(module, inst, Pattern::INT, Pattern::INT),
        Op::FConvert => numeric(module, inst, Pattern::ANY_FLOAT, Pattern::ANY_FLOAT),
        Op::Bitcast => bitcast(module, inst),
        Op::ConvertPtrToU => {
            module.expect(inst, inst, UINT, "result")?;
            address(module, module.operand(inst, 0), inst)
        }
        Op::ConvertUToPtr => {
            module.expect(inst, module.operand(inst, 0), INT, "operand")?;
            address(module, inst, module.operand(inst, 0))
        }
        Op::ConvertUToAccelerationStructureKHR => is_64_bits(module, inst, module.operand(inst, 0)),
        Op::BitcastExtractEXT => {
            let is_packed = inst.shape.scalar == Scalar::Microscaling && inst.shape.width < 8;
            ensure!(is_packed, ["Result-12468"], "the result of OpBitcastExtractEXT must be 4- or 6-bit floats");
            module.expect(inst, module.operand(inst, 0), INTS, "base")?;
            module.expect(inst, module.operand(inst, 1), INT, "offset")
        }
        _ => Ok(()),
    }
}

/// A 64-bit value is one unsigned integer, or a vector of its two halves.
pub fn is_64_bits(module: &Module, inst: &Inst, value: &Inst) -> Checked {
    let want = if value.shape.is_vector() { Pattern::UINT.bits(32).vector(2) } else { Pattern::UINT.bits(64) };
    module.expect(inst, value, Want::Of(want), "64-bit value")
}

fn numeric(module: &Module, inst: &Inst, from: Pattern, to: Pattern) -> Checked {
    let source = module.operand(inst, 0);
    module.expect(inst, inst, Want::Of(to.or_vector().or_cooperative()), "result")?;
    module.expect(inst, source, Want::Of(from.or_vector().or_cooperative()), "operand")?;
    let (result, operand) = (inst.shape, source.shape);
    if result.form == Form::CooperativeMatrix || operand.form == Form::CooperativeMatrix {
        cooperative_matrices::conversion(module, inst, source)?;
    } else {
        ensure!(result.has_count_of(operand), "a conversion keeps the number of components");
    }
    match inst.op {
        Op::UConvert | Op::SConvert => ensure!(result.width != operand.width, "{:?} must change the width", inst.op),
        Op::FConvert => {
            ensure!(module.scalar_type(inst.ty) != module.scalar_type(source.ty), "OpFConvert must change the type");
            let is_allowed = !module.is_vulkan || result.scalar != Scalar::Microscaling;
            ensure!(is_allowed, ["OpFConvert-12466"], "OpFConvert cannot give microscaling floats");
        }
        _ => ensure!(
            !module.is_vulkan || (result.scalar != Scalar::Microscaling && operand.scalar != Scalar::Microscaling),
            ["OpConvertFToU-12465"],
            "microscaling floats cannot be converted to or from integers"
        ),
    }
    Ok(())
}

fn address(module: &Module, pointer: &Inst, integer: &Inst) -> Checked {
    let Some(storage) = pointer.shape.storage() else { fail!("{:?} must be a pointer", pointer.result) };
    ensure!(module.addressing != AddressingModel::Logical, "logical pointers have no address");
    if module.addressing == AddressingModel::PhysicalStorageBuffer64 {
        ensure!(storage == StorageClass::PhysicalStorageBuffer, "only a PhysicalStorageBuffer pointer has an address");
        let is_wide = !module.is_vulkan || integer.shape.width == 64;
        ensure!(is_wide, ["PhysicalStorageBuffer64-04710"], "an address must have 64 bits");
    }
    Ok(())
}

fn bitcast(module: &Module, inst: &Inst) -> Checked {
    let source = module.operand(inst, 0);
    let (result, operand) = (inst.shape, source.shape);
    for value in [inst, source] {
        let is_castable = value.shape.is_pointer() || (value.shape.is_number() && value.shape.form != Form::Matrix);
        ensure!(
            is_castable,
            "OpBitcast takes and gives numbers or pointers, but {:?} is {}",
            value.result,
            module.describe(value)
        );
    }
    let is_logical = source.holds.contains(Holds::LOGICAL_POINTER) && !module.allows_any_pointer();
    ensure!(!is_logical, "a logical pointer has no bits to cast");
    let is_address = |shape: Shape| shape.is_int_scalar() || (shape.is_vector() && shape.is_int() && shape.width == 32);
    match (result.form, operand.form) {
        (Form::Pointer, Form::Pointer) => ensure!(result.count == operand.count, "OpBitcast keeps the storage class"),
        (Form::Pointer, _) => {
            ensure!(is_address(operand), "only an integer or a vector of 32-bit integers can be a pointer")
        }
        (_, Form::Pointer) => {
            ensure!(is_address(result), "a pointer can only be an integer or a vector of 32-bit integers")
        }
        (Form::CooperativeMatrix, _) | (_, Form::CooperativeMatrix) => ensure!(
            cooperative_matrices::have_one_shape(module, inst, source) && result.width == operand.width,
            "a cooperative matrix can only be cast to one of the same shape and width"
        ),
        _ => {
            let bits = |shape: Shape| u64::from(shape.width) * u64::from(shape.count);
            let (from, to) = (bits(operand), bits(result));
            ensure!(from == to || from == 0 || to == 0, "OpBitcast cannot turn {from} bits into {to}");
        }
    }
    Ok(())
}
