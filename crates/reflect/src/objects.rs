//! The global variables that a stage shares.

use glasswing_base::Arena;
use glasswing_link::{Reach, live_variables, object};
use glasswing_tree::layout::location_count;
use glasswing_tree::{
    Dim, Family, Layout, LayoutFlags, MatrixOrder, Opaque, Packing, Qualifiers, SamplerKind, Storage, Type, Unit,
    Variable, VariableId,
};
use rustc_hash::FxHashMap;

use crate::shapes::{Measurer, Rules, ShapeId};

glasswing_base::handle! {
    pub struct ObjectId;
}

pub struct Object {
    /// The name by which other stages and the host know it: a block goes by its block name.
    pub name: String,
    /// The variable's own name. A block without one has a made-up one.
    pub instance_name: String,
    /// A block whose members are in the global scope.
    pub is_anonymous: bool,
    pub role: Role,
    pub shape: ShapeId,
    pub qualifiers: Qualifiers,
    /// The entry point reaches a use of it.
    pub is_used: bool,
    /// A built-in that the shader does not list is not.
    pub is_declared: bool,
    pub packing: Option<Packing>,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub descriptor: Option<Descriptor>,
    pub is_push_constant: bool,
    pub input_attachment_index: Option<u32>,
    /// Of an input or an output that is no built-in: one slot, or one for each member of its block.
    pub slots: Vec<Slot>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Uniform,
    Buffer,
    Input,
    Output,
}

/// The kind of Vulkan descriptor that an object needs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Descriptor {
    Sampler,
    CombinedImageSampler,
    SampledImage,
    StorageImage,
    UniformTexelBuffer,
    StorageTexelBuffer,
    UniformBuffer,
    StorageBuffer,
    InputAttachment,
    AccelerationStructure,
    Tensor,
}

/// The locations of an input or an output.
pub struct Slot {
    /// A member is `Block.member`.
    pub name: String,
    /// As GLSL writes it, without the array size that counts vertices.
    pub type_name: String,
    pub location: u32,
    pub component: u32,
    /// 1 for the second source of blending.
    pub index: u32,
    pub location_count: u32,
}

pub(crate) struct Gatherer<'a> {
    unit: &'a Unit,
    pub objects: Arena<ObjectId, Object>,
    pub measurer: Measurer,
    known: FxHashMap<VariableId, ObjectId>,
    is_live: Vec<bool>,
}

impl<'a> Gatherer<'a> {
    /// It starts with the globals that the unit lists.
    pub fn new(unit: &'a Unit) -> Self {
        let is_live = live_variables(unit, Reach::Static);
        let mut gatherer = Gatherer {
            unit,
            objects: Arena::default(),
            measurer: Measurer::default(),
            known: FxHashMap::default(),
            is_live,
        };
        for &global in &unit.globals {
            if let Some(id) = gatherer.object(global) {
                gatherer.objects[id].is_declared = true;
            }
        }
        gatherer
    }

    /// `None` for a variable that the stage keeps to itself.
    pub fn object(&mut self, id: VariableId) -> Option<ObjectId> {
        let (unit, variable) = (self.unit, &self.unit.variables[id]);
        let role = match variable.qualifiers.storage {
            Storage::Uniform => Role::Uniform,
            Storage::Buffer => Role::Buffer,
            Storage::In => Role::Input,
            Storage::Out => Role::Output,
            _ => return None,
        };
        if let Some(&known) = self.known.get(&id) {
            return Some(known);
        }
        let layout = unit.layout(variable.qualifiers);
        let is_interface = variable.qualifiers.storage.is_interface();
        let object = self.objects.push(Object {
            name: object::shared_name(unit, variable).to_owned(),
            instance_name: unit.names[variable.name].to_owned(),
            is_anonymous: variable.is_anonymous,
            role,
            shape: self.measurer.shape(unit, variable.ty, rules(layout)),
            qualifiers: variable.qualifiers,
            is_used: self.is_live[id.index()],
            is_declared: false,
            packing: layout.packing,
            set: layout.set,
            binding: layout.binding,
            descriptor: if is_interface { None } else { descriptor(unit, variable) },
            is_push_constant: layout.has(LayoutFlags::PUSH_CONSTANT),
            input_attachment_index: layout.input_attachment_index,
            slots: if is_interface && !object::is_built_in(unit, variable) {
                slots(unit, variable)
            } else {
                Vec::new()
            },
        });
        self.known.insert(id, object);
        Some(object)
    }
}

/// Only an OpenGL driver knows the layout of a loose uniform, or of a `shared` or `packed` block. std430 stands in.
fn rules(layout: &Layout) -> Rules {
    let packing = layout.packing.filter(|packing| !matches!(packing, Packing::Shared | Packing::Packed));
    Rules { packing: packing.unwrap_or(Packing::Std430), order: layout.matrix.unwrap_or(MatrixOrder::ColumnMajor) }
}

fn descriptor(unit: &Unit, variable: &Variable) -> Option<Descriptor> {
    use Descriptor::*;
    let no_descriptor = LayoutFlags::PUSH_CONSTANT | LayoutFlags::SHADER_RECORD | LayoutFlags::DESCRIPTOR_HEAP;
    if unit.layout(variable.qualifiers).has(no_descriptor) {
        return None;
    }
    let ty = unit.types.innermost(variable.ty);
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

fn slots(unit: &Unit, variable: &Variable) -> Vec<Slot> {
    let slot = |name: String, ty: Type, layout: &Layout, location: u32| Slot {
        name,
        type_name: unit.spell(ty),
        location,
        component: layout.component.unwrap_or(0),
        index: layout.index.unwrap_or(0),
        location_count: location_count(unit, ty, false),
    };
    let (name, ty) = (object::shared_name(unit, variable), object::per_vertex_type(unit, variable));
    let layout = unit.layout(variable.qualifiers);
    let Some(block) = unit.types.as_struct(ty).filter(|definition| definition.is_block) else {
        return layout.location.map(|location| slot(name.to_owned(), ty, layout, location)).into_iter().collect();
    };
    let (mut slots, mut next) = (Vec::new(), layout.location);
    for member in &block.members {
        let layout = unit.layout(member.qualifiers);
        let Some(location) = layout.location.or(next) else { continue };
        let slot = slot(format!("{name}.{}", &unit.names[member.name]), member.ty, layout, location);
        next = Some(location.saturating_add(slot.location_count));
        slots.push(slot);
    }
    slots
}
