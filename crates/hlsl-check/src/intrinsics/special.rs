//! The intrinsics whose types no signature can state.

use smallvec::SmallVec;

use super::signature::{Fit, Passing};
use crate::checker::Checker;
use crate::expression::Cost;
use crate::{Argument, Class, Dimension, ExpressionId, Scalar, Shape, Texture, Type};

/// The shapes of the operands of `mul`, cut to fit each other, and that of its result.
fn product_shapes(left: Shape, right: Shape) -> [Shape; 3] {
    use Shape::{Matrix, Vector};
    match (left, right) {
        (Shape::Scalar, shape) | (shape, Shape::Scalar) => [left, right, shape],
        (Vector(a), Vector(b)) => [Vector(a.min(b)), Vector(a.min(b)), Shape::Scalar],
        (Vector(size), Matrix { rows, columns }) => {
            [Vector(size.min(rows)), Matrix { rows: size.min(rows), columns }, Vector(columns)]
        }
        (Matrix { rows, columns }, Vector(size)) => {
            [Matrix { rows, columns: size.min(columns) }, Vector(size.min(columns)), Vector(rows)]
        }
        (Matrix { rows, columns: a }, Matrix { rows: b, columns }) => {
            [Matrix { rows, columns: a.min(b) }, Matrix { rows: a.min(b), columns }, Matrix { rows, columns }]
        }
    }
}

impl Checker<'_> {
    /// The fit of arguments that are converted to `parameters`.
    fn converting_fit(
        &self,
        name: &'static str,
        result: Type,
        parameters: &[Type],
        arguments: &[ExpressionId],
    ) -> Option<Fit> {
        let cost =
            |sum, (&argument, &ty): (&ExpressionId, &Type)| Some(sum + self.conversion_cost(self.ty(argument), ty)?);
        let cost = arguments.iter().zip(parameters).try_fold(Cost::EXACT, cost)?;
        Some(Fit { name, result, arguments: parameters.iter().map(|&ty| Passing::Value(ty)).collect(), cost })
    }

    pub(super) fn fit_special(
        &mut self,
        name: &'static str,
        explicit: &[Argument],
        arguments: &[ExpressionId],
    ) -> Option<Fit> {
        match (name, arguments) {
            ("mul", &[left, right]) => {
                let (a, b) = (self.as_number(self.ty(left))?, self.as_number(self.ty(right))?);
                let common = self.common_scalar(a.component()?, b.component()?);
                let scalar = if common == Scalar::Bool { Scalar::Int } else { common.concrete() };
                let [left, right, result] =
                    product_shapes(a.shape(), b.shape()).map(|shape| Type::numeric(scalar, shape));
                self.converting_fit(name, result, &[left, right], arguments)
            }
            ("transpose", &[matrix]) => {
                let ty = self.ty(matrix);
                let Shape::Matrix { rows, columns } = ty.shape() else { return None };
                self.converting_fit(
                    name,
                    Type::numeric(ty.component()?, Shape::Matrix { rows: columns, columns: rows }),
                    &[ty],
                    arguments,
                )
            }
            // The call converts its arguments as `?:` does.
            ("select", &[condition, ..]) if arguments.len() == 3 && self.as_number(self.ty(condition)).is_some() => {
                Some(Fit {
                    name,
                    result: Type::VOID,
                    arguments: SmallVec::from_elem(Passing::AsItIs, 3),
                    cost: Cost::RENAMING,
                })
            }
            ("vk::static_pointer_cast" | "vk::reinterpret_pointer_cast", &[pointer]) => {
                self.fit_pointer_cast(name, explicit, pointer)
            }
            _ => None,
        }
    }

    fn fit_pointer_cast(&mut self, name: &'static str, explicit: &[Argument], pointer: ExpressionId) -> Option<Fit> {
        let from = self.types().object(self.ty(pointer)).filter(|object| object.class == Class::BufferPointer)?;
        let (target, alignment) = match *explicit {
            [Argument::Type(target)] => (target, Argument::Value(0)),
            [Argument::Type(target), alignment @ Argument::Value(_)] => (target, alignment),
            _ => return None,
        };
        let pointee = self.types().element(from).ty;
        let is_related = pointee == target.ty
            || self.types().struct_id(target.ty).is_some_and(|base| self.derives_from(pointee, base));
        let result = self.program.types.object_type(Class::BufferPointer, &[Argument::Type(target), alignment]);
        self.converting_fit(name, result, &[self.ty(pointer)], &[pointer])
            .filter(|_| is_related || name.contains("reinterpret"))
    }

    /// `GetDimensions([level,] sizes.. [, levels or samples])`
    pub(super) fn fit_dimensions(
        &self,
        name: &'static str,
        texture: Texture,
        arguments: &[ExpressionId],
    ) -> Option<Fit> {
        let sizes = texture.coordinates() - u32::from(texture.dimension == Dimension::Cube);
        let takes_level = match arguments.len().checked_sub(sizes as usize)? {
            0 => false,
            1 if texture.is_multisampled => false,
            2 if texture.has_levels() => true,
            _ => return None,
        };
        let mut passings = SmallVec::from_elem(Passing::Out, arguments.len());
        if takes_level {
            passings[0] = Passing::Value(Type::UINT);
        }
        let fits = arguments.iter().all(|&argument| self.as_number(self.ty(argument)).is_some());
        fits.then_some(Fit { name, result: Type::VOID, arguments: passings, cost: Cost::EXACT })
    }
}
