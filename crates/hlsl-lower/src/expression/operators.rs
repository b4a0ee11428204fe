//! Unary and binary operators, and `?:`. All of them work component by component.

use glasswing_base::Span;
use glasswing_tree::{NodeId, NodeKind, Op, Qualifiers, Scalar, SelectControl, Type};

use super::{Nodes, common_shape, is_native};
use crate::Lowerer;

/// The tree's function that compares components as `op` does.
fn comparison(op: Op) -> Option<Op> {
    Some(match op {
        Op::Equal => Op::ComponentsEqual,
        Op::NotEqual => Op::ComponentsNotEqual,
        Op::Less => Op::LessThan,
        Op::Greater => Op::GreaterThan,
        Op::LessEqual => Op::LessThanEqual,
        Op::GreaterEqual => Op::GreaterThanEqual,
        _ => return None,
    })
}

pub(super) fn needs_integers(op: Op) -> bool {
    matches!(op, Op::BitwiseAnd | Op::BitwiseOr | Op::BitwiseXor | Op::BitwiseNot) || is_shift(op)
}

pub(super) fn is_shift(op: Op) -> bool {
    matches!(op, Op::ShiftLeft | Op::ShiftRight)
}

fn is_logical(op: Op) -> bool {
    matches!(op, Op::LogicalAnd | Op::LogicalOr | Op::LogicalXor)
}

/// Arithmetic on `bool` is done on `int`.
pub(super) fn promoted(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::Int } else { scalar }
}

/// The product that `*` is for these shapes.
pub(super) fn product(left: Type, right: Type) -> Op {
    match (left.is_scalar() == right.is_scalar(), left.is_matrix() || right.is_matrix()) {
        (false, true) if is_native(left) && is_native(right) => Op::MatrixTimesScalar,
        (false, false) => Op::VectorTimesScalar,
        _ => Op::Multiply,
    }
}

impl Lowerer<'_> {
    pub fn unary(&mut self, op: Op, operand: NodeId, span: Span) -> NodeId {
        let ty = self.ty(operand);
        let Some(scalar) = ty.component().filter(|scalar| !(needs_integers(op) && scalar.is_float())) else {
            return self.bad_operands(&[operand], span);
        };
        if op.is_increment_or_decrement() {
            return if scalar == Scalar::Bool {
                self.bad_operands(&[operand], span)
            } else {
                self.step(op, operand, span)
            };
        }
        let operand = self.unit.convert(operand, if op == Op::LogicalNot { Scalar::Bool } else { promoted(scalar) });
        let ty = self.ty(operand);
        match self.unit.unary(op, operand, span) {
            Some(node) => node,
            None if self.unit.constant(operand).is_some() => self.built_in(Op::Not, &[operand], ty, span),
            None => self.unit.add(NodeKind::Unary { op, operand }, ty, Qualifiers::TEMPORARY, span),
        }
    }

    pub(super) fn bad_operands(&mut self, operands: &[NodeId], span: Span) -> NodeId {
        if self.any_faulty(operands) {
            return self.unit.add_error(span);
        }
        faulty!(self, BAD_OPERANDS, span, "SPIR-V has no such operator for these types")
    }

    /// The component type in which operands meet.
    pub fn common_scalar(&self, operands: &[NodeId]) -> Option<Scalar> {
        operands.iter().try_fold(Scalar::Bool, |common, &operand| Some(common.max(self.ty(operand).component()?)))
    }

    pub fn binary(&mut self, op: Op, left: NodeId, right: NodeId, span: Span) -> NodeId {
        let (a, b) = (self.ty(left), self.ty(right));
        let (Some(common), Some(shape)) = (self.common_scalar(&[left, right]), common_shape(a, b)) else {
            let is_comparable =
                matches!(op, Op::Equal | Op::NotEqual) && !a.is_numeric() && !self.any_faulty(&[left, right]);
            let compared = is_comparable.then(|| self.unit.binary(op, left, right, span)).flatten();
            return compared.unwrap_or_else(|| self.bad_operands(&[left, right], span));
        };
        if needs_integers(op) && common.is_float() {
            return self.bad_operands(&[left, right], span);
        }
        let scalar_of = |ty: Type| match ty.component() {
            Some(own) if is_shift(op) => promoted(own),
            _ if is_logical(op) => Scalar::Bool,
            _ if matches!(op, Op::Equal | Op::NotEqual) => common,
            _ => promoted(common),
        };
        let (mut left, mut right) = (self.unit.convert(left, scalar_of(a)), self.unit.convert(right, scalar_of(b)));
        // Arithmetic takes a scalar beside a vector as it is.
        let spreads = is_logical(op) || comparison(op).is_some() || (needs_integers(op) && !is_shift(op));
        if !a.is_scalar() || spreads || is_shift(op) {
            left = self.fit(left, shape, right);
        }
        if !b.is_scalar() || spreads {
            right = self.fit(right, shape, left);
        }
        let ty = shape.with_component(scalar_of(a));
        match comparison(op) {
            Some(_) if ty.is_scalar() => self.unit.componentwise(op, left, right, Type::BOOL, span),
            Some(function) => self.built_in(function, &[left, right], ty.with_component(Scalar::Bool), span),
            None if op == Op::Multiply => {
                self.unit.componentwise(product(self.ty(left), self.ty(right)), left, right, ty, span)
            }
            None => self.unit.componentwise(op, left, right, ty, span),
        }
    }

    /// Gives an operand the shape in which it meets `other`.
    fn fit(&mut self, operand: NodeId, shape: Type, other: NodeId) -> NodeId {
        let to = shape.with_component(self.ty(operand).component().unwrap_or(Scalar::Float));
        self.reshape(operand, to, self.unit[other].qualifiers)
    }

    /// `condition ? then : otherwise`, with one condition.
    pub fn choose(&mut self, condition: NodeId, sides: [NodeId; 2], ty: Type, span: Span) -> NodeId {
        let [then, otherwise] = sides.map(|side| self.coerce(side, ty));
        if self.any_faulty(&[condition, then, otherwise]) {
            return self.unit.add_error(span);
        }
        if let (Some(&[value]), false) = (self.unit.constant(condition), self.is_plain_data(ty) || ty == Type::VOID) {
            return if value.as_bool() { then } else { otherwise };
        }
        let kind =
            NodeKind::Select { condition, then: Some(then), otherwise: Some(otherwise), control: SelectControl::None };
        self.unit
            .select(condition, then, otherwise, span)
            .unwrap_or_else(|| self.unit.add(kind, ty, Qualifiers::TEMPORARY, span))
    }

    /// `select`, and `?:` with several conditions. Both sides are computed.
    pub fn choose_components(
        &mut self,
        condition: NodeId,
        [then, otherwise]: [NodeId; 2],
        ty: Type,
        span: Span,
    ) -> NodeId {
        let (condition, mut steps) = (self.coerce(condition, ty.with_component(Scalar::Bool)), Nodes::new());
        let mut arguments = [self.coerce(otherwise, ty), self.coerce(then, ty), condition];
        // The tree's function takes them in the reverse of the source's order.
        if self.rules.orders_evaluation
            && arguments.iter().filter(|&&argument| self.unit.constant(argument).is_none()).count() > 1
            && !arguments.iter().all(|&argument| self.is_repeatable(argument))
        {
            arguments.iter_mut().rev().for_each(|argument| *argument = self.save("@operand", *argument, &mut steps));
        }
        let result = self.by_rows(&arguments, ty, |this, arguments, ty| this.built_in(Op::Mix, arguments, ty, span));
        self.after(steps, result)
    }

    /// Applies `build` to each row of matrices, which SPIR-V's functions do not take; to anything else, directly.
    pub fn by_rows(
        &mut self,
        arguments: &[NodeId],
        ty: Type,
        build: impl Fn(&mut Self, &[NodeId], Type) -> NodeId,
    ) -> NodeId {
        let (Some(scalar), true) = (ty.component(), ty.is_matrix()) else { return build(self, arguments, ty) };
        let (mut steps, mut rows) = (Nodes::new(), Nodes::new());
        let held: Nodes = arguments.iter().map(|&argument| self.held("@matrix", argument, &mut steps)).collect();
        for index in 0..ty.columns() {
            let row = |&it: &NodeId| if self.ty(it).is_matrix() { self.part_again(it, index) } else { self.again(it) };
            let parts: Nodes = held.iter().map(row).collect();
            rows.push(build(self, &parts, Type::vector(scalar, ty.rows())));
        }
        let matrix = self.assemble(ty, &mut rows, self.span(arguments[0]));
        self.after(steps, matrix)
    }
}
