//! The grammar. This file reads tokens and recovers from syntax errors; the others each parse one kind of construct.

mod declaration;
mod expression;
mod intrinsics;
mod qualifier;
mod recovery;
mod statement;
mod types;

use glasswing_base::{Name, Span};
use glasswing_preprocess::{Context, MissingBrace, Preprocessor, Token, TokenKind};
use glasswing_tree::{MAX_NESTING, MAX_SIZE, NodeId};

use self::recovery::Mending;
use crate::Outcome;
use crate::check::Checker;
use crate::keywords::{Keyword, Word};
use crate::syntax::{Identifier, TypeSpecifier};

/// A syntax error has been reported. The parser unwinds to the nearest statement or declaration, and skips it.
pub struct Stop;

/// The most tokens that are read at once.
const READ_AHEAD: usize = 40;

type Parsed<T> = Result<T, Stop>;

#[derive(Clone, Copy)]
struct Lexeme {
    token: Token,
    /// `Some` if the token is a keyword here.
    word: Option<Word>,
}

pub struct Parser<'a, 'p> {
    source: &'a mut Preprocessor<'p>,
    check: Checker<'a>,
    /// Tokens are read only when asked for, so that a directive after a `;` does not affect what precedes it.
    current: Lexeme,
    has_current: bool,
    following: Option<Lexeme>,
    /// Tokens that no directive precedes, and how many of them have been taken.
    plain: Vec<Token>,
    plain_taken: usize,
    mending: Option<Box<Mending>>,
    /// The next token is `following`, or comes through `mending`.
    is_diverted: bool,
    previous: Span,
    /// For each name: 0 until it is first seen, 1 if it is no keyword, and else 2 more than its index in `keywords`.
    name_kinds: Vec<u16>,
    keywords: Vec<Keyword>,
    nesting: u32,
    /// A type that was read in the hope of a declaration, and turned out to begin a constructor.
    constructor: Option<TypeSpecifier>,
    /// A stack that holds the statements of the open blocks.
    statements: Vec<NodeId>,
    /// The braces that have been opened and not closed.
    braces: u32,
    /// The first token of the innermost statement or declaration.
    statement_start: Span,
    /// The last token before which something missing was assumed.
    assumed_before: Span,
    /// Nothing more is read or reported.
    is_abandoned: bool,
}

impl<'a, 'p> Parser<'a, 'p> {
    pub fn new(source: &'a mut Preprocessor<'p>, check: Checker<'a>, missing_braces: &[MissingBrace]) -> Self {
        Parser {
            source,
            check,
            current: Lexeme { token: Token::END, word: None },
            has_current: false,
            following: None,
            plain: Vec::with_capacity(READ_AHEAD + 1),
            plain_taken: 0,
            mending: Mending::new(missing_braces),
            is_diverted: !missing_braces.is_empty(),
            previous: Span::NONE,
            name_kinds: Vec::new(),
            keywords: Vec::with_capacity(32),
            nesting: 0,
            constructor: None,
            statements: Vec::with_capacity(64),
            braces: 0,
            statement_start: Span::NONE,
            assumed_before: Span::NONE,
            is_abandoned: false,
        }
    }

    pub fn translation_unit(mut self) -> Outcome {
        while self.peek() != TokenKind::End && !self.is_abandoned {
            let start = self.start();
            if self.external_declaration().is_err() {
                self.recover(start);
                self.eat(TokenKind::RightBrace);
            }
        }
        if !self.is_abandoned {
            let end = self.span();
            self.check.finish(end);
        }
        Outcome { lacks_braces: self.braces > 0 && !self.is_abandoned, index: self.check.take_index() }
    }

    /// Makes the next token the current one. It is written in place, as copying it would stall the processor.
    #[inline(never)]
    fn read(&mut self) {
        self.has_current = true;
        if self.is_diverted {
            self.is_diverted = self.mending.is_some();
            match self.following.take() {
                Some(following) => self.current = following,
                None => self.read_mended(),
            }
            return;
        }
        match self.plain.get(self.plain_taken) {
            Some(&token) => {
                self.plain_taken += 1;
                self.set_current(token);
            }
            None => self.read_ahead(),
        }
    }

    #[inline(never)]
    fn read_ahead(&mut self) {
        self.plain.clear();
        let Checker { unit, diagnostics, .. } = &mut self.check;
        let (names, sources, dialect) = (&mut unit.names, &mut unit.sources, &mut unit.dialect);
        self.source.read_plain(&mut self.plain, READ_AHEAD, &mut Context { names, sources, dialect, diagnostics });
        self.plain_taken = 1;
        match self.plain.first() {
            Some(&token) => self.set_current(token),
            None => self.read_any(),
        }
    }

    #[inline(never)]
    fn read_any(&mut self) {
        loop {
            let Checker { unit, diagnostics, .. } = &mut self.check;
            let (names, sources, dialect) = (&mut unit.names, &mut unit.sources, &mut unit.dialect);
            match self.source.next(&mut Context { names, sources, dialect, diagnostics }) {
                token if token.kind == TokenKind::Pragma => self.check.pragma(self.source.pragma(token), token.span),
                token => return self.set_current(token),
            }
        }
    }

    #[inline(always)]
    fn set_current(&mut self, token: Token) {
        self.current = Lexeme { token, word: None };
        if matches!(token.kind, TokenKind::Identifier) && self.name_kinds.get(token.name().index()) != Some(&1) {
            self.current.word = self.keyword();
        }
    }

    /// What the current identifier means, if it is a keyword here.
    #[inline(never)]
    fn keyword(&mut self) -> Option<Word> {
        let token = self.current.token;
        let index = match self.name_kinds.get(token.name().index()) {
            Some(&kind @ 2..) => usize::from(kind) - 2,
            _ => self.classify(token.name())?,
        };
        let (keyword, dialect) = (&self.keywords[index], &self.check.unit.dialect);
        if !dialect.allows(&keyword.gate) {
            let is_reserved = keyword.is_reserved(dialect);
            if is_reserved {
                self.check.require_keyword(&keyword.gate, token.name(), token.span);
            }
            return is_reserved.then_some(keyword.word);
        }
        Some(keyword.word)
    }

    fn classify(&mut self, name: Name) -> Option<usize> {
        let names = &self.check.unit.names;
        if name.index() >= self.name_kinds.len() {
            self.name_kinds.resize(names.count() + 128, 0);
        }
        self.name_kinds[name.index()] = 1;
        self.keywords.push(Keyword::find(&names[name])?);
        self.name_kinds[name.index()] = self.keywords.len() as u16 + 1;
        Some(self.keywords.len() - 1)
    }

    #[inline]
    fn lexeme(&mut self) -> &Lexeme {
        if !self.has_current {
            self.read();
        }
        &self.current
    }

    #[inline]
    fn peek(&mut self) -> TokenKind {
        self.lexeme().token.kind
    }

    #[inline]
    fn word(&mut self) -> Option<Word> {
        self.lexeme().word
    }

    #[inline]
    fn span(&mut self) -> Span {
        self.lexeme().token.span
    }

    /// The next token, if it is a name and no keyword.
    #[inline]
    fn peek_name(&mut self) -> Option<Name> {
        let Lexeme { token, word } = self.lexeme();
        (token.kind == TokenKind::Identifier && word.is_none()).then(|| token.name())
    }

    /// The token after the next.
    fn second(&mut self) -> Lexeme {
        let first = *self.lexeme();
        self.read();
        self.is_diverted = true;
        *self.following.insert(std::mem::replace(&mut self.current, first))
    }

    #[inline]
    fn take(&mut self) -> Token {
        let token = self.lexeme().token;
        self.has_current = false;
        self.previous = token.span;
        match token.kind {
            TokenKind::LeftBrace => self.braces += 1,
            TokenKind::RightBrace => self.braces = self.braces.saturating_sub(1),
            _ => {}
        }
        token
    }

    #[inline]
    fn eat(&mut self, kind: TokenKind) -> bool {
        let matches = self.peek() == kind;
        if matches {
            self.take();
        }
        matches
    }

    fn eat_word(&mut self, word: Word) -> bool {
        self.word() == Some(word) && self.eat(TokenKind::Identifier)
    }

    #[inline]
    fn expect(&mut self, kind: TokenKind) -> Parsed<Span> {
        if self.eat(kind) { Ok(self.previous) } else { Err(self.missing(kind)) }
    }

    #[inline(always)]
    fn identifier(&mut self) -> Parsed<Identifier> {
        let name = self.peek_name().map_or_else(|| self.reserved_name(), Ok)?;
        Ok(Identifier { name, span: self.take().span })
    }

    /// Reports that the next token is no name. A reserved word becomes one, or its error would repeat at each use.
    #[cold]
    fn reserved_name(&mut self) -> Parsed<Name> {
        let Lexeme { token, word: Some(Word::Reserved) } = *self.lexeme() else {
            return Err(self.unexpected("a name"));
        };
        error!(self.check, RESERVED, token.span, "`{}` is a reserved word", self.check.text(token.name()));
        self.name_kinds[token.name().index()] = 1;
        Ok(token.name())
    }

    /// Items with commas between them, up to and including `close`.
    fn separated(&mut self, close: TokenKind, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<Span> {
        item(self)?;
        while self.eat(TokenKind::Comma) {
            item(self)?;
        }
        if close == TokenKind::RightParen { self.close(close) } else { self.expect(close) }
    }

    /// Counts one more level of nesting, until the caller restores `self.nesting`.
    #[inline]
    fn deepen(&mut self) -> Parsed<()> {
        self.nesting += 1;
        if self.nesting <= MAX_NESTING && !self.check.unit.is_too_large() { Ok(()) } else { Err(self.abandon()) }
    }

    #[cold]
    fn abandon(&mut self) -> Stop {
        if !std::mem::replace(&mut self.is_abandoned, true) {
            match self.nesting > MAX_NESTING {
                true => error!(
                    self.check,
                    TOO_DEEP, self.previous, "this nests deeper than the limit of {MAX_NESTING} levels"
                ),
                false => error!(
                    self.check,
                    TOO_DEEP, self.previous, "the shader grows past the limit of {MAX_SIZE} operations and values"
                ),
            };
        }
        Stop
    }

    #[inline]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.deepen()?;
        let result = parse(self)?;
        self.nesting -= 1;
        Ok(result)
    }

    #[cold]
    fn missing(&mut self, kind: TokenKind) -> Stop {
        let text = match kind {
            TokenKind::Semicolon => ";",
            TokenKind::Comma => ",",
            TokenKind::Colon => ":",
            TokenKind::Equal => "=",
            TokenKind::Greater => ">",
            TokenKind::LeftParen => "(",
            TokenKind::RightParen => ")",
            TokenKind::LeftBracket => "[",
            TokenKind::RightBracket => "]",
            TokenKind::LeftBrace => "{",
            TokenKind::RightBrace => "}",
            _ => return self.unexpected("a literal"),
        };
        let fix = matches!(text, ";" | ")" | "]").then_some(text);
        self.report_unexpected(&format!("`{text}`"), fix)
    }

    #[cold]
    fn unexpected(&mut self, expected: &str) -> Stop {
        self.report_unexpected(expected, None)
    }

    fn report_unexpected(&mut self, expected: &str, insertion: Option<&str>) -> Stop {
        let Lexeme { token, word } = *self.lexeme();
        let is_end = token.kind == TokenKind::End;
        // An early end mostly follows from an error before it, such as a comment that does not close.
        let was_reported = self.check.diagnostics.as_slice().last().is_some_and(|last| last.span == token.span);
        if self.is_abandoned || was_reported || self.has_assumed() || (is_end && self.check.diagnostics.has_errors()) {
            return Stop;
        }
        let found = match (token.kind, word) {
            (TokenKind::End, _) => "the end of the file".to_owned(),
            (_, Some(Word::Reserved)) => format!("the reserved word `{}`", self.check.text(token.name())),
            (_, Some(_)) => format!("the keyword `{}`", self.check.text(token.name())),
            (TokenKind::Identifier, _) => format!("`{}`", self.check.text(token.name())),
            _ => format!("`{}`", self.check.unit.sources.spelling(token.span)),
        };
        let after = Span::new(self.previous.end, self.previous.end);
        let is_in_file = !self.previous.is_none() && !self.check.unit.sources.is_expanded(self.previous);
        let error = error!(self.check, SYNTAX, token.span, "expected {expected}, found {found}");
        if let Some(text) = insertion.filter(|_| is_in_file) {
            error.fix(format!("add `{text}`"), after, text);
        }
        Stop
    }
}
