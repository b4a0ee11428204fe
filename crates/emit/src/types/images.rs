//! Opaque types, and the capabilities that each needs.

use glasswing_lang::Stage;
use glasswing_spirv::{self as spirv, Capability, Id, Op, operands};
use glasswing_tree::{Dim, ImageFormat, Opaque, Sampler, SamplerKind, Scalar};

use crate::Emitter;

impl Emitter<'_> {
    pub(crate) fn sampler_type(&mut self, sampler: Sampler, format: Option<ImageFormat>) -> Id {
        if sampler.kind == SamplerKind::Pure {
            return self.module.intern_type(Op::TypeSampler, &[]);
        }
        let dim = match (sampler.kind, sampler.dim) {
            (SamplerKind::Subpass, _) => spirv::Dim::SubpassData,
            (SamplerKind::Attachment, _) => spirv::Dim::TileImageDataEXT,
            (_, Dim::D1) => spirv::Dim::Dim1D,
            (_, Dim::D2 | Dim::External | Dim::Yuv) => spirv::Dim::Dim2D,
            (_, Dim::D3) => spirv::Dim::Dim3D,
            (_, Dim::Cube) => spirv::Dim::Cube,
            (_, Dim::Rect) => spirv::Dim::Rect,
            (_, Dim::Buffer) => spirv::Dim::Buffer,
        };
        let is_sampled = matches!(sampler.kind, SamplerKind::Combined | SamplerKind::Texture);
        let texel = self.scalar_type(sampler.scalar);
        let [depth, arrayed, multisampled] = [sampler.shadow, sampler.arrayed, sampler.multisampled].map(u32::from);
        let (sampled, number) = (if is_sampled { 1 } else { 2 }, format.map_or(0, ImageFormat::spirv));
        let operands = operands![texel, dim, depth, arrayed, multisampled, sampled, number];
        let (image, is_new) = self.module.intern_keyed(0, Op::TypeImage, Id::NONE, &operands);
        if is_new {
            self.require_image(sampler, dim, is_sampled);
            spirv::ImageFormat(number).entry().into_iter().flat_map(|entry| entry.capabilities()).for_each(|needed| {
                if needed != Capability::Shader {
                    self.capability(needed);
                }
            });
        }
        // SPIR-V 1.6 has no sampled buffers.
        if sampler.kind == SamplerKind::Combined && !(dim == spirv::Dim::Buffer && self.at_least(6)) {
            return self.module.intern_type(Op::TypeSampledImage, &operands![image]);
        }
        image
    }

    fn require_image(&mut self, sampler: Sampler, dim: spirv::Dim, is_sampled: bool) {
        let either = |sampled, storage| Some(if is_sampled { sampled } else { storage });
        let for_dim = match dim {
            spirv::Dim::Buffer => either(Capability::SampledBuffer, Capability::ImageBuffer),
            spirv::Dim::Dim1D => either(Capability::Sampled1D, Capability::Image1D),
            spirv::Dim::Cube if sampler.arrayed => either(Capability::SampledCubeArray, Capability::ImageCubeArray),
            spirv::Dim::Rect => either(Capability::SampledRect, Capability::ImageRect),
            spirv::Dim::SubpassData => Some(Capability::InputAttachment),
            _ => None,
        };
        for_dim.inspect(|&capability| self.capability(capability));
        if sampler.multisampled && sampler.kind == SamplerKind::Image {
            self.capability(Capability::StorageImageMultisample);
            if sampler.arrayed {
                self.capability(Capability::ImageMSArray);
            }
        }
        match sampler.scalar {
            Scalar::Float16 => self.require(Capability::Float16ImageAMD, "SPV_AMD_gpu_shader_half_float_fetch"),
            Scalar::Int64 | Scalar::Uint64 => self.require(Capability::Int64ImageEXT, "SPV_EXT_shader_image_int64"),
            _ => {}
        }
    }

    pub(super) fn opaque_type(&mut self, opaque: Opaque) -> Id {
        let op = match opaque {
            Opaque::AtomicUint => {
                self.capability(Capability::AtomicStorage);
                return self.scalar_type(Scalar::Uint);
            }
            Opaque::AccelerationStructure => {
                // The ray tracing stages have a capability that covers the type.
                if !(Stage::RayGeneration..=Stage::Callable).contains(&self.unit.dialect.stage) {
                    self.require(Capability::RayQueryKHR, "SPV_KHR_ray_query");
                }
                Op::TypeAccelerationStructureKHR
            }
            Opaque::RayQuery => {
                self.require(Capability::RayQueryKHR, "SPV_KHR_ray_query");
                Op::TypeRayQueryKHR
            }
            Opaque::HitObjectNv => {
                self.require(Capability::ShaderInvocationReorderNV, "SPV_NV_shader_invocation_reorder");
                Op::TypeHitObjectNV
            }
            Opaque::HitObjectExt => {
                self.require(Capability::ShaderInvocationReorderEXT, "SPV_EXT_shader_invocation_reorder");
                Op::TypeHitObjectEXT
            }
            Opaque::String => return self.unsupported(self.span, "a variable that holds a string"),
            Opaque::Function => return self.unsupported(self.span, "a variable that holds a function"),
            Opaque::YuvStandard => return self.unsupported(self.span, "`yuvCscStandardEXT`"),
        };
        self.module.intern_type(op, &[])
    }
}
