//! The syntax of `GL_EXT_spirv_intrinsics`. Each form is a keyword and a list, in which `name = value` comes first.

use glasswing_base::Name;
use glasswing_preprocess::{IntSuffix, Token, TokenKind};
use glasswing_tree::{OperandForm, SpirvEnumerant, SpirvInstruction, SpirvType, Type};

use super::{Parsed, Parser, Stop};
use crate::syntax::Qualification;

/// The `set` and `id` of an instruction, as far as they were given.
type Named = (Option<Name>, Option<u32>);

impl Parser<'_, '_> {
    /// Reads the list in parentheses. `operand` reads each item that has no name.
    fn intrinsic(&mut self, mut operand: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<Named> {
        self.expect(TokenKind::LeftParen)?;
        let mut named = (None, None);
        self.separated(TokenKind::RightParen, |this| {
            if this.peek_name().is_some() && this.second().token.kind == TokenKind::Equal {
                this.named_item(&mut named)
            } else {
                operand(this)
            }
        })?;
        Ok(named)
    }

    fn named_item(&mut self, (set, id): &mut Named) -> Parsed<()> {
        const NUMBER: TokenKind = TokenKind::Int(IntSuffix::None);
        let key = self.identifier()?;
        self.take();
        match self.check.text(key.name) {
            "set" if set.is_none() => *set = Some(self.token(TokenKind::String)?.name()),
            "id" if id.is_none() => *id = Some(self.token(NUMBER)?.int() as u32),
            "extensions" => {
                let names = self.bracketed(TokenKind::String)?.into_iter().map(Token::name);
                self.check.unit.modes.spirv_requirements.extensions.extend(names);
            }
            "capabilities" => {
                let numbers = self.bracketed(NUMBER)?.into_iter().map(|token| token.int() as u32);
                self.check.unit.modes.spirv_requirements.capabilities.extend(numbers);
            }
            _ => {
                let expected = "`extensions`, `capabilities`, one `set` or one `id`";
                error!(self.check, BAD_INTRINSIC, key.span, "expected {expected}");
                return Err(Stop);
            }
        }
        Ok(())
    }

    fn token(&mut self, kind: TokenKind) -> Parsed<Token> {
        let token = self.lexeme().token;
        self.expect(kind).map(|_| token)
    }

    fn bracketed(&mut self, kind: TokenKind) -> Parsed<Vec<Token>> {
        self.expect(TokenKind::LeftBracket)?;
        let mut tokens = Vec::new();
        self.separated(TokenKind::RightBracket, |this| this.token(kind).map(|token| tokens.push(token)))?;
        Ok(tokens)
    }

    fn instruction(&mut self, (set, id): Named) -> SpirvInstruction {
        if id.is_none() {
            error!(self.check, BAD_INTRINSIC, self.previous, "the instruction's number is missing, as in `id = 61`");
        }
        SpirvInstruction { set, id: id.unwrap_or(0) }
    }

    /// A number and its operands.
    fn enumerant(&mut self, form: OperandForm) -> Parsed<SpirvEnumerant> {
        let mut operands = Vec::new();
        self.intrinsic(|this| this.conditional().map(|operand| operands.push(operand)))?;
        Ok(self.check.spirv_enumerant(form, operands, self.previous))
    }

    pub(super) fn spirv_instruction(&mut self) -> Parsed<SpirvInstruction> {
        self.take();
        let named = self.intrinsic(|this| Err(this.unexpected("`id = ...` or `set = ...`")))?;
        Ok(self.instruction(named))
    }

    pub(super) fn spirv_execution_mode(&mut self, form: OperandForm) -> Parsed<()> {
        self.take();
        let mode = self.enumerant(form)?;
        self.check.unit.modes.spirv_modes.push(mode);
        self.semicolon()
    }

    pub(super) fn spirv_decorate(&mut self, form: OperandForm, all: &mut Qualification) -> Parsed<()> {
        let decoration = self.enumerant(form)?;
        self.check.add_spirv_decoration(&mut all.qualifiers, decoration, self.previous);
        Ok(())
    }

    pub(super) fn spirv_storage_class(&mut self, all: &mut Qualification) -> Parsed<()> {
        let number = self.enumerant(OperandForm::Literal)?.number;
        self.check.add_spirv_storage_class(&mut all.qualifiers, number, self.previous);
        Ok(())
    }

    pub(super) fn spirv_type(&mut self) -> Parsed<Type> {
        self.take();
        let mut operands = Vec::new();
        let named = self.intrinsic(|this| {
            let is_id = this.peek_name().is_some_and(|name| this.check.text(name) == "spirv_id");
            if is_id {
                this.take();
            }
            if this.at_type() {
                let specifier = this.type_specifier()?;
                if this.peek() != TokenKind::LeftParen {
                    operands.push(this.check.spirv_type_as_operand(&specifier));
                    return Ok(());
                }
                this.constructor = Some(specifier);
            }
            let value = this.conditional()?;
            operands.push(this.check.spirv_value_as_operand(value, is_id));
            Ok(())
        })?;
        let instruction = self.instruction(named);
        Ok(self.check.spirv_type(SpirvType { instruction, operands, extent: None }))
    }
}
