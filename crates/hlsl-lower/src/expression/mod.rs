//! Builds the tree's expressions. `walk.rs` visits the checked ones; this file holds the smallest builders.

mod access;
mod assign;
mod bit_fields;
mod call;
mod construct;
mod convert;
mod operator_table;
mod operators;
mod order;
mod walk;

use glasswing_base::Span;
use glasswing_tree::{
    BranchKind, DeclaredPrecision, Flags, NodeId, NodeKind, Op, Qualifiers, Scalar, SelectControl, Storage, Swizzle,
    Type, Value, Variable, VariableId,
};
use smallvec::SmallVec;

pub use self::bit_fields::BitFields;
pub use self::convert::common_shape;
pub use self::walk::swizzle_of;
use crate::Lowerer;

pub type Nodes = SmallVec<[NodeId; 4]>;

/// The most nodes that are copied to use an expression twice.
const MAX_REPEATED: usize = 32;

/// The scalars of a scalar, vector or matrix.
pub fn size(ty: Type) -> u32 {
    ty.rows() * ty.columns()
}

/// Whether SPIR-V has `ty` as it is. Its matrices are of floats, with at least two rows and columns.
pub fn is_native(ty: Type) -> bool {
    !ty.is_matrix() || (ty.rows() > 1 && ty.columns() > 1 && ty.component().is_some_and(Scalar::is_float))
}

impl Lowerer<'_> {
    pub fn span(&self, node: NodeId) -> Span {
        self.unit[node].span
    }

    pub fn int(&mut self, value: i64, span: Span) -> NodeId {
        self.unit.add_constant(&[Value::Int(value)], Type::INT, span)
    }

    /// A scalar, vector or matrix with `value` in each component.
    pub fn number(&mut self, value: f64, ty: Type, span: Span) -> NodeId {
        let value = Value::Float(value).convert(ty.component().unwrap_or(Scalar::Float));
        self.unit.add_constant(&[value; 16][..size(ty) as usize], ty, span)
    }

    pub fn temporary(&mut self, name: &str, ty: Type) -> VariableId {
        let name = self.intern(name);
        self.unit.variables.push(Variable::new(name, ty, Qualifiers::TEMPORARY, Span::NONE))
    }

    /// An operation that is never folded.
    pub fn operation(&mut self, op: Op, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        let mut qualifiers = Qualifiers::TEMPORARY;
        if arguments.iter().any(|&argument| self.unit[argument].qualifiers.has(Flags::NON_UNIFORM))
            && op == Op::Construct
        {
            qualifiers.flags |= Flags::NON_UNIFORM;
        }
        let arguments = self.unit.add_list(arguments);
        self.unit.add(NodeKind::Operation { op, arguments }, ty, qualifiers, span)
    }

    /// A built-in function of the tree, folded if it can be.
    pub fn built_in(&mut self, op: Op, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        let node = self.unit.call_built_in(op, arguments, ty, DeclaredPrecision::default(), span);
        if self.unit[node].qualifiers.storage == Storage::Global {
            self.unit[node].qualifiers.storage = Storage::Temporary;
        }
        node
    }

    /// A binary operator that is neither checked nor folded.
    pub fn plain_binary(&mut self, op: Op, left: NodeId, right: NodeId, ty: Type) -> NodeId {
        self.unit.add(NodeKind::Binary { op, left, right }, ty, Qualifiers::TEMPORARY, self.span(left))
    }

    pub fn statements(&mut self, statements: &[NodeId], span: Span) -> NodeId {
        let statements = self.unit.add_list(statements);
        self.unit.add_statement(NodeKind::Sequence { statements, is_scope: false }, span)
    }

    /// Runs `steps`, and then gives `value`.
    pub fn after(&mut self, mut steps: Nodes, value: NodeId) -> NodeId {
        if steps.is_empty() {
            return value;
        }
        steps.push(value);
        let node = self.statements(&steps, self.span(value));
        self.unit[node].ty = self.ty(value);
        node
    }

    pub fn branch(&mut self, kind: BranchKind, span: Span) -> NodeId {
        self.unit.add_statement(NodeKind::Branch { kind, value: None }, span)
    }

    pub fn when(&mut self, condition: NodeId, then: NodeId, span: Span) -> NodeId {
        let kind = NodeKind::Select { condition, then: Some(then), otherwise: None, control: SelectControl::None };
        self.unit.add_statement(kind, span)
    }

    /// Assigns a value that already has the type of `place`.
    pub fn store(&mut self, place: NodeId, value: NodeId, span: Span) -> NodeId {
        let qualifiers = self.unit[place].qualifiers.of_result();
        self.unit.propagate_precision(value, qualifiers.precision);
        self.unit.add(NodeKind::Binary { op: Op::Assign, left: place, right: value }, self.ty(place), qualifiers, span)
    }

    /// Adds a step that puts `value` in a new variable, and gives a use of that.
    pub fn save(&mut self, name: &str, value: NodeId, steps: &mut Nodes) -> NodeId {
        let (variable, span) = (self.temporary(name, self.ty(value)), self.span(value));
        let place = self.unit.add_symbol(variable, span);
        steps.push(self.store(place, value, span));
        self.unit.add_symbol(variable, span)
    }

    /// `value` in a form for [`Self::again`], provided that nothing is written between the uses.
    pub fn repeatable(&mut self, name: &str, value: NodeId, steps: &mut Nodes) -> NodeId {
        if self.is_repeatable(value) { value } else { self.save(name, value, steps) }
    }

    /// As [`Self::repeatable`], but it is computed only once.
    pub fn held(&mut self, name: &str, value: NodeId, steps: &mut Nodes) -> NodeId {
        let is_leaf = matches!(self.unit[value].kind, NodeKind::Symbol(_) | NodeKind::Constant(_));
        if is_leaf { value } else { self.save(name, value, steps) }
    }

    /// Whether `node` is small and has no effects.
    pub fn is_repeatable(&self, node: NodeId) -> bool {
        let mut pending = Nodes::from_slice(&[node]);
        for _ in 0..MAX_REPEATED {
            let Some(node) = pending.pop() else { return true };
            match self.unit[node].kind {
                NodeKind::Unary { op, .. } | NodeKind::Binary { op, .. } if !op.modifies_operand() => {}
                NodeKind::Constant(_) | NodeKind::Symbol(_) | NodeKind::Member { .. } | NodeKind::Swizzle { .. } => {}
                _ => return false,
            }
            pending.extend(self.unit.children(node));
        }
        false
    }

    /// A copy of a repeatable expression, as nodes are never shared.
    pub fn again(&mut self, node: NodeId) -> NodeId {
        let mut copy = self.unit[node];
        match &mut copy.kind {
            NodeKind::Unary { operand: only, .. }
            | NodeKind::Member { base: only, .. }
            | NodeKind::Swizzle { base: only, .. } => *only = self.again(*only),
            NodeKind::Binary { left, right, .. } => (*left, *right) = (self.again(*left), self.again(*right)),
            _ => {}
        }
        self.unit.nodes.push(copy)
    }

    /// Makes a place repeatable, by computing its indices ahead.
    pub fn pin(&mut self, place: NodeId, steps: &mut Nodes) {
        if let NodeKind::Unary { op: Op::Dereference, operand } = self.unit[place].kind {
            self.unit[place].kind =
                NodeKind::Unary { op: Op::Dereference, operand: self.repeatable("@pointer", operand, steps) };
        }
        let Some(base) = self.unit.accessed(place) else { return };
        self.pin(base, steps);
        if let NodeKind::Binary { op, left, right } = self.unit[place].kind {
            let right = self.repeatable("@index", right, steps);
            self.unit[place].kind = NodeKind::Binary { op, left, right };
        }
    }

    /// The first `count` components of a vector.
    pub fn leading(&mut self, vector: NodeId, count: u32) -> NodeId {
        let components = Swizzle { indices: [0, 1, 2, 3], len: count as u8 };
        self.unit.swizzle(vector, components, self.span(vector)).unwrap_or(vector)
    }

    /// A resource, in a form for [`Self::again`].
    pub fn pinned(&mut self, resource: NodeId, steps: &mut Nodes) -> NodeId {
        self.pin(resource, steps);
        if self.is_direct(resource) { resource } else { self.save("@resource", resource, steps) }
    }

    /// An operator between `left` and a number of its type.
    pub fn with_number(&mut self, op: Op, left: NodeId, number: f64) -> NodeId {
        let right = self.number(number, self.ty(left), self.span(left));
        self.binary(op, left, right, self.span(left))
    }
}
