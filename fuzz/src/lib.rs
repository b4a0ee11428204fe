//! What the fuzz targets share. A target fails by a panic, a hang, a stack overflow or an invalid module.

mod damage;
mod mutate;
mod stack;

use glasswing::{DebugInfo, Dialect, Error, Language, Optimization, Options, Shader, Stage, Target};
use libfuzzer_sys::Corpus;

pub use self::damage::damage;
pub use self::mutate::{fill, splice};
pub use self::stack::catch_stack_overflows;

const STAGES: [&str; 14] = [
    "frag", "vert", "comp", "geom", "tesc", "tese", "mesh", "task", "rgen", "rchit", "rahit", "rint", "rmiss", "rcall",
];

/// A first line such as `//comp` picks the stage. The length picks the options, so mutations reach them all.
pub fn compile(bytes: &[u8], language: Language) -> Corpus {
    let named =
        STAGES.into_iter().find(|suffix| bytes.get(2..).is_some_and(|rest| rest.starts_with(suffix.as_bytes())));
    let stage = named.and_then(Stage::from_suffix).unwrap_or(Stage::Fragment);
    let shaders = [Shader::from_bytes("fuzz", bytes, stage).language(language)];
    let options = Options::new().auto_map(true).target(Target::Vulkan1_3);
    let options = match bytes.len() % 6 {
        0 => options.optimization(Optimization::Speed),
        1 => options.debug_info(DebugInfo::Full),
        2 => options.target(Target::Vulkan1_0),
        3 => options.relaxed_vulkan(true),
        4 => options.target(Target::OpenGl),
        _ => options,
    };
    let is_dxc = language == Language::Hlsl && (bytes.len() / 6) % 2 == 1;
    let options = if is_dxc { options.dialect(Dialect::Dxc).hlsl_16bit_types(bytes.len() % 5 == 0) } else { options };
    match glasswing::link(&shaders, &options) {
        Ok(program) => {
            for module in program.modules() {
                glasswing_spirv::Module::read(module.words()).expect("our own module must read back");
            }
            Corpus::Keep
        }
        Err(error) => {
            render(&error);
            // Only inline SPIR-V may lead to an invalid module.
            let is_ours = |note: &String| note.starts_with("this is a fault in glasswing");
            assert!(!error.diagnostics().iter().flat_map(|it| &it.notes).any(is_ours), "{error}");
            // Shaders with many errors would crowd out those that reach the emitter.
            let errors = error.diagnostics().iter().filter(|it| it.code.starts_with('E')).count();
            if errors > 2 { Corpus::Reject } else { Corpus::Keep }
        }
    }
}

pub fn render(error: &Error) {
    assert!(!error.diagnostics().is_empty());
    for diagnostic in error.diagnostics().iter().take(3) {
        diagnostic.render(false);
    }
}
