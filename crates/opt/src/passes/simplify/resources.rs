//! Rewrites that concern images and samplers.

use glasswing_spirv::{Id, ImageOperands, InstId, Op, Operand, operands};

use super::{Outcome, Simplifier};
use crate::ir::{Flags, Memory, Operands};

/// Where an image instruction has its mask of further operands.
fn mask_position(op: Op) -> Option<usize> {
    match op {
        Op::ImageSampleImplicitLod
        | Op::ImageSampleExplicitLod
        | Op::ImageFetch
        | Op::ImageSparseFetch
        | Op::ImageSampleProjImplicitLod
        | Op::ImageSampleProjExplicitLod
        | Op::ImageSparseSampleImplicitLod
        | Op::ImageSparseSampleExplicitLod => Some(2),
        Op::ImageSampleDrefImplicitLod
        | Op::ImageSampleDrefExplicitLod
        | Op::ImageGather
        | Op::ImageDrefGather
        | Op::ImageSampleProjDrefImplicitLod
        | Op::ImageSampleProjDrefExplicitLod
        | Op::ImageSparseSampleDrefImplicitLod
        | Op::ImageSparseSampleDrefExplicitLod
        | Op::ImageSparseGather
        | Op::ImageSparseDrefGather => Some(3),
        _ => None,
    }
}

impl Simplifier<'_> {
    /// Carries `NonUniform` from an index to the resource that it picks, which may first meet after inlining.
    pub(super) fn spread_non_uniform(&mut self, inst: InstId) {
        let (result, ir) = (self.ir[inst].result, &mut *self.ir);
        if ir.ids(inst).any(|id| ir.has(id, Flags::NON_UNIFORM))
            && (ir.is_resource(result) || ir.has(ir.pointee(ir[inst].ty), Flags::RESOURCE))
        {
            ir.add_flags(result, Flags::NON_UNIFORM);
        }
    }

    pub(super) fn image(&mut self, inst: InstId) -> Option<Outcome> {
        let op = self.ir[inst].op;
        if matches!(op, Op::SampledImage | Op::Image) {
            self.spread_non_uniform(inst);
            let combined = self.ir.arg(inst, 0);
            let image = self.ir.arg_of(combined, 0);
            let undoes = self.ir.op_of(combined) == Op::SampledImage && self.ir.type_of(image) == self.ir[inst].ty;
            return undoes.then_some(Outcome::Value(image));
        }
        self.constant_offset(inst, mask_position(op)?)
    }

    /// Vulkan takes an offset that is not a `ConstOffset` on gathers only.
    fn constant_offset(&mut self, inst: InstId, at: usize) -> Option<Outcome> {
        let mask = ImageOperands(self.ir.word(inst, at));
        let before = [(ImageOperands::Bias, 1), (ImageOperands::Lod, 1), (ImageOperands::Grad, 2)];
        let skipped: usize = before.iter().filter(|(bit, _)| mask.contains(*bit)).map(|(_, words)| words).sum();
        let is_variable = mask.contains(ImageOperands::Offset) && !mask.contains(ImageOperands::ConstOffset);
        if !is_variable || !self.ir.is_constant(self.ir.arg(inst, at + 1 + skipped)) {
            return None;
        }
        self.ir.operands_mut(inst)[at] =
            Operand::Literal(mask.0 ^ ImageOperands::Offset.0 ^ ImageOperands::ConstOffset.0);
        Some(Outcome::Changed)
    }

    /// Loads one resource of an array that was loaded whole.
    pub(super) fn narrow_load(&mut self, inst: InstId, whole: Id, indices: &[Operand]) -> Option<Outcome> {
        let (ty, pointer, ir) = (self.ir[inst].ty, self.ir.arg_of(whole, 0), &mut *self.ir);
        if ir.op_of(whole) != Op::Load || !ir.is_resource(whole) || ir.memory(pointer) != Memory::ReadOnly {
            return None;
        }
        let pointer_type = ir.pointer_type(ir.storage(ir.type_of(pointer))?, ty);
        let indices = indices.iter().map(|index| ir.uint(index.word()));
        let operands: Operands = [pointer].into_iter().chain(indices).map(Operand::Id).collect();
        let chain = self.emit(inst, Op::AccessChain, pointer_type, &operands);
        self.change(inst, Op::Load, &operands![chain])
    }
}
