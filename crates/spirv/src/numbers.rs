//! Literal numbers as text, both ways.

use crate::{FPEncoding, Op};

/// The type of a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberType {
    Integer {
        width: u32,
        is_signed: bool,
    },
    Float(FloatFormat),
    /// A power of two, stored as its exponent plus 127.
    PowerOfTwo,
    /// A signed byte that counts 64ths.
    Fixed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatFormat {
    exponent_bits: u32,
    fraction_bits: u32,
    /// The bits of the largest finite value.
    largest: u64,
}

const fn ieee(exponent_bits: u32, fraction_bits: u32) -> FloatFormat {
    FloatFormat { exponent_bits, fraction_bits, largest: (((1 << exponent_bits) - 1) << fraction_bits) - 1 }
}

const fn finite(exponent_bits: u32, fraction_bits: u32, largest: u64) -> FloatFormat {
    FloatFormat { exponent_bits, fraction_bits, largest }
}

const SINGLE: FloatFormat = ieee(8, 23);
const DOUBLE: FloatFormat = ieee(11, 52);
const FIXED_ONE: f64 = 64.0;
const POWER_BIAS: i64 = 127;

/// How many digits a decimal float is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Digits {
    /// The fewest that read back exactly.
    Shortest,
    /// As C's `%.9g` and `%.17g`.
    Fixed,
}

impl NumberType {
    pub const WORD: Self = Self::Integer { width: 32, is_signed: false };
    pub const SINGLE: Self = Self::Float(SINGLE);

    /// The type that an instruction declares, given its first two operands.
    pub fn declared_by(op: Op, width: u32, second: Option<u32>) -> Option<Self> {
        Some(match (op, second.map(FPEncoding), width) {
            (Op::TypeInt, _, 1..=64) => Self::Integer { width, is_signed: second != Some(0) },
            (Op::TypeFloat, None, 16) => Self::Float(ieee(5, 10)),
            (Op::TypeFloat, None, 32) => Self::SINGLE,
            (Op::TypeFloat, None, 64) => Self::Float(DOUBLE),
            (Op::TypeFloat, Some(FPEncoding::BFloat16KHR), 16) => Self::Float(ieee(8, 7)),
            (Op::TypeFloat, Some(FPEncoding::Float8E5M2EXT), 8) => Self::Float(ieee(5, 2)),
            (Op::TypeFloat, Some(FPEncoding::Float8E4M3EXT), 8) => Self::Float(finite(4, 3, 0x7e)),
            (Op::TypeFloat, Some(FPEncoding::Float6E2M3EXT), 6) => Self::Float(finite(2, 3, 0x1f)),
            (Op::TypeFloat, Some(FPEncoding::Float6E3M2EXT), 6) => Self::Float(finite(3, 2, 0x1f)),
            (Op::TypeFloat, Some(FPEncoding::Float4E2M1EXT), 4) => Self::Float(finite(2, 1, 0x7)),
            (Op::TypeFloat, Some(FPEncoding::Float8UnsignedE8M0EXT), 8) => Self::PowerOfTwo,
            (Op::TypeFloat, Some(FPEncoding::MXInt8EXT), 8) => Self::Fixed,
            _ => return None,
        })
    }

    fn width(self) -> u32 {
        match self {
            Self::Integer { width, .. } => width,
            Self::Float(format) => 1 + format.exponent_bits + format.fraction_bits,
            Self::PowerOfTwo | Self::Fixed => 8,
        }
    }

    pub fn words(self) -> usize {
        self.width().div_ceil(32) as usize
    }

    /// The text of a literal, unless it has none that reads back exactly.
    pub fn spell(self, words: &[u32], digits: Digits) -> Option<String> {
        let bits = words.iter().rev().fold(0u64, |value, &word| value << 32 | u64::from(word));
        let unused = 64 - self.width();
        let signed = (bits as i64) << unused >> unused;
        let is_clean = match self {
            Self::Integer { is_signed: true, width } => width > 32 || u64::from(signed as u32) == bits,
            _ => bits << unused >> unused == bits,
        };
        if !is_clean || words.len() != self.words() {
            return None;
        }
        match self {
            Self::Integer { is_signed: true, width } => {
                (width <= 32 || signed as u64 == bits).then(|| signed.to_string())
            }
            Self::Integer { .. } => Some(bits.to_string()),
            Self::Float(format) => Some(format.decimal(bits, digits).unwrap_or_else(|| format.hexadecimal(bits))),
            Self::PowerOfTwo => (bits != 0xff).then(|| format!("0x1p{:+}", bits as i64 - POWER_BIAS)),
            Self::Fixed => Some(DOUBLE.hexadecimal((signed as f64 / FIXED_ONE).to_bits())),
        }
    }

    /// The bits of a literal, the first word lowest. An error is a message.
    pub fn parse(self, text: &str) -> Result<u64, String> {
        let exact = || DOUBLE.parse(text).map(f64::from_bits);
        let bits = match self {
            Self::Integer { width, is_signed } => return parse_integer(text, width, is_signed),
            Self::Float(format) => format.parse(text),
            Self::PowerOfTwo => exact().and_then(Real::of).and_then(|real| {
                let stored = real.exponent + 63 + POWER_BIAS;
                (!real.is_negative && real.mantissa == 1 << 63 && (0..0xff).contains(&stored)).then_some(stored as u64)
            }),
            Self::Fixed => exact()
                .map(|value| value * FIXED_ONE)
                .and_then(|count| (f64::from(count as i8) == count).then_some(u64::from(count as i8 as u8))),
        };
        bits.ok_or_else(|| format!("this is not a value of a {}-bit float type", self.width()))
    }
}

fn without_sign(text: &str) -> (bool, &str) {
    text.strip_prefix('-').map_or((false, text.strip_prefix('+').unwrap_or(text)), |rest| (true, rest))
}

fn without_hex_prefix(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

/// As in C, `0x` starts a hexadecimal number and `0` an octal one. A hexadecimal one may set the sign bit.
fn parse_integer(text: &str, width: u32, is_signed: bool) -> Result<u64, String> {
    let (is_negative, unsigned) = without_sign(text);
    let (radix, digits) =
        without_hex_prefix(unsigned).map_or((if unsigned.starts_with('0') { 8 } else { 10 }, unsigned), |it| (16, it));
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err("expected an integer".into());
    }
    let limit = match (is_signed, is_negative) {
        (false, true) => return Err("an unsigned integer cannot be negative".into()),
        (true, true) => 1 << (width - 1),
        (true, false) if radix != 16 => (1 << (width - 1)) - 1,
        _ => u64::MAX >> (64 - width),
    };
    let sign = if is_signed { "signed" } else { "unsigned" };
    let magnitude = u64::from_str_radix(digits, radix).ok().filter(|&magnitude| magnitude <= limit);
    let magnitude = magnitude.ok_or_else(|| format!("this does not fit in a {sign} integer of {width} bits"))?;
    let value = if is_negative { magnitude.wrapping_neg() } else { magnitude };
    Ok(if is_signed { ((value as i64) << (64 - width) >> (64 - width)) as u64 } else { value })
}

/// `mantissa` times two to the `exponent`. The mantissa is 0, or has its highest bit set.
#[derive(Clone, Copy)]
struct Real {
    is_negative: bool,
    mantissa: u64,
    exponent: i64,
}

impl Real {
    fn new(is_negative: bool, mantissa: u64, exponent: i64) -> Self {
        let shift = mantissa.leading_zeros() % 64;
        Self { is_negative, mantissa: mantissa << shift, exponent: exponent - i64::from(shift) }
    }

    fn of(value: f64) -> Option<Self> {
        value.is_finite().then(|| DOUBLE.decode(value.to_bits()))
    }

    /// `digits` is what follows `0x`, such as `1.8p-3`.
    fn from_hexadecimal(is_negative: bool, digits: &str) -> Option<Self> {
        let (digits, exponent) = digits.split_once(['p', 'P'])?;
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let (mut mantissa, mut exponent) = (0u64, i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64);
        for digit in whole.chars().chain(fraction.chars()) {
            let digit = u64::from(digit.to_digit(16)?);
            if mantissa >> 60 == 0 { mantissa = mantissa << 4 | digit } else { exponent += 4 }
        }
        (whole.len() + fraction.len() > 0).then(|| Self::new(is_negative, mantissa, exponent))
    }
}

impl FloatFormat {
    fn bias(self) -> i64 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    fn sign_bit(self) -> u64 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    /// Infinities and NaNs come out as numbers with the exponent one past the largest, which is how text spells them.
    fn decode(self, bits: u64) -> Real {
        let one = 1 << self.fraction_bits;
        let (stored, fraction) = ((bits & (self.sign_bit() - 1)) >> self.fraction_bits, bits & (one - 1));
        let mantissa = if stored == 0 { fraction } else { one | fraction };
        Real::new(
            bits & self.sign_bit() != 0,
            mantissa,
            stored.max(1) as i64 - self.bias() - i64::from(self.fraction_bits),
        )
    }

    /// The bits apart from the sign, rounded towards zero as spirv-as does. `None` if the exponent is too large.
    fn encode(self, real: Real) -> Option<u64> {
        let stored = real.exponent + 63 + self.bias();
        if real.mantissa == 0 {
            return Some(0);
        }
        let shift = i64::from(63 - self.fraction_bits) + (1 - stored).max(0);
        let mantissa = if shift < 64 { real.mantissa >> shift } else { 0 };
        (stored < 1 << self.exponent_bits).then(|| (((stored - 1).max(0) as u64) << self.fraction_bits) + mantissa)
    }

    fn parse(self, text: &str) -> Option<u64> {
        let (is_negative, unsigned) = without_sign(text);
        let magnitude = if let Some(digits) = without_hex_prefix(unsigned) {
            self.encode(Real::from_hexadecimal(is_negative, digits)?)
                .unwrap_or((self.largest + 1).min(self.sign_bit() - 1))
        } else {
            let is_number = unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.');
            let value = if self == DOUBLE { unsigned.parse().ok()? } else { f64::from(unsigned.parse::<f32>().ok()?) };
            let is_in_range =
                |&bits: &u64| bits <= self.largest && (self.exponent_bits > 4 || value <= self.value_of_largest());
            self.encode(Real::of(value).filter(|_| is_number)?).filter(is_in_range)?
        };
        Some(magnitude | if is_negative { self.sign_bit() } else { 0 })
    }

    fn value_of_largest(self) -> f64 {
        f64::from_bits(DOUBLE.encode(self.decode(self.largest)).unwrap_or(0))
    }

    /// Only zeros and normal singles and doubles are spelt in decimal.
    fn decimal(self, bits: u64, digits: Digits) -> Option<String> {
        let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
        let (value, shortest, precision) = match self {
            SINGLE if single.is_normal() || single == 0.0 => (f64::from(single), format!("{single:?}"), 9),
            DOUBLE if double.is_normal() || double == 0.0 => (double, format!("{double:?}"), 17),
            _ => return None,
        };
        Some(if digits == Digits::Shortest {
            shortest.trim_end_matches(".0").into()
        } else {
            general(value, precision)
        })
    }

    fn hexadecimal(self, bits: u64) -> String {
        let real = self.decode(bits);
        let sign = if real.is_negative { "-" } else { "" };
        if real.mantissa == 0 {
            return format!("{sign}0x0p+0");
        }
        let fraction = format!(".{:016x}", real.mantissa << 1);
        format!("{sign}0x1{}p{:+}", fraction.trim_end_matches('0').trim_end_matches('.'), real.exponent + 63)
    }
}

/// C's `%g` with this many digits.
fn general(value: f64, precision: usize) -> String {
    let trimmed = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    let scientific = format!("{value:.0$e}", precision - 1);
    let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
    match exponent.parse::<i32>().unwrap_or(0) {
        exponent if (-4..precision as i32).contains(&exponent) => {
            trimmed(&format!("{value:.0$}", (precision as i32 - 1 - exponent) as usize))
        }
        exponent => format!("{}e{exponent:+03}", trimmed(digits)),
    }
}
