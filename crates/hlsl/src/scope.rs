//! What names mean.

use glasswing_base::{Name, Span};
use glasswing_tree::{Storage, Type, Values, VariableId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Translator;
use crate::syntax::TypeName;

#[derive(Clone, Copy, Debug)]
pub enum Symbol {
    Variable(VariableId),
    /// A member of a `cbuffer` or of `$Global`.
    BlockMember(VariableId, u32),
    /// A member of the object of a method.
    OwnMember(u32),
    Type(TypeName),
    /// An enumerator, or a template's argument.
    Constant(Values, Type),
    /// A local buffer: a repeatable expression that picks a global one.
    Alias(glasswing_tree::NodeId),
}

struct Local {
    name: Name,
    symbol: Symbol,
    span: Span,
    /// The place of the local that it hides, plus one.
    hidden: u32,
}

#[derive(Default)]
pub struct Scopes {
    /// By qualified name.
    globals: FxHashMap<Name, (Symbol, Span)>,
    locals: Vec<Local>,
    /// For each name, the place of its innermost local, plus one.
    innermost: Vec<u32>,
    /// Where each open scope begins among the locals.
    starts: Vec<usize>,
    /// Locals before this place belong to a function whose reading is interrupted.
    pub floor: usize,
    /// Locals before this place stand around a structure, whose methods cannot reach the function's variables.
    pub around_struct: usize,
    /// The qualified names of the enclosing namespaces and structures, outermost first.
    pub prefixes: Vec<Name>,
    /// The namespaces of each `using namespace`.
    pub used_namespaces: Vec<Name>,
}

impl Scopes {
    pub fn open(&mut self) {
        self.starts.push(self.locals.len());
    }

    pub fn close(&mut self) {
        let start = self.starts.pop().unwrap_or(0);
        for local in self.locals.drain(start..).rev() {
            self.innermost[local.name.index()] = local.hidden;
        }
    }

    /// The variables that the innermost scope declares.
    pub fn own_variables(&self) -> SmallVec<[VariableId; 2]> {
        let own = &self.locals[self.starts.last().copied().unwrap_or(0)..];
        own.iter().filter_map(|local| if let Symbol::Variable(id) = local.symbol { Some(id) } else { None }).collect()
    }

    pub fn local_count(&self) -> usize {
        self.locals.len()
    }

    fn local(&self, name: Name, floor: usize) -> Option<&Local> {
        let place = self.innermost.get(name.index())?.checked_sub(1)? as usize;
        (place >= floor).then(|| &self.locals[place])
    }

    pub fn add_local(&mut self, name: Name, symbol: Symbol, span: Span) {
        if self.innermost.len() <= name.index() {
            self.innermost.resize(name.index() + 1, 0);
        }
        self.locals.push(Local { name, symbol, span, hidden: self.innermost[name.index()] });
        self.innermost[name.index()] = self.locals.len() as u32;
    }

    pub fn add_global(&mut self, name: Name, symbol: Symbol) {
        self.globals.insert(name, (symbol, Span::NONE));
    }

    pub fn global(&self, name: Name) -> Option<Symbol> {
        self.globals.get(&name).map(|it| it.0)
    }

    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.locals[self.floor..].iter().map(|local| local.name).chain(self.globals.keys().copied())
    }
}

impl Translator<'_> {
    /// `name` with the namespaces and structures that enclose this point.
    pub fn qualified(&mut self, name: Name) -> Name {
        match self.scopes.prefixes.last() {
            Some(&prefix) => self.join(prefix, "::", name),
            None => name,
        }
    }

    /// Tries `find` on `name` in each enclosing namespace, from the inside out.
    pub fn search<T>(&self, name: Name, find: impl Fn(Name) -> Option<T>) -> Option<T> {
        let within = |&prefix: &Name| find(self.unit.names.get(&[self.text(prefix), "::", self.text(name)].concat())?);
        self.scopes
            .prefixes
            .iter()
            .rev()
            .find_map(within)
            .or_else(|| find(name))
            .or_else(|| self.scopes.used_namespaces.iter().find_map(within))
    }

    pub fn lookup(&self, name: Name) -> Option<Symbol> {
        let is_reachable = |local: &&Local| match local.symbol {
            Symbol::Variable(id) if self.scopes.local(name, self.scopes.around_struct).is_none() => {
                matches!(self.unit.variables[id].qualifiers.storage, Storage::Const | Storage::Global)
            }
            _ => true,
        };
        if let Some(local) = self.scopes.local(name, self.scopes.floor).filter(is_reachable) {
            return Some(local.symbol);
        }
        let own = self.flow.this.and_then(|this| self.member_index(self.unit.variables[this].ty, name));
        own.map(Symbol::OwnMember).or_else(|| self.search(name, |name| self.scopes.global(name)))
    }

    pub fn bind(&mut self, name: Name, symbol: Symbol, span: Span) {
        let earlier = if self.flow.function.is_some() {
            let start = self.scopes.starts.last().copied().unwrap_or(0);
            let earlier = self.scopes.local(name, start).map(|local| local.span).filter(|span| !span.is_none());
            self.scopes.add_local(name, symbol, span);
            earlier
        } else {
            let name = self.qualified(name);
            self.scopes.globals.insert(name, (symbol, span)).map(|it| it.1).filter(|span| !span.is_none())
        };
        if let Some(earlier) = earlier {
            error!(self, REDEFINED, span, "`{}` is already declared", self.text(name))
                .label(earlier, "the earlier one");
        }
    }

    /// Before HLSL 2021, the variables of a `for` outlive it. Here they do where they hide no other name.
    pub fn outlive_loop(&mut self, variables: &[VariableId]) {
        for &variable in variables.iter().filter(|_| !self.options.hlsl_2021) {
            let name = self.unit.variables[variable].name;
            let is_leftover = self.scopes.local(name, self.scopes.floor).is_some_and(|local| local.span.is_none());
            if is_leftover || self.lookup(name).is_none() {
                self.scopes.add_local(name, Symbol::Variable(variable), Span::NONE);
            }
        }
    }

    /// Reports a name that means nothing, with the nearest of `others` and of the names in scope.
    pub fn undeclared(&mut self, name: Name, others: &[&str], span: Span) {
        /// Looking for a near name costs as much as there are names.
        const MAX_SUGGESTIONS: usize = 20;
        if crate::dxc::is_unsupported(self.text(name)) {
            error!(self, UNSUPPORTED, span, "`{}` is not supported", self.text(name));
            return;
        }
        let mut near = None;
        if self.diagnostics.error_count() < MAX_SUGGESTIONS {
            let known = self.scopes.names().chain(self.functions.overloads.keys().copied());
            let mut known: Vec<&str> = known.map(|name| self.text(name)).chain(others.iter().copied()).collect();
            known.sort_unstable();
            near = glasswing_base::nearest(self.text(name), known).map(str::to_owned);
        }
        let error = error!(self, UNDECLARED, span, "`{}` is not declared", self.text(name));
        if let Some(near) = near {
            error.fix(format!("did you mean `{near}`?"), span, near);
        }
    }
}
