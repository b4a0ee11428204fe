//! `glslang_shader_t`.
//!
//! Callers preprocess and then parse, and few ask for the text between. So `preprocess` parses at once, and the
//! text is made only if someone asks.

use std::ffi::{CString, c_char, c_int, c_uint};

use glasswing_driver::{self as driver, FileIncluder, Log, Settings, Source, Style};
use glasswing_link::{ResourceClass, Shift};
use glasswing_tree::Unit;

use super::includer::{Answers, Callbacks, Recorder};
use super::input::{self, Bit, Environment, Input};
use crate::ffi;

/// All that is needed to read a shader: to give its preprocessed text, or its tree to a second program.
#[derive(Clone)]
pub struct Recipe {
    pub source: Source,
    pub settings: Settings,
    answers: Answers,
}

impl Recipe {
    pub fn parse(&mut self, callbacks: Option<&Callbacks>, log: &mut Log) -> Option<Unit> {
        let mut includer =
            Recorder { answers: &mut self.answers, callbacks, files: FileIncluder::new().like_glslang() };
        driver::parse(&self.source, &self.settings, Some(&mut includer), log)
    }

    fn preprocess(&mut self, callbacks: Option<&Callbacks>, log: &mut Log) -> Option<String> {
        let mut includer =
            Recorder { answers: &mut self.answers, callbacks, files: FileIncluder::new().like_glslang() };
        driver::preprocess(&self.source, &self.settings, Some(&mut includer), Style::Glslang, log)
    }
}

pub struct Shader {
    pub recipe: Recipe,
    /// `preprocess` or `set_preprocessed_code` has given the text that `parse` must use.
    has_text: bool,
    /// What the unit and its log were made under. The setter of an option that parsing reads clears it.
    parsed_under: Option<Environment>,
    parse_log: Log,
    /// The first program to link the shader takes it.
    pub unit: Option<Unit>,
    pub is_valid: bool,
    preprocessed: Option<CString>,
    info_log: CString,
    debug_log: CString,
}

impl Shader {
    unsafe fn read(&mut self, input: &Input) {
        let environment = unsafe { Environment::of(input) };
        if self.parsed_under.as_ref() != Some(&environment) || (self.is_valid && self.unit.is_none()) {
            environment.apply(&mut self.recipe.settings);
            (self.parse_log, self.is_valid) = (Log::default(), false);
            self.unit = self.recipe.parse(Some(&input.callbacks), &mut self.parse_log);
            (self.is_valid, self.parsed_under) = (self.unit.is_some(), Some(environment));
        }
    }

    unsafe fn take_text(&mut self, input: &Input) {
        self.recipe.source.text = driver::decode(unsafe { ffi::c_bytes(input.code) });
        (self.recipe.answers, self.parsed_under, self.preprocessed) = Default::default();
    }

    /// Runs a step that gives its verdict and its log.
    fn step(&mut self, input: &Input, step: impl FnOnce(&mut Shader) -> (bool, Log)) -> c_int {
        let outcome = ffi::guard(|| step(self)).map(|(passed, log)| (passed, input.messages.format(log)));
        let (passed, text) = outcome.unwrap_or_else(|| (false, format!("ERROR: {}\n", ffi::INTERNAL_ERROR)));
        self.info_log = ffi::c_string(&text);
        passed.into()
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_create(input: Option<&Input>) -> *mut Shader {
    let Some(stage) = input.filter(|input| !input.code.is_null()).and_then(|input| input::stage(input.stage)) else {
        return std::ptr::null_mut();
    };
    let source = Source { name: String::new(), text: Default::default(), stage };
    ffi::create(Shader {
        recipe: Recipe { source, settings: Settings::default(), answers: Answers::default() },
        has_text: false,
        parsed_under: None,
        parse_log: Log::default(),
        unit: None,
        is_valid: false,
        preprocessed: None,
        info_log: CString::default(),
        debug_log: CString::default(),
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_delete(shader: *mut Shader) {
    unsafe { ffi::release(shader) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_preprocess(shader: Option<&mut Shader>, input: Option<&Input>) -> c_int {
    let (Some(shader), Some(input)) = (shader, input) else { return 0 };
    shader.step(input, |shader| {
        shader.has_text = true;
        unsafe { shader.take_text(input) };
        unsafe { shader.read(input) };
        let mut log = Log::default();
        (shader.is_valid || shader.recipe.preprocess(Some(&input.callbacks), &mut log).is_some(), log)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_parse(shader: Option<&mut Shader>, input: Option<&Input>) -> c_int {
    let (Some(shader), Some(input)) = (shader, input) else { return 0 };
    shader.step(input, |shader| {
        if !shader.has_text {
            unsafe { shader.take_text(input) };
        }
        unsafe { shader.read(input) };
        if let Some(unit) = shader.unit.as_ref().filter(|_| input.messages.has(Bit::Tree)) {
            let mut dump = String::new();
            glasswing_compat::dump(unit, &mut dump);
            shader.debug_log = ffi::c_string(&dump);
        }
        let mut log = shader.parse_log.clone();
        input.warn_of_unheeded(&mut log);
        (shader.is_valid, log)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_get_preprocessed_code(shader: Option<&mut Shader>) -> *const c_char {
    let Some(Shader { preprocessed, recipe, has_text: true, .. }) = shader else { return c"".as_ptr() };
    let make =
        || ffi::c_string(&ffi::guard(|| recipe.preprocess(None, &mut Log::default())).flatten().unwrap_or_default());
    preprocessed.get_or_insert_with(make).as_ptr()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_preprocessed_code(shader: Option<&mut Shader>, code: *const c_char) {
    let Some(shader) = shader else { return };
    shader.recipe.source.text = driver::decode(unsafe { ffi::c_bytes(code) });
    shader.preprocessed = Some(ffi::c_string(&shader.recipe.source.text));
    // Such text names the files that it came from in `#line` directives.
    shader.recipe.settings.preprocess.includes_enabled = shader.recipe.source.text.contains("#line");
    (shader.has_text, shader.parsed_under) = (true, None);
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_get_info_log(shader: Option<&Shader>) -> *const c_char {
    shader.map_or(c"", |shader| &shader.info_log).as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_get_info_debug_log(shader: Option<&Shader>) -> *const c_char {
    shader.map_or(c"", |shader| &shader.debug_log).as_ptr()
}

/// Changes an option that parsing reads.
fn set(shader: Option<&mut Shader>, change: impl FnOnce(&mut Settings)) {
    if let Some(shader) = shader {
        change(&mut shader.recipe.settings);
        shader.parsed_under = None;
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_preamble(shader: Option<&mut Shader>, text: *const c_char) {
    set(shader, |settings| settings.preprocess.preamble = unsafe { ffi::string(text) });
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_source_entry_point(shader: Option<&mut Shader>, name: *const c_char) {
    set(shader, |settings| {
        settings.source_entry_point = Some(unsafe { ffi::string(name) }).filter(|name| !name.is_empty())
    });
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_entry_point(shader: Option<&mut Shader>, name: *const c_char) {
    set(shader, |settings| settings.entry_point = Some(unsafe { ffi::string(name) }).filter(|name| !name.is_empty()));
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_set_invert_y(shader: Option<&mut Shader>, on: bool) {
    set(shader, |settings| settings.rewrites.invert_y = on);
}

fn shift(shader: Option<&mut Shader>, kind: c_uint, amount: c_uint, only_set: Option<c_uint>) {
    use ResourceClass::*;
    let classes = [
        Sampler,
        Texture,
        Image,
        UniformBuffer,
        StorageBuffer,
        UnorderedAccess,
        CombinedSampler,
        AccelerationStructure,
        Tensor,
    ];
    let (Some(Shader { recipe, .. }), Some(&class)) = (shader, classes.get(kind as usize)) else { return };
    recipe.settings.mapping.shifts.push(Shift { class, stage: Some(recipe.source.stage), set: only_set, amount });
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_shift_binding(shader: Option<&mut Shader>, kind: c_uint, amount: c_uint) {
    shift(shader, kind, amount, None);
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_shift_binding_for_set(
    shader: Option<&mut Shader>,
    kind: c_uint,
    amount: c_uint,
    set: c_uint,
) {
    shift(shader, kind, amount, Some(set));
}

/// It only turns options on, as glslang's does.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_set_options(shader: Option<&mut Shader>, options: c_int) {
    // The bits of `glslang_shader_options_t`.
    let [auto_bindings, auto_locations, relaxed, bindings_per_class] = [1, 2, 4, 8].map(|bit| options & bit != 0);
    set(shader, |Settings { mapping, target, .. }| {
        mapping.auto_bindings |= auto_bindings;
        mapping.auto_locations |= auto_locations;
        mapping.bindings_per_class |= bindings_per_class;
        target.relaxed |= relaxed;
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_set_glsl_version(shader: Option<&mut Shader>, version: c_int) {
    set(shader, |settings| settings.preprocess.version = u16::try_from(version).ok().filter(|&version| version != 0));
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_set_default_uniform_block_set_and_binding(
    shader: Option<&mut Shader>,
    number: c_uint,
    binding: c_uint,
) {
    set(shader, |settings| {
        settings.rewrites.blocks.uniform_set = Some(number);
        settings.rewrites.blocks.uniform_binding = Some(binding);
    });
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_default_uniform_block_name(
    shader: Option<&mut Shader>,
    name: *const c_char,
) {
    set(shader, |settings| settings.rewrites.blocks.uniform_name = Some(unsafe { ffi::string(name) }));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_resource_set_binding(
    shader: Option<&mut Shader>,
    words: *const *const c_char,
    count: c_uint,
) {
    let count = if words.is_null() { 0 } else { count as usize };
    let words = (0..count).map(|index| unsafe { ffi::string(*words.add(index)) }).collect();
    let stage = shader.as_ref().map(|shader| shader.recipe.source.stage);
    set(shader, |settings| settings.mapping.resource_sets = vec![(stage, words)]);
}
