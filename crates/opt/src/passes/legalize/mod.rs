//! What makes a module from HLSL valid.
//!
//! HLSL treats a resource as a reference, which it keeps in variables, passes and returns. SPIR-V wants each use of a
//! [handle](crate::ir::Ir::is_handle) to name its variable. Inlining and promotion bring most handles to their uses;
//! the passes here do the rest, and [`report`] says what is left.

mod addresses;
mod aggregates;
mod branches;
mod choices;
mod constants;
mod flatten_arrays;
mod local_arrays;
mod non_uniform;
mod ray_queries;
mod report;
mod required_inlining;
mod retype;
mod unset;

pub use addresses::trace_addresses;
pub use aggregates::split_aggregate_choices;
pub use branches::push_uses_into_branches;
pub use choices::{Choices, resolve_choices};
pub use constants::{lacks_constant, needs_tracing};
pub use flatten_arrays::flatten_arrays;
pub use local_arrays::select_from_local_arrays;
pub use non_uniform::mark_non_uniform;
pub use ray_queries::alias_ray_queries;
pub use report::{Reporter, has_loose_handles};
pub use required_inlining::{Findings, mark_required_inlining};
pub use retype::retype;
pub use unset::drop_unset_accesses;

/// The most resources that one choice may be among. Each costs a copy of every use.
const MAX_ALTERNATIVES: usize = 64;
