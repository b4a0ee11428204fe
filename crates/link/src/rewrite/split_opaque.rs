//! Takes samplers and images out of structures, which Vulkan does not allow to hold them.
//!
//! Each becomes a variable of its own, named by its path, such as `light.shadows[1]`. An `int` keeps its place.

use glasswing_base::Diagnostics;
use glasswing_tree::{
    Contents, MAX_SIZE, Member, NodeId, NodeKind, Qualifiers, Size, Storage, StructId, Type, TypeKind, Unit, Variable,
    VariableId,
};
use rustc_hash::FxHashMap;

use crate::code;

/// Variables made for one unit.
const MOST_PARTS: u32 = 1 << 16;

/// The bytes in the name of a part.
const LONGEST_PATH: usize = 1024;

#[derive(Default)]
struct Splitter {
    /// The parts of each split variable, in the order of their paths.
    parts: FxHashMap<VariableId, Vec<VariableId>>,
    plain_types: FxHashMap<Type, Type>,
    /// For each structure, the number of parts before each member, and then of all.
    counts: FxHashMap<StructId, Vec<u32>>,
}

fn has_opaque(unit: &Unit, ty: Type) -> bool {
    unit.types.contents(ty).contains(Contents::SAMPLER)
}

fn is_mixed(unit: &Unit, ty: Type) -> bool {
    has_opaque(unit, ty)
        && unit.types.as_struct(unit.types.innermost(ty)).is_some_and(|definition| !definition.is_block)
}

pub(super) fn split(unit: &mut Unit, diagnostics: &mut Diagnostics) {
    let (mut splitter, mut total) = (Splitter::default(), 0u32);
    for id in unit.variables.handles() {
        let variable = unit.variables[id];
        if is_mixed(unit, variable.ty) {
            total = total.saturating_add(splitter.count(unit, variable.ty));
            if total > MOST_PARTS {
                let message = format!("structures hold more than the limit of {MOST_PARTS} samplers and images");
                diagnostics.error(code::CANNOT_RELAX, variable.span, message);
                return;
            }
            let (path, mut parts) = (unit.names[variable.name].to_owned(), Vec::new());
            if add_parts(unit, &path, variable, &mut parts).is_none() {
                let message = format!("the path to a sampler or an image passes the limit of {LONGEST_PATH} bytes");
                diagnostics.error(code::CANNOT_RELAX, variable.span, message);
                return;
            }
            splitter.parts.insert(id, parts);
        }
    }
    if splitter.parts.is_empty() {
        return;
    }
    let with_parts = |list: &[VariableId]| -> Vec<VariableId> {
        list.iter()
            .flat_map(|id| [id].into_iter().chain(splitter.parts.get(id).into_iter().flatten()))
            .copied()
            .collect()
    };
    unit.globals = with_parts(&unit.globals);
    unit.functions.values_mut().for_each(|function| function.parameters = with_parts(&function.parameters));
    splitter.rewrite_uses(unit, diagnostics);
    for id in unit.nodes.handles() {
        unit[id].ty = splitter.plain_if_mixed(unit, unit[id].ty);
    }
    for id in unit.variables.handles() {
        unit.variables[id].ty = splitter.plain_if_mixed(unit, unit.variables[id].ty);
    }
}

/// Gives `None` if a path is too long.
fn add_parts(unit: &mut Unit, path: &str, part: Variable, parts: &mut Vec<VariableId>) -> Option<()> {
    match unit.types.kind(part.ty) {
        _ if !has_opaque(unit, part.ty) => {}
        _ if path.len() > LONGEST_PATH => return None,
        TypeKind::Array(ty, size) => {
            for index in 0..unit.default_length(size) {
                add_parts(unit, &format!("{path}[{index}]"), Variable { ty, ..part }, parts)?;
            }
        }
        TypeKind::Struct(id) => {
            for member in unit.types.structs[id].members.clone() {
                let qualifiers = Qualifiers { storage: part.qualifiers.storage, ..member.qualifiers };
                let path = format!("{path}.{}", &unit.names[member.name]);
                add_parts(unit, &path, Variable { ty: member.ty, qualifiers, ..part }, parts)?;
            }
        }
        _ => parts.push(unit.variables.push(Variable { name: unit.names.intern(path), value: None, ..part })),
    }
    Some(())
}

impl Splitter {
    /// The parts in a type.
    fn count(&mut self, unit: &Unit, ty: Type) -> u32 {
        let inner = unit.types.innermost(ty);
        let each = match unit.types.struct_id(inner) {
            Some(id) => self.count_before(unit, id, unit.types.structs[id].members.len()),
            None => has_opaque(unit, inner).into(),
        };
        each.saturating_mul(unit.default_count(ty))
    }

    /// The parts in the members before the one at `index`.
    fn count_before(&mut self, unit: &Unit, id: StructId, index: usize) -> u32 {
        if !self.counts.contains_key(&id) {
            let mut sums = vec![0u32];
            for (before, member) in unit.types.structs[id].members.iter().enumerate() {
                sums.push(sums[before].saturating_add(self.count(unit, member.ty)));
            }
            self.counts.insert(id, sums);
        }
        self.counts[&id][index]
    }

    /// The parts that an access names, if its indices are constant.
    fn parts_of(&mut self, unit: &Unit, access: NodeId) -> Option<Vec<VariableId>> {
        let (mut node, mut first) = (access, 0);
        while let Some(base) = unit.accessed(node) {
            first += match unit[node].kind {
                NodeKind::Member { index, .. } => {
                    self.count_before(unit, unit.types.struct_id(unit[base].ty)?, index as usize) as usize
                }
                NodeKind::Binary { right, .. } => {
                    unit.constant_int(right)? as usize * self.count(unit, unit[node].ty) as usize
                }
                _ => 0,
            };
            node = base;
        }
        let count = self.count(unit, unit[access].ty) as usize;
        Some(self.parts.get(&unit.root_variable(node)?)?.get(first..first + count)?.to_vec())
    }

    fn rewrite_uses(&mut self, unit: &mut Unit, diagnostics: &mut Diagnostics) {
        for id in unit.nodes.handles() {
            let span = unit[id].span;
            let is_split =
                |unit: &Unit, node| unit.root_variable(node).is_some_and(|root| self.parts.contains_key(&root));
            let mut is_possible = true;
            if unit[id].ty.as_sampler().is_some() && is_split(unit, id) {
                match self.parts_of(unit, id).as_deref() {
                    Some(&[part]) => {
                        unit[id] = {
                            let symbol = unit.add_symbol(part, span);
                            unit[symbol]
                        }
                    }
                    _ => is_possible = false,
                }
            } else if let NodeKind::Call { function, arguments } = unit[id].kind {
                let arguments = unit.list(arguments).to_vec();
                let is_array = |&it: &NodeId| {
                    has_opaque(unit, unit[it].ty)
                        && !is_mixed(unit, unit[it].ty)
                        && unit.types.is_array(unit[it].ty)
                        && is_split(unit, it)
                };
                is_possible = !arguments.iter().any(is_array);
                let mut list = Vec::new();
                for argument in arguments {
                    let parts = if is_mixed(unit, unit[argument].ty) {
                        self.parts_of(unit, argument)
                    } else {
                        Some(Vec::new())
                    };
                    is_possible &= parts.is_some();
                    list.push(argument);
                    list.extend(parts.into_iter().flatten().map(|part| unit.add_symbol(part, span)));
                }
                unit[id].kind = NodeKind::Call { function, arguments: unit.add_list(&list) };
                if unit.is_too_large() {
                    let message = format!(
                        "the samplers that calls pass on take the shader past the limit of {MAX_SIZE} operations and values"
                    );
                    diagnostics.error(code::CANNOT_RELAX, span, message);
                    return;
                }
            }
            if !is_possible {
                let message =
                    "under the relaxed Vulkan rules, a sampler in a structure must be chosen by constant indices";
                diagnostics.error(code::CANNOT_RELAX, span, message).note("each becomes a variable of its own");
            }
        }
    }

    fn plain_if_mixed(&mut self, unit: &mut Unit, ty: Type) -> Type {
        if is_mixed(unit, ty) { self.plain(unit, ty) } else { ty }
    }

    /// The type with `int` in the place of each sampler.
    fn plain(&mut self, unit: &mut Unit, ty: Type) -> Type {
        if let Some(&known) = self.plain_types.get(&ty) {
            return known;
        }
        let plain = match unit.types.kind(ty) {
            _ if !has_opaque(unit, ty) => ty,
            TypeKind::Array(element, size) => {
                let element = self.plain(unit, element);
                let size = Size::Fixed(unit.default_length(size));
                unit.types.array(element, size)
            }
            TypeKind::Struct(id) => {
                let old = unit.types.structs[id].clone();
                let members = old.members.iter().map(|&member| self.plain_member(unit, member)).collect();
                let id = unit.types.add_struct(old.name, members, old.span);
                unit.types.intern(TypeKind::Struct(id))
            }
            _ => Type::INT,
        };
        *self.plain_types.entry(ty).or_insert(plain)
    }

    fn plain_member(&mut self, unit: &mut Unit, mut member: Member) -> Member {
        if unit.types.innermost(member.ty).as_sampler().is_some() {
            member.name = unit.names.intern(&format!("/*{}*/", &unit.names[member.name]));
            member.qualifiers = Qualifiers::new(Storage::Global).with_precision(member.qualifiers.precision);
        }
        Member { ty: self.plain(unit, member.ty), ..member }
    }
}
