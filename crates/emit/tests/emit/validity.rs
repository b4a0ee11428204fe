//! GLSL that glslang turns into an invalid module gives a valid one here, or an error at its line.

use glasswing::Stage::{self, ClosestHit, Compute, Fragment, Mesh, Vertex};
use glasswing::{Options, Shader, Target};

use crate::{Listing, source};

const MESH: &str = "layout(points, max_vertices = 1, max_primitives = 1) out;";
const SCOPES: &str = "KHR_memory_scope_semantics";
const CONVERSION: &str = "KHR_cooperative_matrix KHR_memory_scope_semantics QCOM_cooperative_matrix_conversion";
const MATRICES: &str = "KHR_cooperative_matrix KHR_memory_scope_semantics";

/// The stage, the extensions, the globals, the statements, and a part of the message.
#[rustfmt::skip]
const REFUSED: [(Stage, &str, &str, &str, &str); 32] = [
    (Fragment, "", "layout(pixel_center_integer) in vec4 gl_FragCoord;", "vec4 p = gl_FragCoord;", "pixel_center_integer"),
    (Fragment, "", "buffer B { vec4 a; layout(offset = 8) float b; };", "", "inside another member"),
    (Fragment, "EXT_buffer_reference", "layout(buffer_reference) buffer N; layout(buffer_reference) buffer N { N next; layout(offset = 4) int n; }; uniform U { N n; };", "", "inside another member"),
    (Compute, "EXT_descriptor_heap EXT_structured_descriptor_heap", "resourceheap H { texture2D all[]; uint n; } h;", "uint n = h.n;", "only the last member"),
    (Vertex, "", "layout(location = 0) in dvec4 a; layout(location = 1) in vec4 b;", "", "location 1 is already taken"),
    (Fragment, "", "layout(location = 0) in B { float a[]; }; layout(location = 2) in float b;", "a[2];", "location 2 is already taken"),
    (Fragment, "", "in B { layout(location = 0) float a[]; layout(location = 2) float b; };", "a[2];", "location 2 is already taken"),
    (Compute, "EXT_descriptor_heap EXT_structured_descriptor_heap", "layout(buffer_type) buffer T { uint n; }; buffer B { T t; };", "", "only a heap"),
    (Compute, "EXT_null_initializer EXT_buffer_reference", "layout(buffer_reference) buffer N { int n; }; struct S { N p; };", "S s = {}; s.p.n = 1;", "cannot initialize"),
    (Compute, "EXT_null_initializer NV_cooperative_matrix2", "shared tensorLayoutNV<2> t = {};", "", "cannot initialize"),
    (Compute, MATRICES, "buffer B { uint w[]; };", "coopmat<float, 3, 16, 16, 0> m; coopMatLoad(m, w, 0, 3, gl_CooperativeMatrixLayoutRowBlockedInterleavedARM);", "1, 2 or 4"),
    (ClosestHit, "EXT_ray_tracing", "out vec4 color;", "color = vec4(1);", "has no outputs"),
    (ClosestHit, "EXT_ray_tracing", "rayPayloadInEXT float a; rayPayloadInEXT float b;", "", "only one"),
    (Compute, SCOPES, "shared int n;", "atomicAdd(n, 1, 16, 0, 0);", "no scope numbered 16"),
    (Compute, SCOPES, "", "controlBarrier(gl_ScopeDevice, gl_ScopeDevice, 0, 0);", "a barrier waits for"),
    (Compute, SCOPES, "shared int n; layout(constant_id = 0) const int s = 0;", "atomicAdd(n, 1, gl_ScopeDevice, s, 0);", "not a specialization constant"),
    (Compute, MATRICES, "", "coopmat<int, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> m; m = ~m;", "no bitwise"),
    (Compute, MATRICES, "buffer B { uint w[]; };", "coopmat<float, 3, 8, 8, 0> m; coopMatLoad(m, w, 0, 4, gl_CooperativeMatrixLayoutRowBlockedInterleavedARM);", "interleaved blocks"),
    (Compute, "NV_cooperative_matrix KHR_memory_scope_semantics", "", "fcoopmatNV<32, 7, 8, 8> m; m = m + m;", "gl_ScopeSubgroup"),
    (Compute, CONVERSION, "", "int a[8]; coopmat<float, 3, 64, 8, gl_MatrixUseA> m; vectorToCoopmatQCOM(a, m);", "or `uint`"),
    (Compute, CONVERSION, "", "float a[4]; coopmat<float, 3, 4, 64, gl_MatrixUseB> m; coopmatToVectorQCOM(m, a);", "32 bytes"),
    (Compute, CONVERSION, "", "uint a[8]; coopmat<int, 3, 64, 8, gl_MatrixUseA> m; vectorToCoopmatQCOM(a, m);", "8-bit integers"),
    (Compute, CONVERSION, "", "uint a[7]; coopmat<float, 3, 64, 8, gl_MatrixUseA> m; vectorToCoopmatQCOM(a, m);", "the size of a row"),
    (Compute, MATRICES, "", "coopmat<float, gl_ScopeSubgroup, 8, 8, 3> m; m = m + m;", "gl_MatrixUse"),
    (Compute, "NV_cooperative_matrix KHR_memory_scope_semantics", "", "fcoopmatNV<32, 3, 16, 8> m; m = coopMatMulAddNV(m, m, m);", "M by K"),
    (Compute, "NV_cooperative_vector", "buffer B { float w[]; };", "coopvecNV<float, 4> v; coopVecMatMulNV(v, v, 0, w, 0, 0, 5, 4, 0, false, 0);", "M components"),
    (Compute, MATRICES, "", "coopmat<float, gl_ScopeDevice, 8, 8, gl_MatrixUseA> m; m = m + m;", "gl_ScopeSubgroup"),
    (Compute, "NV_cooperative_vector", "buffer B { coopvecNV<float, 4> v; };", "", "cooperative vectors in memory"),
    (Compute, "NV_cooperative_matrix2", "", "tensorLayoutNV<2> t = createTensorLayoutNV(2); t = setTensorLayoutStrideNV(t, 1);", "for each dimension"),
    (Mesh, "EXT_mesh_shader", MESH, "gl_PrimitivePointIndicesEXT[0] += 1;", "but not read"),
    (Mesh, "EXT_mesh_shader", MESH, "SetMeshOutputsEXT(2, 1);", "has room for"),
    (Mesh, "EXT_mesh_shader", "layout(points, max_vertices = 1, max_primitives = 0) out;", "", "at least one"),
];

#[test]
fn what_vulkan_forbids_is_refused_at_a_line() {
    let options = Options::new().target(Target::Vulkan1_3).auto_map(true);
    for (stage, extensions, globals, body, expected) in REFUSED {
        let shader = Shader::new("test", source(extensions, globals, body), stage);
        let error = glasswing::compile(&shader, &options).expect_err(expected);
        let found = error.diagnostics().iter().find(|it| it.code == "E0803").unwrap_or_else(|| panic!("{error}"));
        assert!(found.message.contains(expected) && found.location.is_some(), "{error}");
    }
}

#[test]
fn a_target_that_is_too_old_is_named() {
    let text = source("KHR_memory_scope_semantics", "shared int n;", "atomicAdd(n, 1, gl_ScopeQueueFamily, 0, 0);");
    let error = glasswing::compile(&Shader::new("test", text, Compute), &Options::new()).unwrap_err();
    let found = &error.diagnostics()[0];
    assert!(found.message.contains("needs SPIR-V 1.3") && found.render(false).contains("`vulkan1.1`"), "{error}");
    assert_eq!(found.location.as_ref().map(|place| place.line), Some(5));
}

fn listing(stage: Stage, extensions: &str, globals: &str, body: &str) -> Listing {
    Listing::new(stage, &source(extensions, globals, body), Target::Vulkan1_3, Options::new())
}

#[test]
fn qualifiers_that_mean_nothing_leave_no_decoration() {
    for (globals, body, decoration) in [
        ("layout(set = 1) int count;", "", "DescriptorSet"),
        ("layout(location = 3) uniform sampler2D picture;", "", "Location"),
        ("centroid uniform sampler2D picture;", "", "Centroid"),
        ("layout(push_constant) writeonly uniform P { float f; };", "", "NonReadable"),
        ("float f(const volatile float x) { return x; }", "f(1);", "Volatile"),
        ("float f(readonly float x) { return x; }", "f(1);", "NonWritable"),
    ] {
        listing(Fragment, "", globals, body).lacks(decoration);
    }
    listing(ClosestHit, "EXT_ray_tracing", "flat rayPayloadInEXT float shade;", "shade = 1;").lacks("Flat");
}

#[test]
fn a_module_declares_what_its_code_needs() {
    listing(Fragment, "", "out float shade;", "shade = gl_FragDepth;").has("DepthReplacing");
    let body = "rayQueryEXT query; rayQueryInitializeEXT(query, scene, 1024, 0, vec3(0), 0, vec3(1), 1);";
    listing(Compute, "EXT_ray_query", "uniform accelerationStructureEXT scene;", body).has("OpacityMicromap");
}

#[test]
fn a_built_in_with_two_names_is_one_variable() {
    let module =
        listing(Vertex, "ARB_shader_draw_parameters", "out int sum;", "sum = gl_BaseVertex + gl_BaseVertexARB;");
    assert_eq!(module.count("BuiltIn BaseVertex"), 1);
}

#[test]
fn a_cooperative_matrix_is_incremented_by_a_matrix() {
    let body = "coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> m; m++;";
    listing(Compute, MATRICES, "", body).has("OpConstantComposite");
}

#[test]
fn a_misaligned_offset_is_rounded_up_under_the_default_packing() {
    let globals = "uniform U { float gain; layout(offset = 4) vec4 tint; float last; };";
    listing(Fragment, "", globals, "gain;").has("%U 1 Offset 16").has("%U 2 Offset 32");
    let globals =
        "layout(buffer_reference) buffer N; layout(buffer_reference) buffer N { layout(offset = 4) N next; };";
    listing(Fragment, "EXT_buffer_reference", globals, "N node; node = node.next;").has("%N 0 Offset 8");
}

#[test]
fn a_string_ends_at_a_null_character() {
    listing(Fragment, "EXT_debug_printf", "", r#"debugPrintfEXT("one\0 and more");"#).has(r#"OpString "one""#);
}

#[test]
fn a_comparison_that_spirv_lacks_is_an_error() {
    for ty in ["tensorLayoutNV<2>", "tensorViewNV<2>", "tensorViewNV<2>[2]", "spirv_type(id = 26)", "bfloat16_t[2]"] {
        let text =
            source("NV_cooperative_matrix2 EXT_spirv_intrinsics EXT_bfloat16", "", &format!("{ty} a, b; a == b;"));
        let error = glasswing::compile(&Shader::new("test", text, Compute), &Options::new().target(Target::Vulkan1_3))
            .unwrap_err();
        assert!(error.to_string().contains("comparing values of this type"), "{error}");
    }
}

#[test]
fn a_cooperative_matrix_is_chosen_by_a_branch() {
    let body = "coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> a, b; a = first ? a : b;";
    listing(Compute, MATRICES, "bool first;", body).has("OpBranchConditional").lacks("OpSelect ");
}

#[test]
fn a_null_initializer_acts_in_each_turn_of_a_loop() {
    let body = "for (int i = 0; i < 3; i++) { int count = {}; sum += count; }";
    assert_eq!(listing(Compute, "EXT_null_initializer", "buffer B { int sum; };", body).count("OpStore %count"), 1);
    listing(Compute, "EXT_null_initializer", "buffer B { int sum; };", "int count = {}; sum = count;")
        .lacks("OpStore %count");
}

#[test]
fn a_constructor_counts_a_computed_size_by_its_default() {
    let globals = "layout(constant_id = 0) const int n = 2; const int m = n + 1; vector<float, m> v;";
    for (body, expected) in [("vector<float, m>(1, 2);", "give 2"), ("vector<float, n>(1, 2, 3);", "left over")] {
        let shader = Shader::new("test", source("EXT_long_vector", globals, body), Compute);
        let error = glasswing::compile(&shader, &Options::new().target(Target::Vulkan1_3)).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    listing(Compute, "EXT_long_vector", "layout(constant_id = 0) const int n = 0;", "vector<float, n>(1);")
        .has("Replicate");
    listing(Compute, "EXT_long_vector", globals, "v = vector<float, m>(1, 2, 3);").has("%float_3").lacks("Replicate");
    for (body, components) in [("vec2(v);", 2), ("vec4(v, 1);", 3), ("mat2(v, v);", 4)] {
        assert_eq!(
            listing(Compute, "EXT_long_vector", globals, body).count("OpCompositeExtract"),
            components,
            "{body}"
        );
    }
}

#[test]
fn a_microscaling_float_becomes_an_integer_through_float() {
    listing(Compute, "EXT_float_e2m3", "floate2m3_t small;", "int n = int(small);")
        .has("OpFConvert %float")
        .has("OpConvertFToS");
}
