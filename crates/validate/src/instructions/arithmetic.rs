//! Arithmetic whose types depend on each other: matrices, results in pairs and integer dot products.

use glasswing_spirv::{Capability, Op};

use crate::Code;
use crate::fault::Checked;
use crate::module::{Form, Inst, Module, Scalar};
use crate::signature::{INT, SAME, UINT, Want};

const CODE: Code = Code::OPERAND;

#[inline]
pub fn check(module: &Module, inst: &Inst) -> Checked {
    match inst.op {
        Op::MatrixTimesScalar => {
            let is_matrix = match inst.shape.form {
                Form::Matrix => inst.shape.scalar == Scalar::Float,
                Form::CooperativeMatrix => inst.shape.is_int() || inst.shape.scalar == Scalar::Float,
                _ => false,
            };
            ensure!(is_matrix, "the result must be a matrix, but is {}", module.describe(inst));
            module.expect(inst, module.operand(inst, 0), SAME, "matrix")?;
            module.expect(inst, module.operand(inst, 1), Want::ResultComponent, "scalar")
        }
        Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix | Op::OuterProduct => {
            product(module, inst)
        }
        Op::Transpose => {
            let (result, source) = (inst.shape, module.operand(inst, 0).shape);
            ensure!(result.form == Form::Matrix && source.form == Form::Matrix, "OpTranspose takes and gives a matrix");
            ensure!(
                result.has_scalar_of(source)
                    && result.count == source.rows.into()
                    && source.count == result.rows.into(),
                "{result} is not the transpose of {source}"
            );
            Ok(())
        }
        Op::Dot => match inst.shape.scalar {
            Scalar::Float => Ok(()),
            Scalar::BFloat => module.needs(Capability::BFloat16DotProductKHR, "a dot product of bfloat16s"),
            _ => fail!("OpDot cannot give {}", inst.shape),
        },
        Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => pair(module, inst),
        Op::SDot | Op::UDot | Op::SUDot | Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => {
            integer_dot(module, inst)
        }
        Op::BitFieldInsert | Op::BitFieldSExtract | Op::BitFieldUExtract | Op::BitReverse | Op::BitCount => {
            ensure!(
                !module.is_vulkan
                    || module.options.allow_any_bitwise_width
                    || module.operand(inst, 0).shape.width == 32,
                ["VUID-RuntimeSpirv-None-10824"],
                "without the maintenance9 feature, the base of {:?} must have 32 bits",
                inst.op
            );
            Ok(())
        }
        _ => Ok(()),
    }
}

pub fn derivative(module: &Module, inst: &Inst) -> Checked {
    let is_allowed = inst.shape.width == 32 || module.features.has_extension("SPV_AMD_gpu_shader_half_float");
    ensure!(is_allowed, "a derivative of 16-bit floats needs the extension SPV_AMD_gpu_shader_half_float");
    module.needs_derivatives(inst)
}

/// How a product reads one of its operands, or its result.
#[derive(Clone, Copy)]
enum Role {
    Row,
    Column,
    Matrix,
}

#[derive(PartialEq, Eq)]
struct Size {
    rows: u32,
    columns: u32,
}

fn size(module: &Module, inst: &Inst, value: &Inst, role: Role) -> Checked<Size> {
    let shape = value.shape;
    let (form, word, size) = match role {
        Role::Row => (Form::Vector, "vector", Size { rows: 1, columns: shape.count }),
        Role::Column => (Form::Vector, "vector", Size { rows: shape.count, columns: 1 }),
        Role::Matrix => (Form::Matrix, "matrix", Size { rows: shape.rows.into(), columns: shape.count }),
    };
    ensure!(
        shape.form == form && shape.scalar == Scalar::Float && shape.width == inst.shape.width,
        "in {:?}, {:?} must be a {word} of the result's floats, but is {}",
        inst.op,
        value.result,
        module.describe(value)
    );
    Ok(size)
}

fn product(module: &Module, inst: &Inst) -> Checked {
    let [left, right, result] = match inst.op {
        Op::VectorTimesMatrix => [Role::Row, Role::Matrix, Role::Row],
        Op::MatrixTimesVector => [Role::Matrix, Role::Column, Role::Column],
        Op::OuterProduct => [Role::Column, Role::Row, Role::Matrix],
        _ => [Role::Matrix; 3],
    };
    let result = size(module, inst, inst, result)?;
    let left = size(module, inst, module.operand(inst, 0), left)?;
    let right = size(module, inst, module.operand(inst, 1), right)?;
    ensure!(left.columns == right.rows, "the left has {} columns, but the right has {} rows", left.columns, right.rows);
    let (rows, columns) = (left.rows, right.columns);
    ensure!(result == Size { rows, columns }, "the result must have {rows} rows and {columns} columns");
    Ok(())
}

fn pair(module: &Module, inst: &Inst) -> Checked {
    let ty = module.type_of(inst);
    ensure!(
        ty.op == Op::TypeStruct && ty.len() == 2 && ty.id(0) == ty.id(1),
        "the result of {:?} must be a structure of two members of one type",
        inst.op
    );
    let member = module.operand(ty, 0).shape;
    let is_signed = inst.op == Op::SMulExtended;
    ensure!(
        member.is_scalar_or_vector() && if is_signed { member.is_int() } else { member.scalar == Scalar::Unsigned },
        "the result's members must be {}integers",
        if is_signed { "" } else { "unsigned " }
    );
    ensure!(inst.ids_from(0).all(|id| module.def(id).ty == ty.id(0)), "both operands must have the members' type");
    Ok(())
}

fn integer_dot(module: &Module, inst: &Inst) -> Checked {
    let is_unsigned = matches!(inst.op, Op::UDot | Op::UDotAccSat);
    let is_mixed = matches!(inst.op, Op::SUDot | Op::SUDotAccSat);
    let accumulates = matches!(inst.op, Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat);
    module.expect(inst, inst, if is_unsigned { UINT } else { INT }, "result")?;
    if accumulates {
        module.expect(inst, module.operand(inst, 2), SAME, "accumulator")?;
    }
    let (left, right) = (module.operand(inst, 0).shape, module.operand(inst, 1).shape);
    ensure!(
        left.is_int()
            && right.is_int()
            && (left.form, left.width, left.count) == (right.form, right.width, right.count),
        "the two vectors must be integers of one width and count"
    );
    let has_format = inst.len() > 2 + usize::from(accumulates);
    if left.is_scalar() {
        ensure!(left.width == 32 && has_format, "a packed vector is a 32-bit integer, and needs a packed format");
        return module.needs(Capability::DotProductInput4x8BitPacked, "a packed vector");
    }
    ensure!(left.is_vector() && !has_format, "only scalars have a packed format");
    ensure!(inst.shape.width >= left.width, "the result must be at least as wide as the components");
    ensure!(
        (!is_unsigned || left.scalar == Scalar::Unsigned)
            && (!(is_unsigned || is_mixed) || right.scalar == Scalar::Unsigned),
        "{:?} needs unsigned components",
        inst.op
    );
    Ok(())
}
