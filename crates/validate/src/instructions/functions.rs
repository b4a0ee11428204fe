//! Functions, their parameters, calls and returns.

use glasswing_spirv::{Capability, Op, StorageClass};

use crate::Code;
use crate::fault::Checked;
use crate::module::{Inst, Module};

const CODE: Code = Code::FUNCTION;

/// How many parameters the current function has declared.
#[derive(Default)]
pub struct Parameters(usize);

impl Parameters {
    #[inline]
    pub fn check(&mut self, module: &Module, inst: &Inst) -> Checked {
        let signature = module.operand(module.inst(module.function_of(inst).def), 1);
        match inst.op {
            Op::Function => {
                ensure!(signature.op == Op::TypeFunction, "{:?} is not a function type", inst.id(1));
                ensure!(
                    signature.id(0) == inst.ty,
                    "the result type must be the function type's, {:?}",
                    signature.id(0)
                );
                self.0 = 0;
            }
            Op::FunctionParameter => {
                self.0 += 1;
                ensure!(self.0 < signature.len(), "the function has more parameters than its type");
                let wanted = signature.id(self.0);
                ensure!(inst.ty == wanted, "parameter {} must have the type {wanted:?}", self.0);
            }
            _ => ensure!(self.0 + 1 == signature.len(), "the function has fewer parameters than its type"),
        }
        Ok(())
    }
}

pub fn call(module: &Module, inst: &Inst) -> Checked {
    let callee = module.operand(inst, 0);
    ensure!(callee.op == Op::Function, "{:?} is not a function", callee.result);
    ensure!(callee.ty == inst.ty, "the result type must be the function's, {:?}", callee.ty);
    let signature = module.operand(callee, 1);
    let (given, count) = (inst.len() - 1, signature.len().saturating_sub(1));
    ensure!(given == count, "{:?} takes {count} arguments, but {given} are given", callee.result);
    for (id, wanted) in inst.ids_from(1).zip(signature.ids_from(1)) {
        let argument = module.def(id);
        ensure!(
            argument.is_value()
                && (argument.ty == wanted || matches_before_legalization(module, argument, module.def(wanted))?),
            "the argument {id:?} must have its parameter's type, {wanted:?}"
        );
        if let Some(storage) = argument.shape.storage() {
            pointer_argument(module, argument, storage)?;
        }
    }
    Ok(())
}

fn matches_before_legalization(module: &Module, argument: &Inst, parameter: &Inst) -> Checked<bool> {
    let are_pointers = argument.shape.is_pointer() && parameter.op == Op::TypePointer;
    Ok(module.options.before_legalization
        && are_pointers
        && module.match_logically(module.pointee(argument).result, parameter.id(1))?)
}

fn pointer_argument(module: &Module, argument: &Inst, storage: StorageClass) -> Checked {
    if module.allows_any_pointer() || storage == StorageClass::PhysicalStorageBuffer {
        return Ok(());
    }
    let may_be_derived = match storage {
        StorageClass::UniformConstant => true,
        StorageClass::StorageBuffer => {
            module.needs(Capability::VariablePointersStorageBuffer, "a StorageBuffer pointer as an argument")?;
            true
        }
        StorageClass::Workgroup => module.has(Capability::VariablePointers),
        StorageClass::Function
        | StorageClass::Private
        | StorageClass::AtomicCounter
        | StorageClass::TileImageEXT
        | StorageClass::TileAttachmentQCOM => false,
        _ => fail!("a pointer into {storage:?} storage cannot be an argument"),
    };
    ensure!(
        may_be_derived || argument.is_variable() || argument.op == Op::FunctionParameter,
        "the pointer argument {:?} must be a variable or a parameter",
        argument.result
    );
    Ok(())
}

pub fn exit(module: &Module, inst: &Inst) -> Checked {
    let returned = module.type_of(module.inst(module.function_of(inst).def));
    if inst.op == Op::Return {
        ensure!(returned.op == Op::TypeVoid, "this function must return a value");
    } else {
        ensure!(returned.op != Op::TypeVoid, "this function returns no value");
        ensure!(
            module.operand(inst, 0).ty == returned.result,
            "the value must have the return type, {:?}",
            returned.result
        );
    }
    Ok(())
}
