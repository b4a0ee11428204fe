//! Assignments and increments.

use glasswing_spirv::Id;
use glasswing_tree::{Flags, Node, NodeId, NodeKind, Op, Scalar, ScalarClass, Value};

use super::convert::with_class;
use super::operation_qualifiers;
use crate::Emitter;
use crate::access::Access;
use crate::memory::Memory;

impl Emitter<'_> {
    pub(crate) fn assignment(&mut self, id: NodeId, op: Op, left: NodeId, right: NodeId) -> Id {
        // Most assignments store a number in a local variable, which needs no access chain.
        if let Node { kind: NodeKind::Symbol(variable), ty, qualifiers, .. } = self.unit[left]
            && op == Op::Assign
            && (ty.is_scalar() || ty.is_vector())
            && ty.component() != Some(Scalar::Bool)
            && self.is_plain_variable(variable, qualifiers)
        {
            let value = self.value(right);
            self.store_pointer(self.variables[variable.index()], value, Memory::default());
            return value;
        }
        self.assignment_through_access(id, op, left, right)
    }

    #[inline(never)]
    fn assignment_through_access(&mut self, id: NodeId, op: Op, left: NodeId, right: NodeId) -> Id {
        let mut target = self.access(left);
        let mut value = self.value(right);
        if let Some(applied) = op.without_assignment() {
            let old = self.load(&mut target.clone(), left);
            let spread = (target.memory.flags | self.unit[right].qualifiers.flags) & Flags::NON_UNIFORM;
            let (ty, qualifiers) = (self.node_type(id), operation_qualifiers(&self.unit[id]).with(spread));
            value = self.binary(applied, ty, self.unit[left].ty, [old, value], qualifiers);
        }
        self.assign(&mut target, left, value);
        value
    }

    pub(super) fn increment(&mut self, id: NodeId, op: Op, operand: NodeId) -> Id {
        let node = &self.unit[id];
        let mut target = self.access(operand);
        let old = self.load(&mut target, operand);
        let scalar = self.unit.types.scalar_of(node.ty).unwrap_or(Scalar::Int);
        let one = self.scalar_constant(
            Value::Int(1),
            if scalar.is_unsigned() { with_class(scalar, ScalarClass::Signed) } else { scalar },
        );
        let applied = if matches!(op, Op::PreIncrement | Op::PostIncrement) { Op::Add } else { Op::Subtract };
        let ty = self.node_type(id);
        let one = if self.is_cooperative_matrix_type(ty) { self.splat_constant(Value::Int(1), ty) } else { one };
        let new = self.binary(applied, ty, node.ty, [old, one], operation_qualifiers(node));
        self.store(&mut target, operand, new);
        if matches!(op, Op::PreIncrement | Op::PreDecrement) { new } else { old }
    }

    /// Stores `value` in what `node` names, which may lay the same type out differently.
    pub(crate) fn assign(&mut self, target: &mut Access, node: NodeId, value: Id) {
        if !self.is_aggregate(self.type_of(value)) {
            return self.store(target, node, value);
        }
        self.spill(target);
        let pointer = self.pointer(target);
        self.mark_non_uniform(pointer, target.memory.flags);
        self.copy_into(pointer, value, target.memory.with(self.memory_of(node)));
    }
}
