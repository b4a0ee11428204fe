//! What a compiler does, whichever of its interfaces is called: from a text and arguments to a result.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use glasswing_compat::dxc::Arguments;
use glasswing_driver::{self as driver, Log, Source, Style};
use glasswing_lang::Stage;

use super::blob::Blob;
use super::com::{self, Interface, Status};
use super::includes::Search;
use super::result::{Kind, Outcome, Output};
use super::text::{UTF8, WIDE};
use crate::ffi;

/// What DXC calls a source that has no name.
const DEFAULT_NAME: &str = "hlsl.hlsl";

pub struct Request {
    pub text: Arc<str>,
    /// In place of the file among the arguments.
    pub name: Option<String>,
    pub words: Vec<String>,
    pub handler: Option<Interface>,
}

fn messages(text: &str) -> Output {
    Output::new(Kind::Errors, Blob::of_text(text, UTF8), None)
}

fn failure(status: Status, primary: Option<Output>, why: &str) -> Outcome {
    Outcome { status, primary, errors: messages(&format!("error: {why}\n")) }
}

/// A failed compile has an empty module, which callers measure before they look at the status.
fn no_module(why: &str) -> Outcome {
    failure(com::FAILED, Some(Output::new(Kind::Object, Blob::of_words(Vec::new()), None)), why)
}

fn text_only(kind: Kind, text: &str) -> Outcome {
    Outcome { status: com::OK, primary: Some(Output::new(kind, Blob::of_text(text, UTF8), None)), errors: messages("") }
}

pub fn compile(request: Request) -> Outcome {
    ffi::guard(|| read_and_compile(request)).unwrap_or_else(|| no_module(ffi::INTERNAL_ERROR))
}

fn read_and_compile(Request { text, name, words, handler }: Request) -> Outcome {
    let mut arguments = match Arguments::parse(&words.into_iter().map(OsString::from).collect::<Vec<_>>()) {
        Ok(arguments) => arguments,
        Err(why) => return failure(com::INVALID_ARGUMENT, None, &why),
    };
    if let Some(query) = arguments.query {
        return text_only(Kind::Text, &query.answer());
    }
    let name = name.filter(|name| !name.is_empty());
    if name.is_some() || arguments.inputs.is_empty() {
        arguments.inputs = vec![name.as_deref().unwrap_or(DEFAULT_NAME).into()];
    }
    arguments.finish().and_then(|()| run(&arguments, text, handler)).unwrap_or_else(|why| no_module(&why))
}

fn run(arguments: &Arguments, text: Arc<str>, handler: Option<Interface>) -> Result<Outcome, String> {
    let name = arguments.inputs[0].to_string_lossy().into_owned();
    let source = Source { name, text, stage: arguments.stage.unwrap_or(Stage::Compute) };
    let (settings, page) = (&arguments.settings, if arguments.is_wide { WIDE } else { UTF8 });
    let (mut search, mut log) = (Search::new(handler, &arguments.include_directories), Log::default());
    let primary = if arguments.compiles() {
        let words = driver::compile(&source, settings, Some(&mut search), &mut log);
        settings.warnings.apply(&mut log);
        let words = words.filter(|_| !log.has_errors()).unwrap_or_default();
        Output::new(Kind::Object, Blob::of_words(words), arguments.module.as_deref())
    } else {
        let text = driver::preprocess(&source, settings, Some(&mut search), Style::Glslc, &mut log);
        settings.warnings.apply(&mut log);
        if arguments.only_preprocesses {
            Output::new(Kind::Hlsl, Blob::of_text(&text.unwrap_or_default(), page), arguments.preprocessed.as_deref())
        } else {
            let rule = arguments.dependencies(search.found.iter().map(Path::new))?;
            Output::new(Kind::Text, Blob::of_text(&rule, page), arguments.dependency_file.as_deref())
        }
    };
    Ok(Outcome {
        status: if log.has_errors() { com::FAILED } else { com::OK },
        primary: Some(primary),
        errors: Output::new(
            Kind::Errors,
            Blob::of_text(&arguments.form.text(&log), page),
            arguments.messages.as_deref(),
        ),
    })
}

pub fn listing(module: &[u8]) -> Result<String, String> {
    let words: Vec<u32> = module.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect();
    let text = glasswing_spirv::assembly(&words, glasswing_spirv::IdStyle::Named);
    text.map_err(|error| format!("only SPIR-V can be disassembled: {error}"))
}

pub fn disassemble(module: &[u8]) -> Outcome {
    listing(module).map_or_else(|why| failure(com::FAILED, None, &why), |text| text_only(Kind::Disassembly, &text))
}
