//! How each shader of a project is compiled: what `glasswing.toml` and `compile_commands.json` say, and what is
//! guessed where nothing says it.
//!
//! Nothing here reads a file. A path is text with `/` between its parts, so that a URI can be one too.
//! Start reading at [`Recipe`].

mod commands;
mod config;
pub mod paths;
mod recipe;

pub use commands::{CommandReader, Commands};
pub use config::{Choices, Config, ConfigError};
pub use glasswing::Language;
pub use recipe::{Recipe, Role, fewest_errors, is_header, is_shader_text};
