//! glasswing's own command line. It exits with 1 if a shader or a file is at fault, and with 2 for bad usage.

mod arguments;
mod batch;
mod check;
mod compile;
mod config;
mod explain;
mod links;
mod lsp;
mod messages;
mod modules;
mod permutations;
mod plan;
mod reflect;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

use self::arguments::{Arguments, Command};
use crate::output;

pub fn run(list: &[OsString]) -> u8 {
    let succeeded = match Arguments::parse_from(list).command {
        Command::Compile(arguments) => compile::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Reflect(arguments) => reflect::run(&arguments),
        Command::Dis(arguments) => modules::disassemble(&arguments).map(|()| true),
        Command::As(arguments) => modules::assemble(&arguments),
        Command::Validate(arguments) => modules::validate(&arguments),
        Command::Explain { code } => explain::run(code.as_deref()).map(|()| true),
        Command::Lsp { .. } => lsp::run(),
        Command::InstallLinks { directory, force } => links::install(&directory, force).map(|()| true),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "glasswing", &mut script);
            output::print(&script).map(|()| true)
        }
    };
    u8::from(!succeeded.unwrap_or_else(|message| {
        output::eprint(&format!("error: {message}\n"));
        false
    }))
}
