#version 450
#include "common/tone.glsl"

uniform sampler2D picture;
in vec2 uv;
out vec4 color;

void main() { color = vec4(tone(texture(picture, uv).rgb), 1.0); }
