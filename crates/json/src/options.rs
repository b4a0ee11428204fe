//! The options of the bindings. A new one is a row here, and a line in the types of each package.

use glasswing::{DebugInfo, Level, Optimization, Options, ResourceClass, Target, Warning};

use crate::arguments::{Argument, choose};
use crate::{Fault, Value};

type Setter = fn(Options, Argument<'_>) -> Result<Options, Fault>;

const OPTIONS: &[(&str, Setter)] = &[
    ("target", |options, it| Ok(options.target(target(it)?))),
    ("spirv_version", |options, it| Ok(options.spirv_minor_version(it.choice(SPIRV_VERSIONS)?))),
    ("defines", |options, it| it.entries()?.try_fold(options, define)),
    ("entry_point", |options, it| Ok(options.entry_point(it.text()?))),
    ("optimize", |options, it| Ok(options.optimization(it.choice(OPTIMIZATIONS)?))),
    ("debug_info", |options, it| Ok(options.debug_info(it.choice(DEBUG_LEVELS)?))),
    ("remap_path_prefix", |options, it| it.entries()?.try_fold(options, remap)),
    ("auto_map", |options, it| Ok(options.auto_map(it.flag()?))),
    ("shift_bindings", |options, it| it.entries()?.try_fold(options, shift)),
    ("relaxed_vulkan", |options, it| Ok(options.relaxed_vulkan(it.flag()?))),
    ("invert_y", |options, it| Ok(options.invert_y(it.flag()?))),
    ("limits", |options, it| options.limits(it.text()?).map_err(bad_value)),
    ("warnings", |options, it| it.entries()?.try_fold(options, warning)),
    #[cfg(feature = "complete")]
    ("validate", |options, it| Ok(options.validate(it.flag()?))),
    #[cfg(feature = "complete")]
    ("dialect", |options, it| Ok(options.dialect(it.choice(DIALECTS)?))),
    #[cfg(feature = "complete")]
    ("hlsl_16bit_types", |options, it| Ok(options.hlsl_16bit_types(it.flag()?))),
];

const SPIRV_VERSIONS: &[(&str, u8)] =
    &[("1.0", 0), ("1.1", 1), ("1.2", 2), ("1.3", 3), ("1.4", 4), ("1.5", 5), ("1.6", 6)];

const OPTIMIZATIONS: &[(&str, Optimization)] = &[
    ("default", Optimization::Default),
    ("speed", Optimization::Speed),
    ("size", Optimization::Size),
    ("legalize", Optimization::Legalize),
    ("off", Optimization::Off),
];

const DEBUG_LEVELS: &[(&str, DebugInfo)] =
    &[("none", DebugInfo::None), ("names", DebugInfo::Names), ("lines", DebugInfo::Lines), ("full", DebugInfo::Full)];

#[cfg(feature = "complete")]
const DIALECTS: &[(&str, glasswing::Dialect)] =
    &[("glslang", glasswing::Dialect::Glslang), ("dxc", glasswing::Dialect::Dxc)];

const RESOURCE_CLASSES: &[(&str, ResourceClass)] = &[
    ("sampler", ResourceClass::Sampler),
    ("texture", ResourceClass::Texture),
    ("image", ResourceClass::Image),
    ("uniform_buffer", ResourceClass::UniformBuffer),
    ("storage_buffer", ResourceClass::StorageBuffer),
    ("unordered_access", ResourceClass::UnorderedAccess),
    ("combined_sampler", ResourceClass::CombinedSampler),
    ("acceleration_structure", ResourceClass::AccelerationStructure),
    ("tensor", ResourceClass::Tensor),
];

/// As the command line spells them.
const WARNINGS: &[(&str, Option<Warning>)] = &[
    ("uninitialized", Some(Warning::Uninitialized)),
    ("missing-return", Some(Warning::MissingReturn)),
    ("unused-variable", Some(Warning::UnusedVariable)),
    ("shared-binding", Some(Warning::SharedBinding)),
    ("all", None),
];

const LEVELS: &[(&str, Level)] = &[("allow", Level::Allow), ("warn", Level::Warn), ("deny", Level::Deny)];

/// Changes `options` as the object `given` says.
pub fn read(options: Options, given: Argument<'_>) -> Result<Options, Fault> {
    given.entries()?.try_fold(options, |options, option| {
        let row = OPTIONS.iter().find(|(name, _)| letters(name).eq(letters(option.name)));
        let here = if cfg!(feature = "complete") { "" } else { " in the entry point that only compiles GLSL" };
        let (_, set) = row.ok_or_else(|| Fault::Type(format!("there is no option `{}`{here}", option.name)))?;
        set(options, option)
    })
}

/// What Python's `entry_point` and JavaScript's `entryPoint` have in common.
fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase())
}

fn bad_value(error: glasswing::Error) -> Fault {
    Fault::Value(error.diagnostics()[0].message.clone())
}

pub fn target(name: Argument<'_>) -> Result<Target, Fault> {
    name.text()?.parse().map_err(bad_value)
}

fn define(options: Options, definition: Argument<'_>) -> Result<Options, Fault> {
    let value = match definition.value {
        Value::Text(text) | Value::Number(text) => text,
        Value::Bool(true) => "1",
        Value::Bool(false) => "0",
        _ => return Err(definition.wrong_type("a string, a number, true or false")),
    };
    if [definition.name, value].iter().any(|text| text.contains(['\n', '\r'])) {
        return Err(Fault::Value(format!("the macro `{}` must be one line", definition.name)));
    }
    Ok(options.define(definition.name, value))
}

/// A longer prefix comes later in the order of names, so it is the one that counts.
fn remap(options: Options, prefix: Argument<'_>) -> Result<Options, Fault> {
    Ok(options.remap_path_prefix(prefix.name, prefix.text()?))
}

fn shift(options: Options, class: Argument<'_>) -> Result<Options, Fault> {
    Ok(options.shift_bindings(choose("shift_bindings", class.name, RESOURCE_CLASSES)?, class.count()?))
}

fn warning(options: Options, warning: Argument<'_>) -> Result<Options, Fault> {
    let level = warning.choice(LEVELS)?;
    Ok(match choose("warnings", warning.name, WARNINGS)? {
        Some(warning) => options.warning(warning, level),
        None => options.all_warnings(level),
    })
}
