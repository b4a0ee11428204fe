//! The text of one instruction's operands.

use std::fmt::Write;

use super::names::Names;
use super::{bits, imported_set, string};
use crate::numbers::{Digits, NumberType};
use crate::read::Field;
use crate::{Category, Entry, Id, Inst, Kind, Module, Op};

/// A terminal's codes for colours.
#[derive(Clone, Copy)]
pub(super) enum Colour {
    Plain = 0,
    Number = 31,
    Text = 32,
    Id = 33,
    Result = 34,
}

impl Colour {
    pub fn paint(self, out: &mut String, has_colours: bool, text: &str) {
        if has_colours && !matches!(self, Colour::Plain) {
            let _ = write!(out, "\x1b[{}m{text}\x1b[0m", self as u8);
        } else {
            out.push_str(text);
        }
    }
}

pub(super) struct Speller<'a> {
    pub module: &'a Module,
    pub names: &'a Names,
    pub digits: Digits,
    pub has_colours: bool,
}

impl Speller<'_> {
    /// Writes each field after a space. What has no spelling is a raw word: `!7`.
    pub fn operands(&self, out: &mut String, inst: Inst, words: &[u32], fields: &[Field]) {
        // After one raw word, `spirv-as` takes no more names of enumerants.
        let mut is_raw = false;
        for field in fields.iter().filter(|field| field.kind != Kind::IdResult) {
            let (text, colour) = match field.kind.category() {
                Category::Id => (Some(format!("%{}", self.names.of(Id(words[field.start])))), Colour::Id),
                _ if is_raw || field.is_surplus => (None, Colour::Plain),
                Category::Values | Category::Bits => (enumerant(field.kind, words[field.start]), Colour::Plain),
                _ if field.kind == Kind::LiteralString => (quoted(&words[field.start..][..field.len]), Colour::Text),
                _ => (self.literal(inst, words, field), Colour::Number),
            };
            is_raw |= text.is_none();
            match text {
                Some(text) => {
                    out.push(' ');
                    colour.paint(out, self.has_colours, &text);
                }
                None => words[field.start..][..field.len].iter().for_each(|word| _ = write!(out, " !{word}")),
            }
        }
    }

    fn literal(&self, inst: Inst, words: &[u32], field: &Field) -> Option<String> {
        let (word, own) = (words[field.start], &words[field.start..][..field.len]);
        match field.kind {
            Kind::LiteralExtInstInteger => {
                let (import, operands) = (words[field.start - 1], words.len() - field.start - 1);
                // `spirv-as` has no names for `NonSemantic.DebugBreak`.
                let set = imported_set(self.module, import).filter(|&set| set != Kind::DebugBreak);
                let fits = |entry: &Entry| set != Some(Kind::Glsl) || entry.operands().count() == operands;
                let name = set.and_then(|set| set.entry(word)).filter(fits).map(Entry::name);
                (self.module.op_of(Id(import)) == Op::ExtInstImport)
                    .then(|| name.map_or_else(|| word.to_string(), String::from))
            }
            Kind::LiteralSpecConstantOpInteger => Op(word).entry().map(|entry| entry.name()[2..].into()),
            Kind::LiteralContextDependentNumber => {
                let ty = if inst.op == Op::Switch { self.module.type_of(Id(words[0])) } else { inst.ty };
                number_type(self.module, ty)?.spell(own, self.digits)
            }
            Kind::LiteralFloat => NumberType::SINGLE.spell(own, self.digits),
            _ => Some(word.to_string()),
        }
    }
}

pub(super) fn number_type(module: &Module, ty: Id) -> Option<NumberType> {
    let operands = module.operands_of(ty);
    NumberType::declared_by(module.op_of(ty), operands.first()?.word(), operands.get(1).map(|operand| operand.word()))
}

fn enumerant(kind: Kind, word: u32) -> Option<String> {
    let name = |value| kind.entry(value).map(|entry| entry.name());
    if kind.category() == Category::Values || word == 0 {
        return name(word).map(String::from);
    }
    bits(word).map(name).collect::<Option<Vec<_>>>().map(|all| all.join("|"))
}

/// A string in quotes, unless text cannot hold its bytes.
fn quoted(words: &[u32]) -> Option<String> {
    let text = string(words);
    let is_exact = crate::encode_string(&text).map(|operand| operand.word()).eq(words.iter().copied());
    is_exact.then(|| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")))
}
