//! An HLSL library: one module with an entry point for each `[shader("...")]` function, and with its exports.

use std::collections::HashSet;

use glasswing_base::Diagnostics;
use glasswing_hlsl::{Checked, Roots};
use glasswing_preprocess::Includer;
use glasswing_spirv::{Merger, Module};
use glasswing_tree::Unit;

use crate::{Log, Settings, Source, code, pipeline};

/// Checks the text once, compiles each entry point as its own stage, and merges the modules. The stage of `source`
/// does not count.
pub(crate) fn compile(
    source: &Source,
    settings: &Settings,
    includer: Option<&mut dyn Includer>,
    log: &mut Log,
) -> Option<Vec<u32>> {
    let (mut unit, mut checked) = pipeline::check_library(source, settings, includer, log)?;
    let mut diagnostics = Diagnostics::default();
    let all_roots = checked.library_roots(&unit, &mut diagnostics);
    log.add(&unit.sources, diagnostics).then_some(())?;
    let (mut merger, mut seen) = (Merger::default(), HashSet::new());
    for roots in &all_roots {
        let mut own = Log::default();
        let compiled = compile_roots(&mut checked, roots, unit, settings, &mut own);
        // Entry points that share a function each give its warnings.
        log.0.extend(own.0.into_iter().filter(|diagnostic| seen.insert(diagnostic.to_string())));
        let words;
        (unit, words) = compiled?;
        merger.add(&Module::read(&words).map_err(|error| log.error(code::TOO_LARGE, error.to_string())).ok()?);
    }
    let words = merger.finish().write().map_err(|error| log.error(code::TOO_LARGE, error.to_string())).ok()?;
    // Each part has passed on its own, but they must also fit together.
    #[cfg(feature = "validator")]
    crate::validation::apply(&unit, &words, settings, log)?;
    Some(words)
}

/// Gives the new unit with its module. The names and the sources move from `previous` into it.
fn compile_roots(
    checked: &mut Checked,
    roots: &Roots,
    previous: Unit,
    settings: &Settings,
    log: &mut Log,
) -> Option<(Unit, Vec<u32>)> {
    let (mut unit, mut diagnostics) = (checked.next_unit(roots, previous), Diagnostics::default());
    checked.lower(roots, &settings.for_hlsl(unit.dialect.stage), &mut unit, &mut diagnostics);
    let unit = pipeline::finish_parsing(unit, settings, diagnostics, log)?;
    let mut stages = pipeline::link(vec![unit], settings, None, log)?;
    pipeline::map(&mut stages, settings, log)?;
    let unit = stages.pop()?;
    let words = pipeline::generate(&unit, settings, log)?;
    Some((unit, words))
}
