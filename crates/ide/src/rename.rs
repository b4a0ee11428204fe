//! Renaming. Each shader that it touches is read again with the new name, and every name in it must still mean what
//! it meant.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use glasswing_base::index::{Kind, Scope};
use glasswing_base::{FileId, Span};
use rustc_hash::FxHashMap;

use crate::files::Store;
use crate::navigate::Identity;
use crate::unit::{Guess, SymbolId, Unit};
use crate::{Location, Workspace, lexer};

/// For each path, where the old name starts.
type Starts = BTreeMap<String, BTreeSet<usize>>;

/// Decides whether a name in a skipped group means the symbol that is being renamed, where the scopes cannot tell.
#[derive(Default)]
struct SkippedNames {
    /// By path and offset, as many shaders skip the same lines of a header.
    decided: FxHashMap<(String, usize), bool>,
    /// The last reading with other branches taken. The next name is often in them too.
    reading: Option<Unit>,
}

impl Workspace {
    /// The name at `offset`, or why it cannot be renamed.
    pub fn prepare_rename(&mut self, path: &str, offset: usize) -> Result<Range<usize>, String> {
        let (unit, file) = self.whole_unit(path).ok_or("the file cannot be read")?;
        let word = lexer::word_at(unit.text(file), offset);
        let symbol = unit.symbol_to_rename(file, word.clone())?;
        unit.places_to_rename(symbol, &mut SkippedNames::default(), &self.store).map(|_| word)
    }

    /// The places that must get the new name, or why none may.
    pub fn rename(&mut self, path: &str, offset: usize, new_name: &str) -> Result<Vec<Location>, String> {
        let (unit, file) = self.whole_unit(path).ok_or("the file cannot be read")?;
        let symbol = unit.symbol_to_rename(file, lexer::word_at(unit.text(file), offset))?;
        let old_name = unit.name(unit.declaration(symbol));
        if !lexer::is_identifier(new_name) {
            return Err(format!("`{new_name}` is not an identifier"));
        }
        let mut skipped = SkippedNames::default();
        let mut starts = unit.places_to_rename(symbol, &mut skipped, &self.store)?;
        let mut outcome = unit.try_rename(&starts, old_name, new_name);
        if outcome.is_ok() {
            let mut added = Starts::new();
            self.visit_other_users(&unit, symbol, &mut |workspace, other, symbol| {
                outcome = other.places_to_rename(symbol, &mut skipped, &workspace.store).and_then(|own| {
                    for (path, own) in own {
                        let known = starts.entry(path.clone()).or_default();
                        added.entry(path).or_default().extend(own.into_iter().filter(|&start| known.insert(start)));
                    }
                    other.try_rename(&starts, old_name, new_name)
                });
                outcome.is_ok()
            });
            // Another shader may have found more in a header that they share.
            if added.iter().any(|(path, starts)| !starts.is_empty() && unit.file(path).is_some()) {
                outcome = outcome.and_then(|()| unit.try_rename(&starts, old_name, new_name));
            }
        }
        outcome?;
        if let Some(other) = unit.without_declaration(symbol, &starts, &self.store) {
            other
                .try_rename(&starts, old_name, new_name)
                .map_err(|why| format!("where `#if` leaves out this `{old_name}`, {why}"))?;
        }
        // A header may use a name that each of its includers declares for itself.
        let home = unit.written(unit.declaration(symbol).span).map_or("", |place| unit.path(place.file));
        let others: Vec<&str> = starts.keys().map(String::as_str).filter(|&path| path != home).collect();
        for shader in if others.is_empty() { Vec::new() } else { self.strangers(&others, home) } {
            if let Some(other) = self.read_shader(&shader, &mut Default::default(), &[]).unit {
                let name = glasswing_project::paths::file_name(&shader);
                other
                    .try_rename(&starts, old_name, new_name)
                    .map_err(|why| format!("{name} includes a file that would change, and there {why}"))?;
            }
        }
        let location =
            |path: &String, start: usize| Location { path: path.clone(), range: start..start + old_name.len() };
        Ok(starts.iter().flat_map(|(path, own)| own.iter().map(move |&start| location(path, start))).collect())
    }
}

impl SkippedNames {
    /// `None` if the name at `range` stays unclear even with its branches taken.
    fn means(
        &mut self,
        unit: &Unit,
        identity: &Identity,
        file: FileId,
        range: Range<usize>,
        store: &Store,
    ) -> Option<bool> {
        let (path, start) = (unit.path(file), range.start);
        if let Some(&known) = self.decided.get(&(path.to_owned(), start)) {
            return Some(known);
        }
        let means_in = |reading: &Unit| {
            let file =
                reading.file(path).filter(|&file| !reading.skipped(file).iter().any(|it| it.contains(&start)))?;
            let mut meanings: Vec<_> = reading.occurrences_at(file, start).map(|it| it.symbol).collect();
            let is_blind = meanings.is_empty() && reading.has_unknown_owner(file, start);
            if meanings.is_empty() {
                meanings = reading.candidates_at(file, range.clone());
            }
            let is_among = reading.symbol_with(identity).is_some_and(|symbol| meanings.contains(&symbol));
            (!is_among || (meanings.len() == 1 && !is_blind)).then_some(is_among)
        };
        let means = self.reading.as_ref().and_then(means_in).or_else(|| {
            self.reading = unit.entering(file, start, store);
            self.reading.as_ref().and_then(means_in)
        })?;
        self.decided.insert((path.to_owned(), start), means);
        Some(means)
    }
}

impl Unit {
    fn symbol_to_rename(&self, file: FileId, word: Range<usize>) -> Result<SymbolId, String> {
        let name = &self.text(file)[word.clone()];
        match self.symbols_at(file, word)[..] {
            [] if name.is_empty() => Err("there is no name here".to_owned()),
            [] => Err(format!("`{name}` is not a name that the shader declares")),
            [symbol] => Ok(symbol),
            _ => Err(format!("`{name}` means several things here, so rename one at its declaration")),
        }
    }

    /// `lib.glsl:12`
    fn line(&self, file: FileId, offset: usize) -> String {
        format!(
            "{}:{}",
            glasswing_project::paths::file_name(self.path(file)),
            self.sources.file(file).line_of(offset).0
        )
    }

    fn places_to_rename(&self, symbol: SymbolId, skipped: &mut SkippedNames, store: &Store) -> Result<Starts, String> {
        let declaration = self.declaration(symbol);
        let name = self.name(declaration);
        let is_entry_point = declaration.scope == Some(Scope::GLOBAL) && name == self.recipe.entry_point();
        if declaration.kind == Kind::Function
            && (is_entry_point || matches!(declaration.storage, "export" | "[shader]"))
        {
            return Err(format!(
                "`{name}` is an entry point or an export, which the build and the application know by its name"
            ));
        } else if name.starts_with("gl_") && !self.dialect.is_hlsl() {
            return Err(format!("`{name}` is built in"));
        }
        let quoted: Vec<_> = self.index.quoted.iter().filter_map(|&span| self.written(span)).collect();
        let mut starts = Starts::new();
        for it in self.occurrences_of(symbol) {
            let problem = match self.location(it.file, it.range.clone()) {
                None => return Err(format!("`{name}` stands in the project's defines or its preamble")),
                Some(_) if it.is_made => "a macro pastes it together with `##`",
                Some(_) if self.occurrences_at(it.file, it.range.start).count() > 1 => {
                    "the same word of a macro or a template also means something else"
                }
                Some(_) if quoted.iter().any(|at| at.file == it.file && at.range == it.range) => {
                    "a macro also turns it into a string"
                }
                Some(location) => {
                    starts.entry(location.path).or_default().insert(it.range.start);
                    continue;
                }
            };
            return Err(format!("`{name}` cannot be renamed: at {}, {problem}", self.line(it.file, it.range.start)));
        }
        let guesses =
            self.files().flat_map(|file| self.guesses(file, symbol).into_iter().map(move |guess| (file, guess)));
        let (sure, unsure): (Vec<_>, Vec<_>) = guesses.partition(|(_, guess)| guess.is_sure);
        // Among the sure ones is what other branches declare in the symbol's stead.
        let mut identity = self.identity(symbol);
        for (file, guess) in sure {
            starts.entry(self.path(file).to_owned()).or_default().insert(guess.range.start);
            identity.places.extend(self.location(file, guess.range));
        }
        for (file, Guess { range, .. }) in unsure.into_iter().filter(|(_, guess)| guess.is_skipped) {
            let undecided = || {
                let line = self.line(file, range.start);
                format!(
                    "`{name}` cannot be renamed: at {line}, which `#if` leaves out, it may mean this or another `{name}`"
                )
            };
            if skipped.means(self, &identity, file, range.clone(), store).ok_or_else(undecided)? {
                starts.entry(self.path(file).to_owned()).or_default().insert(range.start);
            }
        }
        Ok(starts)
    }

    /// The build that leaves out the declaration of `symbol` but not all its uses, which then mean something else.
    fn without_declaration(&self, symbol: SymbolId, starts: &Starts, store: &Store) -> Option<Unit> {
        let declaration = self.declaration(symbol);
        // A macro is named in the very directives that such a reading rewrites.
        let place = self.written(declaration.span).filter(|_| declaration.kind != Kind::Macro)?;
        self.leaving(place.file, place.range.start, starts.get(self.path(place.file))?, store)
    }

    fn try_rename(&self, starts: &Starts, old_name: &str, new_name: &str) -> Result<(), String> {
        let mut inputs = self.inputs.clone();
        for (path, starts) in starts {
            let Some(old) = inputs.text(path) else { continue };
            let (mut text, mut copied) = (String::with_capacity(old.len()), 0);
            for &start in starts {
                text.extend([&old[copied..start], new_name]);
                copied = start + old_name.len();
            }
            inputs.replace(path, (text + &old[copied..]).into());
        }
        let text = inputs.text(&self.source.name).unwrap_or_default();
        let (renamed, log) = Unit::new(&self.source.name, text, self.recipe.clone(), inputs, None, Vec::new());
        let Some(renamed) = renamed.filter(|renamed| renamed.error_count <= self.error_count) else {
            let mut errors = log.0.iter().filter(|diagnostic| diagnostic.is_error());
            let error = errors.clone().find(|error| error.message.contains(new_name)).or_else(|| errors.next());
            let at = error.and_then(|error| error.location.as_ref());
            let line = at
                .map(|at| format!(" at {}:{}", glasswing_project::paths::file_name(&at.file), at.line))
                .unwrap_or_default();
            return Err(format!(
                "`{new_name}` would give an error{line}: {}",
                error.map_or("", |error| &error.message)
            ));
        };
        let (before, after) = (self.bindings([old_name, new_name]), renamed.bindings([old_name, new_name]));
        let Some(first) = (0..before.len().max(after.len()))
            .find(|&at| before.get(at).map(|it| it.number) != after.get(at).map(|it| it.number))
        else {
            return Ok(());
        };
        let place = after.get(first).and_then(|it| renamed.seen(it.named_at));
        let line = place.map(|at| format!(" at {}", renamed.line(at.file, at.range.start))).unwrap_or_default();
        Err(format!("`{new_name}` is taken: a name{line} would come to mean something else"))
    }

    /// Who means whom, in a form that no spelling and no offset changes.
    ///
    /// Only these `names`, and those that macros make of them, can come to mean something else. The others are left
    /// out, because the index also has the names of each template that a call merely tried.
    fn bindings(&self, names: [&str; 2]) -> Vec<Binding> {
        let names = names.map(|name| self.names.get(name));
        let matters = |name, span| names.contains(&Some(name)) || self.sources.is_expanded(span);
        let declared = self.index.declarations.iter().filter(|it| matters(it.name, it.span));
        let uses = self.index.uses.iter().filter(|it| matters(it.name, it.span));
        let uses = uses.flat_map(|it| [(it.span, it.span), (it.target, it.span)]);
        let all = declared.map(|it| (it.span, it.span)).chain(uses);
        let mut numbers = FxHashMap::default();
        let bind = |(token, named_at): (Span, Span)| {
            let next = numbers.len();
            Binding { number: *numbers.entry(token.start).or_insert(next), named_at }
        };
        all.map(bind).collect()
    }
}

struct Binding {
    /// Tokens are numbered as they first appear in the index.
    number: usize,
    named_at: Span,
}
