//! Statements: sequences, loops, switches and jumps.

use glasswing_spirv::{self as spirv, Capability, Id, Op, operands};
use glasswing_tree::{BranchKind, Loop, LoopControl, NodeId, NodeKind, SelectControl};

use crate::builder::Operands;
use crate::decorations::is_relaxed;
use crate::functions::Returned;
use crate::{Emitter, limits};

/// Where `break` and `continue` go.
#[derive(Clone, Copy, Default)]
pub(crate) struct Exits {
    merge: Id,
    next: Id,
}

impl Emitter<'_> {
    pub(crate) fn statement(&mut self, id: NodeId) {
        let unit = self.unit;
        let outer = self.enter(id);
        match unit[id].kind {
            NodeKind::Sequence { statements, is_scope } => {
                let scope = is_scope.then(|| self.enter_scope(self.span));
                unit.list(statements).iter().for_each(|&it| self.statement(it));
                scope.inspect(|&scope| self.leave_scope(scope));
            }
            NodeKind::Declaration { variable, initializer } => {
                if self.has_debug_info() {
                    self.variable(variable);
                }
                initializer.inspect(|&it| self.statement(it));
            }
            NodeKind::Loop(id) => self.loop_statement(&unit.loops[id]),
            NodeKind::Switch { selector, body, control } => self.switch(selector, body, control),
            NodeKind::Branch { kind, value } => self.jump_statement(kind, value),
            NodeKind::Binary { op, left, right } if op == glasswing_tree::Op::Assign => {
                _ = self.assignment(id, op, left, right)
            }
            _ => _ = self.access(id),
        }
        self.span = outer;
    }

    fn loop_statement(&mut self, node: &Loop) {
        let [header, body, merge, next] = [(); 4].map(|()| self.module.new_id());
        let is_reached = self.body.label().is_some();
        self.branch(header);
        self.begin_block(header);
        let mut operands = self.loop_control(node.control);
        operands.insert_from_slice(0, &operands![merge, next]);
        self.declare_merge(Op::LoopMerge, &operands);
        match node.condition.filter(|_| node.tests_first) {
            Some(condition) => {
                let test = self.module.new_id();
                self.branch(test);
                self.begin_block(test);
                let condition = self.value(condition);
                self.branch_if(condition, body, merge);
            }
            None => self.branch(body),
        }
        self.begin_block(body);
        let outer = std::mem::replace(&mut self.exits, Exits { merge, next });
        node.body.inspect(|&body| self.statement(body));
        self.exits = outer;
        self.branch(next);
        if is_reached && !self.body.is_reached(next) {
            self.unreached_block(next, Op::Branch, &operands![header]);
        }
        self.begin_block(next);
        node.step.inspect(|&step| self.statement(step));
        match node.condition.filter(|_| !node.tests_first) {
            Some(condition) => {
                let condition = self.value(condition);
                self.branch_if(condition, header, merge);
            }
            None => self.branch(header),
        }
        self.begin_merge(merge, is_reached);
    }

    /// The mask of an `OpLoopMerge`, and its parameters. Hints that the SPIR-V version lacks are left out.
    fn loop_control(&self, control: LoopControl) -> Operands {
        use spirv::LoopControl as Mask;
        let (mut mask, mut operands) = (Mask::None, Operands::new());
        let flags = [
            (control.unroll && !control.dont_unroll, Mask::Unroll),
            (control.dont_unroll, Mask::DontUnroll),
            (control.dependency_infinite && self.at_least(1), Mask::DependencyInfinite),
        ];
        flags.into_iter().filter(|row| row.0).for_each(|row| mask |= row.1);
        let numbers = [
            (control.dependency_length, Mask::DependencyLength, 1),
            (control.min_iterations, Mask::MinIterations, 4),
            (control.max_iterations, Mask::MaxIterations, 4),
            (control.iteration_multiple, Mask::IterationMultiple, 4),
            (control.peel_count, Mask::PeelCount, 4),
            (control.partial_count, Mask::PartialCount, 4),
            (control.multiple_wait_queues, Mask::MultipleWaitQueuesQCOM, 0),
        ];
        for (value, bit, since) in numbers {
            if let Some(value) = value.filter(|_| self.at_least(since)) {
                mask |= bit;
                operands.push(value.into());
            }
        }

        operands.insert(0, mask.into());
        operands
    }

    fn switch(&mut self, selector: NodeId, body: NodeId, control: SelectControl) {
        let unit = self.unit;
        let is_wide = unit[selector].ty.component().is_some_and(|scalar| scalar.bits() == 64);
        let (selector, merge) = (self.value(selector), self.module.new_id());
        let mut operands = Operands::from_slice(&operands![selector, merge]);
        // Labels that follow each other share a block, which holds the statements up to the next label.
        let statements = unit.children(body);
        let mut starts = Vec::with_capacity(statements.len());
        let mut open = None;
        for &statement in &statements {
            let NodeKind::Branch { kind: BranchKind::Case | BranchKind::Default, value } = unit[statement].kind else {
                starts.push((open.take(), Some(statement)));
                continue;
            };
            let label = *open.get_or_insert_with(|| self.module.new_id());
            match value.and_then(|value| unit.constant_int(value)) {
                Some(value) if is_wide => operands.extend(operands![value as u32, (value >> 32) as u32, label]),
                Some(value) => operands.extend(operands![value as u32, label]),
                None => operands[1] = label.into(),
            }
        }
        starts.push((open, None));
        self.within(limits::CASES, (operands.len() - 2) / (2 + usize::from(is_wide)));
        let is_reached = self.body.label().is_some();
        self.selection_merge(merge, control);
        self.jump(Op::Switch, &operands, 1);
        let outer = std::mem::replace(&mut self.exits.merge, merge);
        for (label, statement) in starts {
            if let Some(label) = label {
                self.branch(label);
                self.begin_block(label);
            }
            statement.inspect(|&statement| self.statement(statement));
        }
        self.exits.merge = outer;
        self.branch(merge);
        self.begin_merge(merge, is_reached);
    }

    fn jump_statement(&mut self, kind: BranchKind, value: Option<NodeId>) {
        let op = match kind {
            BranchKind::Break => return self.branch(self.exits.merge),
            BranchKind::Continue => return self.branch(self.exits.next),
            BranchKind::Case | BranchKind::Default => return,
            BranchKind::Return => return self.return_statement(value),
            BranchKind::Discard if !self.at_least(6) => Op::Kill,
            BranchKind::Discard if self.options.discard_is_terminate && !self.unit.dialect.is_hlsl() => {
                Op::TerminateInvocation
            }
            BranchKind::Discard | BranchKind::Demote => {
                // glslang names the extension for GLSL's `demote` even where SPIR-V has the instruction.
                if kind == BranchKind::Demote && !(self.at_least(6) && self.unit.dialect.is_hlsl()) {
                    self.extension("SPV_EXT_demote_to_helper_invocation");
                }
                self.capability(Capability::DemoteToHelperInvocation);
                self.effect(Op::DemoteToHelperInvocation, &[]);
                return;
            }
            BranchKind::TerminateInvocation => {
                self.extension("SPV_KHR_terminate_invocation");
                Op::TerminateInvocation
            }
            BranchKind::TerminateRay => Op::TerminateRayKHR,
            BranchKind::IgnoreIntersection => Op::IgnoreIntersectionKHR,
        };
        self.terminate(op, &[]);
    }

    fn return_statement(&mut self, node: Option<NodeId>) {
        let Some(node) = node.filter(|&node| self.unit[node].ty != glasswing_tree::Type::VOID) else {
            node.inspect(|&node| self.statement(node));
            return self.terminate(Op::Return, &[]);
        };
        let Returned { ty, precision } = self.returned;
        let mut value = self.value(node);
        if self.type_of(value) != ty || is_relaxed(precision) != is_relaxed(self.unit[node].qualifiers.precision) {
            value = self.copy_of(value, ty, "", precision);
        }
        self.terminate(Op::ReturnValue, &operands![value]);
    }
}
