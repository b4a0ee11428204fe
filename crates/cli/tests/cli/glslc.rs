use crate::folder::*;

#[test]
fn success_is_silent_and_outputs_have_their_default_names() {
    let staged = VERTEX.replace("layout", "#pragma shader_stage(vertex)\nlayout");
    let folder = Folder::new(&[("in/a.vert", VERTEX), ("in/b.glsl", &staged)]);
    for line in ["glslc in/a.vert", "glslc -c in/a.vert in/b.glsl", "glslc -S in/a.vert"] {
        let run = folder.succeed(line);
        assert_eq!((&*run.out, &*run.err), ("", ""));
    }
    assert_eq!(folder.names("."), ["a.spv", "a.vert.spv", "a.vert.spvasm", "b.spv", "in"]);
    assert!(folder.assembly("b.spv").contains("OpEntryPoint Vertex"));
}

#[test]
fn errors_are_located_and_counted() {
    let warned = "#version 450\n#extension GL_ACME_gears : enable\nvoid main() {}\n";
    let folder = Folder::new(&[("wrong.comp", WRONG), ("warned.comp", warned)]);
    let run = folder.run("glslc -c warned.comp wrong.comp");
    assert!(run.code == 1 && run.err.contains("\nwrong.comp:3: error: "), "{run:?}");
    assert!(run.err.contains("extension not supported: GL_ACME_gears"));
    assert!(run.err.ends_with("1 warning and 1 error generated.\n"));
    assert_eq!(folder.run("glslc -Werror warned.comp").code, 1);
    assert_eq!(folder.succeed("glslc -w -Werror warned.comp").err, "");
}

#[test]
fn dependencies_are_escaped_for_make() {
    let folder = Folder::new(&[("my lit.frag", LIT), ("a #1 $x/gain.glsl", GAIN)]);
    let rule = "my\\ lit.frag.spv: my\\ lit.frag a\\ \\#1\\ $$x/gain.glsl\n";
    assert_eq!(folder.succeed("glslc -M -I a+#1+$x my+lit.frag").out, rule);
    folder.succeed("glslc -c -MD -Ia+#1+$x my+lit.frag");
    assert_eq!(folder.text("my lit.frag.spv.d"), rule);
}

#[test]
fn words_can_be_printed_as_text() {
    let folder = Folder::new(&[("a.vert", VERTEX)]);
    let list = folder.succeed("glslc -mfmt=c --target-env=vulkan1.2 --target-spv=spv1.4 a.vert -o -").out;
    assert!(list.starts_with("{0x07230203,0x00010400,") && list.ends_with("0x00010038}\n"), "{list}");
    assert!(folder.succeed("glslc -S -finvert-y a.vert -o -").out.contains("OpFNegate"));
}

#[test]
fn a_link_runs_as_the_tool_of_its_name() {
    let name = format!("bin/glslc{}", std::env::consts::EXE_SUFFIX);
    let folder = Folder::new(&[("a.vert", VERTEX), (&name, "mine")]);
    assert_eq!(folder.run("install-links bin").code, 1);
    assert_eq!((folder.text(&name), folder.names("bin").len()), ("mine".to_owned(), 1));
    folder.succeed("install-links --force bin");
    let run = finish(std::process::Command::new(folder.0.join(name)).args(["-c", "a.vert"]).current_dir(&folder.0));
    assert!(run.code == 0 && folder.assembly("a.vert.spv").contains("OpEntryPoint Vertex"), "{run:?}");
}
