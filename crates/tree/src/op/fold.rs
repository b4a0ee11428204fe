//! Folds calls of built-in functions. Floats are computed in `f64`, whatever their type.

use smallvec::{SmallVec, smallvec};

use crate::{NodeId, Op, Scalar, Type, Unit, Value};

type Reals = SmallVec<[f64; 4]>;
type Components = SmallVec<[Value; 4]>;

pub(super) enum Folding {
    Never,
    /// Of each component of one float argument.
    Real(fn(f64) -> f64),
    /// Of the components at one position in every argument. A scalar stands at every position.
    Each(fn(&[Value]) -> Option<Value>),
    /// A comparison of each pair of components.
    Test(fn(Value, Value) -> bool),
    /// Of whole float vectors.
    Whole(fn(&[Reals]) -> Reals),
    Any,
    All,
    /// The same bits in another type.
    Bits,
}

impl Unit {
    /// The components of a call's result, if the arguments are constants and `op` folds.
    pub(super) fn fold_call(&self, op: Op, arguments: &[NodeId], result: Type) -> Option<Components> {
        let constants: SmallVec<[&[Value]; 3]> =
            arguments.iter().map(|&it| self.constant(it)).collect::<Option<_>>()?;
        let (first, to) = (*constants.first()?, self.types.scalar_of(result)?);
        let len = constants.iter().map(|constant| constant.len()).max()?;
        if constants.iter().any(|constant| constant.len() != 1 && constant.len() != len) && op != Op::OuterProduct {
            return None;
        }
        let at = |index: usize| -> Components { constants.iter().map(|it| it[index.min(it.len() - 1)]).collect() };
        let folded: Components = match op.folding() {
            Folding::Never => return None,
            Folding::Real(rule) => first.iter().map(|value| Value::Float(rule(value.as_f64()))).collect(),
            Folding::Each(rule) => (0..len).map(|index| rule(&at(index))).collect::<Option<_>>()?,
            Folding::Test(rule) => (0..len).map(at).map(|pair| Value::Bool(rule(pair[0], pair[1]))).collect(),
            Folding::Whole(_) if !to.is_float() => return None,
            Folding::Whole(rule) => {
                let reals: SmallVec<[Reals; 3]> =
                    constants.iter().map(|constant| constant.iter().map(|it| it.as_f64()).collect()).collect();
                rule(&reals).into_iter().map(Value::Float).collect()
            }
            Folding::Any => smallvec![Value::Bool(first.iter().any(|value| value.as_bool()))],
            Folding::All => smallvec![Value::Bool(first.iter().all(|value| value.as_bool()))],
            Folding::Bits => {
                let from = self.types.scalar_of(self[arguments[0]].ty)?;
                first.iter().map(|&value| reinterpret(value, from, to)).collect::<Option<_>>()?
            }
        };
        // The sign of the NaN that hardware makes differs between hosts.
        let settle = |value: Value| match value {
            Value::Float(real) if real.is_nan() && !matches!(op.folding(), Folding::Bits) => Value::Float(f64::NAN),
            _ => value.convert(to),
        };
        (folded.len() == self.types.component_count(result) as usize).then(|| folded.into_iter().map(settle).collect())
    }
}

fn reinterpret(value: Value, from: Scalar, to: Scalar) -> Option<Value> {
    Some(match (from, to) {
        (Scalar::Float, _) => Value::wrapped((value.as_f64() as f32).to_bits().into(), to),
        (Scalar::Double, _) => Value::wrapped(value.as_f64().to_bits(), to),
        (_, Scalar::Float) => Value::Float(f32::from_bits(value.as_i64() as u32).into()),
        (_, Scalar::Double) => Value::Float(f64::from_bits(value.as_i64() as u64)),
        _ => return None,
    })
}

fn real(values: &[Value], rule: impl Fn(&[f64]) -> f64) -> Option<Value> {
    let reals: Reals = values.iter().map(|value| value.as_f64()).collect();
    matches!(values[0], Value::Float(_)).then(|| Value::Float(rule(&reals)))
}

pub(super) fn atan(values: &[Value]) -> Option<Value> {
    real(values, |it| if let [y, x] = *it { libm::atan2(y, x) } else { libm::atan(it[0]) })
}

pub(super) fn pow(values: &[Value]) -> Option<Value> {
    real(values, |it| libm::pow(it[0], it[1]))
}

pub(super) fn product(values: &[Value]) -> Option<Value> {
    real(values, |it| it[0] * it[1])
}

pub(super) fn modulo(values: &[Value]) -> Option<Value> {
    real(values, |it| it[0] - it[1] * libm::floor(it[0] / it[1]))
}

pub(super) fn step(values: &[Value]) -> Option<Value> {
    real(values, |it| if it[1] < it[0] { 0.0 } else { 1.0 })
}

pub(super) fn smooth_step(values: &[Value]) -> Option<Value> {
    real(values, |it| {
        let t = ((it[2] - it[0]) / (it[1] - it[0])).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    })
}

pub(super) fn mix(values: &[Value]) -> Option<Value> {
    real(values, |it| match values[2] {
        Value::Bool(second) => it[usize::from(second)],
        _ => it[0] * (1.0 - it[2]) + it[1] * it[2],
    })
}

pub(super) fn abs(values: &[Value]) -> Option<Value> {
    Some(match values[0] {
        Value::Float(value) => Value::Float(value.abs()),
        Value::Int(value) => Value::Int(value.wrapping_abs()),
        value => value,
    })
}

pub(super) fn sign(values: &[Value]) -> Option<Value> {
    let value = values[0].as_f64();
    Some(Value::Int(i64::from(value > 0.0) - i64::from(value < 0.0)))
}

pub(super) fn min(values: &[Value]) -> Option<Value> {
    Some(if values[1] < values[0] { values[1] } else { values[0] })
}

pub(super) fn max(values: &[Value]) -> Option<Value> {
    Some(if values[0] < values[1] { values[1] } else { values[0] })
}

pub(super) fn clamp(values: &[Value]) -> Option<Value> {
    min(&[max(values)?, values[2]])
}

pub(super) fn is_nan(values: &[Value]) -> Option<Value> {
    Some(Value::Bool(values[0].as_f64().is_nan()))
}

pub(super) fn is_infinite(values: &[Value]) -> Option<Value> {
    Some(Value::Bool(values[0].as_f64().is_infinite()))
}

pub(super) fn not(values: &[Value]) -> Option<Value> {
    Some(Value::Bool(!values[0].as_bool()))
}

fn inner(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}

fn combine(a: &[f64], b: &[f64], rule: impl Fn(f64, f64) -> f64) -> Reals {
    a.iter().zip(b).map(|(&a, &b)| rule(a, b)).collect()
}

pub(super) fn dot(vectors: &[Reals]) -> Reals {
    smallvec![inner(&vectors[0], &vectors[1])]
}

pub(super) fn length(vectors: &[Reals]) -> Reals {
    smallvec![libm::sqrt(inner(&vectors[0], &vectors[0]))]
}

pub(super) fn distance(vectors: &[Reals]) -> Reals {
    length(&[combine(&vectors[0], &vectors[1], |a, b| a - b)])
}

pub(super) fn normalize(vectors: &[Reals]) -> Reals {
    let length = length(vectors)[0];
    vectors[0].iter().map(|component| component / length).collect()
}

pub(super) fn cross(vectors: &[Reals]) -> Reals {
    let (a, b) = (&vectors[0], &vectors[1]);
    (0..3).map(|index| ((index + 1) % 3, (index + 2) % 3)).map(|(j, k)| a[j] * b[k] - a[k] * b[j]).collect()
}

pub(super) fn face_forward(vectors: &[Reals]) -> Reals {
    let faces = inner(&vectors[1], &vectors[2]) < 0.0;
    vectors[0].iter().map(|&component| if faces { component } else { -component }).collect()
}

pub(super) fn reflect(vectors: &[Reals]) -> Reals {
    let along = inner(&vectors[0], &vectors[1]);
    combine(&vectors[0], &vectors[1], |incident, normal| incident - 2.0 * along * normal)
}

pub(super) fn refract(vectors: &[Reals]) -> Reals {
    let (along, ratio) = (inner(&vectors[0], &vectors[1]), vectors[2][0]);
    let k = 1.0 - ratio * ratio * (1.0 - along * along);
    combine(&vectors[0], &vectors[1], |incident, normal| {
        if k < 0.0 { 0.0 } else { ratio * incident - (ratio * along + libm::sqrt(k)) * normal }
    })
}

pub(super) fn outer_product(vectors: &[Reals]) -> Reals {
    vectors[1].iter().flat_map(|column| vectors[0].iter().map(move |row| row * column)).collect()
}
