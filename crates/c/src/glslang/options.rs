//! The setters of `glslang_shader_t`. Each only writes the settings, which the next step reads.

use std::ffi::{c_char, c_int, c_uint};

use glasswing_driver::Settings;
use glasswing_link::{Backing, ResourceClass, Shift};

use super::input::Semantics;
use super::shader::Shader;
use crate::ffi;

/// What an option of `TShader` is given.
struct Value {
    text: String,
    number: u32,
}

impl Value {
    fn is_on(&self) -> bool {
        self.number != 0
    }
}

/// `TBlockStorageClass`, in its order.
const BACKINGS: [Backing; 3] = [Backing::Uniform, Backing::Buffer, Backing::PushConstant];

type Effect = fn(&mut Settings, Value);

/// The options that `TShader` has beyond the C interface. Programs hold these names, so none may change.
const CLASS_OPTIONS: &[(&str, Effect)] = &[
    ("auto-bindings", |settings, value| settings.mapping.auto_bindings = value.is_on()),
    ("auto-locations", |settings, value| settings.mapping.auto_locations = value.is_on()),
    ("block-storage", |settings, Value { text, number }| {
        settings.rewrites.blocks.backings.retain(|(name, _)| *name != text);
        settings.rewrites.blocks.backings.extend(BACKINGS.get(number as usize).map(|&backing| (text, backing)));
    }),
    ("combine-textures", |settings, value| settings.rewrites.combine_textures = value.is_on()),
    ("compile-only", |settings, value| settings.emit.no_link = value.is_on()),
    ("counter-block-name", |settings, value| settings.rewrites.blocks.counter_name = Some(value.text)),
    ("counter-block-set", |settings, value| settings.rewrites.blocks.counter_set = Some(value.number)),
    ("discard-is-terminate", |settings, value| settings.emit.discard_is_terminate = value.is_on()),
    ("dx-position-w", |settings, value| settings.hlsl.dx_position_w = value.is_on()),
    ("flatten-uniform-arrays", |settings, value| settings.hlsl.flatten_uniform_arrays = value.is_on()),
    ("hlsl-functionality1", |settings, value| settings.emit.hlsl_functionality1 = value.is_on()),
    ("hlsl-registers", |settings, value| settings.mapping.hlsl_registers = value.is_on()),
    ("nan-clamp", |settings, value| settings.emit.nan_clamp = value.is_on()),
    ("no-storage-format", |settings, value| settings.hlsl.no_storage_format = value.is_on()),
    ("process", |settings, value| settings.emit.processes.push(value.text)),
    ("uniform-block-binding", |settings, value| settings.rewrites.blocks.uniform_binding = Some(value.number)),
    ("uniform-block-set", |settings, value| settings.rewrites.blocks.uniform_set = Some(value.number)),
    ("uniform-location", |settings, value| settings.mapping.uniform_locations.push((value.text, value.number))),
    ("uniform-location-base", |settings, value| settings.mapping.uniform_base = value.number),
];

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasswing_shader_set(
    shader: Option<&mut Shader>,
    option: *const c_char,
    text: *const c_char,
    number: c_uint,
) {
    let option = unsafe { ffi::c_bytes(option) };
    if let Some((_, effect)) = CLASS_OPTIONS.iter().find(|(name, _)| name.as_bytes() == option) {
        set(shader, |settings| effect(settings, Value { text: unsafe { ffi::string(text) }, number }));
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn glasswing_shader_set_semantics(shader: Option<&mut Shader>, client: c_int, version: c_int) {
    if let Some(shader) = shader {
        shader.overrides.semantics = Some(Semantics { client, version: version.try_into().unwrap_or(0) });
    }
}

fn set(shader: Option<&mut Shader>, change: impl FnOnce(&mut Settings)) {
    if let Some(shader) = shader {
        change(&mut shader.shared.lock().settings);
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_preamble(shader: Option<&mut Shader>, text: *const c_char) {
    let Some(shader) = shader else { return };
    shader.fix_text();
    shader.shared.lock().settings.preprocess.preamble = unsafe { ffi::string(text) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_source_entry_point(shader: Option<&mut Shader>, name: *const c_char) {
    set(shader, |settings| {
        settings.source_entry_point = Some(unsafe { ffi::string(name) }).filter(|name| !name.is_empty())
    });
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_entry_point(shader: Option<&mut Shader>, name: *const c_char) {
    let Some(shader) = shader else { return };
    shader.entry_point = Some(unsafe { ffi::string(name) }).filter(|name| !name.is_empty());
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
    let (Some(shader), Some(&class)) = (shader, classes.get(kind as usize)) else { return };
    let mut reading = shader.shared.lock();
    let stage = Some(reading.source.stage);
    reading.settings.mapping.shifts.push(Shift { class, stage, set: only_set, amount });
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
    let Some(shader) = shader else { return };
    shader.fix_text();
    shader.overrides.version = u16::try_from(version).ok().filter(|&version| version != 0);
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
    let words = unsafe { ffi::slice(words, count as usize) }.iter().map(|&word| unsafe { ffi::string(word) }).collect();
    let stage = shader.as_ref().map(|shader| shader.shared.lock().source.stage);
    set(shader, |settings| settings.mapping.resource_sets = vec![(stage, words)]);
}
