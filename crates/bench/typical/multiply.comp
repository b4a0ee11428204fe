#version 450
// A tiled product of a quantized matrix and a plain one, as inference libraries have it in many permutations.

#extension GL_EXT_control_flow_attributes : enable
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#extension GL_KHR_shader_subgroup_arithmetic : enable

#ifndef BITS
#define BITS 4
#endif
#ifndef STEP
#define STEP 2
#endif
#define GROUP 32
#define CEILING(a, b) (((a) + (b) - 1) / (b))

#if BITS == 4
struct Quantized {
    float16_t scale;
    uint8_t values[GROUP / 2];
};
#elif BITS == 8
struct Quantized {
    float16_t scale;
    int8_t values[GROUP];
};
#else
struct Quantized {
    f16vec2 scale_and_bias;
    uint8_t high[GROUP / 8];
    uint8_t values[GROUP / 2];
};
#endif

layout(local_size_x_id = 0, local_size_y = 1, local_size_z = 1) in;
layout(constant_id = 1) const uint ROWS = 64;
layout(constant_id = 2) const uint COLUMNS = 4;

layout(binding = 0) readonly buffer Left { Quantized left[]; };
layout(binding = 1) readonly buffer Right { vec4 right[]; };
layout(std430, binding = 2) writeonly buffer Product { float product[]; };

layout(push_constant) uniform Sizes {
    uint rows, columns, depth;
    uvec2 strides;
    float limit;
} sizes;

shared f16vec2 tile[ROWS * (GROUP / 2 + 1)];

const float LEVELS[8] = { -1.0, -0.69, -0.39, -0.18, 0.08, 0.25, 0.44, 0.72 };

vec2 dequantize(const uint block, const uint index) {
#if BITS == 4
    const uint pair = uint(left[block].values[index]);
    return (vec2(pair & 0xF, pair >> 4) - 8.0f) * float(left[block].scale);
#elif BITS == 8
    return vec2(int(left[block].values[2 * index]), int(left[block].values[2 * index + 1])) * float(left[block].scale);
#else
    const vec2 line = vec2(left[block].scale_and_bias);
    const uint high = bitfieldExtract(uint(left[block].high[index / 4]), int(index % 4) * 2, 2);
    const uint pair = uint(left[block].values[index]);
    return fma(vec2(LEVELS[pair & 7], LEVELS[(pair >> 4) & 7] + float(high)), line.xx, line.yy);
#endif
}

void place_of(uint flat_index, out uint row, out uint column) {
    row = flat_index % sizes.rows;
    column = flat_index / sizes.rows;
}

float activate(float x) {
    if (isnan(x) || x < -sizes.limit) {
        return 0.0;
    }
    return x > sizes.limit ? x : 0.5f * x * (1.0f + tanh(0.7978845608f * x * (1.0f + 0.044715f * x * x)));
}

void main() {
    const uint lane = gl_LocalInvocationID.x;
    uint row, column;
    place_of(gl_GlobalInvocationID.x, row, column);

    float sums[COLUMNS];
    [[unroll]] for (uint i = 0; i < COLUMNS; i++) {
        sums[i] = 0.0f;
    }
    for (uint block = 0; block < CEILING(sizes.depth, GROUP); ++block) {
        [[unroll]] for (uint i = 0; i < 4; i++) {
            const uint at = lane * (GROUP / 2 + 1) + i * STEP;
            if (row < sizes.rows && block * GROUP + i < sizes.depth) {
                tile[at] = f16vec2(dequantize(row * sizes.strides.x + block, i));
            } else {
                tile[at] = f16vec2(0.0hf);
            }
        }
        barrier();
        for (uint j = 0; j < COLUMNS; j++) {
            if (column + j >= sizes.columns) break;
            const vec4 b = right[(column + j) * sizes.strides.y + block];
            const mat2 a = mat2(vec2(tile[lane]), vec2(tile[lane + 1]));
            sums[j] += dot(a * b.xy, b.zw);
        }
        barrier();
    }
    uint j = 0;
    while (j < min(COLUMNS, sizes.columns - column)) {
        const float sum = subgroupAdd(sums[j]);
        if (gl_SubgroupInvocationID == 0) {
            product[(column + j) * sizes.rows + row] = activate(sum);
        }
        j++;
    }
}
