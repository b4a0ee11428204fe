//! The rendered form of each error and warning.

use glasswing::{Options, Shader, Stage};
use glasswing_emit::code;

use crate::source;

/// The code, the globals and the statements.
const CASES: [(&str, &str, &str); 6] = [
    ("E0802", "float a[100000000], b[100000000];", "bool same = a == b;"),
    ("E0803", "uniform sampler2DRect screen;", ""),
    ("E0803", "struct Material { sampler2D color; };\nuniform Material material;", ""),
    ("E0803", "uniform sampler2D tiles[2][2];", ""),
    ("E0803", "double d;", "d = dFdx(d);"),
    (
        "W0801",
        "layout(constant_id = 0) const int a = 1;\nlayout(constant_id = 1) const int b = a + 1;",
        "int c = b; c++;",
    ),
];

#[test]
fn each_code_is_rendered() {
    let yuv = "#version 310 es\n#extension GL_EXT_YUV_target : require\nyuvCscStandardEXT standard;\nvoid main() {}\n";
    let mut cases = vec![("E0801", yuv.to_owned())];
    cases.extend(CASES.map(|(code, globals, body)| (code, source("", globals, body))));
    assert!(code::ALL.iter().all(|code| cases.iter().any(|case| case.0 == code.id)));
    let mut text = String::new();
    for (code, source) in cases {
        let shader = Shader::new("test", source, Stage::Fragment);
        let result = glasswing::compile(&shader, &Options::new().auto_map(true));
        let diagnostics = result.as_ref().map_or_else(|error| error.diagnostics(), |module| module.warnings());
        let rendered: Vec<_> = diagnostics.iter().map(|it| it.render(false)).filter(|it| it.contains(code)).collect();
        assert_eq!(rendered.len(), 1, "{code}: {diagnostics:?}");
        text += &format!("{}\n\n", rendered[0]);
    }
    insta::assert_snapshot!(text);
}

#[test]
fn control_flow_past_the_limit_is_refused() {
    let arms = vec!["if (k == 1) k = 2;"; 1024].join(" else ");
    let shader = Shader::new("test", source("", "int k;", &arms), Stage::Fragment);
    let error = glasswing::compile(&shader, &Options::new()).unwrap_err();
    assert!(error.to_string().contains("limit of 1023 levels"), "{error}");
}

#[test]
fn structures_that_double_at_each_level_are_refused() {
    let levels: String = (0..40).map(|level| format!("struct S{} {{ S{level} a, b; }};", level + 1)).collect();
    let text = source("", &format!("struct S0 {{ float a; }}; {levels} S40 s;"), "");
    let error = glasswing::compile(&Shader::new("test", text, Stage::Fragment), &Options::new()).unwrap_err();
    assert!(error.to_string().contains("limit of 4194304 members"), "{error}");
}
