#version 450
#include "common files/tone.glsl"

layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(tone(texture(picture, uv).rgb), 1.0);
}
