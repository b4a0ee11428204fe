//! Entry points, their modes and their variables.

use glasswing::{Options, Stage, Target};

use crate::{Listing, compute, fragment, source};

#[test]
fn the_entry_point_lists_every_global_from_1_4_on() {
    let (globals, body) = ("buffer B { uint i; } b;", "b.i = gl_LocalInvocationIndex;");
    compute(Target::Vulkan1_1, "", globals, body).has("\"main\" %gl_LocalInvocationIndex\n");
    compute(Target::Vulkan1_2, "", globals, body).has("\"main\" %b %gl_LocalInvocationIndex\n");
}

#[test]
fn a_specialized_work_group_size_is_a_built_in_or_a_mode() {
    let globals = "layout(local_size_x_id = 7) in; buffer B { uint i; };";
    let body = "i = gl_WorkGroupSize.x;";
    compute(Target::Vulkan1_2, "", globals, body).has("BuiltIn WorkgroupSize").lacks("LocalSizeId");
    let listing = compute(Target::Vulkan1_3, "", globals, body);
    assert_eq!(listing.has("LocalSizeId").lacks("BuiltIn WorkgroupSize").count("SpecId 7"), 1);
}

#[test]
fn a_member_of_a_built_in_block_needs_its_capability_only_once_it_is_used() {
    let vertex = |body| Listing::new(Stage::Vertex, &source("", "", body), Target::Vulkan1_0, Options::new());
    vertex("gl_Position = vec4(0);").has("BuiltIn ClipDistance").lacks("OpCapability ClipDistance");
    vertex("gl_ClipDistance[0] = 1;").has("OpCapability ClipDistance");
}

#[test]
fn qualifiers_become_decorations_and_modes() {
    let globals = "layout(early_fragment_tests) in; layout(location = 2, component = 1) sample in float a;
        in Block { flat int b; noperspective centroid float c; }; layout(location = 0, index = 1) out mediump vec4 color;";
    let listing = fragment(globals, "color = vec4(a, b, c, 1);");
    let is_header = |line: &&str| {
        ["OpCapability", "OpExecutionMode", "OpDecorate", "OpMemberDecorate"].iter().any(|it| line.starts_with(it))
    };
    insta::assert_snapshot!(listing.0.lines().filter(is_header).collect::<Vec<_>>().join("\n"));
}

#[test]
fn precise_on_a_built_in_block_reaches_its_members() {
    let text = source("", "in vec4 v; precise out gl_PerVertex { vec4 gl_Position; };", "gl_Position = v * v + v;");
    assert_eq!(Listing::new(Stage::Vertex, &text, Target::Vulkan1_0, Options::new()).count("NoContraction"), 2);
}
