//! The instances of templates of structures, aliases and variables.

use glasswing_base::{Name, Span};
use glasswing_hlsl_syntax::{Declaration, TemplateArgument};
use smallvec::SmallVec;

use super::arguments::Bound;
use super::{Key, declared_path, struct_of};
use crate::checker::{Checked, Checker, Context, Failed};
use crate::declare::Deferred;
use crate::names::{ScopeKind, Symbol};
use crate::{
    Argument, Arguments, Head, Item, Modifiers, Pattern, Qualified, StructId, TemplateId, Type, TypeKind, VariableKind,
};

/// The declaration that serves for one list of arguments.
struct Choice<'a> {
    declaration: &'a Declaration<'a>,
    context: Context,
    partial: Option<TemplateId>,
}

impl<'a> Checker<'a> {
    /// The template that `ty` is an instance of.
    pub fn template_of(&self, ty: Type) -> Option<TemplateId> {
        Some(self.types().structs[self.types().struct_id(ty)?].instance_of?.0)
    }

    /// The type `head<written>`.
    pub fn apply_head(&mut self, head: Head, written: &'a [TemplateArgument<'a>], span: Span) -> Checked<Qualified> {
        let given = self.template_arguments(written)?;
        let template = match head {
            Head::Template(template) => template,
            Head::Parameter(_) => return Ok(self.applied_pattern(head, &given)),
            _ => return self.apply_built_in(head, &given, span),
        };
        let key = Key { template, arguments: self.program.types.intern_arguments(&given) };
        if let Some(&known) = self.templates.types.get(&key) {
            return Ok(known);
        }
        let is_pattern = given.iter().any(|&argument| self.types().is_pattern_argument(argument));
        let context =
            Context { is_making_pattern: is_pattern, is_trial: is_pattern || self.here.is_trial, ..self.here };
        let made = self.within(context, |this| this.make_type(template, &given, span));
        // Whether a type can be formed from a pattern shows only when the arguments are known.
        let made = if is_pattern { made.unwrap_or(Type::UNKNOWN.into()) } else { made? };
        self.templates.types.insert(key, made);
        Ok(made)
    }

    fn applied_pattern(&mut self, head: Head, arguments: &[Argument]) -> Qualified {
        let arguments = self.program.types.intern_arguments(arguments);
        self.program.types.intern(TypeKind::Pattern(Pattern::Applied(head, arguments))).into()
    }

    fn make_type(&mut self, template: TemplateId, given: &[Argument], span: Span) -> Checked<Qualified> {
        let given: SmallVec<[_; 4]> = given.iter().copied().map(Some).collect();
        let Bound { arguments, context } = self.complete_arguments(template, &given, span)?;
        if let Declaration::Alias { ty, .. } = self.templates.all[template].declaration {
            return self.within(context, |this| this.type_name(ty));
        }
        if self.here.is_making_pattern {
            let arguments = Arguments::from_slice(self.types().arguments(arguments));
            return Ok(self.applied_pattern(Head::Template(template), &arguments));
        }
        let key = Key { template, arguments };
        if let Some(&known) = self.templates.types.get(&key) {
            return Ok(known);
        }
        let name = self.templates.all[template].name;
        let id = self.within(context, |this| this.begin_struct(name.name, name.span));
        self.program.types.structs[id].instance_of = Some((template, arguments));
        let made = self.struct_type(id).into();
        self.templates.types.insert(key, made);
        Ok(made)
    }

    /// Checks the members of an instance, or of a structure within one, when they are first needed.
    #[inline]
    pub fn instantiate_struct(&mut self, id: StructId, span: Span) -> Checked<()> {
        if self.awaits_definition(id) && !self.templates.faulty.contains(&id) {
            // An error in here is one even during a trial.
            let (context, errors) = (Context::at(self.here.site, self.here.origin), self.error_count());
            let result = self.within(context, |this| this.nested(span, |this| this.define_instance(id, span)));
            if result.is_err() || (self.error_count() > errors && self.types().structs[id].fields.is_empty()) {
                self.templates.faulty.insert(id);
            }
        }
        if !self.templates.faulty.is_empty() && self.templates.faulty.contains(&id) { Err(Failed) } else { Ok(()) }
    }

    fn define_instance(&mut self, id: StructId, span: Span) -> Checked<()> {
        let (definition, context) = match (self.pending.inner_structs.remove(&id), self.types().structs[id].instance_of)
        {
            (Some(Deferred { syntax, site }), _) => (Some(syntax), Context::at(site, self.here.origin.or(Some(span)))),
            (None, Some((template, arguments))) => {
                let choice = self.choose_declaration(Key { template, arguments }, span)?;
                self.templates.chosen_partials.extend(choice.partial.map(|partial| (id, partial)));
                (struct_of(choice.declaration), choice.context)
            }
            (None, None) => return Ok(()),
        };
        if let Some(definition) = definition.filter(|definition| definition.members.is_some()) {
            self.within(context, |this| this.define_struct(id, definition));
        }
        Ok(())
    }

    /// The full specialization, the most special of the partial ones that fit, or else the primary template.
    fn choose_declaration(&mut self, key: Key, span: Span) -> Checked<Choice<'a>> {
        if let Some(&Deferred { syntax, mut site }) = self.templates.full_specializations.get(&key) {
            site.scope = self.scopes.add(ScopeKind::Template, Some(site.scope));
            return Ok(Choice {
                declaration: syntax,
                context: Context::at(site, self.here.origin.or(Some(span))),
                partial: None,
            });
        }
        let (actual, mut fitting) = (Arguments::from_slice(self.types().arguments(key.arguments)), Vec::new());
        for index in 0..self.templates.all[key.template].partials.len() {
            let partial = self.templates.all[key.template].partials[index];
            fitting.extend(self.fit_partial(partial, key, &actual, span).ok().map(|context| (partial, context)));
        }
        let beats = |first: TemplateId, second| {
            first == second || self.templates.is_more_special(self.types(), first, second, usize::MAX)
        };
        let best = fitting.iter().copied().reduce(|best, next| if beats(next.0, best.0) { next } else { best });
        let Some((partial, context)) = best else {
            let given: SmallVec<[_; 4]> = actual.into_iter().map(Some).collect();
            let context = self.complete_arguments(key.template, &given, span)?.context;
            return Ok(Choice { declaration: self.templates.all[key.template].declaration, context, partial: None });
        };
        if let Some(&(rival, _)) = fitting.iter().find(|other| !beats(partial, other.0)) {
            let spans = [partial, rival].map(|id| self.templates.all[id].name.span);
            error!(
                self,
                BAD_TEMPLATE,
                span,
                "several specializations of `{}` fit equally well",
                self.spell_template(key.template)
            )
            .label(spans[0], "one")
            .label(spans[1], "another");
            return Err(Failed);
        }
        Ok(Choice {
            declaration: self.templates.all[partial].declaration,
            context: Context { is_trial: false, ..context },
            partial: Some(partial),
        })
    }

    /// Binds the parameters of `template` to what its pattern deduces from `actual`.
    fn deduce_and_bind(&mut self, template: TemplateId, actual: &[Argument], span: Span) -> Checked<Context> {
        self.charge(1);
        let (pattern, mut deduction) =
            (self.templates.all[template].pattern.ok_or(Failed)?, self.templates.deduction(template));
        if !deduction.match_all(self.types(), self.types().arguments(pattern), actual) {
            return Err(Failed);
        }
        self.trial(|this| this.complete_arguments(template, &deduction.arguments, span)).map(|bound| bound.context)
    }

    /// It fits if its arguments can be formed from what is deduced, and then are those of `key`.
    fn fit_partial(&mut self, partial: TemplateId, key: Key, actual: &[Argument], span: Span) -> Checked<Context> {
        let context = self.deduce_and_bind(partial, actual, span)?;
        let written = declared_path(self.templates.all[partial].declaration)
            .and_then(|path| path.last_arguments())
            .ok_or(Failed)?;
        let formed = self.within(context, |this| this.written_arguments(key.template, written, span))?;
        if formed == key.arguments { Ok(context) } else { Err(Failed) }
    }

    /// Gives the members called `name` of an instance, or of a structure within one, their outside definitions.
    pub fn apply_outside_definitions(&mut self, owner: StructId, name: Name, span: Span) -> Checked<()> {
        let scope = self.struct_scope(owner);
        let instance = self.scopes.outward(scope).find_map(|scope| {
            let ScopeKind::Struct(id) = self.scopes[scope].kind else { return None };
            Some((id, self.types().structs[id].instance_of?))
        });
        let Some((instance, (template, arguments))) = instance else { return Ok(()) };
        let actual = Arguments::from_slice(self.types().arguments(arguments));
        for index in 0..self.templates.all[template].outside.len() {
            let outside = self.templates.all[template].outside[index];
            let is_meant = self.templates.all[outside].name.name == name
                && self.belongs_to(outside, instance, Key { template, arguments });
            if is_meant && self.templates.applied.insert((instance, outside)) {
                let Ok(context) = self.deduce_and_bind(outside, &actual, span) else { continue };
                let (context, declaration) =
                    (Context::at(context.site, context.origin), self.templates.all[outside].declaration);
                self.nested(span, |this| this.within(context, |this| this.member_of_instance(declaration)))?;
            }
        }
        Ok(())
    }

    /// Whether an outside definition is one of the declaration that `instance` was made from.
    fn belongs_to(&self, outside: TemplateId, instance: StructId, key: Key) -> bool {
        let is_alike = |partial| {
            self.templates.covers(self.types(), outside, partial, usize::MAX)
                && self.templates.covers(self.types(), partial, outside, usize::MAX)
        };
        match self.templates.chosen_partials.get(&instance) {
            Some(&partial) => is_alike(partial),
            None => {
                let is_of_partial = self.templates.all[key.template].partials.iter().any(|&partial| is_alike(partial));
                !is_of_partial && !self.templates.full_specializations.contains_key(&key)
            }
        }
    }

    /// `name<written>`, where `name` is a template of a variable.
    pub fn instantiate_variable(
        &mut self,
        template: TemplateId,
        written: &'a [TemplateArgument<'a>],
        span: Span,
    ) -> Checked<Symbol> {
        let arguments = self.written_arguments(template, written, span)?;
        if self.types().arguments(arguments).iter().any(|&argument| self.types().is_pattern_argument(argument)) {
            return Ok(Symbol::Dependent(None));
        }
        let key = Key { template, arguments };
        if let Some(&known) = self.templates.variables.get(&key) {
            return Ok(Symbol::Variable(known));
        }
        let choice =
            self.within(Context::at(self.here.site, self.here.origin), |this| this.choose_declaration(key, span))?;
        let Declaration::Variables(variables) = choice.declaration else { return Err(Failed) };
        self.nested(span, |this| {
            this.within(choice.context, |this| {
                let (common, declarator) =
                    (this.common(&variables.ty, variables.attributes), &variables.declarators[0]);
                let mut declared = this.declared(&common, declarator);
                declared.modifiers |= Modifiers::STATIC;
                let id = this.add_variable(declared, VariableKind::Static);
                this.templates.variables.insert(key, id);
                declarator.initializer.inspect(|&initializer| this.initialize_variable(id, initializer));
                this.program.items.push(Item::Variables(SmallVec::from_slice(&[id])));
                Ok(Symbol::Variable(id))
            })
        })
    }
}
