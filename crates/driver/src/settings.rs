//! Everything that a caller can choose.

use std::fmt::Write;

use glasswing_lang::{Client, Language, Profile, SpirvVersion, Target};
use glasswing_link::Mapping;

/// How much work goes into the module after it is generated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Optimization {
    /// None at all. HLSL may then give a module that Vulkan does not accept.
    Off,
    /// GLSL is left as it is; HLSL is legalized, which also optimizes it.
    #[default]
    Default,
    /// For fast shaders.
    Speed,
    /// For small modules.
    Size,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub language: Language,
    /// `None` to check a shader under OpenGL's rules for source text.
    pub target: Option<Target>,
    /// The version of a shader without `#version`.
    pub default_version: u16,
    /// These take the place of what `#version` says.
    pub version: Option<u16>,
    pub profile: Option<Profile>,
    pub relaxed_errors: bool,
    /// Text that is read before the shader; see [`Settings::define`].
    pub preamble: String,
    /// The entry point's name in the module, if it is not `main`.
    pub entry_point: Option<String>,
    /// Its name in the source, if that is another.
    pub source_entry_point: Option<String>,
    /// Blocks follow HLSL's rules, in GLSL too.
    pub hlsl_offsets: bool,
    pub combine_textures: bool,
    /// Warns of code that is legal but probably wrong.
    pub lints: bool,
    /// The position's `y` is negated.
    pub invert_y: bool,
    /// `#include` works without an `#extension` line.
    pub includes_enabled: bool,
    /// The shared fields, such as the entry point, are filled in from the ones here.
    #[cfg(feature = "hlsl")]
    pub hlsl: glasswing_hlsl::Options,
    /// It holds the resource limits.
    pub link: glasswing_link::Options,
    pub mapping: Mapping,
    /// For the relaxed Vulkan rules.
    pub blocks: glasswing_link::DefaultBlocks,
    /// Its `processes` are those of the caller; the ones that follow from these settings are added.
    pub emit: glasswing_emit::Options,
    pub optimization: Optimization,
    /// The optimizer keeps resources that no code uses.
    pub keep_bindings: bool,
    /// If there are any, the module may use only these, and those that the shader names. `KHR` is all of Khronos's.
    pub allowed_extensions: Vec<String>,
}

/// A client with the SPIR-V version that goes with it.
pub const fn target_for(client: Client) -> Target {
    let minor = match client {
        Client::OpenGl | Client::Vulkan { minor: 0 } => 0,
        Client::Vulkan { minor: 1 } => 3,
        Client::Vulkan { minor: 2 } => 5,
        Client::Vulkan { .. } => 6,
    };
    Target { client, spirv: SpirvVersion(minor), relaxed: false }
}

/// GLSL for Vulkan 1.0.
impl Default for Settings {
    fn default() -> Self {
        Settings {
            language: Language::Glsl,
            target: Some(target_for(Client::Vulkan { minor: 0 })),
            default_version: 100,
            version: None,
            profile: None,
            relaxed_errors: false,
            preamble: String::new(),
            entry_point: None,
            source_entry_point: None,
            hlsl_offsets: false,
            combine_textures: false,
            lints: false,
            invert_y: false,
            includes_enabled: false,
            #[cfg(feature = "hlsl")]
            hlsl: Default::default(),
            link: Default::default(),
            mapping: Mapping::default(),
            blocks: Default::default(),
            emit: Default::default(),
            optimization: Optimization::Default,
            keep_bindings: false,
            allowed_extensions: Vec::new(),
        }
    }
}

impl Settings {
    /// Defines a macro. Only the first line of the value counts, as with a C compiler.
    pub fn define(&mut self, name: &str, value: &str) {
        let _ = writeln!(self.preamble, "#define {} {}", first_line(name), first_line(value));
    }

    /// Defines a macro from `NAME` or `NAME=VALUE`.
    pub fn define_from(&mut self, argument: &str, default: &str) {
        let (name, value) = argument.split_once('=').unwrap_or((argument, default));
        self.define(name, value);
    }

    pub fn undefine(&mut self, name: &str) {
        let _ = writeln!(self.preamble, "#undef {}", first_line(name));
    }

    pub fn entry_point_name(&self) -> &str {
        self.entry_point.as_deref().unwrap_or("main")
    }
}

fn first_line(text: &str) -> &str {
    text.split(['\n', '\r']).next().unwrap_or(text)
}
