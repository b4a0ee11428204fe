//! Builds the C programs in `programs/` against our headers and the shared library, and runs them.
//!
//! With `VALGRIND=1` they run under valgrind. `GLASSWING_C_INCLUDE` names other headers, such as the originals.

#![cfg(unix)]

use std::path::Path;
use std::process::Command;

fn run(name: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let this = std::env::current_exe().unwrap();
    let (libraries, program) = (this.parent().unwrap(), Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
    let headers = std::env::var_os("GLASSWING_C_INCLUDE").map_or(root.join("include"), Into::into);
    let mut cc = Command::new("cc");
    cc.args(["-std=c11", "-Wall", "-Wextra", "-Werror", "-pthread", "-I"]).arg(headers);
    cc.arg(root.join(format!("tests/programs/{name}.c"))).arg("-o").arg(&program);
    cc.arg("-L").arg(libraries).arg("-lglasswing_c").arg(format!("-Wl,-rpath,{}", libraries.display()));
    assert!(cc.status().unwrap().success());
    let mut command = Command::new(&program);
    if std::env::var_os("VALGRIND").is_some() {
        command = Command::new("valgrind");
        command
            .args(["-q", "--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=definite"])
            .arg(&program);
    }
    assert!(command.env_remove("LD_LIBRARY_PATH").status().unwrap().success());
}

#[test]
fn glslang_interface() {
    run("glslang");
}

#[test]
fn shaderc_interface() {
    run("shaderc");
}
