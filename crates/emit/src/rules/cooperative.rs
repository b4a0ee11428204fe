//! The sizes and constants that cooperative matrices, cooperative vectors and tensor layouts must agree on.

use glasswing_spirv::{CooperativeMatrixLayout, Scope};
use glasswing_tree::{Family, NodeId, NodeKind, Op, Parametric, Scalar, Size, Type, Unit};

/// The places of a cooperative matrix's parameters. NVIDIA's have the width of their components before these.
const SCOPE: usize = 0;
const ROWS: usize = 1;
const COLUMNS: usize = 2;
const USE: usize = 3;

/// The values of `gl_MatrixUseB` and `gl_MatrixUseAccumulator`.
const USE_B: i64 = 1;
const ACCUMULATOR: i64 = 2;

/// `gl_ComponentTypeSignedInt8PackedNV` and its unsigned twin, which put four values in one component.
const PACKED: [i64; 2] = [1_000_491_000, 1_000_491_001];

/// Whether both are known now, and differ.
fn differ(a: Option<i64>, b: Option<i64>) -> bool {
    a.zip(b).is_some_and(|(a, b)| a != b)
}

fn parameter(parametric: &Parametric, place: usize) -> Option<i64> {
    if let &Size::Fixed(value) = parametric.parameters.get(place)? { Some(value.into()) } else { None }
}

pub(super) fn type_problem(parametric: &Parametric) -> Option<&'static str> {
    let is_group = |scope| [Scope::Subgroup, Scope::Workgroup].iter().any(|it| i64::from(it.0) == scope);
    let scope = parameter(parametric, SCOPE + usize::from(parametric.family == Family::CooperativeMatrixNv));
    match parametric.family {
        Family::CooperativeMatrix | Family::CooperativeMatrixNv if !scope.is_none_or(is_group) => {
            Some("a cooperative matrix spans `gl_ScopeSubgroup` or `gl_ScopeWorkgroup`")
        }
        Family::CooperativeMatrix if parameter(parametric, USE).is_some_and(|it| it > ACCUMULATOR) => {
            Some("a cooperative matrix's use must be one of the `gl_MatrixUse*` constants")
        }
        _ => None,
    }
}

pub(super) fn call_problem(unit: &Unit, result: Type, op: Op, arguments: &[NodeId]) -> Option<&'static str> {
    let int = |index: usize| unit.constant_int(*arguments.get(index)?);
    let size = |index: usize, place| parameter(unit.types.as_parametric(unit[arguments[index]].ty)?, place);
    let counts_dimensions = |each: i64| differ(size(0, 0).map(|it| it * each), Some(arguments.len() as i64 - 1));
    let (is_wrong, problem) = match op {
        Op::CoopVecMatMulNV | Op::CoopVecMatMulAddNV => {
            let rows = if op == Op::CoopVecMatMulNV { 6 } else { 9 };
            let columns = int(rows + 1).filter(|_| int(2).is_some_and(|it| !PACKED.contains(&it)));
            let is_wrong = differ(size(0, 0), int(rows)) || differ(size(1, 0), columns);
            (is_wrong, "the result must have M components, and the input K")
        }
        Op::CoopMatMulAddNV => {
            let pairs = [((0, COLUMNS), (1, ROWS)), ((0, ROWS), (2, ROWS)), ((1, COLUMNS), (2, COLUMNS))];
            let is_wrong = pairs.iter().any(|(a, b)| differ(size(a.0, a.1 + 1), size(b.0, b.1 + 1)));
            (is_wrong, "the matrices must be of M by K, K by N and M by N components")
        }
        Op::CoopMatLoad | Op::CoopMatStore => {
            // A block has 4 rows of 16 bytes, and the stride says how many of them are interleaved.
            let stride = int(3)?;
            let (down, across) = match CooperativeMatrixLayout(int(4)? as u32) {
                CooperativeMatrixLayout::RowBlockedInterleavedARM => (1, stride),
                CooperativeMatrixLayout::ColumnBlockedInterleavedARM => (stride, 1),
                _ => return None,
            };
            if ![1, 2, 4].contains(&stride) {
                return Some("the stride of interleaved blocks must be 1, 2 or 4");
            }
            let bits = i64::from(unit.types.scalar_of(unit[arguments[0]].ty)?.bits());
            let is_wrong = size(0, ROWS).is_some_and(|rows| rows % (4 * down) != 0)
                || size(0, COLUMNS).is_some_and(|columns| columns * bits % (128 * across) != 0);
            (is_wrong, "the matrix must consist of whole groups of interleaved blocks, each 4 rows of 16 bytes")
        }
        Op::CoopMatMulAdd => (int(3).is_some_and(|it| !(0..32).contains(&it)), "these are no `gl_MatrixOperands*`"),
        Op::CoopMatTransposeNV | Op::CoopMatTransposeEXT => {
            let is_wrong = differ(size(0, ROWS), size(1, COLUMNS)) || differ(size(0, COLUMNS), size(1, ROWS));
            (is_wrong, "the result's rows must be the input's columns, and the other way round")
        }
        Op::CoopMatReduceNV | Op::CoopMatReduceEXT => {
            let is_halved = |axis| !differ(size(0, axis).map(|it| 2 * it), size(1, axis));
            match int(2)? {
                1 => (differ(size(0, ROWS), size(1, ROWS)), "reducing each row keeps the number of rows"),
                2 => (differ(size(0, COLUMNS), size(1, COLUMNS)), "reducing each column keeps the number of columns"),
                4 => (!is_halved(ROWS) || !is_halved(COLUMNS), "reducing by 2x2 halves the rows and the columns"),
                kind => (kind != 3, "this is no `gl_CooperativeMatrixReduce*`"),
            }
        }
        Op::CoopMatLoadTensorNV => {
            let is_layout = |&it: &NodeId| unit.types.family(unit[it].ty) == Some(Family::TensorLayout);
            let dimensions = size(arguments.iter().position(is_layout)?, 0);
            let is_wrong = coordinate_sizes(unit, arguments).any(|it| differ(Some(it.into()), dimensions));
            (is_wrong, "a decoding function takes one coordinate for each dimension of the tensor")
        }
        Op::SetTensorLayoutBlockSizeNV
        | Op::SetTensorLayoutDimensionNV
        | Op::SetTensorLayoutStrideNV
        | Op::SetTensorViewDimensionsNV
        | Op::SetTensorViewStrideNV => (counts_dimensions(1), "this needs one value for each dimension"),
        Op::SliceTensorLayoutNV => (counts_dimensions(2), "this needs an offset and a span for each dimension"),
        Op::VectorToCoopmatQCOM => return conversion_problem(unit, unit[arguments[0]].ty, result),
        Op::CoopmatToVectorQCOM => return conversion_problem(unit, result, unit[arguments[0]].ty),
        Op::BitcastQCOM => {
            let bits = |ty| array_shape(unit, ty).and_then(|(scalar, length)| Some(length? * i64::from(scalar.bits())));
            (differ(bits(result), bits(unit[arguments[0]].ty)), "both arrays must have the same number of bytes")
        }
        _ => return None,
    };
    is_wrong.then_some(problem)
}

/// Each invocation's `array` is a row of the `matrix`, or a column of a `gl_MatrixUseB`.
fn conversion_problem(unit: &Unit, array: Type, matrix: Type) -> Option<&'static str> {
    let ((element, length), matrix) = (array_shape(unit, array)?, unit.types.as_parametric(matrix)?);
    let component = matrix.component.component()?;
    let Some(usage) = parameter(matrix, USE) else {
        return Some("the matrix's use cannot be a specialization constant");
    };
    let bits = |count: Option<i64>, scalar: Scalar| count.map(|count| count * i64::from(scalar.bits()));
    let line = bits(parameter(matrix, if usage == USE_B { ROWS } else { COLUMNS }), component);
    let (is_factor, own) = (usage != ACCUMULATOR, bits(length, element));
    let integers = if is_factor { [Scalar::Int8, Scalar::Uint8] } else { [Scalar::Int, Scalar::Uint] };
    Some(if differ(parameter(matrix, SCOPE), Some(Scope::Subgroup.0.into())) {
        "the matrix must span `gl_ScopeSubgroup`"
    } else if element != component && element != Scalar::Uint {
        "the array must hold the matrix's components, or `uint`"
    } else if !integers.contains(&component) && ![Scalar::Float, Scalar::Float16].contains(&component) {
        "a factor holds floats or 8-bit integers, and an accumulator floats or 32-bit integers"
    } else if is_factor && differ(line, Some(256)) {
        "each invocation's part of a factor must have 32 bytes"
    } else if differ(own, line) {
        "the array must have the size of a row of the matrix, or of a column of a `gl_MatrixUseB`"
    } else {
        return None;
    })
}

/// The elements of an array of scalars, and their number if it is known now.
fn array_shape(unit: &Unit, ty: Type) -> Option<(Scalar, Option<i64>)> {
    let (element, size) = unit.types.as_array(ty)?;
    Some((element.component()?, if let Size::Fixed(length) = size { Some(length.into()) } else { None }))
}

/// The sizes of the arrays that the functions among the arguments take.
fn coordinate_sizes(unit: &Unit, arguments: &[NodeId]) -> impl Iterator<Item = u32> {
    let function = |&it: &NodeId| if let NodeKind::FunctionName(id) = unit[it].kind { Some(id) } else { None };
    let parameters = arguments.iter().filter_map(function).flat_map(|id| &unit.functions[id].parameters);
    parameters.filter_map(|&parameter| unit.types.as_array(unit.variables[parameter].ty)?.1.value())
}
