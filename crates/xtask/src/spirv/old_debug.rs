//! The sets DebugInfo and OpenCL.DebugInfo.100, which came before the non-semantic one. DXC still writes the second.
//!
//! They are only listed and assembled, so the kinds of their operands are all that is needed.

use serde_json::{Value, json};

/// Each instruction in the order of their numbers: its name after `Debug`, and its operands in OpenCL.DebugInfo.100.
/// `i` is an id, `n` a number, and any other letter one of [`KINDS`]. `?` and `*` count as in the grammar.
const INSTRUCTIONS: &str = "InfoNone: CompilationUnit:nniL TypeBasic:iiE TypePointer:iSF TypeQualifier:iQ TypeArray:ii* \
    TypeVector:in Typedef:iiinni TypeFunction:Fii* TypeEnum:iiinniiFi* TypeComposite:iCinniiiFi* TypeMember:iiinniiiFi? \
    TypeInheritance:iiiiF TypePtrToMember:ii TypeTemplate:ii* TypeTemplateParameter:iiiinn \
    TypeTemplateTemplateParameter:iiinn TypeTemplateParameterPack:iinni* GlobalVariable:iiinniiiFi? \
    FunctionDeclaration:iiinniiF Function:iiinniiFnii? LexicalBlock:innii? LexicalBlockDiscriminator:ini Scope:ii? \
    NoScope: InlinedAt:nii? LocalVariable:iiinniFn? InlinedVariable:ii Declare:iii Value:iiii* Operation:On* \
    Expression:i* MacroDef:inii? MacroUndef:ini ImportedEntity:iIiinni Source:ii?";

/// Where DebugInfo's operands differ.
const FIRST_VERSION: &str =
    "CompilationUnit:inn TypeBasic:iie TypeFunction:ii* TypeComposite:iCinniiFi* LocalVariable:iiinnin? Value:iii*";

const KINDS: &[(char, &str)] = &[
    ('i', "IdRef"),
    ('n', "LiteralInteger"),
    ('L', "SourceLanguage"),
    ('S', "StorageClass"),
    ('F', "DebugInfoFlags"),
    ('E', "DebugBaseTypeAttributeEncoding"),
    ('e', "OldDebugEncoding"),
    ('Q', "DebugTypeQualifier"),
    ('C', "DebugCompositeType"),
    ('I', "DebugImportedEntity"),
    ('O', "OldDebugOperation"),
];

/// Enumerants in the order of their values. `-` skips one.
const ENCODINGS: &str = "Unspecified Address Boolean - Float Signed SignedChar Unsigned UnsignedChar";
const OPERATIONS: &str = "Deref Plus Minus PlusUconst BitPiece Swap Xderef StackValue Constu Fragment";

fn rows(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.split_whitespace().filter_map(|row| row.split_once(':'))
}

fn instructions(changes: &str) -> Vec<Value> {
    let instruction = |(opcode, (name, usual)): (usize, (&str, &str))| {
        let letters = rows(changes).find(|&(changed, _)| changed == name).map_or(usual, |(_, letters)| letters);
        let mut operands: Vec<Value> = Vec::new();
        for letter in letters.chars() {
            match (KINDS.iter().find(|&&(known, _)| known == letter), operands.last_mut()) {
                (None, Some(last)) => last["quantifier"] = letter.to_string().into(),
                (kind, _) => operands.push(json!({"kind": kind.map(|&(_, name)| name)})),
            }
        }
        json!({"opname": format!("Debug{name}"), "opcode": opcode, "operands": operands})
    };
    rows(INSTRUCTIONS).enumerate().map(instruction).collect()
}

fn enumeration(kind: &str, names: &str) -> Value {
    let names = names.split(' ').enumerate().filter(|&(_, name)| name != "-");
    let enumerants: Vec<Value> = names.map(|(value, name)| json!({"enumerant": name, "value": value})).collect();
    json!({"category": "ValueEnum", "kind": kind, "enumerants": enumerants})
}

/// Each set's name with its grammar, in the form of Khronos's files.
pub fn grammars() -> [(&'static str, Value); 2] {
    let kinds = [enumeration("OldDebugEncoding", ENCODINGS), enumeration("OldDebugOperation", OPERATIONS)];
    [
        ("OldDebugInfo", json!({"instructions": instructions(FIRST_VERSION), "operand_kinds": kinds})),
        ("OpenClDebugInfo", json!({"instructions": instructions("")})),
    ]
}
