//! Selections, loops, switches, and code that nothing reaches.

use glasswing::{Options, Stage, Target};
use glasswing_spirv::{Module, Op};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{Listing, compute, fragment, source};

const INPUTS: &str = "flat in int k; out vec4 color;";

#[test]
fn each_construct_has_its_blocks() {
    let body = "for (int i = 0; i < k; ++i) { if (i == 2) continue; switch (i) { case 0: case 1: color.x = 1; default: break; } }";
    insta::assert_snapshot!(fragment(INPUTS, body).functions());
}

#[test]
fn unreachable_code_is_dropped_with_its_decorations() {
    let listing = fragment(INPUTS, "if (k > 0) return; else discard; precise float x = color.x * 3.0; color.y = x;");
    listing.has("OpUnreachable").lacks("OpFMul").lacks("NoContraction");
}

#[test]
fn the_right_side_of_and_is_skipped_unless_it_is_cheap() {
    fragment(INPUTS, "int i = k; color.x = float(k > 0 && i++ > 1);").has("OpPhi");
    fragment(INPUTS, "int i = k; color.x = float(k > 0 && i > 1);").has("OpLogicalAnd").lacks("OpPhi");
}

#[test]
fn discard_demotes_from_spirv_1_6_on() {
    let text = source("", INPUTS, "if (k > 0) discard;");
    Listing::new(Stage::Fragment, &text, Target::Vulkan1_2, Options::new()).has("OpKill");
    Listing::new(Stage::Fragment, &text, Target::Vulkan1_3, Options::new()).has("OpDemoteToHelperInvocation");
}

#[test]
fn loop_hints_that_the_version_lacks_are_left_out() {
    let body = "[[unroll, dependency_length(4)]] for (int i = 0; i < 8; ++i) {}";
    compute(Target::Vulkan1_0, "EXT_control_flow_attributes", "", body).has("Unroll\n");
    compute(Target::Vulkan1_1, "EXT_control_flow_attributes", "", body).has("Unroll|DependencyLength 4");
}

#[test]
fn long_chains_fit_a_small_stack() {
    let sum = format!("color.x = {};", vec!["color.y"; 20_000].join(" + "));
    let arms = (0..1000).map(|i| format!("if (k == {i}) color.x = 1;")).collect::<Vec<_>>().join(" else ");
    let choices = (0..100).map(|i| format!("k == {i} ? color.y : ")).collect::<String>();
    let text = source("", INPUTS, &format!("{sum} {arms} color.x = {choices} color.z;"));
    let compile = move || {
        glasswing::compile(&glasswing::Shader::new("test", text, Stage::Fragment), &Options::new().auto_map(true))
    };
    let module = std::thread::Builder::new().stack_size(2 << 20).spawn(compile).unwrap().join().unwrap().unwrap();
    let module = Module::read(module.words()).unwrap();
    let mut sums = 0;
    module.for_each_inst(|inst| sums += usize::from(module[inst].op == Op::FAdd));
    assert_eq!(sums, 19_999);
}

/// Statements for the inside of a loop.
fn statements() -> impl Strategy<Value = String> {
    let simple = prop::sample::select(&["break;", "continue;", "return;", "discard;", "color.x += 1;", ";"][..]);
    simple.prop_map(String::from).prop_recursive(4, 24, 2, |inner| {
        let forms = ["{ A B }", "if (k > 1) { A } else { B }", "if (k > 2) { A } B", "do { A } while (k > 3); B"];
        let more =
            ["for (;;) { A } B", "switch (k) { case 1: { A } default: { B } color.y = 1; }", "while (k > 4) { A B }"];
        (prop::sample::select([&forms[..], &more].concat()), inner.clone(), inner)
            .prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
    })
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_block_ends_once_and_every_target_exists(body in statements()) {
        let listing = fragment(INPUTS, &format!("while (k > 0) {{ {body} }}"));
        let ends = ["OpBranch", "OpSwitch", "OpReturn", "OpKill", "OpUnreachable"];
        prop_assert_eq!(listing.count("OpLabel"), ends.iter().map(|end| listing.count(end)).sum::<usize>());
        for line in listing.0.lines().filter(|line| line.starts_with("OpBranch ") || line.contains("Merge ")) {
            for target in line.split(' ').filter(|word| word.starts_with('%')) {
                listing.has(&format!("{target} = OpLabel"));
            }
        }
    }
}
