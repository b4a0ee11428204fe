//! Removes the blocks that nothing reaches, and puts the rest in structured order.
//!
//! Every pass that changes an edge ends with this one. A merge block or a continue target that only its header names
//! must stay, and is cut down to a stub.

use glasswing_spirv::{Block, Function, Id, InstId, Op, operands};

use crate::ir::{Cfg, Ir, Operands, merge_inst, postorder, targets, terminator};

pub fn prune(ir: &mut Ir, function: &mut Function) -> Cfg {
    if function.blocks.len() > 1 {
        ir.number_blocks(function);
        make_stubs(ir, function);
        let order = structured_order(ir, function);
        function.blocks = order.into_iter().map(|at| std::mem::take(&mut function.blocks[at])).collect();
    }
    let cfg = Cfg::new(ir, function);
    repair_phis(ir, function, &cfg);
    ir.refresh(function);
    cfg
}

fn make_stubs(ir: &mut Ir, function: &mut Function) {
    let mut reached = vec![false; function.blocks.len()];
    reached[0] = true;
    let mut pending = vec![0];
    while let Some(at) = pending.pop() {
        let successors = targets(ir, terminator(&function.blocks[at])).map(|label| ir.position(label));
        pending.extend(successors.filter(|&to| !std::mem::replace(&mut reached[to], true)));
    }
    for at in (0..reached.len()).filter(|&at| reached[at]) {
        let Some(inst) = merge_inst(ir, &function.blocks[at]) else { continue };
        let header = function.blocks[at].label;
        let stubs = [(ir.arg(inst, 0), Op::Unreachable, &[][..]), (ir.arg(inst, 1), Op::Branch, &operands![header])];
        for (label, op, operands) in stubs {
            if label.is_some() && !reached[ir.position(label)] {
                function.blocks[ir.position(label)].insts = vec![ir.make(inst, op, Id::NONE, operands)];
            }
        }
    }
}

/// Reverse postorder, from a walk that visits a header's merge block first and its continue target second.
fn structured_order(ir: &Ir, function: &Function) -> Vec<usize> {
    let mut order = postorder(function.blocks.len(), std::iter::once(0), |at, next| {
        let block = &function.blocks[at];
        let named = merge_inst(ir, block).into_iter().flat_map(|merge| ir.ids(merge).rev());
        next.extend(targets(ir, terminator(block)).chain(named).map(|label| ir.position(label)));
    });
    order.reverse();
    order
}

/// Leaves each phi one value for each predecessor, and removes it if there is only one.
fn repair_phis(ir: &mut Ir, function: &mut Function, cfg: &Cfg) {
    // For the label of each live predecessor, the block last seen to have it.
    let mut leads_to = ir.map();
    for at in 1..cfg.len() {
        let count = ir.phi_count(&function.blocks[at]);
        if count == 0 {
            continue;
        }
        let mut stub = None;
        for &from in cfg.predecessors(at) {
            let label = function.blocks[from].label;
            if cfg[from].reachable { leads_to.set(label, at) } else { stub = Some(label) }
        }
        let block: &mut Block = &mut function.blocks[at];
        for &phi in &block.insts[..count] {
            keep_sources(ir, phi, |label| leads_to.get(label) == Some(at), stub);
        }
        if cfg.predecessors(at).len() - usize::from(stub.is_some()) == 1 {
            for phi in block.insts.drain(..count) {
                ir.replace(ir[phi].result, ir.arg(phi, 0));
            }
        }
    }
    ir.recycle(leads_to);
}

fn keep_sources(ir: &mut Ir, phi: InstId, is_source: impl Fn(Id) -> bool, stub: Option<Id>) {
    ir.refresh_inst(phi);
    let pairs = ir.operands(phi).chunks_exact(2);
    let mut operands: Operands = pairs.filter(|pair| is_source(pair[1].id())).flatten().copied().collect();
    if let Some(label) = stub {
        operands.extend(operands![ir.undef(ir[phi].ty), label]);
    }
    ir.set_operands(phi, &operands);
}
