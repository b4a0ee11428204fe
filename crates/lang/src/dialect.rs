//! The exact language that one unit is written in, and what it is compiled for.

use glasswing_base::Span;

use crate::{Behavior, Extension, Extensions, Stage};

pub const DESKTOP_VERSIONS: [u16; 13] = [110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
pub const ES_VERSIONS: [u16; 4] = [100, 300, 310, 320];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    /// GLSL and ESSL.
    #[default]
    Glsl,
    Hlsl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// Desktop GLSL before 1.50, which had no profiles.
    None,
    Core,
    Compatibility,
    Es,
}

/// The API that will run the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Client {
    /// Vulkan 1.`minor`.
    Vulkan {
        minor: u8,
    },
    OpenGl,
    /// SPIR-V for no API in particular. The language is OpenGL's, without what `GL_ARB_gl_spirv` asks for.
    Universal,
}

/// SPIR-V 1.`self.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SpirvVersion(pub u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub client: Client,
    pub spirv: SpirvVersion,
    /// glslang's `-R`: loose uniforms and atomic counters are gathered into blocks.
    pub relaxed: bool,
}

/// The values of the macros that name a client. 0 leaves one undefined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClientMacros {
    pub vulkan: u32,
    pub gl_spirv: u32,
}

impl ClientMacros {
    /// The only version that `GL_KHR_vulkan_glsl` and `GL_ARB_gl_spirv` have had.
    pub const VERSION: u32 = 100;

    fn of(target: Option<Target>) -> ClientMacros {
        match target.map(|target| target.client) {
            Some(Client::Vulkan { .. }) => ClientMacros { vulkan: Self::VERSION, gl_spirv: 0 },
            Some(Client::OpenGl) => ClientMacros { vulkan: 0, gl_spirv: Self::VERSION },
            Some(Client::Universal) | None => ClientMacros::default(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Dialect {
    pub language: Language,
    pub stage: Stage,
    /// As in `#version`: 100, 310, 460.
    pub version: u16,
    pub profile: Profile,
    /// `None` when a shader is only checked, under OpenGL's rules for source text.
    pub target: Option<Target>,
    pub client_macros: ClientMacros,
    pub extensions: Extensions,
    /// Some errors are only warnings, such as the use of an extension that was not enabled.
    pub relaxed_errors: bool,
    /// The `#version` line, for fixes. It is empty, at the start of the file, if there is none.
    pub version_span: Span,
}

impl Dialect {
    pub fn new(language: Language, stage: Stage, version: u16, profile: Profile, target: Option<Target>) -> Self {
        Self {
            language,
            stage,
            version,
            profile,
            target,
            client_macros: ClientMacros::of(target),
            extensions: Extensions::default(),
            relaxed_errors: false,
            version_span: Span::NONE,
        }
    }

    pub fn is_es(&self) -> bool {
        self.profile == Profile::Es
    }

    pub fn is_hlsl(&self) -> bool {
        self.language == Language::Hlsl
    }

    pub fn is_spirv(&self) -> bool {
        self.target.is_some()
    }

    pub fn is_vulkan(&self) -> bool {
        matches!(self.target, Some(Target { client: Client::Vulkan { .. }, .. }))
    }

    /// Whether the target is SPIR-V for OpenGL.
    pub fn is_opengl(&self) -> bool {
        matches!(self.target, Some(Target { client: Client::OpenGl, .. }))
    }

    pub fn is_relaxed_vulkan(&self) -> bool {
        self.is_vulkan() && self.target.is_some_and(|target| target.relaxed)
    }

    pub fn spirv_at_least(&self, minor: u8) -> bool {
        self.target.is_some_and(|target| target.spirv.0 >= minor)
    }

    /// Whether the version is at least `desktop`, or at least `es` for ESSL.
    pub fn at_least(&self, desktop: u16, es: u16) -> bool {
        self.version >= if self.is_es() { es } else { desktop }
    }

    pub fn has(&self, extension: Extension) -> bool {
        self.extensions.behavior(extension) != Behavior::Disable
    }

    pub fn has_any(&self, extensions: &[Extension]) -> bool {
        extensions.iter().any(|&extension| self.has(extension))
    }
}
