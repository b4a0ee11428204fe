//! The functions that compile, and what they give.

use glasswing_driver::{self as driver, Diagnostic, Includer, Log, Settings, Style, code};
use glasswing_reflect::{Detail, Interface};
use glasswing_tree::Unit;

use crate::{Error, Options, Reflection, Shader, Stage};

/// A SPIR-V module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module {
    stage: Stage,
    words: Vec<u32>,
    warnings: Vec<Diagnostic>,
}

impl Module {
    /// The stage of its entry point, or [`Stage::Library`].
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// What `vkCreateShaderModule` takes.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The words, without a copy.
    pub fn into_words(self) -> Vec<u32> {
        self.words
    }

    /// The contents of a `.spv` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// The warnings of [`compile`]. Those of [`link`] are in [`Program::warnings`].
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

/// Linked stages.
#[derive(Clone, Debug)]
pub struct Program {
    modules: Vec<Module>,
    reflection: Reflection,
    warnings: Vec<Diagnostic>,
}

impl Program {
    /// One for each stage.
    pub fn modules(&self) -> &[Module] {
        &self.modules
    }

    /// The module of one stage, if the program has that stage.
    pub fn module(&self, stage: Stage) -> Option<&Module> {
        self.modules.iter().find(|module| module.stage == stage)
    }

    /// The resources, inputs and outputs.
    pub fn reflection(&self) -> &Reflection {
        &self.reflection
    }

    /// The warnings of all shaders and of linking.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

type Includes<'a> = Option<&'a mut dyn Includer>;

/// Runs some steps, and sorts their diagnostics into a failure or warnings.
fn run<T>(
    options: &Options,
    steps: impl FnOnce(&mut Settings, &mut Log) -> Option<T>,
) -> Result<(T, Vec<Diagnostic>), Error> {
    let mut log = Log::default();
    let result = steps(&mut options.checked_settings()?, &mut log);
    options.settings.warnings.apply(&mut log);
    match result.filter(|_| !log.has_errors()) {
        Some(result) => Ok((result, log.0)),
        None => Err(Error::new(log)),
    }
}

fn stages(shaders: &[Shader], settings: &mut Settings, mut includer: Includes<'_>, log: &mut Log) -> Option<Vec<Unit>> {
    let parse = |shader: &Shader| {
        if shader.stage() == Stage::Library {
            log.error(code::BAD_SETTING, "a library is compiled alone; it cannot be linked or reflected");
            return None;
        }
        shader.configure(settings, log)?;
        driver::parse(&shader.source, settings, driver::reborrow(&mut includer), log)
    };
    // Every shader is parsed, so that all errors are found at once.
    let units: Vec<Option<Unit>> = shaders.iter().map(parse).collect();
    let mut stages = driver::link(units.into_iter().collect::<Option<_>>()?, settings, None, log)?;
    driver::map(&mut stages, settings, log).map(|()| stages)
}

fn require_spirv(settings: &Settings, log: &mut Log) -> Option<()> {
    if settings.target.client.is_none() {
        log.error(code::BAD_SETTING, "the target `source` has no SPIR-V; choose Vulkan or OpenGL");
        return None;
    }
    Some(())
}

fn modules(stages: &[Unit], settings: &Settings, log: &mut Log) -> Option<Vec<Module>> {
    require_spirv(settings, log)?;
    let module = |unit: &Unit| {
        Some(Module {
            stage: Stage::of(unit.dialect.stage),
            words: driver::generate(unit, settings, log)?,
            warnings: Vec::new(),
        })
    };
    stages.iter().map(module).collect()
}

fn compile_any(shader: &Shader, options: &Options, includer: Includes<'_>) -> Result<Module, Error> {
    let (words, warnings) = run(options, |settings, log| {
        shader.configure(settings, log)?;
        require_spirv(settings, log)?;
        driver::compile(&shader.source, settings, includer, log)
    })?;
    Ok(Module { stage: shader.stage(), words, warnings })
}

/// Compiles one shader. An `#include` is an error.
pub fn compile(shader: &Shader, options: &Options) -> Result<Module, Error> {
    compile_any(shader, options, None)
}

/// As [`compile`], with includes.
pub fn compile_with(shader: &Shader, options: &Options, includer: &mut dyn Includer) -> Result<Module, Error> {
    compile_any(shader, options, Some(includer))
}

fn link_any(shaders: &[Shader], options: &Options, includer: Includes<'_>) -> Result<Program, Error> {
    let ((modules, reflection), warnings) = run(options, |settings, log| {
        let stages = stages(shaders, settings, includer, log)?;
        let interfaces: Vec<Interface> = stages.iter().map(|unit| Interface::of(unit, Detail::Objects)).collect();
        let reflection = crate::reflection::view(&interfaces).map_err(|why| log.error(code::TOO_LARGE, why)).ok()?;
        Some((modules(&stages, settings, log)?, reflection))
    })?;
    Ok(Program { modules, reflection, warnings })
}

/// Compiles shaders as one program. Those of one stage are merged into one module.
pub fn link(shaders: &[Shader], options: &Options) -> Result<Program, Error> {
    link_any(shaders, options, None)
}

/// As [`link`], with includes.
pub fn link_with(shaders: &[Shader], options: &Options, includer: &mut dyn Includer) -> Result<Program, Error> {
    link_any(shaders, options, Some(includer))
}

fn check_any(shaders: &[Shader], options: &Options, includer: Includes<'_>) -> Result<Vec<Diagnostic>, Error> {
    if let [library] = shaders
        && library.stage() == Stage::Library
    {
        return compile_any(library, options, includer).map(|module| module.warnings);
    }
    let checked = run(options, |settings, log| {
        let stages = stages(shaders, settings, includer, log)?;
        settings.target.client.map_or(Some(()), |_| modules(&stages, settings, log).map(drop))
    });
    checked.map(|((), warnings)| warnings)
}

/// Finds the faults of one shader, or of several as one program. Gives the warnings if there is no error.
///
/// With [`Target::Source`](crate::Target::Source) it takes every version and profile, from ESSL 1.00 on.
pub fn check(shaders: &[Shader], options: &Options) -> Result<Vec<Diagnostic>, Error> {
    check_any(shaders, options, None)
}

/// As [`check`], with includes.
pub fn check_with(
    shaders: &[Shader],
    options: &Options,
    includer: &mut dyn Includer,
) -> Result<Vec<Diagnostic>, Error> {
    check_any(shaders, options, Some(includer))
}

fn preprocess_any(shader: &Shader, options: &Options, includer: Includes<'_>) -> Result<String, Error> {
    let text = run(options, |settings, log| {
        shader.configure(settings, log)?;
        driver::preprocess(&shader.source, settings, includer, Style::Glslc, log)
    });
    text.map(|(text, _)| text)
}

/// The shader's text with its macros expanded. It compiles as the shader does.
pub fn preprocess(shader: &Shader, options: &Options) -> Result<String, Error> {
    preprocess_any(shader, options, None)
}

/// As [`preprocess`], with includes.
pub fn preprocess_with(shader: &Shader, options: &Options, includer: &mut dyn Includer) -> Result<String, Error> {
    preprocess_any(shader, options, Some(includer))
}
