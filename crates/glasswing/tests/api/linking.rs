use glasswing::*;

use crate::{assembly, shader};

fn program(shaders: &[(&str, &str)]) -> Result<Program, Error> {
    let shaders: Vec<Shader> = shaders.iter().map(|(name, text)| shader(name, text)).collect();
    link(&shaders, &Options::new().auto_map(true))
}

#[test]
fn units_share_types_globals_and_implicit_sizes() {
    let first = "struct Ray { vec3 at; };\nfloat table[];\nbuffer Out { float sum; } result;\nfloat far(Ray ray);
        void main() { table[1] = 2.0; result.sum = far(Ray(vec3(1))); }";
    let second = "struct Ray { vec3 at; };\nfloat table[];\nbuffer Out { float sum; } total;
        float unused() { return 0.0; }\nfloat far(Ray ray) { return length(ray.at) + table[6] + total.sum; }";
    let program = program(&[("a.comp", first), ("b.comp", second)]).unwrap();
    let text = assembly(&program.modules()[0]);
    let count = |part| text.matches(part).count();
    assert_eq!(
        [count("OpTypeStruct"), count("Private\n"), count(" Binding "), count("unused")],
        [2, 1, 1, 0],
        "{text}"
    );
    assert!(text.contains("OpTypeArray %float %uint_7"));
    assert_eq!(program.warnings()[0].code, "W0701");
}

#[test]
fn an_explicit_number_holds_for_its_name_in_every_stage() {
    let vertex = "layout(location = 0) out vec4 fixed_one;\nout vec4 free_one;\nuniform sampler2D a, b;
        void main() { fixed_one = free_one = texture(a, vec2(0)) + texture(b, vec2(0)); }";
    let fragment = "in vec4 free_one, fixed_one;\nlayout(set = 0, binding = 0) uniform sampler2D b;\nout vec4 color;
        void main() { color = texture(b, fixed_one.xy) + free_one; }";
    let program = program(&[("a.vert", vertex), ("a.frag", fragment)]).unwrap();
    let Reflection { entry_points, resources, .. } = program.reflection();
    assert_eq!(entry_points[0].outputs, entry_points[1].inputs);
    assert_eq!((&*entry_points[1].inputs[1].name, entry_points[1].inputs[1].location), ("free_one", 1));
    let places: Vec<_> = resources.iter().map(|it| (&*it.name, it.binding, it.stages.len())).collect();
    assert_eq!(places, [("b", 0, 2), ("a", 1, 1)]);
}

#[test]
fn declarations_that_differ_are_refused() {
    let pairs = [
        ("uniform U { vec4 a; };", "uniform U { vec3 a; };"),
        ("uniform U { mat4 a; };", "uniform U { layout(row_major) mat4 a; };"),
        ("uniform U { vec4 a; };", "uniform V { vec4 a; };"),
        ("uniform U { vec4 a; } u;", "uniform U { vec4 a; };"),
        ("layout(binding = 0) uniform sampler2D s;", "layout(binding = 1) uniform sampler2D s;"),
        ("readonly buffer B { int a; };", "buffer B { int a; };"),
        ("out vec4 v;", "in vec3 v;"),
        ("layout(location = 1) out V { vec4 a; };", "layout(location = 2) in V { vec4 a; };"),
        ("out float v[]; void f() { v[4] = 1.0; }", "in float v[2];"),
    ];
    for (vertex, fragment) in pairs {
        let error = program(&[
            ("a.vert", &format!("{vertex} void main() {{}}")),
            ("a.frag", &format!("{fragment} void main() {{}}")),
        ])
        .unwrap_err();
        let first = &error.diagnostics()[0];
        assert_eq!(
            (first.code, &*first.location.as_ref().unwrap().file, &*first.labels[0].location.file),
            ("E0709", "a.frag", "a.vert")
        );
    }
}

#[test]
fn a_long_chain_of_calls_needs_no_stack() {
    let functions: String = (1..20_000).map(|index| format!("void f{index}() {{ f{}(); }}\n", index - 1)).collect();
    let shader = shader("a.comp", &format!("void f0() {{}}\n{functions}void main() {{ f19999(); }}"));
    assert_eq!(check(&[shader], &Options::new().target(Target::Source)), Ok(Vec::new()));
}

#[test]
fn loose_uniforms_that_differ_are_shown_where_they_stand() {
    let vertex = shader("a.vert", "uniform float gain;\nuniform vec2 shift;\nvoid main() {}");
    let fragment = shader("a.frag", "uniform int count;\nuniform bool on;\nuniform vec4 shift;\nvoid main() {}");
    let error = link(&[vertex, fragment], &Options::new().auto_map(true).relaxed_vulkan(true)).unwrap_err();
    let first = &error.diagnostics()[0];
    assert_eq!(first.location.as_ref().unwrap().to_string(), "a.frag:4:14");
    assert_eq!(first.labels[0].location.to_string(), "a.vert:3:14");
}

#[test]
fn splitting_samplers_out_of_structures_has_limits() {
    let long = "n".repeat(600);
    let calls = format!(
        "struct S {{ sampler2D t[60]; }}; uniform S s[400]; void f(S s[400]) {{}} void g() {{ {} }}",
        "f(s);".repeat(400)
    );
    for (globals, expected) in [
        ("struct S { sampler2D t[300]; }; uniform S s[300]; void g() {}".to_owned(), "limit of 65536 samplers"),
        (format!("struct S {{ sampler2D {long}; }}; uniform S {long}; void g() {{}}"), "limit of 1024 bytes"),
        (calls, "limit of 8388608 operations"),
    ] {
        let shader = Shader::new("test", format!("#version 450\n{globals} void main() {{ g(); }}"), Stage::Fragment);
        let error = link(&[shader], &Options::new().auto_map(true).relaxed_vulkan(true)).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn the_errors_of_a_link_have_a_limit() {
    let inputs: String = (0..7000).map(|index| format!("in float v{index};\n")).collect();
    let error = program(&[("a.frag", &format!("{inputs} void main() {{}}"))]).unwrap_err();
    let errors: Vec<_> = error.diagnostics().iter().filter(|it| it.is_error()).collect();
    assert_eq!((errors.len(), errors[2000].message.as_str()), (2001, "stopped at the limit of 2000 errors"));
}
