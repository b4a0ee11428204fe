//! Where logical pointers may come from, and the instructions that compare and measure through pointers.

use glasswing_spirv::{AddressingModel, Capability, Op, StorageClass};

use crate::Code;
use crate::fault::Checked;
use crate::module::{Holds, Inst, Module};
use crate::signature::{BOOL, INT, Pattern, Want};

const CODE: Code = Code::MEMORY;

impl Module<'_> {
    /// Whether pointers are values like any other.
    pub fn allows_any_pointer(&self) -> bool {
        self.options.relax_logical_pointers
            || self.options.before_legalization
            || matches!(self.addressing, AddressingModel::Physical32 | AddressingModel::Physical64)
    }

    /// Requires what lets a pointer into `storage` be chosen at run time.
    pub fn needs_variable_pointers(&self, storage: StorageClass, op: Op) -> Checked {
        let what = format_args!("{op:?} on a {storage:?} pointer");
        match storage {
            _ if self.allows_any_pointer() => Ok(()),
            StorageClass::PhysicalStorageBuffer => Ok(()),
            StorageClass::StorageBuffer => self.needs(Capability::VariablePointersStorageBuffer, what),
            StorageClass::Workgroup => self.needs(Capability::VariablePointers, what),
            _ => fail!("{op:?} cannot take or give a pointer into {storage:?} storage"),
        }
    }
}

/// Checks an instruction whose result is void, or holds a logical pointer.
#[inline]
pub fn check_result(module: &Module, inst: &Inst) -> Checked {
    if inst.holds.contains(Holds::VOID) {
        let may_be_void =
            matches!(inst.op, Op::Function | Op::FunctionCall | Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
        ensure!(may_be_void, "the result of {:?} cannot be void", inst.op);
        return Ok(());
    }
    let Some(storage) = inst.shape.storage() else { return Ok(()) };
    match inst.op {
        Op::Variable
        | Op::UntypedVariableKHR
        | Op::AccessChain
        | Op::InBoundsAccessChain
        | Op::UntypedAccessChainKHR
        | Op::UntypedInBoundsAccessChainKHR
        | Op::FunctionParameter
        | Op::ImageTexelPointer
        | Op::UntypedImageTexelPointerEXT
        | Op::CopyObject
        | Op::BufferPointerEXT
        | Op::RawAccessChainNV
        | Op::AllocateNodePayloadsAMDX
        | Op::Undef => Ok(()),
        Op::Select
        | Op::Phi
        | Op::Function
        | Op::FunctionCall
        | Op::PtrAccessChain
        | Op::UntypedPtrAccessChainKHR
        | Op::Load
        | Op::ConstantNull => module.needs_variable_pointers(storage, inst.op),
        _ if module.allows_any_pointer() => Ok(()),
        op => fail!("{op:?} cannot give a logical pointer"),
    }
}

pub fn check(module: &Module, inst: &Inst) -> Checked {
    match inst.op {
        Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => comparison(module, inst),
        Op::ArrayLength => {
            let pointer = module.operand(inst, 0);
            array_length(module, inst, pointer, module.pointee(pointer), inst.word(1))
        }
        Op::UntypedArrayLengthKHR => {
            array_length(module, inst, module.operand(inst, 1), module.operand(inst, 0), inst.word(2))
        }
        Op::BufferPointerEXT => {
            let is_buffer = matches!(inst.shape.storage(), Some(StorageClass::Uniform | StorageClass::StorageBuffer));
            ensure!(is_buffer, "the result must be a pointer into Uniform or StorageBuffer storage");
            module.expect(inst, module.operand(inst, 0), Want::Object(Op::TypeUntypedPointerKHR), "buffer")
        }
        _ => Ok(()),
    }
}

fn comparison(module: &Module, inst: &Inst) -> Checked {
    module.expect(inst, inst, if inst.op == Op::PtrDiff { INT } else { BOOL }, "result")?;
    let (left, right) = (module.operand(inst, 0), module.operand(inst, 1));
    let Some(storage) = left.shape.storage() else { fail!("{:?} takes pointers", inst.op) };
    let is_untyped = [left, right].iter().any(|pointer| module.type_of(pointer).op == Op::TypeUntypedPointerKHR);
    ensure!(left.ty == right.ty || (is_untyped && left.shape == right.shape), "the two pointers must have one type");
    ensure!(storage != StorageClass::PhysicalStorageBuffer, "{:?} cannot take PhysicalStorageBuffer pointers", inst.op);
    module.needs_variable_pointers(storage, inst.op)
}

fn array_length(module: &Module, inst: &Inst, pointer: &Inst, structure: &Inst, member: u32) -> Checked {
    module.expect(inst, inst, Want::Of(Pattern::UINT.bits(32 | 64)), "result")?;
    ensure!(
        pointer.is_value() && pointer.shape.is_pointer() && structure.op == Op::TypeStruct,
        "{:?} takes a pointer to a structure",
        inst.op
    );
    ensure!(
        member as usize + 1 == structure.len() && module.operand(structure, member as usize).op == Op::TypeRuntimeArray,
        "member {member} must be the structure's last, and a runtime array"
    );
    let is_uniform = pointer.shape.storage() == Some(StorageClass::Uniform)
        && module.decorations.has(structure.result, glasswing_spirv::Decoration::Block);
    ensure!(!module.is_vulkan || !is_uniform, ["OpArrayLength-11805"], "an array in a uniform buffer has no length");
    Ok(())
}
