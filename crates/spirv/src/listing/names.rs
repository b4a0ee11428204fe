//! Readable names for ids: a debug name, or one made from a type or a value.

use rustc_hash::FxHashMap;

use super::MAX_NAME;
use super::operands::number_type;
use crate::numbers::Digits;
use crate::{BuiltIn, Decoration, FPEncoding, Id, InstId, Module, Op, StorageClass};

/// The built-ins that spirv-dis names, where GLSL's name is not just `gl_` and SPIR-V's.
const RENAMED_BUILT_INS: &[(BuiltIn, &str)] = &[
    (BuiltIn::VertexId, "gl_VertexID"),
    (BuiltIn::InstanceId, "gl_InstanceID"),
    (BuiltIn::PrimitiveId, "gl_PrimitiveID"),
    (BuiltIn::InvocationId, "gl_InvocationID"),
    (BuiltIn::SampleId, "gl_SampleID"),
    (BuiltIn::NumWorkgroups, "gl_NumWorkGroups"),
    (BuiltIn::WorkgroupSize, "gl_WorkGroupSize"),
    (BuiltIn::WorkgroupId, "gl_WorkGroupID"),
    (BuiltIn::LocalInvocationId, "gl_LocalInvocationID"),
    (BuiltIn::GlobalInvocationId, "gl_GlobalInvocationID"),
];

const ENCODINGS: &[(FPEncoding, &str)] = &[
    (FPEncoding::BFloat16KHR, "bfloat16"),
    (FPEncoding::Float8E4M3EXT, "fp8e4m3"),
    (FPEncoding::Float8E5M2EXT, "fp8e5m2"),
    (FPEncoding::Float6E2M3EXT, "fp6e2m3"),
    (FPEncoding::Float6E3M2EXT, "fp6e3m2"),
    (FPEncoding::Float4E2M1EXT, "fp4e2m1"),
    (FPEncoding::Float8UnsignedE8M0EXT, "fp8e8m0"),
    (FPEncoding::MXInt8EXT, "mxint8"),
];

#[derive(Default)]
pub(super) struct Names {
    by_id: FxHashMap<Id, String>,
    /// Each name in use, with how many others have wanted it.
    taken: FxHashMap<String, u32>,
    follows_spirv_dis: bool,
}

impl Names {
    pub fn new(follows_spirv_dis: bool) -> Self {
        Self { follows_spirv_dis, ..Self::default() }
    }

    pub fn of(&self, id: Id) -> String {
        self.by_id.get(&id).cloned().unwrap_or_else(|| id.0.to_string())
    }

    /// Each named id, lowest first.
    pub fn sorted(&self) -> Vec<(Id, &str)> {
        let mut all: Vec<(Id, &str)> = self.by_id.iter().map(|(&id, name)| (id, name.as_str())).collect();
        all.sort_unstable();
        all
    }

    pub fn learn(&mut self, module: &Module, id: InstId, digits: Digits) {
        let (inst, operands) = (module[id], module.operands(id));
        let word = |index: usize| operands[index].word();
        let part = |index: usize| self.of(operands[index].id());
        let name = match inst.op {
            Op::Name => return self.give(operands[0].id(), &module.text(id, 1)),
            Op::Decorate if self.follows_spirv_dis && word(1) == Decoration::BuiltIn.0 => {
                return built_in_name(BuiltIn(word(2))).map_or((), |name| self.give(operands[0].id(), &name));
            }
            Op::TypeVoid => "void".into(),
            Op::TypeBool => "bool".into(),
            Op::TypeInt => integer_name(word(0), word(1) != 0),
            Op::TypeFloat if operands.len() > 1 => self.encoding_name(FPEncoding(word(1))),
            Op::TypeFloat if word(0) == 16 => "half".into(),
            Op::TypeFloat if word(0) == 64 => "double".into(),
            Op::TypeFloat => "float".into(),
            Op::TypeVector => format!("v{}{}", word(1), part(0)),
            Op::TypeMatrix => format!("mat{}{}", word(1), part(0)),
            Op::TypeArray => format!("_arr_{}_{}", part(0), part(1)),
            Op::TypeRuntimeArray => format!("_runtimearr_{}", part(0)),
            Op::TypePointer => format!("_ptr_{:?}_{}", StorageClass(word(0)), part(1)),
            Op::TypeUntypedPointerKHR if self.follows_spirv_dis => format!("_ptr_{:?}", StorageClass(word(0))),
            Op::TypeStruct => format!("_struct_{}", inst.result.0),
            Op::ConstantTrue => "true".into(),
            Op::ConstantFalse => "false".into(),
            Op::Constant => {
                let words: Vec<u32> = operands.iter().map(|operand| operand.word()).collect();
                let Some(value) = number_type(module, inst.ty).and_then(|ty| ty.spell(&words, digits)) else { return };
                format!("{}_{}", self.of(inst.ty), value.replace('-', "n"))
            }
            _ => return,
        };
        self.give(inst.result, &name);
    }

    fn encoding_name(&self, encoding: FPEncoding) -> String {
        let short = ENCODINGS.iter().find(|(known, _)| self.follows_spirv_dis && *known == encoding);
        short.map_or_else(|| format!("{encoding:?}").to_lowercase(), |&(_, name)| name.into())
    }

    fn give(&mut self, id: Id, wanted: &str) {
        let wanted = if wanted.is_empty() && self.follows_spirv_dis { "_" } else { wanted };
        let base: String = wanted.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        // A name of digits alone would clash with an id's number.
        if self.by_id.contains_key(&id) || base.len() > MAX_NAME || base.bytes().all(|byte| byte.is_ascii_digit()) {
            return;
        }
        let mut name = base.clone();
        while self.taken.contains_key(&name) {
            name = match self.taken.get_mut(&base).filter(|_| self.follows_spirv_dis) {
                Some(count) => format!("{base}_{}", std::mem::replace(count, *count + 1)),
                None => format!("{name}_{}", id.0),
            };
        }
        self.taken.insert(name.clone(), 0);
        self.by_id.insert(id, name);
    }
}

fn integer_name(width: u32, is_signed: bool) -> String {
    let name = match width {
        8 => "char",
        16 => "short",
        32 => "int",
        64 => "long",
        _ => "integer",
    };
    format!("{}{name}", if is_signed { "" } else { "u" })
}

fn built_in_name(built_in: BuiltIn) -> Option<String> {
    if let Some(&(_, name)) = RENAMED_BUILT_INS.iter().find(|(known, _)| *known == built_in) {
        return Some(name.into());
    }
    let name = built_in.entry()?.name();
    match built_in {
        BuiltIn::VertexIndex | BuiltIn::InstanceIndex | BuiltIn::BaseInstance => Some(format!("gl_{name}")),
        _ if built_in <= BuiltIn::LocalInvocationIndex => Some(format!("gl_{name}")),
        _ if built_in <= BuiltIn::SubgroupLocalInvocationId => Some(name.into()),
        _ if (BuiltIn::SubgroupEqMask..=BuiltIn::SubgroupLtMask).contains(&built_in) => Some(format!("{name}KHR")),
        _ => None,
    }
}
