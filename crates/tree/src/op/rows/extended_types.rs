//! Built-in functions for ray tracing, cooperative types and tensors.

macro_rules! extended_types { ($($before:tt)*) => { operators! {
    $($before)*
    // Ray tracing.
    [] {
        TraceRayEXT "traceRayKHR" => Located(Spv::TraceRayKHR, Place::Payload);
        TraceNV "traceNV" => Core(Spv::TraceNV);
        ExecuteCallableEXT "executeCallableKHR" => Located(Spv::ExecuteCallableKHR, Place::CallableData);
        ExecuteCallableNV "executeCallableNV" => Core(Spv::ExecuteCallableNV);
        ReportIntersection "reportIntersectionNV" => Core(Spv::ReportIntersectionKHR);
        IgnoreIntersectionNV "ignoreIntersectionNV" => Core(Spv::IgnoreIntersectionNV);
        TerminateRayNV "terminateRayNV" => Core(Spv::TerminateRayNV);
    }
    [RayTracingMotionBlurNV] {
        TraceRayMotionNV "traceRayMotionNV" => Located(Spv::TraceRayMotionNV, Place::Payload);
    }
    [DisplacementMicromapNV] {
        FetchMicroTriangleVertexPositionNV "MicroTriangleVertexPositionNV"
            => Core(Spv::FetchMicroTriangleVertexPositionNV);
        FetchMicroTriangleVertexBarycentricNV "MicroTriangleVertexBarycentricNV"
            => Core(Spv::FetchMicroTriangleVertexBarycentricNV);
    }
    [RayQueryKHR] {
        RayQueryConfirmIntersectionEXT "" => Core(Spv::RayQueryConfirmIntersectionKHR);
        RayQueryGenerateIntersectionEXT "rayQueryGenerateIntersectionEXT" => Core(Spv::RayQueryGenerateIntersectionKHR);
        RayQueryGetIntersectionBarycentricsEXT "rayQueryGetIntersectionBarycentricsEXT"
            => Core(Spv::RayQueryGetIntersectionBarycentricsKHR);
        RayQueryGetIntersectionCandidateAABBOpaqueEXT "" => Core(Spv::RayQueryGetIntersectionCandidateAABBOpaqueKHR);
        RayQueryGetIntersectionFrontFaceEXT "rayQueryGetIntersectionFrontFaceEXT"
            => Core(Spv::RayQueryGetIntersectionFrontFaceKHR);
        RayQueryGetIntersectionGeometryIndexEXT "rayQueryGetIntersectionGeometryIndexEXT"
            => Core(Spv::RayQueryGetIntersectionGeometryIndexKHR);
        RayQueryGetIntersectionInstanceCustomIndexEXT "rayQueryGetIntersectionInstanceCustomIndexEXT"
            => Core(Spv::RayQueryGetIntersectionInstanceCustomIndexKHR);
        RayQueryGetIntersectionInstanceIdEXT "rayQueryGetIntersectionInstanceIdEXT"
            => Core(Spv::RayQueryGetIntersectionInstanceIdKHR);
        RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT "rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT"
            => Core(Spv::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR);
        RayQueryGetIntersectionObjectRayDirectionEXT "rayQueryGetIntersectionObjectRayDirectionEXT"
            => Core(Spv::RayQueryGetIntersectionObjectRayDirectionKHR);
        RayQueryGetIntersectionObjectRayOriginEXT "rayQueryGetIntersectionObjectRayOriginEXT"
            => Core(Spv::RayQueryGetIntersectionObjectRayOriginKHR);
        RayQueryGetIntersectionObjectToWorldEXT "rayQueryGetIntersectionObjectToWorldEXT"
            => Core(Spv::RayQueryGetIntersectionObjectToWorldKHR);
        RayQueryGetIntersectionPrimitiveIndexEXT "rayQueryGetIntersectionPrimitiveIndexEXT"
            => Core(Spv::RayQueryGetIntersectionPrimitiveIndexKHR);
        RayQueryGetIntersectionTEXT "rayQueryGetIntersectionTEXT" => Core(Spv::RayQueryGetIntersectionTKHR);
        RayQueryGetIntersectionTypeEXT "rayQueryGetIntersectionTypeEXT" => Core(Spv::RayQueryGetIntersectionTypeKHR);
        RayQueryGetIntersectionWorldToObjectEXT "rayQueryGetIntersectionWorldToObjectEXT"
            => Core(Spv::RayQueryGetIntersectionWorldToObjectKHR);
        RayQueryGetRayFlagsEXT "" => Core(Spv::RayQueryGetRayFlagsKHR);
        RayQueryGetRayTMinEXT "" => Core(Spv::RayQueryGetRayTMinKHR);
        RayQueryGetWorldRayDirectionEXT "" => Core(Spv::RayQueryGetWorldRayDirectionKHR);
        RayQueryGetWorldRayOriginEXT "" => Core(Spv::RayQueryGetWorldRayOriginKHR);
        RayQueryInitializeEXT "rayQueryInitializeEXT" => Core(Spv::RayQueryInitializeKHR);
        RayQueryProceedEXT "" => Core(Spv::RayQueryProceedKHR);
        RayQueryTerminateEXT "" => Core(Spv::RayQueryTerminateKHR);
    }
    [RayQueryKHR RayQueryPositionFetchKHR] {
        RayQueryGetIntersectionTriangleVertexPositionsEXT "rayQueryGetIntersectionTriangleVertexPositionsEXT"
            => Core(Spv::RayQueryGetIntersectionTriangleVertexPositionsKHR);
    }
    [RayQueryKHR RayTracingClusterAccelerationStructureNV] {
        RayQueryGetIntersectionClusterIdNV "rayQueryGetIntersectionClusterIdNV"
            => Core(Spv::RayQueryGetIntersectionClusterIdNV);
    }
    [RayQueryKHR RayTracingLinearSweptSpheresGeometryNV] {
        RayQueryGetIntersectionLSSHitValueNV "rayQueryGetIntersectionLSSHitValueNV"
            => Core(Spv::RayQueryGetIntersectionLSSHitValueNV);
        RayQueryGetIntersectionLSSPositionsNV "rayQueryGetIntersectionLSSPositionsNV"
            => Core(Spv::RayQueryGetIntersectionLSSPositionsNV);
        RayQueryGetIntersectionLSSRadiiNV "rayQueryGetIntersectionLSSRadiiNV"
            => Core(Spv::RayQueryGetIntersectionLSSRadiiNV);
        RayQueryIsLSSHitNV "rayQueryIsLSSHitNV" => Core(Spv::RayQueryIsLSSHitNV);
    }
    [RayQueryKHR RayTracingSpheresGeometryNV RayTracingLinearSweptSpheresGeometryNV] {
        RayQueryGetIntersectionSpherePositionNV "rayQueryGetIntersectionSpherePositionNV"
            => Core(Spv::RayQueryGetIntersectionSpherePositionNV);
        RayQueryGetIntersectionSphereRadiusNV "rayQueryGetIntersectionSphereRadiusNV"
            => Core(Spv::RayQueryGetIntersectionSphereRadiusNV);
        RayQueryIsSphereHitNV "rayQueryIsSphereHitNV" => Core(Spv::RayQueryIsSphereHitNV);
    }
    [ShaderInvocationReorderEXT] {
        HitObjectExecuteShaderEXT "" => Located(Spv::HitObjectExecuteShaderEXT, Place::Payload);
        HitObjectGetAttributesEXT "" => Located(Spv::HitObjectGetAttributesEXT, Place::HitAttribute);
        HitObjectGetCurrentTimeEXT "" => Core(Spv::HitObjectGetCurrentTimeEXT);
        HitObjectGetGeometryIndexEXT "" => Core(Spv::HitObjectGetGeometryIndexEXT);
        HitObjectGetHitKindEXT "" => Core(Spv::HitObjectGetHitKindEXT);
        HitObjectGetInstanceCustomIndexEXT "" => Core(Spv::HitObjectGetInstanceCustomIndexEXT);
        HitObjectGetInstanceIdEXT "" => Core(Spv::HitObjectGetInstanceIdEXT);
        HitObjectGetIntersectionTriangleVertexPositionsEXT ""
            => Core(Spv::HitObjectGetIntersectionTriangleVertexPositionsEXT);
        HitObjectGetObjectRayDirectionEXT "" => Core(Spv::HitObjectGetObjectRayDirectionEXT);
        HitObjectGetObjectRayOriginEXT "" => Core(Spv::HitObjectGetObjectRayOriginEXT);
        HitObjectGetObjectToWorldEXT "" => Core(Spv::HitObjectGetObjectToWorldEXT);
        HitObjectGetPrimitiveIndexEXT "" => Core(Spv::HitObjectGetPrimitiveIndexEXT);
        HitObjectGetRayFlagsEXT "" => Core(Spv::HitObjectGetRayFlagsEXT);
        HitObjectGetRayTMaxEXT "" => Core(Spv::HitObjectGetRayTMaxEXT);
        HitObjectGetRayTMinEXT "" => Core(Spv::HitObjectGetRayTMinEXT);
        HitObjectGetShaderBindingTableRecordIndexEXT "" => Core(Spv::HitObjectGetShaderBindingTableRecordIndexEXT);
        HitObjectGetShaderRecordBufferHandleEXT "" => Core(Spv::HitObjectGetShaderRecordBufferHandleEXT);
        HitObjectGetWorldRayDirectionEXT "" => Core(Spv::HitObjectGetWorldRayDirectionEXT);
        HitObjectGetWorldRayOriginEXT "" => Core(Spv::HitObjectGetWorldRayOriginEXT);
        HitObjectGetWorldToObjectEXT "" => Core(Spv::HitObjectGetWorldToObjectEXT);
        HitObjectIsEmptyEXT "" => Core(Spv::HitObjectIsEmptyEXT);
        HitObjectIsHitEXT "" => Core(Spv::HitObjectIsHitEXT);
        HitObjectIsMissEXT "" => Core(Spv::HitObjectIsMissEXT);
        HitObjectRecordEmptyEXT "" => Core(Spv::HitObjectRecordEmptyEXT);
        HitObjectRecordFromQueryEXT "" => Located(Spv::HitObjectRecordFromQueryEXT, Place::HitAttribute);
        HitObjectRecordMissEXT "" => Core(Spv::HitObjectRecordMissEXT);
        HitObjectRecordMissMotionEXT "" => Core(Spv::HitObjectRecordMissMotionEXT);
        HitObjectReorderExecuteEXT "" => Located(Spv::HitObjectReorderExecuteShaderEXT, Place::Payload);
        HitObjectSetShaderBindingTableRecordIndexEXT "" => Core(Spv::HitObjectSetShaderBindingTableRecordIndexEXT);
        HitObjectTraceMotionReorderExecuteEXT "" => Located(Spv::HitObjectTraceMotionReorderExecuteEXT, Place::Payload);
        HitObjectTraceRayEXT "" => Located(Spv::HitObjectTraceRayEXT, Place::Payload);
        HitObjectTraceRayMotionEXT "" => Located(Spv::HitObjectTraceRayMotionEXT, Place::Payload);
        HitObjectTraceReorderExecuteEXT "" => Located(Spv::HitObjectTraceReorderExecuteEXT, Place::Payload);
        ReorderThreadEXT "" => Special;
    }
    [ShaderInvocationReorderNV] {
        HitObjectExecuteShaderNV "HitObjectExecuteShaderNV" => Located(Spv::HitObjectExecuteShaderNV, Place::Payload);
        HitObjectGetAttributesNV "HitObjectGetAttributesNV"
            => Located(Spv::HitObjectGetAttributesNV, Place::HitAttribute);
        HitObjectGetCurrentTimeNV "" => Core(Spv::HitObjectGetCurrentTimeNV);
        HitObjectGetGeometryIndexNV "" => Core(Spv::HitObjectGetGeometryIndexNV);
        HitObjectGetHitKindNV "" => Core(Spv::HitObjectGetHitKindNV);
        HitObjectGetInstanceCustomIndexNV "" => Core(Spv::HitObjectGetInstanceCustomIndexNV);
        HitObjectGetInstanceIdNV "" => Core(Spv::HitObjectGetInstanceIdNV);
        HitObjectGetObjectRayDirectionNV "" => Core(Spv::HitObjectGetObjectRayDirectionNV);
        HitObjectGetObjectRayOriginNV "" => Core(Spv::HitObjectGetObjectRayOriginNV);
        HitObjectGetObjectToWorldNV "" => Core(Spv::HitObjectGetObjectToWorldNV);
        HitObjectGetPrimitiveIndexNV "" => Core(Spv::HitObjectGetPrimitiveIndexNV);
        HitObjectGetRayTMaxNV "" => Core(Spv::HitObjectGetRayTMaxNV);
        HitObjectGetRayTMinNV "" => Core(Spv::HitObjectGetRayTMinNV);
        HitObjectGetShaderBindingTableRecordIndexNV "" => Core(Spv::HitObjectGetShaderBindingTableRecordIndexNV);
        HitObjectGetShaderRecordBufferHandleNV "" => Core(Spv::HitObjectGetShaderRecordBufferHandleNV);
        HitObjectGetWorldRayDirectionNV "" => Core(Spv::HitObjectGetWorldRayDirectionNV);
        HitObjectGetWorldRayOriginNV "" => Core(Spv::HitObjectGetWorldRayOriginNV);
        HitObjectGetWorldToObjectNV "" => Core(Spv::HitObjectGetWorldToObjectNV);
        HitObjectIsEmptyNV "" => Core(Spv::HitObjectIsEmptyNV);
        HitObjectIsHitNV "" => Core(Spv::HitObjectIsHitNV);
        HitObjectIsMissNV "" => Core(Spv::HitObjectIsMissNV);
        HitObjectRecordEmptyNV "" => Core(Spv::HitObjectRecordEmptyNV);
        HitObjectRecordHitMotionNV "HitObjectRecordHitMotionNV"
            => Located(Spv::HitObjectRecordHitMotionNV, Place::HitAttribute);
        HitObjectRecordHitNV "HitObjectRecordHitNV" => Located(Spv::HitObjectRecordHitNV, Place::HitAttribute);
        HitObjectRecordHitWithIndexMotionNV "HitObjectRecordHitWithIndexMotionNV"
            => Located(Spv::HitObjectRecordHitWithIndexMotionNV, Place::HitAttribute);
        HitObjectRecordHitWithIndexNV "HitObjectRecordHitWithIndexNV"
            => Located(Spv::HitObjectRecordHitWithIndexNV, Place::HitAttribute);
        HitObjectRecordMissMotionNV "HitObjectRecordMissMotionNV" => Core(Spv::HitObjectRecordMissMotionNV);
        HitObjectRecordMissNV "HitObjectRecordMissNV" => Core(Spv::HitObjectRecordMissNV);
        HitObjectTraceRayMotionNV "HitObjectTraceRayMotionNV"
            => Located(Spv::HitObjectTraceRayMotionNV, Place::Payload);
        HitObjectTraceRayNV "HitObjectTraceRayNV" => Located(Spv::HitObjectTraceRayNV, Place::Payload);
        ReorderThreadNV "ReorderThreadNV" => Special;
    }
    [ShaderInvocationReorderNV RayTracingClusterAccelerationStructureNV] {
        HitObjectGetClusterIdNV "" => Core(Spv::HitObjectGetClusterIdNV);
    }
    [ShaderInvocationReorderNV RayTracingLinearSweptSpheresGeometryNV] {
        HitObjectGetLSSPositionsNV "HitObjectGetLSSPositionsNV" => Core(Spv::HitObjectGetLSSPositionsNV);
        HitObjectGetLSSRadiiNV "HitObjectGetLSSRadiiNV" => Core(Spv::HitObjectGetLSSRadiiNV);
        HitObjectIsLSSHitNV "" => Core(Spv::HitObjectIsLSSHitNV);
    }
    [ShaderInvocationReorderNV RayTracingSpheresGeometryNV] {
        HitObjectGetSpherePositionNV "" => Core(Spv::HitObjectGetSpherePositionNV);
        HitObjectGetSphereRadiusNV "" => Core(Spv::HitObjectGetSphereRadiusNV);
        HitObjectIsSphereHitNV "" => Core(Spv::HitObjectIsSphereHitNV);
    }

    // Cooperative types and tensors.
    [] {
        CoopMatLoad "Load cooperative matrix KHR" => Cooperative;
        CoopMatStore "Store cooperative matrix KHR" => Cooperative;
        CoopMatMulAdd "MulAdd cooperative matrices KHR" => Cooperative;
        CoopMatLoadNV "Load cooperative matrix NV" => Cooperative;
        CoopMatStoreNV "Store cooperative matrix NV" => Cooperative;
        CoopMatLoadTensorNV "Load cooperative matrix tensor NV" => Cooperative;
        CoopMatStoreTensorNV "Store cooperative matrix tensor NV" => Cooperative;
        CoopMatReduceNV "Reduce cooperative matrices" => Cooperative;
        CoopMatTransposeNV "Transpose cooperative matrix" => Cooperative;
        CoopMatPerElementNV "cooperative matrix per element op" => Cooperative;
        CoopMatReduceEXT "Reduce cooperative matrices" => Cooperative;
        CoopMatTransposeEXT "Transpose cooperative matrix" => Cooperative;
        CoopMatPerElementEXT "cooperative matrix per element op" => Cooperative;
        CoopVecLoadNV "Load cooperative vector NV" => Cooperative;
        CoopVecStoreNV "Store cooperative vector NV" => Cooperative;
        CoopVecMatMulNV "Cooperative vector matrix multiply NV" => Cooperative;
        CoopVecMatMulAddNV "Cooperative vector matrix multiply add NV" => Cooperative;
        CoopVecOuterProductAccumulateNV "Cooperative vector outer product accumulate NV" => Cooperative;
        CoopVecReduceSumAccumulateNV "Cooperative vector reduce sum accumulate NV" => Cooperative;
        TensorReadARM "Read from tensor" => Cooperative;
        TensorWriteARM "Write to tensor" => Cooperative;
        TensorSizeARM "Get tensor size" => Core(Spv::TensorQuerySizeARM);
        CoopMatMulAddNV "MulAdd cooperative matrices NV" => Core(Spv::CooperativeMatrixMulAddNV);
        CreateTensorLayoutNV "createTensorLayout" => Create(Spv::CreateTensorLayoutNV);
        CreateTensorViewNV "createTensorView" => Create(Spv::CreateTensorViewNV);
        SetTensorLayoutBlockSizeNV "setBlockSize" => Core(Spv::TensorLayoutSetBlockSizeNV);
        SetTensorLayoutDimensionNV "setDimension" => Core(Spv::TensorLayoutSetDimensionNV);
        SetTensorLayoutStrideNV "setStride" => Core(Spv::TensorLayoutSetStrideNV);
        SetTensorLayoutClampValueNV "setClampValue" => Core(Spv::TensorLayoutSetClampValueNV);
        SliceTensorLayoutNV "slice" => Core(Spv::TensorLayoutSliceNV);
        SetTensorViewDimensionsNV "setTensorViewDimensions" => Core(Spv::TensorViewSetDimensionNV);
        SetTensorViewStrideNV "setTensorViewStride" => Core(Spv::TensorViewSetStrideNV);
        SetTensorViewClipNV "clipTensorView" => Core(Spv::TensorViewSetClipNV);
    }
    [CooperativeMatrixGetCoordinateEXT] {
        CoopMatGetCoordinateEXT "Cooperative matrix get coordinate" => Core(Spv::CooperativeMatrixGetCoordinateEXT);
    }
    [CooperativeMatrixConversionQCOM] {
        BitcastQCOM "Bitcast To Array QCOM" => Core(Spv::BitCastArrayQCOM);
        ExtractSubArrayQCOM "Extract Subarray QCOM" => Core(Spv::ExtractSubArrayQCOM);
        VectorToCoopmatQCOM "Construct Cooperative Matrix QCOM" => Core(Spv::CompositeConstructCoopMatQCOM);
        CoopmatToVectorQCOM "Extract Cooperative Matrix QCOM" => Core(Spv::CompositeExtractCoopMatQCOM);
    }
} } }
