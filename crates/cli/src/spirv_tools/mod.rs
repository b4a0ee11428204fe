//! The command lines of spirv-val, spirv-as and spirv-dis. Each exits with 0 for yes and with 1 for no.

pub mod assemble;
pub mod disassemble;
pub mod validate;

use std::ffi::OsString;
use std::path::PathBuf;

use glasswing_validate::Environment;

use crate::output;
use glasswing_compat::flags::{CommandLine, Words};

const VERSION: &str = concat!("SPIRV-Tools 2026.4 (glasswing ", env!("CARGO_PKG_VERSION"), ")\nTarget: SPIR-V 1.6\n");

#[derive(Clone, Copy)]
enum Query {
    Help,
    Version,
}

/// The arguments of one of the tools, which has its own in `own`.
#[derive(Default)]
struct Arguments<T> {
    query: Option<Query>,
    input: Option<PathBuf>,
    output: Option<PathBuf>,
    own: T,
}

/// Reads the arguments, and answers a query or does the tool's work. `work` gives whether the answer is yes.
fn run<T: Default>(
    list: &[OsString],
    flags: &CommandLine<Arguments<T>>,
    work: fn(PathBuf, Arguments<T>) -> Result<bool, String>,
) -> u8 {
    let succeeded = parse(list, flags).and_then(|mut arguments| match arguments.query {
        Some(Query::Help) => output::print(flags.help().as_bytes()).map(|()| true),
        Some(Query::Version) => output::print(VERSION.as_bytes()).map(|()| true),
        None => work(arguments.input.take().unwrap_or("-".into()), arguments),
    });
    u8::from(!succeeded.unwrap_or_else(|message| {
        output::eprint(&format!("error: {message}\n"));
        false
    }))
}

fn parse<T: Default>(list: &[OsString], flags: &CommandLine<Arguments<T>>) -> Result<Arguments<T>, String> {
    let (mut arguments, mut words) = (Arguments::default(), Words::new(list));
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        if text.starts_with('-') && text != "-" {
            let unknown = || format!("unknown option `{}`; --help lists them", glasswing_driver::printable(&text));
            flags.find(&text).ok_or_else(unknown)?.apply(&mut arguments, &mut words)?;
        } else if arguments.input.replace(word.into()).is_some() {
            return Err("more than one input file is given".into());
        }
    }
    Ok(arguments)
}

fn read_environment(words: &mut Words<'_>) -> Result<Environment, String> {
    if words.peek().is_some_and(|name| name.to_string_lossy().starts_with("opencl")) {
        return Err("OpenCL is not supported, only shaders".into());
    }
    words.choice(Environment::NAMED)
}
