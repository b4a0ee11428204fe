//! What the languages offer: stages, versions, extensions, the gates that tie features to them, and limits.
//!
//! Whether a shader may use a feature is decided in one place, by a [`Gate`], so a refusal can always say what would
//! enable it. Start reading at [`Dialect`].

mod dialect;
mod extension;
mod extension_rules;
mod gate;
mod limits;
mod stage;

pub use dialect::{
    Client, ClientMacros, DESKTOP_VERSIONS, Dialect, ES_VERSIONS, Language, Profile, SpirvVersion, Target,
};
pub use extension::{Behavior, Extension, Extensions};
pub use gate::{Feature, Gate};
pub use limits::{Limit, Limits};
pub use stage::{Stage, Stages};

/// The codes of this crate's diagnostics.
pub mod code {
    glasswing_base::codes! {
        NEEDS_VERSION = "E0201", "a feature needs another version or an extension";
        WRONG_STAGE = "E0202", "a feature does not exist in this stage";
        WRONG_TARGET = "E0203", "a feature does not exist for this target API";
        REMOVED = "E0204", "a feature was removed from this version of the language";
        EXTENSION_USED = "W0201", "a feature of an extension set to `warn` is used";
    }
}
