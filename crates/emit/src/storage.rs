//! Storage classes, and the capabilities that a type needs in each.

use glasswing_lang::Extension;
use glasswing_spirv::{Capability, StorageClass};
use glasswing_tree::{Contents, LayoutFlags, ModeFlags, Qualifiers, Scalar, Storage, StructId, Type};

use crate::Emitter;

const BITS_8: Contents = Contents::of(&[Scalar::Int8, Scalar::Uint8]);
const INTEGERS_16: Contents = Contents::of(&[Scalar::Int16, Scalar::Uint16]);
const BITS_16: Contents = INTEGERS_16.union(Contents::of(&[Scalar::Float16]));

/// What holds 8-bit or 16-bit types, where its storage class does not tell.
#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Buffer,
    SharedBlock,
    Other,
}

impl Emitter<'_> {
    /// Whether `buffer` blocks have the class `StorageBuffer`, and not `Uniform` with `BufferBlock`.
    pub(crate) fn has_storage_buffers(&self) -> bool {
        self.at_least(3) || self.unit.modes.has(ModeFlags::STORAGE_BUFFER) || self.requests(Extension::ARM_tensors)
    }

    /// Whether a value of this type is a handle, which cannot be copied into a variable.
    pub(crate) fn is_opaque(&self, ty: Type) -> bool {
        self.unit.types.contents(ty).intersects(Contents::OPAQUE) && !self.requests(Extension::ARB_bindless_texture)
    }

    /// The class of a variable or of a parameter that is passed as it is. Declares what the class needs.
    pub(crate) fn storage_class(&mut self, ty: Type, qualifiers: Qualifiers) -> StorageClass {
        let (types, layout, storage) = (&self.unit.types, self.unit.layout(qualifiers), qualifiers.storage);
        let contents = types.contents(ty);
        if contents.intersects(Contents::RAY_QUERY | Contents::HIT_OBJECT) {
            return StorageClass::Private;
        }
        if layout.has(LayoutFlags::TILE_ATTACHMENT) {
            self.require(Capability::TileShadingQCOM, "SPV_QCOM_tile_shading");
            return StorageClass::TileAttachmentQCOM;
        }
        let is_handle = self.is_opaque(ty) && (storage == Storage::Uniform || !self.unit.dialect.is_hlsl());
        match storage {
            Storage::In => StorageClass::Input,
            Storage::Out => StorageClass::Output,
            Storage::TileImage => {
                self.require(Capability::TileImageColorReadAccessEXT, "SPV_EXT_shader_tile_image");
                StorageClass::TileImageEXT
            }

            _ if is_handle => match types.innermost(ty).as_sampler() {
                _ if contents.contains(Contents::ATOMIC_UINT) => StorageClass::AtomicCounter,
                Some(sampler) if sampler.kind == glasswing_tree::SamplerKind::Attachment => StorageClass::TileImageEXT,
                _ => StorageClass::UniformConstant,
            },
            Storage::Uniform | Storage::Buffer => match self.block_class(qualifiers) {
                StorageClass::Uniform if !types.is_block(ty) => StorageClass::UniformConstant,
                class => class,
            },
            Storage::Shared => {
                if types.is_block(ty) {
                    self.require(
                        Capability::WorkgroupMemoryExplicitLayoutKHR,
                        "SPV_KHR_workgroup_memory_explicit_layout",
                    );
                }
                StorageClass::Workgroup
            }
            Storage::Global => StorageClass::Private,
            Storage::RayPayload => StorageClass::RayPayloadKHR,
            Storage::RayPayloadIn => StorageClass::IncomingRayPayloadKHR,
            Storage::HitAttribute => StorageClass::HitAttributeKHR,
            Storage::CallableData => StorageClass::CallableDataKHR,
            Storage::CallableDataIn => StorageClass::IncomingCallableDataKHR,
            Storage::HitObjectAttributeNv => StorageClass::HitObjectAttributeNV,
            Storage::HitObjectAttributeExt => StorageClass::HitObjectAttributeEXT,
            Storage::TaskPayloadShared => StorageClass::TaskPayloadWorkgroupEXT,
            Storage::Spirv => StorageClass(layout.spirv_storage_class.unwrap_or(0)),
            _ => StorageClass::Function,
        }
    }

    /// The class of a `uniform` or `buffer` block.
    pub(crate) fn block_class(&mut self, qualifiers: Qualifiers) -> StorageClass {
        let layout = self.unit.layout(qualifiers);
        if layout.has(LayoutFlags::SHADER_RECORD) {
            StorageClass::ShaderRecordBufferKHR
        } else if qualifiers.storage == Storage::Buffer && self.has_storage_buffers() {
            self.extension_before(3, "SPV_KHR_storage_buffer_storage_class");
            StorageClass::StorageBuffer
        } else if layout.has(LayoutFlags::PUSH_CONSTANT) {
            StorageClass::PushConstant
        } else {
            StorageClass::Uniform
        }
    }

    /// Declares what a variable needs to hold 8-bit and 16-bit types.
    pub(crate) fn require_storage(&mut self, class: StorageClass, ty: Type, storage: Storage) {
        let contents = self.unit.types.contents(ty);
        if contents.intersects(BITS_8 | BITS_16) {
            let holder = match class {
                StorageClass::Workgroup if self.unit.types.is_block(ty) => Holder::SharedBlock,
                _ if storage == Storage::Buffer => Holder::Buffer,
                _ => Holder::Other,
            };
            self.require_narrow_storage(class, contents, holder);
        }
    }

    pub(crate) fn require_referent_storage(&mut self, block: StructId) {
        self.require_narrow_storage(
            StorageClass::StorageBuffer,
            self.unit.types.structs[block].contents,
            Holder::Buffer,
        );
    }

    fn require_narrow_storage(&mut self, class: StorageClass, contents: Contents, holder: Holder) {
        use Capability as C;
        let is_explicit = holder == Holder::SharedBlock;
        let (for_8, for_16) = match class {
            StorageClass::Input | StorageClass::Output => (None, Some(C::StorageInputOutput16)),
            StorageClass::Uniform if holder == Holder::Buffer => {
                (Some(C::UniformAndStorageBuffer8BitAccess), Some(C::StorageBuffer16BitAccess))
            }
            StorageClass::Uniform => {
                (Some(C::UniformAndStorageBuffer8BitAccess), Some(C::UniformAndStorageBuffer16BitAccess))
            }
            StorageClass::PushConstant => (Some(C::StoragePushConstant8), Some(C::StoragePushConstant16)),
            StorageClass::StorageBuffer => (Some(C::StorageBuffer8BitAccess), Some(C::StorageBuffer16BitAccess)),
            _ => (None, None),
        };
        if contents.intersects(BITS_8) {
            for_8.inspect(|_| self.extension_before(5, "SPV_KHR_8bit_storage"));
            self.capability(for_8.unwrap_or(if is_explicit {
                C::WorkgroupMemoryExplicitLayout8BitAccessKHR
            } else {
                C::Int8
            }));
        }
        match for_16 {
            _ if !contents.intersects(BITS_16) => {}
            Some(capability) => {
                self.extension_before(3, "SPV_KHR_16bit_storage");
                self.capability(capability);
            }
            None if is_explicit => self.capability(C::WorkgroupMemoryExplicitLayout16BitAccessKHR),
            None => {
                for (_, capability) in [(INTEGERS_16, C::Int16), (BITS_16 - INTEGERS_16, C::Float16)]
                    .into_iter()
                    .filter(|row| contents.intersects(row.0))
                {
                    self.capability(capability);
                }
            }
        }
    }
}
