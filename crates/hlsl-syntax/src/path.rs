//! Names with their qualifiers and the arguments of templates.

use glasswing_base::{Name, Span};

use crate::{ExpressionId, Identifier, TemplateArgument};

/// `a`, `::a` or `a<int>::b`.
#[derive(Clone, Copy, Debug)]
pub struct Path<'a> {
    pub(crate) last: Identifier,
    /// `None` for one plain name, as most paths are.
    pub(crate) details: Option<&'a PathDetails<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PathDetails<'a> {
    pub root: PathRoot,
    pub qualifiers: &'a [Segment<'a>],
    pub last_arguments: Option<&'a [TemplateArgument<'a>]>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathRoot {
    /// The scope in which the path stands.
    Here,
    /// It begins with `::`.
    Global,
    Decltype(ExpressionId),
}

#[derive(Clone, Copy, Debug)]
pub struct Segment<'a> {
    pub identifier: Identifier,
    /// What stands between `<` and `>`.
    pub arguments: Option<&'a [TemplateArgument<'a>]>,
}

impl<'a> Path<'a> {
    pub fn of(identifier: Identifier) -> Self {
        Path { last: identifier, details: None }
    }

    pub fn root(&self) -> PathRoot {
        self.details.map_or(PathRoot::Here, |details| details.root)
    }

    /// What stands between the root and the last name.
    pub fn qualifiers(&self) -> &'a [Segment<'a>] {
        self.details.map_or(&[], |details| details.qualifiers)
    }

    /// The last name, which is the one that a declaration declares. It is empty after `__decltype(...)` alone.
    pub fn last(&self) -> Identifier {
        self.last
    }

    pub fn last_arguments(&self) -> Option<&'a [TemplateArgument<'a>]> {
        self.details?.last_arguments
    }

    pub fn last_segment(&self) -> Segment<'a> {
        Segment { identifier: self.last, arguments: self.last_arguments() }
    }

    /// The operand of `__decltype`, if that is the whole path.
    pub fn only_decltype(&self) -> Option<ExpressionId> {
        match self.root() {
            PathRoot::Decltype(operand) if self.last.name == Name::EMPTY => Some(operand),
            _ => None,
        }
    }

    pub fn span(&self) -> Span {
        self.details.map_or(self.last.span, |details| details.span)
    }

    pub fn is_qualified(&self) -> bool {
        self.root() != PathRoot::Here || !self.qualifiers().is_empty()
    }
}
