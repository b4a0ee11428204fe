//! What an instruction does besides giving its result. One that is not listed here may do anything.

use glasswing_spirv::{Class, DebugInfo, Glsl, Id, ImageOperands, InstId, Op, StorageClass};

use super::{Flags, Ir, Memory, is_chain};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Equal operands give an equal result, anywhere.
    Pure,
    /// Equal operands give an equal result within one block: derivatives, and what SPIR-V ties to its block.
    InBlock,
    /// The result depends on memory or on other invocations. The instruction may go if it is unused.
    Reads,
    /// It must stay, and may read or write any memory.
    Writes,
    /// A `DebugValue` or a `DebugDeclare`, which keeps nothing alive.
    Debug,
}

impl Ir {
    /// The `GLSL.std.450` instruction that `inst` is, if it is one.
    #[inline]
    pub fn glsl_op(&self, inst: InstId) -> Option<Glsl> {
        (self[inst].op == Op::ExtInst && self.arg(inst, 0) == self.glsl_set).then(|| Glsl(self.word(inst, 1)))
    }

    #[inline]
    pub fn is_interpolation(&self, inst: InstId) -> bool {
        self.glsl_op(inst).is_some_and(|op| (Glsl::InterpolateAtCentroid..=Glsl::InterpolateAtOffset).contains(&op))
    }

    #[inline]
    pub fn effect(&self, inst: InstId) -> Effect {
        match self[inst].op {
            // The commonest come first, to save a search of the grammar.
            Op::AccessChain | Op::InBoundsAccessChain | Op::CompositeExtract | Op::CompositeConstruct => Effect::Pure,
            op if (Op::ConvertFToU..=Op::BitCount).contains(&op) => Effect::Pure,
            Op::Store | Op::Branch | Op::BranchConditional | Op::SelectionMerge | Op::LoopMerge => Effect::Writes,
            Op::Load => match self.accessed_memory(inst) {
                Memory::ReadOnly => Effect::Pure,
                Memory::Volatile => Effect::Writes,
                _ => Effect::Reads,
            },
            Op::Phi | Op::SampledImage | Op::Image => Effect::InBlock,
            Op::Variable => Effect::Reads,
            Op::ExtInst => self.extended_effect(inst),
            op => self.rare_effect(inst, op),
        }
    }

    fn extended_effect(&self, inst: InstId) -> Effect {
        match (self.glsl_op(inst), self.debug_op(inst)) {
            _ if self.is_interpolation(inst) => Effect::InBlock,
            (Some(Glsl::Modf | Glsl::Frexp), _) => Effect::Writes,
            (Some(op), _) if op <= Glsl::NClamp => Effect::Pure,
            (_, Some(DebugInfo::DebugValue | DebugInfo::DebugDeclare)) => Effect::Debug,
            _ => Effect::Writes,
        }
    }

    fn rare_effect(&self, inst: InstId, op: Op) -> Effect {
        match op {
            Op::Undef | Op::ArrayLength | Op::ImageTexelPointer | Op::ImageSparseTexelsResident => Effect::Pure,
            Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV | Op::ImageFetch => Effect::Pure,
            Op::ImageQuerySize | Op::ImageQuerySizeLod | Op::ImageQueryLevels | Op::ImageQuerySamples => Effect::Pure,
            Op::ImageRead | Op::ImageSparseRead => {
                let image = self.root(self.arg_of(self.arg(inst, 0), 0));
                let marked = ImageOperands(self.word(inst, 2)).contains(ImageOperands::VolatileTexel);
                if marked || self.has(image, Flags::VOLATILE | Flags::COHERENT) {
                    Effect::Writes
                } else {
                    Effect::Reads
                }
            }
            Op::ImageWrite => Effect::Writes,
            Op::CooperativeMatrixMulAddKHR | Op::CooperativeMatrixTransposeNV | Op::CooperativeMatrixConvertNV => {
                Effect::Reads
            }
            Op::ColorAttachmentReadEXT | Op::DepthAttachmentReadEXT | Op::StencilAttachmentReadEXT => Effect::Reads,
            Op::CompositeConstructCoopMatQCOM | Op::CompositeExtractCoopMatQCOM => Effect::Reads,
            Op::IsHelperInvocationEXT => Effect::Reads,
            _ if self[inst].result.is_none() => Effect::Writes,
            _ => match op.entry().map(|entry| entry.class()) {
                Some(Class::Composite | Class::Conversion | Class::Arithmetic) => Effect::Pure,
                Some(Class::Image | Class::Derivative) => Effect::InBlock,
                Some(Class::NonUniform) => Effect::Reads,
                _ => Effect::Writes,
            },
        }
    }

    /// Whether it is cheap and harmless to run `inst` where the program would not have.
    pub fn can_speculate(&self, inst: InstId) -> bool {
        let op = self[inst].op;
        let is_fixed = |pointer: Id| self.path(pointer).iter().all(|&index| self.is_constant(index));
        match op {
            _ if self.effect(inst) != Effect::Pure => false,
            _ if is_chain(op) => is_fixed(self[inst].result),
            // A descriptor may be unbound, or its buffer short, on the path that does not read it.
            Op::Load => {
                let pointer = self.arg(inst, 0);
                let storage = self.storage(self.type_of(pointer));
                matches!(storage, Some(StorageClass::Input | StorageClass::PushConstant)) && is_fixed(pointer)
            }
            // These are undefined behaviour for some operands.
            Op::UDiv | Op::SDiv | Op::UMod | Op::SMod | Op::SRem => {
                let mask = self.scalar(self[inst].ty).map_or(0, |scalar| scalar.mask());
                self.lanes(self.arg(inst, 1)).is_some_and(|lanes| lanes.iter().all(|&lane| lane != 0 && lane != mask))
            }
            Op::ConvertFToS | Op::ConvertFToU | Op::VectorExtractDynamic | Op::VectorInsertDynamic => false,
            Op::ImageTexelPointer | Op::ArrayLength => false,
            _ => self.scalar(self[inst].ty).is_some() && !self.ids(inst).any(|id| self.is_resource(id)),
        }
    }

    /// Whether the value is or holds an image, a sampler or an acceleration structure.
    pub fn is_resource(&self, value: Id) -> bool {
        self.has(self.type_of(value), Flags::RESOURCE)
    }
}
