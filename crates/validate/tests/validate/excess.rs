//! Modules that ask for unbounded time, memory or stack. Each must get an answer.

use glasswing_validate::{Code, Options, Report, validate};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::{VULKAN, check, module_for};

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| line(index, index + 1) + "\n").collect()
}

fn code_of(parts: &str) -> Option<Code> {
    check(parts).err().map(|fault| fault.code())
}

#[test]
fn a_huge_id_bound_is_refused() {
    let mut words = module_for("", VULKAN);
    words[3] = u32::MAX;
    let mut options = Options::new(VULKAN);
    options.limits.id_bound = u32::MAX;
    assert_eq!(validate(&words, &options).unwrap_err().code(), Code::LIMIT);
}

#[test]
fn a_kernel_is_not_supported() {
    assert_eq!(code_of("@capabilities OpCapability Kernel"), Some(Code::UNSUPPORTED));
}

#[test]
fn deep_arrays_need_no_stack() {
    let arrays = lines(50_000, |inner, outer| format!("%t{outer} = OpTypeArray %t{inner} %i1"));
    let variable = "%pointer = OpTypePointer Input %t50000\n%a = OpVariable %pointer Input";
    let parts = format!(
        "@interface %a\n@decorations OpDecorate %a Location 0\n@globals %t0 = OpTypeArray %float %i1\n{arrays}{variable}"
    );
    assert_eq!(code_of(&parts), None);
}

#[test]
fn deep_structures_meet_the_limit() {
    let structures = lines(300, |inner, outer| format!("%t{outer} = OpTypeStruct %t{inner}"));
    assert_eq!(code_of(&format!("@globals %t0 = OpTypeStruct %float\n{structures}")), Some(Code::LIMIT));
}

#[test]
fn types_that_contain_themselves_are_refused() {
    assert_eq!(code_of("@globals %a = OpTypeStruct %a"), Some(Code::ID));
    assert_eq!(code_of("@globals %a = OpTypeArray %b %i1\n%b = OpTypeArray %a %i1"), Some(Code::ID));
}

/// Each structure holds the one before it twice, so a walk over all members would never end.
#[test]
fn shared_structures_are_laid_out_once() {
    let structures = lines(28, |inner, outer| format!("%t{outer} = OpTypeStruct %t{inner} %t{inner}"));
    let offsets = lines(28, |inner, outer| {
        format!("OpMemberDecorate %t{outer} 0 Offset 0\nOpMemberDecorate %t{outer} 1 Offset {}", 4u32 << inner)
    });
    let parts = format!(
        "@decorations OpDecorate %t28 Block\nOpMemberDecorate %t0 0 Offset 0\n{offsets}
        @globals %t0 = OpTypeStruct %float\n{structures}
        %pointer = OpTypePointer PushConstant %t28\n%a = OpVariable %pointer PushConstant"
    );
    assert_eq!(code_of(&parts), None);
}

#[test]
fn a_long_chain_of_calls_needs_no_stack() {
    let function = |name: usize, call: String| {
        format!("%f{name} = OpFunction %void None %action\n%l{name} = OpLabel\n{call}\nOpReturn\nOpFunctionEnd")
    };
    let chain = lines(20_000, |own, next| function(own, format!("%c{own} = OpFunctionCall %void %f{next}")));
    let last = function(20_000, String::new());
    assert_eq!(code_of(&format!("@body %c = OpFunctionCall %void %f0\n@functions {chain}{last}")), None);
}

#[test]
fn damage_never_panics() {
    let valid =
        module_for("@body %x = OpVariable %local_float Function\nOpStore %x %one\n%y = OpLoad %float %x", VULKAN);
    let change = (
        0..valid.len(),
        prop_oneof![0..40u32, any::<u32>(), (1..6u32, 0..400u32).prop_map(|(length, op)| length << 16 | op)],
    );
    let config = Config { cases: 2000, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&prop::collection::vec(change, 1..4), |changes| {
        let mut words = valid.clone();
        changes.into_iter().for_each(|(at, word)| words[at] = word);
        if let Err(fault) = validate(&words, &Options::new(VULKAN)) {
            prop_assert_eq!(Report::new(&words, &fault).listing.is_empty(), fault.word().is_none());
        }
        Ok(())
    });
    outcome.unwrap();
}
