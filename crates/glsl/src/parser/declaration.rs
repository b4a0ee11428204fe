//! Declarations of variables, blocks and functions.

use glasswing_base::Name;
use glasswing_preprocess::TokenKind;
use glasswing_tree::{NodeId, SpirvInstruction, Type};
use smallvec::SmallVec;

use super::{Parsed, Parser};
use crate::check::Prototype;
use crate::keywords::Word;
use crate::syntax::{
    Attribute, Declarator, Definition, FullType, Identifier, Initializer, Qualification, Qualified, Scoping,
    TypeSpecifier,
};

type Declaration = Parsed<Option<NodeId>>;

/// What may stand before a function's prototype.
#[derive(Default)]
pub struct FunctionPrefix {
    attributes: Vec<Attribute>,
    instruction: Option<SpirvInstruction>,
}

impl Parser<'_, '_> {
    pub(super) fn external_declaration(&mut self) -> Parsed<()> {
        if self.eat(TokenKind::Semicolon) {
            self.check.stray_semicolon(self.previous);
        } else if let Some(node) = self.declaration()? {
            self.check.unit.items.push(node);
        }
        Ok(())
    }

    /// Gives the node that initializes what it declares, or that defines a function.
    pub(super) fn declaration(&mut self) -> Declaration {
        let mut prefix: Option<FunctionPrefix> = None;
        if self.peek() == TokenKind::LeftBracket {
            prefix.get_or_insert_default().attributes = self.attributes()?;
        }
        match self.word() {
            Some(Word::DefaultPrecision) => return self.default_precision().map(|()| None),
            Some(Word::SpirvExecutionMode(form)) => return self.spirv_execution_mode(form).map(|()| None),
            Some(Word::SpirvInstruction) => {
                prefix.get_or_insert_default().instruction = Some(self.spirv_instruction()?);
            }
            _ => {}
        }
        let qualification = self.qualification()?;
        if !qualification.span.is_none() && prefix.is_none() {
            if self.eat(TokenKind::Semicolon) {
                self.check.defaults(qualification);
                return Ok(None);
            }
            if let Some(name) = self.peek_name() {
                match self.second().token.kind {
                    TokenKind::LeftBrace => return self.block(qualification),
                    TokenKind::Semicolon | TokenKind::Comma if !self.check.is_type_name(name) => {
                        return self.requalification(qualification).map(|()| None);
                    }
                    _ => {}
                }
            }
        }
        let specifier = self.type_specifier()?;
        self.typed_declaration(qualification, specifier, prefix)
    }

    fn default_precision(&mut self) -> Parsed<()> {
        self.take();
        let Some(Word::Precision(precision)) = self.word() else {
            return Err(self.unexpected("`highp`, `mediump` or `lowp`"));
        };
        self.take();
        let specifier = self.type_specifier()?;
        self.check.set_default_precision(&specifier, precision);
        self.semicolon()
    }

    /// `invariant a, b;`
    fn requalification(&mut self, mut qualification: Qualification) -> Parsed<()> {
        self.check.settle_global_storage(&mut qualification);
        self.separated(TokenKind::Semicolon, |this| {
            let name = this.identifier()?;
            this.check.requalify(&qualification, name);
            Ok(())
        })?;
        Ok(())
    }

    fn block(&mut self, qualification: Qualification) -> Declaration {
        let name = self.identifier()?;
        let members = self.members(Definition::Block)?;
        let instance = if self.peek() == TokenKind::Identifier && !self.at_type() && self.word().is_none() {
            Some(self.declarator()?)
        } else {
            None
        };
        let node = self.check.block(qualification, name, members, instance);
        self.semicolon()?;
        Ok(node)
    }

    pub(super) fn declarator(&mut self) -> Parsed<Declarator> {
        let Identifier { name, span } = self.identifier()?;
        Ok(Declarator { name, span, sizes: self.sizes()? })
    }

    /// The rest of a declaration, after its type.
    pub(super) fn typed_declaration(
        &mut self,
        qualification: Qualification,
        specifier: TypeSpecifier,
        prefix: Option<FunctionPrefix>,
    ) -> Declaration {
        let full_type = self.check.full_type(qualification, specifier);
        if prefix.is_none() && self.eat(TokenKind::Semicolon) {
            self.check.bare_type(&full_type);
            return Ok(None);
        }
        let mut name = self.identifier()?;
        if prefix.is_some() || self.peek() == TokenKind::LeftParen {
            return self.function(&full_type, name, prefix.unwrap_or_default());
        }
        let mut initializations = SmallVec::<[NodeId; 4]>::new();
        loop {
            match self.variable(&full_type, name) {
                Ok(node) => initializations.extend(node),
                Err(stop) => {
                    self.check.declare_faulty(name);
                    self.check.note_faulty(name);
                    return Err(stop);
                }
            }
            if !self.eat(TokenKind::Comma) {
                break;
            }
            name = self.identifier()?;
        }
        self.semicolon()?;
        let span = initializations.first().map(|&first| self.check.unit[first].span);
        Ok(self.check.sequence(&initializations, Scoping::Enclosing, span.unwrap_or_default()))
    }

    fn variable(&mut self, full_type: &FullType, Identifier { name, span }: Identifier) -> Declaration {
        let declarator = Declarator { name, span, sizes: self.sizes()? };
        let mut initializer = None;
        if self.eat(TokenKind::Equal) {
            let equal = self.previous;
            initializer = Some((self.initializer()?, equal));
        }
        Ok(self.check.variable(full_type, &declarator, initializer))
    }

    pub(super) fn initializer(&mut self) -> Parsed<Initializer> {
        if !self.eat(TokenKind::LeftBrace) {
            return self.assignment().map(Initializer::Expression);
        }
        let (span, mut items) = (self.previous, Vec::new());
        while self.peek() != TokenKind::RightBrace {
            items.push(self.nested(Self::initializer)?);
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        self.expect(TokenKind::RightBrace)?;
        Ok(Initializer::List(items, span))
    }

    fn function(&mut self, result: &FullType, name: Identifier, prefix: FunctionPrefix) -> Declaration {
        let FunctionPrefix { mut attributes, instruction } = prefix;
        let mut prototype = self.check.prototype(result, name, instruction);
        self.parameters(&mut prototype)?;
        let end = self.previous;
        if self.peek() == TokenKind::LeftBracket {
            attributes.extend(self.attributes()?);
        }
        self.check.function_attributes(&mut prototype, &attributes);
        if self.peek() != TokenKind::LeftBrace || !self.check.is_global() {
            self.check.declare_function(prototype);
            return self.semicolon().map(|()| None);
        }
        let function = self.check.begin_function(prototype);
        let body = self.braced_statements(Scoping::Enclosing);
        if self.check.is_recording() {
            self.note_extent(name.span, body.is_ok());
        }
        let node = self.check.end_function(function, body.as_ref().ok().copied().flatten(), end, self.previous);
        body.map(|_| Some(node))
    }

    fn parameters(&mut self, prototype: &mut Prototype) -> Parsed<()> {
        self.expect(TokenKind::LeftParen)?;
        if self.word() == Some(Word::Type(Type::VOID)) && self.second().token.kind == TokenKind::RightParen {
            self.take();
        }
        if self.eat(TokenKind::RightParen) {
            return Ok(());
        }
        self.separated(TokenKind::RightParen, |this| {
            if this.eat(TokenKind::Ellipsis) {
                this.check.ellipsis(prototype, this.previous);
                return Ok(());
            }
            let qualification = this.qualifiers(Qualified::Parameter)?;
            let specifier = this.type_specifier()?;
            let declarator = match this.peek() {
                TokenKind::Identifier => this.declarator()?,
                _ => Declarator { name: Name::EMPTY, span: specifier.span, sizes: SmallVec::new() },
            };
            if this.eat(TokenKind::Equal) {
                error!(this.check, BAD_FUNCTION, this.previous, "a parameter cannot have a default value");
                this.initializer()?;
            }
            this.check.parameter(prototype, &FullType { qualification, specifier }, &declarator);
            Ok(())
        })?;
        Ok(())
    }
}
