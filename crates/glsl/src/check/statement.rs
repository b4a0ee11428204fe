//! Statements, and where in a function's control flow the parser is.

use glasswing_base::Span;
use glasswing_lang::Stage;
use glasswing_tree::{BranchKind, FunctionId, Loop, NodeId, NodeKind, Op, Scalar, SelectControl, Type};
use rustc_hash::FxHashMap;

use super::Checker;
use crate::syntax::{Declarator, FullType, Initializer, Scoping};
use crate::{code, features};

#[derive(Default)]
pub struct Flow {
    /// The function whose body is being read.
    pub function: Option<FunctionId>,
    pub returns_value: bool,
    pub has_returned: bool,
    /// For each function, the last that was seen to call it.
    pub last_caller: Vec<Option<FunctionId>>,
    /// Something in the unit is `precise`.
    pub has_precise: bool,
    /// How many branches, loops and switches enclose this point.
    branches: u32,
    pub(super) loops: u32,
    switches: u32,
    interlock: Option<Op>,
}

impl Checker<'_> {
    pub fn enter_branch(&mut self) {
        self.flow.branches += 1;
    }

    pub fn leave_branch(&mut self) {
        self.flow.branches -= 1;
    }

    pub fn enter_loop(&mut self) {
        self.flow.loops += 1;
    }

    pub fn leave_loop(&mut self) {
        self.flow.loops -= 1;
    }

    pub fn enter_switch(&mut self) {
        self.flow.switches += 1;
    }

    pub fn leave_switch(&mut self) {
        self.flow.switches -= 1;
    }

    /// `None` if there are no statements.
    pub fn sequence(&mut self, statements: &[NodeId], scoping: Scoping, span: Span) -> Option<NodeId> {
        (!statements.is_empty()).then(|| self.add_sequence(statements, scoping, span))
    }

    fn add_sequence(&mut self, statements: &[NodeId], scoping: Scoping, span: Span) -> NodeId {
        let statements = self.unit.add_list(statements);
        let is_scope = scoping == Scoping::Own && self.options.debug_declarations;
        self.unit.add_statement(NodeKind::Sequence { statements, is_scope }, span)
    }

    pub fn stray_semicolon(&mut self, span: Span) {
        let gate = glasswing_lang::Gate::desktop(460);
        self.require(&gate.named("a `;` of its own outside a function"), span);
    }

    pub fn condition(&mut self, node: NodeId) {
        if self.unit[node].ty != Type::BOOL && !self.is_faulty(node) {
            let is_vector = self.unit[node].ty.component() == Some(Scalar::Bool);
            let found = self.type_of(node);
            let error =
                error!(self, MISMATCHED_TYPES, self.extent(node), "a condition must be a `bool`, not `{found}`");
            if is_vector {
                error.note("`any` and `all` reduce a vector to one `bool`");
            }
        }
    }

    pub fn declared_condition(&mut self, ty: &FullType, name: &Declarator, value: (Initializer, Span)) -> NodeId {
        if !matches!(ty.specifier.element, Type::BOOL | Type::ERROR) || !ty.specifier.sizes.is_empty() {
            error!(self, MISMATCHED_TYPES, ty.specifier.span, "a condition must be a `bool`");
        }
        // A `const` has no assignment, so its name is the condition.
        self.variable(ty, name, Some(value))
            .unwrap_or_else(|| self.name(crate::syntax::Identifier { name: name.name, span: name.span }))
    }

    pub fn if_statement(
        &mut self,
        condition: NodeId,
        then: Option<NodeId>,
        otherwise: Option<NodeId>,
        control: SelectControl,
        span: Span,
    ) -> NodeId {
        self.unit.add_statement(NodeKind::Select { condition, then, otherwise, control }, span)
    }

    fn add_loop(&mut self, shape: Loop, span: Span) -> NodeId {
        let id = self.unit.loops.push(shape);
        self.unit.add_statement(NodeKind::Loop(id), span)
    }

    /// A `while` or a `do`.
    pub fn while_loop(&mut self, shape: Loop, span: Span) -> NodeId {
        self.restrict_while_loop(shape.tests_first, span);
        let node = self.add_loop(shape, span);
        if self.options.debug_declarations { self.add_sequence(&[node], Scoping::Own, span) } else { node }
    }

    pub fn for_loop(&mut self, start: Option<NodeId>, shape: Loop, span: Span) -> NodeId {
        self.restrict_for_loop(start, &shape, span);
        let node = self.add_loop(shape, span);
        match start {
            Some(start) => self.add_sequence(&[start, node], Scoping::Own, span),
            None => self.add_sequence(&[node], Scoping::Own, span),
        }
    }

    pub fn label(&mut self, value: Option<NodeId>, span: Span) -> NodeId {
        if let Some(value) = value.filter(|&value| !self.is_faulty(value)) {
            if self.unit.constant(value).is_none() {
                error!(self, NOT_CONSTANT, self.extent(value), "the value of a `case` must be a constant");
            } else {
                self.expect_integer(value, "the value of a `case`");
            }
        }
        let kind = if value.is_some() { BranchKind::Case } else { BranchKind::Default };
        self.unit.add_statement(NodeKind::Branch { kind, value }, span)
    }

    /// `parts` are labels, and the sequences between them.
    pub fn switch(&mut self, selector: NodeId, mut parts: Vec<NodeId>, control: SelectControl, span: Span) -> NodeId {
        self.expect_integer(selector, "the value that a `switch` tests");
        let (Some(&first), Some(&last)) = (parts.first(), parts.last()) else { return selector };
        if let NodeKind::Sequence { .. } = self.unit[first].kind {
            error!(self, BAD_SWITCH, span, "this `switch` has a statement before its first label");
        }
        self.check_labels(&parts);
        if let NodeKind::Branch { .. } = self.unit[last].kind {
            let message = "the last label of this `switch` has no statement".to_owned();
            // The versions in between did not forbid it.
            let dialect = &self.unit.dialect;
            if dialect.at_least(440, 310) && !dialect.at_least(460, 320) {
                self.diagnostics.warning(code::NOT_PORTABLE, span, message);
            } else {
                self.lenient_error(code::BAD_SWITCH, span, message);
            }
            let exit = self.unit.add_statement(NodeKind::Branch { kind: BranchKind::Break, value: None }, span);
            parts.push(self.add_sequence(&[exit], Scoping::Enclosing, span));
        }
        let body = self.add_sequence(&parts, Scoping::Enclosing, span);
        self.unit.add_statement(NodeKind::Switch { selector, body, control }, span)
    }

    fn check_labels(&mut self, parts: &[NodeId]) {
        let mut seen = FxHashMap::default();
        for &part in parts {
            let NodeKind::Branch { value, .. } = self.unit[part].kind else { continue };
            let number = value.map(|value| self.unit.constant_int(value));
            let span = self.unit[part].span;
            if number != Some(None)
                && let Some(earlier) = seen.insert(number, span)
            {
                let label = number.flatten().map_or("default".to_owned(), |number| format!("case {number}"));
                error!(self, BAD_SWITCH, span, "this `switch` already has `{label}`").label(earlier, "the earlier one");
            }
        }
    }

    pub fn branch(&mut self, kind: BranchKind, mut value: Option<NodeId>, span: Span) -> NodeId {
        match kind {
            BranchKind::Return => value = self.returned(value, span),
            BranchKind::Break if self.flow.loops + self.flow.switches == 0 => {
                error!(self, MISPLACED, span, "`break` must be inside a loop or a `switch`");
            }
            BranchKind::Continue if self.flow.loops == 0 => {
                error!(self, MISPLACED, span, "`continue` must be inside a loop");
            }
            BranchKind::Discard => drop(self.require(&features::DISCARD, span)),
            BranchKind::Demote | BranchKind::TerminateInvocation => drop(self.require(&features::END_INVOCATION, span)),
            BranchKind::TerminateRay | BranchKind::IgnoreIntersection => drop(self.require(&features::END_RAY, span)),
            _ => {}
        }
        self.unit.add_statement(NodeKind::Branch { kind, value }, span)
    }

    fn returned(&mut self, value: Option<NodeId>, span: Span) -> Option<NodeId> {
        let function = &self.unit.functions[self.flow.function?];
        let (result, precision, declared) = (function.result, function.result_qualifiers.precision, function.span);
        self.flow.has_returned = true;
        self.flow.returns_value = true;
        let Some(value) = value else {
            if !matches!(result, Type::VOID | Type::ERROR) {
                error!(self, BAD_RETURN, span, "`return` needs a value of type `{}`", self.unit.spell(result));
            }
            return None;
        };
        self.check_copy(value, span);
        if result == Type::VOID {
            error!(self, BAD_RETURN, span, "a `void` function cannot return a value").label(declared, "the function");
            return None;
        }
        let Some(converted) = self.unit.coerce(value, result) else {
            let (wanted, found) = (self.unit.spell(result), self.type_of(value));
            error!(self, MISMATCHED_TYPES, span, "the function returns `{wanted}`, but this value is `{found}`")
                .label(declared, "the function");
            return None;
        };
        if converted != value && self.unit.dialect.version < 420 {
            let message = "converting a returned value is promised only from GLSL 4.20 on";
            self.diagnostics.warning(code::NOT_PORTABLE, span, message);
        }
        self.unit.propagate_precision(converted, precision);
        Some(converted)
    }

    /// Some built-in functions must run exactly once, in every invocation.
    pub(super) fn check_placement(&mut self, op: Op, name: glasswing_base::Name, span: Span) {
        let is_interlock = matches!(op, Op::BeginInvocationInterlock | Op::EndInvocationInterlock);
        if !(is_interlock || (op == Op::Barrier && self.stage() == Stage::TessControl && self.text(name) == "barrier"))
        {
            return;
        }
        let earlier = if is_interlock { self.flow.interlock.replace(op) } else { None };
        let problem = match (op, earlier) {
            _ if self.flow.function.is_none() || self.flow.function != self.unit.entry_point => {
                "outside the entry point"
            }
            _ if self.flow.branches > 0 => "inside a branch or a loop",
            _ if self.flow.has_returned => "after a `return`",
            (Op::EndInvocationInterlock, None) => "before `beginInvocationInterlockARB`",
            (Op::BeginInvocationInterlock, Some(_)) | (_, Some(Op::EndInvocationInterlock)) => "a second time",
            _ => return self.default_interlock(op),
        };
        error!(self, MISPLACED, span, "in this stage, `{}` cannot be called {problem}", self.text(name));
    }

    fn default_interlock(&mut self, op: Op) {
        if op == Op::BeginInvocationInterlock {
            self.unit.modes.interlock.get_or_insert(glasswing_tree::Interlock::PixelOrdered);
        }
    }
}
