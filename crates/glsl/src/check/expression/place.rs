//! What may be written, and what may be read.

use glasswing_base::Span;
use glasswing_lang::Stage;
use glasswing_tree::{
    BuiltIn, Contents, Flags, LayoutFlags, ModeFlags, Node, NodeId, NodeKind, Op, Qualifiers, Storage, Type,
};

use crate::check::Checker;

impl Checker<'_> {
    /// Whether `target` can be assigned. `span` is what assigns it.
    pub(super) fn check_writable(&mut self, target: NodeId, span: Span) -> bool {
        let Some((culprit, reason)) = self.obstacle_to_writing(target) else { return true };
        let subject = match self.unit[culprit].kind {
            NodeKind::Symbol(variable) if !self.unit.variables[variable].is_anonymous => {
                format!("`{}`", self.variable_name(variable))
            }
            _ => "this".to_owned(),
        };
        let declaration = self.unit.root_variable(culprit).map(|variable| self.unit.variables[variable].span);
        error!(self, NOT_WRITABLE, span, "cannot write to {subject}: {reason}")
            .label(declaration.unwrap_or_default(), "it is declared here");
        false
    }

    /// The node in an access chain that forbids writing, and why.
    fn obstacle_to_writing(&mut self, target: NodeId) -> Option<(NodeId, &'static str)> {
        let ty = self.unit[target].ty;
        if !ty.is_numeric() && self.is_unassignable(ty) {
            return Some((target, "its type is opaque"));
        }
        let mut node = target;
        loop {
            let Node { kind, qualifiers, .. } = self.unit[node];
            let reason = match kind {
                NodeKind::Error => return None,
                NodeKind::Symbol(_) => return self.obstacle_in_storage(qualifiers).map(|reason| (node, reason)),
                NodeKind::Constant(_) => "it is a constant",
                NodeKind::Swizzle { components, .. } if has_repeats(components.as_slice()) => {
                    "the swizzle names a component twice"
                }
                NodeKind::Member { .. }
                    if qualifiers.has(Flags::READ_ONLY) && qualifiers.storage == Storage::Buffer =>
                {
                    "it is `readonly`"
                }
                // What a reference points to does not belong to the variable that holds the reference.
                NodeKind::Member { base, .. } if self.is_indirect(self.unit[base].ty) => return None,
                NodeKind::Binary { op: Op::IndexDirect | Op::IndexIndirect, left, right }
                    if self.writes_other_vertex(left, right) =>
                {
                    "a tessellation control shader may write only its own vertex, `[gl_InvocationID]`"
                }
                _ => match self.unit.accessed(node) {
                    Some(base) => {
                        node = base;
                        continue;
                    }
                    None => "it is a computed value, not a variable",
                },
            };
            return Some((node, reason));
        }
    }

    fn is_indirect(&self, ty: Type) -> bool {
        self.unit.types.referent(ty).is_some()
    }

    fn is_unassignable(&self, ty: Type) -> bool {
        let inner = self.unit.types.innermost(ty);
        let opaque = if self.is_bindless() { Contents::OPAQUE - Contents::SAMPLER } else { Contents::OPAQUE };
        ty == Type::VOID
            || (self.unit.types.as_struct(inner).is_none() && self.unit.types.contents(inner).intersects(opaque))
    }

    fn writes_other_vertex(&self, base: NodeId, index: NodeId) -> bool {
        let (array, index) = (&self.unit[base], &self.unit[index]);
        self.stage() == Stage::TessControl
            && matches!(array.kind, NodeKind::Symbol(_))
            && array.qualifiers.storage == Storage::Out
            && !array.qualifiers.has(Flags::PATCH)
            && !(matches!(index.kind, NodeKind::Symbol(_)) && index.qualifiers.built_in == Some(BuiltIn::InvocationId))
    }

    fn obstacle_in_storage(&mut self, qualifiers: Qualifiers) -> Option<&'static str> {
        let (mode, what) = match qualifiers.storage {
            Storage::Const | Storage::ReadOnly => return Some("it is `const`"),
            Storage::Uniform => return Some("it is a uniform"),
            Storage::In => return Some("it is an input"),
            Storage::Buffer if qualifiers.has(Flags::READ_ONLY) => return Some("it is `readonly`"),
            Storage::Buffer if self.unit.layout(qualifiers).has(LayoutFlags::SHADER_RECORD) => {
                return Some("it is a shader record");
            }
            Storage::HitAttribute if self.stage() != Stage::Intersection => {
                return Some("only an intersection shader may write hit attributes");
            }
            Storage::TaskPayloadShared if self.stage() == Stage::Mesh => {
                return Some("a mesh shader may only read the task payload");
            }
            Storage::Out => match qualifiers.built_in? {
                BuiltIn::FragDepth => (ModeFlags::DEPTH_REPLACING, "in ESSL, early fragment tests fix the depth"),
                BuiltIn::FragStencilRef => (ModeFlags::STENCIL_REPLACING, "early fragment tests fix the stencil"),
                _ => return None,
            },
            _ => return None,
        };
        self.unit.modes.flags |= mode;
        (self.unit.dialect.is_es() && self.unit.modes.has(ModeFlags::EARLY_FRAGMENT_TESTS)).then_some(what)
    }

    /// `span` is what reads the value.
    #[inline(always)]
    pub(in crate::check) fn check_readable(&mut self, value: NodeId, span: Span) {
        let qualifiers = self.unit[value].qualifiers;
        if qualifiers.has(Flags::WRITE_ONLY | Flags::EXPLICIT_INTERPOLATION)
            || qualifiers.built_in == Some(BuiltIn::WorkGroupSize)
            || self.unit.accessed(value).is_some()
        {
            self.check_special_read(value, span);
        }
    }

    #[inline(never)]
    fn check_special_read(&mut self, value: NodeId, span: Span) {
        let modes = &self.unit.modes;
        let mut node = value;
        let reason = loop {
            let qualifiers = self.unit[node].qualifiers;
            if qualifiers.has(Flags::WRITE_ONLY) {
                break "it is `writeonly`";
            } else if qualifiers.has(Flags::EXPLICIT_INTERPOLATION) {
                break "only `interpolateAtVertexAMD` can read it";
            } else if qualifiers.built_in == Some(BuiltIn::WorkGroupSize)
                && modes.local_size.iter().chain(&modes.local_size_ids).all(Option::is_none)
            {
                break "`gl_WorkGroupSize` has no value until `layout(local_size_x = ...) in;`";
            }
            match self.unit.accessed(node) {
                Some(base) if !self.is_indirect(self.unit[base].ty) => node = base,
                _ => return,
            }
        };
        error!(self, NOT_READABLE, span, "cannot read this value: {reason}");
    }
}

fn has_repeats(components: &[u8]) -> bool {
    components.iter().enumerate().any(|(index, component)| components[..index].contains(component))
}
