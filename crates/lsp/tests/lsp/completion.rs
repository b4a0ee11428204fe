use crate::editor::Editor;

/// Checks what is offered at the `|` of `text`. Each word with `!` before it must not be.
#[track_caller]
fn offers(name: &str, text: &str, words: &str) {
    let mut editor = Editor::new(&[(name, &text.replace('|', "")), ("lib/noise.glsl", ""), ("notes.txt", "")]);
    let items = editor.ask("completion", name, text);
    let labels: Vec<&str> = items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()).collect();
    for word in words.split(' ') {
        assert_eq!(
            labels.contains(&word.trim_start_matches('!')),
            !word.starts_with('!'),
            "{word} in {text}: {labels:?}"
        );
    }
}

fn offers_in_both(text: &str, words: &str) {
    offers("a.frag", &format!("#version 450\n{text}"), words);
    offers("a.frag.hlsl", &text.replace("vec", "float"), words);
}

#[test]
fn names_in_scope() {
    let text = "#define M 1\nint before;\nvoid f(int p) { int a; { int gone; } for (int i = 0;;) { int b; | int c; } }\nint after;";
    offers_in_both(text, "M before f p a i b !gone !c !after");
}

#[test]
fn locals_in_text_that_breaks_off() {
    offers_in_both("void f(int p) { int a; if (p > 0) { int b = max(a, |", "p a b");
    offers_in_both("void f(int p) { for (int i = 0; i < |", "p i");
    offers_in_both("void f(int p) {\n    int a = min(p, |\n    int b;\n\nvoid g(int q) {}", "p a !b !q");
    offers("a.hlsl", "template <class T> T f(T p) { T a; for (int i;;) { |", "T p a i");
    offers("a.hlsl", "struct S { int early; void f(int p) { |", "early p");
    offers("a.hlsl", "struct S { int early; void f(int p) { | } int late; };", "early late p");
}

#[test]
fn members_and_swizzles() {
    let start = "struct L { vec3 color; float size; };\nL lights[2];\nL pick();\nvoid f() {\n";
    offers_in_both(&format!("{start}lights[1].|\nint next;\n}}"), "color size !next");
    offers_in_both(&format!("{start}float x = max(pick().color.|"), "x y z xyz rgb !w");
    offers_in_both(&format!("{start}#if 0\nlights[0].|\n#endif\n}}"), "color size");
    offers("a.frag", &format!("#version 450\n{start}lights.|"), "length !color");
    offers(
        "a.hlsl",
        "struct B { int x; int get(); }; struct D : B { int y; }; ConstantBuffer<D> d; void f() { d.| }",
        "x y get",
    );
    offers("a.hlsl", "namespace n { enum E { A, B }; int v; } int f() { return n::| }", "E A v !f");
}

#[test]
fn methods_of_resources() {
    offers("a.hlsl", "Texture2D t; void f() { t.| }", "Sample Load GetDimensions !Append");
    offers("a.hlsl", "RWByteAddressBuffer b; void f() { b.St| }", "Store2 !Sample");
    offers("a.hlsl", "void f() { vk::| }", "RawBufferLoad BufferPointer");
}

#[test]
fn built_ins_fit_the_version_the_stage_and_the_extensions() {
    offers(
        "a.frag",
        "#version 450\nvoid main() { | }",
        "gl_FragCoord dFdx dvec3 sampler2DArray discard !gl_Position !subgroupAdd",
    );
    offers(
        "a.vert",
        "#version 450\n#extension GL_KHR_shader_subgroup_arithmetic : require\nvoid main() { | }",
        "gl_Position subgroupAdd !dFdx",
    );
    offers("a.frag", "#version 100\nvoid main() { | }", "texture2D gl_FragColor !texture !uint");
    offers("a.hlsl", "void f() { | }", "lerp float4x4 RWTexture2D RAY_FLAG_NONE !mix");
}

#[test]
fn layouts_semantics_extensions_and_paths() {
    offers("a.comp", "#version 450\nlayout(binding = 0, |", "std430 local_size_x rgba8 !max_vertices !float");
    offers("a.hlsl", "float4 f(uint id : |", "SV_VertexID TEXCOORD !float");
    offers("a.hlsl", "int f(int a) { return a > 0 ? 1 : | }", "a !SV_VertexID");
    offers("a.frag", "#version 450\n#extension |", "GL_EXT_buffer_reference !float");
    offers("a.frag", "#version 450\n#include \"|", "lib/ !notes.txt !a.frag");
    offers("a.frag", "#version 450\n#include \"lib/n|\"", "noise.glsl");
    offers("a.frag", "#version 450\nint a; // see |", "!a");
}
