//! An HLSL library: one module with an entry point for each `[shader("...")]` function.

use glasswing_preprocess::Includer;
use glasswing_spirv::{Merger, Module};

use crate::{Log, Settings, Source, code, pipeline, reborrow};

/// Compiles each entry point as its own stage, and merges the modules. The stage of `source` does not count.
pub(crate) fn compile(
    source: &Source,
    settings: &Settings,
    mut includer: Option<&mut dyn Includer>,
    log: &mut Log,
) -> Option<Vec<u32>> {
    let (mut merger, mut seen) = (Merger::default(), std::collections::HashSet::new());
    for (name, stage) in pipeline::library_entry_points(source, settings, reborrow(&mut includer), log)? {
        let settings = Settings { entry_point: Some(name), source_entry_point: None, ..settings.clone() };
        let mut own = Log::default();
        let words =
            pipeline::compile_stage(&Source { stage, ..source.clone() }, &settings, reborrow(&mut includer), &mut own);
        // Each pass reads the whole text, and so repeats its warnings.
        log.0.extend(own.0.into_iter().filter(|diagnostic| seen.insert(diagnostic.to_string())));
        merger.add(&Module::read(&words?).map_err(|error| log.error(code::TOO_LARGE, error.to_string())).ok()?);
    }
    merger.finish().write().map_err(|error| log.error(code::TOO_LARGE, error.to_string())).ok()
}
