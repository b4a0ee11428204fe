//! How shaders are compiled.

use std::str::FromStr;

use glasswing_driver::{Log, Optimization, Settings, Severity, code, names, target_for};
use glasswing_lang::{Client, SpirvVersion};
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
}

/// What becomes of a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// It is dropped.
    Allow,
    /// It is reported.
    Warn,
    /// It is an error.
    Deny,
}

/// Choices for a compilation. The default is Vulkan 1.0, no optimization, names kept and every warning on.
///
/// `#include` needs no `#extension` line.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) settings: Settings,
    target: Target,
    spirv: Option<u8>,
    relaxed: bool,
    all_warnings: Level,
    warnings: Vec<(Warning, Level)>,
}

impl Default for Options {
    fn default() -> Options {
        let mut settings = Settings { includes_enabled: true, lints: true, ..Settings::default() };
        #[cfg(feature = "hlsl")]
        {
            settings.hlsl.hlsl_2021 = true;
            settings.hlsl.requires_entry_point = true;
        }
        settings.emit.strict = true;
        Options {
            settings,
            target: Target::default(),
            spirv: None,
            relaxed: false,
            all_warnings: Level::Warn,
            warnings: Vec::new(),
        }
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
        Options { target, ..self }
    }

    /// SPIR-V 1.`minor` in place of the target's default. A compilation refuses a version above 1.6.
    pub fn spirv_minor_version(self, minor: u8) -> Options {
        Options { spirv: Some(minor), ..self }
    }

    /// Lets a Vulkan shader have loose uniforms and atomic counters, which are gathered into blocks.
    pub fn relaxed_vulkan(self, relaxed: bool) -> Options {
        Options { relaxed, ..self }
    }

    /// Defines a macro. `name` may have parameters, as in `SQUARE(x)`.
    pub fn define(self, name: &str, value: &str) -> Options {
        self.with(|settings| settings.define(name, value))
    }

    /// The name of the entry point in the module. In HLSL, it also picks the function. The default is `main`.
    pub fn entry_point(self, name: &str) -> Options {
        self.with(|settings| settings.entry_point = Some(name.to_owned()))
    }

    /// How hard to optimize.
    pub fn optimization(self, optimization: Optimization) -> Options {
        self.with(|settings| settings.optimization = optimization)
    }

    /// What the module says about its source.
    pub fn debug_info(mut self, level: DebugInfo) -> Options {
        let emit = &mut self.settings.emit;
        (emit.strip, emit.lines) = (level == DebugInfo::None, level == DebugInfo::Lines);
        (emit.debug_info, emit.debug_source) = (level == DebugInfo::Full, level == DebugInfo::Full);
        self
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
        self.with(|settings| settings.invert_y = on)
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
    pub fn warning(mut self, warning: Warning, level: Level) -> Options {
        self.warnings.push((warning, level));
        self
    }

    /// Sets the level of every warning that has none of its own.
    pub fn all_warnings(self, all_warnings: Level) -> Options {
        Options { all_warnings, ..self }
    }

    pub(crate) fn resolve(&self) -> Result<Settings, Error> {
        if let Some(minor @ 7..) = self.spirv {
            return Err(Error::single(code::BAD_SETTING, format!("there is no SPIR-V 1.{minor}")));
        }
        let client: Option<Client> = names::client(TARGETS[self.target as usize].1);
        let target = client.map(target_for).map(|target| glasswing_lang::Target {
            spirv: self.spirv.map_or(target.spirv, SpirvVersion),
            relaxed: self.relaxed,
            ..target
        });
        Ok(Settings { target, ..self.settings.clone() })
    }

    pub(crate) fn apply_levels(&self, log: &mut Log) {
        log.0.retain_mut(|diagnostic| {
            let own = self
                .warnings
                .iter()
                .rfind(|(warning, _)| glasswing_driver::LINTS[*warning as usize] == diagnostic.code);
            let level = own.map_or(self.all_warnings, |&(_, level)| level);
            if level == Level::Deny {
                diagnostic.severity = Severity::Error;
            }
            diagnostic.is_error() || level != Level::Allow
        });
    }
}
