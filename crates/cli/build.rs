//! A build system starts this program once for each shader, so the time to load it counts.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name| std::env::var(name).unwrap_or_default();
    let is_static = setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if setting("TARGET").ends_with("-linux-gnu") && !is_static {
        // The unwinder comes from GCC's static library, so that there is one shared library less to load.
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
        // At a fixed address, the tables of pointers need no relocation, and their pages are never copied.
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
