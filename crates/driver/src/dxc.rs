//! The macros that DXC defines before a shader.

use std::fmt::Write;

use glasswing_hlsl::ShaderModel;
use glasswing_lang::Stage;

use crate::Settings;

/// What follows `__SHADER_STAGE_` in a macro's name, and its value.
const STAGE_MACROS: [(&str, u32); 9] = [
    ("PIXEL", 0),
    ("VERTEX", 1),
    ("GEOMETRY", 2),
    ("HULL", 3),
    ("DOMAIN", 4),
    ("COMPUTE", 5),
    ("LIBRARY", LIBRARY),
    ("MESH", 13),
    ("AMPLIFICATION", 14),
];
const LIBRARY: u32 = 6;

/// The release of DXC whose behaviour this is.
pub const DXC_VERSION: [u32; 2] = [1, 9];
const RELEASE: [(&str, u32); 4] =
    [("MAJOR", DXC_VERSION[0]), ("MINOR", DXC_VERSION[1]), ("RELEASE", 2602), ("COMMITS", 17)];

/// For the ways in that name no profile.
const NEWEST_MODEL: ShaderModel = ShaderModel { major: 6, minor: 9 };

fn stage_number(stage: Stage) -> u32 {
    match stage {
        Stage::Fragment => 0,
        Stage::Vertex => 1,
        Stage::Geometry => 2,
        Stage::TessControl => 3,
        Stage::TessEvaluation => 4,
        Stage::Compute => 5,
        Stage::Mesh => 13,
        Stage::Task => 14,
        // DXC has the stages of ray tracing in libraries only.
        _ => LIBRARY,
    }
}

/// A `#define` line for each.
pub(crate) fn predefined_macros(settings: &Settings, stage: Stage) -> String {
    let mut text = String::with_capacity(1024);
    let mut define = |prefix: &str, name: &str, value: u32| _ = writeln!(text, "#define {prefix}{name} {value}");
    let hlsl = &settings.hlsl;
    define("__hlsl_dx_compiler", "", 1);
    define("__HLSL_", "VERSION", hlsl.version as u32);
    if hlsl.enable_16bit_types {
        define("__HLSL_", "ENABLE_16_BIT", 1);
    }
    if let Some(target) = settings.target.resolve() {
        define("__spirv__", "", 1);
        define("__SPIRV_", "MAJOR_VERSION__", 1);
        define("__SPIRV_", "MINOR_VERSION__", target.spirv.0.into());
    }
    RELEASE.into_iter().for_each(|(name, value)| define("__DXC_VERSION_", name, value));
    STAGE_MACROS.into_iter().for_each(|(name, value)| define("__SHADER_STAGE_", name, value));
    let model = hlsl.shader_model.unwrap_or(NEWEST_MODEL);
    define("__SHADER_TARGET_", "STAGE", if hlsl.is_library { LIBRARY } else { stage_number(stage) });
    define("__SHADER_TARGET_", "MAJOR", model.major);
    define("__SHADER_TARGET_", "MINOR", model.minor);
    text
}
