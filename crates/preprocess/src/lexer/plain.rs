//! A short cut for the tokens that need no second look, which are most: they give no message, and no line is joined
//! within them. [`Lexer::next`] reads any token, and gives the same for these.

use glasswing_base::{Names, Span};

use super::{Lexer, Scanned, line_end};
use crate::scan::{self, byte_at};
use crate::{FloatSuffix, IntSuffix, Token, TokenKind, limit};

/// What a byte starts.
#[derive(Clone, Copy)]
enum Class {
    Blank,
    LineEnd,
    Word,
    Number,
    Mark,
    Other,
}

#[derive(Clone, Copy)]
struct Byte {
    class: Class,
    /// What a mark is by itself.
    kind: TokenKind,
    /// A longer token or a comment may start with it.
    may_go_on: bool,
    /// It may be the second byte of such a one.
    may_follow: bool,
}

static BYTES: [Byte; 256] = {
    let mut table = [Byte { class: Class::Other, kind: TokenKind::End, may_go_on: false, may_follow: false }; 256];
    let mut byte = 0u8;
    while byte < 128 {
        let row = &mut table[byte as usize];
        row.class = match (byte, scan::operator(&[byte])) {
            (b' ' | b'\t', _) => Class::Blank,
            (b'\n' | b'\r', _) => Class::LineEnd,
            (b'a'..=b'z' | b'A'..=b'Z' | b'_', _) => Class::Word,
            (b'0'..=b'9', _) => Class::Number,
            (b'#', _) | (_, None) => Class::Other,
            (_, Some((kind, _))) => {
                row.kind = kind;
                row.may_go_on = !matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';' | b'?' | b'~');
                Class::Mark
            }
        };
        row.may_follow = row.may_go_on || matches!(byte, b'0'..=b'9' | b'\\');
        byte += 1;
    }
    table
};

impl Lexer {
    /// Hands each token to `take`, until that gives `false` or the next token is not plain.
    #[inline(always)]
    pub fn read_plain(&mut self, names: &mut Names, mut take: impl FnMut(Token, &Names) -> bool) {
        let (text, bytes) = (&*self.text, self.text.as_bytes());
        let (mut position, mut flags) = (self.position, self.flags);
        while let Some(&[blank, first, second, _]) = bytes.get(position..).and_then(<[u8]>::first_chunk) {
            // Whether a space parts two tokens is too hard to predict for a branch.
            let is_spaced = blank == b' ';
            let (first, second) = if is_spaced { (first, second) } else { (blank, first) };
            position += usize::from(is_spaced);
            flags |= Token::SPACE * u8::from(is_spaced);

            let row = &BYTES[usize::from(first)];
            let Scanned { kind, payload, length } = match row.class {
                Class::Mark if !(row.may_go_on & BYTES[usize::from(second)].may_follow) => {
                    Scanned { kind: row.kind, payload: 0, length: 1 }
                }
                Class::Word => {
                    let Some(length) = word_length(&bytes[position..]) else { break };
                    let name = names.intern_part(text, position..position + length);
                    Scanned { kind: TokenKind::Identifier, payload: name.index() as u64, length }
                }
                Class::Blank => {
                    (position, flags) = (position + 1, flags | Token::SPACE);
                    continue;
                }
                Class::LineEnd if !self.in_directive => {
                    (position, flags) = (position + 1, flags | Token::SPACE | Token::LINE_START);
                    continue;
                }
                Class::Mark if [first, second] == *b"//" => {
                    let end = line_end(bytes, position);
                    if bytes[end - 1] == b'\\' {
                        break;
                    }
                    (position, flags) = (end, flags | Token::SPACE);
                    continue;
                }
                Class::Mark | Class::Number => {
                    let Some(scanned) = number_or_operator(&bytes[position..]) else { break };
                    scanned
                }
                Class::LineEnd | Class::Other => break,
            };
            let start = self.base + position as u32;
            let token = Token { kind, flags, span: Span::new(start, start + length as u32), payload };
            (position, flags) = (position + length, 0);
            if !take(token, names) {
                break;
            }
        }
        (self.position, self.flags) = (position, flags);
    }
}

/// Looks at eight bytes at once, so that most words take no branch that depends on their length.
#[inline(always)]
fn word_length(bytes: &[u8]) -> Option<usize> {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    // A sum reaches the top bit of a byte exactly if the byte is at least `least`.
    let at_least = |ascii: u64, least: u8| ascii + EACH * u64::from(0x80 - least);
    let within = |ascii: u64, first: u8, last: u8| at_least(ascii, first) & !at_least(ascii, last + 1);
    let mut length = 0;
    while length < limit::TOKEN_LENGTH {
        let chunk = u64::from_le_bytes(*bytes.get(length..)?.first_chunk()?);
        let ascii = chunk & (EACH * 0x7f);
        let lower_case = ascii | (EACH * 0x20);
        let in_word = (within(lower_case, b'a', b'z') | within(ascii, b'0', b'9') | within(ascii, b'_', b'_')) & !chunk;
        let ends = !in_word & (EACH * 0x80);
        if ends != 0 {
            length += ends.trailing_zeros() as usize / 8;
            return (byte_at(bytes, length) != b'\\').then_some(length);
        }
        length += 8;
    }
    None
}

#[inline(always)]
fn number_or_operator(bytes: &[u8]) -> Option<Scanned> {
    let scanned = match bytes {
        [b'/', b'*', ..] => return None,
        _ if scan::starts_number(bytes) => decimal(bytes)?,
        _ => scan::operator(bytes).map(|(kind, length)| Scanned { kind, payload: 0, length })?,
    };
    (byte_at(bytes, scanned.length) != b'\\').then_some(scanned)
}

/// A short number without an exponent, such as `12`, `12u`, `.5` or `0.5f`.
#[inline(always)]
fn decimal(bytes: &[u8]) -> Option<Scanned> {
    /// With no more digits, a number and its power of ten are exact as floats. So their quotient is rounded correctly.
    const FLOAT_DIGITS: usize = 15;
    const INT_DIGITS: usize = 9;
    let (mut value, mut end) = (0u64, 0);
    let mut read_digits = |end: &mut usize| {
        while let digit @ b'0'..=b'9' = byte_at(bytes, *end) {
            value = value.wrapping_mul(10).wrapping_add((digit - b'0').into());
            *end += 1;
        }
    };
    read_digits(&mut end);
    let point = end;
    let (kind, payload) = if byte_at(bytes, point) == b'.' {
        end += 1;
        read_digits(&mut end);
        let scale = 10i64.checked_pow((end - point - 1) as u32).filter(|_| end <= FLOAT_DIGITS + 1)?;
        let suffix = if byte_at(bytes, end) == b'f' { FloatSuffix::Float } else { FloatSuffix::None };
        (TokenKind::Float(suffix), (value as i64 as f64 / scale as f64).to_bits())
    } else if end == 1 || (end <= INT_DIGITS && bytes[0] != b'0') {
        (TokenKind::Int(if byte_at(bytes, end) == b'u' { IntSuffix::Unsigned } else { IntSuffix::None }), value)
    } else {
        return None;
    };
    let length =
        end + usize::from(!matches!(kind, TokenKind::Int(IntSuffix::None) | TokenKind::Float(FloatSuffix::None)));
    // HLSL has `1.#INF`.
    let next = byte_at(bytes, length);
    (!scan::is_word(next) && next != b'#').then_some(Scanned { kind, payload, length })
}
