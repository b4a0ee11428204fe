//! What helps to understand a fault: the instruction among its neighbours, and the source line that it came from.

use glasswing_spirv::listing::{Excerpt, excerpt, instruction_starts, string};
use glasswing_spirv::{DebugInfo, Id, Kind, Op};
use rustc_hash::FxHashMap;

use crate::Fault;

/// The neighbours shown on each side.
const RADIUS: usize = 2;
/// A longer instruction is cut short.
const MAX_LINE: usize = 160;
/// A larger module is not read again for a report.
const MAX_WORDS: usize = 1 << 22;

pub struct Report {
    /// The fault's message, with ids named as in the listing.
    pub message: String,
    /// Some lines of assembly. The one at fault starts with `>`. It is empty if no instruction is.
    pub listing: String,
    pub source: Option<SourceLine>,
}

/// A place that the module's line information gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: String,
    pub line: u32,
    /// The whole file, if the module holds it.
    pub text: Option<String>,
}

impl Report {
    /// Explains a fault that was found in `words`.
    pub fn new(words: &[u32], fault: &Fault) -> Self {
        let Some(at) = fault.word().filter(|_| words.len() <= MAX_WORDS) else {
            return Self { message: fault.message().to_owned(), listing: String::new(), source: None };
        };
        let excerpt = excerpt(words, at, RADIUS);
        let message = with_names(fault.message(), &excerpt);
        let unreadable = format!("(the instruction at word {at})");
        let line = |mark: &str, text: &String| {
            let end = text
                .char_indices()
                .take_while(|&(_, c)| c != '\n')
                .nth(MAX_LINE)
                .map(|(end, _)| end)
                .or(text.find('\n'));
            end.map_or_else(|| format!("{mark} {text}\n"), |end| format!("{mark} {} ...\n", &text[..end]))
        };
        let mut listing: String = excerpt.before.iter().map(|text| line(" ", text)).collect();
        listing += &line(">", excerpt.instruction.as_ref().unwrap_or(&unreadable));
        listing.extend(excerpt.after.iter().map(|text| line(" ", text)));
        Self { message, listing, source: Lines::up_to(words, at).place() }
    }
}

fn with_names(message: &str, excerpt: &Excerpt) -> String {
    let mut pieces = message.split('%');
    let mut named = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (digits, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
        named.extend(["%", &digits.parse().map_or_else(|_| digits.to_owned(), |id| excerpt.name_of(Id(id))), rest]);
    }
    named
}

/// The line information of a module, up to one instruction.
#[derive(Default)]
struct Lines<'a> {
    strings: FxHashMap<u32, &'a [u32]>,
    constants: FxHashMap<u32, u32>,
    debug_set: Option<u32>,
    /// The name of the file of each `DebugSource`.
    debug_sources: FxHashMap<u32, u32>,
    /// Each piece of source text, with the name of its file.
    texts: Vec<(u32, &'a [u32])>,
    /// The name of the current file, and the current line.
    current: Option<(u32, u32)>,
}

impl<'a> Lines<'a> {
    fn up_to(words: &'a [u32], at: usize) -> Self {
        let mut lines = Self::default();
        for start in instruction_starts(words).take_while(|&start| start < at) {
            let operands = words.get(start + 1..start + (words[start] >> 16) as usize).unwrap_or_default();
            lines.read(Op(words[start] & 0xffff), operands);
        }
        lines
    }

    fn read(&mut self, op: Op, operands: &'a [u32]) {
        match (op, operands) {
            (Op::String, &[id, ref text @ ..]) => _ = self.strings.insert(id, text),
            (Op::Constant, &[_, id, value]) => _ = self.constants.insert(id, value),
            (Op::Source, &[_, _, file, ref text @ ..]) => self.texts.push((file, text)),
            (Op::SourceContinued, text) => self.continue_text(text),
            (Op::Line, &[file, line, _]) => self.current = Some((file, line)),
            (Op::NoLine | Op::FunctionEnd, _) => self.current = None,
            (Op::ExtInstImport, &[id, ref name @ ..]) if Kind::of_import(&string(name)) == Some(Kind::DebugInfo) => {
                self.debug_set = Some(id);
            }
            (Op::ExtInst, &[_, id, set, number, ref rest @ ..]) if Some(set) == self.debug_set => {
                self.read_debug(id, DebugInfo(number), rest);
            }
            _ => {}
        }
    }

    fn read_debug(&mut self, id: u32, instruction: DebugInfo, operands: &[u32]) {
        let text = |id: &u32| self.strings.get(id).copied();
        match (instruction, operands) {
            (DebugInfo::DebugSource, &[file, ref rest @ ..]) => {
                self.texts.extend(rest.first().and_then(text).map(|text| (file, text)));
                self.debug_sources.insert(id, file);
            }
            (DebugInfo::DebugSourceContinued, [more]) => self.continue_text(text(more).unwrap_or_default()),
            (DebugInfo::DebugLine, [source, line, ..]) => {
                self.current = self.debug_sources.get(source).copied().zip(self.constants.get(line).copied());
            }
            (DebugInfo::DebugNoLine, _) => self.current = None,
            _ => {}
        }
    }

    fn continue_text(&mut self, text: &'a [u32]) {
        self.texts.extend(self.texts.last().map(|&(file, _)| (file, text)));
    }

    fn place(&self) -> Option<SourceLine> {
        let (file, line) = self.current?;
        // One string can be named over and over.
        let mut budget = MAX_WORDS;
        let pieces = self.texts.iter().filter(|&&(owner, _)| owner == file).map_while(|&(_, text)| {
            budget = budget.checked_sub(text.len())?;
            Some(string(text))
        });
        let text = Some(pieces.collect::<String>()).filter(|text| !text.is_empty());
        Some(SourceLine { file: string(self.strings.get(&file)?), line, text })
    }
}
