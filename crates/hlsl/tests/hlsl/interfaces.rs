//! What the module of each stage declares.

use glasswing::Stage::{self, Compute, Fragment, Geometry, TessControl, TessEvaluation, Vertex};

use crate::compile;

/// The lines that say what a shader takes and gives.
fn interface(stage: Stage, text: &str) -> String {
    let assembly = compile(stage, text).unwrap_or_else(|error| panic!("{error}"));
    let is_shown = |line: &&str| ["OpExecutionMode", "Decorate", "OpVariable"].iter().any(|word| line.contains(word));
    assembly.lines().filter(is_shown).map(|line| line.trim().to_owned() + "\n").collect()
}

#[test]
fn a_vertex_shader_splits_structures_and_merges_distances() {
    insta::assert_snapshot!(interface(
        Vertex,
        "struct In { float3 place : POSITION; [[vk::location(0)]] float2 uv : UV; uint id : SV_VertexID; };
        struct Out { float4 place : SV_Position; float far : SV_ClipDistance1; float2 near : SV_ClipDistance0; bool odd : ODD; };
        Out main(In i) { Out o = { i.place, 1, 2, i.uv, i.id & 1 }; return o; }"
    ));
}

#[test]
fn a_pixel_shader_numbers_its_targets() {
    insta::assert_snapshot!(interface(
        Fragment,
        "struct Out { float4 glow : SV_Target2; float4 color : SV_Target; float depth : SV_DepthLessEqual; };
        Out main(float4 place : SV_Position, noperspective float shade : SHADE, int layer : LAYER) {
            Out o = { place, shade.xxxx, layer };
            return o;
        }"
    ));
}

#[test]
fn a_geometry_shader_emits_through_a_function() {
    let text = "struct V { float4 place : SV_Position; float2 uv : UV; };
        void emit(V v, inout TriangleStream<V> stream) { stream.Append(v); }
        [maxvertexcount(2)] void main(line V ends[2], inout TriangleStream<V> stream) { emit(ends[0], stream); emit(ends[1], stream); }";
    assert_eq!(compile(Geometry, text).unwrap().matches("OpEmitVertex").count(), 2);
    insta::assert_snapshot!(interface(Geometry, text));
}

#[test]
fn hull_and_domain_shaders_agree() {
    let shared = "struct Point { float3 place : PLACE; };
        struct Patch { float bulge : BULGE; float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };";
    let hull = "Patch constants(InputPatch<Point, 3> points) { return (Patch)points[1].place.x; }
        [domain(\"tri\")] [partitioning(\"integer\")] [outputtopology(\"triangle_cw\")] [outputcontrolpoints(3)]
        [patchconstantfunc(\"constants\")]
        Point main(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) { return points[id]; }";
    let domain = "[domain(\"tri\")]
        float4 main(Patch patch, const OutputPatch<Point, 3> points, float3 at : SV_DomainLocation) : SV_Position {
            return float4(points[2].place * at, patch.bulge);
        }";
    insta::assert_snapshot!(
        interface(TessControl, &[shared, hull].concat())
            + "\n"
            + &interface(TessEvaluation, &[shared, domain].concat())
    );
}

#[test]
fn resources_take_their_registers() {
    insta::assert_snapshot!(interface(
        Compute,
        "struct Push { float a; [[vk::offset(16)]] float b; };
        [[vk::push_constant]] Push push;
        struct Material { Texture2D colors; SamplerState filtering; float gain; };
        Material material : register(t4, space1);
        RWTexture2D<float2> result : register(u3);
        [numthreads(8, 4, 1)] void main(uint2 id : SV_DispatchThreadID) {
            result[id] = material.colors.SampleLevel(material.filtering, push.a, push.b).xy * material.gain;
        }"
    ));
}

#[test]
fn a_write_to_part_of_a_texel_keeps_the_rest() {
    let text = "RWTexture2D<float4> image; [numthreads(1, 1, 1)] void main() { image[int2(1, 2)].y = 3; }";
    let assembly = compile(Compute, text).unwrap();
    assert!(assembly.find("OpImageRead").unwrap() < assembly.find("OpImageWrite").unwrap());
}

#[test]
fn any_of_one_component_needs_no_instruction() {
    let text = "float4 main(float x : X) : SV_Target { return any(x) + all(float2x1(x, 2 * x)[1]); }";
    let assembly = compile(Fragment, text).unwrap();
    assert!(!assembly.contains("OpAny") && !assembly.contains("OpAll"), "{assembly}");
}

#[test]
fn prefix_sums_leave_out_their_own_lane() {
    let text = "RWBuffer<uint> sums; [numthreads(8, 1, 1)] void main(uint id : SV_GroupIndex) { sums[id] = WavePrefixSum(id); }";
    assert!(compile(Compute, text).unwrap().contains("ExclusiveScan"));
}

#[test]
fn a_buffer_of_integer_matrices_is_refused() {
    let error = compile(Vertex, "int2x2 m; float4 main() : SV_Position { return m[1].xyxy; }").unwrap_err();
    assert!(error.to_string().contains("a matrix of integers"), "{error}");
}
