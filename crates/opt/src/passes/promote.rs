//! SSA promotion: a local variable that is only loaded and stored becomes values and phis.
//!
//! Phis go on the iterated dominance frontier of the stores. One walk of the dominator tree then finds each value.

use glasswing_spirv::{DebugInfo, Function, Id, InstId, Op, Operand, operands};
use smallvec::SmallVec;

use crate::ir::{Cfg, Flags, IdMap, Ir, Memory, Operands, is_chain};

/// Phis may take this many operands, and `OPERANDS_PER_INST` more for each instruction. Other variables stay.
const OPERAND_BUDGET: usize = 100_000;
const OPERANDS_PER_INST: usize = 16;

/// An instruction holds 65,535 words, and a phi takes two for each predecessor.
const MAX_SOURCES: usize = 32_000;

struct Variable {
    inst: InstId,
    ty: Id,
    is_promoted: bool,
    /// The blocks that store to it.
    stores: SmallVec<[u32; 4]>,
    /// The block of its first access, once there is one.
    first: Option<usize>,
    /// The first access is a whole store that dominates every other, so no phi above it can matter.
    is_scoped: bool,
    /// Every access is in the block of the first.
    is_in_one_block: bool,
    /// Its value at this point of the walk, or none for undefined.
    value: Id,
    /// The `DebugDeclare` last passed.
    declare: Option<InstId>,
}

struct Phi {
    variable: usize,
    result: Id,
    operands: Operands,
}

struct Assignment {
    variable: usize,
    value_before: Id,
}

/// A block on the way down the dominator tree.
struct Ancestor {
    block: usize,
    /// The length of the trail before it.
    trail_len: usize,
}

/// Where a pointer leads inside its variable.
struct Part {
    /// Its constant indices, and the type that they lead to.
    literals: Operands,
    ty: Id,
    /// A last index that is known only at run time.
    dynamic: Option<Id>,
}

struct Promoter<'a> {
    ir: &'a mut Ir,
    cfg: &'a Cfg,
    variables: Vec<Variable>,
    /// The variable that each pointer points into.
    pointers: IdMap,
    /// By block.
    phis: Vec<Vec<Phi>>,
    /// Each assignment on the way down the tree.
    trail: Vec<Assignment>,
    out: Vec<InstId>,
}

/// Says whether any variable was promoted.
pub fn promote(ir: &mut Ir, function: &mut Function, cfg: &Cfg) -> bool {
    if ir.variables(function).is_empty() {
        return false;
    }
    let pointers = ir.map();
    let mut promoter =
        Promoter { ir, cfg, variables: Vec::new(), pointers, phis: Vec::new(), trail: Vec::new(), out: Vec::new() };
    promoter.survey(function);
    promoter.place_phis(function);
    let changed = promoter.variables.iter().any(|variable| variable.is_promoted);
    if changed {
        promoter.rename(function);
        promoter.insert_phis(function);
        promoter.ir.refresh_phis(function);
    }
    let pointers = promoter.pointers;
    ir.recycle(pointers);
    changed
}

impl Promoter<'_> {
    fn survey(&mut self, function: &Function) {
        let ir = &*self.ir;
        for &inst in ir.variables(function) {
            let (result, value) = (ir[inst].result, ir.arg(inst, 1));
            self.pointers.set(result, self.variables.len());
            self.variables.push(Variable {
                inst,
                ty: ir.pointee(ir[inst].ty),
                is_promoted: ir[inst].op == Op::Variable && ir.memory(result) == Memory::Own && ir.may_change(inst),
                stores: SmallVec::new(),
                first: None,
                is_scoped: true,
                is_in_one_block: true,
                value,
                declare: None,
            });
        }
        for (at, block) in function.blocks.iter().enumerate() {
            for &inst in &block.insts[self.ir.phi_count(block)..] {
                self.survey_inst(inst, at);
            }
        }
        for block in &function.blocks {
            block.insts[..self.ir.phi_count(block)].iter().for_each(|&phi| self.pin_operands(phi, 0));
        }
    }

    /// Keeps in memory the variables whose addresses `inst` takes, from operand `first` on.
    fn pin_operands(&mut self, inst: InstId, first: usize) {
        for variable in self.ir.args_from(inst, first).iter().filter_map(|operand| self.pointers.get(operand.id())) {
            self.variables[variable].is_promoted = false;
        }
    }

    fn survey_inst(&mut self, inst: InstId, block: usize) {
        let (op, pointer) = (self.ir[inst].op, self.ir.arg(inst, 0));
        if !matches!(op, Op::Load | Op::Store) && !is_chain(op) {
            if !self.ir.is_declare(inst) {
                self.pin_operands(inst, 0);
            }
            return;
        }
        if op == Op::Store {
            self.pin_operands(inst, 1);
        }
        let Some(index) = self.pointers.get(pointer) else { return };
        if is_chain(op) {
            self.pointers.set(self.ir[inst].result, index);
            let Variable { is_promoted, ty, .. } = self.variables[index];
            self.variables[index].is_promoted = is_promoted && self.is_traceable(self.ir[inst].result, ty);
            return;
        }
        let variable = &mut self.variables[index];
        let is_whole = pointer == self.ir[variable.inst].result;
        match variable.first {
            None => (variable.first, variable.is_scoped) = (Some(block), op == Op::Store && is_whole),
            Some(first) => {
                variable.is_scoped &= self.cfg.dominates(first, block);
                variable.is_in_one_block &= first == block;
            }
        }
        if op == Op::Store {
            // An aggregate that was too large to split is no better as a value, copied at each store.
            variable.is_promoted &= is_whole || !self.ir.is_aggregate(variable.ty);
            if variable.stores.last() != Some(&(block as u32)) {
                variable.stores.push(block as u32);
            }
        }
    }

    /// Whether each index of the pointer is a constant in range, or picks a vector's component.
    fn is_traceable(&self, pointer: Id, mut ty: Id) -> bool {
        self.ir.path(pointer).iter().all(|&index| {
            let (value, count) = (self.ir.index_value(index), self.ir.part_count(ty));
            let fits = value.zip(count).is_some_and(|(value, count)| value < count);
            let is_component = value.is_none() && self.ir.vector_len(ty).is_some();
            ty = self.ir.part_type(ty, value.unwrap_or(0));
            fits || is_component
        })
    }

    fn place_phis(&mut self, function: &Function) {
        let cfg = self.cfg;
        self.phis.resize_with(cfg.len(), Vec::new);
        let size: usize = function.blocks.iter().map(|block| block.insts.len()).sum();
        let mut budget = OPERAND_BUDGET + OPERANDS_PER_INST * size;
        let frontiers = frontiers(cfg);
        let mut last_placed = vec![usize::MAX; cfg.len()];
        let (mut pending, mut joins) = (Vec::new(), Vec::new());
        for (index, variable) in self.variables.iter_mut().enumerate() {
            if !variable.is_promoted || (variable.is_scoped && variable.is_in_one_block) {
                continue;
            }
            let top = variable.first.filter(|_| variable.is_scoped).unwrap_or(0);
            pending.clear();
            pending.extend(variable.stores.iter().map(|&block| block as usize));
            joins.clear();
            while let Some(block) = pending.pop().filter(|_| variable.is_promoted) {
                for join in frontiers[block].iter().map(|&join| join as usize) {
                    if join != top
                        && cfg.dominates(top, join)
                        && std::mem::replace(&mut last_placed[join], index) != index
                    {
                        let sources = cfg.predecessors(join).len();
                        variable.is_promoted &= sources <= budget.min(MAX_SOURCES);
                        budget = budget.saturating_sub(sources);
                        joins.push(join);
                        pending.push(join);
                    }
                }
            }
            for &join in joins.iter().filter(|_| variable.is_promoted) {
                self.phis[join].push(Phi { variable: index, result: self.ir.new_id(), operands: Operands::new() });
            }
        }
    }

    fn rename(&mut self, function: &mut Function) {
        let mut ancestors: Vec<Ancestor> = Vec::new();
        for at in self.cfg.dominator_order() {
            while let Some(left) = ancestors.pop_if(|ancestor| !self.cfg.dominates(ancestor.block, at)) {
                for Assignment { variable, value_before } in self.trail.drain(left.trail_len..).rev() {
                    self.variables[variable].value = value_before;
                }
            }
            ancestors.push(Ancestor { block: at, trail_len: self.trail.len() });
            let block = &mut function.blocks[at];
            let phi_count = self.ir.phi_count(block);
            self.out.extend(&block.insts[..phi_count]);
            for phi in 0..self.phis[at].len() {
                self.assign(self.phis[at][phi].variable, self.phis[at][phi].result);
            }
            block.insts[phi_count..].iter().for_each(|&inst| self.rename_inst(inst));
            std::mem::swap(&mut block.insts, &mut self.out);
            self.out.clear();
            for &next in self.cfg.successors(at) {
                for phi in 0..self.phis[next].len() {
                    let value = self.value(self.phis[next][phi].variable);
                    self.phis[next][phi].operands.extend(operands![value, block.label]);
                }
            }
        }
    }

    fn value(&mut self, variable: usize) -> Id {
        let Variable { value, ty, .. } = self.variables[variable];
        if value.is_some() { value } else { self.ir.undef(ty) }
    }

    fn assign(&mut self, variable: usize, value: Id) {
        let value_before = std::mem::replace(&mut self.variables[variable].value, value);
        self.trail.push(Assignment { variable, value_before });
        self.describe(variable);
    }

    /// Tells a debugger the variable's present value.
    fn describe(&mut self, variable: usize) {
        let Variable { declare, value, ty, .. } = self.variables[variable];
        if let Some(declare) = declare.filter(|_| value.is_some() && !self.ir.holds_handle(ty)) {
            self.out.push(self.ir.describe(declare, DebugInfo::DebugValue, value, &[]));
        }
    }

    fn rename_inst(&mut self, inst: InstId) {
        let op = self.ir[inst].op;
        let pointer = match op {
            Op::Load | Op::Store | Op::AccessChain | Op::InBoundsAccessChain => self.ir.arg(inst, 0),
            Op::Variable => self.ir[inst].result,
            _ if self.ir.is_declare(inst) => self.ir.described(inst),
            _ => Id::NONE,
        };
        self.ir.refresh_inst(inst);
        let Some(variable) = self.pointers.get(pointer).filter(|&variable| self.variables[variable].is_promoted) else {
            return self.out.push(inst);
        };
        match op {
            Op::Load => {
                let value = self.load(variable, pointer, inst);
                self.ir.replace(self.ir[inst].result, value);
            }
            Op::Store => {
                let value = self.store(variable, pointer, inst);
                self.assign(variable, value);
            }
            Op::ExtInst if !is_chain(self.ir.op_of(pointer)) => {
                self.variables[variable].declare = Some(inst);
                self.describe(variable);
            }
            _ => {}
        }
    }

    fn part(&self, variable: usize, pointer: Id) -> Part {
        let (mut literals, mut ty) = (Operands::new(), self.variables[variable].ty);
        for index in self.ir.path(pointer) {
            let Some(value) = self.ir.index_value(index).filter(|&value| Some(value) < self.ir.part_count(ty)) else {
                return Part { literals, ty, dynamic: Some(index) };
            };
            literals.push(Operand::Literal(value));
            ty = self.ir.part_type(ty, value);
        }
        Part { literals, ty, dynamic: None }
    }

    /// Appends an instruction whose operands are `ids`, then `indices`. With no indices it gives the first id.
    fn apply(&mut self, like: InstId, op: Op, ty: Id, ids: &[Operand], indices: &[Operand]) -> Id {
        if indices.is_empty() {
            return ids[0].id();
        }
        let operands: Operands = ids.iter().chain(indices).copied().collect();
        self.ir.append(&mut self.out, like, op, ty, &operands)
    }

    fn load(&mut self, variable: usize, pointer: Id, load: InstId) -> Id {
        let (whole, Part { literals, ty, dynamic }) = (self.value(variable), self.part(variable, pointer));
        let part = self.apply(load, Op::CompositeExtract, ty, &operands![whole], &literals);
        let Some(index) = dynamic else { return part };
        self.apply(load, Op::VectorExtractDynamic, self.ir[load].ty, &operands![part], &operands![index])
    }

    /// The value of the whole variable after a store.
    fn store(&mut self, variable: usize, pointer: Id, store: InstId) -> Id {
        let mut part = self.ir.arg(store, 1);
        if !is_chain(self.ir.op_of(pointer)) {
            return part;
        }
        let (whole, Part { literals, ty, dynamic }) = (self.value(variable), self.part(variable, pointer));
        if let Some(index) = dynamic {
            let vector = self.apply(store, Op::CompositeExtract, ty, &operands![whole], &literals);
            part = self.apply(store, Op::VectorInsertDynamic, ty, &operands![vector, part], &operands![index]);
        }
        self.apply(store, Op::CompositeInsert, self.variables[variable].ty, &operands![part, whole], &literals)
    }

    fn insert_phis(&mut self, function: &mut Function) {
        for (block, phis) in function.blocks.iter_mut().zip(&self.phis).filter(|(_, phis)| !phis.is_empty()) {
            let insts = phis.iter().map(|phi| {
                let Variable { inst: variable, ty, .. } = self.variables[phi.variable];
                let inst = self.ir.create(Op::Phi, ty, phi.result, &phi.operands);
                self.ir[inst].location = self.ir[variable].location;
                self.ir.inherit(self.ir[variable].result, phi.result, Flags::RELAXED);
                inst
            });
            block.insts.splice(0..0, insts);
        }
    }
}

/// The dominance frontier of each block.
fn frontiers(cfg: &Cfg) -> Vec<SmallVec<[u32; 4]>> {
    let mut frontiers = vec![SmallVec::<[u32; 4]>::new(); cfg.len()];
    for join in (0..cfg.len()).filter(|&join| cfg.predecessors(join).len() > 1) {
        for &from in cfg.predecessors(join).iter().filter(|&&from| cfg[from].reachable) {
            let mut block = from;
            while block != cfg[join].dominator && frontiers[block].last() != Some(&(join as u32)) {
                frontiers[block].push(join as u32);
                block = cfg[block].dominator;
            }
        }
    }
    frontiers
}
