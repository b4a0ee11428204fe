//! Reads the reflection off linked and mapped stages.

use std::collections::BTreeMap;

use glasswing_link::{Reach, live_variables, object};
use glasswing_tree::layout::{Ruler, is_row_major, location_count, round_up};
use glasswing_tree::{
    self as tree, Dim, Family, LayoutFlags, Opaque, Packing, SamplerKind, Storage, StructId, Type, Unit, Value,
};

use super::*;

/// Members in one reflection. Structures of structures multiply them.
const MOST_MEMBERS: usize = 1 << 18;

#[derive(Default)]
struct Gatherer {
    resources: BTreeMap<(u32, u32, String), Resource>,
    push_constants: Vec<PushConstants>,
    constants: BTreeMap<u32, SpecializationConstant>,
    member_count: usize,
    /// Of the stage that is being read.
    ruler: Ruler,
}

pub(crate) fn gather(stages: &[Unit]) -> Result<Reflection, String> {
    let mut all = Gatherer::default();
    for unit in stages {
        all.ruler = Ruler::default();
        let is_live = live_variables(unit, Reach::Static);
        for (id, variable) in object::globals(unit).filter(|it| it.1.qualifiers.storage.is_uniform_or_buffer()) {
            match unit.layout(variable.qualifiers).has(LayoutFlags::PUSH_CONSTANT) {
                true => all.add_push_constants(unit, variable),
                false => all.add_resource(unit, variable, is_live[id.index()]),
            }
        }
        unit.variables.values().for_each(|variable| all.add_constant(unit, variable));
    }
    if all.member_count > MOST_MEMBERS {
        return Err(format!(
            "the blocks have more than the limit of {MOST_MEMBERS} members, counted through structures"
        ));
    }
    Ok(Reflection {
        entry_points: stages.iter().map(entry_point).collect(),
        resources: all.resources.into_values().collect(),
        push_constants: all.push_constants,
        specialization_constants: all.constants.into_values().collect(),
    })
}

fn entry_point(unit: &Unit) -> EntryPoint {
    let stage = Stage::of(unit.dialect.stage);
    let has_workgroup = matches!(stage, Stage::Compute | Stage::Task | Stage::Mesh);
    EntryPoint {
        name: unit.names[unit.entry_point_name].to_owned(),
        stage,
        workgroup_size: has_workgroup.then(|| unit.modes.local_size.map(|size| size.unwrap_or(1))),
        workgroup_size_ids: unit.modes.local_size_ids,
        inputs: interface(unit, Storage::In),
        outputs: interface(unit, Storage::Out),
    }
}

fn interface(unit: &Unit, storage: Storage) -> Vec<Variable> {
    let mut list = Vec::new();
    let mut add = |name: String, ty: Type, layout: &tree::Layout, next: Option<u32>| {
        let (location, location_count) = (layout.location.or(next)?, location_count(unit, ty, false));
        list.push(Variable {
            name,
            type_name: unit.spell(ty),
            location,
            component: layout.component.unwrap_or(0),
            location_count,
        });
        Some(location.saturating_add(location_count))
    };
    for (_, variable) in object::user_variables(unit, storage) {
        let (name, ty) = (object::shared_name(unit, variable), object::per_vertex_type(unit, variable));
        let layout = unit.layout(variable.qualifiers);
        match unit.types.as_struct(ty).filter(|definition| definition.is_block) {
            Some(block) => block.members.iter().fold(layout.location, |next, member| {
                add(format!("{name}.{}", &unit.names[member.name]), member.ty, unit.layout(member.qualifiers), next)
            }),
            None => add(name.to_owned(), ty, layout, None),
        };
    }
    list.sort_by_key(|variable| (variable.location, variable.component));
    list
}

fn descriptor_type(unit: &Unit, variable: &tree::Variable) -> Option<DescriptorType> {
    use DescriptorType::*;
    let ty = unit.types.innermost(variable.ty);
    if unit.layout(variable.qualifiers).has(LayoutFlags::SHADER_RECORD | LayoutFlags::DESCRIPTOR_HEAP) {
        return None;
    }
    Some(match ty.as_sampler().map(|sampler| (sampler.kind, sampler.dim)) {
        Some((SamplerKind::Pure, _)) => Sampler,
        Some((SamplerKind::Subpass, _)) => InputAttachment,
        Some((SamplerKind::Attachment, _)) => return None,
        Some((SamplerKind::Image, Dim::Buffer)) => StorageTexelBuffer,
        Some((SamplerKind::Image, _)) => StorageImage,
        Some((_, Dim::Buffer)) => UniformTexelBuffer,
        Some((SamplerKind::Texture, _)) => SampledImage,
        Some((SamplerKind::Combined, _)) => CombinedImageSampler,
        None if ty.as_opaque() == Some(Opaque::AccelerationStructure) => AccelerationStructure,
        None if unit.types.family(ty) == Some(Family::Tensor) => Tensor,
        None if variable.qualifiers.storage == Storage::Buffer => StorageBuffer,
        None if unit.types.is_block(ty) => UniformBuffer,
        None => return None,
    })
}

fn end_of(members: &[Member]) -> Option<u32> {
    members.iter().map(|member| member.offset.saturating_add(member.size)).max()
}

impl Gatherer {
    fn add_resource(&mut self, unit: &Unit, variable: &tree::Variable, is_used: bool) {
        let layout = unit.layout(variable.qualifiers);
        let Some(descriptor_type) = descriptor_type(unit, variable).filter(|_| is_used || layout.binding.is_some())
        else {
            return;
        };
        let (set, binding, name) =
            (layout.set.unwrap_or(0), layout.binding.unwrap_or(0), object::shared_name(unit, variable));
        let members = self.block_members(unit, variable);
        let resource = self.resources.entry((set, binding, name.to_owned())).or_insert(Resource {
            name: name.to_owned(),
            set,
            binding,
            descriptor_type,
            count: (!unit.types.is_open_array(variable.ty)).then(|| unit.types.element_count(variable.ty)),
            stages: Vec::new(),
            type_name: unit.spell(unit.types.innermost(variable.ty)),
            input_attachment_index: layout.input_attachment_index,
            size: end_of(&members),
            members,
        });
        resource.stages.extend(is_used.then_some(Stage::of(unit.dialect.stage)));
    }

    fn add_push_constants(&mut self, unit: &Unit, variable: &tree::Variable) {
        let (name, stage) = (object::shared_name(unit, variable).to_owned(), Stage::of(unit.dialect.stage));
        let members = self.block_members(unit, variable);
        match self.push_constants.iter_mut().find(|known| known.name == name && known.members == members) {
            Some(known) => known.stages.push(stage),
            None => {
                let offset = members.iter().map(|member| member.offset / 4 * 4).min().unwrap_or(0);
                let size = round_up(end_of(&members).unwrap_or(0), 4) - offset;
                self.push_constants.push(PushConstants { name, offset, size, stages: vec![stage], members });
            }
        }
    }

    fn add_constant(&mut self, unit: &Unit, variable: &tree::Variable) {
        let id = unit.layout(variable.qualifiers).constant_id;
        let value = variable.value.and_then(|values| unit.values(values).first());
        let (Some(id), Some(&value), Some(scalar)) = (id, value, variable.ty.component()) else { return };
        let default = match value {
            Value::Bool(value) => Constant::Bool(value),
            Value::Uint(value) => Constant::Uint(value),
            Value::Float(value) => Constant::Float(value),
            _ => Constant::Int(value.as_i64()),
        };
        let (name, type_name) = (unit.names[variable.name].to_owned(), unit.spell(variable.ty));
        let constant = SpecializationConstant {
            name,
            id,
            type_name,
            size: scalar.bits().div_ceil(8),
            default,
            stages: Vec::new(),
        };
        let stages = &mut self.constants.entry(id).or_insert(constant).stages;
        stages.push(Stage::of(unit.dialect.stage));
        stages.dedup();
    }

    fn block_members(&mut self, unit: &Unit, variable: &tree::Variable) -> Vec<Member> {
        let Some(id) = unit.types.struct_id(unit.types.innermost(variable.ty)) else { return Vec::new() };
        let packing = unit.layout(variable.qualifiers).packing.unwrap_or(Packing::Std140);
        self.members(unit, id, packing, is_row_major(unit, variable.qualifiers, false))
    }

    fn members(&mut self, unit: &Unit, id: StructId, packing: Packing, row_major: bool) -> Vec<Member> {
        let definition = &unit.types.structs[id];
        self.member_count += definition.members.len();
        if self.member_count > MOST_MEMBERS {
            return Vec::new();
        }
        let offsets = self.ruler.member_offsets(unit, id, packing, row_major);
        let describe = |(member, offset): (&tree::Member, u32)| {
            let (inner, row_major) =
                (unit.types.innermost(member.ty), is_row_major(unit, member.qualifiers, row_major));
            let members = unit.types.struct_id(inner).map(|id| self.members(unit, id, packing, row_major));
            let mut measure = |ty| self.ruler.measure(unit, ty, packing, row_major);
            let arrays = std::iter::successors(Some(member.ty), |&ty| unit.types.as_array(ty).map(|array| array.0));
            let dimension =
                |(ty, size): (Type, tree::Size)| Dimension { count: size.value(), stride: measure(ty).stride };
            Member {
                name: unit.names[member.name].to_owned(),
                type_name: unit.spell(inner),
                offset,
                dimensions: arrays.zip(unit.types.sizes(member.ty)).map(dimension).collect(),
                size: if unit.types.is_open_array(member.ty) { 0 } else { measure(member.ty).size },
                matrix_stride: inner.is_matrix().then(|| measure(inner).stride),
                row_major: row_major && inner.is_matrix(),
                members: members.unwrap_or_default(),
            }
        };
        definition.members.iter().zip(offsets).map(describe).collect()
    }
}
