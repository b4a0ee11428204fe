//! Assembly text as words. It takes the syntax of `spirv-as`, and checks that syntax alone.

mod ids;
mod operands;
mod tokens;

use std::ops::Range;

use rustc_hash::FxHashMap;

use self::ids::{Header, Ids};
use self::tokens::{Token, Tokens};
use crate::numbers::NumberType;
use crate::{Count, Entry, Kind, MAGIC, Op, Version};

/// The most text that is assembled. It bounds the time and the memory.
const MAX_TEXT: usize = 1 << 26;
const MAX_INSTRUCTION_WORDS: usize = 0xffff;

/// How ids get their numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbering {
    /// From 1, in the order in which they first appear.
    #[default]
    Fresh,
    /// `%12` keeps its number, and names fill the gaps.
    KeepNumbers,
    /// So do names, and the header its words, where the comments of a listing give them.
    Restore,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// `None` for the one in the text's `; Version:` comment, or else the newest.
    pub version: Option<Version>,
    pub numbering: Numbering,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// In bytes of the text.
    pub range: Range<usize>,
    pub message: String,
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

fn fail<T>(token: Token<'_>, message: impl Into<String>) -> Result<T, Error> {
    Err(Error { range: token.range(), message: message.into() })
}

pub fn assemble(text: &str, options: &Options) -> Result<Vec<u32>, Error> {
    if text.len() > MAX_TEXT {
        return Err(Error { range: 0..0, message: format!("the text is longer than the limit of {MAX_TEXT} bytes") });
    }
    let header = Header(text);
    let version = options.version.or(header.version()).unwrap_or(Version::V1_6);
    let mut assembler = Assembler::new(text, vec![MAGIC, version.0, 0, 0, 0]);
    if options.numbering != Numbering::Fresh {
        assembler.ids.keep_numbers(text);
    }
    if options.numbering == Numbering::Restore {
        assembler.ids.restore_names(text);
        let stated = [header.generator(), header.number("Bound"), header.number("Schema")];
        assembler.words[2..].copy_from_slice(&stated.map(Option::unwrap_or_default));
    }
    while let Some(first) = assembler.tokens.next() {
        assembler.instruction(first)?;
    }
    assembler.words[3] = assembler.words[3].max(assembler.ids.bound());
    Ok(assembler.words)
}

struct Assembler<'a> {
    tokens: Tokens<'a>,
    words: Vec<u32>,
    ids: Ids<'a>,
    /// The operands that the current instruction still expects, the next one last.
    pending: Vec<(Kind, Count)>,
    /// Each numeric type, and each value of one: literals follow them.
    number_types: FxHashMap<u32, NumberType>,
    /// The grammar of each imported set, if we have it.
    imports: FxHashMap<u32, Option<Kind>>,
    /// The names of each kind of operand, gathered when the text first uses that kind.
    spellings: FxHashMap<Kind, FxHashMap<&'static str, Entry>>,
}

impl<'a> Assembler<'a> {
    fn new(text: &'a str, words: Vec<u32>) -> Self {
        Self {
            tokens: Tokens::new(text),
            words,
            ids: Ids::default(),
            pending: Vec::new(),
            number_types: FxHashMap::default(),
            imports: FxHashMap::default(),
            spellings: FxHashMap::default(),
        }
    }

    fn look_up(&mut self, kind: Kind, name: &str) -> Option<Entry> {
        self.spellings.entry(kind).or_insert_with(|| kind.spellings().collect()).get(name).copied()
    }

    fn instruction(&mut self, first: Token<'a>) -> Result<(), Error> {
        if first.text.starts_with('!') {
            self.raw_word(first)?;
            return self.raw_words();
        }
        let (result, opcode) =
            if first.text.starts_with('%') { (Some(first), self.opcode_after(first)?) } else { (None, first) };
        if opcode.text.starts_with("OpUnknown(") {
            return self.unknown_instruction(result, opcode);
        }
        let Some(entry) = self.look_up(Kind::Op, opcode.text) else {
            return fail(
                opcode,
                if opcode.is_opcode() { "there is no such opcode" } else { "expected an opcode, or `%id =`" },
            );
        };
        match (result, entry.outline().has_result) {
            (Some(result), false) => return fail(result, format!("{} has no result", entry.name())),
            (None, true) => {
                return fail(opcode, format!("{} has a result, so `%id =` must come before it", entry.name()));
            }
            _ => {}
        }
        let start = self.words.len();
        self.words.push(entry.value());
        self.operands(entry, opcode, result, start)?;
        let length = self.words.len() - start;
        if length > MAX_INSTRUCTION_WORDS {
            return fail(
                opcode,
                format!("this takes {length} words, but SPIR-V allows {MAX_INSTRUCTION_WORDS} in one instruction"),
            );
        }
        self.words[start] |= (length as u32) << 16;
        self.remember(entry, start);
        Ok(())
    }

    fn opcode_after(&mut self, result: Token<'a>) -> Result<Token<'a>, Error> {
        match (self.tokens.next(), self.tokens.next()) {
            (Some(sign), Some(opcode)) if sign.text == "=" => Ok(opcode),
            (Some(sign), None) if sign.text == "=" => fail(sign, "expected an opcode after `=`"),
            _ if result.starts_line => fail(result, "expected ` = ` after this id"),
            _ => fail(result, "the instruction takes no more operands"),
        }
    }

    /// `OpUnknown(opcode, length)`, and then that many words less one.
    fn unknown_instruction(&mut self, result: Option<Token<'a>>, first: Token<'a>) -> Result<(), Error> {
        let mut head = first.text.to_owned();
        if !head.ends_with(')') {
            head.extend(self.tokens.next().map(|token| token.text));
        }
        let numbers = head["OpUnknown(".len()..].strip_suffix(')').and_then(|inside| inside.split_once(','));
        let numbers = numbers.and_then(|(opcode, length)| opcode.parse::<u16>().ok().zip(length.parse::<u16>().ok()));
        let (Some((opcode, length @ 1..)), None) = (numbers, result) else {
            return fail(first, "expected `OpUnknown(opcode, length)`, with any result among its operands");
        };
        let end = self.words.len() + usize::from(length);
        self.words.push(u32::from(length) << 16 | u32::from(opcode));
        while self.words.len() < end && !self.tokens.is_at_instruction() {
            self.tokens.next().map_or(Ok(()), |token| self.raw_word(token))?;
        }
        if self.words.len() == end {
            Ok(())
        } else {
            fail(first, format!("the operands do not make up {length} words"))
        }
    }

    /// Notes what later literals and extended instructions depend on.
    fn remember(&mut self, entry: Entry, start: usize) {
        let words = &self.words[start + 1..];
        match (Op(entry.value()), words) {
            (op @ (Op::TypeInt | Op::TypeFloat), &[result, width, ref rest @ ..]) => {
                self.number_types
                    .extend(NumberType::declared_by(op, width, rest.first().copied()).map(|ty| (result, ty)));
            }
            (Op::ExtInstImport, &[result, ref name @ ..]) => {
                self.imports.insert(result, Kind::of_import(&crate::listing::string(name)));
            }
            (_, &[ty, result, ..]) if entry.outline().has_type => {
                let known = self.number_types.get(&ty).copied();
                self.number_types.extend(known.map(|ty| (result, ty)));
            }
            _ => {}
        }
    }
}
