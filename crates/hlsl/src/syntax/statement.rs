//! Statements.

use glasswing_base::Span;
use glasswing_lang::Stage;
use glasswing_preprocess::TokenKind as T;
use glasswing_tree::{BranchKind, Loop, LoopControl, NodeId, NodeKind, Scalar, SelectControl, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Attribute, Notes, Parsed};
use crate::Translator;
use crate::words::{Key, Word};

fn select_control(attributes: &[Attribute]) -> SelectControl {
    let control = |attribute: &Attribute| match attribute.name.as_str() {
        "flatten" => Some(SelectControl::Flatten),
        "branch" => Some(SelectControl::DontFlatten),
        _ => None,
    };
    attributes.iter().find_map(control).unwrap_or_default()
}

fn loop_control(attributes: &[Attribute]) -> LoopControl {
    let has = |name| attributes.iter().any(|attribute| attribute.name == name);
    LoopControl { unroll: has("unroll"), dont_unroll: has("loop") && !has("unroll"), ..LoopControl::default() }
}

impl Translator<'_> {
    /// `{ ... }`, in a scope that the caller has opened. `None` if it is empty.
    pub(super) fn braces(&mut self) -> Parsed<Option<NodeId>> {
        let (span, mut statements) = (self.expect(T::LeftBrace, "`{`")?, Vec::new());
        self.items(|this| this.statement().map(|statement| statements.extend(statement)));
        self.expect(T::RightBrace, "`}`")?;
        Ok((!statements.is_empty()).then(|| self.scope(&statements, span)))
    }

    /// A sequence that debug information shows as a lexical scope.
    fn scope(&mut self, statements: &[NodeId], span: Span) -> NodeId {
        let (statements, is_scope) = (self.unit.add_list(statements), self.options.debug_info);
        self.unit.add_statement(NodeKind::Sequence { statements, is_scope }, span)
    }

    fn statement(&mut self) -> Parsed<Option<NodeId>> {
        let attributes = self.attributes()?;
        let span = self.peek().span;
        self.nested(|this| match this.word() {
            Word::Key(Key::If) => this.if_chain(select_control(&attributes)).map(Some),
            Word::Key(Key::Switch) => this.scoped(|this| this.switch(select_control(&attributes))).map(Some),
            Word::Key(key @ (Key::For | Key::While | Key::Do)) => {
                let control = loop_control(&attributes);
                let (node, variables) =
                    this.scoped(|this| (this.loop_statement(key, control), this.scopes.own_variables()));
                this.outlive_loop(&variables);
                node.map(Some)
            }
            Word::Key(key @ (Key::Return | Key::Break | Key::Continue | Key::Discard)) => {
                this.jump(key, span).map(Some)
            }
            _ if this.is_at(T::LeftBrace) => this.scoped(Self::braces),
            _ => this.simple_statement(attributes),
        })
    }

    fn simple_statement(&mut self, attributes: Vec<Attribute>) -> Parsed<Option<NodeId>> {
        if self.eat(T::Semicolon) {
            return Ok(None);
        }
        if self.is_at_declaration() {
            return self.declaration(attributes);
        }
        let node = self.expression()?;
        self.expect(T::Semicolon, "`;`")?;
        Ok(Some(self.whole(node)))
    }

    /// `(value)` or `(type name = value)`.
    fn header(&mut self) -> Parsed<NodeId> {
        self.expect(T::LeftParen, "`(`")?;
        let node = if self.is_at_declaration() { self.declared_condition()? } else { self.expression()? };
        self.expect(T::RightParen, "`)`")?;
        Ok(node)
    }

    fn declared_condition(&mut self) -> Parsed<NodeId> {
        let mut notes = Notes::default();
        let base = self.full_type(&mut notes)?;
        let declared = self.declarator(base, &notes)?;
        self.expect(T::Equal, "`=`")?;
        let value = self.initializer()?;
        let node = self.declare_variable(declared, Some(value));
        Ok(node.unwrap_or_else(|| self.name(declared.name, declared.span)))
    }

    /// An `if` with every `else if` after it. It loops, as such chains may be very long.
    fn if_chain(&mut self, first: SelectControl) -> Parsed<NodeId> {
        self.scoped(|this| {
            let (mut arms, mut control, mut last) = (SmallVec::<[_; 2]>::new(), first, None);
            loop {
                let (span, condition) = (this.bump().span, this.header()?);
                arms.push((this.condition(condition), this.scoped(Self::statement)?, control, span));
                if !this.eat_key(Key::Else) {
                    break;
                }
                let before = this.cursor.at;
                control = select_control(&this.attributes()?);
                if this.word() != Word::Key(Key::If) {
                    this.cursor.at = before;
                    last = this.scoped(Self::statement)?;
                    break;
                }
            }
            for &(condition, then, control, span) in arms.iter().rev() {
                last =
                    Some(this.unit.add_statement(NodeKind::Select { condition, then, otherwise: last, control }, span));
            }
            last.ok_or(super::Lost)
        })
    }

    fn loop_statement(&mut self, key: Key, control: LoopControl) -> Parsed<NodeId> {
        let (span, mut start) = (self.bump().span, None);
        let mut shape = Loop { tests_first: key != Key::Do, control, ..Loop::default() };
        if key == Key::While {
            shape.condition = Some(self.header()?);
        } else if key == Key::For {
            self.expect(T::LeftParen, "`(`")?;
            start = self.simple_statement(Vec::new())?;
            shape.condition = (!self.is_at(T::Semicolon)).then(|| self.expression()).transpose()?;
            self.expect(T::Semicolon, "`;`")?;
            shape.step = (!self.is_at(T::RightParen)).then(|| self.expression()).transpose()?;
            self.expect(T::RightParen, "`)`")?;
        }
        self.flow.loops += 1;
        let body = self.scoped(Self::statement);
        self.flow.loops -= 1;
        shape.body = body?;
        if key == Key::Do {
            if !self.eat_key(Key::While) {
                return self.unexpected("`while`");
            }
            shape.condition = Some(self.header()?);
            self.expect(T::Semicolon, "`;`")?;
        }
        shape.condition = shape.condition.map(|condition| self.condition(condition));
        let id = self.unit.loops.push(shape);
        let node = self.unit.add_statement(NodeKind::Loop(id), span);
        Ok(match start {
            Some(start) => {
                let is_declaration = matches!(self.unit[start].kind, NodeKind::Sequence { .. });
                let mut parts = if is_declaration { self.unit.children(start) } else { SmallVec::from_slice(&[start]) };
                parts.push(node);
                self.scope(&parts, span)
            }
            None if key == Key::For => self.scope(&[node], span),
            None => node,
        })
    }

    fn switch(&mut self, control: SelectControl) -> Parsed<NodeId> {
        let (span, selector) = (self.bump().span, self.header()?);
        let scalar = self.ty(selector).component().filter(|it| it.is_integer()).unwrap_or(Scalar::Int);
        let selector = self.coerce(selector, Type::scalar(scalar));
        self.expect(T::LeftBrace, "`{`")?;
        let (mut parts, mut run, mut seen) = (Vec::new(), Vec::new(), FxHashMap::default());
        self.flow.switches += 1;
        self.items(|this| {
            if !matches!(this.word(), Word::Key(Key::Case | Key::Default)) {
                if parts.is_empty() && run.is_empty() {
                    error!(this, MISPLACED, this.peek().span, "a `switch` must begin with a label");
                }
                return this.statement().map(|statement| run.extend(statement));
            }
            if !run.is_empty() {
                parts.push(this.statements(&std::mem::take(&mut run), span));
            }
            this.label(scalar, &mut seen).map(|label| parts.push(label))
        });
        self.flow.switches -= 1;
        self.expect(T::RightBrace, "`}`")?;
        if parts.is_empty() {
            return Ok(selector);
        }
        if run.is_empty() {
            run.push(self.branch(BranchKind::Break, span));
        }
        parts.push(self.statements(&run, span));
        let body = self.statements(&parts, span);
        Ok(self.unit.add_statement(NodeKind::Switch { selector, body, control }, span))
    }

    fn label(&mut self, scalar: Scalar, seen: &mut FxHashMap<Option<i64>, Span>) -> Parsed<NodeId> {
        let (is_case, span, mut value) = (self.word() == Word::Key(Key::Case), self.bump().span, None);
        if is_case {
            let node = self.conditional()?;
            let is_kept = self.ty(node).component().is_some_and(|it| it.is_integer() && it.bits() == scalar.bits());
            value = Some(if is_kept { node } else { self.coerce(node, Type::scalar(scalar)) });
        }
        self.expect(T::Colon, "`:`")?;
        let number = value.and_then(|value| self.unit.constant_int(value));
        let number = number.map(|it| glasswing_tree::Value::wrapped(it as u64, scalar).as_i64());
        if is_case && number.is_none() {
            if !self.any_faulty(value.as_slice()) {
                error!(self, NOT_CONSTANT, span, "the value of a `case` must be a constant");
            }
        } else if let Some(earlier) = seen.insert(number, span) {
            error!(self, REDEFINED, span, "this `switch` already has this label").label(earlier, "the earlier one");
        }
        let kind = if is_case { BranchKind::Case } else { BranchKind::Default };
        Ok(self.unit.add_statement(NodeKind::Branch { kind, value }, span))
    }

    fn jump(&mut self, key: Key, span: Span) -> Parsed<NodeId> {
        self.bump();
        self.flow.has_return |= key == Key::Return;
        let value = (key == Key::Return && !self.is_at(T::Semicolon)).then(|| self.expression()).transpose()?;
        self.expect(T::Semicolon, "`;`")?;
        let (kind, problem) = match key {
            Key::Return => return Ok(self.return_statement(value, span)),
            Key::Discard => return Ok(self.discard(span)),
            Key::Break if self.flow.loops + self.flow.switches == 0 => (BranchKind::Break, "a loop or a `switch`"),
            Key::Break => (BranchKind::Break, ""),
            _ => (BranchKind::Continue, if self.flow.loops == 0 { "a loop" } else { "" }),
        };
        if !problem.is_empty() {
            error!(self, MISPLACED, span, "this statement must be inside {problem}");
        }
        Ok(self.branch(kind, span))
    }

    /// One file may hold several stages, so a `discard` is wrong only where the entry point reaches it.
    pub fn discard(&mut self, span: Span) -> NodeId {
        if self.stage() != Stage::Fragment {
            self.entry.discards.extend(self.flow.function.map(|function| (function, span)));
        }
        self.branch(BranchKind::Discard, span)
    }

    fn return_statement(&mut self, value: Option<NodeId>, span: Span) -> NodeId {
        let result = self.flow.function.map_or(Type::ERROR, |function| self.unit.functions[function].result);
        let value = match value {
            None if matches!(result, Type::VOID | Type::ERROR) => None,
            None => Some(faulty!(self, BAD_RETURN, span, "`return` needs a value of type `{}`", self.spell(result))),
            Some(value) if self.ty(value) == Type::VOID && result == Type::VOID => {
                let exit = self.branch(BranchKind::Return, span);
                return self.statements(&[value, exit], span);
            }
            Some(_) if result == Type::VOID => Some(faulty!(self, BAD_RETURN, span, "this function returns nothing")),
            Some(value) => Some(self.coerce(value, result)),
        };
        self.unit.add_statement(NodeKind::Branch { kind: BranchKind::Return, value }, span)
    }
}
