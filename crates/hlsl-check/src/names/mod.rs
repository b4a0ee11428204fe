//! What names mean: scopes, look-up, the names that the language declares, and the names of types.

mod lookup;
mod scopes;
pub mod standard;
mod type_names;

pub use self::lookup::{Found, Qualifier, Wanted};
pub use self::scopes::{Entry, Overload, Overloads, ScopeId, ScopeKind, Scopes, Symbol};
pub use self::standard::{built_in_role, numeric_type};
