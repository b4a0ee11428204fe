//! The kinds of resource that Vulkan binds, and what it takes to index an array of each.

use glasswing_spirv::{Capability, Dim, Id, ImageFormat, Op, StorageClass};

use super::{Flags, Ir};

/// The operands of an `OpTypeImage`.
pub struct ImageType {
    pub texel: Id,
    pub dim: Dim,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    pub is_storage: bool,
    pub format: ImageFormat,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Descriptor {
    UniformBuffer,
    StorageBuffer,
    /// Or a sampler.
    SampledImage,
    StorageImage,
    InputAttachment,
    UniformTexelBuffer,
    StorageTexelBuffer,
    Other,
}

impl Descriptor {
    pub fn non_uniform_indexing(self) -> Option<Capability> {
        Some(match self {
            Self::UniformBuffer => Capability::UniformBufferArrayNonUniformIndexing,
            Self::StorageBuffer => Capability::StorageBufferArrayNonUniformIndexing,
            Self::SampledImage => Capability::SampledImageArrayNonUniformIndexing,
            Self::StorageImage => Capability::StorageImageArrayNonUniformIndexing,
            Self::InputAttachment => Capability::InputAttachmentArrayNonUniformIndexing,
            Self::UniformTexelBuffer => Capability::UniformTexelBufferArrayNonUniformIndexing,
            Self::StorageTexelBuffer => Capability::StorageTexelBufferArrayNonUniformIndexing,
            Self::Other => return None,
        })
    }

    /// The other kinds could be indexed at run time from the first version on, and compilers declare nothing for it.
    pub fn dynamic_indexing(self) -> Option<Capability> {
        match self {
            Self::InputAttachment => Some(Capability::InputAttachmentArrayDynamicIndexing),
            Self::UniformTexelBuffer => Some(Capability::UniformTexelBufferArrayDynamicIndexing),
            Self::StorageTexelBuffer => Some(Capability::StorageTexelBufferArrayDynamicIndexing),
            _ => None,
        }
    }
}

impl Ir {
    pub fn image_type(&self, ty: Id) -> Option<ImageType> {
        const STORAGE: u32 = 2;
        let inst = self.def(ty).filter(|&inst| self[inst].op == Op::TypeImage)?;
        Some(ImageType {
            texel: self.arg(inst, 0),
            dim: Dim(self.word(inst, 1)),
            is_arrayed: self.word(inst, 3) != 0,
            is_multisampled: self.word(inst, 4) != 0,
            is_storage: self.word(inst, 5) == STORAGE,
            format: ImageFormat(self.word(inst, 6)),
        })
    }

    /// What the variable is an array of, if it is an array of resources.
    pub fn descriptor_array(&self, variable: Id) -> Option<Descriptor> {
        let is_array = |ty: Id| matches!(self.op_of(ty), Op::TypeArray | Op::TypeRuntimeArray);
        let pointer = self.type_of(variable);
        let mut ty = Some(self.pointee(pointer)).filter(|&ty| is_array(ty))?;
        while is_array(ty) || self.op_of(ty) == Op::TypeSampledImage {
            ty = self.arg_of(ty, 0);
        }
        Some(match (self.storage(pointer)?, self.image_type(ty)) {
            (StorageClass::Uniform, _) if !self.has(ty, Flags::BUFFER_BLOCK) => Descriptor::UniformBuffer,
            (StorageClass::Uniform | StorageClass::StorageBuffer, _) => Descriptor::StorageBuffer,
            (StorageClass::UniformConstant, Some(image)) => match (image.dim, image.is_storage) {
                (Dim::SubpassData, _) => Descriptor::InputAttachment,
                (Dim::Buffer, true) => Descriptor::StorageTexelBuffer,
                (Dim::Buffer, false) => Descriptor::UniformTexelBuffer,
                (_, true) => Descriptor::StorageImage,
                (_, false) => Descriptor::SampledImage,
            },
            (StorageClass::UniformConstant, None) if self.op_of(ty) == Op::TypeSampler => Descriptor::SampledImage,
            (StorageClass::UniformConstant, None) => Descriptor::Other,
            _ => return None,
        })
    }
}
