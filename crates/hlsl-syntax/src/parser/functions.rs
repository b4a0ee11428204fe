//! Functions, methods and operators.

use glasswing_preprocess::TokenKind as T;

use super::expressions::operator_sign;
use super::{Parsed, Parser, Soft, Word};
use crate::{
    Attribute, Block, CONVERSION_NAME, Declaration, Function, Identifier, Modifiers, Parameter, Path, Statement,
    StatementKind, TypeName,
};

impl<'a> Parser<'_, 'a> {
    /// Whether the name of an operator begins at `place`. A variable may be called `operator` too.
    #[inline]
    pub(super) fn is_operator_at(&self, place: usize) -> bool {
        self.is_soft_at(place, Soft::Operator)
            && match (self.kind_at(place + 1), self.kind_at(place + 2)) {
                (T::LeftParen, T::RightParen) | (T::LeftBracket, T::RightBracket) => {
                    matches!(self.kind_at(place + 3), T::LeftParen | T::Less)
                }
                (sign, next) => operator_sign(sign).is_some() && matches!(next, T::LeftParen | T::Less),
            }
    }

    pub(super) fn operator_name(&mut self) -> Parsed<Identifier> {
        let start = self.bump().span;
        let sign = match self.bump().kind {
            T::LeftParen if self.eat(T::RightParen) => "()".to_owned(),
            T::LeftBracket if self.eat(T::RightBracket) => "[]".to_owned(),
            kind => operator_sign(kind).ok_or_else(|| self.unexpected("an operator"))?,
        };
        Ok(Identifier { name: self.names.intern(&format!("operator{sign}")), span: start.to(self.last_span()) })
    }

    pub(super) fn is_at_conversion(&self) -> bool {
        self.is_soft_at(self.at, Soft::Operator) && self.kind_after(1) == T::Identifier
    }

    /// `operator float() { ... }`
    pub(super) fn conversion(
        &mut self,
        attributes: &'a [Attribute<'a>],
        modifiers: Modifiers,
    ) -> Parsed<Declaration<'a>> {
        let name = Identifier { span: self.bump().span, name: self.names.intern(CONVERSION_NAME) };
        let result = self.type_name_with(modifiers)?;
        self.function(attributes, result, Path::of(name))
    }

    /// A function from its `(` on.
    pub(super) fn function(
        &mut self,
        attributes: &'a [Attribute<'a>],
        result: TypeName<'a>,
        name: Path<'a>,
    ) -> Parsed<Declaration<'a>> {
        let outer = std::mem::replace(&mut self.in_function, true);
        let function = self.scoped(|this| {
            let parameters = this.parameters()?;
            let is_const = this.eat_word(Word::Modifier(Modifiers::CONST));
            let annotations = this.annotations()?;
            let body = if this.is_at(T::LeftBrace) {
                Some(this.skim_body().map_or_else(|| this.nested(Self::block), Ok)?)
            } else {
                this.close(T::Semicolon, "`;` or `{`")?;
                None
            };
            Ok(Declaration::Function(this.storage.alloc(Function {
                attributes,
                result,
                name,
                parameters,
                is_const,
                annotations,
                body,
            })))
        });
        self.in_function = outer;
        function
    }

    /// Passes over a body in a skimmed file. To the checker it is one whose errors have been reported.
    #[inline]
    fn skim_body(&mut self) -> Option<Block<'a>> {
        let open = self.skimmed.first().map(|_| self.peek().span)?;
        self.skimmed.binary_search(&self.sources.physical(open)?.file).ok()?;
        self.at = self.after_group(self.at, T::LeftBrace, T::RightBrace)?;
        let statements = self.keep(&[Statement { kind: StatementKind::Error, span: open, last: open }]);
        Some(Block { statements, open, close: self.last_span() })
    }

    fn parameters(&mut self) -> Parsed<&'a [Parameter<'a>]> {
        self.expect(T::LeftParen, "`(`")?;
        if self.kind_after(1) == T::RightParen && self.is_text_at(self.at, "void") {
            self.bump();
        }
        self.separated(T::RightParen, "`)`", Self::parameter)
    }

    #[inline(always)]
    fn parameter(&mut self) -> Parsed<Parameter<'a>> {
        let mut attributes = self.attributes()?;
        let ty = self.type_name(&mut attributes)?;
        let name = if self.is_name_at(self.at) { self.identifier()? } else { self.no_identifier() };
        self.declare(name.name, false);
        let declarator = self.declarator(Path::of(name))?;
        Ok(Parameter { attributes, ty, declarator })
    }
}
