//! Which work of the optimizer each [`Optimization`] asks for.

use glasswing_base::Diagnostics;
use glasswing_spirv::Module;
use glasswing_tree::Unit;

use crate::{Optimization, Settings};

#[cfg(feature = "optimizer")]
pub(crate) fn optimize(module: &mut Module, unit: &Unit, settings: &Settings, diagnostics: &mut Diagnostics) {
    use glasswing_opt::{Goal, Options, Requested};
    use glasswing_spirv::Capability;
    let is_hlsl = unit.dialect.is_hlsl();
    let goal = match settings.optimization {
        Optimization::Off => return,
        Optimization::Default | Optimization::Legalize if !is_hlsl => return,
        Optimization::Legalize => Goal::Legality,
        Optimization::Default | Optimization::Speed => Goal::Speed,
        Optimization::Size => Goal::Size,
    };
    let options = Options { goal, ..settings.opt };
    #[cfg(feature = "hlsl")]
    let options = Options { keep_nested_arrays: settings.hlsl.is_universal, ..options };
    let named = &unit.modes.spirv_requirements;
    // The types that remain show whether these are needed, even where inline SPIR-V names them.
    const OF_TYPES: [Capability; 5] =
        [Capability::Int8, Capability::Int16, Capability::Int64, Capability::Float16, Capability::Float64];
    let capabilities = named.capabilities.iter().map(|&number| Capability(number));
    let requested = Requested {
        capabilities: capabilities.filter(|capability| !(is_hlsl && OF_TYPES.contains(capability))).collect(),
        extensions: named.extensions.iter().map(|&name| unit.names[name].to_owned()).collect(),
    };
    if is_hlsl {
        glasswing_opt::legalize(module, &options, &requested, diagnostics);
    } else {
        glasswing_opt::optimize(module, &options, &requested);
    }
}

#[cfg(not(feature = "optimizer"))]
pub(crate) fn optimize(_: &mut Module, _: &Unit, settings: &Settings, diagnostics: &mut Diagnostics) {
    if matches!(settings.optimization, Optimization::Speed | Optimization::Size) {
        diagnostics.error(
            crate::code::NOT_BUILT_IN,
            glasswing_base::Span::NONE,
            "optimizing needs the cargo feature `optimizer`",
        );
    }
}
