//! The last check on a token before a parser gets it: is this literal or character part of the dialect?

use glasswing_lang::Extension::*;
use glasswing_lang::{Feature, Gate, Language};

use crate::token::Internal;
use crate::{Context, FloatSuffix, IntSuffix, Preprocessor, Token, TokenKind, code};

const UNSIGNED: Feature = Gate::since(130, 300).named("the suffix `u`");
const LONG: Feature = Gate::extension(&[
    EXT_shader_explicit_arithmetic_types_int64,
    EXT_shader_explicit_arithmetic_types,
    ARB_gpu_shader_int64,
    NV_gpu_shader5,
])
.extensions_since(150, Gate::NEVER)
.named("a 64-bit integer literal");
const SHORT: Feature = Gate::extension(&[
    EXT_shader_explicit_arithmetic_types_int16,
    EXT_shader_explicit_arithmetic_types,
    AMD_gpu_shader_int16,
])
.named("a 16-bit integer literal");
const FLOAT: Feature = Gate::since(120, 300).named("the suffix `f`");
const DOUBLE: Feature = Gate::desktop(400)
    .or_desktop(&[ARB_gpu_shader_fp64, ARB_vertex_attrib_64bit, NV_gpu_shader5])
    .named("a `double` literal");
const HALF: Feature = Gate::extension(&[
    EXT_shader_explicit_arithmetic_types_float16,
    EXT_shader_explicit_arithmetic_types,
    AMD_gpu_shader_half_float,
])
.named("a 16-bit floating-point literal");
const STRING: Feature = Gate::extension(&[EXT_debug_printf, EXT_spirv_intrinsics, EXT_abort]).named("a string");

/// Characters that word processors and web pages put in place of plain ones.
const LOOKALIKES: &[(&str, &str, &str)] = &[
    ("\u{a0}\u{2002}\u{2003}\u{2007}\u{2009}\u{202f}\u{3000}", "a special space", " "),
    ("\u{200b}\u{200c}\u{200d}\u{2060}\u{feff}", "an invisible character", ""),
    ("\u{2010}\u{2011}\u{2013}\u{2014}\u{2212}", "a dash", "-"),
    ("\u{201c}\u{201d}", "a typographic quotation mark", "\""),
    ("\u{37e}\u{ff1b}", "not the semicolon of ASCII", ";"),
    ("\u{d7}", "a multiplication sign", "*"),
];

impl Preprocessor<'_> {
    /// Reports what is wrong with `token`. Gives `false` if the parser is better off without it.
    pub(crate) fn admit(&mut self, token: Token, cx: &mut Context<'_>) -> bool {
        let feature = match token.kind {
            TokenKind::Internal(kind) => {
                self.refuse(kind, token, cx);
                return false;
            }
            _ if cx.dialect.is_hlsl() => return true,
            TokenKind::Int(IntSuffix::Unsigned) => &UNSIGNED,
            TokenKind::Int(IntSuffix::Long | IntSuffix::UnsignedLong) => &LONG,
            TokenKind::Int(IntSuffix::Short | IntSuffix::UnsignedShort) => &SHORT,
            TokenKind::Float(FloatSuffix::Float) if cx.dialect.is_es() || !cx.dialect.relaxed_errors => &FLOAT,
            TokenKind::Float(FloatSuffix::Double) => &DOUBLE,
            TokenKind::Float(FloatSuffix::Half) => &HALF,
            TokenKind::Float(FloatSuffix::E2M1) => &const { Gate::extension(&[EXT_float_e2m1]).named("this suffix") },
            TokenKind::Float(FloatSuffix::E3M2) => &const { Gate::extension(&[EXT_float_e3m2]).named("this suffix") },
            TokenKind::Float(FloatSuffix::E2M3) => &const { Gate::extension(&[EXT_float_e2m3]).named("this suffix") },
            TokenKind::Float(FloatSuffix::UE8M0) => &const { Gate::extension(&[EXT_float_ue8m0]).named("this suffix") },
            TokenKind::Float(FloatSuffix::MxInt8) => {
                &const { Gate::extension(&[EXT_float_mxint8]).named("this suffix") }
            }
            TokenKind::String => &STRING,
            _ => return true,
        };
        cx.dialect.require(&feature.gate, feature.name, token.span, cx.diagnostics) || token.kind != TokenKind::String
    }

    /// The value of a number that is still text. One that is malformed is reported.
    #[cold]
    pub(crate) fn read_number(&mut self, token: Token, cx: &mut Context<'_>) -> Token {
        let text = &cx.names[token.name()];
        let number = crate::scan::number(text, Language::Hlsl);
        let rest = Some(&text[number.length..]).filter(|rest| !rest.is_empty());
        if let Some(message) =
            number.problem.map(str::to_owned).or(rest.map(|rest| format!("a number cannot end in `{rest}`")))
        {
            cx.diagnostics.error(code::BAD_NUMBER, token.span, message);
            self.count_errors(token.span, cx);
        }
        Token::made(number.kind, token.span, number.value)
    }

    #[cold]
    fn refuse(&mut self, kind: Internal, token: Token, cx: &mut Context<'_>) {
        self.count_errors(token.span, cx);
        if kind != Internal::Stray {
            cx.diagnostics.error(code::BAD_DIRECTIVE, token.span, "`#` must be the first thing on its line");
            if self.pending.is_empty() {
                self.lexer.skip_line(cx);
            }
            return;
        }
        let character = char::from_u32(token.payload as u32).unwrap_or_default();
        let message = match character {
            '\'' => "GLSL has no character literals".to_owned(),
            '\\' => "a backslash may only be the last character of a line".to_owned(),
            '\u{fffd}' => "these bytes are not UTF-8, which only a comment may hold".to_owned(),
            '!'..='~' => format!("unexpected character `{character}`"),
            _ => format!("unexpected character U+{:04X}", token.payload),
        };
        let error = cx.diagnostics.error(code::STRAY_CHARACTER, token.span, message);
        if let Some(&(_, name, plain)) = LOOKALIKES.iter().find(|row| row.0.contains(character)) {
            error.note(format!("it is {name}")).fix("write it in ASCII", token.span, plain);
        }
    }
}
