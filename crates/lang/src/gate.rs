//! Gates: the conditions under which a feature exists, and the error for using it outside them.

use std::fmt::Display;

use glasswing_base::{Diagnostics, Severity, Span};

use crate::{Behavior, Dialect, Extension, Profile, Stage, Stages, code};

/// When a feature exists in one family, desktop or ES.
#[derive(Clone, Copy, Debug)]
struct Versions {
    since: u16,
    extensions: &'static [Extension],
    /// The first version in which the extensions help.
    extensions_since: u16,
    /// The first version that lacks the feature again. The compatibility profile keeps everything.
    removed: u16,
    /// The compatibility profile loses it too.
    is_removed_everywhere: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Api {
    Any,
    Vulkan,
    NotVulkan,
    Spirv,
    NotSpirv,
}

/// Built with `const` methods, as in `Gate::since(400, 320).or_es(&[OES_gpu_shader5])`.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    desktop: Versions,
    es: Versions,
    stages: Stages,
    api: Api,
    spirv: u8,
}

/// A gate with the words that errors use for it.
#[derive(Clone, Copy, Debug)]
pub struct Feature {
    pub name: &'static str,
    pub gate: Gate,
}

impl Gate {
    /// A version that never comes.
    pub const NEVER: u16 = u16::MAX;
    pub const OPEN: Gate = Gate::since(0, 0);

    pub const fn since(desktop: u16, es: u16) -> Gate {
        const fn versions(since: u16) -> Versions {
            Versions { since, extensions: &[], extensions_since: 0, removed: Gate::NEVER, is_removed_everywhere: false }
        }
        Gate { desktop: versions(desktop), es: versions(es), stages: Stages::ALL, api: Api::Any, spirv: 0 }
    }

    pub const fn desktop(since: u16) -> Gate {
        Gate::since(since, Gate::NEVER)
    }

    pub const fn es(since: u16) -> Gate {
        Gate::since(Gate::NEVER, since)
    }

    /// Open with any one of `extensions`, and in no version without.
    pub const fn extension(extensions: &'static [Extension]) -> Gate {
        Gate::since(Gate::NEVER, Gate::NEVER).or(extensions)
    }

    /// Also open with any one of `extensions`.
    pub const fn or(self, extensions: &'static [Extension]) -> Gate {
        self.or_desktop(extensions).or_es(extensions)
    }

    pub const fn or_desktop(mut self, extensions: &'static [Extension]) -> Gate {
        self.desktop.extensions = extensions;
        self
    }

    pub const fn or_es(mut self, extensions: &'static [Extension]) -> Gate {
        self.es.extensions = extensions;
        self
    }

    /// The extensions open the gate only from these versions on.
    pub const fn extensions_since(mut self, desktop: u16, es: u16) -> Gate {
        self.desktop.extensions_since = desktop;
        self.es.extensions_since = es;
        self
    }

    pub const fn removed(mut self, core: u16, es: u16) -> Gate {
        self.desktop.removed = core;
        self.es.removed = es;
        self
    }

    /// As [`Gate::removed`], in every profile.
    pub const fn until(mut self, desktop: u16, es: u16) -> Gate {
        self.desktop.is_removed_everywhere = true;
        self.removed(desktop, es)
    }

    pub const fn only(mut self, stages: &[Stage]) -> Gate {
        self.stages = Stages::of(stages);
        self
    }

    pub const fn vulkan(mut self) -> Gate {
        self.api = Api::Vulkan;
        self
    }

    pub const fn not_vulkan(mut self) -> Gate {
        self.api = Api::NotVulkan;
        self
    }

    /// Needs a SPIR-V target of at least 1.`minor`.
    pub const fn spirv(mut self, minor: u8) -> Gate {
        self.api = Api::Spirv;
        self.spirv = minor;
        self
    }

    pub const fn not_spirv(mut self) -> Gate {
        self.api = Api::NotSpirv;
        self
    }

    pub const fn named(self, name: &'static str) -> Feature {
        Feature { name, gate: self }
    }
}

impl Dialect {
    pub fn allows(&self, gate: &Gate) -> bool {
        let versions = self.versions(gate);
        (self.version >= versions.since || self.has_any(self.helpful_extensions(versions)))
            && !self.is_removed(versions)
            && gate.stages.contains(self.stage)
            && self.fits_api(gate)
    }

    /// Reports an error unless `gate` is open. `what` names the feature, as in "`switch`" or "an array of arrays".
    #[inline]
    pub fn require(&self, gate: &Gate, what: impl Display, span: Span, diagnostics: &mut Diagnostics) -> bool {
        if !self.allows(gate) {
            return self.refuse(gate, &what, span, diagnostics);
        }
        let versions = self.versions(gate);
        if self.version < versions.since {
            self.warn_of_extension(versions.extensions, &what, span, diagnostics);
        }
        true
    }

    fn versions<'a>(&self, gate: &'a Gate) -> &'a Versions {
        if self.is_es() { &gate.es } else { &gate.desktop }
    }

    fn helpful_extensions(&self, versions: &Versions) -> &'static [Extension] {
        if self.version >= versions.extensions_since { versions.extensions } else { &[] }
    }

    fn is_removed(&self, versions: &Versions) -> bool {
        self.version >= versions.removed
            && (versions.is_removed_everywhere || matches!(self.profile, Profile::Core | Profile::Es))
    }

    fn fits_api(&self, gate: &Gate) -> bool {
        match gate.api {
            Api::Any => true,
            Api::Vulkan => self.is_vulkan(),
            Api::NotVulkan => !self.is_vulkan(),
            Api::Spirv => self.spirv_at_least(gate.spirv),
            Api::NotSpirv => !self.is_spirv(),
        }
    }

    fn warn_of_extension(
        &self,
        extensions: &[Extension],
        what: &dyn Display,
        span: Span,
        diagnostics: &mut Diagnostics,
    ) {
        let mut on = extensions.iter().filter(|&&extension| self.has(extension));
        if on.clone().all(|&extension| self.extensions.behavior(extension) == Behavior::Warn)
            && let Some(extension) = on.next()
        {
            diagnostics.warning(code::EXTENSION_USED, span, format!("{what} uses {}", extension.name()));
        }
    }

    /// Says why a gate is shut. Gives `true` if relaxed errors let the use through.
    #[cold]
    fn refuse(&self, gate: &Gate, what: &dyn Display, span: Span, diagnostics: &mut Diagnostics) -> bool {
        let versions = self.versions(gate);
        if !gate.stages.contains(self.stage) {
            let stages: Vec<_> = gate.stages.iter().map(Stage::name).collect();
            diagnostics
                .error(code::WRONG_STAGE, span, format!("{what} cannot be used in a {} shader", self.stage.name()))
                .note(format!("it exists in these stages: {}", stages.join(", ")));
        } else if !self.fits_api(gate) {
            let message = match gate.api {
                Api::Vulkan => format!("{what} needs a Vulkan target"),
                Api::NotVulkan => format!("{what} cannot be used with Vulkan"),
                Api::Spirv => format!("{what} needs a target with SPIR-V 1.{} or later", gate.spirv),
                Api::NotSpirv | Api::Any => format!("{what} cannot be compiled to SPIR-V"),
            };
            diagnostics.error(code::WRONG_TARGET, span, message);
        } else if self.is_removed(versions) {
            let message = format!("{what} was removed in {}", self.version_name(versions.removed));
            diagnostics.error(code::REMOVED, span, message);
        } else {
            return self.refuse_version(versions, what, span, diagnostics);
        }
        false
    }

    fn refuse_version(
        &self,
        versions: &Versions,
        what: &dyn Display,
        span: Span,
        diagnostics: &mut Diagnostics,
    ) -> bool {
        let extension = self.helpful_extensions(versions).first();
        let version = Some(versions.since).filter(|&since| since != Gate::NEVER).or_else(|| {
            let later = extension.is_none() && !versions.extensions.is_empty();
            Some(versions.extensions_since).filter(|&since| later && since != Gate::NEVER)
        });
        let message = match (version, extension) {
            (Some(version), Some(extension)) => {
                format!("{what} needs {} or {}", self.version_name(version), extension.name())
            }
            (Some(version), None) => format!("{what} needs {}", self.version_name(version)),
            (None, Some(extension)) => format!("{what} needs {}", extension.name()),
            (None, None) => format!("{what} does not exist in {}", if self.is_es() { "ESSL" } else { "desktop GLSL" }),
        };
        let relaxed = self.relaxed_errors && extension.is_some();
        let severity = if relaxed { Severity::Warning } else { Severity::Error };
        let diagnostic =
            diagnostics.push(glasswing_base::Diagnostic::new(severity, code::NEEDS_VERSION, span, message));
        let line = self.version_span;
        match (extension, version) {
            _ if line.is_none() => {}
            (Some(extension), _) => {
                let directive = format!("#extension {} : require", extension.name());
                let text = if line.start == line.end { directive + "\n" } else { format!("\n{directive}") };
                diagnostic.fix("enable the extension", Span::new(line.end, line.end), text);
            }
            (None, Some(version)) => {
                let suffix = if self.is_es() { " es" } else { "" };
                let end = if line.start == line.end { "\n" } else { "" };
                diagnostic.fix("raise the version", line, format!("#version {version}{suffix}{end}"));
            }
            (None, None) => {}
        }
        relaxed
    }

    fn version_name(&self, version: u16) -> String {
        format!("{} {}.{:02}", if self.is_es() { "ESSL" } else { "GLSL" }, version / 100, version % 100)
    }
}
