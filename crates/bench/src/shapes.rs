//! Shaders that each load one part of the compiler.

/// The file's name, and what writes its text.
type Shape = (&'static str, fn() -> String);

pub const SHAPES: [Shape; 7] = [
    ("empty.frag", || fragment("", "")),
    ("gradient.frag", || include_str!("../../../examples/gradient.frag").to_owned()),
    ("arithmetic.frag", || fragment("", &lines(|i| format!("x = x * {i}.5 + uv.xyxy / (x.w + 2.0);")))),
    ("built-ins.frag", || {
        let body = lines(|i| format!("x += clamp(textureLod(picture, uv + x.xy, {i}), 0, length(x));"));
        fragment("layout(binding = 0) uniform sampler2D picture;", &body)
    }),
    ("functions.frag", || {
        let functions = lines(|i| format!("vec4 f{i}(vec4 a) {{ if (a.x > {i}.0) return a.wzyx; return a + 1.0; }}"));
        fragment(&functions, &lines(|i| format!("x = f{i}(x);")))
    }),
    ("header.frag", || {
        let header = lines(|i| {
            format!("#ifdef OFF\nfloat g{i}(float a) {{ return a; }}\n#else\n#define G{i}(a) ((a) + {i}.0)\n#endif")
        });
        fragment(&header, "x = G1(G2(G3(x)));")
    }),
    ("buffers.comp.hlsl", || {
        let body = lines(|i| format!("if (id.x > {i}) data[id.x] += saturate(data[{i}]);"));
        format!(
            "RWStructuredBuffer<float4> data;\n[numthreads(64, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {{\n{body}}}"
        )
    }),
];

fn lines(line: impl Fn(u32) -> String) -> String {
    (0..500).map(|i| line(i) + "\n").collect()
}

fn fragment(globals: &str, body: &str) -> String {
    format!(
        "#version 450\nlayout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 color;\n{globals}
        void main() {{\nvec4 x = uv.xyxy;\n{body}color = x;\n}}\n"
    )
}
