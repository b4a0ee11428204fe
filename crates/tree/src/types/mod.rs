//! Types, and the table that holds the composite ones.

mod handle;
mod query;
mod sampler;
mod scalar;

use glasswing_base::{Arena, Interner, Name, Span, handle};
use smallvec::SmallVec;

pub use self::handle::{Opaque, Type};
pub use self::query::Contents;
pub use self::sampler::{Dim, Sampler, SamplerKind};
pub use self::scalar::{Scalar, ScalarClass};
use crate::{NodeId, Qualifiers, SpirvType};

handle! { pub struct StructId; }
handle! { pub struct SlotId; }
handle! { pub struct ParametricId; }
handle! { pub struct SpirvTypeId; }
handle! { struct CompositeId; }

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Error,
    Void,
    Scalar(Scalar),
    Vector(Scalar, u32),
    Matrix {
        scalar: Scalar,
        columns: u32,
        rows: u32,
    },
    Sampler(Sampler),
    Opaque(Opaque),
    Array(Type, Size),
    /// A structure or a block.
    Struct(StructId),
    /// A `buffer_reference` to a block, which may hold references to itself.
    Reference(StructId),
    /// A logical pointer to a block: an HLSL buffer as a value. Legalization resolves it.
    Pointer(StructId),
    Parametric(ParametricId),
    /// `spirv_type(...)`
    Spirv(SpirvTypeId),
}

/// An array's size, or a type parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Size {
    Fixed(u32),
    /// `value` is the constant's default if `node` is a plain symbol, and 1 for any other expression.
    Specialized {
        node: NodeId,
        value: u32,
    },
    /// Declared as `[]`. Every use shares the slot, so all see the size once it is known.
    Open(SlotId),
}

/// What is known so far of an array declared as `[]`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slot {
    /// One more than the highest constant index used; 0 if there was none.
    pub used: u32,
    /// It was indexed by something other than a constant, so it must be a run-time array.
    pub indexed_dynamically: bool,
    /// Set by a redeclaration, by a layout qualifier or by the linker. Never `Open`.
    pub size: Option<Size>,
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub name: Name,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub name: Name,
    pub members: Vec<Member>,
    pub is_block: bool,
    /// Those of a block that is used as a type: the target of a reference, or a heap's `buffer_type`.
    pub qualifiers: Qualifiers,
    pub span: Span,
    /// What the members hold, at any depth. [`Types::add_struct`] and [`Types::set_members`] keep it.
    pub contents: Contents,
    /// How deep structures and arrays nest in it, itself included.
    pub depth: u32,
    /// Its scalars and opaque values, counted through arrays. It saturates.
    pub component_count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// `fcoopmatNV<bits, scope, rows, columns>`; the parameters begin with the bits.
    CooperativeMatrixNv,
    /// `coopmat<T, scope, rows, columns, use>`
    CooperativeMatrix,
    /// `coopvecNV<T, size>`
    CooperativeVector,
    /// `vector<T, size>`, unless the size is a literal 2, 3 or 4: those are plain vectors.
    LongVector,
    /// `tensorARM<T, rank>`
    Tensor,
    /// `tensorLayoutNV<dimensions, clamp mode>`
    TensorLayout,
    /// `tensorViewNV<dimensions, has dimensions, p0, p1, p2, p3, p4>`
    TensorView,
}

/// A type written with `<...>`. Parameters that were left out hold their defaults.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parametric {
    pub family: Family,
    /// A scalar or a `spirv_type`; `VOID` for tensor layouts and views.
    pub component: Type,
    pub parameters: SmallVec<[Size; 4]>,
}

#[derive(Clone, Debug, Default)]
pub struct Types {
    composites: Interner<CompositeId, TypeKind>,
    parametrics: Interner<ParametricId, Parametric>,
    pub structs: Arena<StructId, Struct>,
    pub slots: Arena<SlotId, Slot>,
    pub spirv_types: Interner<SpirvTypeId, SpirvType>,
}

impl Types {
    /// Looks inside a type. An array's `Open` size is replaced by its slot's size, once that is set.
    #[inline]
    pub fn kind(&self, ty: Type) -> TypeKind {
        match self.declared_kind(ty) {
            TypeKind::Array(element, Size::Open(slot)) => {
                TypeKind::Array(element, self.slots[slot].size.unwrap_or(Size::Open(slot)))
            }
            kind => kind,
        }
    }

    /// As [`Types::kind`], but an array declared as `[]` always shows its slot.
    #[inline]
    pub fn declared_kind(&self, ty: Type) -> TypeKind {
        if let Some(scalar) = ty.component() {
            match (ty.is_scalar(), ty.is_vector()) {
                (true, _) => TypeKind::Scalar(scalar),
                (_, true) => TypeKind::Vector(scalar, ty.rows()),
                _ => TypeKind::Matrix { scalar, columns: ty.columns(), rows: ty.rows() },
            }
        } else if let Some(index) = ty.interned_index() {
            self.composites[CompositeId::at(index)]
        } else if let Some(sampler) = ty.as_sampler() {
            TypeKind::Sampler(sampler)
        } else if let Some(opaque) = ty.as_opaque() {
            TypeKind::Opaque(opaque)
        } else if ty == Type::VOID {
            TypeKind::Void
        } else {
            TypeKind::Error
        }
    }

    pub fn intern(&mut self, kind: TypeKind) -> Type {
        match kind {
            TypeKind::Error | TypeKind::Array(Type::ERROR, _) => Type::ERROR,
            TypeKind::Void => Type::VOID,
            TypeKind::Scalar(scalar) => Type::scalar(scalar),
            TypeKind::Vector(scalar, size) => Type::vector(scalar, size),
            TypeKind::Matrix { scalar, columns, rows } => Type::matrix(scalar, columns, rows),
            TypeKind::Sampler(sampler) => Type::sampler(sampler),
            TypeKind::Opaque(opaque) => Type::opaque(opaque),
            _ => Type::interned(self.composites.intern(kind).index()),
        }
    }

    pub fn array(&mut self, element: Type, size: Size) -> Type {
        self.intern(TypeKind::Array(element, size))
    }

    /// A size with a slot of its own.
    pub fn open_size(&mut self) -> Size {
        Size::Open(self.slots.push(Slot::default()))
    }

    pub fn parametric(&mut self, parametric: Parametric) -> Type {
        let id = self.parametrics.intern(parametric);
        self.intern(TypeKind::Parametric(id))
    }

    pub fn parameters(&self, id: ParametricId) -> &Parametric {
        &self.parametrics[id]
    }

    pub fn add_block(&mut self, name: Name, members: Vec<Member>, span: Span) -> StructId {
        let id = self.add_struct(name, members, span);
        self.structs[id].is_block = true;
        id
    }

    pub fn add_struct(&mut self, name: Name, members: Vec<Member>, span: Span) -> StructId {
        let id = self.structs.push(Struct {
            name,
            members: Vec::new(),
            is_block: false,
            qualifiers: Qualifiers::default(),
            span,
            contents: Contents::empty(),
            depth: 1,
            component_count: 0,
        });
        self.set_members(id, members);
        id
    }

    pub fn set_members(&mut self, id: StructId, members: Vec<Member>) {
        let (mut contents, mut depth, mut count) = (Contents::empty(), 0, 0u32);
        for member in &members {
            contents |= self.contents(member.ty);
            depth = depth.max(self.depth(member.ty));
            count = count.saturating_add(self.component_count(member.ty));
        }
        let definition = &mut self.structs[id];
        (definition.members, definition.contents) = (members, contents);
        (definition.depth, definition.component_count) = (depth + 1, count);
    }
}
