// A vertex shader that fetches and skins its own vertices, for Direct3D and Vulkan alike.
#pragma warning(disable : 3571)

#ifdef __spirv__
#define PUSH_CONSTANT [[vk::push_constant]]
#else
#define PUSH_CONSTANT
#endif
#define SIGNATURE \
    "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), " \
    "RootConstants(num32BitConstants = 4, b0)"

namespace packing {
enum Format { FORMAT_FULL, FORMAT_HALF, FORMAT_BYTES, FORMAT_SIGNED_BYTES, FORMAT_COUNT };
static const uint STRIDES[] = { 12, 8, 4, 4 };

float unpack(uint bits, uint width = 8) { return (bits & ((1u << width) - 1)) / float((1u << width) - 1); }
float4 unpack(uint4 bits) { return float4(unpack(bits.x), unpack(bits.y), unpack(bits.z), unpack(bits.w)); }
half3 unpack_halves(uint2 bits) { return (half3)f16tof32(uint3(bits.x, bits.x >> 16, bits.y)); }

template <typename T, int N> struct Row { T items[N]; };
template <typename T, int N> T total(Row<T, N> row) {
    T sum = (T)0;
    [unroll] for (int i = 0; i < N; i++) sum += row.items[i];
    return sum;
}
}

typedef float3x4 Transform;

struct Draw {
    uint first_instance, vertex_offset;
    uint format : 8;
    uint bone_count : 24;
    bool is_skinned;
};

struct Instance {
    row_major Transform world;
    uint4 flags;
    float3 tint;

    float3 to_world(float3 place);
};

float3 Instance::to_world(float3 place) { return mul(world, float4(place, 1)); }

struct View {
    float4x4 projections[2];
    float4 clip_plane;
    float2 jitter;
};

struct Output {
    precise float4 position : SV_Position;
    float clip_distance : SV_ClipDistance0;
    centroid half3 normal : NORMAL;
    float2 uv : TEXCOORD0;
    nointerpolation uint instance : INSTANCE;
};

PUSH_CONSTANT ConstantBuffer<Draw> draw : register(b0);
cbuffer Views : register(b1, space1) { View view; };
StructuredBuffer<Instance> instances : register(t0);
ByteAddressBuffer vertices : register(t1);
Buffer<float4> bones : register(t2);
Texture2DArray<float> heights : register(t3);
[[vk::image_format("r32ui")]] RWTexture2D<uint> seen : register(u0);
SamplerState clamped : register(s0);

float3 fetch_position(uint vertex) {
    const uint at = draw.vertex_offset + vertex * packing::STRIDES[draw.format];
    if (draw.format == packing::FORMAT_FULL)
        return asfloat(vertices.Load3(at));
    else if (draw.format == packing::FORMAT_HALF)
        return packing::unpack_halves(vertices.Load2(at));
    else
        return packing::unpack(vertices.Load(at).xxxx >> uint4(0, 8, 16, 24)).xyz;
}

Transform skin(uint4 joints, float4 weights) {
    packing::Row<Transform, 4> parts;
    for (uint i = 0; i < 4; i++) {
        int bone = min(joints[i], draw.bone_count - 1) * 3;
        parts.items[i] = Transform(bones[bone], bones[bone + 1], bones[bone + 2]) * weights[i];
    }
    return packing::total(parts);
}

[RootSignature(SIGNATURE)]
Output main(uint vertex : SV_VertexID, uint index : SV_InstanceID, float4 normal : NORMAL, float2 uv : TEXCOORD0,
            uint4 joints : BLENDINDICES, float4 weights : BLENDWEIGHT) {
    Instance instance = instances[draw.first_instance + index];
    float3 place = fetch_position(vertex);
    float3 direction = normal;
    if (draw.is_skinned) {
        Transform skinning = skin(joints, weights);
        place = mul(skinning, float4(place, 1));
        direction = mul((float3x3)skinning, direction);
    }
    place.y += dot(heights.GatherRed(clamped, float3(uv, index)), 0.25);
    InterlockedOr(seen[uint2(uv * 64)], 1u << (index & 31));

    Output output = (Output)0;
    float4 world = float4(instance.to_world(place), 1);
    output.position = mul(transpose(view.projections[instance.flags.x & 1]), world);
    output.position.xy += view.jitter * output.position.w * view.projections[0]._m00_m11;
    output.clip_distance = dot(world, view.clip_plane);
    output.normal = normalize(select(abs(direction) > 1e-6, direction, 0));
    output.uv = uv;
    output.instance = index;
    return output;
}
