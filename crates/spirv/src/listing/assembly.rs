//! Standard assembly, which the assembler and `spirv-as` read back to the same module.

use std::fmt::Write;

use super::comments::{self, Commentary};
use super::names::Names;
use super::nesting;
use super::operands::{Colour, Speller};
use crate::numbers::Digits;
use crate::read::{Field, scan};
use crate::{Id, Inst, Kind, Op, ReadError};

/// The column at which opcodes start.
const INDENT: usize = 15;

/// How the assembly spells ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum IdStyle {
    /// By debug name, type or value where there is one: `%main`, `%v4float`, `%int_1`.
    #[default]
    Named,
    /// By number, so that `spirv-as --preserve-numeric-ids` gives the very same words.
    Numbered,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub ids: IdStyle,
    /// Names, floats and the generator are spelt as by spirv-dis.
    pub follows_spirv_dis: bool,
    /// Comments at the end give the number of each named id, so that the assembler can restore it.
    pub has_id_numbers: bool,
    pub lacks_header: bool,
    pub lacks_indent: bool,
    pub has_colours: bool,
    pub has_offsets: bool,
    pub has_comments: bool,
    pub nests_blocks: bool,
    pub reorders_blocks: bool,
}

pub(super) struct Line {
    /// The position of the instruction's first word.
    pub at: usize,
    pub op: Op,
    pub result: Id,
    /// The opcode and the operands.
    pub text: String,
    /// The blocks that a branch or a merge names.
    pub labels: Vec<Id>,
    pub depth: usize,
}

/// Lists a binary module as standard SPIR-V assembly.
pub fn assembly(words: &[u32], ids: IdStyle) -> Result<String, ReadError> {
    listing(words, &Style { ids, ..Style::default() })
}

pub fn listing(words: &[u32], style: &Style) -> Result<String, ReadError> {
    let digits = if style.follows_spirv_dis { Digits::Fixed } else { Digits::Shortest };
    let names = learn_names(words, style, digits)?;
    let mut writer = Writer { out: String::new(), names: &names, style, words, commentary: Commentary::default() };
    if !style.lacks_header {
        comments::header(&mut writer.out, words, style.follows_spirv_dis);
    }
    let mut held = Vec::new();
    // As in the assembler, a literal's type is known only from what comes before it.
    scan(words, |module, inst, at, rest, fields| {
        let speller = Speller { module, names: &names, digits, has_colours: style.has_colours };
        let line = Line::new(&speller, module[inst], at, rest, fields);
        if style.nests_blocks || style.reorders_blocks {
            held.push(line)
        } else {
            writer.line(&line)
        }
        Ok(())
    })?;
    nesting::arrange(&mut held, style.reorders_blocks).into_iter().for_each(|index| writer.line(&held[index]));
    if style.has_id_numbers {
        comments::id_numbers(&mut writer.out, &names);
    }
    Ok(writer.out)
}

fn learn_names(words: &[u32], style: &Style, digits: Digits) -> Result<Names, ReadError> {
    let mut names = Names::new(style.follows_spirv_dis);
    scan(words, |module, inst, _, _, _| {
        if style.ids == IdStyle::Named {
            names.learn(module, inst, digits);
        }
        Ok(())
    })?;
    Ok(names)
}

impl Line {
    fn new(speller: &Speller, inst: Inst, at: usize, words: &[u32], fields: &[Field]) -> Self {
        let mut text = match inst.op.entry() {
            Some(entry) => entry.name().to_owned(),
            None => format!("OpUnknown({}, {})", inst.op.0, words.len() + 1),
        };
        if inst.op.entry().is_some() {
            speller.operands(&mut text, inst, words, fields);
        } else {
            words.iter().for_each(|word| _ = write!(text, " {word}"));
        }
        let ids = fields.iter().filter(|field| field.kind == Kind::IdRef).map(|field| Id(words[field.start]));
        let labels = match inst.op {
            Op::Branch | Op::LoopMerge | Op::SelectionMerge => ids.collect(),
            Op::BranchConditional | Op::Switch => ids.skip(1).collect(),
            _ => Vec::new(),
        };
        Self { at, op: inst.op, result: inst.result, text, labels, depth: 0 }
    }
}

struct Writer<'a> {
    out: String,
    names: &'a Names,
    style: &'a Style,
    words: &'a [u32],
    commentary: Commentary,
}

impl Writer<'_> {
    fn line(&mut self, line: &Line) {
        let (style, names) = (self.style, self.names);
        let indent = if style.lacks_indent { 0 } else { INDENT };
        if let Some(heading) = style.has_comments.then(|| self.commentary.heading(line, names)).flatten() {
            let gap = if style.nests_blocks && line.op == Op::Function { "\n\n" } else { "\n" };
            let _ = writeln!(self.out, "{gap}{:indent$}; {heading}", "");
        }
        if style.nests_blocks && line.op == Op::Label {
            self.out.push('\n');
        }
        let start = self.out.len();
        if line.result.is_some() {
            let name = format!("%{}", names.of(line.result));
            Colour::Result.paint(&mut self.out, style.has_colours, &format!("{name:>0$}", indent.saturating_sub(3)));
            self.out += " = ";
        }
        let padding =
            if line.result.is_some() { 0 } else { indent } + if style.nests_blocks { 2 * line.depth } else { 0 };
        let _ = write!(self.out, "{:padding$}{}", "", line.text);
        let offset = style.has_offsets.then(|| format!("{:#010x}", line.at * 4));
        let remark = style.has_comments.then(|| self.commentary.remark(line, self.words)).flatten();
        self.commentary.finish_line(&mut self.out, start, &offset.into_iter().chain(remark).collect::<Vec<_>>());
    }
}

/// One instruction among its neighbours, for a message.
pub struct Excerpt {
    pub before: Vec<String>,
    /// `None` if it is too damaged to list.
    pub instruction: Option<String>,
    pub after: Vec<String>,
    names: Names,
}

impl Excerpt {
    /// The id as the lines spell it, without its `%`.
    pub fn name_of(&self, id: Id) -> String {
        self.names.of(id)
    }
}

/// The instruction at word `at`, with up to `radius` others on each side. The module may be damaged anywhere.
pub fn excerpt(words: &[u32], at: usize, radius: usize) -> Excerpt {
    let mut names = Names::new(false);
    // An error only ends the excerpt early.
    let _ = scan(words, |module, inst, _, _, _| {
        names.learn(module, inst, Digits::Shortest);
        Ok(())
    });
    let first = instruction_starts(words).take_while(|&start| start < at).count().saturating_sub(radius);
    let (mut before, mut instruction, mut after) = (Vec::new(), None, Vec::new());
    let _ = scan(words, |module, inst, start, rest, fields| {
        if module.inst_count() <= first {
            return Ok(());
        }
        let speller = Speller { module, names: &names, digits: Digits::Shortest, has_colours: false };
        let line = Line::new(&speller, module[inst], start, rest, fields);
        let text =
            if line.result.is_some() { format!("%{} = {}", names.of(line.result), line.text) } else { line.text };
        match start.cmp(&at) {
            std::cmp::Ordering::Less => before.push(text),
            std::cmp::Ordering::Equal => instruction = Some(text),
            std::cmp::Ordering::Greater if after.len() < radius => after.push(text),
            std::cmp::Ordering::Greater => return Err(ReadError { word: start, message: String::new() }),
        }
        Ok(())
    });
    Excerpt { before, instruction, after, names }
}

/// The position of each instruction, as far as their lengths lead.
pub fn instruction_starts(words: &[u32]) -> impl Iterator<Item = usize> {
    let next = |&at: &usize| {
        words.get(at).map(|word| (word >> 16) as usize).filter(|&length| length > 0).map(|length| at + length)
    };
    std::iter::successors(Some(5), next).take_while(|&at| at < words.len())
}
