//! Files as people save them, and outputs that cannot be written.

use crate::folder::*;

const TOOLS: [&str; 3] = ["compile", "glslang -V", "glslc"];

#[test]
fn every_way_of_saving_gives_the_same_module() {
    let folder = Folder::new(&[("a.frag", LIT), ("gain.glsl", GAIN)]);
    folder.succeed("compile a.frag -o clean.spv");
    let ways: [fn(&str) -> Vec<u8>; 7] = [
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.replace('\n', "\r\n").into_bytes(),
        |text| text.replace('\n', "\r").into_bytes(),
        |text| format!("{}\0", text.trim_end()).into_bytes(),
        |text| [b"// caf\xe9\n", text.as_bytes()].concat(),
    ];
    for way in ways {
        folder.write("a.frag", &way(LIT));
        folder.write("gain.glsl", &way(GAIN));
        folder.succeed("compile a.frag");
        assert_eq!(folder.bytes("a.frag.spv"), folder.bytes("clean.spv"));
    }
}

#[test]
fn a_failure_leaves_the_old_output_and_nothing_else() {
    let folder = Folder::new(&[("wrong.comp", WRONG), ("old.spv", "old")]);
    for tool in TOOLS {
        assert_ne!(folder.run(&format!("{tool} wrong.comp -o old.spv")).code, 0);
    }
    assert_eq!((folder.text("old.spv"), folder.names(".").len()), ("old".to_owned(), 2));
}

#[test]
fn faults_of_files_get_one_line() {
    let folder = Folder::new(&[("a.vert", VERTEX), ("folder.vert/notes.txt", "")]);
    let mut cases =
        vec!["folder.vert -o x.spv", "absent.vert -o x.spv", "a.vert -o absent/x.spv", "a.vert -o folder.vert"];
    cases.extend(cfg!(target_os = "linux").then_some("a.vert -o /dev/full"));
    for (tool, case) in TOOLS.iter().flat_map(|tool| cases.iter().map(move |case| (tool, case))) {
        let run = folder.run(&format!("{tool} {case}"));
        let lines = run.err.lines().filter(|&line| line != "a.vert").count();
        assert!(run.code == 1 && lines == 1 && run.err.to_lowercase().contains("error: "), "{tool} {case}: {run:?}");
    }
    assert_eq!(folder.names("."), ["a.vert", "folder.vert"]);
}

#[test]
fn a_closed_pipe_is_reported() {
    let folder = Folder::new(&[("a.vert", VERTEX)]);
    for line in ["compile a.vert -o -", "glslang -E a.vert", "glslc -S a.vert -o -"] {
        // More than a pipe holds, so the write fails even if another test's child briefly shares the other end.
        let long: String = (0..5000).map(|index| format!("float padding_variable_{index};\n")).collect();
        folder.write("a.vert", (VERTEX.to_owned() + &long).as_bytes());
        let (_, writer) = std::io::pipe().unwrap();
        let run = finish(folder.command(line).stdout(writer));
        assert!(run.code == 1 && run.err.contains("cannot write to standard output"), "{run:?}");
    }
}

#[test]
fn a_damaged_module_is_refused_at_its_word() {
    let folder = Folder::new(&[("a.vert", VERTEX)]);
    folder.succeed("compile a.vert");
    folder.write("cut.spv", &folder.bytes("a.vert.spv")[..36]);
    let run = folder.run("dis cut.spv");
    assert!(run.code == 1 && run.err.contains("at word 7"), "{run:?}");
}

#[test]
fn a_shader_cannot_steer_the_terminal() {
    let folder = Folder::new(&[("a.comp", "#version 450\n#include \"\x1b[2J\"\n")]);
    for tool in TOOLS {
        let run = folder.run(&format!("{tool} a.comp"));
        assert!(run.code != 0 && !run.err.contains('\x1b'), "{run:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_no_temporary_file() {
    use std::os::unix::process::ExitStatusExt;
    const SIGTERM: i32 = 15;
    let folder = Folder::new(&[("a.vert", VERTEX)]);
    let values: Vec<String> = (0..60).map(|value| value.to_string()).collect();
    let permutations = format!("--permute A={0} --permute B={0}", values.join(","));
    for round in 0..10 {
        let mut child =
            folder.command(&format!("compile a.vert -j 8 --out-dir {round} {permutations}")).spawn().unwrap();
        let has_output = || std::fs::read_dir(folder.0.join(round.to_string())).is_ok_and(|names| names.count() > 8);
        while !has_output() && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        assert!(
            std::process::Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status().unwrap().success()
        );
        assert_eq!(child.wait().unwrap().signal(), Some(SIGTERM));
        let names = folder.names(&round.to_string());
        assert!(names.iter().all(|name| name.ends_with(".spv")), "{names:?}");
    }
}
