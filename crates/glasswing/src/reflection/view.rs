//! Makes a [`Reflection`] from the interfaces of a program's stages.

use std::collections::BTreeMap;

use glasswing_reflect::{self as model, Descriptor, Form, Interface, Object, Role, ShapeId};
use glasswing_tree::layout::round_up;
use glasswing_tree::{MatrixOrder, Value};

use super::*;

/// Members in one reflection. Structures of structures multiply them.
const MOST_MEMBERS: usize = 1 << 18;

/// Push constant ranges start and end at multiples of this.
const PUSH_ALIGNMENT: u32 = 4;

/// What makes the declarations of several stages one resource. The order of the fields is that of the list.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ResourceKey<'a> {
    set: u32,
    binding: u32,
    name: &'a str,
    descriptor: Descriptor,
}

#[derive(Default)]
struct View<'a> {
    resources: BTreeMap<ResourceKey<'a>, Resource>,
    push_constants: Vec<PushConstants>,
    constants: BTreeMap<u32, SpecializationConstant>,
    member_count: usize,
}

pub(crate) fn view(stages: &[Interface]) -> Result<Reflection, String> {
    let mut view = View::default();
    for interface in stages {
        for object in interface.objects.values() {
            if object.is_push_constant {
                view.add_push_constants(interface, object);
            } else {
                view.add_resource(interface, object);
            }
        }
        interface.constants.iter().for_each(|constant| view.add_constant(Stage::of(interface.stage), constant));
    }
    if view.member_count > MOST_MEMBERS {
        return Err(format!(
            "the blocks have more than the limit of {MOST_MEMBERS} members, counted through structures"
        ));
    }
    let mut resources: Vec<Resource> = view.resources.into_values().collect();
    resources.chunk_by_mut(|a, b| (a.set, a.binding) == (b.set, b.binding)).for_each(mark_aliases);
    Ok(Reflection {
        entry_points: stages.iter().map(entry_point).collect(),
        resources,
        push_constants: view.push_constants,
        specialization_constants: view.constants.into_values().collect(),
    })
}

/// Of the resources on one binding, the first with the most descriptors stands for all.
fn mark_aliases(resources: &mut [Resource]) {
    let mut stages: Vec<Stage> = resources.iter().flat_map(|resource| resource.stages.iter().copied()).collect();
    stages.sort_unstable();
    stages.dedup();
    let count = |&index: &usize| resources[index].count.map_or(u64::MAX, u64::from);
    let Some(chief) = (0..resources.len()).rev().max_by_key(count) else { return };
    let chief_name = resources[chief].name.clone();
    for (index, resource) in resources.iter_mut().enumerate() {
        resource.alias_of = (index != chief).then(|| chief_name.clone());
        resource.binding_stages.clone_from(&stages);
    }
}

fn entry_point(interface: &Interface) -> EntryPoint {
    let stage = Stage::of(interface.stage);
    let has_workgroup = matches!(stage, Stage::Compute | Stage::Task | Stage::Mesh);
    EntryPoint {
        name: interface.entry_point.clone(),
        stage,
        workgroup_size: has_workgroup.then(|| interface.workgroup_size.map(|size| size.unwrap_or(1))),
        workgroup_size_ids: interface.workgroup_size_ids,
        inputs: variables(interface, Role::Input),
        outputs: variables(interface, Role::Output),
    }
}

fn variables(interface: &Interface, role: Role) -> Vec<Variable> {
    let slots = interface.objects.values().filter(|object| object.role == role).flat_map(|object| &object.slots);
    let describe = |slot: &model::Slot| Variable {
        name: slot.name.clone(),
        type_name: slot.type_name.clone(),
        location: slot.location,
        component: slot.component,
        location_count: slot.location_count,
        index: slot.index,
    };
    let mut variables: Vec<Variable> = slots.map(describe).collect();
    variables.sort_by_key(|variable| (variable.location, variable.component, variable.index));
    variables
}

fn descriptor_type(descriptor: Descriptor) -> DescriptorType {
    match descriptor {
        Descriptor::Sampler => DescriptorType::Sampler,
        Descriptor::CombinedImageSampler => DescriptorType::CombinedImageSampler,
        Descriptor::SampledImage => DescriptorType::SampledImage,
        Descriptor::StorageImage => DescriptorType::StorageImage,
        Descriptor::UniformTexelBuffer => DescriptorType::UniformTexelBuffer,
        Descriptor::StorageTexelBuffer => DescriptorType::StorageTexelBuffer,
        Descriptor::UniformBuffer => DescriptorType::UniformBuffer,
        Descriptor::StorageBuffer => DescriptorType::StorageBuffer,
        Descriptor::InputAttachment => DescriptorType::InputAttachment,
        Descriptor::AccelerationStructure => DescriptorType::AccelerationStructure,
        Descriptor::Tensor => DescriptorType::Tensor,
    }
}

fn end_of(members: &[Member]) -> Option<u32> {
    members.iter().map(|member| member.offset.saturating_add(member.size)).max()
}

/// Without array sizes.
fn type_name(interface: &Interface, shape: ShapeId) -> String {
    match &interface.shapes[shape].form {
        Form::Plain { name, .. } | Form::Struct { name, .. } => name.clone(),
        Form::Array { .. } => type_name(interface, interface.innermost(shape)),
    }
}

fn is_run_time_array(interface: &Interface, shape: ShapeId) -> bool {
    matches!(interface.shapes[shape].form, Form::Array { count: None, .. })
}

impl<'a> View<'a> {
    fn add_resource(&mut self, interface: &Interface, object: &'a Object) {
        let Some(descriptor) = object.descriptor.filter(|_| object.is_used || object.binding.is_some()) else { return };
        let (set, binding) = (object.set.unwrap_or(0), object.binding.unwrap_or(0));
        let members = self.members(interface, object.shape);
        let key = ResourceKey { set, binding, name: &object.name, descriptor };
        let resource = self.resources.entry(key).or_insert_with(|| Resource {
            name: object.name.clone(),
            set,
            binding,
            descriptor_type: descriptor_type(descriptor),
            count: (!is_run_time_array(interface, object.shape)).then(|| interface.element_count(object.shape)),
            stages: Vec::new(),
            type_name: type_name(interface, object.shape),
            input_attachment_index: object.input_attachment_index,
            size: end_of(&members),
            members,
            alias_of: None,
            binding_stages: Vec::new(),
        });
        resource.stages.extend(object.is_used.then_some(Stage::of(interface.stage)));
    }

    fn add_push_constants(&mut self, interface: &Interface, object: &Object) {
        let stage = Stage::of(interface.stage);
        let members = self.members(interface, object.shape);
        match self.push_constants.iter_mut().find(|known| known.name == object.name && known.members == members) {
            Some(known) => known.stages.push(stage),
            None => {
                let start = members.iter().map(|member| member.offset).min().unwrap_or(0);
                let offset = start - start % PUSH_ALIGNMENT;
                let size = round_up(end_of(&members).unwrap_or(0), PUSH_ALIGNMENT) - offset;
                let name = object.name.clone();
                self.push_constants.push(PushConstants { name, offset, size, stages: vec![stage], members });
            }
        }
    }

    fn add_constant(&mut self, stage: Stage, constant: &model::Constant) {
        let known = self.constants.entry(constant.id).or_insert_with(|| SpecializationConstant {
            name: constant.name.clone(),
            id: constant.id,
            type_name: constant.type_name.clone(),
            size: constant.size,
            default: match constant.default {
                Value::Bool(value) => Constant::Bool(value),
                Value::Uint(value) => Constant::Uint(value),
                Value::Float(value) => Constant::Float(value),
                value => Constant::Int(value.as_i64()),
            },
            stages: Vec::new(),
        });
        known.stages.push(stage);
        known.stages.dedup();
    }

    /// Those of a structure, or of the structures in an array.
    fn members(&mut self, interface: &Interface, shape: ShapeId) -> Vec<Member> {
        let fields = interface.shapes[interface.innermost(shape)].fields();
        self.member_count += fields.len();
        if self.member_count > MOST_MEMBERS {
            return Vec::new();
        }
        fields.iter().map(|field| self.member(interface, field)).collect()
    }

    fn member(&mut self, interface: &Interface, field: &model::Field) -> Member {
        let dimension = |shape: &model::Shape| match shape.form {
            Form::Array { count, stride, .. } => Some(Dimension { count, stride }),
            _ => None,
        };
        let matrix = match interface.shapes[interface.innermost(field.shape)].form {
            Form::Plain { matrix, .. } => matrix,
            _ => None,
        };
        Member {
            name: field.name.clone(),
            type_name: type_name(interface, field.shape),
            offset: field.offset,
            size: if is_run_time_array(interface, field.shape) { 0 } else { interface.shapes[field.shape].size },
            dimensions: interface.levels(field.shape).filter_map(dimension).collect(),
            matrix_stride: matrix.map(|matrix| matrix.stride),
            row_major: matrix.is_some_and(|matrix| matrix.order == MatrixOrder::RowMajor),
            members: self.members(interface, field.shape),
        }
    }
}
