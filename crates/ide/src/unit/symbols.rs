//! Which tokens mean the same thing.
//!
//! A declaration is known by the place where its name is written. So all instances of a template, all expansions of
//! a macro and all inclusions of a file declare one symbol, as a reader would say.

use std::ops::Range;

use glasswing_base::index::Declaration;
use glasswing_base::{FileId, Name, Span, handle};
use rustc_hash::FxHashMap;

use super::Unit;

handle! {
    /// The position in the index of the declaration that describes a symbol.
    pub struct SymbolId;
}

/// A token that names a symbol. In a macro or a template, one token may name several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub file: FileId,
    pub range: Range<usize>,
    pub symbol: SymbolId,
    pub is_declaration: bool,
    /// The name is not written there: `##` made it, or it is an operator's.
    pub is_made: bool,
}

pub struct Symbols {
    /// In the order of files and offsets.
    occurrences: Vec<Occurrence>,
    /// For each declaration, one of the same symbol. Following them ends at the symbol's own.
    links: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    file: FileId,
    start: usize,
    name: Name,
}

impl Symbols {
    fn root(&self, mut declaration: usize) -> usize {
        while self.links[declaration] != declaration {
            declaration = self.links[declaration];
        }
        declaration
    }

    /// The symbol is described by its earliest declaration, but a parameter by one that is in a scope.
    fn join(&mut self, first: usize, second: usize, all: &[Declaration]) {
        let mut roots = [self.root(first), self.root(second)];
        roots.sort_by_key(|&root| (all[root].scope.is_none(), root));
        self.links[roots[1]] = roots[0];
    }

    fn new(unit: &Unit) -> Symbols {
        let (declarations, uses) = (&unit.index.declarations, &unit.index.uses);
        let key = |name, span| unit.written(span).map(|place| Key { file: place.file, start: place.range.start, name });
        let mut symbols = Symbols { occurrences: Vec::new(), links: (0..declarations.len()).collect() };
        let mut declared = FxHashMap::default();
        for (position, declaration) in declarations.iter().enumerate() {
            if let Some(key) = key(declaration.name, declaration.span) {
                symbols.join(*declared.entry(key).or_insert(position), position, declarations);
            }
        }
        let (mut found, mut used) = (Vec::with_capacity(uses.len()), FxHashMap::default());
        for item in uses {
            let (Some(own), Some(target)) = (key(item.name, item.span), key(item.name, item.target)) else { continue };
            let Some(&position) = declared.get(&target).or_else(|| used.get(&target)) else { continue };
            match declared.get(&own) {
                Some(&again) => symbols.join(again, position, declarations),
                None => {
                    used.insert(own, position);
                    found.push((item.span, position, false));
                }
            }
        }
        found.extend(declarations.iter().enumerate().map(|(position, declaration)| (declaration.span, position, true)));
        let occurrence = |(span, position, is_declaration): (Span, usize, bool)| {
            let written = unit.written(span)?;
            let name = unit.name(&declarations[position]);
            let is_made = unit.text(written.file).get(written.range.clone()) != Some(name)
                || name.starts_with("operator") && !crate::lexer::is_identifier(name);
            let place = if is_made { unit.seen(span)? } else { written };
            let symbol = SymbolId::at(symbols.root(position));
            Some(Occurrence { file: place.file, range: place.range, symbol, is_declaration, is_made })
        };
        let mut occurrences: Vec<_> = found.into_iter().filter_map(occurrence).collect();
        occurrences.sort_unstable_by_key(|it| (it.file, it.range.start, it.is_made, it.symbol, !it.is_declaration));
        occurrences.dedup_by_key(|it| (it.file, it.range.start, it.is_made, it.symbol));
        Symbols { occurrences, ..symbols }
    }
}

impl Unit {
    fn symbols(&self) -> &Symbols {
        self.symbols.get_or_init(|| Symbols::new(self))
    }

    pub fn declaration(&self, symbol: SymbolId) -> &Declaration {
        &self.index.declarations[symbol.index()]
    }

    /// The symbol of the declaration at this position of the index.
    pub fn symbol_of(&self, declaration: usize) -> SymbolId {
        SymbolId::at(self.symbols().root(declaration))
    }

    pub fn occurrences_in(&self, file: FileId) -> &[Occurrence] {
        let all = &self.symbols().occurrences;
        &all[all.partition_point(|it| it.file < file)..all.partition_point(|it| it.file <= file)]
    }

    pub fn occurrences_of(&self, symbol: SymbolId) -> impl Iterator<Item = &Occurrence> {
        self.symbols().occurrences.iter().filter(move |it| it.symbol == symbol)
    }

    /// What the name that is written from `start` on means.
    pub fn occurrences_at(&self, file: FileId, start: usize) -> impl Iterator<Item = &Occurrence> {
        let all = self.occurrences_in(file);
        all[all.partition_point(|it| it.range.start < start)..]
            .iter()
            .take_while(move |it| it.range.start == start && !it.is_made)
    }
}
