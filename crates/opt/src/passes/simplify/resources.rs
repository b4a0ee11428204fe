//! Rewrites that concern images and samplers.

use glasswing_spirv::{Id, ImageOperands, InstId, Op, Operand, operands};

use super::{Outcome, Simplifier};
use crate::ir::{Flags, Memory, Operands, mask_position};

impl Simplifier<'_> {
    /// Carries `NonUniform` from an index to the resource that it picks, which may first meet after inlining.
    pub(super) fn spread_non_uniform(&mut self, inst: InstId) {
        let (result, ir) = (self.ir[inst].result, &mut *self.ir);
        if ir.has_non_uniform
            && ir.ids(inst).any(|id| ir.has(id, Flags::NON_UNIFORM))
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
        self.ir.texel_offset(inst).filter(|offset| offset.is_variable && self.ir.is_constant(offset.value))?;
        let mask = ImageOperands(self.ir.word(inst, at));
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

    /// The reverse: an array made of each resource of a global array, in order, is a copy of that.
    pub(super) fn widen_loads(&mut self, inst: InstId) -> Option<Outcome> {
        let ir = &*self.ir;
        let array = ir.root(ir.arg_of(ir.arg(inst, 0), 0));
        let is_element = |(index, part): (u32, Id)| {
            let pointer = ir.arg_of(part, 0);
            ir.op_of(part) == Op::Load
                && ir.root(pointer) == array
                && matches!(ir.path(pointer)[..], [only] if ir.index_value(only) == Some(index))
        };
        let applies = ir.is_resource(ir[inst].result)
            && ir.op_of(ir[inst].ty) == Op::TypeArray
            && (0..).zip(ir.ids(inst)).all(is_element)
            && ir.memory(array) == Memory::ReadOnly
            && ir.part_count(ir.pointee(ir.type_of(array))) == ir.part_count(ir[inst].ty);
        if applies { self.change(inst, Op::Load, &operands![array]) } else { None }
    }
}
