//! Locations of inputs and outputs, and of OpenGL's loose uniforms.

use glasswing_tree::{Contents, Storage, StructId, Type, Unit};
use rustc_hash::FxHashMap;

use super::{Numbers, Object};
use crate::object::Declaration;
use crate::{Mapping, Problems, code, object};

/// The locations that a shader can name stay below this.
const LOCATIONS: u32 = 0xfff;

/// Objects that draw on one run of locations, where one name has one location.
#[derive(Default)]
struct Space {
    taken: Numbers,
    named: FxHashMap<String, u32>,
    /// Within one stage, glslang never goes back to fill a gap.
    next: u32,
}

impl Space {
    fn assign(&mut self, stages: &mut [Unit], object: Object, size: u32, mapping: &Mapping, problems: &mut Problems) {
        let Declaration { unit, variable } = object.declaration(stages);
        let name = object::shared_name(unit, variable);
        let location = self.named.get(name).copied().unwrap_or_else(|| self.taken.take(self.next, size));
        if mapping.cross_stage {
            self.named.insert(name.to_owned(), location);
        } else if !self.named.contains_key(name) {
            self.next = location.saturating_add(size);
        }
        if location >= LOCATIONS {
            let message = format!("`{name}` would get location {location}, but the limit is {}", LOCATIONS - 1);
            problems.error(unit, code::OUT_OF_NUMBERS, variable.span, message);
        }
        object.edit(stages, |layout| layout.location = Some(location));
    }
}

pub(super) fn map_interfaces(stages: &mut [Unit], objects: &[Object], mapping: &Mapping, problems: &mut Problems) {
    let pairs = object::neighbours(stages);
    for stage in 0..stages.len() {
        if pairs.iter().all(|pair| pair.after != stage) {
            map_interface(stages, objects, &[(stage, Storage::In)], mapping, problems);
        }
        let next = pairs.iter().find(|pair| pair.before == stage).map(|pair| (pair.after, Storage::In));
        let sides: Vec<_> = [(stage, Storage::Out)].into_iter().chain(next).collect();
        map_interface(stages, objects, &sides, mapping, problems);
    }
}

/// Maps the outputs of one stage along with the inputs of the next, or one of the two alone.
fn map_interface(
    stages: &mut [Unit],
    all: &[Object],
    sides: &[(usize, Storage)],
    mapping: &Mapping,
    problems: &mut Problems,
) {
    let (mut space, mut open) = (Space::default(), Vec::new());
    for &object in all {
        let Declaration { unit, variable } = object.declaration(stages);
        let layout = object.layout(stages);
        if !sides.contains(&(object.stage, variable.qualifiers.storage)) {
            continue;
        }
        let ranges = object::locations(unit, variable);
        if let Some(location) = layout.location.filter(|_| mapping.cross_stage) {
            space.named.insert(object::shared_name(unit, variable).to_owned(), location);
        }
        if ranges.is_empty() && layout.spirv_decorations.is_none() {
            open.push((object, object::location_size(unit, variable)));
        }
        ranges.into_iter().for_each(|range| space.taken.reserve(range));
    }
    let (first_stage, _) = sides[0];
    open.sort_by_key(|(object, _)| object.stage != first_stage);
    for (object, size) in open {
        space.assign(stages, object, size, mapping, problems);
    }
}

pub(super) fn map_uniforms(stages: &mut [Unit], objects: &[Object], mapping: &Mapping, problems: &mut Problems) {
    let (mut space, mut open) = (Space { next: mapping.uniform_base, ..Space::default() }, Vec::new());
    for &object in objects {
        let Declaration { unit, variable } = object.declaration(stages);
        let layout = object.layout(stages);
        let contents = unit.types.contents(variable.ty);
        if unit.types.is_block(variable.ty)
            || contents.contains(Contents::ATOMIC_UINT)
            || (contents.intersects(Contents::OPAQUE | Contents::SPIRV_TYPE) && !unit.dialect.is_opengl())
        {
            continue;
        }
        let (name, size) = (&unit.names[variable.name], uniform_size(unit, variable.ty, &mut FxHashMap::default()));
        let chosen = mapping.uniform_locations.iter().rfind(|(other, _)| other == name).map(|&(_, location)| location);
        if let Some(location) = layout.location.or(chosen) {
            space.taken.reserve(location..location.saturating_add(size));
            space.named.insert(name.to_owned(), location);
        }
        if layout.location.is_none() && !name.starts_with("gl_") {
            open.push((object, size));
        }
    }
    for (object, size) in open {
        space.assign(stages, object, size, mapping, problems);
    }
}

/// Each scalar, vector, matrix and opaque value of a loose uniform takes one location.
fn uniform_size(unit: &Unit, ty: Type, known: &mut FxHashMap<StructId, u32>) -> u32 {
    let each = unit.types.struct_id(unit.types.innermost(ty)).map_or(1, |id| {
        known.get(&id).copied().unwrap_or_else(|| {
            let members = unit.types.structs[id].members.iter();
            let size = members.fold(0u32, |sum, member| sum.saturating_add(uniform_size(unit, member.ty, known)));
            *known.entry(id).or_insert(size)
        })
    });
    each.saturating_mul(unit.default_count(ty))
}
