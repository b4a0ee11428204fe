//! Implicit conversions, and the types that literals take from their uses.

use glasswing_hlsl_syntax::CONVERSION_NAME;

use crate::checker::{Checked, Checker, Failed};
use crate::names::{Overload, Overloads};
use crate::{Class, ExpressionId, ExpressionKind, Expressions, FunctionId, Length, Scalar, StructId, Type, TypeKind};

impl Checker<'_> {
    /// Converts implicitly, or reports that it cannot.
    #[inline]
    pub fn coerce(&mut self, value: ExpressionId, to: Type) -> Checked<ExpressionId> {
        if self.ty(value) == to { Ok(value) } else { self.coerce_unequal(value, to) }
    }

    fn coerce_unequal(&mut self, value: ExpressionId, to: Type) -> Checked<ExpressionId> {
        let (from, span) = (self.ty(value), self.span(value));
        if to == Type::ERROR {
            return Err(Failed);
        }
        if self.conversion_cost(from, to).is_none() {
            return fail!(
                self,
                MISMATCHED_TYPES,
                span,
                "a `{}` does not convert to `{}`",
                self.spell(from),
                self.spell(to)
            );
        }
        let kind = match (self.types().kind(from), self.types().kind(to)) {
            (TypeKind::Numeric(..) | TypeKind::Enum(_), _) => {
                if to.shape().count() < from.shape().count() && self.rules.refuses_ill_formed {
                    warning!(self, TRUNCATED, span, "this `{}` is cut to `{}`", self.spell(from), self.spell(to));
                }
                return Ok(self.converted(value, to));
            }
            (TypeKind::Object(object), _) if matches!(object.class, Class::HeapResource | Class::HeapSampler) => {
                return self.heap_element_as(value, to);
            }
            (TypeKind::Object(_), TypeKind::Struct(_)) => {
                let contents = self.contents(value);
                return self.coerce(contents, to);
            }
            (TypeKind::Struct(_), TypeKind::Struct(base)) if self.derives_from(from, base) => {
                return Ok(self.base(value, base));
            }
            (TypeKind::Array(from, _), TypeKind::Array(to, Length::Open)) if from == to => return Ok(value),
            (TypeKind::Array(element, _), TypeKind::Array(..)) if self.types().holds_resources(element) => {
                ExpressionKind::Convert(value)
            }
            (TypeKind::Object(_), _) | (_, TypeKind::Object(_)) if self.conversion_operator(from, to).is_none() => {
                ExpressionKind::Convert(value)
            }
            _ => match self.conversion_operator(from, to) {
                Some(operator) => {
                    return self.call_conversion(operator, value).and_then(|result| self.coerce(result, to));
                }
                None => ExpressionKind::Cast(value),
            },
        };
        Ok(self.add(kind, to, span))
    }

    /// As [`Self::coerce`], but a scoped enumeration counts as its integer too.
    pub fn convert_number(&mut self, value: ExpressionId, to: Type) -> Checked<ExpressionId> {
        let number = self.converted(value, self.types().underlying(self.ty(value)));
        self.coerce(number, to)
    }

    /// Converts between scalars, vectors, matrices and enumerations, which the caller knows to be possible.
    #[inline(always)]
    pub fn converted(&mut self, value: ExpressionId, to: Type) -> ExpressionId {
        if self.ty(value) == to { value } else { self.converted_unequal(value, to) }
    }

    fn converted_unequal(&mut self, value: ExpressionId, to: Type) -> ExpressionId {
        if let (Some(from), Some(scalar)) = (self.ty(value).component(), self.types().underlying(to).component())
            && from.is_literal()
            && from != scalar
        {
            self.settle_literal(value, scalar);
        }
        if self.ty(value) == to { value } else { self.add(ExpressionKind::Convert(value), to, self.span(value)) }
    }

    /// Gives an expression of a literal's type the type `to`, or the nearest in which it still means the same.
    fn settle_literal(&mut self, expression: ExpressionId, to: Scalar) {
        let (mut first, mut pending) = (Some((expression, to)), Vec::new());
        while let Some((id, wanted)) = first.take().or_else(|| pending.pop()) {
            let expression = &mut self.program.expressions[id];
            let Some(own) = expression.ty.component().filter(|own| own.is_literal()) else { continue };
            let taken = match &mut expression.kind {
                ExpressionKind::Constant(value) => {
                    *value = value.convert(own, wanted);
                    wanted
                }
                ExpressionKind::Conditional { .. } => wanted,
                _ if own.is_float() && wanted.is_float() => wanted,
                _ if own.is_integer() && matches!(wanted, Scalar::Int64 | Scalar::Uint64) => Scalar::Int64,
                _ => own.concrete(),
            };
            expression.ty = expression.ty.with_component(taken);
            self.program.for_each_operand(self.program[id].kind, |operand| pending.push((operand, taken)));
        }
    }

    /// An expression of literals alone is computed at once, in 64 bits.
    pub fn fold_literal(&mut self, expression: ExpressionId) -> ExpressionId {
        let mut has_constant_operands = true;
        self.program.for_each_operand(self.program[expression].kind, |operand| {
            let inner = if let ExpressionKind::Convert(inner) = self.program[operand].kind { inner } else { operand };
            has_constant_operands &= matches!(self.program[inner].kind, ExpressionKind::Constant(_));
        });
        if let Some(value) = has_constant_operands.then(|| self.scalar_value(expression)).flatten() {
            self.program.expressions[expression].kind = ExpressionKind::Constant(value);
        }
        expression
    }

    fn heap_element_as(&mut self, element: ExpressionId, to: Type) -> Checked<ExpressionId> {
        self.require_value_type(to, self.span(element))?;
        self.program.expressions[element].ty = to;
        Ok(element)
    }

    /// What a `ConstantBuffer` or a `TextureBuffer` holds; any other value as it is.
    pub fn contents(&mut self, value: ExpressionId) -> ExpressionId {
        match self.constant_buffer_contents(self.ty(value)) {
            Some(ty) => self.add(ExpressionKind::Contents(value), ty, self.span(value)),
            None => value,
        }
    }

    /// The part of `value` that is a `base`, which it is or derives from.
    pub fn base(&mut self, mut value: ExpressionId, base: StructId) -> ExpressionId {
        while let Some(next) =
            self.types().struct_id(self.ty(value)).filter(|&id| id != base).and_then(|id| self.types().structs[id].base)
        {
            let ty = self.struct_type(next);
            value = self.add(ExpressionKind::Base(value), ty, self.span(value));
        }
        value
    }

    /// The method of `from` that gives a `to`, or else the number that converts to it best.
    pub fn conversion_operator(&self, from: Type, to: Type) -> Option<FunctionId> {
        let (name, mut overloads) = (self.names.get(CONVERSION_NAME)?, Overloads::new());
        self.add_overloads(*self.scopes.of_types.get(&from)?, name, u32::MAX, &mut overloads);
        let cost = |overload| {
            let Overload::Function(id) = overload else { return None };
            let result = self.program.functions[id].declared.ty;
            Some((self.conversion_cost(Some(result).filter(|&ty| ty == to || ty.is_numeric())?, to)?, id))
        };
        overloads.into_iter().filter_map(cost).min().map(|best| best.1)
    }

    pub fn call_conversion(&mut self, operator: FunctionId, object: ExpressionId) -> Checked<ExpressionId> {
        self.call_function(operator, Some(object), Expressions::new(), self.span(object))
    }

    /// What `if` and the loops test.
    pub fn condition(&mut self, value: ExpressionId) -> Checked<ExpressionId> {
        let ty = self.ty(value);
        if ty.shape().count() > 1 {
            error!(self, MISMATCHED_TYPES, self.span(value), "a condition cannot be a `{}`", self.spell(ty))
                .note("`any` and `all` reduce several components to one `bool`");
            return Err(Failed);
        }
        if self.types().class(ty) == Some(Class::BufferPointer) {
            return self.cast(value, Type::BOOL, self.span(value));
        }
        self.convert_number(value, Type::BOOL)
    }
}
