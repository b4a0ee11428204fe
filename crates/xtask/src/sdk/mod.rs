//! Installs the program, the libraries, the headers and the files for CMake and pkg-config, under the names that
//! builds look for. Every path in them is relative, so the folder can be moved.

mod build;
mod libraries;
mod prefix;

use std::path::{Path, PathBuf};

use self::build::{Build, System};
use self::prefix::Prefix;
use crate::{Result, USAGE};

/// The names under which the program is another tool.
const TOOLS: [&str; 7] = ["glslang", "glslangValidator", "glslc", "dxc", "spirv-val", "spirv-as", "spirv-dis"];

/// Those of the originals, which builds compare with what they need.
const GLSLANG_VERSION: &str = "16.6.0";
const SHADERC_VERSION: &str = "2026.3.1";

struct Package {
    name: &'static str,
    version: &'static str,
    library: &'static str,
}

const PACKAGES: [Package; 6] = [
    Package { name: "glasswing", version: env!("CARGO_PKG_VERSION"), library: "glasswing_c" },
    Package { name: "glslang", version: GLSLANG_VERSION, library: "glasswing_c" },
    Package { name: "spirv", version: GLSLANG_VERSION, library: "glasswing_c" },
    Package { name: "shaderc", version: SHADERC_VERSION, library: "shaderc_shared" },
    Package { name: "shaderc_static", version: SHADERC_VERSION, library: "shaderc_combined" },
    Package { name: "shaderc_combined", version: SHADERC_VERSION, library: "shaderc_combined" },
];

pub fn run(root: &Path, arguments: &[&str]) -> Result<()> {
    let (mut folder, mut target, mut profile) = (None, None, "release");
    let mut words = arguments.iter().copied();
    while let Some(word) = words.next() {
        match word {
            "--target" => target = Some(words.next().ok_or(USAGE)?),
            "--profile" => profile = words.next().ok_or(USAGE)?,
            _ if word.starts_with('-') || word.is_empty() || folder.is_some() => return Err(USAGE.into()),
            _ => folder = Some(word),
        }
    }
    // A prefix that cannot be written is told before the build, which takes minutes.
    let prefix = Prefix::create(Path::new(folder.ok_or(USAGE)?))?;
    let build = Build::run(root, target, profile)?;

    install_program(&build, &prefix)?;
    libraries::install(&build, &prefix)?;
    prefix.copy_tree(&root.join("crates/c/include"), Path::new("include"))?;
    link_vulkan_headers(&build, &prefix)?;
    install_packages(root, &build, &prefix)?;
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        prefix.copy(&root.join(licence), format!("share/doc/glasswing/{licence}"))?;
    }
    eprintln!("installed in {}", prefix.root().display());
    Ok(())
}

fn install_program(build: &Build, prefix: &Prefix) -> Result<()> {
    let program = build.system.program("glasswing");
    prefix.copy(&build.folder.join(&program), format!("bin/{program}"))?;
    TOOLS.iter().try_for_each(|tool| prefix.alias("bin", &program, &build.system.program(tool), build.system))
}

/// CMake's `FindVulkan` takes the headers of all its components to be beside `vulkan/vulkan.h`. So that it finds ours,
/// those of Vulkan appear in the prefix too.
fn link_vulkan_headers(build: &Build, prefix: &Prefix) -> Result<()> {
    if build.is_cross || prefix.root().join("include/vulkan").exists() {
        return Ok(());
    }
    let of_sdk = std::env::var_os("VULKAN_SDK").map(|sdk| Path::new(&sdk).join("include"));
    let mut places =
        of_sdk.into_iter().chain(["/usr/local/include", "/opt/homebrew/include", "/usr/include"].map(PathBuf::from));
    let Some(headers) = places.find(|place| place.join("vulkan/vulkan.h").exists()) else {
        eprintln!("note: Vulkan's headers were not found, so CMake's FindVulkan will not find the SDK's own");
        return Ok(());
    };
    let mut folders = ["vulkan", "vk_video"].into_iter().filter(|name| headers.join(name).exists());
    folders.try_for_each(|name| prefix.link_folder(&headers.join(name), &Path::new("include").join(name)))
}

fn install_packages(root: &Path, build: &Build, prefix: &Prefix) -> Result<()> {
    let (templates, system) = (root.join("crates/c/sdk"), build.system);
    let system_libraries =
        system.libraries_of_std().iter().map(|name| format!("-l{name}")).collect::<Vec<_>>().join(" ");
    for Package { name, version, library } in PACKAGES {
        // Without the run path, the loader would find no library, or an original of the same name.
        let (beside, private) = match system {
            _ if library == "shaderc_combined" => (&*system_libraries, ""),
            System::Elf | System::Apple => ("-Wl,-rpath,${libdir}", &*system_libraries),
            System::MinGw | System::Msvc => ("", &*system_libraries),
        };
        let values =
            [("NAME", name), ("VERSION", version), ("LIBRARY", library), ("BESIDE", beside), ("PRIVATE", private)];
        prefix.fill(&templates.join("package.pc.in"), format!("lib/pkgconfig/{name}.pc"), &values)?;
    }
    let own = libraries::own_files(system);
    let values = [
        ("VERSION", GLSLANG_VERSION),
        ("SHARED", &own.shared),
        ("IMPORT", &own.import),
        ("STATIC", &own.archive),
        ("PROGRAM", &system.program("glslang")),
        ("SYSTEM_LIBRARIES", &system.libraries_of_std().join(";")),
    ];
    for name in ["glslang-config.cmake", "glslang-config-version.cmake"] {
        prefix.fill(&templates.join(format!("{name}.in")), format!("lib/cmake/glslang/{name}"), &values)?;
    }
    Ok(())
}
