//! glslc's command line.

mod arguments;
mod flags;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use glasswing_compat::shaderc::{self, Goal, Input, Output};
use glasswing_driver::{FileIncluder, Log};
use glasswing_lang::{Language, Limit};
use glasswing_project::Recipe;

use self::arguments::{Arguments, File, Format, Query};
use crate::{formats, output};

const VERSION: &str = concat!("shaderc v2026.3 (glasswing ", env!("CARGO_PKG_VERSION"), ")\n\nTarget: SPIR-V 1.0\n");

pub fn run(list: &[OsString]) -> u8 {
    let succeeded = Arguments::parse(list).and_then(|arguments| match arguments.query {
        Some(query) => output::print(answer(query).as_bytes()).map(|()| true),
        None => Ok(compile_all(&arguments)),
    });
    u8::from(!succeeded.unwrap_or_else(fail))
}

/// How this command line compiles the input that `is_meant` picks, for the language server.
pub fn recipe(list: &[OsString], is_meant: &dyn Fn(&Path) -> bool) -> Result<Option<Recipe>, String> {
    let Arguments { mut settings, files, include_directories, .. } = Arguments::parse(list)?;
    Ok(files.into_iter().find(|file| is_meant(&file.path)).map(|file| {
        let named = glasswing_driver::classify(&file.path);
        settings.language = file.language.or(named.language).unwrap_or(Language::Glsl);
        if settings.language == Language::Hlsl {
            settings.entry_point = file.entry_point;
        }
        Recipe::of_command(settings, file.stage.or(named.stage), &include_directories)
    }))
}

fn fail(message: String) -> bool {
    output::eprint(&format!("glslc: error: {message}\n"));
    false
}

fn answer(query: Query) -> String {
    match query {
        Query::Help => flags::FLAGS.help(),
        Query::Version => VERSION.to_owned(),
        Query::Limits => {
            let all = shaderc::default_settings().link.limits.to_string();
            all.split_inclusive('\n').take(Limit::NonInductiveForLoops as usize).collect()
        }
    }
}

fn compile_all(arguments: &Arguments) -> bool {
    let (mut succeeded, mut warnings, mut errors) = (true, 0, 0);
    for file in &arguments.files {
        let mut log = Log::default();
        succeeded &= compile(arguments, file, &mut log).unwrap_or_else(fail);
        errors += log.error_count();
        warnings += log.0.len() - log.error_count();
    }
    let counts = [(warnings, "warning"), (errors, "error")].into_iter().filter(|count| count.0 > 0);
    let counts: Vec<String> = counts.map(|(count, what)| formats::counted(count, what)).collect();
    if !counts.is_empty() {
        output::eprint(&format!("{} generated.\n", counts.join(" and ")));
    }
    succeeded
}

/// Gives whether the shader is free of errors.
fn compile(arguments: &Arguments, file: &File, log: &mut Log) -> Result<bool, String> {
    let is_stdin = file.path == Path::new("-");
    if is_stdin && file.stage.is_none() && arguments.goal() != Goal::Preprocessed {
        return Err("'-': -fshader-stage required when input is from standard input \"-\"".to_owned());
    }
    let unreadable =
        |error| format!("cannot open input file: '{}': {}", file.path.display(), glasswing_driver::cause(&error));
    let text = if is_stdin {
        output::read_standard_input()?
    } else {
        glasswing_driver::read_text(&file.path).map_err(unreadable)?
    };
    let name = if is_stdin { "<stdin>".into() } else { file.path.to_string_lossy() };
    let glasswing_driver::Suffixes { stage: default_stage, language } = glasswing_driver::classify(&file.path);
    let language = file.language.or(language).unwrap_or(Language::Glsl);
    let entry_point = file.entry_point.as_deref().unwrap_or("main");
    let input = Input { name: &name, text, stage: file.stage, default_stage, language, entry_point };
    let mut includer = arguments.include_directories.iter().fold(output::includer(), FileIncluder::directory);
    let is_assembly = file.path.extension().is_some_and(|suffix| suffix == "spvasm");
    let result = match arguments.goal() {
        goal if !is_assembly => shaderc::compile(&input, &arguments.settings, goal, Some(&mut includer), log),
        Goal::Module => shaderc::assemble(&name, input.text.clone(), &arguments.settings, log).map(Output::Words),
        // Assembly is already past these steps, and glslc skips it.
        Goal::Assembly | Goal::Preprocessed => return Ok(true),
    };
    let mut messages = String::new();
    shaderc::write_log(log, &name, &mut messages);
    output::eprint(&messages);
    if result.is_none() && arguments.also_dependencies {
        // The compile may have stopped before the last include, and a rule must name them all.
        shaderc::compile(&input, &arguments.settings, Goal::Preprocessed, Some(&mut includer), &mut Log::default());
    } else if result.is_none() {
        return Ok(false);
    }
    write(arguments, &file.path, result.as_ref(), includer.files()).map(|()| result.is_some())
}

/// `a.vert` gives `a.vert.spv`, and `a.glsl` gives `a.spv`, in the current folder.
fn default_name(input: &Path, suffix: &str) -> PathBuf {
    let has_stage = input.extension().and_then(|it| glasswing_lang::Stage::from_suffix(it.to_str()?)).is_some();
    formats::with_suffix(
        Path::new(if has_stage { input.file_name() } else { input.file_stem() }.unwrap_or_default()),
        suffix,
    )
}

/// After an error there is no result, and only the rule is written.
fn write(arguments: &Arguments, input: &Path, result: Option<&Output>, included: &[PathBuf]) -> Result<(), String> {
    let own_name = default_name(input, if arguments.goal() == Goal::Assembly { "spvasm" } else { "spv" });
    let path = arguments.output.clone().unwrap_or_else(|| match arguments.goal() {
        Goal::Preprocessed => "-".into(),
        _ if arguments.is_separate => own_name.clone(),
        _ => "a.spv".into(),
    });
    let mut files = output::Files::default();
    if arguments.only_dependencies || arguments.also_dependencies {
        let target = arguments.output.as_deref().filter(|_| arguments.also_dependencies).unwrap_or(&own_name);
        let word = arguments.dependency_target.clone().map_or_else(|| formats::make_word(target), Ok)?;
        let rule = formats::make_rule(&word, [input].into_iter().chain(included.iter().map(PathBuf::as_path)))?;
        let default = if arguments.only_dependencies { path.clone() } else { formats::with_suffix(target, "d") };
        files.add(arguments.dependency_file.as_ref().unwrap_or(&default), rule.into_bytes())?;
    }
    if let Some(result) = result.filter(|_| !arguments.only_dependencies) {
        let bytes = match (result, arguments.format) {
            (Output::Text(text), _) => text.as_bytes().into(),
            (Output::Words(words), Format::Binary) => formats::binary(words),
            (Output::Words(words), Format::Numbers) => (formats::hexadecimal(words, 4, "") + "\n").into_bytes().into(),
            (Output::Words(words), Format::Initializer) => {
                format!("{{{}}}\n", formats::hexadecimal(words, 4, "")).into_bytes().into()
            }
        };
        files.add(&path, bytes)?;
    }
    files.commit()
}
