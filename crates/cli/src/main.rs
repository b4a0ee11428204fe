//! The `glasswing` program. It also answers to the command lines of other compilers.
//!
//! Each command line is a folder: `native` is our own, and the others are tables of [`glasswing_compat::flags`] that fill the driver's
//! settings. Every file is written through [`output`], so a failure or a signal never leaves a part of one.
//! Start reading at [`TOOLS`].
#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

mod dxc;
mod formats;
mod glslang;
mod glslc;
mod interrupt;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod memory;
mod modules;
mod native;
mod output;
mod spirv_tools;
#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
mod start;

use std::ffi::{OsStr, OsString};
use std::path::Path;

/// A command line, which takes its arguments and gives an exit code.
type Tool = fn(&[OsString]) -> u8;

/// The names under which the program is another tool: as its own name, or as its first argument.
const TOOLS: &[(&str, Tool)] = &[
    ("glslang", glslang::run),
    ("glslangValidator", glslang::run),
    ("glslc", glslc::run),
    ("dxc", dxc::run),
    ("spirv-val", spirv_tools::validate::run),
    ("spirv-as", spirv_tools::assemble::run),
    ("spirv-dis", spirv_tools::disassemble::run),
];

#[cfg(not(all(target_os = "linux", target_env = "gnu", not(test))))]
fn main() -> std::process::ExitCode {
    run().into()
}

fn run() -> u8 {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    memory::prefer_huge_pages();
    let arguments: Vec<OsString> = std::env::args_os().collect();
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if arguments.get(1).is_none_or(|command| command != "lsp") {
        memory::keep_small_blocks();
    }
    run_tool(&arguments)
}

/// Windows and macOS start `dxc` for `DXC` too.
fn is_called(name: &OsStr, tool: &str) -> bool {
    if cfg!(any(windows, target_os = "macos")) { name.eq_ignore_ascii_case(tool) } else { name == tool }
}

fn run_tool(arguments: &[OsString]) -> u8 {
    let tool = |name: Option<&OsStr>| TOOLS.iter().find(|tool| name.is_some_and(|name| is_called(name, tool.0)));
    let own_name = arguments.first().and_then(|path| Path::new(path).file_stem());
    match (tool(own_name), tool(arguments.get(1).map(OsString::as_os_str))) {
        (Some((_, run)), _) => run(&arguments[1..]),
        (None, Some((_, run))) => run(&arguments[2..]),
        (None, None) => native::run(arguments),
    }
}
