//! Qualified names and the arguments of templates, and the looks ahead that tell them from comparisons.

use glasswing_base::Name;
use glasswing_preprocess::TokenKind as T;

use super::{Items, Key, Parsed, Parser, Soft, Word};
use crate::path::PathDetails;
use crate::{Identifier, Path, PathRoot, Segment, TemplateArgument};

/// The most tokens between the `<` and the `>` of a template.
const MAX_ARGUMENT_TOKENS: usize = 1 << 14;

/// What a look ahead found out about a path.
#[derive(Clone, Copy)]
pub(super) struct PathAhead {
    /// The place after it.
    pub end: usize,
    /// Its last name is a type's somewhere, and a value's nowhere that could be meant.
    pub is_surely_type: bool,
}

/// What stands before a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lead {
    Nothing,
    /// `::` or `.`, so no local is meant.
    Qualifier,
    /// The keyword `template`.
    Template,
}

impl<'a> Parser<'_, 'a> {
    /// If the name at `place` is a template's and arguments follow, the place after those.
    #[inline(always)]
    fn after_arguments(&self, place: usize, lead: Lead) -> Option<usize> {
        let has_arguments = self.kind_at(place + 1) == T::Less && self.may_be_template(place, lead);
        has_arguments.then(|| self.after_angles(place))?
    }

    /// The place after the `>` for the `<` that follows `place`.
    fn after_angles(&self, place: usize) -> Option<usize> {
        let (mut depth, mut at) = (1, place + 2);
        while at < place + MAX_ARGUMENT_TOKENS {
            match self.kind_at(at) {
                T::LeftParen => at = self.after_group(at, T::LeftParen, T::RightParen)? - 1,
                T::LeftBracket => at = self.after_group(at, T::LeftBracket, T::RightBracket)? - 1,
                T::Less if self.may_be_template(at - 1, self.lead_at(at - 1)) => depth += 1,
                // Its second half belongs to what encloses this.
                T::ShiftRight | T::GreaterEqual if depth == 1 => return Some(at),
                T::ShiftRight => depth -= 2,
                T::Greater => depth -= 1,
                T::Semicolon | T::LeftBrace | T::RightBrace | T::RightParen | T::RightBracket | T::End => return None,
                _ => {}
            }
            at += 1;
            if depth == 0 {
                return Some(at);
            }
        }
        None
    }

    fn lead_at(&self, place: usize) -> Lead {
        match self.kind_at(place - 1) {
            T::ColonColon | T::Dot => Lead::Qualifier,
            _ if self.word_at(place - 1) == Word::Key(Key::Template) => Lead::Template,
            _ => Lead::Nothing,
        }
    }

    fn may_be_template(&self, place: usize, lead: Lead) -> bool {
        let facts = self.facts_at(place);
        match lead {
            Lead::Nothing => facts.local.unwrap_or(facts.role).is_template,
            Lead::Qualifier => facts.role.is_template,
            Lead::Template => true,
        }
    }

    pub(super) fn has_arguments_at(&self, place: usize, lead: Lead) -> bool {
        self.after_arguments(place, lead).is_some()
    }

    /// After a `.`, a template can only be a method, so its arguments are followed by those of a call.
    pub(super) fn is_at_method_template(&self) -> bool {
        self.after_arguments(self.at, Lead::Qualifier).is_some_and(|end| self.kind_at(end) == T::LeftParen)
    }

    pub(super) fn is_decltype_at(&self, place: usize) -> bool {
        self.is_soft_at(place, Soft::Decltype) && self.kind_at(place + 1) == T::LeftParen
    }

    /// Looks over the path that begins at `place`, if one does.
    pub(super) fn path_ahead(&self, mut place: usize) -> Option<PathAhead> {
        let mut lead = Lead::Nothing;
        if self.is_decltype_at(place) {
            place = self.after_group(place + 1, T::LeftParen, T::RightParen)?;
            if self.kind_at(place) != T::ColonColon {
                return Some(PathAhead { end: place, is_surely_type: true });
            }
        }
        loop {
            if self.kind_at(place) == T::ColonColon {
                let has_keyword = self.word_at(place + 1) == Word::Key(Key::Template);
                lead = if has_keyword { Lead::Template } else { Lead::Qualifier };
                place += 1 + usize::from(has_keyword);
            }
            if !self.is_name_at(place) {
                return None;
            }
            let facts = self.facts_at(place);
            place = self.after_arguments(place, lead).unwrap_or(place + 1);
            if self.kind_at(place) != T::ColonColon {
                let is_surely_type = match lead {
                    Lead::Nothing => facts.local.unwrap_or(facts.role).is_type,
                    _ => facts.role.is_type && !facts.is_value,
                };
                return Some(PathAhead { end: place, is_surely_type });
            }
        }
    }

    pub(super) fn path(&mut self) -> Parsed<Path<'a>> {
        self.path_after(Lead::Nothing)
    }

    pub(super) fn path_after(&mut self, mut lead: Lead) -> Parsed<Path<'a>> {
        let start = self.peek().span;
        let (mut root, mut segments) = (PathRoot::Here, Items::new());
        if self.is_decltype_at(self.at) {
            self.at += 2;
            root = PathRoot::Decltype(self.with_angles(false, Self::expression)?);
            self.expect(T::RightParen, "`)`")?;
        } else if self.is_at(T::ColonColon) {
            root = PathRoot::Global;
        } else {
            segments.push(self.segment(lead)?);
        }
        while self.eat(T::ColonColon) {
            lead = if self.eat_key(Key::Template) { Lead::Template } else { Lead::Qualifier };
            segments.push(self.segment(lead)?);
        }
        let is_qualified = root != PathRoot::Here || segments.len() > 1;
        let span = if is_qualified { start.to(self.last_span()) } else { start };
        let last =
            segments.pop().unwrap_or(Segment { identifier: Identifier { name: Name::EMPTY, span }, arguments: None });
        let details = PathDetails { root, qualifiers: self.keep(&segments), last_arguments: last.arguments, span };
        Ok(Path { last: last.identifier, details: Some(self.storage.alloc(details)) })
    }

    fn segment(&mut self, lead: Lead) -> Parsed<Segment<'a>> {
        let (identifier, has_arguments): (Identifier, bool) = if self.is_operator_at(self.at) {
            let identifier = self.operator_name()?;
            (identifier, self.is_at(T::Less))
        } else {
            let has_arguments = self.has_arguments_at(self.at, lead);
            (self.identifier()?, has_arguments)
        };
        let arguments = if has_arguments { Some(self.nested(Self::template_arguments)?) } else { None };
        Ok(Segment { identifier, arguments })
    }

    fn template_arguments(&mut self) -> Parsed<&'a [TemplateArgument<'a>]> {
        self.in_angle_brackets(Self::template_argument)
    }

    /// Items between `<` and `>`.
    pub(super) fn in_angle_brackets<V: Copy>(&mut self, item: fn(&mut Self) -> Parsed<V>) -> Parsed<&'a [V]> {
        self.expect(T::Less, "`<`")?;
        let mut items = Items::new();
        while !matches!(self.peek().kind, T::Greater | T::ShiftRight) {
            items.push(self.with_angles(true, item)?);
            if !self.eat(T::Comma) {
                break;
            }
        }
        // The `>` may be the first half of a token.
        match self.peek().kind {
            T::ShiftRight => self.tokens.list[self.at].kind = T::Greater,
            T::GreaterEqual => self.tokens.list[self.at].kind = T::Equal,
            _ => _ = self.expect(T::Greater, "`>`")?,
        }
        Ok(self.keep(&items))
    }

    pub(super) fn template_argument(&mut self) -> Parsed<TemplateArgument<'a>> {
        if self.is_at_unnamed_type() {
            return Ok(TemplateArgument::Type(self.storage.alloc(self.unnamed_type()?)));
        }
        self.conditional().map(TemplateArgument::Open)
    }

    /// Whether a type stands here that an expression could not be mistaken for.
    pub(super) fn is_at_unnamed_type(&self) -> bool {
        let mut place = self.at;
        while self.is_modifier_at(place) {
            place += 1;
        }
        if self.is_soft_at(place, Soft::Unsigned) || self.word_at(place) == Word::Key(Key::Struct) {
            return true;
        }
        self.path_ahead(place).is_some_and(|path| match self.kind_at(path.end) {
            T::LeftParen => false,
            T::LeftBracket => path.is_surely_type || place > self.at,
            T::Identifier => true,
            _ => place > self.at,
        })
    }
}
