//! The last pass: finds out whether 8-bit and 16-bit types are computed with, or only moved in and out of blocks.

use glasswing_spirv::{Capability, Glsl, Id, InstId, Op, StorageClass};
use glasswing_tree::Scalar;

use crate::Emitter;

const STORAGE_8: [Capability; 3] = [
    Capability::StorageBuffer8BitAccess,
    Capability::UniformAndStorageBuffer8BitAccess,
    Capability::StoragePushConstant8,
];
const STORAGE_16: [Capability; 4] = [
    Capability::StorageBuffer16BitAccess,
    Capability::UniformAndStorageBuffer16BitAccess,
    Capability::StoragePushConstant16,
    Capability::StorageInputOutput16,
];

/// Each narrow type, and the capability for computing with it. For the other floats, glslang goes by their width.
const NARROW: [(Scalar, Capability); 10] = [
    (Scalar::FloatE5M2, Capability::Int8),
    (Scalar::FloatE4M3, Capability::Int8),
    (Scalar::FloatUE8M0, Capability::Int8),
    (Scalar::FloatMxInt8, Capability::Int8),
    (Scalar::BFloat16, Capability::Float16),
    (Scalar::Int8, Capability::Int8),
    (Scalar::Uint8, Capability::Int8),
    (Scalar::Int16, Capability::Int16),
    (Scalar::Uint16, Capability::Int16),
    (Scalar::Float16, Capability::Float16),
];

impl Emitter<'_> {
    pub(crate) fn require_narrow_arithmetic(&mut self) {
        let functions = std::mem::take(&mut self.module.functions);
        let insts = || functions.iter().flat_map(|function| &function.blocks).flat_map(|block| &block.insts);
        for (scalar, capability) in NARROW {
            let Some(ty) = self.known.scalar_type(scalar) else { continue };
            if !self.module.has_capability(capability) && insts().any(|&inst| self.computes_with(inst, scalar, ty)) {
                self.capability(capability);
            }
            if scalar.bits() == 16 && !self.at_least(3) {
                insts().for_each(|&inst| self.require_amd_extension(inst, scalar));
            }
        }
        self.module.functions = functions;
    }

    fn computes_with(&mut self, inst: InstId, scalar: Scalar, narrow: Id) -> bool {
        let op = self.module[inst].op;
        for index in 0..=self.module.operands(inst).len() {
            let operands = self.module.operands(inst);
            let ty = operands.get(index).map_or(self.module[inst].ty, |operand| self.type_of(operand.id()));
            let is_pointer = self.module.op_of(ty) == Op::TypePointer;
            let mut basic = if is_pointer { self.part_type(ty, 0) } else { ty };
            // Cooperative types have declared what their components need.
            while matches!(
                self.module.op_of(basic),
                Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray
            ) {
                basic = self.part_type(basic, 0);
            }
            let computes = match op {
                Op::Load | Op::Store if self.module.op_of(basic) == Op::TypeStruct => {
                    !is_pointer && self.holds(basic, scalar)
                }
                _ if basic != narrow => false,
                Op::Load | Op::Store => match self.storage_class_of(operands[0].id()) {
                    StorageClass::Input | StorageClass::Output => scalar.bits() == 8,
                    StorageClass::PhysicalStorageBuffer | StorageClass::StorageBuffer => false,
                    class => !matches!(class, StorageClass::Uniform | StorageClass::PushConstant),
                },
                Op::FConvert | Op::SConvert | Op::UConvert => {
                    let storage = if scalar.bits() == 8 { &STORAGE_8[..] } else { &STORAGE_16 };
                    !storage.iter().any(|&capability| self.module.has_capability(capability))
                }
                Op::AccessChain => !is_pointer,
                Op::CopyObject => false,
                _ => !(scalar.is_storage_only() && scalar.bits() == 8),
            };
            if computes {
                return true;
            }
        }
        false
    }

    /// Before SPIR-V 1.3, `GLSL.std.450` takes these operands only by AMD's extensions.
    fn require_amd_extension(&mut self, inst: InstId, scalar: Scalar) {
        let (op, ty) = (self.module[inst].op, self.module[inst].ty);
        let Some(number) = self.module.operands(inst).get(1).filter(|_| op == Op::ExtInst) else { return };
        match (Glsl(number.word()), scalar) {
            (Glsl::FrexpStruct, Scalar::Int16) if self.holds(ty, scalar) => self.extension("SPV_AMD_gpu_shader_int16"),
            (Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample | Glsl::InterpolateAtOffset, Scalar::Float16)
                if self.holds(ty, scalar) =>
            {
                self.extension("SPV_AMD_gpu_shader_half_float")
            }
            _ => {}
        }
    }
}
