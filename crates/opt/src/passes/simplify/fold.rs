//! Computes an instruction whose operands are constants.
//!
//! What SPIR-V leaves undefined is not folded, nor is a float that is infinite, NaN or subnormal: the device decides.

use glasswing_spirv::{Glsl, Id, Op};
use smallvec::SmallVec;

use super::rules::Code;
use crate::ir::{FloatRules, Ir, Lanes, Scalar};

/// The constant that `code` gives for `arguments`, as a value of type `ty`.
pub fn fold(ir: &mut Ir, code: Code, ty: Id, arguments: &[Id]) -> Option<Id> {
    if !arguments.iter().all(|&argument| ir.is_constant(argument)) {
        return None;
    }
    let values: SmallVec<[Lanes; 3]> = arguments.iter().map(|&argument| ir.lanes(argument)).collect::<Option<_>>()?;
    let (from, to) = (ir.scalar(ir.type_of(*arguments.first()?))?, ir.scalar(ty)?);
    let has_float = [from, to].iter().any(|scalar| matches!(scalar, Scalar::Float { .. }));
    if values.len() > 3 || (has_float && ir.float_rules == FloatRules::Untouched) {
        return None;
    }
    let len = ir.vector_len(ty).unwrap_or(1) as usize;
    let lanes = match across_lanes(code, from, to, &values) {
        Some(lanes) => lanes,
        None if values.iter().any(|value| value.len() != len && value.len() != 1) => return None,
        None => {
            let lane = |at: usize, argument: usize| values.get(argument).map_or(0, |value| value[at % value.len()]);
            (0..len)
                .map(|at| lanewise(code, from, to, [lane(at, 0), lane(at, 1), lane(at, 2)]))
                .collect::<Option<_>>()?
        }
    };
    ir.constant(ty, &lanes)
}

fn to_float(scalar: Scalar, bits: u64) -> Option<f64> {
    let (value, is_normal) = match scalar {
        Scalar::Float { width: 32 } => (f32::from_bits(bits as u32).into(), f32::from_bits(bits as u32).is_normal()),
        Scalar::Float { width: 64 } => (f64::from_bits(bits), f64::from_bits(bits).is_normal()),
        _ => return None,
    };
    (is_normal || value == 0.0).then_some(value)
}

fn from_float(scalar: Scalar, value: f64) -> Option<u64> {
    let bits = if scalar.width() == 32 { (value as f32).to_bits().into() } else { value.to_bits() };
    to_float(scalar, bits).map(|_| bits)
}

/// The operations in which a component of the result depends on several of an operand.
fn across_lanes(code: Code, scalar: Scalar, to: Scalar, values: &[Lanes]) -> Option<Lanes> {
    let floats =
        |at: usize| values.get(at)?.iter().map(|&bits| to_float(scalar, bits)).collect::<Option<SmallVec<[f64; 4]>>>();
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let results: SmallVec<[f64; 4]> = match code {
        Code::Core(Op::Bitcast) if scalar.width() != to.width() => {
            return Some(regroup(&values[0], scalar.width(), to.width()));
        }
        Code::Core(Op::Any) => return Some([values[0].contains(&1).into()].into_iter().collect()),
        Code::Core(Op::All) => return Some([(!values[0].contains(&0)).into()].into_iter().collect()),
        Code::Core(Op::Dot) => [dot(&floats(0)?, &floats(1)?)].into_iter().collect(),
        Code::Glsl(Glsl::Length) => floats(0).map(|a| [dot(&a, &a).sqrt()].into_iter().collect())?,
        Code::Glsl(Glsl::Normalize) => floats(0).map(|a| a.iter().map(|x| x / dot(&a, &a).sqrt()).collect())?,
        _ => return None,
    };
    results.into_iter().map(|value| from_float(scalar, value)).collect()
}

/// The same bits as components of another width, the lowest first.
fn regroup(lanes: &[u64], from: u32, to: u32) -> Lanes {
    if from > to {
        lanes.iter().flat_map(|&lane| (0..from / to).map(move |at| lane >> (at * to))).collect()
    } else {
        let join = |parts: &[u64]| parts.iter().rev().fold(0, |high, &part| high << from | part);
        lanes.chunks((to / from) as usize).map(join).collect()
    }
}

/// One component. `from` is the type of the first operand, and `to` that of the result.
fn lanewise(code: Code, from: Scalar, to: Scalar, bits: [u64; 3]) -> Option<u64> {
    match (code, from) {
        (Code::Core(Op::Bitcast), _) => Some(bits[0]),
        (Code::Core(Op::Select), _) => Some(if bits[0] != 0 { bits[1] } else { bits[2] }),
        (Code::Core(op), Scalar::Bool | Scalar::Int { .. }) => integer(op, from, to, bits[0], bits[1]),
        (Code::Glsl(op), Scalar::Bool | Scalar::Int { .. }) => glsl_integer(op, from, bits),
        (Code::Core(op), Scalar::Float { .. }) => float(op, to, to_float(from, bits[0])?, to_float(from, bits[1])?),
        (Code::Glsl(op), Scalar::Float { .. }) => {
            let [a, b, c] = bits.map(|bits| to_float(from, bits));
            from_float(to, glsl_float(op, a?, b?, c?)?)
        }
    }
}

fn integer(op: Op, from: Scalar, to: Scalar, a: u64, b: u64) -> Option<u64> {
    let (signed_a, signed_b) = (from.sign_extend(a), from.sign_extend(b));
    let shift = || (b < from.width().into()).then_some(b as u32);
    let is_lowest = a == 1 << (from.width() - 1);
    let remainder = || if is_lowest && signed_b == -1 { None } else { signed_a.checked_rem(signed_b) };
    Some(match op {
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::SNegate => a.wrapping_neg(),
        Op::UDiv => a.checked_div(b)?,
        Op::UMod => a.checked_rem(b)?,
        Op::SDiv => remainder().map(|_| (signed_a / signed_b) as u64)?,
        Op::SRem => remainder()? as u64,
        Op::SMod => remainder()
            .map(|rest| if rest != 0 && (rest < 0) != (signed_b < 0) { rest + signed_b } else { rest })?
            as u64,
        Op::Not | Op::LogicalNot => !a,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseXor => a ^ b,
        Op::ShiftLeftLogical => a << shift()?,
        Op::ShiftRightLogical => a >> shift()?,
        Op::ShiftRightArithmetic => (signed_a >> shift()?) as u64,
        Op::BitCount => a.count_ones().into(),
        Op::BitReverse => a.reverse_bits() >> (64 - from.width()),
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (signed_a < signed_b).into(),
        Op::SLessThanEqual => (signed_a <= signed_b).into(),
        Op::SGreaterThan => (signed_a > signed_b).into(),
        Op::SGreaterThanEqual => (signed_a >= signed_b).into(),
        Op::UConvert => a,
        Op::SConvert => signed_a as u64,
        // Going through `f64` would round twice.
        Op::ConvertUToF if to.width() == 32 => from_float(to, (a as f32).into())?,
        Op::ConvertSToF if to.width() == 32 => from_float(to, (signed_a as f32).into())?,
        Op::ConvertUToF => from_float(to, a as f64)?,
        Op::ConvertSToF => from_float(to, signed_a as f64)?,
        _ => return None,
    })
}

fn glsl_integer(op: Glsl, scalar: Scalar, bits: [u64; 3]) -> Option<u64> {
    let ([a, b, c], [signed_a, signed_b, signed_c]) = (bits, bits.map(|bits| scalar.sign_extend(bits)));
    let highest_bit = |bits: u64| bits.checked_ilog2().map_or(u64::MAX, u64::from);
    Some(match op {
        Glsl::SAbs => signed_a.unsigned_abs(),
        Glsl::SSign => signed_a.signum() as u64,
        Glsl::UMin => a.min(b),
        Glsl::UMax => a.max(b),
        Glsl::SMin => signed_a.min(signed_b) as u64,
        Glsl::SMax => signed_a.max(signed_b) as u64,
        Glsl::UClamp if b <= c => a.clamp(b, c),
        Glsl::SClamp if signed_b <= signed_c => signed_a.clamp(signed_b, signed_c) as u64,
        Glsl::FindUMsb => highest_bit(a),
        Glsl::FindSMsb => highest_bit(signed_a.max(!signed_a) as u64),
        Glsl::FindILsb => highest_bit(a & a.wrapping_neg()),
        _ => return None,
    })
}

/// No operand is NaN here, so ordered and unordered comparisons agree.
fn float(op: Op, to: Scalar, a: f64, b: f64) -> Option<u64> {
    let half_range = (1u64 << (to.width() - 1)) as f64;
    match op {
        Op::FAdd => from_float(to, a + b),
        Op::FSub => from_float(to, a - b),
        Op::FMul | Op::VectorTimesScalar => from_float(to, a * b),
        Op::FDiv => from_float(to, a / b),
        Op::FNegate => from_float(to, -a),
        Op::FConvert => from_float(to, a),
        Op::FRem => from_float(to, libm::fmod(a, b)),
        Op::FMod => from_float(to, a - b * (a / b).floor()),
        Op::ConvertFToS => (-half_range..half_range).contains(&a.trunc()).then_some(a as i64 as u64),
        Op::ConvertFToU => (0.0..2.0 * half_range).contains(&a.trunc()).then_some(a as u64),
        Op::IsNan | Op::IsInf => Some(0),
        Op::FOrdEqual | Op::FUnordEqual => Some((a == b).into()),
        Op::FOrdNotEqual | Op::FUnordNotEqual => Some((a != b).into()),
        Op::FOrdLessThan | Op::FUnordLessThan => Some((a < b).into()),
        Op::FOrdLessThanEqual | Op::FUnordLessThanEqual => Some((a <= b).into()),
        Op::FOrdGreaterThan | Op::FUnordGreaterThan => Some((a > b).into()),
        Op::FOrdGreaterThanEqual | Op::FUnordGreaterThanEqual => Some((a >= b).into()),
        _ => None,
    }
}

fn glsl_float(op: Glsl, a: f64, b: f64, c: f64) -> Option<f64> {
    Some(match op {
        Glsl::FAbs => a.abs(),
        Glsl::FSign => f64::from(i8::from(a > 0.0) - i8::from(a < 0.0)),
        Glsl::Floor => a.floor(),
        Glsl::Ceil => a.ceil(),
        Glsl::Trunc => a.trunc(),
        Glsl::RoundEven => a.round_ties_even(),
        Glsl::Round if a.fract().abs() != 0.5 => a.round(),
        Glsl::Fract => a - a.floor(),
        Glsl::Radians => a.to_radians(),
        Glsl::Degrees => a.to_degrees(),
        Glsl::Sin => libm::sin(a),
        Glsl::Cos => libm::cos(a),
        Glsl::Tan => libm::tan(a),
        Glsl::Asin => libm::asin(a),
        Glsl::Acos => libm::acos(a),
        Glsl::Atan => libm::atan(a),
        Glsl::Atan2 if a != 0.0 || b != 0.0 => libm::atan2(a, b),
        Glsl::Pow if a > 0.0 => libm::pow(a, b),
        Glsl::Exp => libm::exp(a),
        Glsl::Exp2 => libm::exp2(a),
        Glsl::Log => libm::log(a),
        Glsl::Log2 => libm::log2(a),
        Glsl::Sqrt => a.sqrt(),
        Glsl::InverseSqrt => 1.0 / a.sqrt(),
        Glsl::FMin | Glsl::NMin => {
            if b < a {
                b
            } else {
                a
            }
        }
        Glsl::FMax | Glsl::NMax => {
            if a < b {
                b
            } else {
                a
            }
        }
        Glsl::FClamp | Glsl::NClamp if b <= c => a.clamp(b, c),
        Glsl::FMix => a * (1.0 - c) + b * c,
        Glsl::Step => f64::from(b >= a),
        _ => return None,
    })
}
