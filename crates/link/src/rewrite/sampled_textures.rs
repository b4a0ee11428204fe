//! `--auto-sampled-textures`: every texture carries its sampler, and separate samplers go away.

use glasswing_tree::{Node, NodeId, NodeKind, NodeList, Sampler, SamplerKind, Type, Types, Unit};

pub(super) fn combine_textures(unit: &mut Unit) {
    let is_pure = |types: &Types, ty| types.innermost(ty).as_sampler().is_some_and(|it| it.kind == SamplerKind::Pure);
    // Children come before their parents, so a constructor has been replaced by the time that its user is met.
    for id in unit.nodes.handles() {
        unit.nodes[id].ty = combined(&mut unit.types, unit.nodes[id].ty);
        let (NodeKind::Operation { arguments, .. } | NodeKind::Call { arguments, .. }) = unit[id].kind else {
            continue;
        };
        if !unit.list(arguments).iter().any(|&argument| is_pure(&unit.types, unit[argument].ty)) {
            continue;
        }
        let kept: Vec<NodeId> =
            unit.list(arguments).iter().copied().filter(|&argument| !is_pure(&unit.types, unit[argument].ty)).collect();
        match (unit[id].kind, unit[id].ty.as_sampler(), kept.first()) {
            // The use keeps the constructor's type, which says whether it compares depths.
            (NodeKind::Operation { .. }, Some(_), Some(&texture)) => {
                unit[id] = Node { ty: unit[id].ty, ..unit[texture] }
            }
            _ => {
                let kept: NodeList = unit.add_list(&kept);
                if let NodeKind::Operation { arguments, .. } | NodeKind::Call { arguments, .. } = &mut unit[id].kind {
                    *arguments = kept;
                }
            }
        }
    }
    for variable in unit.variables.values_mut() {
        variable.ty = combined(&mut unit.types, variable.ty);
    }
    let is_kept = |&id: &_| !is_pure(&unit.types, unit.variables[id].ty);
    unit.globals.retain(is_kept);
    unit.functions.values_mut().for_each(|function| function.parameters.retain(is_kept));
}

/// A texture type, or an array of them, as a combined sampler.
fn combined(types: &mut Types, ty: Type) -> Type {
    match (types.as_array(ty), types.innermost(ty).as_sampler()) {
        (Some((element, size)), Some(_)) => {
            let element = combined(types, element);
            types.array(element, size)
        }
        (None, Some(sampler)) if sampler.kind == SamplerKind::Texture => {
            Type::sampler(Sampler { kind: SamplerKind::Combined, ..sampler })
        }
        _ => ty,
    }
}
