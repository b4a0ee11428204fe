//! The declarations of a file or of the project, and the parts of a file that fold.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use glasswing_base::FileId;
use glasswing_base::index::Kind;

use crate::lexer::{self, Token};
use crate::unit::Unit;
use crate::{Class, Workspace, describe};

/// The most symbols that a search gives.
const MOST_FOUND: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub detail: String,
    pub class: Class,
    pub name_range: Range<usize>,
    /// The whole declaration.
    pub range: Range<usize>,
    /// The position in the same list of the symbol around it.
    pub parent: Option<usize>,
}

/// The symbols of one text.
pub(crate) struct Outlined {
    text: Arc<str>,
    symbols: Vec<Symbol>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    Braces,
    Comment,
    /// A group of an `#if`.
    Group,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fold {
    /// For braces and groups, it ends where what closes them begins.
    pub range: Range<usize>,
    pub kind: FoldKind,
}

impl Unit {
    /// In the order of the text, without locals.
    fn outline(&self, file: FileId) -> Vec<Symbol> {
        let text = self.text(file);
        let code: Vec<Token<'_>> = lexer::code_from(text, 0).filter(|token| !token.in_directive).collect();
        let (mut symbols, mut open) = (Vec::<Symbol>::new(), Vec::<usize>::new());
        for occurrence in self.occurrences_in(file).iter().filter(|it| it.is_declaration) {
            let (declaration, name) = (self.declaration(occurrence.symbol), occurrence.range.clone());
            let range = match declaration.kind {
                Kind::Local | Kind::Parameter | Kind::TemplateParameter => continue,
                Kind::Macro => lexer::line_start(text, name.start)..lexer::directive_end(text, name.start),
                _ => extent(&code, name.clone()),
            };
            while open
                .last()
                .is_some_and(|&outer| symbols[outer].range.end < range.end || symbols[outer].range.start > range.start)
            {
                open.pop();
            }
            let (parent, class) = (open.last().copied(), describe::class(declaration));
            if matches!(class, Class::Struct | Class::Enum | Class::Namespace | Class::Block) {
                open.push(symbols.len());
            }
            let detail = describe::shortened(self.spell(declaration).lines().next().unwrap_or_default(), 200);
            symbols.push(Symbol {
                name: self.name(declaration).to_owned(),
                detail,
                class,
                name_range: name,
                range,
                parent,
            });
        }
        symbols
    }
}

/// The declaration around `name`: from the end of the one before, through its body or up to its `;` or `,`.
fn extent(code: &[Token<'_>], name: Range<usize>) -> Range<usize> {
    let at = code.partition_point(|token| token.start < name.start);
    if code.get(at).is_none_or(|token| token.start != name.start) {
        return name;
    }
    let mut depth = 0;
    let begins = |token: &Token<'_>| {
        depth += token.nesting();
        matches!(token.text, ";" | "{" | "}") || (depth == 0 && token.text == ",")
    };
    let first = code[..at].iter().rposition(begins).map_or(0, |before| before + 1);
    let (mut end, mut depth) = (name.end, 0);
    for token in &code[at..] {
        depth += token.nesting();
        if depth < 0 || (depth == 0 && token.text == ",") {
            break;
        }
        end = end.max(token.end());
        if depth == 0 && matches!(token.text, ";" | "}") {
            break;
        }
    }
    code[first].start..end
}

/// Whether the letters of `query` stand in `name` in their order, in either case.
pub(crate) fn matches(name: &str, query: &str) -> bool {
    let mut letters = name.bytes();
    query.bytes().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}

impl Workspace {
    pub fn symbols(&mut self, path: &str) -> Vec<Symbol> {
        self.unit(path).map(|(unit, file)| unit.outline(file)).unwrap_or_default()
    }

    /// The symbols of the project whose names fit `query`, the closest first, each with its file.
    pub fn search(&mut self, query: &str) -> Vec<(String, Symbol)> {
        let store = &self.store;
        self.outlines.retain(|path, known| store.text(path).is_some_and(|text| Arc::ptr_eq(&text, &known.text)));
        let seen: BTreeSet<_> = self.outlines.keys().map(|path| path.as_str().into()).collect();
        let may_hold = |workspace: &Workspace, path: &str| {
            let text = workspace.text(path).unwrap_or_default();
            text.split(|letter: char| !letter.is_ascii() || !lexer::is_word_byte(letter as u8))
                .any(|word| matches(word, query))
        };
        self.visit_shaders(None, seen, &may_hold, &mut |workspace, unit| {
            for file in unit.files() {
                let outline = || Outlined { text: unit.sources.file(file).text.clone(), symbols: unit.outline(file) };
                workspace.outlines.entry(unit.path(file).to_owned()).or_insert_with(outline);
            }
            true
        });
        let all = self.outlines.iter().flat_map(|(path, known)| known.symbols.iter().map(move |symbol| (path, symbol)));
        let mut found: Vec<_> = all.filter(|(_, symbol)| matches(&symbol.name, query)).collect();
        let lower = query.to_ascii_lowercase();
        found.sort_by_cached_key(|&(path, it)| {
            (!it.name.to_ascii_lowercase().contains(&lower), it.name.len(), path, it.range.start)
        });
        found.into_iter().take(MOST_FOUND).map(|(path, symbol)| (path.clone(), symbol.clone())).collect()
    }
}

/// Braces, comments, and the groups of each `#if`. Some lie within one line.
pub fn folds(text: &str) -> Vec<Fold> {
    let (mut folds, mut braces, mut groups) = (Vec::<Fold>::new(), Vec::new(), Vec::new());
    let mut previous: Option<Token<'_>> = None;
    for token in lexer::tokens_from(text, 0) {
        let hash = previous.filter(|previous| previous.begins_directive);
        match (token.text, hash) {
            _ if token.kind == lexer::Kind::Comment => {
                let is_next_line = |last: &&mut Fold| {
                    last.kind == FoldKind::Comment
                        && matches!(text[last.range.end..token.start].trim_matches([' ', '\t']), "\n" | "\r\n")
                };
                let begins_line = text[lexer::line_start(text, token.start)..token.start].trim().is_empty();
                match folds.last_mut().filter(is_next_line) {
                    Some(last) => last.range.end = token.end(),
                    None if begins_line => folds.push(Fold { range: token.range(), kind: FoldKind::Comment }),
                    None => {}
                }
            }
            (word @ ("if" | "ifdef" | "ifndef" | "elif" | "else" | "endif"), Some(hash)) => {
                let ended = if word.starts_with("if") { None } else { groups.pop() };
                folds.extend(ended.map(|start| Fold { range: start..hash.start, kind: FoldKind::Group }));
                groups.extend((word != "endif").then_some(hash.start));
            }
            _ if token.in_directive => {}
            ("{", _) => braces.push(token.start),
            ("}", _) => {
                folds.extend(braces.pop().map(|start| Fold { range: start..token.start, kind: FoldKind::Braces }))
            }
            _ => {}
        }
        previous = Some(token);
    }
    folds.sort_by_key(|fold| fold.range.start);
    folds
}
