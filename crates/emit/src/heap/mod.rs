//! Descriptor heaps. A declaration makes no variable: it is a view, through untyped pointers, of one of two built-ins.

mod layout;

use glasswing_spirv::{self as spirv, Capability, Decoration, Id, Op, Operand, StorageClass, operands};
use glasswing_tree::{Flags, LayoutFlags, NodeId, SamplerKind, Scalar, Storage, StructId, Variable, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};

use self::layout::Laid;
use crate::Emitter;
use crate::access::Access;
use crate::builder::Operands;
use crate::decorations::Target;

#[derive(Default)]
pub(crate) struct Heaps {
    /// The resource heap and the sampler heap.
    variables: [Id; 2],
    /// The type through which each declaration sees its heap.
    views: FxHashMap<VariableId, Id>,
    structs: FxHashMap<StructId, Laid>,
    /// The structures that are known to hold no descriptor.
    plain_structs: FxHashSet<StructId>,
    /// Where each view with an offset starts, and the block in which that was worked out.
    starts: FxHashMap<VariableId, (Option<Id>, Id)>,
    /// What each untyped pointer points to.
    pub pointees: FxHashMap<Id, Id>,
}

/// The part of an access chain that lies in a heap.
#[derive(Clone)]
pub(crate) struct HeapPath {
    variable: VariableId,
    pub view: Id,
    pub buffer: Option<BufferStep>,
}

/// Where a chain leaves the heap for the buffer that a descriptor names.
#[derive(Clone, Copy)]
pub(crate) struct BufferStep {
    /// The number of indices that lead to the descriptor.
    pub depth: usize,
    pub block: Id,
    class: StorageClass,
    flags: Flags,
}

impl Emitter<'_> {
    pub(crate) fn is_in_heap(&self, variable: &Variable) -> bool {
        variable.qualifiers.storage.is_heap() || self.unit.layout(variable.qualifiers).has(LayoutFlags::DESCRIPTOR_HEAP)
    }

    /// The heap that `variable` is a view of.
    pub(crate) fn heap_variable(&mut self, variable: &Variable) -> Id {
        let sampler = self.unit.types.innermost(variable.ty).as_sampler();
        let is_sampler = variable.qualifiers.storage == Storage::SamplerHeap
            || sampler.is_some_and(|it| it.kind == SamplerKind::Pure);
        if self.heaps.variables[usize::from(is_sampler)].is_none() {
            self.require(Capability::UntypedPointersKHR, "SPV_KHR_untyped_pointers");
            self.require(Capability::DescriptorHeapEXT, "SPV_EXT_descriptor_heap");
            let ty = self.untyped_pointer_type(StorageClass::UniformConstant);
            let id = self.module.add_global(Op::UntypedVariableKHR, ty, &operands![StorageClass::UniformConstant]);
            let (name, built_in) = match is_sampler {
                true => ("sampler_heap", spirv::BuiltIn::SamplerHeapEXT),
                false => ("resource_heap", spirv::BuiltIn::ResourceHeapEXT),
            };
            self.name(id, name);
            self.module.decorate(id, Decoration::BuiltIn, &[built_in.0]);
            if self.at_least(4) {
                self.interface.push(id);
            }
            self.heaps.variables[usize::from(is_sampler)] = id;
        }
        self.heaps.variables[usize::from(is_sampler)]
    }

    pub(crate) fn untyped_pointer_type(&mut self, class: StorageClass) -> Id {
        self.module.intern_type(Op::TypeUntypedPointerKHR, &operands![class])
    }

    /// A pointer to a texel of type `texel`, from the pointer to an image, a coordinate and a sample.
    pub(crate) fn texel_pointer(&mut self, texel: Id, [image, coordinate, sample]: [Id; 3]) -> Id {
        let Some(&image_type) = self.heaps.pointees.get(&image) else {
            let ty = self.pointer_type(StorageClass::Image, texel);
            return self.op_ids(Op::ImageTexelPointer, ty, &[image, coordinate, sample]);
        };
        let ty = self.untyped_pointer_type(StorageClass::Image);
        let pointer = self.op_ids(Op::UntypedImageTexelPointerEXT, ty, &[image_type, image, coordinate, sample]);
        self.heaps.pointees.insert(pointer, texel);
        pointer
    }

    pub(crate) fn heap_access(&mut self, id: VariableId, heap: Id) -> Access {
        let variable = &self.unit.variables[id];
        let view = self.heaps.views.get(&id).copied().unwrap_or_else(|| self.view_type(variable));
        self.heaps.views.insert(id, view);
        let mut access = Access::of_pointer(heap);
        access.heap = Some(Box::new(HeapPath { variable: id, view, buffer: None }));
        if self.is_wrapped(variable) {
            access.indices.push(self.int(0));
        }
        access
    }

    /// If `access`, which `node` gave, has come to a buffer's descriptor, goes on into the buffer.
    pub(crate) fn enter_buffer(&mut self, access: &mut Access, node: NodeId) {
        let descriptor = self.indexed_type(access);
        let (Op::TypeBufferEXT, Some(path)) = (self.module.op_of(descriptor), &mut access.heap) else { return };
        let class = StorageClass(self.module.operands_of(descriptor)[0].word());
        let node = &self.unit[node];
        let storage = if class == StorageClass::Uniform { Storage::Uniform } else { Storage::Buffer };
        let block = self.heap_block_type(node.ty, glasswing_tree::Qualifiers { storage, ..node.qualifiers });
        self.require_storage(class, node.ty, storage);
        path.buffer = Some(BufferStep { depth: access.indices.len(), block, class, flags: node.qualifiers.flags });
    }

    /// The pointer for a chain that starts in a heap.
    pub(crate) fn heap_pointer(&mut self, access: &Access, path: &HeapPath) -> Id {
        let start = self.view_start(path.variable, access.base);
        let (inside, outside) = access.indices.split_at(path.buffer.map_or(access.indices.len(), |step| step.depth));
        let pointer = self.untyped_chain(path.view, start, inside);
        let Some(step) = path.buffer else {
            self.heaps.pointees.insert(pointer, self.indexed_type(access));
            return pointer;
        };
        let ty = self.pointer_type(step.class, step.block);
        let mut buffer = Access::of_pointer(self.op(Op::BufferPointerEXT, ty, &operands![pointer]));
        self.decorate_memory(Target::Whole(buffer.base), step.flags & (Flags::READ_ONLY | Flags::WRITE_ONLY));
        buffer.indices.extend_from_slice(outside);
        self.pointer(&mut buffer)
    }

    fn untyped_chain(&mut self, view: Id, base: Id, indices: &[Id]) -> Id {
        let mut operands = Operands::from_slice(&operands![view, base]);
        operands.extend(indices.iter().map(|&index| Operand::Id(index)));
        self.op(Op::UntypedAccessChainKHR, self.type_of(base), &operands)
    }

    /// The heap, moved on by the view's `heap_offset`.
    fn view_start(&mut self, variable: VariableId, heap: Id) -> Id {
        let offset = self.unit.layout(self.unit.variables[variable].qualifiers).heap_offset;
        let Some(offset) = offset.filter(|&offset| self.unit.constant_int(offset) != Some(0)) else { return heap };
        if let Some(&(_, start)) = self.heaps.starts.get(&variable).filter(|known| known.0 == self.body.label()) {
            return start;
        }
        let offset = match self.unit.constant_int(offset) {
            Some(bytes) => self.uint(bytes as u32),
            None => self.value(offset),
        };
        self.capability(Capability::Int8);
        let byte = self.scalar_type(Scalar::Uint8);
        let (bytes, is_new) = self.module.intern_keyed(1, Op::TypeRuntimeArray, Id::NONE, &operands![byte]);
        if is_new {
            self.module.decorate(bytes, Decoration::ArrayStride, &[1]);
        }
        let start = self.untyped_chain(bytes, heap, &[offset]);
        self.heaps.starts.insert(variable, (self.body.label(), start));
        start
    }
}
