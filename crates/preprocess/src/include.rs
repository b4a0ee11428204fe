//! `#include` and `#pragma once`.

use std::sync::Arc;

use glasswing_base::{FileId, FileKind, Span};
use glasswing_lang::{Extension, Gate};

use crate::directive::line_bias;
use crate::lexer::{HeaderName, Lexer};
use crate::print::{Echo, spelling};
use crate::token::Internal;
use crate::{Context, Preprocessor, Token, TokenKind, code, limit};

const INCLUDE: Gate = Gate::extension(&[Extension::GOOGLE_include_directive, Extension::ARB_shading_language_include]);

/// One `#include` directive.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct IncludeRequest<'a> {
    /// What stands between the quotes or the angle brackets.
    pub name: &'a str,
    /// Whether it was written as `<name>`.
    pub angled: bool,
    /// The name of the file that holds the directive.
    pub from: &'a str,
    /// 1 for a directive in the shader itself, 2 for one in a file that the shader includes, and so on.
    pub depth: usize,
}

/// The answer to an [`IncludeRequest`].
#[derive(Clone, Debug)]
pub struct Included {
    name: String,
    text: Arc<str>,
}

impl Included {
    /// `name` appears in messages and debug information, and as `from` in the file's own requests.
    pub fn new(name: impl Into<String>, text: impl Into<Arc<str>>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// The name under which the file was found.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// Supplies the files that a shader includes. The compiler reads none by itself.
pub trait Includer {
    /// Gives the file, or says why not, as in "there is no such file".
    fn include(&mut self, request: &IncludeRequest<'_>) -> Result<Included, String>;

    /// Gives the same text for all names of one file. Only shaders with `#pragma once` cause a call.
    fn identity(&mut self, name: &str) -> String {
        name.to_owned()
    }

    /// Hears that the result depends on the value of a macro from the options, and not only on its being defined.
    #[doc(hidden)]
    fn note_value_read(&mut self, _macro_name: &str) {}
}

impl<F: FnMut(&IncludeRequest<'_>) -> Result<Included, String>> Includer for F {
    fn include(&mut self, request: &IncludeRequest<'_>) -> Result<Included, String> {
        self(request)
    }
}

impl Preprocessor<'_> {
    /// Reads the rest of the directive, and gives the file to enter.
    pub(crate) fn include(&mut self, directive: Span, cx: &mut Context<'_>) -> Option<FileId> {
        if !cx.dialect.is_hlsl() {
            cx.dialect.require(&INCLUDE, "`#include`", directive, cx.diagnostics);
        }
        let HeaderName { name, is_angled: angled, span } =
            self.lexer.header_name(cx).or_else(|| self.computed_header_name(cx))?;
        self.expect_end("#include", cx);
        let depth = self.includers.len() + 1;
        if depth > limit::INCLUDE_DEPTH {
            self.halt(format!("includes nest deeper than the limit of {}", limit::INCLUDE_DEPTH), span, cx);
            return None;
        }
        let request = IncludeRequest { name: &name, angled, from: &cx.sources.file(self.lexer.file).name, depth };
        let answer = match &mut self.includer {
            Some(includer) => includer.include(&request),
            None => Err("the compiler was given no way to read files".to_owned()),
        };
        let included = answer
            .map_err(|why| cx.diagnostics.error(code::INCLUDE_FAILED, span, format!("cannot include `{name}`: {why}")))
            .ok()?;
        self.count_included(included.text.len(), span, cx)?;
        self.note_include(span, &included.name);
        if !self.once.is_empty() && self.once.contains(&self.includer.as_mut()?.identity(&included.name)) {
            return None;
        }
        cx.sources.add_file(&included.name, included.text, FileKind::Included(span)).or_else(|| {
            self.halt("the shader has more than the limit of a gigabyte of text".to_owned(), span, cx);
            None
        })
    }

    /// The name in `#include MACRO`.
    fn computed_header_name(&mut self, cx: &mut Context<'_>) -> Option<HeaderName> {
        let token = self.next_expanded(cx);
        if token.kind == TokenKind::Less && cx.follows_c() {
            return self.angled_name(token.span, cx).map(|name| HeaderName { name, is_angled: true, span: token.span });
        } else if token.kind != TokenKind::String {
            cx.diagnostics.error(code::BAD_DIRECTIVE, token.span, "`#include` needs a \"name\" or a <name>");
            return None;
        }
        Some(HeaderName { name: cx.names[token.name()].to_owned(), is_angled: false, span: token.span })
    }

    /// The tokens that a macro gives between the `<` at `open` and its `>`.
    fn angled_name(&mut self, open: Span, cx: &mut Context<'_>) -> Option<String> {
        let mut name = String::new();
        loop {
            let token = self.next_expanded(cx);
            match token.kind {
                TokenKind::Greater => return Some(name),
                TokenKind::End | TokenKind::Internal(Internal::Stop) => break,
                _ if name.len() > limit::TOKEN_LENGTH => break,
                _ => name
                    .extend([if token.has(Token::SPACE) && !name.is_empty() { " " } else { "" }, &spelling(token, cx)]),
            }
        }
        cx.diagnostics.error(code::BAD_DIRECTIVE, open, "this `<` lacks its `>`");
        None
    }

    /// Reads the operand of `__has_include`, and gives whether `#include` would find that file.
    pub(crate) fn has_include(&mut self, cx: &mut Context<'_>) -> Option<bool> {
        let written = self.pending.is_empty().then(|| self.lexer.header_name(cx)).flatten();
        let HeaderName { name, is_angled: angled, span } = written.or_else(|| self.computed_header_name(cx))?;
        let (from, depth) = (&cx.sources.file(self.lexer.file).name, self.includers.len() + 1);
        let request = IncludeRequest { name: &name, angled, from, depth };
        let found = self.includer.as_mut().and_then(|includer| includer.include(&request).ok());
        self.count_included(found.as_ref().map_or(0, |file| file.text.len()), span, cx)?;
        Some(found.is_some())
    }

    fn count_included(&mut self, bytes: usize, span: Span, cx: &mut Context<'_>) -> Option<()> {
        self.included_bytes += bytes.max(1024);
        if self.included_bytes > limit::INCLUDED_BYTES {
            let message = format!("includes add up to more than the limit of {} MiB", limit::INCLUDED_BYTES >> 20);
            self.halt(message, span, cx);
            return None;
        }
        Some(())
    }

    pub(crate) fn enter(&mut self, file: FileId, directive: Span, cx: &mut Context<'_>) -> Option<Token> {
        self.includers.push(std::mem::replace(&mut self.lexer, Lexer::new(file, cx.sources)));
        self.echo(directive, || Echo::line(1 - line_bias(cx.dialect), None, Some(&cx.sources.file(file).name)))
    }

    /// In preprocessed text, says that the including file goes on.
    pub(crate) fn echo_return(&mut self, cx: &mut Context<'_>) -> Option<Token> {
        let here = self.lexer.here();
        self.echo(Span::NONE, || {
            let location = cx.sources.logical(here);
            let line = location.line.wrapping_add(1 - line_bias(cx.dialect));
            Echo::line(line, Some(location.number).filter(|_| location.name.is_none()), location.name)
        })
    }

    pub(crate) fn include_once(&mut self, cx: &Context<'_>) {
        if let Some(includer) = &mut self.includer {
            self.once.push(includer.identity(&cx.sources.file(self.lexer.file).name));
        }
    }
}
