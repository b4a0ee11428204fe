//! Vulkan's built-in variables: the stages that read and write each, and its type.

use std::fmt;

use glasswing_spirv::BuiltIn;

use self::Arrayed::{PerPrimitive, PerVertex};
use self::Type::{Array, Plain, Transform};
use crate::module::Stages;
use crate::signature::Pattern;

#[derive(Clone, Copy)]
pub enum Type {
    Plain(Pattern),
    /// A length of 0 stands for any.
    Array(u32, Pattern),
    Transform,
}

/// What a variable of the built-in may have an outer array for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrayed {
    Never,
    PerVertex,
    PerPrimitive,
}

/// The numbers that end the VUIDs of a built-in's rules. 0 is none.
#[derive(Clone, Copy)]
pub struct Rules {
    pub stage: u16,
    pub storage: u16,
    pub ty: u16,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub input_of: Stages,
    pub output_of: Stages,
    pub ty: Type,
    pub arrayed: Arrayed,
    pub rules: Rules,
}

const fn both(input_of: Stages, output_of: Stages, ty: Type, [stage, storage, type_rule]: [u16; 3]) -> Row {
    Row { input_of, output_of, ty, arrayed: Arrayed::Never, rules: Rules { stage, storage, ty: type_rule } }
}

const fn input(stages: Stages, ty: Type, rules: [u16; 3]) -> Row {
    both(stages, Stages::NONE, ty, rules)
}

const fn output(stages: Stages, ty: Type, rules: [u16; 3]) -> Row {
    both(Stages::NONE, stages, ty, rules)
}

impl Row {
    const fn arrayed(self, arrayed: Arrayed) -> Self {
        Self { arrayed, ..self }
    }
}

const FLOAT: Pattern = Pattern::FLOAT.bits(32);
const INT: Pattern = Pattern::INT.bits(32);
const BOOL: Type = Plain(Pattern::BOOL);
const F32: Type = Plain(FLOAT);
const VEC2: Type = Plain(FLOAT.vector(2));
const VEC3: Type = Plain(FLOAT.vector(3));
const VEC4: Type = Plain(FLOAT.vector(4));
const FLOATS: Type = Array(0, FLOAT);
const I32: Type = Plain(INT);
const IVEC2: Type = Plain(INT.vector(2));
const IVEC3: Type = Plain(INT.vector(3));
const IVEC4: Type = Plain(INT.vector(4));
const INTS: Type = Array(0, INT);

const VERTEX: Stages = Stages::VERTEX;
const GEOMETRY: Stages = Stages::GEOMETRY;
const FRAGMENT: Stages = Stages::FRAGMENT;
const MESH: Stages = Stages::MESH;
const WORKGROUPS: Stages = Stages::WORKGROUPS;
const HIT: Stages = Stages::HIT;
const AFTER_VERTEX: Stages = Stages::TESSELLATION.union(GEOMETRY);
const BEFORE_RASTER: Stages = VERTEX.union(AFTER_VERTEX).union(MESH);
const LAST_BEFORE_RASTER: Stages = BEFORE_RASTER.difference(Stages::CONTROL);
/// The stages that run for a piece of geometry that a ray meets.
const ON_GEOMETRY: Stages = HIT.union(Stages::INTERSECTION);
const ON_RAY: Stages = ON_GEOMETRY.union(Stages::MISS);

/// The row of a built-in. Those of vendors that front ends declare in several ways have none.
pub fn row(built_in: BuiltIn) -> Option<Row> {
    Some(match built_in {
        BuiltIn::Position => both(AFTER_VERTEX, BEFORE_RASTER, VEC4, [4318, 4319, 4321]).arrayed(PerVertex),
        BuiltIn::PointSize => both(AFTER_VERTEX, BEFORE_RASTER, F32, [4314, 4315, 4317]).arrayed(PerVertex),
        BuiltIn::ClipDistance => {
            both(AFTER_VERTEX.union(FRAGMENT), BEFORE_RASTER, FLOATS, [4187, 4188, 4191]).arrayed(PerVertex)
        }
        BuiltIn::CullDistance => {
            both(AFTER_VERTEX.union(FRAGMENT), BEFORE_RASTER, FLOATS, [4196, 4197, 4200]).arrayed(PerVertex)
        }
        BuiltIn::VertexIndex => input(VERTEX, I32, [4398, 4399, 4400]),
        BuiltIn::InstanceIndex => input(VERTEX, I32, [4263, 4264, 4265]),
        BuiltIn::BaseVertex => input(VERTEX, I32, [4184, 4185, 4186]),
        BuiltIn::BaseInstance => input(VERTEX, I32, [4181, 4182, 4183]),
        BuiltIn::DrawIndex => input(VERTEX.union(Stages::TASK).union(MESH), I32, [4207, 4208, 4209]),
        BuiltIn::InvocationId => input(Stages::CONTROL.union(GEOMETRY), I32, [4257, 4258, 4259]),
        BuiltIn::PrimitiveId => {
            both(AFTER_VERTEX.union(FRAGMENT).union(ON_GEOMETRY), GEOMETRY.union(MESH), I32, [4330, 4334, 4337])
                .arrayed(PerPrimitive)
        }
        BuiltIn::Layer => both(FRAGMENT, LAST_BEFORE_RASTER, I32, [4272, 4274, 4276]).arrayed(PerPrimitive),
        BuiltIn::ViewportIndex => both(FRAGMENT, LAST_BEFORE_RASTER, I32, [4404, 4406, 4408]).arrayed(PerPrimitive),
        BuiltIn::PrimitiveShadingRateKHR => {
            output(VERTEX.union(GEOMETRY).union(MESH), I32, [4484, 4485, 4486]).arrayed(PerPrimitive)
        }
        BuiltIn::CullPrimitiveEXT => output(Stages::MESH_EXT, BOOL, [7034, 7035, 7036]).arrayed(PerPrimitive),
        BuiltIn::PrimitivePointIndicesEXT => output(Stages::MESH_EXT, INTS, [7041, 7043, 7044]),
        BuiltIn::PrimitiveLineIndicesEXT => output(Stages::MESH_EXT, Array(0, INT.vector(2)), [7047, 7049, 7050]),
        BuiltIn::PrimitiveTriangleIndicesEXT => output(Stages::MESH_EXT, Array(0, INT.vector(3)), [7053, 7055, 7056]),
        BuiltIn::TessLevelOuter => both(Stages::EVALUATION, Stages::CONTROL, Array(4, FLOAT), [4390, 4391, 4393]),
        BuiltIn::TessLevelInner => both(Stages::EVALUATION, Stages::CONTROL, Array(2, FLOAT), [4394, 4395, 4397]),
        BuiltIn::TessCoord => input(Stages::EVALUATION, VEC3, [4387, 4388, 4389]),
        BuiltIn::PatchVertices => input(Stages::TESSELLATION, I32, [4308, 4309, 4310]),
        BuiltIn::FragCoord => input(FRAGMENT, VEC4, [4210, 4211, 4212]),
        BuiltIn::PointCoord => input(FRAGMENT, VEC2, [4311, 4312, 4313]),
        BuiltIn::SamplePosition => input(FRAGMENT, VEC2, [4360, 4361, 4362]),
        BuiltIn::FrontFacing => input(FRAGMENT, BOOL, [4229, 4230, 4231]),
        BuiltIn::HelperInvocation => input(FRAGMENT, BOOL, [4239, 4240, 4241]),
        BuiltIn::FullyCoveredEXT => input(FRAGMENT, BOOL, [4232, 4233, 4234]),
        BuiltIn::SampleId => input(FRAGMENT, I32, [4354, 4355, 4356]),
        BuiltIn::ShadingRateKHR => input(FRAGMENT, I32, [4490, 4491, 4492]),
        BuiltIn::FragInvocationCountEXT => input(FRAGMENT, I32, [4217, 4218, 4219]),
        BuiltIn::FragSizeEXT => input(FRAGMENT, IVEC2, [4220, 4221, 4222]),
        BuiltIn::BaryCoordKHR => input(FRAGMENT, VEC3, [4154, 4155, 4156]),
        BuiltIn::BaryCoordNoPerspKHR => input(FRAGMENT, VEC3, [4160, 4161, 4162]),
        BuiltIn::SampleMask => both(FRAGMENT, FRAGMENT, INTS, [4357, 4358, 4359]),
        BuiltIn::FragDepth => output(FRAGMENT, F32, [4213, 4214, 4215]),
        BuiltIn::FragStencilRefEXT => output(FRAGMENT, Plain(Pattern::INT), [4223, 4224, 4225]),
        BuiltIn::ViewIndex => input(Stages::ANY.difference(Stages::COMPUTE), I32, [4401, 4402, 4403]),
        BuiltIn::NumWorkgroups => input(WORKGROUPS, IVEC3, [4296, 4297, 4298]),
        BuiltIn::WorkgroupId => input(WORKGROUPS, IVEC3, [4422, 4423, 4424]),
        BuiltIn::LocalInvocationId => input(WORKGROUPS, IVEC3, [4281, 4282, 4283]),
        BuiltIn::GlobalInvocationId => input(WORKGROUPS, IVEC3, [4236, 4237, 4238]),
        BuiltIn::WorkgroupSize => input(WORKGROUPS, IVEC3, [4425, 10635, 4427]),
        BuiltIn::LocalInvocationIndex => input(WORKGROUPS, I32, [4284, 4285, 4286]),
        BuiltIn::NumSubgroups => input(WORKGROUPS, I32, [4293, 4294, 4295]),
        BuiltIn::SubgroupId => input(WORKGROUPS, I32, [4367, 4368, 4369]),
        BuiltIn::DeviceIndex => input(Stages::ANY, I32, [0, 4205, 4206]),
        BuiltIn::SubgroupSize => input(Stages::ANY, I32, [0, 4382, 4383]),
        BuiltIn::SubgroupLocalInvocationId => input(Stages::ANY, I32, [0, 4380, 4381]),
        BuiltIn::WarpsPerSMNV => input(Stages::ANY, I32, [0, 4418, 4419]),
        BuiltIn::SMCountNV => input(Stages::ANY, I32, [0, 4363, 4364]),
        BuiltIn::WarpIDNV => input(Stages::ANY, I32, [0, 4420, 4421]),
        BuiltIn::SMIDNV => input(Stages::ANY, I32, [0, 4365, 4366]),
        BuiltIn::CoreIDARM => input(Stages::ANY, I32, [0, 7599, 7600]),
        BuiltIn::CoreCountARM => input(Stages::ANY, I32, [0, 7595, 7596]),
        BuiltIn::CoreMaxIDARM => input(Stages::ANY, I32, [0, 7597, 7598]),
        BuiltIn::WarpIDARM => input(Stages::ANY, I32, [0, 7603, 7604]),
        BuiltIn::WarpMaxIDARM => input(Stages::ANY, I32, [0, 7601, 7602]),
        BuiltIn::SubgroupEqMask => input(Stages::ANY, IVEC4, [0, 4370, 4371]),
        BuiltIn::SubgroupGeMask => input(Stages::ANY, IVEC4, [0, 4372, 4373]),
        BuiltIn::SubgroupGtMask => input(Stages::ANY, IVEC4, [0, 4374, 4375]),
        BuiltIn::SubgroupLeMask => input(Stages::ANY, IVEC4, [0, 4376, 4377]),
        BuiltIn::SubgroupLtMask => input(Stages::ANY, IVEC4, [0, 4378, 4379]),
        BuiltIn::TileOffsetQCOM => input(FRAGMENT.union(Stages::COMPUTE), IVEC2, [10626, 10627, 10628]),
        BuiltIn::TileApronSizeQCOM => input(FRAGMENT.union(Stages::COMPUTE), IVEC2, [10632, 10633, 10634]),
        BuiltIn::LaunchIdKHR => input(Stages::RAYS, IVEC3, [4266, 4267, 4268]),
        BuiltIn::LaunchSizeKHR => input(Stages::RAYS, IVEC3, [4269, 4270, 4271]),
        BuiltIn::WorldRayOriginKHR => input(ON_RAY, VEC3, [4431, 4432, 4433]),
        BuiltIn::WorldRayDirectionKHR => input(ON_RAY, VEC3, [4428, 4429, 4430]),
        BuiltIn::RayTminKHR => input(ON_RAY, F32, [4351, 4352, 4353]),
        BuiltIn::RayTmaxKHR => input(ON_RAY, F32, [4348, 4349, 4350]),
        BuiltIn::CurrentRayTimeNV => input(ON_RAY, F32, [4942, 4943, 4944]),
        BuiltIn::IncomingRayFlagsKHR => input(ON_RAY, I32, [4248, 4249, 4250]),
        BuiltIn::CullMaskKHR => input(ON_RAY, I32, [6735, 6736, 6737]),
        BuiltIn::ObjectRayOriginKHR => input(ON_GEOMETRY, VEC3, [4302, 4303, 4304]),
        BuiltIn::ObjectRayDirectionKHR => input(ON_GEOMETRY, VEC3, [4299, 4300, 4301]),
        BuiltIn::InstanceId => input(ON_GEOMETRY, I32, [4254, 4255, 4256]),
        BuiltIn::InstanceCustomIndexKHR => input(ON_GEOMETRY, I32, [4251, 4252, 4253]),
        BuiltIn::RayGeometryIndexKHR => input(ON_GEOMETRY, I32, [4345, 4346, 4347]),
        BuiltIn::ObjectToWorldKHR => input(ON_GEOMETRY, Transform, [4305, 4306, 4307]),
        BuiltIn::WorldToObjectKHR => input(ON_GEOMETRY, Transform, [4434, 4435, 4436]),
        BuiltIn::HitKindKHR => input(HIT, I32, [4242, 4243, 4244]),
        BuiltIn::ClusterIDNV => input(HIT, I32, [10531, 10532, 10533]),
        BuiltIn::HitTNV => input(HIT, F32, [4245, 4246, 4247]),
        BuiltIn::HitSphereRadiusNV => input(HIT, F32, [10522, 10523, 10524]),
        BuiltIn::HitIsSphereNV => input(HIT, BOOL, [10513, 10514, 10515]),
        BuiltIn::HitIsLSSNV => input(HIT, BOOL, [10516, 10517, 10518]),
        BuiltIn::HitSpherePositionNV => input(HIT, VEC3, [10519, 10520, 10521]),
        BuiltIn::HitTriangleVertexPositionsKHR => input(HIT, Array(3, FLOAT.vector(3)), [8747, 8748, 8749]),
        BuiltIn::HitLSSPositionsNV => input(HIT, Array(2, FLOAT.vector(3)), [10525, 10526, 10527]),
        BuiltIn::HitLSSRadiiNV => input(HIT, Array(2, FLOAT), [10528, 10529, 10530]),
        _ => return None,
    })
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Plain(pattern) => pattern.fmt(f),
            Array(0, element) => write!(f, "an array, each element {element}"),
            Array(length, element) => write!(f, "an array of {length}, each {element}"),
            Transform => f.write_str("a matrix of 4 columns of 3 32-bit floats"),
        }
    }
}
