//! Which names can be used at a place.

use std::cmp::Ordering;

use glasswing_base::index::{Kind, Members, Scope, ScopeId, TypeId};
use glasswing_base::{FileId, FileKind, Span};

use super::Unit;
use crate::lexer::{self, Token};

#[derive(Clone, Copy)]
pub struct Cursor {
    pub file: FileId,
    pub offset: usize,
}

pub struct Scopes {
    /// For each scope, the positions in the index of its declarations.
    declarations: Vec<Vec<usize>>,
    /// For each file, the offsets of the `#include` lines that lead to it. With an offset they give the order of reading.
    routes: Vec<Vec<usize>>,
}

impl Scopes {
    fn new(unit: &Unit) -> Scopes {
        let mut declarations = vec![Vec::new(); unit.index.scopes.len()];
        for (position, declaration) in unit.index.declarations.iter().enumerate() {
            if let Some(scope) = declaration.scope {
                declarations[scope.index()].push(position);
            }
        }
        let mut routes: Vec<Vec<usize>> = Vec::new();
        for (_, file) in unit.sources.files() {
            routes.push(match file.kind {
                FileKind::Preamble => vec![0],
                FileKind::Main(_) => vec![1],
                FileKind::Included(span) => {
                    let directive = unit.sources.physical(span);
                    directive.map_or_else(Vec::new, |at| [&routes[at.file.index()][..], &[at.range.start]].concat())
                }
            });
        }
        Scopes { declarations, routes }
    }
}

impl Unit {
    fn scopes(&self) -> &Scopes {
        self.scopes.get_or_init(|| Scopes::new(self))
    }

    fn cursor_of(&self, offset: u32) -> Option<Cursor> {
        self.sources
            .physical(Span::new(offset, offset))
            .map(|place| Cursor { file: place.file, offset: place.range.start })
    }

    pub(super) fn compare(&self, first: Cursor, second: Cursor) -> Ordering {
        let route = |cursor: Cursor| self.scopes().routes[cursor.file.index()].iter().copied().chain([cursor.offset]);
        if first.file == second.file { first.offset.cmp(&second.offset) } else { route(first).cmp(route(second)) }
    }

    /// The scopes around `cursor`, with those that they include, from the innermost on.
    pub fn scopes_at(&self, cursor: Cursor) -> Vec<ScopeId> {
        let holding = self.index.extents.iter().filter_map(|extent| {
            let first = self.cursor_of(extent.span.start).filter(|&first| self.compare(first, cursor).is_lt())?;
            self.compare(cursor, self.cursor_of(extent.span.end)?).is_le().then_some((first, extent.scope))
        });
        let innermost =
            holding.max_by(|a, b| self.compare(a.0, b.0).then(a.1.cmp(&b.1))).map_or(Scope::GLOBAL, |(_, scope)| scope);
        let outward = std::iter::successors(Some(innermost), |&scope| self.index.scopes[scope].parent);
        outward.flat_map(|scope| self.with_included(scope)).collect()
    }

    fn with_included(&self, scope: ScopeId) -> Vec<ScopeId> {
        let (mut all, mut next) = (vec![scope], 0);
        while let Some(&scope) = all.get(next) {
            for included in &self.index.scopes[scope].included {
                if !all.contains(included) {
                    all.push(*included);
                }
            }
            next += 1;
        }
        all
    }

    /// The positions in the index of a scope's own declarations.
    pub fn declared_in(&self, scope: ScopeId) -> &[usize] {
        &self.scopes().declarations[scope.index()]
    }

    /// Those of a structure or a namespace, with those of its bases.
    pub fn members(&self, scope: ScopeId) -> impl Iterator<Item = usize> {
        let all = self.with_included(scope).into_iter().flat_map(|scope| self.declared_in(scope).iter().copied());
        all.filter(|&position| !matches!(self.index.declarations[position].kind, Kind::Macro | Kind::Block))
    }

    /// Whether the declaration at `position` has been read when `cursor` is reached.
    pub fn is_known_at(&self, position: usize, cursor: Cursor) -> bool {
        let declaration = &self.index.declarations[position];
        let is_before = |name: Cursor| {
            let end = Cursor { offset: name.offset + self.name(declaration).len(), ..name };
            // The name that is being typed is not offered as its own completion.
            self.compare(if self.sources.is_expanded(declaration.span) { name } else { end }, cursor).is_lt()
        };
        declaration.kind != Kind::Block
            && (declaration.scope.is_some_and(|scope| self.index.scopes[scope].is_unordered)
                || self.cursor_of(declaration.span.start).is_some_and(is_before))
    }

    /// The declarations that `name` may mean at `cursor`: one, or all overloads of a function.
    pub fn look_up(&self, name: &str, cursor: Cursor) -> Vec<usize> {
        let Some(name) = self.names.get(name) else { return Vec::new() };
        let named = |scope| {
            let all = self.declared_in(scope).iter().copied();
            all.filter(|&it| self.index.declarations[it].name == name && self.is_known_at(it, cursor))
                .collect::<Vec<_>>()
        };
        self.scopes_at(cursor).into_iter().map(named).find(|found| !found.is_empty()).unwrap_or_default()
    }

    pub fn members_named(&self, ty: TypeId, name: &str) -> Vec<usize> {
        let Members::Scope(scope) = self.index.types[ty].members else { return Vec::new() };
        self.members(scope).filter(|&position| self.name(&self.index.declarations[position]) == name).collect()
    }

    /// The type before the `.` or the `::` that ends `code`.
    pub fn type_before(&self, file: FileId, code: &[Token<'_>]) -> Option<TypeId> {
        let (mark, chain) = code.split_last()?;
        let next = lexer::code_from(self.text(file), mark.end()).next().map(|token| token.start);
        let is_after_mark = |span| {
            self.written(span)
                .is_some_and(|at| at.file == file && (at.range.start == mark.end() || Some(at.range.start) == next))
        };
        let mut checked = self.index.selections.iter().filter(|it| mark.text == "." && is_after_mark(it.span));
        let known = checked.find(|it| self.index.types[it.ty].members != Members::None).map(|it| it.ty);
        known.or_else(|| self.type_of_chain(file, chain, 0))
    }

    /// The type of the `a.b[i].c()` that ends `code`, by names alone: for text that the checker has not seen.
    fn type_of_chain(&self, file: FileId, code: &[Token<'_>], links: usize) -> Option<TypeId> {
        const MOST_LINKS: usize = 32;
        let (last, before) = code.split_last().filter(|_| links < MOST_LINKS)?;
        if last.nesting() < 0 {
            let mut depth = 0;
            let open = code.iter().rposition(|token| {
                depth += token.nesting();
                depth == 0
            })?;
            let ty = self.type_of_chain(file, &code[..open], links + 1)?;
            return match (last.text, self.index.types[ty].members) {
                (")", _) => Some(ty),
                ("]", Members::Array(element)) => Some(element),
                _ => None,
            };
        }
        let found = match before.split_last() {
            Some((mark, owner)) if matches!(mark.text, "." | "::") => {
                self.members_named(self.type_of_chain(file, owner, links + 1)?, last.text)
            }
            _ => self.look_up(last.text, Cursor { file, offset: last.start }),
        };
        found.iter().find_map(|&position| self.index.declarations[position].ty)
    }
}
