//! Gives each handle the type of the variable that it was traced to.
//!
//! One function may be given a local struct and a buffer's element, which differ in storage class and in layout. Its
//! loads and stores then convert between the type in memory and the type that its code computes with.

use glasswing_spirv::{Function, Id, InstId, MemoryAccess, Op, Operand, StorageClass, Version, operands};

use crate::ir::{Builder, Flags, Ir, Operands, Scalar, is_chain};
use crate::passes::capabilities::format_capability;

/// Says whether it added conversions.
pub fn retype(ir: &mut Ir, function: &mut Function) -> bool {
    let inst_count = ir.inst_count();
    let mut insts = Vec::new();
    for block in &mut function.blocks {
        for &inst in &block.insts {
            match ir[inst].op {
                Op::Load => load(&mut Builder { ir, insts: &mut insts, like: inst }, inst),
                Op::Store => store(&mut Builder { ir, insts: &mut insts, like: inst }, inst),
                Op::SampledImage | Op::Image => image(ir, inst),
                Op::CopyObject if ir.is_handle(ir[inst].ty) => ir[inst].ty = ir.type_of(ir.arg(inst, 0)),
                Op::ImageRead | Op::ImageSparseRead | Op::ImageWrite => {
                    format_capability(ir, inst).into_iter().for_each(|capability| _ = ir.add_capability(capability));
                }
                op if is_chain(op) => chain(ir, inst),
                _ => {}
            }
            insts.push(inst);
        }
        std::mem::swap(&mut block.insts, &mut insts);
        insts.clear();
    }
    ir.inst_count() > inst_count
}

fn chain(ir: &mut Ir, inst: InstId) {
    let base = ir.type_of(ir.arg(inst, 0));
    let step = |ty: Id, index: Id| ir.part_type(ty, ir.index_value(index).unwrap_or(0));
    let pointee = ir.ids(inst).skip(1).fold(ir.pointee(base), step);
    if let Some(storage) = ir.storage(base).filter(|_| pointee.is_some())
        && (ir.storage(ir[inst].ty), ir.pointee(ir[inst].ty)) != (Some(storage), pointee)
    {
        ir[inst].ty = ir.pointer_type(storage, pointee);
    }
}

/// The image's variable may state a format that the parameter or the member did not.
fn image(ir: &mut Ir, inst: InstId) {
    let (ty, source) = (ir[inst].ty, ir.type_of(ir.arg(inst, 0)));
    match (ir[inst].op, ir.op_of(source)) {
        (Op::Image, Op::TypeSampledImage) => ir[inst].ty = ir.arg_of(source, 0),
        (Op::SampledImage, Op::TypeImage) if ir.arg_of(ty, 0) != source => {
            let combined = ir.intern_type(Op::TypeSampledImage, &operands![source]);
            ir.add_flags(combined, Flags::RESOURCE);
            ir[inst].ty = combined;
        }
        _ => {}
    }
}

fn load(builder: &mut Builder, inst: InstId) {
    let ir = &mut *builder.ir;
    let (wanted, stored) = (ir[inst].ty, ir.pointee(ir.type_of(ir.arg(inst, 0))));
    state_alignment(ir, inst, 1);
    if stored == wanted || stored.is_none() {
        return;
    }
    if ir.is_handle(wanted) {
        ir[inst].ty = stored;
    } else if is_convertible(ir, stored, wanted) {
        let operands = Operands::from_slice(ir.operands(inst));
        let loaded = builder.add(Op::Load, stored, &operands);
        let value = convert(builder, loaded, wanted);
        builder.ir.morph(inst, Op::CopyObject, &operands![value]);
    }
}

fn store(builder: &mut Builder, inst: InstId) {
    let ir = &mut *builder.ir;
    let (stored, value) = (ir.pointee(ir.type_of(ir.arg(inst, 0))), ir.arg(inst, 1));
    state_alignment(ir, inst, 2);
    if stored.is_some() && !ir.fits(ir.type_of(value), stored) && is_convertible(ir, ir.type_of(value), stored) {
        let converted = convert(builder, value, stored);
        builder.ir.operands_mut(inst)[1] = converted.into();
    }
}

/// An access through an address must say how that is aligned. Only the alignment of its scalars is certain.
fn state_alignment(ir: &mut Ir, access: InstId, mask_at: usize) {
    let (pointer, mask) = (ir.type_of(ir.arg(access, 0)), MemoryAccess(ir.word(access, mask_at)));
    if ir.storage(pointer) != Some(StorageClass::PhysicalStorageBuffer) || mask.contains(MemoryAccess::Aligned) {
        return;
    }
    let mut operands = Operands::from_slice(&ir.operands(access)[..mask_at]);
    operands.extend(operands![mask.0 | MemoryAccess::Aligned.0, scalar_alignment(ir, ir.pointee(pointer))]);
    operands.extend_from_slice(ir.args_from(access, mask_at + 1));
    ir.set_operands(access, &operands);
}

/// The size of the type's largest scalar, in bytes.
fn scalar_alignment(ir: &Ir, ty: Id) -> u32 {
    const ADDRESS_SIZE: u32 = 8;
    match ir.scalar(ty) {
        Some(scalar) => scalar.width().div_ceil(8),
        None if ir.op_of(ty) == Op::TypePointer => ADDRESS_SIZE,
        None => distinct_parts(ir, ty).map(|at| scalar_alignment(ir, ir.part_type(ty, at))).max().unwrap_or(1),
    }
}

/// The indices of all members of a struct, or of the first part of another composite type.
fn distinct_parts(ir: &Ir, ty: Id) -> std::ops::Range<u32> {
    let count = ir.part_count(ty).unwrap_or(0);
    0..if ir.op_of(ty) == Op::TypeStruct { count } else { count.min(1) }
}

/// Whether the types have one shape, but for a `bool` held as an integer and a matrix or vector held as an array.
fn is_convertible(ir: &Ir, from: Id, to: Id) -> bool {
    match (ir.part_count(from), ir.part_count(to)) {
        _ if from == to => true,
        (None, None) => matches!(
            (ir.scalar(from), ir.scalar(to)),
            (Some(Scalar::Bool), Some(Scalar::Int { .. })) | (Some(Scalar::Int { .. }), Some(Scalar::Bool))
        ),
        (from_count, to_count) => {
            let mut parts = distinct_parts(ir, if ir.op_of(to) == Op::TypeStruct { to } else { from });
            from_count == to_count && parts.all(|at| is_convertible(ir, ir.part_type(from, at), ir.part_type(to, at)))
        }
    }
}

/// Whether types that are convertible differ in their layout alone.
fn match_logically(ir: &Ir, from: Id, to: Id) -> bool {
    let parts_match = |at: u32| match_logically(ir, ir.part_type(from, at), ir.part_type(to, at));
    let lengths_match = ir.op_of(from) != Op::TypeArray || ir.arg_of(from, 1) == ir.arg_of(to, 1);
    from == to
        || (ir.is_aggregate(from)
            && ir.op_of(from) == ir.op_of(to)
            && lengths_match
            && distinct_parts(ir, from).all(parts_match))
}

fn convert(builder: &mut Builder, value: Id, to: Id) -> Id {
    let ir = &mut *builder.ir;
    let from = ir.type_of(value);
    match (ir.scalar(from), ir.scalar(to)) {
        _ if from == to => value,
        (Some(Scalar::Int { .. }), Some(Scalar::Bool)) => {
            let zero = ir.zero(from);
            builder.add(Op::INotEqual, to, &operands![value, zero])
        }
        (Some(Scalar::Bool), Some(Scalar::Int { .. })) => {
            let (one, zero) = (ir.constant(to, &[1]).unwrap_or(Id::NONE), ir.zero(to));
            builder.add(Op::Select, to, &operands![value, one, zero])
        }
        _ if ir.version >= Version::V1_4 && match_logically(ir, from, to) => {
            builder.add(Op::CopyLogical, to, &operands![value])
        }
        _ => {
            let mut parts = Operands::new();
            for at in 0..ir.part_count(to).unwrap_or(0) {
                let part = builder.extract(value, at);
                parts.push(Operand::Id(convert(builder, part, builder.ir.part_type(to, at))));
            }
            builder.add(Op::CompositeConstruct, to, &parts)
        }
    }
}
