//! How shaders are compiled.

use std::str::FromStr;

use glasswing_driver::{Level, Optimization, PathPrefix, Settings, Validation, code, lint_code, names};
use glasswing_lang::SpirvVersion;
use glasswing_link::{ResourceClass, Shift};

use crate::Error;

/// The API that will run a module. Each has a default version of SPIR-V.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// SPIR-V 1.0.
    #[default]
    Vulkan1_0,
    /// SPIR-V 1.3.
    Vulkan1_1,
    /// SPIR-V 1.5.
    Vulkan1_2,
    /// SPIR-V 1.6.
    Vulkan1_3,
    /// SPIR-V 1.6.
    Vulkan1_4,
    /// SPIR-V 1.0 for `GL_ARB_gl_spirv`.
    OpenGl,
    /// No SPIR-V: the text itself goes to OpenGL, OpenGL ES or WebGL. It allows every version and profile,
    /// and only [`check`](crate::check) and [`preprocess`](crate::preprocess) take it.
    Source,
}

const TARGETS: [(Target, &str); 7] = [
    (Target::Vulkan1_0, "vulkan1.0"),
    (Target::Vulkan1_1, "vulkan1.1"),
    (Target::Vulkan1_2, "vulkan1.2"),
    (Target::Vulkan1_3, "vulkan1.3"),
    (Target::Vulkan1_4, "vulkan1.4"),
    (Target::OpenGl, "opengl"),
    (Target::Source, "source"),
];

/// Reads `vulkan1.0` to `vulkan1.4`, `opengl` or `source`.
impl FromStr for Target {
    type Err = Error;

    fn from_str(name: &str) -> Result<Target, Error> {
        let unknown = || format!("`{name}` is no target; these are: {}", TARGETS.map(|row| row.1).join(", "));
        TARGETS
            .iter()
            .find(|row| row.1 == name)
            .map(|row| row.0)
            .ok_or_else(|| Error::single(code::BAD_SETTING, unknown()))
    }
}

/// What a module says about its source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugInfo {
    /// Nothing, not even names.
    None,
    /// The names of variables, members and functions.
    #[default]
    Names,
    /// Names, `OpLine`, and the source text.
    Lines,
    /// `NonSemantic.Shader.DebugInfo` with the source text, for stepping through a shader in RenderDoc.
    Full,
}

/// A warning about code that is legal but probably wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// A variable is read before anything was written to it.
    Uninitialized,
    /// A function can end without returning a value.
    MissingReturn,
    /// A local variable is never used.
    UnusedVariable,
    /// Two HLSL resources end up on one binding, as those in `register(t0)` and `register(u0)` do.
    SharedBinding,
}

impl Warning {
    fn code(self) -> &'static str {
        match self {
            Warning::Uninitialized => lint_code::UNINITIALIZED.id,
            Warning::MissingReturn => lint_code::MISSING_RETURN.id,
            Warning::UnusedVariable => lint_code::UNUSED_VARIABLE.id,
            Warning::SharedBinding => glasswing_link::code::SHARED_BINDING.id,
        }
    }
}

/// Whose conventions HLSL follows where glslang and DXC give one source different interfaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// glslang's.
    #[default]
    Glslang,
    /// DXC's layouts, bindings, locations, names and predefined macros.
    Dxc,
}

/// Choices for a compilation. The default is Vulkan 1.0, no optimization, names kept and every warning on.
///
/// `#include` needs no `#extension` line.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) settings: Settings,
}

impl Default for Options {
    fn default() -> Options {
        let mut settings = Settings::default();
        settings.preprocess.includes_enabled = true;
        settings.warnings.lints = true;
        #[cfg(feature = "hlsl")]
        {
            settings.hlsl.version = glasswing_driver::hlsl::Version::V2021;
            settings.hlsl.requires_entry_point = true;
        }
        settings.emit.strict = true;
        settings.validation = Validation::On;
        Options { settings }
    }
}

impl Options {
    /// The defaults.
    pub fn new() -> Options {
        Options::default()
    }

    fn with(mut self, change: impl FnOnce(&mut Settings)) -> Options {
        change(&mut self.settings);
        self
    }

    /// The API to compile for.
    pub fn target(self, target: Target) -> Options {
        self.with(|settings| settings.target.client = names::client(TARGETS[target as usize].1))
    }

    /// SPIR-V 1.`minor` in place of the target's default. A compilation refuses a version above 1.6.
    pub fn spirv_minor_version(self, minor: u8) -> Options {
        self.with(|settings| settings.target.spirv = Some(SpirvVersion(minor)))
    }

    /// Lets a Vulkan shader have loose uniforms and atomic counters, which are gathered into blocks.
    pub fn relaxed_vulkan(self, relaxed: bool) -> Options {
        self.with(|settings| settings.target.relaxed = relaxed)
    }

    /// Defines a macro. `name` may have parameters, as in `SQUARE(x)`.
    pub fn define(self, name: &str, value: &str) -> Options {
        self.with(|settings| settings.preprocess.define(name, value))
    }

    /// The name of the entry point in the module. In HLSL, it also picks the function. The default is `main`.
    pub fn entry_point(self, name: &str) -> Options {
        self.with(|settings| settings.entry_point = Some(name.to_owned()))
    }

    /// The conventions that HLSL follows. GLSL is not affected.
    #[cfg(feature = "hlsl")]
    pub fn dialect(self, dialect: Dialect) -> Options {
        use glasswing_driver::hlsl::Conventions;
        self.with(|settings| {
            settings.hlsl.conventions = match dialect {
                Dialect::Glslang => Conventions::Glslang,
                Dialect::Dxc => Conventions::Dxc,
            }
        })
    }

    /// Gives HLSL's `half` and `min16` types 16 bits, and allows `float16_t` and its kin.
    #[cfg(feature = "hlsl")]
    pub fn hlsl_16bit_types(self, on: bool) -> Options {
        self.with(|settings| settings.hlsl.enable_16bit_types = on)
    }

    /// How hard to optimize.
    pub fn optimization(self, optimization: Optimization) -> Options {
        self.with(|settings| settings.optimization = optimization)
    }

    /// Whether an invalid module is an error, as it is by default. Whatever an optional device feature allows is valid.
    #[cfg(feature = "validator")]
    pub fn validate(self, on: bool) -> Options {
        self.with(|settings| settings.validation = if on { Validation::On } else { Validation::Off })
    }

    /// What the module says about its source.
    pub fn debug_info(mut self, level: DebugInfo) -> Options {
        let emit = &mut self.settings.emit;
        (emit.strip, emit.lines) = (level == DebugInfo::None, level == DebugInfo::Lines);
        (emit.debug_info, emit.debug_source) = (level == DebugInfo::Full, level == DebugInfo::Full);
        self
    }

    /// Names the files below `from` as if they were below `to`, in debug information. Messages keep the real names.
    ///
    /// Where several fit a file, the last one counts.
    pub fn remap_path_prefix(self, from: &str, to: &str) -> Options {
        self.with(|settings| settings.emit.path_prefixes.push(PathPrefix { from: from.into(), to: to.into() }))
    }

    /// Gives bindings and locations to what has none, in all linked stages together.
    ///
    /// An input that the stage before does not supply is then an error, since no number could connect it.
    pub fn auto_map(mut self, on: bool) -> Options {
        let mapping = &mut self.settings.mapping;
        (mapping.auto_bindings, mapping.auto_locations, mapping.cross_stage) = (on, on, on);
        self.settings.link.validate_io = on;
        self
    }

    /// Adds `amount` to the bindings of one class of resources.
    pub fn shift_bindings(self, class: ResourceClass, amount: u32) -> Options {
        self.with(|settings| {
            settings.mapping.hlsl_registers |= class == ResourceClass::UnorderedAccess;
            settings.mapping.shifts.push(Shift { class, stage: None, set: None, amount });
        })
    }

    /// Negates the `y` of the position that a shader writes.
    pub fn invert_y(self, on: bool) -> Options {
        self.with(|settings| settings.rewrites.invert_y = on)
    }

    /// Sets resource limits from the text of a glslang `.conf` file, such as `MaxDrawBuffers 8`.
    pub fn limits(mut self, conf: &str) -> Result<Options, Error> {
        let why = match self.settings.link.limits.read(conf).map(|unknown| unknown.into_iter().next()) {
            Ok(None) => return Ok(self),
            Ok(Some(name)) => format!("there is no limit `{name}`"),
            Err(why) => why,
        };
        Err(Error::single(code::BAD_SETTING, why))
    }

    /// Sets the level of one warning. It goes before [`Options::all_warnings`].
    pub fn warning(self, warning: Warning, level: Level) -> Options {
        self.with(|settings| settings.warnings.set(warning.code(), level))
    }

    /// Sets the level of every warning that has none of its own.
    pub fn all_warnings(self, level: Level) -> Options {
        self.with(|settings| settings.warnings.level = level)
    }

    /// For glasswing's own tools. It is no part of the stable interface.
    #[doc(hidden)]
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.settings
    }

    pub(crate) fn checked_settings(&self) -> Result<Settings, Error> {
        match self.settings.target.spirv {
            Some(SpirvVersion(minor @ 7..)) => {
                Err(Error::single(code::BAD_SETTING, format!("there is no SPIR-V 1.{minor}")))
            }
            _ => Ok(self.settings.clone()),
        }
    }
}
