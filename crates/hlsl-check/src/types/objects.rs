//! The types that the language declares beside numbers: resources, patches, streams and those of inline SPIR-V.

use super::ArgumentsId;

/// A built-in type with what stands between its `<` and `>`. Arguments that were left out hold their defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub class: Class,
    pub arguments: ArgumentsId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    /// `RW`
    Write,
    /// `RasterizerOrdered`
    Ordered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    Buffer,
    D1,
    D2,
    D3,
    Cube,
    Subpass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    pub dimension: Dimension,
    pub is_array: bool,
    pub is_multisampled: bool,
    pub access: Access,
}

impl Texture {
    /// The coordinates of a point in one layer.
    pub fn axes(self) -> u32 {
        match self.dimension {
            Dimension::Buffer | Dimension::D1 => 1,
            Dimension::D2 | Dimension::Subpass => 2,
            Dimension::D3 | Dimension::Cube => 3,
        }
    }

    /// With the layer.
    pub fn coordinates(self) -> u32 {
        self.axes() + u32::from(self.is_array)
    }

    /// Whether its methods can move a coordinate by whole texels.
    pub fn takes_offset(self) -> bool {
        self.access == Access::Read && !matches!(self.dimension, Dimension::Cube | Dimension::Buffer)
    }

    /// Whether it has levels of detail, and so can be sampled.
    pub fn has_levels(self) -> bool {
        self.access == Access::Read
            && !self.is_multisampled
            && !matches!(self.dimension, Dimension::Buffer | Dimension::Subpass)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topology {
    Points,
    Lines,
    Triangles,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Texture(Texture),
    Sampler,
    ComparisonSampler,
    /// Direct3D 9's `sampler2D` and its kin.
    OldSampler(Dimension),
    StructuredBuffer(Access),
    AppendBuffer,
    ConsumeBuffer,
    ByteBuffer(Access),
    ConstantBuffer,
    TextureBuffer,
    AccelerationStructure,
    RayQuery,
    InputPatch,
    OutputPatch,
    Stream(Topology),
    /// `ResourceDescriptorHeap`
    ResourceHeap,
    SamplerHeap,
    /// An element of the resource heap, until it is converted.
    HeapResource,
    HeapSampler,
    BufferPointer,
    SpirvType,
    SpirvOpaqueType,
    IntegralConstant,
    Literal,
    /// `vk::ext_type<id>`
    NumberedType,
    /// `vk::ext_result_id<T>`
    ResultId,
}

const fn texture(dimension: Dimension, is_array: bool, is_multisampled: bool) -> Class {
    Class::Texture(Texture { dimension, is_array, is_multisampled, access: Access::Read })
}

/// Makes the table, and a `match` over it, which is far quicker than a search.
macro_rules! classes {
    ($table:ident, $find:ident; $($name:literal => $class:expr,)*) => {
        const $table: &[(&str, Class)] = &[$(($name, $class),)*];

        fn $find(name: &str) -> Option<Class> {
            match name {
                $($name => Some($class),)*
                _ => None,
            }
        }
    };
}

// Those that can be written may also have `RW` or `RasterizerOrdered` before these names.
classes! { CLASSES, find_class;
    "Buffer" => texture(Dimension::Buffer, false, false),
    "Texture1D" => texture(Dimension::D1, false, false),
    "Texture1DArray" => texture(Dimension::D1, true, false),
    "Texture2D" => texture(Dimension::D2, false, false),
    "Texture2DArray" => texture(Dimension::D2, true, false),
    "Texture2DMS" => texture(Dimension::D2, false, true),
    "Texture2DMSArray" => texture(Dimension::D2, true, true),
    "Texture3D" => texture(Dimension::D3, false, false),
    "TextureCube" => texture(Dimension::Cube, false, false),
    "TextureCubeArray" => texture(Dimension::Cube, true, false),
    "SubpassInput" => texture(Dimension::Subpass, false, false),
    "SubpassInputMS" => texture(Dimension::Subpass, false, true),
    "SamplerState" => Class::Sampler,
    "SamplerComparisonState" => Class::ComparisonSampler,
    "sampler1D" => Class::OldSampler(Dimension::D1),
    "sampler2D" => Class::OldSampler(Dimension::D2),
    "sampler" => Class::OldSampler(Dimension::D2),
    "sampler3D" => Class::OldSampler(Dimension::D3),
    "samplerCUBE" => Class::OldSampler(Dimension::Cube),
    "StructuredBuffer" => Class::StructuredBuffer(Access::Read),
    "AppendStructuredBuffer" => Class::AppendBuffer,
    "ConsumeStructuredBuffer" => Class::ConsumeBuffer,
    "ByteAddressBuffer" => Class::ByteBuffer(Access::Read),
    "ConstantBuffer" => Class::ConstantBuffer,
    "TextureBuffer" => Class::TextureBuffer,
    "RaytracingAccelerationStructure" => Class::AccelerationStructure,
    "RayQuery" => Class::RayQuery,
    "InputPatch" => Class::InputPatch,
    "OutputPatch" => Class::OutputPatch,
    "PointStream" => Class::Stream(Topology::Points),
    "LineStream" => Class::Stream(Topology::Lines),
    "TriangleStream" => Class::Stream(Topology::Triangles),
}

// The members of `vk`.
classes! { VULKAN_CLASSES, find_vulkan_class;
    "BufferPointer" => Class::BufferPointer,
    "SpirvType" => Class::SpirvType,
    "SpirvOpaqueType" => Class::SpirvOpaqueType,
    "integral_constant" => Class::IntegralConstant,
    "Literal" => Class::Literal,
    "ext_type" => Class::NumberedType,
    "ext_result_id" => Class::ResultId,
}

const PREFIXES: [(&str, Access); 3] =
    [("RW", Access::Write), ("RasterizerOrdered", Access::Ordered), ("", Access::Read)];

impl Class {
    pub(crate) fn from_name(text: &str) -> Option<Class> {
        let (stem, access) =
            PREFIXES.iter().find_map(|&(prefix, access)| Some((text.strip_prefix(prefix)?, access)))?;
        find_class(stem)?.with_access(access)
    }

    pub(crate) fn all_names() -> impl Iterator<Item = String> {
        let all =
            PREFIXES.iter().flat_map(|(prefix, _)| CLASSES.iter().map(move |(stem, _)| format!("{prefix}{stem}")));
        all.filter(|name| Class::from_name(name).is_some()).chain(VULKAN_CLASSES.iter().map(|row| row.1.name()))
    }

    /// The one that is called `vk::NAME`.
    pub(crate) fn from_vulkan_name(name: &str) -> Option<Class> {
        find_vulkan_class(name)
    }

    fn with_access(self, access: Access) -> Option<Class> {
        match self {
            Class::Texture(texture) if !matches!(texture.dimension, Dimension::Cube | Dimension::Subpass) => {
                Some(Class::Texture(Texture { access, ..texture }))
            }
            Class::StructuredBuffer(_) => Some(Class::StructuredBuffer(access)),
            Class::ByteBuffer(_) => Some(Class::ByteBuffer(access)),
            _ => (access == Access::Read).then_some(self),
        }
    }

    pub fn access(self) -> Access {
        match self {
            Class::Texture(Texture { access, .. }) | Class::StructuredBuffer(access) | Class::ByteBuffer(access) => {
                access
            }
            Class::AppendBuffer | Class::ConsumeBuffer => Access::Write,
            _ => Access::Read,
        }
    }

    pub fn name(self) -> String {
        if let Some((name, _)) = VULKAN_CLASSES.iter().find(|row| row.1 == self) {
            return format!("vk::{name}");
        }
        let stem = self.with_access(Access::Read).unwrap_or(self);
        let prefix = PREFIXES.iter().find(|row| row.1 == self.access() && stem != self).map_or("", |row| row.0);
        format!("{prefix}{}", CLASSES.iter().find(|row| row.1 == stem).map_or("descriptor heap", |row| row.0))
    }

    /// A structured or a byte-address buffer.
    pub fn is_storage_buffer(self) -> bool {
        matches!(self, Class::StructuredBuffer(_) | Class::AppendBuffer | Class::ConsumeBuffer | Class::ByteBuffer(_))
    }

    /// A `ConstantBuffer` or a `TextureBuffer`.
    pub fn is_constant_buffer(self) -> bool {
        matches!(self, Class::ConstantBuffer | Class::TextureBuffer)
    }

    pub fn has_counter(self) -> bool {
        matches!(
            self,
            Class::StructuredBuffer(Access::Write | Access::Ordered) | Class::AppendBuffer | Class::ConsumeBuffer
        )
    }

    pub fn is_sampler(self) -> bool {
        matches!(self, Class::Sampler | Class::ComparisonSampler | Class::OldSampler(_))
    }

    /// Whether a descriptor stands for it.
    pub fn is_resource(self) -> bool {
        matches!(self, Class::Texture(_) | Class::AccelerationStructure)
            || self.is_sampler()
            || self.is_storage_buffer()
            || self.is_constant_buffer()
    }

    /// Whether its name is a type only with `<` and `>`, or may have them.
    pub(crate) fn takes_arguments(self) -> bool {
        !self.is_sampler() && !matches!(self, Class::ByteBuffer(_) | Class::AccelerationStructure)
    }
}
