//! Long and deep input, on a test thread's stack of 2 MiB.

use glasswing::Stage::Fragment;

use crate::compile;

fn shader(globals: &str, body: &str) -> String {
    format!("{globals}\nfloat4 main(float4 x : X) : SV_Target {{ {body}; return x; }}")
}

#[test]
fn long_chains_compile() {
    for body in [format!("x = x{}", " + x * 3".repeat(5000)), "if (x.x > x.y) x *= x; else ".repeat(500)] {
        assert!(
            compile(Fragment, &shader("", &body))
                .is_ok_and(|assembly| assembly.contains("OpFMul") || assembly.contains("Times"))
        );
    }
}

#[test]
fn deep_nesting_is_refused() {
    let around = |open: &str, inner: &str, close: &str| [&open.repeat(5000), inner, &close.repeat(5000)].concat();
    let shaders = [
        shader("", &around("(", "x", ")")),
        shader("", &around("{", "", "}")),
        shader("", &around("- ", "x", "")),
        shader("", &around("(float4)", "x", "")),
        shader("", &around("sin(", "x", ")")),
        shader("", &around("float4(", "x", ")")),
        shader("", &around("x = ", "x", "")),
        shader("", &around("x ? x : ", "x", "")),
        shader("", &around("", "x", ".wzyx")),
        shader("", &around("", "x", " < x")),
        shader("", &around("x[", "0", "]")),
        shader("", &around("for (;;) ", "", "")),
        shader("", &around("switch (1) { case 1: ", "", "}")),
        shader("", &format!("float a = {}", around("{", "1", "}"))),
        shader("", &around("", "float a", "[1]")),
        shader(&around("namespace n {", "", "}"), ""),
        shader(&around("struct {", "float a;", "} a;"), ""),
        shader(&around("struct S { void f() {", "", "} };"), ""),
        shader(&around("cbuffer { void f() {", "", "} }"), ""),
        shader(&around("Texture2D<", "float", "> "), ""),
    ];
    for text in shaders {
        let error = compile(Fragment, &text).expect_err(&text[..80]);
        assert!(error.diagnostics().iter().any(|it| it.code.starts_with("E100")), "{}", &text[..80]);
    }
}

#[test]
fn structures_that_double_are_refused() {
    let doubled: String = (1..40).map(|n| format!("struct S{n} {{ S{0} a, b; }};", n - 1)).collect();
    for (leaf, global, body) in
        [("float a;", "", "S39 s = (S39)0"), ("", "", "S39 s = {}"), ("Texture2D a;", "S39 s;", "")]
    {
        let error =
            compile(Fragment, &shader(&format!("struct S0 {{ {leaf} }}; {doubled} {global}"), body)).unwrap_err();
        assert_eq!(error.diagnostics()[0].code, "E1002");
    }
}

#[test]
fn little_text_that_asks_for_much_meets_a_limit() {
    let lines = |count: usize, line: fn(usize) -> String| (1..=count).map(line).collect::<String>();
    for (globals, limit) in [
        (lines(100, |i| format!("static const float a{i}[200000] = (float[200000])0;")), "8388608 operations"),
        ("struct S0 {};".to_owned() + &lines(300, |i| format!("struct S{i} : S{} {{}};", i - 1)), "256"),
        (lines(300, |i| format!("namespace n{i} {{}} using namespace n{i};")), "64 namespaces"),
        (lines(2049, |i| format!("void f(float a[{i}]);")), "2048 overloads"),
        (lines(10, |_| format!("namespace {} {{", "n".repeat(1000))), "8192 bytes"),
    ] {
        let error = compile(Fragment, &shader(&globals, "")).expect_err(limit);
        assert!(error.diagnostics()[0].message.contains(&format!("limit of {limit}")), "{limit}: {error}");
    }
}

/// Each shader that lacks one word or sign of a whole one gives a module or an error.
#[test]
fn a_missing_token_never_panics() {
    let text = "struct S { float2 a [ 2 ] ; float f ( ) { return a [ 1 ] . x ; } } ; cbuffer C : register ( b0 ) { S s ; float2x2 m ; }
        Texture2D < float3 > t ; RWTexture2D < uint > u ; SamplerState p ; RWStructuredBuffer < S > b ;
        void g ( out int i , float d = 1 ) { i = d ; }
        float4 main ( float2 v : V , out uint c : SV_Coverage ) : SV_Target { S l = { v , 1 , 2 } ; g ( u [ v ] ) ; b [ 0 ] = l ;
        for ( int i = 0 ; i < 2 ; ++ i ) switch ( i ) { case 1 : c = b . IncrementCounter ( ) ; }
        return float4 ( t . Sample ( p , mul ( m , v ) + m . _11_22 ) , v . x ? s . f ( ) : ( float ) l . a ) ; }";
    assert!(compile(Fragment, text).is_ok());
    let tokens: Vec<&str> = text.split_whitespace().collect();
    let without = |index: usize| [&tokens[..index], &tokens[index + 1..]].concat().join(" ");
    let refused = (0..tokens.len()).filter(|&index| compile(Fragment, &without(index)).is_err()).count();
    assert!(refused > tokens.len() / 2);
}

#[test]
fn a_structure_cannot_come_to_hold_itself() {
    // The inner definition is a type of its own, and does not complete the outer one.
    let text = shader("struct S { struct S { float a; }; S inner; }; S outer;", "x *= outer.inner.a");
    assert!(compile(Fragment, &text).is_ok_and(|assembly| assembly.contains("OpVectorTimesScalar")));
    assert!(compile(Fragment, &shader("struct S { S inner; }; S outer;", "")).is_err());
}
