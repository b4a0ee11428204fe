//! Binary operators on values.

use glasswing_spirv::{Id, Op as S, operands};
use glasswing_tree::{Flags, ModeFlags, Op, Precision, Qualifiers, Scalar, ScalarClass, Type};

use crate::Emitter;
use crate::builder::Ids;

/// An operator's instructions for `bool`, signed, unsigned and floating-point operands.
fn instructions(op: Op) -> [S; 4] {
    match op {
        Op::Add => [S::IAdd, S::IAdd, S::IAdd, S::FAdd],
        Op::Subtract => [S::ISub, S::ISub, S::ISub, S::FSub],
        Op::Multiply | Op::VectorTimesScalar => [S::IMul, S::IMul, S::IMul, S::FMul],
        Op::Divide => [S::SDiv, S::SDiv, S::UDiv, S::FDiv],
        Op::Modulo => [S::SMod, S::SMod, S::UMod, S::FMod],
        Op::ShiftLeft => [S::ShiftLeftLogical; 4],
        Op::ShiftRight => [S::ShiftRightArithmetic, S::ShiftRightArithmetic, S::ShiftRightLogical, S::Nop],
        Op::BitwiseAnd => [S::BitwiseAnd; 4],
        Op::BitwiseOr => [S::BitwiseOr; 4],
        Op::BitwiseXor => [S::BitwiseXor; 4],
        Op::LogicalAnd => [S::LogicalAnd; 4],
        Op::LogicalOr => [S::LogicalOr; 4],
        Op::LogicalXor => [S::LogicalNotEqual; 4],
        Op::Equal => [S::LogicalEqual, S::IEqual, S::IEqual, S::FOrdEqual],
        Op::NotEqual => [S::LogicalNotEqual, S::INotEqual, S::INotEqual, S::FUnordNotEqual],
        Op::Less => [S::SLessThan, S::SLessThan, S::ULessThan, S::FOrdLessThan],
        Op::Greater => [S::SGreaterThan, S::SGreaterThan, S::UGreaterThan, S::FOrdGreaterThan],
        Op::LessEqual => [S::SLessThanEqual, S::SLessThanEqual, S::ULessThanEqual, S::FOrdLessThanEqual],
        Op::GreaterEqual => [S::SGreaterThanEqual, S::SGreaterThanEqual, S::UGreaterThanEqual, S::FOrdGreaterThanEqual],
        Op::MatrixTimesScalar => [S::MatrixTimesScalar; 4],
        Op::VectorTimesMatrix => [S::VectorTimesMatrix; 4],
        Op::MatrixTimesVector => [S::MatrixTimesVector; 4],
        Op::MatrixTimesMatrix => [S::MatrixTimesMatrix; 4],
        _ => [S::Nop; 4],
    }
}

impl Emitter<'_> {
    /// Gives an operation's result its precision, `NoContraction` and `NonUniform`.
    #[inline]
    pub(crate) fn decorated(&mut self, result: Id, qualifiers: Qualifiers) -> Id {
        self.mark_precise(result, qualifiers);
        self.mark_non_uniform(result, qualifiers.flags);
        self.with_precision(result, qualifiers.precision)
    }

    /// A binary operator on values whose left type is `operand`, for a result of type `ty`. A comparison whose
    /// result is a vector works on each component. `qualifiers` give the result its decorations.
    pub(crate) fn binary(&mut self, op: Op, ty: Id, operand: Type, values: [Id; 2], qualifiers: Qualifiers) -> Id {
        let [mut left, mut right] = values;
        let scalar = self.unit.types.scalar_of(operand).unwrap_or(Scalar::Uint);
        let mut opcode = instructions(op)[scalar.class() as usize];
        // HLSL's remainder takes the sign of the dividend.
        match opcode {
            S::FMod if self.unit.dialect.is_hlsl() => opcode = S::FRem,
            S::SMod if self.unit.modes.has(ModeFlags::HLSL_2021 | ModeFlags::TRUNCATED_REMAINDER) => opcode = S::SRem,
            _ => {}
        }
        let is_scalar = values.map(|value| self.is_scalar_type(self.type_of(value)));
        if is_scalar != [true; 2] {
            if matches!(op, Op::Equal | Op::NotEqual) && self.is_scalar_type(ty) {
                let result = self.compare_whole(op, left, right, qualifiers.precision);
                self.mark_non_uniform(result, qualifiers.flags);
                return result;
            }
            if op == Op::VectorTimesScalar && scalar.is_float() {
                opcode = S::VectorTimesScalar;
            }
            let is_matrix = self.module.op_of(ty) == S::TypeMatrix;
            match opcode {
                S::VectorTimesScalar | S::MatrixTimesScalar if is_scalar[0] => (left, right) = (right, left),
                S::VectorTimesScalar | S::MatrixTimesScalar | S::MatrixTimesMatrix => {}
                S::VectorTimesMatrix | S::MatrixTimesVector => {}
                S::FDiv if is_matrix && is_scalar[1] && !self.odd_matrices.iter().any(|odd| odd.ty == ty) => {
                    let one = self.float(1.0, scalar);
                    right = self.op(S::FDiv, self.type_of(right), &operands![one, right]);
                    opcode = S::MatrixTimesScalar;
                }
                S::IMul if is_scalar[0] && self.module.op_of(ty) == S::TypeVectorIdEXT => {
                    (left, right) = self.match_sizes(right, left, qualifiers.precision)
                }
                _ if is_matrix => return self.by_columns(opcode, ty, &values, qualifiers),
                _ => (left, right) = self.match_sizes(left, right, qualifiers.precision),
            }
        }
        let result = self.op(opcode, ty, &operands![left, right]);
        self.decorated(result, qualifiers)
    }

    /// Applies an instruction to each column of matrices. A scalar operand serves every component.
    pub(crate) fn by_columns(&mut self, op: S, ty: Id, operands: &[Id], qualifiers: Qualifiers) -> Id {
        let column_type = self.part_type(ty, 0);
        let is_matrix = |this: &Self, value| this.module.op_of(this.type_of(value)) == S::TypeMatrix;
        let spread = |&operand: &Id| {
            if is_matrix(self, operand) {
                return operand;
            }
            // The count of a shift keeps its own width.
            let own_column = self.with_component_type(column_type, self.scalar_type_of(self.type_of(operand)));
            self.splat(operand, own_column, qualifiers.precision)
        };
        let operands: Ids = operands.iter().map(spread).collect();
        let mut columns = Ids::new();
        for index in 0..self.part_count(ty) {
            let parts: Ids =
                operands.iter().map(|&it| if is_matrix(self, it) { self.extract(it, index) } else { it }).collect();
            let column = self.op_ids(op, column_type, &parts);
            columns.push(self.decorated(column, qualifiers));
        }
        let matrix = self.construct(ty, &columns);
        self.decorated(matrix, Qualifiers { flags: qualifiers.flags & Flags::NON_UNIFORM, ..qualifiers })
    }

    /// `==` or `!=` of whole values.
    fn compare_whole(&mut self, op: Op, left: Id, mut right: Id, precision: Precision) -> Id {
        let (ty, bool) = (self.type_of(left), self.scalar_type(Scalar::Bool));
        let (reduce, combine) = if op == Op::Equal { (S::All, S::LogicalAnd) } else { (S::Any, S::LogicalOr) };
        let is_plain = self.is_scalar_type(ty) || self.is_vector_type(ty);
        let has_rule = matches!(self.module.op_of(ty), S::TypeStruct | S::TypeArray | S::TypeMatrix | S::TypePointer);
        if !(is_plain || has_rule) || self.scalar_of(ty).is_some_and(Scalar::is_storage_only) {
            return self.unsupported(self.span, "comparing values of this type");
        }
        if is_plain {
            let mut left = left;
            // Of two structures, one may be in a block, which holds a `bool` as a `uint`.
            if ty != self.type_of(right) {
                [left, right] = [left, right].map(|value| self.uint_to_bool(value));
            }
            let class = self.scalar_of(self.type_of(left)).map_or(ScalarClass::Unsigned, Scalar::class);
            let precision = if class == ScalarClass::Bool { Precision::None } else { precision };
            let each = self.with_component_type(ty, bool);
            let mut result = self.op(instructions(op)[class as usize], each, &operands![left, right]);
            if each != bool {
                self.with_precision(result, precision);
                result = self.op(reduce, bool, &operands![result]);
            }
            return self.with_precision(result, precision);
        }
        if self.module.op_of(ty) == S::TypePointer {
            let address = self.scalar_type(Scalar::Uint64);
            let [left, right] = [left, right].map(|it| self.op(S::ConvertPtrToU, address, &operands![it]));
            return self.compare_whole(op, left, right, precision);
        }
        let mut result = None;
        for index in 0..self.bounded_part_count(ty) {
            let (a, b) = (self.extract(left, index), self.extract(right, index));
            let mut part = self.compare_whole(op, a, b, precision);
            if let Some(earlier) = result {
                part = self.op(combine, bool, &operands![earlier, part]);
                self.with_precision(part, precision);
            }
            result = Some(part);
        }
        result.unwrap_or_else(|| self.bool(op == Op::Equal))
    }
}
