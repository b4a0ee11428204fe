//! The intrinsic functions, and the methods of textures and buffers.

mod atomics;
mod buffers;
mod expansions;
mod geometry;
mod model6;
mod queries;
mod rays;
mod table;
mod textures;
mod typed;
mod waves;

use glasswing_base::{Name, Span};
use glasswing_tree::{NodeId, Op, Scalar, Type};

pub use self::table::names;
use self::table::{Domain, Form, Row, Shapes};
use crate::Translator;
use crate::expression::{Nodes, common_shape};

/// One call of an intrinsic or of a built-in method.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub arguments: &'a [NodeId],
    pub span: Span,
}

/// `None` if the arguments do not fit.
pub type Built = Option<NodeId>;

impl Translator<'_> {
    /// `None` if there is no intrinsic of this name.
    pub fn intrinsic(&mut self, name: Name, arguments: &[NodeId], span: Span) -> Option<NodeId> {
        let call = Call { arguments, span };
        let built = match table::find(self.text(name)) {
            Some(row) => self.apply_row(row, call),
            None => self.old_texture_function(name, call).or_else(|| self.model_6_intrinsic(name, call))?,
        };
        Some(built.unwrap_or_else(|| self.refuse(name, call)))
    }

    /// `None` if the object has no built-in method of this name.
    pub fn built_in_method(&mut self, object: NodeId, name: Name, arguments: &[NodeId], span: Span) -> Option<NodeId> {
        let (ty, call) = (self.ty(object), Call { arguments, span });
        let built = if let Some(sampler) = ty.as_sampler() {
            self.texture_method(object, sampler, name, call)?
        } else if let Some(buffer) = self.buffer_of(ty) {
            self.buffer_method(object, buffer.kind, name, call)?
        } else if ty.as_opaque() == Some(glasswing_tree::Opaque::RayQuery) {
            self.query_method(object, name, call)?
        } else {
            self.stream_method(object, name, call)?
        };
        Some(built.unwrap_or_else(|| self.refuse(name, call)))
    }

    fn refuse(&mut self, name: Name, call: Call<'_>) -> NodeId {
        faulty!(self, NO_OVERLOAD, call.span, "no `{}` takes `({})`", self.text(name), self.spell_all(call.arguments))
    }

    fn apply_row(&mut self, row: Row, call: Call<'_>) -> Built {
        let span = call.span;
        match row.form {
            Form::Custom(build) => build(self, call),
            Form::Atomic(update) => {
                self.interlocked(update, call.arguments.first().copied()?, &call.arguments[1..], span)
            }
            Form::Nullary(op, ty) => call.arguments.is_empty().then(|| self.operation(op, &[], ty, span)),
            Form::Expanded(build) => {
                let (arguments, ty) = self.unify(call.arguments, row)?;
                Some(build(self, &arguments, ty, span))
            }
            Form::Each(op) | Form::Test(op) => {
                let (arguments, mut ty) = self.unify(call.arguments, row)?;
                if let Form::Test(_) = row.form {
                    ty = ty.with_component(Scalar::Bool);
                }
                Some(self.each(op, &arguments, ty, span))
            }
            Form::Reduce(op) => {
                let (arguments, ty) = self.unify(call.arguments, row)?;
                Some(self.built_in(op, &arguments, Type::scalar(ty.component()?), span))
            }
        }
    }

    /// A function of the tree, applied to each component.
    fn each(&mut self, op: Op, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        self.by_rows(arguments, ty, |this, arguments, ty| this.built_in(op, arguments, ty, span))
    }

    /// Converts all arguments to the one type that the row allows and that suits them best.
    fn unify(&mut self, arguments: &[NodeId], row: Row) -> Option<(Nodes, Type)> {
        let common = self.common_scalar(arguments).filter(|_| arguments.len() == row.arity)?;
        let scalar = match row.domain {
            Domain::Float if !common.is_float() => Scalar::Float,
            Domain::Single if common != Scalar::Float16 => Scalar::Float,
            Domain::Integer if !common.is_integer() => Scalar::Uint,
            Domain::Number if common == Scalar::Bool => Scalar::Int,
            Domain::Only(scalar) => scalar,
            _ => common,
        };
        let first = self.ty(*arguments.first()?);
        let shape = arguments.iter().try_fold(first, |shape, &argument| common_shape(shape, self.ty(argument)))?;
        let ty = match row.shapes {
            Shapes::Any | Shapes::Vectors if shape.is_vector() && shape.rows() == 1 => Type::scalar(scalar),
            Shapes::Any => shape,
            Shapes::Vectors if !shape.is_matrix() => shape,
            Shapes::Square if shape.is_matrix() && shape.rows() == shape.columns() => shape,
            Shapes::Size(size)
                if arguments.iter().all(|&it| self.converts(self.ty(it), Type::scalar_or_vector(scalar, size))) =>
            {
                Type::scalar_or_vector(scalar, size)
            }
            _ => return None,
        };
        let ty = ty.with_component(scalar);
        Some((arguments.iter().map(|&argument| self.argument(argument, ty)).collect(), ty))
    }

    /// Converts an argument, if it converts.
    fn fitted(&mut self, argument: NodeId, ty: Type) -> Built {
        self.converts(self.ty(argument), ty).then(|| self.argument(argument, ty))
    }
}
