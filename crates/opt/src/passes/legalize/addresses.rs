//! Instructions that want the address of a global, but were given that of a copy: an interpolation wants the input,
//! and an image atomic the image's variable.
//!
//! The operand first becomes the copy's value, which promotion can trace. Once that is a load, its pointer is used.

use glasswing_spirv::{Function, Id, InstId, Op, Operand, StorageClass, operands};

use crate::ir::{Ir, Memory, Operands};

/// Says whether any operand changed.
pub fn trace_addresses(ir: &mut Ir, function: &mut Function) -> bool {
    let mut changed = false;
    let mut insts = Vec::new();
    for block in &mut function.blocks {
        for &inst in &block.insts {
            changed |= ir.is_interpolation(inst) && interpolate_input(ir, inst, &mut insts).is_some();
            changed |= ir[inst].op == Op::ImageTexelPointer && point_into_image(ir, inst, &mut insts).is_some();
            insts.push(inst);
        }
        std::mem::swap(&mut block.insts, &mut insts);
        insts.clear();
    }
    changed
}

fn point_into_image(ir: &mut Ir, inst: InstId, insts: &mut Vec<InstId>) -> Option<()> {
    let operand = ir.arg(inst, 0);
    let traced = match ir.storage(ir.type_of(operand)) {
        Some(StorageClass::Function | StorageClass::Private) => {
            ir.append(insts, inst, Op::Load, ir.pointee(ir.type_of(operand)), &operands![operand])
        }
        None if ir.op_of(operand) == Op::Load && ir.memory(ir.arg_of(operand, 0)) == Memory::ReadOnly => {
            ir.arg_of(operand, 0)
        }
        _ => return None,
    };
    ir.operands_mut(inst)[0] = traced.into();
    Some(())
}

fn interpolate_input(ir: &mut Ir, inst: InstId, insts: &mut Vec<InstId>) -> Option<()> {
    let operand = ir.arg(inst, 2);
    let traced = match ir.storage(ir.type_of(operand)) {
        Some(StorageClass::Input) => return None,
        Some(_) => ir.append(insts, inst, Op::Load, ir[inst].ty, &operands![operand]),
        None if ir.op_of(operand) == Op::VectorShuffle => return shuffle_afterwards(ir, inst, insts),
        None => input_pointer(ir, inst, insts)?,
    };
    ir.operands_mut(inst)[2] = traced.into();
    Some(())
}

/// Interpolates the whole vector, and takes the swizzle of the result.
fn shuffle_afterwards(ir: &mut Ir, inst: InstId, insts: &mut Vec<InstId>) -> Option<()> {
    let mut shuffle = Operands::from_slice(ir.operands_of(ir.arg(inst, 2)));
    let vector = (shuffle[0] == shuffle[1]).then(|| shuffle[0].id())?;
    let mut operands = Operands::from_slice(ir.operands(inst));
    operands[2] = vector.into();
    let whole = ir.append(insts, inst, Op::ExtInst, ir.type_of(vector), &operands);
    shuffle[..2].fill(whole.into());
    ir.morph(inst, Op::VectorShuffle, &shuffle);
    Some(())
}

/// A pointer to the part of an input that the interpolated value was read from.
fn input_pointer(ir: &mut Ir, inst: InstId, insts: &mut Vec<InstId>) -> Option<Id> {
    let (mut value, mut indices) = (ir.arg(inst, 2), Vec::new());
    while ir.op_of(value) == Op::CompositeExtract {
        indices.splice(0..0, ir.operands_of(value)[1..].iter().map(|index| index.word()));
        value = ir.arg_of(value, 0);
    }
    let pointer = ir.arg_of(value, 0);
    if ir.op_of(value) != Op::Load || ir.storage(ir.type_of(pointer)) != Some(StorageClass::Input) {
        return None;
    }
    let ty = ir.pointer_type(StorageClass::Input, ir[inst].ty);
    let ids = [pointer].into_iter().chain(indices.into_iter().map(|index| ir.uint(index)));
    let operands: Operands = ids.map(Operand::Id).collect();
    Some(ir.append(insts, inst, Op::AccessChain, ty, &operands))
}
