//! The rendered form of each code that the driver, the preprocessor, the gates and the linker have.

use glasswing::*;

use crate::shader;

/// Each code with shaders that earn it. `@name` starts another file; the first is `a.comp` unless it says otherwise.
const VULKAN: &[(&str, &str)] = &[
    ("E0101", "int a\u{a0}= 1;"),
    ("E0102", "int a = 09;"),
    ("E0103", "/* never ends"),
    ("E0104", "#defin A 1"),
    ("E0105", "#error no shadows yet"),
    ("E0106", "#version 451"),
    ("E0107", "int a;\n#version 450"),
    ("E0108", "#extension GL_EXT_debug_print : require"),
    ("E0109", "#extension all : require"),
    ("E0110", "#define F(a, a) a"),
    ("E0111", "#define GL_MINE 1"),
    ("E0112", "#define A 1\n#define A 2"),
    ("E0113", "#define F(a, b) a\nint x = F(1);"),
    ("E0114", "#define JOIN(a, b) a ## b\nint x = JOIN(1, +) 2;"),
    ("E0115", "#if 1 / 0\n#endif"),
    ("E0116", "#if 1"),
    ("E0117", "#include \"absent.glsl\""),
    ("E0118", "int LONG;"),
    ("E0119", "#include \"self.glsl\""),
    ("E0120", "#extension GL_EXT_debug_printf : require\nvoid main() { debugPrintfEXT(\"\\q\"); }"),
    ("W0101", "#extension GL_ACME_gears : enable"),
    ("W0102", "#define A__B 1"),
    ("W0103", "// C:\\shaders\\\nint a;"),
    ("W0104", "@a.comp.hlsl\n#warning slow path"),
    ("W0105", "#version 450 compatibility"),
    ("W0106", "#if 0\n##else\n#endif"),
    ("E0201", "float16_t a;"),
    ("E0202", "void main() { discard; }"),
    ("E0203", "uniform float gain;"),
    ("E0204", "@a.vert\nattribute vec4 at;"),
    ("W0201", "#extension GL_GOOGLE_include_directive : warn\n#include \"absent.glsl\""),
    ("E0701", "void start() {}"),
    ("E0702", "void f();\nvoid main() { f(); }"),
    ("E0703", "void g();\nvoid f() { g(); }\nvoid g() { f(); }\nvoid main() { f(); }"),
    ("E0704", "@a.tesc\nvoid main() {}"),
    ("E0705", "@a.vert\nlayout(xfb_buffer = 0, xfb_offset = 0, xfb_stride = 8) out vec4 a;\nvoid main() {}"),
    (
        "E0706",
        "layout(push_constant) uniform A { int a; };\nvoid main() {}@b.comp\nlayout(push_constant) uniform B { int b; };",
    ),
    ("E0707", "@a.frag\n#version 310 es\nout highp vec4 a, b;\nvoid main() {}"),
    ("E0708", "void main() {}@b.comp\nvoid main() {}"),
    ("E0709", "@a.vert\nout vec4 uv;\nvoid main() {}@a.frag\nin vec2 uv;\nvoid main() {}"),
    ("E0710", "layout(local_size_x = 2) in;\nvoid main() {}@b.comp\nlayout(local_size_x = 4) in;"),
    ("E0711", "@a.vert\nvoid main() {}@a.frag\n#version 310 es\nvoid main() {}"),
    ("E0712", "@a.vert\nvoid main() {}@a.frag\nin float depth;\nvoid main() { gl_FragDepth = depth; }"),
    ("E0713", "@a.vert\nout vec4 a[5000], b;\nvoid main() {}"),
    ("W0701", "buffer B { int a; } one;\nvoid main() {}@b.comp\nbuffer B { int a; } other;"),
    (
        "W0703",
        "@a.comp.hlsl\nBuffer<int> a : register(t0);\nRWBuffer<int> b : register(u0);\nvoid main() { b[0] = a[0]; }",
    ),
];

const RELAXED: &[(&str, &str)] = &[
    ("E0714", "struct S { sampler2D maps[2]; int i; };\nuniform S s;\nvoid main() { texture(s.maps[s.i], vec2(0)); }"),
    ("W0702", "uniform float gain = 2.0;\nvoid main() {}"),
];

fn diagnose(text: &str, options: &Options) -> Vec<Diagnostic> {
    let text = if text.starts_with('@') { text.to_owned() } else { format!("@a.comp\n{text}") };
    let text = text.replace("LONG", &"long".repeat(300));
    let shaders: Vec<Shader> =
        text.split('@').filter_map(|file| file.split_once('\n')).map(|(name, text)| shader(name, text)).collect();
    let mut includer = |request: &IncludeRequest<'_>| match request.name {
        "self.glsl" => Ok(Included::new("self.glsl", "#include \"self.glsl\"\n")),
        _ => Err("there is no such file".to_owned()),
    };
    check_with(&shaders, options, &mut includer).unwrap_or_else(|error| error.diagnostics().to_vec())
}

#[test]
fn each_code_has_its_rendered_form() {
    let options = Options::new().auto_map(true);
    let mut all: Vec<Diagnostic> = Vec::new();
    let errors = [
        compile(&shader("a.comp", "void main() {}"), &options.clone().target(Target::Source)).unwrap_err(),
        Shader::from_file("notes.txt").unwrap_err(),
    ];
    all.extend(errors.iter().map(|error| error.diagnostics()[0].clone()));
    for (cases, options) in [(VULKAN, options.clone()), (RELAXED, options.relaxed_vulkan(true))] {
        for (code, text) in cases {
            let found = diagnose(text, &options);
            all.push(
                found.iter().find(|it| it.code == *code).unwrap_or_else(|| panic!("no {code} in {found:#?}")).clone(),
            );
        }
    }
    insta::assert_snapshot!(all.iter().map(|diagnostic| diagnostic.render(false)).collect::<Vec<_>>().join("\n"));
    let tables = [glasswing_preprocess::code::ALL, glasswing_lang::code::ALL, glasswing_link::code::ALL];

    // Only the compatible ways in force a version.
    for code in tables.concat().into_iter().filter(|code| code.id != glasswing_preprocess::code::FORCED_VERSION.id) {
        assert!(all.iter().any(|diagnostic| diagnostic.code == code.id), "no case earns {}", code.id);
    }
}

#[test]
fn an_unreadable_file_is_named() {
    let error = Shader::from_file("absent.frag").unwrap_err();
    assert!(error.to_string().starts_with("error[E0004]: cannot read `absent.frag`: "), "{error}");
}

#[test]
fn any_line_can_be_shown() {
    let padding = "float é".repeat(100_000);
    for text in
        [format!("/* {padding} */ int a = b; /* {padding} */"), "int a;\rint a;\r".to_owned(), "int a =".to_owned()]
    {
        let rendered = diagnose(&text, &Options::new())[0].render(false);
        assert!(rendered.contains('^') && rendered.len() < 1000, "{rendered}");
    }
}

#[test]
fn a_carriage_return_alone_ends_a_shown_line() {
    let shown = |line_end: &str| diagnose(&["int a;", "int a;", ""].join(line_end), &Options::new())[0].render(false);
    assert_eq!(shown("\r"), shown("\n"));
}
