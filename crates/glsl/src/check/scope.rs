//! The symbol table.

use glasswing_base::{Name, Span};
use glasswing_lang::Extension;
use glasswing_tree::{Type, VariableId};

use super::Checker;
use super::record::Meaning;
use crate::code;
use crate::syntax::Identifier;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Symbol {
    Variable(VariableId),
    /// A member of a block that has no instance name.
    Member(VariableId, u32),
    Type(Type),
    /// One or more of the user's functions.
    Function,
    /// The name of a block, which is good for nothing but matching between stages.
    Block,
    /// A name that has had its error.
    Faulty,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub name: Name,
    pub symbol: Symbol,
    pub span: Span,
    /// What `Scopes::innermost` held for this name before.
    hides: u32,
}

/// A stack of declarations. Built-ins are not in it: they are what a name means when it is absent here.
#[derive(Default)]
pub struct Scopes {
    entries: Vec<Entry>,
    /// For each name, one more than the index of its innermost entry, or 0.
    innermost: Vec<u32>,
    /// Where each local scope begins in `entries`.
    starts: Vec<u32>,
}

impl Scopes {
    #[inline]
    pub fn find(&self, name: Name) -> Option<&Entry> {
        let position = self.innermost.get(name.index())?.checked_sub(1)?;
        Some(&self.entries[position as usize])
    }

    /// The entry for `name` in the innermost scope.
    pub fn find_here(&self, name: Name) -> Option<&Entry> {
        let start = self.starts.last().copied().unwrap_or(0);
        self.find(name).filter(|entry| self.innermost[name.index()] > start && entry.symbol != Symbol::Faulty)
    }

    pub fn add(&mut self, name: Name, symbol: Symbol, span: Span) {
        if name.index() >= self.innermost.len() {
            self.innermost.resize((name.index() + 1).next_power_of_two().max(256), 0);
        }
        self.entries.push(Entry { name, symbol, span, hides: self.innermost[name.index()] });
        self.innermost[name.index()] = self.entries.len() as u32;
    }

    /// Innermost first.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().rev()
    }

    pub fn depth(&self) -> usize {
        self.starts.len()
    }
}

impl Checker<'_> {
    pub fn open_scope(&mut self) {
        self.scopes.starts.push(self.scopes.entries.len() as u32);
        self.recorder.iter_mut().for_each(|recorder| recorder.open_scope());
    }

    pub fn close_scope(&mut self) {
        let start = self.scopes.starts.pop().unwrap_or(0) as usize;
        for entry in self.scopes.entries.drain(start..).rev() {
            self.scopes.innermost[entry.name.index()] = entry.hides;
        }
        self.precisions.leave(self.scopes.depth());
        self.recorder.iter_mut().for_each(|recorder| recorder.close_scope());
    }

    pub fn is_global(&self) -> bool {
        self.scopes.starts.is_empty()
    }

    #[inline]
    pub(super) fn symbol(&self, name: Name) -> Option<Symbol> {
        self.scopes.find(name).map(|entry| entry.symbol)
    }

    #[inline]
    pub fn is_type_name(&self, name: Name) -> bool {
        matches!(self.symbol(name), Some(Symbol::Type(_)))
    }

    /// Whether the name has a declaration that was not at fault.
    #[inline]
    pub fn is_declared(&self, name: Name) -> bool {
        self.symbol(name).is_some_and(|symbol| symbol != Symbol::Faulty)
    }

    /// Silences the later uses of a name whose declaration is missing or broken.
    pub fn declare_faulty(&mut self, Identifier { name, span }: Identifier) {
        if self.scopes.find_here(name).is_none() {
            self.scopes.add(name, Symbol::Faulty, span);
        }
    }

    /// Adds a name to the innermost scope. Gives `false` if it is taken.
    pub(super) fn declare(&mut self, name: Name, symbol: Symbol, span: Span) -> bool {
        if let Some(earlier) = self.scopes.find_here(name).map(|entry| entry.span) {
            error!(self, REDEFINED, span, "`{}` is already declared in this scope", self.text(name))
                .label(earlier, "the earlier declaration");
            return false;
        }
        // From 3.00 on, ESSL's built-in functions are in the same scope as the user's globals.
        let dialect = &self.unit.dialect;
        if dialect.is_es() && dialect.version >= 300 && self.is_global() && self.built_in_function(name).is_some() {
            error!(self, REDEFINED, span, "`{}` is the name of a built-in function", self.text(name));
            return false;
        }
        self.note_declaration(name, span, Meaning::Symbol(symbol));
        self.scopes.add(name, symbol, span);
        true
    }

    /// Refuses the names that the language keeps for itself.
    pub(super) fn check_new_name(&mut self, name: Name, span: Span) {
        let (text, dialect) = (&self.unit.names[name], &self.unit.dialect);
        if !text.contains('_') || dialect.has(Extension::EXT_spirv_intrinsics) {
            return;
        }
        if text.starts_with("gl_") {
            error!(self, RESERVED, span, "`{text}` cannot be declared: names that begin with `gl_` are reserved");
        } else if text.as_bytes().windows(2).any(|pair| pair == b"__") {
            let message = format!("`{text}` has two underscores in a row, and such names are reserved");
            if dialect.is_es() && dialect.version < 300 {
                self.diagnostics.error(code::RESERVED, span, message);
            } else {
                self.diagnostics.warning(code::RESERVED_NAME, span, message);
            }
        }
    }
}
