//! `glslang_shader_t`: its text, and the steps that read it.
//!
//! Callers preprocess and then parse, and few ask for the text between. So `preprocess` only carries out the
//! directives, `parse` reads the original text with the includes that this found, and the text is made on request.

use std::ffi::{CString, c_char, c_int};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glasswing_driver::{self as driver, Log, Settings, Source, StringStart, Style};
use glasswing_lang::Language;
use glasswing_tree::Unit;

use super::includer::{Answers, Callbacks, Recorder};
use super::input::{self, Bit, Input, Overrides};
use crate::ffi::{self, LogText};

/// What a shader shares with its programs, so that either may be deleted first.
#[derive(Clone)]
pub struct Shared(Arc<Mutex<Reading>>);

/// A text, how it is read, and what came of that.
pub struct Reading {
    pub source: Source,
    pub settings: Settings,
    answers: Answers,
    pub is_valid: bool,
    /// The first program to link the shader takes it.
    unit: Option<Unit>,
}

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, Reading> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reading {
    fn parse(&mut self, callbacks: Option<&Callbacks>, log: &mut Log) -> Option<Unit> {
        driver::parse(&self.source, &self.settings, Some(&mut Recorder::new(&mut self.answers, callbacks)), log)
    }

    fn preprocess(&mut self, callbacks: Option<&Callbacks>, log: &mut Log) -> Option<String> {
        let mut includer = Recorder::new(&mut self.answers, callbacks);
        driver::preprocess(&self.source, &self.settings, Some(&mut includer), Style::Glslang, log)
    }

    fn run_directives(&mut self, callbacks: &Callbacks, log: &mut Log) -> Option<()> {
        let mut includer = Recorder::new(&mut self.answers, Some(callbacks));
        driver::run_directives(&self.source, &self.settings, Some(&mut includer), log)
    }

    /// Linking uses a unit up. Few shaders join a second program, so that one pays for its own, and no other for a copy.
    pub fn take_unit(&mut self, log: &mut Log) -> Option<Unit> {
        self.unit.take().or_else(|| self.parse(None, log))
    }

    fn set_text(&mut self, text: Arc<str>) {
        self.source.text = text;
        self.settings.preprocess.later_strings.clear();
    }
}

/// Where the text that `parse` reads comes from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// The `code` of the step's own input.
    Input,
    /// `glasswing_shader_set_strings`.
    Strings,
    /// The `code` that `preprocess` was given, which stands for its result.
    Preprocess,
    /// Text that is preprocessed already.
    Preprocessed,
}

pub struct Shader {
    pub shared: Shared,
    pub overrides: Overrides,
    /// As its setter gave it. The settings have it only where it counts.
    pub entry_point: Option<String>,
    origin: Origin,
    preprocessed: Option<CString>,
    info_log: LogText,
    debug_log: LogText,
}

impl Shader {
    /// Runs a step under what `input` says, and keeps its messages.
    unsafe fn step(
        &mut self,
        input: &Input,
        step: impl FnOnce(&mut Shader, &mut Reading, &mut Log) -> Option<()>,
    ) -> c_int {
        let (shared, mut log) = (self.shared.clone(), Log::default());
        let outcome = ffi::guard(|| {
            let reading = &mut *shared.lock();
            let settings = &mut reading.settings;
            unsafe {
                input.apply(
                    Overrides { is_preprocessed: self.origin == Origin::Preprocessed, ..self.overrides },
                    settings,
                )
            };
            // In GLSL, glslang renames the entry point only if it is told the name in the source too.
            let is_renamed = settings.language == Language::Hlsl || settings.source_entry_point.is_some();
            settings.entry_point = self.entry_point.clone().filter(|_| is_renamed);
            match self.origin {
                Origin::Input => {
                    reading.set_text(driver::decode(unsafe { ffi::c_bytes(input.code) }));
                    reading.answers = Answers::default();
                }
                Origin::Strings => reading.answers = Answers::default(),
                Origin::Preprocess | Origin::Preprocessed => {}
            }
            step(self, reading, &mut log)
        });
        let text = if outcome.is_some() { input.messages.format(log) } else { internal_error() };
        self.info_log = LogText::new(&text);
        outcome.flatten().is_some().into()
    }

    /// Makes the text that `preprocess` put off. `None` if a use of a macro turns out to be faulty.
    fn finish_preprocessing(&mut self) -> Option<&CString> {
        if self.origin == Origin::Preprocess && self.preprocessed.is_none() {
            let mut log = Log::default();
            match ffi::guard(|| self.shared.lock().preprocess(None, &mut log)) {
                Some(Some(text)) => self.preprocessed = Some(ffi::c_string(&text)),
                Some(None) => self.info_log = LogText::new(&input::Messages::default().format(log)),
                None => self.info_log = LogText::new(&internal_error()),
            }
        }
        self.preprocessed.as_ref()
    }

    /// To be called before a change to an option that the preprocessor reads: in glslang, it comes too late for a text
    /// that has been preprocessed.
    pub fn fix_text(&mut self) {
        if self.origin == Origin::Preprocess
            && let Some(text) = self.finish_preprocessing()
        {
            let text = driver::decode(text.as_bytes());
            self.use_preprocessed(text);
        }
    }

    fn use_preprocessed(&mut self, text: Arc<str>) {
        let mut reading = self.shared.lock();
        // Such text names the files that it came from in `#line` directives.
        reading.settings.preprocess.includes_enabled = text.contains("#line");
        self.preprocessed = Some(ffi::c_string(&text));
        reading.set_text(text);
        self.origin = Origin::Preprocessed;
    }
}

pub fn internal_error() -> String {
    format!("ERROR: {}\n", ffi::INTERNAL_ERROR)
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_create(input: Option<&Input>) -> *mut Shader {
    let Some(stage) = input.filter(|input| !input.code.is_null()).and_then(|input| input::stage(input.stage)) else {
        return std::ptr::null_mut();
    };
    let source = Source { name: String::new(), text: Default::default(), stage };
    let reading =
        Reading { source, settings: Settings::default(), answers: Answers::default(), is_valid: false, unit: None };
    ffi::create(Shader {
        shared: Shared(Arc::new(reading.into())),
        overrides: Overrides::default(),
        entry_point: None,
        origin: Origin::Input,
        preprocessed: None,
        info_log: LogText::default(),
        debug_log: LogText::default(),
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_delete(shader: *mut Shader) {
    unsafe { ffi::release(shader) }
}

/// Joins the strings, as the specification has it. `lengths` and `names` may be null, and a length negative.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasswing_shader_set_strings(
    shader: Option<&mut Shader>,
    texts: *const *const c_char,
    lengths: *const c_int,
    names: *const *const c_char,
    count: usize,
) {
    let Some(shader) = shader else { return };
    let (texts, lengths, names) =
        unsafe { (ffi::slice(texts, count), ffi::slice(lengths, count), ffi::slice(names, count)) };
    let text = |index: usize| {
        driver::decode(match lengths.get(index).and_then(|&length| length.try_into().ok()) {
            Some(length) => unsafe { ffi::bytes(texts[index], length) },
            None => unsafe { ffi::c_bytes(texts[index]) },
        })
    };
    let name = |index: usize| names.get(index).map(|&name| unsafe { ffi::string(name) }).unwrap_or_default();
    let mut reading = shader.shared.lock();
    reading.source.name = name(0);
    if texts.len() == 1 {
        reading.set_text(text(0));
    } else {
        let (mut joined, mut starts) = (String::new(), Vec::new());
        for index in 0..texts.len() {
            starts.extend((index > 0).then(|| StringStart { offset: joined.len() as u32, name: name(index) }));
            joined += &text(index);
        }
        reading.set_text(joined.into());
        reading.settings.preprocess.later_strings = starts;
    }
    shader.origin = Origin::Strings;
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_preprocess(shader: Option<&mut Shader>, input: Option<&Input>) -> c_int {
    let (Some(shader), Some(input)) = (shader, input) else { return 0 };
    shader.preprocessed = None;
    if shader.origin == Origin::Strings {
        // The classes want the text, and parse the strings afresh.
        let step = |shader: &mut Shader, reading: &mut Reading, log: &mut Log| {
            shader.preprocessed = Some(ffi::c_string(&reading.preprocess(Some(&input.callbacks), log)?));
            Some(())
        };
        return unsafe { shader.step(input, step) };
    }
    shader.origin = Origin::Input;
    let passed = unsafe { shader.step(input, |_, reading, log| reading.run_directives(&input.callbacks, log)) };
    shader.origin = Origin::Preprocess;
    passed
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_parse(shader: Option<&mut Shader>, input: Option<&Input>) -> c_int {
    let (Some(shader), Some(input)) = (shader, input) else { return 0 };
    if input.is_forced() {
        shader.fix_text();
    }
    let step = |shader: &mut Shader, reading: &mut Reading, log: &mut Log| {
        (reading.unit, reading.is_valid) = (None, false);
        let unit = reading.parse(Some(&input.callbacks), log);
        input.judge(log);
        let unit = unit.filter(|_| !log.has_errors())?;
        if input.messages.has(Bit::Tree) {
            let mut dump = String::new();
            glasswing_compat::dump(&unit, &mut dump);
            shader.debug_log = LogText::new(&dump);
        }
        (reading.unit, reading.is_valid) = (Some(unit), true);
        Some(())
    };
    unsafe { shader.step(input, step) }
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_get_preprocessed_code(shader: Option<&mut Shader>) -> *const c_char {
    shader.and_then(Shader::finish_preprocessing).map_or(c"", |text| text).as_ptr()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_preprocessed_code(shader: Option<&mut Shader>, code: *const c_char) {
    if let Some(shader) = shader {
        shader.use_preprocessed(driver::decode(unsafe { ffi::c_bytes(code) }));
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_get_info_log(shader: Option<&Shader>) -> *const c_char {
    shader.map_or(c"", |shader| &shader.info_log).as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_get_info_debug_log(shader: Option<&Shader>) -> *const c_char {
    shader.map_or(c"", |shader| &shader.debug_log).as_ptr()
}
