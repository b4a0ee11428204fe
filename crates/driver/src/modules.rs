//! Finished modules and their assembly: the validator's and the assembler's errors as diagnostics.

use std::ops::Range;
use std::sync::Arc;

use glasswing_base::{self as base, Code, FileKind, SourceMap, Span};

use crate::Diagnostic;

/// An error at `range` of one text.
fn located(code: Code, message: String, name: &str, text: Arc<str>, range: Range<usize>) -> Diagnostic {
    let mut sources = SourceMap::default();
    let start = sources.add_file(name, text, FileKind::Main(0)).map(|file| sources.file(file).start);
    let span = start.map_or(Span::NONE, |start| Span::new(start + range.start as u32, start + range.end as u32));
    Diagnostic::resolve(&sources, base::Diagnostic::new(base::Severity::Error, code, span, message))
}

/// Assembles the text of the file called `name`.
#[cfg(feature = "assembler")]
pub fn assemble(
    name: &str,
    text: Arc<str>,
    options: &glasswing_spirv::assembler::Options,
) -> Result<Vec<u32>, Box<Diagnostic>> {
    let words = glasswing_spirv::assembler::assemble(&text, options);
    words.map_err(|error| located(crate::code::BAD_ASSEMBLY, error.message, name, text, error.range).into())
}

/// The rules of `client` on a device with every optional feature. Without a client, SPIR-V's own.
#[cfg(feature = "validator")]
pub fn options_for(client: Option<glasswing_lang::Client>) -> glasswing_validate::Options {
    use glasswing_lang::Client;
    use glasswing_spirv::Version;
    use glasswing_validate::{Environment, Options};
    // An extension brings SPIR-V 1.4 to Vulkan 1.1.
    const NEWEST: [Version; 3] = [Version::V1_0, Version::V1_4, Version::V1_5];
    Options::with_all_features(match client {
        Some(Client::Vulkan { minor }) => {
            Environment::vulkan(minor, NEWEST.get(usize::from(minor)).copied().unwrap_or(Version::V1_6))
        }
        Some(Client::OpenGl) => Environment::OPENGL,
        Some(Client::Universal) | None => Environment::universal(Version::V1_6),
    })
}

/// Validates a module from any source. If it has line information, the error has a place.
#[cfg(feature = "validator")]
pub fn validate(words: &[u32], options: &glasswing_validate::Options) -> Result<(), Box<Diagnostic>> {
    let Err(fault) = glasswing_validate::validate(words, options) else { return Ok(()) };
    let report = glasswing_validate::Report::new(words, &fault);
    let found = describe(&fault, &report, Span::NONE);
    let mut diagnostic = Diagnostic::resolve(&SourceMap::default(), found.clone());
    if let Some(glasswing_validate::SourceLine { file, line, text }) = report.source {
        let text = text.unwrap_or_default();
        match find_line(&text, line) {
            Some(range) => {
                let location = located(found.code, found.message, &file, text.into(), range).location;
                diagnostic.location = location.map(|location| crate::Location { line, ..location });
            }
            None => diagnostic.notes.push(format!("it comes from line {line} of {file}")),
        }
    }
    Err(diagnostic.into())
}

/// The line of a module's source text that has this number. Compilers put a `#line` after what they add at the top.
#[cfg(feature = "validator")]
fn find_line(text: &str, wanted: u32) -> Option<Range<usize>> {
    let mut next = 1u32;
    let is_wanted = |range: &Range<usize>| {
        let stated =
            text[range.clone()].strip_prefix("#line").and_then(|rest| rest.split_whitespace().next()?.parse().ok());
        let number = next;
        next = stated.unwrap_or(number.saturating_add(1));
        stated.is_none() && number == wanted
    };
    line_ranges(text).filter(is_wanted).last()
}

/// The text of each line, without the spaces around it.
#[cfg(feature = "validator")]
pub(crate) fn line_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.split_inclusive('\n').scan(0, |next, line| {
        let start = std::mem::replace(next, *next + line.len());
        let end = start + line.trim_end().len();
        Some(end - line.trim().len()..end)
    })
}

#[cfg(feature = "validator")]
pub(crate) fn describe(
    fault: &glasswing_validate::Fault,
    report: &glasswing_validate::Report,
    span: Span,
) -> base::Diagnostic {
    let code = Code { id: fault.code().id, summary: fault.code().summary };
    let mut found = base::Diagnostic::new(base::Severity::Error, code, span, report.message.clone());
    found.notes.extend(fault.vuid().map(|vuid| format!("Vulkan's rule is {vuid}")));
    found.notes.extend((!report.listing.is_empty()).then(|| format!("in the module:\n{}", report.listing.trim_end())));
    found
}
