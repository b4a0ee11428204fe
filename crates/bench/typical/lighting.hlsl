// Like most shaders of an engine, it uses a small share of what it includes.
#include "engine.hlsli"

Texture2D<float> depths : register(t5);
RWTexture2D<float4> picture : register(u6);
RWStructuredBuffer<uint> histogram : register(u7);
groupshared uint brightest;

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID, uint index : SV_GroupIndex)
{
    if (index == 0)
        brightest = 0;
    GroupMemoryBarrierWithGroupSync();
    float3 color = shade_1(id.xy, depths[id.xy], id.z);
#if LAYERS > 1
    color += shade_2(id.xy, depths.Load(int3(id.xy, 1)), id.z + LAYERS);
#endif
    InterlockedMax(brightest, asuint(max(color.r, max(color.g, color.b))));
    GroupMemoryBarrierWithGroupSync();
    if (index == 0)
        InterlockedAdd(histogram[(uint)log2(asfloat(brightest) + 1)], 1);
    picture[id.xy] = float4(color, 1);
}
