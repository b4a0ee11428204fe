use crate::folder::*;

#[test]
fn modules_are_named_after_their_stages() {
    let folder = Folder::new(&[("a.vert", VERTEX), ("B.FRAG", LIT), ("gain.glsl", GAIN)]);
    let run = folder.succeed("glslang --target-env vulkan1.1 -V -DGAIN=3.0 a.vert B.FRAG --depfile deps");
    assert_eq!(run.err, "a.vert\nB.FRAG\n");
    assert!(folder.assembly("vert.spv").contains("; Version: 1.3"));
    assert!(folder.assembly("frag.spv").contains("OpConstant %float 3"));
    assert_eq!(folder.text("deps"), "vert.spv: a.vert B.FRAG ./gain.glsl\nfrag.spv: a.vert B.FRAG ./gain.glsl\n");
}

#[test]
fn each_kind_of_failure_has_its_exit_code_and_stream() {
    let folder = Folder::new(&[("wrong.comp", WRONG), ("empty.comp", "#version 450\n")]);
    let linked = folder.run("glslang -V --error-column wrong.comp");
    assert!(linked.code == 2 && linked.err.contains("\nERROR: wrong.comp:3:5: "), "{linked:?}");
    let alone = folder.run("glslang wrong.comp");
    assert!(alone.code == 2 && alone.out.contains("\nERROR: 0:3: "), "{alone:?}");
    assert_eq!(folder.run("glslang -l empty.comp").code, 3);
    let usage = folder.run("glslang --shiny empty.comp");
    assert!(usage.code == 1 && usage.err.contains("--shiny"), "{usage:?}");
    assert_eq!(folder.run("glslang -s -l wrong.comp").err, "");
}

#[test]
fn a_c_array_holds_the_words() {
    let folder = Folder::new(&[("a.vert", VERTEX)]);
    folder.succeed("glslang -V --vn code a.vert -o a.h");
    assert!(folder.text("a.h").contains("const uint32_t code[] = {\n\t0x07230203,0x00010000,"));
    assert_eq!(folder.run("glslang -V --vn x[];evil a.vert").code, 1);
}

#[test]
fn limits_come_from_a_conf_file() {
    let shader = "#version 450\nlayout(local_size_x = 64) in;\nvoid main() {}\n";
    let folder = Folder::new(&[("a.comp", shader), ("small.conf", "MaxComputeWorkGroupSizeX 32\n")]);
    folder.succeed("glslang a.comp");
    assert_eq!(folder.run("glslang a.comp small.conf").code, 2);
    assert!(folder.succeed("glslang -c small.conf").out.contains("MaxComputeWorkGroupSizeX 32\n"));
}

const RESOURCES: &str = "#version 450
layout(binding = 1) uniform texture2D fixed_one;
uniform texture2D first;
layout(set = 2) uniform texture2D elsewhere;
uniform texture2D second;
uniform sampler how;
layout(location = 1) in vec2 placed;
in mat2 wide;
out vec4 color;
#define READ(t) texture(sampler2D(t, how), placed * wide)
void main() { color = READ(second) + READ(first) + READ(fixed_one) + READ(elsewhere); }
";

#[test]
fn automatic_numbers_go_around_explicit_ones() {
    let folder = Folder::new(&[("a.frag", RESOURCES)]);
    folder.succeed("glslang -V --amb --aml --stb 10 --stb 50 2 --ssb frag 20 --rsb 4 a.frag");
    let text = folder.assembly("frag.spv");
    let expected = "fixed_one Binding 11, first Binding 10, second Binding 12, elsewhere Binding 50, how Binding 20, \
        first DescriptorSet 4, elsewhere DescriptorSet 2, wide Location 2, color Location 0";
    expected.split(", ").for_each(|line| assert!(text.contains(&format!("OpDecorate %{line}\n")), "{line}\n{text}"));
}

#[test]
fn textures_can_take_their_samplers_in() {
    let folder = Folder::new(&[("a.frag", RESOURCES)]);
    folder.succeed("glslang -V --amb --aml --auto-sampled-textures a.frag");
    let text = folder.assembly("frag.spv");
    assert!(
        text.contains("OpTypeSampledImage") && !text.contains("OpTypeSampler\n") && !text.contains("= OpSampledImage")
    );
}

#[test]
fn relaxed_rules_give_every_stage_the_same_block() {
    let vertex = "#version 460\nuniform vec4 shift;\nvoid main() { gl_Position = shift * gl_VertexID; }\n";
    let fragment = "#version 460\nstruct Skin { sampler2D map; float gain; };\nuniform Skin skin;\nuniform vec4 shift;
layout(binding = 1) uniform atomic_uint count;\nout vec4 color;
void main() { color = texture(skin.map, shift.xy) * skin.gain * atomicCounterIncrement(count); }\n";
    let folder = Folder::new(&[("a.vert", vertex), ("a.frag", fragment)]);
    folder.succeed("glslang -V -R --amb --aml --sdub Loose 1 7 --set-block-backing Loose buffer a.vert a.frag");
    for text in ["vert.spv", "frag.spv"].map(|name| folder.assembly(name)) {
        let lines =
            ["%Loose 0 \"shift\"", "%Loose 1 \"skin\"", "%Loose 1 Offset 16", "Binding 7", "%Loose BufferBlock"];
        lines.iter().for_each(|line| assert!(text.contains(line), "{line}\n{text}"));
    }
    let text = folder.assembly("frag.spv");
    assert!(
        text.contains("\"skin.map\"") && text.contains("\"gl_AtomicCounterBlock_1\"") && text.contains("OpAtomicIAdd")
    );
}

#[test]
fn unread_outputs_are_dropped_and_unwritten_inputs_refused() {
    let vertex = "#version 450\nlayout(location = 0) out vec4 used;\nlayout(location = 1) out vec4 spare;
void main() { used = spare = vec4(1); }\n";
    let fragment = "#version 450\nlayout(location = AT) in vec4 read;\nlayout(location = 0) out vec4 color;
void main() { color = read; }\n";
    let folder = Folder::new(&[("a.vert", vertex), ("a.frag", fragment)]);
    folder.succeed("glslang -V --lto --validate-io -DAT=0 a.vert a.frag");
    assert!(folder.assembly("vert.spv").contains("%spare = OpVariable %_ptr_Private_v4float Private"));
    let run = folder.run("glslang -V --validate-io -DAT=2 a.vert a.frag");
    assert!(run.code == 3 && run.err.contains("ERROR: a.frag:4: "), "{run:?}");
}

#[test]
fn reflection_lists_what_is_active() {
    let shader = "#version 450\nstruct Light { vec3 at; float gain[2]; };
layout(std140, binding = 2) uniform Scene { mat4 view; Light lights[2]; int unused; } scene;
uniform sampler2D maps[4];\nin vec3 at;
void main() { gl_Position = scene.view * texture(maps[1], at.xy) * scene.lights[gl_VertexID].gain[1]; }\n";
    let folder = Folder::new(&[("a.vert", shader)]);
    insta::assert_snapshot!(folder.succeed("glslang -l -q --reflect-strict-array-suffix a.vert").out);
}

#[test]
fn listings_that_outgrow_their_shader_stop_at_a_limit() {
    let (a, b) = ("a".repeat(1000), "b".repeat(1000));
    let nested: String = (1..20).map(|level| format!("struct S{level} {{ S{} {a}, {b}; }};", level - 1)).collect();
    let names = format!("#version 450\nstruct S0 {{ int n; }}; {nested} uniform S19 s; void main() {{ S19 t = s; }}");
    let chain = format!("#version 450\nvoid main() {{ int n; n{}; }}", "+n".repeat(20_000));
    let folder = Folder::new(&[("names.vert", &names), ("chain.vert", &chain)]);
    let run = folder.run("glslang -l -q names.vert");
    assert!(run.code != 0 && run.err.contains("limit of 1048576 names"), "{}", run.err);
    assert!(folder.succeed("glslang -i chain.vert").out.trim_end().ends_with("limit of 256 MiB"));
}

#[test]
fn hlsl_that_glslang_gets_right_is_valid_or_refused() {
    let compile = |text: &str| {
        let folder = Folder::new(&[("a.vert.hlsl", text)]);
        let run = folder.run("glslang -V -e main a.vert.hlsl -o a.spv");
        if run.code == 0 { Ok(folder.assembly("a.spv")) } else { Err(run.err) }
    };
    let twice = compile("void main(out float4 a : SV_Position, out float4 b : SV_Position) { a = 1; b = 2; }");
    assert_eq!(twice.unwrap().matches("BuiltIn Position").count(), 1);
    let local = compile("float4 main(float4 a : A) : SV_Position { groupshared float4 b = a; return b; }");
    assert!(!local.unwrap().contains("Workgroup"));
    let sampled =
        compile("[[vk::image_format(\"rgba8\")]] Texture2D t; float4 main() : SV_Position { return t[0.xx]; }");
    assert!(!sampled.unwrap().contains("Rgba8"));
    let misplaced = compile("cbuffer C { [[vk::offset(2)]] float4 a; }; float4 main() : SV_Position { return a; }");
    assert!(misplaced.unwrap_err().contains("a multiple of 4"));
}

#[test]
fn what_vulkan_forbids_is_accepted_where_the_original_accepts_it() {
    let folder = Folder::new(&[("a.comp.hlsl", "[numthreads(1, 1, 1)] float main() : SV_Target { return 1; }")]);
    folder.succeed("glslang -V -e main a.comp.hlsl");
    assert!(folder.run("compile a.comp.hlsl").err.contains("a compute shader has no outputs"));
    assert!(folder.run("dxc -spirv -T cs_6_0 a.comp.hlsl -Fo a.spv").err.contains("no output of a compute shader"));
}
