//! Products of vectors and matrices, and the intrinsics of lighting.

use glasswing_base::Span;
use glasswing_tree::{NodeId, Op, Qualifiers, Scalar, Storage, Type};

use super::{Built, Call};
use crate::Lowerer;
use crate::expression::{Nodes, is_native, size};

impl Lowerer<'_> {
    pub(super) fn dot(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        self.built_in(Op::Dot, arguments, ty.component().map_or(ty, Type::scalar), span)
    }

    /// `mul`. Operands that do not fit are cut to the smaller size.
    pub(super) fn multiply(&mut self, call: Call<'_>) -> Built {
        let (&[left, right], span) = (call.arguments, call.span) else { return None };
        let (a, b, scalar) = (self.ty(left), self.ty(right), self.common_scalar(call.arguments)?.max(Scalar::Int));
        if a.is_scalar() || b.is_scalar() {
            return Some(self.binary(Op::Multiply, right, left, span));
        }
        let result = self.lower_type(call.result);
        if result.is_matrix() && !a.is_matrix() && !b.is_matrix() {
            return Some(self.outer_product(left, right, result, span));
        }
        let given = [a.rows(), if b.is_matrix() { b.columns() } else { b.rows() }];
        let inner = given[0].min(given[1]);
        let line = Type::vector(scalar, inner);
        let a = if a.is_matrix() { Type::matrix(scalar, a.columns(), inner) } else { line };
        let b = if b.is_matrix() { Type::matrix(scalar, inner, b.rows()) } else { line };
        let [left, right] = [(left, a), (right, b)].map(|(node, ty)| {
            let storage =
                if a.is_matrix() || b.is_matrix() { self.unit[node].qualifiers.storage } else { Storage::ParameterIn };
            self.coerce_as(node, ty, Qualifiers::new(storage))
        });
        if !a.is_matrix() && !b.is_matrix() {
            return Some(self.dot(&[left, right], line, span));
        }
        if is_native(a) && is_native(b) {
            return self.unit.binary(Op::Multiply, right, left, span);
        }
        Some(self.multiply_by_rows(left, right, scalar, span))
    }

    /// A matrix of one column times one of one row, where both are vectors.
    fn outer_product(&mut self, column: NodeId, row: NodeId, ty: Type, span: Span) -> NodeId {
        let mut steps = Nodes::new();
        let [column, row] = [column, row].map(|factor| self.save("@factor", factor, &mut steps));
        let scaled = |index| {
            let (row, factor) = (self.again(row), self.part_again(column, index));
            self.binary(Op::Multiply, row, factor, span)
        };
        let mut rows: Nodes = (0..ty.columns()).map(scaled).collect();
        let matrix = self.assemble(ty, &mut rows, span);
        self.after(steps, matrix)
    }

    pub(super) fn determinant(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        let result = ty.component().map_or(ty, Type::scalar);
        if size(ty) == 1 {
            self.coerce(arguments[0], result)
        } else {
            self.built_in(Op::Determinant, arguments, result, span)
        }
    }

    /// SPIR-V multiplies only matrices of floats with at least two rows and columns.
    fn multiply_by_rows(&mut self, left: NodeId, right: NodeId, scalar: Scalar, span: Span) -> NodeId {
        let (a, b, mut steps) = (self.ty(left), self.ty(right), Nodes::new());
        let [left, right] = [left, right].map(|node| self.held("@factor", node, &mut steps));
        let mut rows = Nodes::new();
        for index in 0..a.columns() {
            let row = if a.is_matrix() { self.part_again(left, index) } else { left };
            let mut sum = None;
            for inner in 0..a.rows() {
                let (x, y) = (self.part_again(row, inner), self.part_again(right, inner));
                let term = self.binary(Op::Multiply, x, y, span);
                sum = Some(sum.map_or(term, |sum| self.binary(Op::Add, sum, term, span)));
            }
            rows.extend(sum);
        }
        let result = match (a.is_matrix(), b.is_matrix()) {
            (true, true) => self.assemble(Type::matrix(scalar, a.columns(), b.rows()), &mut rows, span),
            (true, false) => self.assemble(Type::vector(scalar, a.columns()), &mut rows, span),
            _ => rows[0],
        };
        self.after(steps, result)
    }

    pub(super) fn transpose(&mut self, call: Call<'_>) -> Built {
        let &[matrix] = call.arguments else { return None };
        let from = self.ty(matrix);
        if !from.is_matrix() {
            return Some(matrix);
        }
        let ty = Type::matrix(from.component()?, from.rows(), from.columns());
        if is_native(ty) {
            return Some(self.built_in(Op::Transpose, &[matrix], ty, call.span));
        }
        let mut steps = Nodes::new();
        let matrix = self.held("@matrix", matrix, &mut steps);
        let component = |index| {
            let row = self.part_again(matrix, index % ty.rows());
            self.part(row, index / ty.rows())
        };
        let mut components: Nodes = (0..size(ty)).map(component).collect();
        let result = self.assemble(ty, &mut components, call.span);
        Some(self.after(steps, result))
    }

    /// `dst`
    pub(super) fn distance_vector(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        let mut steps = Nodes::new();
        let [a, b] = [0, 1].map(|index| self.repeatable("@vector", arguments[index], &mut steps));
        let [ay, by, az, bw] = [(a, 1), (b, 1), (a, 2), (b, 3)].map(|(vector, index)| self.part_again(vector, index));
        let mut parts = [self.number(1.0, self.ty(ay), span), self.binary(Op::Multiply, ay, by, span), az, bw];
        let result = self.assemble(ty, &mut parts, span);
        self.after(steps, result)
    }

    /// `lit`: the ambient, diffuse and specular factors, and 1.
    pub(super) fn lighting(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        let mut steps = Nodes::new();
        let [light, half] = [0, 1].map(|index| self.repeatable("@cosine", arguments[index], &mut steps));
        let [one, last] = [(); 2].map(|()| self.number(1.0, ty, span));
        let [floor, edge, dark] = [(); 3].map(|()| self.number(0.0, ty, span));
        let both = [self.again(light), self.again(half)];
        let lowest = self.built_in(Op::Min, &both, ty, span);
        let is_away = self.binary(Op::Less, lowest, edge, span);
        let power = self.built_in(Op::Pow, &[half, arguments[2]], ty, span);
        let mut parts = [
            one,
            self.built_in(Op::Max, &[light, floor], ty, span),
            self.choose(is_away, [dark, power], ty, span),
            last,
        ];
        let result = self.assemble(Type::vector(ty.component().unwrap_or(Scalar::Float), 4), &mut parts, span);
        self.after(steps, result)
    }
}
