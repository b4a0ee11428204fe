//! A shader's text, and the steps that need only the preprocessor.

use std::borrow::Cow;
use std::sync::Arc;

use glasswing_base::{Diagnostics, FileId, FileKind, Names, SourceMap};
use glasswing_lang::{Dialect, Stage};
use glasswing_preprocess::{Context, Includer, Preprocessor, Purpose, Style, Token, TokenKind};

use crate::{Log, Settings, code};

/// One shader's text.
#[derive(Clone, Debug)]
pub struct Source {
    /// Empty for a text that messages call `0`.
    pub name: String,
    pub text: Arc<str>,
    pub stage: Stage,
}

/// A unit's texts before any token is read.
pub(crate) struct Opened {
    pub names: Names,
    pub sources: SourceMap,
    pub dialect: Dialect,
    pub diagnostics: Diagnostics,
    preamble: Option<FileId>,
    main: FileId,
}

pub(crate) fn open(source: &Source, settings: &Settings, log: &mut Log) -> Option<Opened> {
    let mut sources = SourceMap::default();
    let Some(main) = sources.add_file(&source.name, source.text.clone(), FileKind::Main(0)) else {
        log.error(code::TOO_LARGE, "the shader has more than the limit of a gigabyte of text");
        return None;
    };
    for (number, string) in (1..).zip(&settings.preprocess.later_strings) {
        sources.set_line(sources.file(main).start + string.offset, 1, Some(number), Some(&string.name));
    }
    let preamble = preamble(source, settings);
    let preamble = (!preamble.is_empty()).then(|| sources.add_file("", preamble.into(), FileKind::Preamble)).flatten();
    let purpose = Purpose { language: settings.language, stage: source.stage, target: settings.target.resolve() };
    let mut diagnostics = Diagnostics::default();
    #[cfg_attr(not(feature = "hlsl"), expect(unused_mut))]
    let mut dialect = glasswing_preprocess::deduce(sources.file(main), purpose, &settings.preprocess, &mut diagnostics);
    #[cfg(feature = "hlsl")]
    if dialect.is_hlsl() && (settings.hlsl.version >= glasswing_hlsl::Version::V2021 || settings.follows_dxc()) {
        // HLSL 2021 and DXC came with shader model 6.
        dialect.version = 600;
    }
    Some(Opened { names: Names::default(), sources, dialect, diagnostics, preamble, main })
}

/// The text that is read before a shader.
#[cfg_attr(not(feature = "hlsl"), expect(unused_variables))]
fn preamble<'a>(source: &Source, settings: &'a Settings) -> Cow<'a, str> {
    #[cfg(feature = "hlsl")]
    if settings.follows_dxc() {
        return (crate::dxc::predefined_macros(settings, source.stage) + &settings.preprocess.preamble).into();
    }
    Cow::Borrowed(&settings.preprocess.preamble)
}

impl Opened {
    pub fn preprocessor<'a>(&self, settings: &Settings, includer: Option<&'a mut dyn Includer>) -> Preprocessor<'a> {
        let preprocessor = match self.preamble {
            Some(preamble) => Preprocessor::new(preamble, &[self.main], &self.sources, includer),
            None => Preprocessor::new(self.main, &[], &self.sources, includer),
        };
        preprocessor.with_options(&settings.preprocess)
    }

    fn context(&mut self) -> Context<'_> {
        let Opened { names, sources, dialect, diagnostics, .. } = self;
        Context { names, sources, dialect, diagnostics }
    }
}

/// The dialect that a shader starts in.
pub fn dialect(source: &Source, settings: &Settings) -> Option<Dialect> {
    open(source, settings, &mut Log::default()).map(|opened| opened.dialect)
}

pub fn preprocess(
    source: &Source,
    settings: &Settings,
    includer: Option<&mut dyn Includer>,
    style: Style,
    log: &mut Log,
) -> Option<String> {
    let mut opened = open(source, settings, log)?;
    let text = opened.preprocessor(settings, includer).print(style, &mut opened.context());
    log.add(&opened.sources, opened.diagnostics).then_some(text)
}

/// Reads the includes and checks the directives, at a fraction of the cost of [`preprocess`].
pub fn run_directives(
    source: &Source,
    settings: &Settings,
    includer: Option<&mut dyn Includer>,
    log: &mut Log,
) -> Option<()> {
    let mut opened = open(source, settings, log)?;
    opened.preprocessor(settings, includer).run_directives(&mut opened.context());
    log.add(&opened.sources, opened.diagnostics).then_some(())
}

/// The tokens that a parser would get, with what gives them a meaning.
pub struct Tokens {
    pub list: Vec<Token>,
    pub names: Names,
    pub sources: SourceMap,
    pub dialect: Dialect,
}

/// Preprocesses a shader, whatever errors it has.
pub fn tokens(source: &Source, settings: &Settings, includer: Option<&mut dyn Includer>) -> Option<Tokens> {
    let mut opened = open(source, settings, &mut Log::default())?;
    let mut preprocessor = opened.preprocessor(settings, includer);
    let all = std::iter::repeat_with(|| preprocessor.next(&mut opened.context()));
    let list = all.take_while(|token| token.kind != TokenKind::End).filter(|it| it.kind != TokenKind::Pragma).collect();
    let Opened { names, sources, dialect, .. } = opened;
    Some(Tokens { list, names, sources, dialect })
}
