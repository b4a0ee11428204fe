//! From units to a program: merging, checks within and across stages, bindings and locations.
//!
//! [`link`] gives one [`Unit`] for each stage, in pipeline order. [`map`] then numbers what has no number.
//!
//! Neither looks at the text, and each fault is one of the [`Problems`], which names its stage. Once linked, an array
//! is open only if its size is known at run time alone. Start reading at [`link`].

mod arrays;
mod calls;
mod compare;
mod cross_stage;
mod live;
mod map;
mod merge;
pub mod object;
mod options;
mod problem;
mod rewrite;
mod stage;

use glasswing_base::Span;
use glasswing_tree::{NodeId, NodeKind, Unit};

pub use live::{Reach, variables as live_variables};
pub use map::{check_shared_bindings, map};
pub use options::{Backing, DefaultBlocks, Mapping, Options, ResourceClass, Rewrites, Shift};
pub use problem::{BlockInstance, Problem, Problems};
pub use rewrite::rewrite;

/// The codes of this crate's diagnostics.
pub mod code {
    glasswing_base::codes! {
        NO_ENTRY_POINT = "E0701", "a stage has no entry point";
        NO_BODY = "E0702", "a function is called, but defined nowhere";
        RECURSION = "E0703", "a function calls itself, directly or through others";
        MISSING_MODE = "E0704", "a stage lacks a layout that it must declare";
        BAD_CAPTURE = "E0705", "a transform feedback buffer does not hold what is captured in it";
        EXCLUSIVE = "E0706", "a stage uses two things that exclude each other";
        NEEDS_LOCATION = "E0707", "one of several fragment outputs has no location";
        DEFINED_TWICE = "E0708", "two units define one function";
        MISMATCH = "E0709", "two declarations of one object differ";
        CONTRADICTION = "E0710", "two units give their stage different layouts";
        INCOMPATIBLE_UNITS = "E0711", "units cannot be linked with each other";
        UNMATCHED_INPUT = "E0712", "an input has no output in the stage before";
        OUT_OF_NUMBERS = "E0713", "a binding, a set or a location is out of range";
        CANNOT_RELAX = "E0714", "the relaxed Vulkan rules have no form for this";
        INSTANCE_NAMES = "W0701", "matching blocks have different instance names";
        IGNORED_IN_BLOCK = "W0702", "a loose uniform loses its initializer or location in a block";
        SHARED_BINDING = "W0703", "two resources end up on one binding";
    }
}

/// Is shown the linked stages, even those with errors, while each use still names the variable that its unit declared.
pub type Observer<'a> = &'a mut dyn FnMut(&[Unit]);

/// Links units that are free of errors.
pub fn link(
    mut units: Vec<Unit>,
    options: &Options,
    observer: Option<Observer<'_>>,
    problems: &mut Problems,
) -> Vec<Unit> {
    units.sort_by_key(|unit| unit.dialect.stage);
    if !check_profiles(&units, problems) {
        return Vec::new();
    }
    if units.len() > 1 && units[0].dialect.is_relaxed_vulkan() {
        merge::default_blocks::unify(&mut units);
    }
    let (mut stages, mut aliases): (Vec<Unit>, Vec<merge::Aliases>) = Default::default();
    for unit in units {
        match stages.last_mut().zip(aliases.last_mut()).filter(|(stage, _)| stage.dialect.stage == unit.dialect.stage) {
            Some((stage, aliases)) => merge::merge(stage, unit, aliases, problems),
            None => {
                stages.push(unit);
                aliases.push(Default::default());
            }
        }
    }
    if stages.len() > 1 {
        cross_stage::check(&mut stages, problems);
    }
    for unit in &mut stages {
        link_alone(unit, options, problems);
    }
    if options.validate_io || options.drop_unread_outputs {
        cross_stage::connect(&mut stages, options, problems);
    }
    if let Some(observer) = observer {
        observer(&stages);
    }
    stages.iter_mut().zip(aliases).for_each(|(unit, aliases)| aliases.resolve(unit));
    stages
}

/// All that [`link`] does to a single unit. A program that calls only this leaves out the code that merges.
pub fn link_alone(unit: &mut Unit, options: &Options, problems: &mut Problems) {
    calls::check(unit, options, problems);
    arrays::settle(unit);
    stage::check(unit, options, problems);
}

/// Gives whether the units, sorted by stage, may be in one program.
fn check_profiles(units: &[Unit], problems: &mut Problems) -> bool {
    for (first, second) in units.iter().zip(units.iter().skip(1)) {
        let (a, b) = (&first.dialect, &second.dialect);
        let why = match a.is_es() {
            is_es if is_es != b.is_es() => "one is ESSL, and the other is not",
            true if a.stage == b.stage => "in ESSL, a stage has only one unit",
            _ => continue,
        };
        let message =
            format!("`{}` and `{}` cannot be linked: {why}", merge::file_name(first), merge::file_name(second));
        problems.error(second, code::INCOMPATIBLE_UNITS, Span::NONE, message);
        return false;
    }
    true
}

/// Brings back the functions that linking dropped because nothing calls them, in the order of their definitions.
pub fn restore_uncalled(unit: &mut Unit) {
    let nodes = &unit.nodes;
    let is_function = |&node: &NodeId| matches!(nodes[node].kind, NodeKind::Function(_));
    unit.items.retain(|item| !is_function(item));
    unit.items.extend(nodes.handles().filter(is_function));
}

/// Readies a unit that is compiled alone, without an entry point.
pub fn finish_unlinked(unit: &mut Unit) {
    arrays::settle(unit);
}
