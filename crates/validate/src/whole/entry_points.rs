//! Entry points, linkage, and the calls between functions.

use glasswing_spirv::{Capability, Decoration, Id, LinkageType, Op};
use rustc_hash::FxHashSet;

use super::interface;
use crate::Code;
use crate::fault::Checked;
use crate::module::{EntryPoint, Inst, Module, Stages};
use crate::operands::GlobalUse;

const CODE: Code = Code::ENTRY_POINT;

pub fn check(module: &Module, uses: &[GlobalUse]) -> Checked {
    ensure!(
        !module.entry_points.is_empty() || module.has(Capability::Linkage) || module.has(Capability::GraphARM),
        "a module needs an entry point, or the capability Linkage"
    );
    for function in &module.functions[1..] {
        let def = module.inst(function.def);
        check_linkage(module, def, function.blocks.is_empty()).map_err(|fault| fault.at(def))?;
    }
    let stages: Stages = module.entry_points.iter().map(|entry| entry.stage).collect();
    let mixes =
        stages.intersects(Stages::TASK_NV | Stages::MESH_NV) && stages.intersects(Stages::TASK_EXT | Stages::MESH_EXT);
    ensure!(!module.is_vulkan || !mixes, ["MeshEXT-07102"], "a module cannot mix the mesh shaders of NV and of EXT");

    let mut calls = Calls::new(module);
    let mut names = FxHashSet::default();
    let mut interfaces = interface::Checker::new(module);
    for entry in &module.entry_points {
        let mut check = || {
            ensure!(names.insert((entry.model, entry.name)), "another {:?} entry point has this name", entry.model);
            check_function(module, entry, &calls)?;
            let reached = calls.reached_from(module, module.function_named(entry.function))?;
            let uses_of = |&function: &u32| {
                let rest = &uses[uses.partition_point(|it| it.function < function)..];
                &rest[..rest.partition_point(|it| it.function == function)]
            };
            interfaces.check(entry, reached.iter().flat_map(uses_of))
        };
        check().map_err(|fault| fault.at(&entry.inst))?;
    }
    Ok(())
}

fn is_imported(module: &Module, id: Id) -> bool {
    let linkage = module.decorations.find(id, None, Decoration::LinkageAttributes);
    linkage.is_some_and(|linkage| linkage.parameters.last() == Some(&LinkageType::Import.0))
}

fn check_linkage(module: &Module, function: &Inst, lacks_body: bool) -> Checked {
    const CODE: Code = Code::FUNCTION;
    let is_imported = module.has(Capability::Linkage) && is_imported(module, function.result);
    ensure!(is_imported == lacks_body, "a function has a body exactly if it is not imported");
    Ok(())
}

fn check_function(module: &Module, entry: &EntryPoint, calls: &Calls) -> Checked {
    let function = module.def(entry.function);
    ensure!(function.op == Op::Function, "{:?} is not a function", entry.function);
    ensure!(
        module.type_of(function).op == Op::TypeVoid && module.operand(function, 1).len() == 1,
        [if module.is_vulkan { "None-04633" } else { "" }],
        "an entry point takes no arguments and returns nothing"
    );
    ensure!(!calls.is_called[module.function_named(entry.function)], "an entry point cannot be called");
    ensure!(
        !module.decorations.has(entry.function, Decoration::LinkageAttributes),
        "an entry point cannot have linkage"
    );
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    Never,
    Open,
    Done,
}

struct Calls {
    is_called: Vec<bool>,
    visits: Vec<Visit>,
    reached: Vec<u32>,
}

impl Calls {
    fn new(module: &Module) -> Self {
        let mut is_called = vec![false; module.functions.len()];
        module.calls.iter().for_each(|&callee| is_called[module.function_named(callee)] = true);
        Self { is_called, visits: vec![Visit::Never; module.functions.len()], reached: Vec::new() }
    }

    /// `start` and every function that it leads to.
    fn reached_from(&mut self, module: &Module, start: usize) -> Checked<&[u32]> {
        self.reached.drain(..).for_each(|function| self.visits[function as usize] = Visit::Never);
        self.visits[start] = Visit::Open;
        let mut path = vec![(start, module.callees(start))];
        while let Some((function, callees)) = path.last_mut() {
            module.spend(1)?;
            let Some(callee) = callees.next() else {
                self.visits[*function] = Visit::Done;
                self.reached.push(*function as u32);
                path.pop();
                continue;
            };
            let name = module.inst(module.functions[callee].def).result;
            let recurses = module.is_vulkan && self.visits[callee] == Visit::Open;
            ensure!(!recurses, ["None-04634"], "the entry point reaches {name:?}, which is recursive");
            if self.visits[callee] == Visit::Never {
                self.visits[callee] = Visit::Open;
                path.push((callee, module.callees(callee)));
            }
        }
        Ok(&self.reached)
    }
}
