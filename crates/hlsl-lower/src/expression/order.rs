//! The order in which the two sides of an assignment are evaluated.

use glasswing_base::Span;
use glasswing_hlsl_check::{BinaryOperator, ExpressionId, ExpressionKind};
use glasswing_tree::NodeId;

use super::Nodes;
use super::operator_table::{assignment_op, unary_op};
use crate::Lowerer;

impl Lowerer<'_> {
    pub(super) fn assignment(
        &mut self,
        operator: Option<BinaryOperator>,
        target: ExpressionId,
        value: ExpressionId,
        span: Span,
    ) -> NodeId {
        let mut steps = Nodes::new();
        let (place, mut node) = (self.target(target, &mut steps), self.operand(value));
        if operator.is_some_and(BinaryOperator::is_shift) {
            node = self.shift_count(self.ty(place), node);
        }
        // The tree finds the place first, which shows only if one side may change what the other reads.
        let may_move = self.program[value].has_effects && self.has_computed_part(target);
        if self.rules.orders_evaluation
            && (self.program[target].has_effects || may_move)
            && self.unit.constant(node).is_none()
        {
            let ty = if self.ty(node).is_numeric() { self.ty(node) } else { self.ty(place) };
            let value = self.coerce(node, ty);
            let mut earlier = Nodes::new();
            node = self.save("@value", value, &mut earlier);
            steps.insert_many(0, earlier);
        }
        let assignment = self.assign(assignment_op(operator), place, node, span);
        self.after(steps, assignment)
    }

    /// A place that is going to be written. An assignment, or a `++` before its operand, is one too: `steps` get its effect.
    pub(super) fn target(&mut self, id: ExpressionId, steps: &mut Nodes) -> NodeId {
        let (inner, op, value) = match self.program[id].kind {
            ExpressionKind::Unary(operator, inner) => (inner, unary_op(operator), None),
            ExpressionKind::Assign { operator, target, value } => (target, assignment_op(operator), Some(value)),
            _ => return self.place(id),
        };
        let (place, span) = (self.target(inner, steps), self.program[id].span);
        self.pin(place, steps);
        let written = self.again(place);
        steps.push(match value.map(|value| self.operand(value)) {
            Some(value) => self.assign(op, written, value, span),
            None => self.unary(op, written, span),
        });
        place
    }

    /// Whether finding a place reads a variable.
    fn has_computed_part(&self, mut place: ExpressionId) -> bool {
        loop {
            match self.program[place].kind {
                ExpressionKind::Index { index, .. }
                    if !matches!(self.program[index].kind, ExpressionKind::Constant(_)) =>
                {
                    return true;
                }
                ExpressionKind::Variable(_) | ExpressionKind::This => return false,
                ref kind => match kind.whole() {
                    Some(whole) => place = whole,
                    None => return true,
                },
            }
        }
    }
}
