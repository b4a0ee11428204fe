//! ARM's tensors, and NV's tensor layouts and views.

use glasswing_spirv::{Op, TensorClampMode, TensorOperands};

use crate::Code;
use crate::fault::Checked;
use crate::module::{Inst, Module};
use crate::signature::{CONSTANT_BOOL, CONSTANT_I32, I32, INT, Pattern, SAME, Want};

const CODE: Code = Code::OPERAND;

const MAX_DIMENSIONS: u32 = 5;
const CONSTANT_INT: Want = Want::Of(Pattern::INT.constant());

pub fn declare(module: &Module, inst: &Inst) -> Checked {
    const CODE: Code = Code::TYPE;
    if inst.op == Op::TypeTensorARM {
        return declare_tensor(module, inst);
    }
    module.expect(inst, module.operand(inst, 0), CONSTANT_I32, "number of dimensions")?;
    let dimensions = module.constant_u32(inst.id(0));
    ensure!(
        dimensions.is_none_or(|count| (1..=MAX_DIMENSIONS).contains(&count)),
        "a tensor has 1 to {MAX_DIMENSIONS} dimensions"
    );
    if inst.op == Op::TypeTensorLayoutNV {
        module.expect(inst, module.operand(inst, 1), CONSTANT_I32, "clamp mode")?;
        let mode = module.constant_u32(inst.id(1));
        ensure!(mode.is_none_or(|mode| TensorClampMode(mode).entry().is_some()), "{:?} is no clamp mode", inst.id(1));
        return Ok(());
    }
    module.expect(inst, module.operand(inst, 1), CONSTANT_BOOL, "flag for dimensions")?;
    let (count, mut seen) = (inst.len() as u32 - 2, 0u32);
    ensure!(dimensions.unwrap_or(count) == count && count <= MAX_DIMENSIONS, "a view permutes each of its dimensions");
    for id in inst.ids_from(2) {
        module.expect(inst, module.def(id), CONSTANT_I32, "permutation")?;
        if let Some(axis) = module.constant_u32(id) {
            ensure!(axis < count && seen >> axis & 1 == 0, "a view's dimensions must be a permutation");
            seen |= 1 << axis;
        }
    }
    Ok(())
}

fn declare_tensor(module: &Module, inst: &Inst) -> Checked {
    const CODE: Code = Code::TYPE;
    let element = module.operand(inst, 0);
    ensure!(element.is_type() && element.shape.is_scalar(), "a tensor's elements must have a scalar type");
    if inst.len() > 1 {
        module.expect(inst, module.operand(inst, 1), CONSTANT_INT, "rank")?;
        ensure!(module.constant(inst.id(1)) != Some(0), "a tensor's rank must be above 0");
    }
    if inst.len() > 2 {
        ensure!(module.operand(inst, 2).is_constant(), "a tensor's shape must be a constant");
        one_for_each_dimension(module, inst, module.operand(inst, 2))?;
    }
    Ok(())
}

fn one_for_each_dimension(module: &Module, tensor: &Inst, value: &Inst) -> Checked {
    let array = module.type_of(value);
    ensure!(
        array.op == Op::TypeArray
            && module.operand(array, 0).shape.is_int_scalar()
            && module.may_be_equal(array.id(1), tensor.id(1)),
        "{:?} must be an array with an integer for each dimension",
        value.result
    );
    Ok(())
}

pub fn check(module: &Module, inst: &Inst) -> Checked {
    const LAYOUT: Op = Op::TypeTensorLayoutNV;
    const VIEW: Op = Op::TypeTensorViewNV;
    let dimensions = || module.constant_u32(module.type_of(inst).id(0)).map(|count| count as usize);
    match inst.op {
        Op::CreateTensorLayoutNV => module.expect(inst, inst, Want::Object(LAYOUT), "result"),
        Op::CreateTensorViewNV => module.expect(inst, inst, Want::Object(VIEW), "result"),
        Op::TensorLayoutSetDimensionNV | Op::TensorLayoutSetStrideNV | Op::TensorLayoutSetBlockSizeNV => {
            setter(module, inst, LAYOUT, dimensions())
        }
        Op::TensorLayoutSliceNV => setter(module, inst, LAYOUT, dimensions().map(|count| count.saturating_mul(2))),
        Op::TensorLayoutSetClampValueNV => setter(module, inst, LAYOUT, None),
        Op::TensorViewSetDimensionNV | Op::TensorViewSetStrideNV => setter(module, inst, VIEW, dimensions()),
        Op::TensorViewSetClipNV => setter(module, inst, VIEW, None),
        Op::TensorReadARM => access(module, inst, inst, 2),
        Op::TensorWriteARM => access(module, inst, module.operand(inst, 2), 3),
        Op::TensorQuerySizeARM => {
            let rank = module.constant(ranked(module, inst)?.id(1));
            module.expect(inst, inst, INT, "result")?;
            module.expect(inst, module.operand(inst, 1), CONSTANT_INT, "dimension")?;
            let is_inside = rank.zip(module.constant(inst.id(1))).is_none_or(|(rank, axis)| (0..rank).contains(&axis));
            ensure!(is_inside, "the dimension must be below the tensor's rank");
            Ok(())
        }
        _ => Ok(()),
    }
}

fn setter(module: &Module, inst: &Inst, ty: Op, count: Option<usize>) -> Checked {
    module.expect(inst, inst, Want::Object(ty), "result")?;
    module.expect(inst, module.operand(inst, 0), SAME, "first operand")?;
    ensure!(count.is_none_or(|count| count == inst.len() - 1), "the values do not fit the number of dimensions");
    inst.ids_from(1).try_for_each(|id| module.expect(inst, module.def(id), I32, "value"))
}

/// The type of the first operand, which must be a tensor with a rank.
fn ranked<'m>(module: &'m Module, inst: &Inst) -> Checked<&'m Inst<'m>> {
    let ty = module.type_of(module.operand(inst, 0));
    ensure!(ty.op == Op::TypeTensorARM && ty.len() > 1, "{:?} takes a tensor with a rank", inst.op);
    Ok(ty)
}

fn access(module: &Module, inst: &Inst, value: &Inst, mask_at: usize) -> Checked {
    let tensor = ranked(module, inst)?;
    one_for_each_dimension(module, tensor, module.operand(inst, 1))?;
    let element = module.element_or_self(module.type_of(value)).result;
    ensure!(element == tensor.id(0), "the value must be an element of the tensor, or an array of them");
    let (mask, is_read) = (TensorOperands(inst.word(mask_at)), inst.op == Op::TensorReadARM);
    if mask.contains(TensorOperands::OutOfBoundsValueARM) {
        ensure!(
            is_read && module.operand(inst, mask_at + 1).ty == element,
            "only a read has a value out of bounds, which is an element"
        );
    }
    let (own, wrong) = match is_read {
        true => (TensorOperands::MakeElementVisibleARM, TensorOperands::MakeElementAvailableARM),
        false => (TensorOperands::MakeElementAvailableARM, TensorOperands::MakeElementVisibleARM),
    };
    ensure!(!mask.contains(wrong), "{wrong:?} cannot be used with {:?}", inst.op);
    ensure!(
        !mask.contains(own) || mask.contains(TensorOperands::NonPrivateElementARM),
        "{own:?} needs NonPrivateElementARM"
    );
    Ok(())
}
