#version 450

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(binding = 0) uniform Camera {
    mat4 projection;
    mat4 view;
} camera;

layout(push_constant) uniform Draw {
    mat4 model;
} draw;

layout(location = 0) out vec3 worldNormal;
layout(location = 1) out vec2 texCoord;

void main() {
    worldNormal = normalize(mat3(draw.model) * normal);
    texCoord = uv + vec2(gl_InstanceIndex & 1, 0);
    gl_Position = camera.projection * camera.view * draw.model * vec4(position, 1.0);
}
