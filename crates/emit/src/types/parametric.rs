//! Types with parameters: cooperative matrices and vectors, long vectors, tensors, and `spirv_type`.

use glasswing_spirv::{Capability, Id, Op, Operand, encode_string};
use glasswing_tree::{Family, Parametric, Scalar, Size, SpirvType, SpirvTypeOperand, Value};

use super::Setting;
use crate::Emitter;
use crate::builder::Operands;

/// Each family's instruction, and what it needs.
fn declaration(family: Family) -> (Op, Capability, &'static str) {
    match family {
        Family::CooperativeMatrixNv => {
            (Op::TypeCooperativeMatrixNV, Capability::CooperativeMatrixNV, "SPV_NV_cooperative_matrix")
        }
        Family::CooperativeMatrix => {
            (Op::TypeCooperativeMatrixKHR, Capability::CooperativeMatrixKHR, "SPV_KHR_cooperative_matrix")
        }
        Family::CooperativeVector => {
            (Op::TypeVectorIdEXT, Capability::CooperativeVectorNV, "SPV_NV_cooperative_vector")
        }
        Family::LongVector => (Op::TypeVectorIdEXT, Capability::LongVectorEXT, "SPV_EXT_long_vector"),
        Family::Tensor => (Op::TypeTensorARM, Capability::TensorsARM, "SPV_ARM_tensors"),
        Family::TensorLayout => (Op::TypeTensorLayoutNV, Capability::TensorAddressingNV, "SPV_NV_tensor_addressing"),
        Family::TensorView => (Op::TypeTensorViewNV, Capability::TensorAddressingNV, "SPV_NV_tensor_addressing"),
    }
}

impl Emitter<'_> {
    pub(super) fn parametric_type(&mut self, parametric: &Parametric, setting: Setting) -> Id {
        // A matrix that spans the work group must come after the constants that give the group's size.
        if self.at_least(6) && self.unit.modes.local_size_ids != [None; 3] {
            self.work_group_sizes();
        }
        let (op, capability, extension) = declaration(parametric.family);
        self.require(capability, extension);
        self.check_parameters(parametric);
        let mut operands = Operands::new();
        let mut parameters = &parametric.parameters[..];

        if !matches!(parametric.family, Family::TensorLayout | Family::TensorView) {
            let component = self.type_in(parametric.component, setting);
            if parametric.family != Family::Tensor {
                self.require_arithmetic(component);
            }
            operands.push(component.into());
        }
        match (parametric.family, parametric.component.component()) {
            (Family::CooperativeMatrixNv, _) => parameters = &parameters[1..],
            (Family::LongVector, _) => {
                if let Size::Fixed(size) = parameters[0] {
                    return self.module.intern_type(Op::TypeVector, &[operands[0], size.into()]);
                }
            }
            (Family::CooperativeMatrix, Some(Scalar::BFloat16)) => {
                self.capability(Capability::BFloat16CooperativeMatrixKHR)
            }
            (Family::CooperativeMatrix, Some(Scalar::FloatE5M2 | Scalar::FloatE4M3)) => {
                self.capability(Capability::Float8CooperativeMatrixEXT)
            }
            (Family::TensorView, _) => {
                let dimensions = parameters[0].value().unwrap_or(0) as usize;
                parameters = &parameters[..parameters.len().min(2 + dimensions)];
            }
            _ => {}
        }
        for (index, &size) in parameters.iter().enumerate() {
            let id = match (parametric.family, index, size) {
                (Family::TensorView, 1, Size::Fixed(has_dimensions)) => self.bool(has_dimensions != 0),
                _ => self.size_id(size),
            };
            operands.push(id.into());
        }
        self.module.intern_type(op, &operands)
    }

    pub(super) fn spirv_type(&mut self, definition: &SpirvType) -> Id {
        let mut operands = Operands::new();
        for &operand in &definition.operands {
            let id = match operand {
                SpirvTypeOperand::Literal(word) => {
                    operands.push(Operand::Literal(word));
                    continue;
                }
                SpirvTypeOperand::String(text) => {
                    operands.extend(encode_string(&self.unit.names[text]));
                    continue;
                }
                SpirvTypeOperand::Constant(ty, bits) => match ty.component().unwrap_or(Scalar::Uint) {
                    Scalar::Float => self.float(f32::from_bits(bits).into(), Scalar::Float),
                    scalar => self.scalar_constant(Value::Uint(bits.into()), scalar),
                },
                SpirvTypeOperand::Specialized(node) => self.specialized_value(node),
                SpirvTypeOperand::Type(ty) => self.type_in(ty, Setting::default()),
            };
            operands.push(id.into());
        }
        self.module.intern_type(Op(definition.instruction.id), &operands)
    }
}
