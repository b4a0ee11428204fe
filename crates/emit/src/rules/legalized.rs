//! The rules for HLSL that can be judged only once it is legalized: inlining and unrolling make constants, and unused
//! buffers go. Each instruction's `location` leads back to its line.

use glasswing_base::{Diagnostics, Span};
use glasswing_lang::Stage;
use glasswing_spirv::{Decoration, Glsl, Id, ImageOperands, InstId, Module, Op, Section};
use glasswing_tree::{ModeFlags, Unit};

use crate::{Options, code};

pub fn check_legalized(module: &Module, unit: &Unit, options: &Options, diagnostics: &mut Diagnostics) {
    let span = |inst: InstId| Span::new(module[inst].location, module[inst].location + 1);
    if let Some(&inst) = module.section(Section::Decorations).iter().find(|&&inst| lays_out_odd_matrix(module, inst)) {
        let message = "a buffer holds a matrix of integers, of `bool`, or of one row or column";
        diagnostics.error(code::NO_SPIRV_FORM, span(inst), message).note("use an array of vectors");
    }
    let stage = unit.dialect.stage;
    if options.strict {
        super::check_scopes(module, &unit.dialect, diagnostics);
    }
    let has_derivatives = stage == Stage::Fragment
        || unit.modes.has(
            ModeFlags::DERIVATIVE_GROUP_KHR | ModeFlags::DERIVATIVE_GROUP_LINEAR | ModeFlags::DERIVATIVE_GROUP_QUADS,
        );
    let is_unset = |id: Id| is_undefined_resource(module, id);
    let has_unset = module.section(Section::Globals).iter().any(|&inst| is_unset(module[inst].result));
    let blocks = module.functions.iter().flat_map(|function| &function.blocks).filter(|_| options.strict);
    for &inst in blocks.flat_map(|block| &block.insts) {
        let op = module[inst].op;
        let (message, advice) = if has_varying_offset(module, inst) {
            ("this texel offset must be a constant".to_owned(), "add it to the coordinates instead")
        } else if has_unset && module.operands(inst).iter().any(|operand| is_unset(operand.id())) {
            ("this uses a resource that was never set".to_owned(), "assign a global resource to the variable first")
        } else if !has_derivatives && ((Op::DPdx..=Op::FwidthCoarse).contains(&op) || op == Op::ImageQueryLod) {
            (format!("this {} shader has no derivatives", stage.name()), "compute the difference or the level yourself")
        } else if stage != Stage::Fragment && interpolates(module, inst) {
            (format!("a {} shader cannot interpolate its inputs", stage.name()), "only a pixel shader can")
        } else {
            continue;
        };
        diagnostics.error(code::FORBIDDEN_BY_TARGET, span(inst), message).note(advice);
        return;
    }
}

fn is_undefined_resource(module: &Module, id: Id) -> bool {
    const RESOURCES: [Op; 4] = [Op::TypeImage, Op::TypeSampler, Op::TypeSampledImage, Op::TypeAccelerationStructureKHR];
    module.op_of(id) == Op::Undef && RESOURCES.contains(&module.op_of(module.type_of(id)))
}

fn interpolates(module: &Module, inst: InstId) -> bool {
    let (Op::ExtInst, &[set, number, ..]) = (module[inst].op, module.operands(inst)) else { return false };
    (Glsl::InterpolateAtCentroid..=Glsl::InterpolateAtOffset).contains(&Glsl(number.word()))
        && module.def(set.id()).is_some_and(|import| module.text(import, 0) == "GLSL.std.450")
}

/// Such a matrix has become an array, which has no matrix layout.
fn lays_out_odd_matrix(module: &Module, inst: InstId) -> bool {
    let (Op::MemberDecorate, &[owner, member, decoration, ..]) = (module[inst].op, module.operands(inst)) else {
        return false;
    };
    let mut ty = module.operands_of(owner.id())[member.word() as usize].id();
    while matches!(module.op_of(ty), Op::TypeArray | Op::TypeRuntimeArray) {
        ty = module.operands_of(ty)[0].id();
    }
    decoration.word() == Decoration::MatrixStride.0 && module.op_of(ty) != Op::TypeMatrix
}

fn has_varying_offset(module: &Module, inst: InstId) -> bool {
    let (op, operands) = (module[inst].op, module.operands(inst));
    let is_sparse = (Op::ImageSparseSampleImplicitLod..=Op::ImageSparseDrefGather).contains(&op);
    if !is_sparse && !(Op::ImageSampleImplicitLod..=Op::ImageDrefGather).contains(&op) {
        return false;
    }
    // The mask is the only literal, and a gather's offsets come last.
    let Some(mask) = operands.iter().find(|operand| operand.as_id().is_none()) else { return false };
    let (mask, last) = (ImageOperands(mask.word()), operands.last().map_or(Id::NONE, |operand| operand.id()));
    match op {
        Op::ImageGather | Op::ImageDrefGather | Op::ImageSparseGather | Op::ImageSparseDrefGather => {
            mask.contains(ImageOperands::ConstOffsets)
                && !matches!(module.op_of(last), Op::ConstantComposite | Op::ConstantNull)
        }
        _ => mask.contains(ImageOperands::Offset),
    }
}
