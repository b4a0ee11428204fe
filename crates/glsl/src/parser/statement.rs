//! Statements. One that does nothing, such as a declaration without an initializer, has no node.

use glasswing_base::Span;
use glasswing_preprocess::TokenKind;
use glasswing_tree::{BranchKind, Flags, Loop, NodeId, SelectControl};
use smallvec::SmallVec;

use super::{Parsed, Parser};
use crate::keywords::Word;
use crate::syntax::{Attribute, Declarator, Identifier, Qualification, Scoping, Sizes};

type Statement = Parsed<Option<NodeId>>;

/// What ends a list of statements.
#[derive(Clone, Copy, PartialEq)]
enum Until {
    Brace,
    BraceOrLabel,
}

/// `for (start; condition; step)`
struct ForHeader {
    start: Option<NodeId>,
    condition: Option<NodeId>,
    step: Option<NodeId>,
}

impl Parser<'_, '_> {
    /// `{ ... }`, in the current scope.
    pub(super) fn braced_statements(&mut self, scoping: Scoping) -> Statement {
        self.expect(TokenKind::LeftBrace)?;
        let sequence = self.statement_list(scoping, Until::Brace);
        self.expect(TokenKind::RightBrace)?;
        Ok(sequence)
    }

    fn statement_list(&mut self, scoping: Scoping, until: Until) -> Option<NodeId> {
        let is_in_switch = until == Until::BraceOrLabel;
        let start = self.statements.len();
        // A sequence takes its line from its first statement, unless that has no node.
        let mut span = is_in_switch.then_some(Span::NONE);
        while !matches!(self.peek(), TokenKind::RightBrace | TokenKind::End) && !self.is_abandoned {
            if is_in_switch && self.at_label() {
                break;
            }
            let first = self.start();
            match self.nested(Self::statement) {
                Ok(statement) => {
                    span.get_or_insert(statement.map_or(Span::NONE, |node| self.check.unit[node].span));
                    self.statements.extend(statement);
                }
                Err(_) => self.recover(first),
            }
        }
        let sequence = self.check.sequence(&self.statements[start..], scoping, span.unwrap_or_default());
        self.statements.truncate(start);
        sequence
    }

    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let first = self.previous;
        self.check.open_scope();
        let result = parse(self);
        if self.check.is_recording() {
            self.note_extent(first, result.is_ok());
        }
        self.check.close_scope();
        result
    }

    /// A part that runs only under some condition, with a scope of its own.
    fn controlled<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.check.enter_branch();
        let result = self.scoped(parse);
        self.check.leave_branch();
        result
    }

    fn statement(&mut self) -> Statement {
        match self.peek() {
            TokenKind::LeftBrace => self.scoped(|this| this.braced_statements(Scoping::Own)),
            TokenKind::LeftBracket => {
                let attributes = self.attributes()?;
                self.control_statement(&attributes)
            }
            _ => match self.word() {
                Some(Word::If | Word::Switch | Word::While | Word::Do | Word::For) => self.control_statement(&[]),
                Some(Word::Branch(kind)) => self.branch(kind),
                _ => self.simple_statement(),
            },
        }
    }

    /// The body of an `if` or a loop. Its braces open no scope beyond the one that it already has.
    fn body(&mut self) -> Statement {
        self.nested(|this| match this.peek() {
            TokenKind::LeftBrace => this.braced_statements(Scoping::Enclosing),
            _ => this.statement(),
        })
    }

    /// A declaration, an expression or nothing, and a `;`.
    fn simple_statement(&mut self) -> Statement {
        if self.eat(TokenKind::Semicolon) {
            return Ok(None);
        }
        if self.at_qualified_declaration() {
            return self.declaration();
        }
        if self.at_type() || self.at_unknown_type() {
            let specifier = self.type_specifier()?;
            if self.peek() != TokenKind::LeftParen {
                return self.typed_declaration(Qualification::default(), specifier, None);
            }
            self.constructor = Some(specifier);
        }
        let expression = self.expression()?;
        self.semicolon()?;
        Ok(Some(expression))
    }

    fn at_qualified_declaration(&mut self) -> bool {
        match self.word() {
            Some(Word::Flag(Flags::NON_UNIFORM)) => self.second().token.kind != TokenKind::LeftParen,
            Some(Word::DefaultPrecision | Word::SpirvInstruction | Word::SpirvExecutionMode(_)) => true,
            word => word.is_some_and(Word::is_qualifier),
        }
    }

    /// `[[a, b(1)]]`
    pub(super) fn attributes(&mut self) -> Parsed<Vec<Attribute>> {
        let mut attributes = Vec::new();
        self.expect(TokenKind::LeftBracket)?;
        self.expect(TokenKind::LeftBracket)?;
        self.separated(TokenKind::RightBracket, |this| {
            if this.peek() != TokenKind::Identifier {
                return Err(this.unexpected("the name of an attribute"));
            }
            let token = this.take();
            let mut argument = None;
            if this.eat(TokenKind::LeftParen) {
                argument = Some(this.conditional()?);
                this.expect(TokenKind::RightParen)?;
            }
            attributes.push(Attribute { name: Identifier { name: token.name(), span: token.span }, argument });
            Ok(())
        })?;
        self.expect(TokenKind::RightBracket)?;
        Ok(attributes)
    }

    fn control_statement(&mut self, attributes: &[Attribute]) -> Statement {
        let span = self.span();
        match self.word() {
            Some(Word::If) => {
                let control = self.check.select_control(attributes);
                self.if_statement(control)
            }
            Some(Word::Switch) => {
                let control = self.check.select_control(attributes);
                self.switch(control)
            }
            Some(word @ (Word::While | Word::Do | Word::For)) => {
                self.take();
                let shape = Loop { control: self.check.loop_control(attributes), ..Loop::default() };
                self.check.enter_loop();
                let statement = self.controlled(|this| match word {
                    Word::While => this.while_loop(shape, span),
                    Word::Do => this.do_loop(shape),
                    _ => this.for_loop(shape, span),
                });
                self.check.leave_loop();
                statement.map(Some)
            }
            _ => Err(self.unexpected("a loop, `if` or `switch` after the attributes")),
        }
    }

    fn parenthesized_expression(&mut self) -> Parsed<NodeId> {
        self.expect(TokenKind::LeftParen)?;
        let expression = self.expression()?;
        self.close(TokenKind::RightParen)?;
        Ok(expression)
    }

    /// A chain of `else if` is read in a loop, as generated shaders have thousands.
    fn if_statement(&mut self, mut control: SelectControl) -> Statement {
        let mut arms = SmallVec::<[_; 2]>::new();
        let mut otherwise = loop {
            let span = self.take().span;
            let condition = self.parenthesized_expression()?;
            self.check.condition(condition);
            arms.push((condition, self.controlled(Self::branch_body)?, std::mem::take(&mut control), span));
            if !self.eat_word(Word::Else) {
                break None;
            }
            if self.word() != Some(Word::If) {
                break self.controlled(Self::branch_body)?;
            }
        };
        for (condition, then, control, span) in arms.into_iter().rev() {
            otherwise = Some(self.check.if_statement(condition, then, otherwise, control, span));
        }
        Ok(otherwise)
    }

    fn branch_body(&mut self) -> Statement {
        self.nested(Self::statement)
    }

    fn at_label(&mut self) -> bool {
        matches!(self.word(), Some(Word::Branch(BranchKind::Case | BranchKind::Default)))
    }

    fn switch(&mut self, control: SelectControl) -> Statement {
        let span = self.take().span;
        let selector = self.parenthesized_expression()?;
        self.expect(TokenKind::LeftBrace)?;
        self.check.enter_switch();
        let parts = self.controlled(|this| {
            let mut parts = Vec::from_iter(this.statement_list(Scoping::Enclosing, Until::BraceOrLabel));
            while this.at_label() && !this.is_abandoned {
                parts.push(this.label()?);
                parts.extend(this.statement_list(Scoping::Enclosing, Until::BraceOrLabel));
            }
            Ok(parts)
        });
        self.check.leave_switch();
        let parts = parts?;
        self.expect(TokenKind::RightBrace)?;
        Ok(Some(self.check.switch(selector, parts, control, span)))
    }

    fn label(&mut self) -> Parsed<NodeId> {
        let is_case = self.word() == Some(Word::Branch(BranchKind::Case));
        let span = self.take().span;
        let value = if is_case { Some(self.expression()?) } else { None };
        self.expect(TokenKind::Colon)?;
        Ok(self.check.label(value, span))
    }

    /// An expression, or the declaration of a `bool` with its initializer.
    fn loop_condition(&mut self) -> Parsed<NodeId> {
        let qualification =
            if self.at_qualified_declaration() { self.qualification()? } else { Qualification::default() };
        if self.at_type() {
            let specifier = self.type_specifier()?;
            if self.peek() != TokenKind::LeftParen {
                let full_type = self.check.full_type(qualification, specifier);
                let Identifier { name, span } = self.identifier()?;
                let equal = self.expect(TokenKind::Equal)?;
                let initializer = self.initializer()?;
                let declarator = Declarator { name, span, sizes: Sizes::new() };
                return Ok(self.check.declared_condition(&full_type, &declarator, (initializer, equal)));
            }
            self.constructor = Some(specifier);
        }
        let condition = self.expression()?;
        self.check.condition(condition);
        Ok(condition)
    }

    fn while_loop(&mut self, shape: Loop, span: Span) -> Parsed<NodeId> {
        self.expect(TokenKind::LeftParen)?;
        let condition = Some(self.loop_condition()?);
        self.close(TokenKind::RightParen)?;
        let body = self.body()?;
        Ok(self.check.while_loop(Loop { condition, body, tests_first: true, ..shape }, span))
    }

    fn do_loop(&mut self, shape: Loop) -> Parsed<NodeId> {
        let body = self.scoped(Self::branch_body)?;
        if !self.eat_word(Word::While) {
            return Err(self.unexpected("`while`"));
        }
        let span = self.previous;
        let condition = self.parenthesized_expression()?;
        self.check.condition(condition);
        self.semicolon()?;

        Ok(self.check.while_loop(Loop { condition: Some(condition), body, tests_first: false, ..shape }, span))
    }

    fn for_loop(&mut self, shape: Loop, span: Span) -> Parsed<NodeId> {
        self.expect(TokenKind::LeftParen)?;
        let header = self.for_header();
        if header.is_err() {
            // The `;` in a header does not end the statement.
            while !matches!(self.peek(), TokenKind::RightParen | TokenKind::LeftBrace | TokenKind::End) {
                self.take();
            }
        }
        let ForHeader { start, condition, step } = header?;
        let body = self.body()?;
        Ok(self.check.for_loop(start, Loop { condition, body, step, tests_first: true, ..shape }, span))
    }

    fn for_header(&mut self) -> Parsed<ForHeader> {
        let start = self.simple_statement()?;
        let condition = if self.peek() == TokenKind::Semicolon { None } else { Some(self.loop_condition()?) };
        self.expect(TokenKind::Semicolon)?;
        let step = if self.peek() == TokenKind::RightParen { None } else { Some(self.expression()?) };
        self.close(TokenKind::RightParen)?;
        Ok(ForHeader { start, condition, step })
    }

    fn branch(&mut self, kind: BranchKind) -> Statement {
        let span = self.span();
        if self.at_label() {
            self.label()?;
            error!(self.check, MISPLACED, span, "a label must stand directly inside a `switch`");
            return Ok(None);
        }
        self.take();
        let has_value = kind == BranchKind::Return && self.peek() != TokenKind::Semicolon;
        let value = if has_value { Some(self.expression()?) } else { None };
        self.semicolon()?;
        Ok(Some(self.check.branch(kind, value, span)))
    }
}
