//! Unrolls the loops that the source marks, if a test that runs on each trip bounds them by a constant.
//!
//! Copies do all but the last trip, which the original blocks do. If the body has a `break`, the copies stand in a
//! loop that never repeats; if it has a `continue`, each is a `switch` of one case. Any other marked loop keeps its
//! mark for the driver.

mod exit_values;
mod trips;

use glasswing_spirv::{Block, Function, Id, InstId, LoopControl, Op, SelectionControl, operands};

use crate::ir::{Cfg, IdMap, Ir, Memory, Operands, is_chain, merge_inst, terminator};
use crate::passes::legalize::lacks_constant;

const MAX_TRIPS: usize = 1024;

/// What the loops that legality needs unrolled may add to a module.
const REQUIRED_BUDGET: usize = 100_000;

/// What a loop with a `break`, a `continue` or a `return` may add. Its branches stay, so unrolling gains less.
const WITH_JUMPS: usize = 100;

struct Loop {
    header: usize,
    merge: usize,
    /// The block before the header, the one with the back edge, and the one whose test bounds the loop.
    entry: usize,
    latch: usize,
    exit: usize,
    /// Where that test goes to stay in the loop.
    stay: Id,
    /// How often the back edge is taken at most.
    trips: usize,
    has_breaks: bool,
    /// The continue target, if a `continue` leads to it.
    continued: Option<Id>,
}

/// A phi of the header.
struct Carried {
    result: Id,
    first: Id,
    next: Id,
}

/// What unrolling may add, in instructions. A failed attempt is charged too.
#[derive(Clone, Copy)]
pub struct UnrollBudget {
    /// To the rest of the module, for loops that are only marked.
    optional: usize,
    /// The same, for loops that are not valid as they stand.
    required: usize,
    /// For one marked loop.
    each: usize,
}

impl UnrollBudget {
    pub fn new(module: usize, each: usize) -> Self {
        Self { optional: module, required: REQUIRED_BUDGET, each }
    }
}

/// Unrolls one level, the innermost that it can, so that the cost of a loop around it is known in the next round. An
/// inner loop whose bounds depend on an outer one waits for that. Says whether there was any.
pub fn unroll(ir: &mut Ir, function: &mut Function, cfg: &Cfg, budget: &mut UnrollBudget) -> bool {
    let has_handles = ir.variables(function).iter().any(|&inst| ir.moves_handle(inst));
    let mut loops: Vec<Loop> = Vec::new();
    for header in (0..cfg.len()).rev() {
        if loops.last().is_some_and(|inner| Some(inner.header) < cfg[header].merge) {
            continue;
        }
        let found = match reason(ir, function, cfg, header, has_handles, budget) {
            Some(Reason::Legality) => plan(ir, function, cfg, header, budget.required, &mut budget.required),
            Some(Reason::Mark { allowed }) => plan(ir, function, cfg, header, allowed, &mut budget.optional),
            None => None,
        };
        loops.extend(found);
    }
    loops.reverse();
    if loops.iter().any(|found| found.has_breaks) {
        exit_values::add_phis(ir, function, cfg, &loops);
    }
    loops.iter().for_each(|found| expand(ir, function, cfg, found));
    !loops.is_empty()
}

enum Reason {
    Legality,
    Mark { allowed: usize },
}

/// Why the block heads a loop that is to be unrolled, if it does.
fn reason(
    ir: &Ir,
    function: &Function,
    cfg: &Cfg,
    header: usize,
    has_handles: bool,
    budget: &UnrollBudget,
) -> Option<Reason> {
    let merge = cfg[header].merge.filter(|_| cfg[header].is_loop())?;
    let body = || function.blocks[header..merge].iter().flat_map(|block| &block.insts).copied();
    // HLSL may index a local array of resources in a loop.
    let picks_handle = |inst: InstId| {
        let pointer = ir[inst].result;
        is_chain(ir[inst].op) && ir.memory(pointer) == Memory::Own && ir.points_to_handle(pointer)
    };
    if has_handles && budget.required > 0 && body().any(picks_handle) {
        return Some(Reason::Legality);
    }
    if !LoopControl(ir.word(merge_inst(ir, &function.blocks[header])?, 2)).contains(LoopControl::Unroll) {
        return None;
    }
    if budget.required > 0 && body().any(|inst| lacks_constant(ir, inst)) {
        return Some(Reason::Legality);
    }
    let returns = (header..merge).any(|at| cfg[at].reachable && cfg.successors(at).is_empty());
    let jumps = returns || cfg.predecessors(merge).len() > 1 || !cfg.has_plain_body(header);
    let allowed = budget.optional.min(if jumps { budget.each.min(WITH_JUMPS) } else { budget.each });
    (allowed > 0).then_some(Reason::Mark { allowed })
}

fn plan(
    ir: &mut Ir,
    function: &Function,
    cfg: &Cfg,
    header: usize,
    allowed: usize,
    budget: &mut usize,
) -> Option<Loop> {
    let (blocks, merge, target) = (&function.blocks, cfg[header].merge?, cfg[header].continue_target?);
    let &[entry, latch] = cfg.predecessors(header) else { return None };
    let is_test = |&exit: &usize| {
        let is_own = exit == header || (cfg.is_directly_in(exit, header) && cfg[exit].merge.is_none());
        is_own && cfg.successors(exit).len() == 2 && cfg.dominates(exit, latch)
    };
    // In the `switch` that stands for one trip, a `continue` becomes a `break`, which an inner `switch` would catch.
    let leaves_switch = |&from: &usize| {
        let mut around = std::iter::successors(Some(from), |&at| cfg[at].parent).take_while(|&at| at > header);
        around.any(|at| ir[terminator(&blocks[at])].op == Op::Switch)
    };
    if !cfg[latch].reachable
        || cfg[header].is_merge
        || (target != header && cfg.predecessors(target).iter().any(leaves_switch))
    {
        return None;
    }
    let phis = carried(ir, &blocks[header], entry);
    let size: usize = blocks[header..merge].iter().map(|block| block.insts.len()).sum();
    let (exits, limit) = (cfg.predecessors(merge), MAX_TRIPS.min(allowed / size));
    *budget = budget.saturating_sub(size);
    // A `for` tests first, and a `do` last.
    let (exit, stay, trips) =
        [exits.first()?, exits.last()?].into_iter().copied().filter(is_test).find_map(|exit| {
            let stay = blocks[*cfg.successors(exit).iter().find(|&&next| next != merge)?].label;
            Some((exit, stay, trips::count(ir, terminator(&blocks[exit]), stay, &phis, limit)?))
        })?;
    *budget = budget.saturating_sub(trips * size);
    let continued = (!cfg.has_plain_body(header)).then(|| blocks[target].label);
    if continued.is_some() && exit != header && cfg.successors(header).len() > 1 {
        // The header's branch is to become the `switch`.
        return None;
    }
    let has_breaks = exits.len() > 1 || continued.is_some();
    Some(Loop { header, merge, entry, latch, exit, stay, trips, has_breaks, continued })
}

fn carried(ir: &Ir, header: &Block, entry: usize) -> Vec<Carried> {
    let read = |&phi: &InstId| {
        let [first, next] = if ir.position(ir.arg(phi, 1)) == entry { [0, 2] } else { [2, 0] };
        Carried { result: ir[phi].result, first: ir.arg(phi, first), next: ir.arg(phi, next) }
    };
    header.insts[..ir.phi_count(header)].iter().map(read).collect()
}

fn expand(ir: &mut Ir, function: &mut Function, cfg: &Cfg, found: &Loop) {
    let blocks = &mut function.blocks;
    let (header_label, merge_label) = (blocks[found.header].label, blocks[found.merge].label);
    let phis = carried(ir, &blocks[found.header], found.entry);
    open_body(ir, blocks, found);
    // The block that leads to the next trip. It names the original header until that trip is made.
    let mut previous = if found.has_breaks { add_wrapper(ir, blocks, found) } else { found.entry };
    let mut values: Vec<Id> = phis.iter().map(|phi| phi.first).collect();
    let mut renamed = ir.map();
    for _ in 0..found.trips {
        ir.rename_all(&blocks[found.header..found.merge], &mut renamed);
        phis.iter().zip(&values).for_each(|(phi, value)| renamed.set(phi.result, value.index()));
        let start = blocks.len();
        for at in found.header..found.merge {
            let insts = blocks[at].insts.iter().map(|&inst| ir.copy(inst, &renamed)).collect();
            blocks.push(Block { label: renamed.rename(blocks[at].label), insts });
        }
        add_break_values(ir, &blocks[found.merge], cfg.predecessors(found.merge).len(), &renamed);
        ir.retarget(&blocks[previous], header_label, blocks[start].label);
        previous = start + found.latch - found.header;
        ir.retarget(&blocks[previous], blocks[start].label, header_label);
        values = phis.iter().map(|phi| renamed.rename(phi.next)).collect();
    }
    ir.recycle(renamed);
    phis.iter().zip(values).for_each(|(phi, value)| ir.replace(phi.result, value));
    ir.end_with_branch(&mut blocks[found.exit], merge_label);
}

/// Turns the loop's blocks into those of one trip that is not the last.
fn open_body(ir: &mut Ir, blocks: &mut [Block], found: &Loop) {
    let header = &mut blocks[found.header].insts;
    header.remove(header.len() - 2);
    header.retain(|&inst| ir[inst].op != Op::Phi);
    ir.end_with_branch(&mut blocks[found.exit], found.stay);
    let Some(target) = found.continued else { return };
    let like = terminator(&blocks[found.header]);
    let header = &mut blocks[found.header].insts;
    let first = ir.arg(like, 0);
    header.insert(
        header.len() - 1,
        ir.make(like, Op::SelectionMerge, Id::NONE, &operands![target, SelectionControl::None]),
    );
    let operands = operands![ir.uint(0), first];
    ir.morph(like, Op::Switch, &operands);
}

/// Puts a loop that never repeats before the header, for breaks to leave. Returns its position.
fn add_wrapper(ir: &mut Ir, blocks: &mut Vec<Block>, found: &Loop) -> usize {
    let (like, header) = (terminator(&blocks[found.header]), blocks[found.header].label);
    let mut wrapper = ir.branch_block(like, header);
    let stub = ir.branch_block(like, wrapper.label);
    let operands = operands![blocks[found.merge].label, stub.label, LoopControl::None];
    wrapper.insts.insert(0, ir.make(like, Op::LoopMerge, Id::NONE, &operands));
    ir.retarget(&blocks[found.entry], header, wrapper.label);
    blocks.extend([stub, wrapper]);
    blocks.len() - 1
}

/// Gives the merge block's phis the values of one more trip. Pruning drops those of edges that the trip lacks.
fn add_break_values(ir: &mut Ir, merge: &Block, exits: usize, renamed: &IdMap) {
    for &phi in &merge.insts[..ir.phi_count(merge)] {
        let more: Operands = ir.ids(phi).take(2 * exits).map(|id| renamed.rename(id).into()).collect();
        ir.extend_operands(phi, more);
    }
}
