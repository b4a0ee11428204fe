//! What the languages allow but Vulkan forbids. With [`Options::strict`](crate::Options::strict), each is an error at
//! its line. Without it, the module is as invalid as glslang's.

mod cooperative;
mod interface;
mod legalized;
mod offsets;
mod operations;
mod scopes;
mod variables;
mod versions;

use glasswing_base::{Diagnostic, Span};

pub use self::legalized::check_legalized;
use self::scopes::check_scopes;
use crate::{Emitter, code};

impl Emitter<'_> {
    #[inline]
    fn is_strict(&self) -> bool {
        self.options.strict && self.unit.dialect.is_vulkan()
    }

    #[cold]
    fn forbid(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.diagnostics.error(code::FORBIDDEN_BY_TARGET, span, message)
    }
}
