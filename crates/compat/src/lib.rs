//! What exists only to imitate glslang, shaderc and DXC. The compatible command lines and the C library use it.
//!
//! Everything here reads what the compiler made, and changes none of it. Tools parse these texts, so their oddities
//! are kept on purpose. Each module stands alone:
//!
//! | Start at | For |
//! |---|---|
//! | [`dump()`] | The tree, as `glslang -i` prints it |
//! | [`query()`] | Reflection, as `glslang -q` prints it |
//! | [`listing()`] | A module, as `glslang -H` prints it |
//! | [`GlslangForm`] | Messages, as glslang prints them |
//! | [`shaderc`] | The defaults, the stage pragma and the messages of glslc and shaderc |
//! | [`dxc`] | The arguments and the messages of DXC's command line and of its library |
//! | [`flags`] | A command line as a table |
//! | [`depfile`] | Dependencies, for Make and Ninja |

pub mod depfile;
mod dump;
pub mod dxc;
pub mod flags;
mod listing;
mod messages;
pub mod query;
pub mod shaderc;

pub use dump::{append_type, dump, dump_stages};
pub use listing::listing;
pub use messages::{GlslangForm, suppress_warnings};
pub use query::{QueryOptions, query};
