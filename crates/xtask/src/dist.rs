//! Builds the program as it is handed out. A build system starts it once for each shader, so loading it must be quick.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;

/// No shared library is loaded, and at a fixed address the tables of pointers need no relocation.
const STATIC_LINK: [&str; 2] = ["-Ctarget-feature=+crt-static", "-Crelocation-model=static"];

/// Each instance of a generic function then has a name of its own, by which `typical.ld` can pick it.
const FULL_NAMES: &str = "-Csymbol-mangling-version=v0";

pub fn run(root: &Path) -> Result<()> {
    let Some(profdata) = find_profdata()? else {
        eprintln!(
            "note: building without profile-guided optimization, which needs `rustup component add llvm-tools`, \
             or `LLVM_PROFDATA` set to the llvm-profdata of rustc's version of LLVM"
        );
        return build(root, None);
    };
    let profile = measure(root, &profdata)?;
    build(root, Some(format!("-Cprofile-use={}", profile.display())))
}

/// Only the tool of rustc's own version of LLVM reads its profiles: rustup's, or one with that version in its name.
fn find_profdata() -> Result<Option<PathBuf>> {
    if let Some(named) = std::env::var_os("LLVM_PROFDATA") {
        return Ok(Some(named.into()).filter(|path: &PathBuf| !path.as_os_str().is_empty()));
    }
    let ask =
        |question| -> Result<String> { Ok(String::from_utf8(Command::new("rustc").arg(question).output()?.stdout)?) };
    let of_rustup = Path::new(ask("--print=target-libdir")?.trim()).with_file_name("bin").join("llvm-profdata");
    let versions = ask("-vV")?;
    let major = versions.split("LLVM version: ").nth(1).and_then(|version| version.split('.').next());
    let on_path = major.map(|major| format!("llvm-profdata-{major}").into());
    Ok([of_rustup].into_iter().chain(on_path).find(|tool| Command::new(tool).arg("--help").output().is_ok()))
}

/// Builds a program that counts its branches, and runs it on the benchmarks' shaders. Gives the merged profile.
fn measure(root: &Path, profdata: &Path) -> Result<PathBuf> {
    let dist = root.join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into())).join("dist");
    let folder = dist.join("profiles");
    let (counts, merged) = (folder.join("training"), folder.join("merged.profdata"));
    build(root, Some(format!("-Cprofile-generate={}", folder.join("build-scripts").display())))?;

    if counts.exists() {
        std::fs::remove_dir_all(&counts)?;
    }
    let mut train = cargo(root);
    train.args(["run", "--locked", "--package", "glasswing-bench", "--", "train"]).arg(dist.join("glasswing"));
    succeed(train.env("LLVM_PROFILE_FILE", counts.join("%m")))?;
    succeed(Command::new(profdata).args(["merge", "-o"]).args([&merged, &counts]))?;
    Ok(merged)
}

/// The flags for linking go to the last crate alone. For all, `crt-static` would rule out the procedural macros.
fn build(root: &Path, profile_flag: Option<String>) -> Result<()> {
    let of_user = std::env::var("RUSTFLAGS").unwrap_or_default();
    let for_all: Vec<&str> = of_user.split_whitespace().chain([FULL_NAMES]).chain(profile_flag.as_deref()).collect();
    let mut cargo = cargo(root);
    cargo.env("CARGO_ENCODED_RUSTFLAGS", for_all.join("\x1f"));
    cargo.args(["rustc", "--locked", "--profile", "dist", "--package", "glasswing-cli", "--bin", "glasswing", "--"]);
    if cfg!(target_os = "linux") {
        cargo.args(STATIC_LINK);
        // With the functions of a typical run side by side, fewer pages are mapped.
        cargo.arg(format!("-Clink-arg=-T{}", root.join("crates/xtask/typical.ld").display()));
    } else if cfg!(windows) {
        cargo.arg(STATIC_LINK[0]);
    }
    succeed(&mut cargo)
}

pub fn cargo(root: &Path) -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(root);
    cargo
}

pub fn succeed(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().map_err(|error| format!("cannot run {program}: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("{program} failed").into()) }
}
