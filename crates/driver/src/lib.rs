//! The pipeline: text → [`parse`] → [`link`] → [`map`] → [`generate`] → words.
//!
//! The command lines and the C library need every step and every setting, so they call this crate. It promises no
//! stable interface; Rust programs use the `glasswing` crate.
//!
//! A step gives `None` only if it added an error to its [`Log`]. Only [`FileIncluder`] and [`read_text`] touch files.
//! Start reading at [`Settings`], and then at [`compile`].

#[cfg(feature = "hlsl")]
mod analysis;
mod diagnostic;
#[cfg(feature = "hlsl")]
mod dxc;
mod files;
#[cfg(feature = "hlsl")]
mod library;
#[cfg(any(feature = "assembler", feature = "validator"))]
pub mod modules;
pub mod names;
mod optimize;
mod pipeline;
mod processes;
#[cfg(feature = "render")]
mod render;
mod settings;
mod target;
mod text;
#[cfg(feature = "validator")]
mod validation;
mod warnings;

#[cfg(feature = "hlsl")]
pub use analysis::{Analysis, analyze};
pub use diagnostic::{COMMAND_LINE, Diagnostic, Fix, Label, Location, Log, Logical, Origin, Severity, printable};
#[cfg(feature = "hlsl")]
pub use dxc::DXC_VERSION;
pub use files::{FileIncluder, Suffixes, TextCache, cause, classify, decode, join, read_bytes, read_text, unreadable};
pub use glasswing_base::Code;
pub use glasswing_emit::PathPrefix;
pub use glasswing_glsl::code as glsl_code;
#[cfg(feature = "hlsl")]
pub use glasswing_hlsl as hlsl;
pub use glasswing_lint::code as lint_code;
pub use glasswing_preprocess::{IncludeRequest, Included, Includer, StringStart, Style};
pub use pipeline::{compile, generate, generate_last, link, map, parse, reborrow};
pub use settings::{Optimization, Settings, Validation};
pub use target::TargetChoice;
pub use text::{Source, Tokens, dialect, preprocess, run_directives, tokens};
#[cfg(feature = "validator")]
pub use validation::validate;
pub use warnings::{Level, Warnings};

/// The codes of this crate's diagnostics.
pub mod code {
    glasswing_base::codes! {
        TOO_LARGE = "E0001", "a source text or an instruction is larger than can be handled";
        NOT_BUILT_IN = "E0002", "this build of the library lacks a cargo feature";
        BAD_SETTING = "E0003", "the options do not fit the shader";
        UNREADABLE = "E0004", "a file cannot be read";
        NO_STAGE = "E0005", "the stage of a shader is not known";
        NO_EFFECT = "W0001", "an option has no effect";
        INVALID_MODULE = "W2001", "a debug build has made an invalid module that nobody asked it to validate";
        BAD_ASSEMBLY = "E2101", "SPIR-V assembly is malformed";
    }
}
