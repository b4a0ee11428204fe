//! The types that the source names, and array sizes.

use glasswing_base::Span;
use glasswing_hlsl_syntax::{self as syntax, ArraySize, MAX_NESTING, Path, Specifier, TypeName};

use super::{Symbol, Wanted};
use crate::checker::{Checked, Checker, Context, Failed};
use crate::{Argument, ExpressionId, ExpressionKind, Length, Modifiers, Qualified, Scalar, Type, TypeKind};

impl<'a> Checker<'a> {
    /// A definition of a structure or an enumeration in it is declared too.
    pub fn type_name(&mut self, name: &'a TypeName<'a>) -> Checked<Qualified> {
        let base = match &name.specifier {
            Specifier::Named(path) => self.named_type(path)?,
            Specifier::Unsigned(None) => Type::UINT.into(),
            Specifier::Unsigned(Some(path)) => self.unsigned_type(path)?,
            Specifier::Struct(definition) => self.nested(name.span, |this| this.struct_specifier(definition))?.into(),
            Specifier::Enum(definition) => self.enum_specifier(definition)?.into(),
        };
        let mut modifiers = base.modifiers | name.modifiers & Modifiers::OF_TYPES;
        if name.modifiers.intersects(Modifiers::MATRIX_ORDER) {
            modifiers = (modifiers - Modifiers::MATRIX_ORDER) | (name.modifiers & Modifiers::MATRIX_ORDER);
        }
        if modifiers.contains(Modifiers::REFERENCE) && !name.sizes.is_empty() {
            return fail!(self, BAD_TYPE, name.span, "there are no arrays of references");
        }
        Ok(Qualified { ty: self.array_type(base.ty, name.sizes, name.span)?, modifiers })
    }

    pub fn named_type(&mut self, path: &'a Path<'a>) -> Checked<Qualified> {
        let symbol = self.resolve(path, Wanted::Type)?;
        self.symbol_type(symbol, path.span())
    }

    /// The type that `symbol` is. A template counts if all its parameters have defaults.
    pub fn symbol_type(&mut self, symbol: Symbol, span: Span) -> Checked<Qualified> {
        match symbol {
            Symbol::Type(qualified) if qualified.ty == Type::ERROR => Err(Failed),
            Symbol::Type(qualified) => Ok(qualified),
            Symbol::Template(head) => self.apply_head(head, &[], span),
            _ => fail!(self, BAD_TYPE, span, "this is not a type"),
        }
    }

    fn unsigned_type(&mut self, path: &'a Path<'a>) -> Checked<Qualified> {
        let signed = self.named_type(path)?;
        match signed.ty.component().filter(|scalar| scalar.is_integer()) {
            Some(scalar) => Ok(Qualified { ty: signed.ty.with_component(scalar.unsigned()), ..signed }),
            None => fail!(self, BAD_TYPE, path.span(), "a `{}` cannot be `unsigned`", self.spell(signed.ty)),
        }
    }

    /// `__decltype(operand)`. A name or a field gives its declared type, and any other place a reference.
    pub fn decltype(&mut self, operand: syntax::ExpressionId) -> Checked<Qualified> {
        let is_member = matches!(self.tree.expressions[operand].kind, syntax::ExpressionKind::Member { .. });
        let checked = self.within(Context { is_unevaluated: true, ..self.here }, |this| this.expression(operand));
        let Ok(operand) = checked else {
            return if self.here.is_making_pattern { Ok(Type::UNKNOWN.into()) } else { Err(Failed) };
        };
        let constness = |expression: ExpressionId| match self.program[expression].kind {
            ExpressionKind::Variable(variable) => {
                self.program.variables[variable].declared.modifiers & Modifiers::CONST
            }
            _ => Modifiers::empty(),
        };
        let modifiers = match self.program[operand].kind {
            ExpressionKind::Index { object, .. }
            | ExpressionKind::Swizzle { object, .. }
            | ExpressionKind::MatrixSwizzle { object, .. } => constness(object) | Modifiers::REFERENCE,
            // A static member, named through an object.
            ExpressionKind::Variable(_) if is_member => constness(operand) | Modifiers::REFERENCE,
            _ => constness(operand),
        };
        Ok(Qualified { ty: self.concrete_type(self.ty(operand)), modifiers })
    }

    /// `element` with the sizes that follow it, outermost first.
    #[inline(always)]
    pub fn array_type(&mut self, element: Type, sizes: &[ArraySize], span: Span) -> Checked<Type> {
        if sizes.is_empty() { Ok(element) } else { self.with_sizes(element, sizes, span) }
    }

    fn with_sizes(&mut self, mut element: Type, sizes: &[ArraySize], span: Span) -> Checked<Type> {
        if self.types().depth(element) as usize + sizes.len() > MAX_NESTING as usize {
            return Err(self.give_up(span, "this type nests too deeply".to_owned()));
        }
        for size in sizes.iter().rev() {
            let length = size.map_or(Ok(Length::Open), |size| self.array_length(size))?;
            element = self.program.types.intern(TypeKind::Array(element, length));
        }
        Ok(element)
    }

    pub fn array_length(&mut self, size: syntax::ExpressionId) -> Checked<Length> {
        if self.here.is_making_pattern
            && let Argument::Parameter(parameter) = self.open_argument(size)?
        {
            return Ok(Length::Parameter(parameter));
        }
        let size = self.expression(size)?;
        let is_integer = self.types().underlying(self.ty(size)).component().is_some_and(|scalar| !scalar.is_float());
        match self.scalar_value(size).filter(|_| is_integer).map(|value| value.as_int()) {
            Some(length @ 1..=0x7fff_ffff) => Ok(Length::Fixed(length as u32)),
            None if is_integer && self.is_specialized(size) => Ok(Length::Specialized(self.shared_size(size))),
            _ => fail!(self, NOT_CONSTANT, self.span(size), "an array's size must be a positive constant integer"),
        }
    }

    /// One expression for all uses of a specialization constant as a size, so that those types are equal.
    fn shared_size(&mut self, size: ExpressionId) -> ExpressionId {
        match self.program[size].kind {
            ExpressionKind::Variable(variable) => *self.pending.specialized_sizes.entry(variable).or_insert(size),
            _ => size,
        }
    }

    /// A literal's type as the one that it has where nothing gives it another; any other type as it is.
    pub fn concrete_type(&self, ty: Type) -> Type {
        ty.component()
            .filter(|scalar| scalar.is_literal())
            .map_or(ty, |scalar| ty.with_component(Scalar::concrete(scalar)))
    }

    /// Checks that a variable, a member or a parameter can have `ty`.
    #[inline(always)]
    pub fn require_value_type(&mut self, ty: Type, span: Span) -> Checked<()> {
        if ty.is_numeric() { Ok(()) } else { self.require_whole_type(ty, span) }
    }

    fn require_whole_type(&mut self, ty: Type, span: Span) -> Checked<()> {
        let mut inner = if let TypeKind::Array(element, _) = self.types().kind(ty) { element } else { ty };
        while let TypeKind::Array(element, length) = self.types().kind(inner) {
            if length == Length::Open {
                return fail!(self, BAD_TYPE, span, "only an array's first size may be left out");
            }
            inner = element;
        }
        match self.types().kind(inner) {
            TypeKind::Void => fail!(self, BAD_TYPE, span, "nothing can have the type `void`"),
            TypeKind::Struct(id) => self.require_complete(id, span),
            TypeKind::Object(object) if object.class != crate::Class::BufferPointer => {
                let element = self.types().innermost(self.types().element(object).ty);
                self.types().struct_id(element).map_or(Ok(()), |id| self.require_complete(id, span))
            }
            _ => Ok(()),
        }
    }
}
