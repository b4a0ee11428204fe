//! Brings the values that are used after a loop with breaks through its merge block, as any trip may be the last.

use glasswing_spirv::{Function, Id, InstId, Op, operands};

use super::Loop;
use crate::ir::{Cfg, Flags, IdMap, Ir, Operands};

struct Exits<'a> {
    ir: &'a mut Ir,
    /// The loop that defines each value.
    owners: IdMap,
    /// What stands for a value after its loop.
    outside: IdMap,
    /// By loop: the labels that lead to its merge block, and what that block gains.
    sources: Vec<Vec<Id>>,
    added: Vec<Added>,
}

/// What a merge block gains.
#[derive(Clone, Default)]
struct Added {
    phis: Vec<InstId>,
    others: Vec<InstId>,
}

pub fn add_phis(ir: &mut Ir, function: &mut Function, cfg: &Cfg, loops: &[Loop]) {
    let mut owners = ir.map();
    for (index, found) in loops.iter().enumerate().filter(|(_, found)| found.has_breaks) {
        let insts = function.blocks[found.header..found.merge].iter().flat_map(|block| &block.insts);
        insts.filter(|&&inst| ir[inst].result.is_some()).for_each(|&inst| owners.set(ir[inst].result, index));
    }
    let labels = |found: &Loop| cfg.predecessors(found.merge).iter().map(|&from| function.blocks[from].label).collect();
    let (sources, added) = (loops.iter().map(labels).collect(), vec![Default::default(); loops.len()]);
    let mut exits = Exits { outside: ir.map(), ir, owners, sources, added };
    for (at, block) in function.blocks.iter().enumerate() {
        for &inst in &block.insts {
            for operand in 0..exits.ir.operands(inst).len() {
                let value = exits.ir.arg(inst, operand);
                let Some(owner) = exits.owners.get(value) else { continue };
                // A phi uses its value at the end of the block that it comes from.
                let is_phi = exits.ir[inst].op == Op::Phi;
                let user = if is_phi { exits.ir.position(exits.ir.arg(inst, operand + 1)) } else { at };
                if !(loops[owner].header..loops[owner].merge).contains(&user) {
                    exits.ir.operands_mut(inst)[operand] = exits.bring_out(value, owner).into();
                }
            }
        }
    }
    let Exits { owners, outside, added, .. } = exits;
    for (found, Added { phis, others }) in loops.iter().zip(added) {
        let merge = &mut function.blocks[found.merge];
        let end = ir.phi_count(merge);
        merge.insts.splice(end..end, phis.into_iter().chain(others));
    }
    ir.recycle(owners);
    ir.recycle(outside);
}

impl Exits<'_> {
    /// A pointer or a resource cannot go through a phi, so it is made again from its operands.
    fn bring_out(&mut self, value: Id, owner: usize) -> Id {
        let Some(inst) = self.ir.def(value).filter(|_| self.owners.get(value) == Some(owner)) else { return value };
        if self.outside.has(value) {
            return self.outside.rename(value);
        }
        let ty = self.ir[inst].ty;
        let result = if self.ir.derives_handle(inst) {
            for operand in self.ir.ids(inst).collect::<Vec<Id>>() {
                self.bring_out(operand, owner);
            }
            let result = self.ir.new_id();
            self.outside.set(value, result.index());
            self.added[owner].others.push(self.ir.copy(inst, &self.outside));
            result
        } else {
            let operands: Operands = self.sources[owner].iter().flat_map(|&label| operands![value, label]).collect();
            let result = self.ir.append(&mut self.added[owner].phis, inst, Op::Phi, ty, &operands);
            self.ir.inherit(value, result, Flags::RELAXED | Flags::NON_UNIFORM);
            result
        };
        self.outside.set(value, result.index());
        result
    }
}
