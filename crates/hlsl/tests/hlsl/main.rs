//! Compiles HLSL through the public API.

mod diagnostics;
mod interfaces;
mod limits;
mod validity;

use glasswing::{Error, Options, Shader, Stage, Target};
use glasswing_spirv::{IdStyle, assembly};

fn options() -> Options {
    Options::new().target(Target::Vulkan1_2).auto_map(true)
}

/// The assembly of the legalized module.
fn compile(stage: Stage, text: &str) -> Result<String, Error> {
    let module = glasswing::compile(&Shader::new("test.hlsl", text, stage), &options())?;
    Ok(assembly(module.words(), IdStyle::Named).unwrap())
}
