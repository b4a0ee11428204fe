//! A module as the rules see it: its instructions in place, and indexes over them.

mod decorations;
mod entry_points;
mod features;
mod inst;
mod order;
mod query;
mod read;
mod shape;
mod stages;

use std::cell::Cell;
use std::ops::Range;

use glasswing_spirv::{AddressingModel, Capability, Id, MemoryModel, Version};
use rustc_hash::FxHashMap;

pub use self::decorations::{Applied, Decorations};
pub use self::entry_points::EntryPoint;
pub use self::features::{Features, Import};
pub use self::inst::Inst;
pub use self::shape::{Form, Holds, Scalar, Shape};
pub use self::stages::Stages;
use crate::fault::Checked;
use crate::{Code, Fault, Options};

/// A basic block. Block 0 stands for all that is outside functions, and one without a label holds each function's
/// parameters.
#[derive(Clone, Default)]
pub struct Block {
    pub function: u32,
    /// The index of its `OpLabel` among the instructions.
    pub label: u32,
    /// The index of its terminator.
    pub last: u32,
    /// The preorder numbers of the blocks that it dominates. It is empty if nothing reaches the block.
    pub dominated: Range<u32>,
    /// Its part of [`Module::predecessors`].
    pub predecessors: Range<u32>,
}

/// A function. Function 0 stands for all that is outside functions.
#[derive(Clone, Default)]
pub struct Function {
    /// The index of its `OpFunction` among the instructions.
    pub def: u32,
    pub blocks: Range<u32>,
    /// Its part of [`Module::calls`].
    pub calls: Range<u32>,
    /// The stages of the entry points that reach it.
    pub stages: Stages,
}

pub struct Module<'a> {
    pub options: &'a Options,
    pub version: Version,
    pub is_vulkan: bool,
    pub features: Features,
    /// The narrow types whose arithmetic the module has not declared.
    pub storage_only: Holds,
    pub addressing: AddressingModel,
    pub memory_model: MemoryModel,
    pub decorations: Decorations<'a>,
    pub entry_points: Vec<EntryPoint<'a>>,
    /// Each `OpExecutionMode` and `OpExecutionModeId`, sorted by function and then by mode.
    pub modes: Vec<Inst<'a>>,
    pub functions: Vec<Function>,
    pub blocks: Vec<Block>,
    /// The callee of each `OpFunctionCall`.
    pub calls: Vec<Id>,
    /// The distinct blocks that branch to each block.
    pub predecessors: Vec<u32>,
    /// The indexes of the instructions that decorate.
    annotations: Range<usize>,
    imports: FxHashMap<Id, Import>,
    /// The index of each variable outside functions.
    globals: Vec<u32>,
    /// The first is a stand-in for what is undefined.
    insts: Vec<Inst<'a>>,
    /// The index of the instruction that defines each id.
    defs: Vec<u32>,
    budget: Cell<usize>,
}

impl<'a> Module<'a> {
    pub fn insts(&self) -> &[Inst<'a>] {
        &self.insts[1..]
    }

    pub fn annotations(&self) -> &[Inst<'a>] {
        &self.insts[self.annotations.clone()]
    }

    /// The instructions before the first function.
    pub fn declarations(&self) -> &[Inst<'a>] {
        &self.insts[1..self.functions.get(1).map_or(self.insts.len(), |first| first.def as usize)]
    }

    #[inline]
    pub fn inst(&self, index: u32) -> &Inst<'a> {
        &self.insts[index as usize]
    }

    /// The index of the instruction that defines `id`, which is small however sparse the ids are.
    #[inline]
    pub fn index_of(&self, id: Id) -> usize {
        self.defs.get(id.index()).map_or(0, |&index| index as usize)
    }

    /// The instruction that defines `id`, or an `OpNop` without a result.
    #[inline]
    pub fn def(&self, id: Id) -> &Inst<'a> {
        &self.insts[self.index_of(id)]
    }

    /// The instruction that defines operand `index` of `inst`.
    #[inline]
    pub fn operand(&self, inst: &Inst, index: usize) -> &Inst<'a> {
        self.def(inst.id(index))
    }

    pub fn global_variables(&self) -> impl Iterator<Item = &Inst<'a>> {
        self.globals.iter().map(|&index| self.inst(index))
    }

    #[inline]
    pub fn block_of(&self, inst: &Inst) -> &Block {
        &self.blocks[inst.block as usize]
    }

    #[inline]
    pub fn function_of(&self, inst: &Inst) -> &Function {
        &self.functions[self.block_of(inst).function as usize]
    }

    /// The number of the function that `id` names, or 0.
    pub fn function_named(&self, id: Id) -> usize {
        let def = self.def(id);
        if def.op == glasswing_spirv::Op::Function { self.block_of(def).function as usize } else { 0 }
    }

    pub fn callees(&self, function: usize) -> impl Iterator<Item = usize> {
        let calls = &self.functions[function].calls;
        self.calls[calls.start as usize..calls.end as usize].iter().map(|&callee| self.function_named(callee))
    }

    /// The set that an `OpExtInst` takes its instruction from.
    #[inline]
    pub fn import_of(&self, inst: &Inst) -> Option<Import> {
        self.imports.get(&inst.id(0)).copied()
    }

    #[inline]
    pub fn has(&self, capability: Capability) -> bool {
        self.features.has(capability)
    }

    /// Accounts for work that a small module can ask for without end, such as walking shared types.
    pub fn spend(&self, steps: usize) -> Checked {
        let left = self.budget.get().checked_sub(steps);
        self.budget.set(left.unwrap_or(0));
        let message = "the module's types and entry points are too entangled to check in reasonable time";
        left.map(drop).ok_or_else(|| Fault::new(Code::LIMIT, format_args!("{message}")))
    }
}

/// Holds a count to one of SPIR-V's limits.
pub fn within_limit(count: usize, limit: u32, what: &str) -> Checked {
    const CODE: Code = Code::LIMIT;
    ensure!(count <= limit as usize, "{what} is {count}, but the limit is {limit}");
    Ok(())
}
