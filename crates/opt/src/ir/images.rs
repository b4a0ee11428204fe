//! The operands of image instructions.

use glasswing_spirv::{Id, ImageOperands, InstId, Op};

use super::Ir;

/// Where an instruction that may take a texel offset has its mask of further operands.
pub fn mask_position(op: Op) -> Option<usize> {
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

pub fn is_gather(op: Op) -> bool {
    matches!(op, Op::ImageGather | Op::ImageDrefGather | Op::ImageSparseGather | Op::ImageSparseDrefGather)
}

/// Whether the instruction takes derivatives of its coordinates, and so needs the whole quad.
pub fn has_implicit_level(op: Op) -> bool {
    matches!(
        op,
        Op::ImageSampleImplicitLod
            | Op::ImageSampleDrefImplicitLod
            | Op::ImageSampleProjImplicitLod
            | Op::ImageSampleProjDrefImplicitLod
            | Op::ImageSparseSampleImplicitLod
            | Op::ImageSparseSampleDrefImplicitLod
            | Op::ImageQueryLod
    )
}

/// The texel offset of an image instruction.
pub struct TexelOffset {
    pub value: Id,
    /// It is an `Offset`, and not a `ConstOffset` or `ConstOffsets`.
    pub is_variable: bool,
}

impl Ir {
    pub fn texel_offset(&self, inst: InstId) -> Option<TexelOffset> {
        let at = mask_position(self[inst].op)?;
        let mask = ImageOperands(self.word(inst, at));
        let is_constant = mask.contains(ImageOperands::ConstOffset) || mask.contains(ImageOperands::ConstOffsets);
        let before = [(ImageOperands::Bias, 1), (ImageOperands::Lod, 1), (ImageOperands::Grad, 2)];
        let skipped: usize = before.iter().filter(|(bit, _)| mask.contains(*bit)).map(|(_, words)| words).sum();
        (is_constant || mask.contains(ImageOperands::Offset))
            .then(|| TexelOffset { value: self.arg(inst, at + 1 + skipped), is_variable: !is_constant })
    }
}
