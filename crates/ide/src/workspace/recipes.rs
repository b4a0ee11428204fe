//! Finds what the project's files say of a shader.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use glasswing_project::{Choices, CommandReader, Commands, Config, ConfigError, Recipe, Role, paths};
use rustc_hash::FxHashMap;

use super::Workspace;
use crate::Problem;
use crate::files::Inputs;

/// Where `compile_commands.json` may lie, as seen from a folder around the shader.
const BUILD_FOLDERS: [&str; 2] = [".", "build"];

struct Parsed<T> {
    text: Arc<str>,
    value: Result<Rc<T>, ConfigError>,
}

/// Each file is parsed again only when its text has changed.
struct Cache<T>(RefCell<FxHashMap<String, Parsed<T>>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Cache(RefCell::default())
    }
}

impl<T> Cache<T> {
    fn get(
        &self,
        path: &str,
        text: Arc<str>,
        parse: impl FnOnce(&str) -> Result<T, ConfigError>,
    ) -> Result<Rc<T>, ConfigError> {
        let mut all = self.0.borrow_mut();
        if all.get(path).is_none_or(|known| !Arc::ptr_eq(&known.text, &text)) {
            all.insert(path.to_owned(), Parsed { value: parse(&text).map(Rc::new), text });
        }
        all[path].value.clone()
    }
}

#[derive(Default)]
pub struct Recipes {
    pub own: Config,
    pub command_reader: Option<CommandReader>,
    configs: Cache<Config>,
    commands: Cache<Commands>,
}

#[derive(Default)]
pub struct Said {
    pub choices: Choices,
    /// From `compile_commands.json`, with the choices added.
    pub command: Option<Recipe>,
    /// The faults of those files.
    pub problems: Vec<Problem>,
}

impl Workspace {
    pub(super) fn said_of(&self, path: &str, inputs: &mut Inputs) -> Said {
        let mut said = Said::default();
        self.recipes.own.apply(path, &mut said.choices);
        let candidates = paths::ancestors(path).map(|folder| paths::join(folder, Config::FILE_NAME));
        if let Some((file, text)) = self.first_file(candidates, inputs, &mut said) {
            match self.recipes.configs.get(&file, text, |text| Config::from_toml(text, paths::parent(&file))) {
                Ok(config) => config.apply(path, &mut said.choices),
                Err(error) => said.problems.push(Problem::error(&file, error.range, error.message)),
            }
        }
        said.command = self.command_of(path, inputs, &mut said).map(|recipe| recipe.with(&said.choices));
        said
    }

    fn command_of(&self, path: &str, inputs: &mut Inputs, said: &mut Said) -> Option<Recipe> {
        let reader = self.recipes.command_reader?;
        let folders = paths::ancestors(path).flat_map(|folder| BUILD_FOLDERS.map(|build| paths::join(folder, build)));
        let (file, text) =
            self.first_file(folders.map(|folder| paths::join(&folder, Commands::FILE_NAME)), inputs, said)?;
        let parse = |text: &str| {
            Commands::from_json(text, paths::parent(&file)).map_err(|message| ConfigError { message, range: 0..0 })
        };
        let recipe = match self.recipes.commands.get(&file, text, parse) {
            Ok(commands) => {
                commands.recipe(path, reader)?.map_err(|why| format!("cannot use the command for `{path}`: {why}"))
            }
            Err(error) => Err(error.message),
        };
        recipe.map_err(|message| said.problems.push(Problem::error(&file, 0..0, message))).ok()
    }

    fn first_file(
        &self,
        mut candidates: impl Iterator<Item = String>,
        inputs: &mut Inputs,
        said: &mut Said,
    ) -> Option<(String, Arc<str>)> {
        let (file, contents) =
            candidates.find_map(|file| inputs.read(&self.store, &file).map(|contents| (file, contents)))?;
        let text = contents.map_err(|why| said.problems.push(Problem::error(&file, 0..0, why))).ok()?;
        Some((file, text))
    }

    /// The recipes that may be meant, the likeliest first.
    pub(super) fn recipes_of(&self, path: &str, text: &str, said: &Said) -> Vec<Recipe> {
        let mut choices = said.choices.clone();
        if self.documents.get(path).is_some_and(|document| document.is_hlsl) {
            choices.language.get_or_insert(glasswing_project::Language::Hlsl);
        }
        // Where nothing names the include folders, they are likely the ones around the shader.
        if choices.include.is_empty() {
            let is_inside =
                |folder: &&str| self.folders.iter().any(|top| top == folder || paths::below(top, folder).is_some());
            choices.include.extend(paths::ancestors(path).take_while(is_inside).map(str::to_owned));
        }
        let mut guesses = Recipe::guesses(path, text, &choices, Default::default());
        if let Some(mut command) = said.command.clone() {
            if command.role == Role::Part {
                (command.stage, command.role) = (guesses[0].stage, guesses[0].role);
            }
            command.settings.warnings.lints = true;
            guesses = vec![command];
        }
        guesses
    }
}
