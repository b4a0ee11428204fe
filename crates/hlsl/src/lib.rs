//! The HLSL front end: its three steps, each a crate of its own, behind one door.
//!
//! `hlsl-syntax` parses, `hlsl-check` resolves names, types and templates, and `hlsl-lower` builds the typed tree.
//! [`parse`] runs all three. A library is [`check`]ed once, and then each of its [`Roots`] is lowered into its own unit.

mod order;

use glasswing_base::index::Index;
use glasswing_base::{Diagnostics, FileId};
use glasswing_hlsl_check::{Program, Rules};
use glasswing_hlsl_lower::{Bindings, Job};
use glasswing_lang::Stage;
use glasswing_preprocess::{Context, Preprocessor};
use glasswing_tree::Unit;

pub use glasswing_hlsl_check::{Conventions, Version, vocabulary};
pub use glasswing_hlsl_lower::{
    BufferLayout, Denormals, Options, Place, RegisterBinding, RegisterShift, Roots, ShaderModel,
};

/// The codes of the front end's diagnostics.
pub mod code {
    use glasswing_base::Code;
    pub use glasswing_hlsl_check::code::*;
    pub use glasswing_hlsl_syntax::code::SYNTAX;

    /// The table of each step that has one.
    pub const ALL: [&[Code]; 2] = [glasswing_hlsl_syntax::code::ALL, glasswing_hlsl_check::code::ALL];
}

/// A text without errors, ready to be lowered any number of times.
pub struct Checked {
    program: Program,
    rules: Rules,
    /// All units of a library share them.
    bindings: Bindings,
}

/// Reads one HLSL text into `unit`, whose `entry_point_name` is already set.
pub fn parse(unit: &mut Unit, source: &mut Preprocessor<'_>, options: &Options, diagnostics: &mut Diagnostics) {
    if let Some(mut checked) = check(unit, source, options, diagnostics, None) {
        checked.lower_entry_point(options, unit, diagnostics);
    }
}

/// What an editor asks of [`check`].
pub struct ForEditor<'a> {
    pub index: &'a mut Index,
    /// The files, in order, whose functions are known to be right. Their bodies are left out, so nothing can be lowered.
    pub skimmed: &'a [FileId],
}

/// Parses and checks one text. Of `unit`, only the names, the sources and the dialect change.
pub fn check(
    unit: &mut Unit,
    source: &mut Preprocessor<'_>,
    options: &Options,
    diagnostics: &mut Diagnostics,
    editor: Option<ForEditor<'_>>,
) -> Option<Checked> {
    let (Unit { names, sources, dialect, .. }, rules) = (unit, options.rules());
    let mut context = Context { names, sources, dialect, diagnostics };
    let (index, skimmed) = editor.map_or((None, &[][..]), |editor| (Some(editor.index), editor.skimmed));
    let storage = glasswing_hlsl_syntax::Storage::default();
    let tree =
        glasswing_hlsl_syntax::parse(source, &mut context, glasswing_hlsl_check::built_in_role, skimmed, &storage);
    let has_syntax_errors = diagnostics.has_errors();
    let program = glasswing_hlsl_check::check(&tree, &rules, names, diagnostics, index);
    if has_syntax_errors {
        order::sort(diagnostics, sources);
    }
    if diagnostics.has_errors() {
        return None;
    }
    let bindings =
        if rules.has_dxc_bindings { Bindings::plan(&program, options, diagnostics) } else { Bindings::default() };
    (!diagnostics.has_errors()).then_some(Checked { program, rules, bindings })
}

impl Checked {
    /// Fills `unit`, which is the one that was checked, from the entry point that `options` or the unit names.
    pub fn lower_entry_point(&mut self, options: &Options, unit: &mut Unit, diagnostics: &mut Diagnostics) {
        let name = options.source_entry_point.as_deref().unwrap_or(&unit.names[unit.entry_point_name]);
        let is_required = options.requires_entry_point;
        let found = glasswing_hlsl_lower::find_entry_point(&self.program, &unit.names, name, is_required, diagnostics);
        if !diagnostics.has_errors() {
            let roots = found.map_or(Roots::Nothing, |function| Roots::EntryPoint(function, unit.dialect.stage));
            self.lower(&roots, options, unit, diagnostics);
        }
    }

    /// What each unit of a library is made from. `unit` is the one that was checked.
    pub fn library_roots(&self, unit: &Unit, diagnostics: &mut Diagnostics) -> Vec<Roots> {
        glasswing_hlsl_lower::library_roots(&self.program, &unit.names, diagnostics)
    }

    /// An empty unit for `roots`. It takes the names and the sources of `previous`, which the program refers to.
    pub fn next_unit(&self, roots: &Roots, previous: Unit) -> Unit {
        let mut unit = Unit::new(previous.dialect, previous.names, previous.sources);
        // Of all stages, this one asks the least of a module without an entry point.
        unit.dialect.stage = Stage::Compute;
        if let Roots::EntryPoint(function, stage) = *roots {
            unit.dialect.stage = stage;
            unit.entry_point_name = self.program.functions[function].declared.name;
        }
        unit
    }

    pub fn lower(&mut self, roots: &Roots, options: &Options, unit: &mut Unit, diagnostics: &mut Diagnostics) {
        let job = Job { program: &self.program, rules: &self.rules, options, bindings: &mut self.bindings };
        glasswing_hlsl_lower::lower(job, roots, unit, diagnostics);
    }
}
