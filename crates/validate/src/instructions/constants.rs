//! Constants, specialization constants and undefined values.

use glasswing_spirv::{Capability, Op, Version};

use super::composites;
use crate::Code;
use crate::fault::Checked;
use crate::module::{Holds, Inst, Module};
use crate::signature::{BOOL, Pattern, Want};

const CODE: Code = Code::CONSTANT;

pub fn check(module: &Module, inst: &Inst) -> Checked {
    if inst.is_constant_or_undefined() {
        check_width(module, inst)?;
    }
    match inst.op {
        Op::ConstantTrue | Op::ConstantFalse | Op::SpecConstantTrue | Op::SpecConstantFalse => {
            module.expect(inst, inst, BOOL, "result")
        }
        Op::ConstantComposite | Op::SpecConstantComposite => {
            constituents_are_constant(module, inst)?;
            composites::check_parts(module, inst)
        }
        Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
            constituents_are_constant(module, inst)?;
            composites::replicate(module, inst)
        }
        Op::ConstantNull => null(module, inst),
        Op::SpecConstantOp => operation(module, inst),
        Op::ConstantDataKHR | Op::SpecConstantDataKHR => data(module, inst),
        Op::ConstantSizeOfEXT => {
            let ty = module.operand(inst, 0);
            ensure!(ty.is_type() && ty.holds.contains(Holds::DESCRIPTOR), "only a descriptor type has such a size");
            module.expect(inst, inst, Want::Of(Pattern::INT.bits(32 | 64)), "result")
        }
        Op::Undef | Op::PoisonKHR => undefined(module, inst),
        _ => Ok(()),
    }
}

fn constituents_are_constant(module: &Module, inst: &Inst) -> Checked {
    let is_fixed = matches!(inst.op, Op::ConstantComposite | Op::ConstantCompositeReplicateEXT);
    for part in inst.ids_from(0).map(|id| module.def(id)) {
        ensure!(part.is_constant_or_undefined(), "the constituent {:?} is not a constant", part.result);
        let is_specialized = (Op::SpecConstantTrue..=Op::SpecConstantOp).contains(&part.op);
        ensure!(
            !is_fixed || !is_specialized,
            "only an OpSpecConstantComposite can hold {:?}, which can be specialized",
            part.result
        );
    }
    Ok(())
}

fn null(module: &Module, inst: &Inst) -> Checked {
    let ty = module.type_of(inst);
    let lacks_null =
        Holds::VOID | Holds::RUNTIME_ARRAY | Holds::PHYSICAL_POINTER | Holds::RAY_STATE | Holds::DESCRIPTOR;
    let has_null = match ty.op {
        Op::TypeTensorARM => ty.len() == 3,
        Op::TypeFunction | Op::TypeTensorLayoutNV | Op::TypeTensorViewNV => false,
        _ => !ty.holds.intersects(lacks_null),
    };
    ensure!(has_null, "the type {:?} has no null value", inst.ty);
    Ok(())
}

#[inline]
pub fn check_width(module: &Module, inst: &Inst) -> Checked {
    let is_stored_only = inst.holds.intersects(module.storage_only);
    ensure!(!is_stored_only, "{:?} with 8- or 16-bit parts needs the capability for their width", inst.op);
    Ok(())
}

fn undefined(module: &Module, inst: &Inst) -> Checked {
    ensure!(
        !module.is_vulkan || module.options.before_legalization || !is_descriptor(module.type_of(inst)),
        ["OpUndef-12464"],
        "an image, a sampler, a tensor or an acceleration structure cannot be undefined"
    );
    Ok(())
}

fn is_descriptor(ty: &Inst) -> bool {
    ty.holds.contains(Holds::DESCRIPTOR) && !ty.is_array_type() && ty.op != Op::TypeStruct
}

fn data(module: &Module, inst: &Inst) -> Checked {
    let ty = module.type_of(inst);
    let element = module.operand(ty, 0).shape;
    ensure!(ty.op == Op::TypeArray && element.is_int_scalar(), "constant data must be an array of integers");
    let words = module.array_length(ty).map(|length| length.saturating_mul(element.width.into()).div_ceil(32));
    ensure!(words.is_none_or(|words| words == inst.len() as u64), "the data does not have the length of its array");
    Ok(())
}

/// An `OpSpecConstantOp` is held to the rules of the instruction that it names.
fn operation(module: &Module, inst: &Inst) -> Checked {
    let inner = Inst { op: Op(inst.word(0)), operands: inst.words_from(1), ..*inst };
    let ids = match inner.op {
        Op::UConvert => {
            let has_it = module.version >= Version::V1_4 || module.features.has_extension("SPV_AMD_gpu_shader_int16");
            ensure!(has_it, "UConvert in a specialization constant needs SPIR-V 1.4");
            1
        }
        Op::QuantizeToF16 => module.needs(Capability::Shader, "QuantizeToF16").map(|()| 1)?,
        Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV => {
            return super::cooperative_matrices::check(module, &inner);
        }
        Op::CompositeExtract => 1,
        Op::CompositeInsert | Op::VectorShuffle => 2,
        Op::SConvert | Op::FConvert | Op::SNegate | Op::Not | Op::IAdd | Op::ISub | Op::IMul => inner.len(),
        Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod => inner.len(),
        op if (Op::ShiftRightLogical..=Op::BitwiseAnd).contains(&op) => inner.len(),
        op if (Op::LogicalEqual..=Op::SLessThanEqual).contains(&op) => inner.len(),
        op => fail!("a shader cannot use {op:?} in a specialization constant"),
    };
    for operand in inner.ids_from(0).take(ids).map(|id| module.def(id)) {
        ensure!(operand.is_constant_or_undefined(), "the operand {:?} is not a constant", operand.result);
    }
    match inner.op {
        Op::CompositeExtract => composites::extract(module, &inner),
        Op::CompositeInsert => composites::insert(module, &inner),
        Op::VectorShuffle => composites::shuffle(module, &inner),
        Op::Select => composites::select(module, &inner),
        _ => crate::signature::check(module, &inner).and_then(|()| super::conversions::check(module, &inner)),
    }
}
