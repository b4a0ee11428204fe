//! Arguments that a built-in function takes by pointer.

use glasswing_spirv::Id;
use glasswing_tree::{NodeId, Scalar};

use crate::Emitter;
use crate::access::Access;
use crate::memory::{Address, Memory};

/// Where an `out` argument is written.
pub(super) struct Output {
    pub pointer: Id,
    pub memory: Memory,
    /// A swizzle has no pointer, so a temporary stands in for it until [`Emitter::close`].
    swizzled: Option<Swizzled>,
}

struct Swizzled {
    access: Access,
    node: NodeId,
}

impl Emitter<'_> {
    /// That of what `node` names.
    pub(crate) fn address(&mut self, node: NodeId) -> Address {
        let access = self.access(node);
        self.address_of(access, node)
    }

    pub(super) fn address_of(&mut self, mut access: Access, node: NodeId) -> Address {
        self.spill(&mut access);
        let pointer = self.pointer(&mut access);
        self.mark_non_uniform(pointer, access.memory.flags);
        Address { pointer, memory: access.memory.with(self.memory_of(node)) }
    }

    pub(super) fn output(&mut self, node: NodeId) -> Output {
        let access = self.access(node);
        if access.is_value || access.is_addressable() {
            let Address { pointer, memory } = self.address_of(access, node);
            return Output { pointer, memory, swizzled: None };
        }
        let ty = self.type_id(self.unit[node].ty);
        let pointer = self.local_variable(ty, "swizzleTemp", None);
        Output { pointer, memory: Memory::default(), swizzled: Some(Swizzled { access, node }) }
    }

    pub(super) fn write(&mut self, output: &Output, value: Id) {
        let value = match self.pointee_type(output.pointer) {
            place if place == self.type_of(value) => value,
            place if self.scalar_of(self.type_of(value)) == Some(Scalar::Bool) => self.bool_to_stored(value, place),
            place => self.relaid(value, place),
        };
        self.store_pointer(output.pointer, value, output.memory);
    }

    pub(super) fn close(&mut self, output: Output) {
        if let Some(Swizzled { mut access, node }) = output.swizzled {
            let value = self.load_pointer(output.pointer, output.memory);
            self.store(&mut access, node, value);
        }
    }

    /// Writes the second member of `pair` to `output`, and gives the first.
    pub(super) fn split_pair(&mut self, pair: Id, output: Output) -> Id {
        let second = self.extract(pair, 1);
        self.write(&output, second);
        let first = self.extract(pair, 0);
        self.close(output);
        first
    }

    /// Gives `output` its only value.
    pub(super) fn deliver(&mut self, output: Output, value: Id) -> Id {
        self.write(&output, value);
        self.close(output);
        Id::NONE
    }
}
