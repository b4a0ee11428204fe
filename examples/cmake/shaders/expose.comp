#version 450
#extension GL_GOOGLE_include_directive : require
#include "common files/tone.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) uniform image2D picture;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    imageStore(picture, at, vec4(tone(imageLoad(picture, at).rgb), 1.0));
}
