//! Templates that nothing instantiates. A compilation never looks into them, but an editor needs their names.

use glasswing_hlsl_syntax::{Declaration, TemplateParameterKind};
use rustc_hash::FxHashSet;

use super::{Templates, struct_of};
use crate::checker::{Checker, Context, Site};
use crate::declare::Deferred;
use crate::names::{ScopeKind, Symbol};
use crate::{FunctionId, TemplateId, Type};

impl<'a> Checker<'a> {
    /// Checks each body that was left out, with faulty arguments, so that only what depends on none has a meaning.
    /// The caller drops the errors.
    pub fn check_unused_templates(&mut self) {
        let (items, mut next_template, mut next_function) = (self.program.items.len(), 0, 0);
        let mut seen: FxHashSet<_> = self.checked_syntax().collect();
        let Templates { full_specializations, .. } = &self.templates;
        let mut specializations: Vec<_> = full_specializations.values().copied().collect();
        specializations.sort_by_key(|specialization| specialization.site.horizon);
        for Deferred { syntax, site } in specializations {
            self.check_unused(syntax, site, &mut seen);
        }
        // A structure's methods and member templates turn up only as it is checked.
        while !self.has_given_up {
            if next_function < self.program.functions.len() {
                self.check_unused_body(FunctionId::at(next_function), &mut seen);
                next_function += 1;
            } else if next_template < self.templates.all.len() {
                let id = TemplateId::at(next_template);
                let site = self.bind_nothing(id);
                self.check_unused(self.templates.all[id].declaration, site, &mut seen);
                next_template += 1;
            } else {
                break;
            }
        }
        self.program.items.truncate(items);
    }

    /// The start of each body and the name of each structure that has been checked.
    fn checked_syntax(&self) -> impl Iterator<Item = u32> {
        let bodies = self.program.functions.values().filter_map(|function| Some(function.body.as_ref()?.open.start));
        let structs = self.types().structs.values().filter(|definition| definition.is_complete);
        bodies.chain(structs.map(|definition| definition.span.start))
    }

    fn bind_nothing(&mut self, id: TemplateId) -> Site {
        let site = self.templates.all[id].site;
        let scope = self.scopes.add(ScopeKind::Template, Some(site.scope));
        for parameter in self.templates.all[id].parameters {
            let symbol = match parameter.kind {
                TemplateParameterKind::Value(_) => Symbol::Dependent(None),
                _ => Symbol::Type(Type::ERROR.into()),
            };
            self.scopes.insert(scope, parameter.name.name, symbol, glasswing_base::Span::NONE);
            self.note_template_parameter(scope, parameter.name);
        }
        Site { scope, ..site }
    }

    fn check_unused(&mut self, declaration: &'a Declaration<'a>, site: Site, seen: &mut FxHashSet<u32>) {
        match (declaration, struct_of(declaration)) {
            (Declaration::Function(syntax), _) => {
                let Some(body) = syntax.body.as_ref().filter(|body| !seen.contains(&body.open.start)) else { return };
                let id = self.within(Context::at(site, Some(body.open)), |this| {
                    let function = this.signature(syntax);
                    this.add_function(function, syntax)
                });
                self.pending.functions[id].definition = Some(Deferred { syntax, site });
            }
            (_, Some(definition)) if definition.members.is_some() && seen.insert(definition.span.start) => {
                self.note_unchecked(definition.span.to(definition.close));
                let name = definition.name.as_ref().map_or(glasswing_base::Name::EMPTY, |path| path.last().name);
                self.within(Context::at(site, Some(definition.span)), |this| {
                    let id = this.begin_struct(name, definition.span);
                    this.define_struct(id, definition);
                });
            }
            _ => {}
        }
    }

    fn check_unused_body(&mut self, id: FunctionId, seen: &mut FxHashSet<u32>) {
        let Some(Deferred { syntax, .. }) = self.pending.functions[id].definition else { return };
        if let Some(body) = syntax.body.as_ref().filter(|body| seen.insert(body.open.start)) {
            self.note_unchecked(syntax.result.span.to(body.close));
            self.check_body(id, Some(body.open));
        }
    }
}
