//! Cooperative matrices: KHR's and NV's, and the extensions on top of them.

use glasswing_spirv::{
    Capability, CooperativeMatrixLayout, CooperativeMatrixReduce, CooperativeMatrixUse as Use, Decoration, Id, Op,
    Scope, StorageClass, TensorAddressingOperands,
};

use super::memory::{self, Direction};
use super::scopes;
use crate::Code;
use crate::fault::Checked;
use crate::module::{Form, Inst, Module, Scalar};
use crate::signature::{CONSTANT_BOOL, CONSTANT_I32, I32, INT, Pattern, SAME, U32, Want};

const CODE: Code = Code::OPERAND;

/// The operands of a cooperative matrix type.
#[derive(Clone, Copy)]
struct Matrix {
    op: Op,
    component: Id,
    scope: Id,
    rows: Id,
    columns: Id,
    /// NV's have none.
    role: Id,
}

impl Matrix {
    fn of_type(ty: &Inst) -> Option<Self> {
        let [component, scope, rows, columns, role] = std::array::from_fn(|index| ty.id(index));
        (ty.is_type() && ty.shape.form == Form::CooperativeMatrix).then_some(Self {
            op: ty.op,
            component,
            scope,
            rows,
            columns,
            role,
        })
    }

    fn of(module: &Module, inst: &Inst, value: &Inst) -> Checked<Self> {
        let is_nv = (Op::CooperativeMatrixLoadNV..=Op::CooperativeMatrixLengthNV).contains(&inst.op);
        let wanted = if is_nv { Op::TypeCooperativeMatrixNV } else { Op::TypeCooperativeMatrixKHR };
        match Self::of_type(module.type_of(value)) {
            Some(matrix) if matrix.op == wanted && value.is_value() => Ok(matrix),
            _ => fail!(
                "in {:?}, {:?} must be of an {wanted:?}, but is {}",
                inst.op,
                value.result,
                module.describe(value)
            ),
        }
    }

    fn has_size_of(&self, module: &Module, other: &Self) -> bool {
        let pairs = [(self.scope, other.scope), (self.rows, other.rows), (self.columns, other.columns)];
        self.op == other.op && pairs.into_iter().all(|(a, b)| module.may_be_equal(a, b))
    }

    fn may_have_role(&self, module: &Module, role: Use) -> bool {
        module.constant_u32(self.role).is_none_or(|known| known == role.0)
    }

    fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows, ..self }
    }
}

/// Whether two values are cooperative matrices that differ at most in their components.
pub fn have_one_shape(module: &Module, a: &Inst, b: &Inst) -> bool {
    let both = Matrix::of_type(module.type_of(a)).zip(Matrix::of_type(module.type_of(b)));
    both.is_some_and(|(a, b)| a.has_size_of(module, &b) && module.may_be_equal(a.role, b.role))
}

pub fn conversion(module: &Module, inst: &Inst, source: &Inst) -> Checked {
    let Some((to, from)) = Matrix::of_type(module.type_of(inst)).zip(Matrix::of_type(module.type_of(source))) else {
        fail!("a cooperative matrix can only be converted to another")
    };
    let transposes = inst.op == Op::CooperativeMatrixTransposeNV
        || module.decorations.has(inst.result, Decoration::CooperativeMatrixTransposeEXT);
    let from = if transposes { from.transposed() } else { from };
    ensure!(to.has_size_of(module, &from), "a conversion keeps the scope, the rows and the columns");
    let may_change = module.has(Capability::CooperativeMatrixConversionsEXT)
        || (module.has(Capability::CooperativeMatrixConversionsNV)
            && from.may_have_role(module, Use::MatrixAccumulatorKHR));
    ensure!(may_change || module.may_be_equal(to.role, from.role), "this conversion cannot change the matrix's use");
    Ok(())
}

pub fn declare(module: &Module, inst: &Inst) -> Checked {
    let component = module.operand(inst, 0);
    let shape = component.shape;
    ensure!(
        component.is_type() && shape.is_scalar() && shape.is_number(),
        "a cooperative matrix's components must be numbers"
    );
    match shape.scalar {
        Scalar::BFloat => {
            module.needs(Capability::BFloat16CooperativeMatrixKHR, "a cooperative matrix of bfloat16s")?
        }
        Scalar::Float8 => {
            module.needs(Capability::Float8CooperativeMatrixEXT, "a cooperative matrix of 8-bit floats")?
        }
        _ => {}
    }
    for id in inst.ids_from(1) {
        module.expect(inst, module.def(id), Want::Of(Pattern::INT.constant()), "scope, size or use")?;
    }
    if inst.op == Op::TypeCooperativeMatrixKHR && module.is_vulkan {
        let scope = scopes::any(module, module.operand(inst, 1))?;
        let is_allowed = matches!(scope, None | Some(Scope::Workgroup | Scope::Subgroup));
        ensure!(is_allowed, ["Scope-12243"], "a cooperative matrix's scope must be Workgroup or Subgroup");
    }
    Ok(())
}

pub fn check(module: &Module, inst: &Inst) -> Checked {
    let operand = |index: usize| module.operand(inst, index);
    match inst.op {
        Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixLoadNV => transfer(module, inst, inst, 1, Direction::Read),
        Op::CooperativeMatrixStoreKHR | Op::CooperativeMatrixStoreNV => {
            transfer(module, inst, operand(1), 2, Direction::Write)
        }
        Op::CooperativeMatrixLoadTensorNV => {
            module.expect(inst, operand(1), SAME, "object")?;
            tensor_transfer(module, inst, Direction::Read)
        }
        Op::CooperativeMatrixStoreTensorNV => tensor_transfer(module, inst, Direction::Write),
        Op::CooperativeMatrixMulAddKHR | Op::CooperativeMatrixMulAddNV => multiply(module, inst),
        Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV => {
            let is_nv = inst.op == Op::CooperativeMatrixLengthNV;
            let wanted = if is_nv { Op::TypeCooperativeMatrixNV } else { Op::TypeCooperativeMatrixKHR };
            ensure!(operand(0).op == wanted, "{:?} takes an {wanted:?}", inst.op);
            module.expect(inst, inst, U32, "result")
        }
        Op::CooperativeMatrixConvertUseEXT | Op::CooperativeMatrixTransposeNV => {
            let (to, from) = (Matrix::of(module, inst, inst)?, Matrix::of(module, inst, operand(0))?);
            let keeps_components = to.component == from.component || inst.op == Op::CooperativeMatrixTransposeNV;
            ensure!(keeps_components, "{:?} keeps the component type", inst.op);
            conversion(module, inst, operand(0))
        }
        Op::CooperativeMatrixGetCoordinateEXT => {
            Matrix::of(module, inst, operand(0))?;
            module.expect(inst, inst, crate::signature::IVEC2, "result")?;
            module.expect(inst, operand(1), I32, "index")
        }
        Op::CooperativeMatrixReduceEXT => reduce(module, inst),
        Op::CooperativeMatrixPerElementOpEXT => per_element(module, inst),
        Op::CompositeConstructCoopMatQCOM => with_array(module, inst, inst, operand(0)),
        Op::CompositeExtractCoopMatQCOM => with_array(module, inst, operand(0), inst),
        Op::BitCastArrayQCOM | Op::ExtractSubArrayQCOM => {
            module.expect(inst, inst, Want::Object(Op::TypeArray), "result")?;
            module.expect(inst, operand(0), Want::Object(Op::TypeArray), "source")?;
            if inst.len() > 1 { module.expect(inst, operand(1), I32, "index") } else { Ok(()) }
        }
        _ => Ok(()),
    }
}

fn with_array(module: &Module, inst: &Inst, matrix: &Inst, array: &Inst) -> Checked {
    Matrix::of(module, inst, matrix)?;
    module.expect(inst, array, Want::Object(Op::TypeArray), "array")
}

/// The storage class of the first operand, which cooperating invocations must share.
pub fn shared_storage(module: &Module, inst: &Inst, pointer: &Inst) -> Checked<StorageClass> {
    let storage = memory::storage_of(module, inst, pointer)?;
    ensure!(
        matches!(storage, StorageClass::Workgroup | StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer),
        [if inst.op == Op::CooperativeMatrixLoadKHR || inst.op == Op::CooperativeMatrixStoreKHR {
            "Pointer-08973"
        } else {
            ""
        }],
        "{:?} cannot use {storage:?} storage",
        inst.op
    );
    Ok(storage)
}

/// A load or a store of `matrix`. The layout and the stride start at operand `at`.
fn transfer(module: &Module, inst: &Inst, matrix: &Inst, at: usize, direction: Direction) -> Checked {
    let is_nv = Matrix::of(module, inst, matrix)?.op == Op::TypeCooperativeMatrixNV;
    let pointer = module.operand(inst, 0);
    let (storage, element) = (shared_storage(module, inst, pointer)?, module.pointee(pointer));
    ensure!(
        element.result.is_none() || (element.shape.is_number() && element.shape.is_scalar_or_vector()),
        "the pointer must point to a scalar or a vector of numbers"
    );
    let (first, second) = (module.operand(inst, at), module.operand(inst, at + 1));
    if is_nv {
        module.expect(inst, first, INT, "stride")?;
        module.expect(inst, second, CONSTANT_BOOL, "column-major flag")?;
    } else {
        module.expect(inst, first, CONSTANT_I32, "layout")?;
        let has_rows =
            module.constant_u32(first.result).is_some_and(|layout| layout <= CooperativeMatrixLayout::ColumnMajorKHR.0);
        if has_rows || second.result.is_some() {
            module.expect(inst, second, INT, "stride")?;
        }
    }
    if inst.len() > at + 2 {
        memory::operands(module, inst, pointer, storage, at + 2, direction)?;
    }
    Ok(())
}

fn tensor_transfer(module: &Module, inst: &Inst, direction: Direction) -> Checked {
    let (pointer, matrix) = (module.operand(inst, 0), Matrix::of(module, inst, module.operand(inst, 1))?);
    let storage = shared_storage(module, inst, pointer)?;
    module.expect(inst, module.operand(inst, 2), Want::Object(Op::TypeTensorLayoutNV), "layout")?;
    let at = memory::operands(module, inst, pointer, storage, 3, direction)?;
    let (mask, mut rest) = (TensorAddressingOperands(inst.word(at)), inst.ids_from(at + 1).map(|id| module.def(id)));
    if mask.contains(TensorAddressingOperands::TensorView) {
        rest.next().map_or(Ok(()), |view| module.expect(inst, view, Want::Object(Op::TypeTensorViewNV), "view"))?;
    }
    for decoder in rest {
        ensure!(direction == Direction::Read, "only a load can decode");
        let [block, coordinate, within] = parameters(module, decoder)? else {
            fail!("a decoding function has three parameters")
        };
        ensure!(
            module.scalar_type(decoder.ty) == matrix.component,
            "a decoding function must return the matrix's components"
        );
        ensure!(
            module.def(Id(*block)).shape.storage() == Some(StorageClass::PhysicalStorageBuffer)
                && [coordinate, within].iter().all(|&&ty| module.def(Id(ty)).op == Op::TypeArray),
            "a decoding function takes a physical pointer and two arrays"
        );
    }
    Ok(())
}

/// The types of the parameters of `function`.
fn parameters<'m>(module: &'m Module, function: &Inst) -> Checked<&'m [u32]> {
    ensure!(function.op == Op::Function, "{:?} is not a function", function.result);
    Ok(module.operand(function, 1).words_from(1))
}

fn multiply(module: &Module, inst: &Inst) -> Checked {
    let operand = |index: usize| Matrix::of(module, inst, module.operand(inst, index));
    let (a, b, c, result) = (operand(0)?, operand(1)?, operand(2)?, Matrix::of(module, inst, inst)?);
    let roles = [
        (a, Use::MatrixAKHR),
        (b, Use::MatrixBKHR),
        (c, Use::MatrixAccumulatorKHR),
        (result, Use::MatrixAccumulatorKHR),
    ];
    for (matrix, role) in roles {
        ensure!(matrix.may_have_role(module, role), "a matrix here must have the use {role:?}");
        ensure!(module.may_be_equal(matrix.scope, result.scope), "all four matrices must have one scope");
    }
    let sizes = [
        (a.rows, c.rows),
        (b.columns, c.columns),
        (a.columns, b.rows),
        (a.rows, result.rows),
        (b.columns, result.columns),
    ];
    ensure!(
        c.has_size_of(module, &result) && sizes.into_iter().all(|(one, other)| module.may_be_equal(one, other)),
        "the matrices must be M by K, K by N and M by N"
    );
    Ok(())
}

fn reduce(module: &Module, inst: &Inst) -> Checked {
    let (result, source) = (Matrix::of(module, inst, inst)?, Matrix::of(module, inst, module.operand(inst, 0))?);
    ensure!(
        result.component == source.component && module.may_be_equal(result.scope, source.scope),
        "a reduction keeps the component type and the scope"
    );
    ensure!(
        [result, source].iter().all(|it| it.may_have_role(module, Use::MatrixAccumulatorKHR)),
        "only accumulators are reduced"
    );
    let how = CooperativeMatrixReduce(inst.word(1));
    let is_half = |half: Id, whole: Id| {
        module.constant(half).zip(module.constant(whole)).is_none_or(|(half, whole)| half == whole / 2)
    };
    let fits = match how {
        CooperativeMatrixReduce::Row => module.may_be_equal(result.rows, source.rows),
        CooperativeMatrixReduce::Column => module.may_be_equal(result.columns, source.columns),
        CooperativeMatrixReduce::CooperativeMatrixReduce2x2 => {
            is_half(result.rows, source.rows) && is_half(result.columns, source.columns)
        }
        _ => !how.contains(CooperativeMatrixReduce::CooperativeMatrixReduce2x2),
    };
    ensure!(fits, "the result's size does not fit this reduction");
    let combine = module.operand(inst, 2);
    ensure!(
        parameters(module, combine)? == [result.component.0; 2] && combine.ty == result.component,
        "the combining function must take two components and return one"
    );
    Ok(())
}

fn per_element(module: &Module, inst: &Inst) -> Checked {
    let matrix = Matrix::of(module, inst, inst)?;
    module.expect(inst, module.operand(inst, 0), SAME, "matrix")?;
    let function = module.operand(inst, 1);
    let &[row, column, element, ref rest @ ..] = parameters(module, function)? else {
        fail!("the function must take a row, a column and an element")
    };
    ensure!(
        [row, column].iter().all(|&ty| module.def(Id(ty)).shape.is_int32()),
        "a row and a column are 32-bit integers"
    );
    ensure!(
        Id(element) == matrix.component && function.ty == matrix.component,
        "the function must take and return a component"
    );
    ensure!(rest.len() == inst.len() - 2, "the function must have a parameter for each further operand");
    Ok(())
}
