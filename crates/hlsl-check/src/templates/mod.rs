//! Templates. Each is its syntax tree, which is checked again under new bindings, once for each list of arguments.

mod arguments;
mod built_in;
mod deduce;
mod functions;
mod instances;
mod unused;

use glasswing_base::Arena;
use glasswing_hlsl_syntax::{self as syntax, Declaration, Identifier, Path, Specifier, TemplateParameter};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::checker::{Checked, Checker, Site};
use crate::declare::Deferred;
use crate::names::{Qualifier, Symbol, Wanted};
use crate::{ArgumentsId, FunctionId, Head, Qualified, StructId, TemplateId, VariableId};

/// A primary template, a partial specialization, or the definition of a member outside its template.
pub struct Template<'a> {
    name: Identifier,
    parameters: &'a [TemplateParameter<'a>],
    /// For a structure, the definition once there is one. Otherwise the first declaration.
    declaration: &'a Declaration<'a>,
    /// For a function, the later declaration that has its body.
    definition: Option<TemplateId>,
    site: Site,
    /// The parameters of its other declarations, which may hold defaults.
    other_parameters: SmallVec<[&'a [TemplateParameter<'a>]; 1]>,
    /// What arguments are deduced from: those of the template that it belongs to, or a function's parameters and result.
    pattern: Option<ArgumentsId>,
    partials: Vec<TemplateId>,
    /// The definitions of members that stand outside it, or outside one of its partial specializations.
    outside: Vec<TemplateId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    template: TemplateId,
    arguments: ArgumentsId,
}

#[derive(Default)]
pub struct Templates<'a> {
    all: Arena<TemplateId, Template<'a>>,
    /// By the arguments as they are written, and with their defaults.
    types: FxHashMap<Key, Qualified>,
    /// `None` where the signature could not be formed.
    functions: FxHashMap<Key, Option<FunctionId>>,
    variables: FxHashMap<Key, VariableId>,
    full_specializations: FxHashMap<Key, Deferred<&'a Declaration<'a>>>,
    /// The partial specialization that an instance of a structure was made from.
    chosen_partials: FxHashMap<StructId, TemplateId>,
    /// The outside definitions that each instance has been given.
    applied: FxHashSet<(StructId, TemplateId)>,
    /// The instances that had an error. Each use of one fails.
    faulty: FxHashSet<StructId>,
}

/// The structure that a declaration declares and does nothing else with.
fn struct_of<'a>(declaration: &'a Declaration<'a>) -> Option<&'a syntax::Struct<'a>> {
    match declaration {
        Declaration::Variables(syntax::Variables { ty, declarators: [], .. }) => {
            if let Specifier::Struct(definition) = &ty.specifier { Some(definition) } else { None }
        }
        _ => None,
    }
}

/// The name that a declaration under `template <...>` declares.
fn declared_path<'a>(declaration: &'a Declaration<'a>) -> Option<&'a Path<'a>> {
    match declaration {
        Declaration::Function(function) => Some(&function.name),
        Declaration::Template(inner) => declared_path(&inner.declaration),
        Declaration::Variables(variables) if variables.declarators.len() == 1 => Some(&variables.declarators[0].name),
        _ => struct_of(declaration)?.name.as_ref(),
    }
}

/// Where in `path` a template with arguments stands before the last name.
fn enclosing_instance(path: &Path) -> Option<usize> {
    path.qualifiers().iter().position(|segment| segment.arguments.is_some())
}

impl<'a> Checker<'a> {
    pub fn template(&mut self, template: &'a syntax::Template<'a>) -> Checked<()> {
        match declared_path(&template.declaration).and_then(|path| Some((path, enclosing_instance(path)?))) {
            Some((path, position)) if !template.parameters.is_empty() => {
                self.outside_definition(template, path, position)
            }
            Some((path, _)) if path.last_arguments().is_none() => self.member_of_instance(&template.declaration),
            _ => self.own_template(template),
        }
    }

    /// What stands under the `template <...>` that belongs to a qualifier, once the qualifier is known.
    fn member_of_instance(&mut self, declaration: &'a Declaration<'a>) -> Checked<()> {
        match declaration {
            Declaration::Template(own) => self.own_template(own),
            _ => self.declaration(declaration),
        }
    }

    /// A declaration whose `template <...>` is its own.
    fn own_template(&mut self, template: &'a syntax::Template<'a>) -> Checked<()> {
        if let Declaration::Alias { name, .. } = template.declaration {
            let id = self.add_template(name, template);
            self.bind(name.name, Symbol::Template(Head::Template(id)), name.span);
            return Ok(());
        }
        let Some(path) =
            declared_path(&template.declaration).filter(|_| !matches!(template.declaration, Declaration::Template(_)))
        else {
            return fail!(
                self,
                BAD_TEMPLATE,
                template.span,
                "only a structure, a function, an alias or a variable can be a template"
            );
        };
        let context = self.declaration_context(path)?;
        self.within(context, |this| match &template.declaration {
            Declaration::Function(function) if template.parameters.is_empty() => this.specialize_function(function),
            Declaration::Function(function) => this.function_template(template, function),
            _ if path.last_arguments().is_some() => this.specialize(template, path),
            _ if template.parameters.is_empty() => {
                fail!(this, BAD_TEMPLATE, path.span(), "a specialization needs arguments after its name")
            }
            _ => {
                this.primary_template(template, path.last());
                Ok(())
            }
        })
    }

    fn add_template(&mut self, name: Identifier, template: &'a syntax::Template<'a>) -> TemplateId {
        self.charge(8);
        // It sees itself, and so can recur.
        let site = Site { horizon: self.site().horizon.saturating_add(2), ..self.site() };
        self.templates.all.push(Template {
            name,
            parameters: template.parameters,
            declaration: &template.declaration,
            definition: None,
            site,
            other_parameters: SmallVec::new(),
            pattern: None,
            partials: Vec::new(),
            outside: Vec::new(),
        })
    }

    /// Makes `template` the definition of `id`, or only takes its defaults.
    fn redeclare_template(&mut self, id: TemplateId, template: &'a syntax::Template<'a>, is_definition: bool) {
        let site = self.site();
        let known = &mut self.templates.all[id];
        if is_definition {
            known.other_parameters.push(known.parameters);
            (known.parameters, known.declaration, known.site) = (&template.parameters, &template.declaration, site);
        } else {
            known.other_parameters.push(template.parameters);
        }
    }

    /// A template of a structure or of a variable.
    fn primary_template(&mut self, template: &'a syntax::Template<'a>, name: Identifier) {
        let is_definition = |declaration| struct_of(declaration).is_some_and(|definition| definition.members.is_some());
        let is_struct = struct_of(&template.declaration).is_some();
        if let Some(Symbol::Template(Head::Template(id))) =
            self.scopes.entry(self.home(), name.name, true).map(|entry| entry.value)
        {
            let known = &self.templates.all[id];
            let is_alike =
                struct_of(known.declaration).is_some() && known.parameters.len() == template.parameters.len();
            if is_struct && is_alike && !(is_definition(known.declaration) && is_definition(&template.declaration)) {
                self.note_use(name, known.name.span);
                return self.redeclare_template(id, template, is_definition(&template.declaration));
            }
        }
        let id = self.add_template(name, template);
        let symbol = if is_struct { Symbol::Template(Head::Template(id)) } else { Symbol::VariableTemplate(id) };
        self.bind(name.name, symbol, name.span);
    }

    /// The template of a structure or of a variable that `name` means here.
    fn primary_named(&mut self, name: Identifier, wanted: Wanted) -> Checked<TemplateId> {
        match self.find_qualified(Qualifier::None, name, wanted)?.symbol {
            Symbol::Template(Head::Template(id)) | Symbol::VariableTemplate(id) => Ok(id),
            _ => fail!(self, BAD_TEMPLATE, name.span, "`{}` is not a template of the shader's", self.text(name.name)),
        }
    }

    /// A full or a partial specialization of a structure or a variable.
    fn specialize(&mut self, template: &'a syntax::Template<'a>, path: &'a Path<'a>) -> Checked<()> {
        let (name, definition) = (path.last(), struct_of(&template.declaration));
        let primary = self.primary_named(name, if definition.is_some() { Wanted::Type } else { Wanted::Anything })?;
        let arguments = path.last_arguments().unwrap_or_default();
        if template.parameters.is_empty() {
            let key = Key { template: primary, arguments: self.written_arguments(primary, arguments, name.span)? };
            let own = Deferred { syntax: &template.declaration, site: self.site() };
            let earlier = self.templates.full_specializations.insert(key, own);
            let has_body = |declaration| struct_of(declaration).is_none_or(|definition| definition.members.is_some());
            if earlier.is_some_and(|earlier| has_body(earlier.syntax) && has_body(&template.declaration)) {
                return fail!(self, REDEFINED, name.span, "this specialization is already defined");
            }
            return Ok(());
        }
        if definition.is_some_and(|definition| definition.members.is_none()) {
            return Ok(());
        }
        let id = self.add_template(name, template);
        self.templates.all[id].pattern =
            Some(self.with_own_parameters(id, |this| this.written_arguments(primary, arguments, name.span))?);
        self.templates.all[primary].partials.push(id);
        Ok(())
    }

    /// `template <class T> void Box<T>::open() {}`, where `Box<T>` is at `position` in the path.
    fn outside_definition(
        &mut self,
        template: &'a syntax::Template<'a>,
        path: &'a Path<'a>,
        position: usize,
    ) -> Checked<()> {
        let mut qualifier = Qualifier::None;
        for segment in &path.qualifiers()[..position] {
            qualifier = match self.find_qualified(qualifier, segment.identifier, Wanted::Type)?.symbol {
                Symbol::Namespace(scope) => Qualifier::Scope(scope),
                _ => {
                    return fail!(
                        self,
                        UNSUPPORTED,
                        path.span(),
                        "define this member of a template within a structure in place"
                    );
                }
            };
        }
        let owner = &path.qualifiers()[position];
        let Symbol::Template(Head::Template(primary)) =
            self.find_qualified(qualifier, owner.identifier, Wanted::Type)?.symbol
        else {
            return fail!(self, BAD_TEMPLATE, owner.identifier.span, "this is not a template of the shader's");
        };
        let (id, arguments) = (self.add_template(path.last(), template), owner.arguments.unwrap_or_default());
        self.templates.all[id].pattern =
            Some(self.with_own_parameters(id, |this| this.written_arguments(primary, arguments, path.span()))?);
        self.note_unchecked(path.span());
        self.templates.all[primary].outside.push(id);
        Ok(())
    }

    pub fn template_name(&self, id: TemplateId) -> Identifier {
        self.templates.all[id].name
    }

    fn spell_template(&self, id: TemplateId) -> &str {
        self.text(self.template_name(id).name)
    }
}
