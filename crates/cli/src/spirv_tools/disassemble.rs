//! spirv-dis's command line.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;

use glasswing_spirv::listing::{IdStyle, Style, listing};

use super::Query;
use crate::{modules, output};
use glasswing_compat::flags::Value::{self, Next};
use glasswing_compat::flags::{CommandLine, Flag, Section, ignored, switch, valued};

#[derive(Default)]
struct Choices {
    style: Style,
    has_colours: Option<bool>,
}

type Arguments = super::Arguments<Choices>;

const FLAGS: CommandLine<Arguments> = CommandLine {
    introduction: "Usage: spirv-dis [options] [file]

This is glasswing, answering to spirv-dis's command line. Without a file, or with -, the module is standard input.",
    sections: &[Section { title: "Options", flags: OPTIONS }],
    long_flags_ignore_case: false,
};

#[rustfmt::skip]
const OPTIONS: &[Flag<Arguments>] = &[
    valued(&["-o"], Next("FILE"), "the text's name; the default is -, standard output",
        |args, words| words.path().map(|path| args.output = Some(path))),
    switch(&["--raw-id"], "ids by number, not by name",
        |args| args.own.style.ids = IdStyle::Numbered),
    switch(&["--no-header"], "no comments at the top",
        |args| args.own.style.lacks_header = true),
    switch(&["--no-indent"], "no spaces to line up the opcodes",
        |args| args.own.style.lacks_indent = true),
    switch(&["--nested-indent"], "indent blocks by their depth in the control flow",
        |args| args.own.style.nests_blocks = true),
    switch(&["--reorder-blocks"], "list blocks in the order of the control flow",
        |args| args.own.style.reorders_blocks = true),
    switch(&["--offsets"], "give each instruction's offset in bytes",
        |args| args.own.style.has_offsets = true),
    switch(&["--comment"], "add headings, and each id's decorations",
        |args| args.own.style.has_comments = true),
    switch(&["--color"], "colours, which are the default on a terminal",
        |args| args.own.has_colours = Some(true)),
    switch(&["--no-color"], "no colours",
        |args| args.own.has_colours = Some(false)),
    ignored(&["--handle-unknown-opcodes"], Value::None, "an unknown opcode is always listed, as OpUnknown"),
    switch(&["--version"], "print the version",
        |args| args.query = Some(Query::Version)),
    switch(&["-h", "--help"], "print this text",
        |args| args.query = Some(Query::Help)),
];

pub fn run(list: &[OsString]) -> u8 {
    super::run(list, &FLAGS, |input, arguments| {
        let path = arguments.output.unwrap_or("-".into());
        let is_terminal = || path == Path::new("-") && std::io::stdout().is_terminal();
        let has_colours = arguments.own.has_colours.unwrap_or_else(is_terminal);
        let style = Style { follows_spirv_dis: true, has_colours, ..arguments.own.style };
        let text = listing(&modules::read(&input)?, &style).map_err(|error| format!("{}: {error}", input.display()))?;
        output::write(&path, text.as_bytes()).map(|()| true)
    })
}
