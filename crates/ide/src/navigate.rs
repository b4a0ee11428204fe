//! Definitions and references.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use glasswing_base::FileId;
use glasswing_base::index::Kind;

use crate::unit::{SymbolId, Unit};
use crate::{Location, Workspace, lexer};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    pub location: Location,
    pub is_declaration: bool,
}

/// A symbol, as every shader that includes its file knows it.
pub(crate) struct Identity {
    pub name: String,
    /// Where its name is written in each declaration.
    pub places: Vec<Location>,
    /// No other shader can see more of it.
    is_private: bool,
}

impl Unit {
    /// What the word at `range` means: in a macro or a template, perhaps several things.
    pub fn symbols_at(&self, file: FileId, range: Range<usize>) -> Vec<SymbolId> {
        let known: Vec<_> = self.occurrences_at(file, range.start).map(|it| it.symbol).collect();
        if known.is_empty() && lexer::is_identifier(&self.text(file)[range.clone()]) {
            self.guess_at(file, range)
        } else {
            known
        }
    }

    /// The name in the `#include` at `offset`, and the path of its file.
    pub fn include_at(&self, file: FileId, offset: usize) -> Option<(Range<usize>, &str)> {
        self.index.includes.iter().find_map(|include| {
            let place = self.seen(include.span).filter(|at| at.file == file && at.range.contains(&offset))?;
            Some((place.range, &*include.file))
        })
    }

    fn declarations_of(&self, symbol: SymbolId) -> Vec<Location> {
        self.occurrences_of(symbol)
            .filter(|it| it.is_declaration)
            .filter_map(|it| self.location(it.file, it.range.clone()))
            .collect()
    }

    pub(crate) fn identity(&self, symbol: SymbolId) -> Identity {
        let declaration = self.declaration(symbol);
        let is_private = matches!(declaration.kind, Kind::Local | Kind::Parameter | Kind::TemplateParameter);
        Identity { name: self.name(declaration).to_owned(), places: self.declarations_of(symbol), is_private }
    }

    pub(crate) fn symbol_with(&self, identity: &Identity) -> Option<SymbolId> {
        identity.places.iter().find_map(|place| {
            let all = self
                .occurrences_in(self.file(&place.path)?)
                .iter()
                .filter(|it| it.is_declaration && it.range == place.range);
            all.map(|it| it.symbol).find(|&symbol| self.name(self.declaration(symbol)) == identity.name)
        })
    }

    fn references(&self, symbol: SymbolId, only: Option<FileId>) -> impl Iterator<Item = Reference> {
        let reference =
            |file, range, is_declaration| Some(Reference { location: self.location(file, range)?, is_declaration });
        let is_wanted = move |file: &FileId| only.is_none_or(|only| only == *file);
        let known = self.occurrences_of(symbol).filter(move |it| is_wanted(&it.file));
        let guessed = self.files().filter(is_wanted).flat_map(move |file| {
            let sure = self.guesses(file, symbol).into_iter().filter(|guess| guess.is_sure);
            sure.filter_map(move |guess| reference(file, guess.range, false))
        });
        known.filter_map(move |it| reference(it.file, it.range.clone(), it.is_declaration)).chain(guessed)
    }
}

impl Workspace {
    /// A function's body comes before its prototypes.
    pub fn definition(&mut self, path: &str, offset: usize) -> Vec<Location> {
        let mut all = self.declarations(path, offset);
        let has_body = |at: &Location| {
            let text = self.text(&at.path).unwrap_or_default();
            lexer::code_from(&text, at.range.end)
                .find(|token| matches!(token.text, "{" | ";"))
                .is_some_and(|token| token.text == "{")
        };
        if all.len() > 1 && all.iter().any(has_body) {
            all.retain(has_body);
        }
        all
    }

    pub fn declarations(&mut self, path: &str, offset: usize) -> Vec<Location> {
        let Some((unit, file)) = self.unit(path) else { return Vec::new() };
        if let Some((_, included)) = unit.include_at(file, offset) {
            return vec![Location { path: included.to_owned(), range: 0..0 }];
        }
        let symbols = unit.symbols_at(file, lexer::word_at(unit.text(file), offset));
        symbols.into_iter().flat_map(|symbol| unit.declarations_of(symbol)).collect()
    }

    /// The references within the file itself.
    pub fn highlights(&mut self, path: &str, offset: usize) -> Vec<Reference> {
        let Some((unit, file)) = self.unit(path) else { return Vec::new() };
        let symbols = unit.symbols_at(file, lexer::word_at(unit.text(file), offset));
        tidy(symbols.into_iter().flat_map(|symbol| unit.references(symbol, Some(file))).collect())
    }

    /// Those in every shader of the project that includes the declaration.
    pub fn references(&mut self, path: &str, offset: usize) -> Vec<Reference> {
        let Some((unit, file)) = self.whole_unit(path) else { return Vec::new() };
        let mut found = Vec::new();
        for symbol in unit.symbols_at(file, lexer::word_at(unit.text(file), offset)) {
            found.extend(unit.references(symbol, None));
            self.visit_other_users(&unit, symbol, &mut |_, other, symbol| {
                found.extend(other.references(symbol, None));
                true
            });
        }
        tidy(found)
    }

    /// Visits other shaders that know `symbol`, until each file that has its name has been seen, or `visit` says no.
    pub(crate) fn visit_other_users(
        &mut self,
        unit: &Unit,
        symbol: SymbolId,
        visit: &mut dyn FnMut(&Workspace, &Unit, SymbolId) -> bool,
    ) {
        let identity = unit.identity(symbol);
        let Some(home) = identity.places.first().filter(|_| !identity.is_private) else { return };
        let seen: BTreeSet<Rc<str>> = unit.files().map(|file| unit.path(file).into()).collect();
        let has_name = |workspace: &Workspace, path: &str| {
            workspace.text(path).is_some_and(|text| lexer::find_word(&text, &identity.name).next().is_some())
        };
        let mut visit = |workspace: &mut Workspace, other: Unit| {
            other.symbol_with(&identity).is_none_or(|symbol| visit(workspace, &other, symbol))
        };
        self.visit_shaders(Some(&home.path), seen, &has_name, &mut visit);
    }
}

fn tidy(mut references: Vec<Reference>) -> Vec<Reference> {
    references.sort_by(|a, b| {
        (&a.location.path, a.location.range.start, !a.is_declaration).cmp(&(
            &b.location.path,
            b.location.range.start,
            !b.is_declaration,
        ))
    });
    references.dedup_by(|a, b| a.location == b.location);
    references
}
