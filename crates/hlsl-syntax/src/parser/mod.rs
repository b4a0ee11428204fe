//! The parser. This file holds the cursor over the tokens, and recovery after a syntax error.

mod annotations;
mod declarations;
mod expressions;
mod functions;
mod paths;
mod recovery;
mod statements;
mod tokens;
mod types;

use bumpalo::Bump;
use glasswing_base::{Diagnostics, FileId, Name, Names, SourceMap, Span};
use glasswing_preprocess::{Context, Token, TokenKind as T};
use smallvec::SmallVec;

pub use self::tokens::Tokens;
use self::tokens::{Key, NameFacts, Soft, Word};
use crate::{Identifier, MAX_NESTING, NameRole, Tree, code};

/// A syntax error was reported, and the parser must find its feet again.
struct Lost;

type Parsed<V> = Result<V, Lost>;

/// A list while it is being read.
type Items<V> = SmallVec<[V; 4]>;

/// A name that a local declaration hides, with what it was before.
struct Hidden {
    name: Name,
    role: Option<NameRole>,
}

pub struct Parser<'c, 'a> {
    tokens: Tokens,
    /// The last token, which stands for all places after it too.
    end: Token,
    /// The place of the next token.
    at: usize,
    /// The last place before which something missing was assumed.
    assumed_before: Option<usize>,
    names: &'c mut Names,
    sources: &'c SourceMap,
    diagnostics: &'c mut Diagnostics,
    /// The files whose functions get no bodies. It is empty within a template.
    skimmed: &'c [FileId],
    storage: &'a Bump,
    tree: Tree<'a>,
    hidden: Vec<Hidden>,
    /// A `>` ends the expression, as between `<` and `>`.
    in_angles: bool,
    in_function: bool,
    /// The next name that is declared is a template's.
    declares_template: bool,
    depth: u32,
}

impl<'c, 'a> Parser<'c, 'a> {
    pub fn new(tokens: Tokens, context: &'c mut Context<'_>, skimmed: &'c [FileId], storage: &'a Bump) -> Self {
        let mut tree = Tree::default();
        tree.expressions.reserve(tokens.list.len() / 2);
        Parser {
            end: tokens.list.last().copied().unwrap_or(Token::END),
            tokens,
            at: 0,
            names: context.names,
            sources: context.sources,
            skimmed,
            storage,
            assumed_before: None,
            diagnostics: context.diagnostics,
            tree,
            hidden: Vec::new(),
            in_angles: false,
            in_function: false,
            declares_template: false,
            depth: 0,
        }
    }

    pub fn translation_unit(mut self) -> Tree<'a> {
        let mut declarations = self.declarations();
        while !self.is_at(T::End) && !self.tree.is_cut_short {
            let span = self.bump().span;
            self.diagnostics.error(code::SYNTAX, span, "this `}` closes nothing");
            declarations.extend(self.declarations());
        }
        Tree { declarations: self.keep(&declarations), ..self.tree }
    }

    /// Makes a list part of the tree.
    #[inline]
    fn keep<V: Copy>(&self, items: &[V]) -> &'a [V] {
        match items {
            [] => &[],
            &[only] => std::slice::from_ref(self.storage.alloc(only)),
            _ => self.storage.alloc_slice_copy(items),
        }
    }

    #[inline]
    fn token_at(&self, place: usize) -> Token {
        *self.tokens.list.get(place).unwrap_or(&self.end)
    }

    #[inline]
    fn kind_at(&self, place: usize) -> T {
        self.tokens.list.get(place).map_or(T::End, |token| token.kind)
    }

    #[inline]
    fn peek(&self) -> Token {
        self.token_at(self.at)
    }

    #[inline]
    fn kind_after(&self, count: usize) -> T {
        self.kind_at(self.at + count)
    }

    #[inline]
    fn is_at(&self, kind: T) -> bool {
        self.kind_at(self.at) == kind
    }

    #[inline]
    fn bump(&mut self) -> Token {
        let token = self.peek();
        if token.kind != T::End {
            self.at += 1;
        }
        token
    }

    fn last_span(&self) -> Span {
        self.token_at(self.at.saturating_sub(1)).span
    }

    #[inline]
    fn eat(&mut self, kind: T) -> bool {
        let is_there = self.is_at(kind);
        if is_there {
            self.at += 1;
        }
        is_there
    }

    #[inline]
    fn expect(&mut self, kind: T, what: &str) -> Parsed<Span> {
        if self.is_at(kind) { Ok(self.bump().span) } else { Err(self.unexpected(what)) }
    }

    /// [`NameFacts::NONE`] for anything that is not an identifier.
    #[inline]
    fn facts_at(&self, place: usize) -> &NameFacts {
        let name = self.tokens.list.get(place).filter(|token| token.kind == T::Identifier);
        name.map_or(&NameFacts::NONE, |token| &self.tokens.facts[token.name().index()])
    }

    #[inline]
    fn word_at(&self, place: usize) -> Word {
        self.facts_at(place).word
    }

    #[inline]
    fn word(&self) -> Word {
        self.word_at(self.at)
    }

    fn eat_word(&mut self, word: Word) -> bool {
        self.word() == word && self.eat(T::Identifier)
    }

    fn eat_key(&mut self, key: Key) -> bool {
        self.eat_word(Word::Key(key))
    }

    /// Whether a name stands here that has no meaning to the grammar, and that no arguments or qualified names follow.
    #[inline(always)]
    fn is_plain_name_at(&self, place: usize) -> bool {
        self.kind_at(place) == T::Identifier
            && matches!(self.word_at(place), Word::Plain)
            && !matches!(self.kind_at(place + 1), T::Less | T::ColonColon)
    }

    #[inline]
    fn is_soft_at(&self, place: usize, soft: Soft) -> bool {
        let facts = self.facts_at(place);
        facts.word == Word::Soft(soft) && facts.local.is_none()
    }

    fn is_text_at(&self, place: usize, text: &str) -> bool {
        let token = self.token_at(place);
        token.kind == T::Identifier && self.names[token.name()] == *text
    }

    #[inline]
    fn is_name_at(&self, place: usize) -> bool {
        self.kind_at(place) == T::Identifier && !matches!(self.word_at(place), Word::Key(_))
    }

    #[inline(always)]
    fn identifier(&mut self) -> Parsed<Identifier> {
        if !self.is_name_at(self.at) {
            return Err(self.unexpected("a name"));
        }
        let token = self.bump();
        Ok(Identifier { name: token.name(), span: token.span })
    }

    /// Stands for a name that is left out.
    fn no_identifier(&self) -> Identifier {
        Identifier { name: Name::EMPTY, span: self.last_span() }
    }

    /// Notes what a declaration makes of `name`, for the rest of the function or of the text.
    fn declare(&mut self, name: Name, is_type: bool) {
        let is_template = std::mem::take(&mut self.declares_template);
        if self.in_function {
            return self.declare_local(name, NameRole { is_type, is_template });
        }
        let facts = self.tokens.facts_mut(name);
        facts.role.is_type |= is_type;
        facts.role.is_template |= is_template;
        facts.is_value |= !is_type;
    }

    fn declare_local(&mut self, name: Name, role: NameRole) {
        let role = self.tokens.facts_mut(name).local.replace(role);
        self.hidden.push(Hidden { name, role });
    }

    /// Forgets the locals that `parse` declares.
    #[inline]
    fn scoped<V>(&mut self, parse: impl FnOnce(&mut Self) -> V) -> V {
        let start = self.hidden.len();
        let result = parse(self);
        self.forget_locals(start);
        result
    }

    fn forget_locals(&mut self, start: usize) {
        for Hidden { name, role } in self.hidden.drain(start..).rev() {
            self.tokens.facts[name.index()].local = role;
        }
    }

    /// Counts one more level of the tree, until the enclosing [`Self::nested`] ends.
    #[inline]
    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth <= MAX_NESTING { Ok(()) } else { Err(self.cut_short()) }
    }

    #[cold]
    fn cut_short(&mut self) -> Lost {
        if !std::mem::replace(&mut self.tree.is_cut_short, true) {
            let (span, message) = (self.peek().span, format!("this nests deeper than the limit of {MAX_NESTING}"));
            self.diagnostics.error(code::TOO_DEEP, span, message);
        }
        Lost
    }

    #[inline]
    fn nested<V>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<V>) -> Parsed<V> {
        let depth = self.depth;
        let result = self.deepen().and_then(|()| parse(self));
        self.depth = depth;
        result
    }

    /// Parses with `>` as the end of expressions, or as an operator.
    #[inline]
    fn with_angles<V>(&mut self, in_angles: bool, parse: impl FnOnce(&mut Self) -> V) -> V {
        let outer = std::mem::replace(&mut self.in_angles, in_angles);
        let result = parse(self);
        self.in_angles = outer;
        result
    }

    /// Items with commas between them, through `close`. A comma may follow the last.
    fn separated<V: Copy>(
        &mut self,
        close: T,
        what: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<V>,
    ) -> Parsed<&'a [V]> {
        let mut items = Items::new();
        while !self.is_at(close) {
            items.push(self.with_angles(false, &mut item)?);
            if !self.eat(T::Comma) {
                break;
            }
        }
        self.close(close, what)?;
        Ok(self.keep(&items))
    }

    /// The place after the bracket that closes the one at `place`.
    fn after_group(&self, mut place: usize, open: T, close: T) -> Option<usize> {
        let mut depth = 0;
        loop {
            match self.kind_at(place) {
                T::End => return None,
                T::Semicolon if matches!(open, T::LeftParen | T::LeftBracket) => return None,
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

    fn skip_group(&mut self, open: T, close: T) -> Parsed<()> {
        let Some(end) = self.after_group(self.at, open, close) else {
            let span = self.peek().span;
            self.diagnostics.error(code::SYNTAX, span, "this bracket is never closed");
            self.tree.is_cut_short = true;
            return Err(Lost);
        };
        self.at = end;
        Ok(())
    }
}
