//! Finding what a name or a path means.

use glasswing_base::{Name, Span};
use glasswing_hlsl_syntax::{Identifier, Path, PathRoot, Segment, TemplateArgument};
use smallvec::SmallVec;

use super::{Overloads, ScopeId, ScopeKind, Scopes, Symbol};
use crate::checker::{Checked, Checker, Failed};
use crate::{Head, Type, TypeKind};

/// Which declarations of a name count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Anything,
    /// Types, their templates and namespaces.
    Type,
    /// All but variables.
    Callee,
}

#[derive(Clone, Copy)]
pub struct Found {
    pub symbol: Symbol,
    /// Where the search ended: the scope that declares it, or one that includes that.
    pub scope: ScopeId,
}

/// What stands before the last name of a path.
#[derive(Clone, Copy)]
pub enum Qualifier {
    None,
    Scope(ScopeId),
    /// It depends on a template's parameter.
    Dependent,
}

impl<'a> Checker<'a> {
    #[inline(always)]
    fn own_symbol(&self, scope: ScopeId, name: Name, wanted: Wanted, horizon: u32) -> Option<Symbol> {
        let visible =
            |is_type_like| self.scopes.entry(scope, name, is_type_like).filter(|entry| entry.order <= horizon);
        let value = visible(false).filter(|entry| match wanted {
            Wanted::Anything => true,
            Wanted::Type => false,
            Wanted::Callee => matches!(entry.value, Symbol::Functions(_) | Symbol::Intrinsic(_)),
        });
        value.or_else(|| visible(true)).map(|entry| entry.value)
    }

    /// `scope`, and all that it includes through bases and `using namespace`.
    pub fn with_included(&self, scope: ScopeId) -> SmallVec<[ScopeId; 8]> {
        let (mut all, mut next) = (SmallVec::<[ScopeId; 8]>::from_slice(&[scope]), 0);
        while let Some(&scope) = all.get(next) {
            for included in &self.scopes[scope].included {
                if !all.contains(included) {
                    all.push(*included);
                }
            }
            next += 1;
        }
        all
    }

    #[inline(always)]
    fn symbol_in(&self, scope: ScopeId, name: Name, wanted: Wanted, horizon: u32) -> Option<Symbol> {
        match self.scopes[scope].included.is_empty() {
            true => self.own_symbol(scope, name, wanted, horizon),
            false => self.symbol_through_included(scope, name, wanted, horizon),
        }
    }

    #[inline(never)]
    fn symbol_through_included(&self, scope: ScopeId, name: Name, wanted: Wanted, horizon: u32) -> Option<Symbol> {
        self.with_included(scope).into_iter().find_map(|scope| self.own_symbol(scope, name, wanted, horizon))
    }

    /// A member of a namespace, a structure or an enumeration.
    pub fn find_member(&mut self, scope: ScopeId, name: Name, wanted: Wanted) -> Option<Found> {
        let symbol = self.symbol_in(scope, name, wanted, u32::MAX).or_else(|| self.standard_member(scope, name))?;
        Some(Found { symbol, scope })
    }

    /// What `name` means here. A template sees a later declaration only where there is no earlier one.
    #[inline(always)]
    pub fn find(&mut self, name: Name, wanted: Wanted) -> Option<Found> {
        let declared = self.find_declared(name, wanted, self.here.site.horizon);
        declared
            .or_else(|| Some(Found { symbol: self.standard(name)?, scope: Scopes::GLOBAL }))
            .or_else(|| self.find_late(name, wanted))
    }

    #[inline(always)]
    fn find_declared(&self, name: Name, wanted: Wanted, horizon: u32) -> Option<Found> {
        let found = |scope| Some(Found { symbol: self.symbol_in(scope, name, wanted, horizon)?, scope });
        self.scopes.is_declared_anywhere(name).then(|| self.scopes.outward(self.here.site.scope).find_map(found))?
    }

    #[cold]
    fn find_late(&mut self, name: Name, wanted: Wanted) -> Option<Found> {
        self.find_declared(name, wanted, u32::MAX).or_else(|| self.find_in_used_vulkan(name))
    }

    /// Inside `namespace vk`, or after `using namespace vk`, its built-in names need no prefix.
    fn find_in_used_vulkan(&mut self, name: Name) -> Option<Found> {
        let visible: Vec<ScopeId> =
            self.scopes.outward(self.here.site.scope).flat_map(|scope| self.with_included(scope)).collect();
        visible.into_iter().find_map(|scope| Some(Found { symbol: self.standard_member(scope, name)?, scope }))
    }

    /// Adds the functions called `name` in `scope` and in what it includes.
    pub fn add_overloads(&self, scope: ScopeId, name: Name, horizon: u32, overloads: &mut Overloads) {
        let is_struct = matches!(self.scopes[scope].kind, ScopeKind::Struct(_));
        for &scope in &self.with_included(scope) {
            let Some(Symbol::Functions(set)) = self.scopes.entry(scope, name, false).map(|entry| entry.value) else {
                continue;
            };
            let known = overloads.len();
            for entry in self.scopes.overload_sets[set].iter().filter(|entry| entry.order <= horizon) {
                if !overloads[..known].contains(&entry.value) {
                    overloads.push(entry.value);
                }
            }
            // A structure's methods hide those of its base.
            if is_struct {
                return;
            }
        }
    }

    /// The functions that an unqualified `name` means here, which the look-up found through `scope`.
    pub fn visible_overloads(&self, scope: ScopeId, name: Name) -> Overloads {
        let mut overloads = Overloads::new();
        for horizon in [self.here.site.horizon, u32::MAX] {
            // What a `using namespace` brings stands beside the functions around it, and does not hide them.
            for scope in self.scopes.outward(scope) {
                self.add_overloads(scope, name, horizon, &mut overloads);
                let is_own = self.own_symbol(scope, name, Wanted::Callee, horizon).is_some();
                if is_own || (matches!(self.scopes[scope].kind, ScopeKind::Struct(_)) && !overloads.is_empty()) {
                    break;
                }
            }
            if !overloads.is_empty() {
                break;
            }
        }
        overloads
    }

    /// The scope of all but the last name of `path`.
    pub fn qualifier(&mut self, path: &'a Path<'a>) -> Checked<Qualifier> {
        let mut qualifier = match path.root() {
            PathRoot::Here => Qualifier::None,
            PathRoot::Global => Qualifier::Scope(Scopes::GLOBAL),
            PathRoot::Decltype(operand) => {
                let ty = self.decltype(operand)?.ty;
                self.members_of(ty, path.span())?
            }
        };
        for segment in path.qualifiers() {
            let found = self.find_qualified(qualifier, segment.identifier, Wanted::Type)?;
            qualifier = match self.with_arguments(found.symbol, *segment)? {
                Symbol::Namespace(scope) => Qualifier::Scope(scope),
                Symbol::Type(qualified) => self.members_of(qualified.ty, segment.identifier.span)?,
                _ => return fail!(self, BAD_TEMPLATE, segment.identifier.span, "this template needs arguments"),
            };
        }
        Ok(qualifier)
    }

    fn members_of(&mut self, ty: Type, span: Span) -> Checked<Qualifier> {
        if let TypeKind::Struct(id) = self.types().kind(ty) {
            self.instantiate_struct(id, span)?;
        }
        match self.scopes.of_types.get(&ty) {
            Some(&scope) => Ok(Qualifier::Scope(scope)),
            None if self.types().is_pattern(ty) => Ok(Qualifier::Dependent),
            None if ty == Type::ERROR => Err(Failed),
            None => fail!(self, BAD_TYPE, span, "a `{}` has no members to name with `::`", self.spell(ty)),
        }
    }

    pub fn find_qualified(&mut self, qualifier: Qualifier, identifier: Identifier, wanted: Wanted) -> Checked<Found> {
        match self.find_after(qualifier, identifier.name, wanted) {
            Some(found) if wanted != Wanted::Type || found.symbol.is_type_like() => {
                self.note_found(identifier, found);
                Ok(found)
            }
            _ => Err(self.not_found(qualifier, identifier, wanted)),
        }
    }

    #[inline(always)]
    fn find_after(&mut self, qualifier: Qualifier, name: Name, wanted: Wanted) -> Option<Found> {
        match qualifier {
            Qualifier::None => self.find(name, wanted),
            Qualifier::Scope(scope) => self.find_member(scope, name, wanted),
            Qualifier::Dependent => {
                let symbol =
                    if wanted == Wanted::Type { Symbol::Type(Type::UNKNOWN.into()) } else { Symbol::Dependent(None) };
                Some(Found { symbol, scope: Scopes::GLOBAL })
            }
        }
    }

    #[cold]
    fn not_found(&mut self, qualifier: Qualifier, identifier: Identifier, wanted: Wanted) -> Failed {
        if wanted != Wanted::Type || self.find_after(qualifier, identifier.name, Wanted::Anything).is_none() {
            return self.undeclared(qualifier, identifier);
        }
        error!(self, BAD_TYPE, identifier.span, "`{}` is not a type", self.text(identifier.name));
        Failed
    }

    /// What `path` means. The arguments of a function's template are left to its call.
    pub fn resolve(&mut self, path: &'a Path<'a>, wanted: Wanted) -> Checked<Symbol> {
        if let Some(operand) = path.only_decltype() {
            return self.decltype(operand).map(Symbol::Type);
        }
        let qualifier = if path.is_qualified() { self.qualifier(path)? } else { Qualifier::None };
        let found = self.find_qualified(qualifier, path.last(), wanted)?;
        self.with_arguments(found.symbol, path.last_segment())
    }

    /// `symbol` with the arguments that `segment` gives it.
    #[inline(always)]
    pub fn with_arguments(&mut self, symbol: Symbol, segment: Segment<'a>) -> Checked<Symbol> {
        segment.arguments.map_or(Ok(symbol), |arguments| self.apply_arguments(symbol, segment.identifier, arguments))
    }

    fn apply_arguments(
        &mut self,
        symbol: Symbol,
        name: Identifier,
        arguments: &'a [TemplateArgument<'a>],
    ) -> Checked<Symbol> {
        let span = name.span;
        let head = match symbol {
            Symbol::Template(head) => Some(head),
            Symbol::VariableTemplate(template) => return self.instantiate_variable(template, arguments, span),
            Symbol::Type(qualified) if qualified.ty == Type::UNKNOWN => return Ok(symbol),
            // Within an instance, its template's name means both.
            Symbol::Type(qualified) => self.template_of(qualified.ty).map(Head::Template),
            Symbol::Functions(_) | Symbol::Intrinsic(_) | Symbol::Dependent(_) => return Ok(symbol),
            _ => None,
        };
        match head {
            Some(head) => self.nested(span, |this| this.apply_head(head, arguments, span)).map(Symbol::Type),
            None => fail!(self, BAD_TEMPLATE, span, "`{}` is not a template", self.text(name.name)),
        }
    }

    /// Reports a name that means nothing, with the nearest one that does.
    #[cold]
    pub fn undeclared(&mut self, qualifier: Qualifier, identifier: Identifier) -> Failed {
        /// Looking for a near name costs as much as there are names.
        const MAX_SUGGESTIONS: usize = 20;
        let Identifier { name, span } = identifier;
        if self.tree.skipped_names.contains(&name) || self.tree.is_cut_short {
            return Failed;
        }
        if super::standard::is_unsupported(self.text(name)) {
            error!(self, UNSUPPORTED, span, "`{}` has no form in Vulkan, or is not supported", self.text(name));
            return Failed;
        }
        let (scopes, prefix): (Vec<ScopeId>, Name) = match qualifier {
            Qualifier::Scope(scope) => (vec![scope], self.scopes[scope].path),
            _ => (self.scopes.outward(self.here.site.scope).collect(), Name::EMPTY),
        };
        let mut near = None;
        if self.error_count() < MAX_SUGGESTIONS && !self.here.is_trial {
            let scopes = scopes.into_iter().flat_map(|scope| self.with_included(scope));
            let mut known: Vec<&str> =
                scopes.flat_map(|scope| &self.scopes[scope].names).map(|&name| self.text(name)).collect();
            if prefix == Name::EMPTY {
                super::standard::common_names().for_each(|name| known.push(name));
            }
            known.sort_unstable();
            near = glasswing_base::nearest(self.text(name), known).map(str::to_owned);
        }
        let separator = if prefix == Name::EMPTY { "" } else { "::" };
        let error =
            error!(self, UNDECLARED, span, "`{}{separator}{}` is not declared", self.text(prefix), self.text(name));
        if let Some(near) = near {
            error.fix(format!("did you mean `{near}`?"), span, near);
        }
        Failed
    }
}
