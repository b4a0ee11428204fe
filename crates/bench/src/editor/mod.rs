//! The language server on whole projects, through its standard input and output. `docs/editors.md` has the figures.
//!
//! A project is a folder with a `compile_commands.json`, whose entries have `arguments` and write `out.spv`.

mod client;
pub mod cuts;
pub mod latency;
pub mod renames;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::Result;

struct Shader {
    /// From the project's folder.
    path: PathBuf,
    /// The tool's name comes first.
    arguments: Vec<String>,
}

fn shaders(project: &Path) -> Result<Vec<Shader>> {
    let entries: Vec<Value> = serde_json::from_slice(&std::fs::read(project.join("compile_commands.json"))?)?;
    let read = |entry: &Value| {
        let arguments = serde_json::from_value(entry["arguments"].clone())?;
        Ok(Shader { path: entry["file"].as_str().ok_or("an entry has no file")?.into(), arguments })
    };
    entries.iter().map(read).collect()
}

impl Shader {
    /// The module's bytes, or else the messages.
    fn compile(&self, compiler: &Path, project: &Path) -> std::result::Result<Vec<u8>, String> {
        let module = project.join("out.spv");
        let _ = std::fs::remove_file(&module);
        let output = Command::new(compiler).args(&self.arguments).current_dir(project).stdin(Stdio::null()).output();
        let output = output.map_err(|error| error.to_string())?;
        std::fs::read(module)
            .map_err(|_| String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
    }
}
