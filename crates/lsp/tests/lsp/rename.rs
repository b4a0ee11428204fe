use serde_json::json;

use crate::editor::Editor;

/// Renames the first `@old` of `text` to `fresh`. Exactly the words with `@` must change.
#[track_caller]
fn renames(name: &str, text: &str) {
    let mut editor = Editor::new(&[(name, &text.replace('@', ""))]);
    assert!(editor.diagnostics(name).iter().all(|it| it["severity"] == 2), "{:?}", editor.diagnostics(name));
    let place = text.replacen('@', "|", 1).replace('@', "");
    let edit = editor.ask_with("rename", name, &place, json!({"newName": "fresh"})).unwrap();
    assert_eq!(editor.edited(&edit)[name], text.replace("@old", "fresh"));
}

#[track_caller]
fn renames_in_both(text: &str) {
    renames("a.glsl", text);
    renames("a.hlsl", text);
}

#[track_caller]
fn refuses(text: &str, new_name: &str, reason: &str) {
    for name in ["a.glsl", "a.hlsl"] {
        let mut editor = Editor::new(&[(name, &text.replace('|', "")), ("glasswing.toml", "version = 450")]);
        let error = editor.ask_with("rename", name, text, json!({"newName": new_name})).unwrap_err();
        assert!(error["message"].as_str().unwrap().contains(reason), "{name}: {error}");
    }
}

#[test]
fn each_kind_of_name() {
    renames_in_both("int old; void f(int @old) { @old++; { int old; old++; } } int g() { return old; }");
    renames_in_both(
        "int @old(int x); int old(float x) { return 1; } int @old(int x) { return old(1.0); } int g() { return @old(1); }",
    );
    renames_in_both("struct A { int @old; }; struct B { int old; }; int f(A a, B b) { return a.@old + b.old; }");
    renames_in_both("struct @old { int x; }; @old f(@old a) { return a; }");
    renames_in_both("#define @old(x) x\n#ifdef @old\nint f() { return @old(1); }\n#endif");
    renames("a.glsl", "layout(binding = 0) buffer B { int @old; }; void f() { @old = 1; }");
    renames("a.hlsl", "cbuffer C { int @old; } namespace n { int f() { return ::@old + @old; } }");
    renames(
        "a.hlsl",
        "struct B { int @old(); }; int B::@old() { return 1; } struct D : B { int f() { return @old(); } };",
    );
    renames("a.hlsl", "namespace n { enum E { @old }; } using n::@old; int f() { return n::E::@old + @old; }");
    renames("a.hlsl", "float @old(); [patchconstantfunc(\"@old\")] void hull() {}");
}

#[test]
fn through_macros_and_templates() {
    renames_in_both("#define ADD(a) (a + @old)\nint @old; int f() { return ADD(\n@old); }");
    renames("a.hlsl", "template <class T> T f(T @old) { return @old; } float g() { return f(1) + f(1.0); }");
    renames("a.hlsl", "static int @old; template <class T> T unused(T x) { return T(@old) + x.old; }");
    renames(
        "a.hlsl",
        "template <class T> struct @old { T x; }; template <> struct @old<int> {}; @old<float> a; @old<int> b;",
    );
}

#[test]
fn in_groups_that_are_left_out() {
    renames_in_both("void f() {\nint @old;\n#if 0\n@old = s.old;\n#endif\n}\n#if 0\nvoid g() { old; }\n#endif");
    renames_in_both("int @old;\n#if 0\nint f(int old) { return old; }\nint g() { return @old; }\n#endif");
    renames_in_both(
        "struct A { int @old; }; struct B { int old; }; void f(A a, B b) {\n#if 0\na.@old = b.old;\n#endif\n}",
    );
}

#[test]
fn a_skipped_member_or_overload_is_told_by_taking_its_branch() {
    let structs = "struct A { int @old; }; struct B { int old; };\n";
    for (before, after) in [
        ("#if 0", "#endif"),
        ("#if 1\n#else", "#endif"),
        ("#ifdef X\n#elif Y /* why */ > \\\n 1", "#else\n#endif"),
        ("#define X\n#ifndef X\n#if defined(Y) && Z", "#endif\n#endif"),
    ] {
        renames_in_both(&format!("{structs}{before}\nint f(A a, B b) {{ return a.@old + b.old; }}\n{after}"));
    }
    let outer = "struct C { int c;\n#ifdef MORE\nA a; B b;\n#endif\n};\n";
    let user = "void f(C c) {\n#if !defined(MORE)\n#else\nc.a.@old = c.b.old;\n#endif\n}";
    renames_in_both(&format!("{structs}{outer}{user}"));
    renames_in_both("void @old(int x) {} void old(float x) {}\n#if 0\nvoid f() { @old(1); old(1.0); }\n#endif");
}

#[test]
fn a_skipped_member_may_have_a_skipped_namesake() {
    let skipped = "#ifdef X\nstruct B { int old; };\nint f(A a, B b) { return a.@old + b.old; }\n#endif";
    renames_in_both(&format!("struct A {{ int @old; }};\n{skipped}"));
    let either = "struct A {\n#ifndef X\nint @old;\n#else\nfloat @old;\n#endif\n};";
    renames_in_both(&format!("{either}\n#ifdef X\nfloat f(A a) {{ return a.@old; }}\n#endif"));
}

#[test]
fn a_skipped_member_may_look_like_a_swizzle_or_a_built_in_method() {
    let text = "struct A { int sss; int Load(int x) { return x; } };\n#if 0\n\
        float f(A a, Buffer<float> b) { return a.sss + a.Load(0) + b.Load(0); }\n#endif";
    for (place, changed) in [("|sss", "a.fresh + a.Load(0) + b.Load(0)"), ("|Load", "a.sss + a.fresh(0) + b.Load(0)")] {
        let mut editor = Editor::new(&[("a.hlsl", text)]);
        let edit = editor.ask_with("rename", "a.hlsl", place, json!({"newName": "fresh"})).unwrap();
        assert!(editor.edited(&edit)["a.hlsl"].contains(changed), "{edit}");
    }
}

#[test]
fn a_skipped_member_of_an_undeclared_owner_is_unclear() {
    refuses("struct A { int |old; };\n#if 0\nint f() { return elsewhere.old; }\n#endif", "fresh", "it may mean");
}

#[test]
fn a_use_may_mean_another_name_where_the_declaration_is_left_out() {
    let reason = "where `#if` leaves out this `old`";
    refuses("int old; int f() {\n#ifndef SHARED\nint |old = 1;\n#endif\nreturn old; }", "fresh", reason);
    refuses("#ifdef X\nint f() { int old = 1;\n#else\nint g() { int |old = 2;\n#endif\nreturn old; }", "fresh", reason);
    renames_in_both("int f() {\n#ifndef X\nint @old = 1;\n#else\nint @old = 2;\n#endif\nreturn @old; }");
    renames_in_both("int old; void f() {\n#ifndef X\nint @old;\n#endif\n;\n#ifndef X\n@old++;\n#endif\n}");
}

#[test]
fn a_template_among_overloads() {
    let templates = "template <class T> T @old(T a) { return a; } template <class T> T old(T a, T b) { return b; }";
    renames("a.hlsl", &format!("{templates} int f() {{ return @old(1) + old(2, 3); }}"));
}

#[test]
fn in_every_shader_that_includes_the_declaration() {
    let user = "#include \"lib.hlsli\"\nint f() { return old; }";
    let mut editor =
        Editor::new(&[("a.hlsl", user), ("b.hlsl", user), ("c.hlsl", "int old;"), ("lib.hlsli", "int old;")]);
    let edit = editor.ask_with("rename", "a.hlsl", "|old", json!({"newName": "fresh"})).unwrap();
    assert_eq!(Vec::from_iter(editor.edited(&edit).into_keys()), ["a.hlsl", "b.hlsl", "lib.hlsli"]);
    editor.write("b.hlsl", Some(&user.replace("f()", "f(int fresh)")));
    let error = editor.ask_with("rename", "a.hlsl", "|old", json!({"newName": "fresh"})).unwrap_err();
    assert!(error["message"].as_str().unwrap().contains("b.hlsl:2"), "{error}");
}

#[test]
fn what_would_change_the_meaning_is_refused() {
    refuses("int outer; int f() { int |a = 1; return a + outer; }", "outer", "would come to mean something else");
    refuses(
        "float |f(float x) { return x; } float g(float y) { return f(y) + sin(y); }",
        "sin",
        "would come to mean something else",
    );
    refuses("int |a; int b;", "b", "would give an error");
    refuses("int |a;", "if", "would give an error");
    refuses("int |a;", "1x", "not an identifier");
    refuses(
        "#define GET x\nint f(int |x) { return GET; } int g(int x) { return GET; }",
        "y",
        "also means something else",
    );
    refuses("#define GET(n) v_##n\nint |v_a; int f() { return GET(a); }", "y", "pastes");
    refuses("void |main() {}", "other", "entry point");
    refuses("float f() { return |sin(1.0); }", "other", "not a name that the shader declares");
    refuses(
        "struct A { int |size; }; struct B { int size; };\n#if 0\nint f(Unknown a) { return a.size; }\n#endif",
        "y",
        "leaves out",
    );
}

#[test]
fn a_header_that_serves_two_declarations_keeps_its_name() {
    let user = "int old;\n#include \"lib.hlsli\"";
    let mut editor = Editor::new(&[("a.hlsl", user), ("b.hlsl", user), ("lib.hlsli", "int f() { return old; }")]);
    let error = editor.ask_with("rename", "a.hlsl", "|old", json!({"newName": "fresh"})).unwrap_err();
    assert!(error["message"].as_str().unwrap().starts_with("b.hlsl includes"), "{error}");
}
