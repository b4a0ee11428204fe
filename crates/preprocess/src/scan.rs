//! Finds the one token at the start of some bytes. It knows nothing of lines, comments or macros.

use glasswing_lang::Language;

use crate::token::Internal;
use crate::{FloatSuffix, IntSuffix, TokenKind};

static IS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

#[inline]
pub(crate) fn is_word(byte: u8) -> bool {
    IS_WORD[usize::from(byte)]
}

#[inline]
pub(crate) fn word_length(bytes: &[u8]) -> usize {
    bytes.iter().position(|&byte| !is_word(byte)).unwrap_or(bytes.len())
}

#[inline]
pub(crate) const fn byte_at(bytes: &[u8], index: usize) -> u8 {
    if index < bytes.len() { bytes[index] } else { 0 }
}

#[inline]
pub(crate) fn starts_number(bytes: &[u8]) -> bool {
    matches!(bytes, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..])
}

/// Each operator, longest first among those that start alike.
macro_rules! operators {
    ($($text:literal [$($byte:literal)+] $kind:ident $(($inner:path))?,)*) => {
        #[inline(always)]
        pub(crate) const fn operator(bytes: &[u8]) -> Option<(TokenKind, usize)> {
            match [byte_at(bytes, 0), byte_at(bytes, 1), byte_at(bytes, 2)].as_slice() {
                $([$($byte,)+ ..] => Some((TokenKind::$kind $(($inner))?, $text.len())),)*
                _ => None,
            }
        }

        impl TokenKind {
            /// The text of an operator or a punctuation mark.
            pub fn punctuation(self) -> Option<&'static str> {
                match self {
                    $(TokenKind::$kind $(($inner))? => Some($text),)*
                    _ => None,
                }
            }
        }
    };
}

operators! {
    "(" [b'('] LeftParen,
    ")" [b')'] RightParen,
    "[" [b'['] LeftBracket,
    "]" [b']'] RightBracket,
    "{" [b'{'] LeftBrace,
    "}" [b'}'] RightBrace,
    "..." [b'.' b'.' b'.'] Ellipsis,
    "." [b'.'] Dot,
    "," [b','] Comma,
    "::" [b':' b':'] ColonColon,
    ":" [b':'] Colon,
    ";" [b';'] Semicolon,
    "?" [b'?'] Question,
    "~" [b'~'] Tilde,
    "++" [b'+' b'+'] PlusPlus,
    "+=" [b'+' b'='] PlusEqual,
    "+" [b'+'] Plus,
    "--" [b'-' b'-'] MinusMinus,
    "-=" [b'-' b'='] MinusEqual,
    "-" [b'-'] Minus,
    "*=" [b'*' b'='] StarEqual,
    "*" [b'*'] Star,
    "/=" [b'/' b'='] SlashEqual,
    "/" [b'/'] Slash,
    "%=" [b'%' b'='] PercentEqual,
    "%" [b'%'] Percent,
    "!=" [b'!' b'='] BangEqual,
    "!" [b'!'] Bang,
    "<<=" [b'<' b'<' b'='] ShiftLeftEqual,
    "<<" [b'<' b'<'] ShiftLeft,
    "<=" [b'<' b'='] LessEqual,
    "<" [b'<'] Less,
    ">>=" [b'>' b'>' b'='] ShiftRightEqual,
    ">>" [b'>' b'>'] ShiftRight,
    ">=" [b'>' b'='] GreaterEqual,
    ">" [b'>'] Greater,
    "==" [b'=' b'='] EqualEqual,
    "=" [b'='] Equal,
    "&&" [b'&' b'&'] AndAnd,
    "&=" [b'&' b'='] AmpersandEqual,
    "&" [b'&'] Ampersand,
    "||" [b'|' b'|'] OrOr,
    "|=" [b'|' b'='] BarEqual,
    "|" [b'|'] Bar,
    "^^" [b'^' b'^'] XorXor,
    "^=" [b'^' b'='] CaretEqual,
    "^" [b'^'] Caret,
    "##" [b'#' b'#'] Internal(Internal::HashHash),
    "#" [b'#'] Internal(Internal::Hash),
}

pub(crate) struct Number {
    pub kind: TokenKind,
    pub value: u64,
    pub length: usize,
    pub problem: Option<&'static str>,
}

fn digits_end(bytes: &[u8], start: usize) -> usize {
    start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// Letters that make no suffix are left for the next token.
pub(crate) fn number(text: &str, language: Language) -> Number {
    let (bytes, is_hlsl) = (text.as_bytes(), language == Language::Hlsl);
    if matches!(bytes, [b'0', b'x' | b'X', ..]) {
        let end = 2 + bytes[2..].iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
        return is_hlsl
            .then(|| hexadecimal_float(text, end))
            .flatten()
            .unwrap_or_else(|| integer(bytes, 2, end, 16, language));
    }
    if is_hlsl && matches!(bytes, [b'0', b'b' | b'B', b'0' | b'1', ..]) {
        return integer(bytes, 2, digits_end(bytes, 2), 2, language);
    }
    let end = digits_end(bytes, 0);
    match byte_at(bytes, end) {
        // HLSL's `1.xxx` is a swizzle of an integer.
        b'.' if is_hlsl && matches!(byte_at(bytes, end + 1), b'x' | b'r') => integer(bytes, 0, end, 10, language),
        b'.' | b'e' | b'E' | b'f' | b'F' | b'h' | b'H' => float(text, end, language),
        _ => integer(bytes, 0, end, if bytes[0] == b'0' { 8 } else { 10 }, language),
    }
}

fn integer(bytes: &[u8], start: usize, end: usize, radix: u32, language: Language) -> Number {
    let is_hlsl = language == Language::Hlsl;
    let lower = |index| byte_at(bytes, index).to_ascii_lowercase();
    let unsigned = lower(end) == b'u';
    let is_long = lower(end + usize::from(unsigned)) == b'l';
    let mut length = end + usize::from(unsigned);
    let (suffix, largest) = match (unsigned, lower(length)) {
        (false, b'l') => (IntSuffix::Long, u64::MAX),
        (true, b'l') => (IntSuffix::UnsignedLong, u64::MAX),
        (false, b's') if !is_hlsl => (IntSuffix::Short, u16::MAX.into()),
        (true, b's') if !is_hlsl => (IntSuffix::UnsignedShort, u16::MAX.into()),
        (false, _) => (IntSuffix::None, u32::MAX.into()),
        (true, _) => (IntSuffix::Unsigned, u32::MAX.into()),
    };
    length += usize::from(largest != u32::MAX.into());
    let suffix = if is_hlsl && is_long { long_suffix(bytes, unsigned, &mut length) } else { suffix };

    let mut problem = (start == end).then_some("a hexadecimal number needs a digit after `0x`");
    let mut value = 0u64;
    for &byte in &bytes[start..end] {
        let Some(digit) = char::from(byte).to_digit(radix) else {
            problem = Some(match radix {
                8 => "a number that starts with 0 is octal, so its digits go up to 7",
                _ => "a binary number has only the digits 0 and 1",
            });
            break;
        };
        match value.checked_mul(radix.into()).and_then(|value| value.checked_add(digit.into())) {
            Some(next) if next <= largest || is_hlsl => value = next,
            _ => (value, problem) = (largest, Some("this number is too large for its type")),
        }
    }
    // In HLSL, a number takes 64 bits if it needs them.
    let suffix = match suffix {
        IntSuffix::None if value > largest => IntSuffix::Long,
        IntSuffix::Unsigned if value > largest => IntSuffix::UnsignedLong,
        _ => suffix,
    };
    Number { kind: TokenKind::Int(suffix), value, length, problem }
}

/// After its first `l`, HLSL's suffix may have a second, and then its `u`.
fn long_suffix(bytes: &[u8], mut unsigned: bool, length: &mut usize) -> IntSuffix {
    let mut eat = |letter| {
        let is_there = byte_at(bytes, *length).to_ascii_lowercase() == letter;
        *length += usize::from(is_there);
        is_there
    };
    let is_doubled = eat(b'l');
    unsigned = unsigned || eat(b'u');
    match (unsigned, is_doubled) {
        (false, false) => IntSuffix::Long,
        (true, false) => IntSuffix::UnsignedLong,
        (false, true) => IntSuffix::LongLong,
        (true, true) => IntSuffix::UnsignedLongLong,
    }
}

/// `0x1.8p3`, whose whole part ends at `whole_end`. `None` without the exponent.
fn hexadecimal_float(text: &str, whole_end: usize) -> Option<Number> {
    let bytes = text.as_bytes();
    let start = whole_end + usize::from(byte_at(bytes, whole_end) == b'.');
    let fraction = bytes[start..].iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
    let exponent = text[start + fraction..].strip_prefix(['p', 'P'])?;
    let length = digits_end(exponent.as_bytes(), usize::from(exponent.starts_with(['+', '-'])));
    let digits = text[2..start + fraction].chars().filter_map(|digit| digit.to_digit(16));
    let mantissa = digits.fold(0.0, |sum, digit| sum * 16.0 + f64::from(digit));
    let power = exponent[..length].parse::<i32>().ok()?.saturating_sub(4 * fraction as i32);
    let end = start + fraction + 1 + length;
    let suffix = match byte_at(bytes, end).to_ascii_lowercase() {
        b'f' => FloatSuffix::Float,
        b'h' => FloatSuffix::Half,
        b'l' => FloatSuffix::Double,
        _ => FloatSuffix::None,
    };
    let (value, length) = (mantissa * 2f64.powi(power), end + usize::from(suffix != FloatSuffix::None));
    Some(Number { kind: TokenKind::Float(suffix), value: value.to_bits(), length, problem: None })
}

fn float(text: &str, whole_end: usize, language: Language) -> Number {
    let is_hlsl = language == Language::Hlsl;
    let bytes = text.as_bytes();
    let lower = |index| byte_at(bytes, index).to_ascii_lowercase();
    if is_hlsl && text.starts_with("1.#INF") {
        let kind = TokenKind::Float(FloatSuffix::None);
        return Number { kind, value: f64::INFINITY.to_bits(), length: "1.#INF".len(), problem: None };
    }
    let mut end = if bytes[whole_end] == b'.' { digits_end(bytes, whole_end + 1) } else { whole_end };
    let mut problem = None;
    if lower(end) == b'e' {
        let digits = end + 1 + usize::from(matches!(lower(end + 1), b'+' | b'-'));
        end = digits_end(bytes, digits);
        if end == digits {
            problem = Some("an exponent needs digits");
        }
    } else if end == whole_end {
        problem = Some("a floating-point number needs a decimal point or an exponent");
    }
    let (suffix, suffix_length) = match (lower(end), lower(end + 1)) {
        (b'f', b'e' | b'u' | b'm') => {
            let is_written =
                |suffix: &FloatSuffix| suffix.text().bytes().zip(end..).all(|(byte, at)| lower(at) == byte);
            let suffix = FloatSuffix::MICROSCALING.into_iter().find(is_written).unwrap_or(FloatSuffix::Float);
            (suffix, suffix.text().len())
        }
        (b'f', _) => (FloatSuffix::Float, 1),
        (b'l', b'f') => (FloatSuffix::Double, 2),
        (b'h', b'f') => (FloatSuffix::Half, 2),
        (b'l', _) if is_hlsl => (FloatSuffix::Double, 1),
        (b'h', _) if is_hlsl => (FloatSuffix::Half, 1),
        _ => (FloatSuffix::None, 0),
    };
    let value = text[..end].parse().unwrap_or(0.0f64).to_bits();
    Number { kind: TokenKind::Float(suffix), value, length: end + suffix_length, problem }
}

/// Resolves the escapes of C between the quotes of a string. `unknown` gets a letter that begins no escape.
pub(crate) fn unescape(text: &str, unknown: &mut Option<char>) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        out.push_str(plain);
        let coded = |digits: &str, radix, most| {
            let length = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
            u32::from_str_radix(&digits[..length], radix).ok().map(|code| (char::from(code as u8), length))
        };
        let (character, length) = match escape.chars().next().unwrap_or('\\') {
            'a' => ('\x07', 1),
            'b' => ('\x08', 1),
            'f' => ('\x0c', 1),
            'n' => ('\n', 1),
            'r' => ('\r', 1),
            't' => ('\t', 1),
            'v' => ('\x0b', 1),
            'x' => coded(&escape[1..], 16, 8)
                .map_or_else(|| (*unknown.insert('x'), 1), |(character, length)| (character, length + 1)),
            quoted @ ('\\' | '\'' | '"' | '?') => (quoted, 1),
            other => coded(escape, 8, 3).unwrap_or_else(|| (*unknown.insert(other), other.len_utf8())),
        };
        out.push(character);
        rest = escape.get(length..).unwrap_or("");
    }
    out + rest
}
