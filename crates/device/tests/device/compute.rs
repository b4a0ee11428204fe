//! Compute shaders at each optimization level, against values worked out here.

use glasswing_device::{Binding, Device, Shader, Specialization, Stage, float_bits};

tests![
    loops_with_early_returns,
    switch_falls_through,
    inout_copies_in_and_out,
    matrices_are_column_major,
    shared_memory_is_read_after_a_barrier,
    a_store_may_alias_another_index,
    atomics_order_loads,
    a_constant_table_is_indexed_at_run_time,
    specialization_constants_stay_open,
    unrolled_loops_keep_their_values,
    folding_agrees_with_the_host,
    multiples_and_masks_keep_their_values,
    precise_sums_keep_their_order,
    a_resource_is_passed_to_a_function,
];

/// Eight invocations, with `uint data[]` at binding 0 and `id` as the invocation's index.
fn shader(text: &str) -> Shader {
    let header = "#version 450
        #extension GL_EXT_control_flow_attributes : require
        #extension GL_EXT_samplerless_texture_functions : require
        layout(local_size_x = 8) in;
        layout(std430, binding = 0) buffer Data { uint data[]; };
        #define id gl_LocalInvocationIndex\n";
    Shader::glsl(Stage::Compute, &format!("{header}{text}"))
}

const INPUTS: [u32; 8] = [0, 1, 2, 3, 6, 7, 27, 97];

/// Checks a shader that replaces each of `INPUTS` by what `model` gives for it.
#[track_caller]
fn check_each(device: &Device, shader: &Shader, model: impl Fn(u32) -> u32) {
    device.check(shader, &[Binding::storage(0, INPUTS)], &INPUTS.map(model));
}

fn loops_with_early_returns(device: &Device) {
    let text = "
        uint first_factor_pair(uint n) {
            if (n < 2u) return 1000u;
            for (uint a = 2u; a < 10u; a++) {
                if (a == 4u) continue;
                for (uint b = a; a * b <= n; b++) if (a * b == n) return a * 100u + b;
            }
            return 0u;
        }
        void main() { data[id] = first_factor_pair(data[id]) + first_factor_pair(35u); }";
    device.check(&shader(text), &[Binding::storage(0, INPUTS)], &[1507, 1507, 507, 507, 710, 507, 816, 507]);
}

fn switch_falls_through(device: &Device) {
    let text = "
        uint classify(uint n) {
            uint sum = 0u;
            switch (n) {
                case 0u: sum += 1u;
                case 1u: sum += 10u; break;
                case 2u: return 77u;
                default: sum += 100u; if (n > 20u) break;
                case 3u: sum += 1000u;
            }
            return sum;
        }
        void main() { data[id] = classify(data[id]) + classify(0u); }";
    device.check(&shader(text), &[Binding::storage(0, INPUTS)], &[22, 21, 88, 1011, 1111, 1111, 111, 111]);
}

fn inout_copies_in_and_out(device: &Device) {
    let text = "
        struct Bag { uint count; uint items[3]; };
        uint seen = 5u;
        void put(inout Bag bag, uint item) { bag.items[bag.count++ % 3u] = item; }
        void bump(inout uint x) { x += 1u; seen += 100u; x += seen; }
        void main() {
            Bag bag = Bag(data[id], uint[](0u, 0u, 0u));
            put(bag, 1u); put(bag, 2u);
            bump(seen);
            data[id] = bag.items[0] * 100u + bag.items[1] * 10u + bag.items[2] + seen * 1000u;
        }";
    check_each(device, &shader(text), |n| 111_000 + [120, 12, 201][n as usize % 3]);
}

fn matrices_are_column_major(device: &Device) {
    let text = "
        layout(std140, binding = 1) uniform Given { mat2 m; layout(row_major) mat2 r; };
        void main() {
            mat2 local = m;
            local[1][0] = float(data[id]);
            vec2 v = (local * r) * vec2(1.0, 10.0);
            data[id] = uint(v.x) * 1000u + uint(v.y);
        }";
    let given = Binding::uniform(1, float_bits([1., 2., 0., 0., 3., 4., 0., 0., 5., 6., 0., 0., 7., 8., 0., 0.]));
    // `r` takes (1, 10) to (65, 87).
    let expected = INPUTS.map(|n| (65 + 87 * n) * 1000 + (2 * 65 + 4 * 87));
    device.check(&shader(text), &[Binding::storage(0, INPUTS), given], &expected);
}

fn shared_memory_is_read_after_a_barrier(device: &Device) {
    let text = "
        shared uint sums[8];
        void main() {
            sums[id] = data[id];
            [[unroll]] for (uint step = 1u; step < 8u; step *= 2u) {
                barrier();
                uint left = id >= step ? sums[id - step] : 0u;
                barrier();
                sums[id] += left;
            }
            data[id] = sums[id];
        }";
    device.check(&shader(text), &[Binding::storage(0, INPUTS)], &[0, 1, 3, 6, 12, 19, 46, 143]);
}

fn a_store_may_alias_another_index(device: &Device) {
    let text = "
        void main() {
            uint n = data[id], local[4];
            local[0] = 1u; local[1] = 2u; local[2] = 3u; local[3] = 4u;
            uint before = local[2];
            local[n & 3u] = 50u;
            data[id] = 9u;
            data[n < 3u ? id : id + 8u] = 700u;
            data[id] += before + local[2];
        }";
    let start: Vec<u32> = INPUTS.into_iter().chain([0; 8]).collect();
    let expected = [706, 706, 753, 15, 62, 15, 15, 15, 0, 0, 0, 700, 700, 700, 700, 700];
    device.check(&shader(text), &[Binding::storage(0, start)], &expected);
}

fn atomics_order_loads(device: &Device) {
    let text = "void main() { uint before = data[id]; atomicAdd(data[id], 5u); data[id] = data[id] * 1000u + before; }";
    check_each(device, &shader(text), |n| (n + 5) * 1000 + n);
}

fn a_constant_table_is_indexed_at_run_time(device: &Device) {
    const PRIMES: [u32; 5] = [2, 3, 5, 7, 11];
    let text = "
        const uint PRIMES[5] = uint[](2u, 3u, 5u, 7u, 11u);
        void main() {
            uint n = data[id], copy[5] = PRIMES;
            copy[n % 5u] = 0u;
            data[id] = PRIMES[n % 5u] * PRIMES[(n + 1u) % 5u] + copy[2];
        }";
    check_each(device, &shader(text), |n| {
        let at = n as usize % 5;
        PRIMES[at] * PRIMES[(at + 1) % 5] + if at == 2 { 0 } else { 5 }
    });
}

fn specialization_constants_stay_open(device: &Device) {
    let mut shader = shader(
        "layout(constant_id = 3) const uint COUNT = 1u;
        layout(constant_id = 4) const bool DOUBLES = false;
        void main() {
            uint terms[COUNT], sum = 0u;
            [[unroll]] for (uint i = 0u; i < COUNT; i++) terms[i] = data[id] + i;
            for (uint i = 0u; i < COUNT; i++) sum += terms[i];
            if (DOUBLES) sum *= 2u;
            data[id] = sum * COUNT;
        }",
    );
    check_each(device, &shader, |n| n);
    shader.constants = vec![Specialization { id: 3, bits: 4 }, Specialization { id: 4, bits: 1 }];
    check_each(device, &shader, |n| (4 * n + 6) * 8);
}

fn unrolled_loops_keep_their_values(device: &Device) {
    let text = "
        void main() {
            uint a = data[id], b = 1u;
            int i = 5;
            [[unroll]] do { uint sum = a + b; a = b; b = sum; } while (--i > 0);
            [[unroll]] for (uint j = 0u; j < 3u; j++) [[unroll]] for (uint k = 0u; k <= j; k++) b += a * k;
            data[id] = b + uint(i);
        }";
    check_each(device, &shader(text), |n| (5 * n + 8) + 4 * (3 * n + 5));
}

/// The operands go through variables, so that the optimizer folds them and not the front end.
fn folding_agrees_with_the_host(device: &Device) {
    let text = "
        void main() {
            int a = -7, b = 2; uint big = 4000000000u; float x = 2.5, y = -0.75;
            if (id != 0u) return;
            data[0] = uint(a / b);
            data[1] = uint(a >> b) + (big >> b);
            data[2] = big * big + big / uint(b);
            data[3] = floatBitsToUint(float(big) + float(a));
            data[4] = floatBitsToUint(mod(y, x) * fract(y));
            data[5] = uint(int(y * 7.0)) + uint(roundEven(x));
            data[6] = uint(findMSB(a) + findLSB(big) * 100 + bitCount(big) * 10000);
            data[7] = uint(a < b) + uint(uint(a) < uint(b)) * 2u + uint(step(x, x)) * 4u;
        }";
    let big = 4_000_000_000u32;
    let expected = [
        -3i32 as u32,
        (big >> 2) - 2,
        big.wrapping_mul(big).wrapping_add(big / 2),
        (big as f32 - 7.0).to_bits(),
        (1.75f32 * 0.25).to_bits(),
        -3i32 as u32,
        2 + big.trailing_zeros() * 100 + big.count_ones() * 10000,
        5,
    ];
    device.check(&shader(text), &[Binding::storage(0, INPUTS)], &expected);
}

fn multiples_and_masks_keep_their_values(device: &Device) {
    let check = |value: &str, model: fn(u32) -> u32| {
        let text = format!("void main() {{ uint n = data[id]; data[id] = uint({value}); }}");
        check_each(device, &shader(&text), model);
    };
    check("n * 0xfffffff0u + n * 21u", |n| n * 5);
    check("uint(n > 3u) & 1u", |n| (n > 3).into());
    check("n << 28 >> 28", |n| n & 15);
    check("(uvec2(n) << uvec2(1, 30) >> uvec2(1, 30)).y", |n| n & 3);
    check("n << 28 >> 27", |n| (n & 15) * 2);
    check("int(n) << 28 >> 28", |n| ((n as i32) << 28 >> 28) as u32);
}

fn precise_sums_keep_their_order(device: &Device) {
    let text = "
        void main() {
            float x = float(data[id]);
            precise float y = (x + 16777216.0) - 16777216.0;
            precise float z = (x * 0.1) * 0.7;
            data[id] = floatBitsToUint(y) ^ floatBitsToUint(z);
        }";
    check_each(device, &shader(text), |n| {
        ((n as f32 + 16777216.0) - 16777216.0).to_bits() ^ (n as f32 * 0.1 * 0.7).to_bits()
    });
}

fn a_resource_is_passed_to_a_function(device: &Device) {
    let text = "
        layout(binding = 1) uniform utextureBuffer ones;
        layout(binding = 2) uniform utextureBuffer tens;
        uint read(utextureBuffer from, uint at) { return texelFetch(from, int(at & 1u)).x; }
        void main() { data[id] = read(ones, data[id]) + read(tens, data[id] / 2u); }";
    let bindings = [Binding::storage(0, INPUTS), Binding::texels(1, [1, 2]), Binding::texels(2, [10, 20])];
    device.check(&shader(text), &bindings, &INPUTS.map(|n| 1 + n % 2 + 10 * (1 + n / 2 % 2)));
}
