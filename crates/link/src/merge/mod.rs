//! Makes one stage of several units.

pub(crate) mod default_blocks;
mod import;
mod modes;

use glasswing_base::{FileKind, Span};
use glasswing_lang::Stage;
use glasswing_tree::{
    Function, FunctionId, NodeKind, Primitive, Size, Storage, Type, TypeKind, Unit, Variable, VariableId,
};
use rustc_hash::FxHashMap;

pub(crate) use self::import::Importer;
use crate::compare::{self, Comparison, Relation};
use crate::object::Declaration;
use crate::{Problems, arrays, code, object};

/// Variables that are another under a name of their own, as a block is with another instance name.
#[derive(Default)]
pub(crate) struct Aliases(FxHashMap<VariableId, VariableId>);

impl Aliases {
    /// Makes each use name the variable itself. The dump comes first, as it shows what each unit wrote.
    pub fn resolve(&self, unit: &mut Unit) {
        for node in unit.nodes.values_mut().filter(|_| !self.0.is_empty()) {
            if let NodeKind::Symbol(variable) | NodeKind::Declaration { variable, .. } = &mut node.kind {
                *variable = self.0.get(variable).copied().unwrap_or(*variable);
            }
        }
    }
}

pub(crate) fn file_name(unit: &Unit) -> &str {
    unit.sources.files().find(|(_, file)| matches!(file.kind, FileKind::Main(_))).map_or("", |(_, file)| &file.name)
}

/// Blocks of different storage may share a name; other globals may not.
fn key<'a>(unit: &'a Unit, variable: &Variable) -> (&'a str, Option<Storage>) {
    (object::shared_name(unit, variable), object::block(unit, variable).map(|_| variable.qualifiers.storage))
}

/// The globals that both declare. Built-ins are globals too, though most are not in the list.
fn common_globals(stage: &Unit, unit: &Unit) -> Vec<(VariableId, VariableId)> {
    fn all(unit: &Unit) -> Vec<VariableId> {
        let is_built_in = |variable: &Variable| variable.span.is_none() && unit.names[variable.name].starts_with("gl_");
        let built_ins = unit.variables.iter().filter(|(_, it)| is_built_in(it) || object::is_built_in(unit, it));
        let mut all: Vec<VariableId> = built_ins.map(|(id, _)| id).chain(unit.globals.iter().copied()).collect();
        all.sort_unstable();
        all.dedup();
        all
    }
    let own: FxHashMap<_, _> = all(stage).into_iter().rev().map(|id| (key(stage, &stage.variables[id]), id)).collect();
    all(unit).into_iter().filter_map(|id| Some((*own.get(&key(unit, &unit.variables[id]))?, id))).collect()
}

pub(crate) fn merge(stage: &mut Unit, mut unit: Unit, aliases: &mut Aliases, problems: &mut Problems) {
    let Some(shift) = stage.sources.append(&unit.sources) else {
        problems.error(stage, code::INCOMPATIBLE_UNITS, Span::NONE, "the units have more than 4 GiB of text");
        return;
    };
    // Problems are found before the unit's spans move.
    let mut found = Problems::default();
    if let Some(count) = stage.modes.input_primitive.or(unit.modes.input_primitive).and_then(Primitive::vertex_count) {
        size_vertex_arrays(stage, count, problems);
        size_vertex_arrays(&mut unit, count, &mut found);
    }
    compare::check_names(stage, &unit, Relation::SameStage, &mut found);
    let mut common = common_globals(stage, &unit);
    common.retain(|&(own, other)| {
        let (own_type, other_type) = (stage.variables[own].ty, unit.variables[other].ty);
        let exceeded = arrays::share_sizes((&mut stage.types, own_type), (&mut unit.types, other_type));
        let (first, second) = (Declaration::new(stage, own), Declaration::new(&unit, other));
        if let Some(size) = exceeded {
            arrays::report_excess(first, second, size, &mut found);
        }
        compare::check(first, second, Relation::SameStage, &mut found)
    });
    found.0.iter_mut().for_each(|problem| problem.diagnostic.span = problem.diagnostic.span.shifted(shift));
    problems.0.append(&mut found.0);

    merge_dialects(stage, &unit);
    let mut importer = Importer::of_unit(stage, &unit, shift);
    common.iter().for_each(|&(own, other)| identify_types(&mut importer, own, other));
    common.iter().for_each(|&(own, other)| join_variable(&mut importer, own, other, aliases));
    add_globals(&mut importer, aliases);
    add_functions(&mut importer, problems);
    importer.nodes();
    modes::merge(&mut importer, problems);
    let items: Vec<_> = unit.items.iter().map(|&item| importer.node(item)).collect();
    importer.into.items.extend(items);
    importer.finish();
}

/// The inputs of a geometry unit that names no primitive get their size from a unit that does.
fn size_vertex_arrays(unit: &mut Unit, count: u32, problems: &mut Problems) {
    for id in unit.globals.clone().into_iter().filter(|_| unit.dialect.stage == Stage::Geometry) {
        let input = unit.variables[id];
        let Some((_, size)) = unit.types.as_array(input.ty).filter(|_| input.qualifiers.storage == Storage::In) else {
            continue;
        };
        let implied = match size {
            Size::Open(slot) => {
                unit.types.slots[slot].size = Some(Size::Fixed(count));
                Some(unit.types.slots[slot].used).filter(|&used| used > 0)
            }
            size => size.value(),
        };
        if let Some(implied) = implied.filter(|&implied| implied != count) {
            let name = object::shared_name(unit, &input);
            let message =
                format!("`{name}` has {implied} elements here, but another unit's primitive has {count} vertices");
            problems.error(unit, code::CONTRADICTION, input.span, message).note(format!("declare it with `[{count}]`"));
        }
    }
}

fn merge_dialects(stage: &mut Unit, unit: &Unit) {
    let (own, other) = (&mut stage.dialect, &unit.dialect);
    own.version = own.version.max(other.version);
    for &extension in other.extensions.requested() {
        if !own.has(extension) {
            own.extensions.set(extension, glasswing_lang::Behavior::Enable);
        }
    }
}

/// Makes the open arrays and the block of two matching declarations one type each.
fn identify_types(importer: &mut Importer<'_>, own: VariableId, other: VariableId) {
    let (own_types, types) = (&importer.into.types, &importer.from.types);
    let (own, other) = (importer.into.variables[own].ty, importer.from.variables[other].ty);
    let mut pairs: Vec<(Type, Type)> = vec![(own, other)];
    let blocks = own_types.struct_id(own_types.innermost(own)).zip(types.struct_id(types.innermost(other)));
    if let Some((own, other)) = blocks.filter(|&(_, other)| types.structs[other].is_block) {
        importer.structs.insert(other, own);
        pairs.extend(
            own_types.structs[own].members.iter().zip(&types.structs[other].members).map(|(a, b)| (a.ty, b.ty)),
        );
    }
    for (own, other) in pairs {
        if matches!(types.declared_kind(other), TypeKind::Array(_, Size::Open(_))) && own_types.is_array(own) {
            importer.types.insert(other, own);
        }
    }
}

/// What only the second declaration says holds for both.
fn join_variable(importer: &mut Importer<'_>, own: VariableId, other: VariableId, aliases: &mut Aliases) {
    let (from, second) = (importer.from, importer.from.variables[other]);
    let mut first = importer.into.variables[own];
    let said = from.layout(second.qualifiers);
    first.qualifiers = importer.into.edit_layout(first.qualifiers, |layout| {
        layout.location = layout.location.or(said.location);
        layout.binding = layout.binding.or(said.binding);
        layout.set = layout.set.or(said.set);
    });
    first.value = first.value.or_else(|| second.value.map(|values| importer.values(values)));
    first.is_used |= second.is_used;
    importer.into.variables[own] = first;
    if importer.into.names[first.name] == from.names[second.name] {
        importer.variables.insert(other, own);
    } else {
        aliases.0.insert(importer.copy_variable(other), own);
    }
}

fn add_globals(importer: &mut Importer<'_>, aliases: &Aliases) {
    let mut is_listed: rustc_hash::FxHashSet<VariableId> = importer.into.globals.iter().copied().collect();
    for &id in &importer.from.globals {
        let copy = importer.variable(id);
        let copy = aliases.0.get(&copy).copied().unwrap_or(copy);
        if is_listed.insert(copy) {
            importer.into.globals.push(copy);
        }
    }
}

fn same_signature((a_unit, a): (&Unit, &Function), (b_unit, b): (&Unit, &Function)) -> bool {
    let same = |(&x, &y): (&VariableId, &VariableId)| {
        Comparison::new(a_unit, b_unit).types(a_unit.variables[x].ty, b_unit.variables[y].ty).is_none()
    };
    a.parameters.len() == b.parameters.len() && a.parameters.iter().zip(&b.parameters).all(same)
}

fn add_functions(importer: &mut Importer<'_>, problems: &mut Problems) {
    let from = importer.from;
    let mut by_name: FxHashMap<_, Vec<FunctionId>> = FxHashMap::default();
    importer.into.functions.iter().for_each(|(id, function)| by_name.entry(function.name).or_default().push(id));
    let mut copied = Vec::new();
    for (id, function) in from.functions.iter() {
        let (name, span) = (importer.name(function.name), importer.span(function.span));
        let stage = &mut *importer.into;
        let mut overloads = by_name.get(&name).into_iter().flatten().copied();
        let own = overloads.find(|&own| same_signature((stage, &stage.functions[own]), (from, function)));
        if let Some(first) = own.map(|own| &stage.functions[own]) {
            let name = &stage.names[name];
            let directions = |unit: &Unit, function: &Function| -> Vec<bool> {
                function
                    .parameters
                    .iter()
                    .map(|&it| unit.variables[it].qualifiers.storage.is_written_parameter())
                    .collect()
            };
            if first.is_defined && function.is_defined {
                let message = format!("`{name}` is defined in two units");
                problems.error(stage, code::DEFINED_TWICE, span, message).other(
                    stage,
                    first.span,
                    "first defined here",
                );
            } else if Comparison::new(stage, from).types(first.result, function.result).is_some()
                || directions(stage, first) != directions(from, function)
            {
                let message = format!("`{name}` has another result or other `out` parameters in another unit");
                problems.error(stage, code::MISMATCH, span, message).other(stage, first.span, "the other declaration");
            }
        }
        if own.is_none_or(|own| function.is_defined && !stage.functions[own].is_defined) {
            copied.push(id);
        }
        let own =
            own.unwrap_or_else(|| stage.functions.push(Function::new(name, Type::VOID, Default::default(), span)));
        importer.functions.insert(id, own);
    }
    for id in copied {
        let copy = importer.function(&from.functions[id]);
        importer.into.functions[importer.functions[&id]] = copy;
    }
    let calls = importer.calls(&from.global_calls);
    importer.into.global_calls.extend(calls);
    importer.into.entry_point = importer.into.entry_point.or(from.entry_point.map(|id| importer.functions[&id]));
}
