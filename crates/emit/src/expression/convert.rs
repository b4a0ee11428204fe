//! Conversions between component types.

use glasswing_spirv::{Id, Op, operands};
use glasswing_tree::{Precision, Qualifiers, Scalar, ScalarClass, Value};

use crate::Emitter;
use crate::builder::Ids;

/// The type of that class which is as wide as `scalar`.
pub(super) fn with_class(scalar: Scalar, class: ScalarClass) -> Scalar {
    Scalar::all().find(|it| it.class() == class && it.bits() == scalar.bits()).unwrap_or(scalar)
}

impl Emitter<'_> {
    /// Converts the components of `value` to those of `ty`, which has the same shape.
    pub(crate) fn convert(&mut self, mut value: Id, ty: Id, precision: Precision) -> Id {
        use ScalarClass::*;
        let own = self.type_of(value);
        let (Some(from), Some(to)) = (self.scalar_of(own), self.scalar_of(ty)) else { return value };
        if from == to {
            return value;
        }
        self.require_change_of_use(own, ty);
        if self.module.op_of(ty) == Op::TypeMatrix && !(from.is_float() && to.is_float()) {
            let (count, column_type) = (self.part_count(ty), self.part_type(ty, 0));
            let column = |index| {
                let column = self.extract(value, index);
                self.convert(column, column_type, precision)
            };
            let columns: Ids = (0..count).map(column).collect();
            return self.construct(ty, &columns);
        }
        let op = match (from.class(), to.class()) {
            (Bool, _) => {
                let [zero, one] = [0, 1].map(|bit| self.splat_constant(Value::Int(bit), ty));
                let result = self.op(Op::Select, ty, &operands![value, one, zero]);
                return self.with_precision(result, precision);
            }
            (class, Bool) => {
                let zero =
                    if class == Float { self.splat_constant(Value::Int(0), own) } else { self.unsigned_zero(own) };
                let result = self.op(
                    if class == Float { Op::FUnordNotEqual } else { Op::INotEqual },
                    ty,
                    &operands![value, zero],
                );
                return self.with_precision(result, precision);
            }
            (Float, Float) => Op::FConvert,
            // Vulkan converts the microscaling types only to other floats.
            (Float, Signed | Unsigned) if from.is_microscaling() => {
                let float = self.scalar_type(Scalar::Float);
                let wide = self.with_component_type(ty, float);
                let wide = self.convert(value, wide, Precision::None);
                return self.convert(wide, ty, precision);
            }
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
                let component = self.scalar_type(with_class(to, from.class()));
                let resized = self.with_component_type(ty, component);
                value = self.convert(value, resized, Precision::None);
                if self.type_of(value) != resized && self.is_cooperative_matrix_type(ty) {
                    value = self.op(Op::CooperativeMatrixConvertNV, resized, &operands![value]);
                }
                Op::Bitcast
            }
        };
        if self.module.op_of(ty) == Op::TypeMatrix {
            return self.by_columns(op, ty, &[value], Qualifiers::TEMPORARY.with_precision(precision));
        }
        if op == Op::Bitcast && self.specializing {
            // A specialization constant cannot be a bitcast, but a sum may have either signedness.
            let zero = self.unsigned_zero(ty);
            return self.op(Op::IAdd, ty, &operands![value, zero]);
        }
        let result = self.op(op, ty, &operands![value]);
        self.with_precision(result, precision)
    }

    /// A zero with the shape and the width of the integer type `ty`.
    fn unsigned_zero(&mut self, ty: Id) -> Id {
        let component = self.scalar_type(with_class(self.scalar_of(ty).unwrap_or(Scalar::Uint), ScalarClass::Unsigned));
        let ty = self.with_component_type(ty, component);
        self.splat_constant(Value::Int(0), ty)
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
