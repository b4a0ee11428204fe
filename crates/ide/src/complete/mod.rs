//! What may be typed at a place. The tokens before it tell which kind of word is wanted.

mod directives;
mod names;
mod words;

use std::ops::Range;

pub(crate) use self::words::built_ins;
use crate::lexer::{self, Token};
use crate::unit::Cursor;
use crate::{Class, Workspace, outline};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub label: String,
    pub class: Class,
    /// A type or a signature.
    pub detail: String,
    /// What comes first has the lowest.
    pub rank: Rank,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Near,
    Global,
    BuiltIn,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The text that an item replaces. It ends at the cursor.
    pub range: Range<usize>,
    pub items: Vec<Completion>,
}

impl Completion {
    fn word(label: impl Into<String>, class: Class) -> Completion {
        Completion { label: label.into(), class, detail: String::new(), rank: Rank::BuiltIn }
    }
}

/// Each word of a list that has spaces between them.
fn listed(words: &str, class: Class) -> impl Iterator<Item = Completion> {
    words.split(' ').map(move |word| Completion::word(word, class))
}

impl Workspace {
    /// Of the globals and the built-ins, only those come that have the letters typed so far.
    pub fn complete(&mut self, path: &str, offset: usize) -> Completions {
        let Some((unit, file)) = self.unit(path) else { return Completions::default() };
        let (text, cursor) = (unit.text(file), Cursor { file, offset });
        if let Some(paths) = directives::include_paths(&unit, &self.store, cursor) {
            return paths;
        }
        let range = lexer::word_at(text, offset).start..offset;
        let (code, typed) = (lexer::code_before(text, range.start), &text[range.clone()]);
        let is_wanted = |name: &str| outline::matches(name, typed);
        let mut items = match &code[..] {
            _ if is_in_prose(text, offset) => Vec::new(),
            [hash, rest @ ..] if hash.begins_directive && !matches!(rest, [word, _, ..] if word.text == "define") => {
                directives::words(&unit, rest, cursor)
            }
            [.., mark] if mark.text == "." => names::members(&unit, file, &code),
            [.., mark] if mark.text == "::" => names::qualified(&unit, cursor, &code),
            _ if !unit.dialect.is_hlsl() && is_in_layout(&code) => words::layouts(&unit),
            _ if unit.dialect.is_hlsl() && wants_semantic(&code) => words::semantics(),
            _ => {
                let mut all = names::in_scope(&unit, cursor, &is_wanted);
                all.extend(built_ins(&unit).into_iter().filter(|item| is_wanted(&item.label)));
                all
            }
        };
        // The first of a name hides the others.
        let mut seen = rustc_hash::FxHashSet::default();
        let is_first: Vec<bool> = items.iter().map(|item| seen.insert(item.label.as_str())).collect();
        let mut is_first = is_first.into_iter();
        items.retain(|_| is_first.next() == Some(true));
        Completions { range, items }
    }
}

/// Whether `offset` lies in a comment or a string.
fn is_in_prose(text: &str, offset: usize) -> bool {
    lexer::tokens_from(&text[..offset], 0).last().is_some_and(|last| {
        let is_closed = (last.text.starts_with("/*") && last.text[2..].ends_with("*/"))
            || (last.kind == lexer::Kind::String && last.text[1..].ends_with('"'));
        matches!(last.kind, lexer::Kind::Comment | lexer::Kind::String) && last.end() == offset && !is_closed
    })
}

/// The tokens of the statement that `code` ends in.
fn statement<'a, 't>(code: &'a [Token<'t>]) -> &'a [Token<'t>] {
    code.rsplit(|token| matches!(token.text, ";" | "{" | "}")).next().unwrap_or_default()
}

fn is_in_layout(code: &[Token<'_>]) -> bool {
    let (tokens, mut depth) = (statement(code), 0);
    let open = tokens.iter().rposition(|token| {
        depth += token.nesting();
        depth > 0
    });
    open.is_some_and(|open| open > 0 && tokens[open - 1].text == "layout")
        && tokens.last().is_some_and(|last| matches!(last.text, "(" | ","))
}

fn wants_semantic(code: &[Token<'_>]) -> bool {
    let tokens = statement(code);
    let has_other_colon =
        |token: &Token<'_>| matches!(token.text, "?" | "case" | "default" | "struct" | "class" | "enum" | "public");
    tokens.last().is_some_and(|last| last.text == ":") && !tokens.iter().any(has_other_colon)
}
