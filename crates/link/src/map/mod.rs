//! Bindings and locations for what has none. An automatic number never overlaps an explicit one.

mod bindings;
mod locations;
mod numbers;
mod shared;

use glasswing_tree::{Layout, Storage, Unit, Variable, VariableId};

pub(crate) use self::numbers::Numbers;
pub use self::shared::check_shared_bindings;
use crate::object::Declaration;
use crate::{Mapping, Problems, Reach, live, object};

/// A global variable of one of the stages that are mapped together.
#[derive(Clone, Copy)]
struct Object {
    stage: usize,
    id: VariableId,
    is_live: bool,
    /// How many of the shader's own globals its unit declares before it.
    rank: usize,
}

impl Object {
    fn declaration(self, stages: &[Unit]) -> Declaration<'_> {
        Declaration::new(&stages[self.stage], self.id)
    }

    fn layout(self, stages: &[Unit]) -> &Layout {
        self.declaration(stages).layout()
    }

    fn edit(self, stages: &mut [Unit], edit: impl FnOnce(&mut Layout)) {
        let unit = &mut stages[self.stage];
        unit.variables[self.id].qualifiers = unit.edit_layout(unit.variables[self.id].qualifiers, edit);
    }
}

pub fn map(stages: &mut [Unit], mapping: &Mapping, problems: &mut Problems) {
    let has_shifts = !mapping.shifts.is_empty() || !mapping.resource_sets.is_empty();
    if !mapping.auto_bindings && !mapping.auto_locations && !has_shifts {
        return;
    }
    // Without an entry point, nothing says which resources are in use.
    if let Some(unit) = stages.iter().find(|unit| unit.dialect.is_hlsl() && unit.entry_point.is_none()) {
        let message = "bindings and locations cannot be mapped without an entry point".to_owned();
        problems.error(unit, crate::code::NO_ENTRY_POINT, glasswing_base::Span::NONE, message);
        return;
    }
    for group in stages.chunks_mut(if mapping.cross_stage { usize::MAX } else { 1 }) {
        let mut objects = objects(group, mapping);
        if mapping.auto_locations {
            locations::map_interfaces(group, &objects, mapping, problems);
        }
        objects.retain(|object| object.declaration(group).variable.qualifiers.storage.is_uniform_or_buffer());
        if !mapping.cross_stage {
            // glslang serves those first that say the most of themselves.
            objects.sort_by_key(|object| (object.layout(group).binding.is_none(), object.layout(group).set.is_none()));
        }
        if mapping.auto_locations {
            locations::map_uniforms(group, &objects, mapping, problems);
        }
        bindings::map(group, &objects, mapping, problems);
        for object in objects {
            // glslang puts whatever it maps into a set; outside Vulkan, even what has no binding.
            let Declaration { unit, variable } = object.declaration(group);
            let layout = object.layout(group);
            let is_uniform = variable.qualifiers.storage == Storage::Uniform;
            if layout.set.is_none() && if unit.dialect.is_vulkan() { layout.binding.is_some() } else { is_uniform } {
                object.edit(group, |layout| layout.set = Some(0));
            }
        }
    }
}

/// In the order in which they get their numbers.
fn objects(stages: &[Unit], mapping: &Mapping) -> Vec<Object> {
    let mut objects = Vec::new();
    for (stage, unit) in stages.iter().enumerate() {
        let reach = if mapping.cross_stage { Reach::Static } else { Reach::Runnable };
        let lacks_binding = |(_, it): (_, &Variable)| {
            it.qualifiers.storage.is_uniform_or_buffer() && unit.layout(it.qualifiers).binding.is_none()
        };
        let use_matters = mapping.cross_stage || (mapping.auto_bindings && object::globals(unit).any(lacks_binding));
        let is_live = if use_matters { live::variables(unit, reach) } else { Vec::new() };
        let is_mapped = |variable: &Variable| {
            matches!(variable.qualifiers.storage, Storage::In | Storage::Out | Storage::Uniform | Storage::Buffer)
                && !object::is_built_in(unit, variable)
        };
        let mut ids: Vec<VariableId> =
            object::globals(unit).filter(|(_, it)| is_mapped(it)).map(|(id, _)| id).collect();
        // HLSL lists a variable when it is flattened, which may be long after its declaration.
        if unit.dialect.is_hlsl() {
            ids.sort_unstable();
            ids.dedup();
        }
        let object = |(rank, id): (usize, VariableId)| Object {
            stage,
            id,
            is_live: is_live.get(id.index()) == Some(&true),
            rank,
        };
        objects.extend(ids.into_iter().enumerate().map(object));
    }
    if mapping.cross_stage {
        objects.sort_by_key(|object| (!object.is_live, object.rank));
    }
    objects
}
