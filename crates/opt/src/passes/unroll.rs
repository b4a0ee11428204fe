//! Unrolls the loops that the source marks, if they have one exit, no `continue` and a constant number of trips.
//!
//! The trips are counted by running the exit's condition on constants. Copies do all but the last trip, which the
//! original blocks do, so code after the loop keeps its operands. Any other loop keeps its mark for the driver.

use glasswing_spirv::{Block, Function, Id, InstId, LoopControl, Op, Operand, operands};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::simplify::fold;
use crate::ir::{Cfg, Ir, merge_inst, terminator};

const MAX_TRIPS: usize = 1024;

/// How many instructions deep the condition and the counters' steps are followed.
const MAX_DEPTH: usize = 8;

struct Loop {
    header: usize,
    merge: usize,
    /// The block before the header, the one with the back edge, and the one with the exit.
    entry: usize,
    latch: usize,
    exit: usize,
    /// Where the exit block goes to stay in the loop.
    stay: Id,
    phis: Vec<Carried>,
}

/// A phi of the header.
struct Carried {
    result: Id,
    first: Id,
    next: Id,
}

/// Unrolls outermost loops first, since an inner one's bounds may depend on them. Says whether there was any.
///
/// Each copied instruction, and each step of counting, is taken from `budget`.
pub fn unroll(ir: &mut Ir, function: &mut Function, cfg: &Cfg, budget: &mut usize) -> bool {
    let (mut header, mut changed) = (0, false);
    while header < cfg.len() {
        let Some(found) = find_loop(ir, function, cfg, header) else {
            header += 1;
            continue;
        };
        let size: usize = function.blocks[header..found.merge].iter().map(|block| block.insts.len()).sum();
        let Some(trips) = count_trips(ir, function, &found, MAX_TRIPS.min(*budget / size)) else {
            *budget = budget.saturating_sub(size);
            header += 1;
            continue;
        };
        *budget -= trips * size;
        expand(ir, function, &found, trips);
        (header, changed) = (found.merge, true);
    }
    changed
}

fn find_loop(ir: &Ir, function: &Function, cfg: &Cfg, header: usize) -> Option<Loop> {
    let block = &function.blocks[header];
    let inst = merge_inst(ir, block).filter(|_| cfg[header].is_loop())?;
    let merge = cfg[header].merge.filter(|_| LoopControl(ir.word(inst, 2)).contains(LoopControl::Unroll))?;
    let (&[entry, latch], &[exit]) = (cfg.predecessors(header), cfg.predecessors(merge)) else { return None };
    let stay = *cfg.successors(exit).iter().find(|&&next| next != merge)?;
    let is_simple = cfg.has_plain_body(header)
        && cfg.is_directly_in(exit, header)
        && (exit == header || cfg[exit].merge.is_none())
        && cfg[latch].reachable
        && cfg.dominates(exit, latch)
        && !cfg[header].is_merge;
    let carried = |&phi: &InstId| {
        let [first, next] = if ir.position(ir.arg(phi, 1)) == entry { [0, 2] } else { [2, 0] };
        Carried { result: ir[phi].result, first: ir.arg(phi, first), next: ir.arg(phi, next) }
    };
    let phis = block.insts[..ir.phi_count(block)].iter().map(carried).collect();
    is_simple.then(|| Loop { header, merge, entry, latch, exit, stay: function.blocks[stay].label, phis })
}

/// How often the back edge is taken, if that is known and at most `limit`.
fn count_trips(ir: &mut Ir, function: &Function, found: &Loop, limit: usize) -> Option<usize> {
    let branch = terminator(&function.blocks[found.exit]);
    let stays_on = u64::from(ir.arg(branch, 1) == found.stay);
    let mut known: FxHashMap<Id, Option<Id>> = FxHashMap::default();
    let mut values: Vec<(&Carried, Id)> = found.phis.iter().map(|phi| (phi, phi.first)).collect();
    values.retain(|&(_, value)| ir.is_constant(value));
    for trips in 0..=limit {
        known.clear();
        known.extend(values.iter().map(|&(phi, value)| (phi.result, Some(value))));
        let condition = evaluate(ir, ir.arg(branch, 0), &mut known, MAX_DEPTH)?;
        if ir.bits(condition)? != stays_on {
            return Some(trips);
        }
        values.retain_mut(|(phi, value)| {
            evaluate(ir, phi.next, &mut known, MAX_DEPTH).map(|next| *value = next).is_some()
        });
    }
    None
}

fn evaluate(ir: &mut Ir, value: Id, known: &mut FxHashMap<Id, Option<Id>>, depth: usize) -> Option<Id> {
    if ir.is_constant(value) {
        return Some(value);
    }
    if let Some(&result) = known.get(&value) {
        return result;
    }
    let inst = ir.def(value).filter(|&inst| depth > 0 && ir[inst].op != Op::Phi)?;
    let (code, operands) = ir.operation(inst);
    let ids: SmallVec<[Id; 4]> = operands.iter().map(|operand| operand.id()).collect();
    let arguments: Option<SmallVec<[Id; 4]>> = ids.into_iter().map(|id| evaluate(ir, id, known, depth - 1)).collect();
    let result = arguments.and_then(|arguments| fold(ir, code, ir[inst].ty, &arguments));
    known.insert(value, result);
    result
}

fn retarget(ir: &mut Ir, block: &Block, old: Id, new: Id) {
    let operands = ir.operands_mut(terminator(block));
    operands.iter_mut().filter(|operand| **operand == Operand::Id(old)).for_each(|operand| *operand = new.into());
}

fn expand(ir: &mut Ir, function: &mut Function, found: &Loop, trips: usize) {
    let blocks = &mut function.blocks;
    let (header_label, merge_label) = (blocks[found.header].label, blocks[found.merge].label);
    let header = &mut blocks[found.header].insts;
    header.remove(header.len() - 2);
    header.drain(..found.phis.len());
    let exit = terminator(&blocks[found.exit]);
    ir.morph(exit, Op::Branch, &operands![found.stay]);
    let mut values: Vec<Id> = found.phis.iter().map(|phi| phi.first).collect();
    // The block that leads to the next trip. It names the original header until that trip is made.
    let mut previous = found.entry;
    let mut renamed = ir.map();
    for _ in 0..trips {
        ir.rename_all(&blocks[found.header..found.merge], &mut renamed);
        found.phis.iter().zip(&values).for_each(|(phi, value)| renamed.set(phi.result, value.index()));
        let start = blocks.len();
        for at in found.header..found.merge {
            let insts = blocks[at].insts.iter().map(|&inst| ir.copy(inst, &renamed)).collect();
            blocks.push(Block { label: renamed.rename(blocks[at].label), insts });
        }
        retarget(ir, &blocks[previous], header_label, blocks[start].label);
        previous = start + found.latch - found.header;
        retarget(ir, &blocks[previous], blocks[start].label, header_label);
        values = found.phis.iter().map(|phi| renamed.rename(phi.next)).collect();
    }
    ir.recycle(renamed);
    found.phis.iter().zip(values).for_each(|(phi, value)| ir.replace(phi.result, value));
    ir.morph(exit, Op::Branch, &operands![merge_label]);
}
