//! The tokens of the whole text, and what each name in them is to the grammar.

use glasswing_base::Name;
use glasswing_preprocess::{Context, Preprocessor, Token, TokenKind};

use crate::{Modifiers, NameRole, code};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Plain,
    /// It is never a name.
    Key(Key),
    /// It has a meaning in some places, and is a name in all others.
    Soft(Soft),
    Modifier(Modifiers),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Break,
    Case,
    Cbuffer,
    Continue,
    Default,
    Discard,
    Do,
    Else,
    Enum,
    False,
    For,
    If,
    Namespace,
    Return,
    Struct,
    Switch,
    Tbuffer,
    Template,
    This,
    True,
    Typedef,
    While,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Soft {
    Access,
    Decltype,
    Interface,
    Layout,
    Operator,
    Signed,
    SizeOf,
    StaticAssert,
    Technique,
    Unsigned,
    Using,
}

fn classify(text: &str) -> Word {
    match text {
        "break" => Word::Key(Key::Break),
        "case" => Word::Key(Key::Case),
        "cbuffer" => Word::Key(Key::Cbuffer),
        "continue" => Word::Key(Key::Continue),
        "default" => Word::Key(Key::Default),
        "discard" => Word::Key(Key::Discard),
        "do" => Word::Key(Key::Do),
        "else" => Word::Key(Key::Else),
        "enum" => Word::Key(Key::Enum),
        "false" => Word::Key(Key::False),
        "for" => Word::Key(Key::For),
        "if" => Word::Key(Key::If),
        "namespace" => Word::Key(Key::Namespace),
        "return" => Word::Key(Key::Return),
        "struct" | "class" => Word::Key(Key::Struct),
        "switch" => Word::Key(Key::Switch),
        "tbuffer" => Word::Key(Key::Tbuffer),
        "template" => Word::Key(Key::Template),
        "this" => Word::Key(Key::This),
        "true" => Word::Key(Key::True),
        "typedef" => Word::Key(Key::Typedef),
        "while" => Word::Key(Key::While),
        "public" | "private" | "protected" => Word::Soft(Soft::Access),
        "__decltype" | "decltype" | "__typeof" | "__typeof__" => Word::Soft(Soft::Decltype),
        "interface" => Word::Soft(Soft::Interface),
        "layout" => Word::Soft(Soft::Layout),
        "operator" => Word::Soft(Soft::Operator),
        "signed" => Word::Soft(Soft::Signed),
        "sizeof" => Word::Soft(Soft::SizeOf),
        "static_assert" | "_Static_assert" => Word::Soft(Soft::StaticAssert),
        "technique" | "technique10" | "technique11" | "Technique" => Word::Soft(Soft::Technique),
        "unsigned" => Word::Soft(Soft::Unsigned),
        "using" => Word::Soft(Soft::Using),
        _ => Modifiers::from_word(text).map_or(Word::Plain, Word::Modifier),
    }
}

/// What is known of one name. Namespaces do not count here: the checker tells those apart.
#[derive(Clone, Copy, Debug)]
pub struct NameFacts {
    pub word: Word,
    /// What the language, or any declaration so far, made it.
    pub role: NameRole,
    /// Some declaration so far made it a static member, a global or an enumerator.
    pub is_value: bool,
    /// What the innermost local or template parameter of this name is.
    pub local: Option<NameRole>,
}

impl NameFacts {
    pub const NONE: NameFacts = NameFacts {
        word: Word::Plain,
        role: NameRole { is_type: false, is_template: false },
        is_value: false,
        local: None,
    };
}

/// A `#pragma pack_matrix`.
pub struct OrderPragma {
    /// The place of the token after it.
    pub place: usize,
    pub order: Modifiers,
}

/// The most tokens that are read at once. They stay in the processor's cache while their braces are counted.
const RUN: usize = 512;

/// The list grows eightfold, by up to this many tokens: room that is never touched costs less than a copy.
const LARGEST_GROWTH: usize = 1 << 19;

pub struct Tokens {
    /// The last is `End`.
    pub list: Vec<Token>,
    /// By name.
    pub facts: Vec<NameFacts>,
    pub orders: Vec<OrderPragma>,
}

impl Tokens {
    pub fn read(source: &mut Preprocessor<'_>, context: &mut Context<'_>, built_in: fn(&str) -> NameRole) -> Tokens {
        let mut tokens = Tokens { list: Vec::with_capacity(3 * RUN), facts: Vec::new(), orders: Vec::new() };
        let mut open_braces = 0;
        while tokens.list.last().is_none_or(|last| last.kind != TokenKind::End) {
            let start = tokens.list.len();
            if tokens.list.capacity() <= start + RUN {
                tokens.list.reserve((7 * start).min(LARGEST_GROWTH));
            }
            source.read_plain(&mut tokens.list, start + RUN, context);
            match source.next(context) {
                token if token.kind == TokenKind::Pragma => tokens.note_pragma(source.pragma(token), context),
                token => tokens.list.push(token),
            }
            for token in &tokens.list[start..] {
                open_braces +=
                    i32::from(token.kind == TokenKind::LeftBrace) - i32::from(token.kind == TokenKind::RightBrace);
            }
        }
        tokens.list.shrink_to_fit();
        if open_braces > 0 {
            tokens.assume_braces(context);
        }
        let facts = |text: &str| NameFacts { word: classify(text), role: built_in(text), ..NameFacts::NONE };
        tokens.facts = (0..context.names.count()).map(|index| facts(&context.names[Name::at(index)])).collect();
        tokens
    }

    /// Reports the braces that are missing within the text, and adds them.
    #[cold]
    fn assume_braces(&mut self, context: &mut Context<'_>) {
        let missing = glasswing_preprocess::missing_braces(&self.list, context.names, context.sources);
        let (written, mut copied) = (std::mem::take(&mut self.list), 0);
        let mut pragmas = self.orders.iter_mut().peekable();
        for brace in &missing {
            brace.report(code::SYNTAX, context.diagnostics);
            while let Some(pragma) = pragmas.next_if(|pragma| pragma.place < brace.before) {
                pragma.place += self.list.len() - copied;
            }
            self.list.extend(&written[copied..brace.before]);
            self.list.extend(brace.tokens());
            copied = brace.before;
        }
        pragmas.for_each(|pragma| pragma.place += self.list.len() - copied);
        self.list.extend(&written[copied..]);
    }

    #[inline]
    pub fn facts_mut(&mut self, name: Name) -> &mut NameFacts {
        if self.facts.len() <= name.index() {
            self.facts.resize(name.index() + 1, NameFacts::NONE);
        }
        &mut self.facts[name.index()]
    }

    fn note_pragma(&mut self, pragma: &[Token], context: &mut Context<'_>) {
        let mut words = pragma.iter().filter(|token| token.kind == TokenKind::Identifier);
        let (Some(name), Some(value)) = (words.next(), words.next()) else { return };
        if !context.names[name.name()].eq_ignore_ascii_case("pack_matrix") {
            return;
        }
        let order = match context.names[value.name()].to_ascii_lowercase().as_str() {
            "row_major" => Modifiers::PRAGMA_ROW_MAJOR,
            "column_major" => Modifiers::PRAGMA_COLUMN_MAJOR,
            _ => {
                context.diagnostics.warning(
                    code::IGNORED,
                    value.span,
                    "`pack_matrix` takes `row_major` or `column_major`",
                );
                return;
            }
        };
        self.orders.push(OrderPragma { place: self.list.len(), order });
    }
}
