//! The blocks of the function being written.
//!
//! Code after a terminator is emitted like any other, for the variables and capabilities that it names, and dropped.

use glasswing_spirv::{Block, Id, InstId, Op, Operand, Section, StorageClass, operands};

use crate::{Emitter, limits};

#[derive(Default)]
pub(crate) struct Body {
    finished: Vec<Block>,
    /// Its label is `Id::NONE` where nothing can reach it.
    current: Block,
    /// They go at the start of the first block.
    variables: Vec<InstId>,
    /// For each label, whether a reachable block branches to it.
    reached: Vec<bool>,
    /// The results of the dropped instructions of all functions.
    dropped: Vec<Id>,
    /// The selections and loops that the current block is in.
    depth: usize,
    /// The first id that was made in the current block.
    first_id: u32,
    local_count: usize,
}

impl Body {
    /// The label of the current block, if anything can reach it.
    pub fn label(&self) -> Option<Id> {
        Some(self.current.label).filter(|label| label.is_some())
    }

    #[inline]
    pub fn append(&mut self, inst: InstId) {
        self.current.insts.push(inst);
    }

    /// Whether `id` is from before the current block.
    pub fn is_earlier(&self, id: Id) -> bool {
        id.0 < self.first_id
    }

    /// Whether the block `label` is plainly on every way to this point.
    pub fn is_after(&self, label: Id) -> bool {
        label.is_some()
            && (label == self.current.label || self.finished.first().is_some_and(|first| first.label == label))
    }

    pub fn is_reached(&self, label: Id) -> bool {
        self.reached.get(label.index()).is_some_and(|&reached| reached)
    }

    fn reach(&mut self, label: Id) {
        if self.reached.len() <= label.index() {
            self.reached.resize(label.index() + 64, false);
        }
        self.reached[label.index()] = true;
    }
}

impl Emitter<'_> {
    /// Places an instruction at the end of the current block.
    #[inline(always)]
    pub(crate) fn push(&mut self, inst: InstId) {
        if let Some(label) = self.body.label() {
            if self.debug.has_lines {
                self.locate(inst, label);
            }
            // The legalizer reports its errors here.
            self.module[inst].location = self.span.start;
            self.body.append(inst);
        } else if self.module[inst].result.is_some() {
            self.body.dropped.push(self.module[inst].result);
        }
    }

    /// Nothing may come before an `OpPhi`, or between a merge instruction and its branch.
    #[cold]
    fn locate(&mut self, inst: InstId, label: Id) {
        let last = self.body.current.insts.last().map(|&last| self.module[last].op);
        if self.module[inst].op != Op::Phi && !matches!(last, Some(Op::SelectionMerge | Op::LoopMerge)) {
            self.write_location(label);
        }
    }

    /// Starts a function's first block.
    pub(crate) fn begin_body(&mut self) {
        self.body.current.label = self.module.new_id();
    }

    /// The blocks of the function, whose last block has been ended.
    pub(crate) fn finish_body(&mut self) -> Vec<Block> {
        let mut blocks = std::mem::take(&mut self.body.finished);
        if let Some(first) = blocks.first_mut() {
            first.insts.splice(..0, self.body.variables.drain(..));
        }
        blocks
    }

    /// Starts the block `label`, once the one before has been ended. It is dropped unless something branched to it.
    pub(crate) fn begin_block(&mut self, label: Id) {
        if self.body.is_reached(label) {
            self.body.current.label = label;
            self.body.first_id = self.module.bound();
        }
    }

    /// Writes a block that structured control flow names but nothing branches to. It holds only its terminator.
    pub(crate) fn unreached_block(&mut self, label: Id, op: Op, operands: &[Operand]) {
        let insts = vec![self.module.create(op, Id::NONE, Id::NONE, operands)];
        self.body.finished.push(Block { label, insts });
    }

    /// Makes the current block the header of a selection or a loop.
    pub(crate) fn declare_merge(&mut self, op: Op, operands: &[Operand]) {
        self.body.depth += 1;
        self.within(limits::NESTING, self.body.depth);
        self.effect(op, operands);
    }

    /// Starts the merge block of a construct, whose header may itself have been dropped.
    pub(crate) fn begin_merge(&mut self, label: Id, has_header: bool) {
        self.body.depth -= 1;
        if has_header && !self.body.is_reached(label) {
            self.unreached_block(label, Op::Unreachable, &[]);
        }
        self.begin_block(label);
    }

    /// Ends the current block with an instruction that has no successors, such as `OpReturn`.
    pub(crate) fn terminate(&mut self, op: Op, operands: &[Operand]) {
        self.effect(op, operands);
        if self.body.current.label.is_some() {
            // The next block reuses the room that this one has grown, unless that would keep much memory twice.
            let Block { label, insts: room } = &mut self.body.current;
            let insts = if room.len() > 4096 { std::mem::take(room) } else { room.clone() };
            room.clear();
            self.body.finished.push(Block { label: std::mem::take(label), insts });
        }
    }

    /// Ends the current block with a branch, whose operands from `first_target` on hold its successors.
    pub(crate) fn jump(&mut self, op: Op, operands: &[Operand], first_target: usize) {
        if self.body.label().is_some() {
            operands[first_target..].iter().filter_map(|operand| operand.as_id()).for_each(|id| self.body.reach(id));
        }
        self.terminate(op, operands);
    }

    pub(crate) fn branch(&mut self, target: Id) {
        self.jump(Op::Branch, &operands![target], 0);
    }

    pub(crate) fn branch_if(&mut self, condition: Id, then: Id, otherwise: Id) {
        self.jump(Op::BranchConditional, &operands![condition, then, otherwise], 1);
    }

    /// A variable of the current function. `name` may be empty.
    pub(crate) fn local_variable(&mut self, ty: Id, name: &str, initializer: Option<Id>) -> Id {
        let pointer = self.pointer_type(StorageClass::Function, ty);
        let result = self.module.new_id();
        let inst = self.module.create(Op::Variable, pointer, result, &operands![StorageClass::Function]);
        self.module.extend_operands(inst, initializer.map(Operand::Id));
        self.body.variables.push(inst);
        self.body.local_count += 1;
        self.within(limits::LOCALS, self.body.local_count);
        if !name.is_empty() {
            self.name(result, name);
        }
        result
    }

    /// Removes the decorations of the instructions that were dropped.
    pub(crate) fn forget_dropped(&mut self) {
        let mut dropped = std::mem::take(&mut self.body.dropped);
        if dropped.is_empty() {
            return;
        }
        dropped.sort_unstable();
        let mut decorations = std::mem::take(self.module.section_mut(Section::Decorations));
        decorations.retain(|&inst| dropped.binary_search(&self.module.operands(inst)[0].id()).is_err());
        *self.module.section_mut(Section::Decorations) = decorations;
    }
}
