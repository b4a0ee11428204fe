//! Standard assembly, which `spirv-as` reads back to the same module.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{MAX_NAME, bits, imported_set, string};
use crate::read::{Field, scan};
use crate::{Category, FPEncoding, Id, Inst, InstId, Kind, Module, Op, ReadError};

/// How the assembly spells ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdStyle {
    /// By debug name, type or value where there is one: `%main`, `%v4float`, `%int_1`.
    Named,
    /// By number, so that `spirv-as --preserve-numeric-ids` gives the very same words.
    Numbered,
}

/// Lists a binary module as standard SPIR-V assembly.
pub fn assembly(words: &[u32], style: IdStyle) -> Result<String, ReadError> {
    let mut names = Names::default();
    let module = scan(words, |module, inst, _, _, _| {
        if style == IdStyle::Named {
            names.learn(module, inst);
        }
        Ok(())
    })?;
    let (version, generator) = (module.version, module.generator);
    let mut out = format!("; SPIR-V\n; Version: {}.{}\n", version.major(), version.minor());
    let _ = writeln!(
        out,
        "; Generator: {}; {}\n; Bound: {}\n; Schema: {}",
        generator >> 16,
        generator & 0xffff,
        words[3],
        words[4]
    );
    scan(words, |_, inst, at, rest, fields| {
        if module[inst].op.entry().is_some() {
            instruction(&mut out, &module, &names, module[inst], rest, fields);
        } else {
            let _ = write!(out, "{:14}", "");
            words[at..=at + rest.len()].iter().for_each(|word| _ = write!(out, " !{word}"));
        }
        out.push('\n');
        Ok(())
    })?;
    Ok(out)
}

fn instruction(out: &mut String, module: &Module, names: &Names, inst: Inst, words: &[u32], fields: &[Field]) {
    let result = if inst.result.is_some() { format!("%{} =", names.of(inst.result)) } else { String::new() };
    let _ = write!(out, "{result:>14} {:?}", inst.op);
    // After one raw word, `spirv-as` takes no more names of enumerants.
    let mut raw = false;
    for field in fields.iter().filter(|field| field.kind != Kind::IdResult) {
        let (kind, word) = (field.kind, words[field.start]);
        let own = &words[field.start..][..field.len];
        let name = |kind: Kind, value| kind.entry(value).map(|entry| entry.name());
        let text = match kind.category() {
            Category::Id => Some(format!("%{}", names.of(Id(word)))),
            _ if raw => None,
            Category::Values => name(kind, word).map(String::from),
            Category::Bits if word == 0 => name(kind, 0).map(String::from),
            Category::Bits => {
                bits(word).map(|bit| name(kind, bit)).collect::<Option<Vec<_>>>().map(|all| all.join("|"))
            }
            _ => match kind {
                Kind::LiteralString => quoted(own),
                Kind::LiteralExtInstInteger => {
                    // `spirv-as` has no names for `NonSemantic.DebugBreak`.
                    let set = imported_set(module, words[field.start - 1]).filter(|&set| set != Kind::DebugBreak);
                    let known = set.and_then(|set| name(set, word));
                    Some(known.map_or_else(|| word.to_string(), String::from))
                }
                Kind::LiteralSpecConstantOpInteger => name(Kind::Op, word).map(|name| name[2..].into()),
                Kind::LiteralContextDependentNumber if inst.op == Op::Switch => {
                    number(module, module.type_of(Id(words[0])), own)
                }
                Kind::LiteralContextDependentNumber => number(module, inst.ty, own),
                Kind::LiteralFloat => float(word.into(), 32),
                _ => Some(word.to_string()),
            },
        };
        raw |= text.is_none();
        match text {
            Some(text) => _ = write!(out, " {text}"),
            None => own.iter().for_each(|word| _ = write!(out, " !{word}")),
        }
    }
}

/// A string in quotes, unless text cannot hold its bytes.
fn quoted(words: &[u32]) -> Option<String> {
    let text = string(words);
    let exact = crate::encode_string(&text).map(|operand| operand.word()).eq(words.iter().copied());
    exact.then(|| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// A literal of type `ty`, unless it has no spelling that reads back exactly.
fn number(module: &Module, ty: Id, words: &[u32]) -> Option<String> {
    let value = words.iter().rev().fold(0u64, |value, &word| value << 32 | u64::from(word));
    let operands = module.operands_of(ty);
    let width = operands.first()?.word();
    if !(1..=64).contains(&width) || words.len() != width.div_ceil(32) as usize {
        return None;
    }
    match (module.op_of(ty), operands.get(1).map(|operand| operand.word())) {
        (Op::TypeInt, Some(0)) => (width == 64 || value >> width == 0).then(|| value.to_string()),
        (Op::TypeInt, _) => {
            let signed = (value as i64) << (64 - width) >> (64 - width);
            (width == 64 || u64::from(signed as u32) == value).then(|| signed.to_string())
        }
        (Op::TypeFloat, None) => float(value, width),
        _ => None,
    }
}

fn float(bits: u64, width: u32) -> Option<String> {
    let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
    let fraction_bits = match width {
        32 if single.is_normal() || single == 0.0 => return Some(format!("{single:?}").trim_end_matches(".0").into()),
        64 if double.is_normal() || double == 0.0 => return Some(format!("{double:?}").trim_end_matches(".0").into()),
        16 if bits >> 16 == 0 => 10,
        32 => 23,
        64 => 52,
        _ => return None,
    };
    // Hexadecimal is exact, and spells infinities and NaNs with the exponent one past the largest.
    let exponent_bits = width - 1 - fraction_bits;
    let sign = if bits >> (width - 1) & 1 != 0 { "-" } else { "" };
    let mask = (1u64 << fraction_bits) - 1;
    let (mut fraction, stored) = (bits & mask, (bits >> fraction_bits) as i32 & ((1 << exponent_bits) - 1));
    let mut exponent = stored - ((1 << (exponent_bits - 1)) - 1);
    if stored == 0 {
        if fraction == 0 {
            return Some(format!("{sign}0x0p+0"));
        }
        let shift = fraction.leading_zeros() - (63 - fraction_bits);
        fraction = fraction << shift & mask;
        exponent += 1 - shift as i32;
    }
    let digits = format!(".{:016x}", fraction << (64 - fraction_bits));
    Some(format!("{sign}0x1{}p{exponent:+}", digits.trim_end_matches('0').trim_end_matches('.')))
}

#[derive(Default)]
struct Names {
    by_id: FxHashMap<Id, String>,
    taken: FxHashSet<String>,
}

impl Names {
    fn of(&self, id: Id) -> String {
        self.by_id.get(&id).cloned().unwrap_or_else(|| id.0.to_string())
    }

    fn learn(&mut self, module: &Module, id: InstId) {
        let (inst, operands) = (module[id], module.operands(id));
        let word = |index: usize| operands[index].word();
        let part = |index: usize| self.of(operands[index].id());
        let name = match inst.op {
            Op::Name => return self.give(operands[0].id(), &module.text(id, 1)),
            Op::TypeVoid => "void".into(),
            Op::TypeBool => "bool".into(),
            Op::TypeInt => {
                let known =
                    [(8, "char"), (16, "short"), (32, "int"), (64, "long")].into_iter().find(|k| k.0 == word(0));
                format!("{}{}", if word(1) == 0 { "u" } else { "" }, known.map_or("integer", |known| known.1))
            }
            Op::TypeFloat if operands.len() > 1 => format!("{:?}", FPEncoding(word(1))).to_lowercase(),
            Op::TypeFloat if word(0) == 16 => "half".into(),
            Op::TypeFloat if word(0) == 64 => "double".into(),
            Op::TypeFloat => "float".into(),
            Op::TypeVector => format!("v{}{}", word(1), part(0)),
            Op::TypeMatrix => format!("mat{}{}", word(1), part(0)),
            Op::TypeArray => format!("_arr_{}_{}", part(0), part(1)),
            Op::TypeRuntimeArray => format!("_runtimearr_{}", part(0)),
            Op::TypePointer => format!("_ptr_{:?}_{}", crate::StorageClass(word(0)), part(1)),
            Op::TypeStruct => format!("_struct_{}", inst.result.0),
            Op::ConstantTrue => "true".into(),
            Op::ConstantFalse => "false".into(),
            Op::Constant => {
                let words: Vec<u32> = operands.iter().map(|operand| operand.word()).collect();
                let Some(value) = number(module, inst.ty, &words) else { return };
                format!("{}_{}", self.of(inst.ty), value.replace('-', "n"))
            }
            _ => return,
        };
        self.give(inst.result, &name);
    }

    fn give(&mut self, id: Id, wanted: &str) {
        let mut name: String = wanted.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        // A name of digits alone would clash with an id's number.
        if self.by_id.contains_key(&id) || name.len() > MAX_NAME || name.bytes().all(|byte| byte.is_ascii_digit()) {
            return;
        }
        while !self.taken.insert(name.clone()) {
            let _ = write!(name, "_{}", id.0);
        }
        self.by_id.insert(id, name);
    }
}
