//! A function with a result, whose end can be reached.

use glasswing_base::Diagnostics;
use glasswing_tree::{BranchKind, Function, Loop, NodeId, NodeKind, Type, Unit};

use crate::code;

/// The ways in which control can leave a statement, other than by leaving the function.
#[derive(Clone, Copy, Default)]
struct Exits {
    ends: bool,
    breaks: bool,
    continues: bool,
}

impl Exits {
    const ENDS: Exits = Exits { ends: true, breaks: false, continues: false };

    fn or(self, other: Exits) -> Exits {
        Exits {
            ends: self.ends || other.ends,
            breaks: self.breaks || other.breaks,
            continues: self.continues || other.continues,
        }
    }
}

pub fn check(unit: &Unit, function: &Function, diagnostics: &mut Diagnostics) {
    if function.result != Type::VOID && !function.end.is_none() && exits(unit, function.body).ends {
        let message = format!("`{}` can end here without returning a value", &unit.names[function.name]);
        diagnostics
            .warning(code::MISSING_RETURN, function.end, message)
            .label(function.span, format!("it returns `{}`", unit.spell(function.result)));
    }
}

fn truth(unit: &Unit, condition: NodeId) -> Option<bool> {
    Some(unit.constant(condition)?.first()?.as_bool())
}

fn exits(unit: &Unit, statement: Option<NodeId>) -> Exits {
    let Some(statement) = statement else { return Exits::ENDS };
    match unit[statement].kind {
        NodeKind::Branch { kind, .. } => Exits {
            ends: kind == BranchKind::Demote,
            breaks: kind == BranchKind::Break,
            continues: kind == BranchKind::Continue,
        },
        NodeKind::Sequence { statements, .. } => sequence(unit, unit.list(statements)),
        NodeKind::Select { .. } => branches(unit, statement),
        NodeKind::Loop(id) => repetition(unit, &unit.loops[id]),
        NodeKind::Switch { body, .. } => {
            let has_default = unit.children(body).iter().any(|&part| label(unit, part) == Some(BranchKind::Default));
            let inner = exits(unit, Some(body));
            Exits { ends: inner.ends || inner.breaks || !has_default, breaks: false, ..inner }
        }
        _ => Exits::ENDS,
    }
}

fn label(unit: &Unit, node: NodeId) -> Option<BranchKind> {
    match unit[node].kind {
        NodeKind::Branch { kind: kind @ (BranchKind::Case | BranchKind::Default), .. } => Some(kind),
        _ => None,
    }
}

fn sequence(unit: &Unit, statements: &[NodeId]) -> Exits {
    statements.iter().fold(Exits::ENDS, |before, &statement| match label(unit, statement) {
        Some(_) => before.or(Exits::ENDS),
        None if before.ends => Exits { ends: false, ..before }.or(exits(unit, Some(statement))),
        None => before,
    })
}

/// Follows a chain of `else if` without recursion.
fn branches(unit: &Unit, first: NodeId) -> Exits {
    let (mut all, mut rest) = (Exits::default(), Some(first));
    while let Some(NodeKind::Select { condition, then, otherwise, .. }) = rest.map(|node| unit[node].kind) {
        match truth(unit, condition) {
            Some(true) => return all.or(exits(unit, then)),
            Some(false) => {}
            None => all = all.or(exits(unit, then)),
        }
        rest = otherwise;
    }
    all.or(exits(unit, rest))
}

fn repetition(unit: &Unit, shape: &Loop) -> Exits {
    let body = exits(unit, shape.body);
    let can_fail = shape.condition.is_some_and(|condition| truth(unit, condition) != Some(true));
    let is_tested = shape.tests_first || body.ends || body.continues;
    Exits { ends: body.breaks || (can_fail && is_tested), ..Exits::default() }
}
