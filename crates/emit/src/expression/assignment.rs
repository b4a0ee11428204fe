//! Assignments, increments, and copies between two layouts of one type.

use glasswing_spirv::{Id, Op as S, operands};
use glasswing_tree::{Flags, NodeId, Op, Scalar, ScalarClass, Value};

use super::convert::with_class;
use super::operation_qualifiers;
use crate::Emitter;
use crate::access::Access;
use crate::builder::Ids;
use crate::memory::Memory;

impl Emitter<'_> {
    pub(crate) fn assignment(&mut self, id: NodeId, op: Op, left: NodeId, right: NodeId) -> Id {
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

    fn is_aggregate(&self, ty: Id) -> bool {
        matches!(self.module.op_of(ty), S::TypeStruct | S::TypeArray)
    }

    /// Stores `value` through `pointer`, part by part where the layouts differ.
    pub(crate) fn copy_into(&mut self, pointer: Id, value: Id, memory: Memory) {
        let (from, to) = (self.type_of(value), self.pointee_type(pointer));
        if from == to || !self.is_aggregate(from) || self.copies_logically(from, to) {
            let value = self.relaid(value, to);
            return self.store_pointer(pointer, value, memory);
        }
        for index in 0..self.bounded_part_count(from) {
            let part = self.extract(value, index);
            let mut place = Access::of_pointer(pointer);
            place.indices.push(self.int(index as i32));
            let part =
                if self.is_aggregate(self.type_of(part)) { part } else { self.relaid(part, self.part_type(to, index)) };
            let pointer = self.pointer(&mut place);
            self.copy_into(pointer, part, self.memory_of_part(memory, to, index));
        }
    }

    /// `value` as the type `ty`, which is another layout of its own.
    pub(crate) fn relaid(&mut self, value: Id, ty: Id) -> Id {
        let own = self.type_of(value);
        if own == ty {
            return value;
        }
        if !self.is_aggregate(own) {
            let is_bool = self.module.op_of(self.scalar_type_of(ty)) == S::TypeBool;
            return if is_bool { self.uint_to_bool(value) } else { self.bool_to_stored(value, ty) };
        }
        if self.copies_logically(own, ty) {
            return self.op(S::CopyLogical, ty, &operands![value]);
        }
        let parts: Ids = (0..self.bounded_part_count(own)).map(|index| self.extract(value, index)).collect();
        self.construct_relaid(ty, &parts)
    }

    /// A structure or an array from parts in any layout.
    pub(super) fn construct_relaid(&mut self, ty: Id, parts: &[Id]) -> Id {
        let parts: Ids =
            parts.iter().zip(0..).map(|(&part, index)| self.relaid(part, self.part_type(ty, index))).collect();
        self.construct(ty, &parts)
    }

    /// `OpCopyLogical` cannot turn a `bool` into a `uint`.
    fn copies_logically(&mut self, from: Id, to: Id) -> bool {
        self.at_least(4) && self.holds(from, Scalar::Bool) == self.holds(to, Scalar::Bool)
    }
}
