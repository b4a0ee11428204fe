//! The rules for single operations, most of them calls of built-in functions.

use glasswing_base::Span;
use glasswing_lang::{Extension, Stage};
use glasswing_spirv::{Id, Scope, StorageClass};
use glasswing_tree::{Family, Lowering, NodeId, NodeKind, Op, Scalar, Size, Unit};

use crate::Emitter;

/// The places of a cooperative matrix's rows and columns among its parameters.
const ROWS: usize = 1;
const COLUMNS: usize = 2;

/// `gl_ComponentTypeSignedInt8PackedNV` and its unsigned twin, which put four values in one component.
const PACKED: [i64; 2] = [1_000_491_000, 1_000_491_001];
/// `gl_CooperativeMatrixReduce2x2NV`
const TWO_BY_TWO: i64 = 4;

/// One call, as far as its types and constants are known now.
struct Arguments<'a>(&'a Unit, &'a [NodeId]);

impl Arguments<'_> {
    fn int(&self, index: usize) -> Option<i64> {
        self.0.constant_int(*self.1.get(index)?)
    }

    /// A parameter of an argument's type.
    fn size(&self, index: usize, parameter: usize) -> Option<i64> {
        match self.0.types.as_parametric(self.0[self.1[index]].ty)?.parameters.get(parameter)? {
            &Size::Fixed(size) => Some(size.into()),
            _ => None,
        }
    }

    fn problem(&self, op: Op) -> Option<&'static str> {
        let differ = |a: Option<i64>, b: Option<i64>| a.zip(b).is_some_and(|(a, b)| a != b);
        let (is_wrong, problem) = match op {
            Op::CoopVecMatMulNV | Op::CoopVecMatMulAddNV => {
                let rows = if op == Op::CoopVecMatMulNV { 6 } else { 9 };
                let columns = self.int(rows + 1).filter(|_| self.int(2).is_some_and(|it| !PACKED.contains(&it)));
                let is_wrong = differ(self.size(0, 0), self.int(rows)) || differ(self.size(1, 0), columns);
                (is_wrong, "the result must have M components, and the input K")
            }
            Op::CoopMatMulAddNV => {
                let pairs = [((0, COLUMNS), (1, ROWS)), ((0, ROWS), (2, ROWS)), ((1, COLUMNS), (2, COLUMNS))];
                // The first parameter of these is the width of their components.
                let is_wrong = pairs.iter().any(|(a, b)| differ(self.size(a.0, a.1 + 1), self.size(b.0, b.1 + 1)));
                (is_wrong, "the matrices must be of M by K, K by N and M by N components")
            }
            Op::CoopMatReduceNV | Op::CoopMatReduceEXT if self.int(2) == Some(TWO_BY_TWO) => {
                let is_wrong = |axis| differ(self.size(0, axis).map(|it| 2 * it), self.size(1, axis));
                (is_wrong(ROWS) || is_wrong(COLUMNS), "a reduction by 2x2 gives half the rows and half the columns")
            }
            Op::SetMeshOutputsEXT => {
                let exceeds =
                    |index, most: Option<u32>| self.int(index).is_some_and(|it| it > most.unwrap_or(0).into());
                let is_wrong = exceeds(0, self.0.modes.vertices) || exceeds(1, self.0.modes.max_primitives);
                (is_wrong, "this is more vertices or primitives than the shader has room for")
            }
            Op::CoopMatLoadTensorNV => {
                let layout = (0..self.1.len()).find(|&it| self.family(it) == Some(Family::TensorLayout))?;
                let is_wrong = self.coordinate_sizes().any(|size| differ(Some(size.into()), self.size(layout, 0)));
                (is_wrong, "a decoding function takes one coordinate for each dimension of the tensor")
            }
            _ => {
                let is_derivative = matches!(op.lowering(), Lowering::Derivative(_));
                let is_wrong = is_derivative && self.0[self.1[0]].ty.component() == Some(Scalar::Double);
                (is_wrong, "Vulkan has no derivatives of doubles; convert the value to `float` first")
            }
        };
        is_wrong.then_some(problem)
    }

    fn family(&self, index: usize) -> Option<Family> {
        self.0.types.family(self.0[self.1[index]].ty)
    }

    /// The sizes of the arrays that the functions among the arguments take.
    fn coordinate_sizes(&self) -> impl Iterator<Item = u32> {
        let unit = self.0;
        let function = |&it: &NodeId| if let NodeKind::FunctionName(id) = unit[it].kind { Some(id) } else { None };
        let parameters = self.1.iter().filter_map(function).flat_map(|id| &unit.functions[id].parameters);
        parameters.filter_map(|&parameter| unit.types.as_array(unit.variables[parameter].ty)?.1.value())
    }
}

impl Emitter<'_> {
    #[inline]
    pub(crate) fn check_call(&mut self, op: Op, arguments: &[NodeId], span: Span) {
        if self.is_strict()
            && let Some(problem) = Arguments(self.unit, arguments).problem(op)
        {
            self.forbid(span, problem);
        }
    }

    /// For a barrier or an atomic operation.
    pub(crate) fn check_scope(&mut self, scope: Id) {
        let is_known = |word| (Scope::Device.0..=Scope::ShaderCallKHR.0).contains(&word);
        if let Some(word) = self.constant_word(scope).filter(|&word| self.is_strict() && !is_known(word)) {
            self.forbid(self.span, format!("Vulkan has no scope numbered {}", word as i32))
                .note("use one of the `gl_Scope*` constants");
        }
    }

    /// For a cooperative matrix's type, whose last parameter is its use.
    pub(crate) fn check_matrix_use(&mut self, usage: Size) {
        if self.is_strict() && matches!(usage, Size::Fixed(3..)) {
            self.forbid(self.span, "a cooperative matrix's use must be one of the `gl_MatrixUse*` constants");
        }
    }

    /// For a load.
    #[inline]
    pub(crate) fn check_read(&mut self, pointer: Id) {
        if self.unit.dialect.stage == Stage::Mesh
            && self.storage_class_of(pointer) == StorageClass::Output
            && self.is_strict()
            && self.requests(Extension::EXT_mesh_shader)
        {
            self.forbid(self.span, "a mesh shader's outputs can be written, but not read");
        }
    }
}
