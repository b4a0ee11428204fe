//! The decorations of a whole variable.

use glasswing_lang::{Extension, Stage};
use glasswing_spirv::{Capability, Decoration, Id, StorageClass};
use glasswing_tree::{BuiltIn, Contents, Flags, ModeFlags, Storage, Variable};

use super::{ACCESS, Target};
use crate::Emitter;

/// Whether a variable may be a resource. Of one with `spirv_storage_class`, only its author knows.
fn is_bound(storage: Storage) -> bool {
    matches!(storage, Storage::Uniform | Storage::Buffer | Storage::Spirv)
}

impl Emitter<'_> {
    pub(crate) fn decorate_variable(&mut self, id: Id, variable: &Variable) {
        let (types, qualifiers, target) = (&self.unit.types, variable.qualifiers, Target::Whole(id));
        self.with_precision(id, qualifiers.precision);
        let is_reference = types.referent(types.innermost(variable.ty)).is_some();
        if is_reference
            || (self.storage_class_of(id) == StorageClass::Function
                && types.contents(variable.ty).contains(Contents::REFERENCE))
        {
            let is_restricted = is_reference && qualifiers.has(Flags::RESTRICT);
            self.decorate(target, if is_restricted { Decoration::RestrictPointer } else { Decoration::AliasedPointer });
        }
        if qualifiers.has(Flags::MEMORY) && qualifiers.built_in != Some(BuiltIn::HelperInvocation) {
            let is_resource = is_bound(qualifiers.storage) && !self.is_pushed(id);
            self.decorate_memory(target, if is_resource { qualifiers.flags } else { qualifiers.flags - ACCESS });
        }
        if qualifiers.layout.is_some() || !matches!(qualifiers.storage, Storage::Temporary | Storage::Global) {
            self.decorate_interface(target, variable);
            self.decorate_resource(id, variable);
            self.decorate_extras(target, self.unit.layout(qualifiers));
        }
    }

    fn decorate_interface(&mut self, target: Target, variable: &Variable) {
        let (qualifiers, modes) = (variable.qualifiers, &self.unit.modes);
        let layout = self.unit.layout(qualifiers);
        // The languages take some qualifiers where they mean nothing, and SPIR-V does not.
        let is_passed = qualifiers.storage.is_interface() || qualifiers.storage == Storage::Spirv;
        let is_blended = qualifiers.storage == Storage::Out && self.unit.dialect.stage == Stage::Fragment;
        if !self.unit.types.is_block(variable.ty) {
            if is_passed {
                self.decorate_interpolation(target, qualifiers.flags);
                self.decorate_with(target, Decoration::Component, layout.component);
            }
            self.decorate_with(target, Decoration::Index, layout.index.filter(|_| is_blended));
            self.decorate_with(target, Decoration::Offset, layout.offset);
        }
        if self.keeps_location(qualifiers.storage) {
            let is_color = matches!(qualifiers.built_in, Some(BuiltIn::FragColor | BuiltIn::FragData));
            self.decorate_with(target, Decoration::Location, layout.location.or(is_color.then_some(0)));
        }
        if qualifiers.has(Flags::INVARIANT) {
            self.decorate(target, Decoration::Invariant);
        }
        if layout.stream.is_some() && modes.has(ModeFlags::MULTI_STREAM) {
            self.capability(Capability::GeometryStreams);
            self.decorate_with(target, Decoration::Stream, layout.stream);
        }
        if modes.has(ModeFlags::XFB) {
            // A built-in output that was not redeclared is in the default buffer.
            let number =
                layout.xfb_buffer.or((qualifiers.storage == Storage::Out && variable.span.is_none()).then_some(0));
            let buffer = number.and_then(|index| modes.xfb_buffers.get(index as usize));
            self.decorate_with(target, Decoration::XfbBuffer, number);
            self.decorate_with(
                target,
                Decoration::XfbStride,
                number.map(|_| buffer.map_or(0, |it| it.stride.unwrap_or(it.used))),
            );
            self.decorate_with(target, Decoration::Offset, layout.xfb_offset);
        }
        if qualifiers.has(Flags::PER_VERTEX) {
            self.decorate(target, Decoration::PerVertexKHR);
            let is_nv = qualifiers.has(Flags::PER_VERTEX_NV);
            let extension =
                if is_nv { "SPV_NV_fragment_shader_barycentric" } else { "SPV_KHR_fragment_shader_barycentric" };
            self.require(Capability::FragmentBarycentricKHR, extension);
        }
        let Some(built_in) = qualifiers.built_in else { return };
        self.decorate_built_in(target, built_in);
        if built_in == BuiltIn::HelperInvocation && self.at_least(6) && !self.has_vulkan_memory_model() {
            self.decorate(target, Decoration::Volatile);
        }
        if built_in == BuiltIn::SampleMask && modes.has(ModeFlags::OVERRIDE_COVERAGE) {
            self.decorate(target, Decoration::OverrideCoverageNV);
            self.require(Capability::SampleMaskOverrideCoverageNV, "SPV_NV_sample_mask_override_coverage");
        }
    }

    /// Whether the application gives the block's bytes themselves, with no descriptor.
    fn is_pushed(&self, variable: Id) -> bool {
        matches!(self.storage_class_of(variable), StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR)
    }

    fn keeps_location(&self, storage: Storage) -> bool {
        use {Extension::*, Storage::*};
        match storage {
            In | Out | TileImage | Spirv => true,
            Uniform | Buffer => !self.unit.dialect.is_vulkan(),
            // Outside `GL_NV_ray_tracing`, a location only ties a call to its payload in the source.
            RayPayload
            | RayPayloadIn
            | CallableData
            | CallableDataIn
            | HitObjectAttributeNv
            | HitObjectAttributeExt => ![EXT_ray_tracing, NV_shader_invocation_reorder, EXT_shader_invocation_reorder]
                .into_iter()
                .any(|it| self.requests(it)),
            _ => false,
        }
    }

    fn decorate_resource(&mut self, id: Id, variable: &Variable) {
        let (types, qualifiers, target) = (&self.unit.types, variable.qualifiers, Target::Whole(id));
        let layout = self.unit.layout(qualifiers);
        let inner = types.innermost(variable.ty);
        let handles = Contents::SPIRV_TYPE | Contents::SAMPLER | Contents::ACCELERATION_STRUCTURE | Contents::TENSOR;
        let is_handle = types.contents(inner).intersects(handles);
        let is_descriptor =
            qualifiers.storage.is_uniform_or_buffer() && (is_handle || types.is_block(inner)) && !self.is_pushed(id);
        let set = layout.set.filter(|_| is_bound(qualifiers.storage));
        self.decorate_with(target, Decoration::DescriptorSet, set.or(is_descriptor.then_some(0)));
        self.decorate_with(target, Decoration::Binding, layout.binding.or(is_descriptor.then_some(0)));
        if layout.input_attachment_index.is_some() && self.storage_class_of(id) == StorageClass::UniformConstant {
            self.capability(Capability::InputAttachment);
            self.decorate_with(target, Decoration::InputAttachmentIndex, layout.input_attachment_index);
        }

        self.decorate_bank(target, layout);
        self.decorate_with(target, Decoration::MemberOffsetNV, layout.member_offset);
    }
}
