#version 450
#extension GL_GOOGLE_include_directive : require
// A blur through shared memory, which also counts bright pixels and sums them for each group.

#include "color.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba16f) uniform writeonly image2D target;
layout(binding = 2, r32ui) uniform uimage2D counts;
layout(std140, binding = 3) uniform Settings {
    layout(row_major) mat3 tint;
    ivec2 direction;
    int mode;
    bool counts_pixels;
};
layout(std430, binding = 4) coherent buffer Totals {
    uint bright;
    vec4 sums[];
} totals;

const int RADIUS = 2;
const float WEIGHTS[RADIUS + 1] = float[](0.375, 0.25, 0.0625);
shared vec3 cache[gl_WorkGroupSize.x][gl_WorkGroupSize.y];

struct Tap {
    ivec2 place;
    float weight;
};

Tap tap(int distance) {
    ivec2 place = ivec2(gl_LocalInvocationID.xy) + step_along(direction, distance);
    return Tap(clamp(place, ivec2(0), ivec2(gl_WorkGroupSize.xy) - 1), WEIGHTS[abs(distance)]);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    uvec2 own = gl_LocalInvocationID.xy;
    cache[own.x][own.y] = texelFetch(source, min(pixel, textureSize(source, 0) - 1), 0).rgb;
    memoryBarrierShared();
    barrier();
    if (any(greaterThanEqual(pixel, imageSize(target)))) {
        return;
    }

    vec3 sum = vec3(0.0);
    int distance = -RADIUS;
    do {
        Tap next = tap(distance);
        sum += cache[next.place.x][next.place.y] * next.weight;
    } while (++distance <= RADIUS);

    switch (mode) {
    case 0:
        sum = tint * sum;
        break;
    case 1:
        sum = vec3(luminance(sum));
        break;
    default:
        sum.gb *= 0.5;
    }
    if (counts_pixels && !(luminance(sum) < 1.0)) {
        atomicAdd(totals.bright, 1u);
        imageAtomicMax(counts, pixel >> 4, floatBitsToUint(sum.r) | packUnorm4x8(sum.bgrr));
    } else if (gl_LocalInvocationIndex == 0u && gl_WorkGroupID.x < totals.sums.length()) {
        totals.sums[gl_WorkGroupID.x] = vec4(sum, 1.0);
    }
    imageStore(target, pixel, vec4(sum, 1.0));
}
