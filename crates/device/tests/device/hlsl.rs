//! HLSL compute shaders, against values worked out here.

use glasswing_device::{Binding, Device, Shader, Stage, float_bits};

tests![
    constructors_and_indices_go_by_rows,
    mul_follows_its_operands,
    matrix_order_decides_the_bytes,
    row_major_holds_inside_a_constant_buffer,
    matrix_swizzles_cross_rows,
    matrices_that_spirv_lacks_compute,
    cbuffers_pack_into_registers,
    offsets_are_obeyed,
    structured_buffers_have_strides,
    counters_count,
    counters_follow_their_buffer_into_a_function,
    byte_buffers_go_by_bytes,
    remainders_take_the_sign_of_the_dividend,
    expanded_intrinsics_compute,
    intrinsics_with_several_results_compute,
    lists_and_casts_are_flat,
    conversions_spread_and_cut,
    a_compound_assignment_computes_in_the_wider_type,
    large_literals_are_unsigned,
    methods_change_their_object,
    out_arguments_are_converted,
    static_locals_are_initialized_once,
    old_logical_operators_evaluate_both_sides,
    resources_pass_through_structures,
];

/// One invocation, with `RWStructuredBuffer<float> data` at binding 0, and `put` to fill it from the start.
fn shader(globals: &str, body: &str) -> Shader {
    let header = "
        RWStructuredBuffer<float> data : register(u0);
        static uint filled = 0;
        void put(float x) { data[filled++] = x; }
        void put(float2 v) { put(v.x); put(v.y); }
        void put(float3 v) { put(v.xy); put(v.z); }
        void put(float4 v) { put(v.xyz); put(v.w); }";
    // The buffer starts as ones, which keeps the values below from being folded.
    let main = format!("[numthreads(1, 1, 1)] void main() {{ float one = data[0]; {body} }}");
    Shader::hlsl(Stage::Compute, &format!("{header}\n{globals}\n{main}"))
}

#[track_caller]
fn check(device: &Device, globals: &str, body: &str, others: &[Binding], expected: &[f32]) {
    let mut bindings = vec![Binding::storage(0, float_bits(expected.iter().map(|_| 1.0)))];
    bindings.extend_from_slice(others);
    let shader = shader(globals, body);
    for level in shader.levels() {
        let found: Vec<f32> = device.dispatch(&shader.compile(level), &[], &bindings)[0]
            .iter()
            .map(|&bits| f32::from_bits(bits))
            .collect();
        let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3);
        assert!(is_near, "at {level:?}\nexpected {expected:?}\nfound    {found:?}");
    }
}

/// A buffer in which each float is its own index.
fn ramp() -> Vec<u32> {
    float_bits((0..64u8).map(f32::from))
}

fn constructors_and_indices_go_by_rows(device: &Device) {
    let body = "float2x3 m = float2x3(one, 2, 3, 4, 5, 6); put(m[1]); put(m._13); put(m._m10); put(transpose(m)[2]);
        put(((float2x2)m)[1]); put((m * m)[1]); put(((float2x2)(one * 7))[0]);";
    check(device, "", body, &[], &[4., 5., 6., 3., 4., 3., 6., 4., 5., 16., 25., 36., 7., 7.]);
}

fn mul_follows_its_operands(device: &Device) {
    let body = "float2x3 m = { one, 2, 3, 4, 5, 6 };
        put(mul(m, float3(1, 10, 100))); put(mul(float2(1, 10), m));
        put(mul(m, transpose(m))[0]); put(mul(transpose(m), m)[2]); put(mul(m[0], m[1])); put(mul(2, m)[1]);";
    check(device, "", body, &[], &[321., 654., 41., 52., 63., 14., 32., 27., 36., 45., 32., 8., 10., 12.]);
}

fn matrix_order_decides_the_bytes(device: &Device) {
    let globals = "cbuffer Matrices : register(b1) {
            float2x3 plain;
            row_major float2x3 rows;
            #pragma pack_matrix(row_major)
            float2x3 packed;
            column_major float2x3 columns;
        }";
    let body = "put(plain[1]); put(rows[1]); put(packed[1]); put(columns[1]);";
    check(
        device,
        globals,
        body,
        &[Binding::uniform(1, ramp())],
        &[1., 5., 9., 16., 17., 18., 24., 25., 26., 29., 33., 37.],
    );
}

fn row_major_holds_inside_a_constant_buffer(device: &Device) {
    let globals =
        "struct Inner { row_major float2x2 m; }; struct Outer { row_major float2x2 m; float2x2 n; Inner inner; };
        ConstantBuffer<Outer> constants : register(b1);";
    let body = "put(constants.m[1]); put(constants.n[1]); Outer copy = constants; put(copy.inner.m[1]);";
    check(device, globals, body, &[Binding::uniform(1, ramp())], &[4., 5., 9., 13., 20., 21.]);
}

fn matrix_swizzles_cross_rows(device: &Device) {
    let body = "float2x2 m = { one, 2, 3, 4 }; put(m._22_12_21);
        m._12_21 = m._21_12; m._m00_m11 += float2(10, 20); put(m[0]); put(m[1]);";
    check(device, "", body, &[], &[4., 2., 3., 11., 3., 2., 24.]);
}

fn matrices_that_spirv_lacks_compute(device: &Device) {
    let body = "int2x2 m = int2x2(one, 2, 3, 4) * 3 / 2; put(m[one]); put(mul(m, int2(1, 10)));
        bool2x2 large = m > 3; put(((float2x2)large)[one]); put(any(large)); put(all(large));
        float3x1 column = float3(one, 2, 3); float1x3 row = { 4, 5, 6 };
        put((float)mul(row, column)); put(mul(column, row)[2]); put((float3)(column / 2));";
    check(device, "", body, &[], &[4., 6., 31., 64., 1., 1., 1., 0., 32., 12., 15., 18., 0.5, 1., 1.5]);
}

fn cbuffers_pack_into_registers(device: &Device) {
    let globals = "cbuffer Packed : register(b1) { float a; float2 b; float3 c; float d; float e[2]; float3 f; float2 g; float h; }";
    let body = "put(a); put(b.x); put(c.x); put(d); put(e[0]); put(e[1]); put(f.x); put(g.x); put(h);";
    let (shader, expected) = (shader(globals, body), [0., 1., 4., 7., 8., 12., 13., 16., 18.]);
    device.check(&shader, &[Binding::storage(0, [0; 9]), Binding::uniform(1, ramp())], &float_bits(expected));
}

fn offsets_are_obeyed(device: &Device) {
    let globals = "cbuffer Placed : register(b1) { float a : packoffset(c1.z); float2 b : packoffset(c3); }
        struct Spaced { float x; [[vk::offset(40)]] float y; }; ConstantBuffer<Spaced> spaced : register(b2);";
    let buffers = [Binding::uniform(1, ramp()), Binding::uniform(2, ramp())];
    check(device, globals, "put(a); put(b); put(spaced.y);", &buffers, &[6., 12., 13., 10.]);
}

fn structured_buffers_have_strides(device: &Device) {
    let globals = "struct Item { float2 a; float b; }; StructuredBuffer<Item> items : register(t1);
        StructuredBuffer<float3> points : register(t2);";
    let body = "uint count, stride; items.GetDimensions(count, stride); put(count); put(stride);
        Item item = items[2]; put(item.a); put(items.Load(3).b); put(points[one]);";
    let buffers = [Binding::storage(1, ramp()), Binding::storage(2, ramp())];
    check(device, globals, body, &buffers, &[16., 16., 8., 9., 14., 4., 5., 6.]);
}

fn counters_count(device: &Device) {
    let globals = "[[vk::binding(1), vk::counter_binding(2)]] RWStructuredBuffer<float> pool;
        [[vk::binding(3), vk::counter_binding(4)]] ConsumeStructuredBuffer<float> queue;";
    let body = "put(pool.IncrementCounter()); put(pool.IncrementCounter()); put(pool.DecrementCounter());
        put(queue.Consume()); put(queue.Consume());";
    let buffers =
        [Binding::storage(1, [0]), Binding::storage(2, [5]), Binding::storage(3, ramp()), Binding::storage(4, [10])];
    check(device, globals, body, &buffers, &[5., 6., 6., 9., 8.]);
}

fn counters_follow_their_buffer_into_a_function(device: &Device) {
    let text = "[[vk::binding(0), vk::counter_binding(1)]] AppendStructuredBuffer<uint> list;
        void add(AppendStructuredBuffer<uint> to, uint value) { to.Append(value); }
        [numthreads(1, 1, 1)] void main() { add(list, 7); add(list, 8); }";
    device.check(
        &Shader::hlsl(Stage::Compute, text),
        &[Binding::storage(0, [0; 4]), Binding::storage(1, [1])],
        &[0, 7, 8, 0],
    );
}

fn byte_buffers_go_by_bytes(device: &Device) {
    let text = "RWByteAddressBuffer bytes : register(u0);
        [numthreads(1, 1, 1)] void main() {
            uint size, old;
            bytes.GetDimensions(size);
            bytes.Store2(0, bytes.Load2(0).yx);
            bytes.InterlockedAdd(8, size, old);
            bytes.Store(12, old);
        }";
    device.check(&Shader::hlsl(Stage::Compute, text), &[Binding::storage(0, [1, 2, 3, 4])], &[2, 1, 19, 3]);
}

fn remainders_take_the_sign_of_the_dividend(device: &Device) {
    let body = "put(fmod(-7.5 * one, 2)); put(fmod(7.5 * one, -2)); put(-7.5 * one % 2); put(fmod(-7.5, 2));";
    check(device, "", body, &[], &[-1.5, 1.5, -1.5, -1.5]);
}

fn expanded_intrinsics_compute(device: &Device) {
    let body =
        "put(log10(1000 * one)); put(rcp(4 * one)); put(saturate(float3(-1, 0.5, 2) * one)); put(ldexp(3, 2 * one));
        put(lit(0.5 * one, 0.5, 3)); put(lit(-one, 0.5, 3).yz); put(dst(float4(1, 2, 3, 4) * one, float4(5, 6, 7, 8)));
        put(D3DCOLORtoUBYTE4(float4(1, 0.5, 0, 0.25) * one)); put(isfinite(float2(one, 1.#INF)));
        put(f32tof16(2 * one)); put(f16tof32(uint2(0x3c00, 0xc000) * (uint)one));
        put(dot(int3(1, 2, 3) * (int)one, int3(4, 5, 6))); put(mad((int)one, 2, 3)); put(sign(uint2(0, 9) * (uint)one));
        put(floor(float2x2(1.5, 2.5, 3.5, 4.5) * one)[1]);";
    #[rustfmt::skip]
    let expected = [
        3., 0.25, 0., 0.5, 1., 12.,
        1., 0.5, 0.125, 1., 0., 0., 1., 12., 3., 8.,
        0., 127., 255., 63., 1., 0.,
        16384., 1., -2.,
        32., 5., 0., 1.,
        3., 4.,
    ];
    check(device, "", body, &[], &expected);
}

fn intrinsics_with_several_results_compute(device: &Device) {
    let body = "float second; put(frexp(12 * one, second)); put(second); put(modf(-2.25 * one, second)); put(second);
        float angle = radians(90 * one); sincos(angle, angle, second); put(angle); put(second);";
    check(device, "", body, &[], &[0.75, 4., -0.25, -2., 1., 0.]);
}

fn lists_and_casts_are_flat(device: &Device) {
    let globals = "struct Mixed { int a; float2 b[2]; };";
    let body = "Mixed m = { float3(1.5, 2, 3) * one, { 4 }, 5 }; put(m.a); put(m.b[0]); put(m.b[1]);
        put((float4)m); m = (Mixed)(7 * one); put(m.b[1]); float2 pairs[] = { one, 2, 3, 4 }; put(pairs[1]);";
    check(device, globals, body, &[], &[1., 2., 3., 4., 5., 1., 2., 3., 4., 7., 7., 3., 4.]);
}

fn conversions_spread_and_cut(device: &Device) {
    let body = "float3 v = one; float2 cut = float4(1, 2, 3, 4) + v; put(cut); put(v.xx < cut ? cut : -1);
        put((one > 0) + (one > 0)); put(one.xxx); put(!float2(0, one));";
    check(device, "", body, &[], &[2., 3., 2., 3., 2., 1., 1., 1., 1., 0.]);
}

fn a_compound_assignment_computes_in_the_wider_type(device: &Device) {
    check(device, "", "int i = 10 * one; i *= 0.5; put(i); i -= 0.5; put(i);", &[], &[5., 4.]);
}

fn large_literals_are_unsigned(device: &Device) {
    check(device, "", "put(one * 0x80000000 / 0xffffffff); put(one * -2147483648 / 0x40000000);", &[], &[0.5, -2.]);
}

fn methods_change_their_object(device: &Device) {
    let globals = "struct Counter { float n; void twice() { add(n); } void add(float x) { n += x; } };
        struct Named : Counter { float id; }; static Named named[2];";
    let body = "Counter c = { one }; c.add(2); c.twice(); put(c.n);
        int i = 0; named[0].n = 1; named[0].id = 9; named[i++].add(4); put(named[0].n); put(named[0].id); put(i);";
    check(device, globals, body, &[], &[6., 5., 9., 1.]);
}

fn out_arguments_are_converted(device: &Device) {
    let globals = "float halve(inout float x, out int whole, float by = 2) { x /= by; whole = x; return x; }";
    let body =
        "int a[2] = { 7 * one, 0 }, i = 0; float whole; put(halve(a[i++], whole)); put(a[0]); put(whole); put(i);";
    check(device, globals, body, &[], &[3.5, 3., 3., 1.]);
}

fn static_locals_are_initialized_once(device: &Device) {
    let globals =
        "float next(float start) { static float value = start; static float step = 10; return value += step++; }";
    check(device, globals, "put(next(one)); put(next(100));", &[], &[11., 22.]);
}

fn old_logical_operators_evaluate_both_sides(device: &Device) {
    let body = "int n = 0; bool b = one > 0 || ++n > 0; float x = b ? ++n : ++n; put(n); put(x);";
    check(device, "", body, &[], &[3., 2.]);
}

fn resources_pass_through_structures(device: &Device) {
    let globals = "struct Table { Buffer<uint> words; uint at(int i) { return words[i]; } };
        Buffer<uint> words : register(t1); Table open() { Table table = { words }; return table; }";
    check(device, globals, "put(open().at(2 * one));", &[Binding::texels(1, [5, 6, 7])], &[7.]);
}
