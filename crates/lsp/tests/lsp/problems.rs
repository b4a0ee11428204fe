use serde_json::json;

use crate::editor::{Editor, uri};

const MAIN: &str = "#version 450\n#include \"lib.glsl\"\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(gain()); }\n";
const LIB: &str = "float gain() { return 0.5; }\n";

#[test]
fn an_error_comes_with_an_edit_and_goes_with_its_fix() {
    let mut editor = Editor::new(&[("a.frag", MAIN), ("lib.glsl", LIB)]);
    assert!(editor.problems("a.frag").is_empty());
    editor.edit("a.frag", "{ color", "{ colr");
    assert_eq!(editor.problems("a.frag"), ["a.frag:4:colr E0401"]);
    let action = editor.ask("codeAction", "a.frag", "co|lr")[0].clone();
    assert_eq!(editor.edited(&action["edit"])["a.frag"], MAIN);
    editor.edit("a.frag", "colr", "color");
    assert!(editor.problems("a.frag").is_empty());
}

#[test]
fn an_error_in_an_unsaved_header_shows_there_and_on_the_include() {
    let mut editor = Editor::new(&[("a.frag", MAIN), ("lib.glsl", LIB)]);
    editor.open("lib.glsl");
    editor.edit("lib.glsl", "0.5", "missing");
    assert_eq!(editor.problems("lib.glsl"), ["lib.glsl:1:missing E0401"]);
    assert_eq!(editor.problems("a.frag"), ["a.frag:2:\"lib.glsl\" E0401"]);
    let related = &editor.diagnostics("a.frag")[0]["relatedInformation"][0]["location"];
    assert_eq!(editor.spell_location(related), "lib.glsl:1:missing");
    editor.notify("textDocument/didClose", json!({"textDocument": {"uri": uri("lib.glsl")}}));
    assert!(editor.diagnostics("a.frag").is_empty() && editor.diagnostics("lib.glsl").is_empty());
}

#[test]
fn the_later_steps_report_too_also_in_a_large_shader() {
    for statements in [0, 2000] {
        let filler = "x += x * 2.0;\n".repeat(statements);
        let text =
            format!("#version 450\nfloat ghost();\nvoid main() {{ float unused; float x = ghost();\n{filler}x++; }}\n");
        let mut editor = Editor::new(&[("a.comp", &text)]);
        let codes = |editor: &Editor| Vec::from_iter(editor.diagnostics("a.comp").iter().map(|it| it["code"].clone()));
        assert!(codes(&editor).contains(&json!("E0702")), "{:?}", codes(&editor));
        editor.edit("a.comp", "ghost();", "ghost() { return 1.0; }");
        assert_eq!(editor.diagnostics("a.comp")[0]["severity"], 2);
        assert!(editor.problems("a.comp")[0].starts_with("a.comp:3:unused W"));
    }
}

#[test]
fn positions_count_utf_16_units_and_every_line_ending() {
    let text = "#version 450\r\n// é\r\nvoid main() { /* 😀😀 */ int a = 1; /* 𝄞 */ a = b; }\r\n";
    let mut editor = Editor::new(&[("a.comp", text)]);
    assert_eq!(editor.diagnostics("a.comp")[0]["range"]["start"], json!({"line": 2, "character": 49}));
    assert_eq!(editor.places("definition", "a.comp", "|a = b"), ["a.comp:3:a"]);
    editor.edit("a.comp", "b;", "/* 😀 */ c;");
    assert_eq!(editor.problems("a.comp"), ["a.comp:3:c E0401"]);
}

#[test]
fn the_headers_of_a_large_shader_stay_exact_through_edits() {
    let header = format!("float heavy(float x) {{\n{}return x * GAIN + shared_value; }}", "x += x * 2;\n".repeat(2000));
    let shader = "#define GAIN 2\nstatic float shared_value;\n#include \"lib.hlsli\"\nfloat f() { return heavy(1); }";
    let mut editor = Editor::new(&[("a.hlsl", shader), ("lib.hlsli", &header)]);
    editor.edit("a.hlsl", "heavy(1)", "heavy(2) + shared_value");
    assert_eq!(editor.places("references", "a.hlsl", "|shared_value").len(), 3);
    editor.edit("a.hlsl", "heavy(2)", "heavy(3)");
    editor.open("lib.hlsli");
    assert_eq!(editor.places("definition", "lib.hlsli", "|shared_value"), ["a.hlsl:2:shared_value"]);
    editor.notify("textDocument/didClose", json!({"textDocument": {"uri": uri("lib.hlsli")}}));
    editor.edit("a.hlsl", "GAIN", "LOSS");
    editor.edit("a.hlsl", "heavy(3)", "heavy(4)");
    assert_eq!(editor.problems("lib.hlsli"), ["lib.hlsli:2002:GAIN E1101"]);
}
