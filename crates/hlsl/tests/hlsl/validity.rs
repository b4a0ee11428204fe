//! A shader gives a valid module, or an error at its line.

use glasswing::Stage::{self, AnyHit, ClosestHit, Compute, Fragment, Geometry, Mesh, Vertex};

use crate::compile;

const MESH: &str = "[outputtopology(\"point\")] [numthreads(1, 1, 1)] void main(out indices uint faces[1],";

/// The second line of each is at fault.
#[rustfmt::skip]
const REFUSED: [(Stage, &str, &str, &str); 22] = [
    (Compute, "", "[numthreads(8, 0, 1)] void main() {}", "at least one thread"),
    (Compute, "groupshared uint2 n;", "void main() { InterlockedAdd(n, 1); }", "InterlockedAdd"),
    (Compute, "", "float main() : SV_Target { return 1; }", "a compute shader has no outputs"),
    (Fragment, "", "groupshared float g; float main() : SV_Target { return g; }", "that a work group shares"),
    (Fragment, "float main([[vk::location(1)]] float2x2 a : A,", "[[vk::location(2)]] float b : B) : SV_Target { return b; }", "location 2 is already taken"),
    (Fragment, "cbuffer C { float4 a;", "[[vk::offset(8)]] float b; }; float main() : SV_Target { return b; }", "inside another member"),
    (Fragment, "cbuffer C {", "[[vk::offset(2)]] float b; }; float main() : SV_Target { return b; }", "a multiple of 4"),
    (Fragment, "cbuffer C {", "int2x2 m; }; float main() : SV_Target { return m[1][1]; }", "a matrix of integers"),
    (Fragment, "struct S { float a[]; };", "StructuredBuffer<S> b; float main() : SV_Target { return b[0].a[1]; }", "without a size"),
    (Fragment, "struct S { ByteAddressBuffer b; };", "ConstantBuffer<S> c; void main() {}", "holds only numbers"),
    (Fragment, "Texture2D t; SamplerState s;", "float4 main(int2 i : I) : SV_Target { return t.Sample(s, 0, i); }", "must be a constant"),
    (Fragment, "Texture2D t; SamplerState s;", "float4 main(int2 i : I) : SV_Target { return t.Gather(s, 0, i, i, i, i); }", "must be a constant"),
    (Fragment, "", "[[vk::image_format(\"r32ui\")]] RWTexture2D<float> t; void main() { t[0.xx] = 1; }", "not a format for texels"),
    (Fragment, "", "[[vk::input_attachment_index(0)]] Texture2D t; float4 main() : SV_Target { return t[0.xx]; }", "input attachments"),
    (Fragment, "", "float2 main() : SV_Depth { return 0; }", "must be a `float`"),
    (Vertex, "", "float3 main() : SV_Position { return 0; }", "must be a `float4`"),
    (Vertex, "void main(out float4 a : SV_Position,", "out float4 b : SV_Position) { a = b = 0; }", "already an output"),
    (Vertex, "", "float4 main(float4 a : A) : SV_Position { return ddx(a); }", "has no derivatives"),
    (Geometry, "", "struct V { uint view : SV_ViewID; }; [maxvertexcount(1)] void main(point V v[1]) {}", "a part of each vertex"),
    (Mesh, MESH, "out vertices uint layers[1] : SV_RenderTargetArrayIndex) {}", "a part of each vertex"),
    (Mesh, MESH, "out vertices float4 v[1] : SV_Position) { SetMeshOutputCounts(2, 1); }", "has room for"),
    (ClosestHit, "struct R { float x; }; [[vk::shader_record_ext]] ConstantBuffer<R> r;", "void main() { r.x = 1; }", "cannot be written"),
];

#[test]
fn what_has_no_valid_module_is_refused_at_its_line() {
    for (stage, first, second, expected) in REFUSED {
        let error = compile(stage, &format!("{first}\n{second}")).expect_err(second);
        let found = error.diagnostics().iter().find(|it| it.code.starts_with('E')).unwrap();
        assert!(found.message.contains(expected), "{second}: {error}");
        assert_eq!(found.location.as_ref().map(|place| place.line), Some(2), "{second}: {error}");
    }
}

/// What the module must have, and what it must lack.
#[rustfmt::skip]
const MENDED: [(Stage, &str, &str, &str); 8] = [
    (Vertex, "int4 main(int4 a : A) : SV_Position { return a; }", "OpConvertSToF", "Output %v4int"),
    (Vertex, "void main([[vk::index(1)]] float a : A, out float b : B) { b = a; }", "Location", "Index"),
    (Fragment, "float main([[vk::builtin(\"DeviceIndex\")]] float d : D) : SV_Target { return d; }", "Flat", "Input %float"),
    (Fragment, "float main(bool on[2] : ON) : SV_Target { return on[1]; }", "Input %_arr_uint", "_arr_bool"),
    (Fragment, "float main(uint s : S) : SV_Target { return CheckAccessFullyMapped(s); }", "SparseResidency", "OpImageSparseSample"),
    (Fragment, "volatile Texture2D t; float4 main() : SV_Target { return t[0.xx]; }", "OpImageFetch", "VolatileTexel"),
    (Vertex, "Texture2D t; SamplerState s; float4 main(float l : L) : X { return t.Sample(s, 0, 0, l); }", "FMax", "MinLod"),
    (Compute, "RWStructuredBuffer<int> b; void main() { int i = -1; b[i] = 0; }", "OpStore", "%int_n1"),
];

#[test]
fn what_has_a_valid_module_gets_it() {
    for (stage, text, present, absent) in MENDED {
        let assembly = compile(stage, text).unwrap_or_else(|error| panic!("{error}"));
        assert!(assembly.contains(present) && !assembly.contains(absent), "{text}\n{assembly}");
    }
}

#[test]
fn debug_information_keeps_no_structure_of_resources() {
    let text =
        "struct Layer { Texture2D t; float gain; }; float main(Layer layers[2]) : SV_Target { return layers[1].gain; }";
    let options = crate::options().debug_info(glasswing::DebugInfo::Full);
    let module = glasswing::compile(&glasswing::Shader::new("test.hlsl", text, Fragment), &options).unwrap();
    let assembly = glasswing_spirv::assembly(module.words(), glasswing_spirv::IdStyle::Named).unwrap();
    assert!(assembly.contains("DebugLocalVariable") && !assembly.contains("%Layer = OpTypeStruct"), "{assembly}");
}

#[test]
fn an_unrolled_loop_gives_constant_offsets() {
    let text = "Texture2D t; SamplerState s; float4 main(float2 uv : UV) : SV_Target {
        float4 sum = 0; [unroll] for (int i = 1; i < 4; i++) sum += t.Sample(s, uv, int2(i, 0)); return sum; }";
    assert_eq!(compile(Fragment, text).unwrap().matches("ConstOffset").count(), 3);
}

#[test]
fn a_function_writes_the_payload_before_it_ends_the_hit() {
    let text = "struct Tally { int hits; void count() { hits = 7; if (RayTCurrent() > 2) IgnoreHit(); } };
        struct Payload { float alpha; Tally tally; };
        void stop() { if (RayTCurrent() > 1) IgnoreHit(); }
        void sift(inout Payload payload) { payload.alpha = 5; stop(); payload.tally.count(); }
        void main(inout Payload payload, BuiltInTriangleIntersectionAttributes at) { sift(payload); }";
    let assembly = compile(AnyHit, text).unwrap();
    let step = |line: &str| ["%float_5", "%int_7", "OpIgnore"].into_iter().find(|step| line.contains(step));
    let steps: Vec<_> = assembly.lines().filter(|line| !line.contains("OpConstant")).filter_map(step).collect();
    assert_eq!(steps, ["%float_5", "OpIgnore", "%int_7", "OpIgnore"], "{assembly}");
    assert!(!assembly.contains("OpTypePointer Function"), "{assembly}");
}

#[test]
fn a_shader_may_change_its_copy_of_the_attributes() {
    let text = "struct Payload { float2 uv; };
        void main(inout Payload payload, BuiltInTriangleIntersectionAttributes at) { payload.uv = at.barycentrics *= 2; }";
    assert_eq!(compile(ClosestHit, text).unwrap().matches("OpStore").count(), 1);
}
