//! Sampling, gathering and loading from textures.

use glasswing_base::Span;
use glasswing_tree::{
    Dim, Lowering, NodeId, NodeKind, Op, Qualifiers, Sampler, SamplerKind, Sampling, Scalar, Size, Storage, Swizzle,
    Type,
};

use super::{Built, Call};
use crate::Lowerer;
use crate::expression::Nodes;

/// The tree's texture functions; each is found by its form.
#[rustfmt::skip]
const OPERATORS: [Op; 33] = {
    use Op::*;
    [
        Texture, TextureOffset, TextureLod, TextureLodOffset, TextureGrad, TextureGradOffset, TextureProj, TexelFetch,
        TexelFetchOffset, TextureGather, TextureGatherOffset, TextureGatherOffsets, TextureClampARB, TextureOffsetClampARB,
        TextureGradClampARB, TextureGradOffsetClampARB, SparseTextureARB, SparseTextureOffsetARB, SparseTextureLodARB,
        SparseTextureLodOffsetARB, SparseTextureGradARB, SparseTextureGradOffsetARB, SparseTexelFetchARB,
        SparseTexelFetchOffsetARB, SparseTextureGatherARB, SparseTextureGatherOffsetARB, SparseTextureGatherOffsetsARB,
        SparseTextureClampARB, SparseTextureOffsetClampARB, SparseTextureGradClampARB, SparseTextureGradOffsetClampARB,
        ImageLoad, SparseImageLoadARB,
    ]
};

/// How a method picks its level of detail.
#[derive(Clone, Copy, PartialEq)]
enum Level {
    Implicit,
    Bias,
    Given,
    Zero,
    Gradients,
    /// It gathers a component instead.
    Gather(Option<i64>),
}

/// Whether a sampling method compares, and its level.
fn sampling_method(name: &str) -> Option<(bool, Level)> {
    let (is_gather, rest) =
        name.strip_prefix("Gather").map(|it| (true, it)).or(name.strip_prefix("Sample").map(|it| (false, it)))?;
    let (compares, rest) = rest.strip_prefix("Cmp").map_or((false, rest), |rest| (true, rest));
    let level = match (is_gather, rest) {
        (false, "") => Level::Implicit,
        (false, "Bias") => Level::Bias,
        (false, "Level") => Level::Given,
        (false, "LevelZero") if compares => Level::Zero,
        (false, "Grad") => Level::Gradients,
        (true, "") => Level::Gather(None),
        // SPIR-V compares only the first component.
        (true, "Red") => Level::Gather((!compares).then_some(0)),
        (true, _) if !compares => {
            Level::Gather(Some(["Green", "Blue", "Alpha"].iter().position(|&it| it == rest)? as i64 + 1))
        }
        _ => return None,
    };
    Some((compares, level))
}

/// The coordinates of a point in one layer.
pub(super) fn dimensions(sampler: Sampler) -> u32 {
    match sampler.dim {
        Dim::D1 | Dim::Buffer => 1,
        Dim::D3 | Dim::Cube => 3,
        _ => 2,
    }
}

fn coordinates(sampler: Sampler, scalar: Scalar) -> Type {
    Type::scalar_or_vector(scalar, dimensions(sampler) + u32::from(sampler.arrayed))
}

/// The arguments of one of the tree's texture functions, in the making.
struct Read {
    form: Sampling,
    arguments: Nodes,
    /// Those after the place of a sparse function's texel.
    last: Option<NodeId>,
    status: Option<NodeId>,
    ty: Type,
}

impl Lowerer<'_> {
    pub(super) fn texture_method(&mut self, texture: NodeId, sampler: Sampler, call: Call<'_>) -> Built {
        self.note_method_object(texture);
        match call.name {
            "SubpassLoad" => self.subpass_load(texture, sampler, call),
            "Load" => self.load(texture, sampler, call),
            "GetDimensions" => self.texture_dimensions(texture, sampler, call),
            "GetSamplePosition" => self.sample_position(texture, call),
            "CalculateLevelOfDetail" => self.level_of_detail(texture, sampler, 0, call),
            "CalculateLevelOfDetailUnclamped" => self.level_of_detail(texture, sampler, 1, call),
            name => {
                let (compares, level) = sampling_method(name)?;
                self.sample(texture, Sampler { shadow: compares, ..sampler }, level, call)
            }
        }
    }

    pub(super) fn note_method_object(&mut self, texture: NodeId) {
        self.resources.method_objects.insert(self.unit.access_root(texture));
    }

    /// A texture with its sampler. `sampler.shadow` says whether it is for comparing.
    pub(super) fn combine(&mut self, texture: NodeId, sampler: Sampler, state: NodeId, span: Span) -> Built {
        let is_uniform = |it: &_| self.unit.variables[*it].qualifiers.storage == Storage::Uniform;
        if let Some(variable) = self.unit.root_variable(texture).filter(is_uniform) {
            *self.resources.comparisons.entry(variable).or_insert(true) &= sampler.shadow;
        }
        let ty = Type::sampler(Sampler { kind: SamplerKind::Combined, components: 4, texel_type: 0, ..sampler });
        if sampler.kind == SamplerKind::Combined {
            self.unit[texture].ty = ty;
            return Some(texture);
        }
        Some(self.operation(Op::Construct, &[texture, state], ty, span))
    }

    fn sample(&mut self, texture: NodeId, sampler: Sampler, level: Level, call: Call<'_>) -> Built {
        let (mut given, span, is_gather) =
            (call.arguments.iter().copied(), call.span, matches!(level, Level::Gather(_)));
        if is_gather && matches!(sampler.dim, Dim::D1 | Dim::D3) {
            return None;
        }
        let combined = self.combine(texture, sampler, given.next()?, span)?;
        let coordinate = self.fitted(given.next()?, coordinates(sampler, Scalar::Float))?;
        let ty = if sampler.shadow && !is_gather { Type::FLOAT } else { Type::vector(sampler.scalar, 4) };
        let mut read = Read {
            form: Sampling::empty(),
            arguments: Nodes::from_slice(&[combined, coordinate]),
            last: None,
            status: None,
            ty,
        };
        if sampler.shadow {
            let (reference, size) = (self.fitted(given.next()?, Type::FLOAT)?, self.ty(coordinate).rows() + 1);
            if is_gather {
                read.arguments.push(reference);
            } else if size > 4 {
                read.arguments[1] = self.plain_construct(self.ty(coordinate), &[coordinate]);
                read.arguments.push(reference);
            } else {
                read.arguments[1] = self.plain_construct(Type::vector(Scalar::Float, size), &[coordinate, reference]);
            }
        }
        let (form, count, ty) = match level {
            Level::Implicit | Level::Bias => (Sampling::empty(), 0, Type::FLOAT),
            Level::Given => (Sampling::LOD, 1, Type::FLOAT),
            Level::Zero => (Sampling::LOD, 0, Type::FLOAT),
            Level::Gradients => (Sampling::GRAD, 2, Type::scalar_or_vector(Scalar::Float, dimensions(sampler))),
            Level::Gather(_) => (Sampling::GATHER, 0, Type::FLOAT),
        };
        read.form = form;
        for _ in 0..count {
            read.arguments.push(self.fitted(given.next()?, ty)?);
        }
        match level {
            Level::Zero => read.arguments.push(self.number(0.0, Type::FLOAT, span)),
            Level::Bias => read.last = Some(self.fitted(given.next()?, Type::FLOAT)?),
            Level::Gather(component) => read.last = component.map(|component| self.int(component, span)),
            _ => {}
        }
        self.add_offset(&mut read, sampler, &mut given)?;
        if matches!(level, Level::Implicit | Level::Bias | Level::Gradients)
            && let Some(clamp) = given.next()
        {
            read.form |= Sampling::CLAMP;
            read.arguments.push(self.fitted(clamp, Type::FLOAT)?);
        }
        read.status = given.next();
        let texel = given.next().is_none().then(|| self.finish_read(read, span))??;
        Some(if is_gather || sampler.shadow { texel } else { self.texel_value(texel, sampler) })
    }

    fn add_offset(
        &mut self,
        read: &mut Read,
        sampler: Sampler,
        given: &mut impl ExactSizeIterator<Item = NodeId>,
    ) -> Option<()> {
        let ty = Type::scalar_or_vector(Scalar::Int, dimensions(sampler));
        if read.form.contains(Sampling::GATHER) && given.len() >= 4 {
            let offsets: Nodes = given.take(4).map(|offset| self.fitted(offset, ty)).collect::<Option<_>>()?;
            let array = self.unit.types.array(ty, Size::Fixed(4));
            read.arguments.push(self.unit.construct_composite(array, &offsets, self.span(offsets[0])));
            read.form |= Sampling::OFFSETS;
        } else if !matches!(sampler.dim, Dim::Cube | Dim::Buffer)
            && let Some(offset) = given.next()
        {
            read.arguments.push(self.fitted(offset, ty)?);
            read.form |= Sampling::OFFSET;
        }
        Some(())
    }

    fn finish_read(&mut self, mut read: Read, span: Span) -> Built {
        read.form.set(Sampling::SPARSE, read.status.is_some());
        let is_image = self.ty(read.arguments[0]).as_sampler()?.kind == SamplerKind::Image;
        let lowering = if is_image { Lowering::Image(read.form) } else { Lowering::Texture(read.form) };
        let op = OPERATORS.into_iter().find(|op| op.lowering() == lowering)?;
        let Some(status) = read.status else {
            read.arguments.extend(read.last);
            return Some(self.operation(op, &read.arguments, read.ty, span));
        };
        let texel = self.temporary("@texel", read.ty);
        read.arguments.push(self.unit.add_symbol(texel, span));
        read.arguments.extend(read.last);
        let code = self.operation(op, &read.arguments, Type::UINT, span);
        let (step, texel) = (self.assign(Op::Assign, status, code, span), self.unit.add_symbol(texel, span));
        Some(self.after(Nodes::from_slice(&[step]), texel))
    }

    /// What a texture holds, from the four components that an instruction gives.
    fn texel_value(&mut self, texel: NodeId, sampler: Sampler) -> NodeId {
        match sampler.texel_type.checked_sub(1) {
            Some(index) => self.cast(texel, self.types.texel_types[usize::from(index)], self.span(texel)),
            None => self.reshape(
                texel,
                Type::scalar_or_vector(sampler.scalar, sampler.components.into()),
                Qualifiers::TEMPORARY,
            ),
        }
    }

    /// Integer coordinates keep their sign; `other` serves for the rest.
    fn integers(&mut self, node: NodeId, shape: Type, other: Scalar) -> Built {
        let scalar = self.ty(node).component().filter(|it| matches!(it, Scalar::Int | Scalar::Uint));
        self.fitted(node, shape.with_component(scalar.unwrap_or(other)))
    }

    fn load(&mut self, texture: NodeId, sampler: Sampler, call: Call<'_>) -> Built {
        let (mut given, span, mut steps) = (call.arguments.iter().copied(), call.span, Nodes::new());
        let (place, is_image) = (coordinates(sampler, Scalar::Int), sampler.kind == SamplerKind::Image);
        let mut read = self.fetch(texture, sampler);
        if is_image || sampler.multisampled || sampler.dim == Dim::Buffer {
            read.arguments.push(self.fitted(given.next()?, place)?);
        } else {
            // The level follows the coordinates. glslang lets it be left out.
            let (count, first) = (place.rows(), given.next()?);
            let is_short = self.ty(first).is_vector() && self.ty(first).rows() == count && count > 1;
            let all = self.fitted(first, if is_short { place } else { Type::vector(Scalar::Int, count + 1) })?;
            let all = self.repeatable("@coordinate", all, &mut steps);
            let level = if is_short { self.int(0, span) } else { self.part_again(all, count) };
            let components = Swizzle { indices: [0, 1, 2, 3], len: count as u8 };
            read.arguments.push(self.unit.add(
                NodeKind::Swizzle { base: all, components },
                place,
                Qualifiers::TEMPORARY,
                span,
            ));
            read.arguments.push(level);
        }
        if sampler.multisampled {
            read.arguments.push(self.fitted(given.next()?, Type::INT)?);
        }
        if !is_image {
            self.add_offset(&mut read, sampler, &mut given)?;
        }
        read.status = given.next();
        if is_image && read.status.is_none() && sampler.texel_type == 0 {
            read.ty = Type::scalar_or_vector(sampler.scalar, sampler.components.into());
        }
        let texel = given.next().is_none().then(|| self.finish_read(read, span))??;
        let value = self.texel_value(texel, sampler);
        Some(self.after(steps, value))
    }

    fn fetch(&self, texture: NodeId, sampler: Sampler) -> Read {
        let form = if sampler.kind == SamplerKind::Image { Sampling::empty() } else { Sampling::FETCH };
        Read {
            form,
            arguments: Nodes::from_slice(&[texture]),
            last: None,
            status: None,
            ty: Type::vector(sampler.scalar, 4),
        }
    }

    /// `texture[coordinate]`, or with a level or a sample, `texture.mips[level][coordinate]`.
    pub fn texel(&mut self, texture: NodeId, coordinate: NodeId, level: Option<NodeId>, span: Span) -> NodeId {
        if self.any_faulty(&[coordinate, level.unwrap_or(coordinate)]) {
            return self.unit.add_error(span);
        }
        self.note_method_object(texture);
        self.indexed_texel(texture, coordinate, level, span)
            .unwrap_or_else(|| faulty!(self, BAD_INDEX, span, "this texture cannot be indexed in this way"))
    }

    fn indexed_texel(&mut self, texture: NodeId, coordinate: NodeId, level: Option<NodeId>, span: Span) -> Built {
        let sampler = self.ty(texture).as_sampler()?;
        if matches!(sampler.kind, SamplerKind::Pure | SamplerKind::Subpass) || sampler.dim == Dim::Cube {
            return None;
        }
        let (mut read, is_image) = (self.fetch(texture, sampler), sampler.kind == SamplerKind::Image);
        read.arguments.push(self.integers(coordinate, coordinates(sampler, Scalar::Int), Scalar::Uint)?);
        match (level, sampler.multisampled || !(is_image || sampler.dim == Dim::Buffer)) {
            (Some(level), true) => read.arguments.push(self.integers(level, Type::INT, Scalar::Uint)?),
            (None, true) => read.arguments.push(self.int(0, span)),
            (Some(_), false) => return None,
            (None, false) => {}
        }
        if sampler.texel_type == 0 {
            read.ty = Type::scalar_or_vector(sampler.scalar, sampler.components.into());
        }
        let texel = self.finish_read(read, span)?;
        Some(self.texel_value(texel, sampler))
    }

    fn subpass_load(&mut self, input: NodeId, sampler: Sampler, call: Call<'_>) -> Built {
        let ty = Type::vector(sampler.scalar, 4);
        let texel = match (sampler.multisampled, call.arguments) {
            (false, []) => self.operation(Op::SubpassLoad, &[input], ty, call.span),
            (true, &[sample]) => {
                let sample = self.fitted(sample, Type::INT)?;
                self.operation(Op::SubpassLoadMultisampled, &[input, sample], ty, call.span)
            }
            _ => return None,
        };
        Some(self.texel_value(texel, sampler))
    }

    /// Direct3D 9's `tex2D`, `texCUBElod` and their kin.
    pub(super) fn old_texture_function(&mut self, call: Call<'_>) -> Built {
        let shapes = [("tex1D", Dim::D1), ("tex2D", Dim::D2), ("tex3D", Dim::D3), ("texCUBE", Dim::Cube)];
        let (suffix, dim) = shapes.iter().find_map(|&(stem, dim)| Some((call.name.strip_prefix(stem)?, dim)))?;
        let op = match (suffix, call.arguments.len()) {
            ("", 4) | ("grad", _) => Op::TextureGrad,
            ("" | "bias", _) => Op::Texture,
            ("lod", _) => Op::TextureLod,
            ("proj", _) => Op::TextureProj,
            _ => return None,
        };
        if !self.options.dx9_compatible {
            return Some(faulty!(self, UNSUPPORTED, call.span, "`{}` needs `--hlsl-dx9-compatible`", call.name));
        }
        self.old_sample(op, dim, !suffix.is_empty() && op != Op::TextureGrad, call)
    }

    /// `is_packed` says that the coordinate has four components, of which the last is a level, a bias or a divisor.
    fn old_sample(&mut self, op: Op, dim: Dim, is_packed: bool, call: Call<'_>) -> Built {
        let (&texture, rest) = call.arguments.split_first()?;
        let sampler = self.ty(texture).as_sampler().filter(|it| it.kind == SamplerKind::Combined && it.dim == dim)?;
        let (place, texel) = (coordinates(sampler, Scalar::Float), Type::vector(Scalar::Float, 4));
        let (mut arguments, mut steps) = (Nodes::from_slice(&[texture]), Nodes::new());
        if rest.len() != if op == Op::TextureGrad { 3 } else { 1 } {
            return None;
        }
        for &argument in rest {
            arguments.push(self.fitted(argument, if is_packed { texel } else { place })?);
        }
        // A cube's direction needs no dividing.
        let op = if op == Op::TextureProj && dim == Dim::Cube { None } else { Some(op) };
        if is_packed && op != Some(Op::TextureProj) {
            let all = self.repeatable("@coordinate", arguments[1], &mut steps);
            arguments[1] = self.plain_construct(place, &[all]);
            let (all, last) = (self.again(all), self.int(3, call.span));
            arguments.extend(op.map(|_| self.plain_binary(Op::IndexDirect, all, last, Type::FLOAT)));
        }
        let result = self.operation(op.unwrap_or(Op::Texture), &arguments, texel, call.span);
        Some(self.after(steps, result))
    }
}
