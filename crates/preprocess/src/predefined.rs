//! The predefined macros. Each is looked up when its name is first met, so none costs anything until then.

use glasswing_lang::{Dialect, Extension, Profile, Stage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Predefined {
    Line,
    File,
    Number(u32),
    /// `__COUNTER__`
    Counter,
    /// `__INCLUDE_LEVEL__`
    IncludeLevel,
    /// `_Pragma("...")`
    Pragma,
    /// `__has_include(...)`
    HasInclude,
    /// `__has_feature(...)` and its kin, which ask for parts of C++ and of Clang.
    HasFeature,
}

const OF_C: [(&str, Predefined); 9] = [
    ("__COUNTER__", Predefined::Counter),
    ("__INCLUDE_LEVEL__", Predefined::IncludeLevel),
    ("_Pragma", Predefined::Pragma),
    ("__has_include", Predefined::HasInclude),
    ("__has_feature", Predefined::HasFeature),
    ("__has_extension", Predefined::HasFeature),
    ("__has_builtin", Predefined::HasFeature),
    ("__has_attribute", Predefined::HasFeature),
    ("__has_cpp_attribute", Predefined::HasFeature),
];

pub(crate) fn follows_c(dialect: &Dialect) -> bool {
    dialect.is_hlsl() && dialect.version >= 600
}

/// The macro that desktop GLSL defines in each stage.
fn stage_macro(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "GL_VERTEX_SHADER",
        Stage::TessControl => "GL_TESSELLATION_CONTROL_SHADER",
        Stage::TessEvaluation => "GL_TESSELLATION_EVALUATION_SHADER",
        Stage::Geometry => "GL_GEOMETRY_SHADER",
        Stage::Fragment => "GL_FRAGMENT_SHADER",
        Stage::Compute => "GL_COMPUTE_SHADER",
        Stage::RayGeneration => "GL_RAY_GENERATION_SHADER_EXT",
        Stage::Intersection => "GL_INTERSECTION_SHADER_EXT",
        Stage::AnyHit => "GL_ANY_HIT_SHADER_EXT",
        Stage::ClosestHit => "GL_CLOSEST_HIT_SHADER_EXT",
        Stage::Miss => "GL_MISS_SHADER_EXT",
        Stage::Callable => "GL_CALLABLE_SHADER_EXT",
        Stage::Task => "GL_TASK_SHADER_EXT",
        Stage::Mesh => "GL_MESH_SHADER_EXT",
    }
}

pub(crate) fn lookup(name: &str, dialect: &Dialect) -> Option<Predefined> {
    if !name.starts_with(['_', 'G', 'V']) {
        return None;
    }
    let desktop = !dialect.is_es();
    let (defined, value) = match name {
        "__LINE__" => return Some(Predefined::Line),
        "__FILE__" => return Some(Predefined::File),
        "__VERSION__" => (true, dialect.version.into()),
        _ if follows_c(dialect) && name.starts_with('_') => {
            return OF_C.iter().find(|row| row.0 == name).map(|row| row.1);
        }
        _ if dialect.is_hlsl() => return None,
        "VULKAN" => (dialect.client_macros.vulkan != 0, dialect.client_macros.vulkan),
        _ if !name.starts_with("GL_") => return None,
        "GL_SPIRV" => (dialect.client_macros.gl_spirv != 0, dialect.client_macros.gl_spirv),
        "GL_ES" => (!desktop, 1),
        "GL_FRAGMENT_PRECISION_HIGH" => (dialect.at_least(130, 100), 1),
        "GL_core_profile" => (desktop && dialect.version >= 150, 1),
        "GL_compatibility_profile" => (dialect.profile == Profile::Compatibility, 1),
        "GL_ARB_bindless_texture" => (desktop && !dialect.is_spirv(), 1),
        _ if name == stage_macro(dialect.stage) => (desktop, 1),
        _ => (Extension::from_name(name)?.macro_since(!desktop)? <= dialect.version, 1),
    };
    defined.then_some(Predefined::Number(value))
}
