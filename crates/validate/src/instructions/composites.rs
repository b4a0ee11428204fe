//! Building composites, taking them apart, and choosing between values.

use glasswing_spirv::{Capability, Id, Op, Version};

use crate::Code;
use crate::fault::Checked;
use crate::module::{Form, Inst, Module, within_limit};
use crate::signature::BOOLS;

const CODE: Code = Code::OPERAND;

/// The component of a shuffle that is left undefined.
const UNDEFINED_COMPONENT: u32 = u32::MAX;

pub fn check(module: &Module, inst: &Inst) -> Checked {
    match inst.op {
        Op::CompositeConstructReplicateEXT => replicate(module, inst),
        Op::CopyLogical => {
            let source = module.operand(inst, 0).ty;
            ensure!(source != inst.ty, "OpCopyLogical must change the type");
            ensure!(module.match_logically(source, inst.ty)?, "the types {source:?} and {:?} do not match", inst.ty);
            Ok(())
        }
        Op::AbortKHR => {
            let (ty, message) = (module.operand(inst, 0), module.operand(inst, 1));
            ensure!(ty.is_type() && message.is_value(), "OpAbortKHR takes a type and a value");
            ensure!(module.match_logically(ty.result, message.ty)?, "the message does not match its type");
            Ok(())
        }
        _ => Ok(()),
    }
}

/// How many parts a composite type has, where that is known.
fn part_count(module: &Module, ty: &Inst) -> Option<u64> {
    match ty.op {
        Op::TypeStruct => Some(ty.len() as u64),
        Op::TypeArray => module.array_length(ty),
        Op::TypeVector | Op::TypeVectorIdEXT | Op::TypeMatrix => (ty.shape.count != 0).then_some(ty.shape.count.into()),
        _ => None,
    }
}

/// The type of part `index` of `ty`, if that is a composite.
#[inline]
pub fn part_type(ty: &Inst, index: usize) -> Option<Id> {
    match ty.op {
        Op::TypeStruct => Some(ty.id(index)),
        Op::TypeArray
        | Op::TypeRuntimeArray
        | Op::TypeNodePayloadArrayAMDX
        | Op::TypeVector
        | Op::TypeVectorIdEXT
        | Op::TypeMatrix
        | Op::TypeCooperativeMatrixKHR
        | Op::TypeCooperativeMatrixNV => Some(ty.id(0)),
        _ => None,
    }
}

/// The type that literal `indexes` lead to in the type `ty`.
#[inline]
fn follow(module: &Module, mut ty: Id, indexes: &[u32]) -> Checked<Id> {
    ensure!(!indexes.is_empty(), "a part of a composite takes at least one index");
    within_limit(indexes.len(), 255, "the number of indexes")?;
    for &index in indexes {
        let def = module.def(ty);
        let Some(part) = part_type(def, index as usize) else { fail!("{ty:?} is no composite, but an index remains") };
        let count = part_count(module, def).unwrap_or(u64::MAX);
        ensure!(u64::from(index) < count, "index {index} is out of range, as {ty:?} has {count} parts");
        ty = part;
    }
    Ok(ty)
}

pub fn extract(module: &Module, inst: &Inst) -> Checked {
    let part = follow(module, module.operand(inst, 0).ty, inst.words_from(1))?;
    ensure!(part == inst.ty, "the result type must be that of the part, {part:?}");
    Ok(())
}

pub fn insert(module: &Module, inst: &Inst) -> Checked {
    ensure!(module.operand(inst, 1).ty == inst.ty, "the result type must be that of the composite");
    let part = follow(module, inst.ty, inst.words_from(2))?;
    ensure!(module.operand(inst, 0).ty == part, "the object must have the type of the part that it replaces, {part:?}");
    Ok(())
}

pub fn construct(module: &Module, inst: &Inst) -> Checked {
    ensure!(
        !inst.holds.intersects(module.storage_only),
        "building a composite of 8- or 16-bit parts needs the capability for their width"
    );
    if !inst.shape.is_vector() {
        return check_parts(module, inst);
    }
    let is_long = module.type_of(inst).op == Op::TypeVectorIdEXT || module.has(Capability::LongVectorEXT);
    ensure!(inst.len() >= 2 || is_long, "a vector is built from at least two constituents");
    let (mut total, mut is_known) = (0u64, inst.shape.count != 0);
    for part in inst.ids_from(0).map(|id| module.def(id)) {
        ensure!(
            part.shape.is_scalar_or_vector() && module.scalar_type(part.ty) == module.type_of(inst).id(0),
            "the constituent {:?} must be a scalar or a vector of the result's component type",
            part.result
        );
        total += u64::from(part.shape.count);
        is_known &= part.shape.count != 0;
    }
    let count = inst.shape.count;
    ensure!(!is_known || total == count.into(), "the vector has {count} components, but {total} are given");
    Ok(())
}

/// Each operand of `inst` is exactly one part of its result.
pub fn check_parts(module: &Module, inst: &Inst) -> Checked {
    let ty = module.type_of(inst);
    if ty.op == Op::TypeTensorARM {
        return Ok(());
    }
    let is_composite = part_type(ty, 0).is_some() && ty.op != Op::TypeRuntimeArray;
    ensure!(is_composite, "the result of {:?} must be a composite, but is {}", inst.op, module.describe(inst));
    let count = if ty.shape.form == Form::CooperativeMatrix { Some(1) } else { part_count(module, ty) };
    let (count, given) = (count.unwrap_or(inst.len() as u64), inst.len());
    ensure!(count == given as u64, "{:?} takes {count} constituents, but {given} are given", inst.ty);
    for (index, id) in inst.ids_from(0).enumerate() {
        let wanted = part_type(ty, index).unwrap_or_default();
        ensure!(module.def(id).ty == wanted, "the constituent {id:?} must have the type {wanted:?}");
    }
    Ok(())
}

pub fn replicate(module: &Module, inst: &Inst) -> Checked {
    let (ty, value) = (module.type_of(inst), module.operand(inst, 0));
    let parts = if ty.op == Op::TypeStruct { ty.len() } else { 1 };
    module.spend(parts)?;
    ensure!(
        ty.op == Op::TypeTensorARM || (0..parts).all(|index| part_type(ty, index) == Some(value.ty)),
        "the result must be a composite whose parts all have the type of {:?}",
        value.result
    );
    Ok(())
}

pub fn shuffle(module: &Module, inst: &Inst) -> Checked {
    let (shape, components) = (inst.shape, inst.words_from(2));
    ensure!(shape.is_vector(), "the result of a shuffle must be a vector, but is {}", module.describe(inst));
    ensure!(
        shape.count == 0 || shape.count as usize == components.len(),
        "the result has {} components, but {} are chosen",
        shape.count,
        components.len()
    );
    let mut available = 0u32;
    for source in [module.operand(inst, 0), module.operand(inst, 1)] {
        ensure!(
            source.shape.is_vector() && module.type_of(source).id(0) == module.type_of(inst).id(0),
            "{:?} must be a vector of the result's component type",
            source.result
        );
        available = available.saturating_add(if source.shape.count == 0 { u32::MAX } else { source.shape.count });
    }
    for &component in components {
        let is_valid = component < available || component == UNDEFINED_COMPONENT;
        ensure!(is_valid, "component {component} is out of range, as the two vectors have {available}");
    }
    Ok(())
}

pub fn select(module: &Module, inst: &Inst) -> Checked {
    let (shape, condition) = (inst.shape, module.operand(inst, 0));
    let takes_composites = module.version >= Version::V1_4;
    let is_allowed = match module.type_of(inst).op {
        Op::TypeStruct | Op::TypeArray | Op::TypeMatrix => takes_composites,
        Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage => module.has(Capability::BindlessTextureNV),
        _ => shape.is_scalar_or_vector() || shape.is_pointer(),
    };
    ensure!(is_allowed, "in this version, OpSelect cannot choose what is {}", module.describe(inst));
    module.expect(inst, condition, BOOLS, "condition")?;
    let fits = match (condition.shape.is_vector(), shape.is_vector()) {
        (true, true) => condition.shape.has_count_of(shape),
        (true, false) => false,
        (false, true) => takes_composites,
        (false, false) => true,
    };
    ensure!(fits, "the condition must have as many components as the result");
    for id in inst.ids_from(1) {
        ensure!(module.def(id).ty == inst.ty, "{id:?} must have the result's type");
    }
    Ok(())
}
