//! Access chains, built lazily: indexing and swizzles only collect, and a load or a store writes the instructions.

use glasswing_lang::{Extension, Stage};
use glasswing_spirv::{Decoration, Id, Op, Operand, StorageClass, operands};
use glasswing_tree::{Flags, NodeId, Precision, Scalar, Swizzle, Type};
use smallvec::SmallVec;

use crate::builder::{Ids, Operands};
use crate::heap::HeapPath;
use crate::memory::Memory;
use crate::{Emitter, limits};

/// A part of a variable or of a value: `base[indices...].swizzle[component]`.
#[derive(Clone, Default)]
pub(crate) struct Access {
    pub base: Id,
    /// `base` is a value, not a pointer.
    pub is_value: bool,
    pub indices: SmallVec<[Id; 4]>,
    pub swizzle: Option<Swizzle>,
    /// A computed index into the vector, or `Id::NONE`.
    pub component: Id,
    /// The `OpAccessChain`, once it has been written.
    pointer: Id,
    /// What the steps so far say about the memory.
    pub memory: Memory,
    pub heap: Option<Box<HeapPath>>,
}

impl Access {
    pub fn of_value(base: Id) -> Access {
        Access { base, is_value: true, ..Access::default() }
    }

    pub fn of_pointer(base: Id) -> Access {
        Access { base, ..Access::default() }
    }

    /// Applies a swizzle to a vector of `size` components, after any swizzle that it has.
    pub fn push_swizzle(&mut self, mut swizzle: Swizzle, size: u32) {
        if let Some(earlier) = self.swizzle {
            swizzle.indices = swizzle.indices.map(|index| earlier.indices[usize::from(index & 3)]);
        }
        let is_identity = u32::from(swizzle.len) == size && swizzle.as_slice().iter().zip(0..).all(|(&a, b)| a == b);
        self.swizzle = (!is_identity).then_some(swizzle);
    }

    /// Whether a pointer can stand for it: no swizzle of several components is left.
    pub fn is_addressable(&self) -> bool {
        !self.is_value && (self.swizzle.is_none_or(|swizzle| swizzle.len == 1) || self.component.is_some())
    }
}

impl Emitter<'_> {
    /// The type that the indices lead to, before any swizzle or component.
    pub(crate) fn indexed_type(&self, access: &Access) -> Id {
        let (whole, skipped) = match &access.heap {
            Some(path) => path.buffer.map_or((path.view, 0), |step| (step.block, step.depth)),
            None if access.is_value => (self.type_of(access.base), 0),
            None => (self.pointee_type(access.base), 0),
        };
        access.indices[skipped..]
            .iter()
            .fold(whole, |ty, &index| self.part_type(ty, self.constant_word(index).unwrap_or(0)))
    }

    /// A pointer to what `access` names, which must be [addressable](Access::is_addressable). A swizzle of several
    /// components is left in `access`, and the pointer is to the whole vector.
    #[inline(always)]
    pub(crate) fn pointer(&mut self, access: &mut Access) -> Id {
        if access.pointer.is_none() {
            access.pointer = self.first_pointer(access);
        }
        access.pointer
    }

    fn first_pointer(&mut self, access: &mut Access) -> Id {
        self.index_single_component(access);
        if access.component.is_some() {
            if let Some(swizzle) = access.swizzle.take() {
                let parts: Ids = swizzle.as_slice().iter().map(|&index| self.uint(index.into())).collect();
                let (uint, ty) = (self.scalar_type(Scalar::Uint), self.vector_type(Scalar::Uint, swizzle.len.into()));
                let map = self.constant_composite(ty, &parts);
                access.component = self.op(Op::VectorExtractDynamic, uint, &operands![map, access.component]);
            }
            access.indices.push(std::mem::take(&mut access.component));
        }
        self.access_chain(access)
    }

    fn access_chain(&mut self, access: &Access) -> Id {
        if let Some(path) = &access.heap {
            return self.heap_pointer(access, path);
        }
        if access.indices.is_empty() {
            return access.base;
        }
        self.within(limits::INDICES, access.indices.len());
        let ty = self.pointer_type(self.storage_class_of(access.base), self.indexed_type(access));
        if let [index] = access.indices[..] {
            return self.op(Op::AccessChain, ty, &operands![access.base, index]);
        }
        let mut operands = Operands::from_slice(&operands![access.base]);
        operands.extend(access.indices.iter().map(|&index| Operand::Id(index)));
        self.op(Op::AccessChain, ty, &operands)
    }

    fn index_single_component(&mut self, access: &mut Access) {
        if let Some(Swizzle { indices, len: 1 }) = access.swizzle {
            access.indices.push(self.uint(indices[0].into()));
            access.swizzle = None;
        }
    }

    /// Reads `access`, which `node` gave.
    pub(crate) fn load(&mut self, access: &mut Access, node: NodeId) -> Id {
        let (ty, qualifiers) = (self.unit[node].ty, self.unit[node].qualifiers);
        let precision = qualifiers.precision;
        let mut value = if access.is_value {
            self.read_value(access, precision)
        } else {
            let pointer = self.pointer(access);
            self.mark_non_uniform(pointer, access.memory.flags);
            self.check_read(pointer);
            let value = self.load_pointer(pointer, access.memory.with(self.memory_of(node)));
            self.mark_non_uniform(value, qualifiers.flags);
            self.with_precision(value, precision)
        };
        if access.swizzle.is_some() || access.component.is_some() {
            value = self.gathered(value);
            if let Some(swizzle) = access.swizzle {
                value = self.shuffle(value, swizzle.as_slice(), precision);
            }
            if access.component.is_some() {
                let scalar = self.scalar_type_of(self.type_of(value));
                value = self.op(Op::VectorExtractDynamic, scalar, &operands![value, access.component]);
                self.with_precision(value, precision);
            }
            self.mark_non_uniform(value, qualifiers.flags);
        }
        if self.has_dxc_layouts() {
            // An array or a structure keeps its layout until it is stored, which spares a copy between buffers two changes.
            return if ty.is_numeric() { self.without_layout(value, ty) } else { value };
        }
        if self.unit.types.scalar_of(ty) == Some(Scalar::Bool) { self.stored_to_bool(value, ty) } else { value }
    }

    /// Applies the indices to a value. Computed ones need it in a variable.
    fn read_value(&mut self, access: &mut Access, precision: Precision) -> Id {
        self.index_single_component(access);
        if self.specializing && (self.is_sizing || self.body.label().is_none()) && access.swizzle.is_none() {
            access.indices.extend(Some(std::mem::take(&mut access.component)).filter(|id| id.is_some()));
            return self.pick(access.base, &access.indices);
        }
        if access.indices.is_empty() {
            return access.base;
        }
        let literal = |&index: &Id| self.constant_word(index).map(Operand::Literal);
        let value = match access.indices.iter().map(literal).collect::<Option<Operands>>() {
            Some(mut operands) => {
                operands.insert(0, access.base.into());
                self.op(Op::CompositeExtract, self.indexed_type(access), &operands)
            }
            None if self.is_vector_type(self.type_of(access.base)) => {
                self.op(Op::VectorExtractDynamic, self.indexed_type(access), &operands![access.base, access.indices[0]])
            }
            None => {
                self.spill(access);
                let pointer = self.pointer(access);
                self.load_pointer(pointer, Memory::default())
            }
        };
        self.with_precision(value, precision)
    }

    /// Puts the base of `access` in a variable, if it is a value, so that it has a pointer.
    pub(crate) fn spill(&mut self, access: &mut Access) {
        if !access.is_value {
            return;
        }
        let (value, ty) = (access.base, self.type_of(access.base));
        if self.at_least(4) && self.is_constant(value) {
            access.base = self.local_variable(ty, "indexable", Some(value));
            self.module.decorate(access.base, Decoration::NonWritable, &[]);
        } else {
            access.base = self.temporary(ty, "indexable", Precision::None);
            self.store_pointer(access.base, value, Memory::default());
        }
        access.is_value = false;
    }

    /// Writes `value` to `access`, which `node` gave. The types must match, but for a `bool` stored as a `uint`.
    pub(crate) fn store(&mut self, access: &mut Access, node: NodeId, mut value: Id) {
        self.spill(access);
        if self.has_dxc_layouts()
            && self.is_aggregate(self.indexed_type(access))
            && access.swizzle.is_none()
            && access.component.is_none()
        {
            value = self.relaid(value, self.indexed_type(access));
        } else if self.unit[node].ty.component() == Some(Scalar::Bool) {
            value = self.bool_to_stored(value, self.indexed_type(access));
        }
        let memory = access.memory.with(self.memory_of(node));
        self.index_single_component(access);
        let swizzle = access.swizzle.filter(|_| access.component.is_none());
        if let Some(swizzle) = swizzle.filter(|&swizzle| self.stores_by_component(access, swizzle)) {
            for (&component, position) in swizzle.as_slice().iter().zip(0..) {
                access.indices.push(self.uint(component.into()));
                let pointer = self.access_chain(access);
                access.indices.pop();
                self.mark_non_uniform(pointer, access.memory.flags);
                let part = self.extract(value, position);
                self.store_pointer(pointer, part, memory);
            }
            return;
        }
        let pointer = self.pointer(access);
        self.mark_non_uniform(pointer, access.memory.flags);
        if let Some(swizzle) = swizzle {
            let old = self.load_pointer(pointer, Memory { flags: Flags::empty(), ..memory });
            let mut operands = Operands::from_elem(Operand::Literal(0), 2 + usize::from(swizzle.len));
            operands[..2].copy_from_slice(&operands![old, value]);
            for (&component, position) in swizzle.as_slice().iter().zip(u32::from(swizzle.len)..) {
                operands[2 + usize::from(component)] = position.into();
            }
            value = self.op(Op::VectorShuffle, self.type_of(old), &operands);
        }
        self.store_pointer(pointer, value, memory);
    }

    /// Another invocation may be writing the components that a swizzle leaves out, and a mesh shader may not read its outputs.
    fn stores_by_component(&self, access: &Access, swizzle: Swizzle) -> bool {
        u32::from(swizzle.len) != self.part_count(self.indexed_type(access))
            || self.is_aggregate(self.indexed_type(access))
            || (self.unit.dialect.stage == Stage::Mesh
                && self.requests(Extension::EXT_mesh_shader)
                && self.storage_class_of(access.base) == StorageClass::Output)
    }

    /// Blocks hold a `bool` as a `uint`. Turns `value` into the type `ty`, if it came from one.
    fn stored_to_bool(&mut self, value: Id, ty: Type) -> Id {
        let stored = self.type_of(value);
        if self.module.op_of(self.scalar_type_of(stored)) != Op::TypeInt {
            return value;
        }
        let wanted = self.type_id(ty);
        let Some((element, size)) = self.unit.types.as_array(ty) else {
            let zero = self.splat_constant(glasswing_tree::Value::Uint(0), stored);
            return self.op(Op::INotEqual, wanted, &operands![value, zero]);
        };
        let convert = |index| {
            let part = self.extract(value, index);
            self.stored_to_bool(part, element)
        };
        let parts: Ids = (0..size.value().unwrap_or(1)).map(convert).collect();
        self.construct(wanted, &parts)
    }

    /// Turns a `bool` or a vector of them into a `uint` or a vector of them, if the place holds those.
    pub(crate) fn bool_to_stored(&mut self, value: Id, place: Id) -> Id {
        let (own, uint) = (self.type_of(value), self.scalar_type_of(place));
        if self.module.op_of(uint) != Op::TypeInt || self.scalar_type_of(own) == uint {
            return value;
        }
        let ty = self.with_component_type(own, uint);
        let [one, zero] = [1, 0].map(|bit| self.splat_constant(glasswing_tree::Value::Uint(bit), ty));
        self.op(Op::Select, ty, &operands![value, one, zero])
    }
}
