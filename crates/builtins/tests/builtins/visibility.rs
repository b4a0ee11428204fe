//! A built-in that is invisible leaves its name free; one that is refused says what it needs.

use glasswing::{Options, Shader, Stage};
use glasswing_builtins::{Catalog, names};
use glasswing_lang::{Client, Dialect, Extension, Language, Profile, SpirvVersion, Target};
use glasswing_tree::{Lowering, Scalar};

use crate::{compile, source};

fn first_error(stage: Stage, text: &str) -> Option<String> {
    let outcome = glasswing::check(&[Shader::new("test", text, stage)], &Options::new().auto_map(true));
    outcome.err().map(|error| error.diagnostics()[0].render(false))
}

#[test]
fn a_name_is_free_where_its_function_is_invisible() {
    let text = "#version 310 es\nint dFdx(int x) { return x; }\nvoid main() { dFdx(1); }";
    assert_eq!(first_error(Stage::Vertex, text), None);
    assert!(first_error(Stage::Fragment, text).is_some());
}

#[test]
fn a_refused_built_in_names_its_extension() {
    for (body, extension) in [
        ("subgroupAdd(1);", "KHR_shader_subgroup_arithmetic"),
        ("uint size = gl_SubgroupSize;", "KHR_shader_subgroup_basic"),
        ("atomicAdd(sum, 1.0);", "EXT_shader_atomic_float"),
        ("textureSize(plain, 0);", "EXT_samplerless_texture_functions"),
    ] {
        let globals = "shared float sum; uniform texture2D plain;";
        let error = compile(Stage::Compute, &source("", globals, body)).unwrap_err();
        assert!(error.to_string().contains(extension), "{error}");
        compile(Stage::Compute, &source(extension, globals, body)).unwrap();
    }
}

#[test]
fn the_compatibility_profile_keeps_removed_names() {
    let has = |profile, name| {
        names(&Dialect::new(Language::Glsl, glasswing_lang::Stage::Vertex, 460, profile, None)).contains(&name)
    };
    for name in ["texture2D", "ftransform", "gl_ModelViewMatrix", "gl_FrontColor"] {
        assert!(has(Profile::Compatibility, name) && !has(Profile::Core, name), "{name}");
    }
}

/// Calls each overload that takes only numbers, with variables. Vulkan has no derivatives of doubles.
#[test]
fn every_numeric_overload_compiles() {
    let target = Target { client: Client::Vulkan { minor: 3 }, spirv: SpirvVersion(6), relaxed: false };
    let dialect = Dialect::new(Language::Glsl, glasswing_lang::Stage::Fragment, 460, Profile::Core, Some(target));
    let is_wanted = |name: &&str| !name.contains("bindless") && !name.contains("NV_mesh") && !name.contains("spirv");
    let extensions: Vec<_> = Extension::ALL.iter().map(|it| &it.name()["GL_".len()..]).filter(is_wanted).collect();
    let needs_constants = ["Clustered", "swizzleInv", "interpolateAt", "atomic", "Barrier", "Interlock", "debugPrintf"];

    let (mut catalog, mut body, mut count) = (Catalog::default(), String::new(), 0);
    for name in names(&dialect).into_iter().filter(|name| !needs_constants.iter().any(|part| name.contains(part))) {
        let Some(function) = catalog.function(name, &dialect).filter(|_| name != "abortEXT") else { continue };
        for overload in catalog.overloads(function) {
            let parameters = catalog.parameters(overload);
            let is_number = |it: &glasswing_builtins::Parameter| it.ty.is_numeric() && it.is_plain();
            let is_double_derivative = matches!(overload.op.lowering(), Lowering::Derivative(_))
                && overload.result.component() == Some(Scalar::Double);
            if parameters.iter().all(is_number) && !is_double_derivative {
                let locals: String =
                    parameters.iter().zip(0..).map(|(it, n)| format!("{} a{n}; ", it.spell())).collect();
                let arguments: Vec<_> = (0..parameters.len()).map(|n| format!("a{n}")).collect();
                body += &format!("{{ {locals}{name}({}); }}\n", arguments.join(", "));
                count += 1;
            }
        }
    }
    assert!(count > 4000, "{count}");
    compile(Stage::Fragment, &source(&extensions.join(" "), "", &body)).unwrap();
}
