//! Unary and binary operators, assignments and `?:`. All of them work component by component.

use glasswing_base::Span;
use glasswing_hlsl_syntax::{self as syntax, ExpressionKind as Syntax};
use smallvec::SmallVec;

use crate::checker::{Checked, Checker, Failed};
use crate::{BinaryOperator, ExpressionId, ExpressionKind, Scalar, Shape, Type, TypeKind, UnaryOperator, Value};

/// Arithmetic on `bool` is done on `int`.
fn promoted(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::Int } else { scalar }
}

fn scalar_of(ty: Type) -> Scalar {
    ty.component().unwrap_or(Scalar::Int)
}

impl Checker<'_> {
    #[cold]
    fn bad_operands<V>(&mut self, operands: &[ExpressionId], span: Span) -> Checked<V> {
        let types: Vec<String> = operands.iter().map(|&operand| self.spell(self.ty(operand))).collect();
        fail!(self, BAD_OPERANDS, span, "this operator does not apply to `{}`", types.join("` and `"))
    }

    /// Folds the result if it has a literal's type.
    #[inline(always)]
    fn add_operation(&mut self, kind: ExpressionKind, ty: Type, span: Span) -> ExpressionId {
        let result = self.add(kind, ty, span);
        if ty.is_scalar() && scalar_of(ty).is_literal() { self.fold_literal(result) } else { result }
    }

    pub(super) fn unary(
        &mut self,
        operator: UnaryOperator,
        operand: syntax::ExpressionId,
        span: Span,
    ) -> Checked<ExpressionId> {
        let is_lowest_int =
            matches!(self.tree.expressions[operand].kind, Syntax::Int(0x8000_0000, syntax::IntSuffix::None));
        if operator == UnaryOperator::Negate && is_lowest_int && !self.rules.has_literal_types {
            return Ok(self.add(ExpressionKind::Constant(Value::Int(i32::MIN.into())), Type::INT, span));
        }
        let operand = self.expression(operand)?;
        let own = self.ty(operand);
        let Some(ty) =
            self.as_number(own).filter(|&ty| operator != UnaryOperator::BitwiseNot || !scalar_of(ty).is_float())
        else {
            return self
                .overloaded(operator.sign(), &[operand], span)
                .unwrap_or_else(|| self.bad_operands(&[operand], span));
        };
        if operator.writes_operand() {
            if scalar_of(ty) == Scalar::Bool && !self.rules.refuses_ill_formed {
                return self.bad_operands(&[operand], span);
            }
            self.require_writable(operand)?;
            return Ok(self.add(ExpressionKind::Unary(operator, operand), own, span));
        }
        let ty = ty.with_component(if operator == UnaryOperator::LogicalNot {
            Scalar::Bool
        } else {
            promoted(scalar_of(ty))
        });
        let operand = self.converted(operand, ty);
        let result = if operator == UnaryOperator::Plus {
            operand
        } else {
            self.add_operation(ExpressionKind::Unary(operator, operand), ty, span)
        };
        Ok(if own.is_numeric() || operator == UnaryOperator::LogicalNot { result } else { self.converted(result, own) })
    }

    /// `a + b + c ...`, from the innermost left operand outward.
    pub(super) fn binary_chain(&mut self, mut first: syntax::ExpressionId) -> Checked<ExpressionId> {
        let mut links = SmallVec::<[syntax::ExpressionId; 8]>::new();
        while let Syntax::Binary(_, left, _) = self.tree.expressions[first].kind {
            links.push(std::mem::replace(&mut first, left));
        }
        let mut left = self.expression(first);
        for &link in links.iter().rev() {
            let syntax::Expression { kind: Syntax::Binary(operator, _, right), span } = self.tree.expressions[link]
            else {
                continue;
            };
            let right = self.expression(right);
            left = left.and_then(|left| self.binary(operator, left, right?, span));
        }
        left
    }

    fn binary(
        &mut self,
        operator: BinaryOperator,
        left: ExpressionId,
        right: ExpressionId,
        span: Span,
    ) -> Checked<ExpressionId> {
        use BinaryOperator::{Add, Divide, Multiply, Subtract};
        let (a, b) = (self.ty(left), self.ty(right));
        // Most operations are arithmetic within one type, which needs no conversion.
        let is_plain = a == b && a.component().is_some_and(|scalar| scalar != Scalar::Bool && !scalar.is_literal());
        match operator {
            Add | Subtract | Multiply | Divide if is_plain => {
                Ok(self.add(ExpressionKind::Binary(operator, left, right), a, span))
            }
            _ => self.any_binary(operator, left, right, span),
        }
    }

    #[inline(never)]
    fn any_binary(
        &mut self,
        operator: BinaryOperator,
        left: ExpressionId,
        right: ExpressionId,
        span: Span,
    ) -> Checked<ExpressionId> {
        let (a, b) = (self.ty(left), self.ty(right));
        if operator == BinaryOperator::Comma {
            return Ok(self.add(ExpressionKind::Binary(operator, left, right), self.concrete_type(b), span));
        }
        let is_one_enum = a == b && matches!(self.types().kind(a), TypeKind::Enum(_));
        let number = |this: &Self, ty| if is_one_enum { Some(this.types().underlying(ty)) } else { this.as_number(ty) };
        let (Some(x), Some(y)) = (number(self, a), number(self, b)) else {
            return self.compare_or_overload(operator, [left, right], span);
        };
        let common = self.operand_scalar([a, b], [x, y]);
        let Some(shape) = x.shape().common(y.shape()).filter(|_| !(operator.needs_integers() && common.is_float()))
        else {
            return self.bad_operands(&[left, right], span);
        };
        if operator.is_logical() && shape.count() > 1 && self.rules.conditions_are_scalars {
            error!(self, BAD_OPERANDS, span, "`{}` takes only scalars in HLSL 2021", operator.sign())
                .note("`and` and `or` work on each component");
            return Err(Failed);
        }
        let [left_scalar, right_scalar] = match (promoted(scalar_of(x)), promoted(scalar_of(y))) {
            (Scalar::LiteralInt, Scalar::LiteralInt) if operator.is_shift() => [Scalar::LiteralInt; 2],
            (Scalar::LiteralInt, count) if operator.is_shift() => [self.shifted_literal(left, count), count],
            (value, count) if operator.is_shift() => [value, count.concrete()],
            _ if operator.is_logical() => [Scalar::Bool; 2],
            _ if matches!(operator, BinaryOperator::Equal | BinaryOperator::NotEqual) => [common; 2],
            _ => [promoted(common); 2],
        };
        let (left, right) = (self.operand(left, left_scalar, shape), self.operand(right, right_scalar, shape));
        let kind = ExpressionKind::Binary(operator, left, right);
        if operator.is_comparison() {
            let result = self.add(kind, Type::numeric(Scalar::Bool, shape), span);
            return Ok(if left_scalar.is_literal() { self.fold_literal(result) } else { result });
        }
        let result = self.add_operation(kind, Type::numeric(left_scalar, shape), span);
        Ok(if is_one_enum && !operator.is_logical() { self.converted(result, a) } else { result })
    }

    /// The type of a literal that is shifted by a count of another type.
    fn shifted_literal(&self, literal: ExpressionId, count: Scalar) -> Scalar {
        match self.scalar_value(literal).map(Value::as_int) {
            Some(value) if u32::try_from(value).is_err() && i32::try_from(value).is_err() => Scalar::Int64,
            Some(value) if value > i32::MAX.into() || (count == Scalar::Uint && value >= 0) => Scalar::Uint,
            _ => Scalar::Int,
        }
    }

    /// The component type in which operands of the types `own` meet, which as numbers have the types `numbers`.
    fn operand_scalar(&self, own: [Type; 2], numbers: [Type; 2]) -> Scalar {
        // To DXC, an enumerator beside a narrow integer is as yielding as a literal.
        let is_narrow = |ty: Type| ty.component().is_some_and(|scalar| scalar.is_integer() && scalar.bits() == 16);
        match own {
            [a, b] if is_narrow(a) && !b.is_numeric() && self.rules.combines_width_and_sign => scalar_of(a),
            _ => self.common_scalar(scalar_of(numbers[0]), scalar_of(numbers[1])),
        }
    }

    #[inline]
    fn operand(&mut self, operand: ExpressionId, scalar: Scalar, shape: Shape) -> ExpressionId {
        let (own, ty) = (self.ty(operand), Type::numeric(scalar, shape));
        if !own.is_scalar() && shape.count() < own.shape().count() {
            warning!(self, TRUNCATED, self.span(operand), "this `{}` is cut to `{}`", self.spell(own), self.spell(ty));
        }
        self.converted(operand, ty)
    }

    /// glslang compares structures and arrays as a whole.
    fn compare_or_overload(
        &mut self,
        operator: BinaryOperator,
        operands: [ExpressionId; 2],
        span: Span,
    ) -> Checked<ExpressionId> {
        if let Some(call) = self.overloaded(operator.sign(), &operands, span) {
            return call;
        }
        let [left, right] = operands;
        let is_aggregate = matches!(self.types().kind(self.ty(left)), TypeKind::Struct(_) | TypeKind::Array(..));
        let is_comparable =
            is_aggregate && self.ty(left) == self.ty(right) && !self.types().holds_resources(self.ty(left));
        if matches!(operator, BinaryOperator::Equal | BinaryOperator::NotEqual)
            && is_comparable
            && !self.rules.refuses_ill_formed
        {
            return Ok(self.add(ExpressionKind::Binary(operator, left, right), Type::BOOL, span));
        }
        self.bad_operands(&operands, span)
    }

    pub(super) fn assignment(
        &mut self,
        operator: Option<BinaryOperator>,
        target: syntax::ExpressionId,
        value: syntax::ExpressionId,
        span: Span,
    ) -> Checked<ExpressionId> {
        let target = self.expression(target);
        let ty = target.map_or(Type::ERROR, |target| self.ty(target));
        let is_list = matches!(self.tree.expressions[value].kind, Syntax::List(_));
        let value = if is_list { self.initial_value(ty, value) } else { self.expression(value) };
        let target = target?;
        self.require_writable(target)?;
        let value = match operator {
            None => self.coerce(value?, ty)?,
            Some(operator) => self.compound_operand(operator, target, value?, span)?,
        };
        Ok(self.add(ExpressionKind::Assign { operator, target, value }, ty, span))
    }

    /// The right side of a compound assignment, in the type that it computes in.
    fn compound_operand(
        &mut self,
        operator: BinaryOperator,
        target: ExpressionId,
        value: ExpressionId,
        span: Span,
    ) -> Checked<ExpressionId> {
        let (ty, given) = (self.types().underlying(self.ty(target)), self.types().underlying(self.ty(value)));
        let (Some(own), Some(other)) = (ty.component(), given.component()) else {
            return self.bad_operands(&[target, value], span);
        };
        if operator.needs_integers() && (own.is_float() || other.is_float()) {
            return self.bad_operands(&[target, value], span);
        }
        // Then the low bits of the result do not depend on the type that it is computed in.
        let wraps_alike = own.is_integer()
            && !other.is_float()
            && !matches!(operator, BinaryOperator::Divide | BinaryOperator::Remainder);
        let loses_fraction = other.is_float() && !own.is_float() && operator != BinaryOperator::Remainder;
        let scalar = match () {
            () if operator.is_shift() => promoted(other).concrete(),
            () if own == Scalar::Bool || loses_fraction || (self.rules.compounds_in_common_type && !wraps_alike) => {
                promoted(self.common_scalar(own, other))
            }
            () => own,
        };
        self.convert_number(value, ty.with_component(scalar))
    }

    pub(super) fn conditional(&mut self, operands: [syntax::ExpressionId; 3], span: Span) -> Checked<ExpressionId> {
        let [condition, then, otherwise] = *self.expressions(&operands)? else { return Err(Failed) };
        if self.ty(condition).shape().count() > 1 && self.rules.conditions_are_scalars {
            error!(self, BAD_OPERANDS, span, "the condition of `?:` is a scalar in HLSL 2021")
                .note("`select` works on each component");
            return Err(Failed);
        }
        let [condition, then, otherwise] = self.choice_operands([condition, then, otherwise], span)?;
        Ok(self.add_operation(ExpressionKind::Conditional { condition, then, otherwise }, self.ty(then), span))
    }

    /// Converts the operands of `?:` or `select`. A condition of one component becomes a scalar.
    pub fn choice_operands(
        &mut self,
        [condition, then, otherwise]: [ExpressionId; 3],
        span: Span,
    ) -> Checked<[ExpressionId; 3]> {
        let (test, a, b) = (self.ty(condition).shape(), self.ty(then), self.ty(otherwise));
        let ty = match (self.as_number(a), self.as_number(b)) {
            _ if a == b && test.count() == 1 => Some(a),
            (Some(x), Some(y)) => {
                let sides = x.shape().common(y.shape());
                let shape = if test.count() == 1 { sides } else { sides.and_then(|sides| sides.common(test)) };
                shape.map(|shape| Type::numeric(self.common_scalar(scalar_of(x), scalar_of(y)), shape))
            }
            _ if test.count() > 1 => None,
            _ => [(b, a), (a, b)]
                .into_iter()
                .find(|&(from, to)| self.conversion_cost(from, to).is_some())
                .map(|pair| pair.1),
        };
        let Some(ty) = ty else { return self.bad_operands(&[then, otherwise], span) };
        let condition = if test.count() == 1 {
            self.condition(condition)?
        } else {
            self.coerce(condition, ty.with_component(Scalar::Bool))?
        };
        Ok([condition, self.coerce(then, ty)?, self.coerce(otherwise, ty)?])
    }
}
