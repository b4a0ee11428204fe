//! The rendered form of each error.

use glasswing::Stage::{self, Compute, Fragment, RayGeneration};
use glasswing_builtins::code;

use crate::{compile, source};

const MATRICES: &str = "coopmat<float, 3, 8, 4, 0> a; coopmat<float, 3, 8, 8, 1> b; coopmat<float, 3, 8, 8, 2> c;";

/// The code, the stage, the extensions, the globals and the statement.
const CASES: [(&str, Stage, &str, &str, &str); 8] = [
    ("E0601", Compute, "EXT_debug_printf", "", "debugPrintfEXT(1.5);"),
    ("E0602", Fragment, "", "uniform sampler2D s; ivec2 shift;", "textureOffset(s, vec2(0), shift);"),
    ("E0603", Fragment, "", "uniform sampler2D s;", "textureGather(s, vec2(0), 4);"),
    ("E0604", Compute, "", "int count;", "atomicAdd(count, 1);"),
    ("E0605", Compute, "", "layout(rgba8i) uniform iimage2D i;", "imageAtomicAdd(i, ivec2(0), 1);"),
    (
        "E0606",
        Compute,
        "KHR_memory_scope_semantics",
        "shared int flag;",
        "atomicLoad(flag, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsRelease);",
    ),
    ("E0607", RayGeneration, "EXT_ray_tracing", "", "executeCallableEXT(0, 3);"),
    ("E0608", Compute, "KHR_cooperative_matrix", MATRICES, "coopMatMulAdd(a, b, c);"),
];

#[test]
fn each_code_is_rendered() {
    assert!(code::ALL.iter().map(|code| code.id).eq(CASES.iter().map(|case| case.0)));
    let mut text = String::new();
    for (code, stage, extensions, globals, statement) in CASES {
        let error = compile(stage, &source(extensions, globals, statement)).unwrap_err();
        let [diagnostic] = error.diagnostics() else { panic!("one mistake gave {error}") };
        let rendered = diagnostic.render(false);
        assert!(rendered.contains(code), "{rendered}");
        text += &(rendered + "\n\n");
    }
    insta::assert_snapshot!(text);
}
