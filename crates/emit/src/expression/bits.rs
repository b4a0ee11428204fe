//! Bit operations on integers that are not 32 bits wide. Vulkan has some only with `maintenance9`, and `GLSL.std.450`
//! finds bits only in 32, so they are done in 32 bits.

use glasswing_spirv::{Glsl, Id, Op, operands};
use glasswing_tree::{Precision, Scalar, ScalarClass, Value};

use super::convert::with_class;
use crate::Emitter;
use crate::builder::Ids;

impl Emitter<'_> {
    /// The result of `op`, if it is a bit operation that the target lacks for the first operand's width.
    pub(crate) fn bits_in_words(&mut self, op: Op, ty: Id, operands: &[Id]) -> Option<Id> {
        if !(Op::BitFieldInsert..=Op::BitCount).contains(&op) || !self.unit.dialect.is_vulkan() {
            return None;
        }
        let scalar = self.scalar_of(self.type_of(operands[0]))?;
        let result = match (scalar.bits(), op) {
            (64, Op::BitCount) => self.count_in_halves(operands[0]),
            (64, Op::BitReverse) => self.reverse_in_halves(operands[0]),
            (32.., _) => return None,
            (bits, _) => {
                let mut operands = Ids::from_slice(operands);
                for operand in &mut operands[..if op == Op::BitFieldInsert { 2 } else { 1 }] {
                    *operand = self.recast(*operand, with_class(scalar, ScalarClass::Unsigned));
                    *operand = self.recast(*operand, Scalar::Uint);
                }
                let result = self.op_ids(op, self.type_of(operands[0]), &operands);
                if op == Op::BitReverse { self.shifted_right(result, 32 - bits) } else { result }
            }
        };
        Some(self.convert(result, ty, Precision::None))
    }

    /// The same for the instructions that find the lowest or the highest bit, whatever the target.
    pub(crate) fn find_bit_in_words(&mut self, instruction: Glsl, ty: Id, value: Id) -> Option<Id> {
        let scalar = self.scalar_of(self.type_of(value)).filter(|scalar| scalar.bits() != 32)?;
        let int = self.scalar_type(Scalar::Int);
        let positions = self.with_component_type(ty, int);
        let position = if scalar.bits() == 64 {
            self.find_bit_in_halves(instruction, positions, value)
        } else {
            let value = self.recast(value, with_class(Scalar::Int, scalar.class()));
            self.glsl(instruction, positions, &[value])
        };
        Some(self.convert(position, ty, Precision::None))
    }

    fn find_bit_in_halves(&mut self, instruction: Glsl, positions: Id, mut value: Id) -> Id {
        if instruction == Glsl::FindSMsb {
            // A negative number's highest 0 is its complement's highest 1.
            let ty = self.type_of(value);
            let last_bit = self.splat_constant(Value::Uint(63), ty);
            let signs = self.op(Op::ShiftRightArithmetic, ty, &operands![value, last_bit]);
            value = self.op(Op::BitwiseXor, ty, &operands![value, signs]);
        }
        // A half without the bit gives -1, which loses either comparison.
        let (find, better) = match instruction {
            Glsl::FindILsb => (Glsl::FindILsb, Glsl::UMin),
            _ => (Glsl::FindUMsb, Glsl::SMax),
        };
        let [low, high] = self.halves(value).map(|half| self.glsl(find, positions, &[half]));
        // This adds 32 to a position, and leaves -1 as it is.
        let word = self.splat_constant(Value::Int(32), positions);
        let high = self.op(Op::BitwiseOr, positions, &operands![high, word]);
        self.glsl(better, positions, &[low, high])
    }

    fn count_in_halves(&mut self, value: Id) -> Id {
        let [low, high] = self.halves(value).map(|half| self.op(Op::BitCount, self.type_of(half), &operands![half]));
        self.op(Op::IAdd, self.type_of(low), &operands![low, high])
    }

    fn reverse_in_halves(&mut self, value: Id) -> Id {
        let [high, low] = self.halves(value).map(|half| {
            let reversed = self.op(Op::BitReverse, self.type_of(half), &operands![half]);
            self.recast(reversed, Scalar::Uint64)
        });
        let ty = self.type_of(high);
        let word = self.splat_constant(Value::Uint(32), ty);
        let high = self.op(Op::ShiftLeftLogical, ty, &operands![high, word]);
        self.op(Op::BitwiseOr, ty, &operands![high, low])
    }

    /// The low and the high word of a 64-bit value.
    fn halves(&mut self, value: Id) -> [Id; 2] {
        let high = self.shifted_right(value, 32);
        [value, high].map(|half| self.recast(half, Scalar::Uint))
    }

    fn recast(&mut self, value: Id, scalar: Scalar) -> Id {
        let component = self.scalar_type(scalar);
        let ty = self.with_component_type(self.type_of(value), component);
        self.convert(value, ty, Precision::None)
    }

    fn shifted_right(&mut self, value: Id, bits: u32) -> Id {
        let ty = self.type_of(value);
        let bits = self.splat_constant(Value::Uint(bits.into()), ty);
        self.op(Op::ShiftRightLogical, ty, &operands![value, bits])
    }
}
