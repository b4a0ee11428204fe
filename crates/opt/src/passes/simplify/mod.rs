//! One sweep that propagates constants, rewrites, numbers values, forwards loads and folds branches.
//!
//! They share a sweep because each feeds the others. Blocks come in structured order, so an instruction's operands
//! are final before it is seen; only a loop's phis look ahead.

mod composites;
mod fold;
mod loads;
mod numbering;
mod resources;
mod rewrite;
mod rules;
mod vectors;

use glasswing_spirv::{Block, Function, Id, InstId, Op, Operand, operands};

pub use fold::fold;
use loads::Contents;
use numbering::Numbering;
pub use rules::Code;

use crate::ir::{Cfg, Effect, Flags, IdMap, Ir, Operands, Scope, targets, terminator};

/// How often one instruction is rewritten in a row.
const MAX_REWRITES: usize = 8;

#[derive(Default)]
pub struct Simplified {
    /// An edge is gone: the function must be pruned.
    pub edges: bool,
    /// A phi would have gone, had its values from later blocks been known.
    pub late_phis: bool,
    pub values: bool,
}

/// What a rewrite made of an instruction.
enum Outcome {
    /// This value stands for it.
    Value(Id),
    /// It was changed in place.
    Changed,
}

struct Simplifier<'a> {
    ir: &'a mut Ir,
    cfg: &'a Cfg,
    /// The block being swept, and its new instructions.
    block: usize,
    out: Vec<InstId>,
    /// The block of each value so far. A global or a parameter has none.
    homes: IdMap,
    numbering: Numbering,
    contents: Contents,
    /// By block: whether a live edge enters it, and its one successor if its branch was folded.
    live: Vec<bool>,
    folded: Vec<Option<usize>>,
    result: Simplified,
}

pub fn simplify(ir: &mut Ir, function: &mut Function, cfg: &Cfg) -> Simplified {
    let mut simplifier = Simplifier {
        homes: ir.map(),
        contents: Contents::new(ir.map()),
        numbering: Numbering::new(ir.map()),
        ir,
        cfg,
        block: 0,
        out: Vec::new(),
        live: vec![false; cfg.len()],
        folded: vec![None; cfg.len()],
        result: Simplified::default(),
    };
    simplifier.live[0] = true;
    for (at, block) in function.blocks.iter_mut().enumerate() {
        if simplifier.live[at] {
            simplifier.sweep(at, block);
        }
    }
    simplifier.ir.refresh_phis(function);
    for (at, block) in function.blocks.iter().enumerate().filter(|&(at, _)| cfg[at].is_loop()) {
        simplifier.block = at;
        let phis = &block.insts[..simplifier.ir.phi_count(block)];
        simplifier.result.late_phis |= phis.iter().any(|&phi| simplifier.phi(phi).is_some());
    }
    let Simplifier { homes, contents, numbering, result, .. } = simplifier;
    ir.recycle(homes);
    ir.recycle(numbering.into_map());
    ir.recycle(contents.into_map());
    result
}

impl Simplifier<'_> {
    fn sweep(&mut self, at: usize, block: &mut Block) {
        self.block = at;
        if self.cfg[at].is_loop() {
            self.contents.forget_all();
        }
        for &inst in &block.insts {
            self.ir.refresh_inst(inst);
            self.visit(inst);
        }
        std::mem::swap(&mut block.insts, &mut self.out);
        self.out.clear();
        self.fold_branch(block);
        match self.folded[at] {
            Some(only) => self.live[only] = true,
            None => self.cfg.successors(at).iter().for_each(|&next| self.live[next] = true),
        }
    }

    /// Places the instruction, unless a value stands for it. Returns the value.
    fn visit(&mut self, inst: InstId) -> Id {
        let result = self.ir[inst].result;
        let effect = self.ir.effect(inst);
        let known = match effect {
            Effect::Pure | Effect::InBlock if self.ir.scope == Scope::Handles && self.ir.moves_handle(inst) => {
                self.rewrite_all(inst)
            }
            _ if self.ir.scope == Scope::Handles => None,
            _ if self.ir[inst].op == Op::Store => {
                if self.store(inst) {
                    self.out.push(inst);
                }
                return Id::NONE;
            }
            Effect::Writes => {
                self.note_effect(inst);
                None
            }
            _ if self.ir.has(result, Flags::DECORATED) => None,
            Effect::Debug => None,
            Effect::Reads => self.read(inst),
            Effect::Pure | Effect::InBlock => self.rewrite_all(inst).or_else(|| self.number(inst, effect)),
        };
        if let Some(value) = known {
            self.ir.replace(result, value);
            self.result.values = true;
            return value;
        }
        self.homes.set(result, self.block);
        self.out.push(inst);
        result
    }

    /// Adds an instruction before the one being visited, and returns its simplified value.
    fn emit(&mut self, like: InstId, op: Op, ty: Id, operands: &[Operand]) -> Id {
        let inst = self.ir.make(like, op, ty, operands);
        self.visit(inst)
    }

    fn change(&mut self, inst: InstId, op: Op, operands: &[Operand]) -> Option<Outcome> {
        if self.ir[inst].op == op && self.ir.operands(inst) == operands {
            return None;
        }
        self.ir.morph(inst, op, operands);
        Some(Outcome::Changed)
    }

    fn rewrite_all(&mut self, inst: InstId) -> Option<Id> {
        for _ in 0..MAX_REWRITES {
            match self.rewrite(inst)? {
                Outcome::Value(value) => return Some(value),
                Outcome::Changed => self.result.values = true,
            }
        }
        None
    }

    fn rewrite(&mut self, inst: InstId) -> Option<Outcome> {
        match self.ir[inst].op {
            Op::Phi => self.phi(inst).map(Outcome::Value),
            Op::Undef => Some(Outcome::Value(self.ir.undef(self.ir[inst].ty))),
            Op::CopyObject => Some(Outcome::Value(self.ir.arg(inst, 0))),
            Op::CompositeExtract => self.extract(inst),
            Op::CompositeConstruct | Op::CompositeInsert | Op::VectorShuffle => self.build(inst),
            Op::VectorExtractDynamic | Op::VectorInsertDynamic => self.fix_index(inst),
            Op::CopyLogical => self.copy_logical(inst),
            Op::AccessChain | Op::InBoundsAccessChain => self.chain(inst),
            Op::Load => self.load_read_only(inst),
            _ => self.image(inst).or_else(|| self.arithmetic(inst)),
        }
    }

    fn is_available(&self, value: Id) -> bool {
        self.homes.get(value).is_none_or(|home| self.cfg.dominates(home, self.block))
    }

    /// An earlier value that equals this instruction's. Failing that, it is the one for later instructions.
    fn number(&mut self, inst: InstId, effect: Effect) -> Option<Id> {
        let serves = |earlier: InstId| {
            let home = self.homes.get(self.ir[earlier].result).unwrap_or(0);
            home == self.block || (effect == Effect::Pure && self.cfg.dominates(home, self.block))
        };
        self.numbering.find_or_add(self.ir, inst, serves).map(|earlier| self.ir[earlier].result)
    }

    /// The one value that a phi can take.
    fn phi(&mut self, inst: InstId) -> Option<Id> {
        let (mut only, mut has_undef, mut is_late) = (None, false, true);
        for pair in self.ir.operands(inst).chunks_exact(2) {
            let (value, from) = (pair[0].id(), self.ir.position(pair[1].id()));
            let is_dead =
                from < self.block && !(self.live[from] && self.folded[from].is_none_or(|to| to == self.block));
            if is_dead || !self.cfg[from].reachable || value == self.ir[inst].result {
                continue;
            }
            if self.ir.is_undef(value) {
                has_undef = true;
            } else if *only.get_or_insert(value) == value {
                is_late &= from >= self.block;
            } else {
                return None;
            }
        }
        let Some(value) = only else { return Some(self.ir.undef(self.ir[inst].ty)) };
        (!has_undef || self.ir.is_global_value(value) || (!is_late && self.is_available(value))).then_some(value)
    }

    fn fold_branch(&mut self, block: &mut Block) {
        let end = terminator(block);
        let op = self.ir[end].op;
        if op == Op::BranchConditional && self.ir.scope == Scope::Everything {
            self.remove_negation(end);
        }
        let Some(label) = self.only_target(end) else { return };
        let (node, target) = (&self.cfg[self.block], self.ir.position(label));
        // A loop needs its back edge; `tidy_constructs` deals with one that is never taken.
        if self.cfg.successors(self.block).iter().any(|&next| next <= self.block && next != target) {
            return;
        }
        if op == Op::Switch && node.merge != Some(target) {
            // It stays for the sake of its breaks.
            let operands = operands![self.ir.uint(0), label];
            self.ir.set_operands(end, &operands);
            self.result.edges |= self.cfg.successors(self.block).len() > 1;
        } else if node.is_loop() {
            self.ir.morph(end, Op::Branch, &operands![label]);
            self.result.edges = true;
        } else {
            self.ir.end_with_branch(block, label);
            self.result.edges = true;
        }
        self.folded[self.block] = Some(target);
    }

    fn remove_negation(&mut self, branch: InstId) {
        let condition = self.ir.arg(branch, 0);
        if self.ir.op_of(condition) == Op::LogicalNot && self.ir.operands(branch).len() == 3 {
            let operands = operands![self.ir.arg_of(condition, 0), self.ir.arg(branch, 2), self.ir.arg(branch, 1)];
            self.ir.set_operands(branch, &operands);
        }
    }

    /// Where a conditional branch or a `switch` always goes.
    fn only_target(&self, end: InstId) -> Option<Id> {
        let ir = &*self.ir;
        let bits = ir.bits(ir.arg(end, 0));
        match (ir[end].op, bits) {
            (Op::BranchConditional, Some(bits)) => Some(ir.arg(end, if bits != 0 { 1 } else { 2 })),
            (Op::Switch, Some(bits)) => {
                let scalar = ir.scalar(ir.type_of(ir.arg(end, 0)))?;
                let words = scalar.width().div_ceil(32) as usize;
                let literal = |case: &[Operand]| {
                    case[..words].iter().rev().fold(0, |all, word| all << 32 | u64::from(word.word()))
                };
                let mut cases = ir.args_from(end, 2).chunks_exact(words + 1);
                Some(
                    cases
                        .find(|case| literal(case) & scalar.mask() == bits)
                        .map_or(ir.arg(end, 1), |case| case[words].id()),
                )
            }
            (Op::BranchConditional | Op::Switch, None) if self.cfg.successors(self.block).len() == 1 => {
                targets(ir, end).next()
            }
            _ => None,
        }
    }

    /// Makes one access chain of two.
    fn chain(&mut self, inst: InstId) -> Option<Outcome> {
        let (base, result) = (self.ir.arg(inst, 0), self.ir[inst].result);
        if self.ir.operands(inst).len() == 1 {
            return Some(Outcome::Value(base));
        }
        self.spread_non_uniform(inst);
        // An index may have turned out negative in code that never runs, and no constant one may be.
        for at in 1..self.ir.operands(inst).len() {
            let index = self.ir.arg(inst, at);
            if self.ir.is_negative(index) {
                self.ir.operands_mut(inst)[at] = self.ir.uint(i32::MAX as u32).into();
            }
        }
        let first = self.ir.def(base).filter(|&first| self.ir[first].op == self.ir[inst].op)?;
        let operands: Operands = self.ir.operands(first).iter().chain(self.ir.args_from(inst, 1)).copied().collect();
        self.ir.inherit(base, result, Flags::NON_UNIFORM);
        self.change(inst, self.ir[inst].op, &operands)
    }
}
