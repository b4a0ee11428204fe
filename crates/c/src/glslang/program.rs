//! `glslang_program_t`.

use std::borrow::Cow;
use std::ffi::{c_char, c_int, c_uint};

use glasswing_driver::{self as driver, Log, Optimization, Settings, Validation, code};
use glasswing_lang::{Client, Stage};
use glasswing_tree::Unit;

use super::input::{self, Bit, Messages};
use super::reflection::Reflection;
use super::shader::{Shader, Shared, internal_error};
use crate::ffi::{self, LogText};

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
    /// `None` for a null handle, which fails the link.
    shaders: Vec<Option<Shared>>,
    messages: Messages,
    pub stages: Vec<Unit>,
    is_mapped: bool,
    pub reflection: Option<Reflection>,
    module: Module,
    info_log: LogText,
    debug_log: LogText,
}

#[derive(Default)]
struct Module {
    words: Vec<u32>,
    messages: LogText,
}

/// Whether each stage gets its numbers alone, or all get them together.
#[derive(Clone, Copy, PartialEq)]
enum MapScope {
    EachStage,
    AllStages,
}

impl SpirvOptions {
    fn apply(&self, settings: &mut Settings) {
        let emit = &mut settings.emit;
        emit.lines = self.generate_debug_info;
        emit.strip = self.strip_debug_info;
        emit.no_link |= self.compile_only;
        emit.debug_source = self.emit_nonsemantic_shader_debug_source;
        emit.debug_info = self.emit_nonsemantic_shader_debug_info || emit.debug_source;
        if self.validate {
            // `generate_stage` does it, as the module is given even if it fails.
            settings.validation = Validation::Off;
        }
        settings.optimization = match self {
            SpirvOptions { disable_optimizer: true, .. } => Optimization::Off,
            SpirvOptions { optimize_size: true, .. } => Optimization::Size,
            SpirvOptions { optimize_performance: true, .. } => Optimization::Speed,
            _ => Optimization::Default,
        };
    }
}

fn generate_stage(unit: &Unit, settings: &Settings, options: &SpirvOptions, log: &mut Log) -> Option<Vec<u32>> {
    let words = driver::generate(unit, settings, log)?;
    if options.validate {
        driver::validate(unit, &words, settings, log);
    }
    if options.disassemble
        && let Ok(text) = glasswing_spirv::assembly(&words, glasswing_spirv::IdStyle::Named)
    {
        // As in glslang, the caller is not told if standard output is closed.
        let _ = std::io::Write::write_all(&mut std::io::stdout(), text.as_bytes());
    }
    Some(words)
}

/// Gives a step's result and its messages.
fn run<T>(messages: Messages, step: impl FnOnce(&mut Log) -> Option<T>) -> (Option<T>, String) {
    let mut log = Log::default();
    match ffi::guard(|| step(&mut log)) {
        Some(result) => (result, messages.format(log)),
        None => (None, internal_error()),
    }
}

impl Program {
    /// Those of the first shader of a stage, or with `None` of any stage.
    fn settings(&self, stage: Option<Stage>) -> Settings {
        let own = |shared: &Shared| {
            let reading = shared.lock();
            stage.is_none_or(|stage| stage == reading.source.stage).then(|| reading.settings.clone())
        };
        let mut settings = self.shaders.iter().flatten().find_map(own).unwrap_or_default();
        settings.link.keep_uncalled = self.messages.has(Bit::KeepUncalled);
        settings.link.validate_io = self.messages.has(Bit::ValidateIo);
        settings.link.drop_unread_outputs = self.messages.has(Bit::LinkTimeOptimization);
        settings
    }

    fn link(&mut self, log: &mut Log) -> Option<()> {
        let mut units = Vec::with_capacity(self.shaders.len());
        (self.stages, self.is_mapped) = Default::default();
        for shared in &self.shaders {
            let Some(mut reading) = shared.as_ref().map(Shared::lock).filter(|reading| reading.is_valid) else {
                log.error(code::BAD_SETTING, "a shader of the program has not been parsed without errors");
                return None;
            };
            units.push(reading.take_unit(log)?);
        }
        let settings = self.settings(None);
        let mut observe = |stages: &[Unit]| {
            if self.messages.has(Bit::Tree) {
                let mut dump = String::new();
                glasswing_compat::dump_stages(stages, &mut dump);
                self.debug_log = LogText::new(&dump);
            }
        };
        self.stages = driver::link(units, &settings, Some(&mut observe), log)?;
        Some(())
    }

    fn map(&self, stages: &mut [Unit], scope: MapScope, log: &mut Log) -> Option<()> {
        if scope == MapScope::EachStage {
            let mut each = stages.chunks_mut(1);
            return each.try_for_each(|stage| driver::map(stage, &self.settings(Some(stage[0].dialect.stage)), log));
        }
        let mut settings = self.settings(None);
        settings.mapping.cross_stage = true;
        for shared in self.shaders.iter().flatten().skip(1) {
            let other = &shared.lock().settings;
            settings.mapping.shifts.extend_from_slice(&other.mapping.shifts);
            settings.mapping.resource_sets.extend_from_slice(&other.mapping.resource_sets);
        }
        driver::map(stages, &settings, log)
    }

    /// Maps once only: a second time would shift the bindings again.
    fn map_io(&mut self, scope: MapScope) -> c_int {
        self.step(|program, log| {
            if program.is_mapped {
                return Some(());
            }
            let mut stages = std::mem::take(&mut program.stages);
            program.map(&mut stages, scope, log).filter(|()| !stages.is_empty())?;
            program.stages = stages;
            program.is_mapped = true;
            Some(())
        })
    }

    pub fn unit(&mut self, stage: Option<Stage>) -> Option<&mut Unit> {
        self.stages.iter_mut().find(|unit| Some(unit.dialect.stage) == stage)
    }

    /// `file` names the shader in debug information.
    fn generate(&self, stage: Option<Stage>, options: &SpirvOptions, file: &str, log: &mut Log) -> Option<Vec<u32>> {
        let mut settings = self.settings(stage);
        options.apply(&mut settings);
        let Some(unit) = self.stages.iter().find(|unit| Some(unit.dialect.stage) == stage) else {
            log.error(code::BAD_SETTING, "the program has linked no such stage");
            return None;
        };
        let mut unit = Cow::Borrowed(unit);
        if !unit.dialect.is_spirv() {
            settings.target.client = Some(Client::Universal);
            unit.to_mut().dialect.target = settings.target.resolve();
        }
        if !file.is_empty() && (settings.emit.lines || settings.emit.debug_info) {
            unit.to_mut().sources.rename_main(file);
        }
        if settings.emit.no_link {
            glasswing_link::restore_uncalled(unit.to_mut());
        }
        generate_stage(&unit, &settings, options, log)
    }

    fn module(&self, stage: c_int, options: Option<&SpirvOptions>, file: &str) -> Module {
        let default = SpirvOptions::default();
        let (words, text) =
            run(self.messages, |log| self.generate(input::stage(stage), options.unwrap_or(&default), file, log));
        Module { words: words.unwrap_or_default(), messages: LogText::new(&text) }
    }

    pub fn step(&mut self, step: impl FnOnce(&mut Program, &mut Log) -> Option<()>) -> c_int {
        let (result, text) = run(self.messages, |log| step(self, log));
        if !text.is_empty() {
            self.info_log = LogText::new(&(self.info_log.to_string_lossy().into_owned() + &text));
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
pub extern "C" fn glslang_program_add_shader(program: Option<&mut Program>, shader: Option<&Shader>) {
    if let Some(program) = program {
        program.shaders.push(shader.map(|shader| shader.shared.clone()));
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_link(program: Option<&mut Program>, messages: Messages) -> c_int {
    let Some(program) = program else { return 0 };
    program.messages = messages;
    program.step(Program::link)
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
    if let Some(unit) = program.and_then(|program| program.unit(input::stage(stage))) {
        unit.sources.rename_main(&unsafe { ffi::string(name) });
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_map_io(program: Option<&mut Program>) -> c_int {
    program.map_or(0, |program| program.map_io(MapScope::EachStage))
}

/// glslang's GLSL mapper and resolver work across stages. They hold nothing, so each is a mere token.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_map_io_with_resolver_and_mapper(
    program: Option<&mut Program>,
    _: *mut u8,
    mapper: *mut u8,
) -> c_int {
    program
        .map_or(0, |program| program.map_io(if mapper.is_null() { MapScope::EachStage } else { MapScope::AllStages }))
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
    generate_with_options(program, stage, Some(&SpirvOptions { validate: true, ..SpirvOptions::default() }));
}

#[unsafe(export_name = "glslang_program_SPIRV_generate_with_options")]
pub extern "C" fn generate_with_options(program: Option<&mut Program>, stage: c_int, options: Option<&SpirvOptions>) {
    let Some(program) = program else { return };
    program.module = program.module(stage, options, "");
}

/// Gives a new program that holds only the module, so that threads can generate from one program at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasswing_program_generate(
    program: Option<&Program>,
    stage: c_int,
    options: Option<&SpirvOptions>,
    file: *const c_char,
) -> *mut Program {
    let module = program.map(|program| program.module(stage, options, &unsafe { ffi::string(file) }));
    ffi::create(Program { module: module.unwrap_or_default(), ..Program::default() })
}

#[unsafe(export_name = "glslang_program_SPIRV_get_size")]
pub extern "C" fn get_size(program: Option<&Program>) -> usize {
    program.map_or(0, |program| program.module.words.len())
}

#[unsafe(export_name = "glslang_program_SPIRV_get")]
pub unsafe extern "C" fn get(program: Option<&Program>, out: *mut c_uint) {
    if let Some(program) = program.filter(|_| !out.is_null()) {
        unsafe { out.copy_from(program.module.words.as_ptr(), program.module.words.len()) };
    }
}

#[unsafe(export_name = "glslang_program_SPIRV_get_ptr")]
pub extern "C" fn get_pointer(program: Option<&mut Program>) -> *mut c_uint {
    program
        .filter(|program| !program.module.words.is_empty())
        .map_or(std::ptr::null_mut(), |program| program.module.words.as_mut_ptr())
}

/// Null if there are none.
#[unsafe(export_name = "glslang_program_SPIRV_get_messages")]
pub extern "C" fn get_messages(program: Option<&Program>) -> *const c_char {
    program
        .filter(|program| !program.module.messages.is_empty())
        .map_or(std::ptr::null(), |program| program.module.messages.as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_get_info_log(program: Option<&Program>) -> *const c_char {
    program.map_or(c"", |program| &program.info_log).as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_get_info_debug_log(program: Option<&Program>) -> *const c_char {
    program.map_or(c"", |program| &program.debug_log).as_ptr()
}
