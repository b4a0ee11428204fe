//! The rules for atomic operations and barriers.

use glasswing_tree::{ImageFormat, Op, Scalar, Storage, Type, Update};

use super::Call;
use crate::code;

const ACQUIRE: i64 = 0x2;
const RELEASE: i64 = 0x4;
const ACQUIRE_RELEASE: i64 = 0x8;
const MAKE_AVAILABLE: i64 = 0x2000;
const MAKE_VISIBLE: i64 = 0x4000;
const VOLATILE: i64 = 0x8000;
const ORDERS: i64 = ACQUIRE | RELEASE | ACQUIRE_RELEASE;
/// Buffers, shared memory, images and outputs.
const STORAGE_CLASSES: i64 = 0x40 | 0x100 | 0x800 | 0x1000;

/// What an operation does with memory, as far as its semantics care.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Reads,
    Writes,
    Updates,
    ControlBarrier,
    MemoryBarrier,
}

impl Call<'_> {
    pub(super) fn atomic(&mut self, update: Update) {
        if self.ty(0).as_opaque().is_none() {
            self.shared_memory(0);
            self.atomic_semantics(update, 1);
        }
    }

    /// Requires an argument in memory that other invocations see.
    pub(super) fn shared_memory(&mut self, index: usize) {
        let (unit, mut node) = (self.unit, self.arguments[index]);
        while let Some(base) = unit.accessed(node) {
            node = base;
            if unit.types.referent(unit[node].ty).is_some() {
                return;
            }
        }
        if !matches!(unit[node].qualifiers.storage, Storage::Buffer | Storage::Shared | Storage::TaskPayloadShared) {
            self.argument_error(code::WRONG_MEMORY, index, "works only on buffers and on shared memory");
        }
    }

    pub(super) fn image_atomic(&mut self, update: Update) {
        let Some(image) = self.ty(0).as_sampler() else { return };
        let values = 2 + usize::from(image.multisampled);
        let value = self.arguments.get(values).map_or(Type::VOID, |&it| self.unit[it].ty);
        let wanted = match image.scalar {
            Scalar::Int => ImageFormat::R32i,
            Scalar::Uint => ImageFormat::R32ui,
            Scalar::Int64 => ImageFormat::R64i,
            Scalar::Uint64 => ImageFormat::R64ui,
            _ if value.rows() == 2 => ImageFormat::Rg16f,
            _ if value.rows() == 4 => ImageFormat::Rgba16f,
            _ => ImageFormat::R32f,
        };
        let is_checked = wanted != ImageFormat::R32f || self.unit.dialect.is_es();
        if is_checked && self.unit.layout(self.unit[self.arguments[0]].qualifiers).format != Some(wanted) {
            self.argument_error(code::WRONG_FORMAT, 0, &format!("needs an image with the format `{}`", wanted.name()));
        }
        self.atomic_semantics(update, values);
    }

    /// The values begin at the argument `values`. A scope may follow them, and then the semantics.
    fn atomic_semantics(&mut self, update: Update, values: usize) {
        let first = values + update.value_count() + 1;
        if self.arguments.len() <= first {
            return;
        }
        let role = match update {
            Update::Load => Role::Reads,
            Update::Store => Role::Writes,
            _ => Role::Updates,
        };
        self.semantics(first, role);
        if update == Update::CompSwap {
            self.semantics(first + 2, Role::Reads);
            self.outcomes(first);
        }
    }

    /// A comparison that fails may not ask for more than one that succeeds.
    fn outcomes(&mut self, first: usize) {
        let [Some(classes), Some(equal), Some(unequal_classes), Some(unequal)] =
            [0, 1, 2, 3].map(|it| self.int(first + it))
        else {
            return;
        };
        let acquires = if equal & ACQUIRE_RELEASE != 0 { ACQUIRE } else { 0 };
        if (equal ^ unequal) & VOLATILE != 0 {
            self.error(code::BAD_SEMANTICS, "needs `gl_SemanticsVolatile` for both outcomes, or for neither");
        } else if unequal & !(equal | acquires) & (ACQUIRE | MAKE_VISIBLE) != 0 || unequal_classes & !classes != 0 {
            self.error(code::BAD_SEMANTICS, "has stronger semantics where the values differ than where they are equal");
        }
    }

    pub(super) fn barrier(&mut self) {
        let role = if self.op == Op::MemoryBarrier { Role::MemoryBarrier } else { Role::ControlBarrier };
        let Some(first) = self.arguments.len().checked_sub(2) else { return };
        self.semantics(first, role);
        let order = self.int(first + 1).unwrap_or(0) & ORDERS;
        match self.op {
            Op::ControlBarrierArrive if order & !RELEASE != 0 => self.error(code::BAD_SEMANTICS, "cannot acquire"),
            Op::ControlBarrierWait if order & !ACQUIRE != 0 => self.error(code::BAD_SEMANTICS, "cannot release"),
            _ => return,
        };
    }

    /// The storage classes are the argument `first`, and the other semantics the one after.
    fn semantics(&mut self, first: usize, role: Role) {
        let (Some(classes), Some(semantics)) = (self.int(first), self.int(first + 1)) else { return };
        let has = |bits: i64| semantics & bits != 0;
        let is_barrier = matches!(role, Role::ControlBarrier | Role::MemoryBarrier);
        let rules = [
            (has(!(ORDERS | MAKE_AVAILABLE | MAKE_VISIBLE | VOLATILE)), "has semantics that are no `gl_Semantics*`"),
            (classes & !STORAGE_CLASSES != 0, "has storage classes that are no `gl_StorageSemantics*`"),
            ((semantics & ORDERS).count_ones() > 1, "takes only one of acquire, release and acquire-release"),
            (role == Role::Reads && has(RELEASE | ACQUIRE_RELEASE), "cannot release where it only reads"),
            (role == Role::Writes && has(ACQUIRE | ACQUIRE_RELEASE), "cannot acquire where it only writes"),
            (role == Role::MemoryBarrier && !has(ORDERS), "must acquire, release or do both"),
            (has(ORDERS) && classes == 0, "needs a storage class to acquire or release"),
            (!has(ORDERS) && classes != 0, "names storage classes, but neither acquires nor releases"),
            (has(MAKE_AVAILABLE) && !has(RELEASE | ACQUIRE_RELEASE), "must release to make writes available"),
            (has(MAKE_VISIBLE) && !has(ACQUIRE | ACQUIRE_RELEASE), "must acquire to make writes visible"),
            (is_barrier && has(VOLATILE), "cannot be volatile"),
        ];
        if let Some((_, problem)) = rules.iter().find(|rule| rule.0) {
            self.error(code::BAD_SEMANTICS, problem);
        }
    }
}
