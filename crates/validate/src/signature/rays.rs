//! The signatures of ray tracing, ray queries and hit objects.

use glasswing_spirv::{Op, StorageClass};

use super::Want::{ArrayOf, Object, PointerTo, Transform, VariableIn};
use super::pattern::Pattern;
use super::wants::*;
use super::{Signature, Want};
use crate::module::Stages;

const SCENE: Want = Object(Op::TypeAccelerationStructureKHR);
const QUERY: Want = PointerTo(&[Op::TypeRayQueryKHR]);
const HIT_NV: Want = PointerTo(&[Op::TypeHitObjectNV]);
const HIT: Want = PointerTo(&[Op::TypeHitObjectEXT]);
const EITHER_HIT: Want = PointerTo(&[Op::TypeHitObjectEXT, Op::TypeHitObjectNV]);
const PAYLOAD: Want = VariableIn(&[StorageClass::RayPayloadKHR, StorageClass::IncomingRayPayloadKHR]);
const CALLABLE_DATA: Want = VariableIn(&[StorageClass::CallableDataKHR, StorageClass::IncomingCallableDataKHR]);
const ATTRIBUTES_NV: Want = VariableIn(&[StorageClass::HitObjectAttributeNV]);
const ATTRIBUTES: Want = VariableIn(&[StorageClass::HitObjectAttributeEXT]);
/// Whether a query is asked about its candidate or its committed intersection.
const WHICH: Want = CONSTANT_I32;
const TRIANGLE: Want = ArrayOf(3, Pattern::FLOAT.bits(32).vector(3));
const TWO_POINTS: Want = ArrayOf(2, Pattern::FLOAT.bits(32).vector(3));
const TWO_RADII: Want = ArrayOf(2, Pattern::FLOAT.bits(32));

const TRACING: Stages = Stages::TRACING;
const GENERATION: Stages = Stages::RAY_GENERATION;

signatures! {
    fn of(Op) {
        TraceRayKHR: (SCENE, I32, I32, I32, I32, I32, VEC3, F32, VEC3, F32, PAYLOAD) -> NOTHING, in TRACING;
        TraceRayMotionNV: (SCENE, I32, I32, I32, I32, I32, VEC3, F32, VEC3, F32, F32, PAYLOAD) -> NOTHING, in TRACING;
        TraceNV: (SCENE, I32, I32, I32, I32, I32, VEC3, F32, VEC3, F32, I32) -> NOTHING, in TRACING;
        TraceMotionNV: (SCENE, I32, I32, I32, I32, I32, VEC3, F32, VEC3, F32, F32, I32) -> NOTHING, in TRACING;
        ExecuteCallableKHR: (U32, CALLABLE_DATA) -> NOTHING, in TRACING.union(Stages::CALLABLE);
        ExecuteCallableNV: (I32) -> NOTHING, in TRACING.union(Stages::CALLABLE);
        ReportIntersectionKHR: (F32, U32) -> BOOL, in Stages::INTERSECTION;
        IgnoreIntersectionKHR | TerminateRayKHR | IgnoreIntersectionNV | TerminateRayNV: () -> NOTHING, in Stages::ANY_HIT;
        ConvertUToAccelerationStructureKHR: (ANY) -> SCENE;
        FetchMicroTriangleVertexPositionNV: (SCENE, I32, I32, I32, IVEC2) -> VEC3;
        FetchMicroTriangleVertexBarycentricNV: (SCENE, I32, I32, I32, IVEC2) -> VEC2;

        RayQueryInitializeKHR: (QUERY, SCENE, I32, I32, VEC3, F32, VEC3, F32) -> NOTHING;
        RayQueryTerminateKHR | RayQueryConfirmIntersectionKHR: (QUERY) -> NOTHING;
        RayQueryGenerateIntersectionKHR: (QUERY, F32) -> NOTHING;
        RayQueryProceedKHR | RayQueryGetIntersectionCandidateAABBOpaqueKHR | RayQueryGetIntersectionFrontFaceKHR
            | RayQueryIsSphereHitNV | RayQueryIsLSSHitNV: (QUERY, WHICH) -> BOOL;
        RayQueryGetRayTMinKHR | RayQueryGetIntersectionTKHR | RayQueryGetIntersectionSphereRadiusNV
            | RayQueryGetIntersectionLSSHitValueNV: (QUERY, WHICH) -> F32;
        RayQueryGetRayFlagsKHR | RayQueryGetIntersectionTypeKHR | RayQueryGetIntersectionInstanceCustomIndexKHR
            | RayQueryGetIntersectionInstanceIdKHR | RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
            | RayQueryGetIntersectionGeometryIndexKHR | RayQueryGetIntersectionPrimitiveIndexKHR
            | RayQueryGetIntersectionClusterIdNV: (QUERY, WHICH) -> I32;
        RayQueryGetIntersectionBarycentricsKHR: (QUERY, WHICH) -> VEC2;
        RayQueryGetIntersectionObjectRayDirectionKHR | RayQueryGetIntersectionObjectRayOriginKHR
            | RayQueryGetWorldRayDirectionKHR | RayQueryGetWorldRayOriginKHR | RayQueryGetIntersectionSpherePositionNV:
            (QUERY, WHICH) -> VEC3;
        RayQueryGetIntersectionObjectToWorldKHR | RayQueryGetIntersectionWorldToObjectKHR: (QUERY, WHICH) -> Transform;
        RayQueryGetIntersectionTriangleVertexPositionsKHR: (QUERY, WHICH) -> TRIANGLE;
        RayQueryGetIntersectionLSSPositionsNV: (QUERY, WHICH) -> TWO_POINTS;
        RayQueryGetIntersectionLSSRadiiNV: (QUERY, WHICH) -> TWO_RADII;

        HitObjectTraceRayNV: (HIT_NV, SCENE, I32, I32, I32, I32, I32, VEC3, F32, VEC3, F32, PAYLOAD) -> NOTHING, in TRACING;
        HitObjectTraceRayMotionNV:
            (HIT_NV, SCENE, I32, I32, I32, I32, I32, VEC3, F32, VEC3, F32, F32, PAYLOAD) -> NOTHING, in TRACING;
        HitObjectRecordHitNV:
            (HIT_NV, SCENE, I32, I32, I32, U32, U32, U32, VEC3, F32, VEC3, F32, ATTRIBUTES_NV) -> NOTHING, in TRACING;
        HitObjectRecordHitMotionNV:
            (HIT_NV, SCENE, I32, I32, I32, U32, U32, U32, VEC3, F32, VEC3, F32, F32, ATTRIBUTES_NV) -> NOTHING, in TRACING;
        HitObjectRecordHitWithIndexNV:
            (HIT_NV, SCENE, I32, I32, I32, U32, U32, VEC3, F32, VEC3, F32, ATTRIBUTES_NV) -> NOTHING, in TRACING;
        HitObjectRecordHitWithIndexMotionNV:
            (HIT_NV, SCENE, I32, I32, I32, U32, U32, VEC3, F32, VEC3, F32, F32, ATTRIBUTES_NV) -> NOTHING, in TRACING;
        HitObjectRecordMissNV | HitObjectRecordMissMotionNV: (HIT_NV, U32, VEC3, F32, VEC3, F32) -> NOTHING, in TRACING;
        HitObjectRecordEmptyNV | HitObjectExecuteShaderNV: (HIT_NV, PAYLOAD) -> NOTHING, in TRACING;
        HitObjectGetAttributesNV: (HIT_NV, ATTRIBUTES_NV) -> NOTHING, in TRACING;
        HitObjectIsEmptyNV | HitObjectIsHitNV | HitObjectIsMissNV: (HIT_NV) -> BOOL, in TRACING;
        HitObjectGetHitKindNV | HitObjectGetPrimitiveIndexNV | HitObjectGetGeometryIndexNV | HitObjectGetInstanceIdNV
            | HitObjectGetInstanceCustomIndexNV | HitObjectGetShaderBindingTableRecordIndexNV: (HIT_NV) -> I32, in TRACING;
        HitObjectGetCurrentTimeNV | HitObjectGetRayTMaxNV | HitObjectGetRayTMinNV: (HIT_NV) -> F32, in TRACING;
        HitObjectGetObjectRayDirectionNV | HitObjectGetObjectRayOriginNV | HitObjectGetWorldRayDirectionNV
            | HitObjectGetWorldRayOriginNV: (HIT_NV) -> VEC3, in TRACING;
        HitObjectGetWorldToObjectNV | HitObjectGetObjectToWorldNV: (HIT_NV) -> Transform, in TRACING;
        HitObjectGetShaderRecordBufferHandleNV: (HIT_NV) -> IVEC2, in TRACING;
        ReorderThreadWithHitObjectNV: (HIT_NV, I32) -> NOTHING, in GENERATION;
        ReorderThreadWithHintNV | ReorderThreadWithHintEXT: (I32) -> NOTHING, in GENERATION;

        HitObjectGetClusterIdNV: (EITHER_HIT) -> I32, in TRACING;
        HitObjectIsSphereHitNV | HitObjectIsLSSHitNV: (EITHER_HIT) -> BOOL, in TRACING;
        HitObjectGetSpherePositionNV: (EITHER_HIT) -> VEC3, in TRACING;
        HitObjectGetSphereRadiusNV: (EITHER_HIT) -> F32, in TRACING;
        HitObjectGetLSSPositionsNV: (EITHER_HIT) -> TWO_POINTS, in TRACING;
        HitObjectGetLSSRadiiNV: (EITHER_HIT) -> TWO_RADII, in TRACING;

        HitObjectTraceRayEXT: (HIT, SCENE, I32, I32, I32, I32, I32, VEC3, F32, VEC3, F32, PAYLOAD) -> NOTHING, in TRACING;
        HitObjectTraceRayMotionEXT:
            (HIT, SCENE, I32, I32, I32, I32, I32, VEC3, F32, VEC3, F32, F32, PAYLOAD) -> NOTHING, in TRACING;
        HitObjectTraceReorderExecuteEXT:
            (HIT, SCENE, I32, I32, I32, I32, I32, VEC3, F32, VEC3, F32, PAYLOAD, I32) -> NOTHING, in GENERATION;
        HitObjectTraceMotionReorderExecuteEXT:
            (HIT, SCENE, I32, I32, I32, I32, I32, VEC3, F32, VEC3, F32, F32, PAYLOAD, I32) -> NOTHING, in GENERATION;
        HitObjectRecordFromQueryEXT: (HIT, QUERY, I32, ATTRIBUTES, I32) -> NOTHING, in TRACING;
        HitObjectRecordMissEXT | HitObjectRecordMissMotionEXT: (HIT, I32, I32, VEC3, F32, VEC3, F32) -> NOTHING, in TRACING;
        HitObjectRecordEmptyEXT | HitObjectExecuteShaderEXT: (HIT, PAYLOAD) -> NOTHING, in TRACING;
        HitObjectReorderExecuteShaderEXT: (HIT, PAYLOAD, I32) -> NOTHING, in GENERATION;
        HitObjectSetShaderBindingTableRecordIndexEXT: (HIT, I32) -> NOTHING, in TRACING;
        HitObjectGetAttributesEXT: (HIT, ATTRIBUTES) -> NOTHING, in TRACING;
        HitObjectIsEmptyEXT | HitObjectIsHitEXT | HitObjectIsMissEXT: (HIT) -> BOOL, in TRACING;
        HitObjectGetHitKindEXT | HitObjectGetPrimitiveIndexEXT | HitObjectGetGeometryIndexEXT | HitObjectGetInstanceIdEXT
            | HitObjectGetInstanceCustomIndexEXT | HitObjectGetShaderBindingTableRecordIndexEXT | HitObjectGetRayFlagsEXT:
            (HIT) -> I32, in TRACING;
        HitObjectGetCurrentTimeEXT | HitObjectGetRayTMaxEXT | HitObjectGetRayTMinEXT: (HIT) -> F32, in TRACING;
        HitObjectGetObjectRayDirectionEXT | HitObjectGetObjectRayOriginEXT | HitObjectGetWorldRayDirectionEXT
            | HitObjectGetWorldRayOriginEXT: (HIT) -> VEC3, in TRACING;
        HitObjectGetWorldToObjectEXT | HitObjectGetObjectToWorldEXT: (HIT) -> Transform, in TRACING;
        HitObjectGetShaderRecordBufferHandleEXT: (HIT) -> IVEC2, in TRACING;
        HitObjectGetIntersectionTriangleVertexPositionsEXT: (HIT) -> TRIANGLE, in TRACING;
        ReorderThreadWithHitObjectEXT: (HIT, I32) -> NOTHING, in GENERATION;
    }
}
