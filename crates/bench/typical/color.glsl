#if !defined(COLOR_INCLUDED)
#define COLOR_INCLUDED

#define MIX_BY(a, b, share) \
    mix((a), (b), clamp(share, 0.0, 1.0))

const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);

/* The brightness that an eye sees. */
float luminance(in vec3 color) {
    return dot(color, LUMA);
}

ivec2 step_along(ivec2 direction, int distance) {
    return direction * distance;
}

void saturate_color(inout vec3 color, float amount) {
    color = MIX_BY(vec3(luminance(color)), color, amount);
}

#endif
