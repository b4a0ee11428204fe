//! The bits of floats narrower than 32 bits. Like glslang, we round constants toward zero.

use glasswing_tree::Scalar;

/// What the highest exponent of a format means.
#[derive(Clone, Copy, PartialEq)]
enum Top {
    /// Infinity and NaN, as in IEEE 754.
    Special,
    /// Numbers, but for the highest fraction, which is NaN.
    OneNan,
    Numbers,
}

pub(super) fn encode(value: f32, scalar: Scalar) -> u32 {
    let (exponent_bits, fraction_bits, top) = match scalar {
        Scalar::BFloat16 => (8, 7, Top::Special),
        Scalar::FloatE5M2 => (5, 2, Top::Special),
        Scalar::FloatE4M3 => (4, 3, Top::OneNan),
        Scalar::FloatE3M2 => (3, 2, Top::Numbers),
        Scalar::FloatE2M3 => (2, 3, Top::Numbers),
        Scalar::FloatE2M1 => (2, 1, Top::Numbers),
        Scalar::FloatUE8M0 => return if value < 0.0 { 0 } else { value.to_bits() >> 23 & 0xff },
        Scalar::FloatMxInt8 => return u32::from((value * 64.0).clamp(-127.0, 127.0) as i8 as u8),
        _ => (5, 10, Top::Special),
    };
    let all_ones = (1u32 << (exponent_bits + fraction_bits)) - 1;
    let infinity = all_ones >> fraction_bits << fraction_bits;
    let limit = match top {
        Top::Special => infinity,
        Top::OneNan | Top::Numbers => all_ones,
    };
    let magnitude = if value.is_nan() && top == Top::Special {
        infinity | 1 << (fraction_bits - 1)
    } else {
        truncated(value.abs(), exponent_bits, fraction_bits).min(limit)
    };
    u32::from(value.is_sign_negative()) << (exponent_bits + fraction_bits) | magnitude
}

/// The exponent and fraction of a positive number, as if the exponent had no upper limit.
fn truncated(value: f32, exponent_bits: u32, fraction_bits: u32) -> u32 {
    let bits = f64::from(value).to_bits();
    let exponent = (bits >> 52) as i32 - 1023 + ((1 << (exponent_bits - 1)) - 1);
    let significand = bits & ((1 << 52) - 1) | 1 << 52;
    let shift = 52 - fraction_bits + (1 - exponent).max(0) as u32;
    (((exponent.max(1) - 1) as u32) << fraction_bits) + significand.checked_shr(shift).unwrap_or(0) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_round_toward_zero_and_overflow_to_infinity() {
        let cases = [(0.0, 0), (1.0009, 0x3c00), (-2.0, 0xc000), (65535.0, 0x7bff), (1e9, 0x7c00), (6e-8, 1)];
        for (value, bits) in cases {
            assert_eq!(encode(value, Scalar::Float16), bits, "{value}");
        }
    }

    #[test]
    fn each_format_has_its_own_one() {
        use Scalar::*;
        let ones = [(BFloat16, 0x3f80), (FloatE5M2, 0x3c), (FloatE4M3, 0x38), (FloatE3M2, 0xc), (FloatE2M3, 8)];
        for (scalar, bits) in ones.into_iter().chain([(FloatE2M1, 2), (FloatUE8M0, 127), (FloatMxInt8, 64)]) {
            assert_eq!(encode(1.0, scalar), bits, "{scalar:?}");
        }
    }
}
