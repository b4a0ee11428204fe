//! Everything that a caller can choose. Every command line and every API fills one [`Settings`].
//!
//! An option has one home: the struct of the step that it is about, or `Settings` itself if several steps share it.
//! A step that must know another's option borrows it through one of the `for_*` views here.

use glasswing_lang::{Dialect, Language};

use crate::{TargetChoice, Warnings, processes};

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
    /// GLSL is left as it is; HLSL is legalized and no more, so that a debugger sees the source's variables.
    Legalize,
}

/// Whether a finished module is validated. It takes the cargo feature `validator`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Validation {
    /// A debug build warns of an invalid module, so that tests see it. It accepts what a release build accepts.
    #[default]
    InDebugBuilds,
    Off,
    /// An invalid module is an error.
    On,
}

impl Validation {
    pub(crate) fn is_wanted(self) -> bool {
        self == Validation::On || (self == Validation::InDebugBuilds && cfg!(debug_assertions))
    }
}

/// The default is GLSL for Vulkan 1.0.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub language: Language,
    pub target: TargetChoice,
    /// The entry point's name in the module, if it is not `main`.
    pub entry_point: Option<String>,
    /// Its name in the source, if that is another.
    pub source_entry_point: Option<String>,
    /// Blocks follow HLSL's rules, in GLSL too.
    pub hlsl_offsets: bool,
    /// The tree keeps declarations and scopes, for a caller that asks for debug information only after parsing.
    pub keep_declarations: bool,
    pub optimization: Optimization,
    pub validation: Validation,
    pub warnings: Warnings,

    pub preprocess: glasswing_preprocess::Options,
    /// The fields that [`Settings::for_hlsl`] fills in have their home elsewhere.
    #[cfg(feature = "hlsl")]
    pub hlsl: glasswing_hlsl::Options,
    pub rewrites: glasswing_link::Rewrites,
    /// It holds the resource limits.
    pub link: glasswing_link::Options,
    pub mapping: glasswing_link::Mapping,
    /// Its `processes` are those of the caller; the ones that follow from these settings are added.
    pub emit: glasswing_emit::Options,
    /// Its goal follows from `optimization`.
    #[cfg(feature = "optimizer")]
    pub opt: glasswing_opt::Options,
}

impl Settings {
    pub fn entry_point_name(&self) -> &str {
        self.entry_point.as_deref().unwrap_or("main")
    }

    fn needs_declarations(&self) -> bool {
        self.emit.debug_info || self.keep_declarations
    }

    /// Whether the shader is HLSL as DXC reads it.
    pub(crate) fn follows_dxc(&self) -> bool {
        #[cfg(feature = "hlsl")]
        return self.language == Language::Hlsl && self.hlsl.conventions == glasswing_hlsl::Conventions::Dxc;
        #[cfg(not(feature = "hlsl"))]
        false
    }

    pub(crate) fn for_glsl(&self) -> glasswing_glsl::Options<'_> {
        glasswing_glsl::Options {
            limits: &self.link.limits,
            source_entry_point: self.source_entry_point.as_deref().unwrap_or("main"),
            entry_point: self.entry_point_name(),
            auto_bindings: self.mapping.auto_bindings,
            auto_locations: self.mapping.auto_locations,
            debug_declarations: self.needs_declarations(),
            large_bindings: self.mapping.large_bindings,
            indexes: false,
            missing_braces: &[],
        }
    }

    #[cfg(feature = "hlsl")]
    pub(crate) fn for_hlsl(&self, stage: glasswing_lang::Stage) -> glasswing_hlsl::Options {
        let is_unoptimized = matches!(self.optimization, Optimization::Off | Optimization::Legalize);
        glasswing_hlsl::Options {
            keeps_variables: self.emit.debug_info || is_unoptimized,
            declares_unused_resources: self.opt.keep_bindings || self.optimization == Optimization::Off,
            source_entry_point: self.source_entry_point.clone(),
            resource_set_binding: self.mapping.resource_sets_of(stage),
            functionality1: self.emit.hlsl_functionality1,
            debug_info: self.needs_declarations(),
            invert_y: self.rewrites.invert_y,
            ..self.hlsl.clone()
        }
    }

    pub(crate) fn for_emit(&self, dialect: &Dialect) -> glasswing_emit::Options {
        let mut options = self.emit.clone();
        options.odd_matrices_as_arrays =
            dialect.is_hlsl() && (self.optimization != Optimization::Off || self.follows_dxc());
        if options.lines {
            options.processes = processes::list(self, dialect);
        }
        options
    }
}
