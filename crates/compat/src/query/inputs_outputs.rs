//! The names of a pipeline's inputs and outputs.

use glasswing_reflect::{Form, Object, Role, ShapeId};
use glasswing_tree::Qualifiers;

use super::list::Entry;
use super::{Query, gl_type, member_name};

impl Query<'_> {
    pub(super) fn input_or_output(&mut self, object: &Object) {
        if !(if object.role == Role::Input { self.lists_inputs } else { self.lists_outputs }) {
            return;
        }
        let inner = self.interface.innermost(object.shape);
        match &self.interface.shapes[inner].form {
            Form::Struct { name, is_block: true, .. } if self.options.unwrap_io_blocks => {
                self.part(
                    if object.is_anonymous { String::new() } else { name.clone() },
                    inner,
                    object.qualifiers,
                    object.role,
                );
            }
            _ => self.part(object.instance_name.clone(), object.shape, object.qualifiers, object.role),
        }
    }

    fn part(&mut self, mut name: String, shape: ShapeId, qualifiers: Qualifiers, role: Role) {
        let size = self.outer_count(shape);
        if self.is_leaf(shape) || !self.options.unwrap_io_blocks {
            if self.is_array(shape) && self.options.basic_array_suffix && self.options.unwrap_io_blocks {
                name += "[0]";
            }
            let gl_type = self.plain_type(shape).map_or(0, gl_type::of);
            let entry = Entry {
                offset: Some(0),
                gl_type,
                size,
                index: Some(0),
                stages: self.stage,
                declared: self.declared(shape, qualifiers),
                ..Entry::default()
            };
            let list = if role == Role::Input { &mut self.lists.inputs } else { &mut self.lists.outputs };
            return list.add(name, entry);
        }
        let shape = &self.interface.shapes[shape];
        if let Form::Array { element, .. } = shape.form {
            for index in 0..size.max(1) {
                if !self.has_room(&name) {
                    return;
                }
                self.part(format!("{name}[{index}]"), element, qualifiers, role);
            }
        }
        for field in shape.fields().iter().filter(|field| !field.is_hidden) {
            if self.has_room(&name) {
                self.part(member_name(&name, &field.name), field.shape, field.qualifiers, role);
            }
        }
    }
}
