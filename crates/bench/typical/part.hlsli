// One part of an engine's header. The benchmarks repeat it, with a number in place of each `$`.
#ifndef PART_$_INCLUDED
#define PART_$_INCLUDED

#include "common.hlsli"

#ifdef __cplusplus
/* The host sees the same structures, through its own types. */
namespace part_$ {
using float3 = Vector<float, 3>;
inline uint32_t pack(const float3& value) { return Packer::r11g11b10(value.x, value.y, value.z); }
}
#endif

#define TILE_SIZE_$ 8
#define tile_of_$(pixel) ((pixel) / TILE_SIZE_$)

static const uint FLAG_DOUBLE_SIDED_$ = 1u << 0u;
static const uint FLAG_CASTS_SHADOW_$ = 1u << 3u;
static const float2 TAPS_$[4] = { float2(-0.94, -0.39), float2(0.94, -0.76), float2(-0.09, -0.92), float2(0.34, 0.29) };

enum LightKind_$ { DIRECTIONAL_$, POINT_$, SPOT_$ };

struct Material_$
{
    uint2 packed_color;
    float4 uv_transform;
    float roughness;
    uint flags;
    int texture_index;

    inline bool is_double_sided() { return (flags & FLAG_DOUBLE_SIDED_$) != 0; }
    inline min16float4 color() { return unpack_half4(packed_color); }

    float4 fetch(in SamplerState filtering, in float2 uv)
    {
        [branch]
        if (texture_index < 0)
            return 1;
        return textures[NonUniformResourceIndex(texture_index)].SampleLevel(filtering, mad(uv, uv_transform.xy, uv_transform.zw), 0);
    }
};

struct Light_$
{
    float4x4 projection;
    float3 position;
    uint kind_and_flags;
    float3 direction;
    float range;
    float4 color;

    uint kind() { return kind_and_flags & 0xFF; }
    bool casts_shadow() { return (kind_and_flags >> 8u) & FLAG_CASTS_SHADOW_$; }
};

struct Surface_$
{
    float3 place;
    float3 normal;
    float3 view;
    float3 albedo;
    float3 f0;
    float roughness;

    void init()
    {
        place = 0;
        normal = float3(0, 1, 0);
        view = 0;
        albedo = 1;
        f0 = 0.04;
        roughness = 1;
    }
};

StructuredBuffer<Light_$> lights_$ : register(t0, space1$);
ByteAddressBuffer materials_$ : register(t1, space1$);

// The share of microfacets that face along the half vector.
float distribution_$(float roughness, float cosine)
{
    const float a = cosine * roughness;
    const float k = roughness / max(1.0 - cosine * cosine + a * a, 0.0001f);
    return sqr(k) * (1.0 / PI);
}

float3 fresnel_$(const float3 f0, float cosine)
{
    float f90 = saturate(50.0 * dot(f0, 0.33));
    return lerp(f0, f90.xxx, pow(1.0 - cosine, 5));
}

float3x3 basis_$(in float3 normal)
{
    float3 helper = abs(normal.x) > 0.99 ? float3(0, 0, 1) : float3(1, 0, 0);
    float3 tangent = normalize(cross(normal, helper));
    return float3x3(tangent, normalize(cross(normal, tangent)), normal);
}

float shadow_$(in Light_$ light, in float3 place, uint2 pixel)
{
    float4 projected = mul(light.projection, float4(place, 1));
    projected.xyz /= projected.w;
    const float2 uv = projected.xy * float2(0.5, -0.5) + 0.5;
    if (any(uv != saturate(uv)))
    {
        return 1;
    }
    float2 size;
    shadow_atlas.GetDimensions(size.x, size.y);
    float sine, cosine, sum = 0;
    sincos(frac(hash(tile_of_$(pixel)) * 2.3283064e-10) * 2 * PI, sine, cosine);
    [unroll]
    for (uint i = 0; i < 4; ++i)
    {
        const float2 offset = mul(TAPS_$[i], float2x2(cosine, -sine, sine, cosine)) * rcp(size);
        sum += shadow_atlas.SampleCmpLevelZero(comparing, uv + offset, projected.z).r;
    }
    return sum / 4.0;
}

void add_light_$(in Light_$ light, in Surface_$ surface, uint2 pixel, inout float3 diffuse, inout float3 specular)
{
    float3 to_light = light.position - surface.place;
    float strength = 1;
    switch (light.kind())
    {
    case DIRECTIONAL_$:
        to_light = light.direction;
        break;
    case SPOT_$:
        strength = smoothstep(0.7, 0.9, dot(normalize(to_light), light.direction));
        break;
    default:
        strength = saturate(1 - sqr(length(to_light) / light.range));
        break;
    }
    to_light = normalize(to_light);
    const float facing = clamp(dot(surface.normal, to_light), 0, 1);
    if (facing <= 0 || strength == 0)
        return;
#if defined(SHADOWS) && SHADOWS > 0
    if (light.casts_shadow() && !(frame.options & 2))
    {
        strength *= shadow_$(light, surface.place, pixel);
    }
#else
    strength *= frame.ambient_shadow;
#endif
    const float3 halfway = normalize(to_light + surface.view);
    diffuse = mad(light.color.rgb, facing * strength, diffuse);
    specular += fresnel_$(surface.f0, dot(surface.view, halfway)) * distribution_$(surface.roughness, dot(surface.normal, halfway));
}

float3 shade_$(uint2 pixel, float depth, uint material_index)
{
    Material_$ material = materials_$.Load<Material_$>(material_index * sizeof(Material_$));
    const float2 uv = ((float2)pixel + 0.5f) * frame.pixel_size;
    Surface_$ surface;
    surface.init();
    surface.place = unproject(uv, depth);
    surface.view = normalize(frame.eye - surface.place);
    surface.albedo = material.fetch(trilinear, uv).rgb * material.color().rgb;
    surface.normal = mul(float3(0, 0, material.is_double_sided() ? -1 : 1), basis_$(surface.view));
    surface.roughness = material.roughness;

    float3 diffuse = 0, specular = 0;
    uint bits = WaveReadLaneFirst(WaveActiveBitOr(tiles[tile_of_$(pixel)]));
    [loop]
    while (bits != 0)
    {
        const uint index = firstbitlow(bits);
        bits ^= 1u << index;
        if (index >= min(frame.light_count, 32u))
            continue;
        add_light_$(lights_$[index], surface, pixel, diffuse, specular);
    }
    return surface.albedo * diffuse / PI + specular;
}

#endif // PART_$_INCLUDED
