//! The HLSL front end: parser, checks, flattening and entry point wrappers.

mod options;

use glasswing_base::{Diagnostics, Span};
use glasswing_preprocess::Preprocessor;
use glasswing_tree::Unit;

pub use options::{BufferLayout, Conventions, Options, RegisterShift};

/// The codes of this crate's diagnostics.
pub mod code {
    glasswing_base::codes! {
        UNSUPPORTED = "E1000", "a feature of HLSL is not supported";
    }
}

/// Reads one HLSL text into `unit`, whose `entry_point_name` is already set.
pub fn parse(_unit: &mut Unit, _pp: &mut Preprocessor<'_>, _options: &Options, diagnostics: &mut Diagnostics) {
    diagnostics.error(code::UNSUPPORTED, Span::NONE, "HLSL is not built yet");
}
