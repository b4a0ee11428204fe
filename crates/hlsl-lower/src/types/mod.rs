//! The tree's types for HLSL's.

mod inline_spirv;
mod layouts;
mod structs;

use glasswing_base::Span;
use glasswing_hlsl_check::{Access, Class, Dimension, Length, Object, Shape, Texture};
use glasswing_tree::{Dim, NodeKind, Opaque, Precision, Sampler, SamplerKind, Scalar, Size, StructId, Type, TypeKind};
use rustc_hash::FxHashMap;

pub use self::layouts::Memory;
use self::structs::Details;
use crate::{Lowerer, hlsl};

#[derive(Default)]
pub struct Types {
    /// All but scalars, vectors and matrices.
    lowered: FxHashMap<hlsl::Type, Type>,
    details: FxHashMap<StructId, Details>,
    /// The form that each structure has in buffers.
    laid_out: FxHashMap<(hlsl::StructId, Option<layouts::Placement>), Type>,
    pub ruler: hlsl::Ruler,
    /// The blocks behind `vk::BufferPointer`s that have no member yet, because it may be a structure that is half made.
    empty_referents: Vec<(StructId, hlsl::Qualified)>,
    open_structs: u32,
    /// What textures hold other than scalars and vectors; see `Sampler::texel_type`.
    pub texel_types: Vec<Type>,
    /// What each `vk::ext_type<id>` is.
    numbered: FxHashMap<u32, Type>,
}

pub fn lower_scalar(scalar: hlsl::Scalar) -> Scalar {
    match scalar.stored() {
        hlsl::Scalar::Bool => Scalar::Bool,
        hlsl::Scalar::Int16 => Scalar::Int16,
        hlsl::Scalar::Uint16 => Scalar::Uint16,
        hlsl::Scalar::Int => Scalar::Int,
        hlsl::Scalar::Uint => Scalar::Uint,
        hlsl::Scalar::Int64 => Scalar::Int64,
        hlsl::Scalar::Uint64 => Scalar::Uint64,
        hlsl::Scalar::Float16 => Scalar::Float16,
        hlsl::Scalar::Double => Scalar::Double,
        _ => Scalar::Float,
    }
}

fn lower_dimension(dimension: Dimension) -> Dim {
    match dimension {
        Dimension::Buffer => Dim::Buffer,
        Dimension::D1 => Dim::D1,
        Dimension::D2 | Dimension::Subpass => Dim::D2,
        Dimension::D3 => Dim::D3,
        Dimension::Cube => Dim::Cube,
    }
}

impl Lowerer<'_> {
    /// The type of a value.
    #[inline]
    pub fn lower_type(&mut self, ty: hlsl::Type) -> Type {
        let Some(scalar) = ty.component().map(lower_scalar) else { return self.composite_type(ty) };
        match ty.shape() {
            Shape::Scalar => Type::scalar(scalar),
            shape if self.rules.narrows_lines && shape.is_line() => Type::scalar_or_vector(scalar, shape.count()),
            Shape::Vector(size) => Type::vector(scalar, size),
            Shape::Matrix { rows, columns } => Type::matrix(scalar, rows, columns),
        }
    }

    fn composite_type(&mut self, ty: hlsl::Type) -> Type {
        if let Some(&known) = self.types.lowered.get(&ty) {
            return known;
        }
        let lowered = match self.program.types.kind(ty) {
            hlsl::TypeKind::Void => Type::VOID,
            hlsl::TypeKind::String => Type::opaque(Opaque::String),
            hlsl::TypeKind::Enum(_) => self.lower_type(self.program.types.underlying(ty)),
            hlsl::TypeKind::Struct(id) => self.lower_struct(id),
            hlsl::TypeKind::Array(element, length) => {
                let element = self.lower_type(element);
                let array = self.array_of(element, length);
                // Each array without a size has a slot of its own.
                if length == Length::Open {
                    return array;
                }
                array
            }
            hlsl::TypeKind::Object(object) => self.object_type(object),
            _ => Type::ERROR,
        };
        self.types.lowered.insert(ty, lowered);
        self.fill_referents();
        lowered
    }

    pub fn array_of(&mut self, element: Type, length: Length) -> Type {
        let size = match length {
            Length::Fixed(length) => Size::Fixed(length),
            Length::Specialized(expression) => self.specialized_size(expression),
            _ => self.unit.types.open_size(),
        };
        if let (Size::Open(slot), true) = (size, self.rules.has_dxc_bindings) {
            self.unit.types.slots[slot].indexed_dynamically = true;
        }
        self.unit.types.array(element, size)
    }

    fn specialized_size(&mut self, expression: hlsl::ExpressionId) -> Size {
        let node = self.value(expression);
        let default = match self.unit[node].kind {
            NodeKind::Symbol(variable) => self.unit.variables[variable].value,
            _ => None,
        };
        if !self.unit[node].qualifiers.is_specialization() || !matches!(self.ty(node), Type::INT | Type::UINT) {
            let size = self.unit.constant_int(node).and_then(|size| u32::try_from(size).ok()).filter(|&size| size > 0);
            if size.is_none() {
                error!(self, NOT_CONSTANT, self.span(node), "an array's size must be a positive constant integer");
            }
            return Size::Fixed(size.unwrap_or(1));
        }
        Size::Specialized {
            node: self.unit.shared_size_node(node),
            value: default.map_or(1, |values| self.unit.values(values)[0].as_i64() as u32),
        }
    }

    fn object_type(&mut self, object: Object) -> Type {
        let (element, pure) =
            (self.program.types.element(object), Sampler::new(SamplerKind::Pure, Scalar::Float, Dim::D2));
        match object.class {
            Class::Texture(texture) => self.texture_type(texture, element.ty),
            Class::Sampler => Type::sampler(pure),
            Class::ComparisonSampler => Type::sampler(Sampler { shadow: true, ..pure }),
            Class::OldSampler(dimension) => {
                Type::sampler(Sampler::new(SamplerKind::Combined, Scalar::Float, lower_dimension(dimension)))
            }
            Class::AccelerationStructure => Type::opaque(Opaque::AccelerationStructure),
            Class::RayQuery => Type::opaque(Opaque::RayQuery),
            Class::InputPatch | Class::OutputPatch => {
                let point = self.lower_type(element.ty);
                self.unit.types.array(point, Size::Fixed(self.program.types.number(object, 1)))
            }
            Class::ConstantBuffer | Class::TextureBuffer if !self.rules.refers_to_constant_buffers => {
                self.lower_type(element.ty)
            }
            Class::Stream(_) | Class::ResultId => self.lower_type(element.ty),
            Class::BufferPointer => {
                let alignment = self.program.types.number(object, 1);
                self.device_pointer_type(element, (alignment > 0).then_some(alignment))
            }
            Class::SpirvType | Class::SpirvOpaqueType | Class::NumberedType => self.inline_type(object),
            class if class.is_resource() => self.buffer_reference_type(object),
            _ => Type::ERROR,
        }
    }

    fn texture_type(&mut self, texture: Texture, source: hlsl::Type) -> Type {
        let texel = self.lower_type(source);
        let mut parts = self
            .unit
            .types
            .as_struct(texel)
            .map_or(&[][..], |definition| &definition.members)
            .iter()
            .map(|member| member.ty);
        let first = parts.next().unwrap_or(texel);
        let Some(scalar) = first.component().filter(|&scalar| parts.all(|part| part.component() == Some(scalar)))
        else {
            error!(self, BAD_TYPE, self.type_span(source), "a texel has one to four components of one type");
            return Type::ERROR;
        };
        let scalar = match scalar {
            Scalar::Bool | Scalar::Uint16 => Scalar::Uint,
            Scalar::Int16 => Scalar::Int,
            // Vulkan samples only 32-bit floats.
            Scalar::Float16 | Scalar::Double => Scalar::Float,
            _ => scalar,
        };
        let kind = match (texture.dimension, texture.access) {
            (Dimension::Subpass, _) => SamplerKind::Subpass,
            (_, Access::Read) => SamplerKind::Texture,
            _ => SamplerKind::Image,
        };
        let plain = Sampler::new(kind, scalar, lower_dimension(texture.dimension));
        let sampler = Sampler { arrayed: texture.is_array, multisampled: texture.is_multisampled, ..plain };
        if texel.is_scalar() || texel.is_vector() {
            return Type::sampler(Sampler { components: texel.rows() as u8, ..sampler });
        }
        let known = &mut self.types.texel_types;
        let index = known.iter().position(|&other| other == texel).unwrap_or_else(|| {
            known.push(texel);
            known.len() - 1
        });
        let Ok(texel_type) = u8::try_from(index + 1) else {
            error!(self, TOO_DEEP, self.type_span(source), "textures may hold at most 255 different structures");
            return Type::ERROR;
        };
        Type::sampler(Sampler { texel_type, ..sampler })
    }

    /// Where a structure is declared.
    fn type_span(&self, ty: hlsl::Type) -> Span {
        self.program.types.struct_id(ty).map_or(Span::NONE, |id| self.program.types.structs[id].span)
    }

    /// `Medium` for the `min` types, and for arrays and textures of them.
    pub fn precision_of(&mut self, ty: hlsl::Type) -> Precision {
        let (types, inner) = (&self.program.types, self.program.types.innermost(ty));
        let held = types
            .object(inner)
            .filter(|object| matches!(object.class, Class::InputPatch | Class::OutputPatch | Class::Stream(_)));
        let is_relaxed = held
            .map_or(inner, |object| types.element(object).ty)
            .component()
            .is_some_and(hlsl::Scalar::is_minimum_precision);
        self.has_minimum_precision |= is_relaxed;
        if is_relaxed { Precision::Medium } else { Precision::None }
    }

    /// The arrays of `ty` around another type.
    pub fn with_innermost(&mut self, ty: Type, inner: Type) -> Type {
        let sizes: Vec<_> = self.unit.types.sizes(ty).collect();
        sizes.into_iter().rev().fold(inner, |ty, size| self.unit.types.array(ty, size))
    }

    /// The block that a pointer to a buffer leads to.
    pub fn pointee(&self, ty: Type) -> Option<StructId> {
        if let TypeKind::Pointer(block) = self.unit.types.kind(ty) { Some(block) } else { None }
    }
}
