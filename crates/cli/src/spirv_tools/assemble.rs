//! spirv-as's command line.

use std::ffi::OsString;

use glasswing_spirv::assembler::{Numbering, Options};

use super::{Query, read_environment};
use crate::modules;
use glasswing_compat::flags::Value::{Attached, Next};
use glasswing_compat::flags::{CommandLine, Flag, Section, switch, valued};

type Arguments = super::Arguments<Options>;

const FLAGS: CommandLine<Arguments> = CommandLine {
    introduction: "Usage: spirv-as [options] [file]

This is glasswing, answering to spirv-as's command line. Without a file, or with -, the text is standard input.",
    sections: &[Section { title: "Options", flags: OPTIONS }],
    long_flags_ignore_case: false,
};

#[rustfmt::skip]
const OPTIONS: &[Flag<Arguments>] = &[
    valued(&["-o"], Next("FILE"), "the module's name; - is standard output, and the default is out.spv",
        |args, words| words.path().map(|path| args.output = Some(path))),
    valued(&["--target-env"], Next("ENV"),
        "the module gets the newest version that ENV takes; the default is the text's `; Version:`, or else 1.6",
        |args, words| read_environment(words).map(|environment| args.own.version = Some(environment.spirv))),
    valued(&["--target-env="], Attached("ENV"), "the same",
        |args, words| read_environment(words).map(|environment| args.own.version = Some(environment.spirv))),
    switch(&["--preserve-numeric-ids"], "%12 keeps its number, and names fill the gaps",
        |args| args.own.numbering = Numbering::KeepNumbers),
    switch(&["--version"], "print the version",
        |args| args.query = Some(Query::Version)),
    switch(&["-h", "--help"], "print this text",
        |args| args.query = Some(Query::Help)),
];

pub fn run(list: &[OsString]) -> u8 {
    super::run(list, &FLAGS, |input, arguments| {
        modules::assemble_file(&input, &arguments.output.unwrap_or("out.spv".into()), &arguments.own)
    })
}
