//! [`Type`], a 32-bit handle. Scalars, vectors, matrices and opaque types are spelt out in its bits, so that
//! they need no table and can stand in constant data.

use super::{Sampler, Scalar};

/// Types that have no parts and no parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opaque {
    AtomicUint,
    AccelerationStructure,
    RayQuery,
    HitObjectNv,
    HitObjectExt,
    /// A string literal, as `debugPrintfEXT` takes.
    String,
    /// A function's name, passed to a cooperative matrix built-in.
    Function,
    /// `yuvCscStandardEXT`
    YuvStandard,
}

/// Equal handles mean equal types. The reverse needs [`Types::same`](super::Types::same).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(u32);

const NUMERIC: u32 = 0;
const SAMPLER: u32 = 1 << 29;
const SIMPLE: u32 = 2 << 29;
const INTERNED: u32 = 3 << 29;
const TAG: u32 = 7 << 29;

impl Type {
    /// The type of anything that already caused an error. It fits everywhere, which silences follow-on errors.
    pub const ERROR: Type = Type(SIMPLE | 254);
    pub const VOID: Type = Type(SIMPLE | 255);
    pub const BOOL: Type = Type::scalar(Scalar::Bool);
    pub const INT: Type = Type::scalar(Scalar::Int);
    pub const UINT: Type = Type::scalar(Scalar::Uint);
    pub const FLOAT: Type = Type::scalar(Scalar::Float);

    pub const fn scalar(scalar: Scalar) -> Type {
        Type(scalar as u32)
    }

    /// A vector of 1 to 4 components. Only HLSL has vectors of one; see [`Type::scalar_or_vector`].
    pub const fn vector(scalar: Scalar, size: u32) -> Type {
        Type(scalar as u32 | size << 8)
    }

    pub const fn scalar_or_vector(scalar: Scalar, size: u32) -> Type {
        Type::vector(scalar, if size == 1 { 0 } else { size })
    }

    pub const fn matrix(scalar: Scalar, columns: u32, rows: u32) -> Type {
        Type(scalar as u32 | rows << 8 | columns << 12)
    }

    pub const fn sampler(sampler: Sampler) -> Type {
        Type(SAMPLER | sampler.pack())
    }

    pub const fn opaque(opaque: Opaque) -> Type {
        Type(SIMPLE | opaque as u32)
    }

    /// For generated tables, which hold only types that need no [`Types`](super::Types).
    pub const fn from_bits(bits: u32) -> Type {
        Type(bits)
    }

    pub const fn to_bits(self) -> u32 {
        self.0
    }

    pub(super) const fn interned(index: usize) -> Type {
        Type(INTERNED | index as u32)
    }

    pub(super) const fn interned_index(self) -> Option<usize> {
        if self.0 & TAG == INTERNED { Some((self.0 & !TAG) as usize) } else { None }
    }

    /// Whether the handle means the same in every unit.
    pub const fn is_fixed(self) -> bool {
        self.0 & TAG != INTERNED
    }

    pub const fn is_error(self) -> bool {
        self.0 == Type::ERROR.0
    }

    /// A scalar, a vector or a matrix.
    pub const fn is_numeric(self) -> bool {
        self.0 & TAG == NUMERIC
    }

    pub const fn is_scalar(self) -> bool {
        self.0 < 1 << 8
    }

    pub const fn is_vector(self) -> bool {
        self.0 >= 1 << 8 && self.0 < 1 << 12
    }

    pub const fn is_matrix(self) -> bool {
        self.0 >= 1 << 12 && self.is_numeric()
    }

    /// The component type of a scalar, vector or matrix.
    pub const fn component(self) -> Option<Scalar> {
        if self.is_numeric() { Some(Scalar::from_index(self.0 & 31)) } else { None }
    }

    /// The size of a vector or of a matrix's column; 1 for anything else.
    pub const fn rows(self) -> u32 {
        if self.is_numeric() && !self.is_scalar() { self.0 >> 8 & 15 } else { 1 }
    }

    /// The columns of a matrix; 1 for anything else.
    pub const fn columns(self) -> u32 {
        if self.is_matrix() { self.0 >> 12 } else { 1 }
    }

    /// The same scalar, vector or matrix shape with other components.
    pub const fn with_component(self, scalar: Scalar) -> Type {
        if self.is_numeric() { Type(self.0 & !31 | scalar as u32) } else { self }
    }

    /// Whether both are scalars, vectors or matrices, and differ at most in their component type.
    pub const fn same_shape(self, other: Type) -> bool {
        self.is_numeric() && self.0 >> 8 == other.0 >> 8
    }

    pub const fn as_sampler(self) -> Option<Sampler> {
        if self.0 & TAG == SAMPLER { Some(Sampler::unpack(self.0 & !TAG)) } else { None }
    }

    pub const fn as_opaque(self) -> Option<Opaque> {
        use Opaque::*;
        const ALL: [Opaque; 8] =
            [AtomicUint, AccelerationStructure, RayQuery, HitObjectNv, HitObjectExt, String, Function, YuvStandard];
        let index = (self.0 ^ SIMPLE) as usize;
        if index < ALL.len() { Some(ALL[index]) } else { None }
    }
}
