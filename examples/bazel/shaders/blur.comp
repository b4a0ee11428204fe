#version 450
#include <weights.glsl>

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) uniform readonly image2D source;
layout(binding = 1, rgba16f) uniform writeonly image2D blurred;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec4 sum = vec4(0.0);
    for (int tap = -TAPS / 2; tap <= TAPS / 2; tap++) {
        sum += weight(tap) * vec4(imageLoad(source, at + tap * ivec2(1 - VERTICAL, VERTICAL)).rgb, 1.0);
    }
    imageStore(blurred, at, sum / sum.a);
}
