//! Compiles GLSL through the public API.

mod diagnostics;
mod folding;
mod robustness;
mod rules;

use glasswing::{Diagnostic, Level, Options, Shader, Stage, Target, Warning};
use glasswing_spirv::{IdStyle, assembly};

fn options() -> Options {
    let quiet = [Warning::Uninitialized, Warning::MissingReturn, Warning::UnusedVariable];
    quiet
        .into_iter()
        .fold(Options::new().target(Target::Vulkan1_3), |options, warning| options.warning(warning, Level::Allow))
}

/// Errors and warnings alike.
fn diagnose(stage: Stage, text: &str, options: &Options) -> Vec<Diagnostic> {
    glasswing::check(&[Shader::new("test", text, stage)], options).unwrap_or_else(|error| error.diagnostics().to_vec())
}

fn disassemble(stage: Stage, text: &str) -> String {
    let module =
        glasswing::compile(&Shader::new("test", text, stage), &options()).unwrap_or_else(|error| panic!("{error}"));
    assembly(module.words(), IdStyle::Named).unwrap()
}

/// A shader from `GLOBALS | BODY`. Globals that do not begin with `#version` are GLSL 4.50.
fn shader(case: &str) -> String {
    let (globals, body) =
        case.rsplit_once(" | ").or(case.strip_prefix("| ").map(|body| ("", body))).unwrap_or((case, ""));
    let version = if globals.starts_with("#version") { "" } else { "#version 450\n" };
    format!("{version}{globals}\nvoid main() {{\n    {body}\n}}\n")
}
