#version 450

// Three mistakes. Point at one to read about it, or press F8. Mend them to see the picture.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    float brightness = 1.0 - distance(uv, vec2(0.5));
    vec3 tint = vec3(uv.xz, 1.0);
    vec3 lit = tint * brigthness;
    color = lit;
}
