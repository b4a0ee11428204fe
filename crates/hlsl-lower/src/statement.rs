//! Statements.

use glasswing_base::Span;
use glasswing_hlsl_check::{Arm, Block, Hint, LoopKind, Statement, StatementKind};
use glasswing_lang::Stage;
use glasswing_tree::{BranchKind, Loop, LoopControl, NodeId, NodeKind, SelectControl, Type};
use smallvec::SmallVec;

use crate::entry::Effect;
use crate::{Lowerer, hlsl};

fn select_control(hint: Hint) -> SelectControl {
    match hint {
        Hint::None => SelectControl::None,
        Hint::Flatten => SelectControl::Flatten,
        Hint::Keep => SelectControl::DontFlatten,
    }
}

impl Lowerer<'_> {
    /// `None` if it is empty.
    pub fn block(&mut self, block: &Block) -> Option<NodeId> {
        let statements: SmallVec<[NodeId; 8]> =
            block.statements.iter().filter_map(|statement| self.statement(statement)).collect();
        (!statements.is_empty()).then(|| self.scope(&statements, block.open))
    }

    /// A sequence that debug information shows as a lexical scope.
    fn scope(&mut self, statements: &[NodeId], span: Span) -> NodeId {
        let (statements, is_scope) = (self.unit.add_list(statements), self.options.debug_info);
        self.unit.add_statement(NodeKind::Sequence { statements, is_scope }, span)
    }

    fn statement(&mut self, statement: &Statement) -> Option<NodeId> {
        let span = statement.span;
        if !self.is_within_limits(span) {
            return None;
        }
        Some(match &statement.kind {
            StatementKind::Expression(expression) => self.effect(*expression),
            StatementKind::Variables(variables) => self.declare_variables(variables)?,
            StatementKind::Block(block) => self.block(block)?,
            StatementKind::If { arms, otherwise } => self.if_chain(arms, otherwise.as_deref())?,
            StatementKind::Loop(source) => self.loop_statement(source, span),
            StatementKind::Switch { selector, body, hint } => self.switch(*selector, body, select_control(*hint), span),
            StatementKind::Label(value) => {
                let (kind, value) = (
                    if value.is_some() { BranchKind::Case } else { BranchKind::Default },
                    value.map(|value| self.value(value)),
                );
                self.unit.add_statement(NodeKind::Branch { kind, value }, span)
            }
            StatementKind::Return(value) => self.return_statement(*value, span),
            StatementKind::Break => self.branch(BranchKind::Break, span),
            StatementKind::Continue => self.branch(BranchKind::Continue, span),
            StatementKind::Discard => self.discard(span),
        })
    }

    /// An expression whose value nothing uses.
    fn effect(&mut self, expression: hlsl::ExpressionId) -> NodeId {
        let node = self.place(expression);
        self.whole(node)
    }

    /// What `if` and the loops test. A vector of one `bool` stays as it is.
    pub fn condition(&mut self, condition: hlsl::ExpressionId) -> NodeId {
        let node = self.operand(condition);
        if self.ty(node).is_matrix() { self.coerce(node, Type::BOOL) } else { node }
    }

    fn if_chain(&mut self, arms: &[Arm], otherwise: Option<&Statement>) -> Option<NodeId> {
        let arm = |arm: &Arm| (self.condition(arm.condition), arm.body.as_ref().and_then(|body| self.statement(body)));
        let lowered: SmallVec<[_; 2]> = arms.iter().map(arm).collect();
        let mut last = otherwise.and_then(|statement| self.statement(statement));
        for (arm, (condition, then)) in arms.iter().zip(lowered).rev() {
            let kind = NodeKind::Select { condition, then, otherwise: last, control: select_control(arm.hint) };
            last = Some(self.unit.add_statement(kind, arm.span));
        }
        last
    }

    fn loop_statement(&mut self, source: &hlsl::Loop, span: Span) -> NodeId {
        let start = source.start.as_ref().and_then(|start| self.statement(start));
        let control = LoopControl {
            unroll: source.hint == Hint::Flatten,
            dont_unroll: source.hint == Hint::Keep,
            ..LoopControl::default()
        };
        let (condition, step) =
            (source.condition.map(|condition| self.condition(condition)), source.step.map(|step| self.effect(step)));
        let body = source.body.as_ref().and_then(|body| self.statement(body));
        let id =
            self.unit.loops.push(Loop { condition, body, step, tests_first: source.kind != LoopKind::Do, control });
        let node = self.unit.add_statement(NodeKind::Loop(id), span);
        if source.kind != LoopKind::For {
            return node;
        }
        let mut parts = match start.map(|start| (start, self.unit[start].kind)) {
            Some((start, NodeKind::Sequence { .. })) => self.unit.children(start),
            _ => start.into_iter().collect(),
        };
        parts.push(node);
        self.scope(&parts, span)
    }

    fn switch(
        &mut self,
        selector: hlsl::ExpressionId,
        body: &[Statement],
        control: SelectControl,
        span: Span,
    ) -> NodeId {
        let (selector, mut parts, mut run) = (self.value(selector), Vec::new(), Vec::new());
        for statement in body {
            let is_label = matches!(statement.kind, StatementKind::Label(_));
            if is_label && !run.is_empty() {
                parts.push(self.statements(&std::mem::take(&mut run), span));
            }
            if is_label { &mut parts } else { &mut run }.extend(self.statement(statement));
        }
        if parts.is_empty() {
            return selector;
        }
        if run.is_empty() {
            run.push(self.branch(BranchKind::Break, span));
        }
        parts.push(self.statements(&run, span));
        let body = self.statements(&parts, span);
        self.unit.add_statement(NodeKind::Switch { selector, body, control }, span)
    }

    /// One file may hold several stages, so a `discard` is wrong only where the entry point reaches it.
    pub fn discard(&mut self, span: Span) -> NodeId {
        if self.stage() != Stage::Fragment {
            self.if_reached(Effect::Discard(span));
        }
        // A helper keeps the derivatives of its quad defined, as in Direct3D.
        let demotes = self.rules.has_dxc_instructions
            && (self.at_least(6) || self.names_extension("SPV_EXT_demote_to_helper_invocation"));
        self.branch(if demotes { BranchKind::Demote } else { BranchKind::Discard }, span)
    }

    fn return_statement(&mut self, value: Option<hlsl::ExpressionId>, span: Span) -> NodeId {
        let result = self.flow.function.map_or(Type::ERROR, |function| self.unit.functions[function].result);
        let value = value.map(|value| self.value(value));
        if let Some(value) = value.filter(|_| result == Type::VOID) {
            let exit = self.branch(BranchKind::Return, span);
            return self.statements(&[value, exit], span);
        }
        let value = value.map(|value| self.coerce(value, result));
        self.unit.add_statement(NodeKind::Branch { kind: BranchKind::Return, value }, span)
    }
}
