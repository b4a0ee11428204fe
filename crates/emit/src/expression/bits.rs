//! Bit operations on integers that are not 32 bits wide. Vulkan has those only with `maintenance9`, so they are
//! done in 32 bits.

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

    /// The same for `GLSL.std.450`, which finds the highest bit only in 32 bits, whatever the target.
    pub(crate) fn highest_bit_in_words(&mut self, instruction: Glsl, ty: Id, value: Id) -> Option<Id> {
        let scalar = self.scalar_of(self.type_of(value)).filter(|scalar| scalar.bits() < 32)?;
        let value = self.recast(value, with_class(Scalar::Int, scalar.class()));
        let int = self.scalar_type(Scalar::Int);
        let positions = self.with_component_type(ty, int);
        let position = self.glsl(instruction, positions, &[value]);
        Some(self.convert(position, ty, Precision::None))
    }

    fn count_in_halves(&mut self, value: Id) -> Id {
        let high = self.shifted_right(value, 32);
        let [low, high] = [value, high].map(|half| {
            let half = self.recast(half, Scalar::Uint);
            self.op(Op::BitCount, self.type_of(half), &operands![half])
        });
        self.op(Op::IAdd, self.type_of(low), &operands![low, high])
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
