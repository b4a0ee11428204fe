//! What the predefined macros expand to.

use glasswing_base::Span;

use crate::expand::FILE_NAMES;
use crate::lexer::{Scanned, plain_token};
use crate::predefined::Predefined;
use crate::token::Internal;
use crate::{Context, IntSuffix, Preprocessor, Token, TokenKind, code, limit};

impl Preprocessor<'_> {
    /// Reads the macro's operand, if it has one. `None` if it expands to nothing.
    pub(crate) fn predefined_token(
        &mut self,
        predefined: Predefined,
        span: Span,
        cx: &mut Context<'_>,
    ) -> Option<Token> {
        let value = match predefined {
            Predefined::Number(value) => value,
            Predefined::Line => cx.sources.logical(span).line as u32,
            Predefined::File => return Some(self.file_token(span, cx)),
            Predefined::Counter => {
                self.counter += 1;
                self.counter - 1
            }
            Predefined::IncludeLevel => self.includers.len() as u32,
            Predefined::Pragma => return self.pragma_operator(span, cx),
            Predefined::HasInclude => self.in_parentheses(span, cx, Self::has_include).unwrap_or(false).into(),
            Predefined::HasFeature => self.in_parentheses(span, cx, Self::has_feature).unwrap_or(false).into(),
        };
        Some(number(value, span))
    }

    fn file_token(&self, span: Span, cx: &mut Context<'_>) -> Token {
        let location = cx.sources.logical(span);
        match location.name {
            // Preprocessed text names its files, so there the name is the only answer.
            Some(name) if self.echoes.is_some() || cx.dialect.is_hlsl() || cx.dialect.allows(&FILE_NAMES) => {
                if !cx.dialect.is_hlsl() {
                    cx.dialect.require(&FILE_NAMES, "`__FILE__` in a file with a name", span, cx.diagnostics);
                }
                Token::made(TokenKind::String, span, cx.names.intern(name).index() as u64)
            }
            _ => number(location.number as u32, span),
        }
    }

    /// The operand of the macro at `span`, as `read` gives it. A missing one is reported.
    fn in_parentheses<T>(
        &mut self,
        span: Span,
        cx: &mut Context<'_>,
        read: fn(&mut Self, &mut Context<'_>) -> Option<T>,
    ) -> Option<T> {
        if self.nesting >= limit::NESTING {
            self.halt(format!("macro calls nest deeper than the limit of {}", limit::NESTING), span, cx);
            return None;
        }
        self.nesting += 1;
        let operand = self.eat(TokenKind::LeftParen, cx).then(|| read(self, cx)).flatten();
        let operand = operand.filter(|_| self.eat(TokenKind::RightParen, cx));
        self.nesting -= 1;
        if operand.is_none() && !self.halted {
            cx.diagnostics.error(code::BAD_ARGUMENTS, span, "this needs one name or string, in parentheses");
            self.count_errors(span, cx);
        }
        operand
    }

    /// Reads `name` or `scope::name`. No part of C++ or of Clang is promised, so a shader takes its portable path.
    fn has_feature(&mut self, cx: &mut Context<'_>) -> Option<bool> {
        loop {
            let name = Some(self.unexpanded(cx)).filter(|token| token.kind == TokenKind::Identifier)?.name();
            if !self.eat(TokenKind::ColonColon, cx) {
                return Some(&cx.names[name] == "hlsl_vk_buffer_pointer");
            }
        }
    }

    fn pragma_operator(&mut self, span: Span, cx: &mut Context<'_>) -> Option<Token> {
        let string = |this: &mut Self, cx: &mut Context<'_>| {
            Some(this.next_expanded(cx)).filter(|token| token.kind == TokenKind::String)
        };
        let text = self.in_parentheses(span, cx, string)?.name();
        let text = cx.names[text].to_owned();
        self.charge(text.len(), span, cx).then_some(())?;
        let (mut tokens, reported) = (Vec::new(), cx.diagnostics.as_slice().len());
        for mut word in text.split_ascii_whitespace() {
            let first = tokens.len();
            while !word.is_empty() {
                let Scanned { kind, payload, length } = plain_token(word, span.start, cx);
                tokens.push(Token::made(kind, span, payload));
                word = &word[length..];
            }
            tokens[first].flags |= Token::SPACE;
        }
        // A pragma may hold any text.
        cx.diagnostics.truncate(reported);
        tokens.retain(|token| !matches!(token.kind, TokenKind::Internal(Internal::Hash | Internal::HashHash)));
        self.pragma_token(tokens.into(), span, cx)
    }
}

fn number(value: u32, span: Span) -> Token {
    Token::made(TokenKind::Int(IntSuffix::None), span, value.into())
}
