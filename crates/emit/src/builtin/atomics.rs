//! Atomic operations on memory, images and counters.

use glasswing_spirv::{Capability, Id, MemorySemantics, Op as S, Scope, operands};
use glasswing_tree::{Flags, Scalar, Update};

use super::Call;
use crate::Emitter;
use crate::builder::{Ids, ids};
use crate::memory::Address;

fn atomic_instruction(update: Update, scalar: Scalar) -> S {
    let by_type = |float, signed, unsigned| match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    };
    match update {
        Update::Add => by_type(S::AtomicFAddEXT, S::AtomicIAdd, S::AtomicIAdd),
        Update::Min => by_type(S::AtomicFMinEXT, S::AtomicSMin, S::AtomicUMin),
        Update::Max => by_type(S::AtomicFMaxEXT, S::AtomicSMax, S::AtomicUMax),
        Update::Subtract => S::AtomicISub,
        Update::And => S::AtomicAnd,
        Update::Or => S::AtomicOr,
        Update::Xor => S::AtomicXor,
        Update::Exchange => S::AtomicExchange,
        Update::CompSwap => S::AtomicCompareExchange,
        Update::Load => S::AtomicLoad,
        Update::Store => S::AtomicStore,
        Update::Increment => S::AtomicIIncrement,
        Update::Decrement => S::AtomicIDecrement,
    }
}

impl Emitter<'_> {
    pub(super) fn atomic(&mut self, call: Call<'_>, update: Update) -> Id {
        let Address { pointer, memory } = self.address(call.arguments[0]);
        let values = self.values(&call.arguments[1..]);
        self.update(update, pointer, memory.flags, &values)
    }

    pub(super) fn image_atomic(&mut self, call: Call<'_>, update: Update) -> Id {
        let sampler = self.sampler_argument(call);
        let Address { pointer: image, memory } = self.address(call.arguments[0]);
        let values = self.argument_values(&call.arguments[1..]);
        let (sample, rest) =
            if sampler.multisampled { (values[1], &values[2..]) } else { (self.uint(0), &values[1..]) };
        let texel = if update == Update::Store { self.scalar_type(sampler.scalar) } else { self.result_type(call) };
        let pointer = self.texel_pointer(texel, [image, values[0], sample]);
        self.mark_non_uniform(pointer, self.unit[call.arguments[0]].qualifiers.flags);
        self.update(update, pointer, memory.flags, rest)
    }

    /// `arguments` are the values, and then maybe a scope and each set of semantics in two halves.
    fn update(&mut self, update: Update, pointer: Id, flags: Flags, arguments: &[Id]) -> Id {
        let (values, scoped) = arguments.split_at(update.value_count().min(arguments.len()));
        let ty = self.pointee_type(pointer);
        let scalar = self.scalar_of(ty).unwrap_or(Scalar::Uint);
        self.require_atomic(update, scalar, !self.is_scalar_type(ty));

        let has_model = self.has_vulkan_memory_model();
        let is_volatile = has_model && flags.contains(Flags::VOLATILE);
        let default_scope = self.uint(Scope::of_device(has_model).0);
        let default_semantics = self.uint(if is_volatile { MemorySemantics::Volatile.0 } else { 0 });
        let mut operands = Ids::from_slice(&[pointer, scoped.first().copied().unwrap_or(default_scope)]);
        self.require_scope(operands[1]);
        for set in 0..if update == Update::CompSwap { 2 } else { 1 } {
            operands.push(match scoped.get(1 + 2 * set..3 + 2 * set) {
                Some(&[classes, semantics]) => self.joined_semantics(classes, semantics),
                _ => default_semantics,
            });
        }
        // The comparator comes first in the source, and last in the instruction.
        operands.extend(values.iter().rev().copied());

        let instruction = atomic_instruction(update, scalar);
        if update == Update::Store {
            self.effect(instruction, &ids(&operands));
            return Id::NONE;
        }
        let old = self.op_ids(instruction, ty, &operands);
        if update != Update::Decrement {
            return old;
        }
        let one = self.int(1);
        self.op(S::ISub, ty, &operands![old, one])
    }

    fn require_atomic(&mut self, update: Update, scalar: Scalar, is_vector: bool) {
        let by_width = |[half, single, double]: [Capability; 3]| match scalar {
            Scalar::Float16 => half,
            Scalar::Float => single,
            _ => double,
        };
        let capability = match update {
            _ if is_vector => Capability::AtomicFloat16VectorNV,
            _ if scalar.is_integer() && scalar.bits() == 64 => Capability::Int64Atomics,
            Update::Add if scalar.is_float() => by_width([
                Capability::AtomicFloat16AddEXT,
                Capability::AtomicFloat32AddEXT,
                Capability::AtomicFloat64AddEXT,
            ]),
            Update::Min | Update::Max if scalar.is_float() => by_width([
                Capability::AtomicFloat16MinMaxEXT,
                Capability::AtomicFloat32MinMaxEXT,
                Capability::AtomicFloat64MinMaxEXT,
            ]),
            _ => return,
        };
        self.require_with_extension(capability);
        if update == Update::Add && scalar.is_float() && !is_vector {
            self.extension("SPV_EXT_shader_atomic_float_add");
        }
    }
}
