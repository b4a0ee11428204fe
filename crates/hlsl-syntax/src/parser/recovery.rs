//! Going on after a syntax error.
//!
//! Where the text plainly breaks off, as in a call that is still being typed, what is missing is reported and then
//! assumed, so that the rest of the statement is checked. Any other error unwinds with [`Lost`], and skips text.

use glasswing_base::Span;
use glasswing_preprocess::TokenKind as T;

use super::tokens::{Key, Word};
use super::{Lost, Parsed, Parser};
use crate::{ExpressionId, ExpressionKind, MAX_ERRORS, code};

/// The most tokens that are searched for the end of a group.
const LONGEST_GROUP: usize = 256;

impl Parser<'_, '_> {
    /// Parses `item` until a `}` or the end of the text, which it leaves.
    pub(super) fn items(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<()>) {
        while !matches!(self.peek().kind, T::RightBrace | T::End) && !self.tree.is_cut_short {
            let start = self.at;
            // An item of which all was assumed would come again for ever.
            if self.with_angles(false, &mut item).is_err() || self.at == start {
                self.recover(start);
            }
        }
    }

    /// Skips to the end of the statement or declaration that began at `start`.
    #[cold]
    fn recover(&mut self, start: usize) {
        let failed = std::mem::replace(&mut self.at, start);
        let mut depth = 0u32;
        self.declares_template = false;
        while !self.tree.is_cut_short {
            let token = self.peek();
            match token.kind {
                T::End => return,
                T::RightBrace if depth == 0 => return,
                T::RightBrace => depth -= 1,
                T::LeftBrace => depth += 1,
                // The faulty text may have taken the type and the name of the next declaration for its own.
                T::Identifier if depth == 0 && self.at > start && self.at + 2 >= failed && self.resumes_here() => {
                    return;
                }
                T::Identifier => _ = self.tree.skipped_names.insert(token.name()),
                _ => {}
            }
            if matches!(self.bump().kind, T::Semicolon | T::RightBrace) && depth == 0 && self.at > failed {
                return;
            }
        }
    }

    /// Outside a function, an indented line may be one of many parameters.
    fn resumes_here(&self) -> bool {
        self.is_at_new_statement() && (self.in_function || self.sources.indentation(self.peek().span) == 0)
    }

    pub(super) fn begins_line(&self, place: usize) -> bool {
        !self.sources.is_one_line(self.token_at(place.saturating_sub(1)).span, self.token_at(place).span)
    }

    /// Whether a line begins here with what can only be a statement or a declaration.
    #[cold]
    pub(super) fn is_at_new_statement(&self) -> bool {
        let is_declaration = |end: usize| self.kind_at(end) == T::Identifier && !self.begins_line(end);
        let begins = match self.word() {
            Word::Key(key) => !matches!(key, Key::True | Key::False | Key::This | Key::Else),
            Word::Modifier(_) => is_declaration(self.at + 1) && self.kind_after(2) != T::LeftParen,
            Word::Soft(_) => false,
            Word::Plain => self.path_ahead(self.at).is_some_and(|path| path.is_surely_type && is_declaration(path.end)),
        };
        begins && self.begins_line(self.at)
    }

    /// Whether nothing of the current statement follows.
    pub(super) fn has_broken_off(&self) -> bool {
        matches!(self.peek().kind, T::Semicolon | T::RightBrace | T::End) || self.is_at_new_statement()
    }

    /// Gives the empty span after the last token.
    fn assume(&mut self) -> Parsed<Span> {
        self.assumed_before = Some(self.at);
        let end = self.last_span().end;
        if self.tree.is_cut_short { Err(Lost) } else { Ok(Span::new(end, end)) }
    }

    /// Whether something has just been assumed.
    #[inline]
    pub(super) fn has_assumed(&self) -> bool {
        self.assumed_before == Some(self.at)
    }

    /// The last token of what has just been read, or the next one if its end was only assumed.
    #[inline]
    pub(super) fn end_span(&self) -> Span {
        if self.has_assumed() { self.peek().span } else { self.last_span() }
    }

    /// The `)`, `]`, `}` or `;` that ends a group or a statement.
    #[inline]
    pub(super) fn close(&mut self, kind: T, what: &str) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { self.assume_close(kind, what) }
    }

    #[cold]
    fn assume_close(&mut self, kind: T, what: &str) -> Parsed<()> {
        let is_in_file = self.at > 0 && !self.sources.is_expanded(self.last_span());
        let end = Span::new(self.last_span().end, self.last_span().end);
        if let Some(error) = self.report_unexpected(what).filter(|_| is_in_file)
            && let Some(text) = kind.punctuation()
        {
            error.fix(format!("add `{text}`"), end, text);
        }
        let is_plain = match kind {
            T::Semicolon => self.begins_line(self.at),
            T::RightParen if self.is_at(T::LeftBrace) => true,
            _ => self.begins_line(self.at) && !self.is_closed_later(kind),
        };
        if is_plain || self.has_broken_off() { self.assume().map(drop) } else { Err(Lost) }
    }

    /// Whether the open group still ends within this statement.
    fn is_closed_later(&self, close: T) -> bool {
        let mut depth = 0;
        for kind in (self.at..self.at + LONGEST_GROUP).map(|place| self.kind_at(place)) {
            match kind {
                _ if kind == close && depth == 0 => return true,
                T::Semicolon | T::End => return false,
                T::LeftParen | T::LeftBracket | T::LeftBrace => depth += 1,
                T::RightParen | T::RightBracket | T::RightBrace => depth -= 1,
                _ => {}
            }
        }
        true
    }

    /// Reports that an expression is missing, and gives a faulty one.
    #[cold]
    pub(super) fn missing_expression(&mut self) -> Parsed<ExpressionId> {
        let lost = self.unexpected("an expression");
        if !(self.has_broken_off() || matches!(self.peek().kind, T::RightParen | T::RightBracket | T::Comma)) {
            return Err(lost);
        }
        let span = self.assume()?;
        Ok(self.add(ExpressionKind::Error, span))
    }

    /// Reports that no name follows the `.` after `object`. The member's name is then empty.
    #[cold]
    pub(super) fn missing_member(&mut self, object: ExpressionId) -> Parsed<ExpressionId> {
        let _: Lost = self.unexpected("a name");
        let span = self.assume()?;
        Ok(self.add(ExpressionKind::Member { object, name: glasswing_base::Name::EMPTY }, span))
    }

    /// Skips the rest of a faulty initializer, so that its variable is still declared.
    #[cold]
    pub(super) fn skip_initializer(&mut self, start: usize) -> Parsed<ExpressionId> {
        self.recover(start);
        self.at -= usize::from(self.kind_at(self.at - 1) == T::Semicolon);
        let span = self.assume()?;
        Ok(self.add(ExpressionKind::Error, span))
    }

    #[cold]
    pub(super) fn unexpected(&mut self, what: &str) -> Lost {
        self.report_unexpected(what);
        Lost
    }

    /// `None` if there is already an error here.
    fn report_unexpected(&mut self, what: &str) -> Option<&mut glasswing_base::Diagnostic> {
        let token = self.peek();
        let (span, message) = match token.kind {
            T::End => (self.last_span(), format!("expected {what}, but the text ends")),
            T::Identifier => (token.span, format!("expected {what}, found `{}`", &self.names[token.name()])),
            _ => (token.span, format!("expected {what}")),
        };
        // Each construct that is still open at the end of the text would say the same.
        let is_repeated = self.diagnostics.as_slice().last().is_some_and(|last| last.span == span);
        if self.tree.is_cut_short || is_repeated || self.has_assumed() {
            return None;
        }
        self.tree.is_cut_short = self.diagnostics.error_count() >= MAX_ERRORS;
        Some(self.diagnostics.error(code::SYNTAX, span, message))
    }
}
