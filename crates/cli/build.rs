//! A build system starts this program once for each shader, so the time to load it counts.

use std::path::Path;
use std::process::Command;

/// The shared libraries that rustc asks for, each with a linker script that takes its place.
const STAND_INS: [(&str, &str); 7] = [
    ("c", "GROUP(libc.a libgcc.a libgcc_eh.a)"),
    ("gcc_s", "INPUT(libgcc_eh.a)"),
    ("m", "INPUT(libm.a)"),
    ("dl", "INPUT(libdl.a)"),
    ("pthread", "INPUT(libpthread.a)"),
    ("rt", "INPUT(librt.a)"),
    ("util", "INPUT(libutil.a)"),
];

fn setting(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

/// Whoever picks a linker or its flags gets an ordinary link. gold and mold refuse our scripts.
fn has_default_linker() -> bool {
    let flags = setting("CARGO_ENCODED_RUSTFLAGS");
    ["RUSTC_LINKER", "MOLD_PATH"].iter().all(|name| setting(name).is_empty())
        && !["link", "crt-static", "sanitizer"].iter().any(|word| flags.contains(word))
}

/// Some systems keep it in a package of its own.
fn has_static_libc() -> bool {
    Command::new("cc").arg("-print-file-name=libc.a").output().is_ok_and(|found| found.stdout.starts_with(b"/"))
}

/// rustc's `crt-static` would do this, but for the whole workspace, which then could have no shared C library.
fn link_statically() -> std::io::Result<()> {
    let folder = setting("OUT_DIR");
    for (name, script) in STAND_INS {
        std::fs::write(Path::new(&folder).join(format!("lib{name}.so")), script)?;
    }
    println!("cargo::rustc-link-arg-bins=-L{folder}");
    println!("cargo::rustc-link-arg-bins=-static");
    Ok(())
}

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=typical.ld");
    println!("cargo::rerun-if-env-changed=MOLD_PATH");
    let is_static = setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if setting("TARGET").ends_with("-linux-gnu") && !is_static {
        // The unwinder comes from GCC's static library, so that there is one shared library less to load.
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
        // At a fixed address, the tables of pointers need no relocation, and their pages are never copied.
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    if setting("TARGET") == "x86_64-unknown-linux-gnu" && setting("PROFILE") == "release" && has_default_linker() {
        // With the functions of a typical run side by side, fewer pages are mapped.
        println!("cargo::rustc-link-arg-bins=-T{}/typical.ld", setting("CARGO_MANIFEST_DIR"));
        if has_static_libc() {
            link_statically()?;
        }
    }
    Ok(())
}
