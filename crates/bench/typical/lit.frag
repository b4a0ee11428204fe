#version 450
#extension GL_ARB_separate_shader_objects : enable

#define LIGHTS 4
#define SATURATE(x) clamp(x, 0.0, 1.0)

struct Light {
    vec3 direction;
    float gain;
};

layout(constant_id = 0) const float CUTOFF = 0.5;
layout(set = 0, binding = 1) uniform sampler2D albedo;
layout(std430, binding = 2) readonly buffer Lights {
    Light lights[];
};

layout(location = 0) in vec3 worldNormal;
layout(location = 1) in vec2 texCoord;
layout(location = 0) out vec4 color;

const float AMBIENT = 1.0 / 8.0;

// Lambert's law.
float shade(Light light, vec3 normal) {
    return light.gain > 0.0 ? SATURATE(dot(normal, -light.direction)) * light.gain : 0.0;
}

void main() {
    vec4 base = texture(albedo, texCoord);
    if (base.a < CUTOFF && gl_FragCoord.z > 0.0) {
        discard;
    }
    float sum = AMBIENT;
#if LIGHTS > 0
    for (int i = 0; i < LIGHTS; i++) {
        sum += shade(lights[i], worldNormal) / float(LIGHTS);
    }
#endif
    color.rgb = base.rgb * sum;
    color.a = 1;
}
