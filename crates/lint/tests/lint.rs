//! What each warning reports, and what it leaves alone.

use glasswing::{Diagnostic, Options, Shader, Stage};

fn warnings(functions: &str) -> Vec<Diagnostic> {
    let text = format!("#version 450\nlayout(location = 0) flat in int n;\n{functions}\nvoid main() {{}}\n");
    glasswing::check(&[Shader::new("test.frag", text, Stage::Fragment)], &Options::new()).unwrap()
}

fn assert_codes(expected: &[&str], functions: &[&str]) {
    for function in functions {
        assert_eq!(warnings(function).iter().map(|warning| warning.code).collect::<Vec<_>>(), expected, "{function}");
    }
}

#[test]
fn each_code_is_rendered() {
    let all = warnings("float f() {\n    float sum, spare;\n    if (n > 0)\n        return sum;\n}");
    assert!(all.iter().map(|warning| warning.code).eq(glasswing_lint::code::ALL.iter().map(|code| code.id)));
    insta::assert_snapshot!(all.iter().map(|warning| warning.render(false) + "\n\n").collect::<String>());
}

#[test]
fn a_read_before_any_write_is_reported_once() {
    assert_codes(
        &["W0401"],
        &[
            "float f() { float x; return x + x; }",
            "float f() { float x; x = x + 1.0; return x; }",
            "float f() { float sum; for (int i = 0; i < n; i++) sum += 1.0; return sum; }",
            "float f() { vec2 v; return length(v); }",
            "void f() { int i; float a[2]; a[i] = 1.0; }",
        ],
    );
}

#[test]
fn a_read_after_a_possible_write_is_not_reported() {
    assert_codes(
        &[],
        &[
            "float f() { float x; if (n > 0) x = 1.0; return x; }",
            "vec2 f() { vec2 v; v.x = 1.0; return v; }",
            "float f() { float last, sum = 0.0; for (int i = 0; i < n; i++) { if (i > 0) sum += last; last = sum; } return sum; }",
            "void g(out float x) { x = 1.0; } float f() { float x; g(x); return x; }",
            "float f() { float whole; return modf(1.5 * n, whole) + whole; }",
            "uint f() { uint high, low; umulExtended(uint(n), 3u, high, low); return high + low; }",
        ],
    );
}

#[test]
fn an_end_that_can_be_reached_is_reported() {
    assert_codes(
        &["W0402"],
        &[
            "int f() { if (n > 0) return 1; else if (n < 0) return 2; }",
            "int f() { while (n > 0) return 1; }",
            "int f() { for (;;) { if (n > 0) break; return 1; } }",
            "int f() { switch (n) { case 0: return 1; } }",
            "int f() { switch (n) { case 0: break; default: return 1; } }",
        ],
    );
}

#[test]
fn an_end_that_cannot_be_reached_is_not_reported() {
    assert_codes(
        &[],
        &[
            "int f() { if (n > 0) return 1; else discard; }",
            "int f() { while (true) { switch (n) { case 0: break; default: return 1; } } }",
            "int f() { do { return 1; } while (n > 0); }",
            "int f() { switch (n) { case 0: case 1: return 1; default: return 2; } }",
        ],
    );
}

#[test]
fn only_locals_that_no_text_names_are_unused() {
    assert_codes(
        &["W0403"],
        &["void f() { const int k = 1; }", "void f() { int k = n; } // k", "void f() { int k; } void g(int k) {}"],
    );
    assert_codes(
        &[],
        &[
            "void f() { int _k; }",
            "const int k = 1; void f(const int j) {}",
            "void f() { int k;\n#ifdef A\nk++;\n#endif\n}",
        ],
    );
}
