//! The open documents, the shader that each is read as part of, and what has been found out about those.

mod graph;
mod recipes;
mod reports;

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use glasswing_base::FileId;
use glasswing_driver::{self as driver, Log, Style};
use glasswing_project::{CommandReader, Config, Recipe, is_header};
use rustc_hash::FxHashMap;

pub use self::reports::{Compiled, Job, guarded};
use crate::files::{Files, Inputs, Store};
use crate::outline::Outlined;
use crate::unit::Unit;

/// How many shaders stay in memory with their indices. Of the others, only the problems are kept.
const MOST_UNITS: usize = 8;
/// How many of the shaders that may include a header are read to find one that does.
const MOST_OWNERS: usize = 8;

struct Document {
    /// The editor has called it HLSL.
    is_hlsl: bool,
    /// The shader that it is read as part of, which may be itself.
    owner: Option<String>,
}

pub struct Workspace {
    pub(crate) store: Store,
    folders: Vec<String>,
    recipes: recipes::Recipes,
    documents: BTreeMap<String, Document>,
    last_edited: String,
    /// By the path of the shader.
    reports: BTreeMap<String, reports::Report>,
    /// The latest first.
    units: VecDeque<Rc<Unit>>,
    graph: Option<Rc<graph::Graph>>,
    pub(crate) outlines: FxHashMap<String, Outlined>,
}

impl Workspace {
    pub fn new(files: Box<dyn Files>) -> Workspace {
        Workspace {
            store: Store::new(files),
            folders: Vec::new(),
            recipes: recipes::Recipes::default(),
            documents: BTreeMap::new(),
            last_edited: String::new(),
            reports: BTreeMap::new(),
            units: VecDeque::new(),
            graph: None,
            outlines: FxHashMap::default(),
        }
    }

    pub fn folders(&self) -> &[String] {
        &self.folders
    }

    /// The folders in which shaders are looked for.
    pub fn set_folders(&mut self, folders: Vec<String>) {
        self.folders = folders;
        self.forget_results();
    }

    /// The editor's own settings. A `glasswing.toml` goes before them.
    pub fn set_config(&mut self, config: Config) {
        self.recipes.own = config;
        self.forget_results();
    }

    /// Without one, `compile_commands.json` is not read.
    pub fn set_command_reader(&mut self, reader: CommandReader) {
        self.recipes.command_reader = Some(reader);
    }

    fn forget_results(&mut self) {
        self.reports.clear();
        self.units.clear();
        self.outlines.clear();
        self.forget_project();
    }

    /// Files may have changed on disk.
    pub fn refresh(&mut self) {
        self.store.refresh();
    }

    /// Files may have come or gone, or may include others now.
    pub fn forget_project(&mut self) {
        self.graph = None;
        let alone = self.documents.iter_mut().filter(|(path, document)| document.owner.as_ref() == Some(path));
        alone.for_each(|(_, document)| document.owner = None);
    }

    pub fn open(&mut self, path: &str, text: Arc<str>, is_hlsl: bool) {
        self.documents.insert(path.to_owned(), Document { is_hlsl, owner: None });
        self.change(path, text);
        if self.graph.as_ref().is_none_or(|graph| graph.includers(path).next().is_none()) {
            self.forget_project();
        }
    }

    pub fn change(&mut self, path: &str, text: Arc<str>) {
        self.note_edit(path, &self.store.text(path).unwrap_or_default(), &text);
        self.store.buffers.insert(path.to_owned(), text);
        path.clone_into(&mut self.last_edited);
    }

    fn note_edit(&mut self, path: &str, old: &str, new: &str) {
        self.follow_edit(path, old, new);
        if graph::include_lines(old) != graph::include_lines(new) {
            self.forget_project();
        }
    }

    /// What was guessed about a shader is guessed again.
    pub fn save(&mut self, path: &str) {
        if self.reports.get(path).is_some_and(reports::Report::has_errors) {
            self.reports.remove(path);
            self.units.retain(|unit| unit.source.name != path);
        }
        self.forget_project();
    }

    pub fn close(&mut self, path: &str) {
        self.documents.remove(path);
        let (buffer, saved) = (self.store.buffers.remove(path), self.store.text(path));
        self.note_edit(path, &buffer.unwrap_or_default(), &saved.unwrap_or_default());
        self.drop_unowned();
    }

    fn drop_unowned(&mut self) {
        let documents = &self.documents;
        let is_kept = |root: &String| {
            documents.contains_key(root) || documents.values().any(|it| it.owner.as_ref() == Some(root))
        };
        self.reports.retain(|root, _| is_kept(root));
        self.units.retain(|unit| is_kept(&unit.source.name));
    }

    /// That of the open buffer, or else of the file.
    pub fn text(&self, path: &str) -> Option<Arc<str>> {
        self.store.text(path)
    }

    /// The shader that holds the file at `path`, up to date. Its index is complete for that file.
    pub(crate) fn unit(&mut self, path: &str) -> Option<(Rc<Unit>, FileId)> {
        let (unit, file) = self.owner(path)?;
        if unit.skimmed.contains(&file) { self.whole_unit(path) } else { Some((unit, file)) }
    }

    /// The same, with an index that is complete for every file.
    pub(crate) fn whole_unit(&mut self, path: &str) -> Option<(Rc<Unit>, FileId)> {
        let (unit, _) = self.owner(path)?;
        self.units.retain(|other| !Rc::ptr_eq(other, &unit) || unit.skimmed.is_empty());
        self.owner(path)
    }

    fn owner(&mut self, path: &str) -> Option<(Rc<Unit>, FileId)> {
        let holding = |unit: Rc<Unit>| unit.file(path).map(|file| (unit, file));
        let known = self.documents.get(path).and_then(|document| document.owner.clone());
        if let Some(found) = known.and_then(|owner| self.shader(&owner)).and_then(holding) {
            return Some(found);
        }
        let mut owners = self.possible_owners(path);
        owners.truncate(MOST_OWNERS);
        let found =
            owners.iter().map(String::as_str).chain([path]).find_map(|owner| self.shader(owner).and_then(holding));
        if let Some(document) = self.documents.get_mut(path) {
            document.owner = Some(found.as_ref().map_or(path, |(unit, _)| &unit.source.name).to_owned());
            self.drop_unowned();
        }
        found
    }

    /// The shaders that seem to include the file at `path`, the open ones first. A shader has none.
    fn possible_owners(&mut self, path: &str) -> Vec<String> {
        if self.is_shader(path) {
            return Vec::new();
        }
        let graph = self.graph();
        let mut owners: Vec<String> = graph.includers(path).filter(|&owner| owner != path).map(str::to_owned).collect();
        // An open shader may include it through a macro, which the graph does not see.
        owners.extend(
            self.units
                .iter()
                .filter(|unit| unit.source.name != path && unit.file(path).is_some())
                .map(|unit| unit.source.name.clone()),
        );
        owners.sort_by_key(|owner| !self.documents.contains_key(owner));
        owners
    }

    /// Whether something says that the file is compiled by itself.
    fn is_shader(&self, path: &str) -> bool {
        let said = self.said_of(path, &mut Inputs::default());
        let entry_point = said.choices.entry_point.as_deref().unwrap_or("main");
        let has_entry_point =
            || self.text(path).is_some_and(|text| crate::lexer::find_word(&text, entry_point).next().is_some());
        let is_named = glasswing_driver::classify(path.as_ref()).stage.is_some();
        said.command.is_some()
            || is_named
            || (!is_header(path) && has_entry_point() && Recipe::knows_stage(path, &said.choices))
    }

    /// The shader at `path`, up to date.
    fn shader(&mut self, path: &str) -> Option<Rc<Unit>> {
        let position = self.units.iter().position(|unit| unit.source.name == path);
        let known = position.and_then(|position| self.units.remove(position));
        let unit = match known {
            Some(unit) if unit.inputs.are_current(&self.store) && self.reports.contains_key(path) => unit,
            earlier => self.analyze(path, earlier)?,
        };
        self.units.push_front(unit.clone());
        self.units.truncate(MOST_UNITS);
        Some(unit)
    }

    /// The module of the shader that holds `path` as text, or else its errors.
    pub fn spirv(&mut self, path: &str) -> Result<String, String> {
        let words = self.step(path, |unit, includer, log| {
            let mut settings = unit.recipe.settings.clone();
            settings.target.client.get_or_insert(glasswing_lang::Client::OpenGl);
            driver::compile(&unit.source, &settings, Some(includer), log)
        })?;
        glasswing_spirv::assembly(&words, glasswing_spirv::IdStyle::Named).map_err(|error| error.to_string())
    }

    pub fn preprocessed(&mut self, path: &str) -> Result<String, String> {
        self.step(path, |unit, includer, log| {
            driver::preprocess(&unit.source, &unit.recipe.settings, Some(includer), Style::Glslc, log)
        })
    }

    fn step<T>(
        &mut self,
        path: &str,
        run: impl FnOnce(&Unit, &mut dyn driver::Includer, &mut Log) -> Option<T>,
    ) -> Result<T, String> {
        let (unit, _) = self.unit(path).ok_or_else(|| format!("cannot read `{path}`"))?;
        let mut log = Log::default();
        let result = unit.with_includer(|includer| run(&unit, includer, &mut log));
        result.ok_or_else(|| log.0.iter().find(|it| it.is_error()).map(ToString::to_string).unwrap_or_default())
    }
}
