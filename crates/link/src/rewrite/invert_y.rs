//! `--invert-y` for GLSL: each assignment to the whole of `gl_Position` negates its `y`.

use glasswing_base::Name;
use glasswing_tree::{BuiltIn, NodeId, NodeKind, Op, Qualifiers, Type, Unit, Value, Variable};
use rustc_hash::FxHashSet;

pub(super) fn invert_y(unit: &mut Unit) {
    let expressions =
        unit.nodes.iter().filter(|(_, node)| node.ty != Type::VOID || matches!(node.kind, NodeKind::Call { .. }));
    let is_function = |id| matches!(unit[id].kind, NodeKind::Function(_));
    let operands: FxHashSet<NodeId> =
        expressions.filter(|&(id, _)| !is_function(id)).flat_map(|(id, _)| unit.children(id)).collect();
    for node in unit.nodes.handles() {
        if let NodeKind::Binary { op: Op::Assign, left, right } = unit[node].kind
            && unit[left].qualifiers.built_in == Some(BuiltIn::Position)
            && unit[left].ty.is_vector()
            && !matches!(unit[left].kind, NodeKind::Swizzle { .. })
            && let Some(inverted) = assign_inverted(unit, left, right, operands.contains(&node))
        {
            unit[node] = unit[inverted];
        }
    }
}

/// `copy = value; copy.y = -copy.y; position = copy`
fn assign_inverted(unit: &mut Unit, position: NodeId, value: NodeId, needs_value: bool) -> Option<NodeId> {
    let (ty, span) = (unit[value].ty, unit[position].span);
    let qualifiers = Qualifiers::TEMPORARY.with_precision(unit[value].qualifiers.precision);
    let copy = unit.variables.push(Variable::new(Name::EMPTY, ty, qualifiers, span));
    let y = |unit: &mut Unit| {
        let (base, index) = (unit.add_symbol(copy, span), unit.add_constant(&[Value::Int(1)], Type::INT, span));
        unit.index(base, index, span)
    };
    let (target, source) = (unit.add_symbol(copy, span), unit.add_symbol(copy, span));
    let (new_y, old_y) = (y(unit)?, y(unit)?);
    let negated = unit.unary(Op::Negate, old_y, span)?;
    let steps = [
        unit.assign(Op::Assign, target, value, span)?,
        unit.assign(Op::Assign, new_y, negated, span)?,
        unit.assign(Op::Assign, position, source, span)?,
    ];
    if needs_value {
        return steps.into_iter().reduce(|left, right| unit.comma(left, right, span));
    }
    let statements = unit.add_list(&steps);
    Some(unit.add_statement(NodeKind::Sequence { statements, is_scope: false }, span))
}
