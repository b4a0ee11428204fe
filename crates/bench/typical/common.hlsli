// What all parts of the engine share.
#ifndef COMMON_INCLUDED
#define COMMON_INCLUDED

#define PASTE(a, b) a##b
#define CONSTANTS(name, type, slot) ConstantBuffer<type> name : register(PASTE(b, slot))
#define sqr(a) ((a) * (a))

static const float PI = 3.14159265358979323846;

struct Frame
{
    float4x4 inverse_view_projection;
    float3 eye;
    uint light_count;
    float2 pixel_size;
    float ambient_shadow;
    uint options;
};

CONSTANTS(frame, Frame, 0);
Texture2D shadow_atlas : register(t1);
Texture2D<uint> tiles : register(t2);
SamplerState trilinear : register(s3);
SamplerComparisonState comparing : register(s4);
[[vk::binding(0, 1)]] Texture2D textures[];

inline min16float4 unpack_half4(in uint2 value)
{
    return min16float4(f16tof32(value.x), f16tof32(value.x >> 16u), f16tof32(value.y), f16tof32(value.y >> 16u));
}

template <typename T>
uint hash(T seed)
{
    uint state = seed.x * 747796405u + seed.y;
    return ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
}

float3 unproject(float2 uv, float depth)
{
    float4 place = mul(frame.inverse_view_projection, float4(uv.x * 2 - 1, 1 - uv.y * 2, depth, 1));
    return place.xyz / place.w;
}

#endif // COMMON_INCLUDED
