//! Preprocessed text: the token stream, laid out so that each token stays on its line.

use std::borrow::Cow;

use glasswing_base::{FileId, FileKind, Span};

use crate::directive::line_bias;
use crate::lexer::without_continuations;
use crate::token::Internal;
use crate::{Context, IntSuffix, Preprocessor, Token, TokenKind};

/// The tool whose preprocessed text to imitate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Glslang,
    /// The text can be compiled again: it enables what its `#line` directives need.
    Glslc,
}

/// A directive that stays in preprocessed text.
pub(crate) enum Echo {
    Text(String),
    Version(String),
    /// A `#line` directive, with its line number.
    Line(String, i32),
}

impl Echo {
    pub fn line(line: i32, number: Option<i32>, name: Option<&str>) -> Echo {
        let text = match (name, number) {
            (Some(name), _) => format!("#line {line} \"{name}\""),
            (None, Some(number)) => format!("#line {line} {number}"),
            (None, None) => format!("#line {line}"),
        };
        Echo::Line(text, line)
    }

    pub fn pragma(tokens: &[Token], cx: &Context<'_>) -> Echo {
        let mut text = String::from("#pragma ");
        for (index, &token) in tokens.iter().enumerate() {
            if index > 0 && token.kind.punctuation().is_none() && tokens[index - 1].kind.punctuation().is_none() {
                text.push(' ');
            }
            text += &spelling(token, cx);
        }
        Echo::Text(text)
    }
}

/// Text that reads back as `token`.
pub fn spelling<'a>(token: Token, cx: &'a Context<'_>) -> Cow<'a, str> {
    match token.kind {
        TokenKind::Identifier | TokenKind::Internal(Internal::Number) => cx.names[token.name()].into(),
        TokenKind::Int(_) | TokenKind::Float(_) | TokenKind::String if !token.has(Token::MADE) => {
            let text = cx.sources.spelling(token.span);
            if text.contains('\\') { without_continuations(text).into() } else { text.into() }
        }
        TokenKind::Int(suffix) => {
            let suffix = match suffix {
                IntSuffix::None => "",
                IntSuffix::Unsigned => "u",
                IntSuffix::Long => "l",
                IntSuffix::UnsignedLong => "ul",
                IntSuffix::Short => "s",
                IntSuffix::UnsignedShort => "us",
                IntSuffix::LongLong => "ll",
                IntSuffix::UnsignedLongLong => "ull",
            };
            format!("{}{suffix}", token.int()).into()
        }
        TokenKind::Float(suffix) => format!("{:?}{}", token.float(), suffix.text()).into(),
        TokenKind::String => {
            format!("\"{}\"", cx.names[token.name()].replace('\\', "\\\\").replace('"', "\\\"")).into()
        }
        TokenKind::Internal(Internal::Stray) => {
            char::from_u32(token.payload as u32).unwrap_or_default().to_string().into()
        }
        kind => kind.punctuation().unwrap_or("").into(),
    }
}

fn needs_space(previous: Token, token: Token, cx: &Context<'_>) -> bool {
    use TokenKind::*;
    match (previous.kind, token.kind) {
        (Identifier, LeftParen) => matches!(&cx.names[previous.name()], "if" | "for" | "while" | "switch"),
        (_, LeftParen) | (Int(_) | Internal(crate::token::Internal::Number), Dot) | (Dot, Int(_) | Float(_)) => true,
        (_, Semicolon | RightParen | LeftBracket | RightBracket | Dot | Comma) => false,
        (Dot | LeftParen | LeftBracket, _) => false,
        _ => true,
    }
}

struct Printer {
    text: String,
    /// The logical line that the end of `text` is on.
    line: i32,
    /// The text or preamble that is being printed.
    input: Option<FileId>,
    /// The source string number of the last token. `None` after a `#line`.
    number: Option<i32>,
}

impl Printer {
    /// Starts new lines up to that of `span`. Gives the indentation, if it did.
    fn reach(&mut self, span: Span, cx: &Context<'_>) -> Option<usize> {
        let location = cx.sources.logical(span);
        let file = cx.sources.file(location.file?);
        let mut fresh = self.text.is_empty();
        let last_number = self.number.replace(location.number);
        let starts_string = last_number.map_or(location.line < self.line, |last| last != location.number);
        if !matches!(file.kind, FileKind::Included(_)) && (self.input != location.file || starts_string) {
            self.end_line();
            (self.input, self.line, fresh) = (location.file, 1, true);
        }
        let lines = location.line.saturating_sub(self.line).clamp(0, file.text.len() as i32);
        self.text.extend(std::iter::repeat_n('\n', lines as usize));
        self.line = self.line.max(location.line);
        if lines == 0 && !fresh {
            return None;
        }
        // Like glslang, indent a macro whose name ends its line by the whole length of that name.
        let call = cx.sources.physical(span).filter(|_| cx.sources.is_expanded(span));
        let ends_line = call.is_some_and(|call| {
            let (before, after) = cx.sources.file(call.file).text.split_at(call.range.end);
            !before.ends_with(')') && after.starts_with(['\n', '\r'])
        });
        Some(location.column as usize - 1 + usize::from(ends_line))
    }

    fn end_line(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }
}

impl Preprocessor<'_> {
    /// A token that carries a directive into preprocessed text, if that is what is being made.
    pub(crate) fn echo(&mut self, span: Span, echo: impl FnOnce() -> Echo) -> Option<Token> {
        let echoes = self.echoes.as_mut()?;
        echoes.push(echo());
        Some(Token::made(TokenKind::Internal(Internal::Echo), span, echoes.len() as u64 - 1))
    }

    /// A macro's argument stands where the call ends, as the rest of the expansion does.
    fn printed_place(&self, token: Token, cx: &Context<'_>) -> Span {
        let is_in_macro = self.pending.first().is_some_and(|it| it.kind == TokenKind::Internal(Internal::MacroEnd));
        let end = self.lexer.here().start;
        if is_in_macro && !cx.sources.is_expanded(token.span) { Span::new(end - 1, end) } else { token.span }
    }

    /// Preprocesses all of the input to text.
    pub fn print(mut self, style: Style, cx: &mut Context<'_>) -> String {
        self.echoes = Some(Vec::new());
        let mut printer = Printer { text: String::new(), line: 1, input: None, number: None };
        let (mut previous, mut after_version, mut names_files) = (None, 0, false);
        loop {
            let token = self.next_expanded(cx);
            if token.kind == TokenKind::End {
                break;
            }
            let indentation = printer.reach(self.printed_place(token, cx), cx);
            if let (TokenKind::Internal(Internal::Echo), Some(echoes)) = (token.kind, &self.echoes) {
                printer.end_line();
                match &echoes[token.payload as usize] {
                    Echo::Text(text) => printer.text += text,
                    Echo::Version(text) => {
                        printer.text += text;
                        after_version = printer.text.len();
                    }
                    Echo::Line(text, line) => {
                        printer.text = printer.text + text + "\n";
                        printer.line = line.wrapping_add(line_bias(cx.dialect));
                        printer.number = None;
                        names_files |= text.ends_with('"');
                        previous = previous.filter(|_| line_bias(cx.dialect) == 0);
                    }
                }
                continue;
            }
            let spaces = indentation.or_else(|| previous.map(|previous| needs_space(previous, token, cx).into()));
            printer.text.extend(std::iter::repeat_n(' ', spaces.unwrap_or(0)));
            printer.text += &spelling(token, cx);
            previous = Some(token);
        }
        if style == Style::Glslc && names_files && !cx.dialect.is_hlsl() {
            let line = printer.text[..after_version].lines().count() as i32 + 1 - line_bias(cx.dialect);
            let (before, after) = if after_version == 0 { ("", "\n") } else { ("\n", "") };
            let enable = format!("{before}#extension GL_GOOGLE_include_directive : enable\n#line {line}{after}");
            printer.text.insert_str(after_version, &enable);
        }
        printer.text + "\n"
    }
}
