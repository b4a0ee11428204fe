//! Gives every unit the same members in the blocks of the relaxed Vulkan rules: those of all units together.

use glasswing_base::{Names, SourceMap};
use glasswing_tree::{Flags, Member, NodeKind, StructId, Unit};
use rustc_hash::FxHashMap;

use super::Importer;
use crate::compare::Comparison;
use crate::{Problems, code, object};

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
    /// By name: the index here, and the unit that declared it first with the member as it is there.
    known: FxHashMap<String, (usize, usize, Member)>,
}

pub(crate) fn unify(units: &mut [Unit], problems: &mut Problems) {
    let mut store = Unit::new(units[0].dialect.clone(), Names::default(), SourceMap::default());
    let mut unions: FxHashMap<String, Union> = FxHashMap::default();
    for (index, unit) in units.iter().enumerate() {
        let mut importer = Importer::of_types(&mut store, unit);
        for (name, id) in blocks(unit) {
            let union = unions.entry(name).or_default();
            for &member in &unit.types.structs[id].members {
                let name = &unit.names[member.name];
                let &mut (_, owner, first) = union.known.entry(name.to_owned()).or_insert_with(|| {
                    union.members.push(importer.member(&member));
                    (union.members.len() - 1, index, member)
                });
                if let Some(why) = Comparison::new(&units[owner], unit).types(first.ty, member.ty) {
                    let message = format!(
                        "the uniform `{name}` is one type in `{}` and another in `{}`: {why}",
                        super::file_name(&units[owner]),
                        super::file_name(unit)
                    );
                    problems.error(unit, code::MISMATCH, glasswing_base::Span::NONE, message);
                }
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
    let indices: Vec<usize> = own.iter().map(|member| union.known[&unit.names[member.name]].0).collect();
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
