//! The grammar of expressions.

use glasswing_base::Span;
use glasswing_preprocess::{FloatSuffix, IntSuffix, Token, TokenKind as T};
use glasswing_tree::{Flags, NodeId, NodeKind, Op, Opaque, Scalar, Type, Value};

use super::{Notes, Parsed};
use crate::Translator;
use crate::expression::Nodes;
use crate::scope::Symbol;
use crate::words::{Key, Word};

/// The operator, and how tightly it binds.
fn binary_operator(kind: T) -> Option<(Op, u8)> {
    Some(match kind {
        T::OrOr => (Op::LogicalOr, 1),
        T::XorXor => (Op::LogicalXor, 2),
        T::AndAnd => (Op::LogicalAnd, 3),
        T::Bar => (Op::BitwiseOr, 4),
        T::Caret => (Op::BitwiseXor, 5),
        T::Ampersand => (Op::BitwiseAnd, 6),
        T::EqualEqual => (Op::Equal, 7),
        T::BangEqual => (Op::NotEqual, 7),
        T::Less => (Op::Less, 8),
        T::Greater => (Op::Greater, 8),
        T::LessEqual => (Op::LessEqual, 8),
        T::GreaterEqual => (Op::GreaterEqual, 8),
        T::ShiftLeft => (Op::ShiftLeft, 9),
        T::ShiftRight => (Op::ShiftRight, 9),
        T::Plus => (Op::Add, 10),
        T::Minus => (Op::Subtract, 10),
        T::Star => (Op::Multiply, 11),
        T::Slash => (Op::Divide, 11),
        T::Percent => (Op::Modulo, 11),
        _ => return None,
    })
}

fn assignment_operator(kind: T) -> Option<Op> {
    Some(match kind {
        T::Equal => Op::Assign,
        T::PlusEqual => Op::AddAssign,
        T::MinusEqual => Op::SubtractAssign,
        T::StarEqual => Op::MultiplyAssign,
        T::SlashEqual => Op::DivideAssign,
        T::PercentEqual => Op::ModuloAssign,
        T::ShiftLeftEqual => Op::ShiftLeftAssign,
        T::ShiftRightEqual => Op::ShiftRightAssign,
        T::AmpersandEqual => Op::BitwiseAndAssign,
        T::BarEqual => Op::BitwiseOrAssign,
        T::CaretEqual => Op::BitwiseXorAssign,
        _ => return None,
    })
}

impl Translator<'_> {
    pub(super) fn expression(&mut self) -> Parsed<NodeId> {
        let mut node = self.assignment()?;
        while self.is_at(T::Comma) {
            let (span, right) = (self.bump().span, self.assignment()?);
            let (left, right) = (self.whole(node), self.whole(right));
            node = self.unit.comma(left, right, span);
        }
        Ok(node)
    }

    pub(super) fn assignment(&mut self) -> Parsed<NodeId> {
        let left = self.conditional()?;
        let Some(op) = assignment_operator(self.peek().kind) else { return Ok(left) };
        let span = self.bump().span;
        let right = if self.is_at(T::LeftBrace) {
            let list = self.initializer()?;
            self.initial_value(self.ty(left), list, span)
        } else {
            self.nested(Self::assignment)?
        };
        Ok(self.assign(op, left, right, span))
    }

    pub(super) fn conditional(&mut self) -> Parsed<NodeId> {
        self.nested(|this| {
            let condition = this.binary_chain(0)?;
            if !this.is_at(T::Question) {
                return Ok(condition);
            }
            let (span, then) = (this.bump().span, this.expression()?);
            this.expect(T::Colon, "`:`")?;
            let otherwise = this.assignment()?;
            Ok(this.choose(condition, then, otherwise, span))
        })
    }

    /// Operands joined by operators that bind more tightly than `floor`.
    fn binary_chain(&mut self, floor: u8) -> Parsed<NodeId> {
        let mut node = self.prefixed()?;
        while let Some((op, level)) = binary_operator(self.peek().kind).filter(|it| it.1 > floor) {
            if self.cursor.in_angles && matches!(op, Op::Greater | Op::ShiftRight) {
                break;
            }
            let (span, before) = (self.bump().span, node);
            let right = self.nested(|this| this.binary_chain(level))?;
            node = self.binary(op, node, right, span);
            // Only an unbroken chain of left operands is walked without recursion.
            let is_link = match self.unit[node].kind {
                NodeKind::Binary { left, .. } => {
                    left == before || !matches!(self.unit[before].kind, NodeKind::Binary { .. })
                }
                NodeKind::Constant(_) | NodeKind::Error => true,
                _ => false,
            };
            if !is_link {
                self.deepen()?;
            }
        }
        Ok(node)
    }

    fn prefixed(&mut self) -> Parsed<NodeId> {
        let op = match self.peek().kind {
            T::Minus => Some(Op::Negate),
            T::Plus => None,
            T::Bang => Some(Op::LogicalNot),
            T::Tilde => Some(Op::BitwiseNot),
            T::PlusPlus => Some(Op::PreIncrement),
            T::MinusMinus => Some(Op::PreDecrement),
            T::LeftParen if self.is_at_cast() => return self.nested(Self::cast_expression),
            _ => return self.postfixed(),
        };
        let (span, operand) = (self.bump().span, self.nested(Self::prefixed)?);
        Ok(op.map_or(operand, |op| self.unary(op, operand, span)))
    }

    /// Whether a variable bears the name at `place`, which would otherwise be a type's.
    fn is_hidden_at(&self, place: usize) -> bool {
        self.word_at(place) != Word::Plain
            && !matches!(self.lookup(self.token_at(place).name()), None | Some(Symbol::Type(_)))
    }

    fn is_at_cast(&mut self) -> bool {
        let mut start = self.cursor.at + 1;
        while self.is_modifier_at(start) {
            start += 1;
        }
        let Some(mut end) = self.after_type(start).filter(|_| !self.is_hidden_at(start)) else { return false };
        while self.token_at(end).kind == T::LeftBracket {
            let Some(after) = self.after_group(end, T::LeftBracket, T::RightBracket) else { return false };
            end = after;
        }
        self.token_at(end).kind == T::RightParen
    }

    fn cast_expression(&mut self) -> Parsed<NodeId> {
        let span = self.bump().span;
        let target = self.full_type(&mut Notes::default())?;
        let ty = self.array_sizes(target.ty)?;
        self.expect(T::RightParen, "`)`")?;
        let operand = self.prefixed()?;
        Ok(self.cast(operand, ty, span))
    }

    fn postfixed(&mut self) -> Parsed<NodeId> {
        let (mut node, depth) = (self.primary()?, self.cursor.depth);
        loop {
            let span = self.peek().span;
            node = match self.peek().kind {
                T::LeftBracket => {
                    let index = self.bracketed()?;
                    self.index(node, index, span)
                }
                T::Dot => self.selection(node)?,
                kind @ (T::PlusPlus | T::MinusMinus) => {
                    self.bump();
                    self.unary(if kind == T::PlusPlus { Op::PostIncrement } else { Op::PostDecrement }, node, span)
                }
                _ => break,
            };
            self.deepen()?;
        }
        self.cursor.depth = depth;
        Ok(node)
    }

    fn bracketed(&mut self) -> Parsed<NodeId> {
        self.expect(T::LeftBracket, "`[`")?;
        let index = self.with_angles(false, Self::expression)?;
        self.expect(T::RightBracket, "`]`")?;
        Ok(index)
    }

    /// A member, a swizzle or a method's call.
    fn selection(&mut self, object: NodeId) -> Parsed<NodeId> {
        self.bump();
        self.eat_key(Key::Template);
        let (name, span) = self.identifier()?;
        if self.is_at_type_arguments(Some(object), name) {
            return self.call_with_types(Some(object), name, span);
        }
        if self.is_at(T::LeftParen) {
            let arguments = self.arguments()?;
            return Ok(self.call_method(object, name, arguments, span));
        }
        if self.ty(object).as_sampler().is_some() && matches!(self.text(name), "mips" | "sample") {
            let (level, coordinate) = (self.bracketed()?, self.bracketed()?);
            return Ok(self.texel(object, coordinate, Some(level), span));
        }
        Ok(self.select(object, name, span))
    }

    pub(super) fn arguments(&mut self) -> Parsed<Nodes> {
        self.expect(T::LeftParen, "`(`")?;
        let mut arguments = Nodes::new();
        while !self.is_at(T::RightParen) {
            arguments.push(self.with_angles(false, Self::assignment)?);
            if !self.eat(T::Comma) {
                break;
            }
        }
        self.expect(T::RightParen, "`)`")?;
        Ok(arguments)
    }

    fn primary(&mut self) -> Parsed<NodeId> {
        let token = self.peek();
        match (token.kind, self.word()) {
            (T::Int(_) | T::Float(_) | T::String, _) => Ok(self.literal()),
            (T::LeftParen, _) => {
                self.bump();
                let node = self.with_angles(false, Self::expression)?;
                self.expect(T::RightParen, "`)`").map(|_| node)
            }
            (_, Word::Key(key @ (Key::True | Key::False))) => {
                self.bump();
                Ok(self.unit.add_constant(&[Value::Bool(key == Key::True)], Type::BOOL, token.span))
            }
            (_, Word::Key(Key::This)) => {
                self.bump();
                Ok(match self.flow.this {
                    Some(this) => self.unit.add_symbol(this, token.span),
                    None => faulty!(self, MISPLACED, token.span, "`this` must be inside a method"),
                })
            }
            (T::ColonColon, _) => {
                self.bump();
                let outer = (std::mem::take(&mut self.scopes.prefixes), self.scopes.floor, self.flow.this.take());
                self.scopes.floor = self.scopes.local_count();
                let name = self.path().map(|(name, span)| (name, span, self.lookup(name)));
                (self.scopes.prefixes, self.scopes.floor, self.flow.this) = outer;
                match name? {
                    (_, span, Some(symbol)) if !self.is_at(T::LeftParen) => Ok(self.use_symbol(symbol, span)),
                    (name, span, _) => self.arguments().map(|arguments| self.call(name, arguments, span)),
                }
            }
            _ if self.is_name_at(self.cursor.at) => self.named(token.span),
            _ => self.unexpected("an expression"),
        }
    }

    /// A variable, a call or a constructor.
    fn named(&mut self, span: Span) -> Parsed<NodeId> {
        let may_be_type = matches!(self.kind_after(1), T::LeftParen | T::Less | T::ColonColon | T::Identifier);
        if may_be_type && self.after_type(self.cursor.at).is_some_and(|end| self.token_at(end).kind == T::LeftParen) {
            let ty = self.type_name()?.ty;
            let arguments = self.arguments()?;
            return Ok(self.construct(ty, arguments, span));
        }
        let (name, span) = self.path()?;
        if self.is_at_type_arguments(None, name) {
            return self.call_with_types(None, name, span);
        }
        if !self.is_at(T::LeftParen) {
            return Ok(self.name(name, span));
        }
        if self.text(name) == "sizeof" {
            return self.size_of_operand();
        }
        let arguments = self.arguments()?;
        Ok(self.call(name, arguments, span))
    }

    /// Whether a `-` stands before the token that was just read.
    fn is_after_minus(&self) -> bool {
        self.cursor.at > 1 && self.token_at(self.cursor.at - 2).kind == T::Minus
    }

    fn literal(&mut self) -> NodeId {
        let token: Token = self.bump();
        let (value, ty) = match token.kind {
            T::Int(suffix) => {
                let scalar = match suffix {
                    IntSuffix::Long => Scalar::Int64,
                    IntSuffix::UnsignedLong => Scalar::Uint64,
                    // As in C, a number too large for `int` is unsigned; but `-2147483648` is the lowest `int`.
                    IntSuffix::None if token.int() <= i32::MAX as u64 + u64::from(self.is_after_minus()) => Scalar::Int,
                    _ => Scalar::Uint,
                };
                (Value::wrapped(token.int(), scalar), Type::scalar(scalar))
            }
            T::Float(FloatSuffix::Double) => (Value::Float(token.float()), Type::scalar(Scalar::Double)),
            T::Float(FloatSuffix::Half) if self.options.enable_16bit_types => {
                (Value::Float(token.float()), Type::scalar(Scalar::Float16))
            }
            T::Float(_) => (Value::Float(token.float()), Type::FLOAT),
            _ => {
                let mut text = self.text(token.name()).to_owned();
                while self.is_at(T::String) && self.check_size(token.span).is_ok() {
                    let next = self.bump().name();
                    text += self.text(next);
                    self.unit.charge(self.text(next).len() / 16);
                }
                (Value::String(self.intern(&text)), Type::opaque(Opaque::String))
            }
        };
        let node = self.unit.add_constant(&[value], ty, token.span);
        if matches!(token.kind, T::Int(IntSuffix::None) | T::Float(FloatSuffix::None)) {
            self.unit[node].qualifiers.flags |= Flags::LITERAL;
        }
        node
    }
}
