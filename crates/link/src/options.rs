//! What the caller chooses about linking and mapping.

use glasswing_lang::{Limits, Stage};

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub limits: Limits,
    /// Functions that the entry point cannot reach stay in the stage.
    pub keep_uncalled: bool,
    /// An input that the stage before does not write is an error.
    pub validate_io: bool,
    /// Outputs that the next stage does not read become private variables.
    pub drop_unread_outputs: bool,
}

/// Changes to a unit's tree, between parsing and linking.
#[derive(Clone, Debug, Default)]
pub struct Rewrites {
    /// The position's `y` is negated.
    pub invert_y: bool,
    /// Each texture becomes a combined sampler, and the samplers go.
    pub combine_textures: bool,
    /// For the relaxed Vulkan rules.
    pub blocks: DefaultBlocks,
}

/// What holds a block's data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backing {
    Uniform,
    Buffer,
    PushConstant,
}

/// The blocks into which the relaxed Vulkan rules gather loose uniforms and atomic counters.
#[derive(Clone, Debug, Default)]
pub struct DefaultBlocks {
    pub uniform_name: Option<String>,
    pub uniform_set: Option<u32>,
    pub uniform_binding: Option<u32>,
    /// Each block's name ends in the binding of its counters.
    pub counter_name: Option<String>,
    pub counter_set: Option<u32>,
    /// Blocks of any kind, by name, that get another backing than they declare.
    pub backings: Vec<(String, Backing)>,
}

/// A kind of resource whose bindings can be shifted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ResourceClass {
    /// `sampler`, and HLSL's `s` registers.
    Sampler,
    /// `texture2D`, `sampler2D` and subpass inputs, and HLSL's `t` registers.
    Texture,
    /// `image2D`.
    Image,
    /// Uniform blocks, and HLSL's `b` registers.
    UniformBuffer,
    /// Buffer blocks.
    StorageBuffer,
    /// HLSL's `u` registers.
    UnorderedAccess,
    /// `sampler2D`. Its shift takes the place of that of [`ResourceClass::Texture`].
    CombinedSampler,
    /// `accelerationStructureEXT`.
    AccelerationStructure,
    /// `tensorARM`.
    Tensor,
}

/// An amount added to the bindings of one class. A later one overrides an earlier one.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    pub class: ResourceClass,
    /// `None` for every stage.
    pub stage: Option<Stage>,
    /// `None` for every set that has no shift of its own.
    pub set: Option<u32>,
    pub amount: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Mapping {
    pub auto_bindings: bool,
    pub auto_locations: bool,
    /// All stages are mapped together.
    pub cross_stage: bool,
    /// Resources are classed by their HLSL registers.
    pub hlsl_registers: bool,
    /// Each class of resource counts its bindings from 0, as OpenGL does.
    pub bindings_per_class: bool,
    /// Sets and bindings may take any 31-bit value.
    pub large_bindings: bool,
    pub shifts: Vec<Shift>,
    /// For one stage or for all: one set for every resource, or triples of name, set and binding.
    pub resource_sets: Vec<(Option<Stage>, Vec<String>)>,
    /// Locations for loose uniforms, by name.
    pub uniform_locations: Vec<(String, u32)>,
    /// The first automatic location of a loose uniform.
    pub uniform_base: u32,
}

impl Mapping {
    /// The words of `--resource-set-binding` that apply to a stage.
    pub fn resource_sets_of(&self, stage: Stage) -> Vec<String> {
        let applying = self.resource_sets.iter().filter(|(only, _)| only.is_none_or(|only| only == stage));
        applying.flat_map(|(_, words)| words.iter().cloned()).collect()
    }

    /// The shift that was given for exactly this set, or with `None` for no set in particular.
    pub fn shift(&self, stage: Stage, class: ResourceClass, set: Option<u32>) -> Option<u32> {
        let applies = |shift: &&Shift| shift.stage.is_none_or(|only| only == stage);
        let mut shifts = self.shifts.iter().filter(applies);
        shifts.rfind(|shift| shift.class == class && shift.set == set).map(|shift| shift.amount)
    }
}
