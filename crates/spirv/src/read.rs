//! Words as a module.

use smallvec::SmallVec;

use crate::listing::imported_set;
use crate::write::MAGIC;
use crate::{Block, Category, Class, Count, Function, Id, InstId, Kind, Module, Op, Operand, Section, Version};

/// SPIR-V's universal limit on the id bound.
const MAX_BOUND: u32 = 0x40_0000;

/// What is wrong with a binary, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// The position of the word, from 0.
    pub word: usize,
    pub message: String,
}

impl std::fmt::Display for ReadError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "damaged SPIR-V at word {}: {}", self.word, self.message)
    }
}

impl std::error::Error for ReadError {}

fn fail<T>(word: usize, message: impl Into<String>) -> Result<T, ReadError> {
    Err(ReadError { word, message: message.into() })
}

/// The words of a `.spv` file, in either byte order.
pub fn words_from_bytes(bytes: &[u8]) -> Result<Vec<u32>, ReadError> {
    let (words, rest) = bytes.as_chunks::<4>();
    let decode = if words.first() == Some(&MAGIC.to_be_bytes()) { u32::from_be_bytes } else { u32::from_le_bytes };
    let words: Vec<u32> = words.iter().map(|&word| decode(word)).collect();
    check_magic(&words)?;
    if !rest.is_empty() {
        return fail(words.len(), "the file ends inside a word");
    }
    Ok(words)
}

fn check_magic(words: &[u32]) -> Result<(), ReadError> {
    if words.first() == Some(&MAGIC) { Ok(()) } else { fail(0, "the file does not start with SPIR-V's magic number") }
}

/// A run of words that makes one operand of the grammar.
#[derive(Clone, Copy)]
pub struct Field {
    pub kind: Kind,
    pub start: usize,
    pub len: usize,
    /// The grammar has no place for it.
    pub is_surplus: bool,
}

/// Splits the words after an instruction's first into fields. Words that the grammar does not explain are integers.
///
/// An error's position counts from the first of `words`.
pub(crate) fn split(module: &Module, op: Op, words: &[u32], fields: &mut Vec<Field>) -> Result<(), ReadError> {
    fields.clear();
    let mut pending: SmallVec<[(Kind, Count); 16]> = op.entry().iter().flat_map(|e| e.operands().rev()).collect();
    let mut at = 0;
    while at < words.len() {
        let is_surplus = pending.is_empty();
        let (mut kind, count) = pending.pop().unwrap_or((Kind::LiteralInteger, Count::One));
        if count == Count::Any {
            pending.push((kind, count));
        }
        let word = words[at];
        let mut len = 1;
        match kind {
            Kind::PairIdRefIdRef => {
                kind = Kind::IdRef;
                pending.push((Kind::IdRef, Count::One));
            }
            Kind::PairIdRefLiteralInteger => {
                kind = Kind::IdRef;
                pending.push((Kind::LiteralInteger, Count::One));
            }
            // A case of `OpSwitch` is as wide as the selector.
            Kind::PairLiteralIntegerIdRef => {
                kind = Kind::LiteralContextDependentNumber;
                let width = module.operands_of(module.type_of(Id(words[0]))).first();
                len = if width.is_some_and(|width| width.word() > 32) { 2 } else { 1 };
                pending.push((Kind::IdRef, Count::One));
            }
            Kind::LiteralContextDependentNumber => len = words.len() - at,
            Kind::LiteralString => match words[at..].iter().position(|word| word.to_le_bytes().contains(&0)) {
                Some(last) => len = last + 1,
                None => return fail(at, "a string has no end"),
            },
            Kind::LiteralSpecConstantOpInteger => {
                pending.clear();
                pending.extend(Op(word).entry().iter().flat_map(|entry| entry.operands().rev()));
                pending.retain(|(kind, _)| !matches!(*kind, Kind::IdResultType | Kind::IdResult));
            }
            Kind::LiteralExtInstInteger => {
                pending.push((Kind::IdRef, Count::Any));
                // Only the older sets of debug information have operands that are no ids.
                let set = imported_set(module, words[at - 1]);
                let old = set.filter(|&set| matches!(set, Kind::OldDebugInfo | Kind::OpenClDebugInfo));
                pending.extend(old.and_then(|set| set.entry(word)).iter().flat_map(|entry| entry.operands().rev()));
            }
            _ if kind.category() == Category::Values => {
                pending.extend(kind.entry(word).iter().flat_map(|entry| entry.operands().rev()));
            }
            _ if kind.category() == Category::Bits => {
                let set = (0..32).rev().filter_map(|bit| (word >> bit & 1 != 0).then(|| kind.entry(1 << bit))?);
                pending.extend(set.flat_map(|entry| entry.operands().rev()));
            }
            _ => {}
        }
        fields.push(Field { kind, start: at, len, is_surplus });
        at += len;
    }
    if at > words.len() || pending.iter().any(|&(_, count)| count == Count::One) {
        return fail(words.len(), format!("{op:?} lacks an operand"));
    }
    Ok(())
}

/// Reads each instruction into a module without placing it, and shows it to `visit` with its position, its words
/// after the first, and their fields.
pub fn scan(
    words: &[u32],
    mut visit: impl FnMut(&mut Module, InstId, usize, &[u32], &[Field]) -> Result<(), ReadError>,
) -> Result<Module, ReadError> {
    check_magic(words)?;
    let &[_, version, generator, bound, _, ..] = words else {
        return fail(words.len(), "the file ends inside the header");
    };
    if bound > MAX_BOUND {
        return fail(3, format!("the id bound {bound} is above SPIR-V's limit of {MAX_BOUND}"));
    }
    let mut module = Module::new(Version(version));
    module.generator = generator;
    module.defs.resize(bound.max(1) as usize, None);
    let (mut fields, mut operands) = (Vec::new(), Vec::new());
    let mut at = 5;
    while at < words.len() {
        let (op, count) = (Op(words[at] & 0xffff), (words[at] >> 16) as usize);
        if count == 0 {
            return fail(at, "an instruction has a length of 0");
        }
        let Some(rest) = words.get(at + 1..at + count) else {
            return fail(at, format!("{op:?} runs past the end of the file"));
        };
        split(&module, op, rest, &mut fields).or_else(|error| fail(at + 1 + error.word, error.message))?;
        let (mut ty, mut result) = (Id::NONE, Id::NONE);
        operands.clear();
        for field in &fields {
            let word = rest[field.start];
            if field.kind.category() != Category::Id {
                operands.extend(rest[field.start..][..field.len].iter().map(|&word| Operand::Literal(word)));
                continue;
            }
            if word == 0 || word >= bound {
                return fail(at + 1 + field.start, format!("id {word} is not between 1 and the bound, {bound}"));
            }
            match field.kind {
                Kind::IdResultType => ty = Id(word),
                Kind::IdResult => result = Id(word),
                _ => operands.push(Operand::Id(Id(word))),
            }
        }
        let inst = module.create(op, ty, result, &operands);
        visit(&mut module, inst, at, rest, &fields)?;
        at += count;
    }
    Ok(module)
}

fn section_of(op: Op) -> Section {
    match op {
        Op::Capability => Section::Capabilities,
        Op::Extension => Section::Extensions,
        Op::ExtInstImport => Section::Imports,
        Op::MemoryModel | Op::SamplerImageAddressingModeNV => Section::MemoryModel,
        Op::EntryPoint => Section::EntryPoints,
        Op::ExecutionMode | Op::ExecutionModeId => Section::ExecutionModes,
        Op::String => Section::Strings,
        Op::Source | Op::SourceContinued | Op::SourceExtension => Section::Sources,
        Op::Name | Op::MemberName => Section::Names,
        Op::ModuleProcessed => Section::Processes,
        _ if op.entry().is_some_and(|entry| entry.class() == Class::Annotation) => Section::Decorations,
        _ => Section::Globals,
    }
}

impl Module {
    /// Reads a binary. This checks its framing and its ids, not that it is valid.
    pub fn read(words: &[u32]) -> Result<Self, ReadError> {
        let mut open: Option<Function> = None;
        let module = scan(words, |module, inst, at, _, _| {
            let op = module[inst].op;
            match (&mut open, op) {
                (None, Op::Function) => {
                    let before = if module.functions.is_empty() { Section::Globals } else { Section::Trailer };
                    let is_line = |inst: &&InstId| matches!(module[**inst].op, Op::Line | Op::NoLine);
                    let first =
                        module.section(before).len() - module.section(before).iter().rev().take_while(is_line).count();
                    open = Some(Function { lines: module.section_mut(before).split_off(first), ..Function::new(inst) });
                }
                (None, Op::FunctionEnd) => return fail(at, "OpFunctionEnd is outside a function"),
                (None, _) if module.functions.is_empty() => module.section_mut(section_of(op)).push(inst),
                (None, _) => module.section_mut(Section::Trailer).push(inst),
                (Some(_), Op::Function) => return fail(at, "a function starts inside another"),
                (Some(_), Op::FunctionEnd) => module.functions.extend(open.take()),
                (Some(function), Op::Label) => {
                    let label = module[inst].result;
                    module.defs[label.index()] = None;
                    function.blocks.push(Block::new(label));
                }
                (Some(function), _) => match function.blocks.last_mut() {
                    Some(block) => block.insts.push(inst),
                    None => function.params.push(inst),
                },
            }
            Ok(())
        })?;
        if open.is_some() { fail(words.len(), "the file ends inside a function") } else { Ok(module) }
    }
}
