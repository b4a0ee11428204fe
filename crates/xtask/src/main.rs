//! The project's own tasks, run as `cargo xtask`.
//!
//! `generate` writes the tables that are committed, which nobody edits by hand. `dist` builds the tuned program, and
//! `sdk` installs everything under the names of the tools that it replaces.

mod builtins;
mod dist;
mod errors;
mod extensions;
mod sdk;
mod spirv;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A generated file: its path from the workspace's root, and its text.
type Generated = (&'static str, String);

const USAGE: &str =
    "usage: cargo xtask dist | sdk PREFIX [--target TRIPLE] [--profile NAME] | generate GRAMMAR_DIR [--check]";

fn workspace_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn generate(grammar: &Path, check: bool) -> Result<()> {
    let root = workspace_root();
    let mut files: Vec<Generated> = Vec::new();
    files.extend(spirv::generate(grammar)?);
    files.extend(builtins::generate(&root)?);
    files.push(extensions::generate()?);
    files.push(errors::generate(&root)?);

    let mut stale = Vec::new();
    for (path, text) in files {
        if std::fs::read_to_string(root.join(path)).is_ok_and(|old| old == text) {
            continue;
        }
        if check {
            stale.push(path);
        } else {
            std::fs::write(root.join(path), text).map_err(|error| format!("{path}: {error}"))?;
        }
    }
    if stale.is_empty() { Ok(()) } else { Err(format!("stale, generate again: {}", stale.join(", ")).into()) }
}

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    let outcome = match args[..] {
        ["dist"] => dist::run(&workspace_root()),
        ["sdk", ref rest @ ..] => sdk::run(&workspace_root(), rest),
        ["generate", grammar] => generate(Path::new(grammar), false),
        ["generate", grammar, "--check"] | ["generate", "--check", grammar] => generate(Path::new(grammar), true),
        _ => Err(USAGE.into()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
