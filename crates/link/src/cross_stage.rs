//! Checks between stages: resources that they share, and outputs with the inputs that read them.

use std::ops::Range;

use glasswing_lang::Stage;
use glasswing_tree::layout::location_count;
use glasswing_tree::{ModeFlags, NodeId, NodeKind, Qualifiers, Storage, Unit, Variable, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::compare::{self, Relation};
use crate::map::Numbers;
use crate::object::{Declaration, Neighbours};
use crate::{Options, Problems, Reach, arrays, code, live, object};

/// A global variable of the stage with this index.
#[derive(Clone, Copy)]
struct Global {
    stage: usize,
    id: VariableId,
}

/// Two declarations of one object.
struct Match {
    first: Global,
    second: Global,
    relation: Relation,
}

fn matches(stages: &[Unit]) -> Vec<Match> {
    let mut all = Vec::new();
    let mut resources = FxHashMap::default();
    for (stage, unit) in stages.iter().enumerate() {
        for (id, variable) in object::globals(unit).filter(|(_, it)| it.qualifiers.storage.is_uniform_or_buffer()) {
            let second = Global { stage, id };
            let storage = object::block(unit, variable).map(|_| variable.qualifiers.storage);
            let first = *resources.entry((object::shared_name(unit, variable), storage)).or_insert(second);
            if first.stage != stage {
                all.push(Match { first, second, relation: Relation::SharedResource });
            }
        }
    }
    for Neighbours { before, after } in object::neighbours(stages) {
        let by_name = |stage: usize, storage| {
            let unit = &stages[stage];
            let key = |variable: &Variable| (object::shared_name(unit, variable), unit.types.is_block(variable.ty));
            let variables = object::globals(unit).filter(move |(_, variable)| variable.qualifiers.storage == storage);
            variables.map(move |(id, variable)| (key(variable), Global { stage, id }))
        };
        let outputs: FxHashMap<_, _> = by_name(before, Storage::Out).collect();
        let connect =
            |(name, second)| Some(Match { first: *outputs.get(&name)?, second, relation: Relation::Connected });
        all.extend(by_name(after, Storage::In).filter_map(connect));
    }
    all
}

/// Runs before open arrays are given their sizes, since a use in any stage counts.
pub(crate) fn check(stages: &mut [Unit], problems: &mut Problems) {
    for (index, second) in stages.iter().enumerate() {
        stages[..index]
            .iter()
            .for_each(|first| compare::check_names(first, second, Relation::SharedResource, problems));
    }
    let matches = matches(stages);
    // The second round carries what the last stage knows back to those in the middle.
    for is_first_round in [true, false] {
        for &Match { first, second, relation } in &matches {
            let Ok([a, b]) = stages.get_disjoint_mut([first.stage, second.stage]) else { continue };
            let ty = |unit: &Unit, id| match relation {
                Relation::Connected => object::per_vertex_type(unit, &unit.variables[id]),
                _ => unit.variables[id].ty,
            };
            let (a_type, b_type) = (ty(a, first.id), ty(b, second.id));
            let exceeded = arrays::share_sizes((&mut a.types, a_type), (&mut b.types, b_type));
            let (first, second) = (Declaration::new(a, first.id), Declaration::new(b, second.id));
            match exceeded {
                Some(size) => arrays::report_excess(first, second, size, problems),
                None if is_first_round && !object::is_built_in(first.unit, first.variable) => {
                    compare::check(first, second, relation, problems);
                }
                None => {}
            }
        }
    }
}

/// Runs once arrays have their sizes.
pub(crate) fn connect(stages: &mut [Unit], options: &Options, problems: &mut Problems) {
    for Neighbours { before, after } in object::neighbours(stages) {
        let Ok([before, after]) = stages.get_disjoint_mut([before, after]) else { continue };
        if options.validate_io {
            check_inputs(before, after, problems);
        }
        // Other invocations can read the outputs of these two stages, and captures read any.
        let has_other_readers = matches!(before.dialect.stage, Stage::TessControl | Stage::Mesh);
        if options.drop_unread_outputs && !has_other_readers && !before.modes.has(ModeFlags::XFB) {
            drop_unread(before, after);
        }
    }
}

/// Some inputs or outputs, by location and by name.
#[derive(Default)]
struct Side<'a> {
    locations: Numbers,
    names: FxHashSet<&'a str>,
}

impl<'a> Side<'a> {
    fn new(unit: &'a Unit, variables: impl Iterator<Item = &'a Variable>) -> Self {
        let mut side = Side::default();
        for variable in variables {
            object::locations(unit, variable).into_iter().for_each(|range| side.locations.reserve(range));
            side.names.insert(object::shared_name(unit, variable));
        }
        side
    }
}

fn check_inputs(before: &Unit, after: &Unit, problems: &mut Problems) {
    let outputs = Side::new(before, object::user_variables(before, Storage::Out).map(|(_, output)| output));
    let mut parts = FxHashSet::default();
    live::walk(after, Reach::Runnable, |node| {
        let is_part = parts.remove(&node);
        parts.extend(after.accessed(node));
        let Some(input) = after.root_variable(node).filter(|_| !is_part).map(|id| &after.variables[id]) else {
            return;
        };
        if input.qualifiers.storage != Storage::In || object::is_built_in(after, input) {
            return;
        }
        let (name, ranges) = (object::shared_name(after, input), locations_read(after, node, input));
        let is_covered = ranges.iter().any(|range| outputs.locations.overlaps(range));
        if !is_covered && !outputs.names.contains(name) {
            let message =
                format!("the input `{name}` is read, but the {} stage has no such output", before.dialect.stage.name());
            problems.error(after, code::UNMATCHED_INPUT, after[node].span, message).other(
                after,
                input.span,
                "declared here",
            );
        }
    });
}

/// The locations of the input, or of the member of its block, that an access reads from.
fn locations_read(unit: &Unit, access: NodeId, input: &Variable) -> Vec<Range<u32>> {
    let mut ranges = object::locations(unit, input);
    let mut chain = std::iter::successors(Some(access), |&node| unit.accessed(node));
    let member = chain.find_map(|node| match unit[node].kind {
        NodeKind::Member { base, index } if unit.types.is_block(unit[base].ty) => Some(index as usize),
        _ => None,
    });
    match (member, object::block(unit, input), ranges.as_slice()) {
        (Some(index), Some(block), [whole]) => {
            let mut sizes = block.members.iter().map(|member| location_count(unit, member.ty, false));
            let start = sizes.by_ref().take(index).fold(whole.start, u32::saturating_add);
            ranges[0] = start..start.saturating_add(sizes.next().unwrap_or(0));
            ranges
        }
        (Some(index), ..) => ranges.get(index).cloned().into_iter().collect(),
        _ => ranges,
    }
}

/// Makes private the inputs that no live code reads, and the outputs that only such inputs would receive.
fn drop_unread(before: &mut Unit, after: &mut Unit) {
    let is_live = live::variables(after, Reach::Runnable);
    let inputs = || object::user_variables(after, Storage::In);
    let read = Side::new(after, inputs().filter(|(id, _)| is_live[id.index()]).map(|(_, input)| input));
    let is_read = |output: &Variable| {
        read.names.contains(object::shared_name(before, output))
            || object::locations(before, output).iter().any(|range| read.locations.overlaps(range))
    };
    let is_plain = |unit: &Unit, variable: &Variable| !unit.types.is_block(variable.ty);
    let outputs = object::user_variables(before, Storage::Out);
    let outputs =
        outputs.filter(|(_, output)| is_plain(before, output) && !is_read(output)).map(|(id, _)| id).collect();
    let inputs =
        inputs().filter(|(id, input)| is_plain(after, input) && !is_live[id.index()]).map(|(id, _)| id).collect();
    make_private(before, &outputs);
    make_private(after, &inputs);
}

fn make_private(unit: &mut Unit, variables: &FxHashSet<VariableId>) {
    let private = |qualifiers: Qualifiers| Qualifiers::new(Storage::Global).with_precision(qualifiers.precision);
    for &id in variables {
        unit.variables[id].qualifiers = private(unit.variables[id].qualifiers);
    }
    for node in unit.nodes.values_mut() {
        if matches!(node.kind, NodeKind::Symbol(id) if variables.contains(&id)) {
            node.qualifiers = private(node.qualifiers);
        }
    }
}
