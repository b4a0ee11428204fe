//! What is compiled.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use glasswing_driver::{self as driver, Log, Settings, code};
use glasswing_lang as lang;

use crate::Error;

const LIBRARY_SUFFIX: &str = "lib";

macro_rules! stages {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// A shader stage. It displays as its file suffix.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
        #[non_exhaustive]
        pub enum Stage {
            $($(#[$doc])* $name,)*
            /// An HLSL library: one module with an entry point for each `[shader("...")]` function. No file's name
            /// implies it, and it cannot be linked.
            Library,
        }

        impl Stage {
            fn inner(self) -> Option<lang::Stage> {
                match self {
                    $(Stage::$name => Some(lang::Stage::$name),)*
                    Stage::Library => None,
                }
            }

            pub(crate) fn of(stage: lang::Stage) -> Stage {
                match stage { $(lang::Stage::$name => Stage::$name),* }
            }
        }
    };
}

stages! {
    /// `.vert`
    Vertex,
    /// `.tesc`
    TessControl,
    /// `.tese`
    TessEvaluation,
    /// `.geom`
    Geometry,
    /// `.frag`
    Fragment,
    /// `.comp`
    Compute,
    /// `.task`
    Task,
    /// `.mesh`
    Mesh,
    /// `.rgen`
    RayGeneration,
    /// `.rahit`
    AnyHit,
    /// `.rchit`
    ClosestHit,
    /// `.rmiss`
    Miss,
    /// `.rint`
    Intersection,
    /// `.rcall`
    Callable,
}

impl Stage {
    /// The stage of a file suffix such as `frag`. `lib` gives [`Stage::Library`].
    pub fn from_suffix(suffix: &str) -> Option<Stage> {
        lang::Stage::from_suffix(suffix).map(Stage::of).or((suffix == LIBRARY_SUFFIX).then_some(Stage::Library))
    }

    /// The stage that a name such as `a.frag`, `a.frag.glsl` or `a.frag.hlsl` gives, in any letter case.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Stage> {
        driver::classify(path.as_ref()).stage.map(Stage::of)
    }

    /// Its bit in `VkShaderStageFlags`. A library has `VK_SHADER_STAGE_ALL`.
    pub fn vulkan_flag(self) -> u32 {
        if self == Stage::Library { i32::MAX as u32 } else { 1 << self as u32 }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.inner().map_or(LIBRARY_SUFFIX, |stage| stage.suffix()))
    }
}

/// The language of a shader's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// GLSL or ESSL, as `#version` says.
    #[default]
    Glsl,
    /// HLSL. It needs the cargo feature `hlsl`.
    Hlsl,
}

/// The text of one shader, with its name and stage. A clone shares the text.
#[derive(Clone, Debug)]
pub struct Shader {
    pub(crate) source: driver::Source,
    language: lang::Language,
    stage: Stage,
}

impl Shader {
    /// `name` appears in diagnostics and debug information, and includes are looked for beside it.
    /// A name that ends in `.hlsl` makes the shader HLSL, and so does [`Stage::Library`].
    pub fn new(name: impl Into<String>, text: impl Into<Arc<str>>, stage: Stage) -> Shader {
        let source = driver::Source {
            name: name.into(),
            text: text.into(),
            stage: stage.inner().unwrap_or(lang::Stage::Compute),
        };
        let named = driver::classify(Path::new(&source.name)).language;
        let language = if stage == Stage::Library { lang::Language::Hlsl } else { named.unwrap_or_default() };
        Shader { source, language, stage }
    }

    /// As [`Shader::new`], from UTF-8 or from UTF-16 with a byte order mark.
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8], stage: Stage) -> Shader {
        Shader::new(name, driver::decode(bytes), stage)
    }

    /// Reads a file whose name gives its stage; see [`Stage::from_path`].
    pub fn from_file(path: impl AsRef<Path>) -> Result<Shader, Error> {
        let path = path.as_ref();
        let unknown = || format!("the name `{}` gives no stage, as one that ends in `.frag` would", path.display());
        Shader::from_file_as(path, Stage::from_path(path).ok_or_else(|| Error::single(code::NO_STAGE, unknown()))?)
    }

    /// Reads a file as a shader of the given stage.
    pub fn from_file_as(path: impl AsRef<Path>, stage: Stage) -> Result<Shader, Error> {
        let path = path.as_ref();
        let text = driver::read_text(path)
            .map_err(|error| Error::single(code::UNREADABLE, driver::unreadable(path, &error)))?;
        Ok(Shader::new(path.to_string_lossy(), text, stage))
    }

    /// Sets the language, whatever the name says.
    #[must_use]
    pub fn language(self, language: Language) -> Shader {
        Shader {
            language: if language == Language::Hlsl { lang::Language::Hlsl } else { lang::Language::Glsl },
            ..self
        }
    }

    /// The stage.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// Puts what the shader says of itself into the settings.
    pub(crate) fn configure(&self, settings: &mut Settings, log: &mut Log) -> Option<()> {
        let is_library = self.stage == Stage::Library;
        if is_library && self.language != lang::Language::Hlsl {
            log.error(code::BAD_SETTING, "only HLSL has libraries");
            return None;
        }
        settings.language = self.language;
        #[cfg(feature = "hlsl")]
        {
            settings.hlsl.is_library = is_library;
        }
        Some(())
    }
}
