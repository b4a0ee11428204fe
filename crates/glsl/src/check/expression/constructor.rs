//! Constructors and casts.

use glasswing_base::Span;
use glasswing_lang::Extension;
use glasswing_tree::{
    Contents, Dim, Family, Flags, NodeId, NodeKind, Op, Opaque, Parametric, Qualifiers, Sampler, SamplerKind, Scalar,
    Size, Storage, StructId, Type, TypeKind, has_arithmetic,
};

use crate::check::Checker;
use crate::features;
use crate::syntax::TypeSpecifier;

/// A node, or why there is none. An empty reason has been reported already.
type Built = Result<NodeId, String>;

const UVEC2: Type = Type::vector(Scalar::Uint, 2);
const UINT64: Type = Type::scalar(Scalar::Uint64);

impl Checker<'_> {
    /// `end` is the closing parenthesis.
    pub fn constructor(&mut self, specifier: &TypeSpecifier, arguments: &mut [NodeId], end: Span) -> NodeId {
        let mut ty = specifier.element;
        if !specifier.sizes.is_empty() {
            self.require(&features::WHOLE_ARRAYS, specifier.span);
            ty = self.complete_type(specifier, &[]);
        }
        self.construct(ty, arguments, specifier.span, end)
    }

    pub fn cast(&mut self, specifier: &TypeSpecifier, operand: NodeId, span: Span) -> NodeId {
        let ty = self.complete_type(specifier, &[]);
        if !self.unit.dialect.allows(&features::CAST.gate) {
            error!(self, SYNTAX, span, "GLSL has no casts")
                .note(format!("a constructor converts a value: `{}(...)`", self.unit.spell(ty)))
                .note("GL_NV_explicit_typecast adds them");
        } else if !ty.is_numeric() && self.unit.types.referent(ty).is_none() {
            error!(self, BAD_CONSTRUCTOR, span, "a cast gives only a scalar, a vector, a matrix or a buffer reference");
            return self.unit.add_error(span);
        }
        self.construct(ty, &mut [operand], specifier.span, span)
    }

    pub fn non_uniform(&mut self, arguments: &[NodeId], span: Span) -> NodeId {
        let &[operand] = arguments else {
            error!(self, BAD_CONSTRUCTOR, span, "`nonuniformEXT` takes one argument");
            return self.unit.add_error(span);
        };
        let node = self.unit[operand];
        let qualifiers = node.qualifiers.of_result().with(Flags::NON_UNIFORM);
        self.unit.add(NodeKind::Unary { op: Op::CopyObject, operand }, node.ty, qualifiers, span)
    }

    /// Errors point at `place`, and the node at `span`.
    pub(in crate::check) fn construct(
        &mut self,
        ty: Type,
        arguments: &mut [NodeId],
        place: Span,
        span: Span,
    ) -> NodeId {
        if ty.is_error() || arguments.iter().any(|&argument| self.is_faulty(argument)) {
            return self.unit.add_error(span);
        }
        for &argument in arguments.iter() {
            if self.unit[argument].ty.as_sampler().is_none() {
                self.check_readable(argument, place);
            }
        }
        let built = match self.unit.types.kind(ty) {
            _ if arguments.is_empty() => Err("it needs an argument".to_owned()),
            TypeKind::Scalar(scalar) | TypeKind::Vector(scalar, _) | TypeKind::Matrix { scalar, .. } => {
                self.numeric(ty, scalar, arguments, span)
            }
            TypeKind::Array(..) => self.array(ty, arguments, span),
            TypeKind::Struct(id) => self.structure_value(ty, id, arguments, span),
            TypeKind::Sampler(sampler) => self.sampler(sampler, arguments, span),
            TypeKind::Parametric(id) => self.parametric(ty, &self.unit.types.parameters(id).clone(), arguments, span),
            TypeKind::Reference(_) | TypeKind::Opaque(Opaque::AccelerationStructure) => {
                self.handle(ty, arguments, span)
            }
            _ => Err("this type has no constructor".to_owned()),
        };
        built.unwrap_or_else(|reason| {
            if !reason.is_empty() {
                error!(self, BAD_CONSTRUCTOR, place, "cannot construct `{}`: {reason}", self.unit.spell(ty));
            }
            self.unit.add_error(span)
        })
    }

    fn numeric(&mut self, ty: Type, scalar: Scalar, arguments: &mut [NodeId], span: Span) -> Built {
        if let [only] = *arguments
            && !self.unit[only].ty.is_numeric()
            && let Some(node) = self.bits_of_handle(ty, only, span)
        {
            return Ok(node);
        }
        let needed = self.default_component_count(ty);
        let mut given = 0u32;
        for (position, &argument) in arguments.iter().enumerate() {
            let from = self.unit[argument].ty;
            if !from.is_numeric() && !self.is_long_vector(from) {
                return Err(format!("argument {} is `{}`", position + 1, self.type_of(argument)));
            }
            if given >= needed {
                return Err(format!("it has {needed} components, so argument {} is left over", position + 1));
            }
            if ty.is_matrix() && from.is_matrix() {
                self.require(&features::MATRIX_FROM_MATRIX, span);
                if arguments.len() > 1 {
                    return Err("a matrix as an argument must be the only one".to_owned());
                }
                given = needed;
            }
            given = given.saturating_add(self.default_component_count(from));
            self.check_conversion(argument, scalar)?;
        }
        if given < needed && (given != 1 || self.is_long_vector(self.unit[arguments[0]].ty)) {
            return Err(format!("it has {needed} components, but the arguments give {given}"));
        }
        // What can only be stored can only be converted, not put together.
        if !ty.is_scalar() && !has_arithmetic(&self.unit.dialect, scalar) && !self.unit[arguments[0]].ty.is_vector() {
            self.require_arithmetic(ty, span);
        }
        Ok(self.unit.construct_numeric(ty, scalar, arguments, span))
    }

    fn check_conversion(&self, argument: NodeId, to: Scalar) -> Result<(), String> {
        let Some(from) = self.unit.types.scalar_of(self.unit[argument].ty).filter(|&from| from != to) else {
            return Ok(());
        };
        if [(from, to), (to, from)].iter().any(|&(a, b)| a == Scalar::Bool && b.is_storage_only()) {
            return Err(format!("`{}` does not convert to `{}`", from.name(), to.name()));
        }
        // SPIR-V can convert from the microscaling types, but not to them.
        if to.is_microscaling() && self.unit.constant(argument).is_none() {
            return Err(format!("only a constant converts to `{}`", to.name()));
        }
        Ok(())
    }

    /// `uint64_t(reference)`, `uvec2(reference)` or `uvec2(sampler)`.
    fn bits_of_handle(&mut self, ty: Type, handle: NodeId, span: Span) -> Option<NodeId> {
        let from = self.unit[handle].ty;
        let op = match (ty, self.unit.types.kind(from)) {
            (UINT64, TypeKind::Reference(_)) => Op::ReferenceToUint64,
            (UVEC2, TypeKind::Reference(_)) => {
                self.require(&features::REFERENCE_UVEC2, span);
                Op::ReferenceToUvec2
            }
            (UVEC2, TypeKind::Sampler(_)) if self.is_bindless() => Op::SamplerToUvec2,
            _ => return None,
        };
        Some(self.reinterpret(op, handle, ty))
    }

    /// A buffer reference or an acceleration structure, from its address.
    fn handle(&mut self, ty: Type, arguments: &[NodeId], span: Span) -> Built {
        let &[argument] = arguments else { return Err("it takes one argument".to_owned()) };
        let from = self.unit[argument].ty;
        let op = match (self.unit.types.referent(ty).is_some(), from) {
            (true, UINT64) => Op::Uint64ToReference,
            (true, UVEC2) => {
                self.require(&features::REFERENCE_UVEC2, span);
                Op::Uvec2ToReference
            }
            (true, _) if self.unit.types.referent(from).is_some() => {
                return Ok(self.unit.construct_composite(ty, arguments, span));
            }
            (false, UINT64) => Op::Uint64ToAccelerationStructure,
            (false, UVEC2) => Op::Uvec2ToAccelerationStructure,
            _ => return Err(format!("it takes a `uint64_t` or a `uvec2`, not `{}`", self.type_of(argument))),
        };
        Ok(self.reinterpret(op, argument, ty))
    }

    fn operation(&mut self, ty: Type, arguments: &[NodeId], span: Span) -> NodeId {
        let arguments = self.unit.add_list(arguments);
        self.unit.add(NodeKind::Operation { op: Op::Construct, arguments }, ty, Qualifiers::TEMPORARY, span)
    }

    fn array(&mut self, ty: Type, arguments: &mut [NodeId], span: Span) -> Built {
        let Some((element, size)) = self.unit.types.as_array(ty) else { return Err(String::new()) };
        let count = arguments.len() as u32;
        if let Some(wanted) = size.value().filter(|&wanted| wanted != count) {
            return Err(format!("it has {wanted} elements, but there are {count} arguments"));
        }
        let element = self.adopt_sizes(element, self.unit[arguments[0]].ty);
        let size = if let Size::Open(_) = size { Size::Fixed(count) } else { size };
        let ty = self.unit.types.array(element, size);
        let node = self.composite(ty, arguments, |_, _| element, span)?;
        if self.is_global() && !self.unit[node].qualifiers.is_constant() {
            self.unit[node].qualifiers.storage = Storage::Global;
        }
        Ok(node)
    }

    fn structure_value(&mut self, ty: Type, id: StructId, arguments: &mut [NodeId], span: Span) -> Built {
        let wanted = self.unit.types.structs[id].members.len();
        if arguments.len() != wanted {
            return Err(format!("it has {wanted} members, but there are {} arguments", arguments.len()));
        }
        self.composite(ty, arguments, |this, index| this.unit.types.structs[id].members[index].ty, span)
    }

    fn composite(
        &mut self,
        ty: Type,
        arguments: &mut [NodeId],
        part: impl Fn(&Self, usize) -> Type,
        span: Span,
    ) -> Built {
        let contents = self.unit.types.contents(ty);
        if contents.intersects(Contents::OPAQUE) && !self.is_bindless() && self.unit.types.is_array(ty) {
            return Err("an array of an opaque type has no constructor".to_owned());
        }
        for (index, argument) in arguments.iter_mut().enumerate() {
            let (wanted, found) = (part(self, index), self.unit[*argument].ty);
            if self.unit.types.is_open_array(found) {
                return Err(format!("argument {} is an array of unknown size", index + 1));
            }
            if self.unit.types.contents(self.unit.types.innermost(found)).intersects(Contents::OPAQUE)
                && self.unit.types.as_struct(self.unit.types.innermost(found)).is_none()
                && !self.is_bindless()
            {
                return Err(format!("argument {} is opaque", index + 1));
            }
            *argument = self.unit.coerce(*argument, wanted).ok_or_else(|| {
                format!(
                    "argument {} must be `{}`, not `{}`",
                    index + 1,
                    self.unit.spell(wanted),
                    self.unit.spell(found)
                )
            })?;
        }
        if !self.require_arithmetic(ty, span) {
            return Err(String::new());
        }
        Ok(self.unit.construct_composite(ty, arguments, span))
    }

    fn sampler(&mut self, sampler: Sampler, arguments: &[NodeId], span: Span) -> Built {
        let ty = Type::sampler(sampler);
        let [texture, state] = match *arguments {
            [texture, state] if sampler.kind == SamplerKind::Combined => {
                [texture, state].map(|node| self.unit[node].ty.as_sampler())
            }
            [handle]
                if matches!(self.unit[handle].ty.component(), Some(Scalar::Uint | Scalar::Int))
                    && self.unit[handle].ty.rows() == 2 =>
            {
                self.require(&features::BINDLESS, span);
                return Ok(self.reinterpret(Op::Uvec2ToSampler, handle, ty));
            }
            _ => return Err("it takes a texture and a sampler".to_owned()),
        };
        let dim = if matches!(sampler.dim, Dim::External | Dim::Yuv) { Dim::D2 } else { sampler.dim };
        let wanted = Sampler { kind: SamplerKind::Texture, shadow: false, dim, ..sampler };
        if texture != Some(wanted) {
            return Err(format!("its first argument must be a `{wanted}`"));
        }
        if state.is_none_or(|state| state.kind != SamplerKind::Pure) {
            return Err("its second argument must be a `sampler` or a `samplerShadow`".to_owned());
        }
        // Whether a texture holds depths is known only from its use.
        self.unit[arguments[0]].ty = Type::sampler(Sampler { shadow: sampler.shadow, ..wanted });
        Ok(self.operation(ty, arguments, span))
    }

    fn parametric(&mut self, ty: Type, wanted: &Parametric, arguments: &mut [NodeId], span: Span) -> Built {
        let scalar = wanted.component.component();
        match (wanted.family, scalar, &*arguments) {
            (Family::LongVector | Family::CooperativeVector, Some(scalar), _) => {
                self.numeric(ty, scalar, arguments, span)
            }
            (Family::CooperativeMatrix | Family::CooperativeMatrixNv, Some(scalar), &[only]) => {
                self.cooperative_matrix(ty, wanted, scalar, only, span)
            }
            (Family::CooperativeMatrix, None, &[only]) if self.unit[only].ty == wanted.component => {
                Ok(self.operation(ty, arguments, span))
            }
            (Family::CooperativeMatrix | Family::CooperativeMatrixNv, ..) => Err("it takes one argument".to_owned()),
            _ => Err("this type has no constructor".to_owned()),
        }
    }

    /// A size that is a specialization constant counts by its default. That may be 0, for the host to replace.
    fn default_component_count(&self, ty: Type) -> u32 {
        match self.unit.types.as_parametric(ty) {
            Some(vector) => self.unit.default_length(vector.parameters[0]).max(1),
            None => self.unit.types.component_count(ty),
        }
    }

    fn cooperative_matrix(
        &mut self,
        ty: Type,
        wanted: &Parametric,
        scalar: Scalar,
        argument: NodeId,
        span: Span,
    ) -> Built {
        let from = self.unit[argument].ty;
        self.check_conversion(argument, scalar)?;
        if from.is_scalar() {
            return Ok(self.unit.construct_numeric(ty, scalar, &mut [argument], span));
        }
        let Some(source) = self.unit.types.as_parametric(from).filter(|source| source.family == wanted.family) else {
            return Err(format!("it takes a scalar or another such matrix, not `{}`", self.type_of(argument)));
        };
        // The parameters that may differ: NVIDIA's width, or the use, where an extension converts between uses.
        let changes_use = self
            .unit
            .dialect
            .has_any(&[Extension::NV_cooperative_matrix2, Extension::EXT_cooperative_matrix_maintenance1]);
        let shape = match wanted.family {
            Family::CooperativeMatrixNv => 1..4,
            _ if changes_use => 0..3,
            _ => 0..4,
        };
        if !self.same_sizes(&source.parameters[shape.clone()], &wanted.parameters[shape]) {
            return Err(format!("its shape differs from that of `{}`", self.type_of(argument)));
        }
        if source.component == wanted.component {
            return Ok(if source.parameters == wanted.parameters {
                argument
            } else {
                self.operation(ty, &[argument], span)
            });
        }
        let converted = self.unit.convert(argument, scalar);
        self.unit[converted].ty = ty;
        Ok(converted)
    }

    fn same_sizes(&self, a: &[Size], b: &[Size]) -> bool {
        a.iter().zip(b).all(|pair| match pair {
            (Size::Specialized { .. }, Size::Specialized { .. }) => true,
            (a, b) => a == b,
        })
    }
}
