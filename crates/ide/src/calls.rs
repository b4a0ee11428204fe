//! The signatures of the call that is being typed.

use std::ops::Range;

use glasswing_base::index::{Kind, Members};

use crate::Workspace;
use crate::lexer::{self, Token};
use crate::unit::{Cursor, Unit};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub label: String,
    /// Ranges of the label.
    pub parameters: Vec<Range<usize>>,
    pub comment: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignatureHelp {
    pub signatures: Vec<Signature>,
    pub active: usize,
    /// How many arguments stand before the cursor's.
    pub argument: usize,
}

impl Signature {
    fn new(label: String, comment: String) -> Signature {
        let (mut parameters, mut start, mut depth) = (Vec::new(), 0, 0);
        for (at, character) in label.char_indices().skip_while(|&(_, character)| character != '(') {
            if depth == 1 && matches!(character, ',' | ')') {
                let blanks = label[start..at].len() - label[start..at].trim_start().len();
                parameters.extend(Some(start + blanks..at).filter(|range| !range.is_empty()));
            }
            depth += i32::from("(<".contains(character)) - i32::from(")>".contains(character));
            match depth {
                0 => break,
                1 if matches!(character, '(' | ',') => start = at + 1,
                _ => {}
            }
        }
        Signature { label, parameters, comment }
    }
}

/// A call whose `)` has not come yet.
struct OpenCall {
    /// The position of its name among the tokens.
    callee: usize,
    commas: usize,
}

/// The innermost first.
fn open_calls(code: &[Token<'_>]) -> Vec<OpenCall> {
    let (mut calls, mut depth, mut commas) = (Vec::new(), 0, 0);
    for (at, token) in code.iter().enumerate().rev().take_while(|(_, token)| !matches!(token.text, ";" | "{" | "}")) {
        depth -= token.nesting();
        commas += usize::from(depth == 0 && token.text == ",");
        if depth < 0 {
            // The arguments of a template stand between a name and its `(`.
            let is_template = at > 0 && code[at - 1].text == ">";
            let end = if is_template { code[..at].iter().rposition(|token| token.text == "<") } else { Some(at) };
            let callee = end
                .and_then(|end| end.checked_sub(1))
                .filter(|&name| token.text == "(" && code[name].kind == lexer::Kind::Word);
            calls.extend(callee.map(|callee| OpenCall { callee, commas }));
            (depth, commas) = (0, 0);
        }
    }
    calls
}

impl Workspace {
    pub fn signature_help(&mut self, path: &str, offset: usize) -> Option<SignatureHelp> {
        let (unit, file) = self.unit(path)?;
        let code = lexer::code_before(unit.text(file), offset);
        open_calls(&code).into_iter().find_map(|call| {
            let (before, name) = (&code[..call.callee], code[call.callee]);
            let declared = match before.last().map(|mark| mark.text) {
                Some("." | "::") => {
                    unit.type_before(file, before).map(|ty| unit.members_named(ty, name.text)).unwrap_or_default()
                }
                _ => unit.look_up(name.text, Cursor { file, offset: name.start }),
            };
            let mut symbols: Vec<_> = declared.into_iter().map(|position| unit.symbol_of(position)).collect();
            symbols.sort_unstable();
            symbols.dedup();
            symbols.retain(|&symbol| label(&unit, symbol).is_some());
            let own =
                symbols.iter().filter_map(|&symbol| Some(Signature::new(label(&unit, symbol)?, unit.comment(symbol))));
            let built_in = unit.built_in_after(file, before, name.text).into_iter().filter(|label| label.contains('('));
            let signatures: Vec<_> = own.chain(built_in.map(|label| Signature::new(label, String::new()))).collect();
            let chosen = unit
                .occurrences_at(file, name.start)
                .find_map(|it| symbols.iter().position(|&symbol| symbol == it.symbol));
            let active =
                chosen.or_else(|| signatures.iter().position(|it| it.parameters.len() > call.commas)).unwrap_or(0);
            (!signatures.is_empty()).then_some(SignatureHelp { signatures, active, argument: call.commas })
        })
    }
}

/// `None` for what cannot be called.
fn label(unit: &Unit, symbol: crate::unit::SymbolId) -> Option<String> {
    let declaration = unit.declaration(symbol);
    match (declaration.kind, declaration.ty.map(|ty| unit.index.types[ty].members)) {
        (Kind::Function | Kind::Method, _) => Some(unit.spell(declaration)),
        (Kind::Macro, _) => {
            let definition = unit.spell(declaration);
            let heading = definition.strip_prefix("#define ")?.split_inclusive(')').next()?;
            heading.strip_prefix(unit.name(declaration))?.starts_with('(').then(|| heading.to_owned())
        }
        (Kind::Struct, Some(Members::Scope(scope))) if !unit.dialect.is_hlsl() => {
            let members: Vec<_> =
                unit.members(scope).map(|position| unit.spell(&unit.index.declarations[position])).collect();
            Some(format!("{}({})", unit.name(declaration), members.join(", ")))
        }
        _ => None,
    }
}
