//! What the optimizer must not do.

use glasswing_lang::Stage;
use glasswing_spirv::Op;

use crate::{Output, compile, fragment, fragment_with};

fn compute(text: &str) -> Output {
    compile(Stage::Compute, &format!("#version 450\nlayout(local_size_x = 8) in;\n{text}"), |_| {}).unwrap()
}

#[test]
fn what_depends_on_other_invocations_stays_in_its_block() {
    for (call, op) in [
        ("dFdx(v)", Op::DPdx),
        ("subgroupAdd(v)", Op::GroupNonUniformFAdd),
        ("texture(t, v.xy)", Op::ImageSampleImplicitLod),
    ] {
        let text = format!(
            "layout(binding = 0) uniform sampler2D t; void main() {{ vec4 x = {call}; if (k > 0) x *= {call}; color = x; }}"
        );
        fragment(&text).has(&[(op, 2), (Op::SelectionMerge, 1)]);
    }
}

#[test]
fn a_division_is_not_made_unconditional() {
    fragment("void main() { int n = 1; if (k != 0) n = 100 / k; color = vec4(n); }").has(&[(Op::SelectionMerge, 1)]);
}

#[test]
fn loads_stop_at_barriers_atomics_and_possible_aliases() {
    let loads = |qualifier: &str, between: &str| {
        let text = format!(
            "layout(binding = 0) {qualifier} buffer A {{ uint a, near, sum; }}; layout(binding = 1) buffer B {{ uint b; }};
            void main() {{ uint first = a; {between} sum = first * a; }}"
        );
        compute(&text).ops().iter().filter(|&&op| op == Op::Load).count()
    };
    assert_eq!([loads("", ""), loads("", "near = 1u;"), loads("", "a = 4u;")], [1; 3]);
    assert_eq!([loads("", "barrier();"), loads("", "atomicAdd(near, 1u);"), loads("", "b = 1u;")], [2; 3]);
    assert_eq!([loads("coherent", ""), loads("volatile", ""), loads("coherent", "a = 4u;")], [2; 3]);
}

#[test]
fn a_store_is_dead_only_if_nothing_can_see_it() {
    let text = "layout(binding = 0) QUALIFIER buffer A { uint a; }; void main() { a = 1u; BETWEEN a = 2u; }";
    for (qualifier, between, stores) in
        [("", "", 1), ("", "memoryBarrier();", 2), ("coherent", "", 2), ("volatile", "", 2)]
    {
        compute(&text.replace("QUALIFIER", qualifier).replace("BETWEEN", between)).has(&[(Op::Store, stores)]);
    }
}

#[test]
fn volatile_loads_and_waiting_loops_stay() {
    compute("layout(binding = 0) volatile buffer A { uint a; }; void main() { uint idle = a; }").has(&[(Op::Load, 1)]);
    compute("layout(binding = 0) coherent buffer A { uint a; }; void main() { while (a == 0u) {} }")
        .has(&[(Op::LoopMerge, 1)]);
}

#[test]
fn precise_and_invariant_arithmetic_is_kept() {
    let text = "#version 450
        layout(location = 0) in float x; layout(location = 0) QUALIFIER out float y;
        void main() { y = x * 0.3 * 0.9 + 0.0; }";
    let vertex = |qualifier| compile(Stage::Vertex, &text.replace("QUALIFIER", qualifier), |_| {}).unwrap();
    vertex("").has(&[(Op::FMul, 1), (Op::FAdd, 0)]);
    vertex("precise").has(&[(Op::FMul, 2), (Op::FAdd, 1)]).says("NoContraction", 3);
    vertex("invariant").has(&[(Op::FMul, 2), (Op::FAdd, 1)]);
}

#[test]
fn decorations_follow_inlined_code() {
    let text =
        "float f(float a) { precise float b = a * a + a; return b; } void main() { color.xy = vec2(f(v.x), f(v.y)); }";
    fragment(text).says("NoContraction", 4);
}

#[test]
fn non_uniform_reaches_the_sampled_image() {
    let text = "layout(binding = 0) uniform texture2D images[]; layout(binding = 1) uniform sampler filtering;
        vec4 read(int at) { return texture(sampler2D(images[nonuniformEXT(at)], filtering), v.xy); }
        void main() { color = read(k); }";
    let output = fragment(text);
    let line = output.text.lines().find(|line| line.contains("= OpSampledImage")).unwrap();
    output.says(&format!("OpDecorate {} NonUniform", line.split_whitespace().next().unwrap()), 1);
}

#[test]
fn a_sampled_image_is_made_in_the_block_that_uses_it() {
    let text = "layout(binding = 0) uniform texture2D image; layout(binding = 1) uniform sampler filtering;
        vec2 walk() { vec2 at = v.xy; for (int i = 0; i < k; i++) at *= at; return at; }
        void main() { color = texture(sampler2D(image, filtering), walk()); }";
    let ops = fragment(text).has(&[(Op::SampledImage, 1)]).ops();
    assert!(ops.windows(2).any(|pair| pair == [Op::SampledImage, Op::ImageSampleImplicitLod]));
}

#[test]
fn blocks_and_specialization_constants_keep_their_form() {
    let text = "layout(binding = 0) uniform U { vec4 unused; float used; mat4 last; };
        layout(constant_id = 1) const bool ON = false; layout(constant_id = 2) const int IDLE = 4;
        void main() { bool on = ON; if (on) color = vec4(used); }";
    fragment(text).says("Offset", 3).says("SpecId", 2).has(&[(Op::BranchConditional, 1)]);
}

const TRACED: &str = "float twice(float x) {
    float doubled = x + x;
    return doubled;
}
void main() {
    color = vec4(twice(v.x));
}";

#[test]
fn inlined_code_keeps_its_lines() {
    let code = fragment_with(TRACED, |settings| settings.emit.lines = true).code();
    let line_of = |op: &str| code[..code.find(op).unwrap()].rsplit("OpLine").next().unwrap().split_whitespace().nth(1);
    assert_eq!([line_of("OpFAdd"), line_of("OpStore")], [Some("9"), Some("13")]);
}

#[test]
fn debug_information_follows_the_code_and_does_not_change_it() {
    let output = fragment_with(TRACED, |settings| (settings.emit.lines, settings.emit.debug_info) = (true, true));
    output.says("DebugInlinedAt", 1).says("DebugValue", 2).says("DebugDeclare", 0).says("DebugFunctionDefinition", 1);
    let mut ops = output.ops();
    ops.retain(|&op| !matches!(op, Op::ExtInst | Op::Line));
    assert_eq!(ops, fragment(TRACED).ops());
}

#[test]
fn an_unknown_instruction_has_effects() {
    let text = "#extension GL_EXT_spirv_intrinsics : require
        layout(binding = 0) buffer A { float a; };
        spirv_instruction(id = 9999) float mystery(float x);
        void main() { float first = a; mystery(first); color = vec4(a); }";
    fragment(text).has(&[(Op(9999), 1), (Op::Load, 2)]);
}
