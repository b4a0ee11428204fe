//! HLSL has matrices that SPIR-V lacks: of integers, of `bool`, and of one row or one column.
//!
//! They are emitted as matrices, with only the instructions that arrays have too, and turned into arrays at the end.

use glasswing_base::{Diagnostics, Span};
use glasswing_spirv::{Decoration, Id, Module, Op, Section, operands};
use glasswing_tree::Scalar;

use crate::{Emitter, code};

impl Emitter<'_> {
    /// The type of such a matrix, if it is one and is to become an array. A column of one component is a scalar.
    pub(crate) fn odd_matrix_type(&mut self, scalar: Scalar, columns: u32, rows: u32) -> Option<Id> {
        if !self.options.odd_matrices_as_arrays || (scalar.is_float() && columns > 1 && rows > 1) {
            return None;
        }
        let (column, length) = (self.vector_type(scalar, rows), self.uint(columns));
        let ty = self.module.intern_type(Op::TypeMatrix, &operands![column, columns]);
        if !self.odd_matrices.contains(&(ty, length)) {
            self.odd_matrices.push((ty, length));
        }
        Some(ty)
    }

    pub(crate) fn turn_odd_matrices_into_arrays(&mut self) {
        for (ty, length) in std::mem::take(&mut self.odd_matrices) {
            let Some(inst) = self.module.def(ty) else { continue };
            self.module[inst].op = Op::TypeArray;
            self.module.operands_mut(inst)[1] = length.into();
        }
    }
}

/// Reports each such matrix that a buffer of the legalized module still holds, as an array has no matrix layout.
pub fn check_odd_matrices(module: &Module, diagnostics: &mut Diagnostics) {
    for &inst in module.section(Section::Decorations).iter().filter(|&&inst| module[inst].op == Op::MemberDecorate) {
        let &[owner, member, decoration, ..] = module.operands(inst) else { continue };
        let mut ty = module.operands_of(owner.id())[member.word() as usize].id();
        while matches!(module.op_of(ty), Op::TypeArray | Op::TypeRuntimeArray) {
            ty = module.operands_of(ty)[0].id();
        }
        if decoration.word() == Decoration::MatrixStride.0 && module.op_of(ty) != Op::TypeMatrix {
            let message = "a buffer holds a matrix of integers, of `bool`, or of one row or column";
            diagnostics.error(code::NO_SPIRV_FORM, Span::NONE, message).note("use an array of vectors");
            return;
        }
    }
}
