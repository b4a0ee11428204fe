//! DXC's command line.

mod arguments;

use std::ffi::OsString;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use glasswing_driver::{FileIncluder, Log, Source, Style};
use glasswing_lang::Stage;
use glasswing_spirv::IdStyle;

use self::arguments::Arguments;
use crate::{formats, output};

pub fn run(list: &[OsString]) -> u8 {
    let succeeded = Arguments::parse(list).and_then(|arguments| match arguments.answer {
        Some(answer) => output::print(answer.as_bytes()).map(|()| true),
        None => compile(&arguments),
    });
    u8::from(!succeeded.unwrap_or_else(|message| {
        output::eprint(&format!("dxc: error: {message}\n"));
        false
    }))
}

/// Gives whether the shader is free of errors.
fn compile(arguments: &Arguments) -> Result<bool, String> {
    let (input, settings) = (arguments.input.as_deref().ok_or("an input file is needed")?, &arguments.settings);
    let stage = arguments.profile.and_then(|profile| profile.stage);
    let (name, text) = (input.to_string_lossy().into_owned(), output::read_text(input)?);
    let source = Source { name, text, stage: stage.unwrap_or(Stage::Compute) };
    let mut includer = arguments.include_directories.iter().fold(FileIncluder::new(), FileIncluder::directory);
    let (mut log, mut text, mut words) = (Log::default(), None, None);
    if arguments.only_preprocesses || arguments.only_dependencies {
        text = glasswing_driver::preprocess(&source, settings, Some(&mut includer), Style::Glslc, &mut log);
    } else if stage.is_some() {
        words = glasswing_driver::compile(&source, settings, Some(&mut includer), &mut log);
    } else {
        words = glasswing_driver::compile_library(&source, settings, &mut includer, &mut log);
    }
    if !report(arguments, log)? {
        return Ok(false);
    }
    let mut files = output::Files::default();
    if let Some(words) = words {
        add_module(arguments, &words, &mut files)?;
    }
    if let Some(text) = text.filter(|_| arguments.only_preprocesses) {
        files.add(&arguments.preprocessed.clone().unwrap_or_else(|| input.with_extension("i")), text.as_bytes())?;
    }
    if arguments.only_dependencies || arguments.also_dependencies {
        add_dependencies(arguments, input, includer.files(), &mut files)?;
    }
    files.commit().map(|()| true)
}

/// Prints the messages, and gives whether the outputs may be written.
fn report(arguments: &Arguments, mut log: Log) -> Result<bool, String> {
    if arguments.suppresses_warnings {
        log.suppress_warnings();
    }
    let mut text = String::new();
    for diagnostic in &log.0 {
        let _ = writeln!(text, "{diagnostic}");
        diagnostic.labels.iter().for_each(|label| _ = writeln!(text, "{}: note: {}", label.location, label.message));
        let advice = diagnostic.notes.iter().chain(diagnostic.fixes.iter().map(|fix| &fix.message));
        advice.for_each(|note| _ = writeln!(text, "note: {note}"));
    }
    let has_fatal_warnings = arguments.warnings_are_errors && !log.0.is_empty() && !log.has_errors();
    if has_fatal_warnings {
        text += "dxc: error: -WX makes warnings errors\n";
    }
    output::eprint(&text);
    if let Some(path) = &arguments.messages {
        output::write(path, text.as_bytes())?;
    }
    Ok(!log.has_errors() && !has_fatal_warnings)
}

fn add_module(arguments: &Arguments, words: &[u32], files: &mut output::Files) -> Result<(), String> {
    let has_no_output = arguments.module.is_none() && arguments.header.is_none();
    let listing = arguments.listing.as_deref().or(has_no_output.then_some(Path::new("-")));
    if let Some(path) = listing {
        let text = glasswing_spirv::assembly(words, IdStyle::Named).map_err(|error| error.to_string())?;
        files.add(path, text.as_bytes())?;
    }
    let bytes = formats::binary(words);
    if let Some(path) = &arguments.header {
        let entry_point = arguments.settings.source_entry_point.as_deref().filter(|it| formats::is_identifier(it));
        let name = arguments.array_name.clone().unwrap_or_else(|| format!("g_{}", entry_point.unwrap_or("main")));
        files.add(path, header(&name, &bytes).as_bytes())?;
    }
    arguments.module.as_ref().map_or(Ok(()), |path| files.add(path, &bytes))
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

fn add_dependencies(
    arguments: &Arguments,
    input: &Path,
    included: &[PathBuf],
    files: &mut output::Files,
) -> Result<(), String> {
    let target = arguments.module.as_deref().or(arguments.header.as_deref()).unwrap_or(input);
    let sources = [input].into_iter().chain(included.iter().map(PathBuf::as_path));
    let rule = formats::make_rule(&formats::make_word(target)?, sources)?;
    let default = if arguments.only_dependencies { "-".into() } else { target.with_extension("d") };
    files.add(arguments.dependency_file.as_ref().unwrap_or(&default), rule.as_bytes())
}
