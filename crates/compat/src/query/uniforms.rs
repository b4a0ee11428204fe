//! The names that an access to a uniform or a buffer makes active.

use glasswing_tree::layout::is_row_major;
use glasswing_tree::{NodeId, NodeKind, Packing, Storage, StructId, Type, Variable};

use super::{Entry, Query, gl_type, member_name};
use glasswing_link::object;

#[derive(Clone, Copy)]
enum Step {
    Member(u32),
    /// `None` for an index that is not constant.
    Index(Option<u32>),
}

/// A part of a variable, on the way to the names in it.
#[derive(Clone)]
struct Part {
    name: String,
    ty: Type,
    /// What every name below inherits. `size` is the part of an array that is used, or 0 for all.
    entry: Entry,
    list: usize,
    packing: Packing,
    row_major: bool,
    /// Constant indices are left out of names, as they are in a block until an index is not constant.
    hides_indices: bool,
    /// Only the first element is listed, as for a member of a buffer under the strict rules.
    first_only: bool,
}

impl Query<'_> {
    /// `node` is a variable, or the end of a chain of members and array elements.
    pub(super) fn access(&mut self, mut node: NodeId) {
        let unit = self.unit;
        let mut steps = Vec::new();
        while let Some(base) = unit.accessed(node) {
            match unit[node].kind {
                NodeKind::Member { .. } if unit.types.referent(unit[base].ty).is_some() => steps.clear(),
                NodeKind::Member { index, .. } => steps.push(Step::Member(index)),
                NodeKind::Binary { right, .. } if !unit.types.is_block(unit[base].ty) => {
                    steps.push(Step::Index(unit.constant_int(right).map(|index| index as u32)));
                }
                _ => {}
            }
            node = base;
        }
        steps.reverse();
        let Some(variable) = unit.root_variable(node).map(|id| &unit.variables[id]) else { return };
        if !variable.qualifiers.storage.is_uniform_or_buffer() || (steps.is_empty() && unit.types.is_block(variable.ty))
        {
            return;
        }
        let (mut part, is_new) = self.root(variable);
        if is_new && self.options.all_block_variables {
            self.expand(&part);
        }
        part.entry.stages = self.stage;
        self.follow(part, &steps);
    }

    /// Lists a block and its members, whether or not code uses them.
    pub(super) fn whole_block(&mut self, variable: &Variable) {
        if self.unit.types.is_block(variable.ty) {
            let (mut part, _) = self.root(variable);
            part.entry.stages = if self.options.all_block_variables { 0 } else { self.stage };
            self.expand(&part);
        }
    }

    /// Lists the variable's block, if it is one. Gives whether this stage meets that block for the first time.
    fn root(&mut self, variable: &Variable) -> (Part, bool) {
        let (unit, layout) = (self.unit, self.unit.layout(variable.qualifiers));

        let mut part = Part {
            name: unit.names[variable.name].to_owned(),
            ty: variable.ty,
            entry: Entry { binding: layout.binding, ..Entry::default() },
            list: usize::from(self.options.separate_buffers && variable.qualifiers.storage == Storage::Buffer),
            packing: layout
                .packing
                .filter(|it| matches!(it, Packing::Std140 | Packing::Scalar))
                .unwrap_or(Packing::Std430),
            row_major: is_row_major(unit, variable.qualifiers, false),
            hides_indices: false,
            first_only: false,
        };
        let Some(id) =
            unit.types.struct_id(unit.types.innermost(variable.ty)).filter(|_| unit.types.is_block(variable.ty))
        else {
            return (part, false);
        };
        let name = object::shared_name(unit, variable);
        part.ty = unit.types.innermost(variable.ty);
        part.name = if variable.is_anonymous { String::new() } else { name.to_owned() };
        part.hides_indices = !self.options.strict_array_suffix;
        part.first_only = self.options.strict_array_suffix && variable.qualifiers.storage == Storage::Buffer;
        let first = if unit.types.is_array(variable.ty) { format!("{name}[0]") } else { name.to_owned() };
        let blocks = &self.lists.blocks[part.list];
        let index = blocks.find(&first).unwrap_or(blocks.entries.len());
        (part.entry.index, part.entry.offset) = (Some(index as u32), Some(0));
        let is_new = self.met.insert((part.list, index));
        if is_new {
            self.add_block(variable, id, &part, index);
        }
        (part, is_new)
    }

    fn add_block(&mut self, variable: &Variable, id: StructId, part: &Part, first: usize) {
        let unit = self.unit;
        let name = object::shared_name(unit, variable);
        let last = unit.types.structs[id].members.len().checked_sub(1).map(|last| self.member(part, id, last as u32));
        let size = last.map_or(0, |last| last.entry.offset.unwrap_or(0).saturating_add(self.measure(&last).size));
        let members = Some(self.count_members(id, part.first_only));
        for element in 0..unit.types.element_count(variable.ty) {
            if !self.has_room(name) {
                break;
            }
            let name = if unit.types.is_array(variable.ty) { format!("{name}[{element}]") } else { name.to_owned() };
            let (index, binding) = (Some(first as u32 + element), part.entry.binding);
            let entry =
                Entry { gl_type: u32::MAX, size, index, binding, stages: self.stage, members, ..Entry::default() };
            self.lists.blocks[part.list].add(name, entry);
        }
    }

    fn count_members(&mut self, id: StructId, first_only: bool) -> u32 {
        let types = &self.unit.types;
        types.structs[id].members.iter().fold(0, |sum: u32, member| {
            let inner = types.struct_id(types.innermost(member.ty)).filter(|_| self.has_room(""));
            let elements = if first_only { 1 } else { types.element_count(member.ty) };
            sum.saturating_add(inner.map_or(1, |inner| self.count_members(inner, false).saturating_mul(elements)))
        })
    }

    fn measure(&mut self, part: &Part) -> glasswing_tree::layout::Extent {
        let mut extent = self.ruler.measure(self.unit, part.ty, part.packing, part.row_major);
        if self.unit.types.innermost(part.ty).as_sampler().is_some() {
            extent.stride /= 2;
        }
        extent
    }

    fn member(&mut self, part: &Part, id: StructId, index: u32) -> Part {
        let (unit, definition) = (self.unit, &self.unit.types.structs[id]);
        let member = &definition.members[index as usize];
        let within = unit
            .layout(member.qualifiers)
            .offset
            .unwrap_or_else(|| self.ruler.known_offsets(unit, id, part.packing, part.row_major)[index as usize]);
        let offset = part.entry.offset.map(|offset| offset.saturating_add(within));
        Part {
            name: member_name(&part.name, &unit.names[member.name]),
            ty: member.ty,
            entry: Entry { offset, binding: None, ..part.entry },
            row_major: is_row_major(unit, member.qualifiers, part.row_major),
            first_only: part.first_only && definition.is_block,
            ..*part
        }
    }

    fn element(&mut self, part: &Part, ty: Type, index: u32, sets_stride: bool) -> Part {
        let stride = self.measure(part).stride;
        let mut element = Part { ty, first_only: false, ..part.clone() };
        if element.entry.top_level_stride == 0 && sets_stride {
            element.entry.top_level_stride = stride;
        }
        if !part.hides_indices {
            element.name = format!("{}[{index}]", part.name);
            element.entry.offset = part.entry.offset.map(|offset| offset.saturating_add(stride.saturating_mul(index)));
        }
        element
    }

    fn follow(&mut self, mut part: Part, steps: &[Step]) {
        let types = &self.unit.types;
        for (done, &step) in steps.iter().enumerate() {
            match (step, types.struct_id(part.ty), types.as_array(part.ty)) {
                (Step::Member(index), Some(id), _) => part = self.member(&part, id, index),
                (Step::Index(index), ..) if self.is_leaf(part.ty) => {
                    part.entry.size = index.map_or(0, |index| index.saturating_add(1));
                    break;
                }
                (Step::Index(Some(index)), _, Some((ty, _))) => {
                    part = self.element(&part, ty, if part.first_only { 0 } else { index }, true);
                }
                (Step::Index(None), _, Some((ty, size))) => {
                    let count = if part.first_only || part.hides_indices { 1 } else { size.value().unwrap_or(1) };
                    for index in 0..count {
                        if !self.has_room(&part.name) {
                            break;
                        }
                        let element = Part { hides_indices: false, ..self.element(&part, ty, index, true) };
                        self.follow(element, &steps[done + 1..]);
                    }
                    return;
                }
                _ => break,
            }
        }
        part.hides_indices = false;
        self.expand(&part);
    }

    /// Lists every name in a part.
    fn expand(&mut self, part: &Part) {
        let types = &self.unit.types;
        let array = types.as_array(part.ty);
        if !self.has_room(&part.name) {
            return;
        }
        if self.is_leaf(part.ty) {
            let array_stride = if array.is_some() { self.measure(part).stride } else { 0 };
            let whole = array.map_or(1, |(_, size)| size.value().unwrap_or(0));
            let entry = Entry {
                gl_type: gl_type::of(types.innermost(part.ty)),
                size: if part.entry.size == 0 { whole } else { part.entry.size },
                array_stride,
                top_level_stride: if part.entry.top_level_stride == 0 {
                    array_stride
                } else {
                    part.entry.top_level_stride
                },
                ..part.entry
            };
            let suffix = if array.is_some() && self.options.basic_array_suffix { "[0]" } else { "" };
            self.lists.variables[part.list].add(format!("{}{suffix}", part.name), entry);
        } else if let Some((ty, size)) = array {
            let part = Part { hides_indices: false, ..part.clone() };
            for index in 0..if part.first_only { 1 } else { size.value().unwrap_or(1) } {
                let element = self.element(&part, ty, index, part.entry.offset.is_some());
                self.expand(&element);
                if self.lists.names_visited > super::MOST_NAMES {
                    break;
                }
            }
        } else if let Some(id) = types.struct_id(part.ty) {
            for index in 0..types.structs[id].members.len() {
                let member = self.member(part, id, index as u32);
                self.expand(&member);
            }
        }
    }
}
