//! Conversions between component types.

use glasswing_spirv::{Id, Op, operands};
use glasswing_tree::{Precision, Qualifiers, Scalar, ScalarClass, Value};

use crate::Emitter;

impl Emitter<'_> {
    /// Converts the components of `value` to those of `ty`, which has the same shape.
    pub(crate) fn convert(&mut self, mut value: Id, ty: Id, precision: Precision) -> Id {
        use ScalarClass::*;
        let own = self.type_of(value);
        let (Some(from), Some(to)) = (self.scalar_of(own), self.scalar_of(ty)) else { return value };
        if from == to {
            return value;
        }
        let op = match (from.class(), to.class()) {
            (Bool, _) => {
                let [zero, one] = [0, 1].map(|bit| self.splat_constant(Value::Int(bit), ty));
                let result = self.op(Op::Select, ty, &operands![value, one, zero]);
                return self.with_precision(result, precision);
            }
            (class, Bool) => {
                let zero = self.splat_constant(Value::Int(0), own);
                let result = self.op(
                    if class == Float { Op::FUnordNotEqual } else { Op::INotEqual },
                    ty,
                    &operands![value, zero],
                );
                return self.with_precision(result, precision);
            }
            (Float, Float) => Op::FConvert,
            (Float, Signed) => Op::ConvertFToS,
            (Float, Unsigned) => Op::ConvertFToU,
            (Signed, Float) => Op::ConvertSToF,
            (Unsigned, Float) => Op::ConvertUToF,
            (Signed, Signed) => Op::SConvert,
            (Unsigned, Unsigned) if self.specializing && !self.at_least(4) => {
                return self.resize_as_signed(value, ty, from, to);
            }
            (Unsigned, Unsigned) => Op::UConvert,
            // The width changes first, by the source's signedness.
            _ => {
                let same_sign = Scalar::all().find(|it| it.class() == from.class() && it.bits() == to.bits());
                let component = self.scalar_type(same_sign.unwrap_or(from));
                let resized = self.with_component_type(ty, component);
                value = self.convert(value, resized, Precision::None);
                Op::Bitcast
            }
        };
        if self.module.op_of(ty) == Op::TypeMatrix {
            return self.by_columns(op, ty, &[value], Qualifiers::TEMPORARY.with_precision(precision));
        }
        let result = if op == Op::Bitcast && self.specializing {
            // A specialization constant cannot be a bitcast, but a sum may have either signedness.
            let unsigned = Scalar::all().find(|it| it.is_unsigned() && it.bits() == to.bits());
            let component = self.scalar_type(unsigned.unwrap_or(to));
            let zeros = self.with_component_type(ty, component);
            let zero = self.splat_constant(Value::Int(0), zeros);
            self.op(Op::IAdd, ty, &operands![value, zero])
        } else {
            self.op(op, ty, &operands![value])
        };
        self.with_precision(result, precision)
    }

    /// Before SPIR-V 1.4, a specialization constant cannot be a `UConvert`. A mask undoes the extension of the sign.
    fn resize_as_signed(&mut self, value: Id, ty: Id, from: Scalar, to: Scalar) -> Id {
        let resized = self.op(Op::SConvert, ty, &operands![value]);
        if to.bits() < from.bits() {
            return resized;
        }
        let mask = self.splat_constant(Value::Uint((1 << from.bits()) - 1), ty);
        self.op(Op::BitwiseAnd, ty, &operands![resized, mask])
    }

    /// A `bool` or a vector of them, from that or from the `uint` that a block holds instead.
    pub(crate) fn uint_to_bool(&mut self, value: Id) -> Id {
        let bool = self.scalar_type(Scalar::Bool);
        let ty = self.with_component_type(self.type_of(value), bool);
        self.convert(value, ty, Precision::None)
    }
}
