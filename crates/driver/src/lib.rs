//! The pipeline: text → [`parse`] → [`link`] → [`map`] → [`generate`] → words.
//!
//! The command lines and the C library need every step and every setting, so they call this crate. It promises no
//! stable interface; Rust programs use the `glasswing` crate.

mod diagnostic;
mod files;
mod glslang_log;
#[cfg(feature = "hlsl")]
mod library;
pub mod names;
mod pipeline;
mod processes;
#[cfg(feature = "render")]
mod render;
mod settings;
pub mod shaderc;

pub use diagnostic::{Diagnostic, Fix, Label, Location, Log, Severity};
pub use files::{FileIncluder, cause, classify, decode, read_text, unreadable};
pub use glasswing_base::Code;
#[cfg(feature = "hlsl")]
pub use glasswing_hlsl as hlsl;
pub use glasswing_preprocess::{IncludeRequest, Included, Includer, Style};
pub use glslang_log::GlslangForm;
#[cfg(feature = "hlsl")]
pub use library::compile_library;
pub use pipeline::{Source, compile, dialect, generate, link, map, parse, preprocess};
pub use settings::{Optimization, Settings, target_for};

/// The codes of the warnings that [`Settings::lints`] turns on: uninitialized, missing return, unused variable.
pub const LINTS: [&str; 3] = {
    use glasswing_lint::code::*;
    [UNINITIALIZED.id, MISSING_RETURN.id, UNUSED_VARIABLE.id]
};

/// The codes of this crate's diagnostics.
pub mod code {
    glasswing_base::codes! {
        TOO_LARGE = "E0001", "a source text or an instruction is larger than can be handled";
        NOT_BUILT_IN = "E0002", "this build of the library lacks a cargo feature";
        BAD_SETTING = "E0003", "the options do not fit the shader";
        UNREADABLE = "E0004", "a file cannot be read";
        NO_STAGE = "E0005", "the stage of a shader is not known";

    }
}
