//! The intrinsic functions, and the methods of built-in types.

mod atomics;
mod bits;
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

use glasswing_base::Span;
use glasswing_hlsl_check::{Class, ExpressionId};
use glasswing_tree::{NodeId, Op, Scalar, Type};

use self::table::Form;
use crate::expression::Nodes;
use crate::{Lowerer, hlsl};

/// One call of an intrinsic or of a built-in method.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub name: &'static str,
    /// Each has its parameter's component type, but maybe not yet its shape.
    pub arguments: &'a [NodeId],
    pub sources: &'a [ExpressionId],
    /// The type of its result.
    pub result: hlsl::Type,
    pub span: Span,
}

/// `None` if SPIR-V has nothing for these arguments.
pub type Built = Option<NodeId>;

impl Lowerer<'_> {
    pub fn intrinsic(
        &mut self,
        name: &'static str,
        object: Option<ExpressionId>,
        sources: &[ExpressionId],
        id: ExpressionId,
    ) -> NodeId {
        let hlsl::Expression { ty: result, span, .. } = self.program[id];
        if name == "GetAttributeAtVertex" {
            return self.attribute_at_vertex(sources[0], sources[1]);
        }
        let object = object.map(|object| (self.place(object), self.program[object].ty));
        let is_memory = |index| index == 0 && object.is_none() && name.starts_with("Interlocked");
        let argument = |(index, &source): (usize, &ExpressionId)| {
            if is_memory(index) { self.place(source) } else { self.operand(source) }
        };
        let arguments: Nodes = sources.iter().enumerate().map(argument).collect();
        if self.any_faulty(&arguments) || object.is_some_and(|(node, _)| self.ty(node).is_error()) {
            return self.unit.add_error(span);
        }
        let call = Call { name, arguments: &arguments, sources, result, span };
        let built = match object {
            Some((node, ty)) => self.built_in_method(node, ty, call),
            None => self.intrinsic_function(call),
        };
        let Some(node) = built else {
            return faulty!(self, UNSUPPORTED, span, "SPIR-V has no `{name}` for these arguments");
        };
        match self.lower_type(result) {
            ty if ty.is_numeric()
                && self.ty(node).is_numeric()
                && self.rules.narrows_lines
                && !self.is_direct(node) =>
            {
                self.coerce(node, ty)
            }
            _ => node,
        }
    }

    fn intrinsic_function(&mut self, call: Call<'_>) -> Built {
        if call.name.starts_with("Wave") || call.name.starts_with("Quad") {
            self.note_wave_operation(call);
        }
        if ["Quad", "ddx", "ddy"].iter().any(|stem| call.name.starts_with(stem)) {
            self.entry.stages.quad_operation.get_or_insert(call.span);
        }
        match table::find(call.name) {
            Some(form) => self.apply(form, call),
            None if call.name.starts_with("tex") => self.old_texture_function(call),
            None => self.stage_intrinsic(call),
        }
    }

    fn built_in_method(&mut self, object: NodeId, ty: hlsl::Type, call: Call<'_>) -> Built {
        self.note_access(ty);
        match self.program.types.class(ty)? {
            Class::Texture(_) | Class::OldSampler(_) => {
                self.texture_method(object, self.ty(object).as_sampler()?, call)
            }
            Class::RayQuery => {
                self.query_method(object, self.program.types.number(self.program.types.object(ty)?, 0), call)
            }
            Class::Stream(_) => self.stream_method(object, call),
            Class::BufferPointer => Some(self.pointed_to(object)),
            Class::ByteBuffer(_) => self.byte_buffer_method(object, call),
            _ => self.structured_buffer_method(object, ty, call),
        }
    }

    fn apply(&mut self, form: Form, call: Call<'_>) -> Built {
        let span = call.span;
        match form {
            Form::Custom(build) => build(self, call),
            Form::Atomic(update) => {
                self.interlocked(update, call.arguments.first().copied()?, &call.arguments[1..], span)
            }
            Form::Nullary(op, ty) => Some(self.operation(op, &[], ty, span)),
            Form::Expanded(build) => {
                let (arguments, ty) = self.shaped_arguments(call)?;
                Some(build(self, &arguments, ty, span))
            }
            Form::Each(op) => {
                let (arguments, ty) = self.shaped_arguments(call)?;
                Some(self.each(op, &arguments, ty, span))
            }
            Form::Test(op) => {
                let (arguments, ty) = self.shaped_arguments(call)?;
                Some(self.each(op, &arguments, ty.with_component(Scalar::Bool), span))
            }
            Form::Reduce(op) => {
                let (arguments, ty) = self.shaped_arguments(call)?;
                Some(self.built_in(op, &arguments, Type::scalar(ty.component()?), span))
            }
        }
    }

    /// A function of the tree, applied to each component.
    fn each(&mut self, op: Op, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        self.by_rows(arguments, ty, |this, arguments, ty| this.built_in(op, arguments, ty, span))
    }

    /// The arguments in the shapes of their parameters, and the type of the first. A vector of one component is a scalar.
    fn shaped_arguments(&mut self, call: Call<'_>) -> Option<(Nodes, Type)> {
        let mut arguments = Nodes::new();
        for (&argument, &source) in call.arguments.iter().zip(call.sources) {
            let ty = self.lower_type(self.program[source].ty);
            arguments.push(
                self.argument(
                    argument,
                    if ty.is_vector() && ty.rows() == 1 { Type::scalar(ty.component()?) } else { ty },
                ),
            );
        }
        let ty = self.ty(*arguments.first()?);
        Some((arguments, ty))
    }

    /// Converts an argument, if it converts.
    fn fitted(&mut self, argument: NodeId, ty: Type) -> Built {
        self.converts(self.ty(argument), ty).then(|| self.argument(argument, ty))
    }
}
