//! Declarations of variables, type names and namespaces.

use glasswing_preprocess::TokenKind as T;
use glasswing_tree::NodeId;
use smallvec::SmallVec;

use super::{Attribute, Modifiers, Notes, Parsed, TypeName};
use crate::Translator;
use crate::declare::Declared;
use crate::expression::Initializer;
use crate::scope::Symbol;
use crate::words::{Key, Word};

impl Translator<'_> {
    pub fn translation_unit(&mut self) {
        loop {
            self.items(Self::global_declaration);
            if self.is_at(T::End) || self.cursor.has_given_up {
                return;
            }
            error!(self, SYNTAX, self.bump().span, "this `}}` closes nothing");
        }
    }

    pub(super) fn global_declaration(&mut self) -> Parsed<()> {
        if self.eat(T::Semicolon) {
            return Ok(());
        }
        if self.eat_key(Key::Namespace) {
            return self.nested(Self::namespace);
        }
        if self.word() == Word::Key(Key::Template) {
            return self.template_declaration();
        }
        let attributes = self.attributes()?;
        let initializers = self.declaration(attributes)?;
        self.unit.items.extend(initializers);
        Ok(())
    }

    fn namespace(&mut self) -> Parsed<()> {
        let name = self.path()?.0;
        self.expect(T::LeftBrace, "`{`")?;
        let prefix = self.qualified(name);
        self.scopes.prefixes.push(prefix);
        self.items(Self::global_declaration);
        self.scopes.prefixes.pop();
        self.expect(T::RightBrace, "`}`").map(drop)
    }

    pub(super) fn is_at_declaration(&mut self) -> bool {
        let at = self.cursor.at;
        match self.word() {
            Word::Key(key) => matches!(key, Key::Struct | Key::Typedef | Key::Enum),
            _ if !self.is_at(T::Identifier) => false,
            // Two names in a row are no expression, even if the first is not a type.
            _ if self.kind_after(1) == T::Identifier || self.is_at_using_or_assertion() => true,
            _ if !matches!(self.kind_after(1), T::Less | T::ColonColon) => false,
            _ => self.after_type(at).is_some_and(|end| self.token_at(end).kind == T::Identifier),
        }
    }

    /// Gives the sequence that initializes the variables, if there is one.
    pub(super) fn declaration(&mut self, attributes: Vec<Attribute>) -> Parsed<Option<NodeId>> {
        if self.is_at_using_or_assertion() {
            return self.using_or_assertion().map(|()| None);
        }
        let mut notes = self.notes_from(&attributes);
        self.modifiers(&mut notes)?;
        let is_global = self.flow.function.is_none();
        match self.word() {
            Word::Key(Key::Typedef) => return self.typedef().map(|()| None),
            Word::Key(Key::Cbuffer | Key::Tbuffer) if is_global => {
                return self.buffer_declaration(notes).map(|()| None);
            }
            _ => {}
        }
        let base = self.full_type(&mut notes)?;
        if self.eat(T::Semicolon) {
            return Ok(None);
        }
        if is_global && self.is_at_function() {
            return self.function(base, notes, attributes, None).map(|()| None);
        }
        self.declarators(base, &notes)
    }

    fn typedef(&mut self) -> Parsed<()> {
        self.bump();
        let mut notes = Notes::default();
        let base = self.full_type(&mut notes)?;
        loop {
            let Declared { name, span, type_name, .. } = self.declarator(base, &notes)?;
            let type_name = TypeName { order: notes.layout.matrix, is_const: notes.has(Modifiers::CONST), ..type_name };
            if !matches!(self.lookup(name), Some(Symbol::Type(known)) if known == type_name) {
                self.bind(name, Symbol::Type(type_name), span);
            }
            if !self.eat(T::Comma) {
                return self.expect(T::Semicolon, "`;`").map(drop);
            }
        }
    }

    /// A name with its array sizes and annotations.
    pub(super) fn declarator(&mut self, base: TypeName, notes: &Notes) -> Parsed<Declared> {
        let (name, span) = self.path()?;
        self.check_size(span)?;
        let type_name = TypeName { ty: self.array_sizes(base.ty)?, ..base };
        let mut declared = Declared { name, span, type_name, notes: *notes };
        self.annotations(&mut declared.notes)?;
        Ok(declared)
    }

    /// The variables of one declaration, through its `;`.
    pub(super) fn declarators(&mut self, base: TypeName, notes: &Notes) -> Parsed<Option<NodeId>> {
        let (mut initializers, span) = (SmallVec::<[NodeId; 2]>::new(), self.peek().span);
        loop {
            let declared = self.declarator(base, notes)?;
            let is_sampler = base.ty.as_sampler().is_some();
            if is_sampler && self.is_at(T::Equal) && self.is_text_at(self.cursor.at + 1, "sampler_state") {
                self.cursor.at += 2;
            }
            if is_sampler && self.is_at(T::LeftBrace) {
                warning!(self, IGNORED, declared.span, "a sampler's state in the source has no effect");
                self.skip_group(T::LeftBrace, T::RightBrace)?;
            }
            let initializer = self.eat(T::Equal).then(|| self.initializer()).transpose();
            // The name is declared even so, or each use would be another error.
            let initializer = initializer.inspect_err(|_| _ = self.declare_variable(declared, None))?;
            initializers.extend(self.declare_variable(declared, initializer));
            if !self.eat(T::Comma) {
                break;
            }
        }
        self.expect(T::Semicolon, "`;`")?;
        Ok((!initializers.is_empty()).then(|| self.statements(&initializers, span)))
    }

    pub(super) fn initializer(&mut self) -> Parsed<Initializer> {
        if !self.is_at(T::LeftBrace) {
            return self.assignment().map(Initializer::Value);
        }
        let (span, mut items) = (self.bump().span, Vec::new());
        while !self.is_at(T::RightBrace) {
            items.push(self.nested(Self::initializer)?);
            if !self.eat(T::Comma) {
                break;
            }
        }
        self.expect(T::RightBrace, "`}`")?;
        Ok(Initializer::List(items, span))
    }
}
