//! Finds where the `}` belongs that a text lacks, so that one open brace does not swallow all that follows.
//!
//! A brace counts as left open only when a declaration that no body can hold, such as a function's definition, starts
//! no further right than the brace's own statement. Indentation then tells where each `}` should have stood. A text
//! whose braces pair up is never changed, and neither is one that only ends early.

use glasswing_base::{Code, Diagnostics, Names, SourceMap, Span};

use crate::{Token, TokenKind};

/// The words that begin only global declarations.
const GLOBAL_WORDS: [&str; 8] = ["cbuffer", "tbuffer", "template", "layout", "uniform", "groupshared", "in", "out"];
/// The words that can stand before `name(...) {` in a statement.
const STATEMENT_WORDS: [&str; 4] = ["else", "do", "case", "default"];
/// The words that may stand as far left as the brace around them.
const LABEL_WORDS: [&str; 5] = ["case", "default", "public", "private", "protected"];
/// The most tokens between the start of a function's definition and its body.
const LONGEST_HEADING: usize = 512;

/// A `}` that a parser should assume.
#[derive(Clone, Copy, Debug)]
pub struct MissingBrace {
    /// The index of the token that it should precede.
    pub before: usize,
    open: Span,
    next: Span,
    /// The end of the token that it should follow.
    previous: Span,
    /// It ends a structure or a list, so a `;` is missing too.
    needs_semicolon: bool,
}

impl MissingBrace {
    /// The tokens to assume.
    pub fn tokens(&self) -> impl Iterator<Item = Token> + use<> {
        let span = Span::new(self.next.start, self.next.start);
        let kinds = [TokenKind::RightBrace].into_iter().chain(self.needs_semicolon.then_some(TokenKind::Semicolon));
        kinds.map(move |kind| Token::made(kind, span, 0))
    }

    pub fn report(&self, code: Code, diagnostics: &mut Diagnostics) {
        let text = if self.needs_semicolon { "};" } else { "}" };
        diagnostics.error(code, self.next, "expected `}` before this").label(self.open, "this `{` is still open").fix(
            format!("add `{text}`"),
            Span::new(self.previous.end, self.previous.end),
            format!("\n{text}"),
        );
    }
}

#[derive(Clone, Copy)]
struct Open {
    at: usize,
    /// The first token of its statement or declaration.
    statement: usize,
    indent: usize,
}

struct Text<'a> {
    tokens: &'a [Token],
    names: &'a Names,
    sources: &'a SourceMap,
}

/// The missing braces of a whole text, in order.
pub fn missing_braces(tokens: &[Token], names: &Names, sources: &SourceMap) -> Vec<MissingBrace> {
    let mut unclosed = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::LeftBrace => unclosed.push(at),
            TokenKind::RightBrace => _ = unclosed.pop(),
            _ => {}
        }
    }
    let text = Text { tokens, names, sources };
    unclosed.first().map_or_else(Vec::new, |&first| text.mend(first, unclosed.len()))
}

impl Text<'_> {
    fn mend(&self, first: usize, lacking: usize) -> Vec<MissingBrace> {
        let (mut missing, mut stack) = (Vec::<MissingBrace>::new(), Vec::<Open>::new());
        for at in first..self.tokens.len() {
            if let Some(indent) = self.indent_of_first(at) {
                let is_ended = |open: &&Open| open.indent >= indent && self.word(open.statement) != "namespace";
                let count = stack.iter().rev().take(lacking - missing.len()).take_while(is_ended).count();
                if count > 0 && self.begins_global(at) {
                    let outermost = stack[stack.len() - count].at;
                    let from = missing.last().map_or(0, |last| last.before);
                    missing.extend(self.place_braces(outermost, from..at, count));
                    stack.truncate(stack.len() - count);
                }
            }
            self.step(at, &mut stack);
        }
        missing
    }

    /// Places `count` braces after the one at `outermost`: within `range` if indentation tells, and else at its end.
    fn place_braces(&self, outermost: usize, range: std::ops::Range<usize>, count: usize) -> Vec<MissingBrace> {
        let (mut missing, mut stack) = (Vec::new(), Vec::<Open>::new());
        for at in outermost.max(range.start)..range.end {
            while let Some(&open) = stack.last().filter(|&&open| missing.len() < count && self.has_ended(open, at)) {
                missing.push(self.missing(open, at));
                stack.pop();
            }
            self.step(at, &mut stack);
        }
        while missing.len() < count {
            missing.push(self.missing(stack.pop().unwrap_or_else(|| self.open(outermost)), range.end));
        }
        missing
    }

    fn step(&self, at: usize, stack: &mut Vec<Open>) {
        match self.tokens[at].kind {
            TokenKind::LeftBrace => stack.push(self.open(at)),
            TokenKind::RightBrace => _ = stack.pop(),
            _ => {}
        }
    }

    fn open(&self, at: usize) -> Open {
        use TokenKind::*;
        let is_end = |&before: &usize| matches!(self.tokens[before].kind, Semicolon | LeftBrace | RightBrace);
        let statement = (0..at).rev().find(is_end).map_or(0, |before| before + 1);
        Open { at, statement, indent: self.sources.indentation(self.tokens[statement].span) }
    }

    /// Whether the token at `at` stands too far left to be inside `open`.
    fn has_ended(&self, open: Open, at: usize) -> bool {
        let Some(indent) = self.indent_of_first(at) else { return false };
        let is_indenting = || self.indent_of_first(open.at + 1).is_none_or(|first| first > open.indent);
        match self.tokens[at].kind {
            TokenKind::RightBrace => indent < open.indent,
            _ => indent <= open.indent && !LABEL_WORDS.contains(&self.word(at)) && is_indenting(),
        }
    }

    fn missing(&self, open: Open, before: usize) -> MissingBrace {
        let follows = open.at.checked_sub(1).map(|previous| self.tokens[previous].kind);
        let declares = ["struct", "class", "enum", "layout", "uniform", "buffer", "in", "out"];
        MissingBrace {
            before,
            open: self.tokens[open.at].span,
            next: self.tokens[before].span,
            previous: self.tokens[before - 1].span,
            needs_semicolon: follows == Some(TokenKind::Equal) || declares.contains(&self.word(open.statement)),
        }
    }

    /// `None` unless the token is the first of its line.
    fn indent_of_first(&self, at: usize) -> Option<usize> {
        let token = self.tokens.get(at).filter(|token| token.has(Token::LINE_START) && token.kind != TokenKind::End)?;
        Some(self.sources.indentation(token.span))
    }

    fn word(&self, at: usize) -> &str {
        let token = self.tokens.get(at).filter(|token| token.kind == TokenKind::Identifier);
        token.map_or("", |token| &self.names[token.name()])
    }

    /// Whether a function's definition, or another declaration that no body can hold, begins at `start`.
    fn begins_global(&self, start: usize) -> bool {
        use TokenKind::*;
        if GLOBAL_WORDS.contains(&self.word(start)) {
            return true;
        }
        let (mut depth, mut words, mut has_parameters) = (0, 0, false);
        for at in (start..self.tokens.len()).take(LONGEST_HEADING) {
            match self.tokens[at].kind {
                LeftBrace => return has_parameters && depth == 0,
                Semicolon | RightBrace => return false,
                LeftParen if depth == 0 && words < 2 => return false,
                LeftParen | LeftBracket => {
                    has_parameters |= depth == 0 && self.tokens[at].kind == LeftParen;
                    depth += 1;
                }
                RightParen | RightBracket => depth -= 1,
                _ if depth > 0 => {}
                Identifier if STATEMENT_WORDS.contains(&self.word(at)) => return false,
                Identifier => words += 1,
                Less | Greater | ColonColon | Colon | Comma | Int(_) => {}
                _ => return false,
            }
        }
        false
    }
}
