//! glslang's `-q`: the active variables of a program, named and measured as OpenGL's queries would give them.
//!
//! It is a view of the model of reflection.

mod gl_type;
mod inputs_outputs;
mod list;
mod uniforms;

use std::fmt::Write;

use glasswing_lang::Stage;
use glasswing_reflect::{Form, Interface, Role, ShapeId};
use glasswing_tree::{Packing, Qualifiers};
use rustc_hash::FxHashSet;

pub use self::list::{Declared, Entry, List};

/// Names visited for one listing. Arrays of structures multiply them.
const MOST_NAMES: usize = 1 << 20;

/// A name counts once more for each of these in its length, as nested structures multiply long names too.
const NAME_BYTES: usize = 128;

/// The `--reflect-*` flags.
#[derive(Clone, Copy, Debug, Default)]
pub struct QueryOptions {
    pub strict_array_suffix: bool,
    pub basic_array_suffix: bool,
    pub intermediate_io: bool,
    pub separate_buffers: bool,
    pub all_block_variables: bool,
    pub unwrap_io_blocks: bool,
    pub all_io_variables: bool,
    pub shared_std140_ubo: bool,
    pub shared_std140_ssbo: bool,
}

/// Uniforms and their blocks, or buffer variables and theirs.
#[derive(Default)]
pub struct Group {
    pub variables: List,
    pub blocks: List,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum GroupName {
    Uniforms,
    /// Only with `--reflect-separate-buffers`.
    Buffers,
}

#[derive(Default)]
pub struct Lists {
    pub uniforms: Group,
    pub buffers: Group,
    pub inputs: List,
    pub outputs: List,
    names_visited: usize,
}

impl Lists {
    fn group(&mut self, name: GroupName) -> &mut Group {
        match name {
            GroupName::Uniforms => &mut self.uniforms,
            GroupName::Buffers => &mut self.buffers,
        }
    }
}

/// The work on one stage.
struct Query<'a> {
    interface: &'a Interface,
    /// Its place among the interfaces.
    index: usize,
    options: QueryOptions,
    lists: &'a mut Lists,
    /// The stage's bit in an entry.
    stage: u32,
    lists_inputs: bool,
    lists_outputs: bool,
    /// The blocks met so far in this stage, by their index in their group.
    met: FxHashSet<(GroupName, usize)>,
}

/// The interfaces must have their uses. An error names the limit that was passed.
pub fn lists(stages: &[Interface], options: QueryOptions) -> Result<Lists, String> {
    let mut lists = Lists::default();
    for (index, interface) in stages.iter().enumerate() {
        let mut query = Query {
            interface,
            index,
            options,
            lists: &mut lists,
            stage: 1 << interface.stage as u32,
            lists_inputs: if options.intermediate_io { index == 0 } else { interface.stage == Stage::Vertex },
            lists_outputs: if options.intermediate_io {
                index + 1 == stages.len()
            } else {
                interface.stage == Stage::Fragment
            },
            met: FxHashSet::default(),
        };
        query.run();
    }
    if lists.names_visited > MOST_NAMES {
        return Err(format!("the reflection would list more than the limit of {MOST_NAMES} names"));
    }
    Ok(lists)
}

/// The [`lists`] as text.
pub fn query(stages: &[Interface], options: QueryOptions) -> Result<String, String> {
    let Lists { uniforms, buffers, inputs, outputs, .. } = &lists(stages, options)?;
    let sections = [
        ("Uniform", &uniforms.variables),
        ("Uniform block", &uniforms.blocks),
        ("Buffer variable", &buffers.variables),
        ("Buffer block", &buffers.blocks),
        ("Pipeline input", inputs),
        ("Pipeline output", outputs),
    ];
    let mut out = String::new();
    let _ = sections.iter().try_for_each(|(title, list)| list.write(title, &mut out));
    // glslang lists a work group only if its first size is more than 1.
    let has_group = |interface: &&Interface| interface.stage == Stage::Compute && interface.workgroup_size[0] > Some(1);
    for interface in stages.iter().filter(has_group) {
        for (axis, size) in "XYZ".chars().zip(interface.workgroup_size) {
            let _ = size.filter(|&size| size > 1).map(|size| writeln!(out, "Local size {axis}: {size}"));
        }
    }
    Ok(out)
}

impl Query<'_> {
    fn run(&mut self) {
        let interface = self.interface;
        for access in &interface.uses {
            let object = &interface.objects[access.object];
            match object.role {
                Role::Input | Role::Output => self.input_or_output(object),
                Role::Uniform | Role::Buffer => self.access(object, &access.steps),
            }
        }
        for object in interface.objects.values().filter(|object| object.is_declared) {
            let is_fixed = matches!(object.packing, Some(Packing::Shared | Packing::Std140));
            match object.role {
                Role::Input | Role::Output if self.options.all_io_variables => self.input_or_output(object),
                Role::Uniform if self.options.shared_std140_ubo && is_fixed => self.whole_block(object),
                Role::Buffer if self.options.shared_std140_ssbo && is_fixed => self.whole_block(object),
                _ => {}
            }
        }
        // In glslang's listing, what an earlier stage made active counts as active in this one too.
        if !self.options.all_block_variables {
            let Lists { uniforms, buffers, .. } = &mut *self.lists;
            let known = uniforms.variables.entries.iter_mut().chain(&mut buffers.variables.entries);
            known.for_each(|(_, entry)| entry.stages |= self.stage);
        }
    }

    fn declared(&self, shape: ShapeId, qualifiers: Qualifiers) -> Declared {
        Declared { stage: self.index, ty: self.interface.shapes[shape].ty, qualifiers }
    }

    /// Counts one name. Gives whether the listing is still within its limit.
    fn has_room(&mut self, name: &str) -> bool {
        self.lists.names_visited += 1 + name.len() / NAME_BYTES;
        self.lists.names_visited <= MOST_NAMES
    }

    /// Whether a shape is listed as one name: a plain type, or one array of it.
    fn is_leaf(&self, shape: ShapeId) -> bool {
        self.interface.levels(shape).take(2).any(|level| matches!(level.form, Form::Plain { .. }))
    }

    /// Whether a shape is a block, or an array of blocks.
    fn is_block(&self, shape: ShapeId) -> bool {
        self.interface.levels(shape).any(|level| matches!(level.form, Form::Struct { is_block: true, .. }))
    }

    /// The type that a shape holds, if OpenGL may have a number for it.
    fn plain_type(&self, shape: ShapeId) -> Option<glasswing_tree::Type> {
        match self.interface.shapes[self.interface.innermost(shape)].form {
            Form::Plain { ty, .. } => ty,
            _ => None,
        }
    }

    /// 1 if the shape is no array, and 0 if its size is not known.
    fn outer_count(&self, shape: ShapeId) -> u32 {
        match self.interface.shapes[shape].form {
            Form::Array { count, .. } => count.unwrap_or(0),
            _ => 1,
        }
    }

    fn is_array(&self, shape: ShapeId) -> bool {
        matches!(self.interface.shapes[shape].form, Form::Array { .. })
    }
}

fn member_name(owner: &str, member: &str) -> String {
    if owner.is_empty() { member.to_owned() } else { format!("{owner}.{member}") }
}
