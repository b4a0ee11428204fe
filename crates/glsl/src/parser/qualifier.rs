//! Qualifiers.

use glasswing_preprocess::TokenKind;

use super::{Parsed, Parser};
use crate::keywords::Word;
use crate::syntax::{Identifier, Qualification, Qualified};

impl Parser<'_, '_> {
    /// Any number of qualifiers, before anything but a parameter.
    pub(super) fn qualification(&mut self) -> Parsed<Qualification> {
        self.qualifiers(Qualified::Other)
    }

    pub(super) fn qualifiers(&mut self, qualified: Qualified) -> Parsed<Qualification> {
        let mut all = Qualification::default();
        while let Some(word) = self.word().filter(|word| word.is_qualifier()) {
            let token = self.take();
            let keyword = Identifier { name: token.name(), span: token.span };
            if all.span.is_none() {
                all.span = token.span;
            }
            match word {
                Word::Layout => self.layout(&mut all)?,
                Word::Subroutine => self.subroutine(keyword)?,
                Word::SpirvDecorate(form) => self.spirv_decorate(form, &mut all)?,
                Word::SpirvStorageClass => self.spirv_storage_class(&mut all)?,
                _ => self.check.add_qualifier(&mut all.qualifiers, word, keyword, qualified),
            }
        }
        Ok(all)
    }

    fn layout(&mut self, all: &mut Qualification) -> Parsed<()> {
        self.expect(TokenKind::LeftParen)?;
        let mut layout = *self.check.unit.layout(all.qualifiers);
        self.separated(TokenKind::RightParen, |this| {
            if this.peek() != TokenKind::Identifier {
                return Err(this.unexpected("a layout qualifier"));
            }
            let token = this.take();
            let value = if this.eat(TokenKind::Equal) { Some(this.conditional()?) } else { None };
            this.check.add_layout(&mut layout, all, Identifier { name: token.name(), span: token.span }, value);
            Ok(())
        })?;
        all.qualifiers = self.check.unit.with_layout(all.qualifiers, &layout);
        Ok(())
    }

    fn subroutine(&mut self, keyword: Identifier) -> Parsed<()> {
        error!(self.check, UNSUPPORTED, keyword.span, "subroutines are not supported")
            .note("SPIR-V has none; use a `switch` on a uniform or a specialization constant");
        if self.eat(TokenKind::LeftParen) {
            self.separated(TokenKind::RightParen, |this| this.identifier().map(drop))?;
        }
        Ok(())
    }
}
