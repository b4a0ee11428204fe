//! What there is to say about the token under the pointer.

use std::ops::Range;

use glasswing_base::FileId;
use glasswing_base::index::Kind;
use glasswing_driver as driver;
use glasswing_preprocess::{Context, TokenKind, spelling};

use crate::describe::shortened;
use crate::unit::Unit;
use crate::{Workspace, lexer};

/// The most declarations that one hover shows.
const MOST_SHOWN: usize = 8;
/// The most bytes of an expansion that are shown.
const LONGEST_EXPANSION: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hover {
    pub range: Range<usize>,
    /// `glsl` or `hlsl`.
    pub language: &'static str,
    /// A declaration or a type.
    pub code: String,
    /// Such as `offset 16, size 12`.
    pub facts: Vec<String>,
    /// What a macro gives here.
    pub expansion: Option<String>,
    /// The user's own text.
    pub comment: String,
}

impl Workspace {
    pub fn hover(&mut self, path: &str, offset: usize) -> Option<Hover> {
        let (unit, file) = self.unit(path)?;
        let text = unit.text(file);
        let language = if unit.dialect.is_hlsl() { "hlsl" } else { "glsl" };
        if let Some((range, included)) = unit.include_at(file, offset) {
            return Some(Hover { range, language, facts: vec![included.to_owned()], ..Hover::default() });
        }
        let touching =
            lexer::tokens_from(text, 0).take_while(|token| token.start <= offset).filter(|token| offset <= token.end());
        let token = touching
            .max_by_key(|token| token.kind == lexer::Kind::Word)
            .filter(|token| token.kind != lexer::Kind::Comment)?;
        let mut hover = Hover { range: token.range(), language, ..Hover::default() };
        let symbols = unit.symbols_at(file, token.range());
        let mut lines: Vec<String> = symbols.iter().map(|&symbol| unit.spell(unit.declaration(symbol))).collect();
        if let Some(&symbol) = symbols.first() {
            hover.comment = unit.comment(symbol);
            match unit.declaration(symbol).kind {
                Kind::Macro => hover.expansion = expansion(&unit, file, token.range()),
                Kind::Global | Kind::Field | Kind::Block | Kind::Parameter => {
                    hover.facts.extend(unit.placements(symbol).iter().map(ToString::to_string));
                }
                _ => {}
            }
        } else {
            let ty = unit
                .index
                .expressions
                .iter()
                .find(|it| unit.written(it.span).is_some_and(|at| at.file == file && at.range == token.range()));
            let ty = ty.map(|it| &unit.index.types[it.ty].name);
            lines = unit.built_in_after(file, &lexer::code_before(text, token.start), token.text);
            match ty {
                Some(ty) if lines.is_empty() => lines.push(ty.clone()),
                Some(ty) if lines[0].contains('(') => {
                    lines.sort_by_key(|line| {
                        !line.split('(').next().unwrap_or_default().split(' ').any(|word| word == ty)
                    });
                    hover.facts.push(format!("gives {ty} here"));
                }
                _ => {}
            }
        }
        if lines.len() > MOST_SHOWN {
            let more = lines.drain(MOST_SHOWN..).count();
            lines.push(format!("// and {more} more"));
        }
        hover.code = lines.join("\n");
        (!hover.code.is_empty()).then_some(hover)
    }
}

/// The tokens that the parser gets for the use of a macro whose name is at `name`. `None` in a directive.
fn expansion(unit: &Unit, file: FileId, name: Range<usize>) -> Option<String> {
    let tokens = unit.with_includer(|includer| driver::tokens(&unit.source, &unit.recipe.settings, Some(includer)))?;
    let driver::Tokens { list, mut names, mut sources, mut dialect } = tokens;
    let in_file = |span| sources.physical(span).filter(|at| at.file == file).map(|at| at.range);
    let call = sources.macro_calls().filter_map(in_file).find(|call| call.start == name.start)?;
    // Only a call that no other call holds shows by itself.
    let own: Vec<_> =
        list.into_iter().filter(|token| in_file(token.span).is_some_and(|at| call.contains(&at.start))).collect();
    let context = Context {
        names: &mut names,
        sources: &mut sources,
        dialect: &mut dialect,
        diagnostics: &mut Default::default(),
    };
    let (mut text, mut previous) = (String::new(), TokenKind::LeftParen);
    for token in own.into_iter().take(LONGEST_EXPANSION) {
        use TokenKind::*;
        let is_close = matches!(previous, LeftParen | LeftBracket | Dot | ColonColon | Bang)
            || matches!(token.kind, RightParen | RightBracket | Dot | Comma | Semicolon | ColonColon)
            || (previous == Identifier && matches!(token.kind, LeftParen | LeftBracket));
        text.extend([if is_close { "" } else { " " }, &spelling(token, &context)]);
        previous = token.kind;
    }
    (!text.is_empty()).then(|| shortened(&text, LONGEST_EXPANSION))
}
