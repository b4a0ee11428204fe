//! The order of the passes.

use glasswing_base::Diagnostics;
use glasswing_spirv::{Function, Module};

use crate::ir::{self, Cfg, Ir};
use crate::passes::{self, Budget, Inlining, Simplified, Tables};
use crate::{Goal, Options};

/// How often the passes go over one function. Most need one to three rounds; each level of unrolling takes one more.
const MAX_ROUNDS: usize = 16;

/// The instructions that unrolling may add to a module.
const UNROLL_BUDGET: usize = 100_000;

/// With `diagnostics` the module is from HLSL, and is legalized.
pub fn run(module: &mut Module, options: &Options, mut diagnostics: Option<&mut Diagnostics>) {
    if !ir::is_well_formed(module) {
        return;
    }
    let (mut ir, functions) = Ir::open(std::mem::replace(module, Module::new(module.version)));
    let legalizes = diagnostics.is_some();
    // What one unrolled loop may add, and what if-conversion may make unconditional, in instructions.
    let (inlining, each, speculation) = match options.goal {
        Goal::Speed => (Inlining::Eager, 8192, 8),
        Goal::Size => (Inlining::Small, 64, 24),
    };
    let (mut tables, mut budget) = (Tables::default(), Budget { module: UNROLL_BUDGET, each });

    // Inlining comes first: a variable can be promoted only once no call takes its address.
    let mut functions = passes::inline(&mut ir, functions, if legalizes { Inlining::Required } else { inlining });
    passes::private_to_local(&mut ir, &mut functions);
    for function in functions.iter_mut().filter(|function| !function.blocks.is_empty()) {
        let mut job = Job::new(&mut ir, function);
        for round in 0..MAX_ROUNDS {
            job.edit("split_variables", |ir, code, _| passes::split_variables(ir, code));
            job.edit("promote", passes::promote);
            let mut again = job.simplify();
            if legalizes {
                again |= job.edit("resolve_resources", |ir, code, _| passes::resolve_resources(ir, code));
            } else if round == 0 {
                // Not for HLSL, whose entry point copies every input.
                passes::note_declarations(job.ir, job.function);
            }
            // These two compare pointers by id, so they follow `simplify`.
            again |= job.edit("forward_copies", |ir, code, _| passes::forward_copies(ir, code, None));
            job.edit("dead_stores", |ir, code, _| passes::remove_dead_stores(ir, code));
            again |= job.reshape("dead_code", passes::remove_dead_code);
            if job.cfg.len() > 1 {
                // Dead code would count against the budgets of these two.
                again |= job.reshape("unroll", |ir, code, cfg| passes::unroll(ir, code, cfg, &mut budget));
                again |= job.reshape("if_convert", |ir, code, cfg| passes::if_convert(ir, code, cfg, speculation));
                job.reshape("merge_blocks", passes::merge_blocks);
                // It looks for sides that are one empty block.
                again |= job.reshape("tidy_constructs", passes::tidy_constructs);
            }
            if !again {
                break;
            }
        }
        // Only now is it known which constant arrays are really indexed at run time.
        let mut leftovers = job.edit("tables", |ir, code, _| passes::forward_copies(ir, code, Some(&mut tables)));
        if leftovers {
            job.simplify();
        }
        // No block is split or joined after this.
        leftovers |= job.edit("sampled_images", |ir, code, _| passes::repeat_sampled_images(ir, code));
        if leftovers {
            job.reshape("dead_code", passes::remove_dead_code);
        }
        if let Some(diagnostics) = &mut diagnostics {
            passes::report_unresolved(&ir, function, diagnostics);
        }
    }
    if legalizes {
        passes::flatten_arrays(&mut ir, &mut functions);
    }
    // Lines use constants too.
    functions.iter_mut().for_each(|function| ir.restore_lines(function));
    passes::remove_dead_globals(&mut ir, &functions, options.keep_bindings);
    *module = ir.close(functions);
    passes::renumber(module);
}

/// One function on its way through the passes. Debug builds verify it after each.
struct Job<'a> {
    ir: &'a mut Ir,
    function: &'a mut Function,
    cfg: Cfg,
}

impl<'a> Job<'a> {
    fn new(ir: &'a mut Ir, function: &'a mut Function) -> Self {
        let mut job = Self { cfg: passes::prune(ir, function), ir, function };
        job.verify("inline");
        job
    }

    fn verify(&mut self, pass: &str) {
        if cfg!(debug_assertions) {
            ir::verify(self.ir, self.function, pass);
        }
    }

    fn has_variables(&self) -> bool {
        !self.ir.variables(self.function).is_empty()
    }

    /// Runs a pass that leaves the edges alone.
    fn edit(&mut self, name: &str, pass: impl FnOnce(&mut Ir, &mut Function, &Cfg) -> bool) -> bool {
        let changed = pass(self.ir, self.function, &self.cfg);
        self.verify(name);
        changed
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

    /// Says whether another round may find more.
    fn simplify(&mut self) -> bool {
        let mut found = Simplified::default();
        self.reshape("simplify", |ir, function, cfg| {
            found = passes::simplify(ir, function, cfg);
            found.edges
        });
        // A variable may now have constant indices, or no longer have its address taken.
        found.edges || found.late_phis || (found.values && self.has_variables())
    }
}
