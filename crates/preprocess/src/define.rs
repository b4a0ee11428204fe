//! The table of macros, and `#define` and `#undef`.

use std::ops::Range;

use glasswing_base::{FileKind, Name, Names, Span};
use glasswing_lang::{Dialect, Extension, Feature, Gate};

use crate::predefined::{self, Predefined};
use crate::token::Internal;
use crate::{Context, Preprocessor, Token, TokenKind, code};

const PASTE: Feature = Gate::desktop(130).named("pasting with `##`");
const STRINGIFY: Feature = Gate::desktop(130).named("making a string with `#`");
const MOST_PARAMETERS: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(crate) struct Macro {
    /// The name in the definition.
    pub span: Span,
    pub predefined: Option<Predefined>,
    pub takes_arguments: bool,
    /// The last parameter takes all further arguments.
    pub variadic: bool,
    /// The body has `#` or `##`.
    pub has_operators: bool,
    /// Its expansion is being read, so its name does not expand.
    pub busy: bool,
    /// It comes from the options, and nothing has used its value yet.
    pub is_unread_option: bool,
    /// Ranges of [`Macros::tokens`].
    pub parameters: Range<usize>,
    pub body: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Macros {
    /// For each name: `UNSEEN`, `PLAIN`, or `FIRST` plus an index into `list`.
    slots: Vec<u32>,
    pub list: Vec<Macro>,
    pub tokens: Vec<Token>,
}

const UNSEEN: u32 = 0;
const PLAIN: u32 = 1;
const FIRST: u32 = 2;

impl Macros {
    /// Whether `name` is already known not to be a macro.
    #[inline]
    pub fn is_plain(&self, name: Name) -> bool {
        self.slots.get(name.index()) == Some(&PLAIN)
    }

    pub fn is_busy(&self, name: Name) -> bool {
        self.slots.get(name.index()).is_some_and(|&slot| slot >= FIRST && self.list[(slot - FIRST) as usize].busy)
    }

    #[inline(always)]
    pub fn is_macro(&mut self, name: Name, names: &Names, dialect: &Dialect) -> bool {
        !self.is_plain(name) && self.look_up(name, names, dialect).is_some()
    }

    /// The index of the macro called `name`.
    pub fn find(&mut self, name: Name, cx: &Context<'_>) -> Option<usize> {
        self.look_up(name, cx.names, cx.dialect)
    }

    #[inline(never)]
    fn look_up(&mut self, name: Name, names: &Names, dialect: &Dialect) -> Option<usize> {
        if self.slots.get(name.index()).is_none_or(|&slot| slot == UNSEEN) {
            match predefined::lookup(&names[name], dialect) {
                None => self.set(name, None),
                predefined => self.set(name, Some(Macro { predefined, ..Macro::default() })),
            }
        }
        self.slots[name.index()].checked_sub(FIRST).map(|index| index as usize)
    }

    #[inline(always)]
    fn set(&mut self, name: Name, definition: Option<Macro>) {
        if self.slots.len() <= name.index() {
            self.slots.resize(name.index() * 2 + 128, UNSEEN);
        }
        self.slots[name.index()] = definition.map_or(PLAIN, |definition| {
            self.list.push(definition);
            FIRST + self.list.len() as u32 - 1
        });
    }

    /// How `new` differs from `old`, if it does.
    fn difference(&self, old: &Macro, new: &Macro) -> Option<&'static str> {
        let keys = |range: &Range<usize>, mask: u8| {
            self.tokens[range.clone()].iter().map(move |token| (token.kind, token.payload, token.flags & mask))
        };
        if let Some(predefined) = old.predefined {
            let same = matches!(self.tokens[new.body.clone()], [token] if matches!(token.kind, TokenKind::Int(_))
                && predefined == Predefined::Number(token.payload as u32));
            (!same).then_some("another value than the predefined one")
        } else if old.takes_arguments != new.takes_arguments || !keys(&old.parameters, 0).eq(keys(&new.parameters, 0)) {
            Some("other parameters")
        } else {
            (!keys(&old.body, Token::SPACE).eq(keys(&new.body, Token::SPACE))).then_some("another body")
        }
    }
}

impl Preprocessor<'_> {
    pub(crate) fn define(&mut self, cx: &mut Context<'_>) {
        let Some(name) = self.macro_name("#define", cx) else { return };
        check_reserved(name, cx);
        let start = self.macros.tokens.len();
        let mut new = Macro { span: name.span, parameters: start..start, ..Macro::default() };
        let mut token = self.unexpanded(cx);
        if token.kind == TokenKind::LeftParen && !token.has(Token::SPACE) {
            if !self.read_parameters(&mut new, cx) {
                return;
            }
            token = self.unexpanded(cx);
        } else if !token.has(Token::SPACE) && token.kind != TokenKind::Internal(Internal::Stop) {
            cx.diagnostics.warning(code::DOUBTFUL_MACRO, token.span, "a space should follow the name of a macro");
        }
        self.read_body(&mut new, token, cx);
        if new.has_operators && !self.check_operators(&new, cx) {
            return;
        }
        new.is_unread_option = cx.sources.file(self.lexer.file).kind == FileKind::Preamble;
        let old = self.macros.find(name.name(), cx);
        if old.is_some_and(|old| new.is_unread_option || self.macros.list[old].is_unread_option) {
            self.note_value_read(name.name(), cx);
        }
        if let Some(old) = old.map(|index| &self.macros.list[index])
            && !cx.names[name.name()].starts_with("__")
            && let Some(difference) = self.macros.difference(old, &new)
        {
            let message = format!("the macro `{}` is defined again, with {difference}", &cx.names[name.name()]);
            let report = match cx.follows_c() {
                true => cx.diagnostics.warning(code::DOUBTFUL_MACRO, name.span, message),
                false => cx.diagnostics.error(code::MACRO_REDEFINED, name.span, message),
            };
            report.label(old.span, "it was defined here").note("`#undef` removes the earlier definition");
        }
        self.note_definition(name, &new);
        self.macros.set(name.name(), Some(new));
    }

    #[cold]
    pub(crate) fn note_value_read(&mut self, name: Name, cx: &Context<'_>) {
        if let Some(includer) = &mut self.includer {
            includer.note_value_read(&cx.names[name]);
        }
    }

    pub(crate) fn undefine(&mut self, cx: &mut Context<'_>) {
        let Some(name) = self.macro_name("#undef", cx) else { return };
        check_reserved(name, cx);
        self.note_macro(name, cx);
        self.macros.set(name.name(), None);
        self.expect_end("#undef", cx);
    }

    pub(crate) fn macro_name(&mut self, directive: &str, cx: &mut Context<'_>) -> Option<Token> {
        let token = self.unexpanded(cx);
        if token.kind != TokenKind::Identifier {
            cx.diagnostics.error(code::BAD_DIRECTIVE, token.span, format!("`{directive}` needs the name of a macro"));
            return None;
        }
        Some(token)
    }

    fn read_parameters(&mut self, new: &mut Macro, cx: &mut Context<'_>) -> bool {
        new.takes_arguments = true;
        let (span, problem) = loop {
            let mut token = self.unexpanded(cx);
            match token.kind {
                TokenKind::RightParen if new.parameters.is_empty() => return true,
                TokenKind::Ellipsis if cx.dialect.is_hlsl() => {
                    new.variadic = true;
                    token.payload = cx.names.intern("__VA_ARGS__").index() as u64;
                }
                TokenKind::Ellipsis => break (token.span, "a GLSL macro has a fixed number of parameters"),
                TokenKind::Identifier => {}
                _ => break (token.span, "expected the name of a parameter"),
            }
            if self.macros.tokens[new.parameters.clone()].iter().any(|other| other.payload == token.payload) {
                break (token.span, "the macro already has a parameter of this name");
            } else if new.parameters.len() == MOST_PARAMETERS {
                break (token.span, "the macro has more than the limit of 1024 parameters");
            }
            self.macros.tokens.push(token);
            new.parameters.end += 1;
            let mut next = self.unexpanded(cx);
            // `rest...` gives the further arguments a name of their own.
            if next.kind == TokenKind::Ellipsis && !new.variadic && cx.follows_c() {
                new.variadic = true;
                next = self.unexpanded(cx);
            }
            match next {
                Token { kind: TokenKind::RightParen, .. } => return true,
                Token { kind: TokenKind::Comma, .. } if !new.variadic => {}
                other => break (other.span, "expected `,` or `)` after a parameter"),
            }
        };
        cx.diagnostics.error(code::BAD_MACRO, span, problem);
        false
    }

    fn read_body(&mut self, new: &mut Macro, mut token: Token, cx: &mut Context<'_>) {
        token.flags &= !Token::SPACE;
        let start = self.macros.tokens.len();
        while token.kind != TokenKind::Internal(Internal::Stop) {
            new.has_operators |= matches!(token.kind, TokenKind::Internal(Internal::Hash | Internal::HashHash));
            self.macros.tokens.push(token);
            self.lexer.read_plain(cx.names, |token, _| {
                self.macros.tokens.push(token);
                true
            });
            token = self.unexpanded(cx);
        }
        let (earlier, body) = self.macros.tokens.split_at_mut(start);
        for token in body.iter_mut().filter(|token| new.takes_arguments && token.kind == TokenKind::Identifier) {
            if let Some(index) = earlier[new.parameters.clone()].iter().position(|other| other.payload == token.payload)
            {
                (token.kind, token.payload) = (TokenKind::Internal(Internal::Parameter), index as u64);
            }
        }
        new.body = start..self.macros.tokens.len();
    }

    fn check_operators(&self, new: &Macro, cx: &mut Context<'_>) -> bool {
        let body = &self.macros.tokens[new.body.clone()];
        for (index, token) in body.iter().enumerate() {
            let next = body.get(index + 1).map(|next| next.kind);
            let (feature, problem) = match token.kind {
                TokenKind::Internal(Internal::Hash) => {
                    let fits = next == Some(TokenKind::Internal(Internal::Parameter));
                    (&STRINGIFY, (!fits).then_some("`#` must be followed by a parameter of the macro"))
                }
                TokenKind::Internal(Internal::HashHash) => {
                    let fits = index > 0 && next.is_some_and(|next| next != TokenKind::Internal(Internal::Hash));
                    (&PASTE, (!fits).then_some("`##` needs a token on each side"))
                }
                _ => continue,
            };
            if let Some(problem) = problem {
                cx.diagnostics.error(code::BAD_MACRO, token.span, problem);
                return false;
            } else if !cx.dialect.is_hlsl() && self.echoes.is_none() {
                cx.dialect.require(&feature.gate, feature.name, token.span, cx.diagnostics);
            }
        }
        true
    }
}

fn check_reserved(token: Token, cx: &mut Context<'_>) {
    let (name, dialect) = (&cx.names[token.name()], &*cx.dialect);
    let message = if name == "defined" {
        "`defined` cannot be the name of a macro".to_owned()
    } else if dialect.is_hlsl() || dialect.has(Extension::EXT_spirv_intrinsics) {
        return;
    } else if name.starts_with("GL_") {
        format!("`{name}` is reserved, as is every macro name that starts with `GL_`")
    } else if !name.as_bytes().windows(2).any(|pair| pair == b"__") {
        return;
    } else if dialect.is_es() && matches!(name, "__LINE__" | "__FILE__" | "__VERSION__") {
        format!("`{name}` is predefined, and cannot be changed")
    } else {
        let message = format!("`{name}` is reserved, as is every name with two underscores in a row");
        if dialect.at_least(0, 300) || dialect.relaxed_errors {
            cx.diagnostics.warning(code::DOUBTFUL_MACRO, token.span, message);
            return;
        }
        message
    };
    cx.diagnostics.error(code::RESERVED_MACRO, token.span, message);
}
