//! `glasswing lsp`

use std::ffi::OsString;

use glasswing_lsp::{Disk, Server};
use glasswing_project::Recipe;

use crate::{dxc, glslang, glslc};

/// The compiler's limits on nesting are set for a stack of this size, which Windows does not give a first thread.
const STACK_SIZE: usize = 8 << 20;

/// Gives whether the session ended in order.
pub fn run() -> Result<bool, String> {
    let serve = || {
        let server = Server::new(Box::new(Disk)).with_command_reader(read_command);
        glasswing_lsp::serve(server, std::io::stdin(), std::io::stdout().lock())
    };
    let session = std::thread::Builder::new()
        .stack_size(STACK_SIZE)
        .spawn(serve)
        .and_then(|thread| thread.join().unwrap_or(Ok(1)));
    session
        .map(|code| code == 0)
        .map_err(|error| format!("the language server stops: {}", glasswing_driver::cause(&error)))
}

fn read_command(tool: &str, arguments: &[String], is_meant: &dyn Fn(&str) -> bool) -> Result<Recipe, String> {
    let list: Vec<OsString> = arguments.iter().map(OsString::from).collect();
    let is_meant = |path: &std::path::Path| is_meant(&path.to_string_lossy());
    let recipe = match tool {
        "glslang" => glslang::recipe(&list, &is_meant)?,
        "glslc" => glslc::recipe(&list, &is_meant)?,
        _ => Some(dxc::recipe(&list)?),
    };
    recipe.ok_or_else(|| "it does not name the file".to_owned())
}
