//! The rules that span a module. Every instruction has passed on its own by now.

mod block_layout;
mod built_in_table;
mod built_ins;
mod decorations;
mod entry_points;
mod interface;
mod locations;
mod modes;
mod resources;

use crate::fault::Checked;
use crate::module::{Module, within_limit};
use crate::operands::GlobalUse;

#[inline(never)]
pub fn check(module: &Module, uses: &[GlobalUse]) -> Checked {
    within_limit(
        module.global_variables().count(),
        module.options.limits.global_variables,
        "the number of global variables",
    )?;
    decorations::check(module)?;
    modes::check(module)?;
    entry_points::check(module, uses)?;
    resources::check(module)?;
    block_layout::check(module)?;
    if module.is_vulkan { built_ins::check_declarations(module) } else { Ok(()) }
}
