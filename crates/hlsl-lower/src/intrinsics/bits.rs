//! The intrinsics that look at bits. Vulkan's instructions take only 32 of them.

use glasswing_base::Span;
use glasswing_tree::{NodeId, Op, Scalar, Type};

use super::{Built, Call};
use crate::Lowerer;
use crate::expression::Nodes;

impl Lowerer<'_> {
    /// `countbits`, `firstbithigh`, `firstbitlow` and `reversebits`.
    pub(super) fn on_bits(&mut self, call: Call<'_>, op: Op) -> Built {
        let ((arguments, ty), span) = (self.shaped_arguments(call)?, call.span);
        let scalar = ty.component()?;
        Some(match scalar.bits() {
            32 => self.each(op, &arguments, ty, span),
            16 => {
                let keeps_sign = op == Op::FindMSB && !scalar.is_unsigned();
                let value = self.unit.convert(arguments[0], if keeps_sign { Scalar::Int16 } else { Scalar::Uint16 });
                let value = self.unit.convert(value, if keeps_sign { Scalar::Int } else { Scalar::Uint });
                let result = self.each(op, &[value], self.ty(value), span);
                if op == Op::BitfieldReverse { self.with_number(Op::ShiftRight, result, 16.0) } else { result }
            }
            _ => self.on_long_bits(op, arguments[0], ty, span),
        })
    }

    fn on_long_bits(&mut self, op: Op, value: NodeId, ty: Type, span: Span) -> NodeId {
        let (mut steps, word) = (Nodes::new(), ty.with_component(Scalar::Uint));
        let mut value = self.save("@long", value, &mut steps);
        // A negative number counts its highest zero.
        if op == Op::FindMSB && ty.component() == Some(Scalar::Int64) {
            let sign = self.again(value);
            let sign = self.with_number(Op::ShiftRight, sign, 63.0);
            let magnitude = self.binary(Op::BitwiseXor, value, sign, span);
            value = self.save("@long", magnitude, &mut steps);
        }
        let [low, high] = [0.0, 32.0].map(|shift| {
            let value = self.again(value);
            let half = self.with_number(Op::ShiftRight, value, shift);
            let half = self.unit.convert(half, Scalar::Uint);
            self.each(op, &[half], word, span)
        });
        let result = match op {
            Op::BitCount => self.binary(Op::Add, low, high, span),
            Op::BitfieldReverse => {
                let [high, low] = [low, high].map(|half| self.unit.convert(half, Scalar::Uint64));
                let high = self.with_number(Op::ShiftLeft, high, 32.0);
                self.binary(Op::BitwiseOr, high, low, span)
            }
            // "None" is all ones: the greatest without a sign, and the least with one.
            _ => {
                let (pick, scalar) = if op == Op::FindLSB { (Op::Min, Scalar::Uint) } else { (Op::Max, Scalar::Int) };
                let halves =
                    [low, self.with_number(Op::BitwiseOr, high, 32.0)].map(|half| self.unit.convert(half, scalar));
                self.each(pick, &halves, ty.with_component(scalar), span)
            }
        };
        self.after(steps, result)
    }

    /// `AddUint64`: each pair of components is one number, with its low half first.
    pub(super) fn add_pairs(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        if !ty.rows().is_multiple_of(2) {
            return faulty!(self, NO_OVERLOAD, span, "`AddUint64` takes a `uint2` or a `uint4`");
        }
        let mut steps = Nodes::new();
        let first = self.save("@operand", arguments[0], &mut steps);
        let sum = self.binary(Op::Add, first, arguments[1], span);
        let sum = self.save("@sum", sum, &mut steps);
        let carry = |index: u32| {
            if index.is_multiple_of(2) {
                return self.number(0.0, Type::BOOL, span);
            }
            let [low, addend] = [sum, first].map(|vector| self.part_again(vector, index - 1));
            self.binary(Op::Less, low, addend, span)
        };
        let mut carries: Nodes = (0..ty.rows()).map(carry).collect();
        let carries = self.assemble(ty, &mut carries, span);
        let result = self.binary(Op::Add, sum, carries, span);
        self.after(steps, result)
    }

    /// `isnormal` looks at the exponent, as a comparison may take a denormal for zero.
    pub(super) fn is_normal(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        let (integer, fraction_bits, top_exponent) = match ty.component() {
            Some(Scalar::Float16) => (Scalar::Uint16, 10.0, 31.0),
            Some(Scalar::Double) => (Scalar::Uint64, 52.0, 2047.0),
            _ => (Scalar::Uint, 23.0, 255.0),
        };
        let bits = self.each(Op::FloatBitsToUint, arguments, ty.with_component(integer), span);
        let exponent = self.with_number(Op::ShiftRight, bits, fraction_bits);
        let raised = self.with_number(Op::Add, exponent, 1.0);
        let wrapped = self.with_number(Op::BitwiseAnd, raised, top_exponent);
        self.with_number(Op::Greater, wrapped, 1.0)
    }
}
