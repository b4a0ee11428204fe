//! `--auto-sampled-textures`: every texture carries its sampler, and separate samplers go away.

use glasswing_tree::{NodeId, NodeKind, NodeList, Sampler, SamplerKind, Type, Types, Unit};

pub fn combine_textures(unit: &mut Unit) {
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
            (NodeKind::Operation { .. }, Some(sampler), Some(&texture)) => {
                if sampler.shadow {
                    make_shadow(unit, texture);
                }
                unit[id] = unit[texture];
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
    // A texture that one use made a shadow texture is one in all of its uses.
    for id in unit.nodes.handles() {
        let ty = match unit[id].kind {
            NodeKind::Symbol(variable) => Some(unit.variables[variable].ty),
            _ => unit.accessed(id).and_then(|base| unit.types.element(unit[base].ty)),
        };
        if let Some(ty) = ty.filter(|&ty| unit.types.innermost(ty).as_sampler().is_some()) {
            unit[id].ty = ty;
        }
    }
}

fn make_shadow(unit: &mut Unit, texture: NodeId) {
    if let Some(id) = unit.root_variable(texture) {
        let ty = unit.variables[id].ty;
        unit.variables[id].ty = changed(&mut unit.types, ty, |sampler| Sampler { shadow: true, ..sampler });
    }
}

fn combined(types: &mut Types, ty: Type) -> Type {
    changed(types, ty, |sampler| match sampler.kind {
        SamplerKind::Texture => Sampler { kind: SamplerKind::Combined, ..sampler },
        _ => sampler,
    })
}

/// A sampler type, or an array of them, with the sampler changed.
fn changed(types: &mut Types, ty: Type, change: fn(Sampler) -> Sampler) -> Type {
    match types.as_array(ty) {
        Some((element, size)) if types.innermost(element).as_sampler().is_some() => {
            let element = changed(types, element, change);
            types.array(element, size)
        }
        _ => ty.as_sampler().map_or(ty, |sampler| Type::sampler(change(sampler))),
    }
}
