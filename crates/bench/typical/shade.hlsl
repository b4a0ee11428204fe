#pragma pack_matrix(row_major)

#define MAX_LIGHTS 4
#define MATERIAL_OFFSET(index) \
    (((index) & 0xff) << 2)

struct Light {
    float3 position;
    float range;
    float4 color;

    float falloff(float3 place) { return saturate(1 - length(position - place) / range); }
};

struct Vertex {
    float4 position : SV_Position;
    float3 world : WORLD;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
    nointerpolation uint material : MATERIAL;
};

cbuffer View : register(b0) {
    float4x4 shadowMatrix;
    float3 eye;
    uint lightCount;
};

StructuredBuffer<Light> lights : register(t1);
ByteAddressBuffer materials : register(t2);
Texture2D albedo : register(t3);
Texture2D<float> shadows : register(t4);
SamplerState trilinear : register(s5);
RWTexture2D<float4> feedback : register(u6);

static const float AMBIENT = 0.05;

template<typename T> T square(T value) { return value * value; }

void addLight(Light light, Vertex vertex, float gloss, inout float3 sum) {
    float3 direction = normalize(light.position - vertex.world);
    float diffuse = max(dot(vertex.normal, direction), 0.0);
    if (diffuse <= 0 || light.range == 0) return;
    float specular = pow(abs(dot(reflect(-direction, vertex.normal), normalize(eye - vertex.world))), gloss);
    sum += light.color.rgb * (diffuse + specular) * square(light.falloff(vertex.world));
}

void main(Vertex vertex, out float4 color : SV_Target0) {
    float4 base = albedo.Sample(trilinear, vertex.uv);
    clip(base.a - 0.5);
    float gloss = asfloat(materials.Load(MATERIAL_OFFSET(vertex.material)));
    float3 sum = AMBIENT;
    for (uint i = 0; i < min(lightCount, MAX_LIGHTS); ++i) {
        addLight(lights[i], vertex, gloss, sum);
    }
    float4 shadow = mul(float4(vertex.world, 1), shadowMatrix);
    float depths[2] = { shadows.SampleLevel(trilinear, shadow.xy / shadow.w, 0), shadows[uint2(vertex.position.xy)] };
    color = float4(lerp(base.rgb * sum, (float3)0, depths[vertex.material >> 31] < shadow.z ? 0.5 : 0), 1);
    feedback[int2(vertex.position.xy)] = color;
}
