//! Sets and bindings of resources.

use glasswing_tree::{Contents, Family, Flags, LayoutFlags, Opaque, SamplerKind, Storage, Unit, Variable};
use rustc_hash::FxHashMap;

use super::{Numbers, Object};
use crate::object::Declaration;
use crate::{Mapping, Problems, ResourceClass, code, object};

/// Without `large_bindings`, sets and bindings stay below these.
const SETS: u32 = 0x3f;
const BINDINGS: u32 = 0xffff;

/// What mapping knows of one resource.
struct Resource {
    object: Object,
    class: ResourceClass,
    set: Option<u32>,
    binding: Option<u32>,
    /// The bindings that it takes: in OpenGL, one for each element.
    count: u32,
}

/// Resources in one space cannot share a binding.
#[derive(PartialEq, Eq, Hash)]
struct Space {
    set: u32,
    /// A [`ResourceClass`], where each has bindings of its own.
    class: Option<u8>,
}

/// How resources are told apart.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Classes {
    ByType,
    /// As HLSL's registers do: what is only read is a texture, and what is written is unordered access.
    ByRegister,
}

/// `None` for a variable that needs no descriptor.
pub(super) fn class(unit: &Unit, variable: &Variable, classes: Classes) -> Option<ResourceClass> {
    use ResourceClass::*;
    let by_register = classes == Classes::ByRegister;
    let no_descriptor = LayoutFlags::PUSH_CONSTANT | LayoutFlags::SHADER_RECORD | LayoutFlags::DESCRIPTOR_HEAP;
    if unit.layout(variable.qualifiers).has(no_descriptor) {
        return None;
    }
    let ty = unit.types.innermost(variable.ty);
    let class = match ty.as_sampler().map(|sampler| sampler.kind) {
        Some(SamplerKind::Pure) => Sampler,
        Some(SamplerKind::Combined) => CombinedSampler,
        Some(SamplerKind::Image) => Image,
        Some(SamplerKind::Texture | SamplerKind::Subpass) => Texture,
        Some(SamplerKind::Attachment) => return None,
        None if ty.as_opaque() == Some(Opaque::AccelerationStructure) => AccelerationStructure,
        None if unit.types.family(ty) == Some(Family::Tensor) => Tensor,
        None if variable.qualifiers.storage == Storage::Buffer => StorageBuffer,
        None if unit.types.is_block(ty) || unit.types.contents(ty).contains(Contents::SAMPLER) => UniformBuffer,
        None => return None,
    };
    Some(match class {
        Image | StorageBuffer if by_register && variable.qualifiers.has(Flags::READ_ONLY) => Texture,
        Image | StorageBuffer if by_register => UnorderedAccess,
        class => class,
    })
}

/// A resource with its explicit numbers shifted.
fn resource(stages: &[Unit], object: Object, mapping: &Mapping) -> Option<Resource> {
    let Declaration { unit, variable } = object.declaration(stages);
    let layout = object.layout(stages);
    let class = class(unit, variable, if mapping.hlsl_registers { Classes::ByRegister } else { Classes::ByType })?;
    let common_set = match mapping.resource_sets_of(unit.dialect.stage).as_slice() {
        [set] => set.parse().ok(),
        _ => None,
    };
    let count = if unit.dialect.is_opengl() { unit.default_count(variable.ty) } else { 1 };
    let mut resource = Resource { object, class, set: layout.set.or(common_set), binding: None, count };
    resource.binding = layout.binding.map(|binding| binding.saturating_add(resource.shift(stages, mapping)));
    Some(resource)
}

impl Resource {
    fn shift(&self, stages: &[Unit], mapping: &Mapping) -> u32 {
        let shift = |set| mapping.shift(stages[self.object.stage].dialect.stage, self.class, set);
        shift(Some(self.set.unwrap_or(0))).or(shift(None)).unwrap_or(0)
    }

    fn space(&self, mapping: &Mapping) -> Space {
        Space { set: self.set.unwrap_or(0), class: mapping.bindings_per_class.then_some(self.class as u8) }
    }

    fn name<'a>(&self, stages: &'a [Unit]) -> &'a str {
        let Declaration { unit, variable } = self.object.declaration(stages);
        object::shared_name(unit, variable)
    }
}

pub(super) fn map(stages: &mut [Unit], objects: &[Object], mapping: &Mapping, problems: &mut Problems) {
    let mut resources: Vec<Resource> = objects.iter().filter_map(|&object| resource(stages, object, mapping)).collect();
    if mapping.cross_stage {
        share(stages, &mut resources);
    }
    let mut spaces: FxHashMap<_, Numbers> = FxHashMap::default();
    for resource in &resources {
        if let Some(binding) = resource.binding {
            spaces.entry(resource.space(mapping)).or_default().reserve(binding..binding.saturating_add(resource.count));
        }
    }
    let mut named: FxHashMap<&str, u32> = FxHashMap::default();
    for resource in resources.iter_mut().filter(|resource| resource.binding.is_none() && mapping.auto_bindings) {
        resource.binding = named.get(resource.name(stages)).copied();
        if resource.binding.is_none() && resource.object.is_live {
            let space = spaces.entry(resource.space(mapping)).or_default();
            let binding = space.take(resource.shift(stages, mapping), resource.count);
            resource.binding = Some(binding);
            if mapping.cross_stage {
                named.insert(resource.name(stages), binding);
            }
        }
    }
    for resource in resources {
        check_range(stages, &resource, mapping, problems);
        resource.object.edit(stages, |layout| (layout.set, layout.binding) = (resource.set, resource.binding));
    }
}

/// An explicit set or binding applies to the same name in every stage.
fn share(stages: &[Unit], resources: &mut [Resource]) {
    let mut explicit: FxHashMap<&str, (Option<u32>, Option<u32>)> = FxHashMap::default();
    for resource in &*resources {
        let (set, binding) = explicit.entry(resource.name(stages)).or_default();
        (*set, *binding) = (set.or(resource.set), binding.or(resource.binding));
    }
    for resource in resources {
        let (set, binding) = explicit[resource.name(stages)];
        (resource.set, resource.binding) = (resource.set.or(set), resource.binding.or(binding));
    }
}

fn check_range(stages: &[Unit], resource: &Resource, mapping: &Mapping, problems: &mut Problems) {
    let Declaration { unit, variable } = resource.object.declaration(stages);
    let layout = resource.object.layout(stages);
    for (what, number, old, limit) in
        [("set", resource.set, layout.set, SETS), ("binding", resource.binding, layout.binding, BINDINGS)]
    {
        let limit = if mapping.large_bindings { i32::MAX as u32 } else { limit };
        if let Some(number) = number.filter(|&number| number >= limit && Some(number) != old) {
            let message =
                format!("`{}` would get {what} {number}, but the limit is {}", resource.name(stages), limit - 1);
            problems.error(unit, code::OUT_OF_NUMBERS, variable.span, message);
        }
    }
}
