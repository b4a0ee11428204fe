//! Settles the version and the profile before any token is read, because the predefined macros depend on them.

use glasswing_base::{Diagnostics, SourceFile, Span};
use glasswing_lang::{Behavior, DESKTOP_VERSIONS, Dialect, Extension, Language, Profile, Stage, Target};

use crate::lexer::line_end;
use crate::lexer::{Across, comment_end};
use crate::scan::word_length;
use crate::{Options, code};

/// HLSL has no versions; this stands for shader model 5.
const HLSL_VERSION: u16 = 500;

/// What a text is, and what it is compiled for.
#[derive(Clone, Copy, Debug)]
pub struct Purpose {
    pub language: Language,
    pub stage: Stage,
    pub target: Option<Target>,
}

/// A `#version` line.
struct Line {
    start: usize,
    end: usize,
    version: Option<u16>,
    profile: Option<Profile>,
}

/// Passes white space and comments.
fn skip_blanks(text: &str, mut position: usize, across: Across) -> usize {
    loop {
        position = match text.as_bytes()[position..] {
            [b' ' | b'\t' | b'\x0b' | b'\x0c', ..] => position + 1,
            [b'\n' | b'\r', ..] if across == Across::Lines => position + 1,
            [b'/', b'/', ..] if across == Across::Lines => continued_line_end(text, position),
            [b'/', b'*', ..] => comment_end(text.as_bytes(), position).unwrap_or(text.len()),
            _ => return position,
        };
    }
}

/// As [`line_end`], but a backslash carries the line on.
fn continued_line_end(text: &str, position: usize) -> usize {
    let mut end = line_end(text.as_bytes(), position);
    while end < text.len() && text[..end].ends_with('\\') {
        end = line_end(text.as_bytes(), end + if text[end..].starts_with("\r\n") { 2 } else { 1 });
    }
    end
}

fn version_line(text: &str, start: usize) -> Option<Line> {
    let mut end = start + text[start..].starts_with('#').then_some(1)?;
    let mut word = || {
        let start = skip_blanks(text, end, Across::OneLine);
        let word = &text[start..start + word_length(&text.as_bytes()[start..])];
        if !word.is_empty() {
            end = start + word.len();
        }
        word
    };
    if word() != "version" {
        return None;
    }
    let version = word().parse::<u32>().ok().map(|version| u16::try_from(version).unwrap_or(u16::MAX));
    let profile = match word() {
        "es" => Some(Profile::Es),
        "core" => Some(Profile::Core),
        "compatibility" => Some(Profile::Compatibility),
        _ => None,
    };
    Some(Line { start, end, version, profile })
}

/// The first `#version` line. One that is out of place still tells which rules the rest was written for.
fn find_line(text: &str, mut position: usize) -> Option<Line> {
    while position < text.len() {
        position = skip_blanks(text, position, Across::Lines);
        if let Some(line) = version_line(text, position) {
            return Some(line);
        }
        position = line_end(text.as_bytes(), position);
    }
    None
}

/// The least versions that have a stage.
struct LeastVersions {
    desktop: u16,
    es: Option<u16>,
}

fn least_versions(stage: Stage) -> LeastVersions {
    match stage {
        Stage::Vertex | Stage::Fragment => LeastVersions { desktop: 110, es: Some(100) },
        Stage::Geometry | Stage::TessControl | Stage::TessEvaluation => LeastVersions { desktop: 150, es: Some(310) },
        Stage::Compute => LeastVersions { desktop: 420, es: Some(310) },
        Stage::Task | Stage::Mesh => LeastVersions { desktop: 450, es: Some(320) },
        _ => LeastVersions { desktop: 460, es: None },
    }
}

/// Reads the `#version` line of `file`. After an error the dialect is the nearest that exists, so that work goes on.
pub fn deduce(file: &SourceFile, purpose: Purpose, options: &Options, diagnostics: &mut Diagnostics) -> Dialect {
    let mut dialect = Dialect::new(purpose.language, purpose.stage, HLSL_VERSION, Profile::Core, purpose.target);
    dialect.relaxed_errors = options.relaxed_errors;
    dialect.client_macros = options.client_macros.unwrap_or(dialect.client_macros);
    if options.includes_enabled {
        dialect.extensions.set(Extension::GOOGLE_cpp_style_line_directive, Behavior::Enable);
        dialect.extensions.set(Extension::GOOGLE_include_directive, Behavior::Enable);
    }
    if dialect.is_hlsl() {
        return dialect;
    }
    let text = &*file.text;
    let top = text.len() - text.trim_start_matches('\u{feff}').len();
    let line = find_line(text, top);
    let span_of = |start: usize, end: usize| Span::new(file.start + start as u32, file.start + end as u32);
    let span = line.as_ref().map_or(span_of(top, top), |line| span_of(line.start, line.end));
    let is_first = line.as_ref().is_some_and(|line| line.start == skip_blanks(text, top, Across::Lines));
    dialect.version_span = if is_first { span } else { span_of(top, top) };

    let written = line.as_ref().and_then(|line| line.version);
    dialect.version = options.version.or(written).unwrap_or(options.default_version);
    let written_profile = line.as_ref().and_then(|line| line.profile);
    let profile = if options.is_forced { options.profile } else { options.profile.or(written_profile) };
    if options.is_forced && written.is_some_and(|written| (written, written_profile) != (dialect.version, profile)) {
        diagnostics.warning(code::FORCED_VERSION, span, "an option forces another version or profile than this");
    }
    let mut problems = Vec::new();
    settle_profile(&mut dialect, profile, &mut problems);
    fit_stage(&mut dialect, &mut problems);
    fit_target(&mut dialect, &mut problems);
    if dialect.is_spirv() && dialect.profile == Profile::Compatibility {
        let message = "SPIR-V has no compatibility profile, so its built-in variables may not work";
        diagnostics.warning(code::COMPATIBILITY_PROFILE, span, message);
    }
    // A later problem mostly follows from the first.
    if let Some(problem) = problems.into_iter().next() {
        let error = diagnostics.error(code::BAD_VERSION, span, problem);
        if line.is_none() && options.version.is_none() {
            error.note(format!("a shader without `#version` has version {}", options.default_version));
            error.fix("state the version", span, format!("#version {}\n", dialect.version.max(450)));
        }
    }
    if let Some(line) = line.filter(|_| is_first && dialect.is_es() && written >= Some(300) && !options.relaxed_errors)
        && !text[top..line.start].trim_matches([' ', '\t']).is_empty()
    {
        let message = "in ESSL, `#version` must be on the first line, before any comment";
        diagnostics.error(code::MISPLACED_VERSION, span, message);
    }
    dialect
}

fn settle_profile(dialect: &mut Dialect, profile: Option<Profile>, problems: &mut Vec<String>) {
    let version = dialect.version;
    let natural = match version {
        100 | 300 | 310 | 320 => Profile::Es,
        ..150 => Profile::None,
        _ => Profile::Core,
    };
    dialect.profile = natural;
    match (natural, profile) {
        (Profile::Es, _) if version > 100 && profile != Some(Profile::Es) => {
            problems.push(format!("version {version} is ESSL, so it is written `#version {version} es`"));
        }
        (_, Some(_)) if version < 150 => problems.push("versions before 150 have no profile".to_owned()),
        (Profile::Core, Some(Profile::Es)) => problems.push("only versions 300, 310 and 320 take `es`".to_owned()),
        (_, Some(profile)) => dialect.profile = profile,
        _ => {}
    }
    if natural != Profile::Es && !DESKTOP_VERSIONS.contains(&version) {
        problems.insert(0, format!("there is no version {version}"));
        (dialect.version, dialect.profile) = (450, Profile::Core);
    }
}

fn raise_to_desktop(dialect: &mut Dialect, version: u16) {
    dialect.version = version;
    if dialect.profile != Profile::Compatibility {
        dialect.profile = if version < 150 { Profile::None } else { Profile::Core };
    }
}

fn fit_stage(dialect: &mut Dialect, problems: &mut Vec<String>) {
    let LeastVersions { desktop, es } = least_versions(dialect.stage);
    if dialect.at_least(desktop, es.unwrap_or(u16::MAX)) {
        return;
    }
    let or_es = es.map(|es| format!(", or {es} es,")).unwrap_or_default();
    problems.push(format!("a {} shader needs version {desktop}{or_es} or later", dialect.stage.name()));
    match es.filter(|_| dialect.is_es()) {
        Some(es) => dialect.version = es,
        None if matches!(dialect.stage, Stage::TessControl | Stage::TessEvaluation) => raise_to_desktop(dialect, 400),
        None => raise_to_desktop(dialect, desktop),
    }
}

fn fit_target(dialect: &mut Dialect, problems: &mut Vec<String>) {
    if !dialect.is_spirv() {
        return;
    }
    let (api, desktop) = match (dialect.is_vulkan(), dialect.is_opengl()) {
        (true, _) => (" for Vulkan", 140),
        (_, true) => (" for OpenGL", 330),
        _ => ("", 110),
    };
    if !dialect.at_least(desktop, 310) {
        problems.push(format!("SPIR-V{api} needs version {desktop}, or 310 es, or later"));
        match dialect.is_es() {
            true => dialect.version = 310,
            false => raise_to_desktop(dialect, desktop),
        }
    }
}
