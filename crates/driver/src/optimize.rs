//! Which work of the optimizer each [`Optimization`] asks for.

use glasswing_base::Diagnostics;
use glasswing_spirv::Module;

use crate::{Optimization, Settings};

#[cfg(feature = "optimizer")]
pub(crate) fn optimize(module: &mut Module, is_hlsl: bool, settings: &Settings, diagnostics: &mut Diagnostics) {
    use glasswing_opt::{Goal, Options};
    let goal = if settings.optimization == Optimization::Size { Goal::Size } else { Goal::Speed };
    let options = Options { goal, ..settings.opt };
    match settings.optimization {
        Optimization::Off => {}
        _ if is_hlsl => glasswing_opt::legalize(module, &options, diagnostics),
        Optimization::Default | Optimization::Legalize => {}
        _ => glasswing_opt::optimize(module, &options),
    }
}

#[cfg(not(feature = "optimizer"))]
pub(crate) fn optimize(_: &mut Module, _: bool, settings: &Settings, diagnostics: &mut Diagnostics) {
    if matches!(settings.optimization, Optimization::Speed | Optimization::Size) {
        diagnostics.error(
            crate::code::NOT_BUILT_IN,
            glasswing_base::Span::NONE,
            "optimizing needs the cargo feature `optimizer`",
        );
    }
}
