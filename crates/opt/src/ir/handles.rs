//! Handles: values that SPIR-V cannot keep in memory or choose among, and that must come straight from a variable.
//!
//! They are images, samplers, acceleration structures, and every pointer but a buffer's address.

use glasswing_spirv::{Id, InstId, Op, StorageClass};

use super::{Flags, Ir, Memory, is_chain};

/// What the passes may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Everything,
    /// Only what holds or moves a handle, so that a debugger finds the rest as the source has it.
    Handles,
}

impl Ir {
    /// Whether the type is a handle, or a struct or an array with one inside.
    #[inline]
    pub fn holds_handle(&self, ty: Id) -> bool {
        self.has(ty, Flags::RESOURCE | Flags::POINTER)
    }

    #[inline]
    pub fn is_handle(&self, ty: Id) -> bool {
        self.holds_handle(ty) && !self.is_aggregate(ty)
    }

    /// Whether the type is a pointer that is not an address.
    #[inline]
    pub fn is_logical_pointer(&self, ty: Id) -> bool {
        self.storage(ty).is_some_and(|storage| storage != StorageClass::PhysicalStorageBuffer)
    }

    /// Whether the pointer leads to a handle, or to a struct or an array with one inside.
    #[inline]
    pub fn points_to_handle(&self, pointer: Id) -> bool {
        self.holds_handle(self.pointee(self.type_of(pointer)))
    }

    /// Whether a value of type `ty` can stand where one of type `wanted` is expected. Until a handle is traced to its
    /// variable, its type is only the front end's guess.
    #[inline]
    pub fn fits(&self, ty: Id, wanted: Id) -> bool {
        ty == wanted || self.is_handle(wanted)
    }

    /// Whether `inst` makes a handle from others, without any effect, so that it can be repeated anywhere below them.
    pub fn derives_handle(&self, inst: InstId) -> bool {
        match self[inst].op {
            Op::Load => self.has(self[inst].ty, Flags::RESOURCE) && self.memory(self.arg(inst, 0)) == Memory::ReadOnly,
            op => is_chain(op) || matches!(op, Op::ImageTexelPointer | Op::SampledImage | Op::Image),
        }
    }

    /// Whether `inst` gives, stores or takes apart a value that holds a handle, or declares a variable for one.
    pub fn moves_handle(&self, inst: InstId) -> bool {
        self.holds_handle(match self[inst].op {
            Op::Variable => self.pointee(self[inst].ty),
            Op::Store => self.type_of(self.arg(inst, 1)),
            Op::CompositeExtract => self.type_of(self.arg(inst, 0)),
            _ => self[inst].ty,
        })
    }

    /// Whether the [`Scope`] lets a pass rewrite or remove `inst`.
    #[inline]
    pub fn may_change(&self, inst: InstId) -> bool {
        let loads_query = || self[inst].op == Op::Load && self.op_of(self[inst].ty) == Op::TypeRayQueryKHR;
        self.scope == Scope::Everything || self.moves_handle(inst) || loads_query()
    }
}
