//! Folds the language's operators. Floats are computed in `f64`, whatever their type.

use crate::{Op, Scalar, Type, Unit, Value, Values};

impl Unit {
    /// Appends `len` values, computed from those that are already there.
    pub(super) fn compute_values(&mut self, len: u32, value: impl Fn(&[Value], usize) -> Value) -> Values {
        let start = self.values.len() as u32;
        for index in 0..len as usize {
            self.values.push(value(&self.values, index));
        }
        Values { start, len }
    }

    pub(super) fn fold_unary(&mut self, op: Op, operand: Values, scalar: Scalar) -> Option<Values> {
        matches!(op, Op::Negate | Op::LogicalNot | Op::BitwiseNot).then(|| {
            self.compute_values(operand.len, |all, index| match (op, all[operand.start as usize + index]) {
                (Op::LogicalNot, value) => Value::Bool(!value.as_bool()),
                (_, Value::Float(value)) => Value::Float(-value),
                (Op::Negate, value) => Value::wrapped(value.as_i64().wrapping_neg() as u64, scalar),
                (_, value) => Value::wrapped(!value.as_i64() as u64, scalar),
            })
        })
    }

    pub(super) fn fold_binary(&mut self, op: Op, left: (Values, Type), right: (Values, Type), ty: Type) -> Values {
        let ((a, left_type), (b, right_type)) = (left, right);
        let (x, y) = (a.start as usize, b.start as usize);
        match op {
            Op::Equal | Op::NotEqual => {
                self.charge(a.len as usize / 16);
                let equal = self.values(a) == self.values(b);
                self.add_values(&[Value::Bool(equal == (op == Op::Equal))])
            }
            Op::MatrixTimesMatrix | Op::MatrixTimesVector | Op::VectorTimesMatrix => {
                // A vector on the left is one row, and on the right one column.
                let inner = right_type.rows() as usize;
                let rows = if left_type.is_matrix() { left_type.rows() as usize } else { 1 };
                self.compute_values(ty.rows() * ty.columns(), |all, index| {
                    let (column, row) = (index / rows, index % rows);
                    let term = |k: usize| all[x + k * rows + row].as_f64() * all[y + column * inner + k].as_f64();
                    Value::Float((0..inner).map(term).fold(0.0, |sum, term| sum + term))
                })
            }
            _ => {
                let scalar = self.types.scalar_of(left_type).unwrap_or(Scalar::Int);
                self.compute_values(a.len.max(b.len), |all, index| {
                    let at = |values: Values| all[values.start as usize + index.min(values.len as usize - 1)];
                    fold_components(op, at(a), at(b), scalar)
                })
            }
        }
    }
}

fn fold_components(op: Op, a: Value, b: Value, scalar: Scalar) -> Value {
    match op {
        Op::Less => Value::Bool(a < b),
        Op::Greater => Value::Bool(a > b),
        Op::LessEqual => Value::Bool(a <= b),
        Op::GreaterEqual => Value::Bool(a >= b),
        Op::LogicalAnd => Value::Bool(a.as_bool() && b.as_bool()),
        Op::LogicalOr => Value::Bool(a.as_bool() || b.as_bool()),
        Op::LogicalXor => Value::Bool(a.as_bool() != b.as_bool()),
        _ if scalar.is_float() => Value::Float(fold_floats(op, a.as_f64(), b.as_f64())),
        _ => Value::wrapped(fold_integers(op, a.as_i64(), b.as_i64(), scalar) as u64, scalar),
    }
}

fn fold_floats(op: Op, a: f64, b: f64) -> f64 {
    match op {
        Op::Add => a + b,
        Op::Subtract => a - b,
        // The sign of the NaN that hardware makes differs between hosts.
        Op::Divide if a == 0.0 && b == 0.0 => f64::NAN,
        Op::Divide => a / b,
        Op::Modulo => a % b,
        _ => a * b,
    }
}

/// Where the language leaves the result undefined, it is the one that glslang gives.
fn fold_integers(op: Op, a: i64, b: i64, scalar: Scalar) -> i64 {
    let signed = scalar.is_signed();
    let shift = b as u32 & (scalar.bits().max(32) - 1);
    match op {
        Op::Add => a.wrapping_add(b),
        Op::Subtract => a.wrapping_sub(b),
        Op::Divide if b == 0 => (u64::MAX >> (64 - scalar.bits() + u32::from(signed))) as i64,
        Op::Divide if signed => a.wrapping_div(b),
        Op::Divide => (a as u64 / b as u64) as i64,
        Op::Modulo if b == 0 => a,
        Op::Modulo if signed => a.wrapping_rem(b),
        Op::Modulo => (a as u64 % b as u64) as i64,
        Op::ShiftLeft => a << shift,
        Op::ShiftRight if signed => a >> shift,
        Op::ShiftRight => (a as u64 >> shift) as i64,
        Op::BitwiseAnd => a & b,
        Op::BitwiseOr => a | b,
        Op::BitwiseXor => a ^ b,
        _ => a.wrapping_mul(b),
    }
}
