//! Compiles shaders that use built-ins.

mod diagnostics;
mod folding;
mod instructions;
mod visibility;

use glasswing::{Error, Options, Shader, Stage, Target};
use glasswing_spirv::{IdStyle, assembly};

/// A shader in GLSL 4.60. `extensions` are without their `GL_`, with spaces between.
fn source(extensions: &str, globals: &str, body: &str) -> String {
    let lines: String = extensions.split_whitespace().map(|name| format!("#extension GL_{name} : require\n")).collect();
    format!("#version 460\n{lines}{globals}\nvoid main() {{\n{body}\n}}\n")
}

/// The assembly for Vulkan 1.3.
fn compile(stage: Stage, text: &str) -> Result<String, Error> {
    let options = Options::new().target(Target::Vulkan1_3).auto_map(true);
    let module = glasswing::compile(&Shader::new("test", text, stage), &options)?;
    Ok(assembly(module.words(), IdStyle::Named).unwrap())
}
