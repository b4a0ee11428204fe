//! Our validator judges every module that a case writes, and so does Khronos's spirv-val where it is installed.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use libtest_mimic::Trial;

/// The Vulkan version that takes each version of SPIR-V, from 1.0 on.
const ENVIRONMENTS: [&str; 7] =
    ["vulkan1.0", "vulkan1.1", "vulkan1.1", "vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3"];

static PROGRAM: LazyLock<OsString> = LazyLock::new(|| std::env::var_os("SPIRV_VAL").unwrap_or("spirv-val".into()));
static IS_INSTALLED: LazyLock<bool> = LazyLock::new(|| Command::new(&*PROGRAM).arg("--version").output().is_ok());

/// A trial that is reported as ignored without spirv-val, and fails if `SPIRV_VAL` names one that does not run.
pub fn presence() -> Trial {
    let is_missing = !*IS_INSTALLED && std::env::var_os("SPIRV_VAL").is_none();
    if is_missing {
        eprintln!("warning: spirv-val is not on the PATH, so it does not judge the modules of the text tests");
    }
    let run = || if *IS_INSTALLED { Ok(()) } else { Err(format!("cannot run {}", PROGRAM.display()).into()) };
    Trial::test("spirv-val judges every module", run).with_ignored_flag(is_missing)
}

/// The flags for a module that was compiled with these arguments, and then `more`.
pub fn flags(arguments: &[String], module: &[u8], more: &[String]) -> Vec<String> {
    let is_given = |word: &str| arguments.iter().any(|argument| argument.ends_with(word));
    let mut flags = Vec::new();
    if !more.iter().any(|flag| flag == "--target-env") {
        let minor_version = module.get(5).copied().unwrap_or(0);
        let vulkan = ENVIRONMENTS.get(usize::from(minor_version)).unwrap_or(&"vulkan1.4");
        let is_opengl = ["-G", "opengl", "opengl100", "opengl4.5"].into_iter().any(is_given);
        flags.extend(["--target-env", if is_opengl { "opengl4.5" } else { vulkan }]);
    }
    if is_given("fvk-use-dx-layout") || is_given("fvk-use-scalar-layout") {
        flags.push("--scalar-block-layout");
    } else if is_given("spirv") || is_given(".hlsl") {
        flags.push("--relax-block-layout");
    }
    flags.into_iter().map(str::to_owned).chain(more.iter().cloned()).collect()
}

pub fn validate(module: &Path, flags: &[String]) -> Result<(), String> {
    let mut ours = Command::new(env!("CARGO_BIN_EXE_glasswing"));
    ours.arg("spirv-val");
    let judges = [Some(("glasswing spirv-val", ours)), IS_INSTALLED.then(|| ("spirv-val", Command::new(&*PROGRAM)))];
    for (name, mut judge) in judges.into_iter().flatten() {
        let output = judge.args(flags).arg(module).output().map_err(|error| error.to_string())?;
        if !output.status.success() {
            return Err(format!("{name} {}: {}", flags.join(" "), String::from_utf8_lossy(&output.stderr)));
        }
    }
    Ok(())
}
