//! The texts of files: those of open buffers, and else those on a disk.

use std::cell::RefCell;
use std::sync::Arc;

use glasswing_driver::{IncludeRequest, Included, Includer};
use glasswing_project::{Recipe, paths};
use rustc_hash::FxHashMap;

/// One name in a folder.
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
}

/// A file system.
pub trait Files {
    /// A number that changes with the file's contents. `None` if there is no such file.
    fn stamp(&self, path: &str) -> Option<u64>;
    /// An error says why not.
    fn read(&self, path: &str) -> Result<Arc<str>, String>;
    fn list(&self, folder: &str) -> Vec<Entry>;
}

/// For a host that has only open buffers.
pub struct NoFiles;

impl Files for NoFiles {
    fn stamp(&self, _: &str) -> Option<u64> {
        None
    }

    fn read(&self, _: &str) -> Result<Arc<str>, String> {
        Err("there is no such file".to_owned())
    }

    fn list(&self, _: &str) -> Vec<Entry> {
        Vec::new()
    }
}

/// `None` if there is no such file.
pub type Contents = Option<Result<Arc<str>, String>>;

struct Stored {
    stamp: Option<u64>,
    contents: Contents,
    /// The round in which the stamp was last asked for.
    round: u64,
}

pub struct Store {
    disk: Box<dyn Files>,
    pub buffers: FxHashMap<String, Arc<str>>,
    stored: RefCell<FxHashMap<String, Stored>>,
    round: u64,
}

/// Typing an `#include` asks for many files that do not exist.
const MOST_STORED: usize = 20_000;

impl Store {
    pub fn new(disk: Box<dyn Files>) -> Store {
        Store { disk, buffers: FxHashMap::default(), stored: RefCell::default(), round: 0 }
    }

    /// From now on each file is looked at once more.
    pub fn refresh(&mut self) {
        self.round += 1;
        if self.stored.get_mut().len() > MOST_STORED {
            self.stored.get_mut().retain(|_, stored| stored.stamp.is_some());
        }
    }

    pub fn contents(&self, path: &str) -> Contents {
        if let Some(text) = self.buffers.get(path) {
            return Some(Ok(text.clone()));
        }
        if let Some(known) = self.stored.borrow().get(path).filter(|known| known.round == self.round) {
            return known.contents.clone();
        }
        let stamp = self.disk.stamp(path);
        let known = self.stored.borrow_mut().remove(path).filter(|known| known.stamp == stamp);
        let contents = known.map_or_else(|| stamp.map(|_| self.disk.read(path)), |known| known.contents);
        self.stored
            .borrow_mut()
            .insert(path.to_owned(), Stored { stamp, contents: contents.clone(), round: self.round });
        contents
    }

    pub fn text(&self, path: &str) -> Option<Arc<str>> {
        self.contents(path)?.ok()
    }

    /// With the buffers that are not saved yet, in the order of their names.
    pub fn list(&self, folder: &str) -> Vec<Entry> {
        let mut entries = self.disk.list(folder);
        for below in self.buffers.keys().filter_map(|path| paths::below(folder, path)) {
            let name = below.split('/').next().unwrap_or(below);
            entries.push(Entry { name: name.to_owned(), is_folder: name.len() < below.len() });
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        entries.dedup_by(|a, b| a.name == b.name);
        entries
    }
}

/// The files that a result was made from, and those that were looked for in vain.
#[derive(Clone, Default)]
pub struct Inputs(FxHashMap<String, Contents>);

impl Inputs {
    pub fn read(&mut self, store: &Store, path: &str) -> Contents {
        self.0.entry(path.to_owned()).or_insert_with(|| store.contents(path)).clone()
    }

    pub fn text(&self, path: &str) -> Option<Arc<str>> {
        self.0.get(path)?.clone()?.ok()
    }

    pub fn replace(&mut self, path: &str, text: Arc<str>) {
        self.0.insert(path.to_owned(), Some(Ok(text)));
    }

    pub fn are_current(&self, store: &Store) -> bool {
        self.changed(store).next().is_none()
    }

    pub fn changed(&self, store: &Store) -> impl Iterator<Item = &str> {
        let differs = |&(path, then): &(&String, &Contents)| match (then, store.contents(path)) {
            (Some(Ok(then)), Some(Ok(now))) => !Arc::ptr_eq(then, &now) && *then != now,
            (then, now) => *then != now,
        };
        self.0.iter().filter(differs).map(|(path, _)| path.as_str())
    }
}

/// The folders in which `#include` looks, in order. `open` holds the files that led to it, outermost first.
pub fn include_folders<'a>(recipe: &'a Recipe, open: &'a [String], is_angled: bool) -> impl Iterator<Item = &'a str> {
    let beside = match (is_angled, recipe.searches_includers) {
        (true, _) => 0,
        (_, true) => open.len(),
        _ => 1,
    };
    let folders = open.iter().rev().take(beside).map(|path| paths::parent(path));
    folders.chain(recipe.include_folders.iter().map(String::as_str))
}

/// Serves `#include` from `inputs`, and adds to them from a store if it has one.
pub struct Reader<'a> {
    recipe: &'a Recipe,
    inputs: &'a mut Inputs,
    store: Option<&'a Store>,
    open: Vec<String>,
}

impl<'a> Reader<'a> {
    pub fn new(recipe: &'a Recipe, inputs: &'a mut Inputs, store: Option<&'a Store>) -> Reader<'a> {
        Reader { recipe, inputs, store, open: Vec::new() }
    }
}

impl Includer for Reader<'_> {
    fn include(&mut self, request: &IncludeRequest<'_>) -> Result<Included, String> {
        self.open.truncate(request.depth - 1);
        self.open.push(request.from.to_owned());
        let whole = paths::is_absolute(request.name).then_some("");
        let folders = || include_folders(self.recipe, &self.open, request.angled).chain(whole);
        for path in folders().map(|folder| paths::join(folder, request.name)) {
            let contents = match self.store {
                Some(store) => self.inputs.read(store, &path),
                None => self.inputs.0.get(&path).cloned().flatten(),
            };
            if let Some(text) = contents {
                return text.map(|text| Included::new(path, text));
            }
        }
        let searched: Vec<String> = folders().map(|folder| format!("`{folder}`")).collect();
        Err(match searched.is_empty() {
            true => "no include folder was given".to_owned(),
            false => format!("there is no such file in {}", searched.join(", ")),
        })
    }
}
