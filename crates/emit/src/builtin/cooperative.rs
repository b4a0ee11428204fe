//! Cooperative matrices and vectors, and tensors.

use glasswing_spirv::{
    Capability, CooperativeMatrixOperands as Signs, Decoration, Id, MemoryAccess, Op as S, Operand, StorageClass,
    TensorAddressingOperands, operands,
};
use glasswing_tree::{Family, Lowering, NodeId, NodeKind, Op, Storage, Type, Unit};

use super::Call;
use crate::Emitter;
use crate::builder::{Operands, ids};
use crate::memory::{Address, Direction};

const MATRIX_2: &str = "SPV_NV_cooperative_matrix2";
const MAINTENANCE: &str = "SPV_EXT_cooperative_matrix_maintenance1";

/// Whether computing an expression, with the functions that it calls, could change anything outside those functions.
fn has_effects(unit: &Unit, root: NodeId) -> bool {
    let (mut pending, mut seen, mut found) = (vec![root], Vec::new(), false);
    while let Some(tree) = pending.pop() {
        let is_local = |mut target: NodeId| {
            while let Some(base) = unit.accessed(target).filter(|&base| unit.types.referent(unit[base].ty).is_none()) {
                target = base;
            }
            let is_own = matches!(unit[target].qualifiers.storage, Storage::Temporary | Storage::ParameterIn);
            tree != root && is_own && matches!(unit[target].kind, NodeKind::Symbol(_))
        };
        unit.walk(tree, |node| match unit[node].kind {
            NodeKind::Unary { op, operand: target } | NodeKind::Binary { op, left: target, .. } => {
                found |= op.modifies_operand() && !is_local(target);
            }
            NodeKind::Operation { op, .. } => {
                let computes = matches!(op.lowering(), Lowering::Language | Lowering::Standard(_) | Lowering::Typed(_));
                found |= !computes || unit[node].ty == Type::VOID;
            }
            NodeKind::Call { function, .. } if !seen.contains(&function) => {
                seen.push(function);
                found |= unit.functions[function].body.is_none();
                pending.extend(unit.functions[function].body);
            }
            _ => {}
        });
    }
    found
}

/// The operands of a load or a store, before and after the place of the matrix or vector itself.
struct BufferOperands {
    before: Operands,
    after: Operands,
}

impl Emitter<'_> {
    pub(super) fn cooperative(&mut self, call: Call<'_>) -> Id {
        match call.op {
            Op::CoopMatLoad => self.load_cooperative(call, S::CooperativeMatrixLoadKHR),
            Op::CoopMatLoadNV => self.load_cooperative(call, S::CooperativeMatrixLoadNV),
            Op::CoopMatLoadTensorNV => self.load_cooperative(call, S::CooperativeMatrixLoadTensorNV),
            Op::CoopVecLoadNV => self.load_cooperative(call, S::CooperativeVectorLoadNV),
            Op::CoopMatStore => self.store_cooperative(call, S::CooperativeMatrixStoreKHR),
            Op::CoopMatStoreNV => self.store_cooperative(call, S::CooperativeMatrixStoreNV),
            Op::CoopMatStoreTensorNV => self.store_cooperative(call, S::CooperativeMatrixStoreTensorNV),
            Op::CoopVecStoreNV => self.store_cooperative(call, S::CooperativeVectorStoreNV),
            Op::CoopMatMulAdd => self.multiply_matrices(call),
            Op::CoopVecMatMulNV => self.multiply_vector(call, S::CooperativeVectorMatrixMulNV),
            Op::CoopVecMatMulAddNV => self.multiply_vector(call, S::CooperativeVectorMatrixMulAddNV),
            Op::CoopVecOuterProductAccumulateNV => {
                self.accumulate(call, S::CooperativeVectorOuterProductAccumulateNV, &[2, 3, 0, 1, 5, 6, 4])
            }
            Op::CoopVecReduceSumAccumulateNV => {
                self.accumulate(call, S::CooperativeVectorReduceSumAccumulateNV, &[1, 2, 0])
            }
            Op::TensorReadARM | Op::TensorWriteARM => self.tensor_access(call),
            Op::CoopMatReduceNV => self.transform_matrix(call, S::CooperativeMatrixReduceNV, MATRIX_2),
            Op::CoopMatTransposeNV => self.transform_matrix(call, S::CooperativeMatrixTransposeNV, MATRIX_2),
            Op::CoopMatPerElementNV => self.transform_matrix(call, S::CooperativeMatrixPerElementOpNV, MATRIX_2),
            Op::CoopMatReduceEXT => self.transform_matrix(call, S::CooperativeMatrixReduceEXT, MAINTENANCE),
            Op::CoopMatTransposeEXT => self.transform_matrix(call, S::CooperativeMatrixConvertUseEXT, MAINTENANCE),
            Op::CoopMatPerElementEXT => self.transform_matrix(call, S::CooperativeMatrixPerElementOpEXT, MAINTENANCE),
            _ => self.unsupported(self.unit[call.node].span, call.op.dump_name()),
        }
    }

    /// Declares what a conversion between these types needs, if they are matrices of different uses.
    pub(crate) fn require_change_of_use(&mut self, from: Id, to: Id) {
        let usage = |ty| self.module.operands_of(ty).last();
        if self.module.op_of(to) == S::TypeCooperativeMatrixKHR && usage(from) != usage(to) {
            self.require(Capability::CooperativeMatrixConversionsNV, MATRIX_2);
        }
    }

    fn buffer_operands(&mut self, call: Call<'_>, direction: Direction) -> BufferOperands {
        let is_vector = matches!(call.op, Op::CoopVecLoadNV | Op::CoopVecStoreNV);
        let mut access = self.access(call.arguments[1]);
        if !is_vector {
            access.indices.push(self.value(call.arguments[2]));
        }
        let Address { pointer, memory } = self.address_of(access, call.arguments[1]);
        if !is_vector && !has_effects(self.unit, call.arguments[2]) {
            // glslang computes the offset a second time.
            self.access(call.arguments[2]);
        }
        let values = self.values(&call.arguments[if is_vector { 2 } else { 3 }..]);
        let alignment = memory.alignment;
        let mut memory = self.memory_operands(pointer, memory, direction);
        // The offset must keep the reference's alignment, whatever the size of an element.
        if self.storage_class_of(pointer) == StorageClass::PhysicalStorageBuffer && alignment != 0 {
            memory[1] = Operand::Literal(1 << alignment.trailing_zeros());
        }
        if memory.is_empty() {
            memory.push(MemoryAccess::None.into());
        }
        let (mut before, mut after) = (ids(&[pointer]), Operands::new());
        match call.op {
            Op::CoopVecLoadNV | Op::CoopVecStoreNV => before.extend(ids(&values)),
            Op::CoopMatLoad | Op::CoopMatStore => {
                if self.constant_word(values[1]).is_some_and(|layout| matches!(layout, 4202 | 4203)) {
                    self.require_with_extension(Capability::CooperativeMatrixLayoutsARM);
                }
                after.extend(operands![values[1], values[0]]);
            }
            Op::CoopMatLoadNV | Op::CoopMatStoreNV => after.extend(ids(&values)),
            _ => {
                after.push(values[0].into());
                memory.push(self.tensor_addressing(call).into());
                memory.extend(ids(&values[1..]));
            }
        }
        after.extend(memory);
        BufferOperands { before, after }
    }

    /// Says which of a view and two decoding functions follow the layout.
    fn tensor_addressing(&mut self, call: Call<'_>) -> TensorAddressingOperands {
        self.require_with_extension(Capability::CooperativeMatrixTensorAddressingNV);
        let (unit, extras) = (self.unit, &call.arguments[4..]);
        let has_view = extras.first().is_some_and(|&it| unit.types.family(unit[it].ty) == Some(Family::TensorView));
        let mut mask = if has_view { TensorAddressingOperands::TensorView } else { TensorAddressingOperands::None };
        let decoders = [
            (TensorAddressingOperands::DecodeFunc, Capability::CooperativeMatrixBlockLoadsNV),
            (TensorAddressingOperands::DecodeVectorFunc, Capability::CooperativeMatrixDecodeVectorNV),
        ];
        for (bit, capability) in decoders.into_iter().take(extras.len() - usize::from(has_view)) {
            self.require_with_extension(capability);
            mask |= bit;
        }
        mask
    }

    fn load_cooperative(&mut self, call: Call<'_>, instruction: S) -> Id {
        let output = self.output(call.arguments[0]);
        let BufferOperands { before: mut operands, after } = self.buffer_operands(call, Direction::Read);
        // Elements that the view clips keep their values.
        if instruction == S::CooperativeMatrixLoadTensorNV {
            operands.push(self.load_pointer(output.pointer, output.memory).into());
        }
        operands.extend(after);
        let result = self.op(instruction, self.pointee_type(output.pointer), &operands);
        self.deliver(output, result)
    }

    fn store_cooperative(&mut self, call: Call<'_>, instruction: S) -> Id {
        let object = self.value(call.arguments[0]);
        let BufferOperands { before, after } = self.buffer_operands(call, Direction::Write);
        self.effect(instruction, &[&before[..], &operands![object], &after].concat());
        Id::NONE
    }

    /// The bits for those of the numbered arguments whose components are signed integers.
    fn signs(&self, call: Call<'_>, bits: &[(usize, Signs)]) -> Signs {
        let signed = bits.iter().filter(|(index, _)| self.argument_scalar(call, *index).is_signed());
        signed.fold(Signs::NoneKHR, |mask, &(_, bit)| mask | bit)
    }

    fn multiply_matrices(&mut self, call: Call<'_>) -> Id {
        let values = self.values(call.arguments);
        let accumulator = Signs::MatrixCSignedComponentsKHR | Signs::MatrixResultSignedComponentsKHR;
        let bits = [(0, Signs::MatrixASignedComponentsKHR), (1, Signs::MatrixBSignedComponentsKHR), (2, accumulator)];
        let given = values.get(3).and_then(|&mask| self.constant_word(mask)).unwrap_or(0);
        let mut operands = ids(&values[..3]);
        operands.extend(Some(self.signs(call, &bits).0 | given).filter(|&mask| mask != 0).map(Operand::Literal));
        self.op(S::CooperativeMatrixMulAddKHR, self.type_of(values[2]), &operands)
    }

    /// Evaluates arguments in order. An array gives its pointer.
    fn values_and_buffers(&mut self, arguments: &[NodeId]) -> Operands {
        let unit = self.unit;
        let operand =
            |&it: &NodeId| if unit.types.is_array(unit[it].ty) { self.address(it).pointer } else { self.value(it) };
        arguments.iter().map(operand).map(Operand::Id).collect()
    }

    fn multiply_vector(&mut self, call: Call<'_>, instruction: S) -> Id {
        let (output, mut operands) = (self.output(call.arguments[0]), self.values_and_buffers(&call.arguments[1..]));
        let signs =
            self.signs(call, &[(0, Signs::MatrixResultSignedComponentsKHR), (1, Signs::MatrixBSignedComponentsKHR)]);
        operands.extend((signs != Signs::NoneKHR).then(|| signs.into()));
        let result = self.op(instruction, self.pointee_type(output.pointer), &operands);
        self.deliver(output, result)
    }

    /// `order` gives the argument for each operand.
    fn accumulate(&mut self, call: Call<'_>, instruction: S, order: &[usize]) -> Id {
        self.require_with_extension(Capability::CooperativeVectorTrainingNV);
        let values = self.values_and_buffers(call.arguments);
        self.effect(instruction, &order.iter().map(|&index| values[index]).collect::<Operands>());
        Id::NONE
    }

    /// Reductions, transposition and functions of each element.
    fn transform_matrix(&mut self, call: Call<'_>, instruction: S, extension: &str) -> Id {
        let capability = match call.op {
            Op::CoopMatReduceNV | Op::CoopMatReduceEXT => Capability::CooperativeMatrixReductionsEXT,
            Op::CoopMatTransposeNV => Capability::CooperativeMatrixConversionsNV,
            Op::CoopMatTransposeEXT => Capability::CooperativeMatrixConversionsEXT,
            _ => Capability::CooperativeMatrixPerElementOperationsEXT,
        };
        self.require(capability, extension);
        let (output, values) = (self.output(call.arguments[0]), self.values(&call.arguments[1..]));
        let mut operands = ids(&values);
        if instruction == S::CooperativeMatrixReduceNV {
            operands[1] = Operand::Literal(self.constant_word(values[1]).unwrap_or(0));
        }
        let result = self.op(instruction, self.pointee_type(output.pointer), &operands);
        if call.op == Op::CoopMatTransposeEXT {
            self.module.decorate(result, Decoration::CooperativeMatrixTransposeEXT, &[]);
        }
        self.deliver(output, result)
    }

    /// The arguments are the tensor, the coordinates, the data, and maybe a mask with the values that it calls for.
    fn tensor_access(&mut self, call: Call<'_>) -> Id {
        let reads = call.op == Op::TensorReadARM;
        let mut operands = ids(&self.values(&call.arguments[..if reads { 2 } else { 3 }]));
        let mask = call.arguments.get(3).and_then(|&mask| self.unit.constant_int(mask));
        if let Some(mask) = mask.filter(|&mask| mask != 0) {
            operands.push(Operand::Literal(mask as u32));
            operands.extend(ids(&self.values(&call.arguments[4..])));
        }
        if !reads {
            self.effect(S::TensorWriteARM, &operands);
            return Id::NONE;
        }
        let ty = self.type_id(self.argument_type(call, 2));
        let result = self.op(S::TensorReadARM, ty, &operands);
        let output = self.output(call.arguments[2]);
        self.deliver(output, result)
    }
}
