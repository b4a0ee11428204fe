use serde_json::{Value, json};

use crate::folder::*;

#[test]
fn a_project_gives_the_same_bytes_on_any_number_of_threads() {
    let folder = Folder::new(&[("src/sub/lit.frag", LIT), ("src/sub/gain.glsl", GAIN), ("src/a.vert", VERTEX)]);
    for threads in ["1", "4"] {
        let line =
            format!("compile src --out-dir {threads} -j {threads} --permute GAIN=1.5,2 --permute B=x,y --depfile d");
        assert_eq!(folder.succeed(&line).err, "Compiled 8 shaders\n");
    }
    let names = folder.names("1/sub");
    assert_eq!(names[..2], ["lit.frag.GAIN-1.5.B-x.spv", "lit.frag.GAIN-1.5.B-y.spv"]);
    names
        .iter()
        .for_each(|name| assert_eq!(folder.bytes(&format!("1/sub/{name}")), folder.bytes(&format!("4/sub/{name}"))));
    assert!(folder.assembly("1/sub/lit.frag.GAIN-1.5.B-y.spv").contains("OpConstant %float 1.5"));
    assert!(
        folder.text("d").replace('\\', "/").ends_with("lit.frag.GAIN-2.B-y.spv: src/sub/lit.frag src/sub/gain.glsl\n")
    );
}

#[test]
fn errors_come_in_the_order_of_the_inputs_and_once_each() {
    let folder = Folder::new(&[("b.comp", WRONG), ("a.comp", WRONG), ("c.vert", VERTEX)]);
    let run = folder.run("compile . --out-dir out --permute N=1,2 --message-format short");
    let starts: Vec<&str> = run.err.lines().map(|line| line.trim_start_matches(['.', '/', '\\'])).collect();
    assert!(run.code == 1 && starts[0].starts_with("a.comp:3:5: error") && starts[1].starts_with("b.comp:3:5: error"));
    assert_eq!(starts[2..], ["Compiled 2 of 6 shaders, 4 failed"]);
}

#[test]
fn outputs_that_would_collide_are_refused() {
    let folder = Folder::new(&[("x/a.vert", VERTEX), ("y/a.vert", VERTEX)]);
    assert!(folder.run("compile x/a.vert y/a.vert --out-dir out").err.contains("would both be called"));
    assert!(folder.run("compile x y -o one.spv").err.contains("--out-dir"));
    assert!(folder.run("compile x/a.vert -o x/a.vert").err.contains("would replace the shader"));
    assert_eq!((folder.names("."), folder.text("x/a.vert")), (vec!["x".to_owned(), "y".to_owned()], VERTEX.to_owned()));
}

#[test]
fn arrays_are_named_after_their_files() {
    let folder = Folder::new(&[("2d quad.vert", VERTEX)]);
    folder.succeed("compile 2d+quad.vert --format c");
    assert!(
        folder.text("2d quad.vert.h").contains("static const uint32_t shader_2d_quad_vert_spv[] = {\n    0x07230203,")
    );
    let rust = folder.succeed("compile 2d+quad.vert --format rust --name QUAD -o -").out;
    assert!(rust.starts_with("pub const QUAD: &[u32] = &[\n    0x07230203,") && rust.ends_with("0x00010038,\n];\n"));
}

#[test]
fn json_gives_places_and_fixes() {
    let folder = Folder::new(&[("a.comp", "#version 450\nvoid main() { /* é */ normalise(1.0); }\n")]);
    let run = folder.run("check a.comp --message-format json");
    let message: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!(message["location"], json!({"file": "a.comp", "line": 2, "column": 23, "start": 36, "end": 45}));
    assert_eq!(
        (run.code, &message["severity"], &message["fixes"][0]["replacement"]),
        (1, &json!("error"), &json!("normalize"))
    );
}

#[test]
fn check_takes_old_versions_and_vulkan_alike() {
    let old = "attribute vec4 at;\nvoid main() { gl_Position = at; }\n";
    let vulkan = "#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex); }\n";
    let folder = Folder::new(&[("old.vert", old), ("new.vert", vulkan)]);
    assert_eq!(folder.succeed("check .").err, "Checked 2 shaders\n");
    assert_eq!(folder.run("check old.vert --target-env vulkan1.0").code, 1);
    assert_eq!(folder.run("check new.vert --target-env source").code, 1);
}

#[test]
fn warnings_can_be_allowed_and_denied() {
    let folder = Folder::new(&[("a.comp", "#version 450\n#extension GL_ACME_gears : enable\nvoid main() {}\n")]);
    assert!(folder.succeed("compile a.comp").err.starts_with("warning["));
    assert_eq!(folder.succeed("compile a.comp --allow all").err, "");
    assert_eq!(folder.run("check a.comp --deny all").code, 1);
}

const PIPELINE: [(&str, &str); 2] = [
    (
        "a.vert",
        "#version 450\nuniform Camera { mat4 view; vec3 eyes[2]; };\nin vec4 at;\nout vec3 eye;\nout vec2 uv;
layout(constant_id = 3) const float SCALE = 2.0;
void main() { gl_Position = view * at * SCALE; uv = at.xy; eye = eyes[0]; }\n",
    ),
    (
        "a.frag",
        "#version 450\nuniform sampler2D maps[3];\nuniform Camera { mat4 view; vec3 eyes[2]; };
layout(push_constant) uniform Push { layout(offset = 8) float gain; };\nin vec2 uv;\nin vec3 eye;\nout vec4 color;
void main() { color = view * texture(maps[1], uv) * gain * eye.x; }\n",
    ),
];

#[test]
fn a_pipeline_needs_no_layouts() {
    let folder = Folder::new(&PIPELINE);
    folder.succeed("compile --link a.frag a.vert");
    for text in ["a.vert.spv", "a.frag.spv"].map(|name| folder.assembly(name)) {
        assert!(text.contains("%eye Location 0") && text.contains("%uv Location 1") && text.contains(" Binding 0"));
    }
    insta::assert_snapshot!(folder.succeed("reflect a.vert a.frag").out);
    let json: Value = serde_json::from_str(&folder.succeed("reflect a.vert a.frag --format json").out).unwrap();
    assert_eq!(
        (&json["version"], &json["resources"][1]["descriptor_type"]),
        (&json!(1), &json!("combined_image_sampler"))
    );
}

#[test]
fn completions_know_the_flags() {
    assert!(Folder::new(&[]).succeed("completions bash").out.contains("--permute"));
}

#[test]
fn a_named_warning_has_its_own_level() {
    let folder = Folder::new(&[("a.comp", "#version 450\nvoid main() { int spare; }\n")]);
    assert!(folder.succeed("compile a.comp").err.contains("`spare`"));
    assert_eq!(folder.succeed("compile a.comp --deny all --allow unused-variable").err, "");
    assert_eq!(folder.run("check a.comp --deny unused-variable").code, 1);
    assert_eq!(folder.succeed("check a.comp --deny uninitialized").err.matches("warning[").count(), 1);
    assert_eq!(folder.succeed("glslc a.comp").err, "");
}
