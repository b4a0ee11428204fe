//! Builds composite values and takes them apart.

use glasswing_spirv::{Id, Op, Operand, operands};
use glasswing_tree::{Precision, Scalar, Value};

use super::{Ids, Operands};
use crate::{Emitter, limits};

impl Emitter<'_> {
    /// One member, element, column or component.
    pub(crate) fn extract(&mut self, composite: Id, index: u32) -> Id {
        let ty = self.part_type(self.type_of(composite), index);
        self.op(Op::CompositeExtract, ty, &operands![composite, index])
    }

    pub(crate) fn construct(&mut self, ty: Id, parts: &[Id]) -> Id {
        if self.specializing && parts.iter().all(|&part| self.is_constant(part)) {
            self.constant_composite(ty, parts)
        } else if self.replicates(ty, parts) {
            self.op_ids(Op::CompositeConstructReplicateEXT, ty, &parts[..1])
        } else {
            self.within(limits::PARTS, parts.len());
            self.op_ids(Op::CompositeConstruct, ty, parts)
        }
    }

    /// A value of the vector type `ty` with `scalar` in every component. For a scalar type, `scalar` itself.
    pub(crate) fn splat(&mut self, scalar: Id, ty: Id, precision: Precision) -> Id {
        let count = match self.module.op_of(ty) {
            Op::TypeVector => self.part_count(ty),
            Op::TypeVectorIdEXT => 1,
            _ => return scalar,
        };
        let vector = self.construct(ty, &Ids::from_elem(scalar, count as usize));
        self.with_precision(vector, precision)
    }

    /// `value`, repeated to the size of the vector `like` if it is a scalar. It keeps its component type.
    pub(crate) fn splat_like(&mut self, value: Id, like: Id, precision: Precision) -> Id {
        let (own, shape) = (self.type_of(value), self.type_of(like));
        if !self.is_scalar_type(own) || !self.is_vector_type(shape) {
            return value;
        }
        let ty = self.with_component_type(shape, own);
        self.splat(value, ty, precision)
    }

    /// If one is a scalar and the other a vector, makes both vectors.
    pub(crate) fn match_sizes(&mut self, left: Id, right: Id, precision: Precision) -> (Id, Id) {
        (self.splat_like(left, right, precision), self.splat_like(right, left, precision))
    }

    /// Some components of a vector: a scalar for one.
    pub(crate) fn shuffle(&mut self, vector: Id, components: &[u8], precision: Precision) -> Id {
        let result = if let &[only] = components {
            self.extract(vector, only.into())
        } else {
            let component = self.scalar_type_of(self.type_of(vector));
            let ty = self.module.intern_type(Op::TypeVector, &operands![component, components.len() as u32]);
            let mut operands = Operands::from_slice(&operands![vector, vector]);
            operands.extend(components.iter().map(|&index| Operand::Literal(index.into())));
            self.op(Op::VectorShuffle, ty, &operands)
        };
        self.with_precision(result, precision)
    }

    /// Indexes `value` without a variable, for a specialization constant: a computed index selects among all parts.
    pub(crate) fn pick(&mut self, value: Id, indices: &[Id]) -> Id {
        let Some((&index, rest)) = indices.split_first() else { return value };
        let known = self.constant_word(index);
        let first = self.extract(value, known.unwrap_or(0));
        let mut result = self.pick(first, rest);
        for position in 1..if known.is_some() { 0 } else { self.bounded_part_count(self.type_of(value)) } {
            let (bool, number) = (
                self.scalar_type(Scalar::Bool),
                self.splat_constant(Value::Uint(position.into()), self.type_of(index)),
            );
            let (is_chosen, part) =
                (self.op(Op::IEqual, bool, &operands![index, number]), self.extract(value, position));
            let part = self.pick(part, rest);
            result = self.select_parts(is_chosen, part, result);
        }
        result
    }

    /// Before SPIR-V 1.4, only scalars can be selected by a scalar.
    fn select_parts(&mut self, condition: Id, then: Id, otherwise: Id) -> Id {
        let ty = self.type_of(then);
        if self.is_scalar_type(ty) {
            return self.op(Op::Select, ty, &operands![condition, then, otherwise]);
        }
        let count = self.bounded_part_count(ty);
        let select = |index| {
            let (then, otherwise) = (self.extract(then, index), self.extract(otherwise, index));
            self.select_parts(condition, then, otherwise)
        };
        let parts: Ids = (0..count).map(select).collect();
        self.construct(ty, &parts)
    }
}
