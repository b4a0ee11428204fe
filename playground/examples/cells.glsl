#pragma once

struct Cell {
    float id;     // From 0 to 1
    float center; // The distance to its seed
    float border; // Roughly the distance to the next cell
};

vec2 scatter(ivec2 at) {
    uvec2 bits = uvec2(at + 1000) * uvec2(1597334673u, 3812015801u);
    bits = (bits.x ^ bits.y) * uvec2(1597334673u, 3812015801u);
    return vec2(bits >> 8u) / 16777216.0;
}

// Splits the plane into cells around scattered seeds.
Cell cells(vec2 p) {
    Cell nearest = Cell(0.0, 9.0, 0.0);
    float second = 9.0;
    for (int i = 0; i < 9; i++) {
        ivec2 square = ivec2(floor(p)) + ivec2(i % 3, i / 3) - 1;
        vec2 seed = scatter(square);
        float gap = distance(p, vec2(square) + 0.15 + 0.7 * seed);
        second = min(second, max(gap, nearest.center));
        if (gap < nearest.center) nearest = Cell(seed.x, gap, 0.0);
    }
    nearest.border = second - nearest.center;
    return nearest;
}

// Roughly the distance to a drop that grows from the origin along an axis.
float petal(vec2 p, vec2 axis, float reach, float radius) {
    float along = clamp(dot(p, axis) / (reach - radius), 0.0, 1.0);
    return distance(p, axis * along * (reach - radius)) - mix(0.012, radius, sin(1.5708 * along));
}

// Goes once round the hues as t grows by 1.
vec3 rainbow(float t) {
    return 0.55 + 0.45 * cos(6.2832 * (t + vec3(0.3, 0.1, -0.05)));
}
