//! `glasswing.toml`. An editor's settings have the same keys.

use std::collections::BTreeMap;
use std::ops::Range;

use glasswing::{Dialect, Language, Options, Stage, Target};
use glasswing_driver::names::{self, Version};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::paths;

/// What one table of the file says, or all that match a shader together.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Choices {
    #[serde(deserialize_with = "globs")]
    files: Vec<glob::Pattern>,
    shaders: Vec<Choices>,
    #[serde(deserialize_with = "stage")]
    pub stage: Option<Stage>,
    #[serde(deserialize_with = "language")]
    pub language: Option<Language>,
    #[serde(deserialize_with = "dialect")]
    pub dialect: Option<Dialect>,
    #[serde(deserialize_with = "target")]
    pub target: Option<Target>,
    #[serde(deserialize_with = "version")]
    pub version: Option<Version>,
    pub entry_point: Option<String>,
    pub hlsl_16bit_types: Option<bool>,
    pub auto_map: Option<bool>,
    pub relaxed_vulkan: Option<bool>,
    /// A macro that is `None` is not defined.
    #[serde(deserialize_with = "defines")]
    pub defines: BTreeMap<String, Option<String>>,
    pub include: Vec<String>,
    pub preamble: String,
}

/// A configuration, with the folder that its paths start from.
#[derive(Clone, Default)]
pub struct Config {
    folder: String,
    common: Choices,
}

#[derive(Clone, Debug)]
pub struct ConfigError {
    pub message: String,
    /// In bytes of the file.
    pub range: Range<usize>,
}

impl Config {
    pub const FILE_NAME: &str = "glasswing.toml";

    pub fn from_toml(text: &str, folder: &str) -> Result<Config, ConfigError> {
        let error = |error: toml::de::Error| ConfigError {
            message: error.message().to_owned(),
            range: error.span().unwrap_or(0..0),
        };
        Config::new(toml::from_str(text).map_err(error)?, folder)
    }

    pub fn from_json(value: &serde_json::Value, folder: &str) -> Result<Config, ConfigError> {
        let error = |error: serde_json::Error| ConfigError { message: error.to_string(), range: 0..0 };
        Config::new(Choices::deserialize(value).map_err(error)?, folder)
    }

    fn new(common: Choices, folder: &str) -> Result<Config, ConfigError> {
        let message = match &common.shaders {
            _ if !common.files.is_empty() => "`files` belongs in a `[[shaders]]` table",
            tables if tables.iter().any(|table| table.files.is_empty()) => "each `[[shaders]]` table needs `files`",
            tables if tables.iter().any(|table| !table.shaders.is_empty()) => "`[[shaders]]` tables do not nest",
            _ => return Ok(Config { folder: folder.to_owned(), common }),
        };
        Err(ConfigError { message: message.to_owned(), range: 0..0 })
    }

    /// Adds what it says of the shader at `path` to `choices`.
    pub fn apply(&self, path: &str, choices: &mut Choices) {
        let options = glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
        let relative = paths::below(&self.folder, path);
        // As in `.gitignore`, a pattern without a slash holds in every folder.
        let matches = |pattern: &glob::Pattern| match pattern.as_str().contains('/') {
            true => relative.is_some_and(|relative| pattern.matches_with(relative, options)),
            false => pattern.matches_with(paths::file_name(path), options),
        };
        choices.add(&self.common, &self.folder);
        for table in self.common.shaders.iter().filter(|table| table.files.iter().any(matches)) {
            choices.add(table, &self.folder);
        }
    }
}

impl Choices {
    fn add(&mut self, later: &Choices, folder: &str) {
        self.stage = later.stage.or(self.stage);
        self.language = later.language.or(self.language);
        self.dialect = later.dialect.or(self.dialect);
        self.target = later.target.or(self.target);
        self.version = later.version.or(self.version);
        self.entry_point = later.entry_point.clone().or(self.entry_point.take());
        self.hlsl_16bit_types = later.hlsl_16bit_types.or(self.hlsl_16bit_types);
        self.auto_map = later.auto_map.or(self.auto_map);
        self.relaxed_vulkan = later.relaxed_vulkan.or(self.relaxed_vulkan);
        self.defines.extend(later.defines.clone());
        self.include.extend(later.include.iter().map(|name| paths::join(folder, name)));
        if !later.preamble.is_empty() {
            self.preamble.extend([&later.preamble, "\n"]);
        }
    }

    /// `options` with all but the stage, the language and the include folders, which are none of theirs.
    pub fn options(&self, mut options: Options) -> Options {
        options = self.dialect.into_iter().fold(options, Options::dialect);
        options = self.target.into_iter().fold(options, Options::target);
        options = self.entry_point.as_deref().into_iter().fold(options, Options::entry_point);
        options = self.hlsl_16bit_types.into_iter().fold(options, Options::hlsl_16bit_types);
        options = self.auto_map.into_iter().fold(options, Options::auto_map);
        options = self.relaxed_vulkan.into_iter().fold(options, Options::relaxed_vulkan);
        let settings = options.settings_mut();
        self.version.inspect(|version| version.force(settings));
        for (name, value) in &self.defines {
            match value {
                Some(value) => settings.preprocess.redefine(name, value),
                None => settings.preprocess.undefine(name),
            }
        }
        settings.preprocess.preamble += &self.preamble;
        options
    }
}

/// A string that `read` must make sense of. `expected` lists those that it does.
fn named<'de, D: Deserializer<'de>, T>(
    from: D,
    expected: &str,
    read: fn(&str) -> Option<T>,
) -> Result<Option<T>, D::Error> {
    let read = |name: String| read(&name).ok_or_else(|| D::Error::custom(format!("expected {expected}, not `{name}`")));
    Option::<String>::deserialize(from)?.map(read).transpose()
}

fn stage<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Stage>, D::Error> {
    let read = |name: &str| {
        let long = glasswing_lang::Stage::all().find(|stage| stage.name().replace(' ', "-") == name);
        Stage::from_suffix(long.map_or(name, |stage| stage.suffix()))
    };
    named(from, "a stage such as vert, frag, comp or lib", read)
}

fn language<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Language>, D::Error> {
    named(from, "glsl or hlsl", |name| find(&[("glsl", Language::Glsl), ("hlsl", Language::Hlsl)], name))
}

fn dialect<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Dialect>, D::Error> {
    named(from, "glslang or dxc", |name| find(&[("glslang", Dialect::Glslang), ("dxc", Dialect::Dxc)], name))
}

fn target<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Target>, D::Error> {
    named(from, "vulkan1.0 to vulkan1.4, opengl or source", |name| name.parse().ok())
}

fn find<T: Copy>(rows: &[(&str, T)], name: &str) -> Option<T> {
    rows.iter().find(|row| row.0 == name).map(|row| row.1)
}

/// The text of a string or a number.
fn scalar(value: serde_json::Value) -> Option<String> {
    match value {
        serde_json::Value::String(text) => Some(text),
        serde_json::Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn version<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Version>, D::Error> {
    let read = |value| {
        let version = scalar(value).and_then(|text| names::version(&text.replace(' ', "")));
        version.ok_or_else(|| D::Error::custom("expected a version such as 450 or \"310 es\""))
    };
    Option::deserialize(from)?.map(read).transpose()
}

fn defines<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<String, Option<String>>, D::Error> {
    let read = |(name, value): (String, serde_json::Value)| match value {
        serde_json::Value::Bool(is_defined) => Ok((name, is_defined.then(|| "1".to_owned()))),
        _ => match scalar(value) {
            Some(text) => Ok((name, Some(text))),
            None => Err(D::Error::custom(format!("`{name}` must be a string, a number, true or false"))),
        },
    };
    BTreeMap::deserialize(from)?.into_iter().map(read).collect()
}

fn globs<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<glob::Pattern>, D::Error> {
    let read = |text: String| {
        glob::Pattern::new(text.trim_start_matches("./"))
            .map_err(|error| D::Error::custom(format!("`{text}` is no pattern: {}", error.msg)))
    };
    Vec::deserialize(from)?.into_iter().map(read).collect()
}
