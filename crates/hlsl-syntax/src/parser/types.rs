//! The names of types, and the definitions of structures and enumerations.

use glasswing_preprocess::TokenKind as T;

use super::{Items, Key, Parsed, Parser, Soft, Word};
use crate::{ArraySize, Attribute, Enum, Enumerator, Modifiers, Path, Specifier, Struct, TypeName};

impl<'a> Parser<'_, 'a> {
    /// A modifier's word is a name unless a type could follow it.
    #[inline]
    pub(super) fn is_modifier_at(&self, place: usize) -> bool {
        let facts = self.facts_at(place);
        match facts.word {
            Word::Modifier(modifier) if Modifiers::MESH_ROLE.contains(modifier) && facts.role.is_type => false,
            Word::Modifier(_) => matches!(self.kind_at(place + 1), T::Identifier | T::ColonColon),
            Word::Soft(Soft::Signed) => self.kind_at(place + 1) == T::Identifier,
            Word::Soft(Soft::Layout) if self.kind_at(place + 1) == T::LeftParen => {
                let end = self.after_group(place + 1, T::LeftParen, T::RightParen);
                end.is_some_and(|end| self.kind_at(end) == T::Identifier)
            }
            _ => false,
        }
    }

    /// `const` and `volatile` may also follow their type.
    pub(super) fn is_trailing_const_at(&self, place: usize) -> bool {
        matches!(self.word_at(place), Word::Modifier(Modifiers::CONST | Modifiers::VOLATILE))
    }

    /// A `layout(...)` among them adds to `attributes`, as does an attribute that stands late.
    #[inline(always)]
    pub(super) fn modifiers(&mut self, attributes: &mut &'a [Attribute<'a>]) -> Parsed<Modifiers> {
        if matches!(self.word(), Word::Plain) && self.tokens.orders.is_empty() {
            return Ok(Modifiers::empty());
        }
        let mut late = Vec::new();
        let modifiers = self.modifier_list(&mut late)?;
        if !late.is_empty() {
            *attributes = self.keep(&[attributes, &late[..]].concat());
        }
        Ok(modifiers)
    }

    fn modifier_list(&mut self, attributes: &mut Vec<Attribute<'a>>) -> Parsed<Modifiers> {
        let pragmas = &self.tokens.orders[..self.tokens.orders.partition_point(|pragma| pragma.place <= self.at)];
        let mut modifiers = pragmas.last().map_or(Modifiers::empty(), |pragma| pragma.order);
        loop {
            let precedes_attribute = self.kind_after(1) == T::LeftBracket && self.kind_after(2) == T::LeftBracket;
            let word = self.word();
            if !(self.is_modifier_at(self.at) || matches!(word, Word::Modifier(_)) && precedes_attribute) {
                return Ok(modifiers);
            }
            self.bump();
            match word {
                Word::Modifier(modifier) => modifiers |= modifier,
                Word::Soft(Soft::Layout) => attributes.extend(self.layout_list()?),
                _ => {}
            }
            attributes.extend(self.attributes()?);
        }
    }

    #[inline(always)]
    pub(super) fn type_name(&mut self, attributes: &mut &'a [Attribute<'a>]) -> Parsed<TypeName<'a>> {
        let modifiers = self.modifiers(attributes)?;
        self.type_name_with(modifiers)
    }

    /// A type in a place where attributes mean nothing.
    pub(super) fn bare_type_name(&mut self) -> Parsed<TypeName<'a>> {
        self.type_name(&mut &[][..])
    }

    #[inline(always)]
    pub(super) fn type_name_with(&mut self, modifiers: Modifiers) -> Parsed<TypeName<'a>> {
        if !self.is_plain_name_at(self.at) || matches!(self.word_at(self.at + 1), Word::Modifier(_)) {
            return self.any_type_name(modifiers);
        }
        let name = self.identifier()?;
        Ok(TypeName { modifiers, specifier: Specifier::Named(Path::of(name)), sizes: &[], span: name.span })
    }

    fn any_type_name(&mut self, mut modifiers: Modifiers) -> Parsed<TypeName<'a>> {
        let span = self.peek().span;
        let specifier = match self.word() {
            Word::Key(Key::Struct) => self.nested(Self::struct_specifier)?,
            Word::Soft(Soft::Interface) if self.is_name_at(self.at + 1) && self.kind_after(2) == T::LeftBrace => {
                self.nested(Self::struct_specifier)?
            }
            Word::Key(Key::Enum) => self.nested(Self::enum_specifier)?,
            Word::Soft(Soft::Unsigned) => {
                self.bump();
                let has_name = self.facts_at(self.at).role.is_type;
                Specifier::Unsigned(if has_name { Some(self.storage.alloc(self.path()?)) } else { None })
            }
            _ if self.is_name_at(self.at) || self.is_at(T::ColonColon) => Specifier::Named(self.path()?),
            _ => return Err(self.unexpected("a type")),
        };
        while let Word::Modifier(modifier) = self.word()
            && (self.is_trailing_const_at(self.at) || self.is_name_at(self.at + 1))
        {
            self.bump();
            modifiers |= modifier;
        }
        Ok(TypeName { modifiers, specifier, sizes: &[], span })
    }

    /// A type with its array sizes, but no name.
    pub(super) fn unnamed_type(&mut self) -> Parsed<TypeName<'a>> {
        let ty = self.bare_type_name()?;
        Ok(TypeName { sizes: self.array_sizes()?, ..ty })
    }

    #[inline(always)]
    pub(super) fn array_sizes(&mut self) -> Parsed<&'a [ArraySize]> {
        if self.is_at(T::LeftBracket) { self.array_size_list() } else { Ok(&[]) }
    }

    fn array_size_list(&mut self) -> Parsed<&'a [ArraySize]> {
        let mut sizes = Items::new();
        while self.is_at(T::LeftBracket) && self.kind_after(1) != T::LeftBracket {
            self.bump();
            sizes.push(if self.is_at(T::RightBracket) {
                None
            } else {
                Some(self.with_angles(false, Self::conditional)?)
            });
            self.expect(T::RightBracket, "`]`")?;
        }
        Ok(self.keep(&sizes))
    }

    fn struct_specifier(&mut self) -> Parsed<Specifier<'a>> {
        let (span, attributes) = (self.bump().span, self.attributes()?);
        let mut definition = Struct { attributes, name: None, bases: &[], members: None, span, close: span };
        if self.is_name_at(self.at) {
            self.declare(self.peek().name(), true);
            let name = self.path()?;
            (definition.span, definition.name) = (name.last().span, Some(name));
        }
        let mut bases = Items::new();
        while self.eat(if bases.is_empty() { T::Colon } else { T::Comma }) {
            self.eat_word(Word::Soft(Soft::Access));
            bases.push(self.path()?);
        }
        definition.bases = self.keep(&bases);
        if self.is_at(T::LeftBrace) || definition.name.is_none() || !definition.bases.is_empty() {
            let outer = std::mem::take(&mut self.in_function);
            let members = self.braced_declarations();
            self.in_function = outer;
            (definition.members, definition.close) = (Some(members?), self.end_span());
        }
        Ok(Specifier::Struct(self.storage.alloc(definition)))
    }

    fn enum_specifier(&mut self) -> Parsed<Specifier<'a>> {
        let (span, is_scoped) = (self.bump().span, self.eat_key(Key::Struct));
        let mut definition = Enum { name: None, is_scoped, underlying: None, enumerators: None, span };
        if self.is_name_at(self.at) {
            let name = self.identifier()?;
            self.declare(name.name, true);
            (definition.span, definition.name) = (name.span, Some(name));
        }
        if self.eat(T::Colon) {
            definition.underlying = Some(self.bare_type_name()?);
        }
        if self.is_at(T::LeftBrace) || definition.name.is_none() {
            self.expect(T::LeftBrace, "`{`")?;
            definition.enumerators = Some(self.separated(T::RightBrace, "`}`", Self::enumerator)?);
        }
        Ok(Specifier::Enum(self.storage.alloc(definition)))
    }

    fn enumerator(&mut self) -> Parsed<Enumerator> {
        let name = self.identifier()?;
        self.declare(name.name, false);
        Ok(Enumerator { name, value: if self.eat(T::Equal) { Some(self.conditional()?) } else { None } })
    }
}
