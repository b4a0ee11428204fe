//! The names that an access to a uniform or a buffer makes active.

use glasswing_reflect::{Field, Form, Object, Role, ShapeId, Step};
use glasswing_tree::Qualifiers;

use super::list::Entry;
use super::{GroupName, MOST_NAMES, Query, gl_type, member_name};

/// What glslang prints as the type of a block.
const BLOCK_TYPE: u32 = u32::MAX;

/// A part of an object, on the way to the names in it.
#[derive(Clone)]
struct Part {
    name: String,
    shape: ShapeId,
    qualifiers: Qualifiers,
    /// What every name below inherits. `size` is the part of an array that is used, or 0 for all.
    entry: Entry,
    is_in_buffer: bool,
    group: GroupName,
    /// Constant indices are left out of names, as they are in a block until an index is not constant.
    hides_indices: bool,
    elements: Elements,
}

/// Which elements of an array are listed.
#[derive(Clone, Copy, PartialEq)]
enum Elements {
    All,
    /// As for a member of a buffer under the strict rules.
    First,
}

struct Root {
    part: Part,
    /// It is a block that this stage meets for the first time.
    is_new_block: bool,
}

impl Query<'_> {
    pub(super) fn access(&mut self, object: &Object, steps: &[Step]) {
        if steps.is_empty() && self.is_block(object.shape) {
            return;
        }
        let Root { mut part, is_new_block } = self.root(object);
        if is_new_block && self.options.all_block_variables {
            self.expand(&part);
        }
        part.entry.stages = self.stage;
        self.follow(part, steps);
    }

    /// Lists a block and its members, whether or not code uses them.
    pub(super) fn whole_block(&mut self, object: &Object) {
        if self.is_block(object.shape) {
            let mut part = self.root(object).part;
            part.entry.stages = if self.options.all_block_variables { 0 } else { self.stage };
            self.expand(&part);
        }
    }

    /// Lists the object's block, if it is one.
    fn root(&mut self, object: &Object) -> Root {
        let is_buffer = object.role == Role::Buffer;
        let mut part = Part {
            name: object.instance_name.clone(),
            shape: object.shape,
            qualifiers: object.qualifiers,
            entry: Entry { binding: object.binding, ..Entry::default() },
            group: if is_buffer && self.options.separate_buffers { GroupName::Buffers } else { GroupName::Uniforms },
            is_in_buffer: is_buffer,
            hides_indices: false,
            elements: Elements::All,
        };
        if !self.is_block(object.shape) {
            return Root { part, is_new_block: false };
        }
        part.shape = self.interface.innermost(object.shape);
        part.name = if object.is_anonymous { String::new() } else { object.name.clone() };
        part.hides_indices = !self.options.strict_array_suffix;
        part.elements = if is_buffer && self.options.strict_array_suffix { Elements::First } else { Elements::All };
        let first_name = self.block_name(object, 0);
        let blocks = &self.lists.group(part.group).blocks;
        let index = blocks.find(&first_name).unwrap_or(blocks.entries.len());
        part.entry.index = Some(index as u32);
        part.entry.offset = Some(0);
        let is_new_block = self.met.insert((part.group, index));
        if is_new_block {
            self.add_block(object, &part, index as u32);
        }
        Root { part, is_new_block }
    }

    /// `element` counts through all dimensions.
    fn block_name(&self, object: &Object, element: u32) -> String {
        let (mut name, mut shape, mut rest) = (object.name.clone(), object.shape, element);
        while let Form::Array { element: inner, .. } = self.interface.shapes[shape].form {
            let step = self.interface.element_count(inner).max(1);
            name += &format!("[{}]", rest / step);
            (shape, rest) = (inner, rest % step);
        }
        name
    }

    /// Each element of an array of blocks is a block of its own.
    fn add_block(&mut self, object: &Object, part: &Part, first_index: u32) {
        let shapes = &self.interface.shapes;
        let last = shapes[part.shape].fields().last();
        let size = last.map_or(0, |last| last.offset.saturating_add(shapes[last.shape].size));
        let members = Some(self.count_members(part.shape, part.elements));
        for element in 0..self.interface.element_count(object.shape) {
            if !self.has_room(&object.name) {
                break;
            }
            let (name, index) = (self.block_name(object, element), Some(first_index + element));
            let entry = Entry {
                gl_type: BLOCK_TYPE,
                size,
                index,
                binding: object.binding,
                stages: self.stage,
                members,
                declared: self.declared(part.shape, object.qualifiers),
                ..Entry::default()
            };
            self.lists.group(part.group).blocks.add(name, entry);
        }
    }

    fn count_members(&mut self, structure: ShapeId, elements: Elements) -> u32 {
        let interface = self.interface;
        let count = |field: &Field| {
            let inner = interface.innermost(field.shape);
            if matches!(interface.shapes[inner].form, Form::Plain { .. }) || !self.has_room("") {
                return 1;
            }
            let repeats = if elements == Elements::First { 1 } else { interface.element_count(field.shape) };
            self.count_members(inner, Elements::All).saturating_mul(repeats)
        };
        interface.shapes[structure].fields().iter().map(count).fold(0, u32::saturating_add)
    }

    /// 0 if the shape is no array. glslang counts four bytes for a sampler, where a handle has eight.
    fn stride(&self, shape: ShapeId) -> u32 {
        let Form::Array { stride, .. } = self.interface.shapes[shape].form else { return 0 };
        if self.plain_type(shape).is_some_and(|ty| ty.as_sampler().is_some()) { stride / 2 } else { stride }
    }

    fn member(&self, part: &Part, field: &Field) -> Part {
        let offset = part.entry.offset.map(|offset| offset.saturating_add(field.offset));
        let is_top_level = self.is_block(part.shape);
        let is_counted = is_top_level && part.elements == Elements::First;
        let top_level_size =
            part.entry.top_level_size.map(|size| if is_counted { self.outer_count(field.shape) } else { size });
        Part {
            name: member_name(&part.name, &field.name),
            shape: field.shape,
            qualifiers: field.qualifiers,
            entry: Entry { offset, binding: None, top_level_size, ..part.entry },
            elements: if is_top_level { part.elements } else { Elements::All },
            ..*part
        }
    }

    fn element(&self, part: &Part, shape: ShapeId, index: u32) -> Part {
        let stride = self.stride(part.shape);
        let mut element = Part { shape, elements: Elements::All, ..part.clone() };
        if element.entry.top_level_stride == 0 {
            element.entry.top_level_stride = stride;
        }
        if !part.hides_indices {
            element.name = format!("{}[{index}]", part.name);
            element.entry.offset = part.entry.offset.map(|offset| offset.saturating_add(stride.saturating_mul(index)));
        }
        element
    }

    fn follow(&mut self, mut part: Part, steps: &[Step]) {
        for (done, &step) in steps.iter().enumerate() {
            let only_first = part.elements == Elements::First;
            match (step, &self.interface.shapes[part.shape].form) {
                (Step::Field(index), Form::Struct { fields, .. }) => part = self.member(&part, &fields[index as usize]),
                (Step::Index(index), _) if self.is_leaf(part.shape) => {
                    part.entry.size = index.map_or(0, |index| index.saturating_add(1));
                    break;
                }
                (Step::Index(Some(index)), &Form::Array { element, .. }) => {
                    part = self.element(&part, element, if only_first { 0 } else { index });
                }
                (Step::Index(None), &Form::Array { element, count, .. }) => {
                    for index in 0..if only_first || part.hides_indices { 1 } else { count.unwrap_or(1) } {
                        if !self.has_room(&part.name) {
                            break;
                        }
                        let element = Part { hides_indices: false, ..self.element(&part, element, index) };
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
        if !self.has_room(&part.name) {
            return;
        }
        if self.is_leaf(part.shape) {
            return self.add_variable(part);
        }
        let shape = &self.interface.shapes[part.shape];
        if let Form::Array { element, count, .. } = shape.form {
            let array = Part { hides_indices: false, ..part.clone() };
            for index in 0..if array.elements == Elements::First { 1 } else { count.unwrap_or(1) } {
                let mut element = self.element(&array, element, index);
                // Outside a block, only an index in the code gives a stride.
                if array.entry.offset.is_none() {
                    element.entry.top_level_stride = array.entry.top_level_stride;
                }
                self.expand(&element);
                if self.lists.names_visited > MOST_NAMES {
                    break;
                }
            }
        }
        // glslang gives a top-level size only to what it finds by unfolding a structure of a buffer.
        let is_counted = part.is_in_buffer && part.entry.top_level_stride == 0;
        let top_level_size = part.entry.top_level_size.or(is_counted.then_some(1));
        let part = &Part { entry: Entry { top_level_size, ..part.entry }, ..part.clone() };
        for field in shape.fields() {
            self.expand(&self.member(part, field));
        }
    }

    fn add_variable(&mut self, part: &Part) {
        let or_else = |value: u32, other: u32| if value == 0 { other } else { value };
        let array_stride = self.stride(part.shape);
        let entry = Entry {
            gl_type: self.plain_type(part.shape).map_or(0, gl_type::of),
            size: or_else(part.entry.size, self.outer_count(part.shape)),
            array_stride,
            top_level_stride: or_else(part.entry.top_level_stride, array_stride),
            declared: self.declared(part.shape, part.qualifiers),
            ..part.entry
        };
        let suffix = if self.is_array(part.shape) && self.options.basic_array_suffix { "[0]" } else { "" };
        self.lists.group(part.group).variables.add(format!("{}{suffix}", part.name), entry);
    }
}
