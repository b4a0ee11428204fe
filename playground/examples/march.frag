#version 450

// Take SHADOWS out of the defines, or change the optimization, and watch the SPIR-V.
layout(push_constant) uniform Frame {
    vec2 resolution;
    float time;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const vec3 SUN = normalize(vec3(-0.6, 0.8, 0.4));
const vec3 HAZE = vec3(0.62, 0.74, 0.90);

float blend(float a, float b, float width) {
    float overlap = max(width - abs(a - b), 0.0) / width;
    return min(a, b) - 0.25 * width * overlap * overlap;
}

// The distance to the nearest surface.
float scene(vec3 p) {
    float ring = length(vec2(length(p.xz) - 1.0, p.y - 0.75)) - 0.2;
    float ball = distance(p, vec3(0.9 * sin(time), 1.1 + 0.4 * cos(1.3 * time), 0.3)) - 0.45;
    return min(blend(ring, ball, 0.5), p.y);
}

float march(vec3 from, vec3 direction) {
    float travelled = 0.0;
    for (int i = 0; i < 64 && travelled < 30.0; i++) {
        float gap = scene(from + travelled * direction);
        if (gap < 0.001) break;
        travelled += gap;
    }
    return travelled;
}

void main() {
    vec2 screen = (uv - 0.5) * vec2(resolution.x / resolution.y, -1.0);
    vec3 eye = vec3(0.0, 2.0, 3.6);
    vec3 direction = normalize(vec3(screen.x, screen.y - 0.38, -1.1));
    float depth = march(eye, direction);

    vec3 p = eye + depth * direction;
    vec2 e = vec2(0.002, 0.0);
    vec3 normal = normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
    float light = max(dot(normal, SUN), 0.0);
#ifdef SHADOWS
    if (march(p + 0.02 * normal, SUN) < 10.0) light = 0.0;
#endif

    bool isFloor = p.y < 0.05;
    vec3 paint = isFloor ? vec3(0.35 + 0.15 * mod(floor(p.x) + floor(p.z), 2.0)) : vec3(0.9, 0.25, 0.06);
    float shine = light * pow(max(dot(reflect(direction, normal), SUN), 0.0), 40.0);
    vec3 lit = paint * (light + 0.3 * HAZE * (1.0 + normal.y)) + shine;
    color = vec4(sqrt(mix(HAZE, lit, exp(-0.006 * depth * depth))), 1.0);
}
