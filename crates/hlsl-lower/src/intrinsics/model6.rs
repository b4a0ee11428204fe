//! The later intrinsics of shader model 6, and those of the namespace `vk`.

use glasswing_base::Span;
use glasswing_lang::Stage;
use glasswing_spirv::{Capability, MemorySemantics, Scope};
use glasswing_tree::{BuiltIn, NodeId, Op, Scalar, Type};

use super::{Built, Call};
use crate::Lowerer;
use crate::expression::Nodes;

const UINT4: Type = Type::vector(Scalar::Uint, 4);

impl Lowerer<'_> {
    pub(super) fn dot_of_halves(&mut self, call: Call<'_>) -> Built {
        let (&[a, b, sum], ty) = (call.arguments, Type::vector(Scalar::Float, 2)) else { return None };
        let (factors, sum) = ([self.fitted(a, ty)?, self.fitted(b, ty)?], self.fitted(sum, Type::FLOAT)?);
        let product = self.dot(&factors, ty, call.span);
        Some(self.binary(Op::Add, product, sum, call.span))
    }

    pub(super) fn dot_of_bytes(&mut self, call: Call<'_>, scalar: Scalar) -> Built {
        let (&[a, b, sum], span) = (call.arguments, call.span) else { return None };
        let product = if self.rules.has_dxc_instructions
            && (self.at_least(6) || self.allows_extension("SPV_KHR_integer_dot_product"))
        {
            self.packed_dot([a, b], scalar, span)?
        } else {
            let factors = [self.bytes_of(a, scalar, span)?, self.bytes_of(b, scalar, span)?];
            self.dot(&factors, Type::vector(scalar, 4), span)
        };
        let sum = self.fitted(sum, Type::scalar(scalar))?;
        Some(self.binary(Op::Add, product, sum, span))
    }

    fn packed_dot(&mut self, [a, b]: [NodeId; 2], scalar: Scalar, span: Span) -> Built {
        [Capability::DotProduct, Capability::DotProductInput4x8BitPacked]
            .into_iter()
            .for_each(|needed| self.require_capability(needed));
        if !self.at_least(6) {
            self.require_extension("SPV_KHR_integer_dot_product");
        }
        let operands = [self.fitted(a, Type::UINT)?, self.fitted(b, Type::UINT)?, self.literal_operand(0, span)];
        let op = if scalar.is_unsigned() { glasswing_spirv::Op::UDot } else { glasswing_spirv::Op::SDot };
        Some(self.instruction(op, &operands, Type::scalar(scalar), span))
    }

    fn four_counts(&mut self, counts: [i64; 4], span: Span) -> NodeId {
        self.unit.add_constant(&counts.map(|it| glasswing_tree::Value::Uint(it as u64)), UINT4, span)
    }

    /// The four bytes of a word, lowest first, extended to `scalar`.
    fn bytes_of(&mut self, word: NodeId, scalar: Scalar, span: Span) -> Built {
        let wide = if scalar.is_unsigned() { Scalar::Uint } else { Scalar::Int };
        let (word, counts) = (self.fitted(word, Type::vector(wide, 4))?, self.four_counts([24, 16, 8, 0], span));
        let (raised, counts) = (self.binary(Op::ShiftLeft, word, counts, span), self.four_counts([24; 4], span));
        let bytes = self.binary(Op::ShiftRight, raised, counts, span);
        Some(self.unit.convert(bytes, scalar))
    }

    pub(super) fn unpack_bytes(&mut self, call: Call<'_>, scalar: Scalar) -> Built {
        let &[word] = call.arguments else { return None };
        self.bytes_of(word, scalar, call.span)
    }

    pub(super) fn pack_bytes(&mut self, call: Call<'_>, range: Option<[f64; 2]>) -> Built {
        let (&[values], span, ty) = (call.arguments, call.span, Type::vector(Scalar::Int, 4)) else { return None };
        let mut values = self.fitted(values, ty)?;
        if let Some([low, high]) = range.map(|range| range.map(|it| self.number(it, ty, span))) {
            values = self.built_in(Op::Clamp, &[values, low, high], ty, span);
        }
        let mask = self.four_counts([0xff; 4], span);
        let bytes = self.binary(Op::BitwiseAnd, values, mask, span);
        let weights = self.four_counts([1, 1 << 8, 1 << 16, 1 << 24], span);
        Some(self.dot(&[bytes, weights], UINT4, span))
    }

    pub(super) fn is_helper_lane(&mut self, call: Call<'_>) -> Built {
        let is_pixel = self.stage() == Stage::Fragment;
        call.arguments.is_empty().then(|| match is_pixel {
            true if self.at_least(6) && self.rules.has_dxc_instructions => {
                self.read_built_in("", BuiltIn::HelperInvocation, Type::BOOL, call.span)
            }
            true => self.operation(Op::HelperInvocationEXT, &[], Type::BOOL, call.span),
            false => self.number(0.0, Type::BOOL, call.span),
        })
    }

    /// The lanes that agree in every component.
    pub(super) fn wave_match(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        if !ty.is_matrix() {
            return self.operation(Op::SubgroupPartitionNV, arguments, UINT4, span);
        }
        let mut steps = Nodes::new();
        let (matrix, mut lanes) =
            (self.held("@matrix", arguments[0], &mut steps), self.number(u32::MAX.into(), UINT4, span));
        for index in 0..ty.columns() {
            let row = self.part_again(matrix, index);
            let agreeing = self.operation(Op::SubgroupPartitionNV, &[row], UINT4, span);
            lanes = self.binary(Op::BitwiseAnd, lanes, agreeing, span);
        }
        self.after(steps, lanes)
    }

    /// `msad4`: the sums of differences between the bytes of a reference and four windows of a source. Zeros do not count.
    pub(super) fn masked_differences(&mut self, arguments: &[NodeId], _: Type, span: Span) -> NodeId {
        let (mut steps, ty) = (Nodes::new(), Type::vector(Scalar::Int, 4));
        let [reference, source, mut sums] = [0, 1, 2].map(|index| self.save("@operand", arguments[index], &mut steps));
        for byte in 0..4 {
            let byte_of = |this: &mut Self, word, index: u32| {
                let shifted = this.with_number(Op::ShiftRight, word, (8 * index).into());
                this.with_number(Op::BitwiseAnd, shifted, 255.0)
            };
            let window = |index: u32| {
                let word = self.part_again(source, index / 4);
                byte_of(self, word, index % 4)
            };
            let mut window: Nodes = (byte..byte + 4).map(window).collect();
            let [wanted, mask] = [(); 2].map(|()| {
                let word = self.again(reference);
                byte_of(self, word, byte)
            });
            let window = self.assemble(UINT4, &mut window, span);
            let difference = self.binary(Op::Subtract, window, wanted, span);
            let difference = self.coerce(difference, ty);
            let (distance, counts) =
                (self.built_in(Op::Abs, &[difference], ty, span), self.with_number(Op::NotEqual, mask, 0.0));
            let counts = self.coerce(counts, Type::INT);
            let term = self.binary(Op::Multiply, distance, counts, span);
            sums = self.binary(Op::Add, sums, term, span);
        }
        self.after(steps, sums)
    }

    pub(super) fn multi_prefix_count(&mut self, arguments: &[NodeId], _: Type, span: Span) -> NodeId {
        let bit = self.unit.convert(arguments[0], Scalar::Uint);
        self.built_in(Op::SubgroupPartitionedExclusiveAddNV, &[bit, arguments[1]], Type::UINT, span)
    }

    /// `Barrier(memory, semantics)`. Both are flags.
    pub(super) fn barrier(&mut self, call: Call<'_>) -> Built {
        const UAV_MEMORY: i64 = 1;
        const GROUP_SHARED_MEMORY: i64 = 2;
        const GROUP_SYNC: i64 = 1;
        const DEVICE_SCOPE: i64 = 4;
        let (memory, flags) = (self.unit.constant_int(call.arguments[0])?, self.unit.constant_int(call.arguments[1])?);
        let kinds = [
            (UAV_MEMORY, MemorySemantics::UniformMemory.0 | MemorySemantics::ImageMemory.0),
            (GROUP_SHARED_MEMORY, MemorySemantics::WorkgroupMemory.0),
        ];
        let kinds: u32 = kinds.iter().filter(|kind| memory & kind.0 != 0).map(|kind| kind.1).sum();
        let semantics = if kinds == 0 { 0 } else { kinds | MemorySemantics::AcquireRelease.0 };
        let device = Scope::of_device(self.options.vulkan_memory_model);
        let scope = if flags & DEVICE_SCOPE == 0 { Scope::Workgroup } else { device };
        let operands =
            [Scope::Workgroup.0, scope.0, semantics].map(|operand| self.number(operand.into(), Type::UINT, call.span));
        Some(match flags & GROUP_SYNC {
            0 if kinds == 0 => self.statements(&[], call.span),
            0 => self.instruction(glasswing_spirv::Op::MemoryBarrier, &operands[1..], Type::VOID, call.span),
            _ => self.instruction(glasswing_spirv::Op::ControlBarrier, &operands, Type::VOID, call.span),
        })
    }

    pub(super) fn read_clock(&mut self, call: Call<'_>) -> Built {
        let op = match *call.arguments {
            [scope] if self.unit.constant_int(scope) == Some(1) => Op::ClockRealtime,
            [scope] if self.unit.constant_int(scope) == Some(3) => Op::Clock,
            _ => return None,
        };
        Some(self.operation(op, &[], Type::scalar(Scalar::Uint64), call.span))
    }
}
