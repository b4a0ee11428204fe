//! The steps from text to words. Each adds to a [`Log`], and gives `None` if it found an error.

use std::sync::Arc;

use glasswing_base::{Diagnostics, FileId, FileKind, Names, SourceMap, Span};
use glasswing_lang::{Behavior, Dialect, Extension, Language, Stage};
use glasswing_link::Problems;
use glasswing_preprocess::{Context, Includer, Preprocessor, Style, VersionOptions};
use glasswing_spirv::Module;
use glasswing_tree::{ModeFlags, Unit};

use crate::{Diagnostic, Label, Log, Optimization, Settings, code, processes};

/// One shader's text.
#[derive(Clone, Debug)]
pub struct Source {
    /// Empty for a text that messages call `0`.
    pub name: String,
    pub text: Arc<str>,
    pub stage: Stage,
}

/// A unit's texts before any token is read.
struct Opened {
    sources: SourceMap,
    dialect: Dialect,
    diagnostics: Diagnostics,
    preamble: Option<FileId>,
    main: FileId,
}

fn open(source: &Source, settings: &Settings, log: &mut Log) -> Option<Opened> {
    let mut sources = SourceMap::default();
    let Some(main) = sources.add_file(&source.name, source.text.clone(), FileKind::Main(0)) else {
        log.error(code::TOO_LARGE, "the shader has more than the limit of a gigabyte of text");
        return None;
    };
    let preamble = Some(&*settings.preamble).filter(|text| !text.is_empty());
    let preamble = preamble.and_then(|text| sources.add_file("", text.into(), FileKind::Preamble));
    let options = VersionOptions {
        language: settings.language,
        stage: source.stage,
        target: settings.target,
        default: settings.default_version,
        version: settings.version,
        profile: settings.profile,
        relaxed_errors: settings.relaxed_errors,
    };
    let mut diagnostics = Diagnostics::default();
    let mut dialect = glasswing_preprocess::deduce(sources.file(main), &options, &mut diagnostics);
    #[cfg(feature = "hlsl")]
    if dialect.is_hlsl() && (settings.hlsl.hlsl_2021 || settings.hlsl.conventions == glasswing_hlsl::Conventions::Dxc) {
        // HLSL 2021 and DXC came with shader model 6.
        dialect.version = 600;
    }
    if settings.includes_enabled {
        dialect.extensions.set(Extension::GOOGLE_cpp_style_line_directive, Behavior::Enable);
        dialect.extensions.set(Extension::GOOGLE_include_directive, Behavior::Enable);
    }
    Some(Opened { sources, dialect, diagnostics, preamble, main })
}

impl Opened {
    fn preprocessor<'a>(&self, includer: Option<&'a mut dyn Includer>) -> Preprocessor<'a> {
        match self.preamble {
            Some(preamble) => Preprocessor::new(preamble, &[self.main], &self.sources, includer),
            None => Preprocessor::new(self.main, &[], &self.sources, includer),
        }
    }
}

/// The dialect that a shader starts in.
pub fn dialect(source: &Source, settings: &Settings) -> Option<Dialect> {
    open(source, settings, &mut Log::default()).map(|opened| opened.dialect)
}

pub fn preprocess(
    source: &Source,
    settings: &Settings,
    includer: Option<&mut dyn Includer>,
    style: Style,
    log: &mut Log,
) -> Option<String> {
    let opened = open(source, settings, log)?;
    let preprocessor = opened.preprocessor(includer);
    let Opened { mut sources, mut dialect, mut diagnostics, .. } = opened;
    let names = &mut Names::default();
    let mut context = Context { names, sources: &mut sources, dialect: &mut dialect, diagnostics: &mut diagnostics };
    let text = preprocessor.print(style, &mut context);
    log.add(&sources, diagnostics).then_some(text)
}

pub fn parse(source: &Source, settings: &Settings, includer: Option<&mut dyn Includer>, log: &mut Log) -> Option<Unit> {
    let opened = open(source, settings, log)?;
    let mut preprocessor = opened.preprocessor(includer);
    let Opened { sources, dialect, mut diagnostics, .. } = opened;
    let mut unit = Unit::new(dialect, Names::default(), sources);
    // Growing would copy the nodes, while room that stays unused costs no memory.
    unit.nodes.reserve((source.text.len() / 2).min(1 << 20));
    unit.entry_point_name = unit.names.intern(settings.entry_point_name());
    unit.modes.flags.set(ModeFlags::HLSL_OFFSETS, settings.hlsl_offsets || settings.language == Language::Hlsl);
    match settings.language {
        Language::Glsl => parse_glsl(&mut unit, &mut preprocessor, settings, &mut diagnostics),
        Language::Hlsl => parse_hlsl(&mut unit, &mut preprocessor, settings, &mut diagnostics),
    }
    if settings.lints && !diagnostics.has_errors() {
        glasswing_lint::check(&unit, &mut diagnostics);
    }
    if unit.dialect.is_relaxed_vulkan() && !unit.dialect.is_hlsl() && !diagnostics.has_errors() {
        glasswing_link::relax(&mut unit, &settings.blocks, settings.mapping.auto_bindings, &mut diagnostics);
    }
    if !log.add(&unit.sources, diagnostics) {
        return None;
    }
    if settings.invert_y && settings.language == Language::Glsl {
        glasswing_link::invert_y(&mut unit);
    }
    if settings.combine_textures {
        glasswing_link::combine_textures(&mut unit);
    }
    Some(unit)
}

fn parse_glsl(unit: &mut Unit, text: &mut Preprocessor<'_>, settings: &Settings, diagnostics: &mut Diagnostics) {
    let mut options = glasswing_glsl::Options::new(&settings.link.limits);
    options.source_entry_point = settings.source_entry_point.as_deref().unwrap_or("main");
    options.entry_point = settings.entry_point_name();
    options.auto_bindings = settings.mapping.auto_bindings;
    options.auto_locations = settings.mapping.auto_locations;
    options.debug_declarations = settings.emit.debug_info;
    options.large_bindings = settings.mapping.large_bindings;
    options.no_link = settings.emit.no_link;
    glasswing_glsl::parse(unit, text, &options, diagnostics);
}

#[cfg(feature = "hlsl")]
fn parse_hlsl(unit: &mut Unit, text: &mut Preprocessor<'_>, settings: &Settings, diagnostics: &mut Diagnostics) {
    let options = glasswing_hlsl::Options {
        source_entry_point: settings.source_entry_point.clone(),
        resource_set_binding: settings.mapping.resource_sets_of(unit.dialect.stage),
        functionality1: settings.emit.hlsl_functionality1,
        debug_info: settings.emit.debug_info,
        invert_y: settings.invert_y || settings.hlsl.invert_y,
        ..settings.hlsl.clone()
    };
    glasswing_hlsl::parse(unit, text, &options, diagnostics);
}

/// The name and the stage of each entry point of an HLSL library.
#[cfg(feature = "hlsl")]
pub(crate) fn library_entry_points(
    source: &Source,
    settings: &Settings,
    includer: &mut dyn Includer,
    log: &mut Log,
) -> Option<Vec<(String, Stage)>> {
    let opened = open(source, settings, log)?;
    let mut text = opened.preprocessor(Some(includer));
    let Opened { sources, dialect, mut diagnostics, .. } = opened;
    let mut unit = Unit::new(dialect, Names::default(), sources);
    let found = glasswing_hlsl::library_entry_points(&mut unit, &mut text, &mut diagnostics);
    // Compiling the entry points will give the warnings.
    (!diagnostics.has_errors() || log.add(&unit.sources, diagnostics)).then_some(found)
}

#[cfg(not(feature = "hlsl"))]
fn parse_hlsl(_: &mut Unit, _: &mut Preprocessor<'_>, _: &Settings, diagnostics: &mut Diagnostics) {
    diagnostics.error(code::NOT_BUILT_IN, Span::NONE, "HLSL needs the cargo feature `hlsl`");
}

/// Gives one unit for each stage, in pipeline order. With `no_link`, the units stay apart.
pub fn link(mut units: Vec<Unit>, settings: &Settings, dump: Option<&mut String>, log: &mut Log) -> Option<Vec<Unit>> {
    if settings.emit.no_link {
        units.iter_mut().for_each(glasswing_link::finish_unlinked);
        return Some(units);
    }
    let mut problems = Problems::default();
    let stages = glasswing_link::link(units, &settings.link, dump, &mut problems);
    report(&stages, problems, log).map(|()| stages)
}

/// Shifts bindings, and gives out the automatic ones and the automatic locations.
pub fn map(stages: &mut [Unit], settings: &Settings, log: &mut Log) -> Option<()> {
    let mut problems = Problems::default();
    glasswing_link::map(stages, &settings.mapping, &mut problems);
    report(stages, problems, log)
}

fn report(stages: &[Unit], problems: Problems, log: &mut Log) -> Option<()> {
    let none = SourceMap::default();
    let sources = |stage| stages.iter().find(|unit| unit.dialect.stage == stage).map_or(&none, |unit| &unit.sources);
    let resolved = problems.0.into_iter().map(|problem| {
        let mut diagnostic = Diagnostic::resolve(sources(problem.stage), problem.diagnostic);
        diagnostic.labels.extend(problem.other.and_then(|(stage, label)| Label::resolve(sources(stage), label)));
        (diagnostic.linking, diagnostic.glslang_lines) = (Some(problem.stage), problem.glslang_lines);
        diagnostic
    });
    log.extend(resolved).then_some(())
}

/// Emits a linked and mapped stage, and optimizes it.
pub fn generate(unit: &Unit, settings: &Settings, log: &mut Log) -> Option<Vec<u32>> {
    let mut diagnostics = Diagnostics::default();
    let mut options = settings.emit.clone();
    options.odd_matrices_as_arrays = unit.dialect.is_hlsl() && settings.optimization != Optimization::Off;
    if options.lines {
        options.processes = processes::list(settings, &unit.dialect);
    }
    let words = glasswing_emit::emit(unit, &options, &mut diagnostics).and_then(|mut module| {
        optimize(&mut module, unit.dialect.is_hlsl(), settings, &mut diagnostics);
        if options.odd_matrices_as_arrays {
            glasswing_emit::check_legalized(&module, unit, &options, &mut diagnostics);
        }
        check_extensions(&module, unit, &settings.allowed_extensions, &mut diagnostics);
        module.write().map_err(|error| diagnostics.error(code::TOO_LARGE, Span::NONE, error.to_string())).ok()
    });
    log.add(&unit.sources, diagnostics).then_some(words)?
}

fn check_extensions(module: &Module, unit: &Unit, allowed: &[String], diagnostics: &mut Diagnostics) {
    for &inst in module.section(glasswing_spirv::Section::Extensions).iter().filter(|_| !allowed.is_empty()) {
        let name = module.text(inst, 0);
        let is_named = unit.modes.spirv_requirements.extensions.iter().any(|&it| unit.names[it] == name);
        if !is_named && !allowed.iter().any(|it| *it == name || (it == "KHR" && name.starts_with("SPV_KHR_"))) {
            diagnostics.error(
                code::BAD_SETTING,
                Span::NONE,
                format!("the shader needs {name}, which is not among the allowed extensions"),
            );
        }
    }
}

#[cfg(feature = "optimizer")]
fn optimize(module: &mut Module, is_hlsl: bool, settings: &Settings, diagnostics: &mut Diagnostics) {
    use glasswing_opt::{Goal, Options};
    let goal = if settings.optimization == Optimization::Size { Goal::Size } else { Goal::Speed };
    let options = Options { goal, keep_bindings: settings.keep_bindings };
    match settings.optimization {
        Optimization::Off => {}
        _ if is_hlsl => glasswing_opt::legalize(module, &options, diagnostics),
        Optimization::Default => {}
        _ => glasswing_opt::optimize(module, &options),
    }
}

#[cfg(not(feature = "optimizer"))]
fn optimize(_: &mut Module, _: bool, settings: &Settings, diagnostics: &mut Diagnostics) {
    if matches!(settings.optimization, Optimization::Speed | Optimization::Size) {
        diagnostics.error(code::NOT_BUILT_IN, Span::NONE, "optimizing needs the cargo feature `optimizer`");
    }
}

/// Every step, for one shader that is a whole stage.
pub fn compile(
    source: &Source,
    settings: &Settings,
    includer: Option<&mut dyn Includer>,
    log: &mut Log,
) -> Option<Vec<u32>> {
    let unit = parse(source, settings, includer, log)?;
    let mut stages = link(vec![unit], settings, None, log)?;
    map(&mut stages, settings, log)?;
    generate(stages.first()?, settings, log)
}
