//! Questions about types. None walks into a structure, so deep and wide ones cost nothing.

use super::{Family, Member, Opaque, Parametric, SamplerKind, Scalar, Size, Struct, StructId, Type, TypeKind, Types};

bitflags::bitflags! {
    /// What a type holds, at any depth, itself included. Bit `n` stands for the scalar type numbered `n`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Contents: u64 {
        const SCALARS = (1 << 24) - 1;
        /// A sampler, texture, image or attachment.
        const SAMPLER = 1 << 24;
        const ATOMIC_UINT = 1 << 25;
        const ACCELERATION_STRUCTURE = 1 << 26;
        const RAY_QUERY = 1 << 27;
        const HIT_OBJECT = 1 << 28;
        const TENSOR = 1 << 29;
        const REFERENCE = 1 << 30;
        const COOPERATIVE_MATRIX = 1 << 31;
        const COOPERATIVE_VECTOR = 1 << 32;
        const LONG_VECTOR = 1 << 33;
        const ARRAY = 1 << 34;
        /// An array declared as `[]`, whether or not it has been given a size since.
        const OPEN_ARRAY = 1 << 35;
        const SPECIALIZED_ARRAY = 1 << 36;
        const STRUCT = 1 << 37;
        const MATRIX = 1 << 38;
        const IMAGE = 1 << 39;
        const SPIRV_TYPE = 1 << 40;
        const TENSOR_ADDRESSING = 1 << 41;
        const ERROR = 1 << 42;
        const OPAQUE = Self::SAMPLER.bits() | Self::ATOMIC_UINT.bits() | Self::ACCELERATION_STRUCTURE.bits()
            | Self::RAY_QUERY.bits() | Self::HIT_OBJECT.bits() | Self::TENSOR.bits();
    }
}

impl Contents {
    pub const fn of(scalars: &[Scalar]) -> Contents {
        let (mut bits, mut i) = (0, 0);
        while i < scalars.len() {
            bits |= 1 << scalars[i] as u64;
            i += 1;
        }
        Contents::from_bits_retain(bits)
    }

    pub const fn has(self, scalar: Scalar) -> bool {
        self.bits() & 1 << scalar as u64 != 0
    }
}

impl Size {
    /// The size, or a specialized size's default.
    pub fn value(self) -> Option<u32> {
        match self {
            Size::Fixed(value) | Size::Specialized { value, .. } => Some(value),
            Size::Open(_) => None,
        }
    }
}

impl Types {
    #[inline]
    pub fn as_array(&self, ty: Type) -> Option<(Type, Size)> {
        ty.interned_index()?;
        if let TypeKind::Array(element, size) = self.kind(ty) { Some((element, size)) } else { None }
    }

    pub fn is_array(&self, ty: Type) -> bool {
        self.as_array(ty).is_some()
    }

    /// Whether the outermost size is still unknown.
    pub fn is_open_array(&self, ty: Type) -> bool {
        matches!(self.as_array(ty), Some((_, Size::Open(_))))
    }

    /// The sizes of an array of arrays, outermost first.
    pub fn sizes(&self, ty: Type) -> impl Iterator<Item = Size> {
        std::iter::successors(self.as_array(ty), |&(element, _)| self.as_array(element)).map(|(_, size)| size)
    }

    /// The element of an array, and any other type as it is.
    pub fn without_outer_size(&self, ty: Type) -> Type {
        self.as_array(ty).map_or(ty, |(element, _)| element)
    }

    /// The type without any array sizes.
    #[inline]
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Some((element, _)) = self.as_array(ty) {
            ty = element;
        }
        ty
    }

    /// The elements of an array of arrays, an unknown size counting as 1. It saturates.
    pub fn element_count(&self, ty: Type) -> u32 {
        self.sizes(ty).fold(1, |count, size| count.saturating_mul(size.value().unwrap_or(1)))
    }

    #[inline]
    pub fn struct_id(&self, ty: Type) -> Option<StructId> {
        ty.interned_index()?;
        if let TypeKind::Struct(id) = self.declared_kind(ty) { Some(id) } else { None }
    }

    pub fn as_struct(&self, ty: Type) -> Option<&Struct> {
        self.struct_id(ty).map(|id| &self.structs[id])
    }

    /// Whether the type is a block or an array of blocks.
    pub fn is_block(&self, ty: Type) -> bool {
        self.as_struct(self.innermost(ty)).is_some_and(|definition| definition.is_block)
    }

    pub fn referent(&self, ty: Type) -> Option<StructId> {
        ty.interned_index()?;
        if let TypeKind::Reference(id) = self.declared_kind(ty) { Some(id) } else { None }
    }

    pub fn as_parametric(&self, ty: Type) -> Option<&Parametric> {
        ty.interned_index()?;
        if let TypeKind::Parametric(id) = self.declared_kind(ty) { Some(self.parameters(id)) } else { None }
    }

    pub fn family(&self, ty: Type) -> Option<Family> {
        self.as_parametric(ty).map(|parametric| parametric.family)
    }

    /// The component type, seen through arrays and parametric types.
    #[inline(always)]
    pub fn scalar_of(&self, ty: Type) -> Option<Scalar> {
        if ty.is_numeric() { ty.component() } else { self.inner_scalar(ty) }
    }

    fn inner_scalar(&self, ty: Type) -> Option<Scalar> {
        let ty = self.innermost(ty);
        self.as_parametric(ty).map_or(ty, |parametric| parametric.component).component()
    }

    /// The type of `x[i]`, if `x` can be indexed.
    pub fn element(&self, ty: Type) -> Option<Type> {
        match self.kind(ty) {
            TypeKind::Array(element, _) => Some(element),
            TypeKind::Vector(scalar, _) => Some(Type::scalar(scalar)),
            TypeKind::Matrix { scalar, rows, .. } => Some(Type::vector(scalar, rows)),
            TypeKind::Parametric(id) => match self.parameters(id) {
                Parametric { family: Family::Tensor | Family::TensorLayout | Family::TensorView, .. } => None,
                parametric => Some(parametric.component),
            },
            _ => None,
        }
    }

    /// The scalars and opaque values in a type, which is also the length of its constants. It saturates.
    pub fn component_count(&self, ty: Type) -> u32 {
        if ty.is_fixed() {
            return ty.rows() * ty.columns();
        }
        let inner = self.innermost(ty);
        let each = match self.kind(inner) {
            TypeKind::Struct(id) => self.structs[id].component_count,
            TypeKind::Parametric(id) => match self.parameters(id) {
                Parametric { family: Family::LongVector | Family::CooperativeVector, parameters, .. } => {
                    // A default of 0 is for the host to replace, so a constant still needs the value to repeat.
                    parameters.first().and_then(|size| size.value()).unwrap_or(1).max(1)
                }
                _ => 1,
            },
            _ => inner.rows() * inner.columns(),
        };
        each.saturating_mul(self.element_count(ty))
    }

    /// How deep structures and arrays nest.
    pub fn depth(&self, ty: Type) -> u32 {
        self.sizes(ty).count() as u32 + self.as_struct(self.innermost(ty)).map_or(0, |definition| definition.depth)
    }

    #[inline]
    pub fn contents(&self, ty: Type) -> Contents {
        match ty.component() {
            Some(scalar) if ty.is_matrix() => Contents::of(&[scalar]) | Contents::MATRIX,
            Some(scalar) => Contents::of(&[scalar]),
            None => self.other_contents(ty),
        }
    }

    fn other_contents(&self, ty: Type) -> Contents {
        match self.declared_kind(ty) {
            TypeKind::Array(element, size) => {
                let size = match size {
                    Size::Fixed(_) => Contents::empty(),
                    Size::Specialized { .. } => Contents::SPECIALIZED_ARRAY,
                    Size::Open(_) => Contents::OPEN_ARRAY,
                };
                self.contents(element) | size | Contents::ARRAY
            }
            TypeKind::Struct(id) => self.structs[id].contents | Contents::STRUCT,
            TypeKind::Sampler(sampler) if sampler.kind == SamplerKind::Image => Contents::SAMPLER | Contents::IMAGE,
            TypeKind::Sampler(_) => Contents::SAMPLER,
            TypeKind::Opaque(Opaque::AtomicUint) => Contents::ATOMIC_UINT,
            TypeKind::Opaque(Opaque::AccelerationStructure) => Contents::ACCELERATION_STRUCTURE,
            TypeKind::Opaque(Opaque::RayQuery) => Contents::RAY_QUERY,
            TypeKind::Opaque(Opaque::HitObjectNv | Opaque::HitObjectExt) => Contents::HIT_OBJECT,
            TypeKind::Reference(_) => Contents::REFERENCE,
            TypeKind::Spirv(_) => Contents::SPIRV_TYPE,
            TypeKind::Error => Contents::ERROR,
            TypeKind::Parametric(id) => {
                let parametric = self.parameters(id);
                let component = self.contents(parametric.component);
                match parametric.family {
                    Family::CooperativeMatrix | Family::CooperativeMatrixNv => component | Contents::COOPERATIVE_MATRIX,
                    Family::CooperativeVector => component | Contents::COOPERATIVE_VECTOR,
                    Family::LongVector => component | Contents::LONG_VECTOR,
                    Family::Tensor => Contents::TENSOR,
                    Family::TensorLayout | Family::TensorView => Contents::TENSOR_ADDRESSING,
                }
            }
            _ => Contents::empty(),
        }
    }

    /// Whether two handles name one type. An array that got its size late equals one declared with that size, and
    /// a copy of a structure that differs only in qualifiers equals the original.
    #[inline]
    pub fn same(&self, a: Type, b: Type) -> bool {
        a == b || (!a.is_fixed() && !b.is_fixed() && self.same_parts(a, b))
    }

    fn same_parts(&self, a: Type, b: Type) -> bool {
        match (self.kind(a), self.kind(b)) {
            (TypeKind::Array(a, m), TypeKind::Array(b, n)) => {
                (m == n || matches!((m, n), (Size::Open(_), Size::Open(_)))) && self.same(a, b)
            }
            (TypeKind::Struct(a), TypeKind::Struct(b)) => {
                let (a, b) = (&self.structs[a], &self.structs[b]);
                let same_member = |(a, b): (&Member, &Member)| a.name == b.name && self.same(a.ty, b.ty);
                let is_copy = a.span == b.span && !a.span.is_none();
                a.name == b.name
                    && a.members.len() == b.members.len()
                    && (is_copy || a.members.iter().zip(&b.members).all(same_member))
            }
            _ => false,
        }
    }
}
