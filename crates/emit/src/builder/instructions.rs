//! Single instructions, their decorations, and what the module must declare for them.

use glasswing_lang::Extension;
use glasswing_spirv::{Capability, Decoration, Glsl, Id, InstId, Op, Operand, Section, operands};
use glasswing_tree::{Flags, Precision, Qualifiers};
use smallvec::SmallVec;

use crate::Emitter;

pub(crate) type Ids = SmallVec<[Id; 8]>;
pub(crate) type Operands = SmallVec<[Operand; 8]>;

/// A decoration on results, and the bit that remembers it.
#[derive(Clone, Copy)]
struct Mark {
    bit: u8,
    decoration: Decoration,
}

const RELAXED: Mark = Mark { bit: 1, decoration: Decoration::RelaxedPrecision };
const PRECISE: Mark = Mark { bit: 2, decoration: Decoration::NoContraction };
const NON_UNIFORM: Mark = Mark { bit: 4, decoration: Decoration::NonUniform };

pub(crate) fn ids(list: &[Id]) -> Operands {
    let mut operands = Operands::new();
    list.iter().for_each(|&id| operands.push(Operand::Id(id)));
    operands
}

/// The operations that `OpSpecConstantOp` may hold in a shader.
fn can_specialize(op: Op) -> bool {
    matches!(op, Op::SConvert | Op::UConvert | Op::FConvert | Op::SNegate | Op::Not | Op::QuantizeToF16)
        || matches!(op, Op::IAdd | Op::ISub | Op::IMul | Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod)
        || matches!(op, Op::VectorShuffle | Op::CompositeExtract | Op::CompositeInsert)
        || (Op::LogicalEqual..=Op::SLessThanEqual).contains(&op)
        || (Op::ShiftRightLogical..=Op::BitwiseAnd).contains(&op)
}

impl Emitter<'_> {
    /// Appends an instruction with a result to the current block. In a specialization constant's expression it
    /// becomes an `OpSpecConstantOp`.
    #[inline]
    pub(crate) fn op(&mut self, op: Op, ty: Id, operands: &[Operand]) -> Id {
        if self.specializing | self.known.combines_samplers | (op == Op::SampledImage) {
            return self.careful_op(op, ty, operands);
        }
        let (inst, result) = self.module.create_value(op, ty, operands);
        self.push(inst);
        result
    }

    #[inline(never)]
    fn careful_op(&mut self, op: Op, ty: Id, operands: &[Operand]) -> Id {
        if self.specializing && self.is_specializable(op, operands) {
            return self.specialized_op(op, ty, operands);
        }
        let (inst, result) = self.module.create_value(op, ty, operands);
        if self.known.combines_samplers && !matches!(op, Op::Load | Op::AccessChain) {
            self.renew_sampled_images(inst);
        }
        self.known.combines_samplers |= op == Op::SampledImage;
        self.push(inst);
        result
    }

    /// An `OpSampledImage` serves only its own block. Repeats those that `inst` takes from an earlier one.
    #[inline(never)]
    fn renew_sampled_images(&mut self, inst: InstId) {
        for index in 0..self.module.operands(inst).len() {
            let id = self.module.operands(inst)[index].id();
            if let Some(old) =
                self.module.def(id).filter(|&old| self.module[old].op == Op::SampledImage && self.body.is_earlier(id))
            {
                let result = self.module.new_id();
                let copy = self.module.create_copy(old, result);
                self.push(copy);
                self.module.operands_mut(inst)[index] = result.into();
                self.copy_marks(id, result);
            }
        }
    }

    /// As [`Emitter::op`], where all operands are ids.
    pub(crate) fn op_ids(&mut self, op: Op, ty: Id, operands: &[Id]) -> Id {
        self.op(op, ty, &ids(operands))
    }

    /// Appends an instruction without a result.
    #[inline]
    pub(crate) fn effect(&mut self, op: Op, operands: &[Operand]) -> InstId {
        let inst = self.module.create(op, Id::NONE, Id::NONE, operands);
        self.push(inst);
        inst
    }

    /// Appends an instruction of `GLSL.std.450`.
    pub(crate) fn glsl(&mut self, instruction: Glsl, ty: Id, arguments: &[Id]) -> Id {
        if matches!(instruction, Glsl::FindILsb | Glsl::FindSMsb | Glsl::FindUMsb)
            && let Some(result) = self.find_bit_in_words(instruction, ty, arguments[0])
        {
            return result;
        }
        let set = self.glsl_set();
        self.extended(set, instruction.0, ty, arguments)
    }

    pub(crate) fn glsl_set(&mut self) -> Id {
        if self.known.glsl.is_none() {
            self.known.glsl = self.module.import("GLSL.std.450");
        }
        self.known.glsl
    }

    /// Appends an instruction of an imported set.
    pub(crate) fn extended(&mut self, set: Id, instruction: u32, ty: Id, arguments: &[Id]) -> Id {
        let mut operands = Operands::from_slice(&operands![set, instruction]);
        arguments.iter().for_each(|&id| operands.push(Operand::Id(id)));
        self.op(Op::ExtInst, ty, &operands)
    }

    fn is_specializable(&self, op: Op, operands: &[Operand]) -> bool {
        matches!(op, Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV)
            || (can_specialize(op)
                && operands.iter().filter_map(|operand| operand.as_id()).all(|id| self.is_constant(id)))
    }

    #[cold]
    fn specialized_op(&mut self, op: Op, ty: Id, operands: &[Operand]) -> Id {
        self.require_arithmetic(ty);
        let mut all = Operands::from_slice(&operands![op]);
        all.extend_from_slice(operands);
        if self.is_sizing {
            self.module.intern(Op::SpecConstantOp, ty, &all)
        } else {
            self.module.add_global(Op::SpecConstantOp, ty, &all)
        }
    }

    /// Declares what computing with the 8-bit or 16-bit components of `ty` needs.
    pub(crate) fn require_arithmetic(&mut self, ty: Id) {
        let scalar = self.scalar_type_of(ty);
        match (self.module.op_of(scalar), self.module.operands_of(scalar)) {
            (Op::TypeInt, [Operand::Literal(8), _]) => self.capability(Capability::Int8),
            (Op::TypeInt, [Operand::Literal(16), _]) => self.capability(Capability::Int16),
            (Op::TypeFloat, [Operand::Literal(16)]) => self.capability(Capability::Float16),
            _ => {}
        }
    }

    pub(crate) fn capability(&mut self, capability: Capability) {
        let inst = self.module.add_capability(capability);
        self.note_need(inst);
    }

    pub(crate) fn extension(&mut self, name: &str) {
        let inst = self.module.add_extension(name);
        self.note_need(inst);
    }

    /// Remembers the line that first needs something, in case the target lacks it.
    fn note_need(&mut self, declaration: Option<InstId>) {
        declaration.inspect(|&inst| self.module[inst].location = self.span.start);
    }

    /// Declares an extension that SPIR-V 1.`minor` took in, if the module is older.
    pub(crate) fn extension_before(&mut self, minor: u8, name: &str) {
        if !self.at_least(minor) {
            self.extension(name);
        }
    }

    /// Declares a capability and the extension that it comes from.
    pub(crate) fn require(&mut self, capability: Capability, extension: &str) {
        self.capability(capability);
        self.extension(extension);
    }

    /// Marks a `lowp` or `mediump` result, and gives it back.
    #[inline]
    pub(crate) fn with_precision(&mut self, id: Id, precision: Precision) -> Id {
        if matches!(precision, Precision::Low | Precision::Medium) {
            self.mark(id, RELAXED);
        }
        id
    }

    /// Marks the result of a `precise` operation.
    #[inline]
    pub(crate) fn mark_precise(&mut self, id: Id, qualifiers: Qualifiers) {
        if qualifiers.has(Flags::NO_CONTRACTION) {
            self.mark(id, PRECISE);
        }
    }

    /// Marks a result if `flags` has `NON_UNIFORM`.
    #[inline(always)]
    pub(crate) fn mark_non_uniform(&mut self, id: Id, flags: Flags) {
        if flags.contains(Flags::NON_UNIFORM) {
            self.declare_non_uniform(id);
        }
    }

    #[cold]
    fn declare_non_uniform(&mut self, id: Id) {
        self.require_descriptor_indexing(Capability::ShaderNonUniform);
        // With descriptor heaps, every access may be non-uniform.
        if self.requests(Extension::EXT_descriptor_heap) {
            self.require(Capability::DescriptorHeapEXT, "SPV_EXT_descriptor_heap");
        } else {
            self.mark(id, NON_UNIFORM);
        }
    }

    pub(crate) fn require_descriptor_indexing(&mut self, capability: Capability) {
        self.extension_before(5, "SPV_EXT_descriptor_indexing");
        self.capability(capability);
    }

    fn copy_marks(&mut self, from: Id, to: Id) {
        let bits = self.known.marks.get(from.index()).copied().unwrap_or(0);
        [RELAXED, PRECISE, NON_UNIFORM]
            .into_iter()
            .filter(|mark| bits & mark.bit != 0)
            .for_each(|mark| self.mark(to, mark));
    }

    fn mark(&mut self, id: Id, Mark { bit, decoration }: Mark) {
        let marks = &mut self.known.marks;
        if marks.len() <= id.index() {
            marks.resize(id.index() + 64, 0);
        }
        if marks[id.index()] & bit == 0 && id.is_some() {
            marks[id.index()] |= bit;
            self.module.decorate(id, decoration, &[]);
        }
    }

    /// Decorates `id` unless it has that decoration. This searches all decorations: it is for rare ones.
    pub(crate) fn decorate_once(&mut self, id: Id, decoration: Decoration) {
        let wanted = operands![id, decoration];
        if !self.module.section(Section::Decorations).iter().any(|&inst| self.module.operands(inst) == wanted) {
            self.module.decorate(id, decoration, &[]);
        }
    }

    pub(crate) fn name(&mut self, id: Id, name: &str) {
        if !self.options.strip {
            self.module.name(id, name);
        }
    }
}
