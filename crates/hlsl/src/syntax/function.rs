//! Prototypes and definitions of functions and methods.

use glasswing_base::{Name, Span};
use glasswing_preprocess::TokenKind as T;
use glasswing_tree::{FunctionId, NodeKind, Type};

use super::structs::Body;
use super::{Attribute, Notes, Parsed, TypeName};
use crate::Translator;
use crate::declare::{Declared, Parameter, Signature};
use crate::scope::Symbol;
use crate::translator::Flow;

/// A method whose body is read when its structure is complete.
pub(super) struct Method {
    pub function: FunctionId,
    /// The place of its `{`.
    pub body: usize,
}

impl Translator<'_> {
    /// After a type: whether a function's name follows.
    pub(super) fn is_at_function(&mut self) -> bool {
        self.is_operator_at(self.cursor.at)
            || self.is_name_at(self.cursor.at) && {
                let end = self.path_at(self.cursor.at).1;
                self.token_at(end).kind == T::LeftParen
            }
    }

    /// A function from its name on. `body` is the structure or buffer that it stands in.
    pub(super) fn function(
        &mut self,
        result: TypeName,
        notes: Notes,
        attributes: Vec<Attribute>,
        body: Option<&mut Body>,
    ) -> Parsed<()> {
        let mut signature = self.signature(result, notes)?;
        let outer = self.enclosing_struct(signature.result.name);
        let owner = body.as_ref().and_then(|body| body.owner);
        signature.owner = owner.or(outer.map(|it| it.1));
        signature.result.name = self.qualified(signature.result.name);
        let (has_body, start) = (self.is_at(T::LeftBrace), self.peek().span);
        let function = self.declare_function(signature, has_body);
        self.note_instruction(function, &attributes);
        if !has_body {
            return self.expect(T::Semicolon, "`;` or `{`").map(drop);
        }
        if let Some(body) = body.filter(|_| owner.is_some()) {
            body.methods.push(Method { function, body: self.cursor.at });
            return self.skip_group(T::LeftBrace, T::RightBrace);
        }
        let (depth, is_entry_point) = (self.scopes.prefixes.len(), self.claim_entry_point(function, &attributes));
        self.scopes.prefixes.extend(outer.map(|it| it.0));
        let result = self.function_body(function, outer.map(|it| it.1));
        self.scopes.prefixes.truncate(depth);
        if is_entry_point && !self.diagnostics.has_errors() {
            self.wrap_entry_point(function, start);
        }
        result
    }

    /// For `S::f`, the qualified name and the type of `S`.
    fn enclosing_struct(&self, name: Name) -> Option<(Name, Type)> {
        let prefix = self.unit.names.get(self.text(name).rsplit_once("::")?.0)?;
        let Symbol::Type(owner) = self.lookup(prefix)? else { return None };
        Some((self.struct_path(self.unit.types.struct_id(owner.ty)?), owner.ty))
    }

    pub(super) fn signature(&mut self, type_name: TypeName, notes: Notes) -> Parsed<Signature> {
        let name = self.function_name()?;
        self.named_signature(name, type_name, notes)
    }

    /// A signature from its `(` on.
    pub(super) fn named_signature(
        &mut self,
        (name, span): (Name, Span),
        type_name: TypeName,
        mut notes: Notes,
    ) -> Parsed<Signature> {
        self.expect(T::LeftParen, "`(`")?;
        if self.kind_after(1) == T::RightParen {
            self.eat_text("void");
        }
        let mut parameters: Vec<Parameter> = Vec::new();
        while !self.is_at(T::RightParen) {
            let parameter = self.parameter()?;
            if parameter.default.is_none() && parameters.last().is_some_and(|last| last.default.is_some()) {
                error!(
                    self,
                    BAD_FUNCTION, parameter.declared.span, "a parameter after one with a default needs one too"
                );
            }
            parameters.push(parameter);
            if !self.eat(T::Comma) {
                break;
            }
        }
        self.expect(T::RightParen, "`)`")?;
        self.eat_text("const");
        self.annotations(&mut notes)?;
        Ok(Signature { result: Declared { name, span, type_name, notes }, parameters, owner: None })
    }

    fn parameter(&mut self) -> Parsed<Parameter> {
        let attributes = self.attributes()?;
        let mut notes = self.notes_from(&attributes);
        let base = self.full_type(&mut notes)?;
        let declared = if self.is_name_at(self.cursor.at) {
            self.declarator(base, &notes)?
        } else {
            let type_name = TypeName { ty: self.array_sizes(base.ty)?, ..base };
            self.annotations(&mut notes)?;
            Declared { name: Name::EMPTY, span: self.last_span(), type_name, notes }
        };
        let mut default = None;
        if self.eat(T::Equal) {
            let initializer = self.initializer()?;
            let value = self.initial_value(declared.type_name.ty, initializer, declared.span);
            if self.unit.constant(value).is_none() && !self.ty(value).is_error() {
                error!(self, NOT_CONSTANT, declared.span, "a parameter's default must be a constant");
            }
            default = Some(value);
        }
        Ok(Parameter { declared, default })
    }

    /// The braces of `function`, which is a method if it has an `owner` and is not static.
    pub(super) fn function_body(&mut self, function: FunctionId, owner: Option<Type>) -> Parsed<()> {
        let (this, start) = (owner.and_then(|_| self.this_parameter(function)), self.peek().span);
        let outer = std::mem::replace(&mut self.flow, Flow { function: Some(function), this, ..Flow::default() });
        let body = self.scoped(|this| {
            this.bind_parameters(function);
            this.bind_stage_parameters(function);
            this.with_angles(false, |this| this.nested(Self::braces))
        });
        let (flow, end) = (std::mem::replace(&mut self.flow, outer), self.last_span());
        let definition = &mut self.unit.functions[function];
        (definition.body, definition.end) = (body?, end);
        let (span, result) = (definition.span, definition.result);
        if let Some(body) = definition.body.filter(|_| !self.options.debug_info) {
            self.unit[body].span = Span::NONE;
        }
        if !flow.has_return && result != Type::VOID && !self.diagnostics.has_errors() {
            error!(self, BAD_RETURN, span, "this function must return a `{}`, but has no `return`", self.spell(result));
        }
        let item = self.unit.add_statement(NodeKind::Function(function), start);
        self.unit.items.push(item);
        Ok(())
    }
}
