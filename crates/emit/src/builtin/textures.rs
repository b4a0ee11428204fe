//! Sampling, fetching, gathering and queries.

use glasswing_lang::{Extension, Stage};
use glasswing_spirv::{Capability, Decoration, Glsl, Id, ImageOperands as Mask, Op as S, Operand, operands};
use glasswing_tree::{Dim, Flags, ModeFlags, Places, Precision, Sampler, Sampling, Scalar, Type};

use super::Call;
use super::outputs::Output;
use crate::Emitter;
use crate::access::Access;
use crate::builder::{Ids, Operands, ids};

/// The optional operands of an image instruction. They must be added in the order of their bits.
pub(super) struct ImageOperands {
    pub mask: Mask,
    values: Ids,
}

impl ImageOperands {
    pub fn new() -> Self {
        ImageOperands { mask: Mask::None, values: Ids::new() }
    }

    pub fn add(&mut self, bit: Mask, values: &[Id]) {
        self.mask |= bit;
        self.values.extend_from_slice(values);
    }

    /// `before`, and then these.
    pub fn after(&self, before: &[Id]) -> Operands {
        let mut operands = ids(before);
        if self.mask != Mask::None {
            operands.push(self.mask.into());
            operands.extend(ids(&self.values));
        }
        operands
    }
}

/// Indexed by comparison, by projection and by an explicit level; the second of each pair is sparse.
const SAMPLES: [[[[S; 2]; 2]; 2]; 2] = [
    [
        [
            [S::ImageSampleImplicitLod, S::ImageSparseSampleImplicitLod],
            [S::ImageSampleExplicitLod, S::ImageSparseSampleExplicitLod],
        ],
        [[S::ImageSampleProjImplicitLod; 2], [S::ImageSampleProjExplicitLod; 2]],
    ],
    [
        [
            [S::ImageSampleDrefImplicitLod, S::ImageSparseSampleDrefImplicitLod],
            [S::ImageSampleDrefExplicitLod, S::ImageSparseSampleDrefExplicitLod],
        ],
        [[S::ImageSampleProjDrefImplicitLod; 2], [S::ImageSampleProjDrefExplicitLod; 2]],
    ],
];

fn texture_instruction(form: Sampling, compares: bool, mask: Mask) -> S {
    let is_explicit = mask.contains(Mask::Lod) || mask.contains(Mask::Grad);
    let pair = match (form.contains(Sampling::FETCH), form.contains(Sampling::GATHER)) {
        (true, _) => [S::ImageFetch, S::ImageSparseFetch],
        (_, true) if compares => [S::ImageDrefGather, S::ImageSparseDrefGather],
        (_, true) => [S::ImageGather, S::ImageSparseGather],
        _ => SAMPLES[usize::from(compares)][usize::from(form.contains(Sampling::PROJECT))][usize::from(is_explicit)],
    };
    pair[usize::from(form.contains(Sampling::SPARSE))]
}

impl Emitter<'_> {
    pub(super) fn sampler_argument(&self, call: Call<'_>) -> Sampler {
        self.argument_type(call, 0).as_sampler().expect("a texture function's first argument is a texture")
    }

    /// Evaluates all arguments in order. The one at `place` is written, and has `Id::NONE` among the values.
    pub(super) fn values_and_output(&mut self, call: Call<'_>, place: Option<usize>) -> (Ids, Option<Output>) {
        let Some(place) = place else { return (self.argument_values(call.arguments), None) };
        let (mut values, output) = (self.argument_values(&call.arguments[..place]), self.output(call.arguments[place]));
        values.push(Id::NONE);
        values.extend(self.argument_values(&call.arguments[place + 1..]));
        (values, Some(output))
    }

    /// The image of the first argument, whose value is `texture`, without any sampler.
    pub(super) fn bare_image(&mut self, call: Call<'_>, texture: Id) -> Id {
        let ty = self.type_of(texture);
        if self.module.op_of(ty) != S::TypeSampledImage {
            return texture;
        }
        let image = self.op(S::Image, self.module.operands_of(ty)[0].id(), &operands![texture]);
        self.mark_non_uniform(image, self.unit[call.arguments[0]].qualifiers.flags);
        image
    }

    /// From SPIR-V 1.4 on, an access to integer texels says whether they are signed.
    pub(super) fn add_signedness(&self, optional: &mut ImageOperands, sampler: Sampler) {
        match sampler.scalar {
            Scalar::Int if self.at_least(4) => optional.add(Mask::SignExtend, &[]),
            Scalar::Uint if self.at_least(4) => optional.add(Mask::ZeroExtend, &[]),
            _ => {}
        }
    }

    /// `mode` is that of `OpImageGatherQCOM`.
    pub(super) fn texture(&mut self, call: Call<'_>, form: Sampling, mode: Option<u32>) -> Id {
        let sampler = self.sampler_argument(call);
        let places = form.places(sampler, self.argument_type(call, 1), call.arguments.len());
        let (values, texel) = self.values_and_output(call, places.texel);
        let (mut texture, mut coordinate) = (values[0], values[1]);
        let mut reference = places.reference.map(|place| values[place]);
        if form.contains(Sampling::FETCH) {
            texture = self.bare_image(call, texture);
        } else if sampler.shadow && reference.is_none() {
            let last = self.part_count(self.type_of(coordinate)) - 1;
            reference = Some(self.extract(coordinate, if form.contains(Sampling::PROJECT) { 2 } else { last }));
        }
        if form.contains(Sampling::PROJECT) {
            coordinate = self.projected(coordinate, sampler.dim);
        }
        let mut required = Ids::from_slice(&[texture, coordinate]);
        required.extend(reference);
        if form.contains(Sampling::GATHER) {
            if reference.is_none() {
                required.push(places.component.map_or_else(|| self.int(0), |place| values[place]));
            }
            if places.bias.or(places.lod).is_some() || self.requests(Extension::AMD_texture_gather_bias_lod) {
                self.require_with_extension(Capability::ImageGatherBiasLodAMD);
            }
        }
        required.extend(mode.map(|mode| self.int(mode as i32)));

        let mut optional = self.sampling_operands(form, places, &values);
        let flags = self.unit[call.arguments[0]].qualifiers.flags;
        for (flag, bit) in [(Flags::NON_PRIVATE, Mask::NonPrivateTexel), (Flags::VOLATILE, Mask::VolatileTexel)] {
            if flags.contains(flag) && self.has_vulkan_memory_model() {
                optional.add(bit, &[]);
            }
        }
        if flags.contains(Flags::NON_TEMPORAL) && self.at_least(6) {
            optional.add(Mask::Nontemporal, &[]);
        }
        self.add_signedness(&mut optional, sampler);
        let instruction = texture_instruction(form, reference.is_some(), optional.mask);
        let instruction = mode.map_or(instruction, |_| S::ImageGatherQCOM);
        let is_scalar = reference.is_some() && !form.contains(Sampling::GATHER);
        self.read_texel(call, instruction, &optional.after(&required), if is_scalar { 1 } else { 4 }, texel)
    }

    /// The divisor is a coordinate's last component in GLSL, and the first spare one in SPIR-V.
    fn projected(&mut self, coordinate: Id, dim: Dim) -> Id {
        let (ty, last) = (self.type_of(coordinate), self.part_count(self.type_of(coordinate)) - 1);
        let spare = match dim {
            Dim::D1 => 1,
            Dim::D2 | Dim::Rect => 2,
            _ => last,
        };
        if spare == last {
            return coordinate;
        }
        let divisor = self.extract(coordinate, last);
        self.op(S::CompositeInsert, ty, &operands![divisor, coordinate, spare])
    }

    fn sampling_operands(&mut self, form: Sampling, mut places: Places, values: &[Id]) -> ImageOperands {
        let mut optional = ImageOperands::new();
        let is_sampling = !form.intersects(Sampling::FETCH | Sampling::GATHER);
        match (places.lod, places.gradients, places.bias) {
            (Some(lod), ..) => optional.add(Mask::Lod, &[values[lod]]),
            (_, Some(first), _) => optional.add(Mask::Grad, &values[first..first + 2]),
            // Without derivatives, the level that they would give is 0.
            (.., bias) if is_sampling && !self.has_derivatives() => {
                let level = bias.map_or_else(|| self.float(0.0, Scalar::Float), |bias| values[bias]);
                let clamped = |least| self.glsl(Glsl::FMax, self.type_of(level), &[level, values[least]]);
                optional.add(Mask::Lod, &[places.clamp.take().map_or(level, clamped)]);
            }
            (.., Some(bias)) => optional.add(Mask::Bias, &[values[bias]]),
            _ => {}
        }
        if let Some(offset) = places.offset.map(|place| values[place]) {
            let bit = match (form.contains(Sampling::OFFSETS), self.is_constant(offset)) {
                (false, true) => Mask::ConstOffset,
                (false, false) => Mask::Offset,
                (true, false) if !self.unit.dialect.is_hlsl() => Mask::Offsets,
                (true, _) => Mask::ConstOffsets,
            };
            if matches!(bit, Mask::Offset | Mask::ConstOffsets) {
                self.capability(Capability::ImageGatherExtended);
            }
            optional.add(bit, &[offset]);
        }
        if let Some(sample) = places.sample {
            optional.add(Mask::Sample, &[values[sample]]);
        }
        if let Some(clamp) = places.clamp {
            self.capability(Capability::MinLod);
            optional.add(Mask::MinLod, &[values[clamp]]);
        }
        optional
    }

    fn has_derivatives(&self) -> bool {
        self.unit.dialect.stage == Stage::Fragment
            || self.unit.modes.has(ModeFlags::DERIVATIVE_GROUP_QUADS | ModeFlags::DERIVATIVE_GROUP_LINEAR)
    }

    /// Writes an instruction that gives a texel of `size` components. With an `output`, the instruction is sparse.
    pub(super) fn read_texel(
        &mut self,
        call: Call<'_>,
        instruction: S,
        operands: &[Operand],
        size: u32,
        output: Option<Output>,
    ) -> Id {
        let (ty, precision) = (self.result_type(call), self.unit[call.node].qualifiers.precision);
        let scalar = match output {
            Some(_) => self.sampler_argument(call).scalar,
            None => self.unit[call.node].ty.component().unwrap_or(Scalar::Float),
        };
        let texel_type = self.vector_type(scalar, size);
        let Some(output) = output else {
            let texel = self.op(instruction, texel_type, operands);
            self.with_precision(texel, precision);
            // An HLSL texture may have fewer components.
            return if ty == texel_type { texel } else { self.leading_components(texel, ty, precision) };
        };
        self.capability(Capability::SparseResidency);
        let pair_type = self.result_struct_type(&[ty, texel_type]);
        let pair = self.op(instruction, pair_type, operands);
        self.with_precision(pair, precision);
        let code = self.split_pair(pair, output);
        self.with_precision(code, precision)
    }

    fn leading_components(&mut self, texel: Id, ty: Id, precision: Precision) -> Id {
        if self.is_scalar_type(ty) {
            let first = self.extract(texel, 0);
            return self.with_precision(first, precision);
        }
        self.construct_vector(ty, &[texel], precision)
    }

    pub(super) fn query(&mut self, call: Call<'_>, mut instruction: S) -> Id {
        let mut values = self.values(call.arguments);
        if instruction != S::ImageQueryLod {
            values[0] = self.bare_image(call, values[0]);
        }
        if instruction == S::ImageQuerySize && values.len() > 1 {
            instruction = S::ImageQuerySizeLod;
        }
        let ty = self.result_type(call);
        self.op_ids(instruction, ty, &values)
    }

    /// The arguments after those of `form` are the granularity, the choice of level, the footprint and any bias.
    pub(super) fn footprint(&mut self, call: Call<'_>, form: Sampling) -> Id {
        let places = form.places(self.sampler_argument(call), Type::FLOAT, call.arguments.len());
        let granularity = places.bias.unwrap_or(2);
        let (values, Some(output)) = self.values_and_output(call, Some(granularity + 2)) else { return Id::NONE };
        let bias = Some(granularity + 3).filter(|&place| place < values.len());
        let optional = self.sampling_operands(form, Places { bias, ..places }, &values);

        let (footprint, mut members) = (self.pointee_type(output.pointer), Ids::from_slice(&[self.result_type(call)]));
        members.extend(self.module.operands_of(footprint).iter().map(|member| member.id()));
        let ty = self.named_struct(&members, "ResType");
        let operands = optional.after(&[values[0], values[1], values[granularity], values[granularity + 1]]);
        let result = self.op(S::ImageSampleFootprintNV, ty, &operands);
        self.with_precision(result, self.unit[call.node].qualifiers.precision);
        for index in 0..self.part_count(footprint) {
            let (member, mut access) = (self.extract(result, index + 1), Access::of_pointer(output.pointer));
            access.indices.push(self.int(index as i32));
            let pointer = self.pointer(&mut access);
            self.store_pointer(pointer, member, output.memory);
        }
        self.extract(result, 0)
    }

    pub(super) fn filter(&mut self, call: Call<'_>, instruction: S) -> Id {
        let values = self.values(call.arguments);
        match instruction {
            S::ImageBoxFilterQCOM => {}
            S::ImageSampleWeightedQCOM => self.decorate_source(values[2], 0, Decoration::WeightTextureQCOM),
            _ => {
                for texture in [values[0], values[2]] {
                    self.decorate_source(texture, 0, Decoration::BlockMatchTextureQCOM);
                    if matches!(instruction, S::ImageBlockMatchWindowSADQCOM | S::ImageBlockMatchWindowSSDQCOM) {
                        self.decorate_source(texture, 1, Decoration::BlockMatchSamplerQCOM);
                    }
                }
            }
        }
        self.finish(call, instruction, &values)
    }

    /// Decorates what the image (`part` 0) or the sampler (1) of `texture` was loaded from.
    fn decorate_source(&mut self, mut texture: Id, part: usize, decoration: Decoration) {
        if self.module.op_of(texture) == S::SampledImage {
            texture = self.module.operands_of(texture)[part].id();
        }
        if self.module.op_of(texture) == S::Load {
            self.decorate_once(self.module.operands_of(texture)[0].id(), decoration);
        }
    }
}
