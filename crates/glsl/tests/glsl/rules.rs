//! Each rule of the language, as a shader that keeps it and one that breaks it.

use glasswing::Stage::{self, *};
use glasswing::{Shader, Target};
use glasswing_spirv::{IdStyle, assembly};

use crate::{diagnose, disassemble, options, shader};

/// Each case has a part in `«GOOD¦BAD»`: the stage, the code that the bad one gives, and the shader.
const RULES: &[(Stage, &str, &str)] = &[
    // Keywords come with versions and extensions.
    (Vertex, "E0301", "#version «330¦400»\nfloat patch;"),
    (Vertex, "E0201", "#version «320¦310» es\nlayout(binding = 0) uniform highp samplerBuffer texels;"),
    (Vertex, "E0201", "#extension GL_ARB_gpu_shader_int64 : «enable¦disable»\nint64_t wide;"),
    (Vertex, "E0201", "#version «420¦410»\nlayout(location = 0) out «¦»smooth float x;"),
    (Fragment, "E0202", "«layout(location = 0) in¦shared» float x;"),
    // Conversions and overloads.
    (Compute, "E0404", "#extension GL_KHR_cooperative_matrix : require\ncoopmat<int, 3, 8, 8, 0> m; | m = m «*¦>>» 2;"),
    (Vertex, "E0403", "#version «450¦310 es» | float f = 1;"),
    (Vertex, "E0403", "| «uint u = 1¦int i = 1u»;"),
    (
        Vertex,
        "E0408",
        "#version «400¦330»\n#extension GL_ARB_gpu_shader_fp64 : disable\nvoid f(float a, int b) {} void f(float a, float b) {} | f(1, 1);",
    ),
    (Vertex, "E0407", "void f(out «int¦float» x) {} | «float¦int» y; f(y);"),
    (Vertex, "E0404", "| mat2x3(1) * «vec2¦vec3»(1);"),
    (Vertex, "E0405", "| vec2 v; v.«yx¦xx» = v;"),
    (Vertex, "E0405", "void f(inout int i) {} | «¦const» int k = 1; f(k);"),
    (Vertex, "E0413", "| vec4(1).«rgb¦rgz»;"),
    (Vertex, "E0410", "| mat2(«mat3(1)¦mat3(1), 1»);"),
    (Vertex, "E0517", "«float¦sampler2D» f();"),
    (Vertex, "E0513", "layout(binding = 0, std430) buffer B { layout(offset = «4¦2») float x; };"),
    // Scopes.
    (Vertex, "E0501", "| for (int i = 0; i < 2; i++) { «{ int i; }¦int i;» }"),
    (Vertex, "E0501", "#version «450¦310 es»\nfloat sin(int i) { return 0.0; }"),
    (Vertex, "E0401", "| { int i; «i++; }¦} i++;»"),
    // Arrays.
    (Vertex, "E0508", "#version «450¦310 es»\nfloat a[];"),
    (Vertex, "E0411", "float a[«2¦»]; | a[gl_VertexIndex] = 1.0;"),
    (Vertex, "E0502", "float a[]; void f() { a[3] = 1.0; } float a[«4¦3»];"),
    (Vertex, "E0404", "«const¦layout(constant_id = 0) const» int N = 2; float a[N], b[N]; | a = b;"),
    (Vertex, "E0509", "struct S { int a; vec2 b; }; S s = { 1, { 2, 3«¦, 4» } };"),
    (
        Geometry,
        "E0508",
        "layout(triangles) in; layout(points, max_vertices = 1) out; layout(location = 0) in float x[«3¦2»];",
    ),
    (TessControl, "E0405", "layout(vertices = 3) out; | gl_out[«gl_InvocationID¦0»].gl_Position = vec4(0);"),
    (TessControl, "E0415", "layout(vertices = 3) out; | «¦if (gl_InvocationID == 0)» barrier();"),
    // Interfaces and layouts.
    (Fragment, "E0515", "layout(location = 0) in vec2 a; layout(location = 0, component = «2¦1») in vec2 b;"),
    (Fragment, "E0515", "layout(location = 0) flat in dvec3 a; layout(location = «2¦1») flat in double b;"),
    (Vertex, "E0514", "out B { layout(location = 0) float a; «layout(location = 1)¦» float b; };"),
    (Vertex, "E0510", "layout(location = 0) out «int¦bool» flag;"),
    (Vertex, "E0413", "out gl_PerVertex { vec4 gl_Position; «float gl_PointSize;¦» }; | gl_PointSize = 1.0;"),
    (
        Vertex,
        "E0201",
        "«#extension GL_EXT_scalar_block_layout : require¦»\nlayout(binding = 0, std430) uniform U { int i; };",
    ),
    (Vertex, "E0515", "layout(constant_id = 1) const int A = 0; layout(constant_id = «2¦1») const int B = 0;"),
    (Compute, "E0406", "«layout(local_size_x = 8) in;¦» | uint n = gl_WorkGroupSize.x;"),
    (Compute, "E0513", "layout(local_size_z = «64¦65») in;"),
    (
        Compute,
        "E0601",
        "#extension GL_ARM_tensors : require\nlayout(binding = 0) uniform tensorARM<int, 1> t; | int i; tensorReadARM(t, uint[](0), i, «1¦9»);",
    ),
    // The storage extensions allow loads, stores and conversions, but no arithmetic.
    (
        Compute,
        "E0201",
        "#extension GL_EXT_shader_16bit_storage : require\nlayout(binding = 0) buffer B { float16_t h; }; | h = «float16_t(float(h) * 2.0)¦h + h»;",
    ),
    (
        Compute,
        "E0201",
        "#extension GL_EXT_buffer_reference«2¦» : require\nlayout(buffer_reference) buffer R { int i; }; | R r; r[1].i = 0;",
    ),
    (
        Compute,
        "E0508",
        "#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer R { int a[«2¦»]; }; | R r; r.a.length();",
    ),
];

fn pick(case: &str, is_bad: bool) -> String {
    let mut parts = case.split('«');
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |text, part| {
        let (choice, rest) = part.split_once('»').unwrap();
        text + choice.split('¦').nth(is_bad.into()).unwrap() + rest
    })
}

#[test]
fn each_rule_accepts_the_good_and_refuses_the_bad() {
    let mut wrong = Vec::new();
    for &(stage, code, case) in RULES {
        for (is_bad, expected) in [(false, &[][..]), (true, &[code])] {
            let text = shader(&pick(case, is_bad));
            let found = diagnose(stage, &text, &options());
            if !found.iter().map(|diagnostic| &diagnostic.code).eq(expected) {
                wrong.push(format!(
                    "{text}expected {expected:?}, found {:?}",
                    found.iter().map(|it| it.code).collect::<Vec<_>>()
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn a_global_without_storage_is_shared_by_all_functions() {
    let text = disassemble(Vertex, &shader("precise float total; void add() { total += 1.0; } | add(); total *= 2.0;"));
    assert!(text.contains("%total = OpVariable %_ptr_Private_float Private"), "{text}");
}

#[test]
fn align_moves_a_member_under_the_default_packing() {
    let text =
        disassemble(Vertex, &shader("layout(binding = 0) uniform U { float a; layout(align = 64) float b; }; | b;"));
    assert!(text.contains("OpMemberDecorate %U 1 Offset 64"), "{text}");
}

#[test]
fn references_move_by_whole_aligned_blocks() {
    let globals = "#extension GL_EXT_buffer_reference2 : require
        layout(buffer_reference, buffer_reference_align = 8) buffer R { vec3 v; };";
    let text = disassemble(Compute, &shader(&format!("{globals} | R r; (r + 3).v = vec3(0);")));
    assert!(text.contains("OpConstant %ulong 48"), "{text}");
}

#[test]
fn a_heap_joins_the_interface_only_from_spirv_1_4_on() {
    let text = shader(
        "#extension GL_EXT_descriptor_heap : require\nlayout(descriptor_heap) buffer B { int i; } b[]; | b[1].i = 0;",
    );
    for (target, interface) in [(Target::Vulkan1_1, "\"main\"\n"), (Target::Vulkan1_2, "\"main\" %resource_heap\n")] {
        let module = glasswing::compile(&Shader::new("test", &*text, Compute), &options().target(target)).unwrap();
        assert!(assembly(module.words(), IdStyle::Named).unwrap().contains(&format!("%main {interface}")));
    }
}
