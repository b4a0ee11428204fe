#pragma once
#include "luminance.glsl"

vec3 tone(vec3 color) {
    float level = luminance(color);
    return color * (1.0 + level / (WHITE_POINT * WHITE_POINT)) / (1.0 + level);
}
