//! Enumerations, and the other small declarations of C++: `using` and `static_assert`.

use glasswing_base::Name;
use glasswing_preprocess::TokenKind as T;
use glasswing_tree::{Scalar, Type, Value};

use super::{Notes, Parsed, TypeName};
use crate::Translator;
use crate::scope::Symbol;
use crate::words::Key;

/// A name that is not found is looked for in each namespace of a `using namespace`.
const MAX_USED: usize = 256;

impl Translator<'_> {
    /// An enumeration is another name for its underlying integer, and its enumerators are constants.
    pub(super) fn enum_type(&mut self) -> Parsed<TypeName> {
        let (mut name, mut span) = (Name::EMPTY, self.bump().span);
        let is_scoped = self.eat_key(Key::Struct);
        if self.is_name_at(self.cursor.at) {
            let start = self.cursor.at;
            (name, span) = self.path()?;
            if !matches!(self.peek().kind, T::Colon | T::LeftBrace) {
                self.cursor.at = start;
                return self.type_name();
            }
        }
        let stated = if self.eat(T::Colon) { self.type_name()?.ty } else { Type::INT };
        let scalar = stated.component().filter(|it| stated.is_scalar() && it.is_integer()).unwrap_or_else(|| {
            error!(self, BAD_TYPE, self.last_span(), "an enumeration's type must be an integer");
            Scalar::Int
        });
        let (ty, mut next) = (Type::scalar(scalar), 0i64);
        if name != Name::EMPTY {
            self.bind(name, Symbol::Type(TypeName::of(ty)), span);
        }
        self.expect(T::LeftBrace, "`{`")?;
        let mut enumerators = Vec::new();
        // Within the braces, even those of a scoped enumeration need no prefix.
        self.scoped(|this| {
            while !this.is_at(T::RightBrace) {
                let (own, span) = this.identifier()?;
                if this.eat(T::Equal) {
                    next = this.constant_integer("an enumerator's value")?;
                }
                let symbol = Symbol::Constant(this.unit.add_values(&[Value::wrapped(next as u64, scalar)]), ty);
                this.scopes.add_local(own, symbol, span);
                enumerators.push((own, symbol, span));
                next = next.wrapping_add(1);
                if !this.eat(T::Comma) {
                    break;
                }
            }
            this.expect(T::RightBrace, "`}`")
        })?;
        for (own, symbol, span) in enumerators {
            let prefixed = (name != Name::EMPTY).then(|| self.join(name, "::", own));
            prefixed.into_iter().chain((!is_scoped).then_some(own)).for_each(|name| self.bind(name, symbol, span));
        }
        Ok(TypeName::of(ty))
    }

    /// It is 1 after an error.
    fn constant_integer(&mut self, what: &str) -> Parsed<i64> {
        let node = self.conditional()?;
        let value = match self.unit.constant(node) {
            Some(&[Value::Bool(value)]) => Some(value.into()),
            _ => self.unit.constant_int(node),
        };
        if value.is_none() && !self.ty(node).is_error() {
            error!(self, NOT_CONSTANT, self.span(node), "{what} must be a constant integer");
        }
        Ok(value.unwrap_or(1))
    }

    pub(super) fn is_at_using_or_assertion(&self) -> bool {
        let is_at = |text| self.is_text_at(self.cursor.at, text) && self.lookup(self.peek().name()).is_none();
        match self.kind_after(1) {
            T::Identifier => is_at("using"),
            T::LeftParen => is_at("static_assert") || is_at("_Static_assert"),
            _ => false,
        }
    }

    pub(super) fn using_or_assertion(&mut self) -> Parsed<()> {
        let span = self.bump().span;
        if self.eat(T::LeftParen) {
            let holds = self.constant_integer("an assertion")? != 0;
            let message = if self.eat(T::Comma) { Some(self.conditional()?) } else { None };
            if !holds {
                let note = match message.and_then(|it| self.unit.constant(it)) {
                    Some(&[Value::String(text)]) => format!(": {}", self.text(text)),
                    _ => String::new(),
                };
                error!(self, FAILED_ASSERTION, span, "this assertion does not hold{note}");
            }
            self.expect(T::RightParen, "`)`")?;
        } else if self.eat_key(Key::Namespace) {
            let name = self.path()?.0;
            if self.scopes.used_namespaces.len() >= MAX_USED {
                return Err(self.give_up(span, &format!("this passes the limit of {MAX_USED} namespaces in use")));
            }
            for name in [self.qualified(name), name] {
                self.scopes.used_namespaces.extend(Some(name).filter(|it| !self.scopes.used_namespaces.contains(it)));
            }
        } else {
            let (name, span) = self.identifier()?;
            let aliased = self.aliased_type()?;
            self.bind(name, Symbol::Type(aliased), span);
        }
        self.expect(T::Semicolon, "`;`").map(drop)
    }

    /// The `= type` of an alias.
    pub(super) fn aliased_type(&mut self) -> Parsed<TypeName> {
        self.expect(T::Equal, "`=`")?;
        self.unnamed_type()
    }

    /// A type with its modifiers and array sizes, but no name.
    pub(super) fn unnamed_type(&mut self) -> Parsed<TypeName> {
        let mut notes = Notes::default();
        let base = self.full_type(&mut notes)?;
        let ty = if self.cursor.has_split_shift { base.ty } else { self.array_sizes(base.ty)? };
        Ok(TypeName { ty, order: notes.layout.matrix, ..base })
    }

    /// The parentheses after `sizeof`.
    pub(super) fn size_of_operand(&mut self) -> Parsed<glasswing_tree::NodeId> {
        let span = self.expect(T::LeftParen, "`(`")?;
        let is_type = self.after_type(self.cursor.at).is_some_and(|end| self.token_at(end).kind != T::LeftParen);
        let ty = match is_type {
            true => self.unnamed_type()?.ty,
            false => self.with_angles(false, Self::expression).map(|node| self.ty(node))?,
        };
        self.expect(T::RightParen, "`)`")?;
        Ok(self.size_of(ty, span))
    }
}
