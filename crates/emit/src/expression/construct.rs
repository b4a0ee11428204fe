//! Constructors.

use glasswing_spirv::{Capability, Id, Op, operands};
use glasswing_tree::{NodeId, NodeKind, Precision, Scalar, Value};

use super::operation_qualifiers;
use crate::Emitter;
use crate::builder::Ids;

#[derive(Clone, Copy)]
struct MatrixSize {
    columns: u32,
    rows: u32,
}

impl Emitter<'_> {
    pub(super) fn constructor(&mut self, id: NodeId, arguments: &[NodeId]) -> Id {
        let qualifiers = operation_qualifiers(&self.unit[id]);
        let values = self.argument_values(arguments);
        let ty = self.node_type(id);
        let first = values.first().map_or(Id::NONE, |&value| self.type_of(value));
        let result = match self.module.op_of(ty) {
            Op::TypeStruct | Op::TypeArray => self.construct_relaid(ty, &values),
            Op::TypeMatrix => self.construct_matrix(ty, &values, qualifiers.precision),
            Op::TypeSampledImage => self.op_ids(Op::SampledImage, ty, &values),
            Op::TypePointer => self.op_ids(Op::Bitcast, ty, &values),
            _ if first == ty => values[0],
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV if self.is_cooperative_matrix_type(first) => {
                self.require(Capability::CooperativeMatrixConversionsNV, "SPV_NV_cooperative_matrix2");
                self.op_ids(Op::CooperativeMatrixConvertNV, ty, &values)
            }
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => self.construct(ty, &values),
            // Between a long vector and a cooperative one.
            op if values.len() == 1
                && self.is_vector_type(first)
                && self.is_vector_type(ty)
                && op != self.module.op_of(first)
                && self.part_count(first) == self.part_count(ty) =>
            {
                self.op_ids(Op::Bitcast, ty, &values)
            }
            _ => self.construct_vector(ty, &values, qualifiers.precision),
        };
        self.mark_non_uniform(result, qualifiers.flags);
        result
    }

    /// The values of arguments. A variable that is given several times in a row is loaded once.
    pub(crate) fn argument_values(&mut self, arguments: &[NodeId]) -> Ids {
        let (mut values, mut last) = (Ids::new(), None);
        for &argument in arguments {
            let variable =
                if let NodeKind::Symbol(variable) = self.unit[argument].kind { Some(variable) } else { None };
            let repeated = values.last().copied().filter(|_| variable.is_some() && variable == last);
            values.push(repeated.unwrap_or_else(|| self.value(argument)));
            last = variable;
        }
        values
    }

    /// A vector or a scalar from the first components of `values`.
    pub(crate) fn construct_vector(&mut self, ty: Id, values: &[Id], precision: Precision) -> Id {
        if let &[only] = values
            && self.is_scalar_type(self.type_of(only))
        {
            return self.splat(only, ty, precision);
        }
        let components = self.components(values, self.part_count(ty), precision);
        if self.is_scalar_type(ty) {
            return components.first().copied().unwrap_or_default();
        }
        let vector = self.construct(ty, &components);
        self.with_precision(vector, precision)
    }

    /// The first `count` components of scalars, vectors and matrices.
    fn components(&mut self, values: &[Id], count: u32, precision: Precision) -> Ids {
        let mut components = Ids::new();
        for &value in values {
            let (ty, wanted) = (self.type_of(value), count - components.len() as u32);
            let rows = self.part_count(self.part_type(ty, 0));
            if self.module.op_of(ty) == Op::TypeMatrix {
                for index in 0..wanted.min(self.part_count(ty) * rows) {
                    components.push(self.matrix_component(value, index / rows, index % rows));
                }
            } else if self.is_vector_type(ty) {
                for index in 0..wanted.min(self.bounded_part_count(ty)) {
                    let component = self.extract(value, index);
                    components.push(self.with_precision(component, precision));
                }
            } else if wanted > 0 {
                components.push(value);
            }
        }
        components
    }

    fn matrix_component(&mut self, matrix: Id, column: u32, row: u32) -> Id {
        if self.is_scalar_type(self.part_type(self.type_of(matrix), 0)) {
            return self.extract(matrix, column);
        }
        self.op(Op::CompositeExtract, self.scalar_type_of(self.type_of(matrix)), &operands![matrix, column, row])
    }

    fn construct_matrix(&mut self, ty: Id, values: &[Id], precision: Precision) -> Id {
        let column_type = self.part_type(ty, 0);
        let (columns, rows) = (self.part_count(ty), self.part_count(column_type));
        let (first, source) = (values[0], self.type_of(values[0]));
        let source_size = (self.module.op_of(source) == Op::TypeMatrix)
            .then(|| MatrixSize { columns: self.part_count(source), rows: self.part_count(self.part_type(source, 0)) });
        let mut parts = Ids::new();
        if let Some(MatrixSize { rows: source_rows, .. }) =
            source_size.filter(|size| size.columns >= columns && size.rows >= rows)
        {
            for index in 0..columns {
                let column = self.extract(first, index);
                self.with_precision(column, precision);
                parts.push(if source_rows == rows {
                    column
                } else if self.is_scalar_type(column_type) {
                    self.extract(column, 0)
                } else {
                    self.shuffle(column, &[0, 1, 2, 3][..rows as usize], precision)
                });
            }
        } else if source == column_type && values.len() == columns as usize && values.iter().all(|&it| it == first) {
            parts.extend_from_slice(values);
        } else {
            let components = self.matrix_components(ty, values, source_size, precision);
            for column in components.chunks(rows as usize) {
                let column =
                    if self.is_scalar_type(column_type) { column[0] } else { self.construct(column_type, column) };
                parts.push(self.with_precision(column, precision));
            }
        }
        let matrix = self.construct(ty, &parts);
        self.with_precision(matrix, precision)
    }

    /// Every component of a new matrix, column by column. Those that `values` do not give are the identity's.
    fn matrix_components(
        &mut self,
        ty: Id,
        values: &[Id],
        source_size: Option<MatrixSize>,
        precision: Precision,
    ) -> Ids {
        let (columns, rows) = (self.part_count(ty), self.part_count(self.part_type(ty, 0)));
        let is_diagonal = values.len() == 1 && self.is_scalar_type(self.type_of(values[0]));
        let mut components = match source_size {
            None if !is_diagonal => self.components(values, columns * rows, precision),
            _ => Ids::new(),
        };
        let scalar = self.scalar_of(ty).unwrap_or(Scalar::Float);
        for index in components.len() as u32..columns * rows {
            let (column, row) = (index / rows, index % rows);
            components.push(match source_size {
                Some(size) if column < size.columns && row < size.rows => {
                    let component = self.matrix_component(values[0], column, row);
                    self.with_precision(component, precision)
                }
                _ if is_diagonal && column == row => values[0],
                _ => self.scalar_constant(Value::Int((column == row).into()), scalar),
            });
        }
        components
    }
}
