//! What semantics mean in each stage.

use glasswing_lang::{Stage, Stages};
use glasswing_tree::{BuiltIn, DepthLayout};

const fn of(stages: &[Stage]) -> Stages {
    Stages::of(stages)
}

const NONE: Stages = of(&[]);
const VERTEX: Stages = of(&[Stage::Vertex]);
const HULL: Stages = of(&[Stage::TessControl]);
const DOMAIN: Stages = of(&[Stage::TessEvaluation]);
const PIXEL: Stages = of(&[Stage::Fragment]);
const GROUPS: Stages = of(&[Stage::Compute, Stage::Task, Stage::Mesh]);
/// The stages that read vertices from an earlier one.
const LATER: Stages = of(&[Stage::TessControl, Stage::TessEvaluation, Stage::Geometry]);
const LATER_OR_PIXEL: Stages = Stages(LATER.0 | PIXEL.0);
/// The stages that write vertices.
const SHAPING: Stages = Stages(LATER.0 | of(&[Stage::Vertex, Stage::Mesh]).0);
const LAST: Stages = of(&[Stage::Vertex, Stage::TessEvaluation, Stage::Geometry, Stage::Mesh]);

/// A semantic without its number, its built-in, the stages that read it as that, and those that write it as that.
/// Anywhere else it is an ordinary input or output.
const SYSTEM_VALUES: [(&str, BuiltIn, Stages, Stages); 33] = [
    ("SV_POSITION", BuiltIn::Position, LATER, SHAPING),
    ("SV_POSITION", BuiltIn::FragCoord, PIXEL, NONE),
    ("SV_CLIPDISTANCE", BuiltIn::ClipDistance, LATER_OR_PIXEL, SHAPING),
    ("SV_CULLDISTANCE", BuiltIn::CullDistance, LATER_OR_PIXEL, SHAPING),
    ("SV_VERTEXID", BuiltIn::VertexIndex, VERTEX, NONE),
    ("SV_INSTANCEID", BuiltIn::InstanceIndex, VERTEX, NONE),
    ("SV_VIEWID", BuiltIn::ViewIndex, Stages(SHAPING.0 | PIXEL.0), NONE),
    ("SV_VIEWPORTARRAYINDEX", BuiltIn::ViewportIndex, PIXEL, LAST),
    ("SV_RENDERTARGETARRAYINDEX", BuiltIn::Layer, PIXEL, LAST),
    ("SV_PRIMITIVEID", BuiltIn::PrimitiveId, LATER_OR_PIXEL, of(&[Stage::Geometry, Stage::Mesh])),
    ("SV_OUTPUTCONTROLPOINTID", BuiltIn::InvocationId, HULL, NONE),
    ("SV_GSINSTANCEID", BuiltIn::InvocationId, of(&[Stage::Geometry]), NONE),
    ("SV_TESSFACTOR", BuiltIn::TessLevelOuter, DOMAIN, HULL),
    ("SV_INSIDETESSFACTOR", BuiltIn::TessLevelInner, DOMAIN, HULL),
    ("SV_DOMAINLOCATION", BuiltIn::TessCoord, DOMAIN, NONE),
    ("SV_ISFRONTFACE", BuiltIn::Face, PIXEL, NONE),
    ("SV_SAMPLEINDEX", BuiltIn::SampleId, PIXEL, NONE),
    ("SV_COVERAGE", BuiltIn::SampleMask, PIXEL, PIXEL),
    ("SV_DEPTH", BuiltIn::FragDepth, NONE, PIXEL),
    ("SV_DEPTHGREATEREQUAL", BuiltIn::FragDepth, NONE, PIXEL),
    ("SV_DEPTHLESSEQUAL", BuiltIn::FragDepth, NONE, PIXEL),
    ("SV_STENCILREF", BuiltIn::FragStencilRef, NONE, PIXEL),
    ("SV_DISPATCHTHREADID", BuiltIn::GlobalInvocationId, GROUPS, NONE),
    ("SV_GROUPTHREADID", BuiltIn::LocalInvocationId, GROUPS, NONE),
    ("SV_GROUPINDEX", BuiltIn::LocalInvocationIndex, GROUPS, NONE),
    ("SV_GROUPID", BuiltIn::WorkGroupId, GROUPS, NONE),
    ("SV_BARYCENTRICS", BuiltIn::BaryCoordKhr, PIXEL, NONE),
    ("SV_SHADINGRATE", BuiltIn::ShadingRateKhr, PIXEL, NONE),
    ("SV_SHADINGRATE", BuiltIn::PrimitiveShadingRateKhr, NONE, of(&[Stage::Vertex, Stage::Geometry, Stage::Mesh])),
    ("SV_CULLPRIMITIVE", BuiltIn::CullPrimitiveExt, NONE, of(&[Stage::Mesh])),
    ("SV_STARTVERTEXLOCATION", BuiltIn::BaseVertex, VERTEX, NONE),
    ("SV_STARTINSTANCELOCATION", BuiltIn::BaseInstance, VERTEX, NONE),
    ("SV_INNERCOVERAGE", BuiltIn::FragFullyCoveredNv, PIXEL, NONE),
];

/// The same for the semantics of Direct3D 9.
const OLD_VALUES: [(&str, BuiltIn, Stages, Stages); 4] = [
    ("POSITION", BuiltIn::Position, NONE, VERTEX),
    ("PSIZE", BuiltIn::PointSize, NONE, VERTEX),
    ("VPOS", BuiltIn::FragCoord, PIXEL, NONE),
    ("DEPTH", BuiltIn::FragDepth, NONE, PIXEL),
];

/// `TEXCOORD3` as `TEXCOORD` and 3.
pub fn split(semantic: &str) -> (&str, u32) {
    let stem = semantic.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (stem, semantic[stem.len()..].parse().unwrap_or(0))
}

pub fn built_in(stem: &str, stage: Stage, is_output: bool, is_dx9: bool) -> Option<BuiltIn> {
    let mut rows = SYSTEM_VALUES.iter().chain(OLD_VALUES.iter().filter(|_| is_dx9));
    rows.find(|row| row.0 == stem && if is_output { row.3 } else { row.2 }.contains(stage)).map(|row| row.1)
}

/// Whether a semantic that is no built-in here can be an ordinary input or output.
pub fn may_be_ordinary(stem: &str, stage: Stage, is_output: bool) -> bool {
    let is_target = stage == Stage::Fragment && is_output;
    match stem {
        _ if GROUPS.contains(stage) && !(stage == Stage::Mesh && is_output) => false,
        "SV_TARGET" => is_target,
        "SV_POSITION"
        | "SV_CLIPDISTANCE"
        | "SV_CULLDISTANCE"
        | "SV_INSTANCEID"
        | "SV_VIEWPORTARRAYINDEX"
        | "SV_RENDERTARGETARRAYINDEX" => !is_target,
        "SV_SHADINGRATE" => LATER.contains(stage),
        "SV_ISFRONTFACE" => is_output && stage == Stage::Geometry,
        _ => !is_target && !stem.starts_with("SV_"),
    }
}

/// Whether a stage has what `[[vk::builtin]]` names.
pub fn has_stated(built_in: BuiltIn, stage: Stage, is_output: bool) -> bool {
    match built_in {
        BuiltIn::PointSize => if is_output { SHAPING } else { LATER }.contains(stage),
        BuiltIn::ViewportMaskNv => is_output && LAST.contains(stage),
        BuiltIn::HelperInvocation => !is_output && stage == Stage::Fragment,
        BuiltIn::DrawId => !is_output && matches!(stage, Stage::Vertex | Stage::Task | Stage::Mesh),
        BuiltIn::BaseVertex | BuiltIn::BaseInstance => !is_output && stage == Stage::Vertex,
        _ => !is_output,
    }
}

/// Whether each vertex has its own. A mesh shader's other outputs belong to its primitives.
pub fn is_per_vertex(built_in: BuiltIn) -> bool {
    matches!(built_in, BuiltIn::Position | BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance)
}

pub fn depth_layout(stem: &str) -> DepthLayout {
    match stem {
        "SV_DEPTHGREATEREQUAL" => DepthLayout::Greater,
        "SV_DEPTHLESSEQUAL" => DepthLayout::Less,
        _ => DepthLayout::Any,
    }
}
