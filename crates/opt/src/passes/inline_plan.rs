//! Decides which calls are inlined, and which functions remain.

use glasswing_spirv::{Function, FunctionControl, InstId, Op};

use super::{free_continues, merge_returns, prune};
use crate::ir::{Cfg, Flags, IdMap, Ir, postorder, terminator};

/// Inlining and unrolling together may bring a module to this many times its size, or to the caller's `budget`.
const GROWTH: usize = 4;

/// The limit even for inlining that legality needs. SPIR-V allows four million ids.
const CEILING: usize = 2_000_000;

/// Tried in turn until the module fits the budget: the size of the largest function that is copied more than once.
const SIZE_LIMITS: [usize; 8] = [usize::MAX, 16_384, 4096, 1024, 256, 64, 16, 0];

/// For `-Os`: how many instructions the extra copies of one function may add.
const SMALL_GROWTH: usize = 400;

/// SPIR-V lets constructs nest 1023 deep.
const MAX_DEPTH: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inlining {
    /// Only what no valid module can call. The others inline that too.
    Required,
    /// What makes the module smaller.
    Small,
    /// All but what is marked `DontInline`.
    Eager,
}

pub struct Plan {
    /// The position of each function, by its id.
    pub positions: IdMap,
    /// The calls to inline.
    pub inlined: IdMap,
    /// The functions that remain, callers before callees.
    pub remaining: Vec<usize>,
    /// By position: one place names the function, and nothing outside the module does.
    pub has_one_use: Vec<bool>,
    /// The instructions by which the module may still grow.
    pub spare_growth: usize,
}

/// Where a block lies among its function's constructs.
#[derive(Clone, Copy, Default)]
struct Nesting {
    depth: usize,
    in_continue: bool,
}

/// A place that names a function.
struct Site {
    inst: InstId,
    callee: usize,
    nesting: Nesting,
    /// False where the function is an operand of something other than a call.
    is_call: bool,
}

/// A function's own figures, or those with its inlined calls.
#[derive(Clone, Copy, Default)]
struct Shape {
    size: usize,
    depth: usize,
    /// It may end the invocation, which a continue construct must not do.
    aborts: bool,
    /// It has a loop or a `switch`. Their merge blocks may turn out unreachable, which a continue construct forbids.
    breaks: bool,
}

/// Which functions may be copied more than once.
#[derive(Clone, Copy)]
struct Limit {
    /// The size of the largest.
    largest: usize,
    /// Those that must be inlined may have any size.
    spares_required: bool,
}

#[derive(Default)]
struct Summary {
    shape: Shape,
    sites: Vec<Site>,
    callers: usize,
    is_exported: bool,
    can_inline: bool,
    must_inline: bool,
}

/// Also readies the functions: their continue constructs, and the returns of each that may be inlined.
pub fn plan_inlining(ir: &mut Ir, functions: &mut [Function], mode: Inlining, budget: usize) -> Plan {
    let mut positions = ir.map();
    functions.iter().enumerate().for_each(|(at, function)| positions.set(ir[function.def].result, at));
    let mut summaries = Vec::with_capacity(functions.len());
    for function in functions {
        let id = ir[function.def].result;
        let is_refused = FunctionControl(ir.word(function.def, 0)).contains(FunctionControl::DontInline);
        let (is_exported, must_inline) = (ir.has(id, Flags::ENTRY | Flags::PINNED), ir.has(id, Flags::MUST_INLINE));
        let mut summary = Summary { is_exported, must_inline, ..Summary::default() };
        if !function.blocks.is_empty() {
            summary.can_inline =
                !ir.has(id, Flags::ENTRY) && (must_inline || (!is_refused && mode != Inlining::Required));
            let mut cfg = prune(ir, function);
            cfg = free_continues(ir, function, cfg);
            if summary.can_inline {
                cfg = merge_returns(ir, function, cfg);
            }
            summary.survey(ir, function, &cfg, &positions);
        }
        summaries.push(summary);
    }
    let order = callees_first(&mut summaries);
    let budget = (GROWTH * summaries.iter().map(|summary| summary.shape.size).sum::<usize>()).clamp(budget, CEILING);
    let has_one_use = summaries.iter().map(|summary| summary.callers == 1 && !summary.is_exported).collect();
    let mut plan = Plan { positions, inlined: ir.map(), remaining: Vec::new(), has_one_use, spare_growth: 0 };
    let mut size = 0;
    for largest in SIZE_LIMITS {
        size = plan.choose(&summaries, &order, mode, Limit { largest, spares_required: true });
        if size <= budget {
            break;
        }
    }
    if size > CEILING {
        // No valid module is small enough. This leaves the calls for the legalizer to report.
        size = plan.choose(&summaries, &order, mode, Limit { largest: 0, spares_required: false });
    }
    plan.spare_growth = budget.saturating_sub(size);
    plan
}

impl Summary {
    fn survey(&mut self, ir: &Ir, function: &Function, cfg: &Cfg, positions: &IdMap) {
        let mut nestings: Vec<Nesting> = Vec::with_capacity(cfg.len());
        for (at, block) in function.blocks.iter().enumerate() {
            let nesting = cfg[at].parent.map_or(Nesting::default(), |parent| {
                let is_past_body = cfg[parent].continue_target.is_some_and(|target| at >= target);
                Nesting { depth: nestings[parent].depth + 1, in_continue: nestings[parent].in_continue || is_past_body }
            });
            nestings.push(nesting);
            let end = ir[terminator(block)].op;
            let carries_on = !cfg.successors(at).is_empty() || matches!(end, Op::Return | Op::ReturnValue);
            self.shape.size += block.insts.len();
            self.shape.depth = self.shape.depth.max(nesting.depth);
            self.shape.aborts |= cfg[at].reachable && !carries_on;
            self.shape.breaks |= cfg[at].is_loop() || end == Op::Switch;
            for &inst in block.insts.iter().filter(|&&inst| ir.debug_op(inst).is_none()) {
                let is_call = ir[inst].op == Op::FunctionCall && !cfg[at].is_loop();
                let callees = ir.ids(inst).filter_map(|id| positions.get(id));
                self.sites.extend(callees.map(|callee| Site { inst, callee, nesting, is_call }));
            }
        }
    }
}

/// The functions that the exported ones lead to, each after those that it names. Counts their callers.
fn callees_first(summaries: &mut [Summary]) -> Vec<usize> {
    let exported = (0..summaries.len()).filter(|&at| summaries[at].is_exported);
    let order = postorder(summaries.len(), exported, |at, next| {
        next.extend(summaries[at].sites.iter().map(|site| site.callee))
    });
    for &caller in &order {
        for site in 0..summaries[caller].sites.len() {
            summaries[summaries[caller].sites[site].callee].callers += 1;
        }
    }
    order
}

impl Plan {
    /// Chooses the calls to inline. Returns the size that the module would have.
    fn choose(&mut self, summaries: &[Summary], order: &[usize], mode: Inlining, limit: Limit) -> usize {
        self.inlined.clear();
        let mut shapes: Vec<Option<Shape>> = vec![None; summaries.len()];
        let mut remains: Vec<bool> = summaries.iter().map(|summary| summary.is_exported).collect();
        for &at in order {
            let mut shape = summaries[at].shape;
            for site in &summaries[at].sites {
                let callee = &summaries[site.callee];
                match shapes[site.callee].filter(|inner| callee.can_inline && site.allows(inner)) {
                    Some(inner) if callee.callers == 1 || is_worth_copies(&inner, callee, mode, limit) => {
                        self.inlined.set(site.inst, site.callee);
                        shape.size = shape.size.saturating_add(inner.size);
                        shape.depth = shape.depth.max(site.nesting.depth + inner.depth);
                        shape.aborts |= inner.aborts;
                        shape.breaks |= inner.breaks;
                    }
                    _ => remains[site.callee] = true,
                }
            }
            shapes[at] = Some(shape);
        }
        self.remaining = order.iter().rev().copied().filter(|&at| remains[at]).collect();
        self.remaining.iter().filter_map(|&at| shapes[at]).fold(0, |total, shape| total.saturating_add(shape.size))
    }
}

impl Site {
    fn allows(&self, shape: &Shape) -> bool {
        let suits_continue = !shape.aborts && !shape.breaks;
        self.is_call && self.nesting.depth + shape.depth <= MAX_DEPTH && (!self.nesting.in_continue || suits_continue)
    }
}

fn is_worth_copies(shape: &Shape, callee: &Summary, mode: Inlining, limit: Limit) -> bool {
    let is_small = mode != Inlining::Small || shape.size.saturating_mul(callee.callers - 1) <= SMALL_GROWTH;
    (callee.must_inline && limit.spares_required) || (shape.size <= limit.largest && is_small)
}
