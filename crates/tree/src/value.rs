//! The values of constants.

use glasswing_base::Name;

use crate::{Scalar, ScalarClass};

/// One component of a constant. Its width comes from the node's type.
///
/// Integers are kept wrapped to that width. Floats are kept as `f64` whatever their type, and narrowed on emission.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Value {
    Bool(bool),
    Int(i64),
    Uint(u64),
    Float(f64),
    String(Name),
}

/// The components of a constant in [`Unit::values`](crate::Unit::values): flattened, matrices column by column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Values {
    pub start: u32,
    pub len: u32,
}

impl Values {
    /// A part, such as one element of an array. It is cut short if it does not fit.
    pub fn part(self, offset: u32, len: u32) -> Values {
        let offset = offset.min(self.len);
        Values { start: self.start + offset, len: len.min(self.len - offset) }
    }
}

impl Value {
    /// An integer of type `scalar` from the low bits of `bits`.
    pub fn wrapped(bits: u64, scalar: Scalar) -> Value {
        let unused = 64 - scalar.bits();
        if scalar.is_signed() {
            Value::Int(((bits << unused) as i64) >> unused)
        } else {
            Value::Uint((bits << unused) >> unused)
        }
    }

    /// Converts as a constructor of `scalar` does.
    pub fn convert(self, scalar: Scalar) -> Value {
        match (scalar.class(), self) {
            (ScalarClass::Bool, _) => Value::Bool(self.as_bool()),
            (ScalarClass::Float, _) => Value::Float(self.as_f64()),
            (ScalarClass::Unsigned, Value::Float(value)) if value >= 0.0 => Value::wrapped(value as u64, scalar),
            _ => Value::wrapped(self.as_i64() as u64, scalar),
        }
    }

    pub fn as_bool(self) -> bool {
        self.as_f64() != 0.0
    }

    pub fn as_f64(self) -> f64 {
        match self {
            Value::Float(value) => value,
            Value::Uint(value) => value as f64,
            _ => self.as_i64() as f64,
        }
    }

    /// A `u64` keeps its bits.
    pub fn as_i64(self) -> i64 {
        match self {
            Value::Bool(value) => value.into(),
            Value::Int(value) => value,
            Value::Uint(value) => value as i64,
            Value::Float(value) => value as i64,
            Value::String(_) => 0,
        }
    }
}
