//! The rules for cooperative matrices and vectors, and for tensors.

use glasswing_tree::{Family, Flags, Function, NodeKind, Op, Opaque, Size, Storage, Type};

use super::Call;
use crate::code;

/// The places of a cooperative matrix's parameters, counted from its scope.
const ROWS: usize = 1;
const COLUMNS: usize = 2;
pub(super) const USE: usize = 3;

const NON_TEMPORAL: i64 = 1;
const OUT_OF_BOUNDS_VALUE: i64 = 2;

impl<'a> Call<'a> {
    pub(super) fn cooperative(&mut self) {
        let op = self.op;
        match op {
            Op::CoopMatLoad | Op::CoopMatStore | Op::CoopMatLoadNV | Op::CoopMatStoreNV => self.shared_memory(1),
            Op::CoopMatStoreTensorNV | Op::CoopVecLoadNV | Op::CoopVecStoreNV => self.shared_memory(1),
            Op::CoopMatLoadTensorNV => {
                self.shared_memory(1);
                self.decoders();
            }
            Op::CoopMatMulAdd => self.multiplied_matrices(),
            Op::CoopMatReduceNV | Op::CoopMatReduceEXT => self.reduction(),
            Op::CoopMatPerElementNV | Op::CoopMatPerElementEXT => self.per_element(),
            Op::CoopVecMatMulNV => self.all_constant(&[2, 5, 6, 7, 8, 9]),
            Op::CoopVecMatMulAddNV => self.all_constant(&[2, 5, 8, 9, 10, 11, 12]),
            Op::CoopVecOuterProductAccumulateNV => {
                self.all_constant(&[5, 6]);
                if self.component(0) != self.component(1) {
                    self.error(code::MISMATCHED_TYPES, "needs two vectors of one component type");
                }
            }
            Op::CreateTensorLayoutNV | Op::CreateTensorViewNV => {
                (0..self.arguments.len()).for_each(|index| self.type_parameter(index));
            }
            Op::TensorReadARM | Op::TensorWriteARM => self.tensor_access(),
            Op::TensorSizeARM if self.constant(1, "the dimension") => {
                self.known_components_within(1, "a dimension", 0, i64::from(self.size(0, 0).value().unwrap_or(1)) - 1);
            }
            _ => {}
        }
    }

    fn all_constant(&mut self, indices: &[usize]) {
        for &index in indices {
            self.constant(index, &format!("argument {}", index + 1));
        }
    }

    /// An argument that becomes a parameter of the result's type.
    fn type_parameter(&mut self, index: usize) {
        let is_switch = self.op == Op::CreateTensorViewNV && index == 1;
        match self.ty(index) {
            Type::BOOL if is_switch => self.all_constant(&[index]),
            Type::INT | Type::UINT if !is_switch => self.all_constant(&[index]),
            _ => {
                let wanted = if is_switch { "needs a `bool` here" } else { "needs an `int` or a `uint` here" };
                self.argument_error(code::BAD_ARGUMENT, index, wanted);
            }
        }
    }

    fn component(&self, index: usize) -> Type {
        self.unit.types.as_parametric(self.ty(index)).map_or(Type::ERROR, |it| it.component)
    }

    /// A parameter of an argument's type.
    fn size(&self, index: usize, parameter: usize) -> Size {
        let parametric = self.unit.types.as_parametric(self.ty(index));
        parametric.and_then(|it| it.parameters.get(parameter).copied()).unwrap_or(Size::Fixed(0))
    }

    fn multiplied_matrices(&mut self) {
        let unit = self.unit;
        let differ = |a: Size, b: Size| match (a, b) {
            (Size::Specialized { node: a, .. }, Size::Specialized { node: b, .. }) => {
                matches!((unit[a].kind, unit[b].kind), (NodeKind::Symbol(a), NodeKind::Symbol(b)) if a != b)
            }
            _ => a != b,
        };
        if differ(self.size(0, COLUMNS), self.size(1, ROWS)) {
            self.error(code::MISMATCHED_TYPES, "needs as many columns in the first matrix as rows in the second");
        } else if differ(self.size(0, ROWS), self.size(2, ROWS)) || differ(self.size(1, COLUMNS), self.size(2, COLUMNS))
        {
            self.error(code::MISMATCHED_TYPES, "needs a third matrix of the product's size");
        }
        for (index, name) in ["gl_MatrixUseA", "gl_MatrixUseB", "gl_MatrixUseAccumulator"].into_iter().enumerate() {
            if matches!(self.size(index, USE), Size::Fixed(found) if found as usize != index) {
                self.argument_error(
                    code::MISMATCHED_TYPES,
                    index,
                    &format!("needs a matrix with the use `{name}` here"),
                );
            }
        }
        if self.arguments.len() > 3 {
            self.folded(3, "the operands");
        }
    }

    /// The function that an argument names, and the types of its parameters, which must all be `const in`.
    fn callback(&mut self, index: usize) -> Option<(&'a Function, Vec<Type>)> {
        let unit = self.unit;
        let NodeKind::FunctionName(function) = unit[*self.arguments.get(index)?].kind else { return None };
        let parameters = unit.functions[function].parameters.iter().map(|&it| &unit.variables[it]);
        if parameters.clone().any(|it| it.qualifiers.storage != Storage::ReadOnly) {
            self.argument_error(code::BAD_ARGUMENT, index, "needs a function whose parameters are all `const in`");
        }
        Some((&unit.functions[function], parameters.map(|it| it.ty).collect()))
    }

    fn bad_callback(&mut self, index: usize, wanted: &str) {
        let component = self.unit.spell(self.component(0));
        let problem = format!("needs a function of the form `{}`", wanted.replace('T', &component));
        self.argument_error(code::MISMATCHED_TYPES, index, &problem);
    }

    fn decoders(&mut self) {
        let (types, component) = (&self.unit.types, self.component(0));
        let first = (4..self.arguments.len()).find(|&index| self.is_opaque(index, Opaque::Function));
        for index in first.map_or(0..0, |first| first..self.arguments.len()) {
            let Some((function, parameters)) = self.callback(index) else { continue };
            let is_coordinate = |ty| types.as_array(ty).is_some_and(|(element, _)| element == Type::UINT);
            let takes = matches!(parameters[..], [block, a, b] if types.referent(block).is_some() && is_coordinate(a) && is_coordinate(b));
            let is_vector = types.element(function.result) == Some(component)
                && (function.result.is_vector() || types.family(function.result) == Some(Family::LongVector))
                && matches!(types.component_count(function.result), 2 | 4 | 8);
            if Some(index) == first && !(takes && function.result == component) {
                self.bad_callback(index, "T f(reference, uint[], uint[])");
            } else if Some(index) != first && !(takes && is_vector) {
                self.bad_callback(index, "vector<T, 2, 4 or 8> f(reference, uint[], uint[])");
            }
        }
    }

    fn reduction(&mut self) {
        let component = self.component(0);
        self.folded(2, "the kind of reduction");
        if self.callback(3).is_some_and(|(function, it)| function.result != component || it != [component; 2]) {
            self.bad_callback(3, "T f(T, T)");
        }
    }

    fn per_element(&mut self) {
        let (types, matrix, component) = (&self.unit.types, self.ty(1), self.component(1));
        if !types.same(self.ty(0), matrix) {
            self.error(code::MISMATCHED_TYPES, "needs its result and its input to have one type");
        }
        let mut wanted = vec![Type::UINT, Type::UINT, component];
        for index in 3..self.arguments.len() {
            let is_matrix = types.family(self.ty(index)) == Some(Family::CooperativeMatrix);
            if is_matrix && !types.same(self.ty(index), matrix) {
                self.argument_error(code::MISMATCHED_TYPES, index, "needs every matrix to have the input's type");
            }
            wanted.push(if is_matrix { component } else { self.ty(index) });
        }
        let fits =
            |found: &[Type]| found.len() == wanted.len() && found.iter().zip(&wanted).all(|(&a, &b)| types.same(a, b));
        if self.callback(2).is_some_and(|(function, parameters)| function.result != component || !fits(&parameters)) {
            let list: Vec<String> = wanted.iter().map(|&ty| self.unit.spell(ty)).collect();
            let problem = format!("needs a function of the form `{} f({})`", list[2], list.join(", "));
            self.argument_error(code::MISMATCHED_TYPES, 2, &problem);
        }
    }

    fn tensor_access(&mut self) {
        let (types, element) = (&self.unit.types, self.component(0));
        let (barred, keyword) = if self.op == Op::TensorReadARM {
            (Flags::WRITE_ONLY, "writeonly")
        } else {
            (Flags::READ_ONLY, "readonly")
        };
        if self.unit[self.arguments[0]].qualifiers.has(barred) {
            self.argument_error(code::WRONG_MEMORY, 0, &format!("cannot take a `{keyword}` tensor"));
        }
        let coordinates = types.as_array(self.ty(1)).and_then(|(_, size)| size.value());
        if coordinates != self.size(0, 0).value() {
            self.argument_error(code::MISMATCHED_TYPES, 1, "needs one coordinate for each of the tensor's dimensions");
        }
        if types.innermost(self.ty(2)) != element {
            self.argument_error(code::MISMATCHED_TYPES, 2, "needs data of the tensor's element type");
        }
        if self.arguments.len() < 4 || !self.folded(3, "the operands") {
            return;
        }
        let has_value = self.int(3).is_some_and(|operands| operands & OUT_OF_BOUNDS_VALUE != 0);
        if self.int(3).is_some_and(|operands| operands & !(NON_TEMPORAL | OUT_OF_BOUNDS_VALUE) != 0) {
            self.argument_error(code::BAD_ARGUMENT, 3, "takes only the `gl_TensorOperands` constants as operands");
        } else if has_value && self.op == Op::TensorWriteARM {
            self.argument_error(code::BAD_ARGUMENT, 3, "takes no out-of-bounds value");
        } else if self.arguments.len() != 4 + usize::from(has_value) {
            self.error(code::BAD_ARGUMENT, "needs one more argument for an out-of-bounds value, and none otherwise");
        } else if has_value && self.constant(4, "the out-of-bounds value") && self.ty(4) != element {
            self.argument_error(code::MISMATCHED_TYPES, 4, "needs an out-of-bounds value of the tensor's element type");
        }
    }
}
