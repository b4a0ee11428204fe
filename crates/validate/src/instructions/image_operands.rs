//! The optional operands of image instructions.

use glasswing_spirv::{Capability, Dim, ImageOperands as Operands};

use super::images::{Action, CODE, Image};
use super::scopes;
use crate::fault::Checked;
use crate::module::{Inst, Module};
use crate::signature::{F32, I32, Pattern, Want};

const OFFSETS: u32 = Operands::Offset.0 | Operands::ConstOffset.0 | Operands::ConstOffsets.0 | Operands::Offsets.0;
const LEVELS: u32 = Operands::Bias.0 | Operands::Lod.0 | Operands::Grad.0;
const EXTENSIONS: u32 = Operands::SignExtend.0 | Operands::ZeroExtend.0;

struct Use<'m> {
    module: &'m Module<'m>,
    inst: &'m Inst<'m>,
    action: Action,
    image: &'m Image,
    mask: Operands,
}

/// Checks the mask at operand `at`, and the operands after it.
pub fn check(module: &Module, inst: &Inst, action: Action, image: &Image, at: usize) -> Checked {
    let mask = Operands(inst.word(at));
    ensure!(
        mask.contains(Operands::Sample) == image.is_multisampled,
        "a Sample is given exactly if the image is multisampled"
    );
    ensure!((mask.0 & OFFSETS).count_ones() <= 1, "only one kind of offset can be given");
    ensure!((mask.0 & LEVELS).count_ones() <= 1, "only one of Bias, Lod and Grad can be given");
    ensure!(mask.0 & EXTENSIONS != EXTENSIONS, "SignExtend and ZeroExtend contradict each other");
    let this = Use { module, inst, action, image, mask };
    let (mut rest, mut next) = (mask.0, at + 1);
    while rest != 0 {
        let bit = Operands(1 << rest.trailing_zeros());
        rest ^= bit.0;
        for _ in bit.entry().into_iter().flat_map(|entry| entry.operands()) {
            this.operand(bit, module.operand(inst, next))?;
            next += 1;
        }
    }
    Ok(())
}

impl Use<'_> {
    fn is_allowed(&self, bit: Operands) -> bool {
        let (module, action) = (self.module, self.action);
        let gathers_levels = action == Action::Gather && module.has(Capability::ImageGatherBiasLodAMD);
        let stores_levels =
            matches!(action, Action::Read | Action::Write) && module.has(Capability::ImageReadWriteLodAMD);
        match bit {
            Operands::Bias => action == Action::SampleImplicit || gathers_levels,
            Operands::Lod => {
                matches!(action, Action::SampleExplicit | Action::Fetch) || gathers_levels || stores_levels
            }
            Operands::Grad => action == Action::SampleExplicit,
            Operands::MinLod => {
                action == Action::SampleImplicit || self.mask.contains(Operands::Grad) || gathers_levels
            }
            Operands::ConstOffsets | Operands::Offsets => action == Action::Gather,
            Operands::MakeTexelAvailable => action == Action::Write,
            Operands::MakeTexelVisible => action == Action::Read,
            _ => true,
        }
    }

    fn operand(&self, bit: Operands, value: &Inst) -> Checked {
        let Self { module, inst, image, .. } = *self;
        ensure!(self.is_allowed(bit), "{:?} cannot take {bit:?}", inst.op);
        ensure!(bit.0 & OFFSETS == 0 || image.dim != Dim::Cube, "a cube takes no offset");
        match bit {
            Operands::Bias | Operands::Lod | Operands::MinLod => {
                ensure!(image.has_levels() && !image.is_multisampled, "{bit:?} needs an image with levels");
                let is_index = matches!(self.action, Action::Fetch | Action::Read | Action::Write);
                module.expect(inst, value, if is_index { I32 } else { F32 }, "level")
            }
            Operands::Grad => self.for_each_axis(value, Pattern::FLOAT, "gradient"),
            Operands::ConstOffset => self.for_each_axis(value, Pattern::INT.constant(), "offset"),
            Operands::Offset => {
                let options = module.options;
                ensure!(
                    !module.is_vulkan
                        || self.action == Action::Gather
                        || options.allow_texture_offset
                        || options.before_legalization,
                    ["VUID-RuntimeSpirv-Offset-10213"],
                    "without the maintenance8 feature, only a gather can have an offset that is no constant"
                );
                self.for_each_axis(value, Pattern::INT, "offset")
            }
            Operands::ConstOffsets | Operands::Offsets => {
                ensure!(bit == Operands::Offsets || value.is_constant(), "ConstOffsets must be a constant");
                module.expect(inst, value, Want::ArrayOf(4, Pattern::INT.bits(32).vector(2)), "offsets")
            }
            Operands::Sample => module.expect(inst, value, I32, "sample"),
            _ => {
                ensure!(self.mask.contains(Operands::NonPrivateTexel), "{bit:?} needs NonPrivateTexel");
                scopes::memory(module, inst, value)
            }
        }
    }

    fn for_each_axis(&self, value: &Inst, scalar: Pattern, role: &str) -> Checked {
        self.module.expect(self.inst, value, Want::Of(scalar.bits(32).or_vector()), role)?;
        ensure!(value.shape.count == self.image.axes(), "the {role} must have {} components", self.image.axes());
        Ok(())
    }
}
