//! All that is needed to compile one file, and guesses for what nobody has said.

use std::path::{Path, PathBuf};

use glasswing::{Dialect, Options, Target};
use glasswing_driver::{Log, Settings, classify};
use glasswing_lang::{Language, Stage};

use crate::{Choices, paths};

/// The extensions of files that are only ever included.
const HEADERS: [&str; 10] = ["h", "hpp", "inc", "inl", "glsli", "glslh", "glslinc", "hlsli", "hlslh", "fxh"];
/// The extensions that mean HLSL.
const HLSL: [&str; 5] = ["hlsl", "hlsli", "hlslh", "fx", "fxh"];
/// Extensions that name a stage, beside those that the compiler knows.
const SHORT_STAGES: [(&str, Stage); 7] = [
    ("vs", Stage::Vertex),
    ("vsh", Stage::Vertex),
    ("fs", Stage::Fragment),
    ("fsh", Stage::Fragment),
    ("ps", Stage::Fragment),
    ("gs", Stage::Geometry),
    ("gsh", Stage::Geometry),
];
const PRAGMA_STAGES: [(&str, Stage); 6] = [
    ("vertex", Stage::Vertex),
    ("fragment", Stage::Fragment),
    ("tesscontrol", Stage::TessControl),
    ("tesseval", Stage::TessEvaluation),
    ("geometry", Stage::Geometry),
    ("compute", Stage::Compute),
];
/// For a file whose stage nothing tells, the likeliest first.
const LIKELY_STAGES: [Stage; 3] = [Stage::Fragment, Stage::Compute, Stage::Vertex];
/// A GLSL header has no `#version` of its own.
const HEADER_VERSION: u16 = 460;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It goes through every step of a compilation.
    Shader,
    /// A header, or a shader whose stage is not known. Only the front end checks it.
    Part,
}

#[derive(Clone, Debug)]
pub struct Recipe {
    pub settings: Settings,
    pub stage: Stage,
    pub role: Role,
    pub include_folders: Vec<String>,
    /// `#include` also looks beside the files that led to it, as glslang's does.
    pub searches_includers: bool,
}

/// Whether the name is that of a file which is only ever included.
pub fn is_header(path: &str) -> bool {
    HEADERS.contains(&&*paths::extension(path))
}

/// Whether the name alone tells that the file holds GLSL or HLSL.
pub fn is_shader_text(path: &str) -> bool {
    let extension = paths::extension(path);
    extension.starts_with("glsl") || HLSL.contains(&&*extension) || classify(Path::new(path)).stage.is_some()
}

impl Recipe {
    fn shader(settings: Settings, stage: Stage) -> Recipe {
        Recipe { settings, stage, role: Role::Shader, include_folders: Vec::new(), searches_includers: false }
    }

    /// What another compiler's command line says. Without a stage, it is that of a [`Role::Part`].
    pub fn of_command(settings: Settings, stage: Option<Stage>, include_folders: &[PathBuf]) -> Recipe {
        Recipe {
            role: if stage.is_some() { Role::Shader } else { Role::Part },
            include_folders: include_folders.iter().map(|folder| folder.to_string_lossy().into_owned()).collect(),
            ..Recipe::shader(settings, stage.unwrap_or(Stage::Fragment))
        }
    }

    /// Adds what a configuration says.
    #[must_use]
    pub fn with(mut self, choices: &Choices) -> Recipe {
        let mut options = Options::new();
        *options.settings_mut() = self.settings;
        self.settings = std::mem::take(choices.options(options).settings_mut());
        if let Some(language) = choices.language {
            self.settings.language =
                if language == glasswing::Language::Hlsl { Language::Hlsl } else { Language::Glsl };
        }
        if choices.entry_point.is_some() {
            self.settings.source_entry_point = None;
        }
        if let Some(stage) = choices.stage {
            self.stage = Stage::from_suffix(&stage.to_string()).unwrap_or(Stage::Compute);
            self.settings.hlsl.is_library = stage == glasswing::Stage::Library;
        }
        self.include_folders.extend(choices.include.iter().cloned());
        self
    }

    /// Whether the name or the choices tell the stage.
    pub fn knows_stage(path: &str, choices: &Choices) -> bool {
        !is_header(path) && (choices.stage.is_some() || named_stage(path).is_some())
    }

    /// The recipes that agree with `choices`, the likeliest first. Each starts from `options`.
    pub fn guesses(path: &str, text: &str, choices: &Choices, mut options: Options) -> Vec<Recipe> {
        let is_hlsl = match choices.language {
            Some(language) => language == glasswing::Language::Hlsl,
            None => HLSL.contains(&&*paths::extension(path)) || choices.stage == Some(glasswing::Stage::Library),
        };
        let mut settings = std::mem::take(options.settings_mut());
        settings.language = if is_hlsl { Language::Hlsl } else { Language::Glsl };
        let stated = named_stage(path).or_else(|| written_stage(text, is_hlsl, choices));
        let is_whole = !is_header(path) && (stated.is_some() || choices.stage.is_some());
        if !is_whole && !is_hlsl && !text.contains("main") || is_header(path) {
            settings.preprocess.default_version = HEADER_VERSION;
        }
        let stages: Vec<Stage> = match stated {
            None if choices.stage.is_none() && !is_hlsl => {
                LIKELY_STAGES.into_iter().chain(Stage::all().filter(|stage| !LIKELY_STAGES.contains(stage))).collect()
            }
            _ => vec![stated.unwrap_or(Stage::Fragment)],
        };
        let role = if is_whole { Role::Shader } else { Role::Part };
        let mut recipes = Vec::new();
        for choices in variants(choices, is_hlsl) {
            let recipe = |&stage| Recipe { role, ..Recipe::shader(settings.clone(), stage) }.with(&choices);
            recipes.extend(stages.iter().map(recipe));
        }
        // Without `main`, the entry point is one that only a build knows.
        for recipe in recipes.iter_mut().filter(|_| is_hlsl && choices.entry_point.is_none() && !text.contains("main"))
        {
            recipe.settings.hlsl.is_library |= text.contains("[shader(") && !is_header(path);
            recipe.role = if recipe.settings.hlsl.is_library { Role::Shader } else { Role::Part };
        }
        recipes
    }

    /// The name of the entry point in the source.
    pub fn entry_point(&self) -> &str {
        let own = self.settings.source_entry_point.as_deref();
        own.unwrap_or(if self.settings.language == Language::Hlsl { self.settings.entry_point_name() } else { "main" })
    }
}

fn named_stage(path: &str) -> Option<Stage> {
    let short = || SHORT_STAGES.iter().find(|row| row.0 == paths::extension(path)).map(|row| row.1);
    classify(Path::new(path)).stage.or_else(short)
}

/// The stage that glslc's `#pragma shader_stage` names, or that HLSL's `numthreads` implies where there is no mesh.
fn written_stage(text: &str, is_hlsl: bool, choices: &Choices) -> Option<Stage> {
    if let Some((name, _)) = text.split_once("#pragma shader_stage(").and_then(|(_, rest)| rest.split_once(')')) {
        return PRAGMA_STAGES.iter().find(|row| row.0 == name.trim()).map(|row| row.1);
    }
    let has_groups = is_hlsl && text.matches("[numthreads(").count() == 1 && !text.contains("Mesh");
    let heading = text.split_once("[numthreads(").and_then(|(_, rest)| rest.split('{').next());
    let name = choices.entry_point.as_deref().unwrap_or("main");
    (has_groups && heading?.contains(&format!(" {name}("))).then_some(Stage::Compute)
}

/// `choices`, with each way to fill in what it leaves open.
fn variants(choices: &Choices, is_hlsl: bool) -> Vec<Choices> {
    let variant = |target, dialect, has_16_bits| {
        let mut variant = choices.clone();
        variant.target = choices.target.or(Some(target));
        variant.dialect = choices.dialect.or(dialect);
        variant.hlsl_16bit_types = choices.hlsl_16bit_types.or(has_16_bits);
        variant
    };
    let mut all = vec![variant(Target::Vulkan1_4, None, None)];
    if is_hlsl {
        all.push(variant(Target::Vulkan1_4, Some(Dialect::Dxc), None));
        all.push(variant(Target::Vulkan1_4, Some(Dialect::Dxc), Some(true)));
    } else {
        all.push(variant(Target::Source, None, None));
    }
    all.dedup_by_key(|variant| (variant.target, variant.dialect, variant.hlsl_16bit_types));
    all
}

/// Tries `recipes` in order, up to one without errors. Gives the first result with the fewest.
pub fn fewest_errors<R, T>(
    recipes: impl IntoIterator<Item = R>,
    mut check: impl FnMut(R) -> (T, Log),
) -> Option<(T, Log)> {
    let mut best: Option<(T, Log)> = None;
    for recipe in recipes {
        let (result, log) = check(recipe);
        if best.as_ref().is_none_or(|(_, known)| log.error_count() < known.error_count()) {
            best = Some((result, log));
        }
        if best.as_ref().is_some_and(|(_, log)| !log.has_errors()) {
            break;
        }
    }
    best
}
