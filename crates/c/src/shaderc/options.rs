//! `shaderc_compile_options_t`.

use std::ffi::{c_char, c_int, c_uint, c_void};

use glasswing_driver::{IncludeRequest, Included, Includer, Level, Optimization, Settings};
use glasswing_lang::{Client, Language, Limit, Stage};
use glasswing_link::{ResourceClass, Shift};

use crate::callback::catching;
use crate::ffi;

#[repr(C)]
pub struct IncludeResult {
    name: *const c_char,
    name_length: usize,
    /// The error message, if the name is empty.
    content: *const c_char,
    content_length: usize,
    user_data: *mut c_void,
}

type Resolve =
    unsafe extern "C-unwind" fn(*mut c_void, *const c_char, c_int, *const c_char, usize) -> *mut IncludeResult;
type Release = unsafe extern "C-unwind" fn(*mut c_void, *mut IncludeResult);

#[derive(Clone, Copy)]
pub struct Callbacks {
    resolve: Resolve,
    release: Option<Release>,
    context: *mut c_void,
}

impl Includer for Callbacks {
    /// A `"name"` that is not found is asked for again as a `<name>`.
    fn include(&mut self, request: &IncludeRequest<'_>) -> Result<Included, String> {
        let mut again = *request;
        again.angled = true;
        match self.ask(request) {
            Err(why) if !request.angled && why != ffi::CALLBACK_THREW => self.ask(&again),
            answer => answer,
        }
    }
}

impl Callbacks {
    fn ask(&self, request: &IncludeRequest<'_>) -> Result<Included, String> {
        let (name, from) = (ffi::c_string(request.name), ffi::c_string(request.from));
        // SAFETY: the caller gave these functions and this context for this use.
        unsafe {
            let resolve =
                || (self.resolve)(self.context, name.as_ptr(), request.angled.into(), from.as_ptr(), request.depth);
            let pointer = catching(resolve).ok_or(ffi::CALLBACK_THREW)?;
            let result = pointer.as_ref().ok_or("the include callback gave no result")?;
            let name = String::from_utf8_lossy(ffi::bytes(result.name, result.name_length)).into_owned();
            let text = glasswing_driver::decode(ffi::bytes(result.content, result.content_length));
            catching(|| self.release.map(|release| release(self.context, pointer))).ok_or(ffi::CALLBACK_THREW)?;
            if name.is_empty() { Err(text.to_string()) } else { Ok(Included::new(name, text)) }
        }
    }
}

#[derive(Clone)]
pub struct Options {
    pub settings: Settings,
    pub callbacks: Option<Callbacks>,
    /// Why the target cannot be had. Its setter has no way to fail, so each compile does.
    pub bad_target: Option<&'static str>,
}

impl Default for Options {
    fn default() -> Self {
        Options { settings: glasswing_compat::shaderc::default_settings(), callbacks: None, bad_target: None }
    }
}

/// Declares setters. Each body sees the options under the name between the bars.
macro_rules! setters {
    ($($name:ident($($parameter:ident: $type:ty),*) |$options:pat_param| $body:expr;)*) => {$(
        #[unsafe(export_name = concat!("shaderc_compile_options_", stringify!($name)))]
        pub unsafe extern "C" fn $name(options: Option<&mut Options>, $($parameter: $type),*) {
            let Some($options) = options else { return };
            $body
        }
    )*};
}

setters! {
    add_macro_definition(name: *const c_char, name_length: usize, value: *const c_char, value_length: usize) |it| {
        let (name, value) = unsafe { (ffi::bytes(name, name_length), ffi::bytes(value, value_length)) };
        it.settings.preprocess.redefine(&String::from_utf8_lossy(name), &String::from_utf8_lossy(value));
    };
    set_source_language(language: c_uint) |it| {
        it.settings.language = if language == 1 { Language::Hlsl } else { Language::Glsl };
    };
    set_generate_debug_info() |it| it.settings.emit.lines = true;
    set_optimization_level(level: c_uint) |it| it.settings.optimization = match level {
        1 => Optimization::Size,
        2 => Optimization::Speed,
        _ => Optimization::Default,
    };
    set_forced_version_profile(version: c_int, profile: c_uint) |it| {
        it.settings.preprocess.is_forced = true;
        it.settings.preprocess.version = u16::try_from(version).ok();
        it.settings.preprocess.profile = super::PROFILES.get(profile as usize).copied().flatten();
    };
    set_include_callbacks(resolve: Option<Resolve>, release: Option<Release>, context: *mut c_void) |it| {
        it.callbacks = resolve.map(|resolve| Callbacks { resolve, release, context });
    };
    set_suppress_warnings() |it| it.settings.warnings.level = Level::Allow;
    set_warnings_as_errors() |it| it.settings.warnings.deny_unless_allowed();
    set_target_env(environment: c_uint, version: u32) |it| match client(environment, version) {
        Ok(client) => (it.settings.target.client, it.bad_target) = (Some(client), None),
        Err(why) => it.bad_target = Some(why),
    };
    set_target_spirv(version: u32) |it| it.settings.target.spirv = Some(ffi::spirv_version(version));
    set_limit(limit: c_uint, value: c_int) |it| {
        if let Some(&limit) = Limit::ALL[..Limit::NonInductiveForLoops as usize].get(limit as usize) {
            it.settings.link.limits[limit] = value;
        }
    };
    set_auto_bind_uniforms(on: bool) |it| it.settings.mapping.auto_bindings = on;
    set_auto_combined_image_sampler(on: bool) |it| it.settings.rewrites.combine_textures = on;
    set_auto_map_locations(on: bool) |it| it.settings.mapping.auto_locations = on;
    set_hlsl_io_mapping(on: bool) |it| it.settings.mapping.hlsl_registers = on;
    set_hlsl_offsets(on: bool) |it| it.settings.hlsl_offsets = on;
    set_hlsl_functionality1(on: bool) |it| it.settings.emit.hlsl_functionality1 = on;
    set_hlsl_16bit_types(on: bool) |it| it.settings.hlsl.enable_16bit_types = on;
    set_preserve_bindings(on: bool) |it| it.settings.opt.keep_bindings = on;
    set_vulkan_rules_relaxed(on: bool) |it| it.settings.target.relaxed = on;
    set_invert_y(on: bool) |it| it.settings.rewrites.invert_y = on;
    set_nan_clamp(on: bool) |it| it.settings.emit.nan_clamp = on;
    // It lifts a limit of SPIRV-Tools' optimizer that ours does not have.
    set_max_id_bound(_bound: u32) |_| ();
    set_binding_base(kind: c_uint, base: u32) |it| shift(&mut it.settings, None, kind, base);
    set_binding_base_for_stage(stage: c_uint, kind: c_uint, base: u32) |it| {
        shift(&mut it.settings, super::Kind::from_number(stage).stage, kind, base);
    };
    set_hlsl_register_set_and_binding(register: *const c_char, set: *const c_char, binding: *const c_char) |it| {
        unsafe { place(&mut it.settings, None, [register, set, binding]) };
    };
    set_hlsl_register_set_and_binding_for_stage(
        stage: c_uint, register: *const c_char, set: *const c_char, binding: *const c_char
    ) |it| unsafe { place(&mut it.settings, super::Kind::from_number(stage).stage, [register, set, binding]) };
}

/// From `shaderc_target_env` and `shaderc_env_version`. As in shaderc, a version that has no name is the default.
fn client(environment: c_uint, version: u32) -> Result<Client, &'static str> {
    const OPENGL: c_uint = 1;
    const OPENGL_COMPATIBILITY: c_uint = 2;
    const OPENGL_4_5: u32 = 450;
    let is_of_vulkan = (0..=4).any(|minor| version == 1 << 22 | minor << 12);
    match environment {
        OPENGL_COMPATIBILITY => Err("OpenGL's compatibility profile is not supported as a target"),
        OPENGL if is_of_vulkan => Err("the target is OpenGL, but its version is one of Vulkan"),
        OPENGL => Ok(Client::OpenGl),
        _ if version == OPENGL_4_5 => Err("the target is Vulkan, but its version is one of OpenGL"),
        _ => Ok(ffi::vulkan(if is_of_vulkan { version } else { 0 })),
    }
}

fn shift(settings: &mut Settings, stage: Option<Stage>, kind: c_uint, amount: u32) {
    use ResourceClass::*;
    let classes = [Image, Sampler, Texture, UniformBuffer, StorageBuffer, UnorderedAccess];
    settings.mapping.shifts.extend(classes.get(kind as usize).map(|&class| Shift { class, stage, set: None, amount }));
}

unsafe fn place(settings: &mut Settings, stage: Option<Stage>, words: [*const c_char; 3]) {
    settings.mapping.resource_sets.push((stage, words.map(|word| unsafe { ffi::string(word) }).into()));
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_initialize() -> *mut Options {
    ffi::create(Options::default())
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_clone(options: Option<&Options>) -> *mut Options {
    ffi::create(options.cloned().unwrap_or_default())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_release(options: *mut Options) {
    unsafe { ffi::release(options) }
}
