//! Sets of stages. Each function knows the stages that reach it, so an instruction checks its own.

use std::fmt;

use glasswing_spirv::ExecutionModel;

use super::{Inst, Module};
use crate::Code;
use crate::fault::Checked;

const CODE: Code = Code::STAGE;

bitflags::bitflags! {
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Stages: u32 {
        const VERTEX = 1;
        const CONTROL = 1 << 1;
        const EVALUATION = 1 << 2;
        const GEOMETRY = 1 << 3;
        const FRAGMENT = 1 << 4;
        const COMPUTE = 1 << 5;
        const TASK_NV = 1 << 6;
        const MESH_NV = 1 << 7;
        const RAY_GENERATION = 1 << 8;
        const INTERSECTION = 1 << 9;
        const ANY_HIT = 1 << 10;
        const CLOSEST_HIT = 1 << 11;
        const MISS = 1 << 12;
        const CALLABLE = 1 << 13;
        const TASK_EXT = 1 << 14;
        const MESH_EXT = 1 << 15;
        /// No stage, but the mark of an entry point with workgroups and no derivative group.
        const LACKS_DERIVATIVES = 1 << 16;
        /// The mark of an entry point without an interlock mode.
        const LACKS_INTERLOCK = 1 << 17;
        /// The mark of an entry point with `MaximallyReconvergesKHR`.
        const RECONVERGES = 1 << 18;
    }
}

/// In the order of their bits.
const MODELS: [ExecutionModel; 16] = [
    ExecutionModel::Vertex,
    ExecutionModel::TessellationControl,
    ExecutionModel::TessellationEvaluation,
    ExecutionModel::Geometry,
    ExecutionModel::Fragment,
    ExecutionModel::GLCompute,
    ExecutionModel::TaskNV,
    ExecutionModel::MeshNV,
    ExecutionModel::RayGenerationKHR,
    ExecutionModel::IntersectionKHR,
    ExecutionModel::AnyHitKHR,
    ExecutionModel::ClosestHitKHR,
    ExecutionModel::MissKHR,
    ExecutionModel::CallableKHR,
    ExecutionModel::TaskEXT,
    ExecutionModel::MeshEXT,
];

impl Stages {
    pub const NONE: Self = Self::empty();
    pub const ANY: Self = Self::from_bits_retain(0xffff);
    pub const TESSELLATION: Self = Self::CONTROL.union(Self::EVALUATION);
    pub const TASK: Self = Self::TASK_NV.union(Self::TASK_EXT);
    pub const MESH: Self = Self::MESH_NV.union(Self::MESH_EXT);
    pub const WORKGROUPS: Self = Self::COMPUTE.union(Self::TASK).union(Self::MESH);
    pub const HIT: Self = Self::ANY_HIT.union(Self::CLOSEST_HIT);
    /// Those that can trace a ray.
    pub const TRACING: Self = Self::RAY_GENERATION.union(Self::CLOSEST_HIT).union(Self::MISS);
    pub const RAYS: Self = Self::TRACING.union(Self::INTERSECTION).union(Self::ANY_HIT).union(Self::CALLABLE);

    pub fn of(model: ExecutionModel) -> Self {
        MODELS.iter().position(|&known| known == model).map_or(Self::NONE, |bit| Self::from_bits_retain(1 << bit))
    }
}

impl fmt::Display for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let models = MODELS.iter().filter(|&&model| self.contains(Stages::of(model)));
        f.write_str(&models.map(|model| format!("{model:?}")).collect::<Vec<_>>().join(", "))
    }
}

impl Module<'_> {
    /// Refuses `what` if a stage outside `allowed` reaches `inst`.
    #[inline]
    pub fn only_in(&self, inst: &Inst, allowed: Stages, vuid: &str, what: impl fmt::Display) -> Checked {
        let others = (self.function_of(inst).stages & Stages::ANY) - allowed;
        ensure!(others.is_empty(), [vuid], "{what} cannot be used in a {others} shader, only in: {allowed}");
        Ok(())
    }

    /// Refuses `inst` where invocations have no neighbours to take differences with.
    pub fn needs_derivatives(&self, inst: &Inst) -> Checked {
        self.only_in(inst, Stages::FRAGMENT | Stages::WORKGROUPS, "", format_args!("{:?}", inst.op))?;
        ensure!(
            !self.function_of(inst).stages.contains(Stages::LACKS_DERIVATIVES),
            "outside fragment shaders, {:?} needs the mode DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR",
            inst.op
        );
        Ok(())
    }
}
