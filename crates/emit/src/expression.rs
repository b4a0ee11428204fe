//! Expressions.

use glasswing_spirv::Id;
use glasswing_tree::{NodeId, Op, Precision, Qualifiers, Type};

use crate::Emitter;
use crate::access::Access;

impl Emitter<'_> {
    /// Emits an expression and loads its result. A string gives its `OpString`, and a function's name its id.
    pub(crate) fn value(&mut self, node: NodeId) -> Id {
        let mut access = self.access(node);
        self.load(&mut access, node)
    }

    /// Emits an expression up to its last load, for `load`, `store` or `pointer`.
    pub(crate) fn access(&mut self, node: NodeId) -> Access {
        match self.unit[node].kind {
            glasswing_tree::NodeKind::Operation { op, arguments } => {
                Access::of_value(self.built_in_function(node, op, self.unit.list(arguments)))
            }
            _ => Access::of_value(self.unsupported(self.unit[node].span, "this expression")),
        }
    }

    /// A binary operator on values whose left type is `operand`, for a result of type `ty`. A comparison whose
    /// result is a vector works on each component. `qualifiers` give the result its decorations.
    pub(crate) fn binary(&mut self, _op: Op, _ty: Id, _operand: Type, _values: [Id; 2], _qualifiers: Qualifiers) -> Id {
        Id::NONE
    }

    /// Converts the components of `value` to those of `ty`, which has the same shape.
    pub(crate) fn convert(&mut self, _value: Id, _ty: Id, _precision: Precision) -> Id {
        Id::NONE
    }
}
