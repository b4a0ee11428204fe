//! Where a pointer points, and whether two may meet.

use glasswing_spirv::{Function, Id, InstId, MemoryAccess, Op, StorageClass};
use smallvec::SmallVec;

use super::{Flags, Ir};

/// Who may change what a pointer points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// Nobody, while the shader runs.
    ReadOnly,
    /// This invocation alone.
    Own,
    /// Outputs and buffers: others too, but only across a barrier or an atomic.
    Visible,
    /// Others, at any time: every access is kept as it is, but an unused load may go.
    Shared,
    /// As `Shared`, and even an unused load is kept.
    Volatile,
}

#[inline]
pub fn is_chain(op: Op) -> bool {
    matches!(op, Op::AccessChain | Op::InBoundsAccessChain)
}

fn is_buffer(storage: Option<StorageClass>) -> bool {
    matches!(storage, Some(StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer))
}

impl Ir {
    /// The pointer that a run of access chains starts from.
    #[inline]
    pub fn root(&self, mut pointer: Id) -> Id {
        while is_chain(self.op_of(pointer)) {
            pointer = self.arg_of(pointer, 0);
        }
        pointer
    }

    /// The indices that lead from a pointer's root to it.
    pub fn path(&self, mut pointer: Id) -> SmallVec<[Id; 8]> {
        let mut path = SmallVec::new();
        while let Some(chain) = self.def(pointer).filter(|&inst| is_chain(self[inst].op)) {
            path.extend(self.args_from(chain, 1).iter().rev().map(|index| index.id()));
            pointer = self.arg(chain, 0);
        }
        path.reverse();
        path
    }

    /// Whether the root is a reference of HLSL that is not yet traced to its variable. It may point anywhere.
    fn is_untraced(&self, root: Id) -> bool {
        matches!(self.op_of(root), Op::Load | Op::Phi | Op::Select | Op::CompositeExtract | Op::CopyObject | Op::Undef)
            && self.is_logical_pointer(self.type_of(root))
    }

    pub fn memory(&self, pointer: Id) -> Memory {
        let root = self.root(pointer);
        let (ty, is_variable) = (self.type_of(root), self.op_of(root) == Op::Variable);
        let (storage, pointee) = match (self.op_of(ty), self.operands_of(ty)) {
            (Op::TypePointer, [storage, pointee]) => (Some(StorageClass(storage.word())), pointee.id()),
            _ => (self.storage(ty), Id::NONE),
        };
        let flags = self.flags(root) | self.flags(pointee);
        match storage {
            // On an image these flags speak of the texels, not of the handle.
            Some(StorageClass::UniformConstant) => Memory::ReadOnly,
            _ if !is_variable && self.is_untraced(root) => Memory::Shared,
            Some(StorageClass::Function | StorageClass::Private) if self.holds_handle(pointee) => Memory::Own,
            _ if flags.contains(Flags::VOLATILE) => Memory::Volatile,
            _ if flags.contains(Flags::COHERENT) => Memory::Shared,
            _ if flags.contains(Flags::TABLE) => Memory::ReadOnly,
            Some(StorageClass::Function | StorageClass::Private) => Memory::Own,
            Some(StorageClass::Input | StorageClass::PushConstant) => Memory::ReadOnly,
            Some(StorageClass::Uniform) if is_variable && !flags.contains(Flags::BUFFER_BLOCK) => Memory::ReadOnly,
            Some(StorageClass::Output | StorageClass::Uniform | StorageClass::StorageBuffer) => Memory::Visible,
            _ => Memory::Shared,
        }
    }

    /// The memory of a load or a store, given its memory operands too.
    pub fn accessed_memory(&self, access: InstId) -> Memory {
        let mask = MemoryAccess(self.word(access, if self[access].op == Op::Store { 2 } else { 1 }));
        match self.memory(self.arg(access, 0)) {
            _ if mask.contains(MemoryAccess::Volatile) => Memory::Volatile,
            Memory::Visible if mask != MemoryAccess::None => Memory::Shared,
            memory => memory,
        }
    }

    /// Whether the two pointers may share a byte. Any two buffers may be bound to the same memory.
    pub fn may_alias(&self, a: Id, b: Id) -> bool {
        let (root_a, root_b) = (self.root(a), self.root(b));
        let (storage_a, storage_b) = (self.storage(self.type_of(root_a)), self.storage(self.type_of(root_b)));
        let buffers = is_buffer(storage_a) && is_buffer(storage_b);
        if root_a != root_b {
            let variables = self.op_of(root_a) == Op::Variable && self.op_of(root_b) == Op::Variable;
            return buffers
                || (!variables && (storage_a == storage_b || self.is_untraced(root_a) || self.is_untraced(root_b)));
        }
        let (path_a, path_b) = (self.path(a), self.path(b));
        // The first index of an array of buffers picks a binding, which proves nothing.
        let skipped = usize::from(buffers && self.op_of(self.pointee(self.type_of(root_a))) != Op::TypeStruct);
        let differ = |(&a, &b): (&Id, &Id)| a != b && self.bits(a).zip(self.bits(b)).is_some_and(|(a, b)| a != b);
        if skipped == 1 && path_a.first() != path_b.first() {
            return true;
        }
        !path_a.iter().zip(&path_b).any(differ)
    }

    /// Gives each access chain the storage class of its base, after a variable has moved.
    pub fn retype_chains(&mut self, function: &Function) {
        for &inst in function.blocks.iter().flat_map(|block| &block.insts) {
            let ty = self[inst].ty;
            if is_chain(self[inst].op)
                && let Some(storage) = self.storage(self.type_of(self.arg(inst, 0)))
                && self.storage(ty) != Some(storage)
            {
                let pointee = self.pointee(ty);
                self[inst].ty = self.pointer_type(storage, pointee);
            }
        }
    }
}
