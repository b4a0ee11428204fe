//! Statements.

use glasswing_preprocess::TokenKind as T;

use super::{Key, Parsed, Parser, Soft, Word};
use crate::{Arm, Attribute, Block, Condition, Loop, LoopKind, Statement, StatementKind, Switch, Variables};

impl Parser<'_> {
    /// A block that is never closed keeps what it has, so that its statements are still checked.
    pub(super) fn block(&mut self) -> Parsed<Block> {
        let (open, mut statements) = (self.expect(T::LeftBrace, "`{`")?, Vec::new());
        let errors = self.diagnostics.error_count();
        self.scoped(|this| this.items(|this| this.statement().map(|statement| statements.push(statement))));
        let is_closed = self.close(T::RightBrace, "`}`").is_ok() && !self.has_assumed();
        if !is_closed || self.diagnostics.error_count() > errors {
            statements.push(Statement { kind: StatementKind::Error, span: open, last: open });
        }
        Ok(Block { statements, open, close: self.end_span() })
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let attributes = self.attributes()?;
        self.statement_with(attributes)
    }

    fn statement_with(&mut self, attributes: Vec<Attribute>) -> Parsed<Statement> {
        let span = self.peek().span;
        let kind = self.nested(|this| match this.word() {
            Word::Key(Key::If) => this.scoped(|this| this.if_chain(attributes)),
            Word::Key(Key::Switch) => this.scoped(|this| this.switch(attributes)),
            Word::Key(Key::For) => this.scoped(|this| this.for_loop(attributes)),
            Word::Key(Key::While) => this.scoped(|this| this.while_loop(attributes)),
            Word::Key(Key::Do) => this.scoped(|this| this.do_loop(attributes)),
            Word::Key(key @ (Key::Case | Key::Default)) => this.label(key),
            Word::Key(key @ (Key::Return | Key::Break | Key::Continue | Key::Discard)) => this.jump(key),
            _ if this.is_at(T::LeftBrace) => this.block().map(StatementKind::Block),
            _ => this.simple_statement(attributes),
        })?;
        Ok(Statement { kind, span, last: self.end_span() })
    }

    fn simple_statement(&mut self, attributes: Vec<Attribute>) -> Parsed<StatementKind> {
        if self.eat(T::Semicolon) {
            return Ok(StatementKind::Empty);
        }
        if self.is_at_declaration() {
            let declaration = self.declaration_with(attributes)?;
            return Ok(declaration.map_or(StatementKind::Empty, |it| StatementKind::Declaration(Box::new(it))));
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
            _ if self.is_modifier_at(self.at) => true,
            word => self.path_ahead(self.at).is_some_and(|path| {
                // A name that ends its line and is no type is a statement that is still being typed.
                let is_value = word == Word::Plain && path.end == self.at + 1 && !path.is_surely_type;
                let is_cut = || is_value && !self.facts_at(self.at).role.is_type && self.begins_line(path.end);
                self.kind_at(path.end) == T::Identifier && !is_cut()
            }),
        }
    }

    fn condition(&mut self) -> Parsed<Condition> {
        if !self.is_at_declaration() {
            return self.expression().map(Condition::Value);
        }
        let mut attributes = Vec::new();
        let ty = self.type_name(&mut attributes)?;
        let name = self.declared_name()?;
        let declarator = self.declarator(name)?;
        if declarator.initializer.is_none() {
            return Err(self.unexpected("`=`"));
        }
        Ok(Condition::Declared(Box::new(Variables { attributes, ty, declarators: vec![declarator] })))
    }

    /// The keyword, and a condition in parentheses.
    fn header(&mut self) -> Parsed<Condition> {
        self.bump();
        self.expect(T::LeftParen, "`(`")?;
        let condition = self.condition()?;
        self.close(T::RightParen, "`)`")?;
        Ok(condition)
    }

    /// It loops, as chains of `else if` may be very long.
    fn if_chain(&mut self, mut attributes: Vec<Attribute>) -> Parsed<StatementKind> {
        let mut arms = Vec::new();
        loop {
            let span = self.peek().span;
            arms.push(Arm { attributes, condition: self.header()?, body: self.scoped(Self::statement)?, span });
            if !self.eat_key(Key::Else) {
                return Ok(StatementKind::If { arms, otherwise: None });
            }
            attributes = self.attributes()?;
            if self.word() != Word::Key(Key::If) {
                return Ok(StatementKind::If { arms, otherwise: Some(Box::new(self.statement_with(attributes)?)) });
            }
        }
    }

    fn switch(&mut self, attributes: Vec<Attribute>) -> Parsed<StatementKind> {
        let selector = self.header()?;
        let body = if self.is_at(T::LeftBrace) {
            self.block()?
        } else {
            let (open, mut statements) = (self.peek().span, vec![self.statement()?]);
            while statements.last().is_some_and(|last| matches!(last.kind, StatementKind::Label(_))) {
                statements.push(self.statement()?);
            }
            Block { statements, open, close: self.last_span() }
        };
        Ok(StatementKind::Switch(Box::new(Switch { attributes, selector, body })))
    }

    fn for_loop(&mut self, attributes: Vec<Attribute>) -> Parsed<StatementKind> {
        self.bump();
        self.expect(T::LeftParen, "`(`")?;
        let (span, own_attributes) = (self.peek().span, self.attributes()?);
        let start = Some(Statement { kind: self.simple_statement(own_attributes)?, span, last: self.end_span() });
        let condition = if self.is_at(T::Semicolon) { None } else { Some(self.condition()?) };
        self.close(T::Semicolon, "`;`")?;
        let step = if self.is_at(T::RightParen) { None } else { Some(self.expression()?) };
        self.close(T::RightParen, "`)`")?;
        let body = self.statement()?;
        Ok(StatementKind::Loop(Box::new(Loop { kind: LoopKind::For, attributes, start, condition, step, body })))
    }

    fn while_loop(&mut self, attributes: Vec<Attribute>) -> Parsed<StatementKind> {
        let (condition, body) = (Some(self.header()?), self.statement()?);
        let kind = LoopKind::While;
        Ok(StatementKind::Loop(Box::new(Loop { kind, attributes, start: None, condition, step: None, body })))
    }

    fn do_loop(&mut self, attributes: Vec<Attribute>) -> Parsed<StatementKind> {
        self.bump();
        let body = self.statement()?;
        if self.word() != Word::Key(Key::While) {
            return Err(self.unexpected("`while`"));
        }
        let (kind, condition) = (LoopKind::Do, Some(self.header()?));
        self.close(T::Semicolon, "`;`")?;
        Ok(StatementKind::Loop(Box::new(Loop { kind, attributes, start: None, condition, step: None, body })))
    }

    fn label(&mut self, key: Key) -> Parsed<StatementKind> {
        self.bump();
        let value = if key == Key::Case { Some(self.conditional()?) } else { None };
        self.expect(T::Colon, "`:`")?;
        Ok(StatementKind::Label(value))
    }

    fn jump(&mut self, key: Key) -> Parsed<StatementKind> {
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
