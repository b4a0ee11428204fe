//! Hovers, signatures, outlines, folds, colours, hints and the two commands.

use serde_json::{Value, json};

use crate::editor::{Editor, uri};

pub const GLSL: &str = "#version 450
#define SQUARE(x) ((x) * (x))
// How many *lights* <b>shine</b>,
// at [most](http://example.com).
const int COUNT = 2 + 2;
struct Light {
    vec3 color; // linear
    float size;
};
layout(set = 1, binding = 2) uniform Scene { float time; Light lights[COUNT]; } scene;
layout(location = 0) out vec4 result;
#if 0
int never;
#endif
float falloff(float distance, out float rest) {
    rest = 0.0;
    return SQUARE(distance + 1.0);
}
void main() {
    float rest;
    result = vec4(mix(scene.lights[0].color.rg, vec2(1.0), 0.5), falloff(scene.time, rest), rest);
}
";

pub const HLSL: &str = "namespace paint {
/** The tint's strength. */
static const float2 GAIN = float2(0.5, 1 + 1);
struct Material { float rough; float3 tint; float shade() { return rough * GAIN.x; } };
}
cbuffer Frame : register(b3, space1) { float time; paint::Material material; };
Texture2D<float4> picture : register(t5);
SamplerState nearest : register(s6);
template <typename T> T twice(T value) { return value + value; }
float4 main(float2 uv : TEXCOORD) : SV_Target {
    return picture.Sample(nearest, uv) * twice(material.shade());
}
";

fn hover(editor: &mut Editor, name: &str, place: &str) -> String {
    editor.ask("hover", name, place)["contents"]["value"].as_str().expect(place).to_owned()
}

#[track_caller]
fn assert_hovers(name: &str, text: &str, rows: &[(&str, &[&str])]) {
    let mut editor = Editor::new(&[(name, text)]);
    for (place, parts) in rows {
        let shown = hover(&mut editor, name, place);
        assert!(parts.iter().all(|part| shown.contains(part)), "{place}: {shown}");
    }
}

#[test]
fn hovers_in_glsl() {
    let rows: [(&str, &[&str]); 7] = [
        ("[|COUNT]", &["const int COUNT = 4"]),
        (".|color", &["vec3 color", "offset 0, size 12", "linear"]),
        (".|lights", &["Light lights[4]", "offset 16, size 64"]),
        ("|scene.time", &["uniform Scene scene", "set 1, binding 2"]),
        ("|SQUARE(distance", &["#define SQUARE(x) ((x) * (x))", "((distance + 1.0) * (distance + 1.0))"]),
        (".|rg", &["vec2"]),
        ("|mix", &["vec2 mix(vec2, vec2, float)", "gives vec2"]),
    ];
    assert_hovers("a.frag", GLSL, &rows);
}

#[test]
fn hovers_in_hlsl() {
    let rows: [(&str, &[&str]); 6] = [
        ("* |GAIN", &["static const float2 GAIN = float2(0.5, 2.0)", "s strength"]),
        ("float3 |tint", &["offset 4, size 12"]),
        ("|Frame", &["cbuffer Frame", "set 1, binding 3"]),
        ("|picture.", &["Texture2D<float4> picture", "set 0, binding 5"]),
        (".|Sample", &["float4 Sample(SamplerState, float2,"]),
        ("* |twice", &["T twice(T value)"]),
    ];
    assert_hovers("a.frag.hlsl", HLSL, &rows);
    assert_hovers("a.hlsl", HLSL, &rows);
}

#[test]
fn comments_and_code_stay_text() {
    let mut editor = Editor::new(&[("a.frag", GLSL)]);
    let expected = "How many \\*lights\\* \\<b\\>shine\\<\\/b\\>,  \nat \\[most\\]\\(http\\:\\/\\/example\\.com\\)\\.";
    assert!(hover(&mut editor, "a.frag", "|COUNT").ends_with(expected));
    editor.edit("a.frag", "int never;\n#endif", "#endif\n#define TICKS \"```\"");
    assert!(hover(&mut editor, "a.frag", "|TICKS").starts_with("````glsl\n"));
}

#[test]
fn signatures_follow_the_argument() {
    let active = |name, text, place| {
        let help = Editor::new(&[(name, text)]).ask("signatureHelp", name, place);
        let signature = &help["signatures"][help["activeSignature"].as_u64().unwrap() as usize];
        let bounds = &signature["parameters"][help["activeParameter"].as_u64().unwrap() as usize]["label"];
        signature["label"].as_str().unwrap()[bounds[0].as_u64().unwrap() as usize..bounds[1].as_u64().unwrap() as usize]
            .to_owned()
    };
    assert_eq!(active("a.frag", GLSL, "time, |rest"), "out float rest");
    assert_eq!(active("a.frag", GLSL, "SQUARE(dist|ance"), "x");
    assert_eq!(active("a.frag", "#version 450\nvoid main() { cross(vec3(1, 2, 3), ", "3), |"), "vec3");
    assert_eq!(active("a.hlsl", HLSL, "nearest, |uv"), "float2");
}

#[test]
fn the_outline_nests() {
    fn spell(symbols: &Value) -> String {
        let one = |symbol: &Value| {
            format!("{}[{}]", symbol["name"].as_str().unwrap(), spell(&symbol["children"])).replace("[]", "")
        };
        symbols.as_array().unwrap().iter().map(one).collect::<Vec<_>>().join(" ")
    }
    let outline = |name, text| spell(&Editor::new(&[(name, text)]).ask("documentSymbol", name, ""));
    assert_eq!(outline("a.frag", GLSL), "SQUARE COUNT Light[color size] Scene[time lights] scene result falloff main");
    assert_eq!(
        outline("a.hlsl", HLSL),
        "paint[GAIN Material[rough tint shade]] Frame[time material] picture nearest twice main"
    );
}

#[test]
fn comments_braces_and_groups_fold() {
    let folds = Editor::new(&[("a.frag", GLSL)]).ask("foldingRange", "a.frag", "");
    let lines: Vec<_> =
        folds.as_array().unwrap().iter().map(|fold| json!([fold["startLine"], fold["endLine"]])).collect();
    assert_eq!(json!(lines), json!([[2, 3], [5, 7], [11, 12], [14, 16], [18, 20]]));
}

#[test]
fn names_have_colours_and_skipped_groups_are_grey() {
    let data: Vec<usize> = serde_json::from_value(
        Editor::new(&[("a.frag", GLSL)]).ask("semanticTokens/full", "a.frag", "")["data"].clone(),
    )
    .unwrap();
    let (mut line, mut column, mut tokens) = (0, 0, Vec::new());
    for token in data.chunks(5) {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        tokens.push((&GLSL.lines().nth(line).unwrap()[column..][..token[2]], token[3], token[4]));
    }
    for expected in
        [("int never;", 12, 0), ("COUNT", 0, 3), ("distance", 1, 0), ("mix", 4, 4), ("Light", 6, 1), ("SQUARE", 11, 0)]
    {
        assert!(tokens.contains(&expected), "{expected:?} in {tokens:?}");
    }
}

#[test]
fn hints_name_parameters_and_offsets() {
    let range = json!({"range": {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}});
    let hints = Editor::new(&[("a.frag", GLSL)]).ask_with("inlayHint", "a.frag", "", range).unwrap();
    let labels: Vec<_> = hints.as_array().unwrap().iter().map(|hint| hint["label"].as_str().unwrap()).collect();
    assert_eq!(labels, ["offset 0", "offset 12", "offset 0", "offset 16", "distance:"]);
}

#[test]
fn commands_show_the_module_and_the_preprocessed_text() {
    let mut editor = Editor::new(&[("a.frag", GLSL)]);
    let run = |editor: &mut Editor, command: &str| {
        editor.request("workspace/executeCommand", json!({"command": command, "arguments": [uri("a.frag")]}))
    };
    assert!(run(&mut editor, "glasswing.showSpirv").unwrap().as_str().unwrap().contains("OpEntryPoint Fragment"));
    assert!(!run(&mut editor, "glasswing.showPreprocessed").unwrap().as_str().unwrap().contains("SQUARE"));
    editor.edit("a.frag", "0.0;", "nothing;");
    assert!(run(&mut editor, "glasswing.showSpirv").unwrap_err()["message"].as_str().unwrap().contains("`nothing`"));
}
