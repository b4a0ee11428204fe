//! The components of constants, and the operators on them. Each result is wrapped or rounded to its own type.

use glasswing_base::Name;

use crate::{BinaryOperator, Scalar, UnaryOperator};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    /// A `uint64_t` keeps its bits.
    Int(i64),
    Float(f64),
    String(Name),
}

/// The nearest value that a float of 16 bits has.
pub fn round_to_half(value: f64) -> f64 {
    const FRACTION_BITS: i32 = 10;
    const LEAST_EXPONENT: i32 = -14;
    const LARGEST: f64 = 65504.0;
    if value == 0.0 || !value.is_finite() {
        return value;
    }
    let step = libm::scalbn(1.0, libm::ilogb(value).max(LEAST_EXPONENT) - FRACTION_BITS);
    let rounded = (value / step).round_ties_even() * step;
    if rounded.abs() > LARGEST { f64::INFINITY.copysign(value) } else { rounded }
}

impl Value {
    pub fn as_int(self) -> i64 {
        match self {
            Value::Bool(value) => value.into(),
            Value::Int(value) => value,
            Value::Float(value) if value > i64::MAX as f64 => value as u64 as i64,
            Value::Float(value) => value as i64,
            Value::String(_) => 0,
        }
    }

    pub fn is_true(self) -> bool {
        if let Value::Float(value) = self { value != 0.0 } else { self.as_int() != 0 }
    }

    /// `own` is the value's type.
    pub(crate) fn as_float(self, own: Scalar) -> f64 {
        match self {
            Value::Float(value) => value,
            Value::Int(value) if own.is_unsigned() => value as u64 as f64,
            _ => self.as_int() as f64,
        }
    }

    pub(crate) fn int(value: i64, scalar: Scalar) -> Value {
        let unused = 64 - scalar.bits();
        let raised = value << unused;
        Value::Int(if scalar.is_unsigned() { (raised as u64 >> unused) as i64 } else { raised >> unused })
    }

    pub(crate) fn float(value: f64, scalar: Scalar) -> Value {
        Value::Float(match scalar.bits() {
            16 => round_to_half(value),
            32 => (value as f32).into(),
            _ => value,
        })
    }

    pub(crate) fn convert(self, from: Scalar, to: Scalar) -> Value {
        match to {
            Scalar::Bool => Value::Bool(self.is_true()),
            _ if to.is_float() => Value::float(self.as_float(from), to),
            _ => Value::int(self.as_int(), to),
        }
    }

    pub(crate) fn unary(self, operator: UnaryOperator, scalar: Scalar) -> Option<Value> {
        Some(match (operator, self) {
            (UnaryOperator::Plus, _) => self,
            (UnaryOperator::LogicalNot, _) => Value::Bool(!self.is_true()),
            (UnaryOperator::Negate, Value::Float(value)) => Value::Float(-value),
            (UnaryOperator::Negate, Value::Int(value)) => Value::int(value.wrapping_neg(), scalar),
            (UnaryOperator::BitwiseNot, Value::Int(value)) => Value::int(!value, scalar),
            _ => return None,
        })
    }

    /// `scalar` is the type of the operands. `None` for a division of integers by zero.
    pub(crate) fn binary(self, operator: BinaryOperator, right: Value, scalar: Scalar) -> Option<Value> {
        use BinaryOperator::*;
        let widen =
            |value: Value| if scalar.is_unsigned() { i128::from(value.as_int() as u64) } else { value.as_int().into() };
        let order = match (self, right) {
            (Value::Float(left), Value::Float(right)) => left.partial_cmp(&right),
            _ => Some(widen(self).cmp(&widen(right))),
        };
        Some(match (operator, self, right) {
            (Comma, ..) => right,
            (LogicalAnd, ..) => Value::Bool(self.is_true() && right.is_true()),
            (LogicalOr, ..) => Value::Bool(self.is_true() || right.is_true()),
            (LogicalXor, ..) => Value::Bool(self.is_true() != right.is_true()),
            (Equal, ..) => Value::Bool(order.is_some_and(|order| order.is_eq())),
            (NotEqual, ..) => Value::Bool(order.is_none_or(|order| order.is_ne())),
            (Less, ..) => Value::Bool(order.is_some_and(|order| order.is_lt())),
            (Greater, ..) => Value::Bool(order.is_some_and(|order| order.is_gt())),
            (LessEqual, ..) => Value::Bool(order.is_some_and(|order| order.is_le())),
            (GreaterEqual, ..) => Value::Bool(order.is_some_and(|order| order.is_ge())),
            (_, Value::Float(left), Value::Float(right)) => {
                Value::float(float_arithmetic(operator, left, right)?, scalar)
            }
            _ => Value::int(integer_arithmetic(operator, widen(self), widen(right), scalar.bits())? as i64, scalar),
        })
    }
}

fn float_arithmetic(operator: BinaryOperator, left: f64, right: f64) -> Option<f64> {
    Some(match operator {
        BinaryOperator::Add => left + right,
        BinaryOperator::Subtract => left - right,
        BinaryOperator::Multiply => left * right,
        BinaryOperator::Divide => left / right,
        BinaryOperator::Remainder => libm::fmod(left, right),
        _ => return None,
    })
}

fn integer_arithmetic(operator: BinaryOperator, left: i128, right: i128, bits: u32) -> Option<i128> {
    let count = right as u32 & (bits - 1);
    Some(match operator {
        BinaryOperator::Add => left + right,
        BinaryOperator::Subtract => left - right,
        BinaryOperator::Multiply => left.wrapping_mul(right),
        BinaryOperator::Divide => left.checked_div(right)?,
        BinaryOperator::Remainder => left.checked_rem(right)?,
        BinaryOperator::ShiftLeft => left << count,
        BinaryOperator::ShiftRight => left >> count,
        BinaryOperator::BitwiseAnd => left & right,
        BinaryOperator::BitwiseOr => left | right,
        BinaryOperator::BitwiseXor => left ^ right,
        _ => return None,
    })
}
