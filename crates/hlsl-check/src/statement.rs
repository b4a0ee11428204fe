//! Statements.

use glasswing_base::Span;
use glasswing_hlsl_syntax::{self as syntax, Condition, Declaration, StatementKind as Syntax};
use rustc_hash::FxHashMap;

use crate::checker::{Checked, Checker, Failed};
use crate::names::{ScopeKind, Symbol, Wanted};
use crate::{Arm, Block, ExpressionId, ExpressionKind, Hint, Loop, Scalar, Statement, StatementKind, Type};

/// The attributes of one kind of statement.
struct Hints {
    statement: &'static str,
    flatten: &'static str,
    keep: &'static str,
    /// These only steer Direct3D's compilers, and cannot change a result.
    idle: &'static [&'static str],
}

const IF_HINTS: Hints = Hints { statement: "an `if`", flatten: "flatten", keep: "branch", idle: &[] };
const SWITCH_HINTS: Hints = Hints { statement: "a `switch`", idle: &["forcecase", "call"], ..IF_HINTS };
const LOOP_HINTS: Hints =
    Hints { statement: "a loop", flatten: "unroll", keep: "loop", idle: &["fastopt", "allow_uav_condition"] };

/// The statements of a `switch`, where those of a block with labels count as its own.
fn open_labelled_blocks<'a>(block: &'a syntax::Block<'a>, all: &mut Vec<&'a syntax::Statement<'a>>) {
    for statement in block.statements {
        match &statement.kind {
            Syntax::Block(inner) if inner.statements.iter().any(|part| matches!(part.kind, Syntax::Label(_))) => {
                open_labelled_blocks(inner, all)
            }
            _ => all.push(statement),
        }
    }
}

impl<'a> Checker<'a> {
    /// The statements of `block`, in a scope that the caller has opened.
    pub fn block(&mut self, block: &'a syntax::Block<'a>) -> Block {
        let mut statements = Vec::with_capacity(block.statements.len());
        statements.extend(block.statements.iter().filter_map(|statement| self.statement(statement)));
        Block { statements, open: block.open, close: block.close }
    }

    fn hint(&mut self, attributes: &[syntax::Attribute], hints: &Hints) -> Hint {
        let mut hint = Hint::None;
        for syntax::Attribute { name, span, .. } in attributes {
            match &name[..] {
                name if name == hints.flatten => hint = Hint::Flatten,
                name if name == hints.keep && hint == Hint::None => hint = Hint::Keep,
                name if name == hints.keep || hints.idle.contains(&name) => {}
                name => warning!(self, IGNORED, *span, "the attribute `{name}` has no effect on {}", hints.statement),
            }
        }
        hint
    }

    /// `None` for one that does nothing, or is faulty.
    fn statement(&mut self, statement: &'a syntax::Statement<'a>) -> Option<Statement> {
        let kind = self.nested(statement.span, |this| this.statement_kind(statement)).ok()??;
        Some(Statement { kind, span: statement.span })
    }

    /// The body of a branch or a loop, which has a scope even without braces.
    fn body(&mut self, statement: &'a syntax::Statement<'a>) -> Option<Statement> {
        match statement.kind {
            Syntax::Declaration(_) | Syntax::Loop(_) => self.in_block(statement, |this| this.statement(statement)),
            _ => self.statement(statement),
        }
    }

    fn statement_kind(&mut self, statement: &'a syntax::Statement<'a>) -> Checked<Option<StatementKind>> {
        let (flow, span) = (self.here.flow, statement.span);
        Ok(Some(match &statement.kind {
            Syntax::Error => {
                // The text that was skipped may have held one.
                self.here.flow.has_return = true;
                return Err(Failed);
            }
            Syntax::Empty => return Ok(None),
            Syntax::Expression(expression) => StatementKind::Expression(self.expression(*expression)?),
            Syntax::Declaration(declaration) => match &**declaration {
                Declaration::Variables(variables) => StatementKind::Variables(self.variables(variables)),
                Declaration::Function(function) if function.body.is_some() => {
                    return fail!(self, MISPLACED, function.name.span(), "a function cannot be defined inside another");
                }
                // A prototype names a function of the nearest namespace.
                prototype @ Declaration::Function(_) => {
                    let mut around =
                        std::iter::successors(Some(self.here.site.scope), |&scope| self.scopes[scope].parent);
                    let is_inner = |kind| matches!(kind, ScopeKind::Block | ScopeKind::Struct(_) | ScopeKind::Template);
                    let namespace = around.find(|&scope| !is_inner(self.scopes[scope].kind)).ok_or(Failed)?;
                    return self.in_scope(namespace, |this| this.declaration(prototype)).map(|()| None);
                }
                other => return self.declaration(other).map(|()| None),
            },
            Syntax::Block(block) => StatementKind::Block(self.in_block(statement, |this| this.block(block))),
            Syntax::If { arms, otherwise } => self.if_chain(statement, arms, otherwise.as_deref())?,
            Syntax::Loop(syntax) => StatementKind::Loop(Box::new(self.loop_statement(statement, syntax)?)),
            Syntax::Switch(switch) => self.in_block(statement, |this| this.switch(switch))?,
            Syntax::Label(_) => return fail!(self, MISPLACED, span, "a label must stand directly inside a `switch`"),
            Syntax::Return(value) => StatementKind::Return(self.returned_value(*value, span)?),
            Syntax::Break if flow.loops + flow.switches == 0 => {
                return fail!(self, MISPLACED, span, "this statement must be inside a loop or a `switch`");
            }
            Syntax::Break => StatementKind::Break,
            Syntax::Continue if flow.loops == 0 => {
                return fail!(self, MISPLACED, span, "this statement must be inside a loop");
            }
            Syntax::Continue => StatementKind::Continue,
            Syntax::Discard => StatementKind::Discard,
        }))
    }

    fn header_value(&mut self, condition: &'a Condition<'a>) -> Checked<ExpressionId> {
        match condition {
            Condition::Value(value) => self.expression(*value),
            Condition::Declared(variables) => {
                let &id = self.variables(variables).first().ok_or(Failed)?;
                let variable = &self.program.variables[id];
                variable.initializer.ok_or(Failed)?;
                Ok(self.add(ExpressionKind::Declaration(id), variable.declared.ty, variable.declared.span))
            }
        }
    }

    fn tested(&mut self, condition: &'a Condition<'a>) -> Checked<ExpressionId> {
        let value = self.header_value(condition)?;
        self.condition(value)
    }

    fn if_chain(
        &mut self,
        whole: &syntax::Statement,
        arms: &'a [syntax::Arm<'a>],
        otherwise: Option<&'a syntax::Statement<'a>>,
    ) -> Checked<StatementKind> {
        let check = |this: &mut Self| {
            let arm = |arm: &'a syntax::Arm<'a>| {
                let (condition, body) = (this.tested(&arm.condition), this.body(&arm.body));
                Ok(Arm { condition: condition?, body, hint: this.hint(arm.attributes, &IF_HINTS), span: arm.span })
            };
            let arms: Vec<Checked<Arm>> = arms.iter().map(arm).collect();
            let otherwise = otherwise.and_then(|statement| this.body(statement)).map(Box::new);
            Ok(StatementKind::If { arms: arms.into_iter().collect::<Checked<_>>()?, otherwise })
        };
        if arms.iter().any(|arm| matches!(arm.condition, Condition::Declared(_))) {
            self.in_block(whole, check)
        } else {
            check(self)
        }
    }

    fn loop_statement(&mut self, whole: &syntax::Statement, syntax: &'a syntax::Loop<'a>) -> Checked<Loop> {
        let checked = self.in_block(whole, |this| {
            let start = syntax.start.as_ref().and_then(|start| this.statement(start));
            let condition = syntax.condition.as_ref().map(|condition| this.tested(condition)).transpose();
            let step = syntax.step.map(|step| this.expression(step)).transpose();
            this.here.flow.loops += 1;
            let body = this.body(&syntax.body);
            this.here.flow.loops -= 1;
            Ok(Loop {
                kind: syntax.kind,
                start,
                condition: condition?,
                step: step?,
                body,
                hint: this.hint(syntax.attributes, &LOOP_HINTS),
            })
        })?;
        if let Some(Statement { kind: StatementKind::Variables(variables), .. }) = &checked.start {
            variables
                .iter()
                .filter(|_| self.rules.loop_variables_outlive)
                .for_each(|&variable| self.outlive_loop(variable));
        }
        Ok(checked)
    }

    /// Without a span, the name may be declared again.
    fn outlive_loop(&mut self, variable: crate::VariableId) {
        let name = self.program.variables[variable].declared.name;
        let is_leftover =
            |this: &Self, scope| this.scopes.entry(scope, name, false).is_some_and(|entry| entry.span.is_none());
        let is_free = self.find(name, Wanted::Anything).is_none_or(|found| is_leftover(self, found.scope));
        if is_free || self.rules.loop_variables_hide {
            self.scopes.insert(self.here.site.scope, name, Symbol::Variable(variable), Span::NONE);
        }
    }

    fn switch(&mut self, switch: &'a syntax::Switch<'a>) -> Checked<StatementKind> {
        let selector = self.header_value(&switch.selector).and_then(|value| {
            let own = self.types().underlying(self.ty(value)).component().filter(|scalar| scalar.is_integer());
            self.convert_number(value, Type::scalar(own.map_or(Scalar::Int, Scalar::concrete)))
        });
        let ty = selector.map_or(Type::INT, |selector| self.ty(selector));
        let (mut body, mut seen) = (Vec::new(), FxHashMap::default());
        self.here.flow.switches += 1;
        let mut statements = Vec::new();
        open_labelled_blocks(&switch.body, &mut statements);
        for (index, statement) in statements.into_iter().enumerate() {
            let checked = match statement.kind {
                Syntax::Label(value) => self
                    .label(value, ty, &mut seen, statement.span)
                    .ok()
                    .map(|kind| Statement { kind, span: statement.span }),
                Syntax::Error => self.statement(statement),
                _ if index == 0 && !self.rules.refuses_ill_formed => {
                    error!(self, MISPLACED, statement.span, "a `switch` must begin with a label");
                    self.statement(statement)
                }
                // Nothing reaches what stands before the first label, but its variables can be used.
                _ if seen.is_empty() => self.statement(statement).and(None),
                _ => self.statement(statement),
            };
            body.extend(checked);
        }
        self.here.flow.switches -= 1;
        Ok(StatementKind::Switch { selector: selector?, body, hint: self.hint(switch.attributes, &SWITCH_HINTS) })
    }

    fn label(
        &mut self,
        value: Option<syntax::ExpressionId>,
        ty: Type,
        seen: &mut FxHashMap<Option<i64>, Span>,
        span: Span,
    ) -> Checked<StatementKind> {
        let (mut constant, mut number) = (None, None);
        if let Some(value) = value {
            let value = self.expression(value)?;
            let own = self.concrete_type(self.types().underlying(self.ty(value)));
            let converted = self.convert_number(value, ty)?;
            let Some(known) = self.scalar_value(converted) else {
                return fail!(self, NOT_CONSTANT, span, "the value of a `case` must be a constant");
            };
            // A label that differs from the selector only in its sign stays as it is written.
            let width =
                |ty: Type| ty.component().filter(|scalar| ty.is_scalar() && scalar.is_integer()).map(Scalar::bits);
            let kept = if width(own) == width(ty) { own } else { ty };
            let written = known.convert(Scalar::Int64, kept.component().unwrap_or(Scalar::Int));
            (constant, number) =
                (Some(self.add(ExpressionKind::Constant(written), kept, self.span(value))), Some(known.as_int()));
        }
        if let Some(earlier) = seen.insert(number, span) {
            error!(self, REDEFINED, span, "this `switch` already has this label").label(earlier, "the earlier one");
        }
        Ok(StatementKind::Label(constant))
    }

    fn returned_value(&mut self, value: Option<syntax::ExpressionId>, span: Span) -> Checked<Option<ExpressionId>> {
        self.here.flow.has_return = true;
        let result = self.here.function.map_or(Type::ERROR, |function| self.program.functions[function].declared.ty);
        match value {
            None if matches!(result, Type::VOID | Type::ERROR) => Ok(None),
            None => fail!(self, BAD_RETURN, span, "`return` needs a value of type `{}`", self.spell(result)),
            Some(value) if result == Type::VOID => match self.expression(value)? {
                value if self.ty(value) == Type::VOID => Ok(Some(value)),
                _ => fail!(self, BAD_RETURN, span, "this function returns nothing"),
            },
            Some(value) => self.initial_value(result, value).map(Some),
        }
    }
}
