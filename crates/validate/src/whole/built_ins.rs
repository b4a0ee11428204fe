//! Vulkan's rules for built-in variables.

use glasswing_spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass};

use super::built_in_table::{Arrayed, Row, Type, row};
use crate::Code;
use crate::fault::Checked;
use crate::module::{Applied, EntryPoint, Form, Inst, Module, Stages};

const CODE: Code = Code::BUILT_IN;

fn vuid(built_in: BuiltIn, number: u16) -> String {
    if number == 0 { String::new() } else { format!("VUID-{built_in:?}-{built_in:?}-{number:05}") }
}

impl Type {
    fn takes(self, module: &Module, ty: &Inst) -> bool {
        let shape = ty.shape;
        match self {
            Type::Plain(pattern) => pattern.takes(shape),
            Type::Array(length, element) => {
                let has_length = length == 0 || module.array_length(ty).is_none_or(|known| known == length.into());
                ty.op == Op::TypeArray && has_length && element.takes(module.operand(ty, 0).shape)
            }
            Type::Transform => shape.form == Form::Matrix && (shape.count, shape.rows, shape.width) == (4, 3, 32),
        }
    }
}

/// The type and the storage class of every built-in, used or not.
pub fn check_declarations(module: &Module) -> Checked {
    for applied in module.decorations.all().iter().filter(|applied| applied.decoration == Decoration::BuiltIn) {
        let def = module.def(applied.target);
        if def.op != Op::DecorationGroup {
            check_declaration(module, applied, def).map_err(|fault| fault.at(def))?;
        }
    }
    Ok(())
}

fn check_declaration(module: &Module, applied: &Applied, def: &Inst) -> Checked {
    let name = BuiltIn(applied.value());
    ensure!(name != BuiltIn::VertexId, ["BuiltIn-04668"], "Vulkan has VertexIndex in place of VertexId");
    let Some(row) = row(name) else { return Ok(()) };
    let ty = match applied.member {
        Some(member) => module.operand(def, member as usize),
        None if def.is_variable() => module.data_type(def),
        None => module.type_of(def),
    };
    // Whether a variable has an outer array depends on the stage that uses it.
    if row.arrayed == Arrayed::Never || applied.member.is_some() {
        check_type(module, name, &row, ty)?;
    }
    if let Some(storage) = def.shape.storage() {
        ensure!(
            !stages_with(&row, storage).is_empty(),
            [&vuid(name, row.rules.storage)],
            "{name:?} cannot have {storage:?} storage"
        );
    }
    Ok(())
}

fn check_type(module: &Module, name: BuiltIn, row: &Row, ty: &Inst) -> Checked {
    let wanted = row.ty;
    ensure!(
        wanted.takes(module, ty),
        [&vuid(name, row.rules.ty)],
        "{name:?} must be {wanted}, but is {}",
        module.describe(ty)
    );
    Ok(())
}

fn stages_with(row: &Row, storage: StorageClass) -> Stages {
    match storage {
        StorageClass::Input => row.input_of,
        StorageClass::Output => row.output_of,
        _ => Stages::NONE,
    }
}

/// The built-ins of a variable: its own, or those of the members of its block.
fn built_ins_of<'m>(module: &'m Module, variable: &Inst) -> Checked<impl Iterator<Item = &'m Applied<'m>>> {
    let own = module.decorations.find(variable.result, None, Decoration::BuiltIn);
    let block = module.without_arrays(module.data_type(variable))?;
    let members = if block.op == Op::TypeStruct { module.decorations.of(block.result) } else { &[] };
    module.spend(members.len())?;
    Ok(own.into_iter().chain(members.iter().filter(|applied| applied.decoration == Decoration::BuiltIn)))
}

/// The built-ins that one entry point lists, each with its storage class.
#[derive(Default)]
pub struct Seen(Vec<(BuiltIn, Option<StorageClass>)>);

impl Seen {
    /// Checks a listed variable, and says whether it holds built-ins.
    pub fn add(&mut self, module: &Module, variable: &Inst) -> Checked<bool> {
        let (before, storage) = (self.0.len(), variable.shape.storage());
        for applied in built_ins_of(module, variable)? {
            let name = BuiltIn(applied.value());
            let rule = if storage == Some(StorageClass::Input) { "OpEntryPoint-09658" } else { "OpEntryPoint-09659" };
            ensure!(!self.0.contains(&(name, storage)), [rule], "the entry point has {name:?} twice");
            self.0.push((name, storage));
        }
        Ok(self.0.len() > before)
    }
}

fn check_mesh_output(module: &Module, entry: &EntryPoint, variable: &Inst, applied: &Applied) -> Checked {
    let name = BuiltIn(applied.value());
    let topology = match name {
        BuiltIn::PrimitivePointIndicesEXT => Some(ExecutionMode::OutputPoints),
        BuiltIn::PrimitiveLineIndicesEXT => Some(ExecutionMode::OutputLinesEXT),
        BuiltIn::PrimitiveTriangleIndicesEXT => Some(ExecutionMode::OutputTrianglesEXT),
        _ if row(name).is_some_and(|row| row.arrayed == Arrayed::PerPrimitive) => None,
        _ => return Ok(()),
    };
    if let Some(mode) = topology {
        ensure!(module.mode(entry, mode).is_some(), "{name:?} needs the mode {mode:?}");
    } else {
        // As for spirv-val, one marked member speaks for its whole block.
        let is_marked = module.decorations.anywhere(applied.target, Decoration::PerPrimitiveEXT)
            || module.decorations.has(variable.result, Decoration::PerPrimitiveEXT);
        ensure!(is_marked, "in a mesh shader, {name:?} must be PerPrimitiveEXT");
    }
    let primitives = module.mode(entry, ExecutionMode::OutputPrimitivesEXT).map(|mode| u64::from(mode.word(2)));
    let array = module.data_type(variable);
    let fits = array.op == Op::TypeArray && module.array_length(array).is_none_or(|length| Some(length) == primitives);
    ensure!(fits, "{name:?} needs an element for each of the primitives that OutputPrimitivesEXT gives");
    Ok(())
}

/// Checks an input or output that the entry point's code names.
pub fn check_use(module: &Module, entry: &EntryPoint, variable: &Inst) -> Checked {
    let storage = StorageClass(variable.word(0));
    for applied in built_ins_of(module, variable)? {
        let (name, model) = (BuiltIn(applied.value()), entry.model);
        let Some(row) = row(name) else { continue };
        let rules = row.rules;
        ensure!(
            (row.input_of | row.output_of).contains(entry.stage),
            [&vuid(name, rules.stage)],
            "a {model:?} shader has no {name:?}"
        );
        ensure!(
            stages_with(&row, storage).contains(entry.stage),
            [&vuid(name, rules.storage)],
            "in a {model:?} shader, {name:?} cannot have {storage:?} storage"
        );
        let is_in_block = applied.member.is_none()
            || module.data_type(variable).is_array_type()
            || module.decorations.has(applied.target, Decoration::Block);
        ensure!(is_in_block, ["Location-04919"], "a structure of built-ins, {:?}, must be a Block", applied.target);
        if entry.stage == Stages::MESH_EXT && storage == StorageClass::Output {
            check_mesh_output(module, entry, variable, applied)?;
        }
        let data = module.data_type(variable);
        if row.arrayed != Arrayed::Never && applied.member.is_none() && !row.ty.takes(module, data) {
            let is_arrayed = entry.stage == Stages::CONTROL || super::locations::is_arrayed(module, entry, variable);
            check_type(module, name, &row, if is_arrayed { module.element_or_self(data) } else { data })?;
        }
        match name {
            BuiltIn::FragDepth => ensure!(
                module.mode(entry, ExecutionMode::DepthReplacing).is_some(),
                [&vuid(name, 4216)],
                "a shader that uses FragDepth needs the mode DepthReplacing"
            ),
            BuiltIn::Layer | BuiltIn::ViewportIndex if entry.stage.intersects(Stages::VERTEX | Stages::EVALUATION) => {
                let core =
                    if name == BuiltIn::Layer { Capability::ShaderLayer } else { Capability::ShaderViewportIndex };
                if !module.has(core) {
                    module.needs(
                        Capability::ShaderViewportIndexLayerEXT,
                        format_args!("in a {model:?} shader, {name:?}"),
                    )?;
                }
            }
            BuiltIn::TessLevelInner | BuiltIn::TessLevelOuter => ensure!(
                module.decorations.find(applied.target, applied.member, Decoration::Patch).is_some(),
                ["TessLevelInner-10880"],
                "{name:?} must be Patch"
            ),
            _ => {}
        }
    }
    Ok(())
}
