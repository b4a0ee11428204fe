//! Templates. A declaration only notes where its tokens are; each instance reads them again, with the parameters as
//! local names. So a template is checked only as far as it is used.

mod deduce;
mod instances;

use std::rc::Rc;

use glasswing_base::{Name, Span};
use glasswing_preprocess::TokenKind as T;
use glasswing_tree::{FunctionId, Type, Values};
use rustc_hash::FxHashMap;

use super::{Lost, Parsed, TypeName};
use crate::Translator;
use crate::scope::Symbol;
use crate::words::{Key, Word};

/// The most tokens that are read again for all instances together.
const MAX_REPLAYED: usize = 1 << 22;

#[derive(Clone, Copy)]
pub enum Argument {
    Type(TypeName),
    Value(Values, Type),
}

#[derive(Clone, Copy)]
struct Parameter {
    name: Name,
    /// For a value, the place of its type.
    value_type: Option<usize>,
    /// The place after its `=`.
    default: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Struct,
    Alias,
    Function,
}

/// What names mean at some point of the text, apart from the globals.
#[derive(Clone, Default)]
struct Surroundings {
    prefixes: Vec<Name>,
    /// The arguments of the enclosing instances.
    bindings: Vec<(Name, Symbol)>,
}

struct Template {
    kind: Kind,
    /// Without its namespaces.
    name: Name,
    span: Span,
    parameters: Vec<Parameter>,
    surroundings: Surroundings,
    /// The place after the parameters.
    start: usize,
    /// For a specialization, the place of the `<` after its name.
    pattern: Option<usize>,
    /// The place after the name and any pattern.
    rest: usize,
    is_defined: bool,
}

/// A function whose body is read when it is first called.
struct Deferred {
    body: usize,
    owner: Option<Type>,
    surroundings: Surroundings,
}

#[derive(Default)]
pub struct Templates {
    /// By qualified name: the overloads of a function, or a type and its specializations.
    by_name: FxHashMap<Name, Vec<Rc<Template>>>,
    bindings: Vec<(Name, Symbol)>,
    /// Each instance of a function, by its template's place and its name.
    functions: FxHashMap<(usize, Name), Option<FunctionId>>,
    deferred: FxHashMap<FunctionId, Deferred>,
    /// For each instance of a structure, the name of its template and its arguments.
    origins: FxHashMap<Type, (Name, Vec<Argument>)>,
    /// What stands between `<` and `>` in the call that is being built.
    explicit: Option<Vec<Argument>>,
    /// Each path that was read, by its place and reading: its name and end, and whether that is within a `>>`.
    paths: FxHashMap<(usize, u32), (Name, usize, bool)>,
    /// The number of the current reading of some tokens, and the last number given.
    reading: (u32, u32),
    replayed: usize,
}

impl Templates {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    pub fn has(&self, name: Name) -> bool {
        self.by_name.contains_key(&name)
    }
}

impl Argument {
    fn symbol(self) -> Symbol {
        match self {
            Argument::Type(name) => Symbol::Type(name),
            Argument::Value(values, ty) => Symbol::Constant(values, ty),
        }
    }
}

impl Translator<'_> {
    pub(super) fn template_declaration(&mut self) -> Parsed<()> {
        let span = self.bump().span;
        self.expect(T::Less, "`<`")?;
        let mut parameters = Vec::new();
        while !self.eat(T::Greater) {
            parameters.push(self.template_parameter()?);
            if self.is_at(T::ShiftRight) {
                self.bump();
                break;
            }
            if !self.is_at(T::Greater) {
                self.expect(T::Comma, "`,` or `>`")?;
            }
        }
        let start = self.cursor.at;
        let (kind, name, pattern) = self.templated_name()?;
        let rest = self.cursor.at;
        self.skip_until(&[T::LeftBrace, T::Semicolon], false);
        let is_defined = self.is_at(T::LeftBrace);
        if is_defined {
            self.skip_group(T::LeftBrace, T::RightBrace)?;
        }
        if kind != Kind::Function || !is_defined {
            self.expect(T::Semicolon, "`;`")?;
        }
        let surroundings = self.surroundings();
        self.add_template(Template { kind, name, span, parameters, surroundings, start, pattern, rest, is_defined });
        Ok(())
    }

    fn add_template(&mut self, mut template: Template) {
        let name = self.qualified(template.name);
        let family = self.templates.by_name.entry(name).or_default();
        let is_primary_type = template.kind != Kind::Function && template.pattern.is_none();
        let problem = match family.first() {
            Some(first) if first.kind != template.kind => "is already another kind of template",
            Some(first) if is_primary_type && first.is_defined && template.is_defined => "is already defined",
            Some(first) if is_primary_type => {
                for (own, earlier) in template.parameters.iter_mut().zip(&first.parameters) {
                    own.default = own.default.or(earlier.default);
                }
                if !first.is_defined {
                    family[0] = Rc::new(template);
                }
                return;
            }
            None if template.pattern.is_some() => "is specialized, but is not a template",
            _ => return family.push(Rc::new(template)),
        };
        if family.is_empty() {
            self.templates.by_name.remove(&name);
        }
        error!(self, BAD_TEMPLATE, template.span, "`{}` {problem}", self.text(template.name));
    }

    fn template_parameter(&mut self) -> Parsed<Parameter> {
        let start = self.cursor.at;
        let is_type = self.eat_text("typename") || self.eat_key(Key::Struct);
        self.skip_until(&[T::Equal, T::Comma, T::Greater, T::ShiftRight], true);
        if self.cursor.at == start {
            return self.unexpected("a template's parameter");
        }
        let is_named = self.cursor.at > start + 1 && self.is_name_at(self.cursor.at - 1);
        let name = if is_named { self.token_at(self.cursor.at - 1).name() } else { Name::EMPTY };
        let default = self.eat(T::Equal).then_some(self.cursor.at);
        self.skip_until(&[T::Comma, T::Greater, T::ShiftRight], true);
        Ok(Parameter { name, value_type: (!is_type).then_some(start), default })
    }

    /// Moves to the next of `ends` that is outside all brackets, or to the end of the declaration.
    fn skip_until(&mut self, ends: &[T], counts_angles: bool) {
        let (mut depth, mut angles) = (0u32, 0u32);
        loop {
            match self.peek().kind {
                T::End | T::Semicolon | T::LeftBrace | T::RightBrace => return,
                kind if depth == 0 && angles <= u32::from(kind == T::ShiftRight) && ends.contains(&kind) => return,
                T::LeftParen | T::LeftBracket => depth += 1,
                T::RightParen | T::RightBracket => depth = depth.saturating_sub(1),
                _ if depth > 0 || !counts_angles => {}
                T::Less => angles += 1,
                T::Greater => angles = angles.saturating_sub(1),
                T::ShiftRight => angles = angles.saturating_sub(2),
                _ => {}
            }
            self.bump();
        }
    }

    /// Moves past the name that a template declares, and past any pattern, whose place it gives.
    fn templated_name(&mut self) -> Parsed<(Kind, Name, Option<usize>)> {
        let kind = match self.word() {
            Word::Key(Key::Struct) => Kind::Struct,
            _ if self.is_text_at(self.cursor.at, "using") => Kind::Alias,
            _ => Kind::Function,
        };
        if kind == Kind::Function {
            self.skip_to_function_name()?;
        } else {
            self.bump();
        }
        let name = if self.is_operator_at(self.cursor.at) { self.function_name()? } else { self.identifier()? }.0;
        let pattern = self.is_at(T::Less).then_some(self.cursor.at);
        if pattern.is_some() {
            self.skip_group(T::Less, T::Greater)?;
        }
        Ok((kind, name, pattern))
    }

    fn skip_to_function_name(&mut self) -> Parsed<()> {
        while !self.is_operator_at(self.cursor.at) {
            let (at, mut next) = (self.cursor.at, self.cursor.at + 1);
            match self.peek().kind {
                T::Identifier => next = self.after_type_arguments(next).unwrap_or(next),
                T::LeftBracket => next = self.after_group(at, T::LeftBracket, T::RightBracket).unwrap_or(next),
                T::ColonColon => {}
                _ => {
                    error!(
                        self,
                        BAD_TEMPLATE,
                        self.peek().span,
                        "a template must be a function, a structure or an alias"
                    );
                    return Err(Lost);
                }
            }
            if self.is_name_at(at) && self.token_at(next).kind == T::LeftParen {
                break;
            }
            self.cursor.at = next;
        }
        if self.token_at(self.cursor.at - 1).kind == T::ColonColon {
            error!(self, UNSUPPORTED, self.peek().span, "a template's methods must be defined within its braces");
            return Err(Lost);
        }
        Ok(())
    }

    fn surroundings(&self) -> Surroundings {
        Surroundings { prefixes: self.scopes.prefixes.clone(), bindings: self.templates.bindings.clone() }
    }

    /// Reads the tokens from `place` again, as if nothing but `surroundings` enclosed them.
    fn replay<V>(
        &mut self,
        place: usize,
        surroundings: Surroundings,
        parse: impl FnOnce(&mut Self) -> Parsed<V>,
    ) -> Parsed<V> {
        use std::mem::{replace, take};
        if self.templates.replayed > MAX_REPLAYED {
            return Err(
                self.give_up(self.peek().span, &format!("templates expand past the limit of {MAX_REPLAYED} tokens"))
            );
        }
        let cursor = (replace(&mut self.cursor.at, place), take(&mut self.cursor.has_split_shift));
        let (floor, prefixes) = (self.scopes.floor, replace(&mut self.scopes.prefixes, surroundings.prefixes));
        let (flow, bindings) = (take(&mut self.flow), replace(&mut self.templates.bindings, surroundings.bindings));
        let (reading, last) = self.templates.reading;
        (self.scopes.floor, self.templates.reading) = (self.scopes.local_count(), (last + 1, last + 1));
        let result = self.scoped(|this| {
            for &(name, symbol) in &this.templates.bindings {
                this.scopes.add_local(name, symbol, Span::NONE);
            }
            // An instance takes more of the stack than other levels do.
            this.with_angles(false, |this| this.nested(|this| this.nested(parse)))
        });
        self.templates.replayed += 16 + self.cursor.at.saturating_sub(place);
        (self.cursor.at, self.cursor.has_split_shift) = cursor;
        (self.scopes.floor, self.scopes.prefixes, self.flow) = (floor, prefixes, flow);
        (self.templates.bindings, self.templates.reading.0) = (bindings, reading);
        result
    }

    /// Within an instance, leaves the body of a method for its first call. Gives whether it did.
    pub(super) fn defer_body(&mut self, function: FunctionId, body: usize, owner: Option<Type>) -> bool {
        let is_instance = self.templates.reading.0 > 0;
        if is_instance {
            let surroundings = self.surroundings();
            self.templates.deferred.insert(function, Deferred { body, owner, surroundings });
        }
        is_instance
    }

    /// Reads the body of `function`, if that was left for the call at `span`.
    pub fn complete_instance(&mut self, function: FunctionId, span: Span) {
        if let Some(Deferred { body, owner, surroundings }) = self.templates.deferred.remove(&function) {
            let errors = self.diagnostics.error_count();
            let _ = self.replay(body, surroundings, |this| this.function_body(function, owner));
            self.blame(self.unit.functions[function].name, errors, span);
        }
    }

    /// Says which use of a template led to errors, if there are more than `errors` now.
    fn blame(&mut self, instance: Name, errors: usize, span: Span) {
        if self.diagnostics.error_count() > errors && self.templates.reading.0 == 0 && !self.cursor.has_given_up {
            error!(self, BAD_TEMPLATE, span, "`{}` has errors with these arguments", self.text(instance));
        }
    }
}
