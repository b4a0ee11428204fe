//! Expressions.

mod arithmetic;
mod assignment;
mod bits;
mod call;
mod constant;
mod construct;
mod convert;
mod indexing;
mod relay;
mod select;

use glasswing_spirv::{self as spirv, Id, operands};
use glasswing_tree::{Flags, Node, NodeId, NodeKind, Op, Precision, Qualifiers, Scalar};
use smallvec::SmallVec;

pub(crate) use relay::Relays;

use crate::Emitter;
use crate::access::Access;

/// The qualifiers that decorate an operation's result.
pub(crate) fn operation_qualifiers(node: &Node) -> Qualifiers {
    match node.operation_precision {
        Precision::None => node.qualifiers,
        precision => node.qualifiers.with_precision(precision),
    }
}

/// Whether a binary operator takes the value of its left operand and gives a value. The assignments and the two
/// indexings, which do not, stand together in the table.
fn is_chainable(op: Op) -> bool {
    const { assert!(Op::IndexIndirect as u32 - Op::Assign as u32 == 16) };
    !(Op::Assign as u32..=Op::IndexIndirect as u32).contains(&(op as u32))
}

impl Emitter<'_> {
    /// Emits an expression and loads its result. A string gives its `OpString`, and a function's name its id.
    pub(crate) fn value(&mut self, node: NodeId) -> Id {
        let Node { ref kind, ty, qualifiers, .. } = self.unit[node];
        // Most nodes need no access chain.
        match *kind {
            NodeKind::Constant(values) => self.constant(values, ty),
            NodeKind::Symbol(variable) if self.is_plain_variable(variable, qualifiers) => {
                self.load_plain(node, self.variables[variable.index()])
            }
            NodeKind::Binary { op, .. } | NodeKind::Operation { op, .. } if is_chainable(op) && op != Op::Comma => {
                self.within_node(node, Self::computed)
            }
            NodeKind::Binary { op: Op::IndexDirect, left, right }
                if !qualifiers.has(Flags::MEMORY | Flags::NON_UNIFORM) =>
            {
                self.plain_component(node, left, right).unwrap_or_else(|| self.load_access(node))
            }
            _ => self.load_access(node),
        }
    }

    /// Gives `node` its value from a pointer that needs no memory operands.
    #[inline]
    fn load_plain(&mut self, node: NodeId, pointer: Id) -> Id {
        let outer = self.enter(node);
        let value = self.op(spirv::Op::Load, self.pointee_type(pointer), &operands![pointer]);
        self.span = outer;
        self.with_precision(value, self.unit[node].qualifiers.precision)
    }

    /// A swizzle such as `v.y`, if `v` is a plain variable of numbers.
    #[inline(never)]
    fn plain_component(&mut self, node: NodeId, vector: NodeId, index: NodeId) -> Option<Id> {
        let Node { kind: NodeKind::Symbol(variable), ty, qualifiers, .. } = self.unit[vector] else { return None };
        let is_plain = ty.rows() > 1 && ty.is_vector() && ty.component() != Some(Scalar::Bool);
        if !is_plain || !self.is_plain_variable(variable, qualifiers) {
            return None;
        }
        let (base, component) = (self.variables[variable.index()], self.unit.constant_int(index)?);
        let (outer, component) = (self.enter(node), self.uint(component as u32 & 3));
        let pointer_type = self.pointer_type(self.storage_class_of(base), self.part_type(self.pointee_type(base), 0));
        let pointer = self.op(spirv::Op::AccessChain, pointer_type, &operands![base, component]);
        self.span = outer;
        Some(self.load_plain(node, pointer))
    }

    #[inline(never)]
    fn load_access(&mut self, node: NodeId) -> Id {
        let mut access = self.access(node);
        let outer = self.enter(node);
        let value = self.load(&mut access, node);
        self.span = outer;
        value
    }

    /// The id of a constant expression, which may stand outside any function.
    pub(crate) fn specialized_value(&mut self, node: NodeId) -> Id {
        let outer = std::mem::replace(&mut self.specializing, true);
        let id = self.value(node);
        self.specializing = outer;
        id
    }

    /// Emits an expression up to its last load, for `load`, `store` or `pointer`.
    pub(crate) fn access(&mut self, id: NodeId) -> Access {
        self.within_node(id, Self::access_of)
    }

    /// Runs `emit` with `id` as the node that instructions belong to.
    #[inline]
    fn within_node<T>(&mut self, id: NodeId, emit: impl FnOnce(&mut Self, NodeId) -> T) -> T {
        let outer = (self.specializing, self.enter(id));
        self.specializing |= self.unit[id].qualifiers.is_specialization();
        let result = emit(self, id);
        (self.specializing, self.span) = outer;
        result
    }

    #[inline]
    fn access_of(&mut self, id: NodeId) -> Access {
        match self.unit[id].kind {
            NodeKind::Symbol(variable) => self.symbol(id, variable),
            NodeKind::Member { base, index } => self.member(base, index),
            NodeKind::Swizzle { base, components } => self.swizzle(base, components),
            NodeKind::Binary { op: Op::IndexDirect | Op::IndexIndirect, left, right } => self.index(left, right),
            NodeKind::Unary { op: Op::Dereference, operand } => self.dereference(operand),
            NodeKind::Select { .. } => self.select(id),
            // The condition of a loop may declare a variable.
            NodeKind::Declaration { variable, initializer: Some(initializer) } => {
                if self.has_debug_info() {
                    self.variable(variable);
                }
                self.access(initializer)
            }
            NodeKind::Operation { op: Op::Comma, .. } | NodeKind::Sequence { .. } => self.sequence(id),
            _ => Access::of_value(self.computed(id)),
        }
    }

    #[inline(never)]
    fn computed(&mut self, id: NodeId) -> Id {
        let unit = self.unit;
        match unit[id].kind {
            NodeKind::Constant(values) => self.constant(values, unit[id].ty),
            NodeKind::FunctionName(function) => self.functions[function.index()],
            NodeKind::Unary { op, operand } => self.unary(id, op, operand),
            NodeKind::Binary { op, .. } if is_chainable(op) => self.chain(id),
            NodeKind::Binary { op, left, right } => self.assignment(id, op, left, right),
            NodeKind::Operation { op: Op::Construct, arguments } => self.constructor(id, unit.list(arguments)),
            NodeKind::Operation { op: Op::Undefined, .. } => {
                let ty = self.node_type(id);
                self.op(spirv::Op::Undef, ty, &[])
            }
            NodeKind::Operation { op, arguments } => self.built_in_function(id, op, unit.list(arguments)),
            NodeKind::Call { function, arguments } => self.call(id, function, unit.list(arguments)),
            _ => self.unsupported(unit[id].span, "a statement inside an expression"),
        }
    }

    /// `a, b, c`, or a sequence that HLSL made of one expression. The last part is the result.
    #[inline(never)]
    fn sequence(&mut self, node: NodeId) -> Access {
        let mut pending = SmallVec::<[NodeId; 8]>::from_slice(&[node]);
        while let Some(node) = pending.pop() {
            match self.unit[node].kind {
                NodeKind::Operation { op: Op::Comma, arguments: parts }
                | NodeKind::Sequence { statements: parts, .. } => {
                    pending.extend(self.unit.list(parts).iter().rev().copied())
                }
                _ if pending.is_empty() && self.unit[node].ty != glasswing_tree::Type::VOID => {
                    return self.access(node);
                }
                _ => self.statement(node),
            }
        }
        Access::of_value(Id::NONE)
    }

    /// `a + b + c ...`, from the innermost left operand outward.
    fn chain(&mut self, mut first: NodeId) -> Id {
        let mut steps = SmallVec::<[(NodeId, Op, NodeId, NodeId); 4]>::new();
        while let NodeKind::Binary { op, left, right } = self.unit[first].kind
            && is_chainable(op)
        {
            steps.push((first, op, left, right));
            first = left;
        }
        let outer = self.specializing;
        let mut value = self.value(first);
        for &(id, op, left, right) in steps.iter().rev() {
            let node = &self.unit[id];
            self.enter(id);
            self.specializing = outer || node.qualifiers.is_specialization();
            value = if matches!(op, Op::LogicalAnd | Op::LogicalOr) && !self.specializing && !self.is_cheap(right) {
                self.short_circuit(op, value, right)
            } else {
                let values = [value, self.value(right)];
                let ty = self.node_type(id);
                self.binary(op, ty, self.unit[left].ty, values, operation_qualifiers(node))
            };
        }
        self.specializing = outer;
        value
    }

    fn unary(&mut self, id: NodeId, op: Op, operand: NodeId) -> Id {
        let node = &self.unit[id];
        let qualifiers = operation_qualifiers(node);
        let opcode = match op {
            Op::ArrayLength => return self.array_length(id, operand),
            Op::AddressOf => return self.address(operand).pointer,
            _ if op.is_increment_or_decrement() => return self.increment(id, op, operand),
            Op::Negate if self.unit.types.scalar_of(node.ty).is_some_and(|scalar| scalar.is_float()) => {
                spirv::Op::FNegate
            }
            Op::Negate => spirv::Op::SNegate,
            Op::LogicalNot => spirv::Op::LogicalNot,
            Op::BitwiseNot => {
                self.check_operation(id, op, &[operand]);
                spirv::Op::Not
            }
            Op::CopyObject => spirv::Op::CopyObject,
            Op::ReferenceToUint64 => spirv::Op::ConvertPtrToU,
            Op::Uint64ToReference => spirv::Op::ConvertUToPtr,
            Op::ReferenceToUvec2 | Op::Uvec2ToReference | Op::SamplerToUvec2 | Op::Uvec2ToSampler => spirv::Op::Bitcast,
            Op::Uint64ToAccelerationStructure | Op::Uvec2ToAccelerationStructure => {
                spirv::Op::ConvertUToAccelerationStructureKHR
            }
            Op::Convert => {
                let (value, ty) = (self.value(operand), self.node_type(id));
                let result = self.convert(value, ty, qualifiers.precision);
                self.mark_non_uniform(result, qualifiers.flags);
                return result;
            }
            _ => return self.built_in_function(id, op, &[operand]),
        };
        if matches!(op, Op::ReferenceToUvec2 | Op::Uvec2ToReference) {
            self.extension_before(5, "SPV_KHR_physical_storage_buffer");
        }
        let value = self.value(operand);
        let ty = if op == Op::CopyObject { self.type_of(value) } else { self.node_type(id) };
        if node.ty.is_matrix() && op != Op::CopyObject {
            return self.by_columns(opcode, ty, &[value], qualifiers);
        }
        let result = self.op(opcode, ty, &operands![value]);
        self.decorated(result, qualifiers)
    }
}
