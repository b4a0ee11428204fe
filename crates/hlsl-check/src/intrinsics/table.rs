//! The signatures of the intrinsics, and of the methods of built-in types.
//!
//! A row has one or more signatures, such as `F*(F*, out F*)`, with `|` between them. A parameter with `?` may be left
//! out, with all that follow it. A type is a component and a shape.
//!
//! | Component | Meaning |
//! |---|---|
//! | `S`, `F`, `D` | A float: of at most 32 bits; also a `double`, where the rules allow one; of any width |
//! | `N`, `I`, `A` | A number; an integer; a number or a `bool` |
//! | `P` | That of the first argument, which is the memory of an atomic operation |
//! | `T`, `t` | What the object holds; its component |
//! | `X` | The type between `<` and `>`, or else that of the argument, or else `uint` |
//! | `index` | An `int` or a `uint`, whichever the argument is |
//!
//! | Shape | Meaning |
//! |---|---|
//! | `*`, `^`, `#` | Any; a scalar or a vector; a square matrix |
//! | `@c`, `@a`, `@l` | The coordinates of the texture; those without its layer; those with a level |
//!
//! The letters of one signature all stand for one component type, and `*`, `^` and `#` for one shape. An `offset` exists
//! only where the texture can have one. `any` takes a value as it is, and `...` any number of them.

use crate::{Access, Class, Dimension, Texture};

#[derive(Clone, Copy)]
pub struct Row {
    pub name: &'static str,
    pub signatures: &'static str,
}

/// The row of `$name`, among rows whose guards hold.
macro_rules! find_row {
    ($name:ident; $($($text:literal)|+ $(if $holds:expr)? => $signatures:literal,)*) => {
        match $name {
            $($($text)|+ $(if $holds)? => {
                [$($text),+].into_iter().find(|text| *text == $name).map(|name| Row { name, signatures: $signatures })
            })*
            _ => None,
        }
    };
}

macro_rules! functions {
    ($($($text:literal)|+ => $signatures:literal,)*) => {
        pub fn function(name: &str) -> Option<Row> {
            find_row! { name; $($($text)|+ => $signatures,)* }
        }

        pub const FUNCTION_NAMES: &[&str] = &[$($($text,)+)*];
    };
}

// A row without a signature has a rule of its own, in `special.rs`.
functions! {
    "acos" | "asin" | "atan" | "cos" | "cosh" | "sin" | "sinh" | "tan" | "tanh" | "degrees" | "radians" => "S*(S*)",
    "exp" | "exp2" | "log" | "log10" | "log2" => "S*(S*)",
    "atan2" | "ldexp" | "pow" => "S*(S*, S*)",
    "ceil" | "floor" | "frac" | "round" | "rsqrt" | "sqrt" | "trunc" => "F*(F*)",
    "ddx" | "ddx_coarse" | "ddx_fine" | "ddy" | "ddy_coarse" | "ddy_fine" | "fwidth" => "S*(S*)",
    "rcp" | "saturate" => "D*(D*)",
    "fmod" | "step" => "F*(F*, F*)",
    "lerp" | "smoothstep" => "F*(F*, F*, F*)",
    "fma" => "D*(D*, D*, D*)",
    "frexp" | "modf" => "F*(F*, out F*)",
    "sincos" => "void(S*, out S*, out S*)",
    "isfinite" | "isinf" | "isnan" | "isnormal" => "bool*(D*)",
    "abs" => "N*(N*)",
    "sign" => "int*(N*)",
    "max" | "min" => "N*(N*, N*)",
    "clamp" | "mad" => "N*(N*, N*, N*)",
    "clip" => "void(N*)",
    "all" | "any" => "bool(bool*)",
    "and" | "or" => "bool*(bool*, bool*)",

    "cross" => "F3(F3, F3)",
    "determinant" => "F(F#)",
    "distance" => "F(F^, F^)",
    "dot" => "N(N^, N^)",
    "dst" => "F4(F4, F4)",
    "faceforward" => "F^(F^, F^, F^)",
    "length" => "F(F^)",
    "lit" => "S4(S, S, S)",
    "normalize" => "F^(F^)",
    "reflect" => "F^(F^, F^)",
    "refract" => "F^(F^, F^, F)",
    "mul" | "transpose" | "select" => "",

    "asdouble" => "double*(uint*, uint*)",
    "asfloat" => "float*(A*)",
    "asint" => "int*(A*)",
    "asuint" => "uint*(A*) | void(double*, out uint*, out uint*)",
    "asfloat16" => "float16_t*(A*)",
    "asint16" => "int16_t*(A*)",
    "asuint16" => "uint16_t*(A*)",
    "f16tof32" => "float*(uint*)",
    "f32tof16" => "uint*(float*)",
    "countbits" | "firstbithigh" | "firstbitlow" => "uint*(I*)",
    "reversebits" => "I*(I*)",
    "AddUint64" => "uint^(uint^, uint^)",
    "D3DCOLORtoUBYTE4" => "int4(float4)",
    "msad4" => "uint4(uint, uint2, uint4)",
    "dot2add" => "float(half2, half2, float)",
    "dot4add_i8packed" => "int(uint, uint, int)",
    "dot4add_u8packed" => "uint(uint, uint, uint)",
    "pack_s8" | "pack_u8" | "pack_clamp_s8" | "pack_clamp_u8" => "uint(I4)",
    "unpack_s8s16" => "int16_t4(uint)",
    "unpack_s8s32" => "int4(uint)",
    "unpack_u8u16" => "uint16_t4(uint)",
    "unpack_u8u32" => "uint4(uint)",

    "printf" => "void(string, ...)",
    "CheckAccessFullyMapped" => "bool(uint)",
    "EvaluateAttributeAtCentroid" | "EvaluateAttributeCentroid" => "D*(D*)",
    "EvaluateAttributeAtSample" => "D*(D*, uint)",
    "EvaluateAttributeSnapped" => "D*(D*, int2)",
    "GetAttributeAtVertex" => "X(X, uint)",
    "NonUniformResourceIndex" => "A*(A*)",
    "IsHelperLane" | "WaveIsFirstLane" => "bool()",
    "tex1D" | "tex2D" | "tex3D" | "texCUBE" | "tex1Dbias" | "tex2Dbias" | "tex3Dbias" | "texCUBEbias" => "float4(sampler, ...)",
    "tex1Dgrad" | "tex2Dgrad" | "tex3Dgrad" | "texCUBEgrad" | "tex1Dlod" | "tex2Dlod" | "tex3Dlod" => "float4(sampler, ...)",
    "texCUBElod" | "tex1Dproj" | "tex2Dproj" | "tex3Dproj" | "texCUBEproj" => "float4(sampler, ...)",

    "AllMemoryBarrier" | "DeviceMemoryBarrier" | "GroupMemoryBarrier" => "void()",
    "AllMemoryBarrierWithGroupSync" | "DeviceMemoryBarrierWithGroupSync" | "GroupMemoryBarrierWithGroupSync" => "void()",
    "Barrier" => "void(uint, uint)",
    "InterlockedAdd" | "InterlockedAnd" | "InterlockedOr" | "InterlockedXor" => "void(memory, P, ?out P)",
    "InterlockedMax" | "InterlockedMin" | "InterlockedExchange" => "void(memory, P, ?out P)",
    "InterlockedCompareExchange" | "InterlockedCompareExchangeFloatBitwise" => "void(memory, P, P, out P)",
    "InterlockedCompareStore" | "InterlockedCompareStoreFloatBitwise" => "void(memory, P, P)",

    "QuadReadAcrossDiagonal" | "QuadReadAcrossX" | "QuadReadAcrossY" | "WaveReadLaneFirst" => "A*(A*)",
    "QuadReadLaneAt" | "WaveReadLaneAt" => "A*(A*, uint)",
    "QuadAll" | "QuadAny" | "WaveActiveAllEqualBool" | "WaveActiveAllTrue" | "WaveActiveAnyTrue" => "bool(bool)",
    "WaveActiveAllEqual" => "bool*(A*)",
    "WaveActiveBallot" => "uint4(bool)",
    "WaveActiveBitAnd" | "WaveActiveBitOr" | "WaveActiveBitXor" => "I*(I*)",
    "WaveActiveCountBits" | "WavePrefixCountBits" => "uint(bool)",
    "WaveActiveMax" | "WaveActiveMin" | "WaveActiveProduct" | "WaveActiveSum" => "N*(N*)",
    "WavePrefixProduct" | "WavePrefixSum" => "N*(N*)",
    "WaveGetLaneCount" | "WaveGetLaneIndex" => "uint()",
    "WaveMatch" => "uint4(A*)",
    "WaveMultiPrefixBitAnd" | "WaveMultiPrefixBitOr" | "WaveMultiPrefixBitXor" => "I*(I*, uint4)",
    "WaveMultiPrefixProduct" | "WaveMultiPrefixSum" => "N*(N*, uint4)",
    "WaveMultiPrefixCountBits" => "uint(bool, uint4)",

    "DispatchRaysIndex" | "DispatchRaysDimensions" => "uint3()",
    "WorldRayOrigin" | "WorldRayDirection" | "ObjectRayOrigin" | "ObjectRayDirection" => "float3()",
    "RayTMin" | "RayTCurrent" => "float()",
    "RayFlags" | "InstanceIndex" | "InstanceID" | "GeometryIndex" | "PrimitiveIndex" | "HitKind" => "uint()",
    "ObjectToWorld" | "ObjectToWorld3x4" | "WorldToObject" | "WorldToObject3x4" => "float3x4()",
    "ObjectToWorld4x3" | "WorldToObject4x3" => "float4x3()",
    "TraceRay" => "void(scene, uint, uint, uint, uint, uint, ray, out any)",
    "CallShader" => "void(uint, out any)",
    "ReportHit" => "bool(float, uint, any)",
    "IgnoreHit" | "AcceptHitAndEndSearch" => "void()",
    "SetMeshOutputCounts" => "void(uint, uint)",
    "DispatchMesh" => "void(uint, uint, uint, any)",

    "vk::ReadClock" => "uint64_t(uint)",
    "vk::RawBufferLoad" => "X(uint64_t, ?uint)",
    "vk::RawBufferStore" => "void(uint64_t, X, ?uint)",
    "vk::ext_execution_mode" | "vk::ext_execution_mode_id" => "void(uint, ...)",
    "vk::static_pointer_cast" | "vk::reinterpret_pointer_cast" => "",
}

/// Where glslang's intrinsics have other types than HLSL's. `is_modern` leaves only those of its conventions.
pub fn glslang_function(name: &str, is_modern: bool) -> Option<Row> {
    find_row! { name;
        "sign" if !is_modern => "N*(N*)",
        "countbits" | "firstbithigh" | "firstbitlow" => "I^(I^)",
        "ddx" | "ddx_coarse" | "ddx_fine" | "ddy" | "ddy_coarse" | "ddy_fine" | "fwidth" => "float*(float*)",
    }
}

/// `is_exact` leaves out the forms that only glslang has.
pub fn method(class: Class, name: &str, is_exact: bool) -> Option<Row> {
    match class {
        Class::Texture(texture) => texture_method(texture, name, is_exact),
        Class::ByteBuffer(access) => byte_buffer_method(access != Access::Read, name),
        Class::RayQuery => query_method(name),
        _ => {
            let is_queue = matches!(class, Class::AppendBuffer | Class::ConsumeBuffer) && !is_exact;
            find_row! { name;
                "GetDimensions" if class.is_storage_buffer() => "void(out uint, out uint)",
                "Load" if class.is_storage_buffer() => "T(index, ?out uint)",
                "IncrementCounter" | "DecrementCounter" if class.has_counter() => "uint()",
                "Append" if class == Class::AppendBuffer || is_queue || matches!(class, Class::Stream(_)) => "void(T)",
                "Consume" if class == Class::ConsumeBuffer || is_queue => "T()",
                "RestartStrip" if matches!(class, Class::Stream(_)) => "void()",
                "Get" if class == Class::BufferPointer => "T()",
            }
        }
    }
}

fn texture_method(texture: Texture, name: &str, is_exact: bool) -> Option<Row> {
    let (samples, is_multisampled) = (texture.has_levels(), texture.is_multisampled);
    let gathers = samples && matches!(texture.dimension, Dimension::D2 | Dimension::Cube);
    let is_subpass = texture.dimension == Dimension::Subpass;
    find_row! { name;
        "SubpassLoad" if is_subpass && is_multisampled => "T(int)",
        "SubpassLoad" if is_subpass => "T()",
        "Load" if is_subpass || texture.dimension == Dimension::Cube => "",
        "Load" if samples && is_exact => "T(int@l, ?offset, ?out uint)",
        "Load" if samples => "T(int@l, ?offset, ?out uint) | T(int@c, ?offset, ?out uint)",
        "Load" if is_multisampled => "T(int@c, int, ?offset, ?out uint)",
        "Load" => "T(int@c, ?out uint)",
        "GetDimensions" if !is_subpass => "",
        "GetSamplePosition" if is_multisampled => "float2(int)",
        "CalculateLevelOfDetail" | "CalculateLevelOfDetailUnclamped" if samples => "float(sampler, float@a)",
        "Sample" if samples => "T(sampler, float@c, ?offset, ?float, ?out uint)",
        "SampleBias" if samples => "T(sampler, float@c, float, ?offset, ?float, ?out uint)",
        "SampleLevel" if samples => "T(sampler, float@c, float, ?offset, ?out uint)",
        "SampleGrad" if samples => "T(sampler, float@c, float@a, float@a, ?offset, ?float, ?out uint)",
        "SampleCmp" if samples => "float(sampler, float@c, float, ?offset, ?float, ?out uint)",
        "SampleCmpBias" if samples => "float(sampler, float@c, float, float, ?offset, ?float, ?out uint)",
        "SampleCmpLevel" if samples => "float(sampler, float@c, float, float, ?offset, ?out uint)",
        "SampleCmpLevelZero" if samples => "float(sampler, float@c, float, ?offset, ?out uint)",
        "SampleCmpGrad" if samples => "float(sampler, float@c, float, float@a, float@a, ?offset, ?float, ?out uint)",
        "Gather" | "GatherRed" | "GatherGreen" | "GatherBlue" | "GatherAlpha" if gathers =>
            "t4(sampler, float@c, ?offset, ?out uint) | t4(sampler, float@c, offset, offset, offset, offset, ?out uint)",
        "GatherCmp" | "GatherCmpRed" | "GatherCmpGreen" | "GatherCmpBlue" | "GatherCmpAlpha" if gathers =>
            "t4(sampler, float@c, float, ?offset, ?out uint) | t4(sampler, float@c, float, offset, offset, offset, offset, ?out uint)",
    }
}

fn byte_buffer_method(is_writable: bool, name: &str) -> Option<Row> {
    find_row! { name;
        "GetDimensions" => "void(out uint)",
        "Load" => "X(index, ?out uint)",
        "Load2" => "uint2(index, ?out uint)",
        "Load3" => "uint3(index, ?out uint)",
        "Load4" => "uint4(index, ?out uint)",
        "Store" if is_writable => "void(index, X)",
        "Store2" if is_writable => "void(index, uint2)",
        "Store3" if is_writable => "void(index, uint3)",
        "Store4" if is_writable => "void(index, uint4)",
        "InterlockedAdd" | "InterlockedAnd" | "InterlockedOr" | "InterlockedXor" | "InterlockedExchange" =>
            "void(index, uint, ?out uint)",
        "InterlockedMax" | "InterlockedMin" => "void(index, index, ?out uint)",
        "InterlockedCompareExchange" => "void(index, uint, uint, out uint)",
        "InterlockedCompareStore" => "void(index, uint, uint)",
        "InterlockedAdd64" | "InterlockedAnd64" | "InterlockedOr64" | "InterlockedXor64" | "InterlockedExchange64" if is_writable =>
            "void(index, uint64_t, ?out uint64_t)",
        "InterlockedMax64" | "InterlockedMin64" if is_writable => "void(index, I, ?out I)",
        "InterlockedCompareExchange64" if is_writable => "void(index, uint64_t, uint64_t, out uint64_t)",
        "InterlockedCompareStore64" if is_writable => "void(index, uint64_t, uint64_t)",
        "InterlockedExchangeFloat" if is_writable => "void(index, float, out float)",
        "InterlockedCompareExchangeFloatBitwise" if is_writable => "void(index, float, float, out float)",
        "InterlockedCompareStoreFloatBitwise" if is_writable => "void(index, float, float)",
    }
}

fn query_method(name: &str) -> Option<Row> {
    find_row! { name;
        "TraceRayInline" => "void(scene, uint, uint, ray)",
        "Proceed" | "CandidateProceduralPrimitiveNonOpaque" => "bool()",
        "CandidateTriangleFrontFace" | "CommittedTriangleFrontFace" => "bool()",
        "Abort" | "CommitNonOpaqueTriangleHit" => "void()",
        "CommitProceduralPrimitiveHit" => "void(float)",
        "RayFlags" | "CandidateType" | "CommittedStatus" => "uint()",
        "CandidateInstanceIndex" | "CandidateInstanceID" | "CandidateGeometryIndex" | "CandidatePrimitiveIndex" => "uint()",
        "CommittedInstanceIndex" | "CommittedInstanceID" | "CommittedGeometryIndex" | "CommittedPrimitiveIndex" => "uint()",
        "CandidateInstanceContributionToHitGroupIndex" | "CommittedInstanceContributionToHitGroupIndex" => "uint()",
        "RayTMin" | "CandidateTriangleRayT" | "CommittedRayT" => "float()",
        "WorldRayOrigin" | "CandidateObjectRayOrigin" | "CommittedObjectRayOrigin" => "float3()",
        "WorldRayDirection" | "CandidateObjectRayDirection" | "CommittedObjectRayDirection" => "float3()",
        "CandidateObjectToWorld3x4" | "CandidateWorldToObject3x4" => "float3x4()",
        "CommittedObjectToWorld3x4" | "CommittedWorldToObject3x4" => "float3x4()",
        "CandidateObjectToWorld4x3" | "CandidateWorldToObject4x3" => "float4x3()",
        "CommittedObjectToWorld4x3" | "CommittedWorldToObject4x3" => "float4x3()",
        "CandidateTriangleBarycentrics" | "CommittedTriangleBarycentrics" => "float2()",
    }
}
