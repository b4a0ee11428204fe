//! Dissolves constructs that no longer decide anything, and takes out empty blocks on the way to a merge block.

use glasswing_spirv::{Function, Id, Op, operands};

use crate::ir::{Cfg, Ir, merge_inst, terminator};

struct Tidier<'a> {
    ir: &'a mut Ir,
    function: &'a mut Function,
    cfg: &'a Cfg,
}

/// Says whether anything changed, in which case the function must be pruned.
pub fn tidy_constructs(ir: &mut Ir, function: &mut Function, cfg: &Cfg) -> bool {
    let mut tidier = Tidier { ir, function, cfg };
    let mut changed = false;
    for header in 0..cfg.len() {
        let Some(merge) = cfg[header].merge else { continue };
        let done = match tidier.ir[terminator(&tidier.function.blocks[header])].op {
            _ if cfg[header].is_loop() => {
                tidier.dissolve(header, merge).or_else(|| tidier.cut_back_edge(header, merge))
            }
            Op::Switch => tidier.dissolve(header, merge),
            _ if !cfg[merge].reachable => tidier.merge_at_else(header),
            _ => tidier.skip_empty_side(header, merge),
        };
        changed |= done.is_some();
    }
    changed
}

impl Tidier<'_> {
    fn label(&self, block: usize) -> Id {
        self.function.blocks[block].label
    }

    /// A loop that never repeats, or a `switch` with one case, needs no construct unless an inner one breaks out.
    fn dissolve(&mut self, header: usize, merge: usize) -> Option<()> {
        let cfg = self.cfg;
        let &[body] = cfg.successors(header) else { return None };
        let repeats = cfg[header].continue_target.is_some_and(|target| cfg[target].reachable);
        let is_plain_exit = |&from: &usize| cfg.is_directly_in(from, header) && cfg.successors(from).len() == 1;
        (!repeats && cfg.predecessors(merge).iter().all(is_plain_exit)).then(|| {
            let label = self.label(body);
            self.ir.end_with_branch(&mut self.function.blocks[header], label);
        })
    }

    /// Turns `do { } while (false)` into a loop whose continue target is a stub.
    fn cut_back_edge(&mut self, header: usize, merge: usize) -> Option<()> {
        let latch = *self.cfg.predecessors(header).last()?;
        let (end, exit) = (terminator(&self.function.blocks[latch]), self.label(merge));
        let taken = self.ir.bits(self.ir.arg(end, 0)).map(|bits| self.ir.arg(end, if bits != 0 { 1 } else { 2 }))?;
        let inst = merge_inst(self.ir, &self.function.blocks[header])?;
        (taken == exit && self.cfg.has_plain_body(header)).then(|| {
            self.ir.morph(end, Op::Branch, &operands![exit]);
            let stub = self.ir.branch_block(end, self.label(header));
            self.ir.operands_mut(inst)[1] = stub.label.into();
            self.function.blocks.push(stub);
        })
    }

    /// Where both sides of an `if` jump away, its second side can be the merge block.
    fn merge_at_else(&mut self, header: usize) -> Option<()> {
        let block = &self.function.blocks[header];
        let (inst, label) = (merge_inst(self.ir, block)?, self.ir.arg(terminator(block), 2));
        self.is_side(self.ir.position(label)).then(|| self.ir.operands_mut(inst)[0] = label.into())
    }

    fn is_side(&self, block: usize) -> bool {
        !self.cfg[block].has_role() && self.cfg.predecessors(block).len() == 1
    }

    /// Branches straight to where an empty side goes: the merge block, or out of the loop.
    fn skip_empty_side(&mut self, header: usize, merge: usize) -> Option<()> {
        let cfg = self.cfg;
        let loop_exit = cfg[header].parent.filter(|&parent| cfg[parent].is_loop()).and_then(|parent| cfg[parent].merge);
        let (side, target) = cfg.successors(header).iter().find_map(|&side| {
            let &[end] = &self.function.blocks[side].insts[..] else { return None };
            let target = (self.ir[end].op == Op::Branch).then(|| self.ir.position(self.ir.arg(end, 0)))?;
            let is_new_edge = !cfg.successors(header).contains(&target);
            (self.is_side(side) && is_new_edge && (target == merge || Some(target) == loop_exit))
                .then_some((side, target))
        })?;
        let (old, new) = (self.label(side), self.label(target));
        let block = &mut self.function.blocks[header];
        self.ir.retarget(block, old, new);
        if target != merge {
            // A conditional break needs no construct.
            block.insts.remove(block.insts.len() - 2);
        }
        self.ir.replace(old, block.label);
        Some(())
    }
}
