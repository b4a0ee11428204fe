//! A build system starts this program once for each shader, so the time to load it counts.

fn setting(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

/// gold and mold refuse a script that only adds to their layout.
fn has_default_linker() -> bool {
    let flags = setting("CARGO_ENCODED_RUSTFLAGS");
    ["RUSTC_LINKER", "MOLD_PATH"].iter().all(|name| setting(name).is_empty())
        && !["link", "-fuse-ld"].iter().any(|word| flags.contains(word))
}

fn main() {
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
    }
}
