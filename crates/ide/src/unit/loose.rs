//! Names in text that the checker has not seen: skipped groups, and templates and macros that nothing uses.
//!
//! Another build may compile that text, so a rename must not leave it behind. What such a name means is told from
//! the scopes around it.

use std::ops::Range;

use glasswing_base::index::{Kind, TypeId};
use glasswing_base::{FileId, Span};

use super::{Cursor, SymbolId, Unit};
use crate::lexer::{self, Token};

/// A loose name that is spelt as a symbol's.
pub struct Guess {
    pub range: Range<usize>,
    /// Otherwise it may as well mean another member or another overload.
    pub is_sure: bool,
    pub is_skipped: bool,
}

impl Unit {
    /// The whole lines that every inclusion of `file` leaves out.
    pub fn skipped(&self, file: FileId) -> Vec<Range<usize>> {
        let (text, inclusions) = (self.text(file), self.sources.files().filter(|&(id, _)| self.first(id) == file));
        let each = inclusions.map(|(_, inclusion)| {
            let own =
                |offset: u32| offset.checked_sub(inclusion.start).map(|it| it as usize).filter(|&it| it <= text.len());
            let lines = |span: &Span| {
                let (start, end) = (lexer::directive_end(text, own(span.start)?), own(span.end)?);
                let last = lexer::line_start(text, end);
                let end = if text[last..].trim_start().starts_with('#') { last } else { end };
                Some(start..end).filter(|range| !range.is_empty())
            };
            self.index.skipped.iter().filter_map(lines).collect::<Vec<_>>()
        });
        let common = |first: Vec<Range<usize>>, second: Vec<Range<usize>>| {
            let overlaps = first.iter().flat_map(|a| second.iter().map(|b| a.start.max(b.start)..a.end.min(b.end)));
            overlaps.filter(|range| !range.is_empty()).collect()
        };
        each.reduce(common).unwrap_or_default()
    }

    fn unchecked(&self, file: FileId) -> impl Iterator<Item = Range<usize>> {
        self.index
            .unchecked
            .iter()
            .filter_map(|&span| self.seen(span))
            .filter(move |at| at.file == file)
            .map(|at| at.range)
    }

    /// What the loose name at `range` may mean. It is empty for any other text.
    pub fn guess_at(&self, file: FileId, range: Range<usize>) -> Vec<SymbolId> {
        let is_loose =
            self.skipped(file).into_iter().chain(self.unchecked(file)).any(|loose| loose.contains(&range.start));
        if is_loose { self.candidates_at(file, range) } else { Vec::new() }
    }

    /// What the name at `range` may mean, by the scopes around it and the code before it.
    pub fn candidates_at(&self, file: FileId, range: Range<usize>) -> Vec<SymbolId> {
        let code = &lexer::code_before(self.text(file), range.start)[..];
        let (name, cursor) = (&self.text(file)[range.clone()], Cursor { file, offset: range.start });
        let declarations = &self.index.declarations;
        let is_named = |&position: &usize| self.name(&declarations[position]) == name;
        let mut found = match code.last().map(|token| token.text) {
            Some("." | "::") => match self.known_type_before(file, code) {
                Some(ty) => self.members_named(ty, name),
                None if name.len() <= 4 && name.bytes().all(|letter| b"xyzwrgbastpq".contains(&letter)) => Vec::new(),
                None => {
                    (0..declarations.len()).filter(|&at| is_member(declarations[at].kind)).filter(is_named).collect()
                }
            },
            _ => match self.look_up(name, cursor) {
                // One branch of an `#if` may declare what a later one declares too.
                none if none.is_empty() => {
                    let named = |scope| self.declared_in(scope).iter().copied().filter(is_named).collect::<Vec<_>>();
                    self.scopes_at(cursor).into_iter().map(named).find(|found| !found.is_empty()).unwrap_or_default()
                }
                found => found,
            },
        };
        if let Some(count) = argument_count(self.text(file), range.end) {
            let takes = |&position: &usize, test: fn(&usize, &usize) -> bool| {
                test(&declarations[position].parameters.len(), &count)
            };
            // More parameters than arguments may have defaults.
            for test in [usize::eq, usize::gt] {
                if found.iter().any(|position| takes(position, test)) {
                    found.retain(|position| takes(position, test));
                }
            }
        }
        let mut symbols: Vec<SymbolId> = found.into_iter().map(|position| self.symbol_of(position)).collect();
        symbols.sort_unstable();
        symbols.dedup();
        symbols
    }

    fn known_type_before(&self, file: FileId, code: &[Token<'_>]) -> Option<TypeId> {
        self.type_before(file, code).filter(|&ty| self.index.types[ty].name != "?")
    }

    /// Whether the name at `offset` is a member of who knows what.
    pub fn has_unknown_owner(&self, file: FileId, offset: usize) -> bool {
        let code = lexer::code_before(self.text(file), offset);
        code.last().is_some_and(|token| matches!(token.text, "." | "::"))
            && self.known_type_before(file, &code).is_none()
    }

    /// The loose names in `file` that may mean `symbol`.
    pub fn guesses(&self, file: FileId, symbol: SymbolId) -> Vec<Guess> {
        let (text, declaration) = (self.text(file), self.declaration(symbol));
        let name = self.name(declaration);
        let unknown: Vec<usize> =
            lexer::find_word(text, name).filter(|&start| self.occurrences_at(file, start).next().is_none()).collect();
        if unknown.is_empty() {
            return Vec::new();
        }
        let regions = self
            .skipped(file)
            .into_iter()
            .map(|range| (range, true))
            .chain(self.unchecked(file).map(|range| (range, false)));
        let field = self.written(declaration.span).filter(|at| at.file == file && declaration.kind == Kind::Field);
        let field = field.map(|at| at.range.start);
        let mut guesses: Vec<Guess> = Vec::new();
        for (region, is_skipped) in regions.filter(|(region, _)| unknown.iter().any(|start| region.contains(start))) {
            let is_local = matches!(declaration.kind, Kind::Local | Kind::Parameter);
            for start in free_uses(text, region, name, is_local).into_iter().filter(|start| unknown.contains(start)) {
                let range = start..start + name.len();
                // Another branch within a structure's braces may declare the same field.
                let is_twin = field.is_some_and(|field| share_brackets(text, field.min(start)..field.max(start)));
                let candidates = if is_twin { vec![symbol] } else { self.candidates_at(file, range.clone()) };
                // Its owner may be a structure that is skipped too, and what looks like a swizzle may be a field.
                let is_open = is_skipped && is_member(declaration.kind) && self.has_unknown_owner(file, start);
                if (is_open || candidates.contains(&symbol)) && guesses.iter().all(|known| known.range != range) {
                    guesses.push(Guess { range, is_sure: !is_open && candidates.len() == 1, is_skipped });
                }
            }
        }
        guesses
    }
}

fn is_member(kind: Kind) -> bool {
    matches!(kind, Kind::Field | Kind::Method | Kind::Enumerator)
}

/// Whether the same brackets are open at both ends of `range`.
fn share_brackets(text: &str, range: Range<usize>) -> bool {
    let mut code = lexer::code_from(&text[..range.end], range.start).filter(|token| !token.in_directive);
    code.try_fold(0, |depth, token| Some(depth + token.nesting()).filter(|&depth| depth >= 0)) == Some(0)
}

/// How many arguments or parameters follow the name that ends at `offset`.
fn argument_count(text: &str, offset: usize) -> Option<usize> {
    let (end, mut depth) = (lexer::group_end(text, offset)?, 0);
    let tokens: Vec<_> = lexer::code_from(&text[..end], offset).collect();
    let separates = |token: &&Token<'_>| {
        depth += token.nesting();
        depth == 1 && token.text == ","
    };
    Some(tokens.iter().filter(separates).count() + usize::from(tokens.len() > 2))
}

/// Where `name` stands in `region`, but not where a function or a structure within the region has its own of that
/// name. A local's namesakes all count: they are renamed together.
fn free_uses(text: &str, region: Range<usize>, name: &str, is_local: bool) -> Vec<usize> {
    let (mut starts, mut depth, mut is_hidden, mut previous) = (Vec::new(), 0, false, None::<Token<'_>>);
    for token in lexer::code_from(&text[..region.end], region.start) {
        depth = (depth + token.nesting()).max(0);
        is_hidden &= depth > 0 || !matches!(token.text, "}" | ";");
        if token.text == name {
            let is_type = |word: Token<'_>| {
                word.kind == lexer::Kind::Word && !matches!(word.text, "return" | "else" | "case" | "do")
            };
            let is_qualifier =
                |word: Token<'_>| matches!(word.text, "in" | "out" | "inout" | "const" | "static" | "uniform");
            let declares = previous.is_some_and(|word| is_type(word) && !is_qualifier(word) && !word.in_directive);
            is_hidden |= declares && depth > 0 && !is_local;
            if !is_hidden || previous.is_some_and(|mark| mark.text == ".") {
                starts.push(token.start);
            }
        }
        previous = Some(token);
    }
    starts
}
