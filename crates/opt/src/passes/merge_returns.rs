//! Leaves a function one return, in its last block, so that it can be inlined.
//!
//! This runs before SSA promotion: values cross constructs in variables, so new edges need no phis.

use glasswing_spirv::{Block, DebugInfo, Function, Id, InstId, Op, SelectionControl, StorageClass, operands};

use super::prune;
use crate::ir::{Cfg, Ir, merge_inst, terminator};

/// The most `if` statements that are made to nest in one function.
const MAX_NESTED: usize = 32;

pub fn merge_returns(ir: &mut Ir, function: &mut Function, cfg: Cfg) -> Cfg {
    let is_return = |at: &usize| matches!(ir[terminator(&function.blocks[*at])].op, Op::Return | Op::ReturnValue);
    let returns: Vec<usize> = (0..cfg.len()).filter(is_return).collect();
    if returns.iter().all(|&at| cfg[at].parent.is_none()) {
        return cfg;
    }
    let mut holds_return = vec![false; cfg.len()];
    for &at in &returns {
        let mut header = cfg[at].parent;
        while let Some(around) = header.filter(|&around| !holds_return[around]) {
            holds_return[around] = true;
            header = cfg[around].parent;
        }
    }
    let headers: Vec<usize> = (0..cfg.len()).filter(|&at| holds_return[at]).collect();
    let like = terminator(&function.blocks[returns[returns.len() - 1]]);
    let mut merger = Merger { exit: ir.new_id(), ir, function, cfg: &cfg, like, setup: Vec::new() };
    let value = merger.add_exit();
    let can_nest = headers.len() <= MAX_NESTED && headers.iter().all(|&header| merger.is_one_sided(header));
    let method = if can_nest { Method::Nest } else { Method::Wrap };
    let exits = match method {
        Method::Nest => merger.nest(&headers),
        Method::Wrap => merger.wrap(&headers, &returns),
    };
    for at in returns {
        let block = &mut merger.function.blocks[at];
        let end = terminator(block);
        if value.is_some() {
            let store = merger.ir.make(end, Op::Store, Id::NONE, &operands![value, merger.ir.arg(end, 0)]);
            block.insts.insert(block.insts.len() - 1, store);
        }
        merger.ir.end_with_branch(block, exits[at]);
    }
    merger.add_entry(method);
    prune(ir, function)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// What follows an `if` that returns becomes its other side.
    Nest,
    /// Returns break out of a `switch` of one case.
    Wrap,
}

struct Merger<'a> {
    ir: &'a mut Ir,
    function: &'a mut Function,
    cfg: &'a Cfg,
    /// Lends new instructions its source position.
    like: InstId,
    /// The block with the one return.
    exit: Id,
    /// The new variables, and the stores that reset them.
    setup: Vec<InstId>,
}

impl Merger<'_> {
    fn add_variable(&mut self, first: Id) -> Id {
        let ty = self.ir.pointer_type(StorageClass::Function, self.ir.type_of(first));
        let variable = self.ir.append(&mut self.setup, self.like, Op::Variable, ty, &operands![StorageClass::Function]);
        self.ir.append(&mut self.setup, self.like, Op::Store, Id::NONE, &operands![variable, first]);
        variable
    }

    /// Adds the last block. Returns the variable for the result, if the function has one.
    fn add_exit(&mut self) -> Id {
        let mut block = Block::new(self.exit);
        let mut variable = Id::NONE;
        if self.ir[self.like].op == Op::Return {
            self.ir.append(&mut block.insts, self.like, Op::Return, Id::NONE, &[]);
        } else {
            let ty = self.ir[self.function.def].ty;
            let undef = self.ir.undef(ty);
            variable = self.add_variable(undef);
            let value = self.ir.append(&mut block.insts, self.like, Op::Load, ty, &operands![variable]);
            self.ir.append(&mut block.insts, self.like, Op::ReturnValue, Id::NONE, &operands![value]);
        }
        self.function.blocks.push(block);
        variable
    }

    /// Adds a first block for the variables. For [`Method::Wrap`] it opens the `switch` whose merge block is the exit.
    fn add_entry(&mut self, method: Method) {
        let ir = &mut *self.ir;
        let old = &mut self.function.blocks[0];
        let mut entry = Block::new(ir.new_id());
        let belongs_first = |inst: &mut InstId| {
            ir[*inst].op == Op::Variable || ir.debug_op(*inst) == Some(DebugInfo::DebugFunctionDefinition)
        };
        entry.insts.extend(old.insts.extract_if(.., belongs_first).chain(self.setup.drain(..)));
        entry.insts.sort_by_key(|&inst| ir[inst].op != Op::Variable);
        if method == Method::Wrap {
            let (merge, switch) = (operands![self.exit, SelectionControl::None], operands![ir.uint(0), old.label]);
            ir.append(&mut entry.insts, self.like, Op::SelectionMerge, Id::NONE, &merge);
            ir.append(&mut entry.insts, self.like, Op::Switch, Id::NONE, &switch);
        } else {
            ir.append(&mut entry.insts, self.like, Op::Branch, Id::NONE, &operands![old.label]);
        }
        self.function.blocks.insert(0, entry);
    }

    fn is_if(&self, header: usize) -> bool {
        !self.cfg[header].is_loop() && self.ir[terminator(&self.function.blocks[header])].op == Op::BranchConditional
    }

    /// Whether the header is an `if` of which one side at most carries on.
    fn is_one_sided(&self, header: usize) -> bool {
        self.is_if(header) && self.cfg[header].merge.is_some_and(|merge| self.cfg.predecessors(merge).len() <= 1)
    }

    fn set_merge(&mut self, header: usize, label: Id) {
        if let Some(inst) = merge_inst(self.ir, &self.function.blocks[header]) {
            self.ir.operands_mut(inst)[0] = label.into();
        }
    }

    /// Turns `if (c) return a; rest` into `if (c) a else rest`. Returns where each block goes in place of returning.
    fn nest(&mut self, headers: &[usize]) -> Vec<Id> {
        let mut exits = vec![self.exit; self.cfg.len()];
        for at in 0..self.cfg.len() {
            exits[at] = exits[self.cfg[at].dominator];
            if headers.contains(&at) {
                let merge = self.ir.branch_block(self.like, exits[at]);
                exits[at] = merge.label;
                self.set_merge(at, merge.label);
                self.function.blocks.push(merge);
            }
        }
        exits
    }

    /// Turns returns into breaks. After each loop or `switch` on the way, a flag says whether to break again.
    fn wrap(&mut self, headers: &[usize], returns: &[usize]) -> Vec<Id> {
        let (no, yes) = (self.ir.boolean(false), self.ir.boolean(true));
        let flag = self.add_variable(no);
        let mut exits = vec![self.exit; self.cfg.len()];
        for at in 0..self.cfg.len() {
            exits[at] = self.cfg[at].parent.map_or(self.exit, |parent| exits[parent]);
            if headers.binary_search(&at).is_ok() && !self.is_if(at) {
                exits[at] = self.add_check(at, flag, exits[at]);
            }
        }
        for &at in returns.iter().filter(|&&at| exits[at] != self.exit) {
            let block = &mut self.function.blocks[at];
            let store = self.ir.make(terminator(block), Op::Store, Id::NONE, &operands![flag, yes]);
            block.insts.insert(block.insts.len() - 1, store);
        }
        exits
    }

    /// Gives a construct a new merge block, which goes to `outer` if the flag is set.
    fn add_check(&mut self, header: usize, flag: Id, outer: Id) -> Id {
        let merge = self.cfg[header].merge.unwrap_or(header);
        let (old, leave) = (self.function.blocks[merge].label, self.ir.branch_block(self.like, outer));
        let mut label = leave.label;
        if self.cfg[merge].reachable {
            label = self.ir.new_id();
            let (ir, like, mut insts) = (&mut *self.ir, self.like, Vec::new());
            let bool = ir.bool_type();
            let returned = ir.append(&mut insts, like, Op::Load, bool, &operands![flag]);
            ir.append(&mut insts, like, Op::SelectionMerge, Id::NONE, &operands![old, SelectionControl::None]);
            ir.append(&mut insts, like, Op::BranchConditional, Id::NONE, &operands![returned, leave.label, old]);
            self.function.blocks.push(Block { label, insts });
        }
        for &from in self.cfg.predecessors(merge) {
            self.ir.retarget(&self.function.blocks[from], old, label);
        }
        self.set_merge(header, label);
        self.function.blocks.push(leave);
        label
    }
}
