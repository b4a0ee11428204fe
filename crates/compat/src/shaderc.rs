//! What glslc and shaderc's C interface share: their defaults, stages from pragmas, and their form of messages.

use std::fmt::Write;
use std::sync::Arc;

use glasswing_driver::{
    self as driver, Includer, Log, Optimization, Origin, Settings, Source, Style, code, printable, reborrow,
};
use glasswing_lang::{Language, Limit, Stage};
use glasswing_spirv::{IdStyle, Version, assembler};

use crate::messages::details;

/// Where shaderc's limits are not glslang's.
const LIMITS: [(Limit, i32); 17] = [
    (Limit::MaxLights, 8),
    (Limit::MaxTextureUnits, 2),
    (Limit::MaxTextureCoords, 8),
    (Limit::MaxVertexAttribs, 16),
    (Limit::MaxVaryingFloats, 60),
    (Limit::MaxVertexTextureImageUnits, 16),
    (Limit::MaxTextureImageUnits, 16),
    (Limit::MaxFragmentUniformComponents, 1024),
    (Limit::MaxDrawBuffers, 8),
    (Limit::MaxVertexUniformVectors, 256),
    (Limit::MaxVaryingVectors, 15),
    (Limit::MaxFragmentUniformVectors, 256),
    (Limit::MaxComputeUniformComponents, 512),
    (Limit::MaxGeometryUniformComponents, 512),
    (Limit::MaxGeometryVaryingComponents, 60),
    (Limit::MaxFragmentAtomicCounterBuffers, 0),
    (Limit::MaxAtomicCounterBufferSize, 32),
];

const STAGES: [(&str, Stage); 12] = [
    ("vertex", Stage::Vertex),
    ("fragment", Stage::Fragment),
    ("tesscontrol", Stage::TessControl),
    ("tesseval", Stage::TessEvaluation),
    ("geometry", Stage::Geometry),
    ("compute", Stage::Compute),
    ("raygen", Stage::RayGeneration),
    ("intersect", Stage::Intersection),
    ("anyhit", Stage::AnyHit),
    ("closest", Stage::ClosestHit),
    ("miss", Stage::Miss),
    ("callable", Stage::Callable),
];

/// A stage as `-fshader-stage` and `#pragma shader_stage` name it.
pub fn stage(name: &str) -> Option<Stage> {
    STAGES.iter().find_map(|&(spelling, stage)| (spelling == name).then_some(stage)).or(Stage::from_suffix(name))
}

/// The settings before any option.
pub fn default_settings() -> Settings {
    let mut settings = Settings::default();
    settings.preprocess.default_version = 110;
    settings.preprocess.includes_enabled = true;
    LIMITS.iter().for_each(|&(limit, value)| settings.link.limits[limit] = value);
    settings
}

pub struct Input<'a> {
    pub name: &'a str,
    pub text: Arc<str>,
    /// Goes before `#pragma shader_stage`.
    pub stage: Option<Stage>,
    /// Goes after it.
    pub default_stage: Option<Stage>,
    pub language: Language,
    /// For HLSL only.
    pub entry_point: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Module,
    Assembly,
    Preprocessed,
}

pub enum Output {
    Words(Vec<u32>),
    Text(String),
}

/// Gives `None` if there is an error, or a warning that counts as one.
pub fn compile(
    input: &Input<'_>,
    settings: &Settings,
    goal: Goal,
    includer: Option<&mut dyn Includer>,
    log: &mut Log,
) -> Option<Output> {
    let output = produce(input, settings, goal, includer, log);
    settings.warnings.apply(log);
    output.filter(|_| !log.has_errors())
}

fn produce(
    input: &Input<'_>,
    settings: &Settings,
    goal: Goal,
    mut includer: Option<&mut dyn Includer>,
    log: &mut Log,
) -> Option<Output> {
    let mut settings = Settings { language: input.language, ..settings.clone() };
    if input.language == Language::Hlsl {
        settings.entry_point = Some(input.entry_point.to_owned());
    }
    let is_optimized = matches!(settings.optimization, Optimization::Speed | Optimization::Size);
    settings.emit.strip = is_optimized && !settings.emit.lines && !settings.emit.debug_info;
    // The originals validate a module before they optimize or legalize it.
    if is_optimized || input.language == Language::Hlsl {
        settings.validation = driver::Validation::On;
    }
    let known = input.stage.or(input.default_stage);
    let mut source =
        Source { name: input.name.to_owned(), text: input.text.clone(), stage: known.unwrap_or(Stage::Vertex) };
    if goal == Goal::Preprocessed {
        return driver::preprocess(&source, &settings, includer, Style::Glslc, log).map(Output::Text);
    }
    if known.is_none() || (input.stage.is_none() && input.text.contains("shader_stage")) {
        source.stage = pragma_stage(&source, &settings, reborrow(&mut includer), input.default_stage, log)?;
    }
    let words = driver::compile(&source, &settings, includer, log)?;
    if goal == Goal::Module {
        return Some(Output::Words(words));
    }
    let text = glasswing_spirv::assembly(&words, IdStyle::Named);
    text.map(Output::Text).map_err(|error| log.error(code::BAD_SETTING, error.to_string())).ok()
}

/// Assembles SPIR-V text, for the version of the settings' target.
pub fn assemble(name: &str, text: Arc<str>, settings: &Settings, log: &mut Log) -> Option<Vec<u32>> {
    let version = settings.target.resolve().map(|target| Version::new(1, target.spirv.0));
    let words = driver::modules::assemble(name, text, &assembler::Options { version, ..Default::default() });
    words.map_err(|diagnostic| log.0.push(*diagnostic)).ok()
}

/// The stage that `#pragma shader_stage` gives, or else `default`.
fn pragma_stage(
    source: &Source,
    settings: &Settings,
    includer: Option<&mut dyn Includer>,
    default: Option<Stage>,
    log: &mut Log,
) -> Option<Stage> {
    let mut own_log = Log::default();
    let Some(text) = driver::preprocess(source, settings, includer, Style::Glslc, &mut own_log) else {
        log.0.append(&mut own_log.0);
        return None;
    };
    let pragmas = text.lines().filter_map(|line| line.strip_prefix("#pragma shader_stage"));
    let mut names = pragmas.map(|rest| rest.trim_matches(['(', ')', ' ']));
    let message = match (names.next(), default) {
        (None, Some(stage)) => return Some(stage),
        (None, None) => "the shader's stage is not known: name it, as in `.frag`, or give it as an option or with `#pragma shader_stage`".to_owned(),
        (Some(name), _) => match (stage(name), names.find(|other| stage(other) != stage(name))) {
            (Some(stage), None) => return Some(stage),
            (None, _) => format!("`#pragma shader_stage` names `{name}`, which is no stage"),
            (_, Some(other)) => format!("`#pragma shader_stage` names both `{name}` and `{other}`"),
        },
    };
    log.error(code::NO_STAGE, message);
    None
}

/// `FILE:LINE: error: message`, for each diagnostic of the input called `name`.
pub fn write_log(log: &Log, name: &str, out: &mut String) {
    for diagnostic in &log.0 {
        let _ = match &Origin::of(diagnostic).logical {
            Some(at) => write!(out, "{}:{}", printable(at.name.as_deref().unwrap_or(name)), at.line),
            None => write!(out, "{}", printable(name)),
        };
        let _ = writeln!(out, ": {}: {}", diagnostic.severity, printable(&diagnostic.message));
        out.extend(details(diagnostic).map(|detail| format!("    {detail}\n")));
    }
}
