//! The order of the passes.

use glasswing_base::Diagnostics;
use glasswing_spirv::{Function, InstId, Module};

use crate::ir::{self, Cfg, Ir, Scope};
use crate::passes::legalize::{self, Choices, Findings};
use crate::passes::{self, Inlining, Simplified, Tables, UnrollBudget};
use crate::{Goal, Options, Requested};

/// How often the passes go over one function. Most need one to three rounds; each level of unrolling takes one more.
const MAX_ROUNDS: usize = 16;

/// A huge function gets fewer rounds: they stop once they have gone over this many instructions in all.
const MAX_SWEPT: usize = 2_000_000;

/// How often uses are pushed into branches. Each level of a local array of resources takes one more.
const MAX_BRANCHINGS: usize = 4;

/// The instructions to which inlining and unrolling may bring even a small module.
const BUDGET: usize = 24_000;

/// HLSL's engines count on full inlining, which alone shows the inputs, resources and capabilities that they use.
const HLSL_BUDGET: usize = 200_000;

/// How far the passes go for a goal.
#[derive(Clone, Copy)]
struct Limits {
    scope: Scope,
    inlining: Inlining,
    /// The instructions that unrolling one marked loop may add.
    unrolled_loop: usize,
    /// The instructions that if-conversion may make unconditional.
    speculation: usize,
}

impl Limits {
    fn of(goal: Goal) -> Self {
        match goal {
            Goal::Speed => {
                Self { scope: Scope::Everything, inlining: Inlining::Eager, unrolled_loop: 512, speculation: 8 }
            }
            Goal::Size => {
                Self { scope: Scope::Everything, inlining: Inlining::Small, unrolled_loop: 64, speculation: 24 }
            }
            Goal::Legality => {
                Self { scope: Scope::Handles, inlining: Inlining::Required, unrolled_loop: 0, speculation: 0 }
            }
        }
    }
}

/// What the functions of one module share.
struct Shared {
    limits: Limits,
    legalizes: bool,
    findings: Findings,
    tables: Tables,
    unroll_budget: UnrollBudget,
    /// The accesses that were dropped because their buffer was never set.
    unset_accesses: Vec<InstId>,
}

/// With `diagnostics` the module is from HLSL, and is legalized.
pub fn run(module: &mut Module, options: &Options, requested: &Requested, diagnostics: Option<&mut Diagnostics>) {
    if !ir::is_well_formed(module) {
        return;
    }
    let (legalizes, mut limits) = (diagnostics.is_some(), Limits::of(options.goal));
    let (mut ir, functions) = Ir::open(std::mem::replace(module, Module::new(module.version)), limits.scope);
    let mut findings = Findings::default();
    if legalizes {
        findings = legalize::mark_required_inlining(&mut ir, &functions);
        // HLSL's entry point copies every input, and only inlining shows which are used.
        limits.inlining = if limits.inlining == Inlining::Small { Inlining::Eager } else { limits.inlining };
    }
    // Inlining comes first: a variable can be promoted only once no call takes its address.
    let inlined = passes::inline(&mut ir, functions, limits.inlining, if legalizes { HLSL_BUDGET } else { BUDGET });
    let mut functions = inlined.functions;
    passes::private_to_local(&mut ir, &mut functions);
    let unroll_budget = UnrollBudget::new(inlined.spare_growth, limits.unrolled_loop);
    let mut shared =
        Shared { limits, legalizes, findings, tables: Tables::default(), unroll_budget, unset_accesses: Vec::new() };
    for function in functions.iter_mut().filter(|function| !function.blocks.is_empty()) {
        Job::new(&mut ir, function, &mut shared).run();
    }
    if let Some(diagnostics) = diagnostics {
        let mut reporter = legalize::Reporter::new(diagnostics);
        reporter.check(&ir, &functions);
        reporter.warn_of_unset(&ir, &shared.unset_accesses);
        if !options.keep_nested_arrays {
            legalize::flatten_arrays(&mut ir, &mut functions);
        }
        // It looks at each array's first index, so it follows flattening.
        legalize::mark_non_uniform(&mut ir, &functions);
    }
    // Lines use constants too.
    functions.iter_mut().for_each(|function| ir.restore_lines(function));
    passes::remove_dead_globals(&mut ir, &functions, options);
    passes::trim_capabilities(&mut ir, &functions, requested);
    *module = ir.close(functions);
    passes::renumber(module);
}

/// One function on its way through the passes. Debug builds verify it after each.
struct Job<'a> {
    ir: &'a mut Ir,
    function: &'a mut Function,
    shared: &'a mut Shared,
    cfg: Cfg,
    /// Whether any handle or address still has to be traced to its variable.
    has_references: bool,
}

impl<'a> Job<'a> {
    fn new(ir: &'a mut Ir, function: &'a mut Function, shared: &'a mut Shared) -> Self {
        let mut job = Self { cfg: passes::prune(ir, function), ir, function, shared, has_references: false };
        job.verify("inline");
        job
    }

    fn run(&mut self) {
        self.ir.scope = self.shared.limits.scope;
        if self.shared.legalizes {
            let findings = self.shared.findings;
            self.has_references = legalize::has_loose_handles(self.ir, self.function);
            if self.has_references || findings.passes_references {
                self.retype();
            }
            self.edit("ray_queries", |ir, code, _| legalize::alias_ray_queries(ir, code));
            if findings.needs_tracing && self.any_inst(legalize::needs_tracing) {
                self.has_references = true;
                self.ir.scope = Scope::Everything;
            }
        }
        self.settle();
        // Branches are the last resort, since constants and unrolling may decide a choice.
        for _ in 0..MAX_BRANCHINGS {
            if !(self.has_references && legalize::has_loose_handles(self.ir, self.function) && self.branch_on_choices())
            {
                break;
            }
            self.settle();
        }
        if self.has_references && legalize::drop_unset_accesses(self.ir, self.function, &mut self.shared.unset_accesses)
        {
            self.settle();
        }
        self.finish();
    }

    /// Repeats the passes until they find nothing more.
    fn settle(&mut self) {
        let mut swept = 0;
        for number in 0..MAX_ROUNDS {
            swept += self.function.blocks.iter().map(|block| block.insts.len()).sum::<usize>();
            if !self.round(number) || (swept > MAX_SWEPT && !self.is_illegal()) {
                break;
            }
        }
    }

    /// Whether more rounds may be needed for the function to be valid.
    fn is_illegal(&self) -> bool {
        self.has_references
            && (legalize::has_loose_handles(self.ir, self.function) || self.any_inst(legalize::needs_tracing))
    }

    /// Says whether another round may find more.
    fn round(&mut self, number: usize) -> bool {
        self.edit("split_variables", |ir, code, _| passes::split_variables(ir, code));
        let promoted = self.edit("promote", passes::promote);
        let mut again = self.simplify();
        // Not for HLSL, whose entry point copies every input.
        if number == 0 && !self.shared.legalizes {
            passes::note_declarations(self.ir, self.function);
        }
        if self.has_references {
            // A promoted variable may have held the address of another.
            again |= promoted;
            again |= self.edit("aggregates", |ir, code, _| legalize::split_aggregate_choices(ir, code));
            again |=
                self.edit("choices", |ir, code, _| legalize::resolve_choices(ir, code, Choices::WithinOneVariable));
            again |= self.edit("addresses", |ir, code, _| legalize::trace_addresses(ir, code));
        }
        // These two compare pointers by id, so they follow `simplify`.
        again |= self.edit("forward_copies", |ir, code, _| passes::forward_copies(ir, code, None));
        if self.has_references {
            again |= self.retype();
        }
        if self.ir.scope == Scope::Handles {
            return self.reshape("dead_code", passes::remove_dead_code) || again;
        }
        self.edit("dead_stores", |ir, code, _| passes::remove_dead_stores(ir, code));
        again |= self.reshape("dead_code", passes::remove_dead_code);
        // Dead code would count against the budgets of these.
        again |= self.cfg.len() > 1 && self.straighten();
        // It seldom finds anything, so it waits until the others are done.
        again || self.edit("dead_lanes", |ir, code, _| passes::remove_dead_lanes(ir, code))
    }

    /// The passes that remove control flow. Says whether another round may find more.
    fn straighten(&mut self) -> bool {
        let (mut budget, speculation) = (self.shared.unroll_budget, self.shared.limits.speculation);
        let mut again = self.reshape("unroll", |ir, code, cfg| passes::unroll(ir, code, cfg, &mut budget));
        self.shared.unroll_budget = budget;
        again |= self.reshape("if_convert", |ir, code, cfg| passes::if_convert(ir, code, cfg, speculation));
        self.reshape("merge_blocks", passes::merge_blocks);
        // It looks for sides that are one empty block.
        self.reshape("tidy_constructs", passes::tidy_constructs) || again
    }

    /// Gives each resource of a choice its own copy of the uses. Says whether there was any.
    fn branch_on_choices(&mut self) -> bool {
        self.edit("choices", |ir, code, _| legalize::resolve_choices(ir, code, Choices::AmongVariables));
        self.edit("local_arrays", |ir, code, _| legalize::select_from_local_arrays(ir, code));
        self.reshape("branches", |ir, code, _| legalize::push_uses_into_branches(ir, code))
    }

    fn finish(&mut self) {
        // Only now is it known which constant arrays are really indexed at run time.
        let mut leftovers = self.ir.scope == Scope::Everything
            && passes::forward_copies(self.ir, self.function, Some(&mut self.shared.tables));
        if leftovers {
            self.verify("tables");
            self.simplify();
        }
        // No block is split or joined after this.
        leftovers |= self.edit("sampled_images", |ir, code, _| passes::repeat_sampled_images(ir, code));
        if leftovers {
            self.reshape("dead_code", passes::remove_dead_code);
        }
    }

    fn any_inst(&self, test: impl Fn(&Ir, InstId) -> bool) -> bool {
        self.function.blocks.iter().flat_map(|block| &block.insts).any(|&inst| test(self.ir, inst))
    }

    fn verify(&mut self, pass: &str) {
        if cfg!(debug_assertions) {
            ir::verify(self.ir, self.function, pass);
        }
    }

    /// Runs a pass that leaves the edges alone.
    fn edit<T>(&mut self, name: &str, pass: impl FnOnce(&mut Ir, &mut Function, &Cfg) -> T) -> T {
        let outcome = pass(self.ir, self.function, &self.cfg);
        self.verify(name);
        outcome
    }

    /// Runs a pass that says whether it changed any edges.
    fn reshape(&mut self, name: &str, pass: impl FnOnce(&mut Ir, &mut Function, &Cfg) -> bool) -> bool {
        let changed = pass(self.ir, self.function, &self.cfg);
        if changed {
            self.cfg = passes::prune(self.ir, self.function);
        }
        self.verify(name);
        changed
    }

    /// Says whether it added conversions.
    fn retype(&mut self) -> bool {
        self.edit("retype", |ir, code, _| legalize::retype(ir, code))
    }

    /// Says whether another round may find more.
    fn simplify(&mut self) -> bool {
        let mut found = Simplified::default();
        self.reshape("simplify", |ir, function, cfg| {
            found = passes::simplify(ir, function, cfg);
            found.edges
        });
        // A variable may now have constant indices, or no longer have its address taken.
        found.edges || found.late_phis || (found.values && !self.ir.variables(self.function).is_empty())
    }
}
