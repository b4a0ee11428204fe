//! Copies between two layouts of one type.
//!
//! A buffer holds a `bool` as a `uint`. Under DXC's layouts it also holds some vectors and matrices as arrays.

use glasswing_spirv::{Id, LoopControl, Op as S, operands};
use glasswing_tree::{ModeFlags, Precision, Scalar, Type};
use rustc_hash::FxHashMap;

use crate::access::Access;
use crate::builder::Ids;
use crate::memory::Memory;
use crate::{Emitter, limits};

/// An array with more parts than this, at any depth, is copied by a loop. The optimizer sees through no such copy.
const MOST_UNROLLED: usize = 8192;

/// What is known of types, so that nesting costs linear time.
#[derive(Default)]
pub(crate) struct Relays {
    matches: FxHashMap<(Id, Id), bool>,
    leaf_counts: FxHashMap<(Id, bool), usize>,
}

impl Emitter<'_> {
    #[inline]
    pub(crate) fn has_dxc_layouts(&self) -> bool {
        self.unit.modes.has(ModeFlags::DXC_LAYOUTS)
    }

    /// Whether a copy builds the whole value anew, which optimizes well. glslang stores each part on its own.
    fn rebuilds_copies(&self) -> bool {
        self.unit.modes.has(ModeFlags::DXC_LAYOUTS | ModeFlags::HLSL_2021)
    }

    pub(crate) fn is_aggregate(&self, ty: Id) -> bool {
        matches!(self.module.op_of(ty), S::TypeStruct | S::TypeArray)
    }

    /// Stores `value` through `pointer`, part by part where the layouts differ.
    pub(crate) fn copy_into(&mut self, pointer: Id, value: Id, memory: Memory) {
        let (from, to) = (self.type_of(value), self.pointee_type(pointer));
        let is_whole =
            from == to || !self.is_aggregate(from) || !self.is_aggregate(to) || self.copies_logically(from, to);
        if is_whole || (self.rebuilds_copies() && self.leaf_count(from, false) == self.leaf_count(from, true)) {
            let value = self.relaid(value, to);
            return self.store_pointer(pointer, value, memory);
        }
        if self.copies_by_loop(from) {
            return self.copy_by_loop(pointer, value, memory);
        }
        for index in 0..self.copied_part_count(from) {
            let part = self.extract(value, index);
            let mut place = Access::of_pointer(pointer);
            place.indices.push(self.int(index as i32));
            let part =
                if self.is_aggregate(self.type_of(part)) { part } else { self.relaid(part, self.part_type(to, index)) };
            let pointer = self.pointer(&mut place);
            self.copy_into(pointer, part, self.memory_of_part(memory, to, index));
        }
    }

    /// `value` as the type `ty`, which is another layout of its own.
    pub(crate) fn relaid(&mut self, value: Id, ty: Id) -> Id {
        let own = self.type_of(value);
        if own == ty {
            return value;
        }
        if !self.is_aggregate(own) && !self.is_aggregate(ty) {
            let is_bool = self.module.op_of(self.scalar_type_of(ty)) == S::TypeBool;
            return if is_bool { self.uint_to_bool(value) } else { self.bool_to_stored(value, ty) };
        }
        if self.copies_logically(own, ty) {
            return self.op(S::CopyLogical, ty, &operands![value]);
        }
        if self.copies_by_loop(own) {
            return self.copy_of(value, ty, "", Precision::None);
        }
        let parts: Ids = (0..self.copied_part_count(own)).map(|index| self.extract(value, index)).collect();
        self.construct_relaid(ty, &parts)
    }

    /// A structure or an array from parts in any layout.
    pub(super) fn construct_relaid(&mut self, ty: Id, parts: &[Id]) -> Id {
        let parts: Ids =
            parts.iter().zip(0..).map(|(&part, index)| self.relaid(part, self.part_type(ty, index))).collect();
        self.construct(ty, &parts)
    }

    /// Under DXC's layouts, `value` as a variable of the type `ty` holds it.
    pub(crate) fn without_layout(&mut self, value: Id, ty: Type) -> Id {
        let is_data = ty.is_numeric() || self.is_aggregate(self.type_of(value));
        if !self.has_dxc_layouts() || !is_data || self.type_of(value).is_none() {
            return value;
        }
        let plain = self.type_id(ty);
        self.relaid(value, plain)
    }

    /// A vector that a buffer holds as an array of its components, as a vector. Anything else stays as it is.
    pub(crate) fn gathered(&mut self, value: Id) -> Id {
        let own = self.type_of(value);
        let Some(scalar) = (self.module.op_of(own) == S::TypeArray).then(|| self.scalar_of(own)).flatten() else {
            return value;
        };
        let vector = self.vector_type(scalar, self.part_count(own));
        self.relaid(value, vector)
    }

    /// `OpCopyLogical` changes only arrays and structures. So it cannot turn a `bool` into a `uint`.
    fn copies_logically(&mut self, from: Id, to: Id) -> bool {
        match self.has_dxc_layouts() {
            _ if !self.at_least(4) => false,
            true => self.match_logically(from, to),
            false => self.holds(from, Scalar::Bool) == self.holds(to, Scalar::Bool),
        }
    }

    fn match_logically(&mut self, from: Id, to: Id) -> bool {
        let (op, count) = (self.module.op_of(from), self.part_count(from));
        if from == to || !self.is_aggregate(from) || op != self.module.op_of(to) || count != self.part_count(to) {
            return from == to;
        }
        if let Some(&known) = self.relays.matches.get(&(from, to)) {
            return known;
        }
        let distinct = if op == S::TypeArray { 1 } else { count };
        let all =
            (0..distinct).all(|index| self.match_logically(self.part_type(from, index), self.part_type(to, index)));
        *self.relays.matches.entry((from, to)).or_insert(all)
    }

    /// The loop reads from a local variable, which may have a layout only before SPIR-V 1.5.
    fn copies_by_loop(&mut self, ty: Id) -> bool {
        self.rebuilds_copies()
            && !self.at_least(5)
            && self.module.op_of(ty) == S::TypeArray
            && self.leaf_count(ty, false) > MOST_UNROLLED
    }

    fn copied_part_count(&mut self, ty: Id) -> u32 {
        if self.rebuilds_copies() {
            let leaves = self.leaf_count(ty, true);
            self.within(limits::COPIED, leaves);
        }
        self.bounded_part_count(ty)
    }

    /// The scalars, vectors and matrices in a type. With `as_copied`, an array that a loop copies has one element.
    fn leaf_count(&mut self, ty: Id, as_copied: bool) -> usize {
        let count = self.part_count(ty);
        match self.module.op_of(ty) {
            S::TypeArray => {
                let repeats = if as_copied && self.copies_by_loop(ty) { 1 } else { count as usize };
                self.leaf_count(self.part_type(ty, 0), as_copied).saturating_mul(repeats)
            }
            S::TypeStruct => self.relays.leaf_counts.get(&(ty, as_copied)).copied().unwrap_or_else(|| {
                let members = (0..count).map(|index| self.leaf_count(self.part_type(ty, index), as_copied));
                let sum = members.fold(0, usize::saturating_add);
                *self.relays.leaf_counts.entry((ty, as_copied)).or_insert(sum)
            }),
            _ => 1,
        }
    }

    fn copy_by_loop(&mut self, pointer: Id, array: Id, memory: Memory) {
        let (uint, bool) = (self.scalar_type(Scalar::Uint), self.scalar_type(Scalar::Bool));
        let [zero, one, length] = [0, 1, self.part_count(self.type_of(array))].map(|number| self.uint(number));
        let (mut source, mut target) = (Access::of_value(array), Access::of_pointer(pointer));
        self.spill(&mut source);
        let counter = self.temporary(uint, "index", Precision::None);
        self.store_pointer(counter, zero, Memory::default());

        let [header, body, next, merge] = [(); 4].map(|()| self.module.new_id());
        let is_reached = self.body.label().is_some();
        self.branch(header);
        self.begin_block(header);
        self.declare_merge(S::LoopMerge, &operands![merge, next, LoopControl::DontUnroll]);
        self.branch(body);

        self.begin_block(body);
        let index = self.load_pointer(counter, Memory::default());
        source.indices.push(index);
        target.indices.push(index);
        let (from, to) = (self.pointer(&mut source), self.pointer(&mut target));
        let element = self.load_pointer(from, Memory::default());
        self.copy_into(to, element, memory);
        self.branch(next);

        self.begin_block(next);
        let index = self.op(S::IAdd, uint, &operands![index, one]);
        self.store_pointer(counter, index, Memory::default());
        let has_more = self.op(S::ULessThan, bool, &operands![index, length]);
        self.branch_if(has_more, header, merge);
        self.begin_merge(merge, is_reached);
    }
}
