//! Precision flows up from operands to results, and then back down into the operands that have none.

use crate::{NodeId, NodeKind, Precision, Scalar, Type, Unit};

impl Unit {
    /// Whether values of this type carry a precision through expressions.
    #[inline]
    pub fn takes_precision(&self, ty: Type) -> bool {
        self.types.scalar_of(ty).is_some_and(Scalar::has_precision)
    }

    /// A 16-bit float has no precision of its own, but takes that of what it feeds.
    fn accepts_precision(&self, ty: Type) -> bool {
        self.types.scalar_of(ty).is_some_and(|scalar| scalar.has_precision() || scalar == Scalar::Float16)
    }

    /// Gives `precision` to `node` if it has none, and so on down.
    #[inline]
    pub fn propagate_precision(&mut self, node: NodeId, precision: Precision) {
        if precision != Precision::None && self[node].qualifiers.precision == Precision::None {
            self.spread_precision(node, precision);
        }
    }

    #[inline(never)]
    fn spread_precision(&mut self, mut node: NodeId, precision: Precision) {
        while self[node].qualifiers.precision == Precision::None && self.accepts_precision(self[node].ty) {
            self[node].qualifiers.precision = precision;
            node = match self[node].kind {
                NodeKind::Binary { left, right, .. }
                | NodeKind::Select { then: Some(left), otherwise: Some(right), .. } => {
                    self.propagate_precision(right, precision);
                    left
                }
                NodeKind::Unary { operand: next, .. }
                | NodeKind::Member { base: next, .. }
                | NodeKind::Swizzle { base: next, .. } => next,
                NodeKind::Operation { arguments, .. } | NodeKind::Call { arguments, .. } => {
                    for index in 0..arguments.len as usize {
                        self.propagate_precision(self.list(arguments)[index], precision);
                    }
                    return;
                }
                _ => return,
            };
        }
    }

    /// Gives `operands` their highest precision where they have none, and returns it.
    #[inline(always)]
    pub(super) fn unify_precision(&mut self, operands: &[NodeId]) -> Precision {
        let highest = operands.iter().map(|&operand| self[operand].qualifiers.precision).max().unwrap_or_default();
        for &operand in operands {
            self.propagate_precision(operand, highest);
        }
        highest
    }
}
