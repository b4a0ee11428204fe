//! The built-in variables, as the tree marks them, with what each is in SPIR-V.

use glasswing_lang::{SpirvVersion, Stage};
use glasswing_spirv::{self as spirv, Capability};

macro_rules! built_ins {
    ($($variant:ident $dump:literal $(=> $spirv:ident $([$capability:ident])? $($extension:literal)?)?;)*) => {
        /// Named as the `-i` dump names them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum BuiltIn { $($variant),* }

        impl BuiltIn {
            pub const ALL: &[BuiltIn] = &[$(BuiltIn::$variant),*];

            pub fn dump_name(self) -> &'static str {
                let name = match self { $(BuiltIn::$variant => $dump),* };
                if name.is_empty() { "unknown built-in variable" } else { name }
            }

            /// `None` for those that SPIR-V lacks, such as `gl_FragColor`.
            pub fn spirv(self) -> Option<spirv::BuiltIn> {
                match self { $(BuiltIn::$variant => None$(.or(Some(spirv::BuiltIn::$spirv)))?),* }
            }

            fn usual_needs(self) -> BuiltInNeeds {
                match self {
                    $(BuiltIn::$variant => BuiltInNeeds {
                        capability: None$($(.or(Some(Capability::$capability)))?)?,
                        extension: None$($(.or(Some($extension)))?)?,
                    }),*
                }
            }
        }
    };
}

// The variant, the dump's name (empty if it has none), and SPIR-V's built-in, capability and extension.
built_ins! {
    Position "Position" => Position;
    PointSize "PointSize" => PointSize;
    ClipDistance "ClipDistance" => ClipDistance [ClipDistance];
    CullDistance "CullDistance" => CullDistance [CullDistance];
    VertexId "VertexId" => VertexId;
    InstanceId "InstanceId" => InstanceId;
    VertexIndex "VertexIndex" => VertexIndex;
    InstanceIndex "InstanceIndex" => InstanceIndex;
    BaseVertex "BaseVertex" => BaseVertex [DrawParameters] "SPV_KHR_shader_draw_parameters";
    BaseInstance "BaseInstance" => BaseInstance [DrawParameters] "SPV_KHR_shader_draw_parameters";
    DrawId "DrawId" => DrawIndex [DrawParameters] "SPV_KHR_shader_draw_parameters";
    InvocationId "InvocationID" => InvocationId;
    PrimitiveId "PrimitiveID" => PrimitiveId;
    Layer "Layer" => Layer;
    ViewportIndex "ViewportIndex" => ViewportIndex;
    PatchVertices "PatchVertices" => PatchVertices;
    TessLevelOuter "TessLevelOuter" => TessLevelOuter;
    TessLevelInner "TessLevelInner" => TessLevelInner;
    TessCoord "TessCoord" => TessCoord;
    BoundingBox "BoundingBox";
    Face "Face" => FrontFacing;
    FragCoord "FragCoord" => FragCoord;
    PointCoord "PointCoord" => PointCoord;
    FragColor "FragColor";
    FragData "FragData";
    SecondaryFragColorExt "SecondaryFragColorEXT";
    SecondaryFragDataExt "SecondaryFragDataEXT";
    FragDepth "FragDepth" => FragDepth;
    FragStencilRef "FragStencilRef" => FragStencilRefEXT [StencilExportEXT] "SPV_EXT_shader_stencil_export";
    SampleId "SampleId" => SampleId [SampleRateShading];
    SamplePosition "SamplePosition" => SamplePosition [SampleRateShading];
    SampleMask "SampleMaskIn" => SampleMask;
    HelperInvocation "HelperInvocation" => HelperInvocation;
    NumWorkGroups "NumWorkGroups" => NumWorkgroups;
    WorkGroupSize "WorkGroupSize" => WorkgroupSize;
    WorkGroupId "WorkGroupID" => WorkgroupId;
    LocalInvocationId "LocalInvocationID" => LocalInvocationId;
    GlobalInvocationId "GlobalInvocationID" => GlobalInvocationId;
    LocalInvocationIndex "LocalInvocationIndex" => LocalInvocationIndex;

    ClipVertex "ClipVertex";
    Color "Color";
    SecondaryColor "SecondaryColor";
    Normal "Normal";
    Vertex "Vertex";
    MultiTexCoord0 "MultiTexCoord0";
    MultiTexCoord1 "MultiTexCoord1";
    MultiTexCoord2 "MultiTexCoord2";
    MultiTexCoord3 "MultiTexCoord3";
    MultiTexCoord4 "MultiTexCoord4";
    MultiTexCoord5 "MultiTexCoord5";
    MultiTexCoord6 "MultiTexCoord6";
    MultiTexCoord7 "MultiTexCoord7";
    FrontColor "FrontColor";
    BackColor "BackColor";
    FrontSecondaryColor "FrontSecondaryColor";
    BackSecondaryColor "BackSecondaryColor";
    TexCoord "TexCoord";
    FogFragCoord "FogFragCoord";

    SubGroupSize "SubGroupSize" => SubgroupSize [SubgroupBallotKHR] "SPV_KHR_shader_ballot";
    SubGroupInvocation "SubGroupInvocation" => SubgroupLocalInvocationId [SubgroupBallotKHR] "SPV_KHR_shader_ballot";
    SubGroupEqMask "SubGroupEqMask" => SubgroupEqMask [SubgroupBallotKHR] "SPV_KHR_shader_ballot";
    SubGroupGeMask "SubGroupGeMask" => SubgroupGeMask [SubgroupBallotKHR] "SPV_KHR_shader_ballot";
    SubGroupGtMask "SubGroupGtMask" => SubgroupGtMask [SubgroupBallotKHR] "SPV_KHR_shader_ballot";
    SubGroupLeMask "SubGroupLeMask" => SubgroupLeMask [SubgroupBallotKHR] "SPV_KHR_shader_ballot";
    SubGroupLtMask "SubGroupLtMask" => SubgroupLtMask [SubgroupBallotKHR] "SPV_KHR_shader_ballot";
    NumSubgroups "NumSubgroups" => NumSubgroups [GroupNonUniform];
    SubgroupId "SubgroupID" => SubgroupId [GroupNonUniform];
    SubgroupSize "SubgroupSize" => SubgroupSize [GroupNonUniform];
    SubgroupInvocationId "SubgroupInvocationID" => SubgroupLocalInvocationId [GroupNonUniform];
    SubgroupEqMask "SubgroupEqMask" => SubgroupEqMask [GroupNonUniformBallot];
    SubgroupGeMask "SubgroupGeMask" => SubgroupGeMask [GroupNonUniformBallot];
    SubgroupGtMask "SubgroupGtMask" => SubgroupGtMask [GroupNonUniformBallot];
    SubgroupLeMask "SubgroupLeMask" => SubgroupLeMask [GroupNonUniformBallot];
    SubgroupLtMask "SubgroupLtMask" => SubgroupLtMask [GroupNonUniformBallot];

    DeviceIndex "DeviceIndex" => DeviceIndex [DeviceGroup] "SPV_KHR_device_group";
    ViewIndex "ViewIndex" => ViewIndex [MultiView] "SPV_KHR_multiview";
    ShadingRateKhr "ShadingRateKHR" => ShadingRateKHR [FragmentShadingRateKHR] "SPV_KHR_fragment_shading_rate";
    PrimitiveShadingRateKhr "PrimitiveShadingRateKHR" => PrimitiveShadingRateKHR [FragmentShadingRateKHR]
        "SPV_KHR_fragment_shading_rate";
    BaryCoordNoPersp "BaryCoordNoPersp" => BaryCoordNoPerspAMD "SPV_AMD_shader_explicit_vertex_parameter";
    BaryCoordNoPerspCentroid "BaryCoordNoPerspCentroid" => BaryCoordNoPerspCentroidAMD
        "SPV_AMD_shader_explicit_vertex_parameter";
    BaryCoordNoPerspSample "BaryCoordNoPerspSample" => BaryCoordNoPerspSampleAMD
        "SPV_AMD_shader_explicit_vertex_parameter";
    BaryCoordSmooth "BaryCoordSmooth" => BaryCoordSmoothAMD "SPV_AMD_shader_explicit_vertex_parameter";
    BaryCoordSmoothCentroid "BaryCoordSmoothCentroid" => BaryCoordSmoothCentroidAMD
        "SPV_AMD_shader_explicit_vertex_parameter";
    BaryCoordSmoothSample "BaryCoordSmoothSample" => BaryCoordSmoothSampleAMD
        "SPV_AMD_shader_explicit_vertex_parameter";
    BaryCoordPullModel "BaryCoordPullModel" => BaryCoordPullModelAMD "SPV_AMD_shader_explicit_vertex_parameter";
    BaryCoordNv "BaryCoordKHR" => BaryCoordKHR [FragmentBarycentricKHR] "SPV_NV_fragment_shader_barycentric";
    BaryCoordNoPerspNv "BaryCoordNoPerspKHR" => BaryCoordNoPerspKHR [FragmentBarycentricKHR]
        "SPV_NV_fragment_shader_barycentric";
    BaryCoordKhr "BaryCoordKHR" => BaryCoordKHR [FragmentBarycentricKHR] "SPV_KHR_fragment_shader_barycentric";
    BaryCoordNoPerspKhr "BaryCoordNoPerspKHR" => BaryCoordNoPerspKHR [FragmentBarycentricKHR]
        "SPV_KHR_fragment_shader_barycentric";
    FragSizeExt "FragSizeEXT" => FragSizeEXT [FragmentDensityEXT] "SPV_EXT_fragment_invocation_density";
    FragInvocationCountExt "FragInvocationCountEXT" => FragInvocationCountEXT [FragmentDensityEXT]
        "SPV_EXT_fragment_invocation_density";
    FragmentSizeNv "FragmentSizeNV" => FragmentSizeNV [ShadingRateNV] "SPV_NV_shading_rate";
    InvocationsPerPixelNv "InvocationsPerPixelNV" => InvocationsPerPixelNV [ShadingRateNV] "SPV_NV_shading_rate";
    FragFullyCoveredNv "FragFullyCoveredNV" => FullyCoveredEXT [FragmentFullyCoveredEXT]
        "SPV_EXT_fragment_fully_covered";
    ViewportMaskNv "ViewportMaskNV" => ViewportMaskNV [ShaderViewportMaskNV] "SPV_NV_viewport_array2";
    SecondaryPositionNv "SecondaryPositionNV" => SecondaryPositionNV [ShaderStereoViewNV]
        "SPV_NV_stereo_view_rendering";
    SecondaryViewportMaskNv "SecondaryViewportMaskNV" => SecondaryViewportMaskNV [ShaderStereoViewNV]
        "SPV_NV_stereo_view_rendering";
    PositionPerViewNv "PositionPerViewNV" => PositionPerViewNV [PerViewAttributesNV]
        "SPV_NVX_multiview_per_view_attributes";
    ViewportMaskPerViewNv "ViewportMaskPerViewNV" => ViewportMaskPerViewNV [PerViewAttributesNV]
        "SPV_NVX_multiview_per_view_attributes";
    WarpsPerSmNv "WarpsPerSMNV" => WarpsPerSMNV [ShaderSMBuiltinsNV] "SPV_NV_shader_sm_builtins";
    SmCountNv "SMCountNV" => SMCountNV [ShaderSMBuiltinsNV] "SPV_NV_shader_sm_builtins";
    WarpIdNv "WarpIDNV" => WarpIDNV [ShaderSMBuiltinsNV] "SPV_NV_shader_sm_builtins";
    SmIdNv "SMIDNV" => SMIDNV [ShaderSMBuiltinsNV] "SPV_NV_shader_sm_builtins";
    CoreCountArm "" => CoreCountARM [CoreBuiltinsARM] "SPV_ARM_core_builtins";
    CoreIdArm "" => CoreIDARM [CoreBuiltinsARM] "SPV_ARM_core_builtins";
    CoreMaxIdArm "" => CoreMaxIDARM [CoreBuiltinsARM] "SPV_ARM_core_builtins";
    WarpIdArm "" => WarpIDARM [CoreBuiltinsARM] "SPV_ARM_core_builtins";
    WarpMaxIdArm "" => WarpMaxIDARM [CoreBuiltinsARM] "SPV_ARM_core_builtins";
    TileOffsetQcom "" => TileOffsetQCOM [TileShadingQCOM] "SPV_QCOM_tile_shading";
    TileDimensionQcom "" => TileDimensionQCOM [TileShadingQCOM] "SPV_QCOM_tile_shading";
    TileApronSizeQcom "" => TileApronSizeQCOM [TileShadingQCOM] "SPV_QCOM_tile_shading";
    SamplerHeapExt "" => SamplerHeapEXT [DescriptorHeapEXT] "SPV_EXT_descriptor_heap";
    ResourceHeapExt "" => ResourceHeapEXT [DescriptorHeapEXT] "SPV_EXT_descriptor_heap";

    TaskCountNv "TaskCountNV" => TaskCountNV;
    PrimitiveCountNv "PrimitiveCountNV" => PrimitiveCountNV;
    PrimitiveIndicesNv "PrimitiveIndicesNV" => PrimitiveIndicesNV;
    ClipDistancePerViewNv "ClipDistancePerViewNV" => ClipDistancePerViewNV;
    CullDistancePerViewNv "CullDistancePerViewNV" => CullDistancePerViewNV;
    LayerPerViewNv "LayerPerViewNV" => LayerPerViewNV;
    MeshViewCountNv "MeshViewCountNV" => MeshViewCountNV;
    MeshViewIndicesNv "MeshViewIndicesNV" => MeshViewIndicesNV;
    PrimitivePointIndicesExt "PrimitivePointIndicesEXT" => PrimitivePointIndicesEXT;
    PrimitiveLineIndicesExt "PrimitiveLineIndicesEXT" => PrimitiveLineIndicesEXT;
    PrimitiveTriangleIndicesExt "PrimitiveTriangleIndicesEXT" => PrimitiveTriangleIndicesEXT;
    CullPrimitiveExt "CullPrimitiveEXT" => CullPrimitiveEXT;

    LaunchId "LaunchIdNV" => LaunchIdKHR;
    LaunchSize "LaunchSizeNV" => LaunchSizeKHR;
    InstanceCustomIndex "InstanceCustomIndexNV" => InstanceCustomIndexKHR;
    WorldRayOrigin "WorldRayOriginNV" => WorldRayOriginKHR;
    WorldRayDirection "WorldRayDirectionNV" => WorldRayDirectionKHR;
    ObjectRayOrigin "ObjectRayOriginNV" => ObjectRayOriginKHR;
    ObjectRayDirection "ObjectRayDirectionNV" => ObjectRayDirectionKHR;
    HitKind "HitKindNV" => HitKindKHR;
    ObjectToWorld "ObjectToWorldNV" => ObjectToWorldKHR;
    WorldToObject "WorldToObjectNV" => WorldToObjectKHR;
    IncomingRayFlags "IncomingRayFlagsNV" => IncomingRayFlagsKHR;
    RayTmin "ObjectRayTminNV" => RayTminKHR;
    RayTmax "ObjectRayTmaxNV" => RayTmaxKHR;
    ObjectToWorld3x4 "" => ObjectToWorldKHR;
    WorldToObject3x4 "" => WorldToObjectKHR;
    GeometryIndexExt "GeometryIndexEXT" => RayGeometryIndexKHR;
    CullMask "" => CullMaskKHR [RayCullMaskKHR] "SPV_KHR_ray_cull_mask";
    HitTNv "HitTNV" => HitTNV;
    CurrentRayTimeNv "CurrentRayTimeNV" => CurrentRayTimeNV [RayTracingMotionBlurNV] "SPV_NV_ray_tracing_motion_blur";
    HitTriangleVertexPositions "" => HitTriangleVertexPositionsKHR [RayTracingPositionFetchKHR]
        "SPV_KHR_ray_tracing_position_fetch";
    HitMicroTriangleVertexPositionsNv "" => HitMicroTriangleVertexPositionsNV [RayTracingDisplacementMicromapNV]
        "SPV_NV_displacement_micromap";
    HitMicroTriangleVertexBarycentricsNv "" => HitMicroTriangleVertexBarycentricsNV [RayTracingDisplacementMicromapNV]
        "SPV_NV_displacement_micromap";
    HitKindFrontFacingMicroTriangleNv "HitKindFrontFacingMicroTriangleNV" => HitKindFrontFacingMicroTriangleNV [RayTracingDisplacementMicromapNV]
        "SPV_NV_displacement_micromap";
    HitKindBackFacingMicroTriangleNv "HitKindBackFacingMicroTriangleNV" => HitKindBackFacingMicroTriangleNV [RayTracingDisplacementMicromapNV]
        "SPV_NV_displacement_micromap";
    ClusterIdNv "ClusterIDNV" => ClusterIDNV [RayTracingClusterAccelerationStructureNV]
        "SPV_NV_cluster_acceleration_structure";
    HitIsSphereNv "HitIsSphereNV" => HitIsSphereNV [RayTracingSpheresGeometryNV] "SPV_NV_linear_swept_spheres";
    HitSpherePositionNv "HitSpherePositionNV" => HitSpherePositionNV [RayTracingSpheresGeometryNV]
        "SPV_NV_linear_swept_spheres";
    HitSphereRadiusNv "HitSphereRadiusNV" => HitSphereRadiusNV [RayTracingSpheresGeometryNV]
        "SPV_NV_linear_swept_spheres";
    HitIsLssNv "HitIsLSSNV" => HitIsLSSNV [RayTracingLinearSweptSpheresGeometryNV] "SPV_NV_linear_swept_spheres";
    HitLssPositionsNv "HitSpherePositionsNV" => HitLSSPositionsNV [RayTracingLinearSweptSpheresGeometryNV]
        "SPV_NV_linear_swept_spheres";
    HitLssRadiiNv "HitLSSRadiiNV" => HitLSSRadiiNV [RayTracingLinearSweptSpheresGeometryNV]
        "SPV_NV_linear_swept_spheres";
}

const _: () = assert!(size_of::<Option<BuiltIn>>() == 1);

/// What a module must declare to use a built-in variable.
#[derive(Clone, Copy, Debug, Default)]
pub struct BuiltInNeeds {
    pub capability: Option<Capability>,
    pub extension: Option<&'static str>,
}

impl BuiltIn {
    /// What the dump prints as the storage of a variable with [`OWN_STORAGE_NAME`](crate::Flags::OWN_STORAGE_NAME).
    pub fn storage_name(self) -> Option<&'static str> {
        Some(match self {
            BuiltIn::VertexId => "gl_VertexId",
            BuiltIn::InstanceId => "gl_InstanceId",
            BuiltIn::Position => "gl_Position",
            BuiltIn::PointSize => "gl_PointSize",
            BuiltIn::ClipVertex => "gl_ClipVertex",
            BuiltIn::Face => "gl_FrontFacing",
            BuiltIn::FragCoord => "gl_FragCoord",
            BuiltIn::PointCoord => "gl_PointCoord",
            BuiltIn::FragColor | BuiltIn::FragData => "fragColor",
            BuiltIn::FragDepth => "gl_FragDepth",
            BuiltIn::FragStencilRef => "gl_FragStencilRefARB",
            _ => return None,
        })
    }

    /// Whether, as a member of a block, it has its [`needs`](Self::needs) only once it is accessed.
    pub fn needs_only_if_used(self) -> bool {
        use BuiltIn::*;
        matches!(self, PointSize | ClipDistance | CullDistance | ViewportMaskNv | SecondaryPositionNv)
            || matches!(self, SecondaryViewportMaskNv | PositionPerViewNv | ViewportMaskPerViewNv)
    }

    pub fn needs(self, stage: Stage, version: SpirvVersion) -> BuiltInNeeds {
        use {BuiltIn::*, Stage::*};
        let only = |capability| BuiltInNeeds { capability: Some(capability), extension: None };
        match (self, stage) {
            (PointSize, Geometry) => only(Capability::GeometryPointSize),
            (PointSize, TessControl | TessEvaluation) => only(Capability::TessellationPointSize),
            (PrimitiveId, Fragment) | (Layer, Geometry | Fragment) => only(Capability::Geometry),
            (ViewportIndex, Geometry | Fragment) => only(Capability::MultiViewport),
            (Layer | ViewportIndex, Stage::Vertex | TessControl | TessEvaluation) => match (version.0, self) {
                (5.., Layer) => only(Capability::ShaderLayer),
                (5.., _) => only(Capability::ShaderViewportIndex),
                _ => BuiltInNeeds {
                    capability: Some(Capability::ShaderViewportIndexLayerEXT),
                    extension: Some("SPV_EXT_shader_viewport_index_layer"),
                },
            },
            // SPIR-V 1.3 took in these extensions.
            (BaseVertex | BaseInstance | DrawId | DeviceIndex | ViewIndex, _) if version.0 >= 3 => {
                BuiltInNeeds { extension: None, ..self.usual_needs() }
            }
            _ => self.usual_needs(),
        }
    }
}
