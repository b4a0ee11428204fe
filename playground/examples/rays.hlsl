// A library: one module, with an entry point for each [shader] function.

RaytracingAccelerationStructure scene : register(t0);
RWTexture2D<float4> picture : register(u1);

struct Payload {
    float3 color;
};

[shader("raygeneration")]
void generate() {
    float2 screen = (DispatchRaysIndex().xy + 0.5) / DispatchRaysDimensions().xy * 2 - 1;

    RayDesc ray;
    ray.Origin = float3(0, 0, -3);
    ray.Direction = normalize(float3(screen, 1));
    ray.TMin = 0.01;
    ray.TMax = 100;

    Payload payload = {0, 0, 0};
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, payload);
    picture[DispatchRaysIndex().xy] = float4(payload.color, 1);
}

[shader("closesthit")]
void shade(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    payload.color = float3(hit.barycentrics, 1 - hit.barycentrics.x - hit.barycentrics.y);
}

[shader("miss")]
void sky(inout Payload payload) {
    payload.color = lerp(float3(1, 1, 1), float3(0.4, 0.6, 1), saturate(WorldRayDirection().y));
}
