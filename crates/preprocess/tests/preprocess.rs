//! The preprocessor, from text to tokens and from text to text.

use glasswing_base::{Diagnostics, FileKind, Names, SourceMap, mix};
use glasswing_lang::{Language, Stage};
use glasswing_preprocess::{
    Context, IncludeRequest, Included, Options, Preprocessor, Purpose, Style, Token, TokenKind, deduce,
};

/// Runs `work` on `text`. Also gives each diagnostic as `CODE@LINE`.
fn run<T>(text: &str, work: impl FnOnce(Preprocessor<'_>, &mut Context<'_>) -> T) -> (T, String) {
    let (mut names, mut sources, mut diagnostics) = (Names::default(), SourceMap::default(), Diagnostics::default());
    let file = sources.add_file("", text.into(), FileKind::Main(0)).unwrap();
    let purpose = Purpose { language: Language::Glsl, stage: Stage::Vertex, target: None };
    let options = Options { default_version: 450, ..Options::default() };
    let mut dialect = deduce(sources.file(file), purpose, &options, &mut diagnostics);
    let mut includer = |request: &IncludeRequest<'_>| match request.name {
        "once.h" => Ok(Included::new("once.h", "#pragma once\nonce __LINE__")),
        "self.h" => Ok(Included::new("self.h", "#include \"self.h\"\n")),
        _ => Err("there is no such file".to_owned()),
    };
    let preprocessor = Preprocessor::new(file, &[], &sources, Some(&mut includer));
    let cx =
        &mut Context { names: &mut names, sources: &mut sources, dialect: &mut dialect, diagnostics: &mut diagnostics };
    let result = work(preprocessor, cx);
    let found =
        diagnostics.as_slice().iter().map(|found| format!("{}@{}", found.code.id, sources.logical(found.span).line));
    (result, found.collect::<Vec<_>>().join(" "))
}

fn tokens(text: &str) -> (String, String) {
    run(text, |mut preprocessor, cx| {
        let mut words = Vec::new();
        loop {
            let token = preprocessor.next(cx);
            words.push(match token.kind {
                TokenKind::End => return words.join(" "),
                TokenKind::Identifier | TokenKind::String => cx.names[token.name()].to_owned(),
                TokenKind::Int(_) => token.int().to_string(),
                TokenKind::Float(_) => format!("{:?}", token.float()),
                TokenKind::Pragma => format!("pragma/{}", preprocessor.pragma(token).len()),
                kind => kind.punctuation().unwrap().to_owned(),
            });
        }
    })
}

#[track_caller]
fn gives(text: &str, expected: &str) {
    assert_eq!(tokens(text), (expected.to_owned(), String::new()));
}

#[track_caller]
fn reports(text: &str, expected: &str) {
    assert_eq!(tokens(text).1, expected);
}

#[test]
fn numbers_have_their_values() {
    gives("0x1Fu 017 42 1.5e2 .5f 2. 1.0lf 09.5 4294967295", "31 15 42 150.0 0.5 2.0 1.0 9.5 4294967295");
    reports("08\n0x\n4294967296\n1e\n1f", "E0102@1 E0102@2 E0102@3 E0102@4 E0102@5");
    reports("#version 100\n1u\n1.0f\n1.0hf", "E0201@2 E0201@3 E0201@4");
}

#[test]
fn lines_join_inside_any_token() {
    gives("ab\\\ncd 1.\\\r\n5e\\\n+1 <\\\n<= x\\\n __LINE__", "abcd 15.0 <<= x 6");
    reports("#version 330\na\\\nb", "E0201@2");
}

/// All tokens of `text`, taken as a parser does: through `read_plain` where that gives any, if `reads_ahead`.
fn stream(text: &str, reads_ahead: bool) -> (Vec<Token>, String) {
    run(text, |mut preprocessor, cx| {
        let mut tokens = Vec::new();
        while tokens.last().is_none_or(|token: &Token| token.kind != TokenKind::End) {
            if reads_ahead {
                let most = tokens.len() + 5;
                preprocessor.read_plain(&mut tokens, most, cx);
            }
            tokens.push(preprocessor.next(cx));
        }
        tokens
    })
}

#[test]
fn reading_ahead_gives_the_same_tokens() {
    let pieces: Vec<&str> =
        "a|Z_9|a_name_of_many_letters|M|F(|0|1|7|123456789|4294967296|.|.5|0.1|3.14159265358979|u|f|e|x|\
        lf|+|-|*|/|<|>|=|&|^|!|:|(|)|;|,|{|#|\\\n|\n|\r\n|\t| | | |// c\n|/* c */|é|\n#if 0\nb\n#endif\n"
            .split('|')
            .collect();
    for seed in 0..3000 {
        let piece = |at: u64| pieces[(mix(mix(seed << 8 | at)) >> 32) as usize % pieces.len()];
        let body: String = (0..seed % 12 + 2).map(piece).collect();
        let text = format!("#version 450\n#define M 1.5 a\n#define F(x) x + M\n{body} the end of the text");
        assert_eq!(stream(&text, true), stream(&text, false), "{body:?}");
    }
}

#[test]
fn short_decimals_are_rounded_correctly() {
    for seed in 1..3000 {
        let mut digits = (mix(mix(seed)) >> (seed % 48)).to_string();
        digits.insert(seed as usize % digits.len(), '.');
        let (tokens, _) = stream(&format!("{digits} and more text"), true);
        assert_eq!(Ok(tokens[0].float()), digits.parse(), "{digits}");
    }
}

#[test]
fn macros_are_scanned_again_but_never_recurse() {
    gives("#define A B\n#define B A + 1\nA", "A + 1");
    gives("#define f(x) x * g\n#define g(x) f(x)\nf(2)(9)", "2 * 9 * g");
    gives("#define F(a, b) b a\n#define G F\nG((1, 2), F(3, 4)) F", "4 3 ( 1 , 2 ) F");
    gives("#define F(a) a\nF(__LINE__\n\n) __LINE__", "4 4");
    reports("#define F(a) a\nF(1, 2)\nF(", "E0113@2 E0113@3");
    reports("#define A 1\n#define A  1\n#define A 2", "E0112@3");
}

#[test]
fn pasting_takes_arguments_as_written() {
    let paste = "#define P(a, b) a ## b\n#define Q(a, b) P(a, b)\n#define N 2\n";
    gives(&format!("{paste}P(x, N) Q(x, N) P(image, 2D) P(<, <) P(, y) P(z, ) P(1, 5)"), "xN x2 image2D << y z 15");
    reports(&format!("{paste}P(+, /)"), "E0114@4");
}

#[test]
fn inactive_groups_are_only_searched_for_directives() {
    gives(
        "#if 0\n#x $ ' \"/*\" 08\n/*\n#endif\n*/\n#if 1\n#else\n#endif\n#elif 2 > 1 && defined(GL_core_profile)\na\n#else\nb\n#endif",
        "a",
    );
    gives("#if 0\nx\ny \\\n#endif\nz\r  #else\na\n#endif", "a");
    gives("#if 0\nx\ny # endif\nz\n /* c */ #else\na\n#endif", "a");
    gives("#if 1 || 1 / 0\na\n#elif 1 / 0\n#endif", "a");
    reports("#if 1 / 0\n#endif\n#endif\n#if 1", "E0115@1 E0116@3 E0116@4");
    reports("#version 310 es\n#if UNKNOWN\n#endif", "E0115@2");
}

#[test]
fn line_directives_follow_the_version() {
    gives("#version 450\n#line 10 3\n__LINE__ __FILE__ __VERSION__", "10 3 450");
    gives("#version 150\n#line 10\n__LINE__", "11");
}

#[test]
fn versions_and_extensions_are_checked() {
    reports("#version 310", "E0106@1");
    reports("// licence\n#version 310 es", "E0107@2");
    reports("int a;\n#version 450", "E0107@2");
    reports("#extension GL_x : require\n#extension GL_x : enable\n#extension all : enable", "E0108@1 W0101@2 E0109@3");
    gives("#pragma optimize(on)\nGL_EXT_ray_query GL_OES_texture_3D", "pragma/4 1 GL_OES_texture_3D");
}

#[test]
fn includes_come_from_the_includer() {
    let enable = "#extension GL_GOOGLE_include_directive : require\n";
    gives(&format!("{enable}#include \"once.h\"\n#include <once.h>\n__LINE__"), "once 2 4");
    reports(&format!("{enable}#include \"absent.h\""), "E0117@2");
    reports(&format!("{enable}#include \"self.h\""), "E0119@1");
}

#[test]
fn files_are_read_as_people_save_them() {
    gives("\u{feff}#version 450\r#define A 1\rA\r\n__LINE__\0\0", "1 4");
    reports("a\u{a0}b\n/* open", "E0101@1 E0103@2");
}

#[test]
fn excess_stops_at_a_limit() {
    let deep = 50_000;
    reports(&format!("#define F(a) a\n{}x{}", "F(".repeat(deep), ")".repeat(deep)), "E0119@2");
    reports(&format!("#define F(a) a\n{}x{}", "F(".repeat(300), ")".repeat(300)), "E0119@2");
    reports(&format!("#if {}1\n#endif", "(-".repeat(deep)), "E0119@1");
    gives(&format!("{}a\n{}", "#if 1\n".repeat(deep), "#endif\n".repeat(deep)), "a");
}

#[test]
fn preprocessed_text_keeps_lines_and_directives() {
    let text = "#version 450\n#define N 3\n#pragma STDGL invariant(all)\n  if(f (N)) a[ 0 ]=1.50;\n";
    let (printed, _) = run(text, |preprocessor, cx| preprocessor.print(Style::Glslang, cx));
    assert_eq!(printed, "#version 450\n\n#pragma STDGL invariant(all)\n  if (f(3)) a[0] = 1.50;\n");
}
