//! Forwards to a load what an earlier load or store left known.
//!
//! Writes are logged in the order of the sweep. Every path from a block to one that it dominates runs through the
//! blocks between them in that order, or else through a loop header, where everything is forgotten.

use glasswing_spirv::{Id, InstId, Op, StorageClass, operands};

use super::{Outcome, Simplifier};
use crate::ir::{Flags, IdMap, Memory, Scalar, is_chain};

/// How many writes a known value is checked against before it is given up.
const MAX_WRITES: usize = 24;

struct Known {
    value: Id,
    block: usize,
    /// The length of the log when it was last found true.
    time: usize,
}

pub struct Contents {
    /// Each pointer's place in `known`.
    pointers: IdMap,
    known: Vec<Known>,
    writes: Vec<Id>,
}

impl Contents {
    pub fn new(pointers: IdMap) -> Self {
        Self { pointers, known: Vec::new(), writes: Vec::new() }
    }

    pub fn into_map(self) -> IdMap {
        self.pointers
    }

    pub fn forget_all(&mut self) {
        self.pointers.clear();
        self.known.clear();
        self.writes.clear();
    }
}

impl Simplifier<'_> {
    pub(super) fn note_effect(&mut self, inst: InstId) {
        let op = self.ir[inst].op;
        if !op.is_terminator() && !matches!(op, Op::SelectionMerge | Op::LoopMerge) {
            self.contents.forget_all();
        }
    }

    fn remember(&mut self, pointer: Id, value: Id) {
        self.contents.pointers.set(pointer, self.contents.known.len());
        self.contents.known.push(Known { value, block: self.block, time: self.contents.writes.len() });
    }

    fn recall(&mut self, pointer: Id) -> Option<Id> {
        let known = &mut self.contents.known[self.contents.pointers.get(pointer)?];
        let since = &self.contents.writes[known.time..];
        let holds = since.len() <= MAX_WRITES
            && self.cfg.dominates(known.block, self.block)
            && !since.iter().any(|&written| self.ir.may_alias(written, pointer));
        known.time = if holds { self.contents.writes.len() } else { known.time };
        holds.then_some(known.value)
    }

    /// The known value of an instruction that reads memory.
    pub(super) fn read(&mut self, inst: InstId) -> Option<Id> {
        if self.ir[inst].op != Op::Load || !matches!(self.ir.accessed_memory(inst), Memory::Own | Memory::Visible) {
            return None;
        }
        let pointer = self.ir.arg(inst, 0);
        let known = self.recall(pointer).filter(|&value| self.ir.fits(self.ir.type_of(value), self.ir[inst].ty));
        if known.is_none() {
            self.remember(pointer, self.ir[inst].result);
        }
        known
    }

    /// Notes a store, and says whether it is needed.
    pub(super) fn store(&mut self, inst: InstId) -> bool {
        let (pointer, value) = (self.ir.arg(inst, 0), self.ir.arg(inst, 1));
        let memory = self.ir.accessed_memory(inst);
        let is_plain = matches!(memory, Memory::Own | Memory::Visible);
        let ty = self.ir.type_of(value);
        let is_empty = self.ir.op_of(ty) == Op::TypeStruct && self.ir.operands_of(ty).is_empty();
        if is_empty
            || (is_plain && self.ir.is_undef(value))
            || (memory == Memory::Own && self.recall(pointer) == Some(value))
        {
            return false;
        }
        self.contents.writes.push(pointer);
        if is_plain {
            self.remember(pointer, value);
        }
        true
    }

    /// Reads a component of an input from a load of the whole vector, which other components can share.
    pub(super) fn load_read_only(&mut self, inst: InstId) -> Option<Outcome> {
        self.spread_non_uniform(inst);
        let ir = &*self.ir;
        let chain = ir.def(ir.arg(inst, 0)).filter(|&chain| is_chain(ir[chain].op) && ir.operands(chain).len() == 2)?;
        let (variable, index) = (ir.arg(chain, 0), ir.index_value(ir.arg(chain, 1))?);
        let vector = ir.pointee(ir.type_of(variable));
        let applies = ir.storage(ir[chain].ty) == Some(StorageClass::Input)
            && index < ir.vector_len(vector)?
            && ir.scalar(vector).map(Scalar::width) == Some(32);
        if !applies {
            return None;
        }
        let load = self.ir.make(inst, Op::Load, vector, &operands![variable]);
        self.ir.inherit(self.ir[inst].result, self.ir[load].result, Flags::RELAXED);
        let whole = self.visit(load);
        self.change(inst, Op::CompositeExtract, &operands![whole, index])
    }
}
