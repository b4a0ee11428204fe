//! What a declaration says besides its type and name: attributes, semantics, registers and offsets.

use glasswing_preprocess::TokenKind as T;

use super::{Items, Parsed, Parser};
use crate::{Annotation, Attribute, RegisterPart};

impl<'a> Parser<'_, 'a> {
    #[inline(always)]
    pub(super) fn attributes(&mut self) -> Parsed<&'a [Attribute<'a>]> {
        if self.is_at(T::LeftBracket) { self.attribute_lists() } else { Ok(&[]) }
    }

    fn attribute_lists(&mut self) -> Parsed<&'a [Attribute<'a>]> {
        let mut attributes = Items::new();
        while self.eat(T::LeftBracket) {
            let is_double = self.eat(T::LeftBracket);
            attributes.extend_from_slice(self.separated(T::RightBracket, "`]`", Self::attribute)?);
            if is_double {
                self.expect(T::RightBracket, "`]`")?;
            }
        }
        Ok(self.keep(&attributes))
    }

    fn attribute(&mut self) -> Parsed<Attribute<'a>> {
        let first = self.identifier()?;
        let (mut name, mut span) = (self.names[first.name].to_ascii_lowercase(), first.span);
        if self.eat(T::ColonColon) {
            let second = self.identifier()?;
            name = format!("{name}::{}", self.names[second.name].to_ascii_lowercase());
            span = span.to(second.span);
        }
        let arguments = if self.is_at(T::LeftParen) { self.arguments()? } else { &[] };
        Ok(Attribute { name: self.storage.alloc_str(&name), arguments, span })
    }

    /// The list after `layout`, which glslang takes over from GLSL.
    pub(super) fn layout_list(&mut self) -> Parsed<&'a [Attribute<'a>]> {
        self.expect(T::LeftParen, "`(`")?;
        self.separated(T::RightParen, "`)`", |this| {
            let item = this.identifier()?;
            let arguments =
                if this.eat(T::Equal) { std::slice::from_ref(this.storage.alloc(this.conditional()?)) } else { &[] };
            let name = format!("layout::{}", this.names[item.name].to_ascii_lowercase());
            Ok(Attribute { name: this.storage.alloc_str(&name), arguments, span: item.span })
        })
    }

    /// What follows a declared name after a `:`. The `<annotations>` of effect files are skipped.
    #[inline(always)]
    pub(super) fn annotations(&mut self) -> Parsed<&'a [Annotation<'a>]> {
        if matches!(self.peek().kind, T::Less | T::Colon) { self.annotation_list() } else { Ok(&[]) }
    }

    fn annotation_list(&mut self) -> Parsed<&'a [Annotation<'a>]> {
        let mut annotations = Items::new();
        loop {
            if self.is_at(T::Less) {
                self.skip_group(T::Less, T::Greater)?;
            } else if self.eat(T::Colon) {
                annotations.extend(self.annotation()?);
            } else {
                return Ok(self.keep(&annotations));
            }
        }
    }

    fn annotation(&mut self) -> Parsed<Option<Annotation<'a>>> {
        let keyword = if self.is_at(T::Identifier) { &self.names[self.peek().name()] } else { "" };
        let parse: fn(&mut Self) -> Parsed<Option<Annotation<'a>>> = match (keyword, self.kind_after(1)) {
            ("register", T::LeftParen) => |this| this.register().map(Some),
            ("packoffset", T::LeftParen) => |this| this.pack_offset().map(Some),
            ("layout", T::LeftParen) => |this| this.layout_list().map(|items| Some(Annotation::Layout(items))),
            // Payload access qualifiers are promises that SPIR-V has no use for.
            ("read" | "write", T::LeftParen) => |this| this.skip_group(T::LeftParen, T::RightParen).map(|()| None),
            ("", _)
            | (
                _,
                T::ColonColon | T::LeftParen | T::Plus | T::Minus | T::Star | T::Slash | T::ShiftLeft | T::ShiftRight,
            ) => {
                return self.conditional().map(|width| Some(Annotation::BitWidth(width)));
            }
            _ => {
                let token = self.bump();
                return Ok(Some(Annotation::Semantic(crate::Identifier { name: token.name(), span: token.span })));
            }
        };
        self.bump();
        parse(self)
    }

    fn register(&mut self) -> Parsed<Annotation<'a>> {
        self.bump();
        let part = |this: &mut Self| {
            let (name, mut index) = (this.identifier()?, None);
            if this.eat(T::LeftBracket) {
                index = Some(this.conditional()?);
                this.expect(T::RightBracket, "`]`")?;
            }
            Ok(RegisterPart { name, index })
        };
        self.separated(T::RightParen, "`)`", part).map(Annotation::Register)
    }

    fn pack_offset(&mut self) -> Parsed<Annotation<'a>> {
        self.bump();
        let register = self.identifier()?;
        let component = if self.eat(T::Dot) { Some(self.identifier()?) } else { None };
        self.expect(T::RightParen, "`)`")?;
        Ok(Annotation::PackOffset { register, component })
    }
}
