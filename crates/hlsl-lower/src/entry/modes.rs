//! The attributes of an entry point.

use glasswing_lang::Stage;
use glasswing_spirv::{Capability, ExecutionMode};
use glasswing_tree::{DepthLayout, ModeFlags, NodeKind, Primitive, Spacing, StencilLayout, Winding};

use crate::Denormals;
use crate::Lowerer;
use crate::hlsl::{Attribute, Declared};

const DOMAINS: [(&str, Primitive); 3] =
    [("tri", Primitive::Triangles), ("quad", Primitive::Quads), ("isoline", Primitive::Isolines)];

const SPACINGS: [(&str, Spacing); 3] = [
    ("integer", Spacing::Equal),
    ("fractional_even", Spacing::FractionalEven),
    ("fractional_odd", Spacing::FractionalOdd),
];

/// Each topology's winding, and whether it is points.
const TOPOLOGIES: [(&str, (Option<Winding>, bool)); 4] = [
    ("point", (None, true)),
    ("line", (None, false)),
    ("triangle_cw", (Some(Winding::Clockwise), false)),
    ("triangle_ccw", (Some(Winding::CounterClockwise), false)),
];

/// The attributes that the entry point of a stage must have.
fn required_attributes(stage: Stage) -> &'static [&'static str] {
    match stage {
        Stage::Compute | Stage::Task => &["numthreads"],
        Stage::Mesh => &["numthreads", "outputtopology"],
        Stage::Geometry => &["maxvertexcount"],
        Stage::TessControl => &["patchconstantfunc", "outputtopology"],
        _ => &[],
    }
}

impl Lowerer<'_> {
    pub(super) fn apply_entry_attributes(&mut self, function: &Declared) {
        function.attributes.iter().for_each(|attribute| self.apply_entry_attribute(attribute));
        for name in required_attributes(self.stage())
            .iter()
            .filter(|name| self.rules.refuses_ill_formed && function.attribute(name).is_none())
        {
            error!(
                self,
                BAD_ENTRY_POINT,
                function.span,
                "a {} shader needs the attribute `{name}`",
                self.stage().name()
            );
        }
        if self.options.maximal_reconvergence
            || (self.stage() == Stage::Fragment && function.attribute("waveopsincludehelperlanes").is_some())
        {
            self.add_execution_mode(ExecutionMode::MaximallyReconvergesKHR, &[]);
        }
        self.apply_float_modes();
    }

    /// The handling of floats that options ask for.
    fn apply_float_modes(&mut self) {
        let float_modes = [
            (self.options.strict_ieee, ExecutionMode::SignedZeroInfNanPreserve),
            (self.options.denormals == Denormals::Preserve, ExecutionMode::DenormPreserve),
            (self.options.denormals == Denormals::FlushToZero, ExecutionMode::DenormFlushToZero),
        ];
        for (_, mode) in float_modes.into_iter().filter(|row| row.0) {
            self.add_execution_mode(mode, &[32]);
        }
    }

    fn apply_entry_attribute(&mut self, attribute: &Attribute) {
        match (attribute.name.as_str(), self.stage()) {
            ("numthreads", Stage::Compute | Stage::Task | Stage::Mesh) => self.group_size(attribute),
            ("maxvertexcount", Stage::Geometry) | ("outputcontrolpoints", Stage::TessControl) => {
                self.unit.modes.vertices = self.attribute_number(attribute, 0);
            }
            ("instance", Stage::Geometry) => self.unit.modes.invocations = self.attribute_number(attribute, 0),
            ("domain", Stage::TessControl) => {
                self.unit.modes.output_primitive = self.attribute_choice(attribute, &DOMAINS)
            }
            ("domain", Stage::TessEvaluation) => {
                self.unit.modes.input_primitive = self.attribute_choice(attribute, &DOMAINS)
            }
            ("partitioning", Stage::TessControl | Stage::TessEvaluation) => {
                self.unit.modes.spacing = self.attribute_choice(attribute, &SPACINGS);
            }
            ("outputtopology", Stage::TessControl | Stage::TessEvaluation) => {
                let (winding, is_points) = self.attribute_choice(attribute, &TOPOLOGIES).unwrap_or_default();
                self.unit.modes.winding = winding;
                self.unit.modes.flags.set(ModeFlags::POINT_MODE, is_points);
            }
            ("outputtopology", Stage::Mesh) => self.mesh_topology(attribute),
            ("patchconstantfunc", Stage::TessControl) => self.find_patch_function(attribute),
            ("earlydepthstencil", Stage::Fragment) => self.unit.modes.flags |= ModeFlags::EARLY_FRAGMENT_TESTS,
            ("vk::post_depth_coverage", Stage::Fragment) => {
                self.unit.modes.flags |= ModeFlags::EARLY_FRAGMENT_TESTS | ModeFlags::POST_DEPTH_COVERAGE;
            }
            ("vk::early_and_late_tests", Stage::Fragment) => {
                self.unit.modes.flags |= ModeFlags::EARLY_AND_LATE_FRAGMENT_TESTS
            }
            ("vk::depth_unchanged", Stage::Fragment) => self.unit.modes.depth = Some(DepthLayout::Unchanged),
            (name, Stage::Fragment) if name.starts_with("vk::stencil_ref_") => self.stencil_layout(attribute),
            ("vk::spvexecutionmode", _) => {
                _ = self
                    .attribute_number(attribute, 0)
                    .inspect(|&mode| self.add_execution_mode(ExecutionMode(mode), &[]))
            }
            ("waveopsincludehelperlanes", Stage::Fragment) => {
                self.add_execution_mode(ExecutionMode::RequireFullQuadsKHR, &[]);

                self.require_extension("SPV_KHR_quad_control");
            }
            ("maxtessfactor" | "rootsignature" | "shader" | "noinline", _) => {}
            (name, _) if name.starts_with("vk::") && !is_for_fragments(name) => {}
            (name, stage) => {
                warning!(self, IGNORED, attribute.span, "`{name}` has no effect on a {} shader", stage.name())
            }
        }
    }

    fn stencil_layout(&mut self, attribute: &Attribute) {
        let name = attribute.name["vk::".len()..].replace("_equal", "") + "_amd";
        self.unit.modes.stencil = StencilLayout::from_name(&name);
        self.require_capability(Capability::StencilExportEXT);
        self.require_extension("SPV_EXT_shader_stencil_export");
        if self.unit.modes.stencil.is_none() {
            error!(self, UNSUPPORTED, attribute.span, "the attribute `{}` is not supported", attribute.name);
        }
    }

    fn group_size(&mut self, attribute: &Attribute) {
        for axis in 0..attribute.arguments.len().clamp(1, 3) {
            let node = attribute
                .arguments
                .get(axis)
                .filter(|argument| argument.value.is_none())
                .map(|argument| self.value(argument.expression));
            let node = node.map(|node| self.unit[node]);
            if let Some(NodeKind::Symbol(id)) = node.filter(|it| it.qualifiers.is_specialization()).map(|it| it.kind) {
                let variable = self.unit.variables[id];
                self.unit.modes.local_size_ids[axis] = self.unit.layout(variable.qualifiers).constant_id;
                self.unit.modes.local_size[axis] = variable.value.map(|it| self.unit.values(it)[0].as_i64() as u32);
            }
            if self.unit.modes.local_size_ids[axis].is_none() {
                self.unit.modes.local_size[axis] = self.attribute_number(attribute, axis);
                if self.unit.modes.local_size[axis] == Some(0) && self.rules.refuses_meaningless {
                    error!(self, BAD_ATTRIBUTE, attribute.span, "a group needs at least one thread along each axis");
                }
            }
        }
    }
}

fn is_for_fragments(attribute: &str) -> bool {
    matches!(attribute, "vk::post_depth_coverage" | "vk::early_and_late_tests" | "vk::depth_unchanged")
        || attribute.starts_with("vk::stencil_ref_")
}
