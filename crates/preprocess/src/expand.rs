//! Macro expansion. The result of a call is pushed on the pending tokens, and so is scanned again.

use std::ops::Range;

use glasswing_base::Span;
use glasswing_lang::{Extension, Gate};
use smallvec::SmallVec;

use crate::define::Macro;
use crate::lexer::{Scanned, plain_token};
use crate::print::spelling;
use crate::token::Internal;
use crate::{Context, Preprocessor, Token, TokenKind, code, limit};

pub(crate) const FILE_NAMES: Gate = Gate::extension(&[Extension::GOOGLE_cpp_style_line_directive]);

/// Ranges of the scratch stack.
struct Argument {
    written: Range<usize>,
    expanded: Option<Range<usize>>,
}

type Arguments = SmallVec<[Argument; 4]>;

impl Preprocessor<'_> {
    /// Expands the identifier `token` if it calls a macro. Gives `false` if `token`, perhaps changed, stands.
    pub(crate) fn expand(&mut self, token: &mut Token, cx: &mut Context<'_>) -> bool {
        let Some(index) = self.macros.find(token.name(), cx).filter(|_| !token.has(Token::INERT)) else { return false };
        let definition = self.macros.list[index].clone();
        if definition.busy {
            token.flags |= Token::INERT;
            return false;
        } else if let Some(predefined) = definition.predefined {
            let Some(result) = self.predefined_token(predefined, token.span, cx) else { return true };
            *token = result.spaced_as(*token);
            return false;
        }
        if definition.is_unread_option {
            self.macros.list[index].is_unread_option = false;
            self.note_value_read(token.name(), cx);
        }
        let (floor, mut arguments) = (self.scratch.len(), Arguments::new());
        let mut call = Some(token.span);
        if definition.takes_arguments {
            let next = self.unexpanded(cx);
            if next.kind != TokenKind::LeftParen {
                self.put_back(next);
                return false;
            }
            call = self.read_arguments(*token, next, &definition, &mut arguments, cx);
        }
        self.note_macro(*token, cx);
        if let Some(call) = call {
            let start = self.substitute(&definition, call, &mut arguments, cx);
            if let Some(first) = self.scratch.get_mut(start) {
                *first = first.spaced_as(*token);
            }
            if self.charge(self.scratch.len() - floor + 1, call, cx) {
                self.macros.list[index].busy = true;
                self.pending.push(Token::made(TokenKind::Internal(Internal::MacroEnd), call, index as u64));
                self.pending.extend(self.scratch[start..].iter().rev());
            }
        }
        self.scratch.truncate(floor);
        true
    }

    /// Counts copied tokens against the limit. Gives `false` once the preprocessor has stopped.
    pub(crate) fn charge(&mut self, tokens: usize, span: Span, cx: &mut Context<'_>) -> bool {
        self.expanded_tokens += tokens;
        if self.expanded_tokens > limit::EXPANDED_TOKENS {
            self.halt(format!("macros expand to more than the limit of {} tokens", limit::EXPANDED_TOKENS), span, cx);
        }
        !self.halted
    }

    /// Reads up to the `)` that matches `open`, and gives the span of the whole call.
    fn read_arguments(
        &mut self,
        name: Token,
        open: Token,
        definition: &Macro,
        arguments: &mut Arguments,
        cx: &mut Context<'_>,
    ) -> Option<Span> {
        let (floor, wanted, hlsl) = (self.scratch.len(), definition.parameters.len(), cx.dialect.is_hlsl());
        let (mut start, mut depth, mut flags) = (floor, 0usize, open.flags);
        let call = loop {
            let mut token = self.unexpanded(cx);
            flags |= token.flags;
            token.flags &= !Token::LINE_START;
            match token.kind {
                TokenKind::End | TokenKind::Internal(Internal::Stop) => {
                    let message = format!("the arguments of the macro `{}` lack their `)`", &cx.names[name.name()]);
                    cx.diagnostics.error(code::BAD_ARGUMENTS, name.span, message);
                    if token.kind == TokenKind::End && self.charge(self.scratch.len() - floor, name.span, cx) {
                        self.read_again([name, open], arguments, floor);
                    }
                    return None;
                }
                TokenKind::Comma if depth > 0 || (definition.variadic && arguments.len() + 1 == wanted) => {}
                TokenKind::Comma | TokenKind::RightParen if depth == 0 => {
                    arguments.push(Argument { written: start..self.scratch.len(), expanded: None });
                    start = self.scratch.len();
                    if token.kind == TokenKind::RightParen {
                        break name.span.to(token.span);
                    }
                    continue;
                }
                TokenKind::LeftParen => depth += 1,
                TokenKind::LeftBrace if hlsl => depth += 1,
                TokenKind::RightParen => depth -= 1,
                TokenKind::RightBrace if hlsl => depth = depth.saturating_sub(1),
                TokenKind::Identifier if self.macros.is_busy(token.name()) => token.flags |= Token::INERT,
                _ => {}
            }
            self.scratch.push(token);
        };
        let empty = arguments.len() == 1 && start == floor && !(hlsl && wanted == 1);
        let given = if empty { 0 } else { arguments.len() };
        if given != wanted && !(definition.variadic && given + 1 == wanted) {
            let (text, plural) = (&cx.names[name.name()], if wanted == 1 { "" } else { "s" });
            let message = format!("the macro `{text}` takes {wanted} argument{plural}, but is given {given}");
            cx.diagnostics.error(code::BAD_ARGUMENTS, call, message).label(definition.span, "it is defined here");
            self.count_errors(call, cx);
        }
        arguments.resize_with(wanted, || Argument { written: start..start, expanded: None });
        if flags & Token::LINE_START != 0 {
            self.move_to_last_line(floor, call, cx);
        }
        self.charge(self.scratch.len() - floor, call, cx).then_some(call)
    }

    /// A call that lacks its `)` has taken the rest of the text, which lies above `floor`. It is read again, as it
    /// would be if the name were no macro's.
    #[cold]
    fn read_again(&mut self, [name, open]: [Token; 2], arguments: &[Argument], floor: usize) {
        let mut end = self.scratch.len();
        for argument in arguments.iter().rev() {
            self.pending.extend(self.scratch[argument.written.end..end].iter().rev());
            end = argument.written.end;
            self.pending.push(Token::made(TokenKind::Comma, self.scratch[floor..end].last().unwrap_or(&open).span, 0));
        }
        self.pending.extend(self.scratch[floor..end].iter().rev());
        self.pending.extend([open, Token { flags: name.flags | Token::INERT, ..name }]);
    }

    /// All of a call that spans lines counts as being on its last one, for `__LINE__` and debug information.
    fn move_to_last_line(&mut self, floor: usize, call: Span, cx: &mut Context<'_>) {
        let within = self.lexer.base <= call.start && call.start < call.end && call.end <= self.lexer.here().end;
        if let Some(start) = within.then(|| cx.sources.add_expansion(call, call)).flatten() {
            for token in
                self.scratch[floor..].iter_mut().filter(|token| (call.start..call.end).contains(&token.span.start))
            {
                token.span = token.span.shifted(start - call.start);
            }
        }
    }

    /// Leaves the body, with arguments in place of parameters, on top of the scratch stack. Gives where it starts.
    fn substitute(&mut self, definition: &Macro, call: Span, arguments: &mut Arguments, cx: &mut Context<'_>) -> usize {
        let body = definition.body.clone();
        if body.is_empty() {
            return self.scratch.len();
        }
        let is_paste = |tokens: &[Token], index: usize| {
            definition.has_operators
                && body.contains(&index)
                && tokens[index].kind == TokenKind::Internal(Internal::HashHash)
        };
        // Before shader model 6, HLSL expands an argument even beside `##`.
        let expands_all = self.expands_before_pasting || (cx.dialect.is_hlsl() && !cx.follows_c());
        let quotes_as_written = cx.follows_c();
        let is_as_written = |tokens: &[Token], index: usize| {
            let is_quoted = index > body.start && tokens[index - 1].kind == TokenKind::Internal(Internal::Hash);
            (quotes_as_written && is_quoted)
                || (!expands_all && (is_paste(tokens, index - 1) || is_paste(tokens, index + 1)))
        };
        for index in body.clone().filter(|_| definition.takes_arguments) {
            let token = self.macros.tokens[index];
            if token.kind == TokenKind::Internal(Internal::Parameter) && !is_as_written(&self.macros.tokens, index) {
                let argument = &mut arguments[token.payload as usize];
                if argument.expanded.is_none() {
                    argument.expanded = Some(self.expand_argument(argument.written.clone(), call, cx));
                }
            }
        }

        let origin = self.macros.tokens[body.start].span.to(self.macros.tokens[body.end - 1].span);
        let start = self.scratch.len();
        let Some(shift) = cx.sources.add_expansion(origin, call).map(|copy| copy - origin.start) else {
            self.halt("macros expand to more than the limit of a gigabyte of text".to_owned(), call, cx);
            return start;
        };
        // `operand` is where the tokens start that a following `##` would paste to.
        let (mut operand, mut pasting, mut hash) = (start, false, None);
        for index in body.clone() {
            let mut token = self.macros.tokens[index];
            token.span = token.span.shifted(shift);
            let end = self.scratch.len();
            match token.kind {
                TokenKind::Internal(Internal::HashHash) => {
                    pasting = true;
                    continue;
                }
                TokenKind::Internal(Internal::Hash) => {
                    hash = Some(token);
                    continue;
                }
                TokenKind::Internal(Internal::Parameter) => {
                    let argument = &arguments[token.payload as usize];
                    let expanded = argument.expanded.clone().filter(|_| !is_as_written(&self.macros.tokens, index));
                    let range = expanded.unwrap_or(argument.written.clone());
                    if end - start > limit::EXPANDED_TOKENS {
                        break;
                    } else if let Some(hash) = hash.take() {
                        self.stringify(range, hash, cx);
                    } else if !range.is_empty() {
                        self.scratch.extend_from_within(range);
                        self.scratch[end] = self.scratch[end].spaced_as(token);
                    }
                }
                _ => self.scratch.push(token),
            }
            if !std::mem::take(&mut pasting) {
                operand = end;
            } else if self.is_comma_before_rest(definition, index, cx) {
                // `, ## __VA_ARGS__` pastes nothing, and loses its comma if no argument follows.
                self.scratch.truncate(if end == self.scratch.len() { end - 1 } else { self.scratch.len() });
                operand = end.min(self.scratch.len());
            } else if operand < end && end < self.scratch.len() {
                self.paste(end, token.span, cx);
            }
        }
        start
    }

    /// Whether the body's token at `index`, which follows a `##`, is the variadic parameter, with a comma before that.
    fn is_comma_before_rest(&self, definition: &Macro, index: usize, cx: &Context<'_>) -> bool {
        let token = self.macros.tokens[index];
        definition.variadic
            && cx.follows_c()
            && token.kind == TokenKind::Internal(Internal::Parameter)
            && token.payload as usize + 1 == definition.parameters.len()
            && self.macros.tokens[index - 2].kind == TokenKind::Comma
    }

    /// Expands an argument on its own, onto the scratch stack.
    fn expand_argument(&mut self, written: Range<usize>, call: Span, cx: &mut Context<'_>) -> Range<usize> {
        let is_plain = |token: &Token| token.kind != TokenKind::Identifier || self.macros.is_plain(token.name());
        if self.scratch[written.clone()].iter().all(is_plain) {
            return written;
        } else if self.nesting >= limit::NESTING {
            self.halt(format!("macro calls nest deeper than the limit of {}", limit::NESTING), call, cx);
        }
        let start = self.scratch.len();
        if self.halted {
            return start..start;
        }
        self.nesting += 1;
        self.pending.push(Token::made(TokenKind::Internal(Internal::Stop), call, 0));
        self.pending.extend(self.scratch[written].iter().rev());
        loop {
            match self.next_expanded(cx) {
                Token { kind: TokenKind::End | TokenKind::Internal(Internal::Stop), .. } => break,
                token => self.scratch.push(token),
            }
        }
        self.pending.pop();
        self.nesting -= 1;
        start..self.scratch.len()
    }

    fn stringify(&mut self, range: Range<usize>, hash: Token, cx: &mut Context<'_>) {
        self.note_quoted(range.clone());
        let mut text = String::new();
        for &token in &self.scratch[range] {
            if token.has(Token::SPACE) && !text.is_empty() {
                text.push(' ');
            }
            match token.kind {
                TokenKind::String if !cx.follows_c() => text.push_str(&cx.names[token.name()]),
                _ => text.push_str(&spelling(token, cx)),
            }
            if text.len() > limit::EXPANDED_TOKENS {
                break;
            }
        }
        if self.charge(text.len(), hash.span, cx) {
            let payload = cx.names.intern(&text).index() as u64;
            self.scratch.push(Token::made(TokenKind::String, hash.span, payload).spaced_as(hash));
        }
    }

    /// Joins the token at `right` on the scratch stack to the one before it.
    fn paste(&mut self, right: usize, span: Span, cx: &mut Context<'_>) {
        let left = self.scratch[right - 1];
        let mut text = spelling(left, cx).into_owned() + &spelling(self.scratch[right], cx);
        // `2D` is a number and a word to the lexer, but one piece to whoever wrote `image ## 2D`.
        let mut end = right + 1;
        let is_glued = |token: &Token| token.kind == TokenKind::Identifier && !token.has(Token::SPACE);
        if matches!(self.scratch[right].kind, TokenKind::Int(_)) && self.scratch.get(end).is_some_and(is_glued) {
            text += &spelling(self.scratch[end], cx);
            end += 1;
        }
        let reported = cx.diagnostics.as_slice().len();
        let Scanned { kind, payload, length } = plain_token(&text, span.start, cx);
        if length == text.len() && reported == cx.diagnostics.as_slice().len() {
            let mut pasted = Token::made(kind, span, payload);
            // The next `##` needs the digits as they were written: `0x ## A ## B`.
            if matches!(kind, TokenKind::Int(_) | TokenKind::Float(_)) && cx.follows_c() && spelling(pasted, cx) != text
            {
                pasted =
                    Token::made(TokenKind::Internal(Internal::Number), span, cx.names.intern(&text).index() as u64);
            }
            self.scratch[right - 1] = pasted.spaced_as(left);
            self.scratch.drain(right..end);
            return;
        }
        cx.diagnostics.truncate(reported);
        let message = match text.len() > limit::TOKEN_LENGTH {
            true => format!("pasting gives more than the limit of {} characters", limit::TOKEN_LENGTH),
            false => format!("pasting gives `{text}`, which is not one token"),
        };
        cx.diagnostics.error(code::BAD_PASTE, span, message);
        self.scratch.drain(right..end);
        self.count_errors(span, cx);
    }
}
