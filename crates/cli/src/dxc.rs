//! DXC's command line.

use std::ffi::OsString;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use glasswing_compat::dxc::Arguments;
use glasswing_driver::{FileIncluder, Log, Source, Style, printable};
use glasswing_lang::Stage;
use glasswing_project::Recipe;
use glasswing_spirv::IdStyle;

use crate::{formats, output};

pub fn run(list: &[OsString]) -> u8 {
    let succeeded = Arguments::parse(list).and_then(|mut arguments| match arguments.query {
        Some(query) => output::print(query.answer().as_bytes()).map(|()| true),
        None if arguments.is_wide => Err("-encoding: files and messages are written as utf8 only".to_owned()),
        None => arguments.finish().and_then(|()| compile(&arguments)),
    });
    u8::from(!succeeded.unwrap_or_else(|message| {
        output::eprint(&format!("dxc: error: {message}\n"));
        false
    }))
}

/// How this command line compiles its input, for the language server. A build for Direct3D is read as one for Vulkan.
pub fn recipe(list: &[OsString]) -> Result<Recipe, String> {
    let Arguments { settings, stage, include_directories, .. } =
        Arguments::parse(&[list, &["-spirv".into()]].concat())?;
    Ok(Recipe::of_command(settings, stage.or(Some(Stage::Compute)), &include_directories))
}

/// Gives whether the shader is free of errors.
fn compile(arguments: &Arguments) -> Result<bool, String> {
    let (input, settings) = (&arguments.inputs[0], &arguments.settings);
    let (name, text) = (input.to_string_lossy().into_owned(), output::read_text(input)?);
    let source = Source { name, text, stage: arguments.stage.unwrap_or(Stage::Compute) };
    let mut includer = arguments.include_directories.iter().fold(output::includer(), FileIncluder::directory);
    let (mut log, mut text, mut words) = (Log::default(), None, None);
    if arguments.compiles() {
        words = glasswing_driver::compile(&source, settings, Some(&mut includer), &mut log);
    } else {
        text = glasswing_driver::preprocess(&source, settings, Some(&mut includer), Style::Glslc, &mut log);
    }
    if arguments.lists_includes {
        let line = |path: &PathBuf| format!("; Opening file [{}]\n", printable(&path.to_string_lossy()));
        output::print(includer.files().iter().map(line).collect::<String>().as_bytes())?;
    }
    if !report(arguments, log)? {
        return Ok(false);
    }
    let mut files = output::Files::default();
    if let Some(words) = &words {
        add_module(arguments, words, &mut files)?;
    }
    if let Some(text) = text.filter(|_| arguments.only_preprocesses) {
        files.add(&arguments.preprocessed.clone().unwrap_or_else(|| input.with_extension("i")), text.into_bytes())?;
    }
    if arguments.only_dependencies || arguments.also_dependencies {
        add_dependencies(arguments, includer.files(), &mut files)?;
    }
    files.commit().map(|()| true)
}

/// Prints the messages, and gives whether the outputs may be written.
fn report(arguments: &Arguments, mut log: Log) -> Result<bool, String> {
    arguments.settings.warnings.apply(&mut log);
    let text = arguments.form.text(&log);
    output::eprint(&text);
    if let Some(path) = &arguments.messages {
        output::write(path, text.as_bytes())?;
    }
    Ok(!log.has_errors())
}

fn add_module<'a>(arguments: &Arguments, words: &'a [u32], files: &mut output::Files<'a>) -> Result<(), String> {
    let has_no_output = arguments.module.is_none() && arguments.header.is_none();
    let listing = arguments.listing.as_deref().or(has_no_output.then_some(Path::new("-")));
    if let Some(path) = listing {
        let text = glasswing_spirv::assembly(words, IdStyle::Named).map_err(|error| error.to_string())?;
        files.add(path, text.into_bytes())?;
    }
    let bytes = formats::binary(words);
    if let Some(path) = &arguments.header {
        let entry_point = arguments.settings.source_entry_point.as_deref().filter(|it| formats::is_identifier(it));
        let name = arguments.array_name.clone().unwrap_or_else(|| format!("g_{}", entry_point.unwrap_or("main")));
        files.add(path, header(&name, &bytes).into_bytes())?;
    }
    arguments.module.as_ref().map_or(Ok(()), |path| files.add(path, bytes))
}

/// As in DXC's headers, the array holds bytes.
fn header(name: &str, bytes: &[u8]) -> String {
    let mut text = format!("const unsigned char {name}[] = {{\n");
    for line in bytes.chunks(12) {
        text.push(' ');
        line.iter().for_each(|byte| _ = write!(text, " 0x{byte:02x},"));
        text.push('\n');
    }
    text + "};\n"
}

fn add_dependencies(arguments: &Arguments, included: &[PathBuf], files: &mut output::Files<'_>) -> Result<(), String> {
    let (target, rule) =
        (arguments.dependency_target(), arguments.dependencies(included.iter().map(PathBuf::as_path))?);
    let default = if arguments.only_dependencies { "-".into() } else { target.with_extension("d") };
    files.add(arguments.dependency_file.as_ref().unwrap_or(&default), rule.into_bytes())
}
