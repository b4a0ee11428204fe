//! What the target's version of SPIR-V is too old for.

use glasswing_base::Span;
use glasswing_spirv::{Capability, InstId, Op, Section};

use crate::Emitter;

/// The extensions that build on SPIR-V 1.N. The grammar does not say so.
const EXTENSIONS: [(&str, u8); 11] = [
    ("SPV_EXT_mesh_shader", 4),
    ("SPV_EXT_shader_invocation_reorder", 4),
    ("SPV_KHR_opacity_micromap", 4),
    ("SPV_KHR_vulkan_memory_model", 3),
    ("SPV_KHR_workgroup_memory_explicit_layout", 4),
    ("SPV_NV_cluster_acceleration_structure", 4),
    ("SPV_NV_linear_swept_spheres", 4),
    ("SPV_NV_shader_invocation_reorder", 4),
    ("SPV_QCOM_cooperative_matrix_conversion", 3),
    ("SPV_QCOM_image_processing", 4),
    ("SPV_QCOM_image_processing2", 4),
];

/// The first target that takes each SPIR-V 1.N.
const TARGETS: [&str; 7] = ["vulkan1.0", "vulkan1.1", "vulkan1.1", "vulkan1.1", "vulkan1.2", "vulkan1.2", "vulkan1.3"];

impl Emitter<'_> {
    /// Reports the need for the latest version, at the line that first had it.
    pub(crate) fn check_version(&mut self) {
        if !self.options.strict {
            return;
        }
        let sections = [Section::Capabilities, Section::Extensions, Section::ExecutionModes, Section::Decorations];
        let all = sections.into_iter().flat_map(|section| self.module.section(section));
        let latest = all.filter_map(|&inst| Some((self.least_version(inst)?, inst))).rev().max_by_key(|it| it.0);
        if let Some((minor, inst)) = latest.filter(|it| !self.at_least(it.0)) {
            let what = match self.module[inst].op {
                Op::Capability => format!("`{:?}`", Capability(self.module.operands(inst)[0].word())),
                Op::Extension => format!("`{}`", self.module.text(inst, 0)),
                op => format!("`{op:?}`"),
            };
            let (start, own) = (self.module[inst].location, self.module.version.minor());
            let advice = match self.unit.dialect.is_vulkan() {
                true => format!("set the target environment to `{}` or later", TARGETS[usize::from(minor)]),
                false => format!("set the SPIR-V version to 1.{minor}, if the driver takes it"),
            };
            self.forbid(
                Span::new(start, start + 1),
                format!("{what} needs SPIR-V 1.{minor}, but the target has 1.{own}"),
            )
            .note(advice);
        }
    }

    fn least_version(&self, inst: InstId) -> Option<u8> {
        match self.module[inst].op {
            Op::Capability => {
                let entry = Capability(self.module.operands(inst)[0].word()).entry()?;
                entry.version().filter(|_| entry.extensions().len() == 0).map(|version| version.minor())
            }
            Op::Extension => {
                let name = self.module.text(inst, 0);
                EXTENSIONS.iter().find(|row| row.0 == name).map(|row| row.1)
            }
            Op::DecorateId if self.module.has_extension("SPV_GOOGLE_hlsl_functionality1") => None,
            Op::DecorateId | Op::ExecutionModeId => Some(2),
            _ => None,
        }
    }
}
