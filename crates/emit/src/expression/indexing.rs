//! The steps of an access chain: members, indices and swizzles; and the length of a run-time array.

use glasswing_spirv::{Capability, Id, Op, operands};
use glasswing_tree::{
    Dim, Family, Flags, ModeFlags, NodeId, NodeKind, Precision, SamplerKind, Scalar, Size, Storage, Swizzle, Type,
};

use crate::Emitter;
use crate::access::Access;
use crate::memory::Memory;

impl Emitter<'_> {
    /// The access that a step starts from, with what `base` says of its memory.
    #[inline(always)]
    fn step_from(&mut self, base: NodeId) -> Access {
        let mut access = self.access(base);
        let memory = self.memory_of(base);
        // Only an index makes a pointer non-uniform.
        access.memory = access.memory.with(Memory { flags: memory.flags - Flags::NON_UNIFORM, ..memory });
        access
    }

    /// The structure or block `base`, or the block that it refers to.
    fn owner(&mut self, base: NodeId) -> Access {
        let Some(alignment) = self.referent_alignment(self.unit[base].ty) else {
            let mut access = self.step_from(base);
            if access.heap.is_some() {
                self.enter_buffer(&mut access, base);
            }
            return access;
        };
        let mut access = Access::of_pointer(self.value(base));
        access.memory = Memory { alignment, ..self.memory_of(base) };
        access.memory.flags -= Flags::NON_UNIFORM;
        access
    }

    /// The block that a logical pointer or a reference points to.
    pub(super) fn dereference(&mut self, pointer: NodeId) -> Access {
        let mut access = Access::of_pointer(self.value(pointer));
        access.memory.alignment = self.referent_alignment(self.unit[pointer].ty).unwrap_or(0);
        access
    }

    pub(super) fn member(&mut self, base: NodeId, mut index: u32) -> Access {
        let (types, ty) = (&self.unit.types, self.unit[base].ty);
        let mut access = self.owner(base);
        if let Some(definition) = types.as_struct(ty) {
            let built_in = definition.members[index as usize].qualifiers.built_in;
            built_in.filter(|built_in| built_in.needs_only_if_used()).inspect(|&it| self.require_built_in(it));
            index = self.member_index(definition, index);
        }
        access.indices.push(self.int(index as i32));
        access
    }

    pub(super) fn swizzle(&mut self, base: NodeId, components: Swizzle) -> Access {
        let mut access = self.step_from(base);
        match self.unit[base].ty.rows() {
            1 => {}
            rows if access.swizzle.is_none() => access.push_swizzle(components, rows),
            _ => access.push_swizzle(components, self.part_count(self.indexed_type(&access))),
        }
        access
    }

    pub(super) fn index(&mut self, base: NodeId, index: NodeId) -> Access {
        let ty = self.unit[base].ty;
        let constant = self.unit.constant_int(index);
        if let (Some(component), true) = (constant, ty.is_vector() || ty.is_scalar()) {
            return self.swizzle(base, Swizzle { indices: [component as u8 & 3; 4], len: 1 });
        }
        let mut access = self.step_from(base);
        if let Some(position) = constant {
            access.indices.push(self.constant_index(position));
            return access;
        }
        let position = self.computed_index(index);
        let flags = self.unit[index].qualifiers.flags;
        self.require_indexing(base, flags.contains(Flags::NON_UNIFORM));
        access.memory.flags |= (flags | self.unit[base].qualifiers.flags) & Flags::NON_UNIFORM;
        if !ty.is_vector() {
            access.indices.push(position);
        } else if ty.rows() > 1 {
            access.component = position;
        }
        access
    }

    fn constant_index(&mut self, position: i64) -> Id {
        match i32::try_from(position) {
            Ok(position) => self.int(position),
            Err(_) => self.scalar_constant(glasswing_tree::Value::Int(position), Scalar::Int64),
        }
    }

    /// SPIR-V reads every index as signed, so an unsigned one that may have its top bit set is widened.
    fn computed_index(&mut self, index: NodeId) -> Id {
        let value = self.value(index);
        let wider = match self.unit[index].ty.component() {
            Some(Scalar::Uint8 | Scalar::Uint16) => Scalar::Uint,
            Some(Scalar::Uint) if self.unit.modes.has(ModeFlags::PROMOTE_UINT32_INDICES) => Scalar::Uint64,
            _ => return value,
        };
        let ty = self.scalar_type(wider);
        self.convert(value, ty, Precision::None)
    }

    /// Declares what indexing an array of resources needs.
    fn require_indexing(&mut self, array: NodeId, is_non_uniform: bool) {
        use Capability as C;
        let (types, node) = (&self.unit.types, &self.unit[array]);
        let inner = types.innermost(node.ty);
        let (dynamic, non_uniform) = match inner.as_sampler().map(|sampler| (sampler.kind, sampler.dim)) {
            Some((SamplerKind::Subpass, _)) => {
                (Some(C::InputAttachmentArrayDynamicIndexing), C::InputAttachmentArrayNonUniformIndexing)
            }
            Some((SamplerKind::Image, Dim::Buffer)) => {
                (Some(C::StorageTexelBufferArrayDynamicIndexing), C::StorageTexelBufferArrayNonUniformIndexing)
            }
            Some((SamplerKind::Pure, _)) => return,
            Some((_, Dim::Buffer)) => {
                (Some(C::UniformTexelBufferArrayDynamicIndexing), C::UniformTexelBufferArrayNonUniformIndexing)
            }
            Some((SamplerKind::Image, _)) => (None, C::StorageImageArrayNonUniformIndexing),
            Some(_) => (None, C::SampledImageArrayNonUniformIndexing),
            None if !types.is_block(inner) => return,
            None if node.qualifiers.storage == Storage::Buffer => (None, C::StorageBufferArrayNonUniformIndexing),
            None if node.qualifiers.storage == Storage::Uniform => (None, C::UniformBufferArrayNonUniformIndexing),
            None => return,
        };
        if let Some(capability) = if is_non_uniform { Some(non_uniform) } else { dynamic } {
            self.require_descriptor_indexing(capability);
        }
    }

    /// `.length()`, where it is not a constant.
    pub(super) fn array_length(&mut self, id: NodeId, operand: NodeId) -> Id {
        let (ty, result) = (self.unit[operand].ty, self.unit[id].ty);
        let is_wide = result.component().is_some_and(|scalar| scalar.bits() == 64);
        let unsigned = self.type_id(if is_wide { Type::scalar(Scalar::Uint64) } else { Type::UINT });
        let length = match (self.unit.types.as_parametric(ty), self.unit[operand].kind) {
            (Some(parametric), _) => {
                let op = match parametric.family {
                    Family::CooperativeMatrix => Op::CooperativeMatrixLengthKHR,
                    Family::CooperativeMatrixNv => Op::CooperativeMatrixLengthNV,
                    _ => Op::Nop,
                };
                let matrix = self.type_id(ty);
                self.specializing |= op == Op::CooperativeMatrixLengthNV;
                if let (Op::TypeVector, Size::Fixed(size)) = (self.module.op_of(matrix), parametric.parameters[0]) {
                    let (size, ty) = (self.int(size as i32), self.type_id(result));
                    return self.op(Op::Bitcast, ty, &operands![size]);
                }
                if op == Op::Nop {
                    self.size_id(parametric.parameters[0])
                } else {
                    self.op(op, unsigned, &operands![matrix])
                }
            }
            (None, NodeKind::Member { base, index }) => {
                let mut block = self.owner(base);
                let pointer = self.pointer(&mut block);
                self.mark_non_uniform(pointer, block.memory.flags);
                self.op(Op::ArrayLength, unsigned, &operands![pointer, index])
            }
            _ => return self.unsupported(self.unit[id].span, "the length of a run-time array outside a block"),
        };
        let ty = self.type_id(result);
        if self.specializing && self.module.op_of(length) == Op::SpecConstantOp && result == Type::INT {
            let zero = self.int(0);
            return self.op(Op::IAdd, ty, &operands![length, zero]);
        }
        self.convert(length, ty, Precision::None)
    }
}
