//! Lines and `NonSemantic.Shader.DebugInfo`.

use glasswing::{DebugInfo, Options, Stage, Target};

use crate::{Listing, source};

fn described(level: DebugInfo, text: &str) -> Listing {
    Listing::new(Stage::Fragment, text, Target::Vulkan1_1, Options::new().debug_info(level))
}

const TEXT: &str = "#version 460
struct Light { vec3 direction; bool on; };
uniform Scene { Light light; };
out vec4 color;
float shade(const vec3 normal) {
    return light.on && length(normal) > 0 ? dot(normal, light.direction) : 0;
}
void main() {
    for (int i = 0; i < 3; ++i) {
        color[i] = shade(color.xyz);
    }
}
";

#[test]
fn each_level_adds_to_the_last() {
    described(DebugInfo::None, TEXT).lacks("OpName").lacks("OpSource");
    described(DebugInfo::Lines, TEXT).has("OpLine %").has(" 10 0\n").has("struct Light").lacks("DebugInfo");
    described(DebugInfo::Full, TEXT).has("NonSemantic.Shader.DebugInfo.100").has("struct Light").lacks("OpLine");
}

#[test]
fn every_symbol_is_described() {
    let listing = described(DebugInfo::Full, TEXT);
    let counts = [
        "DebugFunction ",
        "DebugGlobalVariable",
        "DebugLocalVariable",
        "DebugTypeMember",
        "DebugValue",
        "DebugDeclare",
    ];
    assert_eq!(counts.map(|name| listing.count(name)), [2, 2, 2, 3, 1, 1]);
}

#[test]
fn nothing_comes_before_a_phi_or_after_a_merge() {
    let listing = described(DebugInfo::Full, TEXT);
    let lines: Vec<_> = listing.has("OpPhi").0.lines().collect();
    for pair in lines.windows(2) {
        assert!(!pair[1].contains("OpPhi") || pair[0].contains("OpLabel"), "{pair:?}");
        assert!(!pair[0].contains("Merge ") || pair[1].starts_with("OpBranch"), "{pair:?}");
    }
}

#[test]
fn a_line_past_the_end_of_the_text_is_given_as_it_really_is() {
    let text = source("", "out vec4 color;", "#line 900\ncolor = vec4(1);");
    described(DebugInfo::Lines, &text).has(" 900 0\n");
    described(DebugInfo::Full, &text).has("%uint_5 %uint_5").lacks("%uint_900");
}

#[test]
fn long_text_is_continued() {
    let text = source("", &format!("// {}", "é".repeat(150_000)), "");
    assert_eq!(described(DebugInfo::Lines, &text).has("OpSourceContinued").count("é"), 150_000);
    assert_eq!(described(DebugInfo::Full, &text).has("DebugSourceContinued").count("é"), 150_000);
}

#[test]
fn a_block_may_refer_to_itself() {
    let globals = "layout(buffer_reference) buffer Node; layout(buffer_reference) buffer Node { Node next; }; buffer B { Node n; };";
    let text = source("EXT_buffer_reference", globals, "n = n.next;");
    described(DebugInfo::Full, &text).has("OpExtInstWithForwardRefsKHR");
}
