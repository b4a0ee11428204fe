//! Checks of the shape that the passes rely on.

use glasswing_spirv::{Block, Function, Id, InstId, Module, Op, Section};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cfg, Ir, merge_inst, terminator};

/// Whether the optimizer can take the module. `GL_EXT_spirv_intrinsics` can put any opcode anywhere.
pub fn is_well_formed(module: &Module) -> bool {
    let block_is_sound = |block: &Block| {
        block.insts.split_last().is_some_and(|(&last, body)| {
            let body = &body[..body.len() - usize::from(merge_inst(module, block).is_some())];
            let is_misplaced = |op: Op| op.is_terminator() || matches!(op, Op::SelectionMerge | Op::LoopMerge);
            let is_malformed = |inst| lacks_operands(module, inst) || has_stray_result(module, inst);
            module[last].op.is_terminator()
                && !body.iter().any(|&inst| is_misplaced(module[inst].op) || is_malformed(inst))
        })
    };
    module.functions.iter().flat_map(|function| &function.blocks).all(block_is_sound)
}

/// The passes move and drop these as if nothing could use them.
fn has_stray_result(module: &Module, inst: InstId) -> bool {
    matches!(module[inst].op, Op::Nop | Op::Line | Op::NoLine | Op::Store) && module[inst].result.is_some()
}

fn lacks_operands(module: &Module, inst: InstId) -> bool {
    let needed = match module[inst].op {
        Op::Load | Op::Variable | Op::AccessChain | Op::InBoundsAccessChain | Op::FunctionCall => 1,
        Op::Store | Op::ExtInst | Op::Phi | Op::CompositeExtract | Op::VectorExtractDynamic => 2,
        Op::CompositeInsert | Op::VectorInsertDynamic | Op::VectorShuffle | Op::Select => 3,
        _ => 0,
    };
    module.operands(inst).len() < needed
}

/// Panics, naming the pass, unless the function is in SSA form with whole blocks and nested constructs.
pub fn verify(ir: &mut Ir, function: &Function, pass: &str) {
    if let Err(problem) = check(ir, function) {
        panic!("the optimizer broke a function in `{pass}`: {problem}");
    }
}

macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}

#[derive(Clone, Copy, Default)]
struct Definition {
    block: usize,
    /// The index of the first instruction there that may use it.
    usable_from: usize,
}

type Definitions = FxHashMap<Id, Definition>;

fn check(ir: &mut Ir, function: &Function) -> Result<(), String> {
    let labels: FxHashSet<Id> = function.blocks.iter().map(|block| block.label).collect();
    ensure!(labels.len() == function.blocks.len(), "two blocks share a label");
    let mut definitions: Definitions =
        function.params.iter().map(|&param| (ir[param].result, Definition::default())).collect();
    for (at, block) in function.blocks.iter().enumerate() {
        ensure!(block.insts.last().is_some_and(|&last| ir[last].op.is_terminator()), "{:?} has no end", block.label);
        let named = merge_inst(ir, block).into_iter().flat_map(|merge| ir.ids(merge));
        for label in super::targets(ir, terminator(block)).chain(named) {
            ensure!(labels.contains(&label), "{:?} names {label:?}, which is no block", block.label);
        }
        for (index, &inst) in block.insts.iter().enumerate() {
            let result = ir[inst].result;
            ensure!(
                result.is_none()
                    || definitions.insert(result, Definition { block: at, usable_from: index + 1 }).is_none(),
                "{result:?} is made twice"
            );
        }
    }
    let cfg = Cfg::new(ir, function);
    for (at, block) in function.blocks.iter().enumerate() {
        check_structure(ir, function, &cfg, at)?;
        for (index, &inst) in block.insts.iter().enumerate() {
            let uses = Uses { ir, cfg: &cfg, definitions: &definitions, labels: &labels };
            uses.check(inst, at, index).map_err(|problem| format!("{:?} in {:?}: {problem}", ir[inst], block.label))?;
        }
    }
    Ok(())
}

fn check_structure(ir: &Ir, function: &Function, cfg: &Cfg, at: usize) -> Result<(), String> {
    let (block, node) = (&function.blocks[at], &cfg[at]);
    let label = block.label;
    let opening = if at == 0 { ir.variables(function).len() } else { ir.phi_count(block) };
    for &inst in &block.insts[opening..block.insts.len() - 1] {
        let op = ir[inst].op;
        ensure!(!matches!(op, Op::Phi | Op::Variable) && !op.is_terminator(), "{op:?} is in the middle of {label:?}");
    }
    let back_edges = cfg.predecessors(at).iter().filter(|&&from| from >= at).count();
    ensure!(back_edges == usize::from(node.is_loop()), "{label:?} has {back_edges} back edges");
    ensure!(node.reachable || node.has_role(), "nothing leads to {label:?}");
    ensure!(node.merge.is_none_or(|merge| merge > at && cfg[merge].parent == node.parent), "{label:?} is badly nested");
    let splits = cfg.successors(at).iter().filter(|&&to| to > at && !cfg[to].has_role()).count() > 1;
    ensure!(!splits || node.merge.is_some(), "{label:?} branches without a merge block");
    Ok(())
}

struct Uses<'a> {
    ir: &'a Ir,
    cfg: &'a Cfg,
    definitions: &'a Definitions,
    labels: &'a FxHashSet<Id>,
}

impl Uses<'_> {
    fn check(&self, inst: InstId, block: usize, index: usize) -> Result<(), String> {
        let ir = self.ir;
        if ir[inst].op != Op::Phi {
            return ir
                .ids(inst)
                .filter(|id| !self.labels.contains(id))
                .try_for_each(|id| self.reaches(id, block, index));
        }
        let mut sources = Vec::new();
        for pair in ir.operands(inst).chunks(2) {
            let (value, label) = (pair[0].id(), pair[1].id());
            ensure!(self.labels.contains(&label), "{label:?} is no block");
            ensure!(ir.fits(ir.type_of(value), ir[inst].ty), "{value:?} has another type");
            self.reaches(value, ir.position(label), usize::MAX)?;
            sources.push(ir.position(label));
        }
        sources.sort_unstable();
        ensure!(sources == self.cfg.predecessors(block), "its sources are not the block's predecessors");
        Ok(())
    }

    fn reaches(&self, id: Id, block: usize, index: usize) -> Result<(), String> {
        let ir = self.ir;
        match self.definitions.get(&id) {
            Some(home) if home.block == block => ensure!(home.usable_from <= index, "{id:?} comes later"),
            Some(home) => ensure!(self.cfg.dominates(home.block, block), "{id:?} does not dominate its use"),
            None => {
                let is_declared = |inst| ir.section(Section::Globals).contains(&inst);
                let is_global = matches!(ir.op_of(id), Op::Function | Op::ExtInstImport | Op::String)
                    || ir.is_global_value(id)
                    || ir.def(id).is_some_and(|inst| ir.debug_op(inst).is_some() || is_declared(inst));
                ensure!(is_global, "{id:?} is not defined");
            }
        }
        Ok(())
    }
}
