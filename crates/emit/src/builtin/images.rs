//! Reading and writing images and attachments.

use glasswing_spirv::{Capability, Id, ImageOperands as Mask, Op as S};
use glasswing_tree::{Flags, SamplerKind, Sampling, Scalar, Value};

use super::Call;
use super::textures::ImageOperands;
use crate::Emitter;
use crate::memory::Direction;

impl Emitter<'_> {
    pub(super) fn image(&mut self, call: Call<'_>, form: Sampling) -> Id {
        let (sampler, stores) = (self.sampler_argument(call), form.contains(Sampling::STORE));
        let places = form.places(sampler, self.argument_type(call, 1), call.arguments.len());
        let (values, texel) = self.values_and_output(call, places.texel);
        let mut optional = ImageOperands::new();
        if let Some(lod) = places.lod {
            self.require_with_extension(Capability::ImageReadWriteLodAMD);
            optional.add(Mask::Lod, &[values[lod]]);
        }
        if let Some(sample) = places.sample {
            optional.add(Mask::Sample, &[values[sample]]);
        }
        let direction = if stores { Direction::Write } else { Direction::Read };
        self.add_texel_memory(&mut optional, self.memory_of(call.arguments[0]).flags, direction);
        self.add_signedness(&mut optional, sampler);

        const FORMAT: usize = 6;
        if self.module.operands_of(self.type_of(values[0])).get(FORMAT).is_some_and(|format| format.word() == 0) {
            let [read, write] = [Capability::StorageImageReadWithoutFormat, Capability::StorageImageWriteWithoutFormat];
            self.capability(if stores { write } else { read });
        }
        if stores {
            self.effect(S::ImageWrite, &optional.after(&[values[0], values[1], values[values.len() - 1]]));
            return Id::NONE;
        }
        let instruction = if texel.is_some() { S::ImageSparseRead } else { S::ImageRead };
        self.read_texel(call, instruction, &optional.after(&values[..2]), 4, texel)
    }

    /// What an image's memory qualifiers call for under the Vulkan memory model.
    fn add_texel_memory(&mut self, optional: &mut ImageOperands, flags: Flags, direction: Direction) {
        if !self.has_vulkan_memory_model() {
            return;
        }
        if let Some(scope) = self.memory_scope(flags) {
            let bit = if direction == Direction::Write { Mask::MakeTexelAvailable } else { Mask::MakeTexelVisible };
            optional.add(bit, &[self.uint(scope.0)]);
        }
        for (flag, bit) in [(Flags::NON_PRIVATE, Mask::NonPrivateTexel), (Flags::VOLATILE, Mask::VolatileTexel)] {
            if flags.contains(flag) {
                optional.add(bit, &[]);
            }
        }
        if flags.contains(Flags::NON_TEMPORAL) && self.at_least(6) {
            optional.add(Mask::Nontemporal, &[]);
        }
    }

    /// An attachment is read at an offset from the current fragment.
    fn no_offset(&mut self) -> Id {
        let ty = self.vector_type(Scalar::Int, 2);
        self.splat_constant(Value::Int(0), ty)
    }

    pub(super) fn subpass_load(&mut self, call: Call<'_>) -> Id {
        let (values, mut optional) = (self.values(call.arguments), ImageOperands::new());
        if let Some(&sample) = values.get(1) {
            optional.add(Mask::Sample, &[sample]);
        }
        self.add_signedness(&mut optional, self.sampler_argument(call));
        let operands = optional.after(&[values[0], self.no_offset()]);
        self.read_texel(call, S::ImageRead, &operands, 4, None)
    }

    pub(super) fn attachment_read(&mut self, call: Call<'_>, instruction: S) -> Id {
        let (values, ty) = (self.values(call.arguments), self.result_type(call));
        let result = self.op_ids(instruction, ty, &values);
        self.with_precision(result, self.unit[call.node].qualifiers.precision)
    }

    pub(super) fn fragment_fetch(&mut self, call: Call<'_>, instruction: S) -> Id {
        let mut values = self.values(call.arguments);
        values[0] = self.bare_image(call, values[0]);
        if self.sampler_argument(call).kind == SamplerKind::Subpass {
            values.insert(1, self.no_offset());
        }
        let ty = self.result_type(call);
        self.op_ids(instruction, ty, &values)
    }
}
