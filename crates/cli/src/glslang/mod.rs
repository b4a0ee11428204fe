//! glslang's command line.

mod arguments;
mod flags;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use glasswing_compat as compat;
use glasswing_driver::{self as driver, FileIncluder, Log, Source, Style};
use glasswing_lang::{Language, Stage};
use glasswing_project::Recipe;
use glasswing_reflect::{Detail, Interface};
use glasswing_spirv::IdStyle;
use glasswing_tree::Unit;

use self::arguments::{Arguments, Query};
use crate::{formats, output};

/// Build scripts read the first line. It names the release of glslang whose behaviour this is.
const VERSION: &str = concat!(
    "Glslang Version: 11:16.6.0\n",
    "ESSL Version: OpenGL ES GLSL 3.20 glasswing ",
    env!("CARGO_PKG_VERSION"),
    "\nGLSL Version: 4.60 glasswing ",
    env!("CARGO_PKG_VERSION"),
    "\nSPIR-V Version 0x00010600, Revision 1\n",
    "GLSL.std.450 Version 100, Revision 1\n",
    "Khronos Tool ID 0\n",
    "SPIR-V Generator Version 11\n",
    "GL_KHR_vulkan_glsl version 100\n",
    "ARB_GL_gl_spirv version 100\n",
);

/// The exit codes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    Usage = 1,
    CompileError = 2,
    LinkError = 3,
}

/// One run. Its text is gathered, and written with one call for each stream.
struct Run {
    arguments: Arguments,
    out: String,
    /// Messages and dumps: standard error when linking, standard output otherwise.
    messages: String,
    includer: FileIncluder,
}

/// How this command line compiles the input that `is_meant` picks, for the language server.
pub fn recipe(list: &[OsString], is_meant: &dyn Fn(&std::path::Path) -> bool) -> Result<Option<Recipe>, String> {
    let Arguments { mut settings, files, stage, include_directories, .. } = Arguments::parse(list)?;
    Ok(files.iter().find(|file| is_meant(file)).map(|file| {
        let named = driver::classify(file);
        if named.language == Some(Language::Hlsl) {
            settings.language = Language::Hlsl;
        }
        Recipe { searches_includers: true, ..Recipe::of_command(settings, stage.or(named.stage), &include_directories) }
    }))
}

pub fn run(list: &[OsString]) -> u8 {
    let status = Arguments::parse(list).map_err(|message| message + " (use -h for usage)").and_then(|arguments| {
        let directories = arguments.include_directories.iter();
        let includer = directories.fold(output::includer().like_glslang(), FileIncluder::directory);
        let mut run = Run { arguments, out: String::new(), messages: String::new(), includer };
        let status = run.all();
        match (run.arguments.silent, run.arguments.links || run.arguments.preprocess_only) {
            (true, _) => {}
            (false, true) => output::eprint(&run.messages),
            (false, false) => run.out += &run.messages,
        }
        output::print(run.out.as_bytes()).and(status)
    });
    status.unwrap_or_else(|message| {
        output::eprint(&format!("glslang: Error: {message}\n"));
        Status::Usage
    }) as u8
}

impl Run {
    fn all(&mut self) -> Result<Status, String> {
        self.read_limits()?;
        match self.arguments.query {
            Some(Query::Help) => self.out += &flags::FLAGS.help(),
            Some(Query::Version) => self.out += VERSION,
            Some(Query::BareVersion) => self.out += "11:16.6.0\n",
            Some(Query::Limits) => self.out += &self.arguments.settings.link.limits.to_string(),
            None => {}
        }
        if self.arguments.query == Some(Query::Help) {
            return Ok(Status::Success);
        }
        if self.arguments.files.is_empty() && !self.arguments.stdin {
            if self.arguments.query.is_some() {
                return Ok(Status::Success);
            }
            output::eprint(&flags::FLAGS.help());
            return Ok(Status::Usage);
        }
        let sources = self.read_sources()?;
        if self.arguments.preprocess_only {
            return Ok(self.preprocess(&sources));
        }
        let units: Vec<Option<Unit>> = sources.into_iter().map(|source| self.parse(source)).collect();
        let status = match units.into_iter().collect::<Option<Vec<Unit>>>() {
            None => Status::CompileError,
            Some(units) if self.arguments.links => self.link(units)?,
            Some(_) => Status::Success,
        };
        if status != Status::Success && self.arguments.makes_spirv() {
            self.out += "SPIR-V is not generated for failed compile or link\n";
        }
        Ok(status)
    }

    /// Takes the `.conf` files out of the inputs.
    fn read_limits(&mut self) -> Result<(), String> {
        let is_conf = |path: &mut PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("conf"));
        for path in self.arguments.files.extract_if(.., is_conf) {
            let unknown = self.arguments.settings.link.limits.read(&output::read_text(&path)?);
            for name in unknown.map_err(|why| format!("{}: {why}", path.display()))? {
                self.messages +=
                    &format!("Warning: unrecognized limit ({}) in configuration file.\n", name.escape_debug());
            }
        }
        Ok(())
    }

    fn read_sources(&mut self) -> Result<Vec<Source>, String> {
        let Arguments { settings, files, stage, stdin, .. } = &mut self.arguments;
        let mut sources = Vec::new();
        if let (true, Some(stage)) = (*stdin, *stage) {
            files.clear();
            sources.push(Source { name: "stdin".to_owned(), text: output::read_standard_input()?, stage });
        }
        for path in files {
            let (text, name) = (output::read_text(path)?, path.to_string_lossy().into_owned());
            let driver::Suffixes { stage: named_stage, language } = driver::classify(path);
            if language == Some(Language::Hlsl) {
                settings.language = Language::Hlsl;
            }
            let unknown = || format!("the name `{name}` gives no stage: end it in .vert, .frag and so on, or use -S");
            sources.push(Source { stage: stage.or(named_stage).ok_or_else(unknown)?, name, text });
        }
        let is_hlsl = settings.language == Language::Hlsl;
        if settings.hlsl.flatten_uniform_arrays && !is_hlsl {
            return Err("uniform array flattening only valid when compiling HLSL source".to_owned());
        }
        if is_hlsl && settings.target.client == Some(glasswing_lang::Client::OpenGl) {
            return Err("using HLSL input under OpenGL semantics is not supported".to_owned());
        }
        Ok(sources)
    }

    fn report(&mut self, mut log: Log) {
        self.arguments.settings.warnings.apply(&mut log);
        self.arguments.form.write(&log, &mut self.messages);
    }

    fn preprocess(&mut self, sources: &[Source]) -> Status {
        let mut status = Status::Success;
        for source in sources {
            let mut log = Log::default();
            match driver::preprocess(
                source,
                &self.arguments.settings,
                Some(&mut self.includer),
                Style::Glslang,
                &mut log,
            ) {
                Some(text) => self.out += &text,
                None => status = Status::CompileError,
            }
            self.report(log);
        }
        status
    }

    fn parse(&mut self, mut source: Source) -> Option<Unit> {
        let (arguments, mut log) = (&self.arguments, Log::default());
        // Without linking, glslang reads no includes and calls every file `0`.
        let name = if arguments.links { source.name.clone() } else { std::mem::take(&mut source.name) };
        let includer = arguments.links.then_some(&mut self.includer as &mut dyn driver::Includer);
        let unit = driver::parse(&source, &arguments.settings, includer, &mut log);
        let has_news = !log.0.is_empty() || arguments.tree || arguments.built_in_symbols;
        if !arguments.quiet && (arguments.links || has_news) {
            self.messages.extend([&name, "\n"]);
        }
        if arguments.built_in_symbols
            && let Some(dialect) = driver::dialect(&source, &arguments.settings)
        {
            self.messages += &glasswing_builtins::listing(&dialect, &arguments.settings.link.limits);
        }
        self.report(log);
        unit.inspect(|unit| self.dump(unit))
    }

    fn dump(&mut self, unit: &Unit) {
        if self.arguments.tree {
            compat::dump(unit, &mut self.messages);
            self.messages.push('\n');
        }
    }

    /// Runs one step of the pipeline, and reports what it found.
    fn step<T>(&mut self, step: impl FnOnce(&driver::Settings, &mut Log) -> Option<T>) -> Option<T> {
        let mut log = Log::default();
        let result = step(&self.arguments.settings, &mut log);
        self.report(log);
        result
    }

    fn link_units(&mut self, units: Vec<Unit>) -> Option<Vec<Unit>> {
        if !self.arguments.tree || self.arguments.settings.emit.no_link {
            return self.step(|settings, log| driver::link(units, settings, None, log));
        }
        let present: Vec<Stage> =
            Stage::all().filter(|&stage| units.iter().any(|it| it.dialect.stage == stage)).collect();
        let (mut dump, mut log) = (String::new(), Log::default());
        let stages = driver::link(
            units,
            &self.arguments.settings,
            Some(&mut |stages| compat::dump_stages(stages, &mut dump)),
            &mut log,
        );
        self.arguments.settings.warnings.apply(&mut log);
        self.arguments.form.write_by_stage(&log, &present, &mut self.messages);
        self.messages += &dump;
        stages
    }

    fn link(&mut self, units: Vec<Unit>) -> Result<Status, String> {
        let Some(mut stages) = self.link_units(units) else { return Ok(Status::LinkError) };
        if self.step(|settings, log| driver::map(&mut stages, settings, log)).is_none() {
            return Ok(Status::LinkError);
        }
        if self.arguments.reflects {
            let interfaces: Vec<Interface> = stages.iter().map(|unit| Interface::of(unit, Detail::Uses)).collect();
            self.out += &compat::query(&interfaces, self.arguments.reflection)?;
        }
        if !self.arguments.makes_spirv() {
            return Ok(Status::Success);
        }
        let mut modules = Vec::new();
        for unit in &mut stages {
            let Some(words) = self.step(|settings, log| driver::generate_last(unit, settings, log)) else {
                return Ok(Status::CompileError);
            };
            let default = || format!("{}.spv", unit.dialect.stage.suffix()).into();
            modules.push((self.arguments.output.clone().unwrap_or_else(default), words));
        }
        // The process is about to end, which frees them faster.
        std::mem::forget(stages);
        self.write(&modules).map(|()| Status::Success)
    }

    fn write(&mut self, modules: &[(PathBuf, Vec<u32>)]) -> Result<(), String> {
        let mut files = output::Files::default();
        for (index, (path, words)) in modules.iter().enumerate() {
            // With one name for several stages, the last one stays.
            if modules[index + 1..].iter().all(|later| later.0 != *path) {
                files.add(path, self.contents(words))?;
            }
            if self.arguments.listing {
                self.out += &compat::listing(words).map_err(|error| error.to_string())?;
            }
            if self.arguments.assembly {
                self.out += &glasswing_spirv::assembly(words, IdStyle::Named).map_err(|error| error.to_string())?;
            }
        }
        if let Some(depfile) = &self.arguments.depfile {
            let included: BTreeSet<&Path> = self.includer.files().iter().map(PathBuf::as_path).collect();
            let sources = || self.arguments.files.iter().map(PathBuf::as_path).chain(included.iter().copied());
            let rules = modules.iter().map(|(path, _)| formats::make_rule(&formats::make_word(path)?, sources()));
            files.add(depfile, rules.collect::<Result<String, String>>()?.into_bytes())?;
        }
        files.commit()
    }

    fn contents<'w>(&self, words: &'w [u32]) -> Cow<'w, [u8]> {
        if !self.arguments.hexadecimal && self.arguments.variable_name.is_none() {
            return formats::binary(words);
        }
        let (version, list) = (env!("CARGO_PKG_VERSION"), formats::hexadecimal(words, 8, "\t"));
        match &self.arguments.variable_name {
            Some(name) => {
                format!("\t// glasswing {version}\n\t #pragma once\nconst uint32_t {name}[] = {{\n{list}\n}};\n")
            }
            None => format!("\t// glasswing {version}\n{list}\n"),
        }
        .into_bytes()
        .into()
    }
}
