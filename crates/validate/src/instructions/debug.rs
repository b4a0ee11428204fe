//! Debug instructions, and the set NonSemantic.Shader.DebugInfo.

use glasswing_spirv::{DebugInfo, Kind, Op};

use crate::Code;
use crate::fault::Checked;
use crate::module::{Inst, Module};

const CODE: Code = Code::DEBUG;

pub fn check(module: &Module, inst: &Inst) -> Checked {
    match inst.op {
        Op::Line => ensure!(module.operand(inst, 0).op == Op::String, "the file of an OpLine must be an OpString"),
        Op::MemberName => {
            let ty = module.operand(inst, 0);
            ensure!(ty.op == Op::TypeStruct, "{:?} is not a structure type", ty.result);
            ensure!((inst.word(1) as usize) < ty.len(), "{:?} has no member {}", ty.result, inst.word(1));
        }
        _ => {}
    }
    Ok(())
}

/// What an operand of a debug instruction must be.
#[derive(Clone, Copy)]
enum Want {
    Any,
    Text,
    /// A 32-bit unsigned `OpConstant`.
    Number,
    Flag,
    /// The length of an array: a constant, or the description of a variable.
    Length,
    Type,
    TypeOrVoid,
    Scope,
    Debug(&'static [DebugInfo]),
    Core(&'static [Op]),
    /// The same, or `DebugInfoNone`.
    CoreOrNone(&'static [Op]),
}

use Want::{Any, Core, CoreOrNone, Debug, Flag, Length, Number, Scope, Text, Type, TypeOrVoid};

const SOURCE: Want = Debug(&[DebugInfo::DebugSource]);
const INLINED_AT: Want = Debug(&[DebugInfo::DebugInlinedAt]);
const LOCAL: Want = Debug(&[DebugInfo::DebugLocalVariable]);
const EXPRESSION: Want = Debug(&[DebugInfo::DebugExpression]);
const FUNCTION: Want = Debug(&[DebugInfo::DebugFunction]);
const BASIC: Want = Debug(&[DebugInfo::DebugTypeBasic]);
const MEMBER: Want = Debug(&[
    DebugInfo::DebugTypeMember,
    DebugInfo::DebugFunction,
    DebugInfo::DebugFunctionDeclaration,
    DebugInfo::DebugTypeInheritance,
    DebugInfo::DebugTypeComposite,
]);
const TEMPLATE_PARAMETER: Want = Debug(&[
    DebugInfo::DebugTypeTemplateParameter,
    DebugInfo::DebugTypeTemplateTemplateParameter,
    DebugInfo::DebugTypeTemplateParameterPack,
]);
const STORAGE: &[Op] = &[Op::Variable, Op::UntypedVariableKHR, Op::FunctionParameter];
const SCOPES: &[DebugInfo] = &[
    DebugInfo::DebugCompilationUnit,
    DebugInfo::DebugFunction,
    DebugInfo::DebugLexicalBlock,
    DebugInfo::DebugTypeComposite,
];

/// The last of a row also stands for any that follow.
fn operands(instruction: DebugInfo) -> &'static [Want] {
    match instruction {
        DebugInfo::DebugCompilationUnit => &[Number, Number, SOURCE, Number],
        DebugInfo::DebugSource | DebugInfo::DebugSourceContinued | DebugInfo::DebugStoragePath => &[Text],
        DebugInfo::DebugBuildIdentifier => &[Text, Number],
        DebugInfo::DebugEntryPoint => &[FUNCTION, Debug(&[DebugInfo::DebugCompilationUnit]), Text],
        DebugInfo::DebugTypeBasic => &[Text, Number, Number, Number],
        DebugInfo::DebugTypePointer | DebugInfo::DebugTypeQualifier => &[Type, Number],
        DebugInfo::DebugTypeArray => &[Type, Length],
        DebugInfo::DebugTypeVector => &[BASIC, Number],
        DebugInfo::DebugTypeVectorIdEXT | DebugInfo::DebugTypeCooperativeMatrixKHR => &[BASIC, Length],
        DebugInfo::DebugTypeMatrix => &[Debug(&[DebugInfo::DebugTypeVector]), Number, Flag],
        DebugInfo::DebugTypedef => &[Text, Type, SOURCE, Number, Number, Scope],
        DebugInfo::DebugTypeFunction => &[Number, TypeOrVoid, Type],
        DebugInfo::DebugTypeEnum => &[Text, Type, SOURCE, Number, Number, Scope, Number, Number, Any],
        DebugInfo::DebugTypeComposite => {
            &[Text, Number, SOURCE, Number, Number, Scope, Text, CoreOrNone(&[Op::Constant]), Number, MEMBER]
        }
        DebugInfo::DebugTypeMember => &[Text, Type, SOURCE, Number, Number, Number, Number, Number, Any],
        DebugInfo::DebugTypeInheritance => &[Debug(&[DebugInfo::DebugTypeComposite]), Number],
        DebugInfo::DebugTypeTemplate => {
            &[Debug(&[DebugInfo::DebugTypeComposite, DebugInfo::DebugFunction]), TEMPLATE_PARAMETER]
        }
        DebugInfo::DebugTypeTemplateParameter => &[Text, Type, CoreOrNone(&[Op::Constant]), SOURCE, Number],
        DebugInfo::DebugGlobalVariable => &[Text, Type, SOURCE, Number, Number, Scope, Text, Any, Number, Any],
        DebugInfo::DebugFunctionDeclaration => &[Text, Type, SOURCE, Number, Number, Scope, Text, Number],
        DebugInfo::DebugFunction => &[
            Text,
            Type,
            SOURCE,
            Number,
            Number,
            Scope,
            Text,
            Number,
            Number,
            Debug(&[DebugInfo::DebugFunctionDeclaration]),
        ],
        DebugInfo::DebugFunctionDefinition => &[FUNCTION, Core(&[Op::Function])],
        DebugInfo::DebugLexicalBlock => &[SOURCE, Number, Number, Scope, Text],
        DebugInfo::DebugScope => &[Scope, INLINED_AT],
        DebugInfo::DebugInlinedAt => &[Number, Scope, INLINED_AT],
        DebugInfo::DebugLocalVariable => &[Text, Type, SOURCE, Number, Number, Scope, Number],
        DebugInfo::DebugDeclare => &[LOCAL, Core(STORAGE), EXPRESSION, Any],
        DebugInfo::DebugValue => &[LOCAL, Any, EXPRESSION, Any],
        DebugInfo::DebugOperation => &[Number],
        DebugInfo::DebugExpression => &[Debug(&[DebugInfo::DebugOperation])],
        DebugInfo::DebugLine => &[SOURCE, Number],
        DebugInfo::DebugImportedEntity => &[Text, Number, SOURCE, Any, Number, Number, Scope],
        _ => &[Any],
    }
}

/// Which instruction of the debug information `def` is, if it is one.
fn debug_kind(module: &Module, def: &Inst) -> Option<DebugInfo> {
    let is_extended = matches!(def.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
    (is_extended && module.import_of(def)?.kind == Some(Kind::DebugInfo)).then(|| DebugInfo(def.word(1)))
}

fn is_type(kind: DebugInfo) -> bool {
    (DebugInfo::DebugTypeBasic..=DebugInfo::DebugTypeTemplateParameterPack).contains(&kind)
        || (DebugInfo::DebugTypeMatrix..=DebugInfo::DebugTypeCooperativeMatrixKHR).contains(&kind)
        || kind == DebugInfo::DebugInfoNone
}

impl Want {
    fn holds(self, module: &Module, def: &Inst) -> bool {
        let kind = || debug_kind(module, def);
        match self {
            Any => true,
            Text => def.op == Op::String,
            Number => {
                def.op == Op::Constant && def.shape.is_int32() && def.shape.scalar == crate::module::Scalar::Unsigned
            }
            // DXC gives a flag as an integer.
            Flag => def.is_constant() && def.shape.is_scalar(),
            Length => {
                (def.is_constant() && def.shape.is_int_scalar())
                    || matches!(kind(), Some(DebugInfo::DebugGlobalVariable | DebugInfo::DebugLocalVariable))
            }
            Type => kind().is_some_and(is_type),
            TypeOrVoid => def.op == Op::TypeVoid || kind().is_some_and(is_type),
            Scope => kind().is_some_and(|kind| SCOPES.contains(&kind)),
            Debug(kinds) => kind().is_some_and(|kind| kinds.contains(&kind)),
            Core(ops) => ops.contains(&def.op),
            CoreOrNone(ops) => ops.contains(&def.op) || kind() == Some(DebugInfo::DebugInfoNone),
        }
    }

    fn describe(self) -> String {
        match self {
            Any => "an id".into(),
            Text => "an OpString".into(),
            Number => "a 32-bit unsigned OpConstant".into(),
            Flag => "a scalar constant".into(),
            Length => "an integer constant or a debug variable".into(),
            Type | TypeOrVoid => "a debug type".into(),
            Scope => "a lexical scope".into(),
            Debug(kinds) => format!("one of {kinds:?}"),
            Core(ops) | CoreOrNone(ops) => format!("one of {ops:?}"),
        }
    }
}

pub fn information(module: &Module, inst: &Inst) -> Checked {
    let name = DebugInfo(inst.word(1));
    ensure!(module.type_of(inst).op == Op::TypeVoid, "the result type of {name:?} must be void");
    let wants = operands(name);
    for (index, id) in inst.ids_from(2).enumerate() {
        let want = wants[index.min(wants.len() - 1)];
        ensure!(
            want.holds(module, module.def(id)),
            "operand {} of {name:?}, {id:?}, must be {}",
            index + 1,
            want.describe()
        );
    }
    let number = |index: usize| module.constant_u32(inst.id(2 + index)).unwrap_or(0);
    match name {
        DebugInfo::DebugTypeVector | DebugInfo::DebugTypeMatrix => {
            ensure!((1..=4).contains(&number(1)), "{name:?} has from 1 to 4 parts");
        }
        DebugInfo::DebugLine => {
            ensure!(number(1) > 0, "lines count from 1");
            ensure!(number(1) <= number(2), "the lines end before they start");
            ensure!(number(1) < number(2) || number(3) <= number(4), "the columns end before they start");
        }
        _ => {}
    }
    Ok(())
}
