//! The lines of `compile_commands.json` that run glslang, glslc or DXC.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::{Recipe, paths};

/// Reads the arguments of `glslang`, `glslc` or `dxc`, and gives the recipe of the input that `is_meant` picks.
/// Include folders are as they were written.
pub type CommandReader =
    fn(tool: &str, arguments: &[String], is_meant: &dyn Fn(&str) -> bool) -> Result<Recipe, String>;

/// Each name of a program, with the tool that it is.
const TOOLS: [(&str, &str); 4] =
    [("glslang", "glslang"), ("glslangValidator", "glslang"), ("glslc", "glslc"), ("dxc", "dxc")];

#[derive(Deserialize)]
struct Entry {
    directory: String,
    file: String,
    #[serde(default)]
    arguments: Vec<String>,
    #[serde(default)]
    command: String,
}

struct Command {
    tool: &'static str,
    arguments: Vec<String>,
    directory: String,
}

/// The first command for each shader.
#[derive(Default)]
pub struct Commands(BTreeMap<String, Command>);

impl Commands {
    pub const FILE_NAME: &str = "compile_commands.json";

    pub fn from_json(text: &str, folder: &str) -> Result<Commands, String> {
        let mut commands = Commands::default();
        for entry in serde_json::from_str::<Vec<Entry>>(text).map_err(|error| error.to_string())? {
            let directory = paths::join(folder, &entry.directory);
            let path = paths::join(&directory, &entry.file);
            let words = if entry.arguments.is_empty() { split(&entry.command, &directory) } else { entry.arguments };
            if let Some(command) = Command::find(words, directory) {
                commands.0.entry(path).or_insert(command);
            }
        }
        Ok(commands)
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    /// `None` if no line compiles the shader at `path`.
    pub fn recipe(&self, path: &str, read: CommandReader) -> Option<Result<Recipe, String>> {
        let Command { tool, arguments, directory } = self.0.get(path)?;
        let recipe = read(tool, arguments, &|input| paths::join(directory, input) == path);
        Some(recipe.map(|mut recipe| {
            recipe.include_folders.iter_mut().for_each(|folder| *folder = paths::join(directory, folder));
            recipe
        }))
    }
}

/// Most lines are a C++ compiler's, and need not be split.
fn split(command: &str, directory: &str) -> Vec<String> {
    if !TOOLS.iter().any(|(name, _)| command.contains(name)) {
        return Vec::new();
    }
    // On Windows a backslash separates folders.
    let command = if directory.starts_with('/') {
        command.into()
    } else {
        command.replace('\\', "\\\\").replace("\\\\\"", "\\\"")
    };
    shlex::split(&command).unwrap_or_default()
}

impl Command {
    /// The tool may follow a wrapper, or `cd FOLDER &&`.
    fn find(words: Vec<String>, mut directory: String) -> Option<Command> {
        for part in words.split(|word| matches!(word.as_str(), "&&" | ";" | "||")) {
            if let [first, .., folder] = part
                && first == "cd"
            {
                directory = paths::join(&directory, folder);
                continue;
            }
            for (position, word) in part.iter().enumerate().take_while(|(_, word)| !word.starts_with('-')) {
                let name = word.rsplit(['/', '\\']).next().unwrap_or(word).trim_end_matches(".exe");
                if let Some(&(_, tool)) = TOOLS.iter().find(|row| row.0 == name) {
                    return Some(Command { tool, arguments: part[position + 1..].to_vec(), directory });
                }
            }
        }
        None
    }
}
