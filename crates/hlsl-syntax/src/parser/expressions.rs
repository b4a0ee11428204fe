//! Expressions.

use glasswing_base::{Name, Span};
use glasswing_preprocess::TokenKind as T;

use super::paths::Lead;
use super::{Key, Parsed, Parser, Soft, Word};
use crate::{BinaryOperator, Construction, Expression, ExpressionId, ExpressionKind, TemplateArgument, UnaryOperator};

/// The operator, and how tightly it binds.
fn binary_operator(kind: T) -> Option<(BinaryOperator, u8)> {
    use BinaryOperator::*;
    Some(match kind {
        T::OrOr => (LogicalOr, 1),
        T::XorXor => (LogicalXor, 2),
        T::AndAnd => (LogicalAnd, 3),
        T::Bar => (BitwiseOr, 4),
        T::Caret => (BitwiseXor, 5),
        T::Ampersand => (BitwiseAnd, 6),
        T::EqualEqual => (Equal, 7),
        T::BangEqual => (NotEqual, 7),
        T::Less => (Less, 8),
        T::Greater => (Greater, 8),
        T::LessEqual => (LessEqual, 8),
        T::GreaterEqual => (GreaterEqual, 8),
        T::ShiftLeft => (ShiftLeft, 9),
        T::ShiftRight => (ShiftRight, 9),
        T::Plus => (Add, 10),
        T::Minus => (Subtract, 10),
        T::Star => (Multiply, 11),
        T::Slash => (Divide, 11),
        T::Percent => (Remainder, 11),
        _ => return None,
    })
}

fn compound_operator(kind: T) -> Option<BinaryOperator> {
    use BinaryOperator::*;
    Some(match kind {
        T::PlusEqual => Add,
        T::MinusEqual => Subtract,
        T::StarEqual => Multiply,
        T::SlashEqual => Divide,
        T::PercentEqual => Remainder,
        T::ShiftLeftEqual => ShiftLeft,
        T::ShiftRightEqual => ShiftRight,
        T::AmpersandEqual => BitwiseAnd,
        T::BarEqual => BitwiseOr,
        T::CaretEqual => BitwiseXor,
        _ => return None,
    })
}

fn prefix_operator(kind: T) -> Option<UnaryOperator> {
    Some(match kind {
        T::Plus => UnaryOperator::Plus,
        T::Minus => UnaryOperator::Negate,
        T::Bang => UnaryOperator::LogicalNot,
        T::Tilde => UnaryOperator::BitwiseNot,
        T::PlusPlus => UnaryOperator::PreIncrement,
        T::MinusMinus => UnaryOperator::PreDecrement,
        _ => return None,
    })
}

/// How an operator of one token is written after the word `operator`.
pub(super) fn operator_sign(kind: T) -> Option<String> {
    let plain = binary_operator(kind).map(|row| row.0.sign()).or(prefix_operator(kind).map(UnaryOperator::sign));
    let compound = || compound_operator(kind).map(|operator| format!("{}=", operator.sign()));
    plain.or((kind == T::Equal).then_some("=")).map(str::to_owned).or_else(compound)
}

impl<'a> Parser<'_, 'a> {
    #[inline(always)]
    pub(super) fn add(&mut self, kind: ExpressionKind<'a>, span: Span) -> ExpressionId {
        self.tree.expressions.push(Expression { kind, span })
    }

    pub(super) fn expression(&mut self) -> Parsed<ExpressionId> {
        let mut left = self.assignment()?;
        while self.is_at(T::Comma) {
            let (span, right) = (self.bump().span, self.assignment()?);
            left = self.add(ExpressionKind::Binary(BinaryOperator::Comma, left, right), span);
        }
        Ok(left)
    }

    pub(super) fn assignment(&mut self) -> Parsed<ExpressionId> {
        let target = self.conditional()?;
        let operator = compound_operator(self.peek().kind);
        if operator.is_none() && !self.is_at(T::Equal) { Ok(target) } else { self.assigned_value(operator, target) }
    }

    #[inline(never)]
    fn assigned_value(&mut self, operator: Option<BinaryOperator>, target: ExpressionId) -> Parsed<ExpressionId> {
        let (span, value) = (self.bump().span, self.nested(Self::initializer)?);
        Ok(self.add(ExpressionKind::Assign { operator, target, value }, span))
    }

    /// An expression, or a list in braces.
    #[inline(always)]
    pub(super) fn initializer(&mut self) -> Parsed<ExpressionId> {
        if self.is_at(T::LeftBrace) { self.list() } else { self.assignment() }
    }

    fn list(&mut self) -> Parsed<ExpressionId> {
        let span = self.bump().span;
        let items = self.separated(T::RightBrace, "`}`", |this| this.nested(Self::initializer))?;
        Ok(self.add(ExpressionKind::List(items), span))
    }

    #[inline]
    pub(super) fn conditional(&mut self) -> Parsed<ExpressionId> {
        self.nested(|this| {
            let condition = this.binary_chain(0)?;
            if this.is_at(T::Question) { this.branches(condition) } else { Ok(condition) }
        })
    }

    /// From a `?` on.
    #[inline(never)]
    fn branches(&mut self, condition: ExpressionId) -> Parsed<ExpressionId> {
        let (span, then) = (self.bump().span, self.with_angles(false, Self::expression)?);
        self.expect(T::Colon, "`:`")?;
        let otherwise = self.assignment()?;
        Ok(self.add(ExpressionKind::Conditional { condition, then, otherwise }, span))
    }

    /// Operands joined by operators that bind more tightly than `floor`.
    #[inline(always)]
    fn binary_chain(&mut self, floor: u8) -> Parsed<ExpressionId> {
        let first = self.operand()?;
        let goes_on = binary_operator(self.peek().kind).is_some_and(|row| row.1 > floor);
        if goes_on { self.chain_after(first, floor) } else { Ok(first) }
    }

    fn chain_after(&mut self, mut left: ExpressionId, floor: u8) -> Parsed<ExpressionId> {
        while let Some((operator, level)) = binary_operator(self.peek().kind).filter(|row| row.1 > floor) {
            if self.in_angles && matches!(operator, BinaryOperator::Greater | BinaryOperator::ShiftRight) {
                break;
            }
            let (span, right) = (self.bump().span, self.nested(|this| this.binary_chain(level))?);
            left = self.add(ExpressionKind::Binary(operator, left, right), span);
        }
        Ok(left)
    }

    /// With its prefixes and postfixes. Most operands begin with a plain name or a number.
    fn operand(&mut self) -> Parsed<ExpressionId> {
        let (token, next) = (self.peek(), self.kind_after(1));
        let kind = match token.kind {
            T::Int(suffix) => ExpressionKind::Int(token.int(), suffix),
            T::Float(suffix) => ExpressionKind::Float(token.float(), suffix),
            _ if self.is_plain_name_at(self.at) && next != T::Identifier => ExpressionKind::Name(token.name()),
            _ => return self.prefixed(),
        };
        self.at += 1;
        let operand = self.add(kind, token.span);
        let has_postfix = matches!(next, T::LeftBracket | T::LeftParen | T::Dot | T::PlusPlus | T::MinusMinus);
        if has_postfix { self.postfixed(operand) } else { Ok(operand) }
    }

    #[inline(never)]
    fn prefixed(&mut self) -> Parsed<ExpressionId> {
        if let Some(operator) = prefix_operator(self.peek().kind) {
            let (span, operand) = (self.bump().span, self.nested(Self::operand)?);
            return Ok(self.add(ExpressionKind::Unary(operator, operand), span));
        }
        if self.is_at(T::LeftParen) && self.is_at_cast() {
            return self.nested(Self::cast);
        }
        let primary = self.primary()?;
        self.postfixed(primary)
    }

    fn is_at_cast(&self) -> bool {
        let mut start = self.at + 1;
        while self.is_modifier_at(start) {
            start += 1;
        }
        let has_keyword = self.is_soft_at(start, Soft::Unsigned) || self.word_at(start) == Word::Key(Key::Struct);
        start += usize::from(has_keyword && self.kind_at(start + 1) == T::Identifier);
        let Some(path) = self.path_ahead(start) else { return false };
        let is_type = path.is_surely_type || has_keyword || start > self.at + 1;
        let mut end = path.end;
        while is_type && (self.kind_at(end) == T::LeftBracket || self.is_trailing_const_at(end)) {
            let after = if self.kind_at(end) == T::LeftBracket {
                self.after_group(end, T::LeftBracket, T::RightBracket)
            } else {
                Some(end + 1)
            };
            let Some(after) = after else { return false };
            end = after;
        }
        self.kind_at(end) == T::RightParen
            && match self.kind_at(end + 1) {
                T::Identifier | T::Int(_) | T::Float(_) | T::Bang | T::Tilde | T::LeftBrace => true,
                T::LeftParen | T::Plus | T::Minus | T::PlusPlus | T::MinusMinus | T::ColonColon => is_type,
                _ => false,
            }
    }

    fn cast(&mut self) -> Parsed<ExpressionId> {
        let (span, ty) = (self.bump().span, self.with_angles(false, Self::unnamed_type)?);
        self.close(T::RightParen, "`)`")?;
        let operand = if self.is_at(T::LeftBrace) { self.initializer()? } else { self.operand()? };
        Ok(self.add(ExpressionKind::Cast { ty: self.storage.alloc(ty), operand }, span))
    }

    #[inline(never)]
    fn postfixed(&mut self, mut object: ExpressionId) -> Parsed<ExpressionId> {
        let depth = self.depth;
        loop {
            let token = self.peek();
            object = match token.kind {
                T::LeftBracket => {
                    self.bump();
                    let index = self.with_angles(false, Self::expression)?;
                    self.close(T::RightBracket, "`]`")?;
                    self.add(ExpressionKind::Index { object, index }, token.span)
                }
                T::LeftParen => {
                    let arguments = self.arguments()?;
                    self.add(ExpressionKind::Call { callee: object, arguments }, self.tree.expressions[object].span)
                }
                T::Dot => self.selection(object)?,
                T::PlusPlus | T::MinusMinus => {
                    let is_up = self.bump().kind == T::PlusPlus;
                    let operator = if is_up { UnaryOperator::PostIncrement } else { UnaryOperator::PostDecrement };
                    self.add(ExpressionKind::Unary(operator, object), token.span)
                }
                _ => break,
            };
            self.deepen()?;
        }
        self.depth = depth;
        Ok(object)
    }

    fn selection(&mut self, object: ExpressionId) -> Parsed<ExpressionId> {
        self.bump();
        if self.is_plain_name_at(self.at) && self.kind_after(1) != T::Identifier {
            let member = self.bump();
            return Ok(self.add(ExpressionKind::Member { object, name: member.name() }, member.span));
        }
        let lead = if self.eat_key(Key::Template) { Lead::Template } else { Lead::Qualifier };
        let is_path = lead == Lead::Template
            || self.kind_after(1) == T::ColonColon
            || self.is_at_method_template()
            || self.is_operator_at(self.at);
        if is_path {
            let path = self.storage.alloc(self.path_after(lead)?);
            let span = path.last().span;
            return Ok(self.add(ExpressionKind::MemberPath { object, path }, span));
        }
        if !self.is_name_at(self.at) || (self.kind_after(1) == T::Identifier && self.is_at_new_statement()) {
            return self.missing_member(object);
        }
        let member = self.identifier()?;
        Ok(self.add(ExpressionKind::Member { object, name: member.name }, member.span))
    }

    pub(super) fn arguments(&mut self) -> Parsed<&'a [ExpressionId]> {
        self.expect(T::LeftParen, "`(`")?;
        let mut arguments = self.separated(T::RightParen, "`)`", Self::initializer)?;
        if self.has_assumed() {
            // More may have been meant, so the call is not judged.
            let error = self.add(ExpressionKind::Error, self.last_span());
            arguments = self.keep(&[arguments, &[error]].concat());
        }
        Ok(arguments)
    }

    /// Anything but a plain name or a number.
    fn primary(&mut self) -> Parsed<ExpressionId> {
        let token = self.peek();
        let kind = match (token.kind, self.word()) {
            (T::String, _) => {
                let text = self.string();
                return Ok(self.add(ExpressionKind::String(text), token.span));
            }
            (T::LeftParen, _) => {
                self.bump();
                let inner = self.with_angles(false, Self::expression)?;
                return self.close(T::RightParen, "`)`").map(|()| inner);
            }
            (_, Word::Key(key @ (Key::True | Key::False))) => ExpressionKind::Bool(key == Key::True),
            (_, Word::Key(Key::This)) => ExpressionKind::This,
            (T::ColonColon, _) => return self.named(),
            _ if self.is_name_at(self.at) && !(self.kind_after(1) == T::Identifier && self.is_at_new_statement()) => {
                return self.named();
            }
            _ => return self.missing_expression(),
        };
        self.bump();
        Ok(self.add(kind, token.span))
    }

    /// Whatever begins with a word that may have a meaning, or with a path.
    fn named(&mut self) -> Parsed<ExpressionId> {
        let span = self.peek().span;
        if self.is_soft_at(self.at, Soft::SizeOf) {
            return self.nested(Self::size_of);
        }
        if self.is_modifier_at(self.at) || self.is_soft_at(self.at, Soft::Unsigned) {
            let (ty, arguments) = (self.bare_type_name()?, self.arguments()?);
            return Ok(self.add(ExpressionKind::Construct(self.storage.alloc(Construction { ty, arguments })), span));
        }
        let path = self.path()?;
        if !path.is_qualified() && path.last_arguments().is_none() {
            return Ok(self.add(ExpressionKind::Name(path.last().name), span));
        }
        let span = path.span();
        Ok(self.add(ExpressionKind::Path(self.storage.alloc(path)), span))
    }

    fn size_of(&mut self) -> Parsed<ExpressionId> {
        let span = self.bump().span;
        let operand = if self.eat(T::LeftParen) {
            let operand = self.with_angles(false, Self::template_argument)?;
            self.close(T::RightParen, "`)`")?;
            operand
        } else {
            TemplateArgument::Open(self.operand()?)
        };
        Ok(self.add(ExpressionKind::SizeOf(self.storage.alloc(operand)), span))
    }

    /// Strings in a row are one.
    pub(super) fn string(&mut self) -> Name {
        /// Macros could repeat a long string until memory runs out. No instruction holds even a quarter of this.
        const MAX_LENGTH: usize = 1 << 20;
        let first = self.bump().name();
        if !self.is_at(T::String) {
            return first;
        }
        let mut text = self.names[first].to_owned();
        while self.is_at(T::String) && text.len() <= MAX_LENGTH {
            let next = self.bump().name();
            text += &self.names[next];
        }
        self.names.intern(&text)
    }
}
