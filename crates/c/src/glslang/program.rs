//! `glslang_program_t`.

use std::ffi::{CString, c_char, c_int, c_uint};

use glasswing_driver::{self as driver, Log, Optimization, Settings, code};
use glasswing_lang::Stage;
use glasswing_tree::Unit;

use super::input::{self, Bit, Messages};
use super::shader::{Recipe, Shader};
use crate::ffi;

/// The switches that `glslang_spv_options_t` starts with. Nothing after them is read.
#[repr(C)]
#[derive(Default)]
pub struct SpirvOptions {
    generate_debug_info: bool,
    strip_debug_info: bool,
    disable_optimizer: bool,
    optimize_size: bool,
    optimize_performance: bool,
    disassemble: bool,
    validate: bool,
    emit_nonsemantic_shader_debug_info: bool,
    emit_nonsemantic_shader_debug_source: bool,
    compile_only: bool,
}

#[derive(Default)]
pub struct Program {
    /// They must live until `link`.
    shaders: Vec<*mut Shader>,
    recipes: Vec<Recipe>,
    messages: Messages,
    stages: Vec<Unit>,
    /// Whether it was mapped, and if so whether across stages.
    mapped: Option<bool>,
    /// A source file's name was set, which the units do not have.
    is_renamed: bool,
    words: Vec<u32>,
    info_log: CString,
    debug_log: CString,
    spirv_log: CString,
}

impl Program {
    fn settings(&self, stage: Option<Stage>) -> Settings {
        let recipe = self.recipes.iter().find(|recipe| stage.is_none_or(|stage| stage == recipe.source.stage));
        let mut settings = recipe.map(|recipe| recipe.settings.clone()).unwrap_or_default();
        settings.link.keep_uncalled = self.messages.has(Bit::KeepUncalled);
        settings.link.validate_io = self.messages.has(Bit::ValidateIo);
        settings.link.drop_unread_outputs = self.messages.has(Bit::LinkTimeOptimization);
        settings
    }

    unsafe fn link(&mut self, log: &mut Log) -> Option<()> {
        let mut units = Vec::new();
        (self.recipes, self.stages, self.mapped) = Default::default();
        for &shader in &self.shaders {
            let shader = unsafe { shader.as_mut() }?;
            if !shader.is_valid {
                log.error(code::BAD_SETTING, "a shader of the program has not been parsed without errors");
                return None;
            }
            units.push(shader.unit.take().or_else(|| shader.recipe.parse(None, log))?);
            self.recipes.push(shader.recipe.clone());
        }
        let mut dump = self.messages.has(Bit::Tree).then(String::new);
        let stages = driver::link(units, &self.settings(None), dump.as_mut(), log);
        dump.inspect(|dump| self.debug_log = ffi::c_string(dump));
        stages.map(|stages| self.stages = stages)
    }

    fn map(&self, stages: &mut [Unit], is_across: bool, log: &mut Log) -> Option<()> {
        if !is_across {
            let mut each = stages.chunks_mut(1);
            return each.try_for_each(|stage| driver::map(stage, &self.settings(Some(stage[0].dialect.stage)), log));
        }
        let mut settings = self.settings(None);
        settings.mapping.cross_stage = true;
        for other in self.recipes.iter().skip(1).map(|recipe| &recipe.settings.mapping) {
            settings.mapping.shifts.extend_from_slice(&other.shifts);
            settings.mapping.resource_sets.extend_from_slice(&other.resource_sets);
        }
        driver::map(stages, &settings, log)
    }

    /// Maps once only: a second time would shift the bindings again.
    fn map_io(&mut self, is_across: bool) -> c_int {
        self.step(|program, log| {
            if program.mapped.is_some() {
                return Some(());
            }
            let mut stages = std::mem::take(&mut program.stages);
            program.map(&mut stages, is_across, log).filter(|()| !stages.is_empty())?;
            (program.stages, program.mapped) = (stages, Some(is_across));
            Some(())
        })
    }

    /// Goes through every step again, for the options that glslang takes late but that the front end must know.
    fn rebuild(&self, settings: &Settings, log: &mut Log) -> Option<Vec<Unit>> {
        let parse = |recipe: &Recipe| {
            let mut recipe = recipe.clone();
            recipe.settings.emit = settings.emit.clone();
            recipe.parse(None, log)
        };
        let units = self.recipes.iter().map(parse).collect::<Option<_>>()?;
        let mut stages = driver::link(units, settings, None, log)?;
        self.mapped.map_or(Some(()), |is_across| self.map(&mut stages, is_across, log)).map(|()| stages)
    }

    fn generate(&self, stage: Option<Stage>, options: &SpirvOptions, log: &mut Log) -> Option<Vec<u32>> {
        let mut settings = self.settings(stage);
        let emit = &mut settings.emit;
        (emit.lines, emit.strip, emit.no_link) =
            (options.generate_debug_info, options.strip_debug_info, options.compile_only);
        emit.debug_source = options.emit_nonsemantic_shader_debug_source;
        emit.debug_info = options.emit_nonsemantic_shader_debug_info || emit.debug_source;
        settings.optimization = match options {
            SpirvOptions { disable_optimizer: true, .. } => Optimization::Off,
            SpirvOptions { optimize_size: true, .. } => Optimization::Size,
            SpirvOptions { optimize_performance: true, .. } => Optimization::Speed,
            _ => Optimization::Default,
        };
        let needs_rebuild =
            settings.emit.debug_info || options.compile_only || (self.is_renamed && options.generate_debug_info);
        let rebuilt = if needs_rebuild { Some(self.rebuild(&settings, log)?) } else { None };
        let mut stages = rebuilt.as_ref().unwrap_or(&self.stages).iter();
        let Some(unit) = stages.find(|unit| Some(unit.dialect.stage) == stage && unit.dialect.is_spirv()) else {
            log.error(code::BAD_SETTING, "the program has no such stage that was linked for Vulkan or OpenGL");
            return None;
        };
        driver::generate(unit, &settings, log)
    }

    /// Gives a step's result and its messages.
    fn run<T>(&mut self, step: impl FnOnce(&mut Program, &mut Log) -> Option<T>) -> (Option<T>, String) {
        let mut log = Log::default();
        match ffi::guard(|| step(self, &mut log)) {
            Some(result) => (result, self.messages.format(log)),
            None => (None, format!("ERROR: {}\n", ffi::INTERNAL_ERROR)),
        }
    }

    fn step(&mut self, step: impl FnOnce(&mut Program, &mut Log) -> Option<()>) -> c_int {
        let (result, text) = self.run(step);
        if !text.is_empty() {
            self.info_log = ffi::c_string(&(self.info_log.to_string_lossy().into_owned() + &text));
        }
        result.is_some().into()
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_create() -> *mut Program {
    ffi::create(Program::default())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_program_delete(program: *mut Program) {
    unsafe { ffi::release(program) }
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_add_shader(program: Option<&mut Program>, shader: *mut Shader) {
    program.into_iter().for_each(|program| program.shaders.push(shader));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_program_link(program: Option<&mut Program>, messages: Messages) -> c_int {
    let Some(program) = program else { return 0 };
    program.messages = messages;
    program.step(|program, log| unsafe { program.link(log) })
}

/// Debug information holds the text that was compiled, so there is nothing to add.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_add_source_text(_: *mut Program, _: c_int, _: *const c_char, _: usize) {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_program_set_source_file(
    program: Option<&mut Program>,
    stage: c_int,
    name: *const c_char,
) {
    let Some(program) = program else { return };
    if let Some(recipe) = program.recipes.iter_mut().find(|recipe| Some(recipe.source.stage) == input::stage(stage)) {
        recipe.rename(unsafe { ffi::string(name) });
        program.is_renamed = true;
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_map_io(program: Option<&mut Program>) -> c_int {
    program.map_or(0, |program| program.map_io(false))
}

/// glslang's GLSL mapper and resolver work across stages. They hold nothing, so each is a mere token.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_map_io_with_resolver_and_mapper(
    program: Option<&mut Program>,
    _: *mut u8,
    mapper: *mut u8,
) -> c_int {
    program.map_or(0, |program| program.map_io(!mapper.is_null()))
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_glsl_mapper_create() -> *mut u8 {
    std::ptr::dangling_mut()
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_glsl_mapper_delete(_: *mut u8) {}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_glsl_resolver_create(_: *mut Program, _: c_int) -> *mut u8 {
    std::ptr::dangling_mut()
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_glsl_resolver_delete(_: *mut u8) {}

#[unsafe(export_name = "glslang_program_SPIRV_generate")]
pub extern "C" fn generate(program: Option<&mut Program>, stage: c_int) {
    generate_with_options(program, stage, None);
}

#[unsafe(export_name = "glslang_program_SPIRV_generate_with_options")]
pub extern "C" fn generate_with_options(program: Option<&mut Program>, stage: c_int, options: Option<&SpirvOptions>) {
    let Some(program) = program else { return };
    let default = SpirvOptions::default();
    let (words, text) =
        program.run(|program, log| program.generate(input::stage(stage), options.unwrap_or(&default), log));
    (program.words, program.spirv_log) = (words.unwrap_or_default(), ffi::c_string(&text));
}

#[unsafe(export_name = "glslang_program_SPIRV_get_size")]
pub extern "C" fn get_size(program: Option<&Program>) -> usize {
    program.map_or(0, |program| program.words.len())
}

#[unsafe(export_name = "glslang_program_SPIRV_get")]
pub unsafe extern "C" fn get(program: Option<&Program>, out: *mut c_uint) {
    if let Some(program) = program.filter(|_| !out.is_null()) {
        unsafe { out.copy_from(program.words.as_ptr(), program.words.len()) };
    }
}

#[unsafe(export_name = "glslang_program_SPIRV_get_ptr")]
pub extern "C" fn get_pointer(program: Option<&mut Program>) -> *mut c_uint {
    program
        .filter(|program| !program.words.is_empty())
        .map_or(std::ptr::null_mut(), |program| program.words.as_mut_ptr())
}

/// Null if there are none.
#[unsafe(export_name = "glslang_program_SPIRV_get_messages")]
pub extern "C" fn get_messages(program: Option<&Program>) -> *const c_char {
    program
        .filter(|program| !program.spirv_log.is_empty())
        .map_or(std::ptr::null(), |program| program.spirv_log.as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_get_info_log(program: Option<&Program>) -> *const c_char {
    program.map_or(c"", |program| &program.info_log).as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_get_info_debug_log(program: Option<&Program>) -> *const c_char {
    program.map_or(c"", |program| &program.debug_log).as_ptr()
}
