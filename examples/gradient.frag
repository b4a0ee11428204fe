#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

layout(push_constant) uniform Palette {
    vec4 top;
    vec4 bottom;
} palette;

void main() {
    color = mix(palette.top, palette.bottom, smoothstep(0.0, 1.0, uv.y));
}
