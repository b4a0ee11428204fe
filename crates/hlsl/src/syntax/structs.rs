//! Structures, and the bodies of `cbuffer` and `tbuffer`.

use glasswing_base::{Name, Span};
use glasswing_preprocess::TokenKind as T;
use glasswing_tree::{MAX_NESTING, StructId, Type, TypeKind};

use super::function::Method;
use super::{Modifiers, Notes, Parsed, TypeName};
use crate::Translator;
use crate::declare::Declared;
use crate::scope::Symbol;
use crate::words::{Key, Word};

/// What the braces of a structure or a buffer hold.
#[derive(Default)]
pub(super) struct Body {
    /// `None` for a buffer.
    pub owner: Option<Type>,
    pub fields: Vec<Declared>,
    pub methods: Vec<Method>,
}

impl Translator<'_> {
    /// `struct Name`, with or without a definition.
    pub(super) fn struct_type(&mut self) -> Parsed<TypeName> {
        let mut span = self.bump().span;
        self.attributes()?;
        let mut name = Name::EMPTY;
        if self.is_name_at(self.cursor.at) {
            (name, span) = self.path()?;
        }
        let is_defined_here = matches!(self.peek().kind, T::LeftBrace | T::Colon);
        let known = match self.lookup(name) {
            Some(Symbol::Type(known)) if !is_defined_here => return Ok(known),
            Some(Symbol::Type(known)) => self.unit.types.struct_id(known.ty).filter(|&id| self.awaits_definition(id)),
            _ if name == Name::EMPTY && !is_defined_here => return self.unexpected("a name or `{`"),
            _ => None,
        };
        let id = known.unwrap_or_else(|| self.begin_struct(name, span));
        let ty = self.unit.types.intern(TypeKind::Struct(id));
        if known.is_none() && name != Name::EMPTY {
            self.bind(name, Symbol::Type(TypeName::of(ty)), span);
        }
        if is_defined_here {
            self.struct_definition(id, ty, span)?;
        }
        Ok(TypeName::of(ty))
    }

    /// Any base, and the braces. Methods are read last, so that they see every member.
    pub(super) fn struct_definition(&mut self, id: StructId, ty: Type, span: Span) -> Parsed<()> {
        self.begin_definition(id);
        let mut body = Body { owner: Some(ty), ..Body::default() };
        if self.eat(T::Colon) {
            self.eat_text("public");
            let base = self.type_name()?.ty;
            body.fields = self.inherit(id, base, span);
        }
        self.expect(T::LeftBrace, "`{`")?;
        let (prefix, flow) = (self.struct_path(id), std::mem::take(&mut self.flow));
        self.scopes.prefixes.push(prefix);
        let around = self.scopes.local_count();
        let around = std::mem::replace(&mut self.scopes.around_struct, around);
        self.with_angles(false, |this| this.items(|this| this.member_declaration(&mut body)));
        let closed = self.expect(T::RightBrace, "`}`");
        self.complete_struct(id, body.fields);
        if self.unit.types.depth(ty) > MAX_NESTING {
            self.give_up(span, "this structure nests too deeply");
        }
        let after = self.cursor.at;
        for method in body.methods {
            if self.scopes.global(prefix).is_some() && self.defer_body(method.function, method.body, Some(ty)) {
                continue;
            }
            self.cursor.at = method.body;
            let _ = self.function_body(method.function, Some(ty));
        }
        (self.cursor.at, self.flow) = (after, flow);
        self.scopes.prefixes.pop();
        self.scopes.around_struct = around;
        closed.map(drop)
    }

    fn member_declaration(&mut self, body: &mut Body) -> Parsed<()> {
        if self.eat(T::Semicolon) {
            return Ok(());
        }
        if matches!(self.word(), Word::Key(Key::Typedef | Key::Template)) || self.is_at_using_or_assertion() {
            return self.global_declaration();
        }
        let attributes = self.attributes()?;
        let mut notes = self.notes_from(&attributes);
        let base = self.full_type(&mut notes)?;
        if self.eat(T::Semicolon) {
            return Ok(());
        }
        if self.is_at_function() {
            return self.function(base, notes, attributes, Some(body));
        }
        if notes.has(Modifiers::STATIC) {
            let initializers = self.declarators(base, &notes)?;
            self.unit.items.extend(initializers);
            return Ok(());
        }
        loop {
            let field = match self.is_at_bit_field(base.ty) {
                true => self.bit_field_declarator(base, notes, body.owner)?,
                false => self.declarator(base, &notes)?,
            };
            if self.eat(T::Equal) {
                warning!(self, IGNORED, field.span, "a member's initializer has no effect");
                self.initializer()?;
            }
            body.fields.push(field);
            if !self.eat(T::Comma) {
                return self.expect(T::Semicolon, "`;`").map(drop);
            }
        }
    }

    /// A name after a `:` is a semantic, unless an integer's width is a constant of that name.
    fn is_at_bit_field(&self, ty: Type) -> bool {
        let is_constant = |symbol| match symbol {
            Symbol::Variable(id) => self.unit.variables[id].qualifiers.is_folded(),
            _ => matches!(symbol, Symbol::Constant(..)),
        };
        let (width, is_integer) =
            (self.token_at(self.cursor.at + 2), ty.is_scalar() && ty.component().is_some_and(|it| it.is_integer()));
        self.kind_after(1) == T::Colon
            && (width.kind != T::Identifier || is_integer && self.lookup(width.name()).is_some_and(is_constant))
    }

    fn bit_field_declarator(&mut self, type_name: TypeName, notes: Notes, owner: Option<Type>) -> Parsed<Declared> {
        let (name, span) = self.identifier()?;
        self.bump();
        let bits = Some(crate::expression::Bits::Width(self.constant_number("a bit field's width")?));
        if owner.is_none() {
            error!(self, BAD_BIT_FIELD, span, "a bit field must be a member of a structure");
        }
        Ok(Declared { name, span, type_name, notes: Notes { bits, ..notes } })
    }

    /// `cbuffer` or `tbuffer`.
    pub(super) fn buffer_declaration(&mut self, mut notes: Notes) -> Parsed<()> {
        let (is_texture, mut span, mut name) = (self.word() == Word::Key(Key::Tbuffer), self.bump().span, Name::EMPTY);
        if self.is_name_at(self.cursor.at) {
            (name, span) = self.identifier()?;
        }
        self.annotations(&mut notes)?;
        self.expect(T::LeftBrace, "`{`")?;
        let mut body = Body::default();
        self.nested(|this| {
            this.items(|this| this.member_declaration(&mut body));
            Ok(())
        })?;
        self.expect(T::RightBrace, "`}`")?;
        self.declare_buffer(
            Declared { name, span, type_name: TypeName::of(Type::VOID), notes },
            is_texture,
            body.fields,
        );
        Ok(())
    }
}
