//! `glasswing validate`, `as` and `dis`: the commands that take modules in place of shaders.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use glasswing_spirv::assembler::{self, Numbering};
use glasswing_spirv::listing::{self, IdStyle};
use glasswing_validate::{Environment, Options};

use super::arguments::Messages;
use super::messages::Printer;
use crate::{modules, output};

#[derive(Args)]
pub struct Validate {
    /// Modules, or folders to search for *.spv; - is standard input
    #[arg(required = true, value_name = "INPUT")]
    paths: Vec<PathBuf>,
    /// vulkan1.0 to vulkan1.4, opengl, or spv1.0 to spv1.6 for SPIR-V's own rules alone [default: vulkan1.4]
    #[arg(long, value_name = "ENV", value_parser = environment)]
    target_env: Option<Environment>,
    /// Refuse what needs an optional device feature that no capability announces, such as the scalar block layout
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    messages: Messages,
}

#[derive(Args)]
pub struct Assemble {
    /// The text; - is standard input
    file: PathBuf,
    /// The module gets the newest version that this takes [default: the text's `; Version:`, or else 1.6]
    #[arg(long, value_name = "ENV", value_parser = environment)]
    target_env: Option<Environment>,
    /// The output file; - is standard output [default: FILE with the suffix .spv]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Disassemble {
    /// The module; - is standard input
    file: PathBuf,
    /// The form of the text
    #[arg(long, default_value = "standard")]
    style: Style,
    /// The output file
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Style {
    /// Assembly with names for ids, which `as` and spirv-as read
    Standard,
    /// The same with numbers for ids
    Numbered,
    /// What glslang -H prints
    Glslang,
}

fn environment(name: &str) -> Result<Environment, &'static str> {
    let found = if name == "opengl" { Some(Environment::OPENGL) } else { Environment::named(name) };
    found.ok_or("the environments are vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, opengl, and spv1.0 to spv1.6")
}

pub fn validate(arguments: &Validate) -> Result<bool, String> {
    let environment = arguments.target_env.unwrap_or(Environment::NEWEST_VULKAN);
    let options = if arguments.strict { Options::new(environment) } else { Options::with_all_features(environment) };
    let (mut printer, mut are_valid) = (Printer::new(&arguments.messages), true);
    for input in &arguments.paths {
        let paths = modules::find(input)?;
        if paths.is_empty() {
            return Err(format!("`{}` holds no *.spv file", input.display()));
        }
        for diagnostic in paths.iter().filter_map(|path| modules::validate_file(path, &options).err()) {
            printer.add(&diagnostic);
            are_valid = false;
        }
    }
    printer.finish().map(|_| are_valid)
}

pub fn assemble(arguments: &Assemble) -> Result<bool, String> {
    let Assemble { file, target_env, output } = arguments;
    let beside = if file.as_os_str() == "-" { file.clone() } else { file.with_extension("spv") };
    if output.is_none() && beside == *file && file.as_os_str() != "-" {
        return Err(format!("the module would replace `{}`; name another file with -o", file.display()));
    }
    let options = assembler::Options { version: target_env.map(|it| it.spirv), numbering: Numbering::Restore };
    modules::assemble_file(file, output.as_ref().unwrap_or(&beside), &options)
}

pub fn disassemble(arguments: &Disassemble) -> Result<(), String> {
    let words = modules::read(&arguments.file)?;
    let text = match arguments.style {
        Style::Standard => listing::listing(&words, &listing::Style { has_id_numbers: true, ..Default::default() }),
        Style::Numbered => listing::assembly(&words, IdStyle::Numbered),
        Style::Glslang => glasswing_compat::listing(&words),
    };
    let text = text.map_err(|error| format!("{}: {error}", arguments.file.display()))?;
    output::write(&arguments.output, text.as_bytes())
}
