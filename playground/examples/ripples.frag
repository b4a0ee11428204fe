#version 450

// Every texture shows a test card. Move the pointer over the picture.
layout(binding = 0) uniform sampler2D card;
layout(binding = 1) uniform Frame {
    vec2 resolution;
    vec2 mouse;
    float time;
};

layout(constant_id = 0) const float WAVES = 50.0;

layout(location = 0) out vec4 color;

void main() {
    vec2 away = (gl_FragCoord.xy - mouse) / resolution.y;
    float radius = length(away) + 0.0001;
    float height = sin(WAVES * radius - 4.0 * time) * exp(-3.0 * radius);

    vec2 at = gl_FragCoord.xy / resolution.y + 0.015 * height * away / radius;
    color = vec4(texture(card, at).rgb + 0.12 * height, 1.0);
}
