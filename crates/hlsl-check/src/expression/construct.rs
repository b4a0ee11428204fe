//! Constructors, casts and lists in braces. Each deals a flat run of components out to a type.

use glasswing_base::Span;
use glasswing_hlsl_syntax::{self as syntax, ExpressionKind as Syntax};

use crate::checker::{Checked, Checker, Failed};
use crate::{Class, ExpressionId, ExpressionKind, Expressions, Length, Scalar, Type, TypeKind};

impl Checker<'_> {
    /// An initializer as a `ty`. An array without a size takes it from here.
    pub fn initial_value(&mut self, ty: Type, initializer: syntax::ExpressionId) -> Checked<ExpressionId> {
        let syntax::Expression { kind: Syntax::List(items), span } = &self.tree.expressions[initializer] else {
            let value = self.expression(initializer)?;
            return self.coerce(value, ty);
        };
        let items = self.list_items(items, *span)?;
        if ty == Type::ERROR {
            return Err(Failed);
        }
        self.require_value_type(ty, *span)?;
        let ty = self.sized_by(ty, &items);
        self.settle_items(ty, &items);
        let (given, wanted) = (self.components_given(&items), self.types().component_count(ty));
        // glslang fills what a short list leaves, and fits the items of a long one to the members.
        if given != wanted && self.rules.counts_components {
            return fail!(
                self,
                BAD_CONSTRUCTOR,
                *span,
                "a `{}` has {wanted} components, but this list has {given}",
                self.spell(ty)
            );
        }
        self.check_dealt_resources(&items, ty, *span)?;
        let items = self.program.add_list(&items);
        Ok(self.add(ExpressionKind::List(items), ty, *span))
    }

    fn list_items(&mut self, items: &[syntax::ExpressionId], span: Span) -> Checked<Expressions> {
        let item = |this: &mut Self, item: syntax::ExpressionId| match &this.tree.expressions[item] {
            syntax::Expression { kind: Syntax::List(inner), span } => {
                let inner = this.list_items(inner, *span)?;
                let inner = this.program.add_list(&inner);
                Ok(this.add(ExpressionKind::List(inner), Type::VOID, *span))
            }
            _ => this.expression(item).and_then(|value| this.component_source(value)),
        };
        self.nested(span, |this| items.iter().map(|&next| item(this, next)).collect())
    }

    /// A value whose components are dealt out.
    fn component_source(&mut self, value: ExpressionId) -> Checked<ExpressionId> {
        match self.ty(value) {
            Type::VOID | Type::STRING => {
                fail!(self, BAD_CONSTRUCTOR, self.span(value), "a `{}` has no components", self.spell(self.ty(value)))
            }
            _ => Ok(self.contents(value)),
        }
    }

    fn components_given(&self, items: &[ExpressionId]) -> u32 {
        let count = |item: ExpressionId| match self.program[item].kind {
            ExpressionKind::List(inner) if self.ty(item) == Type::VOID => self.components_given(&self.program[inner]),
            _ => self.types().component_count(self.ty(item)),
        };
        items.iter().fold(0, |sum, &item| sum.saturating_add(count(item)))
    }

    /// Where all components have one type, the literals among `items` take it.
    fn settle_items(&mut self, ty: Type, items: &[ExpressionId]) {
        let Some(scalar) = self.types().innermost(ty).component().filter(|_| self.rules.has_literal_types) else {
            return;
        };
        for &item in items {
            match self.program[item].kind {
                ExpressionKind::List(inner) => self.settle_items(ty, &Expressions::from_slice(&self.program[inner])),
                _ if self.ty(item).component().is_some_and(Scalar::is_literal) => {
                    _ = self.converted(item, self.ty(item).with_component(scalar))
                }
                _ => {}
            }
        }
    }

    fn sized_by(&mut self, ty: Type, items: &[ExpressionId]) -> Type {
        let TypeKind::Array(element, Length::Open) = self.types().kind(ty) else { return ty };
        let each = self.types().component_count(element);
        let is_one_element =
            |&item: &ExpressionId| self.ty(item) == Type::VOID && self.components_given(&[item]) <= each;
        let length = match !self.rules.counts_components && items.iter().all(is_one_element) {
            true => items.len() as u32,
            false => self.components_given(items).div_ceil(each.max(1)),
        };
        self.program.types.intern(TypeKind::Array(element, Length::Fixed(length.max(1))))
    }

    /// `ty(arguments)`
    pub(super) fn construct(
        &mut self,
        ty: Type,
        arguments: &[syntax::ExpressionId],
        span: Span,
    ) -> Checked<ExpressionId> {
        let mut arguments = self.expressions(arguments)?;
        if self.types().is_pattern(ty) {
            return Err(Failed);
        }
        if let [only] = *arguments {
            let is_member = self.direct_part_count(ty) == Some(1)
                && self.ty(only) != ty
                && (!self.rules.counts_components
                    || self.types().class(self.ty(only)).is_some_and(|class| !class.is_constant_buffer()));
            let is_cut =
                ty.is_numeric() && self.ty(only).is_numeric() && self.ty(only).shape().count() > ty.shape().count();
            if !(is_member || (is_cut && self.rules.counts_components)) {
                return self.cast(only, ty, span);
            }
        }
        self.require_value_type(ty, span)?;
        for argument in &mut arguments {
            *argument = self.component_source(*argument)?;
        }
        self.settle_items(ty, &arguments);
        let (given, wanted) = (self.components_given(&arguments), self.types().component_count(ty));
        let last = arguments.last().map_or(0, |&last| self.components_given(&[last]));
        if self.rules.cuts_last_argument && ty.is_numeric() && (1..last).contains(&given.saturating_sub(wanted)) {
            warning!(self, TRUNCATED, span, "these values have more components than a `{}`", self.spell(ty));
        } else if given != wanted && self.direct_part_count(ty) != Some(arguments.len()) {
            return fail!(
                self,
                BAD_CONSTRUCTOR,
                span,
                "a `{}` has {wanted} components, but these values have {given}",
                self.spell(ty)
            );
        }
        self.check_dealt_resources(&arguments, ty, span)?;
        let arguments = self.program.add_list(&arguments);
        Ok(self.add(ExpressionKind::Construct(arguments), ty, span))
    }

    /// The members of a structure, or the elements of an array.
    fn direct_part_count(&self, ty: Type) -> Option<usize> {
        match self.types().kind(ty) {
            TypeKind::Struct(id) => {
                Some(self.types().lineage(id).map(|id| self.types().structs[id].fields.len()).sum())
            }
            TypeKind::Array(_, Length::Fixed(length)) => Some(length as usize),
            TypeKind::Object(object) if object.class == Class::RayQuery => Some(0),
            _ => None,
        }
    }

    /// `(ty)operand`
    pub(super) fn written_cast(
        &mut self,
        ty: Type,
        operand: syntax::ExpressionId,
        span: Span,
    ) -> Checked<ExpressionId> {
        if matches!(self.tree.expressions[operand].kind, Syntax::List(_)) {
            return self.initial_value(ty, operand);
        }
        let operand = self.expression(operand)?;
        if self.types().is_pattern(ty) { Err(Failed) } else { self.cast(operand, ty, span) }
    }

    pub fn cast(&mut self, operand: ExpressionId, to: Type, span: Span) -> Checked<ExpressionId> {
        let from = self.ty(operand);
        if from == to {
            return Ok(operand);
        }
        if to == Type::VOID {
            return Ok(self.add(ExpressionKind::Cast(operand), to, span));
        }
        self.require_value_type(to, span)?;
        let (number, target) = (self.types().underlying(from), self.types().underlying(to));
        if number.is_numeric() && target.is_numeric() && number.shape().reshapes(target.shape()) {
            let value = self.converted(operand, to);
            // A literal that took its type is no conversion, and must not look like one.
            if let ExpressionKind::Convert(inner) = self.program[value].kind
                && value != operand
            {
                self.program.expressions[value].kind = ExpressionKind::Cast(inner);
            }
            return Ok(value);
        }
        if self.conversion_cost(from, to).is_some() {
            return self.coerce(operand, to);
        }
        if let Some(cast) = self.pointer_cast(operand, to, span) {
            return cast;
        }
        let operand = self.contents(operand);
        if !self.deals_out(self.ty(operand), to) {
            return fail!(
                self,
                BAD_CONSTRUCTOR,
                span,
                "a `{}` cannot be cast to `{}`",
                self.spell(from),
                self.spell(to)
            );
        }
        self.check_dealt_resources(&[operand], to, span)?;
        Ok(self.add(ExpressionKind::Cast(operand), to, span))
    }

    /// A `vk::BufferPointer` is cast from an address, and to an address or a `bool`.
    fn pointer_cast(&mut self, operand: ExpressionId, to: Type, span: Span) -> Option<Checked<ExpressionId>> {
        const ADDRESS: Type = Type::scalar(Scalar::Uint64);
        let is_pointer = |ty| self.types().class(ty) == Some(Class::BufferPointer);
        match (is_pointer(self.ty(operand)), is_pointer(to)) {
            (false, true) => {
                Some(self.coerce(operand, ADDRESS).map(|address| self.add(ExpressionKind::Cast(address), to, span)))
            }
            (true, false) if to.is_scalar() => {
                let address = self.add(ExpressionKind::Cast(operand), ADDRESS, span);
                Some(self.cast(address, to, span))
            }
            _ => None,
        }
    }

    /// Whether a cast can fill a `to` with the components of a `from`, or with copies of its only one.
    fn deals_out(&self, from: Type, to: Type) -> bool {
        let types = self.types();
        let has_parts = |ty| {
            matches!(
                types.kind(ty),
                TypeKind::Numeric(..) | TypeKind::Enum(_) | TypeKind::Struct(_) | TypeKind::Array(..)
            )
        };
        let is_single = types.underlying(from).is_numeric() && from.shape().count() == 1;
        // `(S)0` leaves the resources of `S` undefined.
        let may_hold_resources = self.rules.has_references && (is_single || types.holds_resources(from));
        let is_misshapen = from.is_numeric() && to.is_numeric() && self.rules.counts_components;
        has_parts(from)
            && has_parts(to)
            && !is_misshapen
            && (may_hold_resources || !(types.holds_resources(from) || types.holds_resources(to)))
            && (is_single || types.component_count(from) >= types.component_count(to))
    }
}
