//! Reads a directive's name and carries out the simple ones: `#line`, `#extension`, `#pragma`, `#error`, `#version`.

use glasswing_base::{Diagnostic, Severity, Span, nearest};
use glasswing_lang::{Behavior, Dialect, Extension};

use crate::conditional::Branch;
use crate::expand::FILE_NAMES;
use crate::lexer::without_continuations;
use crate::print::{Echo, spelling};
use crate::token::Internal;
use crate::{Context, IntSuffix, Preprocessor, Token, TokenKind, code};

const STOP: TokenKind = TokenKind::Internal(Internal::Stop);
const DIRECTIVES: &str = "define undef if ifdef ifndef elif else endif include line pragma error version extension";

/// Before GLSL 3.30, `#line` gives the number of its own line and not of the next.
pub(crate) fn line_bias(dialect: &Dialect) -> i32 {
    (!dialect.at_least(330, 100) && !dialect.is_hlsl()).into()
}

impl Preprocessor<'_> {
    /// Carries out the directive that `hash` starts. Some leave a token behind.
    pub(crate) fn directive(&mut self, hash: Token, cx: &mut Context<'_>) -> Option<Token> {
        self.lexer.in_directive = true;
        let name = if hash.kind == TokenKind::Internal(Internal::Hash) { self.unexpanded(cx) } else { hash };
        let span = hash.span.to(name.span);
        let (mut token, mut included) = (None, None);
        match if name.kind == TokenKind::Identifier { &cx.names[name.name()] } else { "" } {
            "define" => self.define(cx),
            "undef" => self.undefine(cx),
            "include" => included = self.include(span, cx),
            "line" => token = self.line(span, cx),
            "pragma" => token = self.read_pragma(span, cx),
            "extension" => token = self.extension(span, cx),
            "version" => token = self.version(span, cx),
            "error" => self.message(Severity::Error, span, cx),
            "warning" if cx.dialect.is_hlsl() => self.message(Severity::Warning, span, cx),
            "" if name.kind == STOP => {}
            text => match Branch::from_name(text) {
                Some(branch) => self.conditional(branch, span, cx),
                None => unknown_directive(name, cx),
            },
        }
        self.finish_line(cx);
        self.lexer.in_directive = false;
        self.count_errors(span, cx);
        match included.filter(|_| !self.halted) {
            Some(file) => self.enter(file, span, cx),
            None => token,
        }
    }

    /// Drops what is left of a directive.
    pub(crate) fn finish_line(&mut self, cx: &mut Context<'_>) {
        while !self.pending.is_empty() && self.unexpanded(cx).kind != STOP {}
        if self.lexer.next_line().is_none() {
            self.lexer.skip_line(cx);
        }
    }

    pub(crate) fn expect_end(&mut self, directive: &str, cx: &mut Context<'_>) {
        let token = self.unexpanded(cx);
        if token.kind != STOP {
            let lenient = cx.dialect.relaxed_errors || cx.dialect.is_hlsl();
            let severity = if lenient { Severity::Warning } else { Severity::Error };
            let message = format!("`{directive}` ends before `{}`", spelling(token, cx));
            cx.diagnostics.push(Diagnostic::new(severity, code::BAD_DIRECTIVE, token.span, message));
            self.finish_line(cx);
        }
    }

    fn message(&mut self, severity: Severity, span: Span, cx: &mut Context<'_>) {
        let text = without_continuations(self.lexer.skip_line(cx));
        let (code, name) = match severity {
            Severity::Error => (code::ERROR_DIRECTIVE, "#error"),
            Severity::Warning => (code::WARNING_DIRECTIVE, "#warning"),
        };
        let message = std::iter::once(name).chain(text.split_whitespace()).collect::<Vec<_>>().join(" ");
        cx.diagnostics.push(Diagnostic::new(severity, code, Span::new(span.start, span.end), message));
    }

    fn line(&mut self, span: Span, cx: &mut Context<'_>) -> Option<Token> {
        let line = self.evaluate(cx)? as i32;
        let (mut number, mut name) = (None, None);
        let token = self.next_expanded(cx);
        if token.kind == TokenKind::String {
            if !cx.dialect.is_hlsl() {
                cx.dialect.require(&FILE_NAMES, "a file name in `#line`", token.span, cx.diagnostics);
            }
            // A backslash separates folders here.
            name = Some(match token.has(Token::MADE) {
                true => cx.names[token.name()].to_owned(),
                false => spelling(token, cx).trim_matches('"').to_owned(),
            });
        } else if token.kind != STOP {
            self.put_back(token);
            number = self.evaluate(cx).map(|number| number as i32);
        }
        self.eat(STOP, cx);
        self.expect_end("#line", cx);
        if self.ignores_line_directives {
            return None;
        }
        let next = line.wrapping_add(line_bias(cx.dialect));
        if let Some(offset) = self.lexer.next_line() {
            cx.sources.set_line(offset, next, number, name.as_deref());
        }
        self.echo(span, || Echo::line(line, number, name.as_deref()))
    }

    fn read_pragma(&mut self, span: Span, cx: &mut Context<'_>) -> Option<Token> {
        let tokens: Box<[Token]> =
            std::iter::from_fn(|| Some(self.unexpanded(cx)).filter(|token| token.kind != STOP)).collect();
        let span = tokens.last().map_or(span, |last| span.to(last.span));
        self.pragma_token(tokens, span, cx)
    }

    /// Carries out a pragma, or gives the token that stands for it.
    pub(crate) fn pragma_token(&mut self, tokens: Box<[Token]>, span: Span, cx: &mut Context<'_>) -> Option<Token> {
        let once = matches!(*tokens, [word] if word.kind == TokenKind::Identifier && &cx.names[word.name()] == "once");
        if once {
            self.include_once(cx);
        }
        if self.echoes.is_some() {
            return self.echo(span, || Echo::pragma(&tokens, cx));
        } else if once || tokens.is_empty() {
            return None;
        }
        self.pragmas.push(tokens);
        Some(Token::made(TokenKind::Pragma, span, self.pragmas.len() as u64 - 1))
    }

    /// The version was settled by [`deduce`](crate::deduce). What is left is the form and the place of the line.
    fn version(&mut self, span: Span, cx: &mut Context<'_>) -> Option<Token> {
        let settled = cx.dialect.version_span;
        if cx.dialect.is_hlsl() {
            cx.diagnostics.error(code::BAD_DIRECTIVE, span, "HLSL has no `#version`");
            return None;
        } else if settled.start != span.start || settled.start == settled.end {
            let severity = if cx.dialect.relaxed_errors { Severity::Warning } else { Severity::Error };
            let message = "`#version` must come first in a shader, and only once".to_owned();
            cx.diagnostics.push(Diagnostic::new(severity, code::MISPLACED_VERSION, span, message));
        }
        let number = self.unexpanded(cx);
        if number.kind != TokenKind::Int(IntSuffix::None) {
            cx.diagnostics.error(code::BAD_DIRECTIVE, number.span, "`#version` needs a number, such as 450");
            return None;
        }
        let profile = self.unexpanded(cx);
        let profile_text = spelling(profile, cx).into_owned();
        if matches!(&*profile_text, "" | "es" | "core" | "compatibility") {
            self.expect_end("#version", cx);
        } else {
            cx.diagnostics.error(code::BAD_DIRECTIVE, profile.span, "the profile is `core`, `compatibility` or `es`");
        }
        self.echo(span, || Echo::Version(format!("#version {} {profile_text}", number.int()).trim_end().to_owned()))
    }

    fn extension(&mut self, span: Span, cx: &mut Context<'_>) -> Option<Token> {
        let [name, colon, word] = [(); 3].map(|()| self.unexpanded(cx));
        if [name.kind, colon.kind, word.kind] != [TokenKind::Identifier, TokenKind::Colon, TokenKind::Identifier] {
            let message = "expected `#extension NAME : BEHAVIOR`";
            cx.diagnostics.error(code::BAD_DIRECTIVE, span.to(self.lexer.here()), message);
            return None;
        }
        let behavior = match &cx.names[word.name()] {
            "require" => Behavior::Require,
            "enable" => Behavior::Enable,
            "warn" => Behavior::Warn,
            "disable" => Behavior::Disable,
            _ => {
                let message = "an extension's behaviour is `require`, `enable`, `warn` or `disable`";
                cx.diagnostics.error(code::BAD_DIRECTIVE, word.span, message);
                return None;
            }
        };
        set_extension(name, behavior, self.echoes.is_none(), cx);
        self.expect_end("#extension", cx);
        self.echo(span, || Echo::Text(format!("#extension {} : {}", &cx.names[name.name()], &cx.names[word.name()])))
    }
}

/// `compiling` is false for preprocessed text, where another compiler may have the last word.
fn set_extension(token: Token, behavior: Behavior, compiling: bool, cx: &mut Context<'_>) {
    let name = &cx.names[token.name()];
    if name == "all" {
        if matches!(behavior, Behavior::Require | Behavior::Enable) {
            cx.diagnostics.error(code::BAD_EXTENSION, token.span, "`all` takes only `warn` or `disable`");
        } else {
            cx.dialect.extensions.set_all(behavior);
        }
        return;
    }
    let Some(extension) = Extension::from_name(name) else {
        let message = format!("extension not supported: {name}");
        let diagnostic = match behavior == Behavior::Require && compiling {
            true => cx.diagnostics.error(code::UNKNOWN_EXTENSION, token.span, message),
            false => cx.diagnostics.warning(code::IGNORED_EXTENSION, token.span, message),
        };
        if let Some(near) = nearest(name, Extension::ALL.iter().map(|extension| extension.name())) {
            diagnostic.fix("an extension has a similar name", token.span, near);
        }
        return;
    };
    if compiling && behavior != Behavior::Disable {
        cx.dialect.require(&extension.gate(), name, token.span, cx.diagnostics);
        let is_on = |&rival: &Extension| cx.dialect.has(rival) && cx.dialect.extensions.requested().contains(&rival);
        if let Some(rival) = extension.rival().filter(is_on) {
            let message = format!("{name} cannot be on together with {}", rival.name());
            cx.diagnostics.error(code::BAD_EXTENSION, token.span, message);
        }
    }
    for &extension in [extension].iter().chain(extension.implies()) {
        cx.dialect.extensions.set(extension, behavior);
    }
}

#[cold]
fn unknown_directive(name: Token, cx: &mut Context<'_>) {
    let text = spelling(name, cx).into_owned();
    let error =
        cx.diagnostics.error(code::BAD_DIRECTIVE, name.span, format!("`{text}` is not the name of a directive"));
    if let Some(near) = nearest(&text, DIRECTIVES.split(' ')) {
        error.fix("a directive has a similar name", name.span, near);
    }
}
