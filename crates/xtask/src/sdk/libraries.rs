//! One library under many names.

use std::process::Command;

use super::build::{Build, System};
use super::prefix::Prefix;
use crate::Result;
use crate::dist::succeed;

const OWN: &str = "glasswing_c";

struct Shared {
    name: &'static str,
    /// What follows `.so` in its SONAME.
    version: &'static str,
    /// Patterns for its symbols.
    exports: &'static str,
}

/// There is no `libglslang.so.16`: the classes are inline, so programs that were built against the original's would
/// not load with it.
const SHARED: [Shared; 4] = [
    Shared {
        name: OWN,
        version: ".0",
        exports: "glslang_*; glasswing_shader_*; glasswing_program_*; glasswing_disassemble; shaderc_*; Dxc*;",
    },
    Shared { name: "shaderc", version: ".1", exports: "shaderc_*;" },
    Shared { name: "shaderc_shared", version: ".1", exports: "shaderc_*;" },
    Shared { name: "dxcompiler", version: "", exports: "Dxc*;" },
];

/// The other names of the static library. CMake's `FindVulkan` wants each of glslang's parts, and takes them for static.
const ARCHIVES: [&str; 8] = [
    "shaderc_combined",
    "glslang",
    "glslang-default-resource-limits",
    "SPIRV",
    "MachineIndependent",
    "GenericCodeGen",
    "OSDependent",
    "OGLCompiler",
];

/// Paths from the prefix.
pub struct Files {
    pub shared: String,
    /// Empty outside Windows.
    pub import: String,
    pub archive: String,
}

pub fn own_files(system: System) -> Files {
    let shared = match system {
        System::Elf => format!("lib/lib{OWN}.so{}", SHARED[0].version),
        System::Apple => format!("lib/lib{OWN}.dylib"),
        System::MinGw | System::Msvc => format!("bin/{OWN}.dll"),
    };
    let import = if system.is_windows() { format!("lib/{}", import_library(OWN, system)) } else { String::new() };
    Files { shared, import, archive: format!("lib/{}", system.archive(OWN)) }
}

fn import_library(name: &str, system: System) -> String {
    match system {
        // Its static library has the plain name.
        System::Msvc if name == OWN => format!("{name}.dll.lib"),
        System::Msvc => format!("{name}.lib"),
        _ => format!("lib{name}.dll.a"),
    }
}

pub fn install(build: &Build, prefix: &Prefix) -> Result<()> {
    let system = build.system;
    let archive = system.archive(OWN);
    prefix.copy(&build.folder.join(&archive), format!("lib/{archive}"))?;
    ARCHIVES.iter().try_for_each(|name| prefix.alias("lib", &archive, &system.archive(name), system))?;
    for shared in &SHARED {
        let name = shared.name;
        if system.is_windows() {
            // An import library names the DLL that it was made with, so each of these leads to `glasswing_c.dll`.
            prefix.copy(
                &build.folder.join(import_library(OWN, system)),
                format!("lib/{}", import_library(name, system)),
            )?;
            prefix.copy(&build.folder.join(format!("{OWN}.dll")), format!("bin/{name}.dll"))?;
        } else {
            link(shared, build, prefix)?;
        }
    }
    Ok(())
}

/// Links a shared library from the static one, as only the linker can give it its own name.
fn link(shared: &Shared, build: &Build, prefix: &Prefix) -> Result<()> {
    let is_apple = build.system == System::Apple;
    let plain = format!("lib{}.{}", shared.name, if is_apple { "dylib" } else { "so" });
    let file = if is_apple { plain.clone() } else { format!("{plain}{}", shared.version) };
    let scratch = build.folder.join("sdk");
    std::fs::create_dir_all(&scratch)?;
    let (output, archive) = (scratch.join(&file), build.folder.join(build.system.archive(OWN)));
    let mut linker = Command::new(build.linker());
    linker.current_dir(&scratch).arg("-o").arg(&output);
    if is_apple {
        linker.args(["-dynamiclib", "-Wl,-dead_strip", &format!("-Wl,-install_name,@rpath/{file}")]);
        let patterns = shared.exports.split_terminator(';');
        linker.args(patterns.map(|pattern| format!("-Wl,-exported_symbol,_{}", pattern.trim())));
        linker.arg("-Wl,-force_load").arg(archive);
    } else {
        std::fs::write(scratch.join("exports"), format!("{{ global: {} local: *; }};\n", shared.exports))?;
        linker.args(["-shared", "-s", &format!("-Wl,-soname,{file}"), "-Wl,--version-script=exports"]);
        linker.args(["-Wl,--gc-sections,--no-undefined,-z,relro,-z,now,-z,noexecstack", "-Wl,--whole-archive"]);
        linker.arg(archive).arg("-Wl,--no-whole-archive");
    }
    succeed(linker.args(build.system.libraries_of_std().iter().map(|name| format!("-l{name}"))))?;
    prefix.copy(&output, format!("lib/{file}"))?;
    if file == plain { Ok(()) } else { prefix.alias("lib", &file, &plain, build.system) }
}
