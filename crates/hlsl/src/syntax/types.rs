//! The names of types, and array sizes.

use glasswing_base::Span;
use glasswing_preprocess::TokenKind as T;
use glasswing_tree::{MAX_NESTING, MatrixOrder, NodeKind, Precision, Primitive, Sampler, Scalar, Size, Type, TypeKind};
use smallvec::SmallVec;

use super::{Notes, Parsed};
use crate::Translator;
use crate::scope::Symbol;
use crate::words::{self, Generic, Key, Word};

/// What a type's name says beyond the tree's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    ConstantBuffer,
    TextureBuffer,
    InputPatch,
    OutputPatch,
    Stream(Primitive),
    /// With the flags of all its rays.
    RayQuery(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TypeName {
    pub ty: Type,
    pub precision: Precision,
    pub role: Role,
    /// From a `typedef`.
    pub order: Option<MatrixOrder>,
    pub is_const: bool,
}

impl TypeName {
    pub const fn of(ty: Type) -> TypeName {
        TypeName { ty, precision: Precision::None, role: Role::Plain, order: None, is_const: false }
    }
}

impl Translator<'_> {
    /// If the name of a type begins at `place`, the place after it.
    pub(super) fn after_type(&mut self, place: usize) -> Option<usize> {
        match self.word_at(place) {
            Word::Type(..) => Some(place + 1),
            Word::Generic(_) => self.after_type_arguments(place + 1),
            Word::Key(_) => None,
            _ if self.token_at(place).kind != T::Identifier => None,
            _ => {
                let (name, end) = self.path_at(place);
                match self.lookup(name) {
                    Some(Symbol::Type(_)) => Some(end),
                    None if self.is_text_at(place, "unsigned") => Some(end + usize::from(self.is_int_at(end))),
                    _ => None,
                }
            }
        }
    }

    fn is_int_at(&self, place: usize) -> bool {
        matches!(self.word_at(place), Word::Type(ty, _) if ty.component().is_some_and(Scalar::is_integer))
    }

    /// The place after any `<...>` at `place`.
    pub(super) fn after_type_arguments(&self, place: usize) -> Option<usize> {
        let mut depth = 0;
        for end in place..place + 4 * MAX_NESTING as usize {
            match self.token_at(end).kind {
                T::Less => depth += 1,
                _ if depth == 0 => return Some(end),
                T::Greater => depth -= 1,
                T::ShiftRight => depth -= 2,
                T::Semicolon | T::LeftBrace | T::End => return None,
                _ => {}
            }
            if depth <= 0 {
                return Some(end + 1);
            }
        }
        None
    }

    /// Modifiers and a type.
    pub(super) fn full_type(&mut self, notes: &mut Notes) -> Parsed<TypeName> {
        self.modifiers(notes)?;
        let name = self.type_name()?;
        if self.word() == Word::Modifier(words::Modifier::Const) {
            self.modifiers(notes)?;
        }
        notes.modifiers.set(super::Modifiers::CONST, notes.has(super::Modifiers::CONST) || name.is_const);
        notes.layout.matrix = notes.layout.matrix.or(name.order);
        if self.unit.types.innermost(name.ty).is_matrix() {
            notes.layout.matrix = notes.layout.matrix.or(self.default_order());
        }
        Ok(name)
    }

    pub(super) fn type_name(&mut self) -> Parsed<TypeName> {
        match self.word() {
            Word::Type(ty, precision) => {
                self.bump();
                Ok(TypeName { precision, ..TypeName::of(ty) })
            }
            Word::Generic(generic) => self.nested(|this| this.with_angles(true, |this| this.generic_type(generic))),
            Word::Key(Key::Struct) => self.nested(Self::struct_type),
            Word::Key(Key::Enum) => self.nested(Self::enum_type),
            _ if !self.is_name_at(self.cursor.at) => self.unexpected("a type"),
            _ => self.named_type(),
        }
    }

    fn named_type(&mut self) -> Parsed<TypeName> {
        let (name, span) = self.path()?;
        match self.lookup(name) {
            Some(Symbol::Type(found)) => return Ok(found),
            None if self.text(name) == "unsigned" => {
                let ty = if self.is_int_at(self.cursor.at) { self.type_name()?.ty } else { Type::UINT };
                let scalar = match ty.component().map(Scalar::bits) {
                    Some(16) => Scalar::Uint16,
                    Some(64) => Scalar::Uint64,
                    _ => Scalar::Uint,
                };
                return Ok(TypeName::of(ty.with_component(scalar)));
            }
            None => self.undeclared(name, &["float2", "float3", "float4", "float4x4", "Texture2D"], span),
            Some(_) => _ = error!(self, BAD_TYPE, span, "`{}` is not a type", self.text(name)),
        }
        if self.is_name_at(self.cursor.at) { Ok(TypeName::of(Type::ERROR)) } else { Err(super::Lost) }
    }

    fn generic_type(&mut self, generic: Generic) -> Parsed<TypeName> {
        let span = self.bump().span;
        if generic == Generic::RayQuery {
            self.expect(T::Less, "`<`")?;
            let role = Role::RayQuery(self.constant_number("a query's flags")?);
            self.close_angle()?;
            return Ok(TypeName { role, ..TypeName::of(Type::opaque(glasswing_tree::Opaque::RayQuery)) });
        }
        let (mut inner, mut numbers) = (None, SmallVec::<[u32; 2]>::new());
        let mut notes = Notes::default();
        if self.eat(T::Less) {
            inner = Some(self.full_type(&mut notes)?);
            while !self.cursor.has_split_shift && self.eat(T::Comma) {
                numbers.push(self.constant_number("a type's parameter")?);
            }
            self.close_angle()?;
        }
        let element = inner.map(|inner| inner.ty);
        let scalar = element.filter(|ty| ty.is_scalar()).and_then(Type::component);
        let with = |ty, role| TypeName { ty, role, ..inner.unwrap_or(TypeName::of(ty)) };
        let is_struct = |ty| self.unit.types.as_struct(ty).is_some();
        Ok(match (generic, element, scalar, &*numbers) {
            (_, Some(Type::ERROR), ..) => TypeName::of(Type::ERROR),
            (Generic::Vector, None, ..) => TypeName::of(Type::vector(Scalar::Float, 4)),
            (Generic::Vector, _, Some(scalar), &[size @ 1..=4]) => with(Type::vector(scalar, size), Role::Plain),
            (Generic::Matrix, None, ..) => TypeName::of(Type::matrix(Scalar::Float, 4, 4)),
            (Generic::Matrix, _, Some(scalar), &[rows @ 1..=4, columns @ 1..=4]) => {
                with(Type::matrix(scalar, rows, columns), Role::Plain)
            }
            (Generic::Texture(sampler), None, ..) => TypeName::of(Type::sampler(sampler)),
            (Generic::Texture(sampler), Some(texel), _, [] | [_]) => {
                with(self.texture_type(sampler, texel, span), Role::Plain)
            }
            (Generic::Buffer(kind), None, ..) if kind.holds_bytes() => {
                TypeName::of(self.buffer_type(kind, Type::UINT, None, false))
            }
            (Generic::Buffer(kind), Some(element), _, []) if !kind.holds_bytes() && self.is_plain_data(element) => {
                TypeName::of(self.buffer_type(kind, element, notes.layout.matrix, false))
            }
            (Generic::ConstantBuffer, Some(ty), _, []) if is_struct(ty) => with(ty, Role::ConstantBuffer),
            (Generic::TextureBuffer, Some(ty), _, []) if is_struct(ty) => with(ty, Role::TextureBuffer),
            (Generic::InputPatch | Generic::OutputPatch, Some(ty), _, &[size @ 1..=32]) => {
                let role = if generic == Generic::InputPatch { Role::InputPatch } else { Role::OutputPatch };
                with(self.unit.types.array(ty, Size::Fixed(size)), role)
            }
            (Generic::Stream(primitive), Some(ty), _, []) => with(ty, Role::Stream(primitive)),
            _ => {
                error!(self, BAD_TYPE, span, "this type does not take these parameters");
                TypeName::of(Type::ERROR)
            }
        })
    }

    fn texture_type(&mut self, sampler: Sampler, texel: Type, span: Span) -> Type {
        let components = self.unit.types.component_count(texel);
        let mut parts = self.unit.types.as_struct(texel).map_or(&[][..], |it| &it.members).iter().map(|it| it.ty);
        let first = parts.next().unwrap_or(texel);
        let is_even = parts.all(|part| part.component() == first.component());
        let Some(scalar) = first.component().filter(|_| is_even && components <= 4) else {
            error!(self, BAD_TYPE, span, "a texel has one to four components of one type");
            return Type::ERROR;
        };
        let scalar = match scalar {
            Scalar::Bool | Scalar::Uint16 => Scalar::Uint,
            Scalar::Int16 => Scalar::Int,
            // Vulkan samples only 32-bit floats.
            Scalar::Float16 | Scalar::Double => Scalar::Float,
            _ => scalar,
        };
        if texel.is_scalar() || texel.is_vector() {
            return Type::sampler(Sampler { scalar, components: components as u8, ..sampler });
        }
        let known = &mut self.resources.texel_types;
        let index = known.iter().position(|&it| it == texel).unwrap_or_else(|| {
            known.push(texel);
            known.len() - 1
        });
        let Ok(texel_type) = u8::try_from(index + 1) else {
            error!(self, TOO_DEEP, span, "textures may hold at most 255 different structures");
            return Type::ERROR;
        };
        Type::sampler(Sampler { scalar, texel_type, ..sampler })
    }

    /// A constant that counts something. It is 1 after an error.
    pub(super) fn constant_number(&mut self, what: &str) -> Parsed<u32> {
        let node = self.conditional()?;
        let number = self.unit.constant_int(node).and_then(|value| u32::try_from(value).ok());
        if number.is_none() && !self.ty(node).is_error() {
            error!(self, NOT_CONSTANT, self.unit[node].span, "{what} must be a constant integer that is not negative");
        }
        Ok(number.unwrap_or(1))
    }

    /// `element` with the sizes in brackets that follow.
    #[inline]
    pub(super) fn array_sizes(&mut self, element: Type) -> Parsed<Type> {
        if !self.is_at(T::LeftBracket) {
            return Ok(element);
        }
        let mut sizes = SmallVec::<[Size; 2]>::new();
        while self.eat(T::LeftBracket) {
            sizes.push(if self.is_at(T::RightBracket) { self.unit.types.open_size() } else { self.array_size()? });
            let span = self.expect(T::RightBracket, "`]`")?;
            if self.unit.types.depth(element) + sizes.len() as u32 > MAX_NESTING {
                return Err(self.give_up(span, "this type nests too deeply"));
            }
        }
        Ok(sizes.iter().rev().fold(element, |ty, &size| self.unit.types.array(ty, size)))
    }

    fn array_size(&mut self) -> Parsed<Size> {
        let node = self.with_angles(false, Self::conditional)?;
        let ty = self.ty(node);
        if self.unit[node].qualifiers.is_specialization() && matches!(ty, Type::INT | Type::UINT) {
            let default = match self.unit[node].kind {
                NodeKind::Symbol(variable) => self.unit.variables[variable].value,
                _ => None,
            };
            return Ok(Size::Specialized {
                node,
                value: default.map_or(1, |it| self.unit.values(it)[0].as_i64() as u32),
            });
        }
        let size = self.unit.constant_int(node).filter(|size| (1..=i32::MAX.into()).contains(size));
        if size.is_none() && !ty.is_error() {
            error!(self, NOT_CONSTANT, self.unit[node].span, "an array's size must be a positive constant integer");
        }
        Ok(Size::Fixed(size.unwrap_or(1) as u32))
    }

    /// A type as HLSL writes it, for messages.
    pub fn spell(&self, ty: Type) -> String {
        let inner = self.unit.types.innermost(ty);
        let name = match self.unit.types.kind(inner) {
            TypeKind::Scalar(scalar) => scalar.name().to_owned(),
            TypeKind::Vector(scalar, size) => format!("{}{size}", scalar.name()),
            TypeKind::Matrix { scalar, columns, rows } => format!("{}{columns}x{rows}", scalar.name()),
            TypeKind::Sampler(sampler) => words::sampler_name(sampler),
            TypeKind::Opaque(glasswing_tree::Opaque::RayQuery) => "RayQuery".to_owned(),
            TypeKind::Opaque(glasswing_tree::Opaque::AccelerationStructure) => {
                "RaytracingAccelerationStructure".to_owned()
            }
            _ => match self.buffer_of(inner) {
                Some(buffer) if buffer.kind.holds_bytes() => buffer.kind.name().to_owned(),
                Some(buffer) => format!("{}<{}>", buffer.kind.name(), self.spell(buffer.element)),
                None => self.unit.spell(inner),
            },
        };
        let size = |size: Size| size.value().map_or("[]".to_owned(), |size| format!("[{size}]"));
        name + &self.unit.types.sizes(ty).map(size).collect::<String>()
    }
}
