//! What the caller chooses about a module.

/// The target's API and SPIR-V version come from the unit's dialect.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `-g`: `OpLine`, and the text of the sources in `OpSource`.
    pub lines: bool,
    /// `-g0`: no names and no `OpSource`.
    pub strip: bool,
    /// `-gV`: `NonSemantic.Shader.DebugInfo`. The front end must have made `Declaration` nodes and scopes.
    pub debug_info: bool,
    /// `-gVS`: the text of the sources in `DebugSource`.
    pub debug_source: bool,
    /// Refuse what the target API forbids, though glslang writes a module for it.
    pub strict: bool,
    /// `--nan-clamp`: `min`, `max` and `clamp` prefer the operand that is not NaN.
    pub nan_clamp: bool,
    /// `--discard-is-terminate`: from SPIR-V 1.6 on, GLSL's `discard` ends the invocation instead of demoting it.
    pub discard_is_terminate: bool,
    /// `--no-link`: no entry point, and every function is exported.
    pub no_link: bool,
    /// `-fhlsl_functionality1`: semantics and counter buffers become decorations.
    pub hlsl_functionality1: bool,
    /// HLSL's matrices that SPIR-V lacks become arrays. Without this they stay as glslang writes them, which is invalid.
    pub odd_matrices_as_arrays: bool,
    /// What was done to the source, such as `client vulkan100`. Written with `lines` only.
    pub processes: Vec<String>,
    /// `--remap-path-prefix`: what debug information calls the files. The last one that fits a name counts.
    pub path_prefixes: Vec<PathPrefix>,
}

/// A folder or a file, and the name that takes its place.
#[derive(Clone, Debug)]
pub struct PathPrefix {
    pub from: String,
    pub to: String,
}

impl PathPrefix {
    /// The new name, if `name` starts with the whole parts of `from`. Either slash parts them, on every host.
    pub(crate) fn apply(&self, name: &str) -> Option<String> {
        let (name, from) = (name.replace('\\', "/"), self.from.replace('\\', "/"));
        let rest = name.strip_prefix(from.trim_end_matches('/'))?;
        if rest.is_empty() {
            return Some(self.to.clone());
        }
        let rest = rest.strip_prefix('/')?.trim_start_matches('/');
        let slash = if self.to.is_empty() || self.to.ends_with(['/', '\\']) { "" } else { "/" };
        Some(format!("{}{slash}{rest}", self.to))
    }
}

/// The flags for debug information. Each takes back an earlier one that contradicts it.
impl Options {
    pub fn add_lines(&mut self) {
        self.lines = true;
        self.strip = false;
    }

    pub fn strip_names(&mut self) {
        self.lines = false;
        self.strip = true;
    }

    pub fn add_debug_info(&mut self) {
        self.debug_info = true;
        self.debug_source = false;
        self.strip = false;
    }

    pub fn add_debug_info_with_source(&mut self) {
        self.add_debug_info();
        self.debug_source = true;
    }
}
