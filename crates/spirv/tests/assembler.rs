//! The assembler's literals and errors, and the way from words to text and back.

use glasswing_spirv::assembler::{Numbering, Options, assemble};
use glasswing_spirv::listing::{Style, listing};

const TYPES: &str = "%f16 = OpTypeFloat 16\n%f32 = OpTypeFloat 32\n%f64 = OpTypeFloat 64
    %bf16 = OpTypeFloat 16 BFloat16KHR\n%e4m3 = OpTypeFloat 8 Float8E4M3EXT\n%e2m1 = OpTypeFloat 4 Float4E2M1EXT
    %e8m0 = OpTypeFloat 8 Float8UnsignedE8M0EXT\n%mx = OpTypeFloat 8 MXInt8EXT
    %i8 = OpTypeInt 8 1\n%u8 = OpTypeInt 8 0\n%i32 = OpTypeInt 32 1\n%i64 = OpTypeInt 64 1\n";

fn words(text: &str) -> Vec<u32> {
    assemble(text, &Options::default()).unwrap()
}

fn assert_comes_back(words: &[u32]) {
    let text = listing(words, &Style { has_id_numbers: true, ..Style::default() }).unwrap();
    assert_eq!(
        assemble(&text, &Options { version: None, numbering: Numbering::Restore }).as_deref(),
        Ok(words),
        "{text}"
    );
}

/// The values are those that spirv-as gives.
#[test]
fn literals_follow_their_type() {
    let cases: &[(&str, Option<&[u32]>)] = &[
        ("%f16 0.7", Some(&[0x3999])),
        ("%f16 65519", Some(&[0x7bff])),
        ("%f16 1e-7", Some(&[1])),
        ("%f16 0x1p+20", Some(&[0x7c00])),
        ("%f16 1e6", None),
        ("%f32 +1.5", Some(&[0x3fc0_0000])),
        ("%f32 1e-40", Some(&[0x0001_16c2])),
        ("%f32 0x1.8p+128", Some(&[0x7fc0_0000])),
        ("%f32 0x1.ffffffffp0", Some(&[0x3fff_ffff])),
        ("%f32 1e39", None),
        ("%f32 inf", None),
        ("%f64 -0.1", Some(&[0x9999_999a, 0xbfb9_9999])),
        ("%bf16 0.7", Some(&[0x3f33])),
        ("%e4m3 448", Some(&[0x7e])),
        ("%e4m3 500", None),
        ("%e2m1 2.9", Some(&[4])),
        ("%e2m1 7", None),
        ("%e8m0 4", Some(&[0x81])),
        ("%mx -0.5", Some(&[0xe0])),
        ("%i8 0xff", Some(&[u32::MAX])),
        ("%i8 200", None),
        ("%u8 -1", None),
        ("%i32 010", Some(&[8])),
        ("%i32 1.0", None),
        ("%i64 -2", Some(&[u32::MAX - 1, u32::MAX])),
    ];
    let before = words(TYPES).len() + 3;
    for &(literal, expected) in cases {
        let module = assemble(&format!("{TYPES}%x = OpConstant {literal}"), &Options::default()).ok();
        assert_eq!(module.as_ref().map(|words| &words[before..]), expected, "{literal}");
        module.iter().for_each(|words| assert_comes_back(words));
    }
}

#[test]
fn every_narrow_value_comes_back() {
    for (ty, count) in
        [("f16", 1 << 16), ("bf16", 1 << 16), ("e4m3", 256), ("e2m1", 16), ("e8m0", 256), ("mx", 256), ("i8", 256)]
    {
        let constants =
            (0..count).step_by(1 + count / 2000).map(|bits| format!("%c{bits} = OpConstant %{ty} !{bits}\n"));
        assert_comes_back(&words(&(TYPES.to_owned() + &constants.collect::<String>())));
    }
}

#[test]
fn what_has_no_spelling_comes_back() {
    assert_comes_back(&words("OpCapability !999\nOpUnknown(4000, 3) 1 2\nOpName %a !0xff41\n%a = OpTypeVoid !7"));
    assert_comes_back(&words("%s = OpString \"a \\\"b\\\" \\\\ ; c\n; Ids: %s=9\"\nOpName %s \"s\""));
}

#[test]
fn ids_are_numbered_in_order_or_kept() {
    let text = "%7 = OpTypeVoid\n%f = OpTypeFunction %7";
    assert_eq!(words(text)[3..], [3, 0, 0x2_0013, 1, 0x3_0021, 2, 1]);
    let kept = assemble(text, &Options { version: None, numbering: Numbering::KeepNumbers }).unwrap();
    assert_eq!(kept[3..], [8, 0, 0x2_0013, 7, 0x3_0021, 1, 7]);
}

#[test]
fn parameters_follow_the_order_of_their_bits() {
    assert_eq!(words("OpStore %p %v MakePointerAvailable|Aligned 4 %scope")[8..], [0xa, 4, 3]);
}

#[test]
fn an_error_points_at_its_token() {
    let cases = [
        ("OpNope", "OpNope", "no such opcode"),
        ("%a = OpReturn", "%a", "has no result"),
        ("OpTypeVoid", "OpTypeVoid", "has a result"),
        ("%a = OpTypeInt 32", "OpTypeInt", "lacks an operand"),
        ("OpStore %a %b Volatile|Nope", "Nope", "MemoryAccess"),
        ("OpBranch %a %b", "%b", "no more operands"),
        ("OpName %a \"open", "\"", "does not end"),
        ("%a = OpConstant %b 1", "1", "declared above"),
    ];
    for (text, token, message) in cases {
        let error = assemble(text, &Options::default()).unwrap_err();
        assert_eq!(&text[error.range], token);
        assert!(error.message.contains(message), "{text}: {}", error.message);
    }
}

#[test]
fn a_line_break_in_a_decoration_stays_inside_its_comment() {
    let module = words("OpDecorate %a UserSemantic \"b\nc\"\n%a = OpTypeVoid");
    assert_eq!(words(&listing(&module, &Style { has_comments: true, ..Style::default() }).unwrap()), module);
}
