//! Scopes, and the names that are declared in them.

use std::ops::{Index, IndexMut};

use glasswing_base::{Arena, Name, Span, handle};
use glasswing_hlsl_syntax::{Identifier, Statement};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::checker::{Checker, Context, Site};
use crate::record::Meaning;
use crate::{FunctionId, Head, Parameter, Qualified, StructId, TemplateId, Type, Value, VariableId};

handle! { pub struct ScopeId; }
handle! { pub struct OverloadSetId; }
handle! { struct EntryId; }

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Symbol {
    Variable(VariableId),
    /// One of a structure's own fields.
    Field(StructId, u32),
    /// An enumerator, or a template's argument.
    Constant(Value, Type),
    Functions(OverloadSetId),
    Intrinsic(&'static str),
    /// `ResourceDescriptorHeap` or `SamplerDescriptorHeap`, by its type.
    Heap(Type),
    VariableTemplate(TemplateId),
    /// A value that depends on a template's parameters: the parameter itself, or with `None` anything else.
    Dependent(Option<Parameter>),
    Type(Qualified),
    /// A template of types.
    Template(Head),
    Namespace(ScopeId),
}

impl Symbol {
    /// Types, their templates and namespaces may share a name with a variable or a function.
    pub fn is_type_like(self) -> bool {
        matches!(self, Symbol::Type(_) | Symbol::Template(_) | Symbol::Namespace(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overload {
    Function(FunctionId),
    Template(TemplateId),
}

pub type Overloads = SmallVec<[Overload; 4]>;

/// Something that a scope declares, and when.
#[derive(Clone, Copy, Debug)]
pub struct Entry<T> {
    pub value: T,
    /// `NONE` for what the shader may declare again.
    pub span: Span,
    /// How many declarations namespaces had before it.
    pub order: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    Namespace,
    Struct(StructId),
    Enum,
    /// It binds the parameters of a template. What is declared here belongs to the scope around it.
    Template,
    Block,
}

#[derive(Debug)]
pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// The qualified name of the nearest namespace or structure.
    pub path: Name,
    /// The namespaces of each `using namespace`, or the bases of a structure.
    pub included: SmallVec<[ScopeId; 2]>,
    /// All that it declares, in order.
    pub names: SmallVec<[Name; 4]>,
    /// The [`name_bit`] of each of those, which spares most searches.
    name_bits: u64,
}

fn name_bit(name: Name) -> u64 {
    1 << (name.index() % 64)
}

/// The last declaration of a name, in any scope.
#[derive(Clone, Copy)]
struct Newest {
    scope: ScopeId,
    entry: EntryId,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    scope: ScopeId,
    name: Name,
    is_type_like: bool,
}

pub struct Scopes {
    scopes: Arena<ScopeId, Scope>,
    entries: Arena<EntryId, Entry<Symbol>>,
    /// By name, as a value and as a type. Nearly every use means the newest declaration, or a built-in name.
    newest: Vec<[Option<Newest>; 2]>,
    /// The declarations of names that have been declared again since.
    older: FxHashMap<Key, EntryId>,
    pub overload_sets: Arena<OverloadSetId, Vec<Entry<Overload>>>,
    declaration_count: u32,
    /// What the language declares, by name, once it has been asked for.
    pub standard: FxHashMap<Name, Option<Symbol>>,
    /// The scope of each structure and enumeration.
    pub of_types: FxHashMap<Type, ScopeId>,
}

impl Scopes {
    pub const GLOBAL: ScopeId = ScopeId::at(0);

    pub fn new(name_count: usize) -> Scopes {
        let mut scopes = Scopes {
            scopes: Arena::default(),
            entries: Arena::default(),
            newest: vec![[None; 2]; name_count],
            older: FxHashMap::default(),
            overload_sets: Arena::default(),
            declaration_count: 0,
            standard: FxHashMap::default(),
            of_types: FxHashMap::default(),
        };
        scopes.add(ScopeKind::Namespace, None);
        scopes
    }

    pub fn add(&mut self, kind: ScopeKind, parent: Option<ScopeId>) -> ScopeId {
        let path = parent.map_or(Name::EMPTY, |parent| self[parent].path);
        self.scopes.push(Scope { kind, parent, path, included: SmallVec::new(), names: SmallVec::new(), name_bits: 0 })
    }

    pub fn all(&self) -> impl Iterator<Item = &Scope> {
        self.scopes.values()
    }

    pub fn count(&self) -> usize {
        self.scopes.len() + self.entries.len()
    }

    pub fn declaration_count(&self) -> u32 {
        self.declaration_count
    }

    /// Numbers a declaration in `scope`. Only namespaces hide their later declarations from a template.
    pub fn next_order(&mut self, scope: ScopeId) -> u32 {
        if self[scope].kind != ScopeKind::Namespace {
            return 0;
        }
        self.declaration_count += 1;
        self.declaration_count
    }

    #[inline]
    pub fn is_declared_anywhere(&self, name: Name) -> bool {
        self.newest.get(name.index()).is_some_and(|[as_value, as_type]| as_value.is_some() || as_type.is_some())
    }

    #[inline(always)]
    pub fn entry(&self, scope: ScopeId, name: Name, is_type_like: bool) -> Option<&Entry<Symbol>> {
        let newest = self.newest.get(name.index())?[usize::from(is_type_like)]?;
        match newest.scope == scope {
            true => Some(&self.entries[newest.entry]),
            false if self[scope].name_bits & name_bit(name) == 0 => None,
            false => self.older_entry(Key { scope, name, is_type_like }),
        }
    }

    #[inline(never)]
    fn older_entry(&self, key: Key) -> Option<&Entry<Symbol>> {
        self.older.get(&key).map(|&entry| &self.entries[entry])
    }

    #[inline]
    pub fn insert(&mut self, scope: ScopeId, name: Name, symbol: Symbol, span: Span) {
        if self.newest.len() <= name.index() {
            self.newest.resize(name.index() + 1, [None; 2]);
        }
        let (is_type_like, order) = (symbol.is_type_like(), self.next_order(scope));
        let entry = self.entries.push(Entry { value: symbol, span, order });
        if let Some(earlier) = self.newest[name.index()][usize::from(is_type_like)].replace(Newest { scope, entry }) {
            self.older.insert(Key { scope: earlier.scope, name, is_type_like }, earlier.entry);
        }
        self[scope].names.push(name);
        self[scope].name_bits |= name_bit(name);
    }

    /// `scope` and all that enclose it.
    pub fn outward(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }
}

impl Index<ScopeId> for Scopes {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id]
    }
}

impl IndexMut<ScopeId> for Scopes {
    fn index_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.scopes[id]
    }
}

impl Checker<'_> {
    /// The scope that a declaration here adds to.
    pub fn home(&self) -> ScopeId {
        let mut outward = self.scopes.outward(self.here.site.scope);
        outward.find(|&scope| self.scopes[scope].kind != ScopeKind::Template).unwrap_or(Scopes::GLOBAL)
    }

    /// The structure whose member a declaration here is.
    pub fn enclosing_struct(&self) -> Option<StructId> {
        if let ScopeKind::Struct(id) = self.scopes[self.home()].kind { Some(id) } else { None }
    }

    /// Declares `name` here, and reports it if it is taken.
    pub fn bind(&mut self, name: Name, symbol: Symbol, span: Span) {
        if name == Name::EMPTY {
            return;
        }
        self.note_declaration(Identifier { name, span }, Meaning::Symbol(symbol));
        let home = self.home();
        let earlier = self.scopes.entry(home, name, symbol.is_type_like());
        if let Some(&Entry { span: earlier, .. }) =
            earlier.filter(|earlier| !earlier.span.is_none() && earlier.value != symbol)
        {
            error!(self, REDEFINED, span, "`{}` is already declared", self.text(name))
                .label(earlier, "the earlier one");
        }
        self.scopes.insert(home, name, symbol, span);
    }

    /// Checks in `scope`, and comes back.
    pub fn in_scope<V>(&mut self, scope: ScopeId, check: impl FnOnce(&mut Self) -> V) -> V {
        let outer = std::mem::replace(&mut self.here.site.scope, scope);
        let result = check(self);
        self.here.site.scope = outer;
        result
    }

    /// Checks in a new scope, which holds the text of `statement`.
    pub fn in_block<V>(&mut self, statement: &Statement, check: impl FnOnce(&mut Self) -> V) -> V {
        let scope = self.scopes.add(ScopeKind::Block, Some(self.here.site.scope));
        self.note_extent(scope, statement.span, statement.last);
        self.in_scope(scope, check)
    }

    /// The context for a declaration with a qualified name: within `target`, with the template parameters from here.
    pub fn context_within(&mut self, target: ScopeId) -> Context {
        let is_template = |scope: &ScopeId| self.scopes[*scope].kind == ScopeKind::Template;
        let bindings: SmallVec<[ScopeId; 2]> =
            self.scopes.outward(self.here.site.scope).take_while(is_template).collect();
        let scope = self.scopes.add(ScopeKind::Template, Some(target));
        self.scopes[scope].included = bindings;
        Context { site: Site { scope, ..self.here.site }, ..self.here }
    }
}
