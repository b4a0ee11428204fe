//! No input panics or overflows the 2 MiB stack of a test's thread.

use glasswing::{Shader, Stage};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{diagnose, disassemble, options, shader};

#[test]
fn deep_nesting_is_one_error() {
    let shapes = [("(", ")"), ("-", ""), ("abs(", ")"), ("i = ", ""), ("a[", "]"), ("i > 0 ? 1 : ", ""), ("int(", ")")];
    let expressions =
        shapes.map(|(open, close)| format!("int i, a[2]; i = {} 1 {};", [open; 5000].join(" "), close.repeat(5000)));
    let statements = [("{", "}"), ("if (true) ", ""), ("for (;;) ", ""), ("do ", " while (true);")]
        .map(|(open, close)| format!("{};{}", open.repeat(5000), close.repeat(5000)));
    for body in expressions.iter().chain(&statements) {
        let found = diagnose(Stage::Vertex, &shader(&format!("| {body}")), &options());
        assert_eq!(found.iter().map(|error| error.code).collect::<Vec<_>>(), ["E0303"], "{}", &body[..40]);
    }
}

#[test]
fn nesting_within_the_limit_compiles() {
    for (open, close, instruction) in
        [("abs(", ")", "SAbs"), ("(i + ", ")", "OpIAdd"), ("i > 0 ? 1 : ", "", "OpSGreaterThan")]
    {
        let body = format!("| int i; i = {} i {};", open.repeat(120), close.repeat(120));
        assert_eq!(disassemble(Stage::Vertex, &shader(&body)).matches(instruction).count(), 120);
    }
}

#[test]
fn long_chains_do_not_count_as_nesting() {
    let sum = format!("| int i; i = i{};", " + i".repeat(20_000));
    assert_eq!(disassemble(Stage::Vertex, &shader(&sum)).matches("OpIAdd").count(), 20_000);
    let arms = format!("| int i; {} i = 0;", "if (i == 1) i = 2; else ".repeat(1000));
    assert_eq!(disassemble(Stage::Vertex, &shader(&arms)).matches("OpIEqual").count(), 1000);
}

const SAMPLE: &str = "struct S { vec3 p ; float w [ 2 ] ; } ; layout ( binding = 0 , std430 ) buffer B { S s [ ] ; } b ;
    layout ( constant_id = 0 ) const int N = 2 ; layout ( location = 0 ) out vec4 o ; const mat2 M = { { 1 , 2 } , { 3 , 4 } } ;
    float f ( in S s , out int i ) { i = N ; return s . w [ 1 ] * M [ 0 ] . y ; }
    void main ( ) { int i ; for ( int j = 0 ; j < b . s . length ( ) ; j ++ ) { switch ( j ) { case 1 : continue ;
    default : o . xyz += j > 2 ? b . s [ j ] . p : vec3 ( f ( b . s [ 0 ] , i ) ) ; } } }";

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_shader_gives_a_module_or_a_located_error(edits in prop::collection::vec(any::<(usize, usize, bool)>(), 1..4)) {
        let mut tokens: Vec<_> = SAMPLE.split_whitespace().collect();
        for (at, from, removes) in edits {
            let (at, from) = (at % tokens.len(), from % tokens.len());
            tokens[at] = if removes { "" } else { tokens[from] };
        }
        let text = format!("#version 450\n{}", tokens.join(" "));
        match glasswing::compile(&Shader::new("test", text, Stage::Fragment), &options()) {
            Ok(module) => prop_assert!(module.words().len() > 5),
            Err(error) => prop_assert!(error.diagnostics().iter().all(|it| it.location.is_some() || it.code.starts_with("E07")), "{}", error),
        }
    }
}
