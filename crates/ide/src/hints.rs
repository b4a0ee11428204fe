//! Labels between the tokens: the names of parameters, and where members and resources lie.

use std::ops::Range;

use glasswing_base::FileId;
use glasswing_base::index::Kind;

use crate::unit::{Occurrence, Placement, Unit};
use crate::{Workspace, lexer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HintKind {
    /// It stands before an argument.
    Parameter,
    /// It stands after a declaration.
    Layout,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub offset: usize,
    pub label: String,
    pub kind: HintKind,
}

impl Workspace {
    pub fn hints(&mut self, path: &str, range: Range<usize>) -> Vec<Hint> {
        let Some((unit, file)) = self.unit(path) else { return Vec::new() };
        let mut hints = Vec::new();
        for occurrence in unit.occurrences_in(file).iter().filter(|it| !it.is_made && range.contains(&it.range.start)) {
            match (unit.declaration(occurrence.symbol).kind, occurrence.is_declaration) {
                (Kind::Function | Kind::Method, false) => parameter_hints(&unit, file, occurrence, &mut hints),
                (Kind::Field | Kind::Global | Kind::Block, true) => hints.extend(layout_hint(&unit, file, occurrence)),
                _ => {}
            }
        }
        hints.sort_by_key(|hint| hint.offset);
        hints.dedup_by_key(|hint| (hint.offset, hint.kind));
        hints
    }
}

fn parameter_hints(unit: &Unit, file: FileId, callee: &Occurrence, hints: &mut Vec<Hint>) {
    let (text, range) = (unit.text(file), &unit.declaration(callee.symbol).parameters);
    let Some(end) = lexer::group_end(text, callee.range.end) else { return };
    let (tokens, mut depth) = (lexer::code_from(&text[..end - 1], callee.range.end).skip(1).collect::<Vec<_>>(), 0);
    let arguments = tokens.split(|token| {
        depth += token.nesting();
        depth == 0 && token.text == ","
    });
    for (argument, parameter) in arguments.zip(&unit.index.parameters[range.start as usize..range.end as usize]) {
        let name = &unit.names[parameter.name];
        // An argument of the same name says it already, and a single letter says nothing.
        if let Some(first) = argument
            .first()
            .filter(|_| name.len() > 1 && argument.iter().all(|token| !token.text.eq_ignore_ascii_case(name)))
        {
            hints.push(Hint { offset: first.start, label: format!("{name}:"), kind: HintKind::Parameter });
        }
    }
}

fn layout_hint(unit: &Unit, file: FileId, declared: &Occurrence) -> Option<Hint> {
    let text = unit.text(file);
    let line = &text[lexer::line_start(text, declared.range.start)..lexer::line_end(text, declared.range.start)];
    let label = match *unit.placements(declared.symbol) {
        [Placement::Member { offset, .. }] => format!("offset {offset}"),
        [binding @ Placement::Binding { .. }] if !line.contains("binding") => binding.to_string(),
        [location @ Placement::Location(_)] if !line.contains("location") => location.to_string(),
        _ => return None,
    };
    let rest = lexer::code_from(text, declared.range.end)
        .take_while(|token| !matches!(token.text, ";" | "," | "{" | "=" | ":"));
    Some(Hint { offset: rest.last().map_or(declared.range.end, |last| last.end()), label, kind: HintKind::Layout })
}
