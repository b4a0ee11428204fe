//! Unary and binary operators, assignments, `?:` and the comma.

use glasswing_base::Span;

use super::common_scalar;
use crate::{Contents, Family, Flags, NodeId, NodeKind, Op, Qualifiers, Scalar, SelectControl, Storage, Type, Unit};

/// Each compound assignment, and the operator that it applies.
const COMPOUND: [(Op, Op); 14] = [
    (Op::AddAssign, Op::Add),
    (Op::SubtractAssign, Op::Subtract),
    (Op::MultiplyAssign, Op::Multiply),
    (Op::DivideAssign, Op::Divide),
    (Op::ModuloAssign, Op::Modulo),
    (Op::ShiftLeftAssign, Op::ShiftLeft),
    (Op::ShiftRightAssign, Op::ShiftRight),
    (Op::BitwiseAndAssign, Op::BitwiseAnd),
    (Op::BitwiseOrAssign, Op::BitwiseOr),
    (Op::BitwiseXorAssign, Op::BitwiseXor),
    (Op::VectorTimesScalarAssign, Op::VectorTimesScalar),
    (Op::MatrixTimesScalarAssign, Op::MatrixTimesScalar),
    (Op::VectorTimesMatrixAssign, Op::VectorTimesMatrix),
    (Op::MatrixTimesMatrixAssign, Op::MatrixTimesMatrix),
];

impl Op {
    /// The operator that a compound assignment applies.
    pub fn without_assignment(self) -> Option<Op> {
        COMPOUND.iter().find(|row| row.0 == self).map(|row| row.1)
    }

    fn with_assignment(self) -> Option<Op> {
        COMPOUND.iter().find(|row| row.1 == self).map(|row| row.0)
    }

    pub fn is_increment_or_decrement(self) -> bool {
        matches!(self, Op::PreIncrement | Op::PreDecrement | Op::PostIncrement | Op::PostDecrement)
    }

    /// Whether the operator writes its first operand.
    pub fn modifies_operand(self) -> bool {
        self == Op::Assign || self.is_increment_or_decrement() || self.without_assignment().is_some()
    }

    fn is_shift_operator(self) -> bool {
        matches!(self, Op::ShiftLeft | Op::ShiftRight)
    }
}

impl Qualifiers {
    /// What is left for a value computed from a variable with these qualifiers.
    pub fn of_result(self) -> Qualifiers {
        let flags = self.flags & (Flags::INVARIANT | Flags::NO_CONTRACTION);
        Qualifiers::TEMPORARY.with(flags).with_precision(self.precision)
    }

    pub fn specialized(self) -> Qualifiers {
        Qualifiers { storage: Storage::Const, ..self.with(Flags::SPECIALIZATION) }
    }
}

/// The exact operator for two operands, and the type of its result.
struct TypedOp {
    op: Op,
    ty: Type,
}

impl Unit {
    pub fn unary(&mut self, op: Op, operand: NodeId, span: Span) -> Option<NodeId> {
        let node = self[operand];
        let scalar = self.arithmetic_scalar(node.ty)?;
        let fits = match op {
            Op::LogicalNot => node.ty == Type::BOOL,
            Op::BitwiseNot => scalar.is_integer(),
            _ => scalar != Scalar::Bool && !scalar.is_storage_only(),
        };
        if !fits {
            return None;
        }
        if let NodeKind::Constant(values) = node.kind
            && let Some(values) = self.fold_unary(op, values, scalar)
        {
            // A negated literal is still a literal to `spirv_literal` and to layout qualifiers.
            let literal = if op == Op::Negate { node.qualifiers.flags & Flags::LITERAL } else { Flags::empty() };
            let qualifiers = Qualifiers::CONST.with_precision(node.qualifiers.precision).with(literal);
            return Some(self.add(NodeKind::Constant(values), node.ty, qualifiers, node.span));
        }
        let mut qualifiers = node.qualifiers.of_result();
        if node.qualifiers.is_specialization() && !scalar.is_float() && !op.is_increment_or_decrement() {
            qualifiers = qualifiers.specialized();
        }
        if !op.is_increment_or_decrement() {
            qualifiers.flags |= node.qualifiers.flags & Flags::NON_UNIFORM;
        }
        Some(self.add(NodeKind::Unary { op, operand }, node.ty, qualifiers, span))
    }

    /// An operator other than an assignment. `Multiply` becomes the product that the operands' shapes call for.
    pub fn binary(&mut self, op: Op, left: NodeId, right: NodeId, span: Span) -> Option<NodeId> {
        // Most operations are arithmetic within one type of scalar or vector.
        let ty = self[left].ty;
        let is_arithmetic = matches!(op, Op::Add | Op::Subtract | Op::Multiply | Op::Divide);
        let is_number = ty.component().is_some_and(|scalar| scalar != Scalar::Bool && !scalar.is_storage_only());
        if is_arithmetic && is_number && ty == self[right].ty && !ty.is_matrix() {
            return Some(self.componentwise(op, left, right, ty, span));
        }
        let (left, right) = if op.is_shift_operator() { (left, right) } else { self.balance(left, right)? };
        let TypedOp { op, ty } = self.binary_type(op, self[left].ty, self[right].ty)?;
        Some(self.componentwise(op, left, right, ty, span))
    }

    /// A binary operator whose operands fit it and give a `ty`. HLSL has rules of its own for that.
    pub fn componentwise(&mut self, op: Op, left: NodeId, right: NodeId, ty: Type, span: Span) -> NodeId {
        let mut qualifiers = self.binary_qualifiers(op, ty, left, right);
        let (a, b) = (self[left], self[right]);
        if let (NodeKind::Constant(x), NodeKind::Constant(y)) = (a.kind, b.kind) {
            let values = self.fold_binary(op, (x, a.ty), (y, b.ty), ty);
            qualifiers.storage = Storage::Const;
            return self.add(NodeKind::Constant(values), ty, qualifiers, a.span);
        }
        let is_float = |ty| self.types.scalar_of(ty).is_none_or(Scalar::is_float);
        if a.qualifiers.is_constant() && b.qualifiers.is_constant() && !is_float(a.ty) && !is_float(b.ty) {
            qualifiers = qualifiers.specialized();
        }
        qualifiers.flags |= (a.qualifiers.flags | b.qualifiers.flags) & Flags::NON_UNIFORM;
        self.add(NodeKind::Binary { op, left, right }, ty, qualifiers, span)
    }

    /// `=`, or a compound assignment. The front end checks that `left` can be written.
    pub fn assign(&mut self, op: Op, left: NodeId, mut right: NodeId, span: Span) -> Option<NodeId> {
        let ty = self[left].ty;
        let op = match op.without_assignment() {
            None => {
                right = self.coerce(right, ty)?;
                op
            }
            Some(applied) => {
                let (to, from) = (self.arithmetic_scalar(ty)?, self.arithmetic_scalar(self[right].ty)?);
                if from != to && !applied.is_shift_operator() {
                    let converts = self.scalar_converts(from, to) && !self.is_cooperative(self[right].ty);
                    right = converts.then(|| self.convert(right, to))?;
                }
                let TypedOp { op: applied, ty: result } = self.binary_type(applied, ty, self[right].ty)?;
                applied.with_assignment().filter(|_| self.types.same(result, ty))?
            }
        };
        let qualifiers = self.binary_qualifiers(op, ty, left, right);
        Some(self.add(NodeKind::Binary { op, left, right }, ty, qualifiers, span))
    }

    /// `condition ? then : otherwise`, where `condition` is a `bool`.
    pub fn select(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId, span: Span) -> Option<NodeId> {
        let (then, otherwise) = self.balance(then, otherwise)?;
        let (test, a, b) = (self[condition].qualifiers, self[then], self[otherwise]);
        if !self.types.same(a.ty, b.ty) {
            return None;
        }
        if let (Some([value]), Some(_), Some(_)) =
            (self.constant(condition), self.constant(then), self.constant(otherwise))
        {
            return Some(if value.as_bool() { then } else { otherwise });
        }
        let mut qualifiers =
            a.qualifiers.of_result().with_precision(a.qualifiers.precision.max(b.qualifiers.precision));
        if test.is_constant() && a.qualifiers.is_constant() && b.qualifiers.is_constant() {
            qualifiers = qualifiers.specialized();
        }
        let (then, otherwise, control) = (Some(then), Some(otherwise), SelectControl::None);
        Some(self.add(NodeKind::Select { condition, then, otherwise, control }, a.ty, qualifiers, span))
    }

    /// `left, right`. It is never constant.
    pub fn comma(&mut self, left: NodeId, right: NodeId, span: Span) -> NodeId {
        let arguments = self.add_list(&[left, right]);
        self.add(
            NodeKind::Operation { op: Op::Comma, arguments },
            self[right].ty,
            self[right].qualifiers.of_result(),
            span,
        )
    }

    /// Converts two operands to one component type, where they have different ones.
    fn balance(&mut self, left: NodeId, right: NodeId) -> Option<(NodeId, NodeId)> {
        let (Some(a), Some(b)) = (self.arithmetic_scalar(self[left].ty), self.arithmetic_scalar(self[right].ty)) else {
            return Some((left, right));
        };
        if a == b {
            return Some((left, right));
        }
        let common = common_scalar(&self.dialect, a, b)?;
        for (node, scalar) in [(left, a), (right, b)] {
            if scalar != common && (self.is_cooperative(self[node].ty) || !self.scalar_converts(scalar, common)) {
                return None;
            }
        }
        Some((self.convert(left, common), self.convert(right, common)))
    }

    fn is_cooperative(&self, ty: Type) -> bool {
        self.types.contents(ty).intersects(Contents::COOPERATIVE_MATRIX | Contents::COOPERATIVE_VECTOR)
    }

    #[inline(always)]
    fn binary_qualifiers(&mut self, op: Op, ty: Type, left: NodeId, right: NodeId) -> Qualifiers {
        // An assignment takes its type from a vector or a matrix on its right, and some of its qualifiers with it.
        let follows_right = op == Op::Assign && self[right].ty.is_numeric() && !self[right].ty.is_scalar();
        let qualifiers = if follows_right { self[right].qualifiers.of_result() } else { Qualifiers::TEMPORARY };
        if !self.takes_precision(ty) {
            qualifiers
        } else if op.is_shift_operator() {
            qualifiers.with_precision(self[left].qualifiers.precision)
        } else {
            qualifiers.with_precision(self.unify_precision(&[left, right]))
        }
    }

    /// For operands that have been balanced.
    fn binary_type(&self, op: Op, left: Type, right: Type) -> Option<TypedOp> {
        if matches!(op, Op::Equal | Op::NotEqual) {
            let incomparable = Contents::OPAQUE | Contents::COOPERATIVE_MATRIX | Contents::COOPERATIVE_VECTOR;
            let contents = self.types.contents(left);
            let fits = left != Type::VOID
                && self.types.same(left, right)
                && !contents.intersects(incomparable)
                && !left.component().is_some_and(Scalar::is_storage_only);
            return fits.then_some(TypedOp { op, ty: Type::BOOL });
        }
        let (a, b) = (self.arithmetic_scalar(left)?, self.arithmetic_scalar(right)?);
        let is_number = a != Scalar::Bool && a == b && !a.is_storage_only();
        let fits = match op {
            Op::LogicalAnd | Op::LogicalOr | Op::LogicalXor => left == Type::BOOL && right == Type::BOOL,
            Op::Less | Op::Greater | Op::LessEqual | Op::GreaterEqual => {
                return (is_number && left.is_scalar() && right.is_scalar()).then_some(TypedOp { op, ty: Type::BOOL });
            }
            Op::ShiftLeft | Op::ShiftRight => {
                let shapes_fit = right.is_scalar() || self.same_dimensions(left, right);
                let is_matrix = left.is_matrix() || self.types.contents(left).contains(Contents::COOPERATIVE_MATRIX);
                return (a.is_integer() && b.is_integer() && shapes_fit && !is_matrix)
                    .then_some(TypedOp { op, ty: left });
            }
            Op::Modulo | Op::BitwiseAnd | Op::BitwiseOr | Op::BitwiseXor => is_number && a.is_integer(),
            _ => is_number,
        };
        if !fits {
            return None;
        }
        if !left.is_numeric() || !right.is_numeric() {
            return self.parametric_binary_type(op, left, right);
        }
        if op == Op::Multiply {
            return product(a, left, right);
        }
        (left == right || right.is_scalar())
            .then_some(TypedOp { op, ty: left })
            .or(left.is_scalar().then_some(TypedOp { op, ty: right }))
    }

    fn same_dimensions(&self, a: Type, b: Type) -> bool {
        match (self.types.as_parametric(a), self.types.as_parametric(b)) {
            (Some(a), Some(b)) => a.family == b.family && a.parameters == b.parameters,
            _ => a.same_shape(b),
        }
    }

    /// Long vectors work as vectors do. Cooperative types take a scalar only as a factor.
    fn parametric_binary_type(&self, op: Op, left: Type, right: Type) -> Option<TypedOp> {
        let (whole, other) = if left.is_numeric() { (right, left) } else { (left, right) };
        let family = self.types.family(whole)?;
        let is_matrix = matches!(family, Family::CooperativeMatrix | Family::CooperativeMatrixNv);
        if other.is_scalar() {
            return match op {
                _ if family == Family::LongVector => Some(TypedOp { op, ty: whole }),
                Op::Multiply if is_matrix => Some(TypedOp { op: Op::MatrixTimesScalar, ty: whole }),
                Op::Multiply => Some(TypedOp { op: Op::VectorTimesScalar, ty: whole }),
                _ => None,
            };
        }
        let exists = match family {
            Family::CooperativeMatrixNv => matches!(op, Op::Add | Op::Subtract | Op::Divide),
            Family::CooperativeMatrix => matches!(op, Op::Add | Op::Subtract | Op::Multiply | Op::Divide),
            _ => true,
        };
        (exists && left == right).then_some(TypedOp { op, ty: left })
    }
}

/// What `*` means for these shapes.
fn product(scalar: Scalar, left: Type, right: Type) -> Option<TypedOp> {
    let (op, ty, fits) = match (left.is_matrix(), right.is_matrix()) {
        (true, true) => {
            let ty = Type::matrix(scalar, right.columns(), left.rows());
            (Op::MatrixTimesMatrix, ty, left.columns() == right.rows())
        }
        (true, false) if right.is_scalar() => (Op::MatrixTimesScalar, left, true),
        (false, true) if left.is_scalar() => (Op::MatrixTimesScalar, right, true),
        (true, false) => (Op::MatrixTimesVector, Type::vector(scalar, left.rows()), left.columns() == right.rows()),
        (false, true) => (Op::VectorTimesMatrix, Type::vector(scalar, right.columns()), left.rows() == right.rows()),
        (false, false) if left == right => (Op::Multiply, left, true),
        (false, false) if left.is_scalar() => (Op::VectorTimesScalar, right, true),
        (false, false) => (Op::VectorTimesScalar, left, right.is_scalar()),
    };
    fits.then_some(TypedOp { op, ty })
}
