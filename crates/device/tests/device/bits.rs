//! The bit functions on integers of 8, 16 and 64 bits, which the emitter does in 32.

use glasswing_device::{Binding, Device, Shader, Stage};

tests![bits_are_found_and_counted_at_every_width];

const VALUES: [u64; 8] = [0, 1, 0x80, 0x8000, 1 << 32, 0x7f00_0000_0010, u64::MAX << 35, u64::MAX];

/// What `findLSB`, `findMSB` and `bitCount` give for the low `bits` of `value`, and then `findMSB` if they are signed.
fn expected(value: u64, bits: u32) -> [u32; 4] {
    let unsigned = value << (64 - bits) >> (64 - bits);
    let signed = (value << (64 - bits)) as i64 >> (64 - bits);
    let highest = |value: u64| value.checked_ilog2().unwrap_or(u32::MAX);
    let lowest = if unsigned == 0 { u32::MAX } else { unsigned.trailing_zeros() };
    [lowest, highest(unsigned), unsigned.count_ones(), highest(signed.max(!signed) as u64)]
}

fn bits_are_found_and_counted_at_every_width(device: &Device) {
    for bits in [8, 16, 64] {
        let text = format!(
            "#version 450
            #extension GL_EXT_shader_explicit_arithmetic_types : require
            layout(local_size_x = 8) in;
            layout(binding = 0) buffer Data {{ ivec4 data[]; }};
            void main() {{
                uint64_t whole = packUint2x32(uvec2(data[gl_LocalInvocationIndex].xy));
                u{bits}vec2 pair = u{bits}vec2(0, whole);
                data[gl_LocalInvocationIndex] =
                    ivec4(findLSB(pair).y, findMSB(pair.y), bitCount(pair).y, findMSB(i{bits}vec2(pair)).y);
            }}"
        );
        let input: Vec<u32> = VALUES.iter().flat_map(|&value| [value as u32, (value >> 32) as u32, 0, 0]).collect();
        let output = VALUES.map(|value| expected(value, bits)).concat();
        device.check(&Shader::glsl(Stage::Compute, &text), &[Binding::storage(0, input)], &output);
    }
}
