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

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_long_chain_of_specialization_constants_compiles() {
    let chain = lines(10_000, |i| format!("const int c{i} = 1 + c{};", i - 1));
    let text = format!("layout(constant_id = 0) const int c0 = 1; {chain} | int i = c10000;");
    assert_eq!(disassemble(Stage::Vertex, &shader(&text)).matches("OpSpecConstantOp").count(), 10_000);
}

#[test]
fn little_text_that_asks_for_much_meets_a_limit() {
    let doubled = lines(18, |i| format!("struct S{i} {{ S{0} a, b; }}; const S{i} c{i} = S{i}(c{0}, c{0});", i - 1));
    let doubled = format!("struct S0 {{ vec4 a; }}; const S0 c0 = S0(vec4(1)); {doubled}");
    let lengths = lines(60, |i| format!("float a{i}[a{0}.length() + a{0}.length()];", i - 1));
    for (globals, limit) in [
        (doubled + &lines(100, |i| format!("const S18 d{i} = S18(c17, c17);")), "limit of 8388608 operations"),
        (format!("layout(constant_id = 0) const int n = 1; float a0[n]; {lengths}"), "limit of 256 terms"),
        (lines(2049, |i| format!("void f(float a[{i}]);")), "limit of 2048 overloads"),
        ("\"\\q\" ".repeat(5000), "limit of 2000 errors"),
    ] {
        let found = diagnose(Stage::Vertex, &shader(&format!("{globals} |")), &options());
        assert!(found.iter().any(|error| error.message.contains(limit)), "{limit}: {:?}", found.first());
    }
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
