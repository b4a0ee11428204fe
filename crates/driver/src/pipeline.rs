//! The steps from text to words. Each adds to a [`Log`], and gives `None` if it found an error.

use std::borrow::Cow;
use std::sync::Arc;

use glasswing_base::index::Index;
use glasswing_base::{Diagnostics, FileId, FileKind, Names, SourceMap, Span};
use glasswing_lang::{Dialect, Language, Stage};
use glasswing_link::{Observer, Problems};
use glasswing_preprocess::{Context, Includer, Preprocessor, Purpose, Style, Token, TokenKind};
use glasswing_tree::{ModeFlags, Unit};

use crate::optimize::optimize;
use crate::{Diagnostic, Label, Log, Settings, code};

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
    for (number, string) in (1..).zip(&settings.preprocess.later_strings) {
        sources.set_line(sources.file(main).start + string.offset, 1, Some(number), Some(&string.name));
    }
    let preamble = preamble(source, settings);
    let preamble = (!preamble.is_empty()).then(|| sources.add_file("", preamble.into(), FileKind::Preamble)).flatten();
    let purpose = Purpose { language: settings.language, stage: source.stage, target: settings.target.resolve() };
    let mut diagnostics = Diagnostics::default();
    #[cfg_attr(not(feature = "hlsl"), expect(unused_mut))]
    let mut dialect = glasswing_preprocess::deduce(sources.file(main), purpose, &settings.preprocess, &mut diagnostics);
    #[cfg(feature = "hlsl")]
    if dialect.is_hlsl() && (settings.hlsl.version >= glasswing_hlsl::Version::V2021 || settings.follows_dxc()) {
        // HLSL 2021 and DXC came with shader model 6.
        dialect.version = 600;
    }
    Some(Opened { sources, dialect, diagnostics, preamble, main })
}

/// The text that is read before a shader.
#[cfg_attr(not(feature = "hlsl"), expect(unused_variables))]
fn preamble<'a>(source: &Source, settings: &'a Settings) -> Cow<'a, str> {
    #[cfg(feature = "hlsl")]
    if settings.follows_dxc() {
        return (crate::dxc::predefined_macros(settings, source.stage) + &settings.preprocess.preamble).into();
    }
    Cow::Borrowed(&settings.preprocess.preamble)
}

impl Opened {
    fn preprocessor<'a>(&self, settings: &Settings, includer: Option<&'a mut dyn Includer>) -> Preprocessor<'a> {
        let preprocessor = match self.preamble {
            Some(preamble) => Preprocessor::new(preamble, &[self.main], &self.sources, includer),
            None => Preprocessor::new(self.main, &[], &self.sources, includer),
        };
        preprocessor.with_options(&settings.preprocess)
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
    let preprocessor = opened.preprocessor(settings, includer);
    let Opened { mut sources, mut dialect, mut diagnostics, .. } = opened;
    let names = &mut Names::default();
    let mut context = Context { names, sources: &mut sources, dialect: &mut dialect, diagnostics: &mut diagnostics };
    let text = preprocessor.print(style, &mut context);
    log.add(&sources, diagnostics).then_some(text)
}

/// Reads the includes and checks the directives, at a fraction of the cost of [`preprocess`].
pub fn run_directives(
    source: &Source,
    settings: &Settings,
    includer: Option<&mut dyn Includer>,
    log: &mut Log,
) -> Option<()> {
    let opened = open(source, settings, log)?;
    let preprocessor = opened.preprocessor(settings, includer);
    let Opened { mut sources, mut dialect, mut diagnostics, .. } = opened;
    let names = &mut Names::default();
    let mut context = Context { names, sources: &mut sources, dialect: &mut dialect, diagnostics: &mut diagnostics };
    preprocessor.run_directives(&mut context);
    log.add(&sources, diagnostics).then_some(())
}

/// The tokens that a parser would get, with what gives them a meaning.
pub struct Tokens {
    pub list: Vec<Token>,
    pub names: Names,
    pub sources: SourceMap,
    pub dialect: Dialect,
}

/// Preprocesses a shader, whatever errors it has.
pub fn tokens(source: &Source, settings: &Settings, includer: Option<&mut dyn Includer>) -> Option<Tokens> {
    let opened = open(source, settings, &mut Log::default())?;
    let mut preprocessor = opened.preprocessor(settings, includer);
    let Opened { mut sources, mut dialect, mut diagnostics, .. } = opened;
    let mut names = Names::default();
    let mut context =
        Context { names: &mut names, sources: &mut sources, dialect: &mut dialect, diagnostics: &mut diagnostics };
    let all =
        std::iter::repeat_with(|| preprocessor.next(&mut context)).take_while(|token| token.kind != TokenKind::End);
    let list = all.filter(|token| token.kind != TokenKind::Pragma).collect();
    Some(Tokens { list, names, sources, dialect })
}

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
    let Opened { sources, dialect, diagnostics, .. } = opened;
    let mut unit = Unit::new(dialect, Names::default(), sources);
    // Growing would copy the nodes, while room that stays unused costs no memory.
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
    if settings.warnings.lints && !diagnostics.has_errors() {
        glasswing_lint::check(&unit, &mut diagnostics);
    }
    if !diagnostics.has_errors() {
        glasswing_link::rewrite(&mut unit, &settings.rewrites, &settings.mapping, &mut diagnostics);
    }
    log.add(&unit.sources, diagnostics).then_some(unit)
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
    let Opened { sources, dialect, mut diagnostics, .. } = opened;
    let mut unit = Unit::new(dialect, Names::default(), sources);
    let checked = glasswing_hlsl::check(&mut unit, &mut text, &settings.for_hlsl(source.stage), &mut diagnostics, None);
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
    let words = module.and_then(|module| finish(module, unit, settings, &options, &mut diagnostics));
    log.add(&unit.sources, diagnostics).then_some(words)?
}

pub(crate) fn generate_unchecked(unit: &Unit, settings: &Settings, log: &mut Log) -> Option<Vec<u32>> {
    let mut diagnostics = Diagnostics::default();
    let options = settings.for_emit(&unit.dialect);
    let module = glasswing_emit::emit(unit, &options, &mut diagnostics);
    let words = module.and_then(|module| finish(module, unit, settings, &options, &mut diagnostics));
    log.add(&unit.sources, diagnostics).then_some(words)?
}

/// Optimizes a module and writes it. It looks at no node of `unit`.
fn finish(
    mut module: glasswing_spirv::Module,
    unit: &Unit,
    settings: &Settings,
    options: &glasswing_emit::Options,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<u32>> {
    optimize(&mut module, unit, settings, diagnostics);
    if unit.dialect.is_hlsl() && settings.optimization != crate::Optimization::Off {
        glasswing_emit::check_legalized(&module, unit, options, diagnostics);
    }
    #[cfg(feature = "hlsl")]
    check_extensions(&module, unit, &settings.hlsl.allowed_extensions, diagnostics);
    module.write().map_err(|error| diagnostics.error(code::TOO_LARGE, Span::NONE, error.to_string())).ok()
}

#[cfg(feature = "hlsl")]
fn check_extensions(module: &glasswing_spirv::Module, unit: &Unit, allowed: &[String], diagnostics: &mut Diagnostics) {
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
