//! The instructions of SPV_NV_cooperative_vector.

use glasswing_spirv::Op;

use super::cooperative_matrices::shared_storage;
use super::memory::{self, Direction};
use crate::Code;
use crate::fault::Checked;
use crate::module::{Inst, Module};
use crate::signature::{CONSTANT_BOOL, CONSTANT_I32, I32, INT, Pattern, Want};

const CODE: Code = Code::OPERAND;

/// What an operand is.
#[derive(Clone, Copy)]
enum Role {
    /// A pointer to an array of numbers in shared memory.
    Memory,
    Value(Want, &'static str),
}

use Role::{Memory, Value};

const VECTOR: Role = Value(Want::Of(Pattern::INT.or(Pattern::ANY_FLOAT).any_vector()), "vector");
const OFFSET: Role = Value(INT, "offset");
const INTERPRETATION: Role = Value(CONSTANT_I32, "interpretation");
const SIZE: Role = Value(CONSTANT_I32, "size");
const LAYOUT: Role = Value(CONSTANT_I32, "layout");
const TRANSPOSE: Role = Value(CONSTANT_BOOL, "transposition");
const STRIDE: Role = Value(I32, "stride");

fn roles(op: Op) -> Option<&'static [Role]> {
    Some(match op {
        Op::CooperativeVectorLoadNV => &[Memory, OFFSET],
        Op::CooperativeVectorStoreNV | Op::CooperativeVectorReduceSumAccumulateNV => &[Memory, OFFSET, VECTOR],
        Op::CooperativeVectorOuterProductAccumulateNV => {
            &[Memory, OFFSET, VECTOR, VECTOR, LAYOUT, INTERPRETATION, STRIDE]
        }
        Op::CooperativeVectorMatrixMulNV => {
            &[VECTOR, INTERPRETATION, Memory, OFFSET, INTERPRETATION, SIZE, SIZE, LAYOUT, TRANSPOSE, STRIDE]
        }
        Op::CooperativeVectorMatrixMulAddNV => &[
            VECTOR,
            INTERPRETATION,
            Memory,
            OFFSET,
            INTERPRETATION,
            Memory,
            OFFSET,
            INTERPRETATION,
            SIZE,
            SIZE,
            LAYOUT,
            TRANSPOSE,
            STRIDE,
        ],
        _ => return None,
    })
}

pub fn check(module: &Module, inst: &Inst) -> Checked {
    let Some(roles) = roles(inst.op) else { return Ok(()) };
    if inst.ty.is_some() {
        module.expect(inst, inst, Want::Object(Op::TypeVectorIdEXT), "result")?;
    }
    for (role, operand) in roles.iter().zip(inst.ids_from(0).map(|id| module.def(id))) {
        match *role {
            Value(want, name) => module.expect(inst, operand, want, name)?,
            Memory => {
                shared_storage(module, inst, operand)?;
                let array = module.pointee(operand);
                let is_array = array.is_array_type() && module.operand(array, 0).shape.is_number();
                ensure!(is_array || array.result.is_none(), "{:?} must point to an array of numbers", operand.result);
            }
        }
    }
    let first = module.operand(inst, 0);
    match inst.op {
        Op::CooperativeVectorLoadNV | Op::CooperativeVectorStoreNV if inst.len() > roles.len() => {
            let direction = if inst.ty.is_some() { Direction::Read } else { Direction::Write };
            memory::operands(module, inst, first, shared_storage(module, inst, first)?, roles.len(), direction)?;
        }
        Op::CooperativeVectorMatrixMulNV | Op::CooperativeVectorMatrixMulAddNV => {
            // The rows come before the columns, the layout, the transposition and the stride.
            let rows = module.constant_u32(inst.id(roles.len() - 5));
            let fits = inst.shape.count == 0 || rows.is_none_or(|rows| rows == inst.shape.count);
            ensure!(fits, "the result must have a component for each row of the matrix");
        }
        Op::CooperativeVectorOuterProductAccumulateNV => {
            let (a, b) = (module.operand(inst, 2), module.operand(inst, 3));
            ensure!(a.shape.has_scalar_of(b.shape), "the two vectors must have one component type");
        }
        _ => {}
    }
    Ok(())
}
