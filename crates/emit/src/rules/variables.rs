//! The rules for one global variable.

use glasswing_lang::{Stage, Stages};
use glasswing_spirv::StorageClass as Class;
use glasswing_tree::{BuiltIn, Contents, Dim, Flags, LayoutFlags, ModeFlags, SamplerKind, Scalar, Storage, Variable};

use crate::Emitter;

const GROUPS: Stages = Stages::of(&[Stage::Compute, Stage::Task, Stage::Mesh]);
const DRAWING: Stages = {
    use Stage::*;
    Stages::of(&[Vertex, TessControl, TessEvaluation, Geometry, Fragment, Task, Mesh])
};

/// What SPIR-V has no null constant of.
const NO_NULL: Contents = Contents::REFERENCE.union(Contents::TENSOR_ADDRESSING);

/// The memory that only some stages have.
const PLACES: [(Class, Stages, &str); 7] = [
    (Class::Output, DRAWING, "outputs"),
    (Class::Workgroup, GROUPS, "memory that a work group shares"),
    (Class::RayPayloadKHR, Stages::RAY_TRACING, "ray payloads"),
    (Class::IncomingRayPayloadKHR, Stages::RAY_TRACING, "ray payloads"),
    (Class::CallableDataKHR, Stages::RAY_TRACING, "callable data"),
    (Class::IncomingCallableDataKHR, Stages::RAY_TRACING, "callable data"),
    (Class::ShaderRecordBufferKHR, Stages::RAY_TRACING, "shader record"),
];

impl Emitter<'_> {
    /// `variable` is being declared: at its first use, or after all code if it has none.
    pub(crate) fn check_variable(&mut self, variable: &Variable, class: Class) {
        if !self.is_strict() {
            return;
        }
        if variable.qualifiers.has(Flags::NULL_INITIALIZED) && self.unit.types.contents(variable.ty).intersects(NO_NULL)
        {
            self.forbid(self.span, "`{}` cannot initialize a reference, a tensor layout or a tensor view")
                .note("assign it a value instead; a null reference is `Block(uvec2(0))`");
        }
        if class == Class::Function {
            return;
        }
        let (stage, is_hlsl) = (self.unit.dialect.stage, self.unit.dialect.is_hlsl());
        // An HLSL file may serve several stages, and legalizing drops what this one does not use.
        if is_hlsl && self.is_past_code {
            return;
        }
        if let Some((.., what)) = PLACES.iter().find(|row| row.0 == class && !row.1.contains(stage)) {
            self.forbid(self.span, format!("a {} shader has no {what}", stage.name()));
        } else if let Some((what, advice)) = self.lacking_feature(variable) {
            self.forbid(self.span, format!("Vulkan has no {what}")).note(advice);
        }
    }

    /// For a member of a built-in block. SPIR-V allows no block in which only some members are built-ins.
    pub(crate) fn check_built_in_member(&mut self, built_in: BuiltIn) {
        // One message stands for all the members that the compatibility profile adds.
        let is_new = !self.diagnostics.has_errors();
        if self.options.strict && built_in.spirv().is_none() && !self.unit.dialect.is_hlsl() && is_new {
            self.forbid(self.span, "SPIR-V lacks the members that the compatibility profile adds to this block")
                .note("use the core profile, or redeclare the block with only the members of that");
        }
    }

    /// What `variable` needs and Vulkan lacks, and what to do instead.
    fn lacking_feature(&self, variable: &Variable) -> Option<(&'static str, &'static str)> {
        let (types, qualifiers) = (&self.unit.types, variable.qualifiers);
        let (inner, layout) = (types.innermost(variable.ty), self.unit.layout(qualifiers));
        let (sampler, contents) = (inner.as_sampler(), types.contents(inner));
        // Legalizing takes HLSL's arrays and structures of resources apart.
        let is_bound = qualifiers.storage.is_uniform_or_buffer() && !self.unit.dialect.is_hlsl();
        let is_subpass = sampler.is_some_and(|sampler| sampler.kind == SamplerKind::Subpass);
        Some(match qualifiers.built_in {
            Some(BuiltIn::FragCoord) if self.unit.modes.has(ModeFlags::PIXEL_CENTER_INTEGER) => {
                ("`pixel_center_integer`", "subtract 0.5 from `gl_FragCoord.xy`")
            }
            Some(BuiltIn::FragStencilRef) if !inner.component().is_some_and(Scalar::is_integer) => {
                ("stencil references that are not integers", "declare it as an `int`")
            }
            _ if is_bound && sampler.is_some_and(|sampler| sampler.dim == Dim::Rect) => {
                ("rectangle textures", "use a 2D texture, with `texelFetch` or an unnormalized sampler")
            }
            _ if is_bound && types.struct_id(inner).is_some() && contents.intersects(Contents::OPAQUE) => {
                ("samplers or images inside structures", "declare each as a uniform of its own")
            }
            _ if is_bound && types.sizes(variable.ty).nth(1).is_some() => {
                ("arrays of arrays of resources", "use one array, and compute the index")
            }
            _ if layout.input_attachment_index.is_some()
                && !is_subpass
                && !layout.has(LayoutFlags::TILE_ATTACHMENT) =>
            {
                ("input attachments of this type", "declare it as a subpass input, or leave out its attachment index")
            }
            _ if contents.contains(Contents::COOPERATIVE_VECTOR) && qualifiers.storage != Storage::Global => {
                ("cooperative vectors in memory", "keep an array there, and load it with `coopVecLoadNV`")
            }
            _ if is_subpass && self.unit.dialect.stage != Stage::Fragment => {
                ("subpass inputs outside a fragment shader", "read the attachment as a texture")
            }
            _ if layout.has(LayoutFlags::PUSH_CONSTANT) && types.is_array(variable.ty) => {
                ("arrays of push constant blocks", "put the array inside the block")
            }
            _ => return None,
        })
    }
}
