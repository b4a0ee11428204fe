//! The words that rows are written in. A plural is a scalar or a vector.

use super::Want::{self, Of};
use super::pattern::{Pattern, WidthOf};

pub const ANY: Want = Want::Any;
pub const NOTHING: Want = Want::Any;
pub const SAME: Want = Want::ResultType;
pub const SAME_AS_FIRST: Want = Want::TypeOfOperand(0);

pub const BOOL: Want = Of(Pattern::BOOL);
pub const BOOLS: Want = Of(Pattern::BOOL.or_vector());
pub const INT: Want = Of(Pattern::INT);
pub const INTS: Want = Of(Pattern::INT.or_vector());
pub const UINT: Want = Of(Pattern::UINT);
pub const FLOAT: Want = Of(Pattern::FLOAT);
pub const FLOATS: Want = Of(Pattern::FLOAT.or_vector());
pub const NUMBERS: Want = Of(Pattern::NUMBER.or_vector());
/// Any scalar or vector.
pub const PLAIN: Want = Of(Pattern::INT.or(Pattern::ANY_FLOAT).or(Pattern::BOOL).or_vector());

pub const I32: Want = Of(Pattern::INT.bits(32));
pub const U32: Want = Of(Pattern::UINT.bits(32));
pub const F32: Want = Of(Pattern::FLOAT.bits(32));
pub const CONSTANT_I32: Want = Of(Pattern::INT.bits(32).constant());
pub const CONSTANT_BOOL: Want = Of(Pattern::BOOL.constant());
pub const VEC2: Want = Of(Pattern::FLOAT.bits(32).vector(2));
pub const VEC3: Want = Of(Pattern::FLOAT.bits(32).vector(3));
pub const VEC4: Want = Of(Pattern::FLOAT.bits(32).vector(4));
pub const IVEC2: Want = Of(Pattern::INT.bits(32).vector(2));
pub const UVEC4: Want = Of(Pattern::UINT.bits(32).vector(4));

/// Integers of the result's width and count, signed or not.
pub const LIKE_INTS: Want =
    Of(Pattern::INT.or_vector().or_cooperative().counted_as_result().as_wide_as(WidthOf::Result));
/// As many integers as the result has components.
pub const COUNTED_INTS: Want = Of(Pattern::INT.or_vector().counted_as_result());
pub const COUNTED_FLOATS: Want = Of(Pattern::FLOAT.or_vector().counted_as_result());
