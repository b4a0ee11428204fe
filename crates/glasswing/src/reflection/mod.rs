//! What a program needs from its host: enough to make a Vulkan pipeline layout.
//!
//! All offsets, sizes and strides are in bytes.

mod view;

pub(crate) use self::view::view;
use crate::Stage;

macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
        #[non_exhaustive]
        $item
    )*};
}

data! {
    /// The interface of a [`Program`](crate::Program).
    pub struct Reflection {
        /// One for each stage.
        pub entry_points: Vec<EntryPoint>,
        /// By set, then by binding. A resource that has no binding and no use is left out.
        pub resources: Vec<Resource>,
        /// Stages that declare the same block share an entry.
        pub push_constants: Vec<PushConstants>,
        /// By id.
        pub specialization_constants: Vec<SpecializationConstant>,
    }

    /// One stage.
    pub struct EntryPoint {
        /// Its name in the module.
        pub name: String,
        /// The stage.
        pub stage: Stage,
        /// For compute, task and mesh shaders.
        pub workgroup_size: Option<[u32; 3]>,
        /// The specialization constants that can replace each size.
        pub workgroup_size_ids: [Option<u32>; 3],
        /// By location, without built-ins.
        pub inputs: Vec<Variable>,
        /// By location, without built-ins.
        pub outputs: Vec<Variable>,
    }

    /// An input or output, or one member of a block of them.
    pub struct Variable {
        /// A member is `Block.member`.
        pub name: String,
        /// As GLSL writes it, without the array size that counts vertices.
        pub type_name: String,
        /// The first location.
        pub location: u32,
        /// The first component within the location.
        pub component: u32,
        /// How many locations it takes.
        pub location_count: u32,
        /// 1 for the second source of dual-source blending, and otherwise 0.
        pub index: u32,
    }

    /// What one `VkDescriptorSetLayoutBinding` describes, unless it is an alias.
    pub struct Resource {
        /// A block goes by its block name.
        pub name: String,
        /// The descriptor set.
        pub set: u32,
        /// The binding within the set.
        pub binding: u32,
        /// The kind of descriptor.
        pub descriptor_type: DescriptorType,
        /// 1 if it is no array, and `None` for an array whose size the host chooses.
        pub count: Option<u32>,
        /// The stages whose code uses it.
        pub stages: Vec<Stage>,
        /// As GLSL writes it, without array sizes.
        pub type_name: String,
        /// For a subpass input.
        pub input_attachment_index: Option<u32>,
        /// For a buffer: where its last member ends, with no elements in a run-time array.
        pub size: Option<u32>,
        /// Of a buffer.
        pub members: Vec<Member>,
        /// The name of the resource that stands for this one's binding, if that is another. A layout leaves it out.
        pub alias_of: Option<String>,
        /// The stages that use the binding, through this resource or any other on it.
        pub binding_stages: Vec<Stage>,
    }

    /// What one `VkPushConstantRange` describes.
    pub struct PushConstants {
        /// The block name.
        pub name: String,
        /// Where the first member starts, rounded down to a multiple of 4.
        pub offset: u32,
        /// From `offset` to the end of the last member, rounded up to a multiple of 4.
        pub size: u32,
        /// The stages that declare it.
        pub stages: Vec<Stage>,
        /// Their offsets count from 0, not from `offset`.
        pub members: Vec<Member>,
    }

    /// A member of a block or a structure.
    pub struct Member {
        /// Its name.
        pub name: String,
        /// As GLSL writes it, without array sizes.
        pub type_name: String,
        /// From the start of the block or structure that holds it.
        pub offset: u32,
        /// 0 for a run-time array.
        pub size: u32,
        /// Outermost first; empty if it is no array.
        pub dimensions: Vec<Dimension>,
        /// For a matrix: between its columns, or its rows if `row_major`.
        pub matrix_stride: Option<u32>,
        /// A matrix is stored by rows.
        pub row_major: bool,
        /// Of a structure.
        pub members: Vec<Member>,
    }

    /// One size of an array.
    pub struct Dimension {
        /// `None` for a run-time array. A specialization constant gives its default.
        pub count: Option<u32>,
        /// Between elements.
        pub stride: u32,
    }

    /// What one `VkSpecializationMapEntry` sets.
    pub struct SpecializationConstant {
        /// Its name.
        pub name: String,
        /// Its `constant_id`.
        pub id: u32,
        /// A scalar type.
        pub type_name: String,
        /// A `bool` takes 4.
        pub size: u32,
        /// The value that it has unless the host sets one.
        pub default: Constant,
        /// The stages that declare it.
        pub stages: Vec<Stage>,
    }

    /// The value of a scalar.
    #[derive(Copy)]
    #[cfg_attr(feature = "serde", serde(untagged))]
    pub enum Constant {
        /// A `bool`.
        Bool(bool),
        /// A signed integer of any width.
        Int(i64),
        /// An unsigned integer of any width.
        Uint(u64),
        /// A float of any width.
        Float(f64),
    }

    /// A `VkDescriptorType`. `as i32` gives Vulkan's number.
    #[derive(Copy, Eq, Hash)]
    pub enum DescriptorType {
        /// `sampler`
        Sampler = 0,
        /// `sampler2D`
        CombinedImageSampler = 1,
        /// `texture2D`
        SampledImage = 2,
        /// `image2D`
        StorageImage = 3,
        /// `samplerBuffer` or `textureBuffer`
        UniformTexelBuffer = 4,
        /// `imageBuffer`
        StorageTexelBuffer = 5,
        /// A `uniform` block.
        UniformBuffer = 6,
        /// A `buffer` block.
        StorageBuffer = 7,
        /// `subpassInput`
        InputAttachment = 10,
        /// `accelerationStructureEXT`
        AccelerationStructure = 1_000_150_000,
        /// `tensorARM`
        Tensor = 1_000_460_000,
    }
}
