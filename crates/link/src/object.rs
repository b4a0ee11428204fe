//! Questions about global variables that linking, mapping and reflection share.

use std::ops::Range;

use glasswing_lang::Stage;
use glasswing_tree::layout::location_count;
use glasswing_tree::{Flags, Layout, Storage, Struct, Type, Unit, Variable, VariableId};

/// A variable along with the unit that gives meaning to its handles.
#[derive(Clone, Copy)]
pub(crate) struct Declaration<'a> {
    pub unit: &'a Unit,
    pub variable: &'a Variable,
}

impl<'a> Declaration<'a> {
    pub fn new(unit: &'a Unit, id: VariableId) -> Self {
        Declaration { unit, variable: &unit.variables[id] }
    }

    pub fn layout(self) -> &'a Layout {
        self.unit.layout(self.variable.qualifiers)
    }
}

pub fn globals(unit: &Unit) -> impl Iterator<Item = (VariableId, &Variable)> {
    unit.globals.iter().map(|&id| (id, &unit.variables[id]))
}

/// The inputs or the outputs that the shader itself declares.
pub fn user_variables(unit: &Unit, storage: Storage) -> impl Iterator<Item = (VariableId, &Variable)> {
    globals(unit).filter(move |(_, variable)| variable.qualifiers.storage == storage && !is_built_in(unit, variable))
}

pub fn block<'a>(unit: &'a Unit, variable: &Variable) -> Option<&'a Struct> {
    unit.types.as_struct(unit.types.innermost(variable.ty)).filter(|definition| definition.is_block)
}

pub fn is_built_in(unit: &Unit, variable: &Variable) -> bool {
    let has_built_in = |block: &Struct| block.members.iter().any(|member| member.qualifiers.built_in.is_some());
    variable.qualifiers.built_in.is_some()
        || (variable.qualifiers.storage.is_interface()
            && (unit.names[variable.name].starts_with("gl_") || block(unit, variable).is_some_and(has_built_in)))
}

/// The name by which other units know a variable: a block goes by its block name.
pub fn shared_name<'a>(unit: &'a Unit, variable: &Variable) -> &'a str {
    // HLSL's buffers share their block's name with every other buffer of that element type.
    let by_block = block(unit, variable).filter(|_| !unit.dialect.is_hlsl() || variable.is_anonymous);
    &unit.names[by_block.map_or(variable.name, |block| block.name)]
}

/// The type of an input or output without the outer size that counts vertices or primitives.
pub fn per_vertex_type(unit: &Unit, variable: &Variable) -> Type {
    let qualifiers = variable.qualifiers;
    let is_arrayed = match (unit.dialect.stage, qualifiers.storage) {
        (Stage::Geometry, Storage::In) => true,
        (Stage::TessControl, _) | (Stage::TessEvaluation, Storage::In) => !qualifiers.has(Flags::PATCH),
        (Stage::Fragment, Storage::In) => qualifiers.has(Flags::PER_VERTEX),
        (Stage::Mesh, Storage::Out) => !qualifiers.has(Flags::PER_TASK),
        _ => false,
    };
    unit.types.as_array(variable.ty).filter(|_| is_arrayed).map_or(variable.ty, |(element, _)| element)
}

/// The locations that an input or output takes.
pub fn location_size(unit: &Unit, variable: &Variable) -> u32 {
    let mut ty = per_vertex_type(unit, variable);
    if variable.qualifiers.has(Flags::PER_VIEW) {
        ty = unit.types.without_outer_size(ty);
    }
    // OpenGL gives a vertex input one location however wide it is; Vulkan does not.
    let is_vertex_input = unit.dialect.stage == Stage::Vertex && variable.qualifiers.storage == Storage::In;
    location_count(unit, ty, is_vertex_input && !unit.dialect.is_vulkan())
}

/// The locations that an input or output has so far: one range, or one for each member of a block.
pub fn locations(unit: &Unit, variable: &Variable) -> Vec<Range<u32>> {
    let range = |start: u32, size| start..start.saturating_add(size);
    let members = block(unit, variable).into_iter().flat_map(|block| &block.members);
    let mut ranges: Vec<_> = members
        .filter_map(|it| Some(range(unit.layout(it.qualifiers).location?, location_count(unit, it.ty, false))))
        .collect();
    if ranges.is_empty() {
        ranges.extend(unit.layout(variable.qualifiers).location.map(|at| range(at, location_size(unit, variable))));
    }
    ranges
}

/// The indices of two stages of which the first feeds the second.
#[derive(Clone, Copy)]
pub(crate) struct Neighbours {
    pub before: usize,
    pub after: usize,
}

pub(crate) fn neighbours(stages: &[Unit]) -> Vec<Neighbours> {
    use Stage::*;
    let order = [Vertex, TessControl, TessEvaluation, Geometry, Mesh, Fragment];
    let present: Vec<usize> =
        order.iter().filter_map(|&stage| stages.iter().position(|unit| unit.dialect.stage == stage)).collect();
    let pairs = present.windows(2).map(|pair| Neighbours { before: pair[0], after: pair[1] });
    pairs.filter(|pair| stages[pair.after].dialect.stage != Mesh).collect()
}
