#version 310 es
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_io_blocks : require
// The last pass of a game for phones.

precision mediump float;
precision highp int;

#include "color.glsl"

layout(binding = 0) uniform mediump texture2D scene;
layout(binding = 1) uniform mediump sampler smoothing;
layout(binding = 2) uniform lowp sampler3D table;
layout(binding = 3) uniform highp sampler2DShadow shadows[2];
layout(binding = 4) uniform Grading {
    highp mat4 light;
    vec4 curves[3];
    float saturation;
} grading;
layout(constant_id = 0) const bool DITHERS = true;
layout(constant_id = 1) const int TAPS = 3;

layout(location = 0) in Varyings {
    highp vec2 uv;
    flat int cascade;
} varyings;
layout(location = 0) out vec4 color;

const mat2 TURN = mat2(0.8, -0.6, 0.6, 0.8);
vec3 graded = vec3(0.0);

void main() {
    vec2 offsets[TAPS + 1];
    offsets[0] = fwidth(varyings.uv);
    for (int i = 0; i < TAPS; ++i) {
        offsets[i + 1] = TURN * offsets[i];
        if (i % 2 == varyings.cascade)
            continue;
        graded += textureLod(sampler2D(scene, smoothing), varyings.uv + offsets[i], 0.0).rgb / float(TAPS);
    }
    highp vec4 place = grading.light * vec4(varyings.uv, gl_FragCoord.z, 1.0);
    graded *= textureProj(shadows[1], place) * 0.5 + 0.5;
    graded = pow(max(graded, 0.0), grading.curves[0].xyz) + grading.curves[varyings.cascade].w;
    saturate_color(graded, grading.saturation);
    float noise = DITHERS ? fract(sin(dot(gl_FragCoord.xy, vec2(12.9898, 78.233))) * 43758.5453) : 0.5;
    color = vec4(texture(table, graded).rgb + (noise - 0.5) / 255.0, 1.0);
}
