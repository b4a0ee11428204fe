//! Functions that compute a value from scalars, vectors and matrices.

use glasswing_spirv::{AmdTrinary, Capability, Decoration, Glsl, Id, Op as S, PackedVectorFormat, operands};
use glasswing_tree::{ModeFlags, NodeKind, Op, Scalar, ScalarClass};

use super::Call;
use crate::Emitter;
use crate::builder::ids;

impl Emitter<'_> {
    pub(super) fn standard_function(&mut self, call: Call<'_>, instruction: Glsl) -> Id {
        let values = self.values(call.arguments);
        self.finish_standard(call, instruction, &values)
    }

    fn finish_standard(&mut self, call: Call<'_>, instruction: Glsl, values: &[Id]) -> Id {
        let ty = self.result_type(call);
        let result = self.glsl(instruction, ty, values);
        self.decorated(result, self.call_qualifiers(call))
    }

    pub(super) fn typed_function(&mut self, call: Call<'_>, [float, signed, unsigned]: [Glsl; 3]) -> Id {
        let heeds_nan = self.options.nan_clamp || self.unit.modes.has(ModeFlags::NAN_AWARE_MINMAX);
        let instruction = match (self.argument_scalar(call, 0).class(), float) {
            (ScalarClass::Signed, _) => signed,
            (ScalarClass::Unsigned, _) => unsigned,
            (_, Glsl::FMin) if heeds_nan => Glsl::NMin,
            (_, Glsl::FMax) if heeds_nan => Glsl::NMax,
            (_, Glsl::FClamp) if heeds_nan => Glsl::NClamp,
            _ => float,
        };
        let mut values = self.values(call.arguments);
        if let Some(vector) = values.iter().copied().find(|&value| !self.is_scalar_type(self.type_of(value))) {
            let precision = self.call_qualifiers(call).precision;
            values.iter_mut().for_each(|value| *value = self.splat_like(*value, vector, precision));
        }
        self.finish_standard(call, instruction, &values)
    }

    pub(super) fn operator_function(&mut self, call: Call<'_>, op: Op) -> Id {
        let (values, ty) = (self.values(call.arguments), self.result_type(call));
        self.binary(op, ty, self.argument_type(call, 0), [values[0], values[1]], self.call_qualifiers(call))
    }

    pub(super) fn arc_tangent(&mut self, call: Call<'_>) -> Id {
        self.standard_function(call, if call.arguments.len() == 2 { Glsl::Atan2 } else { Glsl::Atan })
    }

    pub(super) fn mix(&mut self, call: Call<'_>) -> Id {
        if self.argument_scalar(call, 2) != Scalar::Bool {
            return self.typed_function(call, [Glsl::FMix; 3]);
        }
        let values = self.values(call.arguments);
        self.finish(call, S::Select, &[values[2], values[1], values[0]])
    }

    pub(super) fn dot(&mut self, call: Call<'_>) -> Id {
        let ty = self.argument_type(call, 0);
        if ty.is_numeric() && ty.rows() == 1 && self.argument_scalar(call, 0) == Scalar::BFloat16 {
            // A bfloat16 has no `OpFMul`. A float holds the product exactly, so it is rounded only once.
            let (values, result) = (self.values(call.arguments), self.result_type(call));
            let float = self.scalar_type(Scalar::Float);
            let factors = [values[0], values[1]].map(|value| self.op_ids(S::FConvert, float, &[value]));
            let product = self.op_ids(S::FMul, float, &factors);
            return self.op_ids(S::FConvert, result, &[product]);
        }
        if ty.is_numeric() && ty.rows() == 1 {
            return self.operator_function(call, Op::Multiply);
        }
        if ty.is_vector() && self.argument_scalar(call, 0).is_integer() {
            // HLSL's `dot` takes integers, and `OpDot` does not.
            let (values, result) = (self.values(call.arguments), self.result_type(call));
            let products = self.op_ids(S::IMul, self.type_of(values[0]), &values);
            let mut sum = self.extract(products, 0);
            for index in 1..ty.rows() {
                let term = self.extract(products, index);
                sum = self.op_ids(S::IAdd, result, &[sum, term]);
            }
            return sum;
        }
        if self.argument_scalar(call, 0) == Scalar::BFloat16 {
            self.require_with_extension(Capability::BFloat16DotProductKHR);
        }
        self.core_function(call, S::Dot)
    }

    pub(super) fn derivative(&mut self, call: Call<'_>, instruction: S) -> Id {
        if self.argument_scalar(call, 0) == Scalar::Float16 {
            self.extension("SPV_AMD_gpu_shader_half_float");
        }
        self.core_function(call, instruction)
    }

    pub(super) fn trinary(&mut self, call: Call<'_>, float: AmdTrinary) -> Id {
        let scalar = self.argument_scalar(call, 0);
        let step = u32::from(scalar.is_integer()) + u32::from(scalar.is_signed());
        self.vendor_function(call, "SPV_AMD_shader_trinary_minmax", float.0 + step)
    }

    /// `modf` and `frexp`.
    pub(super) fn split_float(&mut self, call: Call<'_>) -> Id {
        let (value, output) = (self.value(call.arguments[0]), self.output(call.arguments[1]));
        if self.argument_scalar(call, 1) == Scalar::Int16 {
            self.extension("SPV_AMD_gpu_shader_int16");
        }
        let members = [self.type_of(value), self.type_id(self.argument_type(call, 1))];
        let ty = self.result_struct_type(&members);
        let pair = self.glsl(if call.op == Op::Modf { Glsl::ModfStruct } else { Glsl::FrexpStruct }, ty, &[value]);
        let result = self.split_pair(pair, output);
        self.decorated(result, self.call_qualifiers(call))
    }

    /// A sum with its carry, or the two halves of a product.
    pub(super) fn two_results(&mut self, call: Call<'_>, instruction: S) -> Id {
        let (values, high) = (self.values(&call.arguments[..2]), self.output(call.arguments[2]));
        let low = call.arguments.get(3).map(|&node| self.output(node));
        let ty = self.result_struct_type(&[self.type_of(values[0]); 2]);
        let pair = self.op_ids(instruction, ty, &values);
        let Some(low) = low else {
            let result = self.split_pair(pair, high);
            return self.decorated(result, self.call_qualifiers(call));
        };
        for (index, output) in [(0, &low), (1, &high)] {
            let half = self.extract(pair, index);
            self.write(output, half);
        }
        self.close(high);
        self.close(low);
        Id::NONE
    }

    pub(super) fn integer_dot(&mut self, call: Call<'_>) -> Id {
        let (mut values, operand) = (self.values(call.arguments), self.argument_type(call, 0));
        let signs = [0, 1].map(|index| self.argument_scalar(call, index).is_signed());
        let [plain, saturating] = match signs {
            [true, true] => [S::SDot, S::SDotAccSat],
            [false, false] => [S::UDot, S::UDotAccSat],
            _ => [S::SUDot, S::SUDotAccSat],
        };
        if signs == [false, true] {
            values.swap(0, 1);
        }
        let mut operands = ids(&values);
        self.require(Capability::DotProduct, "SPV_KHR_integer_dot_product");
        if operand.is_scalar() {
            operands.extend(operands![PackedVectorFormat::PackedVectorFormat4x8Bit]);
            self.capability(Capability::DotProductInput4x8BitPacked);
        } else if operand.rows() == 4 && self.argument_scalar(call, 0).bits() == 8 {
            self.capability(Capability::DotProductInput4x8Bit);
        } else {
            self.capability(Capability::DotProductInputAll);
        }
        let ty = self.result_type(call);
        let result = self.op(if values.len() == 3 { saturating } else { plain }, ty, &operands);
        self.decorated(result, self.call_qualifiers(call))
    }

    pub(super) fn saturated_convert(&mut self, call: Call<'_>) -> Id {
        let (output, value) = (self.output(call.arguments[0]), self.value(call.arguments[1]));
        let instruction = match self.argument_scalar(call, 1).class() {
            ScalarClass::Signed => S::ConvertSToF,
            ScalarClass::Unsigned => S::ConvertUToF,
            _ => S::FConvert,
        };
        let ty = self.type_id(self.argument_type(call, 0));
        self.require_change_of_use(self.type_of(value), ty);
        let result = self.op_ids(instruction, ty, &[value]);
        self.module.decorate(result, Decoration::SaturatedToLargestFloat8NormalConversionEXT, &[]);
        self.deliver(output, result);
        result
    }

    /// The instruction needs a pointer, so a swizzle of the input is applied to the result.
    pub(super) fn interpolate(&mut self, call: Call<'_>, vendor_set: Option<&str>, instruction: u32) -> Id {
        let mut access = self.access(call.arguments[0]);
        let is_swizzle = matches!(self.unit[call.arguments[0]].kind, NodeKind::Swizzle { .. });
        let swizzle = access.swizzle.take_if(|_| is_swizzle);
        let (pointer, mut values) =
            (self.address_of(access, call.arguments[0]).pointer, self.values(&call.arguments[1..]));
        values.insert(0, pointer);
        if self.argument_scalar(call, 0) == Scalar::Float16 {
            self.extension("SPV_AMD_gpu_shader_half_float");
        }
        let set = if let Some(name) = vendor_set { self.module.import(name) } else { self.glsl_set() };
        let result = self.extended(set, instruction, self.pointee_type(pointer), &values);
        let qualifiers = self.call_qualifiers(call);
        self.decorated(result, qualifiers);
        swizzle.map_or(result, |swizzle| self.shuffle(result, swizzle.as_slice(), qualifiers.precision))
    }
}
