//! `if`, `?:`, and the `&&` and `||` that skip their right operand.

use glasswing_spirv::{Id, Op as S, SelectionControl, operands};
use glasswing_tree::{Flags, NodeId, NodeKind, Op, Precision, Scalar, SelectControl, Storage, Type};
use smallvec::SmallVec;

use crate::Emitter;
use crate::access::Access;
use crate::memory::Memory;

/// A selection whose merge block has not begun.
#[derive(Clone, Copy)]
struct Open {
    otherwise: Id,
    merge: Id,
    is_reached: bool,
}

impl Emitter<'_> {
    pub(crate) fn selection_merge(&mut self, merge: Id, control: SelectControl) {
        let control = match control {
            SelectControl::None => SelectionControl::None,
            SelectControl::Flatten => SelectionControl::Flatten,
            SelectControl::DontFlatten => SelectionControl::DontFlatten,
        };
        self.declare_merge(S::SelectionMerge, &operands![merge, control]);
    }

    /// Branches on `condition`, and begins the block for `true`.
    fn open_selection(&mut self, condition: Id, has_else: bool, control: SelectControl) -> Open {
        let (then, merge) = (self.module.new_id(), self.module.new_id());
        let otherwise = if has_else { self.module.new_id() } else { merge };
        let is_reached = self.body.label().is_some();
        self.selection_merge(merge, control);
        self.branch_if(condition, then, otherwise);
        self.begin_block(then);
        Open { otherwise, merge, is_reached }
    }

    fn begin_else(&mut self, open: Open) {
        self.branch(open.merge);
        self.begin_block(open.otherwise);
    }

    fn close_selection(&mut self, open: Open) {
        self.branch(open.merge);
        self.begin_merge(open.merge, open.is_reached);
    }

    /// A selection and the chain of those in its `else`.
    #[inline(never)]
    pub(super) fn select(&mut self, first: NodeId) -> Access {
        let mut chain = SmallVec::<[(Open, Id, Option<NodeId>); 4]>::new();
        let (mut next, mut result) = (Some(first), Access::of_value(Id::NONE));
        while let Some(id) = next.take() {
            let node = &self.unit[id];
            let NodeKind::Select { condition, then, otherwise, control } = node.kind else {
                if node.ty == Type::VOID {
                    self.statement(id);
                } else {
                    result = self.access(id);
                }
                break;
            };
            self.enter(id);
            let condition = self.value(condition);
            if let (Some(then), Some(otherwise)) = (then, otherwise)
                && self.evaluates_both(id, [then, otherwise])
            {
                result = self.select_values(id, condition, [then, otherwise], control);
                break;
            }
            let variable = self.result_variable(id);
            let open = self.open_selection(condition, otherwise.is_some(), control);
            match then {
                Some(then) if variable.is_some() => {
                    let value = self.value(then);
                    self.copy_into(variable, value, Memory::default());
                }
                Some(then) => self.statement(then),
                None => {}
            }
            otherwise.inspect(|_| self.begin_else(open));
            chain.push((open, variable, otherwise));
            next = otherwise;
        }
        for &(open, variable, otherwise) in chain.iter().rev() {
            if let Some(otherwise) = otherwise.filter(|_| variable.is_some()) {
                let value = self.load(&mut result, otherwise);
                self.copy_into(variable, value, Memory::default());
            }
            self.close_selection(open);
            result = Access::of_pointer(variable);
        }
        result
    }

    /// Where the branches of `?:` leave their value. An `if` has none.
    fn result_variable(&mut self, id: NodeId) -> Id {
        if self.unit[id].ty == Type::VOID {
            return Id::NONE;
        }
        let ty = self.node_type(id);
        self.temporary(ty, "", self.unit[id].qualifiers.precision)
    }

    /// Whether `OpSelect` takes this type.
    fn is_selectable(&self, ty: Type) -> bool {
        ty.is_scalar()
            || ty.is_vector()
            || self.unit.types.referent(ty).is_some()
            || (self.at_least(4) && ty != Type::VOID && !self.has_hidden_parts(ty))
    }

    /// SPIR-V does not count these types as composites.
    fn has_hidden_parts(&self, ty: Type) -> bool {
        use glasswing_tree::Family::*;
        matches!(self.unit.types.family(ty), Some(CooperativeMatrix | CooperativeMatrixNv | TensorLayout | TensorView))
    }

    /// Old HLSL always evaluates both sides of `?:`. Others may where they have no effects.
    fn evaluates_both(&self, id: NodeId, sides: [NodeId; 2]) -> bool {
        let is_plain = |side: NodeId| {
            matches!(self.unit[side].kind, NodeKind::Symbol(_)) || self.unit[side].qualifiers.is_constant()
        };
        let ty = self.unit[id].ty;
        ty != Type::VOID && (self.unit.is_eager() || (self.is_selectable(ty) && sides.into_iter().all(is_plain)))
    }

    fn select_values(&mut self, id: NodeId, mut condition: Id, sides: [NodeId; 2], control: SelectControl) -> Access {
        let values = sides.map(|side| self.value(side));
        if !self.is_selectable(self.unit[id].ty) {
            let variable = self.result_variable(id);
            let open = self.open_selection(condition, true, control);
            self.copy_into(variable, values[0], Memory::default());
            self.begin_else(open);
            self.copy_into(variable, values[1], Memory::default());
            self.close_selection(open);
            return Access::of_pointer(variable);
        }
        let outer = self.specializing;
        self.specializing |= self.unit[id].qualifiers.is_specialization();
        if !self.at_least(4) {
            condition = self.splat_like(condition, values[0], Precision::None);
        }
        let ty = self.node_type(id);
        let [then, otherwise] = values.map(|value| self.relaid(value, ty));
        let result = self.op(S::Select, ty, &operands![condition, then, otherwise]);
        self.specializing = outer;
        Access::of_value(result)
    }

    /// Whether evaluating the right operand of `&&` or `||` costs less than branching around it, and has no effects.
    pub(super) fn is_cheap(&self, id: NodeId) -> bool {
        let node = &self.unit[id];
        let is_leaf = |id: NodeId| match self.unit[id].kind {
            NodeKind::Constant(_) => true,
            NodeKind::Symbol(_) => {
                use Storage::*;
                matches!(
                    self.unit[id].qualifiers.storage,
                    Temporary | Global | ParameterIn | ParameterInOut | Const | ReadOnly | Uniform
                )
            }
            _ => false,
        };
        if !node.ty.is_scalar() || is_leaf(id) || self.unit.is_eager() {
            return true;
        }
        let has_cheap_operator = match node.kind {
            NodeKind::Member { .. } => true,
            NodeKind::Unary { op, .. } | NodeKind::Binary { op, .. } | NodeKind::Operation { op, .. } => {
                matches!(op, Op::LogicalNot | Op::Convert | Op::LogicalXor | Op::IndexDirect | Op::Equal | Op::NotEqual)
                    || matches!(op, Op::Less | Op::Greater | Op::LessEqual | Op::GreaterEqual)
                    || matches!(op.dump_name(), "any" | "all")
            }
            _ => false,
        };
        has_cheap_operator
            && !node.qualifiers.has(Flags::NO_CONTRACTION)
            && self.unit.children(id).into_iter().all(is_leaf)
    }

    pub(super) fn short_circuit(&mut self, op: Op, left: Id, right: NodeId) -> Id {
        let bool = self.scalar_type(Scalar::Bool);
        let header = self.body.label();
        let condition = if op == Op::LogicalOr { self.op(S::LogicalNot, bool, &operands![left]) } else { left };
        let open = self.open_selection(condition, false, SelectControl::None);
        let right = self.value(right);
        let last = self.body.label();
        self.close_selection(open);
        match (header, last) {
            (Some(header), Some(last)) => self.op(S::Phi, bool, &operands![left, header, right, last]),
            _ => left,
        }
    }
}
