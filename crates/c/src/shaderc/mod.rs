//! `shaderc.h`: compiling, and its results.

mod options;

use std::ffi::{CString, c_char, c_int, c_uint};

use glasswing_compat::shaderc::{self, Goal, Input, Output};
use glasswing_driver::{self as driver, Includer, Log, code, names};
use glasswing_lang::{Profile, Stage};

use self::options::Options;
use crate::ffi;

/// `shaderc_compilation_status`
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub enum Status {
    #[default]
    Success = 0,
    InvalidStage = 1,
    CompilationError = 2,
    InternalError = 3,
    NullResult = 4,
    InvalidAssembly = 5,
}

#[derive(Default)]
pub struct Outcome {
    status: Status,
    words: Vec<u32>,
    text: CString,
    messages: CString,
    errors: usize,
    warnings: usize,
}

impl Outcome {
    fn failure(status: Status, message: &str) -> Outcome {
        Outcome { status, messages: ffi::c_string(&format!("error: {message}\n")), errors: 1, ..Outcome::default() }
    }
}

/// What a `shaderc_shader_kind` says.
#[derive(Clone, Copy)]
struct Kind {
    stage: Option<Stage>,
    /// Whether `#pragma shader_stage` may overrule it.
    is_default: bool,
}

impl Kind {
    fn from_number(number: c_uint) -> Kind {
        use Stage::*;
        let classic = [Vertex, Fragment, Compute, Geometry, TessControl, TessEvaluation];
        let rays = [RayGeneration, AnyHit, ClosestHit, Miss, Intersection, Callable];
        let mesh = [Task, Mesh];
        let forced = |stage| Kind { stage: Some(stage), is_default: false };
        let default = |stage| Kind { stage: Some(stage), is_default: true };
        match number as usize {
            number @ 0..=5 => forced(classic[number]),
            number @ 7..=12 => default(classic[number - 7]),
            number @ 14..=19 => forced(rays[number - 14]),
            number @ 20..=25 => default(rays[number - 20]),
            number @ 26..=27 => forced(mesh[number - 26]),
            number @ 28..=29 => default(mesh[number - 28]),
            _ => Kind { stage: None, is_default: true },
        }
    }
}

fn compile(text: &[u8], kind: c_uint, name: &str, entry_point: &str, options: &Options, goal: Goal) -> Outcome {
    if let Some(why) = options.bad_target {
        return Outcome::failure(Status::CompilationError, why);
    }
    let Kind { stage, is_default } = Kind::from_number(kind);
    let text = driver::decode(text);
    let input = Input {
        name,
        text,
        stage: stage.filter(|_| !is_default),
        default_stage: stage,
        language: options.settings.language,
        entry_point,
    };
    let (mut log, mut callbacks) = (Log::default(), options.callbacks);
    let output = shaderc::compile(
        &input,
        &options.settings,
        goal,
        callbacks.as_mut().map(|it| it as &mut dyn Includer),
        &mut log,
    );
    let mut messages = String::new();
    shaderc::write_log(&log, name, &mut messages);
    let errors = log.error_count();
    let mut outcome =
        Outcome { messages: ffi::c_string(&messages), errors, warnings: log.0.len() - errors, ..Outcome::default() };
    match output {
        Some(Output::Words(words)) => outcome.words = words,
        Some(Output::Text(text)) => outcome.text = ffi::c_string(&text),
        None if log.0.iter().any(|diagnostic| diagnostic.code == code::NO_STAGE.id) => {
            outcome.status = Status::InvalidStage
        }
        None => outcome.status = Status::CompilationError,
    }
    outcome
}

macro_rules! compile_functions {
    ($($name:ident $goal:ident,)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            _compiler: *mut u8,
            text: *const c_char,
            length: usize,
            kind: c_uint,
            name: *const c_char,
            entry_point: *const c_char,
            options: Option<&Options>,
        ) -> *mut Outcome {
            let (text, name, entry_point) = unsafe { (ffi::bytes(text, length), ffi::string(name), ffi::string(entry_point)) };
            let entry_point = if entry_point.is_empty() { "main" } else { &entry_point };
            let outcome = ffi::guard(|| compile(text, kind, &name, entry_point, options.unwrap_or(&Options::default()), Goal::$goal));
            ffi::create(outcome.unwrap_or_else(|| Outcome::failure(Status::InternalError, ffi::INTERNAL_ERROR)))
        }
    )*};
}

compile_functions! {
    shaderc_compile_into_spv Module,
    shaderc_compile_into_spv_assembly Assembly,
    shaderc_compile_into_preprocessed_text Preprocessed,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_assemble_into_spv(
    _compiler: *mut u8,
    text: *const c_char,
    length: usize,
    options: Option<&Options>,
) -> *mut Outcome {
    let text = unsafe { ffi::bytes(text, length) };
    let outcome = ffi::guard(|| assemble(text, options.unwrap_or(&Options::default())));
    ffi::create(outcome.unwrap_or_else(|| Outcome::failure(Status::InternalError, ffi::INTERNAL_ERROR)))
}

fn assemble(text: &[u8], options: &Options) -> Outcome {
    const NAME: &str = "assembly";
    let (mut log, mut messages) = (Log::default(), String::new());
    let words = shaderc::assemble(NAME, driver::decode(text), &options.settings, &mut log);
    shaderc::write_log(&log, NAME, &mut messages);
    let status = if words.is_some() { Status::Success } else { Status::InvalidAssembly };
    let (words, messages) = (words.unwrap_or_default(), ffi::c_string(&messages));
    Outcome { status, words, messages, errors: log.error_count(), ..Outcome::default() }
}

/// A compiler holds nothing, so it is a mere token.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compiler_initialize() -> *mut u8 {
    std::ptr::dangling_mut()
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compiler_release(_: *mut u8) {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_result_release(result: *mut Outcome) {
    unsafe { ffi::release(result) }
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_length(result: Option<&Outcome>) -> usize {
    result.map_or(0, |result| result.words.len() * 4 + result.text.count_bytes())
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_bytes(result: Option<&Outcome>) -> *const c_char {
    result.map_or(std::ptr::null(), |it| if it.words.is_empty() { it.text.as_ptr() } else { it.words.as_ptr().cast() })
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_num_warnings(result: Option<&Outcome>) -> usize {
    result.map_or(0, |result| result.warnings)
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_num_errors(result: Option<&Outcome>) -> usize {
    result.map_or(0, |result| result.errors)
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_compilation_status(result: Option<&Outcome>) -> Status {
    result.map_or(Status::NullResult, |result| result.status)
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_error_message(result: Option<&Outcome>) -> *const c_char {
    result.map_or(c"", |result| &result.messages).as_ptr()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_get_spv_version(version: *mut c_uint, revision: *mut c_uint) {
    unsafe { ffi::store(version, 0x0001_0600) };
    unsafe { ffi::store(revision, 1) };
}

/// `shaderc_profile`, in its order.
const PROFILES: [Option<Profile>; 4] = [None, Some(Profile::Core), Some(Profile::Compatibility), Some(Profile::Es)];

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_parse_version_profile(
    text: *const c_char,
    version: *mut c_int,
    profile: *mut c_uint,
) -> bool {
    let Some(found) = names::version(&unsafe { ffi::string(text) }) else { return false };
    unsafe { ffi::store(version, found.number.into()) };
    unsafe { ffi::store(profile, PROFILES.iter().position(|&it| it == found.profile).unwrap_or(0) as c_uint) };
    true
}
