//! Gives every unit the same members in the blocks of the relaxed Vulkan rules: those of all units together.

use glasswing_base::{Names, SourceMap};
use glasswing_tree::{Flags, Member, NodeKind, StructId, Unit};
use rustc_hash::FxHashMap;

use super::Importer;
use crate::object;

fn blocks(unit: &Unit) -> Vec<(String, StructId)> {
    let gathered = object::globals(unit).filter(|(_, variable)| variable.qualifiers.has(Flags::DEFAULT_BLOCK));
    gathered
        .filter_map(|(_, it)| Some((object::shared_name(unit, it).to_owned(), unit.types.struct_id(it.ty)?)))
        .collect()
}

/// The members of one block so far.
#[derive(Default)]
struct Union {
    members: Vec<Member>,
    indices: FxHashMap<String, usize>,
}

/// A unit keeps its own type for a member, so one that differs is found when the blocks are compared.
pub(crate) fn unify(units: &mut [Unit]) {
    let mut store = Unit::new(units[0].dialect.clone(), Names::default(), SourceMap::default());
    let mut unions: FxHashMap<String, Union> = FxHashMap::default();
    for unit in &*units {
        let mut importer = Importer::of_types(&mut store, unit);
        for (name, id) in blocks(unit) {
            let union = unions.entry(name).or_default();
            for &member in &unit.types.structs[id].members {
                union.indices.entry(unit.names[member.name].to_owned()).or_insert_with(|| {
                    union.members.push(importer.member(&member));
                    union.members.len() - 1
                });
            }
        }
        importer.finish();
    }
    for unit in units {
        for (name, id) in blocks(unit) {
            adopt(unit, id, &store, &unions[&name]);
        }
    }
}

fn adopt(unit: &mut Unit, id: StructId, store: &Unit, union: &Union) {
    let own = unit.types.structs[id].members.clone();
    let indices: Vec<usize> = own.iter().map(|member| union.indices[&unit.names[member.name]]).collect();
    let mut importer = Importer::of_types(unit, store);
    let mut members: Vec<Member> = union.members.iter().map(|member| importer.member(member)).collect();
    importer.finish();
    own.iter().zip(&indices).for_each(|(&member, &index)| members[index] = member);
    unit.types.set_members(id, members);
    for node in unit.nodes.handles() {
        if let NodeKind::Member { base, index } = unit[node].kind
            && unit.types.struct_id(unit[base].ty) == Some(id)
        {
            unit[node].kind = NodeKind::Member { base, index: indices[index as usize] as u32 };
        }
    }
}
