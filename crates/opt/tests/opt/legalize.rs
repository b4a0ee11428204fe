//! HLSL's resources end up straight from their globals, or there is an error.

use glasswing_driver::Log;
use glasswing_lang::{Language, Stage};
use glasswing_spirv::Op;

use crate::{Output, compile};

const RESOURCES: &str = "Texture2D a : register(t0); Texture2D b : register(t1); Texture2D many[4] : register(t2);
SamplerState s : register(s8); RWStructuredBuffer<uint> marks : register(u9);
";

fn try_legalize(functions: &str, body: &str) -> Result<Output, Log> {
    let main = "float4 main(float2 uv : TEXCOORD0, nointerpolation int k : K) : SV_Target";
    let text = format!("{RESOURCES}{functions}\n{main} {{\n{body}\n}}\n");
    compile(Stage::Fragment, &text, |settings| settings.language = Language::Hlsl)
}

#[track_caller]
fn legalize(functions: &str, body: &str) -> Output {
    let output = try_legalize(functions, body).unwrap_or_else(|log| panic!("{log:?}"));
    output.has(&[(Op::Variable, 0), (Op::FunctionCall, 0)]).says("Private", 0);
    output
}

#[test]
fn resources_leave_structs_parameters_and_results() {
    let functions = "struct Material { Texture2D map; SamplerState filtering; float weight; };
        Material make(float weight) { Material m; m.map = b; m.filtering = s; m.weight = weight; return m; }
        float4 shade(Material m, float2 uv) { return m.map.Sample(m.filtering, uv) * m.weight; }";
    let body = "Material m = make(uv.x); for (int i = 0; i < k; i++) m = make(m.weight + 1); return shade(m, uv);";
    legalize(functions, body).has(&[(Op::Phi, 2)]).says("Binding 0", 0).says("Binding 1", 1);
}

#[test]
fn resources_leave_static_variables() {
    let functions = "static Texture2D current; float4 read(float2 uv) { return current.Sample(s, uv); }";
    legalize(functions, "current = a; float4 c = read(uv); current = b; return c + read(uv);")
        .has(&[(Op::SampledImage, 2)]);
}

#[test]
fn a_constant_condition_picks_a_resource() {
    let functions = "Texture2D pick(int i) { if (i == 0) return a; return b; }";
    legalize(functions, "return pick(1).Sample(s, uv);").says("Binding 0", 0).says("Binding 1", 1);
}

#[test]
fn a_choice_within_one_variable_is_a_choice_of_index() {
    let body = "Texture2D t = FIRST; if (k > 0) { t = SECOND; marks[0] = 1; } return t.Sample(s, uv);";
    legalize("", &body.replace("FIRST", "many[1]").replace("SECOND", "many[k]"))
        .says("OpPhi %int", 1)
        .has(&[(Op::Phi, 1)]);
    legalize("", &body.replace("FIRST", "a").replace("SECOND", "a")).has(&[(Op::Phi, 0)]);
}

#[test]
fn an_array_parameter_is_read_from_its_global() {
    let functions = "float4 read(Texture2D maps[4], int k, float2 uv) { return maps[k].Sample(s, uv); }";
    legalize(functions, "return read(many, k, uv);").has(&[(Op::AccessChain, 1)]);
}

#[test]
fn a_loop_over_local_resources_is_unrolled() {
    let body = "Texture2D maps[2] = { a, b }; float4 c = 0;
        for (int i = 0; i < 2; i++) { if (i == k) continue; c += maps[i].Sample(s, uv, int2(i, 1)); if (c.x > 1) break; }
        return c;";
    legalize("", body).has(&[(Op::ImageSampleImplicitLod, 2)]).says("ConstOffset", 2);
}

#[test]
fn an_array_of_arrays_of_resources_is_flattened() {
    legalize("Texture2D grid[2][3] : register(t20);", "return grid[k][2].Sample(s, uv);")
        .says("OpTypeArray", 1)
        .says("OpConstant %uint 6", 1);
}

#[test]
fn a_choice_among_variables_copies_the_use() {
    let choices = [
        "Texture2D t = a; if (k > 0) t = b; if (k > 5) t = many[k - 5];",
        "Texture2D maps[3] = { a, b, many[1] }; Texture2D t = maps[k];",
        "Texture2D t = a; for (int i = 0; i < k; i++) { if (uv.x > i) t = b; if (uv.y > i) t = many[i]; }",
    ];
    for choice in choices {
        legalize("", &format!("{choice} return t.Load(int3(k, 0, 0));")).has(&[(Op::ImageFetch, 3)]);
    }
}

#[test]
fn a_chosen_texture_is_sampled_outside_the_branches() {
    let ops = legalize("", "Texture2D t = a; if (k > 0) t = b; return t.Sample(s, uv);").ops();
    let samples =
        ops.iter().take_while(|&&op| op != Op::SelectionMerge).filter(|&&op| op == Op::ImageSampleImplicitLod);
    assert_eq!(samples.count(), 2);
}

#[test]
fn a_choice_among_too_many_resources_is_an_error_at_its_use() {
    let body = "Texture2D maps[65];\nmaps[k] = a;\nmaps[1] = b;\nreturn maps[k / 2].Load(int3(0, 0, 0));";
    insta::assert_snapshot!(try_legalize("", body).err().unwrap().0[0].render(false));
}

#[test]
fn only_an_input_can_be_interpolated() {
    let functions = "float at_first_sample(float x) {\nreturn EvaluateAttributeAtSample(x, 0);\n}";
    legalize(functions, "return at_first_sample(uv.y);").says("InterpolateAtSample", 1).has(&[(Op::AccessChain, 1)]);
    legalize("", "float2 turned = uv.yx; return EvaluateAttributeAtSample(turned, 0).xyxy;").says("AtSample %", 1);
    let log = try_legalize(functions, "return at_first_sample(uv.y * 2);").err().unwrap();
    insta::assert_snapshot!(log.0[0].render(false));
}
