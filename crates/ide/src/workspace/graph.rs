//! Which shaders the project has, and which files each may include, as its `#include` lines tell at a glance.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use glasswing_project::{Recipe, is_header, is_shader_text, paths};
use rustc_hash::FxHashMap;

use super::Workspace;
use crate::files::{Inputs, include_folders};
use crate::lexer;
use crate::unit::Unit;

/// The most names that are looked at in the workspace's folders.
const MOST_ENTRIES: usize = 200_000;
/// Folders that hold no shaders of the project's own. Hidden ones are passed over too.
const FOREIGN_FOLDERS: [&str; 2] = ["node_modules", "target"];

/// Each shader, and each header that none includes, with all its files.
pub struct Graph(BTreeMap<String, BTreeSet<Rc<str>>>);

impl Graph {
    pub fn includers(&self, path: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(_, files)| files.contains(path)).map(|(shader, _)| shader.as_str())
    }
}

#[derive(PartialEq)]
pub struct IncludeLine {
    name: String,
    is_angled: bool,
}

pub fn include_lines(text: &str) -> Vec<IncludeLine> {
    let read = |start: usize| {
        (text[lexer::line_start(text, start)..start].trim() == "#").then_some(())?;
        let rest = text[start + "include".len()..lexer::line_end(text, start)].trim_start();
        let name = rest.strip_prefix(['"', '<'])?.split(['"', '>']).next()?;
        Some(IncludeLine { name: name.to_owned(), is_angled: rest.starts_with('<') })
    };
    lexer::find_word(text, "include").filter_map(read).collect()
}

impl Workspace {
    pub(super) fn graph(&mut self) -> Rc<Graph> {
        let graph = self.graph.take().unwrap_or_else(|| Rc::new(self.make_graph()));
        self.graph.insert(graph).clone()
    }

    fn make_graph(&self) -> Graph {
        let (mut all, mut lines) = (BTreeMap::new(), FxHashMap::default());
        for path in self.shader_texts() {
            let Some(text) = self.text(&path) else { continue };
            let recipes = self.recipes_of(&path, &text, &self.said_of(&path, &mut Inputs::default()));
            let files = self.files_of(&path, &recipes[0], &mut lines);
            all.insert(path, files);
        }
        // Of headers that include one another, none is dropped for the sake of another that is dropped too.
        let mut parts: Vec<String> = all.keys().filter(|path| !self.is_shader(path)).cloned().collect();
        parts.sort_by_key(|path| !is_header(path));
        for part in parts {
            if all.iter().any(|(other, files)| *other != part && files.contains(&*part)) {
                all.remove(&part);
            }
        }
        Graph(all)
    }

    fn files_of(
        &self,
        shader: &str,
        recipe: &Recipe,
        lines: &mut FxHashMap<Rc<str>, Vec<IncludeLine>>,
    ) -> BTreeSet<Rc<str>> {
        let (mut files, mut pending) = (BTreeSet::from([Rc::from(shader)]), vec![Rc::<str>::from(shader)]);
        while let Some(file) = pending.pop() {
            let own = lines.entry(file.clone()).or_insert_with(|| include_lines(&self.text(&file).unwrap_or_default()));
            let open = [shader.to_owned(), file.to_string()];
            for IncludeLine { name, is_angled } in own {
                let mut candidates = include_folders(recipe, &open, *is_angled).map(|folder| paths::join(folder, name));
                if let Some(found) = candidates.find(|path| self.store.contents(path).is_some()).map(Rc::<str>::from)
                    && files.insert(found.clone())
                {
                    pending.push(found);
                }
            }
        }
        files
    }

    /// The open documents, and the files of the workspace whose names are those of shaders.
    fn shader_texts(&self) -> BTreeSet<String> {
        let mut found: BTreeSet<String> = self.documents.keys().cloned().collect();
        let (mut pending, mut count) = (self.folders.clone(), 0);
        // A document outside the workspace brings its neighbours, but no folders.
        let is_outside = |path: &&String| self.folders.iter().all(|folder| paths::below(folder, path).is_none());
        let beside: BTreeSet<&str> = self.documents.keys().filter(is_outside).map(|path| paths::parent(path)).collect();
        pending.extend(beside.iter().filter(|folder| !folder.is_empty()).map(|&folder| folder.to_owned()));
        while let Some(folder) = pending.pop().filter(|_| count < MOST_ENTRIES) {
            for entry in self.store.list(&folder).into_iter().filter(|entry| !entry.name.starts_with('.')) {
                count += 1;
                if entry.is_folder && !FOREIGN_FOLDERS.contains(&&*entry.name) && !beside.contains(&*folder) {
                    pending.push(paths::join(&folder, &entry.name));
                } else if !entry.is_folder && is_shader_text(&entry.name) {
                    found.insert(paths::join(&folder, &entry.name));
                }
            }
        }
        found
    }

    /// The shaders that include one of `paths`, but not `home`.
    pub(crate) fn strangers(&mut self, paths: &[&str], home: &str) -> Vec<String> {
        let graph = self.graph();
        let is_stranger =
            |files: &BTreeSet<Rc<str>>| !files.contains(home) && paths.iter().any(|&path| files.contains(path));
        graph.0.iter().filter(|(_, files)| is_stranger(files)).map(|(shader, _)| shader.clone()).collect()
    }

    /// Reads shaders until each file that `is_wanted` has been seen in one. Only those that include `through` count.
    /// `seen` holds the files that need no more.
    pub(crate) fn visit_shaders(
        &mut self,
        through: Option<&str>,
        mut seen: BTreeSet<Rc<str>>,
        is_wanted: &dyn Fn(&Workspace, &str) -> bool,
        visit: &mut dyn FnMut(&mut Workspace, Unit) -> bool,
    ) {
        let graph = self.graph();
        for (shader, files) in graph.0.iter().filter(|(_, files)| through.is_none_or(|path| files.contains(path))) {
            let unwanted: Vec<_> = files.difference(&seen).filter(|file| !is_wanted(self, file)).cloned().collect();
            seen.extend(unwanted);
            if files.is_subset(&seen) {
                continue;
            }
            let Some(unit) = self.read_shader(shader, &mut Inputs::default(), &[]).unit else { continue };
            seen.extend(unit.files().map(|file| Rc::from(unit.path(file))));
            if !visit(self, unit) {
                return;
            }
        }
    }
}
