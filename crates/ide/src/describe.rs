//! Declarations as text, and what the language itself declares.

use glasswing_base::index::{Declaration, Kind};
use glasswing_driver::hlsl::vocabulary as hlsl;

use crate::unit::{SymbolId, Unit};
use crate::{Class, comments, lexer};

/// The most bytes of a macro's definition that are shown.
const LONGEST_DEFINITION: usize = 2000;

pub fn class(declaration: &Declaration) -> Class {
    match declaration.kind {
        Kind::Global if declaration.value.is_some() && declaration.storage.contains("const") => Class::Constant,
        Kind::Local => Class::Local,
        Kind::Parameter => Class::Parameter,
        Kind::Global => Class::Global,
        Kind::Field => Class::Field,
        Kind::Enumerator => Class::Enumerator,
        Kind::Function => Class::Function,
        Kind::Method => Class::Method,
        Kind::Struct => Class::Struct,
        Kind::Enum => Class::Enum,
        Kind::Alias => Class::Type,
        Kind::TemplateParameter => Class::TemplateParameter,
        Kind::Namespace => Class::Namespace,
        Kind::Block => Class::Block,
        Kind::Macro => Class::Macro,
    }
}

/// The words that are not empty, with spaces between them.
fn phrase(words: &[&str]) -> String {
    words.iter().copied().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// `float weights[4]`
fn typed_name(ty: &str, name: &str) -> String {
    let (element, sizes) = ty.split_at(if ty.ends_with(']') { ty.find('[').unwrap_or(0) } else { ty.len() });
    phrase(&[element, name]) + sizes
}

/// `text`, or its start if it is longer than `length` bytes.
pub fn shortened(text: &str, length: usize) -> String {
    match (0..=length).rev().find(|&end| text.is_char_boundary(end)) {
        Some(end) if text.len() > length => format!("{} ...", &text[..end]),
        _ => text.to_owned(),
    }
}

impl Unit {
    pub fn type_name(&self, declaration: &Declaration) -> &str {
        declaration.ty.map_or("", |ty| &self.index.types[ty].name)
    }

    /// A declaration on one line, but a macro's as it is written.
    pub fn spell(&self, declaration: &Declaration) -> String {
        let (name, ty, storage) = (self.name(declaration), self.type_name(declaration), declaration.storage);
        match declaration.kind {
            Kind::Function | Kind::Method => {
                let parameters =
                    &self.index.parameters[declaration.parameters.start as usize..declaration.parameters.end as usize];
                let spelt = parameters.iter().map(|it| {
                    phrase(&[it.direction, &typed_name(&self.index.types[it.ty].name, &self.names[it.name])])
                });
                format!("{}({})", phrase(&[storage, ty, name]), spelt.collect::<Vec<_>>().join(", "))
            }
            Kind::Struct => format!("struct {name}"),
            Kind::Enum => format!("enum {name}"),
            Kind::Alias => format!("typedef {}", typed_name(ty, name)),
            Kind::Namespace => format!("namespace {name}"),
            Kind::Macro => {
                let written = self.written(declaration.span).map(|at| {
                    let text = self.text(at.file);
                    &text[at.range.start..lexer::directive_end(text, at.range.start)]
                });
                let code = written.unwrap_or(name);
                let end = lexer::code_from(code, 0).last().map_or(0, |last| last.end());
                format!("#define {}", shortened(&code[..end], LONGEST_DEFINITION))
            }
            _ => {
                let value = declaration.value.as_ref().map(|value| format!("= {value}")).unwrap_or_default();
                phrase(&[storage, &typed_name(ty, name), &value])
            }
        }
    }

    /// That of the first of its declarations which has one.
    pub fn comment(&self, symbol: SymbolId) -> String {
        let kind = self.declaration(symbol).kind;
        let declared = self.occurrences_of(symbol).filter(|it| it.is_declaration);
        let mut comments = declared.map(|it| {
            let text = self.text(it.file);
            // What stands above or beside a function's line is not about its parameters.
            let shares_line = matches!(kind, Kind::Parameter | Kind::TemplateParameter)
                && text[lexer::line_start(text, it.range.start)..it.range.start].contains(['(', '<']);
            if shares_line { String::new() } else { comments::of_declaration(text, it.range.start) }
        });
        comments.find(|comment| !comment.is_empty()).unwrap_or_default()
    }

    /// The declaration of a built-in variable, or those of a built-in function.
    pub fn built_in(&self, name: &str) -> Vec<String> {
        match self.dialect.is_hlsl() {
            true => hlsl::function_signatures(name),
            false => glasswing_builtins::declarations(name, &self.dialect, &self.recipe.settings.link.limits, &|ty| {
                glasswing_glsl::vocabulary::has_type(ty, &self.dialect)
            }),
        }
    }

    /// The declarations of the built-in function or method whose name follows `code`.
    pub fn built_in_after(&self, file: glasswing_base::FileId, code: &[lexer::Token<'_>], name: &str) -> Vec<String> {
        match code {
            [.., dot] if dot.text == "." => match self.type_before(file, code) {
                Some(ty) if self.dialect.is_hlsl() => hlsl::method_signatures(&self.index.types[ty].name, name),
                _ => Vec::from_iter((name == "length").then(|| "int length()".to_owned())),
            },
            [.., space, mark] if mark.text == "::" && space.text == "vk" => self.built_in(&format!("vk::{name}")),
            _ => self.built_in(name),
        }
    }
}
