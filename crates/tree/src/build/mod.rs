//! Builds typed expressions, as methods of [`Unit`](crate::Unit): it picks result types, inserts conversions,
//! folds constants and propagates precision.
//!
//! Nothing here reports an error. A method gives `None` when its operands do not fit, and the front end says why.

mod access;
mod construct;
mod convert;
mod fold;
mod operators;
mod precise;
mod precision;

pub use convert::{common_scalar, converts_implicitly, has_arithmetic, has_explicit_types};
