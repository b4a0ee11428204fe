//! Expressions.

use glasswing_base::Span;
use glasswing_preprocess::{FloatSuffix, IntSuffix, Token, TokenKind};
use glasswing_tree::{Flags, NodeId, Op, Opaque, Scalar, Type, Value};

use super::{Parsed, Parser};
use crate::keywords::Word;
use crate::syntax::{Arguments, Identifier};

/// How tightly `+` and `-` bind.
pub const ADDITIVE: u8 = 10;

/// The operator, and how tightly it binds.
fn binary_operator(kind: TokenKind) -> Option<(Op, u8)> {
    Some(match kind {
        TokenKind::OrOr => (Op::LogicalOr, 1),
        TokenKind::XorXor => (Op::LogicalXor, 2),
        TokenKind::AndAnd => (Op::LogicalAnd, 3),
        TokenKind::Bar => (Op::BitwiseOr, 4),
        TokenKind::Caret => (Op::BitwiseXor, 5),
        TokenKind::Ampersand => (Op::BitwiseAnd, 6),
        TokenKind::EqualEqual => (Op::Equal, 7),
        TokenKind::BangEqual => (Op::NotEqual, 7),
        TokenKind::Less => (Op::Less, 8),
        TokenKind::Greater => (Op::Greater, 8),
        TokenKind::LessEqual => (Op::LessEqual, 8),
        TokenKind::GreaterEqual => (Op::GreaterEqual, 8),
        TokenKind::ShiftLeft => (Op::ShiftLeft, 9),
        TokenKind::ShiftRight => (Op::ShiftRight, 9),
        TokenKind::Plus => (Op::Add, ADDITIVE),
        TokenKind::Minus => (Op::Subtract, ADDITIVE),
        TokenKind::Star => (Op::Multiply, 11),
        TokenKind::Slash => (Op::Divide, 11),
        TokenKind::Percent => (Op::Modulo, 11),
        _ => return None,
    })
}

fn assignment_operator(kind: TokenKind) -> Option<Op> {
    Some(match kind {
        TokenKind::Equal => Op::Assign,
        TokenKind::PlusEqual => Op::AddAssign,
        TokenKind::MinusEqual => Op::SubtractAssign,
        TokenKind::StarEqual => Op::MultiplyAssign,
        TokenKind::SlashEqual => Op::DivideAssign,
        TokenKind::PercentEqual => Op::ModuloAssign,
        TokenKind::ShiftLeftEqual => Op::ShiftLeftAssign,
        TokenKind::ShiftRightEqual => Op::ShiftRightAssign,
        TokenKind::AmpersandEqual => Op::BitwiseAndAssign,
        TokenKind::BarEqual => Op::BitwiseOrAssign,
        TokenKind::CaretEqual => Op::BitwiseXorAssign,
        _ => return None,
    })
}

fn is_postfix(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::LeftBracket | TokenKind::Dot | TokenKind::PlusPlus | TokenKind::MinusMinus)
}

fn literal(token: Token) -> Option<(Value, Type)> {
    let integer = |scalar| (Value::wrapped(token.int(), scalar), Type::scalar(scalar));
    let float = |scalar| (Value::Float(token.float()), Type::scalar(scalar));
    Some(match token.kind {
        TokenKind::Int(IntSuffix::None) => integer(Scalar::Int),
        TokenKind::Int(IntSuffix::Unsigned) => integer(Scalar::Uint),
        TokenKind::Int(IntSuffix::Long | IntSuffix::LongLong) => integer(Scalar::Int64),
        TokenKind::Int(IntSuffix::UnsignedLong | IntSuffix::UnsignedLongLong) => integer(Scalar::Uint64),
        TokenKind::Int(IntSuffix::Short) => integer(Scalar::Int16),
        TokenKind::Int(IntSuffix::UnsignedShort) => integer(Scalar::Uint16),
        TokenKind::Float(FloatSuffix::None | FloatSuffix::Float) => float(Scalar::Float),
        TokenKind::Float(FloatSuffix::Double) => float(Scalar::Double),
        TokenKind::Float(FloatSuffix::Half) => float(Scalar::Float16),
        TokenKind::Float(FloatSuffix::E2M1) => float(Scalar::FloatE2M1),
        TokenKind::Float(FloatSuffix::E3M2) => float(Scalar::FloatE3M2),
        TokenKind::Float(FloatSuffix::E2M3) => float(Scalar::FloatE2M3),
        TokenKind::Float(FloatSuffix::UE8M0) => float(Scalar::FloatUE8M0),
        TokenKind::Float(FloatSuffix::MxInt8) => float(Scalar::FloatMxInt8),
        TokenKind::String => (Value::String(token.name()), Type::opaque(Opaque::String)),
        _ => return None,
    })
}

impl Parser<'_, '_> {
    pub(super) fn expression(&mut self) -> Parsed<NodeId> {
        let mut left = self.assignment()?;
        let nesting = self.nesting;
        while self.eat(TokenKind::Comma) {
            self.deepen()?;
            let (span, right) = (self.previous, self.assignment()?);
            left = self.check.comma(left, right, span);
        }
        self.nesting = nesting;
        Ok(left)
    }

    pub(super) fn assignment(&mut self) -> Parsed<NodeId> {
        let left = self.conditional()?;
        assignment_operator(self.peek()).map_or(Ok(left), |op| self.assigned_value(op, left))
    }

    #[inline(never)]
    fn assigned_value(&mut self, op: Op, left: NodeId) -> Parsed<NodeId> {
        let span = self.take().span;
        let right = self.nested(Self::assignment)?;
        Ok(self.check.assign(op, left, right, span))
    }

    #[inline(always)]
    pub(super) fn conditional(&mut self) -> Parsed<NodeId> {
        let condition = self.binary(0)?;
        if self.eat(TokenKind::Question) { self.branches(condition) } else { Ok(condition) }
    }

    /// What follows a `?`.
    #[inline(never)]
    fn branches(&mut self, condition: NodeId) -> Parsed<NodeId> {
        let span = self.previous;
        self.check.enter_branch();
        let branches = self.nested(|this| {
            let then = this.expression()?;
            this.expect(TokenKind::Colon)?;
            Ok((then, this.assignment()?))
        });
        self.check.leave_branch();
        let (then, otherwise) = branches?;
        Ok(self.check.select(condition, then, otherwise, span))
    }

    /// Operators that bind at least as tightly as `least`.
    #[inline(always)]
    pub(super) fn binary(&mut self, least: u8) -> Parsed<NodeId> {
        let first = self.unary()?;
        let goes_on = binary_operator(self.peek()).is_some_and(|(_, strength)| strength >= least);
        if goes_on { self.chain_after(first, least) } else { Ok(first) }
    }

    fn chain_after(&mut self, mut left: NodeId, least: u8) -> Parsed<NodeId> {
        while let Some((op, strength)) = binary_operator(self.peek()).filter(|&(_, strength)| strength >= least) {
            let span = self.take().span;
            let right = self.nested(|this| this.binary(strength + 1))?;
            left = self.check.binary(op, left, right, span);
        }
        Ok(left)
    }

    /// An operand with its prefixes and postfixes. Most begin with a name.
    fn unary(&mut self) -> Parsed<NodeId> {
        let node = match self.peek_name() {
            Some(name) if self.constructor.is_none() && !self.check.is_type_name(name) => self.name_or_call()?,
            _ => return self.other_unary(),
        };
        if is_postfix(self.peek()) { self.postfixes(node) } else { Ok(node) }
    }

    #[inline(never)]
    fn other_unary(&mut self) -> Parsed<NodeId> {
        let op = match self.peek() {
            _ if self.constructor.is_some() => return self.postfix(),
            TokenKind::Plus => None,
            TokenKind::Minus => Some(Op::Negate),
            TokenKind::Bang => Some(Op::LogicalNot),
            TokenKind::Tilde => Some(Op::BitwiseNot),
            TokenKind::PlusPlus => Some(Op::PreIncrement),
            TokenKind::MinusMinus => Some(Op::PreDecrement),
            _ => return self.postfix(),
        };
        self.prefixed(op)
    }

    /// An operator and its operand. `None` stands for `+`.
    #[inline(never)]
    fn prefixed(&mut self, op: Option<Op>) -> Parsed<NodeId> {
        let span = self.take().span;
        let operand = self.nested(Self::unary)?;
        Ok(match op {
            Some(op) => self.check.unary(op, operand, span),
            None => self.check.plus(operand, span),
        })
    }

    fn postfix(&mut self) -> Parsed<NodeId> {
        let node = self.primary()?;
        if is_postfix(self.peek()) { self.postfixes(node) } else { Ok(node) }
    }

    #[inline(never)]
    fn postfixes(&mut self, mut node: NodeId) -> Parsed<NodeId> {
        let nesting = self.nesting;
        while is_postfix(self.peek()) {
            let Token { kind, span, .. } = self.take();
            self.deepen()?;
            node = match kind {
                TokenKind::LeftBracket => {
                    let index = self.expression()?;
                    let close = self.close(TokenKind::RightBracket)?;
                    let element = self.check.index(node, index, span);
                    self.check.spanning(element, span.to(close))
                }
                TokenKind::Dot => self.selection(node)?,
                TokenKind::PlusPlus => self.check.unary(Op::PostIncrement, node, span),
                _ => self.check.unary(Op::PostDecrement, node, span),
            };
        }
        self.nesting = nesting;
        Ok(node)
    }

    /// What follows a `.`.
    fn selection(&mut self, base: NodeId) -> Parsed<NodeId> {
        if self.peek_name().is_none() && self.word() != Some(Word::Reserved) {
            return self.missing_member(base);
        }
        let field = self.identifier()?;
        self.check.note_selection(base, field.span);
        if self.peek() != TokenKind::LeftParen {
            return Ok(self.check.field(base, field));
        }
        let (arguments, _) = self.arguments()?;
        Ok(self.check.method(base, field, &arguments))
    }

    /// Anything but the name of a variable or a function.
    fn primary(&mut self) -> Parsed<NodeId> {
        if self.constructor.is_some() {
            return self.constructor_call();
        }
        let token = self.lexeme().token;
        let (value, ty) = match (token.kind, self.word()) {
            (TokenKind::LeftParen, _) => return self.nested(Self::parenthesized),
            (_, Some(Word::Bool(value))) => (Value::Bool(value), Type::BOOL),
            (_, Some(Word::YuvStandard(value))) => (Value::Int(value.into()), Type::opaque(Opaque::YuvStandard)),
            (_, Some(Word::Flag(Flags::NON_UNIFORM))) => {
                self.take();
                let (arguments, end) = self.arguments()?;
                return Ok(self.check.non_uniform(&arguments, end));
            }
            (TokenKind::Identifier, word) if word.is_none_or(Word::is_type) => {
                // A declaration on a new line shows that this statement has broken off.
                let is_cut = self.second().token.kind == TokenKind::Identifier && self.at_new_statement();
                return if is_cut { self.missing_expression() } else { self.constructor_call() };
            }
            _ => match literal(token) {
                Some(literal) => literal,
                None => return self.missing_expression(),
            },
        };
        self.take();
        Ok(self.check.literal(value, ty, token.span))
    }

    #[inline(always)]
    fn name_or_call(&mut self) -> Parsed<NodeId> {
        let name = self.identifier()?;
        if self.peek() == TokenKind::LeftParen { self.call(name) } else { Ok(self.check.name(name)) }
    }

    #[inline(never)]
    fn call(&mut self, name: Identifier) -> Parsed<NodeId> {
        let (mut arguments, end) = self.arguments()?;
        let node = self.check.call(name, &mut arguments, end);
        self.check.note_result(name, node);
        Ok(self.check.spanning(node, name.span.to(end)))
    }

    #[inline(never)]
    fn parenthesized(&mut self) -> Parsed<NodeId> {
        let open = self.take().span;
        if self.at_type() {
            let specifier = self.type_specifier()?;
            if self.eat(TokenKind::RightParen) {
                let operand = self.unary()?;
                return Ok(self.check.cast(&specifier, operand, open));
            }
            self.constructor = Some(specifier);
        }
        let inner = self.expression()?;
        self.close(TokenKind::RightParen)?;
        // A literal in parentheses is an expression like any other.
        self.check.unit[inner].qualifiers.flags -= Flags::LITERAL;
        Ok(self.check.spanning(inner, open.to(self.previous)))
    }

    #[inline(never)]
    fn constructor_call(&mut self) -> Parsed<NodeId> {
        let specifier = self.constructor.take().map_or_else(|| self.type_specifier(), Ok)?;
        let (mut arguments, end) = self.arguments()?;
        let node = self.check.constructor(&specifier, &mut arguments, end);
        Ok(self.check.spanning(node, specifier.span.to(end)))
    }

    /// The arguments in parentheses, and the closing one.
    fn arguments(&mut self) -> Parsed<(Arguments, Span)> {
        self.expect(TokenKind::LeftParen)?;
        let mut arguments = Arguments::new();
        if self.word() == Some(Word::Type(Type::VOID)) && self.second().token.kind == TokenKind::RightParen {
            self.take();
        }
        if !self.eat(TokenKind::RightParen) {
            self.separated(TokenKind::RightParen, |this| {
                arguments.push(this.nested(Self::assignment)?);
                Ok(())
            })?;
        }
        if self.has_assumed() {
            // More may have been meant, so the call is not judged.
            arguments.push(self.check.unit.add_error(self.previous));
        }
        Ok((arguments, self.previous))
    }
}
