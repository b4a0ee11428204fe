//! A module while it is being optimized, and what the passes ask of it.
//!
//! There are no use lists. A pass records that one id replaces another, and one sweep rewrites the operands.

mod builder;
mod cfg;
mod constants;
mod debug;
mod descriptors;
mod effects;
mod flags;
mod handles;
mod id_map;
mod images;
mod names;
mod pointers;
mod types;
mod verify;
mod walk;

use std::ops::{Deref, DerefMut};

use glasswing_spirv::{Block, Function, Id, InstId, Kind, Module, Op, Operand, Section, operands};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use builder::Builder;
pub use cfg::{Cfg, merge_inst, targets, terminator};
pub use constants::Lanes;
pub use effects::Effect;
pub use flags::{Flags, FloatRules};
pub use handles::Scope;
pub use id_map::IdMap;
pub use images::{has_implicit_level, is_gather, mask_position};
pub use pointers::{Memory, is_chain};
pub use types::Scalar;
pub use verify::{is_well_formed, verify};
pub use walk::postorder;

use debug::Place;
use names::Names;

pub type Operands = SmallVec<[Operand; 8]>;

pub struct Ir {
    module: Module,
    /// The id that stands for each id, or [`Id::NONE`].
    replacements: Vec<Id>,
    /// Whether some operands may still name replaced ids.
    stale: bool,
    /// The position of each label in its function, as of the last [`Cfg`].
    positions: IdMap,
    flags: Vec<Flags>,
    /// The decorations that [`Flags`] does not model, for ids that have [`Flags::DECORATED`].
    decorations: FxHashMap<Id, SmallVec<[InstId; 2]>>,
    /// By instruction. Empty in a module without lines.
    places: Vec<Place>,
    names: Names,
    spare_maps: Vec<IdMap>,
    glsl_set: Id,
    debug_set: Id,
    pub float_rules: FloatRules,
    pub scope: Scope,
    /// Whether anything was decorated `NonUniform`.
    pub has_non_uniform: bool,
}

impl Deref for Ir {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        &self.module
    }
}

impl DerefMut for Ir {
    #[inline]
    fn deref_mut(&mut self) -> &mut Module {
        &mut self.module
    }
}

impl Ir {
    /// Takes the functions out of the module, and moves its lines and simple decorations into side tables.
    pub fn open(mut module: Module, scope: Scope) -> (Self, Vec<Function>) {
        let mut functions = std::mem::take(&mut module.functions);
        let import = |kind| {
            let named = |inst: &&InstId| Kind::of_import(&module.text(**inst, 0)) == Some(kind);
            module.section(Section::Imports).iter().find(named).map_or(Id::NONE, |&inst| module[inst].result)
        };
        let mut ir = Self {
            replacements: Vec::new(),
            stale: false,
            positions: IdMap::default(),
            flags: vec![Flags::empty(); module.bound() as usize],
            decorations: FxHashMap::default(),
            places: Vec::new(),
            names: Names::default(),
            spare_maps: Vec::new(),
            glsl_set: import(Kind::Glsl),
            debug_set: import(Kind::DebugInfo),
            float_rules: FloatRules::Free,
            scope,
            has_non_uniform: false,
            module,
        };
        ir.lift_decorations();
        ir.adopt_globals();
        if scope == Scope::Handles {
            ir.index_names();
        }
        functions.iter_mut().for_each(|function| ir.lift_lines(function));
        (ir, functions)
    }

    /// Gives the module back, once [`restore_lines`](Self::restore_lines) has seen each function.
    pub fn close(mut self, functions: Vec<Function>) -> Module {
        self.module.functions = functions;
        self.restore_decorations();
        self.module
    }

    /// Operand `at` of `inst` as an id, or [`Id::NONE`].
    #[inline]
    pub fn arg(&self, inst: InstId, at: usize) -> Id {
        self.operands(inst).get(at).map_or(Id::NONE, |operand| operand.id())
    }

    /// Operand `at` of the instruction that defines `id`, as an id.
    #[inline]
    pub fn arg_of(&self, id: Id, at: usize) -> Id {
        self.def(id).map_or(Id::NONE, |inst| self.arg(inst, at))
    }

    /// Operand `at` of `inst` as a word, or zero.
    #[inline]
    pub fn word(&self, inst: InstId, at: usize) -> u32 {
        self.operands(inst).get(at).map_or(0, |operand| operand.word())
    }

    /// The operands of `inst` from `at` on.
    #[inline]
    pub fn args_from(&self, inst: InstId, at: usize) -> &[Operand] {
        self.operands(inst).get(at..).unwrap_or_default()
    }

    /// The ids among the operands of `inst`.
    #[inline]
    pub fn ids(&self, inst: InstId) -> impl DoubleEndedIterator<Item = Id> {
        self.operands(inst).iter().filter_map(|operand| operand.as_id())
    }

    /// Makes an instruction at the source position of `like`. It has a result if it has a type.
    pub fn make(&mut self, like: InstId, op: Op, ty: Id, operands: &[Operand]) -> InstId {
        let result = if ty.is_some() { self.new_id() } else { Id::NONE };
        let inst = self.create(op, ty, result, operands);
        self.copy_position(like, inst);
        inst
    }

    /// As [`make`](Self::make), but appends the instruction to `insts` and returns its result.
    pub fn append(&mut self, insts: &mut Vec<InstId>, like: InstId, op: Op, ty: Id, operands: &[Operand]) -> Id {
        let inst = self.make(like, op, ty, operands);
        insts.push(inst);
        self[inst].result
    }

    /// Turns `inst` into another instruction with the same result.
    pub fn morph(&mut self, inst: InstId, op: Op, operands: &[Operand]) {
        self[inst].op = op;
        self.set_operands(inst, operands);
    }

    /// Ends a block with a plain branch, in place of its terminator and any merge instruction.
    pub fn end_with_branch(&mut self, block: &mut Block, target: Id) {
        if merge_inst(self, block).is_some() {
            block.insts.remove(block.insts.len() - 2);
        }
        self.morph(terminator(block), Op::Branch, &operands![target]);
    }

    /// Makes a block branch to `new` wherever it branched to `old`.
    pub fn retarget(&mut self, block: &Block, old: Id, new: Id) {
        let operands = self.operands_mut(terminator(block));
        operands.iter_mut().filter(|operand| **operand == Operand::Id(old)).for_each(|operand| *operand = new.into());
    }

    /// A new block that holds nothing but a branch.
    pub fn branch_block(&mut self, like: InstId, target: Id) -> Block {
        Block { label: self.new_id(), insts: vec![self.make(like, Op::Branch, Id::NONE, &operands![target])] }
    }

    /// Gives each label and result in `blocks` a new id in `renamed`, ready for [`copy`](Self::copy).
    pub fn rename_all(&mut self, blocks: &[Block], renamed: &mut IdMap) {
        for block in blocks {
            renamed.set(block.label, self.new_id().index());
            for &inst in &block.insts {
                if self[inst].result.is_some() {
                    renamed.set(self[inst].result, self.new_id().index());
                }
            }
        }
    }

    /// Copies an instruction with its decorations and position, and renames its result and operands.
    pub fn copy(&mut self, inst: InstId, renamed: &IdMap) -> InstId {
        let (old, new) = (self[inst].result, renamed.rename(self[inst].result));
        let copy = self.create_copy(inst, new);
        self.rename_operands(copy, renamed);
        self.copy_position(inst, copy);
        self.copy_decorations(old, new);
        if self[inst].op == Op::Variable {
            self.copy_name(old, new);
        }
        copy
    }

    #[inline]
    pub fn rename_operands(&mut self, inst: InstId, renamed: &IdMap) {
        for operand in self.operands_mut(inst) {
            if let Operand::Id(id) = operand {
                *id = renamed.rename(*id);
            }
        }
    }

    /// Makes every use of `old` a use of `new`, as of the next [`refresh`](Self::refresh).
    #[inline]
    pub fn replace(&mut self, old: Id, new: Id) {
        let new = self.resolve(new);
        if old == new || new.is_none() {
            return;
        }
        if self.replacements.len() <= old.index() {
            self.replacements.resize(self.module.bound() as usize, Id::NONE);
        }
        self.replacements[old.index()] = new;
        self.stale = true;
        // The mark must reach the access, and it does no harm on the value's other uses.
        if self.flags(old).contains(Flags::NON_UNIFORM) && !self.is_global_value(new) {
            self.add_flags(new, Flags::NON_UNIFORM);
        }
    }

    /// The id that now stands for `id`.
    #[inline]
    pub fn resolve(&mut self, id: Id) -> Id {
        follow(&mut self.replacements, id)
    }

    /// Applies the replacements to one instruction.
    #[inline]
    pub fn refresh_inst(&mut self, inst: InstId) {
        for operand in self.module.operands_mut(inst) {
            if let Operand::Id(id) = operand
                && self.replacements.get(id.index()).is_some_and(|next| next.is_some())
            {
                *id = follow(&mut self.replacements, *id);
            }
        }
    }

    /// Applies the replacements made since the last call, all of which must concern this function.
    pub fn refresh(&mut self, function: &Function) {
        if std::mem::take(&mut self.stale) {
            function.blocks.iter().flat_map(|block| &block.insts).for_each(|&inst| self.refresh_inst(inst));
        }
    }

    /// As [`refresh`](Self::refresh), after a sweep that refreshed each instruction: only a phi can look ahead.
    pub fn refresh_phis(&mut self, function: &Function) {
        self.stale = false;
        for block in &function.blocks {
            block.insts[..self.phi_count(block)].iter().for_each(|&phi| self.refresh_inst(phi));
        }
    }

    /// The number of phis that a block starts with.
    pub fn phi_count(&self, block: &Block) -> usize {
        block.insts.iter().take_while(|&&inst| self[inst].op == Op::Phi).count()
    }

    /// The function's variables, which open its first block.
    pub fn variables<'f>(&self, function: &'f Function) -> &'f [InstId] {
        let insts = &function.blocks[0].insts;
        let is_variable = |inst: &&InstId| matches!(self[**inst].op, Op::Variable | Op::UntypedVariableKHR);
        &insts[..insts.iter().take_while(is_variable).count()]
    }

    /// An empty map. Handing it back to [`recycle`](Self::recycle) keeps a pass's cost apart from the module's size.
    pub fn map(&mut self) -> IdMap {
        self.spare_maps.pop().unwrap_or_default()
    }

    pub fn recycle(&mut self, mut map: IdMap) {
        map.clear();
        self.spare_maps.push(map);
    }
}

/// The end of the chain of replacements that starts at `id`. The chain is shortened on the way.
#[inline]
fn follow(replacements: &mut [Id], id: Id) -> Id {
    let next = |replacements: &[Id], id: Id| replacements.get(id.index()).copied().filter(|next| next.is_some());
    let mut last = id;
    while let Some(further) = next(replacements, last) {
        last = further;
    }
    let mut at = id;
    while at != last {
        at = std::mem::replace(&mut replacements[at.index()], last);
    }
    last
}
