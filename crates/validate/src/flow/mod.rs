//! The control flow of each function: where its blocks lead, which dominate which, and that it is structured.

mod dominators;
mod graph;
mod structure;

use glasswing_spirv::{Capability, Id, Op};

use self::dominators::Dominators;
use self::graph::Graph;
use self::structure::Structure;
use crate::Code;
use crate::fault::Checked;
use crate::module::{Inst, Module, Stages};

const CODE: Code = Code::FLOW;

/// Checks every function, and fills in each block's predecessors and what it dominates.
#[inline(never)]
pub fn check(module: &mut Module) -> Checked {
    let (mut flow, mut structure) = (Flow::default(), Structure::default());
    for function in 1..module.functions.len() {
        let blocks = module.functions[function].blocks.clone();
        if blocks.is_empty() {
            continue;
        }
        let body = Body { module, first: blocks.start, count: blocks.len() as u32 };
        flow.find(&body)?;
        if module.has(Capability::Shader) {
            structure.check(&body, &flow)?;
        }
        flow.record(module, blocks.start);
    }
    Ok(())
}

/// The blocks of one function, numbered from 0.
struct Body<'m> {
    module: &'m Module<'m>,
    first: u32,
    count: u32,
}

impl<'m> Body<'m> {
    fn label(&self, block: u32) -> Id {
        self.module.inst(self.module.blocks[(self.first + block) as usize].label).result
    }

    fn terminator(&self, block: u32) -> &'m Inst<'m> {
        self.module.inst(self.module.blocks[(self.first + block) as usize].last)
    }

    /// The block's `OpSelectionMerge` or `OpLoopMerge`.
    fn merge(&self, block: u32) -> Option<&'m Inst<'m>> {
        let before = self.module.inst(self.module.blocks[(self.first + block) as usize].last - 1);
        matches!(before.op, Op::SelectionMerge | Op::LoopMerge).then_some(before)
    }

    /// The block that `inst` names with `label`.
    fn target(&self, inst: &Inst, label: Id) -> Checked<u32> {
        let def = self.module.def(label);
        let block = def.block.wrapping_sub(self.first);
        let check = || {
            ensure!(def.op == Op::Label && block < self.count, "{label:?} is not a block of this function");
            ensure!(block != 0, "the first block of a function, {label:?}, cannot be a target");
            Ok(block)
        };
        check().map_err(|fault: crate::Fault| fault.at(inst))
    }

    /// The labels that a block's terminator names, in order and with repeats.
    fn labels_after(&self, block: u32) -> impl Iterator<Item = Id> + use<'m> {
        let last = self.terminator(block);
        let (first, step, count) = match last.op {
            Op::Branch => (0, 1, 1),
            Op::BranchConditional => (1, 1, 2),
            Op::Switch if self.module.operand(last, 0).shape.width > 32 => (1, 3, usize::MAX),
            Op::Switch => (1, 2, usize::MAX),
            _ => (0, 1, 0),
        };
        last.ids_from(first).step_by(step).take(count)
    }
}

/// The branches of one function. Its memory serves the next.
#[derive(Default)]
struct Flow {
    successors: Graph,
    predecessors: Graph,
    dominators: Dominators,
    /// For each block, the last that was seen to branch to it.
    last_source: Vec<u32>,
}

impl Flow {
    fn find(&mut self, body: &Body) -> Checked {
        self.successors.clear();
        self.last_source.clear();
        self.last_source.resize(body.count as usize, u32::MAX);
        for block in 0..body.count {
            for label in body.labels_after(block) {
                let target = body.target(body.terminator(block), label)?;
                if std::mem::replace(&mut self.last_source[target as usize], block) != block {
                    self.successors.add_edge(target);
                }
            }
            self.successors.close_node();
        }
        self.predecessors.reverse(&self.successors);
        self.dominators.compute(&self.successors, &self.predecessors);
        (1..body.count).try_for_each(|block| self.check_order(body, block))
    }

    fn check_order(&self, body: &Body, block: u32) -> Checked {
        let check = || {
            let dominator = self.dominators.immediate(block).unwrap_or(0);
            let (label, above) = (body.label(block), body.label(dominator));
            ensure!(dominator < block, "block {label:?} must come after {above:?}, which dominates it");
            Ok(())
        };
        check().map_err(|fault: crate::Fault| fault.at(body.module.def(body.label(block))))
    }

    fn record(&self, module: &mut Module, first: u32) {
        for block in 0..self.successors.len() as u32 {
            let start = module.predecessors.len() as u32;
            module.predecessors.extend(self.predecessors.of(block).iter().map(|source| first + source));
            let recorded = &mut module.blocks[(first + block) as usize];
            recorded.predecessors = start..module.predecessors.len() as u32;
            recorded.dominated = self.dominators.dominated(block);
        }
    }
}

impl Body<'_> {
    fn reconverges_maximally(&self) -> bool {
        self.module.function_of(self.terminator(0)).stages.contains(Stages::RECONVERGES)
    }
}
