//! The grammar. This file holds the cursor over the tokens, and recovery after a syntax error.

mod annotations;
mod attributes;
mod declaration;
mod enums;
mod expression;
mod function;
mod statement;
mod structs;
mod templates;
mod types;

use glasswing_base::{Name, Span};
use glasswing_preprocess::{Context, Preprocessor, Token, TokenKind as T};
use glasswing_tree::{MAX_NESTING, MAX_SIZE, MatrixOrder};

pub use self::annotations::{Modifiers, Notes};
pub use self::attributes::Attribute;
pub use self::templates::Templates;
pub use self::types::{Role, TypeName};
use crate::Translator;
use crate::words::{self, Key, Word};

/// A syntax error was reported, and the parser must find its feet again.
pub struct Lost;

pub type Parsed<V> = Result<V, Lost>;

/// The front end stops after this many errors.
const MAX_ERRORS: usize = 1000;

#[derive(Default)]
pub struct Cursor {
    /// The last is `End`.
    pub tokens: Vec<Token>,
    pub at: usize,
    /// For each name of the text, what it means to HLSL.
    words: Vec<Option<Word>>,
    /// Each `#pragma pack_matrix`, with the place of the token after it.
    orders: Vec<(usize, MatrixOrder)>,
    /// The first half of the current `>>` has closed a `<`.
    has_split_shift: bool,
    /// A `>` ends the expression, as between `<` and `>`.
    pub in_angles: bool,
    depth: u32,
    /// A limit was passed, so nothing more is read.
    pub has_given_up: bool,
}

impl Translator<'_> {
    pub fn read_tokens(&mut self, source: &mut Preprocessor<'_>) {
        loop {
            let unit = &mut *self.unit;
            let (names, sources, dialect) = (&mut unit.names, &mut unit.sources, &mut unit.dialect);
            let plain = source.next_plain(names, self.diagnostics);
            let token = plain.unwrap_or_else(|| {
                source.next(&mut Context { names, sources, dialect, diagnostics: self.diagnostics })
            });
            match token.kind {
                T::Pragma => self.pragma(source.pragma(token)),
                T::End => return self.cursor.tokens.push(token),
                T::Identifier => {
                    let (index, known) = (token.name().index(), &mut self.cursor.words);
                    if known.len() <= index {
                        known.resize(index + 1, None);
                    }
                    known[index].get_or_insert_with(|| words::classify(&self.unit.names[token.name()], self.options));
                    self.cursor.tokens.push(token);
                }
                _ => self.cursor.tokens.push(token),
            }
        }
    }

    fn pragma(&mut self, tokens: &[Token]) {
        let mut names = tokens.iter().filter(|token| token.kind == T::Identifier);
        let (Some(name), Some(value)) = (names.next(), names.next()) else { return };
        if !self.text(name.name()).eq_ignore_ascii_case("pack_matrix") {
            return;
        }
        let order = match self.text(value.name()).to_ascii_lowercase().as_str() {
            "row_major" => MatrixOrder::ColumnMajor,
            "column_major" => MatrixOrder::RowMajor,
            _ => return warning!(self, IGNORED, value.span, "`pack_matrix` takes `row_major` or `column_major`"),
        };
        self.cursor.orders.push((self.cursor.tokens.len(), order));
    }

    /// The order that a pragma or `-Zpr` gives the matrices declared here.
    pub fn default_order(&self) -> Option<MatrixOrder> {
        let before = self.cursor.orders.partition_point(|it| it.0 <= self.cursor.at);
        let stated = self.cursor.orders[..before].last().map(|it| it.1);
        stated.or(self.options.row_major.then_some(MatrixOrder::ColumnMajor))
    }

    #[inline]
    pub fn token_at(&self, place: usize) -> Token {
        self.cursor.tokens[place.min(self.cursor.tokens.len() - 1)]
    }

    #[inline]
    pub fn peek(&self) -> Token {
        self.token_at(self.cursor.at)
    }

    #[inline]
    pub fn kind_after(&self, count: usize) -> T {
        self.token_at(self.cursor.at + count).kind
    }

    #[inline]
    pub fn is_at(&self, kind: T) -> bool {
        self.peek().kind == kind
    }

    #[inline]
    pub fn bump(&mut self) -> Token {
        let token = self.peek();
        self.cursor.at += usize::from(token.kind != T::End);
        token
    }

    pub fn last_span(&self) -> Span {
        self.token_at(self.cursor.at.saturating_sub(1)).span
    }

    #[inline]
    pub fn eat(&mut self, kind: T) -> bool {
        let is_there = self.is_at(kind);
        self.cursor.at += usize::from(is_there);
        is_there
    }

    pub fn expect(&mut self, kind: T, what: &str) -> Parsed<Span> {
        if self.is_at(kind) { Ok(self.bump().span) } else { self.unexpected(what) }
    }

    pub fn unexpected<V>(&mut self, what: &str) -> Parsed<V> {
        let token = self.peek();
        if self.cursor.has_given_up {
            return Err(Lost);
        }
        match token.kind {
            T::End => error!(self, SYNTAX, self.last_span(), "expected {what}, but the text ends"),
            T::Identifier => error!(self, SYNTAX, token.span, "expected {what}, found `{}`", self.text(token.name())),
            _ => error!(self, SYNTAX, token.span, "expected {what}"),
        };
        Err(Lost)
    }

    /// The `>` after a type's parameters, which may be half of a `>>`.
    pub fn close_angle(&mut self) -> Parsed<()> {
        if self.is_at(T::ShiftRight) {
            self.cursor.at += usize::from(self.cursor.has_split_shift);
            self.cursor.has_split_shift ^= true;
            return Ok(());
        }
        self.expect(T::Greater, "`>`").map(drop)
    }

    /// `Plain` for anything that is not an identifier, too.
    #[inline]
    pub fn word_at(&self, place: usize) -> Word {
        let token = self.token_at(place);
        if token.kind == T::Identifier {
            self.cursor.words[token.name().index()].unwrap_or(Word::Plain)
        } else {
            Word::Plain
        }
    }

    #[inline]
    pub fn word(&self) -> Word {
        self.word_at(self.cursor.at)
    }

    pub fn eat_key(&mut self, key: Key) -> bool {
        self.word() == Word::Key(key) && self.eat(T::Identifier)
    }

    /// Whether the token is an identifier that is special only in some places.
    pub fn is_text_at(&self, place: usize, text: &str) -> bool {
        let token = self.token_at(place);
        token.kind == T::Identifier && self.text(token.name()) == text
    }

    pub fn eat_text(&mut self, text: &str) -> bool {
        self.is_text_at(self.cursor.at, text) && self.eat(T::Identifier)
    }

    pub fn is_name_at(&self, place: usize) -> bool {
        self.token_at(place).kind == T::Identifier && !matches!(self.word_at(place), Word::Key(_))
    }

    pub fn identifier(&mut self) -> Parsed<(Name, Span)> {
        if !self.is_name_at(self.cursor.at) {
            return self.unexpected("a name");
        }
        let token = self.bump();
        Ok((token.name(), token.span))
    }

    #[inline]
    fn may_name_instance(&self, place: usize) -> bool {
        !self.templates.is_empty() && matches!(self.token_at(place + 1).kind, T::Less | T::ColonColon)
    }

    /// The name `a::b::c` that begins with the identifier at `place`, and the place after it.
    pub fn path_at(&mut self, mut place: usize) -> (Name, usize) {
        if self.may_name_instance(place) {
            let (name, end, _) = self.template_path_at(place);
            return (name, end);
        }
        let (mut name, limit) = (self.token_at(place).name(), place + 2 * MAX_NESTING as usize);
        while self.token_at(place + 1).kind == T::ColonColon && self.is_name_at(place + 2) && place < limit {
            place += 2;
            name = self.join(name, "::", self.token_at(place).name());
        }
        (name, place + 1)
    }

    pub fn path(&mut self) -> Parsed<(Name, Span)> {
        let (start, (_, first)) = (self.cursor.at, self.identifier()?);
        let name;
        if self.may_name_instance(start) {
            (name, self.cursor.at, self.cursor.has_split_shift) = self.template_path_at(start);
        } else {
            (name, self.cursor.at) = self.path_at(start);
        }
        Ok((name, if self.cursor.at == start + 1 { first } else { first.to(self.last_span()) }))
    }

    /// Reports that a limit was passed, and ends the reading.
    pub fn give_up(&mut self, span: Span, message: &str) -> Lost {
        if !std::mem::replace(&mut self.cursor.has_given_up, true) {
            error!(self, TOO_DEEP, span, "{message}");
        }
        Lost
    }

    /// Counts one more level of the tree, until the enclosing [`Self::nested`] ends.
    pub fn deepen(&mut self) -> Parsed<()> {
        self.cursor.depth += 1;
        if self.cursor.depth > MAX_NESTING {
            return Err(self.give_up(self.peek().span, &format!("this nests deeper than the limit of {MAX_NESTING}")));
        }
        self.check_size(self.peek().span)
    }

    #[inline]
    pub fn check_size(&mut self, span: Span) -> Parsed<()> {
        if self.unit.is_too_large() {
            return Err(
                self.give_up(span, &format!("the shader grows past the limit of {MAX_SIZE} operations and values"))
            );
        }
        Ok(())
    }

    #[inline]
    pub fn nested<V>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<V>) -> Parsed<V> {
        let depth = self.cursor.depth;
        let result = self.deepen().and_then(|()| parse(self));
        self.cursor.depth = depth;
        result
    }

    pub fn scoped<V>(&mut self, parse: impl FnOnce(&mut Self) -> V) -> V {
        self.scopes.open();
        let result = parse(self);
        self.scopes.close();
        result
    }

    /// Parses with `>` as the end of expressions, or as an operator.
    pub fn with_angles<V>(&mut self, in_angles: bool, parse: impl FnOnce(&mut Self) -> V) -> V {
        let outer = std::mem::replace(&mut self.cursor.in_angles, in_angles);
        let result = parse(self);
        self.cursor.in_angles = outer;
        result
    }

    /// The place after the bracket that closes the one at `place`.
    pub fn after_group(&self, mut place: usize, open: T, close: T) -> Option<usize> {
        let mut depth = 0;
        loop {
            match self.token_at(place).kind {
                T::End => return None,
                kind if kind == open => depth += 1,
                kind if kind == close => depth -= 1,
                T::ShiftRight if close == T::Greater => depth -= 2,
                _ => {}
            }
            place += 1;
            if depth <= 0 {
                return Some(place);
            }
        }
    }

    pub fn skip_group(&mut self, open: T, close: T) -> Parsed<()> {
        let Some(end) = self.after_group(self.cursor.at, open, close) else {
            error!(self, SYNTAX, self.peek().span, "this bracket is never closed");
            self.cursor.has_given_up = true;
            return Err(Lost);
        };
        self.cursor.at = end;
        Ok(())
    }

    /// Parses `item` until the `}` or the end of the text, which it leaves. It recovers after each.
    pub fn items(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<()>) {
        while !matches!(self.peek().kind, T::RightBrace | T::End) && !self.cursor.has_given_up {
            let start = self.cursor.at;
            if item(self).is_err() {
                self.recover(start);
            }
            self.cursor.has_given_up |= self.diagnostics.error_count() > MAX_ERRORS;
        }
    }

    /// Skips to the end of the statement or declaration that began at `start`.
    fn recover(&mut self, start: usize) {
        let (failed, mut depth) = (self.cursor.at, 0u32);
        (self.cursor.at, self.cursor.has_split_shift) = (start, false);
        while !self.cursor.has_given_up {
            match self.peek().kind {
                T::End => return,
                T::RightBrace if depth == 0 => return,
                T::RightBrace => depth -= 1,
                T::LeftBrace => depth += 1,
                _ => {}
            }
            if matches!(self.bump().kind, T::Semicolon | T::RightBrace) && depth == 0 && self.cursor.at > failed {
                return;
            }
        }
    }
}
