//! The rendered form of each code, and the help that errors give.

use glasswing::Stage;
use glasswing_glsl::code;

use crate::{diagnose, options, shader};

/// One mistake for each code, in a fragment shader.
const CASES: &[(&str, &str)] = &[
    ("E0301", "| float a = 1.0\n    float b = a;"),
    ("E0302", "float gl_Scale;"),
    ("E0303", "#define A(x) ((((((((x))))))))\n#define B(x) A(A(A(A(A(A(x))))))\nint i = B(B(B(B(B(B(1))))));"),
    ("E0304", "#pragma optimize on"),
    ("E0305", "#extension GL_EXT_control_flow_attributes : require | [[dependency_length(0)]] for (;;) {}"),
    ("E0306", "subroutine vec4 Shade();"),
    ("E0401", "| float radius = 1.0;\n    float area = raduis * radius;"),
    ("E0402", "float length; | length(vec2(1));"),
    ("E0403", "| vec3 color = vec4(1.0);"),
    ("E0404", "| float part = 5.5 % 2.0;"),
    ("E0405", "layout(location = 0) in vec2 uv; | uv.x = 0.5;"),
    ("E0406", "layout(binding = 0) writeonly buffer Sink { int count; }; | int seen = count;"),
    ("E0407", "| smoothstep(0.0, vec2(1.0));"),
    ("E0408", "void f(int a, float b) {}\nvoid f(float a, int b) {} | f(1, 1);"),
    ("E0409", "layout(binding = 0, r32f) readonly uniform image2D heights; | imageStore(heights, ivec2(0), vec4(0));"),
    ("E0410", "| vec4 color = vec4(vec2(1.0), 0.5);"),
    ("E0411", "| float x = 1.0; x[0] = 2.0;"),
    ("E0412", "| vec3 v = vec3(0); v[3] = 1.0;"),
    ("E0413", "struct Light { vec3 position; }; | Light sun; sun.positon = vec3(0);"),
    ("E0414", "| int n = 4; float taps[n];"),
    ("E0415", "| break;"),
    ("E0416", "| switch (1) {\n    case 1: break;\n    case 1: break;\n    }"),
    ("E0417", "float half_of(float x) { x * 0.5; }"),
    ("E0418", "| while (true) {}"),
    ("E0501", "float depth;\nint depth;"),
    ("E0502", "float taps[4];\nfloat taps[8];"),
    ("E0503", "| uniform float gain;"),
    ("E0504", "layout(location = 0) flat smooth in float x;"),
    ("E0505", "#version 310 es\nlayout(location = 0) out vec4 color;"),
    ("E0506", "| sampler2D picture;"),
    ("E0507", "#extension GL_KHR_cooperative_matrix : require\ncoopmat<float, 16, 16> tile;"),
    ("E0508", "float taps[0];"),
    ("E0509", "const float PI;"),
    ("E0510", "layout(location = 0) in int material;"),
    ("E0511", "layout(bindng = 0) uniform sampler2D picture;"),
    ("E0512", "layout(push_constant, binding = 0) uniform Push { int i; };"),
    ("E0513", "layout(binding = 0, std140) uniform Scene { float a; layout(offset = 6) float b; };"),
    ("E0514", "uniform sampler2D picture;"),
    ("E0515", "layout(location = 0) in mat2 basis;\nlayout(location = 1) in vec2 uv;"),
    ("E0516", "layout(depth_less) out float gl_FragDepth;\nlayout(depth_greater) out float gl_FragDepth;"),
    ("E0517", "float f(int i);\nint f(int i) { return i; }"),
    (
        "E0518",
        "#extension GL_EXT_spirv_intrinsics : require\nspirv_instruction(set = \"GLSL.std.450\") float f(float x);",
    ),
    ("W0301", "float two__lines;"),
    ("W0302", "#extension GL_EXT_control_flow_attributes : require | [[unroll]] if (true) {}"),
    ("W0303", "#version 400\nfloat one() { return 1; }"),
    ("W0304", "layout(binding = 0) uniform Scene { float gain; layout(offset = 4) vec4 tint; };"),
    ("W0305", "#version 410\nlayout(location = 1) varying float depth;"),
];

fn rendered(case: &str) -> (&'static str, String) {
    let found = diagnose(Stage::Fragment, &shader(case), &options().limits("whileLoops 0").unwrap());
    let [diagnostic] = &found[..] else { panic!("one mistake gave {found:#?} in {case}") };
    (diagnostic.code, diagnostic.render(false) + "\n\n")
}

#[test]
fn each_code_is_rendered() {
    assert!(code::ALL.iter().map(|code| code.id).eq(CASES.iter().map(|case| case.0)));
    let mut all = String::new();
    for &(expected, case) in CASES {
        let (code, text) = rendered(case);
        assert_eq!(code, expected, "{text}");
        all += &text;
    }
    insta::assert_snapshot!(all);
}

#[test]
fn errors_say_what_to_do_next() {
    let cases = [
        "| float16_t h; h = h;",
        "#version 330\ndouble d;",
        "| int i = (int) 1.5;",
        "layout(binding = 0) uniform Scene { mat4 view; } scene; | mat4 m = view;",
        "| vec3 n = normalise(vec3(1));",
        "| vce3 n = vec3(1); n.x = 2.0;",
        "| vec2 v = vec2(0); if (v < v) {}",
        "| float a[2]; int n = a.length;",
        "| float input = 1.0; input += input;",
        "uniform float gain;",
    ];
    insta::assert_snapshot!(cases.map(|case| rendered(case).1).concat());
}

#[test]
fn parsing_goes_on_after_each_syntax_error() {
    let text = "#version 450
        struct S { float a b; int c; };
        void f( { }
        void main() {
            int i = ;
            for (int j = 0; j < ; j++) { }
            i = 1 2;
            undeclared = i;
        }";
    let found = diagnose(Stage::Fragment, text, &options());
    let lines: Vec<_> = found.iter().map(|error| (error.location.as_ref().unwrap().line, error.code)).collect();
    assert_eq!(lines, [(2, "E0301"), (3, "E0301"), (5, "E0301"), (6, "E0301"), (7, "E0301"), (8, "E0401")]);
}
