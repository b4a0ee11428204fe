//! The steps from text to words. Each adds to a [`Log`], and gives `None` if it found an error.

use glasswing_base::index::Index;
use glasswing_base::{Diagnostics, SourceMap, Span};
use glasswing_lang::Language;
use glasswing_link::{Observer, Problems};
use glasswing_preprocess::{Includer, Preprocessor};
use glasswing_spirv::Module;
use glasswing_tree::{ModeFlags, Unit};

use crate::optimize::optimize;
use crate::text::{Opened, Source, Tokens, open, tokens};
use crate::{Diagnostic, Label, Log, Settings, code};

/// What a front end has made of a shader, errors or not.
pub(crate) struct Read {
    pub unit: Unit,
    pub diagnostics: Diagnostics,
    /// Empty unless it was asked for.
    pub index: Index,
}

/// Whether a front end fills an index.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reader {
    Compiler,
    Editor,
}

/// The unit of a shader, and the preprocessor that will fill it.
pub(crate) fn begin<'a>(
    source: &Source,
    settings: &Settings,
    includer: Option<&'a mut dyn Includer>,
    reader: Reader,
    log: &mut Log,
) -> Option<(Read, Preprocessor<'a>)> {
    let opened = open(source, settings, log)?;
    let preprocessor = opened.preprocessor(settings, includer);
    let Opened { names, sources, dialect, diagnostics, .. } = opened;
    let mut unit = Unit::new(dialect, names, sources);
    // Growing would copy the nodes, while room that stays unused costs little.
    unit.nodes.reserve((source.text.len() / 2).min(1 << 20));
    unit.entry_point_name = unit.names.intern(settings.entry_point_name());
    unit.modes.flags.set(ModeFlags::HLSL_OFFSETS, settings.hlsl_offsets || settings.language == Language::Hlsl);
    let preprocessor = if reader == Reader::Editor { preprocessor.with_index() } else { preprocessor };
    Some((Read { unit, diagnostics, index: Index::default() }, preprocessor))
}

/// A text that lacks a `}` is read once more, with that brace assumed where it belongs.
pub(crate) fn read_glsl(
    source: &Source,
    settings: &Settings,
    mut includer: Option<&mut dyn Includer>,
    reader: Reader,
    log: &mut Log,
) -> Option<Read> {
    let mut missing_braces = Vec::new();
    loop {
        let (mut read, mut text) = begin(source, settings, reborrow(&mut includer), reader, log)?;
        let options = glasswing_glsl::Options {
            indexes: reader == Reader::Editor,
            missing_braces: &missing_braces,
            ..settings.for_glsl()
        };
        let outcome = glasswing_glsl::parse(&mut read.unit, &mut text, &options, &mut read.diagnostics);
        if let Some(index) = outcome.index {
            read.index = index;
            read.index.add_directives(text.take_index());
        }
        if !outcome.lacks_braces || !missing_braces.is_empty() {
            return Some(read);
        }
        let Tokens { list, names, sources, .. } = tokens(source, settings, reborrow(&mut includer))?;
        missing_braces = glasswing_preprocess::missing_braces(&list, &names, &sources);
        if missing_braces.is_empty() {
            return Some(read);
        }
    }
}

pub fn parse(source: &Source, settings: &Settings, includer: Option<&mut dyn Includer>, log: &mut Log) -> Option<Unit> {
    let read = match settings.language {
        Language::Glsl => read_glsl(source, settings, includer, Reader::Compiler, log)?,
        Language::Hlsl => {
            let (mut read, mut text) = begin(source, settings, includer, Reader::Compiler, log)?;
            parse_hlsl(&mut read.unit, &mut text, settings, &mut read.diagnostics);
            read
        }
    };
    finish_parsing(read.unit, settings, read.diagnostics, log)
}

/// Lints and rewrites a unit that a front end has filled.
pub(crate) fn finish_parsing(
    mut unit: Unit,
    settings: &Settings,
    mut diagnostics: Diagnostics,
    log: &mut Log,
) -> Option<Unit> {
    // The module can then lie in pages that are already paid for. The linker adds only a few nodes.
    unit.nodes.keep_room_for(1024);
    drop_consequences(&mut diagnostics);
    if settings.warnings.lints && !diagnostics.has_errors() {
        glasswing_lint::check(&unit, &mut diagnostics);
    }
    if !diagnostics.has_errors() {
        glasswing_link::rewrite(&mut unit, &settings.rewrites, &settings.mapping, &mut diagnostics);
    }
    settings.warnings.drop_allowed(&mut diagnostics);
    log.add(&unit.sources, diagnostics).then_some(unit)
}

/// After a header that cannot be read, most messages would be about what it declares. Only other such headers stay.
fn drop_consequences(diagnostics: &mut Diagnostics) {
    let mut lacks_header = false;
    diagnostics.retain(|diagnostic| {
        let is_header = diagnostic.code == glasswing_preprocess::code::INCLUDE_FAILED;
        lacks_header |= is_header;
        is_header || !lacks_header
    });
}

#[cfg(feature = "hlsl")]
fn parse_hlsl(unit: &mut Unit, text: &mut Preprocessor<'_>, settings: &Settings, diagnostics: &mut Diagnostics) {
    glasswing_hlsl::parse(unit, text, &settings.for_hlsl(unit.dialect.stage), diagnostics);
}

/// Parses and checks an HLSL library. The unit holds only its names and its sources.
#[cfg(feature = "hlsl")]
pub(crate) fn check_library(
    source: &Source,
    settings: &Settings,
    includer: Option<&mut dyn Includer>,
    log: &mut Log,
) -> Option<(Unit, glasswing_hlsl::Checked)> {
    let opened = open(source, settings, log)?;
    let mut text = opened.preprocessor(settings, includer);
    let Opened { names, sources, dialect, mut diagnostics, .. } = opened;
    let mut unit = Unit::new(dialect, names, sources);
    let checked = glasswing_hlsl::check(&mut unit, &mut text, &settings.for_hlsl(source.stage), &mut diagnostics, None);
    drop_consequences(&mut diagnostics);
    let is_clean = log.add(&unit.sources, diagnostics);
    checked.filter(|_| is_clean).map(|checked| (unit, checked))
}

#[cfg(not(feature = "hlsl"))]
fn parse_hlsl(_: &mut Unit, _: &mut Preprocessor<'_>, _: &Settings, diagnostics: &mut Diagnostics) {
    diagnostics.error(code::NOT_BUILT_IN, Span::NONE, "HLSL needs the cargo feature `hlsl`");
}

/// Gives one unit for each stage, in pipeline order. With `no_link`, the units stay apart.
pub fn link(
    mut units: Vec<Unit>,
    settings: &Settings,
    observer: Option<Observer<'_>>,
    log: &mut Log,
) -> Option<Vec<Unit>> {
    if settings.emit.no_link {
        units.iter_mut().for_each(glasswing_link::finish_unlinked);
        return Some(units);
    }
    let mut problems = Problems::default();
    let stages = glasswing_link::link(units, &settings.link, observer, &mut problems);
    report(&stages, problems, log).map(|()| stages)
}

/// Shifts bindings, and gives out the automatic ones and the automatic locations.
pub fn map(stages: &mut [Unit], settings: &Settings, log: &mut Log) -> Option<()> {
    let mut problems = Problems::default();
    glasswing_link::map(stages, &settings.mapping, &mut problems);
    if settings.warnings.lints {
        stages.iter().for_each(|unit| glasswing_link::check_shared_bindings(unit, &mut problems));
    }
    report(stages, problems, log)
}

fn report(stages: &[Unit], problems: Problems, log: &mut Log) -> Option<()> {
    let none = SourceMap::default();
    let sources = |stage| stages.iter().find(|unit| unit.dialect.stage == stage).map_or(&none, |unit| &unit.sources);
    let resolved = problems.0.into_iter().map(|problem| {
        let mut diagnostic = Diagnostic::resolve(sources(problem.stage), problem.diagnostic);
        diagnostic.labels.extend(problem.other.and_then(|(stage, label)| Label::resolve(sources(stage), label)));
        diagnostic.origin.linking = Some(problem.stage);
        diagnostic.origin.instances = problem.instances;
        diagnostic
    });
    log.extend(resolved).then_some(())
}

/// Emits a linked and mapped stage, optimizes it and validates it.
pub fn generate(unit: &Unit, settings: &Settings, log: &mut Log) -> Option<Vec<u32>> {
    let words = generate_unchecked(unit, settings, log)?;
    #[cfg(feature = "validator")]
    crate::validation::apply(unit, &words, settings, log)?;
    Some(words)
}

/// As [`generate`], for a unit that has no further use. Unless validation may need its tree to find a line, the
/// optimizer and the words get that memory.
pub fn generate_last(unit: &mut Unit, settings: &Settings, log: &mut Log) -> Option<Vec<u32>> {
    if settings.validation.is_wanted() {
        return generate(unit, settings, log);
    }
    let mut diagnostics = Diagnostics::default();
    let options = settings.for_emit(&unit.dialect);
    let module = glasswing_emit::emit(unit, &options, &mut diagnostics);
    unit.nodes = Default::default();
    finish(module, unit, settings, &options, diagnostics, log)
}

pub(crate) fn generate_unchecked(unit: &Unit, settings: &Settings, log: &mut Log) -> Option<Vec<u32>> {
    let mut diagnostics = Diagnostics::default();
    let options = settings.for_emit(&unit.dialect);
    let module = glasswing_emit::emit(unit, &options, &mut diagnostics);
    finish(module, unit, settings, &options, diagnostics, log)
}

/// Optimizes what the emitter has given, and writes it. It looks at no node of `unit`.
fn finish(
    module: Option<Module>,
    unit: &Unit,
    settings: &Settings,
    options: &glasswing_emit::Options,
    mut diagnostics: Diagnostics,
    log: &mut Log,
) -> Option<Vec<u32>> {
    let words = module.and_then(|mut module| {
        optimize(&mut module, unit, settings, &mut diagnostics);
        if unit.dialect.is_hlsl() && settings.optimization != crate::Optimization::Off {
            glasswing_emit::check_legalized(&module, unit, options, &mut diagnostics);
        }
        #[cfg(feature = "hlsl")]
        check_extensions(&module, unit, &settings.hlsl.allowed_extensions, &mut diagnostics);
        module.write().map_err(|error| diagnostics.error(code::TOO_LARGE, Span::NONE, error.to_string())).ok()
    });
    log.add(&unit.sources, diagnostics).then_some(words)?
}

#[cfg(feature = "hlsl")]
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

/// Every step, for one shader that is a whole stage or a whole library.
pub fn compile(
    source: &Source,
    settings: &Settings,
    includer: Option<&mut dyn Includer>,
    log: &mut Log,
) -> Option<Vec<u32>> {
    #[cfg(feature = "hlsl")]
    if settings.hlsl.is_library {
        return crate::library::compile(source, settings, includer, log);
    }
    let mut stages = [parse(source, settings, includer, log)?];
    let mut problems = Problems::default();
    match settings.emit.no_link {
        true => glasswing_link::finish_unlinked(&mut stages[0]),
        false => glasswing_link::link_alone(&mut stages[0], &settings.link, &mut problems),
    }
    report(&stages, problems, log)?;
    map(&mut stages, settings, log)?;
    generate_last(&mut stages[0], settings, log)
}

/// Lends an includer to one call, so that it can serve the next too.
pub fn reborrow<'a>(includer: &'a mut Option<&mut dyn Includer>) -> Option<&'a mut dyn Includer> {
    includer.as_mut().map(|includer| &mut **includer as &mut dyn Includer)
}
