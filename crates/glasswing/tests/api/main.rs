//! Uses the library as a program would.

mod compiling;
mod linking;
mod messages;
mod reflection;

use glasswing::{Shader, Stage};

/// A shader of version 450, unless the text has a version of its own. The name gives the stage.
fn shader(name: &str, text: &str) -> Shader {
    let version = if text.contains("#version") || name.ends_with(".hlsl") { "" } else { "#version 450\n" };
    Shader::new(name, format!("{version}{text}\n"), Stage::from_path(name).unwrap())
}

fn assembly(module: &glasswing::Module) -> String {
    glasswing_spirv::assembly(module.words(), glasswing_spirv::IdStyle::Named).unwrap()
}
