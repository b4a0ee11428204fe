//! Removes what no effect depends on: values, local variables with their stores, and whole constructs.
//!
//! A live instruction makes the construct around it live, and a live construct every branch that leaves it.

use glasswing_spirv::{Block, DebugInfo, Function, Id, InstId, Op, StorageClass};

use crate::ir::{Cfg, Effect, Flags, IdMap, Ir, Memory, merge_inst, terminator};

struct Marker<'a> {
    ir: &'a Ir,
    cfg: &'a Cfg,
    blocks: &'a [Block],
    /// The block of each instruction that is not known to be live.
    unmarked: IdMap,
    pending: Vec<Live>,
    /// The stores to each local variable, as linked lists.
    last_store: IdMap,
    stores: Vec<Store>,
    /// The function is an entry point that calls no other, so only it can read what it stores in shared memory.
    is_whole_shader: bool,
}

/// A live instruction whose needs are not yet marked.
struct Live {
    inst: InstId,
    block: usize,
}

#[derive(Clone, Copy)]
struct Store {
    inst: InstId,
    /// The place of the one before it to the same variable.
    earlier: Option<usize>,
}

/// Says whether a construct was removed, in which case the function must be pruned.
pub fn remove_dead_code(ir: &mut Ir, function: &mut Function, cfg: &Cfg) -> bool {
    let (unmarked, last_store) = (ir.map(), ir.map());
    let blocks = &function.blocks;
    let is_whole_shader = ir.has(ir[function.def].result, Flags::ENTRY)
        && !blocks.iter().flat_map(|block| &block.insts).any(|&inst| ir[inst].op == Op::FunctionCall);
    let mut marker =
        Marker { ir, cfg, blocks, unmarked, pending: Vec::new(), last_store, stores: Vec::new(), is_whole_shader };
    marker.find_roots();
    while let Some(Live { inst, block }) = marker.pending.pop() {
        marker.mark_needs(inst, block);
    }
    let Marker { unmarked: dead, last_store, .. } = marker;
    let mut changed = false;
    for block in &mut function.blocks {
        let end = terminator(block);
        if let Some(merge) = merge_inst(ir, block).filter(|_| dead.has(end)) {
            ir.end_with_branch(block, ir.arg(merge, 0));
            changed = true;
        }
        block.insts.retain(|&inst| match ir.debug_op(inst) {
            Some(op @ (DebugInfo::DebugValue | DebugInfo::DebugDeclare)) => keep_description(ir, inst, op, &dead),
            _ => inst == end || !dead.has(inst),
        });
    }
    ir.recycle(dead);
    ir.recycle(last_store);
    changed
}

/// A debugger is told that a dead value is unknown, or it would go on showing the one before.
fn keep_description(ir: &mut Ir, inst: InstId, op: DebugInfo, dead: &IdMap) -> bool {
    let subject = ir.described(inst);
    // Vulkan has no structures of resources and no undefined pointers, not even for a value that is unknown.
    let ty = ir.type_of(subject);
    if ir.holds_handle(ty) && (ir.is_aggregate(ty) || (op == DebugInfo::DebugValue && ir.is_logical_pointer(ty))) {
        return false;
    }
    let is_dead = ir.def(subject).is_some_and(|def| dead.has(def));
    if op == DebugInfo::DebugDeclare {
        let is_variable = matches!(ir.op_of(subject), Op::Variable | Op::FunctionParameter);
        return !is_dead && is_variable && !ir.is_global_value(subject);
    }
    if is_dead {
        ir.operands_mut(inst)[3] = ir.undef(ir.type_of(subject)).into();
    }
    true
}

impl Marker<'_> {
    fn find_roots(&mut self) {
        let ir = self.ir;
        let mut in_loop = Vec::with_capacity(self.blocks.len());
        for (at, block) in self.blocks.iter().enumerate() {
            in_loop.push(self.cfg[at].is_loop() || self.cfg[at].parent.is_some_and(|parent| in_loop[parent]));
            for &inst in &block.insts {
                let is_root = match ir[inst].op {
                    Op::SelectionMerge | Op::LoopMerge => continue,
                    _ if !ir.may_change(inst) => ir.effect(inst) != Effect::Debug,
                    // A loop without an exit is not the same as no loop.
                    Op::Branch | Op::BranchConditional | Op::Switch => {
                        self.cfg[at].is_loop() && self.cfg[at].merge.is_some_and(|merge| !self.cfg[merge].reachable)
                    }
                    Op::Unreachable => self.cfg[at].reachable,
                    // The loop may be waiting for another invocation.
                    Op::Load if in_loop[at] && ir.accessed_memory(inst) == Memory::Shared => true,
                    Op::Store => !self.defer_store(inst),
                    _ => ir.effect(inst) == Effect::Writes,
                };
                if is_root { self.pending.push(Live { inst, block: at }) } else { self.unmarked.set(inst, at) }
            }
        }
    }

    /// A store to a variable that only this function reads is live only if the variable is. Says whether this is one.
    fn defer_store(&mut self, store: InstId) -> bool {
        let (ir, root) = (self.ir, self.ir.root(self.ir.arg(store, 0)));
        let Some(variable) = ir.def(root).filter(|&def| ir[def].op == Op::Variable) else { return false };
        let is_local = match (StorageClass(ir.word(variable, 0)), ir.accessed_memory(store)) {
            (StorageClass::Function, Memory::Own) => true,
            // Shared blocks, which are decorated, overlap each other.
            (StorageClass::Workgroup, Memory::Shared) => {
                self.is_whole_shader
                    && !ir.has(root, Flags::DECORATED)
                    && !ir.has(ir.pointee(ir[variable].ty), Flags::DECORATED)
            }
            _ => false,
        };
        if is_local {
            self.unmarked.set(variable, 0);
            self.stores.push(Store { inst: store, earlier: self.last_store.get(root) });
            self.last_store.set(root, self.stores.len() - 1);
        }
        is_local
    }

    #[inline]
    fn mark(&mut self, inst: InstId) {
        if let Some(block) = self.unmarked.remove(inst) {
            self.pending.push(Live { inst, block });
        }
    }

    fn mark_end(&mut self, block: usize) {
        self.mark(terminator(&self.blocks[block]));
    }

    fn mark_entries(&mut self, block: usize) {
        self.cfg.predecessors(block).iter().for_each(|&from| self.mark_end(from));
    }

    fn mark_needs(&mut self, inst: InstId, block: usize) {
        let (ir, node) = (self.ir, self.cfg[block]);
        ir.ids(inst).filter_map(|id: Id| ir.def(id)).for_each(|def| self.mark(def));
        if node.is_loop() {
            self.mark_end(block);
        }
        if let Some(parent) = node.parent {
            self.mark_end(parent);
        }
        match ir[inst].op {
            Op::Phi => self.mark_entries(block),
            Op::Variable => {
                let mut next = self.last_store.get(ir[inst].result);
                while let Some(Store { inst, earlier }) = next.map(|at| self.stores[at]) {
                    self.mark(inst);
                    next = earlier;
                }
            }
            Op::Branch | Op::BranchConditional | Op::Switch => {
                let back = node.is_loop().then_some(block);
                [node.merge, node.continue_target, back].into_iter().flatten().for_each(|exit| self.mark_entries(exit));
            }
            _ => {}
        }
    }
}
