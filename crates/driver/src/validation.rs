//! Validating what the compiler has made, and tracing a fault back to its source line.

use glasswing_base::{Diagnostics, Severity, SourceMap, Span};
use glasswing_spirv::Version;
use glasswing_tree::Unit;
use glasswing_validate::{Fault, Options, Report, SourceLine};

use crate::modules::{describe, line_ranges, options_for};
use crate::{Log, Optimization, Settings, Validation, code, pipeline};

const FROM_INLINE_SPIRV: &str = "the shader has inline SPIR-V, which is not checked before this point";
const MAY_BE_FORBIDDEN: &str = "`glasswing check` says whether the shader does what its target forbids; if it does \
    not, this is a fault in glasswing, so please report it";
const OUR_FAULT: &str = "this is a fault in glasswing, which should have compiled the shader or explained what is \
    wrong with it; please report it with the shader and the options";

/// Does what the settings' [`Validation`] asks for. Gives `None` if the module must not be used.
pub(crate) fn apply(unit: &Unit, words: &[u32], settings: &Settings, log: &mut Log) -> Option<()> {
    match settings.validation {
        Validation::On => validate(unit, words, settings, log),
        Validation::InDebugBuilds if cfg!(debug_assertions) => check(unit, words, settings, Severity::Warning, log),
        Validation::InDebugBuilds | Validation::Off => Some(()),
    }
}

/// Validates the module that was generated from `unit`.
pub fn validate(unit: &Unit, words: &[u32], settings: &Settings, log: &mut Log) -> Option<()> {
    check(unit, words, settings, Severity::Error, log)
}

fn check(unit: &Unit, words: &[u32], settings: &Settings, severity: Severity, log: &mut Log) -> Option<()> {
    // Whoever asks for HLSL without legalization knows that it is not valid.
    if unit.dialect.is_hlsl() && settings.optimization == Optimization::Off {
        return Some(());
    }
    let options = options(settings, words);
    let Err(fault) = glasswing_validate::validate(words, &options) else { return Some(()) };
    let report = Report::new(words, &fault);
    let line = report.source.clone().or_else(|| line_of(&fault, unit, settings, &options));
    let mut found = describe(&fault, &report, line.map_or(Span::NONE, |line| span_of(&line, &unit.sources)));
    found.message = format!("the module is not valid: {}", found.message);
    found.notes.extend(cause(&fault, unit, settings).map(String::from));
    if severity == Severity::Warning {
        (found.severity, found.code) = (severity, code::INVALID_MODULE);
    }
    let mut diagnostics = Diagnostics::default();
    diagnostics.push(found);
    log.add(&unit.sources, diagnostics).then_some(())
}

/// Whose fault it is, unless the shader is just too large.
fn cause(fault: &Fault, unit: &Unit, settings: &Settings) -> Option<&'static str> {
    match fault.code() {
        glasswing_validate::Code::LIMIT => None,
        _ if has_inline_spirv(unit) => Some(FROM_INLINE_SPIRV),
        _ if settings.emit.strict => Some(OUR_FAULT),
        _ => Some(MAY_BE_FORBIDDEN),
    }
}

fn options(settings: &Settings, words: &[u32]) -> Options {
    let is_universal = settings.emit.no_link || has_linkage(words);
    #[cfg(feature = "hlsl")]
    let is_universal = is_universal || settings.hlsl.is_universal;
    let mut options = options_for(settings.target.client.filter(|_| !is_universal));
    // The caller has chosen the version, which may be newer than the client must take.
    options.environment.spirv = Version::V1_6;
    options
}

/// A module that is still to be linked is for no API yet.
fn has_linkage(words: &[u32]) -> bool {
    use glasswing_spirv::{Capability, Op};
    let mut capabilities = words[5..].chunks_exact(2).take_while(|inst| Op(inst[0] & 0xffff) == Op::Capability);
    capabilities.any(|inst| Capability(inst[1]) == Capability::Linkage)
}

/// Generates the module again with line information, and asks where the same fault is in that.
fn line_of(fault: &Fault, unit: &Unit, settings: &Settings, options: &Options) -> Option<SourceLine> {
    let mut settings = settings.clone();
    (settings.emit.lines, settings.emit.strip) = (true, false);
    let words = pipeline::generate_unchecked(unit, &settings, &mut Log::default())?;
    let again = glasswing_validate::validate(&words, options).err().filter(|again| again.code() == fault.code())?;
    Report::new(&words, &again).source
}

/// The line of text that goes by this name and number, after any `#line`.
fn span_of(wanted: &SourceLine, sources: &SourceMap) -> Span {
    let mut lines = sources.files().flat_map(|(_, file)| {
        line_ranges(&file.text).map(|range| Span::new(file.start + range.start as u32, file.start + range.end as u32))
    });
    let is_wanted = |span: &Span| {
        let at = sources.logical(*span);
        at.line == wanted.line as i32 && at.name.unwrap_or_default() == wanted.file && span.start < span.end
    };
    lines.find(is_wanted).unwrap_or(Span::NONE)
}

/// The tree cannot tell, as the HLSL front end expresses some of its own features in the same way.
fn has_inline_spirv(unit: &Unit) -> bool {
    const MARKS: [&str; 13] = [
        "GL_EXT_spirv_intrinsics",
        "SpirvType",
        "SpirvOpaqueType",
        "spvexecutionmode",
        "ext_builtin_",
        "ext_capability",
        "ext_decorate",
        "ext_execution_mode",
        "ext_extension",
        "ext_instruction",
        "ext_result_id",
        "ext_storage_class",
        "ext_type",
    ];
    unit.sources.files().any(|(_, file)| MARKS.iter().any(|mark| file.text.contains(mark)))
}
