use crate::folder::*;

const EMPTY: &str = "[numthreads(1, 1, 1)] void main() {}";

/// The listing of a shader, which must be valid.
#[track_caller]
fn listing(flags: &str, text: &str) -> String {
    let folder = Folder::new(&[("a.hlsl", text)]);
    folder.succeed(&format!("dxc -spirv {flags} a.hlsl -Fo a.spv"));
    folder.succeed("spirv-val --target-env vulkan1.3 --scalar-block-layout a.spv");
    folder.assembly("a.spv")
}

#[track_caller]
fn assert_has(listing: &str, parts: &[&str]) {
    for part in parts {
        assert!(listing.contains(part), "no `{part}` in\n{listing}");
    }
}

#[track_caller]
fn refusal(flags: &str, text: &str) -> String {
    let folder = Folder::new(&[("a.hlsl", text)]);
    let run = folder.run(&format!("dxc {flags} a.hlsl -Fo a.spv"));
    assert_eq!((run.code, folder.names(".").len()), (1, 1), "{run:?}");
    run.err
}

#[test]
fn what_cannot_be_obeyed_is_refused() {
    assert_has(&refusal("-T cs_6_0", EMPTY), &["no DXIL"]);
    assert_has(&refusal("-spirv", EMPTY), &["a profile is needed"]);
    assert_has(&refusal("-spirv -T cs_6_0 -E other", EMPTY), &["no entry point named `other`"]);
    assert_has(&refusal("-spirv -T lib_6_3", EMPTY), &["no entry point"]);
    assert_has(&refusal("-spirv -T lib_6_3", "[shader(\"raygeneration\")] void f() {}"), &["SPIR-V 1.4"]);
    let viewed = "float main(uint eye : SV_ViewID) : SV_Target { return eye; }";
    assert_has(&refusal("-spirv -T ps_6_1 -fspv-extension=SPV_KHR_ray_query", viewed), &["SPV_KHR_multiview"]);
}

#[test]
fn headers_and_dependencies_are_written() {
    let text = "#include \"size.h\"\n[numthreads(SIZE, DEPTH, __SHADER_TARGET_MINOR)] void Run() {}";
    let folder = Folder::new(&[("a.hlsl", text), ("in/size.h", "#define SIZE 4\n")]);
    folder.succeed("dxc -spirv /T cs_6_2 -ERun -I in -D DEPTH=3 -Fh a.h -Vn code -MD a.hlsl -Fo a.spv");
    assert_has(&folder.assembly("a.spv"), &["\"Run\"", "LocalSize 4 3 2"]);
    assert!(folder.text("a.h").starts_with("const unsigned char code[] = {\n  0x03, 0x02, 0x23, 0x07,"));
    assert!(folder.text("a.d").starts_with("a.spv: a.hlsl in"));
}

#[test]
fn unused_resources_take_bindings_too() {
    let text =
        "Texture2D unused; RWBuffer<float> a : register(u1); RWBuffer<float> b; Buffer<float> c : register(t2, space1);
        [numthreads(1, 1, 1)] void main() { a[0] = b[0] + c[0]; }";
    let listing = listing("-T cs_6_0 -fvk-t-shift 10 all", text);
    assert_has(&listing, &["%a Binding 1\n", "%b Binding 2\n", "%c Binding 12\n", "%c DescriptorSet 1\n"]);
}

#[test]
fn each_layout_places_members_by_its_rules() {
    let text = "cbuffer C { float a; float3 b; float c[2]; float d; }; float main() : SV_Target { return a + b.x + c[1] + d; }";
    let layouts = [("-Zpc", [4, 16, 48]), ("-fvk-use-gl-layout", [16, 32, 64]), ("-fvk-use-dx-layout", [4, 16, 36])];
    for (flag, offsets) in layouts.into_iter().chain([("-fvk-use-scalar-layout", [4, 16, 24])]) {
        let listing = listing(&format!("-T ps_6_0 {flag}"), text);
        (1..).zip(offsets).for_each(|(index, offset)| assert_has(&listing, &[&format!(" {index} Offset {offset}\n")]));
    }
}

#[test]
fn a_library_has_every_ray_tracing_stage() {
    let text = r#"
        RaytracingAccelerationStructure scene; RWTexture2D<float4> image;
        struct Payload { float3 color; bool hit; }; struct Sphere { float3 normal; };
        [shader("raygeneration")] void Start() {
            RayDesc ray = { 0.xxx, 0, float3(DispatchRaysIndex()), 9 }; Payload p = (Payload)0;
            TraceRay(scene, RAY_FLAG_SKIP_TRIANGLES, 255, 0, 1, 0, ray, p); CallShader(0, p);
            image[DispatchRaysIndex().xy] = p.color.xyzz;
        }
        [shader("intersection")] void Find() { Sphere s = { ObjectRayOrigin() }; ReportHit(RayTMin(), 0, s); }
        [shader("anyhit")] void Sift(inout Payload p, Sphere s) { p.hit = true; if (s.normal.x > 0) IgnoreHit(); AcceptHitAndEndSearch(); }
        [shader("closesthit")] void Shade(inout Payload p, Sphere s) {
            p.color = mul(ObjectToWorld3x4(), s.normal.xyzz) + InstanceID() + InstanceIndex() + GeometryIndex() + HitKind();
            image[0.xx] = RayFlags() + WorldToObject4x3()[3].x;
        }
        [shader("miss")] void Sky(inout Payload p) { p.color = WorldRayDirection(); }
        [shader("callable")] void Tint(inout Payload p) { p.color *= 2; }"#;
    let listing = listing("-T lib_6_5 -fspv-target-env=vulkan1.2", text);
    assert_eq!((listing.matches("OpEntryPoint").count(), listing.matches(" Binding 1\n").count()), (6, 1));
    assert_has(&listing, &["OpTraceRayKHR", "OpExecuteCallableKHR", "OpReportIntersection", "OpTerminateRayKHR"]);
}

#[test]
fn a_ray_query_adds_the_flags_of_its_type() {
    let text = "RaytracingAccelerationStructure scene;
        void drain(inout RayQuery<RAY_FLAG_CULL_OPAQUE> q) {
            while (q.Proceed()) {
                if (q.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE) q.CommitNonOpaqueTriangleHit();
                else if (q.CandidateProceduralPrimitiveNonOpaque()) q.CommitProceduralPrimitiveHit(1);
            }
        }
        float4 main(RayDesc ray : RAY) : SV_Target {
            RayQuery<RAY_FLAG_CULL_OPAQUE> q; q.TraceRayInline(scene, 4, 1, ray); drain(q);
            return q.CommittedObjectToWorld3x4()[2] * q.CommittedRayT();
        }";
    assert_has(&listing("-T ps_6_5", text), &["%uint_68 %uint_1", "OpRayQueryGenerateIntersectionKHR", "OpTranspose"]);
}

#[test]
fn mesh_outputs_are_written_in_place() {
    let text = r#"
        struct Vertex { float4 position : SV_Position; float2 uv : UV; float clip : SV_ClipDistance; };
        struct Face { bool culled : SV_CullPrimitive; uint layer : SV_RenderTargetArrayIndex; float shade : SHADE; };
        struct Job { float scale; }; groupshared Job job;
        void fill(out Vertex v, float x) { v = (Vertex)x; }
        [shader("amplification")] [numthreads(1, 1, 1)] void Spread() { job.scale = 2; DispatchMesh(1, 1, 1, job); }
        [shader("mesh")] [outputtopology("line")] [numthreads(2, 1, 1)]
        void Build(uint i : SV_GroupIndex, in payload Job payload, out indices uint2 indices[1],
                   out vertices Vertex vertices[2], out primitives Face faces[1]) {
            SetMeshOutputCounts(2, 1);
            fill(vertices[i], payload.scale); vertices[i].uv.y = 1;
            indices[0] = uint2(0, 1); faces[0] = (Face)0;
        }"#;
    let listing = listing("-T lib_6_6 -fspv-target-env=vulkan1.3", text);
    assert_has(&listing, &["OpEmitMeshTasksEXT", "PrimitiveLineIndicesEXT", "CullPrimitiveEXT", "SHADE PerPrimitive"]);
}

#[test]
fn addresses_narrow_types_and_inline_instructions_are_valid() {
    let text = "
        struct Item { float3 at; bool on; }; struct Mixed { half a; int16_t b; double c; uint64_t d; };
        uint64_t address; RWByteAddressBuffer bytes;
        [[vk::ext_instruction(13, \"GLSL.std.450\")]] float sine(float x);
        [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
            Item item = vk::RawBufferLoad<Item>(address, 16); item.at.x = sine(vk::RawBufferLoad(address + 32));
            vk::RawBufferStore(address + 16, item);
            bytes.Store(64, bytes.Load<Mixed>(i)); bytes.Store(0, vk::ReadClock(vk::SubgroupScope));
            bytes.Store(8, WaveMultiPrefixSum(i, WaveMatch(i)) + QuadAny(i > 1));
        }";
    let listing = listing("-T cs_6_7 -enable-16bit-types -fspv-target-env=vulkan1.2", text);
    assert_has(&listing, &["PhysicalStorageBuffer64", "Aligned 16", " Sin ", "OpReadClockKHR"]);
}

#[test]
fn a_message_has_its_place_and_its_notes() {
    let found = refusal("-spirv -T cs_6_0", "template <class T> T f() { return 0; } void main() { f(); }");
    let error = "a.hlsl:1:54: error[E1105]: no `f` takes `()`";
    let reason = "note: the template drops out: `f` has no argument for `T`";
    assert_eq!(found, format!("{error}\na.hlsl:1:22: note: a candidate\n{reason}\n"));
}

#[test]
fn a_compute_shader_has_derivatives_where_it_reaches_them() {
    let text = "Texture2D t; SamplerState s; RWTexture2D<float4> o;
        float4 look(float2 at) { return t.Sample(s, at); }
        [numthreads(8, 8, 1)] void Quads(uint2 i : SV_DispatchThreadID) { o[i] = look(i); }
        [numthreads(64, 1, 1)] void Line(uint2 i : SV_DispatchThreadID) { o[i] = ddx(float(i.x)); }
        [numthreads(3, 1, 1)] void Odd(uint2 i : SV_DispatchThreadID) { o[i] = look(i); }
        [numthreads(8, 8, 1)] void Plain(uint2 i : SV_DispatchThreadID) { o[i] = t.SampleLevel(s, i, 0); }";
    assert_has(&listing("-T cs_6_6 -E Quads", text), &["DerivativeGroupQuads", "OpImageSampleImplicitLod"]);
    assert_has(&listing("-T cs_6_6 -E Line", text), &["DerivativeGroupLinear"]);
    assert!(!listing("-T cs_6_6 -E Plain", text).contains("Derivative"));
    assert_has(&refusal("-spirv -T cs_6_6 -E Odd", text), &["derivatives need"]);
}

#[test]
fn a_local_buffer_keeps_its_index_and_wide_numbers_need_no_suffix() {
    let text = "StructuredBuffer<uint64_t> all[]; static StructuredBuffer<uint64_t> third = all[2];
        [[vk::early_and_late_tests]] [[vk::depth_unchanged]]
        float main(int i : I) : SV_Target {
            StructuredBuffer<uint64_t> one = all[NonUniformResourceIndex(i++)];
            return (one[i % 3] ^ 0x100000000) + third[0];
        }";
    assert_has(&listing("-T ps_6_0 -HV 2018", text), &[" NonUniform\n", " 4294967296\n", "OpSRem", "DepthUnchanged"]);
}

#[test]
fn endless_templates_end() {
    let texts = [
        "template <int N> struct A { A<N + 1> a; }; A<0> a;",
        "template <int N> int f() { return f<N + 1>() + f<N + 2>(); } void main() { f<0>(); }",
        "template <class T, class U> struct P { P<P, P> next; }; P<int, int> p;",
    ];
    for text in texts {
        assert_has(&refusal("-spirv -T cs_6_0", text), &["E1002"]);
    }
}
