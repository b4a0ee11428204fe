#version 450

// The reflection has all that a host needs for the pipeline layout and the buffers.
layout(constant_id = 0) const int INFLUENCES = 4;

layout(set = 0, binding = 0) uniform Camera {
    mat4 viewProjection;
    vec3 eye;
    float exposure;
} camera;

struct Joint {
    mat4 transform;
    mat3 normalTransform;
};

layout(set = 1, binding = 0) readonly buffer Skeleton {
    Joint joints[];
};

layout(push_constant) uniform Draw {
    mat4 model;
    uint firstJoint;
} draw;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in uvec4 jointIndices;
layout(location = 3) in vec4 weights;

layout(location = 0) out vec3 worldNormal;
layout(location = 1) out vec3 toEye;

void main() {
    vec4 posed = vec4(0.0);
    vec3 turned = vec3(0.0);
    for (int i = 0; i < INFLUENCES; i++) {
        Joint joint = joints[draw.firstJoint + jointIndices[i]];
        posed += weights[i] * joint.transform * vec4(position, 1.0);
        turned += weights[i] * joint.normalTransform * normal;
    }

    vec4 world = draw.model * posed;
    worldNormal = normalize(mat3(draw.model) * turned);
    toEye = camera.eye - world.xyz;
    gl_Position = camera.viewProjection * world;
}
