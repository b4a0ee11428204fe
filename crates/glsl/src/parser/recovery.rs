//! Going on after a syntax error.
//!
//! Where the text plainly breaks off, as in a call that is still being typed, what is missing is reported and then
//! assumed, so that the rest of the statement is checked. Any other error unwinds with [`Stop`], and skips text.

use std::collections::VecDeque;

use glasswing_base::Span;
use glasswing_preprocess::{MissingBrace, Token, TokenKind};
use glasswing_tree::NodeId;

use super::{Lexeme, Parsed, Parser, Stop};
use crate::code;
use crate::keywords::Word;

/// The braces that an earlier reading of the text found to be missing.
pub struct Mending {
    missing: VecDeque<MissingBrace>,
    assumed: VecDeque<Token>,
    /// The tokens of the text that have been read.
    count: usize,
}

impl Mending {
    pub fn new(missing: &[MissingBrace]) -> Option<Box<Mending>> {
        let missing: VecDeque<_> = missing.iter().copied().collect();
        (!missing.is_empty()).then(|| Box::new(Mending { missing, assumed: VecDeque::new(), count: 0 }))
    }
}

/// Where a statement or a declaration began.
#[derive(Clone, Copy)]
pub struct Start {
    braces: u32,
    nesting: u32,
    token: Span,
}

impl Parser<'_, '_> {
    /// Reads the next token of a text that lacks braces.
    #[cold]
    pub(super) fn read_mended(&mut self) {
        let Some(mending) = &mut self.mending else { return };
        while let Some(brace) = mending.missing.front().filter(|brace| brace.before == mending.count) {
            brace.report(code::SYNTAX, self.check.diagnostics);
            mending.assumed.extend(brace.tokens());
            mending.missing.pop_front();
        }
        match mending.assumed.pop_front() {
            Some(token) => self.current = Lexeme { token, word: None },
            None => {
                mending.count += 1;
                self.read_any();
            }
        }
    }

    #[inline]
    pub(super) fn start(&mut self) -> Start {
        self.statement_start = self.span();
        Start { braces: self.braces, nesting: self.nesting, token: self.statement_start }
    }

    /// Skips the rest of a statement or a declaration.
    #[cold]
    pub(super) fn recover(&mut self, start: Start) {
        self.nesting = start.nesting;
        self.constructor = None;
        while !self.is_abandoned {
            let is_outermost = self.braces <= start.braces;
            match self.peek() {
                TokenKind::End => return,
                TokenKind::RightBrace if is_outermost => return,
                _ if is_outermost && self.span() != start.token && self.resumes_here() => return,
                kind => {
                    self.take();
                    let ends_block = kind == TokenKind::RightBrace && !self.at_instance_name();
                    if self.braces <= start.braces && (kind == TokenKind::Semicolon || ends_block) {
                        return;
                    }
                }
            }
        }
    }

    /// Outside all braces, an indented line may be one of many parameters.
    fn resumes_here(&mut self) -> bool {
        let span = self.span();
        self.at_new_statement() && (self.braces > 0 || self.check.unit.sources.indentation(span) == 0)
    }

    /// Whether what follows a `}` still belongs to its declaration.
    fn at_instance_name(&mut self) -> bool {
        self.peek_name().is_some_and(|name| !self.check.is_declared(name))
            && matches!(self.second().token.kind, TokenKind::Semicolon | TokenKind::LeftBracket)
    }

    pub(super) fn at_new_line(&mut self) -> bool {
        let next = self.span();
        !self.check.unit.sources.is_one_line(self.previous, next)
    }

    /// Whether a line begins here with what can only be a statement or a declaration.
    pub(super) fn at_new_statement(&mut self) -> bool {
        let begins = match self.word() {
            Some(Word::If | Word::Switch | Word::While | Word::Do | Word::For | Word::Branch(_)) => true,
            Some(word) if word.is_qualifier() => {
                word == Word::Layout || self.second().token.kind == TokenKind::Identifier
            }
            _ => self.at_type() && self.second().token.kind == TokenKind::Identifier,
        };
        begins && self.at_new_line()
    }

    /// Whether nothing of the current statement follows.
    fn has_broken_off(&mut self) -> bool {
        use TokenKind::*;
        !self.is_abandoned && (matches!(self.peek(), Semicolon | RightBrace | End) || self.at_new_statement())
    }

    fn assume(&mut self) -> Span {
        self.assumed_before = self.span();
        Span::new(self.previous.end, self.previous.end)
    }

    /// Whether something has just been assumed.
    #[inline]
    pub(super) fn has_assumed(&self) -> bool {
        self.has_current && self.assumed_before == self.current.token.span
    }

    /// The `)` or the `]` that ends a group.
    #[inline]
    pub(super) fn close(&mut self, kind: TokenKind) -> Parsed<Span> {
        if self.eat(kind) { Ok(self.previous) } else { self.assume_close(kind) }
    }

    #[cold]
    fn assume_close(&mut self, kind: TokenKind) -> Parsed<Span> {
        let stop = self.missing(kind);
        let precedes_body = self.peek() == TokenKind::LeftBrace && self.braces > 0;
        if !(self.has_broken_off() || precedes_body) {
            return Err(stop);
        }
        self.assume();
        Ok(self.previous)
    }

    /// The `;` that ends a statement. One that is missing at the end of a line is reported, and then assumed.
    #[inline]
    pub(super) fn semicolon(&mut self) -> Parsed<()> {
        if self.eat(TokenKind::Semicolon) { Ok(()) } else { self.assume_semicolon() }
    }

    #[cold]
    fn assume_semicolon(&mut self) -> Parsed<()> {
        let stop = self.missing(TokenKind::Semicolon);
        if self.is_abandoned || !(self.at_new_line() || self.has_broken_off()) {
            return Err(stop);
        }
        self.assume();
        Ok(())
    }

    /// Reports that an expression is missing, and gives a faulty one.
    #[cold]
    pub(super) fn missing_expression(&mut self) -> Parsed<NodeId> {
        use TokenKind::*;
        let stop = self.unexpected("an expression");
        // A statement must take a token, or the same error would come for ever.
        let has_begun = self.span() != self.statement_start || matches!(self.peek(), RightBrace | End);
        if !has_begun || !(self.has_broken_off() || matches!(self.peek(), RightParen | RightBracket | Comma)) {
            return Err(stop);
        }
        let span = self.assume();
        Ok(self.check.unit.add_error(span))
    }

    /// Reports that no name follows the `.` after `base`.
    #[cold]
    pub(super) fn missing_member(&mut self, base: NodeId) -> Parsed<NodeId> {
        let _: Stop = self.unexpected("a name");
        let span = self.assume();
        self.check.note_selection(base, span);
        Ok(self.check.unit.add_error(span))
    }

    /// Gives the innermost scope the text from `first` up to here. One that is not whole lasts up to the next token.
    #[cold]
    pub(super) fn note_extent(&mut self, first: Span, is_whole: bool) {
        let last = if is_whole && !self.has_assumed() { self.previous } else { self.span() };
        self.check.note_extent(Span::new(first.start, last.start));
    }
}
