//! The stream of tokens: what macros left pending first, then the innermost open file.

use std::collections::BTreeMap;

use glasswing_base::index::Index;
use glasswing_base::{FileId, SourceMap, Span};

use crate::conditional::Conditional;
use crate::define::Macros;
use crate::lexer::{Bookmark, Lexer};
use crate::print::Echo;
use crate::token::Internal;
use crate::{Context, FloatSuffix, Includer, IntSuffix, Options, Token, TokenKind, code, limit};

pub struct Preprocessor<'a> {
    pub(crate) lexer: Lexer,
    /// The files that wait for an include to end, outermost first.
    pub(crate) includers: Vec<Lexer>,
    /// The texts still to be read, last first.
    inputs: Vec<FileId>,
    pub(crate) includer: Option<&'a mut dyn Includer>,
    /// The identities of the files that said `#pragma once`.
    pub(crate) once: Vec<String>,
    pub(crate) included_bytes: usize,
    pub(crate) conditionals: Vec<Conditional>,
    /// Where the inactive groups of headers end, by their starts.
    pub(crate) group_ends: BTreeMap<Bookmark, Bookmark>,
    pub(crate) macros: Macros,
    /// Tokens to read before the file's, last first.
    pub(crate) pending: Vec<Token>,
    /// A stack that holds the arguments and results of the macro calls under way.
    pub(crate) scratch: Vec<Token>,
    pub(crate) nesting: u32,
    pub(crate) expanded_tokens: usize,
    /// The next value of `__COUNTER__`.
    pub(crate) counter: u32,
    pub(crate) pragmas: Vec<Box<[Token]>>,
    /// `Some` when the result is text, which keeps some directives.
    pub(crate) echoes: Option<Vec<Echo>>,
    pub(crate) halted: bool,
    pub(crate) expands_before_pasting: bool,
    pub(crate) ignores_line_directives: bool,
    /// `Some` for an editor.
    pub(crate) index: Option<Box<Index>>,
}

impl<'a> Preprocessor<'a> {
    /// Reads `first`, then each of `rest`. Without an includer, `#include` is an error.
    pub fn new(first: FileId, rest: &[FileId], sources: &SourceMap, includer: Option<&'a mut dyn Includer>) -> Self {
        Self {
            lexer: Lexer::new(first, sources),
            includers: Vec::new(),
            inputs: rest.iter().rev().copied().collect(),
            includer,
            once: Vec::new(),
            included_bytes: 0,
            conditionals: Vec::new(),
            group_ends: BTreeMap::new(),
            macros: Macros::default(),
            pending: Vec::new(),
            scratch: Vec::new(),
            nesting: 0,
            expanded_tokens: 0,
            counter: 0,
            pragmas: Vec::new(),
            echoes: None,
            halted: false,
            expands_before_pasting: false,
            ignores_line_directives: false,
            index: None,
        }
    }

    /// Takes the options that change how directives and macros work.
    #[must_use]
    pub fn with_options(self, options: &Options) -> Self {
        let Options { expands_before_pasting, ignores_line_directives, .. } = *options;
        Self { expands_before_pasting, ignores_line_directives, ..self }
    }

    /// Appends what [`Self::next`] would give, as long as that takes no directive, expansion or message, and until
    /// `tokens` has the length `most`. So a parser may read these ahead. Most tokens are of this kind.
    pub fn read_plain(&mut self, tokens: &mut Vec<Token>, most: usize, cx: &mut Context<'_>) {
        // Then each statement must be counted against their limit.
        if cx.diagnostics.has_errors() {
            return;
        }
        let Self { lexer, macros, pending, .. } = self;
        let dialect = &*cx.dialect;
        // The versions are those of `u`, which came after `f`.
        let takes_suffixes = dialect.is_hlsl() || dialect.at_least(130, 300);
        while let Some(&token) = pending.last() {
            match token.kind {
                TokenKind::Internal(Internal::MacroEnd) => macros.list[token.payload as usize].busy = false,
                TokenKind::Identifier if macros.is_macro(token.name(), cx.names, dialect) => return,
                kind if tokens.len() < most && needs_no_check(kind, takes_suffixes) => tokens.push(token),
                _ => return,
            }
            pending.pop();
        }
        lexer.read_plain(cx.names, |token, names| {
            let is_ready = match token.kind {
                TokenKind::Identifier => !macros.is_macro(token.name(), names, dialect),
                kind => needs_no_check(kind, takes_suffixes),
            };
            if is_ready { &mut *tokens } else { &mut *pending }.push(token);
            is_ready && tokens.len() < most
        });
    }

    /// The next token for a parser. `End` repeats.
    pub fn next(&mut self, cx: &mut Context<'_>) -> Token {
        loop {
            let token = self.expanded(cx);
            match token.kind {
                TokenKind::Int(IntSuffix::None) | TokenKind::Float(FloatSuffix::None) => return token,
                TokenKind::Internal(Internal::Number) => return self.read_number(token, cx),
                TokenKind::Int(_) | TokenKind::Float(_) | TokenKind::String | TokenKind::Internal(_) => {
                    self.count_errors(token.span, cx);
                    if self.admit(token, cx) {
                        return token;
                    }
                }
                TokenKind::Semicolon => {
                    self.count_errors(token.span, cx);
                    return token;
                }
                _ => return token,
            }
        }
    }

    /// Carries out every directive, and passes the lines between them unread.
    pub fn run_directives(mut self, cx: &mut Context<'_>) {
        // What has been searched for a `#`. Most of a file follows its last one, and is passed at once.
        let mut searched = 0..0;
        loop {
            match self.read_file(cx) {
                Token { kind: TokenKind::End, .. } => return,
                token if token.has(Token::LINE_START) => {
                    if !searched.contains(&self.lexer.here().start) {
                        searched = self.lexer.search_for_hash();
                    }
                    self.lexer.skip_line(cx);
                }
                token => self.count_errors(token.span, cx),
            }
        }
    }

    /// The tokens after `#pragma`, unexpanded, for a token of kind `Pragma`.
    pub fn pragma(&self, token: Token) -> &[Token] {
        &self.pragmas[token.payload as usize]
    }

    /// The next token, with macros expanded.
    #[inline(always)]
    pub(crate) fn expanded(&mut self, cx: &mut Context<'_>) -> Token {
        loop {
            let mut token = match self.pending.is_empty() {
                true => self.read_file(cx),
                false => self.next_unexpanded(cx),
            };
            if token.kind != TokenKind::Identifier || self.macros.is_plain(token.name()) || !self.expand(&mut token, cx)
            {
                return token;
            }
        }
    }

    /// [`Self::expanded`], for the places where speed matters less than size.
    #[inline(never)]
    pub(crate) fn next_expanded(&mut self, cx: &mut Context<'_>) -> Token {
        self.expanded(cx)
    }

    /// The next token, with directives carried out.
    pub(crate) fn unexpanded(&mut self, cx: &mut Context<'_>) -> Token {
        let mut plain = None;
        if self.pending.is_empty() {
            self.lexer.read_plain(cx.names, |token, _| {
                plain = Some(token);
                false
            });
        }
        plain.unwrap_or_else(|| self.next_unexpanded(cx))
    }

    #[inline(never)]
    fn next_unexpanded(&mut self, cx: &mut Context<'_>) -> Token {
        while let Some(&token) = self.pending.last() {
            if token.kind == TokenKind::Internal(Internal::Stop) {
                return token;
            }
            self.pending.pop();
            if token.kind != TokenKind::Internal(Internal::MacroEnd) {
                return token;
            }
            self.macros.list[token.payload as usize].busy = false;
        }
        self.read_file(cx)
    }

    #[inline(always)]
    fn read_file(&mut self, cx: &mut Context<'_>) -> Token {
        loop {
            let token = self.lexer.next(cx);
            match token.kind {
                TokenKind::Internal(Internal::Hash | Internal::HashHash) if token.has(Token::LINE_START) => {
                    if let Some(token) = self.directive(token, cx) {
                        return token;
                    }
                }
                TokenKind::End => {
                    if let Some(token) = self.next_file(token, cx) {
                        return token;
                    }
                }
                _ => return token,
            }
        }
    }

    /// Makes `token` the next to be read again.
    pub(crate) fn put_back(&mut self, token: Token) {
        if !matches!(token.kind, TokenKind::End | TokenKind::Internal(Internal::Stop)) {
            self.pending.push(token);
        }
    }

    /// Leaves a file at its `end`. Gives a token, unless the next one is to come from another file.
    #[cold]
    fn next_file(&mut self, end: Token, cx: &mut Context<'_>) -> Option<Token> {
        if let Some(includer) = self.includers.pop() {
            self.lexer = includer;
            self.echo_return(cx)
        } else if let Some(file) = self.inputs.pop() {
            self.lexer = Lexer::new(file, cx.sources);
            None
        } else {
            self.close_conditionals(cx);
            Some(end)
        }
    }

    pub(crate) fn count_errors(&mut self, span: Span, cx: &mut Context<'_>) {
        if cx.diagnostics.error_count() >= limit::ERRORS {
            self.halt(format!("stopped at the limit of {} errors", limit::ERRORS), span, cx);
        }
    }

    /// Reports a limit, and makes this the end of the input.
    #[cold]
    pub(crate) fn halt(&mut self, message: String, span: Span, cx: &mut Context<'_>) {
        if !std::mem::replace(&mut self.halted, true) {
            cx.diagnostics.error(code::LIMIT, span, message);
        }
        self.pending.clear();
        self.includers.clear();
        self.inputs.clear();
        self.conditionals.clear();
        self.lexer.skip_file();
    }
}

/// Whether every dialect has such a token. The suffixes `u` and `f` are common enough to be asked about at once.
#[inline(always)]
fn needs_no_check(kind: TokenKind, takes_suffixes: bool) -> bool {
    match kind {
        TokenKind::Int(IntSuffix::None) | TokenKind::Float(FloatSuffix::None) => true,
        TokenKind::Int(IntSuffix::Unsigned) | TokenKind::Float(FloatSuffix::Float) => takes_suffixes,
        TokenKind::Int(_) | TokenKind::Float(_) | TokenKind::String | TokenKind::Pragma => false,
        TokenKind::Internal(_) | TokenKind::End => false,
        _ => true,
    }
}
