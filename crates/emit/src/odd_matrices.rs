//! HLSL has matrices that SPIR-V lacks: of integers, of `bool`, and of one row or one column.
//!
//! They are emitted as matrices, with only the instructions that arrays have too, and turned into arrays at the end.

use glasswing_spirv::{Id, Op, operands};
use glasswing_tree::Scalar;

use crate::Emitter;

#[derive(PartialEq)]
pub(crate) struct OddMatrix {
    pub ty: Id,
    /// That of the array which it becomes.
    length: Id,
}

impl Emitter<'_> {
    /// The type of such a matrix, if it is one and is to become an array. A column of one component is a scalar.
    pub(crate) fn odd_matrix_type(&mut self, scalar: Scalar, columns: u32, rows: u32) -> Option<Id> {
        if !self.options.odd_matrices_as_arrays || (scalar.is_float() && columns > 1 && rows > 1) {
            return None;
        }
        let (column, length) = (self.vector_type(scalar, rows), self.uint(columns));
        let ty = self.module.intern_type(Op::TypeMatrix, &operands![column, columns]);
        if !self.odd_matrices.contains(&OddMatrix { ty, length }) {
            self.odd_matrices.push(OddMatrix { ty, length });
        }
        Some(ty)
    }

    pub(crate) fn turn_odd_matrices_into_arrays(&mut self) {
        for OddMatrix { ty, length } in std::mem::take(&mut self.odd_matrices) {
            let Some(inst) = self.module.def(ty) else { continue };
            self.module[inst].op = Op::TypeArray;
            self.module.operands_mut(inst)[1] = length.into();
        }
    }
}
