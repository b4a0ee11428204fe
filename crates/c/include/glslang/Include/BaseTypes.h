// The enumerations of TType. Their names are glslang's, but not their numbers, which change with each of its releases.

#ifndef GLASSWING_GLSLANG_INCLUDE_BASETYPES_H
#define GLASSWING_GLSLANG_INCLUDE_BASETYPES_H

#include <cstring>

namespace glslang {

// EbtNumTypes stands for every type that has no name here.
enum TBasicType {
    EbtVoid,
    EbtFloat,
    EbtDouble,
    EbtFloat16,
    EbtInt8,
    EbtUint8,
    EbtInt16,
    EbtUint16,
    EbtInt,
    EbtUint,
    EbtInt64,
    EbtUint64,
    EbtBool,
    EbtAtomicUint,
    EbtSampler,
    EbtStruct,
    EbtBlock,
    EbtAccStruct,
    EbtReference,
    EbtBFloat16,
    EbtFloatE5M2,
    EbtFloatE4M3,
    EbtNumTypes
};

// A built-in is an input or an output like any other.
enum TStorageQualifier {
    EvqTemporary,
    EvqGlobal,
    EvqConst,
    EvqVaryingIn,
    EvqVaryingOut,
    EvqUniform,
    EvqBuffer,
    EvqShared,
    EvqLast
};

enum TPrecisionQualifier { EpqNone, EpqLow, EpqMedium, EpqHigh };

// EbvLast stands for every built-in that has no name here.
enum TBuiltInVariable {
    EbvNone,
    EbvPosition,
    EbvPointSize,
    EbvClipDistance,
    EbvCullDistance,
    EbvVertexId,
    EbvInstanceId,
    EbvVertexIndex,
    EbvInstanceIndex,
    EbvBaseVertex,
    EbvBaseInstance,
    EbvDrawId,
    EbvInvocationId,
    EbvPrimitiveId,
    EbvLayer,
    EbvViewportIndex,
    EbvPatchVertices,
    EbvTessLevelOuter,
    EbvTessLevelInner,
    EbvTessCoord,
    EbvFace,
    EbvFragCoord,
    EbvPointCoord,
    EbvFragColor,
    EbvFragData,
    EbvFragDepth,
    EbvFragStencilRef,
    EbvSampleId,
    EbvSamplePosition,
    EbvSampleMask,
    EbvHelperInvocation,
    EbvNumWorkGroups,
    EbvWorkGroupSize,
    EbvWorkGroupId,
    EbvLocalInvocationId,
    EbvGlobalInvocationId,
    EbvLocalInvocationIndex,
    EbvViewIndex,
    EbvDeviceIndex,
    EbvLast
};

enum TSamplerDim { EsdNone, Esd1D, Esd2D, Esd3D, EsdCube, EsdRect, EsdBuffer, EsdSubpass, EsdNumDims };

enum TLayoutMatrix { ElmNone, ElmRowMajor, ElmColumnMajor, ElmCount };

// Numbered as SPIR-V's image formats.
enum TLayoutFormat {
    ElfNone,
    ElfRgba32f,
    ElfRgba16f,
    ElfR32f,
    ElfRgba8,
    ElfRgba8Snorm,
    ElfRg32f,
    ElfRg16f,
    ElfR11fG11fB10f,
    ElfR16f,
    ElfRgba16,
    ElfRgb10A2,
    ElfRg16,
    ElfRg8,
    ElfR16,
    ElfR8,
    ElfRgba16Snorm,
    ElfRg16Snorm,
    ElfRg8Snorm,
    ElfR16Snorm,
    ElfR8Snorm,
    ElfRgba32i,
    ElfRgba16i,
    ElfRgba8i,
    ElfR32i,
    ElfRg32i,
    ElfRg16i,
    ElfRg8i,
    ElfR16i,
    ElfR8i,
    ElfRgba32ui,
    ElfRgba16ui,
    ElfRgba8ui,
    ElfR32ui,
    ElfRgb10a2ui,
    ElfRg32ui,
    ElfRg16ui,
    ElfRg8ui,
    ElfR16ui,
    ElfR8ui,
    ElfR64ui,
    ElfR64i,
    ElfCount
};

inline const char *GetStorageQualifierString(TStorageQualifier storage) {
    const char *const names[] = {"temp", "global", "const", "in", "out", "uniform", "buffer", "shared"};
    return storage < EvqLast ? names[storage] : "unknown qualifier";
}

inline const char *GetPrecisionQualifierString(TPrecisionQualifier precision) {
    const char *const names[] = {"", "lowp", "mediump", "highp"};
    return names[precision];
}

inline const char *GetBuiltInVariableString(TBuiltInVariable builtIn) {
    const char *const names[] = {"",
                                 "Position",
                                 "PointSize",
                                 "ClipDistance",
                                 "CullDistance",
                                 "VertexId",
                                 "InstanceId",
                                 "VertexIndex",
                                 "InstanceIndex",
                                 "BaseVertex",
                                 "BaseInstance",
                                 "DrawId",
                                 "InvocationID",
                                 "PrimitiveID",
                                 "Layer",
                                 "ViewportIndex",
                                 "PatchVertices",
                                 "TessLevelOuter",
                                 "TessLevelInner",
                                 "TessCoord",
                                 "Face",
                                 "FragCoord",
                                 "PointCoord",
                                 "FragColor",
                                 "FragData",
                                 "FragDepth",
                                 "FragStencilRef",
                                 "SampleId",
                                 "SamplePosition",
                                 "SampleMaskIn",
                                 "HelperInvocation",
                                 "NumWorkGroups",
                                 "WorkGroupSize",
                                 "WorkGroupID",
                                 "LocalInvocationID",
                                 "GlobalInvocationID",
                                 "LocalInvocationIndex",
                                 "ViewIndex",
                                 "DeviceIndex"};
    return builtIn < EbvLast ? names[builtIn] : "unknown built-in variable";
}

namespace glasswing {

inline TBuiltInVariable findBuiltIn(const char *name) {
    auto builtIn = EbvNone;
    while (builtIn < EbvLast && std::strcmp(GetBuiltInVariableString(builtIn), name) != 0) {
        builtIn = static_cast<TBuiltInVariable>(builtIn + 1);
    }
    return builtIn;
}

} // namespace glasswing
} // namespace glslang

#endif
