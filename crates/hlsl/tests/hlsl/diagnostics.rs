//! The rendered form of each error and warning.

use glasswing::Stage::{Fragment, Mesh};
use glasswing::{Diagnostic, Dialect, Shader};
use glasswing_driver::{Log, Settings, Source};
use glasswing_hlsl::code;
use glasswing_lang::Language;

use crate::options;

/// The code, the globals, and the statements of `main`.
const CASES: [(&str, &str, &str); 30] = [
    ("E1000", "[[vk::no_such_thing]] Texture2D colors;", ""),
    ("E1001", "", "float x = 1 +;"),
    ("E1002", "", "float many[1000000] = (float[1000000])1;"),
    ("E1003", "[[vk::image_format(\"rgb7\")]] RWTexture2D<float4> colors;", ""),
    ("E1101", "static float brightness;", "brightnes = 1;"),
    ("E1102", "", "float4 wide = float2(1, 2);"),
    ("E1103", "", "float x = 1.5 << 2;"),
    ("E1104", "float scale;", "scale = 2;"),
    ("E1105", "float twice(float x) { return 2 * x; }", "twice(1, 2);"),
    ("E1106", "void f(int a, float b) {} void f(float a, int b) {}", "f(1, 1);"),
    ("E1107", "", "float4 v = float4(1, 2, 3);"),
    ("E1108", "", "float3 v = 0; v[3] = 1;"),
    ("E1109", "struct Light { float3 color; }; static Light light;", "light.colour = 1;"),
    ("E1110", "int count;", "float weights[count];"),
    ("E1111", "", "break;"),
    ("E1112", "float forgetful() {}", ""),
    ("E1201", "", "int x; float x;"),
    ("E1202", "out float result;", ""),
    ("E1203", "", "vector<float, 5> v;"),
    ("E1204", "void f(int a = 1, int b) {}", ""),
    ("E1205", "#define main shade\nfloat helper() { return 1; }", ""),
    ("E1301", "", "IgnoreHit();"),
    (
        "E1302",
        "[outputtopology(\"point\")]\nvoid main(out vertices float4 v[1] : SV_Position, out indices uint i[1]) { v[0] = v[0]; }\n#define main other",
        "",
    ),
    ("E1303", "template <class T> struct Box { T content; };", "Box<int, int> box;"),
    ("E1304", "struct Flags { uint mode : 33; };", ""),
    ("E1305", "static_assert(sizeof(int) == 2, \"small\");", ""),
    ("E1306", "[[vk::binding(1)]] float loose;", ""),
    ("W1001", "float scale = 2;", ""),
    ("W1002", "", "float3 v = 0; v = v + float4(1, 2, 3, 4);"),
    ("W1003", "StructuredBuffer<uint> counts;", "InterlockedAdd(counts[0], 1);"),
];

fn diagnose(text: &str) -> Vec<Diagnostic> {
    let stage = if text.contains("outputtopology") { Mesh } else { Fragment };
    let dialect = if text.contains("vk::binding") { Dialect::Dxc } else { Dialect::default() };
    match glasswing::compile(&Shader::new("test.hlsl", text, stage), &options().dialect(dialect)) {
        Ok(module) => module.warnings().to_vec(),
        Err(error) => error.diagnostics().to_vec(),
    }
}

/// As on glslang's command line, which reads the older HLSL.
fn diagnose_old(text: &str) -> Vec<Diagnostic> {
    let source = Source { name: "test.hlsl".into(), text: text.into(), stage: glasswing_lang::Stage::Fragment };
    let mut log = Log::default();
    glasswing_driver::parse(&source, &Settings { language: Language::Hlsl, ..Settings::default() }, None, &mut log);
    log.0
}

#[test]
fn each_code_is_rendered() {
    let mut all: Vec<_> = code::ALL.concat().iter().map(|code| code.id).collect();
    all.sort_unstable();
    assert_eq!(all, CASES.map(|case| case.0));
    let mut text = String::new();
    for (code, globals, body) in CASES {
        let read = if code == "W1003" { diagnose_old } else { diagnose };
        let found = read(&format!("{globals}\nvoid main() {{\n    {body}\n}}\n"));
        let own: Vec<_> = found.iter().filter(|it| it.code == code || it.code.starts_with('E')).collect();
        let [diagnostic] = *own else { panic!("{code}: one mistake gave {found:#?}") };
        assert_eq!(diagnostic.code, code);
        text += &(diagnostic.render(false) + "\n\n");
    }
    insta::assert_snapshot!(text);
}

#[test]
fn a_method_cannot_reach_the_locals_around_its_structure() {
    let found = diagnose("void main() { const int n = 2; float x; struct S { float a[n]; float f() { return x; } }; }");
    assert_eq!(found.iter().map(|it| it.code).collect::<Vec<_>>(), ["E1111"]);
}

#[test]
fn parsing_goes_on_after_a_syntax_error() {
    let found = diagnose("float a = ;\nvoid main() {\nfloat x = (1;\nx = y;\nif (x) { x = * 2; }\nx = 3;\n}");
    let codes: Vec<_> = found.iter().map(|it| it.code).collect();
    assert_eq!(codes, ["E1001", "E1001", "E1101", "E1001"]);
}
