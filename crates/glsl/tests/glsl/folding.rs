//! Random constant expressions fold to what Rust computes, whatever their precedence.

use glasswing::Stage;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::disassemble;

/// The operator, how tightly it binds, and its meaning.
type Operator = (&'static str, u8, fn(u32, u32) -> u32);

const OPERATORS: [Operator; 6] = [
    ("|", 1, |a, b| a | b),
    ("^", 2, |a, b| a ^ b),
    ("&", 3, |a, b| a & b),
    ("+", 4, u32::wrapping_add),
    ("-", 4, u32::wrapping_sub),
    ("*", 5, u32::wrapping_mul),
];

/// The text with as few parentheses as it needs, how tightly that binds, and the value.
fn expression() -> impl Strategy<Value = (String, u8, u32)> {
    any::<u32>().prop_map(|value| (format!("{value}u"), u8::MAX, value)).prop_recursive(5, 24, 2, |inner| {
        (inner.clone(), 0..OPERATORS.len(), inner).prop_map(|(left, operator, right)| {
            let (symbol, strength, apply) = OPERATORS[operator];
            let wrap = |text: String, needed: bool| if needed { format!("({text})") } else { text };
            let text = format!("{} {symbol} {}", wrap(left.0, left.1 < strength), wrap(right.0, right.1 <= strength));
            (text, strength, apply(left.2, right.2))
        })
    })
}

fn stored(version: &str, ty: &str, value: &str) -> String {
    disassemble(
        Stage::Vertex,
        &format!("#version {version}\nlayout(location = 0) out {ty} o; void main() {{ o = {value}; }}"),
    )
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn integers_wrap((text, _, value) in expression()) {
        let module = stored("450", "uint", &text);
        prop_assert!(module.contains(&format!("OpStore %o %uint_{value}\n")), "{}", module);
    }
}

#[test]
fn floats_fold_in_double_precision() {
    assert!(stored("450", "float", "(16777216.0 + 1.0) - 16777216.0").contains("OpStore %o %float_1\n"));
}

#[test]
fn essl_flushes_a_literal_that_is_too_small() {
    let value = "1.0e-50 == 0.0 ? 1 : 2";
    assert!(stored("310 es", "int", value).contains("OpStore %o %int_1\n"));
    assert!(stored("450", "int", value).contains("OpStore %o %int_2\n"));
}
