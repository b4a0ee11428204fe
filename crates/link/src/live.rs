//! The code that the entry point reaches.

use glasswing_tree::{FunctionId, NodeId, NodeKind, Unit};

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Every statement of the functions that are called. This is Vulkan's "static use".
    Static,
    /// Without the branches that a constant condition rules out.
    Runnable,
}

/// Visits live nodes, parents first.
pub(crate) fn walk(unit: &Unit, reach: Reach, mut visit: impl FnMut(NodeId)) {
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
    let mut pending = Vec::with_capacity(32);
    while let Some(node) = pending.pop().or_else(|| roots.pop()) {
        visit(node);
        match unit[node].kind {
            NodeKind::Symbol(_) | NodeKind::Constant(_) => continue,
            NodeKind::Call { function, .. } | NodeKind::FunctionName(function) => find(function, &mut roots),
            NodeKind::Select { condition, then, otherwise, .. } if reach == Reach::Runnable => {
                if let Some([value]) = unit.constant(condition) {
                    pending.extend(if value.as_bool() { then } else { otherwise });
                    continue;
                }
            }
            _ => {}
        }
        unit.push_children(node, &mut pending);
    }
}

/// For each variable, whether live code names it.
pub fn variables(unit: &Unit, reach: Reach) -> Vec<bool> {
    let mut is_live = vec![false; unit.variables.len()];
    walk(unit, reach, |node| {
        if let NodeKind::Symbol(variable) = unit[node].kind {
            is_live[variable.index()] = true;
        }
    });
    is_live
}
