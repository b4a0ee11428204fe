//! Gives an instrumented compiler the work from which profile-guided optimization learns.

use std::process::Command;

use crate::Result;
use crate::samples::{BATCH, DXC, ENGINE, Folder, SKIN, SMALL_GLSL, VALIDATE};
use crate::shapes::SHAPES;

/// The small shaders run this often, so that the large ones do not drown them out.
const REPEATS: usize = 10;

fn command_lines() -> Vec<String> {
    let mut lines = Vec::new();
    for flags in ["", "-O", "-gVS"] {
        lines.extend(SHAPES.map(|(name, _)| format!("glslang -V -e main -o out.spv {flags} {name}")));
    }
    lines.extend(["", "-O"].map(|flags| format!("{BATCH} {flags}")));
    for _ in 0..REPEATS {
        for tool in ["glslang -V --amb --aml", "glslc", "glslc -O", "compile"] {
            lines.extend(SMALL_GLSL.map(|name| format!("{tool} {name} -o out.spv")));
        }
        lines.push("glslc -O --target-env=vulkan1.2 multiply.comp -o out.spv".to_owned());
        lines.push(format!("{DXC} -T ps_6_5 shade.hlsl"));
        lines.extend([SKIN, ENGINE].map(|shader| format!("{DXC} {shader}")));
        lines.push(VALIDATE.to_owned());
    }
    lines
}

pub fn run(compiler: &str) -> Result<()> {
    let (folder, compiler) = (Folder::new()?, std::path::absolute(compiler)?);
    command_lines().iter().try_for_each(|line| folder.run(Command::new(&compiler), line).map(drop))
}
