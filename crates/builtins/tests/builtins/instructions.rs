//! The instructions of functions whose operands differ from their arguments.

use glasswing::Stage;

use crate::{compile, source};

/// What the module needs, and its code without loads and variables.
fn code(stage: Stage, extensions: &str, globals: &str, body: &str) -> String {
    let text = compile(stage, &source(extensions, globals, body)).unwrap();
    let (head, code) = text.split_once("OpLabel").unwrap();
    let needs = head.lines().filter(|line| line.contains("OpCapability") || line.contains("OpExtension"));
    let code = code.lines().filter(|line| !line.contains("OpLoad") && !line.contains("OpVariable"));
    needs.chain(code).map(|line| line.trim().to_owned() + "\n").collect()
}

#[test]
fn textures() {
    let globals = "uniform sampler2D s; uniform sampler2DShadow z; uniform samplerCubeArrayShadow c;
        uniform isampler2DMS m; vec4 p, texel; ivec2 i;";
    let body = "texture(z, p.xyz, 0.5); texture(c, p, 0.25); textureProjLodOffset(s, p, 2.0, ivec2(1, -1));
        textureGatherOffset(s, p.xy, i, 3); texelFetch(m, i, 2); textureSize(s, 1);
        sparseTextureARB(s, p.xy, texel.wzyx);";
    insta::assert_snapshot!(code(Stage::Fragment, "ARB_sparse_texture2", globals, body));
}

#[test]
fn a_stage_without_derivatives_samples_level_zero() {
    let text = code(Stage::Vertex, "", "uniform sampler2D s;", "texture(s, vec2(0.5));");
    assert!(text.contains("OpImageSampleExplicitLod") && text.contains("Lod %float_0"), "{text}");
}

#[test]
fn atomics_and_barriers() {
    let globals = "shared uint n; layout(r32i) uniform iimage2D counts;";
    let body = "atomicCompSwap(n, 3u, 7u); imageAtomicMin(counts, ivec2(0), -1); barrier(); memoryBarrierImage();
        atomicStore(n, 9u, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsRelease);";
    insta::assert_snapshot!(code(Stage::Compute, "KHR_memory_scope_semantics", globals, body));
}

#[test]
fn arithmetic() {
    let body = "vec2 v, w; uint high, low; ivec4 i; uvec4 u;
        clamp(v, 0.0, 1.0); mix(v, w, bvec2(true, false)); modf(v, w); umulExtended(3u, 5u, high, low); dotEXT(u, i);
        subgroupExclusiveMax(high);";
    insta::assert_snapshot!(code(Stage::Compute, "EXT_integer_dot_product KHR_shader_subgroup_arithmetic", "", body));
}

#[test]
fn cooperative_matrices() {
    let globals = "buffer Data { int words[]; } data;";
    let body = "coopmat<int, 3, 8, 8, 0> a; coopmat<uint, 3, 8, 8, 1> b; coopmat<int, 3, 8, 8, 2> c;
        coopMatLoad(a, data.words, 16, 8, gl_CooperativeMatrixLayoutColumnMajor);
        coopMatStore(coopMatMulAdd(a, b, c), data.words, 32, 8, gl_CooperativeMatrixLayoutRowMajor);";
    insta::assert_snapshot!(code(Stage::Compute, "KHR_cooperative_matrix", globals, body));
}
