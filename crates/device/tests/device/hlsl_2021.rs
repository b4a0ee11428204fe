//! HLSL 2021 and shader model 6, by value.

use glasswing_device::{Binding, Device, Shader, Stage};

tests![
    function_templates,
    structure_templates,
    specializations,
    operators,
    enumerations,
    bit_fields,
    typed_loads,
    typed_stores,
    short_circuits,
    loop_variables,
    packed_bytes,
];

/// `body` writes with `put`, or to `bytes`, which begins as `data`.
fn shader(declarations: &str, body: &str) -> Shader {
    let text = format!(
        "[[vk::binding(0)]] RWByteAddressBuffer bytes;
        [[vk::binding(1)]] ByteAddressBuffer data;
        static uint written = 0;
        void put(int value) {{ bytes.Store(4 * written++, value); }}
        {declarations}
        [numthreads(1, 1, 1)] void main() {{ {body} }}"
    );
    let mut shader = Shader::hlsl(Stage::Compute, &text);
    shader.settings.hlsl.version = glasswing_driver::hlsl::Version::V2021;
    shader
}

#[track_caller]
fn check_shader(device: &Device, shader: &Shader, data: &[u32], expected: &[i32]) {
    let bindings = [Binding::storage(0, vec![0; expected.len()]), Binding::storage(1, data.to_vec())];
    device.check(shader, &bindings, &expected.iter().map(|&value| value as u32).collect::<Vec<_>>());
}

/// The words of `data` are 1, 2, 3 and so on.
#[track_caller]
fn check(device: &Device, declarations: &str, body: &str, expected: &[i32]) {
    check_shader(device, &shader(declarations, body), &(1..=16).collect::<Vec<_>>(), expected);
}

fn function_templates(device: &Device) {
    let declarations = "
        template <typename T> T halve(T x) { return x / 2; }
        template <typename T> int kind(T x) { return 1; }
        template <typename T, int N> int kind(vector<T, N> x) { return 10 * N; }
        int kind(bool x) { return 3; }
        template <typename T, uint N> T sum(T all[N]) { T s = 0; for (uint i = 0; i < N; ++i) s += all[i]; return s; }
        template <class To, class From = int> To as(From x) { return (To)x; }
        template <typename T> void exchange(inout T a, inout T b) { T t = a; a = b; b = t; }
        namespace deep { template <int N> int times(int x) { return N * x; } }";
    let body = "
        int seven = data.Load(24), a[3] = { 1, 2, seven };
        put(halve(seven)); put(halve(float(seven)) * 10); put(halve<float>(seven) * 100);
        put(kind(seven)); put(kind(int3(a))); put(kind(seven > 0)); put(sum(a)); put(as<bool>(seven));
        exchange(a[0], a[2]); put(a[0]); put(deep::times<(3 > 2) + 4>(seven));";
    check(device, declarations, body, &[3, 35, 350, 1, 30, 3, 10, 1, 7, 35]);
}

fn structure_templates(device: &Device) {
    let declarations = "
        template <typename T, int N = 2> struct Stack {
            T items[N]; int count;
            using Item = T;
            static const int capacity = N;
            void push(T item) { items[count++] = item; }
            T top() { return items[count - 1]; }
            T doubled() { return top() * 2; }
            template <typename U> U first() { return (U)items[0]; }
            static Stack empty() { return (Stack)0; }
        };
        template <typename T> using Pair = Stack<T, 2>;
        template <typename T, int N> int room(Stack<T, N> s) { return N - s.count; }
        template <typename S> typename S::Item last(S s) { return s.top(); }";
    let body = "
        Stack<float, 3> s = Stack<float, 3>::empty(); s.push(2.5); s.push(data.Load(12));
        put(s.doubled()); put(s.first<int>()); put(room(s)); put(Stack<int>::capacity); put(last(s));
        Stack<Stack<float, 3>> outer = (Pair<Stack<float, 3>>)0; outer.push(s); put(outer.top().count);";
    check(device, declarations, body, &[8, 2, 1, 2, 4, 2]);
}

fn specializations(device: &Device) {
    let declarations = "
        template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
        template <> struct Factorial<0> { static const int value = 1; };
        template <typename A, typename B> struct Same { static const bool value = false; };
        template <typename A> struct Same<A, A> { static const bool value = true; };
        template <typename T> int code(T x) { return 1; }
        template <> int code<uint>(uint x) { return 2; }
        template <> int code(bool x) { return 3; }
        static_assert(Factorial<3>::value == 6, \"three\");";
    let body = "
        put(Factorial<5>::value); put(Same<int, float>::value); put(Same<float2, vector<float, 2>>::value);
        put(code(1.5)); put(code(data.Load(0))); put(code(true));";
    check(device, declarations, body, &[120, 0, 1, 1, 2, 3]);
}

fn operators(device: &Device) {
    let declarations = "
        struct Complex {
            int re, im;
            Complex operator*(Complex o) { Complex c = { re * o.re - im * o.im, re * o.im + im * o.re }; return c; }
            Complex operator*(int k) { Complex c = { re * k, im * k }; return c; }
            Complex operator-() { return this * -1; }
            bool operator==(Complex o) { return re == o.re; }
            int operator[](uint i) { return i ? im : re; }
            int operator()(int a, int b) { return a * re + b * im; }
        };
        Complex operator*(int k, Complex c) { return c * (k + 1); }
        namespace units { struct Metre { int n; }; int operator/(Metre a, Metre b) { return a.n / b.n; } }";
    let body = "
        Complex a = { data.Load(0), data.Load(4) }, b = { 3, 4 }, c = a * b, d = { 1, 9 };
        put(c[0]); put(c[1]); put((-c).re); put(a == d); put(b(10, 100)); put((2 * b).im);
        put((units::Metre)12 / (units::Metre)a.im);";
    check(device, declarations, body, &[-5, 10, 5, 1, 430, 12, 6]);
}

fn enumerations(device: &Device) {
    let declarations = "
        enum Plain { A, B = 5, C };
        enum class Mask : uint { A = 1, B = A << 1, Both = A | B };
        namespace space { enum Inner { D = -2, E }; }
        using namespace space;
        int pick(Mask m) { switch (m) { case Mask::B: return 20; default: return 0; } }";
    let body = "put(A); put(Plain::C); put((uint)Mask::Both); put(E); put(pick((Mask)data.Load(4)));";
    check(device, declarations, body, &[0, 6, 3, -1, 20]);
}

fn bit_fields(device: &Device) {
    let declarations = "
        static const uint WIDE = 28;
        struct Packed { uint low : 3; int middle : 5; uint high : WIDE; uint plain; void grow() { low += 2; } };
        void bump(inout uint x) { x += 1; }";
    let body = "
        Packed p = { data.Load(24), -3, 9, 4 };
        put(p.low); put(p.middle); put(p.high); put(sizeof(Packed));
        put(p.low++); put(p.low); put(p.middle); p.grow(); bump(p.low); put(p.low); put(p.middle = 17);
        bytes.Store<Packed>(4 * written, p); written += 3;
        put(data.Load<Packed>(40).middle); put(((Packed)1).middle);";
    check(device, declarations, body, &[7, -3, 9, 12, 7, 0, -3, 3, -15, 17 << 3 | 3, 9, 4, 1, 1]);
}

fn typed_loads(device: &Device) {
    let declarations = "struct Record { uint a; uint3 b; bool c; int d[2]; row_major uint2x2 m; };";
    let body = "
        Record r = data.Load<Record>(4);
        put(r.a); put(r.b.z); put(r.c); put(r.d[1]); put(r.m[0][1]);
        uint2x3 m = data.Load<uint2x3>(0); put(m[0][1]); put(m[1][2]);
        put(asint(data.Load<float2>(8).y)); put(sizeof(Record));";
    check(device, declarations, body, &[2, 5, 1, 8, 10, 3, 6, 4, 44]);
}

fn typed_stores(device: &Device) {
    let declarations = "struct Record { float a; int2 b; bool c; };";
    let body = "
        Record r = { 1.0, -1, data.Load(8), true }; bytes.Store(0, r);
        bytes.Store<int2x2>(16, int2x2(1, 2, 3, 4)); bytes.Store(32, 2.0);";
    check(device, declarations, body, &[0x3f80_0000, -1, 3, 1, 1, 3, 2, 4, 0x4000_0000]);
}

fn short_circuits(device: &Device) {
    let declarations = "static int calls = 0; bool called() { return ++calls > 0; }";
    let body = "
        bool yes = data.Load(0) == 1;
        bool a = !yes && called(); put(calls); a = yes || called(); put(calls);
        a = yes ? a : called(); put(calls); a = or(yes, called()); put(calls);";
    let mut shader = shader(declarations, body);
    check_shader(device, &shader, &[1], &[0, 0, 0, 1]);
    shader.settings.hlsl.version = glasswing_driver::hlsl::Version::V2018;
    check_shader(device, &shader, &[1], &[1, 2, 3, 4]);
}

fn loop_variables(device: &Device) {
    check(device, "", "int i = 7; for (int i = 0; i < 3; ++i) {} put(i);", &[7]);
}

fn packed_bytes(device: &Device) {
    let body = "
        uint word = pack_s8(int4(data.Load(0), -2, 3, 0x104));
        put(word); put(unpack_s8s32(word).y); put(unpack_u8u32(word).y);
        put(pack_clamp_u8(int4(-5, 300, data.Load(0), 0))); put(dot4add_i8packed(word, word, 100));";
    check(device, "", body, &[0x0403_fe01, -2, 254, 0x0001_ff00, 130]);
}
