//! Statements.

use glasswing_preprocess::TokenKind as T;
use smallvec::SmallVec;

use super::{Key, Parsed, Parser, Soft, Word};
use crate::{Arm, Attribute, Block, Condition, Loop, LoopKind, Statement, StatementKind, Switch, Variables};

impl<'a> Parser<'_, 'a> {
    /// A block that is never closed keeps what it has, so that its statements are still checked.
    pub(super) fn block(&mut self) -> Parsed<Block<'a>> {
        let (open, mut statements) = (self.expect(T::LeftBrace, "`{`")?, Vec::with_capacity(16));
        let errors = self.diagnostics.error_count();
        self.scoped(|this| this.items(|this| this.statement().map(|statement| statements.push(statement))));
        let is_closed = self.close(T::RightBrace, "`}`").is_ok() && !self.has_assumed();
        if !is_closed || self.diagnostics.error_count() > errors {
            statements.push(Statement { kind: StatementKind::Error, span: open, last: open });
        }
        Ok(Block { statements: self.keep(&statements), open, close: self.end_span() })
    }

    #[inline(always)]
    fn statement(&mut self) -> Parsed<Statement<'a>> {
        let attributes = self.attributes()?;
        self.statement_with(attributes)
    }

    fn statement_with(&mut self, attributes: &'a [Attribute<'a>]) -> Parsed<Statement<'a>> {
        let span = self.peek().span;
        let kind = self.nested(|this| match this.word() {
            Word::Key(Key::If) => this.scoped(|this| this.if_chain(attributes)),
            Word::Key(Key::Switch) => this.scoped(|this| this.switch(attributes)),
            Word::Key(Key::For) => this.scoped(|this| this.for_loop(attributes)),
            Word::Key(Key::While) => this.scoped(|this| this.while_loop(attributes)),
            Word::Key(Key::Do) => this.scoped(|this| this.do_loop(attributes)),
            Word::Key(key @ (Key::Case | Key::Default)) => this.label(key),
            Word::Key(key @ (Key::Return | Key::Break | Key::Continue | Key::Discard)) => this.jump(key),
            _ if this.is_at(T::LeftBrace) => Ok(StatementKind::Block(this.storage.alloc(this.block()?))),
            _ => this.simple_statement(attributes),
        })?;
        Ok(Statement { kind, span, last: self.end_span() })
    }

    fn simple_statement(&mut self, attributes: &'a [Attribute<'a>]) -> Parsed<StatementKind<'a>> {
        if self.eat(T::Semicolon) {
            return Ok(StatementKind::Empty);
        }
        if self.is_at_declaration() {
            let declaration = self.declaration_with(attributes)?;
            return Ok(
                declaration.map_or(StatementKind::Empty, |it| StatementKind::Declaration(self.storage.alloc(it)))
            );
        }
        let expression = self.expression()?;
        self.close(T::Semicolon, "`;`")?;
        Ok(StatementKind::Expression(expression))
    }

    /// Two names in a row are no expression, even if the first is not a type.
    fn is_at_declaration(&self) -> bool {
        match self.word() {
            Word::Key(key) => matches!(key, Key::Struct | Key::Typedef | Key::Enum | Key::Namespace),
            Word::Soft(Soft::StaticAssert) => self.kind_after(1) == T::LeftParen,
            _ if self.is_plain_name_at(self.at) && self.kind_after(1) != T::Identifier => false,
            _ if self.is_modifier_at(self.at) => true,
            word => self.path_ahead(self.at).is_some_and(|path| {
                // A name that ends its line and is no type is a statement that is still being typed.
                let is_value = word == Word::Plain && path.end == self.at + 1 && !path.is_surely_type;
                let is_cut = || is_value && !self.facts_at(self.at).role.is_type && self.begins_line(path.end);
                self.kind_at(path.end) == T::Identifier && !is_cut()
            }),
        }
    }

    fn condition(&mut self) -> Parsed<Condition<'a>> {
        if !self.is_at_declaration() {
            return self.expression().map(Condition::Value);
        }
        let mut attributes = &[][..];
        let ty = self.type_name(&mut attributes)?;
        let name = self.declared_name()?;
        let declarator = self.declarator(name)?;
        if declarator.initializer.is_none() {
            return Err(self.unexpected("`=`"));
        }
        Ok(Condition::Declared(self.storage.alloc(Variables { attributes, ty, declarators: self.keep(&[declarator]) })))
    }

    /// The keyword, and a condition in parentheses.
    fn header(&mut self) -> Parsed<Condition<'a>> {
        self.bump();
        self.expect(T::LeftParen, "`(`")?;
        let condition = self.condition()?;
        self.close(T::RightParen, "`)`")?;
        Ok(condition)
    }

    /// It loops, as chains of `else if` may be very long.
    #[inline(never)]
    fn if_chain(&mut self, mut attributes: &'a [Attribute<'a>]) -> Parsed<StatementKind<'a>> {
        let mut arms = SmallVec::<[Arm<'a>; 1]>::new();
        loop {
            let span = self.peek().span;
            arms.push(Arm { attributes, condition: self.header()?, body: self.scoped(Self::statement)?, span });
            if !self.eat_key(Key::Else) {
                return Ok(StatementKind::If { arms: self.keep(&arms), otherwise: None });
            }
            attributes = self.attributes()?;
            if self.word() != Word::Key(Key::If) {
                return Ok(StatementKind::If {
                    arms: self.keep(&arms),
                    otherwise: Some(self.storage.alloc(self.statement_with(attributes)?)),
                });
            }
        }
    }

    #[inline(never)]
    fn switch(&mut self, attributes: &'a [Attribute<'a>]) -> Parsed<StatementKind<'a>> {
        let selector = self.header()?;
        let body = if self.is_at(T::LeftBrace) {
            self.block()?
        } else {
            let (open, mut statements) = (self.peek().span, vec![self.statement()?]);
            while statements.last().is_some_and(|last| matches!(last.kind, StatementKind::Label(_))) {
                statements.push(self.statement()?);
            }
            Block { statements: self.keep(&statements), open, close: self.last_span() }
        };
        Ok(StatementKind::Switch(self.storage.alloc(Switch { attributes, selector, body })))
    }

    #[inline(never)]
    fn for_loop(&mut self, attributes: &'a [Attribute<'a>]) -> Parsed<StatementKind<'a>> {
        self.bump();
        self.expect(T::LeftParen, "`(`")?;
        let (span, own_attributes) = (self.peek().span, self.attributes()?);
        let start = Some(Statement { kind: self.simple_statement(own_attributes)?, span, last: self.end_span() });
        let condition = if self.is_at(T::Semicolon) { None } else { Some(self.condition()?) };
        self.close(T::Semicolon, "`;`")?;
        let step = if self.is_at(T::RightParen) { None } else { Some(self.expression()?) };
        self.close(T::RightParen, "`)`")?;
        let body = self.statement()?;
        Ok(StatementKind::Loop(self.storage.alloc(Loop {
            kind: LoopKind::For,
            attributes,
            start,
            condition,
            step,
            body,
        })))
    }

    #[inline(never)]
    fn while_loop(&mut self, attributes: &'a [Attribute<'a>]) -> Parsed<StatementKind<'a>> {
        let (condition, body) = (Some(self.header()?), self.statement()?);
        let kind = LoopKind::While;
        Ok(StatementKind::Loop(self.storage.alloc(Loop { kind, attributes, start: None, condition, step: None, body })))
    }

    #[inline(never)]
    fn do_loop(&mut self, attributes: &'a [Attribute<'a>]) -> Parsed<StatementKind<'a>> {
        self.bump();
        let body = self.statement()?;
        if self.word() != Word::Key(Key::While) {
            return Err(self.unexpected("`while`"));
        }
        let (kind, condition) = (LoopKind::Do, Some(self.header()?));
        self.close(T::Semicolon, "`;`")?;
        Ok(StatementKind::Loop(self.storage.alloc(Loop { kind, attributes, start: None, condition, step: None, body })))
    }

    fn label(&mut self, key: Key) -> Parsed<StatementKind<'a>> {
        self.bump();
        let value = if key == Key::Case { Some(self.conditional()?) } else { None };
        self.expect(T::Colon, "`:`")?;
        Ok(StatementKind::Label(value))
    }

    fn jump(&mut self, key: Key) -> Parsed<StatementKind<'a>> {
        self.bump();
        let kind = match key {
            Key::Break => StatementKind::Break,
            Key::Continue => StatementKind::Continue,
            Key::Discard => StatementKind::Discard,
            _ if self.is_at(T::Semicolon) => StatementKind::Return(None),
            _ if self.is_at(T::LeftBrace) => StatementKind::Return(Some(self.initializer()?)),
            _ => StatementKind::Return(Some(self.expression()?)),
        };
        self.close(T::Semicolon, "`;`")?;
        Ok(kind)
    }
}
