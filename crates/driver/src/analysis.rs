//! The front ends alone, for an editor: what they learn is kept, errors or not.

use glasswing_base::index::Index;
use glasswing_base::{FileId, Names, SourceMap};
use glasswing_lang::{Dialect, Language};
use glasswing_preprocess::Includer;
use glasswing_tree::Unit;

use crate::pipeline::{Read, Reader, begin, read_glsl};
use crate::{Log, Settings, Source};

pub struct Analysis {
    pub index: Index,
    pub names: Names,
    pub sources: SourceMap,
    /// With the extensions that are on at the end of the text.
    pub dialect: Dialect,
}

/// Parses and checks a shader. It needs no entry point, and HLSL is not lowered.
///
/// In the `skimmed` files, which are in order, the bodies of HLSL's functions are passed over.
pub fn analyze(
    source: &Source,
    settings: &Settings,
    includer: Option<&mut dyn Includer>,
    skimmed: &[FileId],
    log: &mut Log,
) -> Option<Analysis> {
    let Read { unit, diagnostics, index } = match settings.language {
        Language::Glsl => read_glsl(source, settings, includer, Reader::Editor, log)?,
        Language::Hlsl => {
            let (mut read, mut text) = begin(source, settings, includer, Reader::Editor, log)?;
            let options = settings.for_hlsl(source.stage);
            let editor = glasswing_hlsl::ForEditor { index: &mut read.index, skimmed };
            glasswing_hlsl::check(&mut read.unit, &mut text, &options, &mut read.diagnostics, Some(editor));
            read.index.add_directives(text.take_index());
            read
        }
    };
    let Unit { names, sources, dialect, .. } = unit;
    log.add(&sources, diagnostics);
    Some(Analysis { index, names, sources, dialect })
}
