//! Builds the program as it is handed out. A build system starts it once for each shader, so loading it must be quick.

use std::path::Path;
use std::process::Command;

use crate::Result;

/// No shared library is loaded, and at a fixed address the tables of pointers need no relocation.
const STATIC_LINK: [&str; 2] = ["-Ctarget-feature=+crt-static", "-Crelocation-model=static"];

/// The flags go to the last crate alone. For the whole workspace, `crt-static` would rule out the shared C library.
pub fn run(root: &Path) -> Result<()> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(root).args(["rustc", "--locked", "--profile", "dist", "--package", "glasswing-cli"]);
    cargo.args(["--bin", "glasswing", "--"]);
    if cfg!(target_os = "linux") {
        cargo.args(STATIC_LINK);
        // With the functions of a typical run side by side, fewer pages are mapped.
        cargo.arg(format!("-Clink-arg=-T{}", root.join("crates/xtask/typical.ld").display()));
    } else if cfg!(windows) {
        cargo.arg(STATIC_LINK[0]);
    }
    if cargo.status()?.success() { Ok(()) } else { Err("the build failed".into()) }
}
