//! glslang's `-q`: the active variables of a program, named and measured as OpenGL's queries would give them.

mod gl_type;
mod list;
mod uniforms;

use std::fmt::Write;

use glasswing_lang::Stage;
use glasswing_tree::{Flags, NodeKind, Packing, Storage, Type, Unit, Variable};
use rustc_hash::FxHashSet;

use self::list::{Entry, List};
use glasswing_link::object;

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

#[derive(Default)]
struct Lists {
    /// Uniforms, then buffer variables.
    variables: [List; 2],
    blocks: [List; 2],
    inputs: List,
    outputs: List,
    names_visited: usize,
}

/// The work on one stage.
struct Query<'a> {
    unit: &'a Unit,
    options: QueryOptions,
    lists: &'a mut Lists,
    ruler: glasswing_tree::layout::Ruler,
    /// The stage's bit in an entry.
    stage: u32,
    has_inputs: bool,
    has_outputs: bool,
    /// The blocks met so far in this stage, by their list and index.
    met: FxHashSet<(usize, usize)>,
}

pub fn query(stages: &[Unit], options: QueryOptions) -> Result<String, String> {
    let mut lists = Lists::default();
    for (index, unit) in stages.iter().enumerate() {
        let stage = unit.dialect.stage;
        let (has_inputs, has_outputs) = match options.intermediate_io {
            true => (index == 0, index + 1 == stages.len()),
            false => (stage == Stage::Vertex, stage == Stage::Fragment),
        };
        let (ruler, met) = Default::default();
        Query { unit, options, lists: &mut lists, ruler, stage: 1 << stage as u32, has_inputs, has_outputs, met }.run();
    }
    if lists.names_visited > MOST_NAMES {
        return Err(format!("the reflection would list more than the limit of {MOST_NAMES} names"));
    }
    let Lists { variables, blocks, inputs, outputs, .. } = &lists;
    let sections = [
        ("Uniform", &variables[0]),
        ("Uniform block", &blocks[0]),
        ("Buffer variable", &variables[1]),
        ("Buffer block", &blocks[1]),
        ("Pipeline input", inputs),
        ("Pipeline output", outputs),
    ];
    let mut out = String::new();
    let _ = sections.iter().try_for_each(|(title, list)| list.write(title, &mut out));
    // glslang lists a work group only if its first size is more than 1.
    for unit in stages.iter().filter(|unit| unit.dialect.stage == Stage::Compute && unit.modes.local_size[0] > Some(1))
    {
        for (axis, size) in "XYZ".chars().zip(unit.modes.local_size) {
            let _ = size.filter(|&size| size > 1).map(|size| writeln!(out, "Local size {axis}: {size}"));
        }
    }
    Ok(out)
}

impl Query<'_> {
    fn run(&mut self) {
        let unit = self.unit;
        // The inner links of access chains, which were dealt with along with the outermost.
        let mut done = FxHashSet::default();
        for &item in &unit.items {
            unit.walk(item, |node| {
                let is_part = done.remove(&node);
                let is_aggregate =
                    |node| unit.types.is_array(unit[node].ty) || unit.types.struct_id(unit[node].ty).is_some();
                let base = unit.accessed(node).filter(|&base| is_aggregate(base));
                done.extend(base);
                match unit[node].kind {
                    NodeKind::Symbol(id) if unit.variables[id].qualifiers.storage.is_interface() => {
                        self.interface(&unit.variables[id])
                    }
                    NodeKind::Symbol(_) if !is_part => self.access(node),
                    _ if base.is_some() && !is_part => self.access(node),
                    _ => {}
                }
            });
        }
        for (_, variable) in object::globals(unit) {
            let is_fixed = matches!(unit.layout(variable.qualifiers).packing, Some(Packing::Shared | Packing::Std140));
            match variable.qualifiers.storage {
                Storage::In | Storage::Out if self.options.all_io_variables => self.interface(variable),
                Storage::Uniform if self.options.shared_std140_ubo && is_fixed => self.whole_block(variable),
                Storage::Buffer if self.options.shared_std140_ssbo && is_fixed => self.whole_block(variable),
                _ => {}
            }
        }
        // In glslang's listing, what an earlier stage made active counts as active in this one too.
        let known = self.lists.variables.iter_mut().flat_map(|list| &mut list.entries);
        known.filter(|_| !self.options.all_block_variables).for_each(|(_, entry)| entry.stages |= self.stage);
    }

    /// Counts one name. Gives whether the listing is still within its limit.
    fn has_room(&mut self, name: &str) -> bool {
        self.lists.names_visited += 1 + name.len() / NAME_BYTES;
        self.lists.names_visited <= MOST_NAMES
    }

    /// Whether a type is listed as one name: a plain type, or one array of it.
    fn is_leaf(&self, ty: Type) -> bool {
        let types = &self.unit.types;
        types.struct_id(types.innermost(ty)).is_none() && types.sizes(ty).nth(1).is_none()
    }

    fn interface(&mut self, variable: &Variable) {
        let is_input = variable.qualifiers.storage == Storage::In;
        if !(if is_input { self.has_inputs } else { self.has_outputs }) {
            return;
        }
        let unit = self.unit;
        match object::block(unit, variable).filter(|_| self.options.unwrap_io_blocks) {
            Some(block) => {
                let name = if variable.is_anonymous { "" } else { &unit.names[block.name] };
                self.interface_part(name.to_owned(), unit.types.innermost(variable.ty), is_input);
            }
            None => self.interface_part(unit.names[variable.name].to_owned(), variable.ty, is_input),
        }
    }

    fn interface_part(&mut self, mut name: String, ty: Type, is_input: bool) {
        let (unit, array) = (self.unit, self.unit.types.as_array(ty));
        let size = array.map_or(1, |(_, size)| size.value().unwrap_or(0));
        if self.is_leaf(ty) || !self.options.unwrap_io_blocks {
            if array.is_some() && self.options.basic_array_suffix && self.options.unwrap_io_blocks {
                name += "[0]";
            }
            let gl_type = gl_type::of(unit.types.innermost(ty));
            let entry =
                Entry { offset: Some(0), gl_type, size, index: Some(0), stages: self.stage, ..Entry::default() };
            if is_input { &mut self.lists.inputs } else { &mut self.lists.outputs }.add(name, entry);
        } else if let Some((element, _)) = array {
            for index in 0..size.max(1) {
                if !self.has_room(&name) {
                    return;
                }
                self.interface_part(format!("{name}[{index}]"), element, is_input);
            }
        } else if let Some(definition) = unit.types.as_struct(ty) {
            for member in definition.members.iter().filter(|member| !member.qualifiers.has(Flags::HIDDEN)) {
                if self.has_room(&name) {
                    self.interface_part(member_name(&name, &unit.names[member.name]), member.ty, is_input);
                }
            }
        }
    }
}

fn member_name(owner: &str, member: &str) -> String {
    if owner.is_empty() { member.to_owned() } else { format!("{owner}.{member}") }
}
