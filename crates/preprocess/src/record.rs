//! Notes macros, includes and skipped groups for an editor.

use glasswing_base::Span;
use glasswing_base::index::{Declaration, Include, Index, Kind, Scope};

use crate::define::Macro;
use crate::token::Internal;
use crate::{Context, Preprocessor, Token, TokenKind};

impl Preprocessor<'_> {
    /// Makes it keep an index.
    #[must_use]
    pub fn with_index(mut self) -> Self {
        self.index = Some(Box::default());
        self
    }

    /// What it has noted so far.
    pub fn take_index(&mut self) -> Index {
        self.index.take().map(|index| *index).unwrap_or_default()
    }

    pub(crate) fn note_definition(&mut self, name: Token, definition: &Macro) {
        let Some(index) = &mut self.index else { return };
        index.declarations.push(Declaration::new(name.name(), name.span, Kind::Macro, Some(Scope::GLOBAL)));
        let parameters = &self.macros.tokens[definition.parameters.clone()];
        for parameter in parameters.iter().filter(|token| token.kind == TokenKind::Identifier) {
            index.declarations.push(Declaration::new(parameter.name(), parameter.span, Kind::Parameter, None));
        }
        let body = &self.macros.tokens[definition.body.clone()];
        for token in body.iter().filter(|token| token.kind == TokenKind::Internal(Internal::Parameter)) {
            let parameter = parameters[token.payload as usize];
            index.add_use(parameter.name(), token.span, parameter.span);
        }
        index.unchecked.extend(body.first().zip(body.last()).map(|(first, last)| first.span.to(last.span)));
    }

    /// Notes that `name` means the macro of that name, if there is one.
    #[inline]
    pub(crate) fn note_macro(&mut self, name: Token, cx: &Context<'_>) {
        if let Some(index) = &mut self.index
            && let Some(found) = self.macros.find(name.name(), cx)
        {
            index.add_use(name.name(), name.span, self.macros.list[found].span);
        }
    }

    /// `argument` is a range of the scratch stack.
    pub(crate) fn note_quoted(&mut self, argument: std::ops::Range<usize>) {
        if let Some(index) = &mut self.index {
            let names = self.scratch[argument].iter().filter(|token| token.kind == TokenKind::Identifier);
            index.quoted.extend(names.map(|token| token.span));
        }
    }

    pub(crate) fn note_include(&mut self, span: Span, file: &str) {
        if let Some(index) = &mut self.index {
            index.includes.push(Include { span, file: file.to_owned() });
        }
    }

    /// Notes that all from `start` up to the lexer's place was left out.
    pub(crate) fn note_skipped(&mut self, start: Span) {
        if let Some(index) = &mut self.index {
            index.skipped.push(start.to(self.lexer.here()));
        }
    }
}
