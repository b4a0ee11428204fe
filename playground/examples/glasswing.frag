#version 450
#include "cells.glsl"

// The picture fills uniforms named time, resolution, mouse and frame.
layout(binding = 0) uniform Frame {
    vec2 resolution;
    float time;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

// Negative inside the wings on one side.
float wings(vec2 p) {
    float fore = petal(p, vec2(0.80, 0.56), 0.92, 0.27);
    float hind = petal(p, vec2(0.66, -0.75), 0.66, 0.22);
    return min(fore, hind);
}

vec3 sky(vec2 p) {
    vec3 light = mix(vec3(0.01, 0.03, 0.09), vec3(0.02, 0.20, 0.24), uv.y);
    Cell glow = cells(p * 2.2 + vec2(0.0, -0.06 * time));
    return light + 0.07 * rainbow(glow.id) * smoothstep(0.32, 0.2, glow.center);
}

void main() {
    vec2 p = (uv - 0.5) * vec2(resolution.x / resolution.y, -1.0) * 1.7;
    p.y += 0.06 + 0.02 * sin(1.6 * time);
    float pixel = 3.0 / resolution.y;

    float beat = 0.88 + 0.12 * cos(1.6 * time);
    vec2 wing = vec2(abs(p.x) / beat, p.y);
    float edge = wings(wing);

    // Each pane bends the sky, and shimmers as a thin film does.
    Cell pane = cells(vec2(2.4 * length(wing), 0.5 * PANES * atan(wing.y, wing.x)));
    vec3 film = rainbow(0.25 * pane.id + 0.55 * length(wing) + 0.06 * time);
    vec3 glass = sky(p + 0.2 * pane.id) + film * (0.25 + 0.5 * pane.center);
    glass *= smoothstep(0.01, 0.07, pane.border);

    vec3 rim = mix(vec3(0.95, 0.36, 0.08), vec3(0.22, 0.04, 0.02), smoothstep(-0.05, 0.0, edge));
    vec3 surface = mix(glass, rim, smoothstep(-pixel, pixel, edge + 0.05));
    vec3 scene = sky(p) + vec3(0.10, 0.22, 0.28) * exp(-7.0 * max(edge, 0.0));
    scene = mix(surface, scene, smoothstep(-pixel, pixel, edge));

    float body = min(petal(p - vec2(0.0, -0.42), vec2(0.0, 1.0), 0.56, 0.04), length(p - vec2(0.0, 0.16)) - 0.04);
    float feeler = max(abs(abs(p.x) - 1.1 * (p.y - 0.1) * (p.y - 0.1)) - 0.004, abs(p.y - 0.33) - 0.17);
    scene = mix(vec3(0.75, 0.42, 0.22), scene, smoothstep(-pixel, pixel, min(body, feeler)));

    color = vec4(pow(scene, vec3(0.8)), 1.0);
}
