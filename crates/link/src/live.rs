//! The code that can run: what the entry point reaches, without branches whose condition is constantly false.

use glasswing_tree::{FunctionId, NodeId, NodeKind, Unit};

/// Visits live nodes, parents first. `visit` says whether to go on to the node's children.
///
/// The function found last is visited next, which decides the order of glslang's reflection.
pub(crate) fn walk(unit: &Unit, mut visit: impl FnMut(NodeId) -> bool) {
    let mut is_found = vec![false; unit.functions.len()];
    let is_initializer = |&item: &NodeId| !matches!(unit[item].kind, NodeKind::Function(_));
    let mut roots: Vec<NodeId> = unit.items.iter().rev().copied().filter(is_initializer).collect();
    let mut find = |function: FunctionId, roots: &mut Vec<NodeId>| {
        if !std::mem::replace(&mut is_found[function.index()], true) {
            roots.extend(unit.functions[function].body);
        }
    };
    match unit.entry_point {
        Some(function) => find(function, &mut roots),
        None => unit.functions.handles().for_each(|function| find(function, &mut roots)),
    }
    let mut pending = Vec::new();
    while let Some(node) = pending.pop().or_else(|| roots.pop()) {
        if !visit(node) {
            continue;
        }
        match unit[node].kind {
            NodeKind::Symbol(_) | NodeKind::Constant(_) => continue,
            NodeKind::Call { function, .. } | NodeKind::FunctionName(function) => find(function, &mut roots),
            NodeKind::Select { condition, then, otherwise, .. } => {
                if let Some([value]) = unit.constant(condition) {
                    pending.extend(if value.as_bool() { then } else { otherwise });
                    continue;
                }
            }
            _ => {}
        }
        pending.extend(unit.children(node).into_iter().rev());
    }
}

/// For each variable, whether live code names it.
pub(crate) fn variables(unit: &Unit) -> Vec<bool> {
    let mut is_live = vec![false; unit.variables.len()];
    walk(unit, |node| {
        if let NodeKind::Symbol(variable) = unit[node].kind {
            is_live[variable.index()] = true;
        }
        true
    });
    is_live
}
