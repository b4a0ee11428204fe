//! Shader stages.

/// In pipeline order within the classic stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    Vertex,
    TessControl,
    TessEvaluation,
    Geometry,
    Fragment,
    Compute,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    Task,
    Mesh,
}

/// Each stage's file suffix and name.
const STAGES: [(Stage, &str, &str); 14] = [
    (Stage::Vertex, "vert", "vertex"),
    (Stage::TessControl, "tesc", "tessellation control"),
    (Stage::TessEvaluation, "tese", "tessellation evaluation"),
    (Stage::Geometry, "geom", "geometry"),
    (Stage::Fragment, "frag", "fragment"),
    (Stage::Compute, "comp", "compute"),
    (Stage::RayGeneration, "rgen", "ray-generation"),
    (Stage::Intersection, "rint", "intersection"),
    (Stage::AnyHit, "rahit", "any-hit"),
    (Stage::ClosestHit, "rchit", "closest-hit"),
    (Stage::Miss, "rmiss", "miss"),
    (Stage::Callable, "rcall", "callable"),
    (Stage::Task, "task", "task"),
    (Stage::Mesh, "mesh", "mesh"),
];

impl Stage {
    pub fn all() -> impl Iterator<Item = Stage> {
        STAGES.iter().map(|row| row.0)
    }

    pub fn from_suffix(suffix: &str) -> Option<Stage> {
        STAGES.iter().find(|row| row.1 == suffix).map(|row| row.0)
    }

    pub fn suffix(self) -> &'static str {
        STAGES[self as usize].1
    }

    pub fn name(self) -> &'static str {
        STAGES[self as usize].2
    }
}

/// A set of stages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stages(pub u16);

impl Stages {
    pub const ALL: Stages = Stages((1 << STAGES.len()) - 1);

    pub const RAY_TRACING: Stages = {
        use Stage::*;
        Stages::of(&[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable])
    };

    pub const fn of(stages: &[Stage]) -> Stages {
        let (mut bits, mut i) = (0, 0);
        while i < stages.len() {
            bits |= 1 << stages[i] as u16;
            i += 1;
        }
        Stages(bits)
    }

    pub const fn contains(self, stage: Stage) -> bool {
        self.0 & (1 << stage as u16) != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Stage> {
        Stage::all().filter(move |&stage| self.contains(stage))
    }
}
