//! Declarations.

mod annotations;
mod enums;
mod functions;
mod structs;
mod variables;

use std::collections::VecDeque;

use glasswing_base::{Arena, Name, Span};
use glasswing_hlsl_syntax::{self as syntax, Declaration, Identifier, Path};
use rustc_hash::FxHashMap;

pub use self::annotations::Subject;
pub use self::functions::{Definition, FunctionSource, Request};
use crate::checker::{Checked, Checker, Site};
use crate::names::{Found, Overloads, Qualifier, ScopeKind, Scopes, Symbol, Wanted};
use crate::record::Meaning;
use crate::{Buffer, BufferId, Declared, ExpressionId, FunctionId, Item, Qualified, StructId, Type, VariableId};

/// A look-up walks all the namespaces that a scope uses.
const MAX_USED_NAMESPACES: usize = 64;

/// A piece of syntax that is checked only when something needs it.
#[derive(Clone, Copy)]
pub struct Deferred<T> {
    pub syntax: T,
    pub site: Site,
}

/// What declarations have left for later.
#[derive(Default)]
pub struct Pending<'a> {
    pub functions: Arena<FunctionId, FunctionSource<'a>>,
    /// The methods whose bodies wait for the end of the outermost structure.
    methods: Vec<FunctionId>,
    open_structs: u32,
    /// The instances of functions that something calls.
    pub requests: VecDeque<Request>,
    /// How many instances of functions lead to the one that is being checked.
    pub generation: u32,
    /// The structures within instances that nothing has needed yet.
    pub inner_structs: FxHashMap<StructId, Deferred<&'a syntax::Struct<'a>>>,
    /// The initializers of the static members of instances.
    initializers: FxHashMap<VariableId, Deferred<syntax::ExpressionId>>,
    /// The static members that have no initializer yet, each with its structure.
    bare_statics: FxHashMap<VariableId, StructId>,
    pub specialized_sizes: FxHashMap<VariableId, ExpressionId>,
    /// The `cbuffer` whose braces are open.
    buffer: Option<BufferId>,
}

impl<'a> Checker<'a> {
    /// Goes on after each faulty one.
    pub fn declarations(&mut self, declarations: &'a [Declaration<'a>]) {
        for declaration in declarations {
            if self.has_given_up {
                return;
            }
            let _ = self.declaration(declaration);
        }
    }

    pub fn declaration(&mut self, declaration: &'a Declaration<'a>) -> Checked<()> {
        self.charge(1);
        match declaration {
            Declaration::Variables(variables) => {
                let declared = self.variables(variables);
                self.program.items.extend((!declared.is_empty()).then_some(Item::Variables(declared)));
            }
            Declaration::Function(function) => self.function(function)?,
            Declaration::Typedef(typedef) => self.typedef(typedef),
            Declaration::Alias { name, ty } => {
                let aliased = self.type_name(ty).unwrap_or(Type::ERROR.into());
                self.bind(name.name, Symbol::Type(aliased), name.span);
            }
            Declaration::Using(path) => self.using(path)?,
            Declaration::UsingNamespace(path) => self.using_namespace(path)?,
            Declaration::Namespace { names, members, close } => self.namespace(names, members, *close),
            Declaration::NamespaceAlias { name, target } => {
                let target = self.resolve(target, Wanted::Type)?;
                self.bind(name.name, target, name.span);
            }
            Declaration::Buffer(buffer) => self.buffer(buffer),
            Declaration::Template(template) => self.template(template)?,
            Declaration::StaticAssert { condition, message, span } => {
                self.static_assert(*condition, *message, *span)?
            }
        }
        Ok(())
    }

    fn typedef(&mut self, typedef: &'a syntax::Variables<'a>) {
        let mut base = self.type_name(&typedef.ty).unwrap_or(Type::ERROR.into());
        self.name_anonymous_struct(base.ty, typedef);
        if self.types().innermost(base.ty).shape().is_matrix() && self.rules.has_dxc_layouts {
            base.modifiers |= typedef.ty.modifiers & syntax::Modifiers::PRAGMA_ORDER;
        }
        for declarator in typedef.declarators {
            let name = declarator.name.last();
            let ty = self.array_type(base.ty, declarator.sizes, name.span).unwrap_or(Type::ERROR);
            self.bind(name.name, Symbol::Type(Qualified { ty, ..base }), name.span);
        }
    }

    /// `typedef struct { ... } Name;` gives the structure that name, for messages.
    fn name_anonymous_struct(&mut self, ty: Type, typedef: &syntax::Variables) {
        if let (Some(id), Some(first), true) =
            (self.types().struct_id(ty), typedef.declarators.first(), self.rules.has_dxc_names)
            && self.types().structs[id].name == Name::EMPTY
        {
            let definition = &mut self.program.types.structs[id];
            (definition.name, definition.path) = (first.name.last().name, first.name.last().name);
        }
    }

    fn namespace(&mut self, names: &[Identifier], members: &'a [Declaration<'a>], close: Span) {
        let Some((first, rest)) = names.split_first() else { return self.declarations(members) };
        let home = self.home();
        let known = match self.scopes.entry(home, first.name, true) {
            Some(entry) => Some(entry.value),
            None if home == Scopes::GLOBAL => {
                self.find_member(home, first.name, Wanted::Type).map(|found| found.symbol)
            }
            None => None,
        };
        let scope = if let Some(symbol @ Symbol::Namespace(scope)) = known {
            self.note_declaration(*first, Meaning::Symbol(symbol));
            self.note_found(*first, Found { symbol, scope: home });
            scope
        } else {
            let scope = self.scopes.add(ScopeKind::Namespace, Some(home));
            self.scopes[scope].path = self.qualified(home, first.name, first.span);
            self.bind(first.name, Symbol::Namespace(scope), first.span);
            scope
        };
        self.note_extent(scope, first.span, close);
        self.in_scope(scope, |this| this.namespace(rest, members, close));
    }

    fn using_namespace(&mut self, path: &'a Path<'a>) -> Checked<()> {
        let (Symbol::Namespace(used), home) = (self.resolve(path, Wanted::Type)?, self.home()) else {
            return fail!(self, BAD_TYPE, path.span(), "this is not a namespace");
        };
        if self.scopes[home].included.len() >= MAX_USED_NAMESPACES {
            return Err(
                self.give_up(path.span(), format!("this passes the limit of {MAX_USED_NAMESPACES} namespaces in use"))
            );
        }
        if !self.scopes[home].included.contains(&used) {
            self.scopes[home].included.push(used);
        }
        Ok(())
    }

    fn using(&mut self, path: &'a Path<'a>) -> Checked<()> {
        let (qualifier, last) = (self.qualifier(path)?, path.last());
        let found = self.find_qualified(qualifier, last, Wanted::Anything)?;
        if let (Symbol::Functions(_), Qualifier::Scope(scope)) = (found.symbol, qualifier) {
            let mut overloads = Overloads::new();
            self.add_overloads(scope, last.name, u32::MAX, &mut overloads);
            overloads.iter().for_each(|&overload| self.note_overload(last, overload));
            return overloads.into_iter().try_for_each(|overload| self.add_overload(last, overload));
        }
        self.bind(last.name, found.symbol, last.span);
        Ok(())
    }

    fn static_assert(&mut self, condition: syntax::ExpressionId, message: Option<Name>, span: Span) -> Checked<()> {
        if self.constant_integer(condition, "an assertion")? != 0 {
            return Ok(());
        }
        let reason = message.map(|text| format!(": {}", self.text(text))).unwrap_or_default();
        fail!(self, FAILED_ASSERTION, span, "this assertion does not hold{reason}")
    }

    /// The members of a `cbuffer` are names of the scope around it.
    fn buffer(&mut self, buffer: &'a syntax::Buffer<'a>) {
        let mut declared = Declared::new(buffer.name.name, buffer.name.span, Type::VOID, buffer.modifiers);
        declared.attributes = self.attributes(buffer.attributes);
        self.annotate(&mut declared, buffer.annotations);
        self.check_attributes(&declared, Subject::Buffer);
        let id = self.program.buffers.push(Buffer { declared, is_texture: buffer.is_texture, members: Vec::new() });
        self.note_declaration(buffer.name, Meaning::Buffer);
        let outer = self.pending.buffer.replace(id);
        self.declarations(buffer.members);
        self.pending.buffer = outer;
        self.program.items.push(Item::Buffer(id));
    }
}
