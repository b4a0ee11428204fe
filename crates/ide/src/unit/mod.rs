//! One shader with all that it includes, as the front end has read it.
//!
//! What each question needs beyond the index is worked out when it is first asked, so that errors come quickly.

mod branches;
mod layout;
mod loose;
mod scopes;
mod symbols;

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use glasswing_base::index::{Declaration, Index};
use glasswing_base::{FileId, FileKind, Names, Place, SourceMap, Span};
use glasswing_driver::{self as driver, Analysis, Log, Source};
use glasswing_lang::Dialect;
use glasswing_project::Recipe;
use rustc_hash::FxHashMap;

pub use self::layout::Placement;
pub use self::loose::Guess;
pub use self::scopes::Cursor;
pub use self::symbols::{Occurrence, SymbolId};
use crate::Location;
use crate::files::{Inputs, Reader, Store};

pub struct Unit {
    pub source: Source,
    pub recipe: Recipe,
    pub inputs: Inputs,
    pub index: Index,
    pub names: Names,
    pub sources: SourceMap,
    pub dialect: Dialect,
    pub error_count: usize,
    /// The inclusions whose functions' bodies the index lacks; see [`Unit::settled_files`].
    pub skimmed: Vec<FileId>,
    /// The first inclusion of each path, which stands for all of them.
    files: FxHashMap<Box<str>, FileId>,
    first_inclusions: Vec<FileId>,
    symbols: OnceCell<symbols::Symbols>,
    scopes: OnceCell<scopes::Scopes>,
    placements: OnceCell<layout::Placements>,
}

impl Unit {
    /// `inputs` are those that decided the recipe. Without a store, they must hold every file.
    pub fn new(
        path: &str,
        text: Arc<str>,
        recipe: Recipe,
        mut inputs: Inputs,
        store: Option<&Store>,
        skimmed: Vec<FileId>,
    ) -> (Option<Unit>, Log) {
        let (source, mut log) = (Source { name: path.to_owned(), text, stage: recipe.stage }, Log::default());
        let mut reader = Reader::new(&recipe, &mut inputs, store);
        let Some(Analysis { index, names, sources, dialect }) =
            driver::analyze(&source, &recipe.settings, Some(&mut reader), &skimmed, &mut log)
        else {
            return (None, log);
        };
        let mut files = FxHashMap::default();
        let first_inclusions =
            sources.files().map(|(id, file)| *files.entry(file.name.clone()).or_insert(id)).collect();
        let (error_count, (symbols, scopes, placements)) = (log.error_count(), Default::default());
        let unit = Unit {
            source,
            recipe,
            inputs,
            index,
            names,
            sources,
            dialect,
            error_count,
            skimmed,
            files,
            first_inclusions,
            symbols,
            scopes,
            placements,
        };
        (Some(unit), log)
    }

    pub fn file(&self, path: &str) -> Option<FileId> {
        self.files.get(path).copied()
    }

    /// Each file once, without the text that options make.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        let is_own = |&(id, file): &(FileId, &glasswing_base::SourceFile)| {
            file.kind != FileKind::Preamble && self.first(id) == id
        };
        self.sources.files().filter(is_own).map(|(id, _)| id)
    }

    fn first(&self, file: FileId) -> FileId {
        self.first_inclusions[file.index()]
    }

    pub fn path(&self, file: FileId) -> &str {
        &self.sources.file(file).name
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.sources.file(file).text
    }

    pub fn name(&self, declaration: &Declaration) -> &str {
        &self.names[declaration.name]
    }

    /// Where the token at `span` was written, in the first inclusion of its file.
    pub fn written(&self, span: Span) -> Option<Place> {
        self.sources.written(span).map(|place| Place { file: self.first(place.file), ..place })
    }

    /// Where a reader sees `span`, in the first inclusion of its file.
    pub fn seen(&self, span: Span) -> Option<Place> {
        self.sources.physical(span).map(|place| Place { file: self.first(place.file), ..place })
    }

    /// `None` in the text that options make.
    pub fn location(&self, file: FileId, range: Range<usize>) -> Option<Location> {
        (self.sources.file(file).kind != FileKind::Preamble)
            .then(|| Location { path: self.path(file).to_owned(), range })
    }

    /// The inclusions that end before the first change since this unit was read, and that `is_wanted` does not pick.
    ///
    /// No edit can have changed what their functions mean. Headers are most of a real shader, so reading it again without
    /// those bodies takes half the time.
    pub fn settled_files(&self, store: &Store, is_wanted: &dyn Fn(&str) -> bool) -> Option<Vec<FileId>> {
        let mut edits = Vec::new();
        for path in self.inputs.changed(store) {
            let (file, now) = (self.file(path)?, store.text(path)?);
            let offset = self.text(file).bytes().zip(now.bytes()).take_while(|(old, new)| old == new).count();
            // A change within an `#include` line changes what that line brings.
            edits.push(Cursor { file, offset: crate::lexer::line_start(self.text(file), offset) });
        }
        let first = edits.into_iter().min_by(|&a, &b| self.compare(a, b)).filter(|_| self.dialect.is_hlsl())?;
        let is_settled = |&(file, source): &(FileId, &glasswing_base::SourceFile)| {
            self.compare(Cursor { file, offset: source.text.len() }, first).is_lt() && !is_wanted(&source.name)
        };
        Some(self.sources.files().filter(is_settled).map(|(file, _)| file).collect())
    }

    /// Runs another of the driver's steps on the same texts.
    pub fn with_includer<T>(&self, step: impl FnOnce(&mut dyn driver::Includer) -> T) -> T {
        step(&mut Reader::new(&self.recipe, &mut self.inputs.clone(), None))
    }
}
