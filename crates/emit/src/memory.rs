//! Loads and stores, with the operands that the Vulkan memory model and buffer references call for.

use glasswing_spirv::{Capability, Id, MemoryAccess, MemoryModel, Op, Scope, StorageClass, operands};
use glasswing_tree::{Flags, NodeId, Storage, Type};

use crate::Emitter;
use crate::builder::Operands;

/// What the qualifiers along an access chain say about its memory.
#[derive(Clone, Copy, Default)]
pub(crate) struct Memory {
    /// Those of `Flags::MEMORY`, and `NON_UNIFORM`.
    pub flags: Flags,
    /// The qualifiers are for an image's texels, not for loading the image itself.
    pub is_image: bool,
    /// Every alignment and offset on the way, or-ed together. Its lowest bit is the alignment in bytes.
    pub alignment: u32,
}

impl Memory {
    pub fn with(self, other: Memory) -> Memory {
        Memory {
            flags: self.flags | other.flags,
            is_image: self.is_image | other.is_image,
            alignment: self.alignment | other.alignment,
        }
    }
}

/// A pointer, and what is known of the memory behind it.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub pointer: Id,
    pub memory: Memory,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Read,
    Write,
}

const SCOPES: [(Flags, Scope); 5] = [
    (Flags::DEVICE_COHERENT, Scope::Device),
    (Flags::QUEUE_FAMILY_COHERENT, Scope::QueueFamily),
    (Flags::WORKGROUP_COHERENT, Scope::Workgroup),
    (Flags::SUBGROUP_COHERENT, Scope::Subgroup),
    (Flags::SHADER_CALL_COHERENT, Scope::ShaderCallKHR),
];

impl Emitter<'_> {
    pub(crate) fn has_vulkan_memory_model(&self) -> bool {
        self.memory_model == MemoryModel::Vulkan
    }

    /// What the qualifiers and the type of one node say. Whatever is coherent or volatile is `NON_PRIVATE` too.
    #[inline]
    pub(crate) fn memory_of(&self, node: NodeId) -> Memory {
        let (node, types) = (&self.unit[node], &self.unit.types);
        let mut flags = node.qualifiers.flags & (Flags::MEMORY | Flags::NON_UNIFORM);
        if flags.is_empty() && node.ty.is_numeric() && node.qualifiers.storage != Storage::Shared {
            return Memory::default();
        }
        if node.qualifiers.storage == Storage::Shared {
            flags |= Flags::WORKGROUP_COHERENT;
        }
        if flags.intersects(Flags::ANY_COHERENT | Flags::VOLATILE) {
            flags |= Flags::NON_PRIVATE;
        }
        let ty = types.innermost(node.ty);
        // A reference takes eight bytes, however its block is aligned.
        let alignment = if types.referent(ty).is_some() { 8 } else { 0 };
        Memory { flags, is_image: ty.as_sampler().is_some(), alignment }
    }

    /// The alignment of the block that a reference type points to.
    #[inline]
    pub(crate) fn referent_alignment(&self, ty: Type) -> Option<u32> {
        let block = &self.unit.types.structs[self.unit.types.referent(ty)?];
        Some(self.unit.layout(block.qualifiers).buffer_reference_align.unwrap_or(16))
    }

    /// The scope within which memory with these qualifiers is coherent. Declares what that scope needs.
    pub(crate) fn memory_scope(&mut self, flags: Flags) -> Option<Scope> {
        let scope = if flags.intersects(Flags::VOLATILE | Flags::COHERENT) {
            Scope::of_device(self.has_vulkan_memory_model())
        } else {
            SCOPES.iter().find(|row| flags.contains(row.0))?.1
        };
        if scope == Scope::Device && self.has_vulkan_memory_model() {
            self.capability(Capability::VulkanMemoryModelDeviceScope);
        }
        Some(scope)
    }

    /// The memory operands for a read or a write through `pointer`: a mask and what it calls for, or nothing.
    pub(crate) fn memory_operands(&mut self, pointer: Id, memory: Memory, direction: Direction) -> Operands {
        let class = self.storage_class_of(pointer);
        let (mut mask, mut operands) = (MemoryAccess::None, Operands::new());
        if class == StorageClass::PhysicalStorageBuffer {
            mask |= MemoryAccess::Aligned;
            let alignment: u32 = 1 << self.alignment_bits(pointer, memory).trailing_zeros().min(30);
            // Vulkan wants no less than the size of the largest scalar.
            operands.push(alignment.max(self.largest_scalar_bytes(self.pointee_type(pointer))).into());
        }
        if self.has_vulkan_memory_model() && !memory.is_image {
            use StorageClass as Class;
            let is_shared = matches!(
                class,
                Class::Uniform | Class::Workgroup | Class::StorageBuffer | Class::PhysicalStorageBuffer
            );
            if let Some(scope) = self.memory_scope(memory.flags).filter(|_| is_shared) {
                mask |= match direction {
                    Direction::Read => MemoryAccess::MakePointerVisible,
                    Direction::Write => MemoryAccess::MakePointerAvailable,
                };
                operands.push(self.uint(scope.0).into());
            }
            if is_shared && memory.flags.contains(Flags::NON_PRIVATE) {
                mask |= MemoryAccess::NonPrivatePointer;
            }
            if memory.flags.contains(Flags::VOLATILE) {
                mask |= MemoryAccess::Volatile;
            }
            if memory.flags.contains(Flags::NON_TEMPORAL) {
                mask |= MemoryAccess::Nontemporal;
            }
        }
        if mask != MemoryAccess::None {
            operands.insert(0, mask.into());
        }
        operands
    }

    /// The alignment of the reference that `pointer` comes from, or-ed with each offset and stride on the way.
    fn alignment_bits(&self, mut pointer: Id, memory: Memory) -> u32 {
        let mut bits = memory.alignment;
        while let (Op::AccessChain, [base, indices @ ..]) =
            (self.module.op_of(pointer), self.module.operands_of(pointer))
        {
            pointer = base.id();
            let mut ty = self.pointee_type(pointer);
            for index in indices {
                let is_struct = self.module.op_of(ty) == Op::TypeStruct;
                let member = self.constant_word(index.id()).filter(|_| is_struct).unwrap_or(0);
                bits |= match self.types.spacings.get(&ty) {
                    Some(spacings) => spacings[member as usize],
                    None if self.is_vector_type(ty) => self.scalar_of(ty).map_or(0, |scalar| scalar.bits().div_ceil(8)),
                    None => 0,
                };
                ty = self.part_type(ty, member);
            }
        }
        bits
    }

    /// For a copy part by part, glslang states the alignment of a first member as that of its components.
    pub(crate) fn memory_of_part(&self, memory: Memory, whole: Id, index: u32) -> Memory {
        let is_first = self.types.spacings.get(&whole).is_some_and(|spacings| spacings.get(index as usize) == Some(&0));
        let part = self.part_type(whole, index);
        let bytes = match self.module.op_of(part) {
            Op::TypeStruct | Op::TypeArray => 0,
            _ => self.scalar_of(part).map_or(8, |scalar| scalar.bits().div_ceil(8)),
        };
        Memory { alignment: memory.alignment | if is_first { bytes } else { 0 }, ..memory }
    }

    /// Whether a plain load or store is known to do, which is the common case.
    #[inline]
    fn is_plain(&self, memory: Memory) -> bool {
        memory.alignment == 0 && memory.flags.is_empty()
    }

    #[inline]
    pub(crate) fn load_pointer(&mut self, pointer: Id, memory: Memory) -> Id {
        let ty = self.pointee_type(pointer);
        if self.is_plain(memory) {
            self.op(Op::Load, ty, &operands![pointer])
        } else {
            self.load_with_operands(ty, pointer, memory)
        }
    }

    #[inline(never)]
    fn load_with_operands(&mut self, ty: Id, pointer: Id, memory: Memory) -> Id {
        let mut operands = self.memory_operands(pointer, memory, Direction::Read);
        operands.insert(0, pointer.into());
        self.op(Op::Load, ty, &operands)
    }

    #[inline]
    pub(crate) fn store_pointer(&mut self, pointer: Id, value: Id, memory: Memory) {
        if self.is_plain(memory) {
            self.effect(Op::Store, &operands![pointer, value]);
        } else {
            self.store_with_operands(pointer, value, memory);
        }
    }

    #[inline(never)]
    fn store_with_operands(&mut self, pointer: Id, value: Id, memory: Memory) {
        let mut operands = self.memory_operands(pointer, memory, Direction::Write);
        operands.insert_from_slice(0, &operands![pointer, value]);
        self.effect(Op::Store, &operands);
    }
}
