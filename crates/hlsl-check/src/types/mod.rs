//! HLSL's types.

mod objects;
mod scalar;
mod size;
mod spell;

use glasswing_base::{Arena, Interner, Name, Span, handle};
use smallvec::SmallVec;

pub use self::objects::{Access, Class, Dimension, Object, Texture, Topology};
pub use self::scalar::{Scalar, Shape};
pub use self::size::{Extent, LayoutRule, MatrixLayout, Packing, Ruler};
use crate::{Declared, ExpressionId, Modifiers};

handle! { pub struct StructId; }
handle! { pub struct EnumId; }
handle! { pub struct ArgumentsId; }
handle! { pub struct TemplateId; }
handle! { struct CompositeId; }

/// Equal handles mean equal types, and the reverse. Scalars, vectors and matrices are spelt out in its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(u32);

const FIRST_SIMPLE: u32 = 1 << 16;
const FIRST_COMPOSITE: u32 = FIRST_SIMPLE + 4;

impl Type {
    pub const VOID: Type = Type(FIRST_SIMPLE);
    /// The type of a declaration that had an error. Its uses fail without another.
    pub const ERROR: Type = Type(FIRST_SIMPLE + 1);
    pub const STRING: Type = Type(FIRST_SIMPLE + 2);
    pub(crate) const UNKNOWN: Type = Type(FIRST_SIMPLE + 3);
    pub const BOOL: Type = Type::scalar(Scalar::Bool);
    pub const INT: Type = Type::scalar(Scalar::Int);
    pub const UINT: Type = Type::scalar(Scalar::Uint);
    pub const FLOAT: Type = Type::scalar(Scalar::Float);

    pub const fn scalar(scalar: Scalar) -> Type {
        Type(scalar as u32)
    }

    pub const fn numeric(scalar: Scalar, shape: Shape) -> Type {
        Type(match shape {
            Shape::Scalar => scalar as u32,
            Shape::Vector(size) => scalar as u32 | size << 8,
            Shape::Matrix { rows, columns } => scalar as u32 | columns << 8 | rows << 12,
        })
    }

    /// A scalar, a vector or a matrix.
    pub const fn is_numeric(self) -> bool {
        self.0 < FIRST_SIMPLE
    }

    /// The component type of a scalar, a vector or a matrix.
    pub const fn component(self) -> Option<Scalar> {
        if self.is_numeric() { Some(Scalar::from_index(self.0 & 0xff)) } else { None }
    }

    /// Anything but a vector or a matrix counts as a scalar.
    pub const fn shape(self) -> Shape {
        match (self.0 >> 12, self.0 >> 8 & 0xf) {
            (16.., _) | (_, 0) => Shape::Scalar,
            (0, size) => Shape::Vector(size),
            (rows, columns) => Shape::Matrix { rows, columns },
        }
    }

    pub const fn with_component(self, scalar: Scalar) -> Type {
        Type(if self.is_numeric() { self.0 & !0xff } else { 0 } | scalar as u32)
    }

    pub const fn is_scalar(self) -> bool {
        self.0 <= 0xff
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Error,
    String,
    Numeric(Scalar, Shape),
    Enum(EnumId),
    Struct(StructId),
    Array(Type, Length),
    Object(Object),
    /// It stands only in the patterns from which a template's arguments are deduced, never in a program.
    Pattern(Pattern),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u32),
    /// `[]`
    Open,
    /// It depends on a specialization constant.
    Specialized(ExpressionId),
    /// Only in a pattern. `None` if nothing can be deduced from it.
    Parameter(Option<Parameter>),
}

/// A template's parameter, while its argument is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub(crate) template: TemplateId,
    pub(crate) index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    Parameter(Parameter),
    /// A template with arguments of which some are patterns.
    Applied(Head, ArgumentsId),
    /// Nothing can be deduced from it, as from `T::type`.
    Unknown,
}

/// What can stand before `<` to make a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Vector,
    Matrix,
    Object(Class),
    Template(TemplateId),
    Parameter(Parameter),
}

/// A type with those of its [modifiers](Modifiers::OF_TYPES) that a `typedef` or a template's argument keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Qualified {
    pub ty: Type,
    pub modifiers: Modifiers,
}

impl From<Type> for Qualified {
    fn from(ty: Type) -> Qualified {
        Qualified { ty, modifiers: Modifiers::empty() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Type(Qualified),
    /// An integer, a `bool` or an enumerator. Its type is its parameter's.
    Value(i64),
    Template(Head),
    /// Only in a pattern: a value parameter, or with `None` an expression that depends on one.
    Parameter(Option<Parameter>),
}

pub type Arguments = SmallVec<[Argument; 2]>;

#[derive(Debug)]
pub struct Struct {
    /// Without the arguments of a template.
    pub name: Name,
    /// The name with its namespaces and structures.
    pub path: Name,
    pub span: Span,
    pub ty: Type,
    /// It is declared in another structure.
    pub is_nested: bool,
    /// It is an instance of a template, or is declared within one.
    pub is_instance: bool,
    pub base: Option<StructId>,
    /// Its own.
    pub fields: Vec<Field>,
    pub is_complete: bool,
    /// Its scalars and objects at every depth, with those of its base. It saturates.
    pub component_count: u32,
    pub holds_resources: bool,
    /// How deep structures and arrays nest in it, itself included.
    pub depth: u32,
    pub(crate) instance_of: Option<(TemplateId, ArgumentsId)>,
}

impl Struct {
    /// The name that DXC gives it in a module: with its namespaces, unless a structure comes between.
    pub fn reflected_name(&self) -> Name {
        if self.is_nested { self.name } else { self.path }
    }
}

#[derive(Debug)]
pub struct Field {
    pub declared: Declared,
    pub bits: Option<Bits>,
}

/// Where a bit field lies in its word.
#[derive(Clone, Copy, Debug)]
pub struct Bits {
    /// Otherwise it shares that of the field before it.
    pub starts_word: bool,
    pub offset: u32,
    pub width: u32,
}

impl Field {
    /// Whether it lies in the same word as the field before it.
    pub fn shares_word(&self) -> bool {
        self.bits.is_some_and(|bits| !bits.starts_word)
    }
}

#[derive(Debug)]
pub struct Enum {
    pub name: Name,
    pub underlying: Scalar,
    pub is_scoped: bool,
}

#[derive(Debug, Default)]
pub struct Types {
    composites: Interner<CompositeId, TypeKind>,
    argument_lists: Interner<ArgumentsId, Arguments>,
    pub structs: Arena<StructId, Struct>,
    pub enums: Arena<EnumId, Enum>,
}

impl Types {
    #[inline]
    pub fn kind(&self, ty: Type) -> TypeKind {
        match (self.composite(ty), ty.component(), ty) {
            (Some(&kind), ..) => kind,
            (_, Some(scalar), _) => TypeKind::Numeric(scalar, ty.shape()),
            (.., Type::VOID) => TypeKind::Void,
            (.., Type::ERROR) => TypeKind::Error,
            (.., Type::STRING) => TypeKind::String,
            _ => TypeKind::Pattern(Pattern::Unknown),
        }
    }

    /// The kind of a type that is interned. Most are not, which this tells at once.
    #[inline(always)]
    fn composite(&self, ty: Type) -> Option<&TypeKind> {
        ty.0.checked_sub(FIRST_COMPOSITE).map(|index| &self.composites[CompositeId::at(index as usize)])
    }

    /// `kind` is an enumeration, a structure, an array, an object, or a pattern other than the unknown one.
    pub(crate) fn intern(&mut self, kind: TypeKind) -> Type {
        Type(FIRST_COMPOSITE + self.composites.intern(kind).index() as u32)
    }

    pub(crate) fn intern_arguments(&mut self, arguments: &[Argument]) -> ArgumentsId {
        self.argument_lists.intern(Arguments::from_slice(arguments))
    }

    pub(crate) fn object_type(&mut self, class: Class, arguments: &[Argument]) -> Type {
        let arguments = self.intern_arguments(arguments);
        self.intern(TypeKind::Object(Object { class, arguments }))
    }

    pub fn arguments(&self, id: ArgumentsId) -> &[Argument] {
        &self.argument_lists[id]
    }

    pub fn object(&self, ty: Type) -> Option<Object> {
        if let TypeKind::Object(object) = *self.composite(ty)? { Some(object) } else { None }
    }

    pub fn class(&self, ty: Type) -> Option<Class> {
        self.object(ty).map(|object| object.class)
    }

    pub fn struct_id(&self, ty: Type) -> Option<StructId> {
        if let TypeKind::Struct(id) = *self.composite(ty)? { Some(id) } else { None }
    }

    /// What an object holds: its first argument. A byte-address buffer holds `uint`s.
    pub fn element(&self, object: Object) -> Qualified {
        if let Some(&Argument::Type(element)) = self.arguments(object.arguments).first() {
            element
        } else {
            Type::UINT.into()
        }
    }

    /// The number among an object's arguments at `index`, or 0.
    pub fn number(&self, object: Object, index: usize) -> u32 {
        if let Some(&Argument::Value(value)) = self.arguments(object.arguments).get(index) { value as u32 } else { 0 }
    }

    /// What is left without all array sizes.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Some(&TypeKind::Array(element, _)) = self.composite(ty) {
            ty = element;
        }
        ty
    }

    /// The elements of an array of any dimensions. A size that is not fixed counts as 1. It saturates.
    pub fn element_count(&self, mut ty: Type) -> u32 {
        let mut count = 1u32;
        while let Some(&TypeKind::Array(element, length)) = self.composite(ty) {
            count = count.saturating_mul(if let Length::Fixed(length) = length { length } else { 1 });
            ty = element;
        }
        count
    }

    /// An enumeration as its integer; any other type as it is.
    #[inline]
    pub fn underlying(&self, ty: Type) -> Type {
        match self.composite(ty) {
            Some(&TypeKind::Enum(id)) => Type::scalar(self.enums[id].underlying),
            _ => ty,
        }
    }

    /// Its scalars and objects at every depth. It saturates.
    pub fn component_count(&self, ty: Type) -> u32 {
        let inner = self.innermost(ty);
        let each = self.struct_id(inner).map_or(inner.shape().count(), |id| self.structs[id].component_count);
        each.saturating_mul(self.element_count(ty))
    }

    /// Whether it is a resource, or has one among its elements or members.
    pub fn holds_resources(&self, ty: Type) -> bool {
        match self.kind(self.innermost(ty)) {
            TypeKind::Struct(id) => self.structs[id].holds_resources,
            TypeKind::Object(object) => object.class.is_resource() || object.class == Class::RayQuery,
            _ => false,
        }
    }

    pub(crate) fn depth(&self, ty: Type) -> u32 {
        match self.kind(ty) {
            TypeKind::Array(element, _) => 1 + self.depth(element),
            TypeKind::Struct(id) => self.structs[id].depth,
            _ => 0,
        }
    }

    /// `id` and its bases.
    pub fn lineage(&self, id: StructId) -> impl Iterator<Item = StructId> {
        std::iter::successors(Some(id), |&id| self.structs[id].base)
    }

    pub(crate) fn is_pattern(&self, ty: Type) -> bool {
        match self.kind(ty) {
            TypeKind::Array(element, length) => matches!(length, Length::Parameter(_)) || self.is_pattern(element),
            kind => matches!(kind, TypeKind::Pattern(_)),
        }
    }

    pub(crate) fn is_pattern_argument(&self, argument: Argument) -> bool {
        match argument {
            Argument::Type(qualified) => self.is_pattern(qualified.ty),
            Argument::Value(_) => false,
            Argument::Template(head) => matches!(head, Head::Parameter(_)),
            Argument::Parameter(_) => true,
        }
    }
}
