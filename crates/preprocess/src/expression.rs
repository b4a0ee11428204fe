//! The integer expressions of `#if`, `#elif` and `#line`.

use glasswing_base::{Diagnostic, Severity, Span};

use crate::token::Internal;
use crate::{Context, IntSuffix, Preprocessor, Token, TokenKind, code, limit};

/// How tightly a binary operator binds.
fn precedence(kind: TokenKind) -> Option<u8> {
    use TokenKind::*;
    Some(match kind {
        OrOr => 1,
        AndAnd => 2,
        Bar => 3,
        Caret => 4,
        Ampersand => 5,
        EqualEqual | BangEqual => 6,
        Less | Greater | LessEqual | GreaterEqual => 7,
        ShiftLeft | ShiftRight => 8,
        Plus | Minus => 9,
        Star | Slash | Percent => 10,
        _ => return None,
    })
}

/// C computes in 64 bits, with or without a sign. GLSL and old HLSL have only `int`.
#[derive(Clone, Copy, Default)]
struct Value {
    bits: i64,
    is_unsigned: bool,
}

impl Value {
    fn is_true(self) -> bool {
        self.bits != 0
    }

    fn narrowed(self, cx: &Context<'_>) -> Value {
        if cx.follows_c() { self } else { Value { bits: (self.bits as i32).into(), is_unsigned: false } }
    }

    fn number(self) -> i128 {
        if self.is_unsigned { (self.bits as u64).into() } else { self.bits.into() }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value { bits: truth.into(), is_unsigned: false }
    }
}

/// `None` for a division by zero.
fn apply(kind: TokenKind, left: Value, right: Value, cx: &Context<'_>) -> Option<Value> {
    use TokenKind::*;
    let is_unsigned = left.is_unsigned || (right.is_unsigned && !matches!(kind, ShiftLeft | ShiftRight));
    let [left, right] = [left, right].map(|value| Value { is_unsigned, ..value }.number());
    let count = right as u32 % if cx.follows_c() { 64 } else { 32 };
    let result = match kind {
        OrOr => return Some((left != 0 || right != 0).into()),
        AndAnd => return Some((left != 0 && right != 0).into()),
        EqualEqual => return Some((left == right).into()),
        BangEqual => return Some((left != right).into()),
        Less => return Some((left < right).into()),
        Greater => return Some((left > right).into()),
        LessEqual => return Some((left <= right).into()),
        GreaterEqual => return Some((left >= right).into()),
        Bar => left | right,
        Caret => left ^ right,
        Ampersand => left & right,
        ShiftLeft => left << count,
        ShiftRight => left >> count,
        Plus => left + right,
        Minus => left - right,
        Star => left.wrapping_mul(right),
        Slash => left.checked_div(right)?,
        _ => left.checked_rem(right)?,
    };
    Some(Value { bits: result as i64, is_unsigned }.narrowed(cx))
}

fn fail(span: Span, message: &str, cx: &mut Context<'_>) -> Option<Value> {
    cx.diagnostics.error(code::BAD_CONDITION, span, message);
    None
}

fn relaxable(span: Span, message: String, cx: &mut Context<'_>) {
    let severity = if cx.dialect.relaxed_errors { Severity::Warning } else { Severity::Error };
    cx.diagnostics.push(Diagnostic::new(severity, code::BAD_CONDITION, span, message));
}

impl Preprocessor<'_> {
    /// Reads one expression, and leaves the token after it. Gives `None` after reporting an error.
    pub(crate) fn evaluate(&mut self, cx: &mut Context<'_>) -> Option<i64> {
        self.conditional_expression(true, cx).map(|value| value.bits)
    }

    /// `live` is false in an operand that `&&` or `||` cut short, where only the syntax matters.
    fn conditional_expression(&mut self, live: bool, cx: &mut Context<'_>) -> Option<Value> {
        let value = self.binary(1, live, cx)?;
        if !cx.dialect.is_hlsl() || !self.eat(TokenKind::Question, cx) {
            return Some(value);
        }
        let yes = self.nested(cx, |this, cx| this.conditional_expression(live && value.is_true(), cx))?;
        if !self.eat(TokenKind::Colon, cx) {
            return fail(self.lexer.here(), "expected `:`", cx);
        }
        let no = self.nested(cx, |this, cx| this.conditional_expression(live && !value.is_true(), cx))?;
        Some(Value {
            bits: if value.is_true() { yes.bits } else { no.bits },
            is_unsigned: yes.is_unsigned || no.is_unsigned,
        })
    }

    pub(crate) fn eat(&mut self, kind: TokenKind, cx: &mut Context<'_>) -> bool {
        let token = self.next_expanded(cx);
        if token.kind != kind {
            self.put_back(token);
        }
        token.kind == kind
    }

    fn nested(
        &mut self,
        cx: &mut Context<'_>,
        read: impl FnOnce(&mut Self, &mut Context<'_>) -> Option<Value>,
    ) -> Option<Value> {
        if self.nesting >= limit::NESTING {
            self.halt(
                format!("the expression nests deeper than the limit of {}", limit::NESTING),
                self.lexer.here(),
                cx,
            );
            return None;
        }
        self.nesting += 1;
        let value = read(self, cx);
        self.nesting -= 1;
        value
    }

    fn binary(&mut self, least: u8, live: bool, cx: &mut Context<'_>) -> Option<Value> {
        let mut left = self.operand(live, cx)?;
        loop {
            let operator = self.next_expanded(cx);
            let Some(level) = precedence(operator.kind).filter(|&level| level >= least) else {
                self.put_back(operator);
                return Some(left);
            };
            let decided =
                matches!((operator.kind, left.is_true()), (TokenKind::OrOr, true) | (TokenKind::AndAnd, false));
            let right = self.nested(cx, |this, cx| this.binary(level + 1, live && !decided, cx))?;
            left = match apply(operator.kind, left, right, cx) {
                None if live => return fail(operator.span, "division by zero", cx),
                value => value.unwrap_or_default(),
            };
        }
    }

    fn operand(&mut self, live: bool, cx: &mut Context<'_>) -> Option<Value> {
        let mut token = self.next_expanded(cx);
        if token.kind == TokenKind::Internal(Internal::Number) {
            token = self.read_number(token, cx);
        }
        match token.kind {
            TokenKind::Int(suffix) if suffix == IntSuffix::None || cx.dialect.is_hlsl() => {
                let has_u =
                    matches!(suffix, IntSuffix::Unsigned | IntSuffix::UnsignedLong | IntSuffix::UnsignedLongLong);
                let bits = token.int() as i64;
                Some(Value { bits, is_unsigned: has_u || bits < 0 }.narrowed(cx))
            }
            TokenKind::Identifier if &cx.names[token.name()] == "defined" => self.defined(token, cx),
            TokenKind::Identifier => {
                if live && cx.dialect.is_es() {
                    let message = format!("`{}` is not a macro, which ESSL asks for here", &cx.names[token.name()]);
                    relaxable(token.span, message, cx);
                }
                Some((cx.dialect.is_hlsl() && &cx.names[token.name()] == "true").into())
            }
            TokenKind::LeftParen => {
                let value = self.nested(cx, |this, cx| this.conditional_expression(live, cx))?;
                if !self.eat(TokenKind::RightParen, cx) {
                    cx.diagnostics.error(code::BAD_CONDITION, token.span, "this `(` lacks its `)`");
                    self.finish_line(cx);
                }
                Some(value)
            }
            TokenKind::Plus | TokenKind::Minus | TokenKind::Tilde | TokenKind::Bang => {
                let value = self.nested(cx, |this, cx| this.operand(live, cx))?;
                Some(match token.kind {
                    TokenKind::Plus => value,
                    TokenKind::Minus => Value { bits: value.bits.wrapping_neg(), ..value }.narrowed(cx),
                    TokenKind::Tilde => Value { bits: !value.bits, ..value },
                    _ => (!value.is_true()).into(),
                })
            }
            TokenKind::Internal(Internal::Stop) => fail(token.span, "the line ends where a value is expected", cx),
            _ => fail(token.span, "expected an integer without a suffix, or the name of a macro", cx),
        }
    }

    fn defined(&mut self, keyword: Token, cx: &mut Context<'_>) -> Option<Value> {
        if !cx.dialect.is_hlsl() && !self.pending.is_empty() && cx.sources.is_expanded(keyword.span) {
            relaxable(keyword.span, "`defined` cannot come from a macro".to_owned(), cx);
        }
        let mut name = self.unexpanded(cx);
        let parenthesized = name.kind == TokenKind::LeftParen;
        if parenthesized {
            name = self.unexpanded(cx);
        }
        if name.kind != TokenKind::Identifier {
            return fail(name.span, "`defined` needs the name of a macro", cx);
        } else if parenthesized && self.unexpanded(cx).kind != TokenKind::RightParen {
            return fail(name.span, "expected `)` after the name", cx);
        }
        self.note_macro(name, cx);
        Some(self.macros.find(name.name(), cx).is_some().into())
    }
}
