use serde_json::json;

use crate::editor::Editor;

const CONFIG: &str = r#"
include = ["common"]
defines = { TAPS = 9 }

[[shaders]]
files = ["post/*PS.hlsl"]
stage = "frag"
entry-point = "Shade"
dialect = "dxc"
preamble = "static const float GAIN = 2;"
"#;

#[test]
fn a_configuration_applies_by_glob_and_as_it_changes() {
    let shader = "#include <taps.hlsli>\nfloat4 Shade() : SV_Target { return GAIN * taps * __spirv__; }";
    let mut editor = Editor::new(&[
        ("post/blurPS.hlsl", shader),
        ("common/taps.hlsli", "static int taps = TAPS;"),
        ("glasswing.toml", CONFIG),
    ]);
    assert!(editor.problems("post/blurPS.hlsl").is_empty());
    editor.write("glasswing.toml", Some(&CONFIG.replace("TAPS", "OTHER")));
    assert_eq!(editor.problems("common/taps.hlsli"), ["common/taps.hlsli:1:TAPS E1101"]);
}

#[test]
fn the_editors_settings_have_the_same_keys() {
    let mut editor = Editor::new(&[("a.glsl", "void main() { gl_Position = vec4(SCALE); }")]);
    assert!(!editor.problems("a.glsl").is_empty());
    let settings = json!({"glasswing": {"stage": "vertex", "version": 450, "defines": {"SCALE": "2.0"}}});
    editor.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
    assert!(editor.problems("a.glsl").is_empty());
}

#[test]
fn a_header_is_read_as_part_of_a_shader_or_else_alone() {
    let header = "float lit() { return light; }\nuint id() { return gl_LocalInvocationIndex; }\n";
    let shader = "#version 450\nfloat light;\n#include \"../lib.glsl\"\nvoid main() {}\n";
    let mut editor = Editor::new(&[("lib.glsl", header), ("deep/a.comp", shader)]);
    assert!(editor.problems("lib.glsl").is_empty());
    assert_eq!(editor.places("definition", "lib.glsl", "|light"), ["deep/a.comp:2:light"]);
    editor.write("deep/a.comp", None);
    assert_eq!(editor.problems("lib.glsl"), ["lib.glsl:1:light E0401"]);
}

#[test]
fn without_a_configuration_the_likeliest_rules_hold() {
    let files = [
        ("gl.frag", "#version 120\nuniform vec4 tint;\nvoid main() { gl_FragColor = tint; }"),
        ("half.hlsl", "float16_t Half(float x) { return (float16_t)x * __HLSL_ENABLE_16_BIT; }"),
        ("many.hlsl", "float4 Vertex() : SV_Position { return 0; }\nfloat4 Pixel() : SV_Target { return 1; }"),
    ];
    for file in files {
        assert_eq!(Editor::new(&[file]).problems(file.0), [""; 0]);
    }
}
