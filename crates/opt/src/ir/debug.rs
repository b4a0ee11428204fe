//! Lines and scopes. While code moves, each instruction carries its own; they become instructions again at the end.

use glasswing_spirv::{Block, DebugInfo, Function, Id, InstId, Op, Operand, operands};

use super::{Effect, Ir, Operands};

/// Where an instruction stands in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The `OpLine` in force.
    line: Option<InstId>,
    /// The `DebugLine` in force.
    debug_line: Option<InstId>,
    scope: Id,
    /// The `DebugInlinedAt` of the call that brought the instruction here.
    inlined_at: Id,
}

impl Ir {
    /// The debug instruction that `inst` is, if it is one.
    #[inline]
    pub fn debug_op(&self, inst: InstId) -> Option<DebugInfo> {
        let is_extended = matches!(self[inst].op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
        (is_extended && self.arg(inst, 0) == self.debug_set).then(|| DebugInfo(self.word(inst, 1)))
    }

    #[inline]
    pub fn is_declare(&self, inst: InstId) -> bool {
        self.debug_op(inst) == Some(DebugInfo::DebugDeclare)
    }

    /// The variable of a `DebugDeclare`, or the value of a `DebugValue`.
    pub fn described(&self, inst: InstId) -> Id {
        self.arg(inst, 3)
    }

    /// A `DebugDeclare` or `DebugValue` that says of `subject` what `declare` says, for the part at `indices`.
    pub fn describe(&mut self, declare: InstId, op: DebugInfo, subject: Id, indices: &[Operand]) -> InstId {
        let mut operands = Operands::from_slice(self.operands(declare));
        (operands[1], operands[3]) = (op.into(), subject.into());
        operands.extend_from_slice(indices);
        let void = self[declare].ty;
        self.make(declare, Op::ExtInst, void, &operands)
    }

    /// Makes a debug instruction, without placing it.
    pub fn make_debug(&mut self, op: DebugInfo, arguments: &[Operand]) -> InstId {
        let (void, result, set) = (self.intern_type(Op::TypeVoid, &[]), self.new_id(), self.debug_set);
        let inst = self.create(Op::ExtInst, void, result, &operands![set, op]);
        self.extend_operands(inst, arguments.iter().copied());
        inst
    }

    #[inline]
    fn place(&self, inst: InstId) -> Place {
        self.places.get(inst.index()).copied().unwrap_or_default()
    }

    #[inline]
    fn set_place(&mut self, inst: InstId, place: Place) {
        if place != self.place(inst) {
            if self.places.len() <= inst.index() {
                self.places.resize(self.module.inst_count(), Place::default());
            }
            self.places[inst.index()] = place;
        }
    }

    #[inline]
    pub fn copy_position(&mut self, from: InstId, to: InstId) {
        self[to].location = self[from].location;
        if !self.places.is_empty() {
            self.set_place(to, self.place(from));
        }
    }

    /// Records a call that is about to be inlined. Without debug information this is [`Id::NONE`].
    pub fn note_call_site(&mut self, call: InstId) -> Id {
        let place = self.place(call);
        if place.scope.is_none() {
            return Id::NONE;
        }
        let line = place.debug_line.map(|line| self.arg(line, 3)).unwrap_or_else(|| self.uint(0));
        let arguments = operands![line, place.scope, place.inlined_at];
        let site =
            self.make_debug(DebugInfo::DebugInlinedAt, &arguments[..2 + usize::from(place.inlined_at.is_some())]);
        self.section_mut(glasswing_spirv::Section::Globals).push(site);
        self[site].result
    }

    #[inline]
    pub fn set_call_site(&mut self, inst: InstId, site: Id) {
        if site.is_some() {
            self.set_place(inst, Place { inlined_at: site, ..self.place(inst) });
        }
    }

    pub(super) fn lift_lines(&mut self, function: &mut Function) {
        for block in &mut function.blocks {
            let mut place = Place::default();
            block.insts.retain(|&inst| {
                match (self[inst].op, self.debug_op(inst)) {
                    (Op::Line, _) => place.line = Some(inst),
                    (Op::NoLine, _) => place.line = None,
                    (_, Some(DebugInfo::DebugLine)) => place.debug_line = Some(inst),
                    (_, Some(DebugInfo::DebugNoLine)) => place.debug_line = None,
                    (_, Some(DebugInfo::DebugScope)) => place.scope = self.arg(inst, 2),
                    (_, Some(DebugInfo::DebugNoScope)) => place.scope = Id::NONE,
                    _ => {
                        self.set_place(inst, place);
                        return true;
                    }
                }
                false
            });
        }
    }

    pub fn restore_lines(&mut self, function: &mut Function) {
        if !self.places.is_empty() {
            function.blocks.iter_mut().for_each(|block| self.restore_block_lines(block));
        }
    }

    fn restore_block_lines(&mut self, block: &mut Block) {
        let mut current = Place::default();
        let mut after_merge = false;
        for inst in std::mem::take(&mut block.insts) {
            let op = self[inst].op;
            // Nothing may stand among the phis or the variables, nor between a merge and its branch.
            if !after_merge && !matches!(op, Op::Phi | Op::Variable | Op::UntypedVariableKHR) {
                let mut place = self.place(inst);
                if self.effect(inst) == Effect::Debug {
                    (place.line, place.debug_line) = (current.line, current.debug_line);
                }
                self.move_to(&mut current, place, &mut block.insts);
            }
            after_merge = matches!(op, Op::SelectionMerge | Op::LoopMerge);
            block.insts.push(inst);
        }
    }

    /// Appends what it takes to get from the `current` place to `place`. What `place` lacks carries on.
    fn move_to(&mut self, current: &mut Place, place: Place, insts: &mut Vec<InstId>) {
        if place.scope.is_some() && (place.scope, place.inlined_at) != (current.scope, current.inlined_at) {
            let arguments = operands![place.scope, place.inlined_at];
            insts.push(
                self.make_debug(DebugInfo::DebugScope, &arguments[..1 + usize::from(place.inlined_at.is_some())]),
            );
            (current.scope, current.inlined_at) = (place.scope, place.inlined_at);
        }
        for (current, wanted) in [(&mut current.line, place.line), (&mut current.debug_line, place.debug_line)] {
            if let Some(line) = wanted
                && current.is_none_or(|current| self.operands(current) != self.operands(line))
            {
                let result = if self[line].result.is_some() { self.new_id() } else { Id::NONE };
                insts.push(self.create_copy(line, result));
                *current = wanted;
            }
        }
    }
}
