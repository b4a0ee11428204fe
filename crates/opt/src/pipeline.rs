//! The order of the passes.

use glasswing_base::Diagnostics;
use glasswing_spirv::{Function, Module};

use crate::ir::{self, Cfg, Ir};
use crate::passes::{self, Inlining, Simplified, Tables};
use crate::{Goal, Options};

/// How often the passes go over one function. Most need one to three rounds; each level of unrolling takes one more.
const MAX_ROUNDS: usize = 16;

/// The instructions that unrolling may add to a module.
const UNROLL_BUDGET: usize = 100_000;

/// The most instructions that if-conversion makes unconditional, for speed and for size.
const SPECULATION: [usize; 2] = [8, 24];

/// With `diagnostics` the module is from HLSL, and is legalized.
pub fn run(module: &mut Module, options: &Options, mut diagnostics: Option<&mut Diagnostics>) {
    if !ir::is_well_formed(module) {
        return;
    }
    let (mut ir, functions) = Ir::open(std::mem::replace(module, Module::new(module.version)));
    let legalizes = diagnostics.is_some();
    let inlining = match options.goal {
        _ if legalizes => Inlining::Required,
        Goal::Speed => Inlining::Eager,
        Goal::Size => Inlining::Small,
    };
    // Inlining comes first: a variable can be promoted only once no call takes its address.
    let mut functions = passes::inline(&mut ir, functions, inlining);
    passes::private_to_local(&mut ir, &mut functions);
    let (mut tables, mut unroll_budget) = (Tables::default(), UNROLL_BUDGET);
    let speculation = SPECULATION[usize::from(options.goal == Goal::Size)];
    for function in functions.iter_mut().filter(|function| !function.blocks.is_empty()) {
        let mut job = Job::new(&mut ir, function);
        for round in 0..MAX_ROUNDS {
            job.edit("split_variables", |ir, function, _| passes::split_variables(ir, function));
            job.edit("promote", passes::promote);
            let mut again = job.simplify();
            // HLSL's entry point copies every input, so there only a live use counts.
            if round == 0 && !legalizes {
                passes::note_declarations(job.ir, job.function);
            }
            // It sees through loads, so it follows `simplify`, which gives equal loads one id.
            again |= job.edit("forward_copies", |ir, function, _| passes::forward_copies(ir, function, None));
            job.edit("dead_stores", |ir, function, _| passes::remove_dead_stores(ir, function));
            again |= job.reshape("dead_code", passes::remove_dead_code);
            again |=
                legalizes && job.edit("resolve_resources", |ir, function, _| passes::resolve_resources(ir, function));
            if job.cfg.len() > 1 {
                // Dead code would count against the budgets of these two.
                again |=
                    job.reshape("unroll", |ir, function, cfg| passes::unroll(ir, function, cfg, &mut unroll_budget));
                again |=
                    job.reshape("if_convert", |ir, function, cfg| passes::if_convert(ir, function, cfg, speculation));
                job.reshape("merge_blocks", passes::merge_blocks);
                again |= job.reshape("tidy_constructs", passes::tidy_constructs);
            }
            if !again {
                break;
            }
        }
        // Only now is it known which constant arrays are really indexed at run time.
        let mut leftovers =
            job.edit("tables", |ir, function, _| passes::forward_copies(ir, function, Some(&mut tables)));
        if leftovers {
            job.simplify();
        }
        leftovers |= job.edit("sampled_images", |ir, function, _| passes::repeat_sampled_images(ir, function));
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
