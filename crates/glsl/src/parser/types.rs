//! Types: keywords, names, structures, type parameters and array sizes.

use glasswing_base::Name;
use glasswing_preprocess::TokenKind;
use glasswing_tree::{Family, Member, Scalar, Type};

use super::expression::ADDITIVE;
use super::{Parsed, Parser};
use crate::keywords::Word;
use crate::syntax::{Arguments, Definition, FullType, Identifier, Sizes, TypeSpecifier};

impl Parser<'_, '_> {
    pub(super) fn at_type(&mut self) -> bool {
        match self.peek_name() {
            Some(name) => self.check.is_type_name(name),
            None => self.word().is_some_and(Word::is_type),
        }
    }

    /// An undeclared name before another name can only be meant as a type.
    pub(super) fn at_unknown_type(&mut self) -> bool {
        self.peek_name().is_some_and(|name| !self.check.is_declared(name)) && {
            let second = self.second();
            let is_name = second.token.kind == TokenKind::Identifier && second.word.is_none();
            is_name && self.check.unit.sources.is_one_line(self.current.token.span, second.token.span)
        }
    }

    pub(super) fn type_specifier(&mut self) -> Parsed<TypeSpecifier> {
        let span = self.span();
        let element = match self.word() {
            Some(Word::Type(ty)) => {
                self.take();
                self.refuse_type_parameters(ty)?
            }
            Some(Word::Generic(family, scalar)) => self.nested(|this| this.generic_type(family, scalar))?,
            Some(Word::Struct) => self.nested(Self::structure)?,
            Some(Word::SpirvType) => self.nested(Self::spirv_type)?,
            _ if self.peek_name().is_some() => {
                let name = self.identifier()?;
                self.check.named_type(name)
            }
            _ => return Err(self.unexpected("a type")),
        };
        Ok(TypeSpecifier { element, sizes: self.sizes()?, span })
    }

    /// `[4][]`, or nothing.
    #[inline]
    pub(super) fn sizes(&mut self) -> Parsed<Sizes> {
        let (mut sizes, nesting) = (Sizes::new(), self.nesting);
        while self.eat(TokenKind::LeftBracket) {
            self.deepen()?;
            let span = self.previous;
            let size = if self.peek() == TokenKind::RightBracket { None } else { Some(self.conditional()?) };
            sizes.push(size.map(|size| self.check.array_size(size, span)));
            self.expect(TokenKind::RightBracket)?;
        }
        self.nesting = nesting;
        Ok(sizes)
    }

    fn refuse_type_parameters(&mut self, ty: Type) -> Parsed<Type> {
        let span = self.previous;
        if self.peek() == TokenKind::Less {
            self.nested(Self::type_parameters)?;
            error!(self.check, BAD_TYPE_PARAMETERS, span, "`{}` takes no parameters", self.check.unit.spell(ty));
        }
        Ok(ty)
    }

    fn generic_type(&mut self, family: Family, scalar: Option<Scalar>) -> Parsed<Type> {
        let token = self.take();
        let (component, values) =
            if self.peek() == TokenKind::Less { self.type_parameters()? } else { Default::default() };
        let keyword = Identifier { name: token.name(), span: token.span };
        Ok(self.check.generic_type(keyword, family, scalar, component, &values))
    }

    /// `<T, 1, 2>` or `<1, 2>`.
    fn type_parameters(&mut self) -> Parsed<(Option<Type>, Arguments)> {
        self.take();
        let (mut component, mut values) = (None, Arguments::new());
        self.separated(TokenKind::Greater, |this| {
            if component.is_none() && values.is_empty() && this.at_type() {
                let specifier = this.type_specifier()?;
                if this.peek() != TokenKind::LeftParen {
                    component = Some(this.check.complete_type(&specifier, &[]));
                    return Ok(());
                }
                this.constructor = Some(specifier);
            }
            values.push(this.binary(ADDITIVE)?);
            Ok(())
        })?;
        Ok((component, values))
    }

    fn structure(&mut self) -> Parsed<Type> {
        let span = self.take().span;
        let name = if self.peek() == TokenKind::LeftBrace {
            Identifier { name: Name::EMPTY, span }
        } else {
            self.identifier()?
        };
        let members = self.members(Definition::Struct)?;
        Ok(self.check.structure(name, members))
    }

    /// The members of a structure or a block, in braces.
    pub(super) fn members(&mut self, definition: Definition) -> Parsed<Vec<Member>> {
        let open = self.expect(TokenKind::LeftBrace)?;
        self.check.enter_members(definition, open);
        let mut members = Vec::new();
        loop {
            let start = self.start();
            if self.member_declaration(&mut members).is_err() {
                self.recover(start);
            }
            if matches!(self.peek(), TokenKind::RightBrace | TokenKind::End) || self.is_abandoned {
                break;
            }
        }
        self.check.leave_members(&members);
        self.expect(TokenKind::RightBrace)?;
        Ok(members)
    }

    fn member_declaration(&mut self, members: &mut Vec<Member>) -> Parsed<()> {
        let mut qualification = self.qualification()?;
        let specifier = if self.peek() == TokenKind::LeftBrace && !qualification.span.is_none() {
            // A descriptor heap may declare a buffer's layout in place.
            let span = self.span();
            let inner = self.nested(|this| this.inline_members())?;
            let element = self.check.inline_block(std::mem::take(&mut qualification), inner, span);
            TypeSpecifier { element, sizes: Sizes::new(), span }
        } else {
            self.type_specifier()?
        };
        let full_type = self.check.member_type(FullType { qualification, specifier });
        loop {
            let declarator = self.declarator()?;
            members.push(self.check.member(&full_type, &declarator));
            if !self.eat(TokenKind::Comma) {
                return self.semicolon();
            }
        }
    }

    fn inline_members(&mut self) -> Parsed<Vec<Member>> {
        let outer = std::mem::take(&mut self.check.open_definitions);
        let members = self.members(Definition::Block);
        self.check.open_definitions = outer;
        members
    }
}
