//! What GLSL allows but Vulkan forbids. With [`Options::strict`](crate::Options::strict), each is an error.

use glasswing_base::Span;
use glasswing_spirv::Op;
use glasswing_tree::{Contents, Dim, Scalar, Variable};

use crate::{Emitter, code};

impl Emitter<'_> {
    /// HLSL is checked later, once it has been legalized.
    fn is_strict(&self) -> bool {
        self.options.strict && self.unit.dialect.is_vulkan() && !self.unit.dialect.is_hlsl()
    }

    fn forbid(&mut self, span: Span, what: &str, advice: &str) {
        self.diagnostics.error(code::FORBIDDEN_BY_TARGET, span, format!("Vulkan has no {what}")).note(advice);
    }

    pub(crate) fn check_resource(&mut self, variable: &Variable) {
        if !self.is_strict() || !variable.qualifiers.storage.is_uniform_or_buffer() {
            return;
        }
        let (types, span) = (&self.unit.types, variable.span);
        let inner = types.innermost(variable.ty);
        if inner.as_sampler().is_some_and(|sampler| sampler.dim == Dim::Rect) {
            self.forbid(span, "rectangle textures", "use a 2D texture, with `texelFetch` or an unnormalized sampler");
        } else if types.struct_id(inner).is_some() && types.contents(inner).intersects(Contents::OPAQUE) {
            self.forbid(span, "samplers or images inside structures", "declare each as a uniform of its own");
        } else if types.sizes(variable.ty).nth(1).is_some() {
            self.forbid(span, "arrays of arrays of resources", "use one array, and compute the index");
        }
    }

    pub(crate) fn check_instructions(&mut self) {
        if !self.is_strict() || self.known.scalar_type(Scalar::Double).is_none() {
            return;
        }
        let blocks = self.module.functions.iter().flat_map(|function| &function.blocks);
        let derivatives: Vec<_> = blocks
            .flat_map(|block| block.insts.iter().map(|&inst| self.module[inst]))
            .filter(|inst| {
                (Op::DPdx..=Op::FwidthCoarse).contains(&inst.op) && self.scalar_of(inst.ty) == Some(Scalar::Double)
            })
            .collect();
        for inst in derivatives {
            self.forbid(
                Span::new(inst.location, inst.location + 1),
                "derivatives of doubles",
                "convert the value to `float` first",
            );
        }
    }
}
