//! Templates of functions and methods: their declarations, specializations and instances.

use glasswing_base::Span;
use glasswing_hlsl_syntax::{self as syntax, Declaration};
use smallvec::SmallVec;

use super::Key;
use super::deduce::Deduction;
use crate::checker::{Checked, Checker, Context, Failed};
use crate::declare::{Deferred, Definition};
use crate::names::{Overload, Qualifier, Wanted};
use crate::record::Meaning;
use crate::{Argument, Arguments, ArgumentsId, ExpressionId, Function, FunctionId, Scalar, TemplateId, Type};

impl<'a> Checker<'a> {
    pub(super) fn function_template(
        &mut self,
        template: &'a syntax::Template<'a>,
        function: &'a syntax::Function<'a>,
    ) -> Checked<()> {
        let name = function.name.last();
        let id = self.add_template(name, template);
        self.note_declaration(name, Meaning::FunctionTemplate(function));
        let may_redeclare = self
            .own_overloads(name)
            .any(|overload| matches!(overload, Overload::Template(known) if self.lacks_body(known)));
        if may_redeclare && function.body.is_some() {
            self.function_pattern(id)?;
            for overload in self.own_overloads(name).collect::<Vec<_>>() {
                if let Overload::Template(known) = overload
                    && self.lacks_body(known)
                    && self.function_pattern(known).is_ok()
                    && self.is_same_template(known, id)
                {
                    self.templates.all[known].definition = Some(id);
                    self.note_overload(name, overload);
                    return Ok(());
                }
            }
        }
        self.add_overload(name, Overload::Template(id))
    }

    fn function_syntax(&self, template: TemplateId) -> Checked<&'a syntax::Function<'a>> {
        if let Declaration::Function(function) = self.templates.all[template].declaration {
            Ok(function)
        } else {
            Err(Failed)
        }
    }

    fn lacks_body(&self, template: TemplateId) -> bool {
        self.templates.all[template].definition.is_none()
            && self.function_syntax(template).is_ok_and(|function| function.body.is_none())
    }

    fn is_same_template(&self, first: TemplateId, second: TemplateId) -> bool {
        let kinds = |id: TemplateId| {
            self.templates.all[id].parameters.iter().map(|parameter| std::mem::discriminant(&parameter.kind))
        };
        kinds(first).eq(kinds(second))
            && self.templates.covers(self.types(), first, second, usize::MAX)
            && self.templates.covers(self.types(), second, first, usize::MAX)
    }

    /// The types of the parameters, and then that of the result. They are made when a call first needs them.
    fn function_pattern(&mut self, template: TemplateId) -> Checked<ArgumentsId> {
        if let Some(known) = self.templates.all[template].pattern {
            return Ok(known);
        }
        let function = self.function_syntax(template)?;
        let patterns = self.trial(|this| {
            this.with_own_parameters(template, |this| {
                let parameters =
                    function.parameters.iter().map(|parameter| (&parameter.ty, parameter.declarator.sizes));
                let pattern = |(name, sizes): (&'a syntax::TypeName<'a>, _)| {
                    let ty = this.type_name(name).and_then(|base| this.array_type(base.ty, sizes, name.span));
                    Argument::Type(ty.unwrap_or(Type::UNKNOWN).into())
                };
                Ok(parameters.chain([(&function.result, &[][..])]).map(pattern).collect::<Arguments>())
            })
        })?;
        Ok(*self.templates.all[template].pattern.insert(self.program.types.intern_arguments(&patterns)))
    }

    /// The instance of `template` for a call. It fails quietly if there is none.
    pub fn instance_for_call(
        &mut self,
        template: TemplateId,
        explicit: &[Argument],
        arguments: &[ExpressionId],
        span: Span,
    ) -> Checked<FunctionId> {
        if arguments.len() > self.function_syntax(template)?.parameters.len() {
            return Err(Failed);
        }
        let (pattern, mut deduction) = (self.function_pattern(template)?, self.templates.deduction(template));
        let is_literal = |this: &Self, argument| this.ty(argument).component().is_some_and(Scalar::is_literal);
        // A literal has a say only where nothing else has.
        for takes_literals in [false, true] {
            for (index, &argument) in arguments.iter().enumerate() {
                let Argument::Type(parameter) = self.types().arguments(pattern)[index] else { continue };
                if is_literal(self, argument) == takes_literals && self.types().is_pattern(parameter.ty) {
                    let given = self.concrete_type(self.ty(argument));
                    let is_matched = self.match_call_argument(&mut deduction, parameter.ty, given);
                    if !is_matched && !takes_literals && explicit.is_empty() {
                        return Err(Failed);
                    }
                }
            }
        }
        self.deduced_instance(template, deduction, explicit, span)
    }

    /// An argument may also match through its base, or through what it holds as a `ConstantBuffer`.
    fn match_call_argument(&mut self, deduction: &mut Deduction, pattern: Type, mut ty: Type) -> bool {
        loop {
            let mut attempt = deduction.clone();
            if attempt.match_type(self.types(), pattern.into(), ty.into()) {
                *deduction = attempt;
                return true;
            }
            ty = match (
                self.types().struct_id(ty).and_then(|id| self.types().structs[id].base),
                self.constant_buffer_contents(ty),
            ) {
                (Some(base), _) => self.struct_type(base),
                (_, Some(contents)) => contents,
                _ => return false,
            };
        }
    }

    fn deduced_instance(
        &mut self,
        template: TemplateId,
        mut deduction: Deduction,
        explicit: &[Argument],
        span: Span,
    ) -> Checked<FunctionId> {
        let leading = deduction.arguments.get_mut(..explicit.len()).ok_or(Failed)?;
        leading.iter_mut().zip(explicit).for_each(|(known, &argument)| *known = Some(argument));
        let context = Context { is_trial: true, is_making_pattern: false, ..self.here };
        self.within(context, |this| {
            this.nested(span, |this| this.function_instance(template, &deduction.arguments, span))
        })
    }

    fn function_instance(
        &mut self,
        template: TemplateId,
        given: &[Option<Argument>],
        span: Span,
    ) -> Checked<FunctionId> {
        let bound = self.complete_arguments(template, given, span)?;
        let key = Key { template, arguments: bound.arguments };
        if let Some(&known) = self.templates.functions.get(&key) {
            return known.ok_or(Failed);
        }
        let syntax = self.function_syntax(template)?;
        let instance = self.within(bound.context, |this| {
            let function = this.signature(syntax);
            let is_faulty = |ty| ty == Type::ERROR;
            let has_fault = is_faulty(function.declared.ty)
                || function.parameters.iter().any(|&id| is_faulty(this.program.variables[id].declared.ty));
            (!has_fault).then(|| this.add_function(function, syntax))
        });
        self.templates.functions.insert(key, instance);
        let instance = instance.ok_or(Failed)?;
        self.pending.functions[instance].instance_of = Some((template, bound.arguments));
        Ok(instance)
    }

    /// The definition of an instance that no specialization gave one.
    pub fn template_definition(
        &mut self,
        template: TemplateId,
        arguments: ArgumentsId,
        span: Span,
    ) -> Checked<Definition<'a>> {
        let template = self.templates.all[template].definition.unwrap_or(template);
        let given: SmallVec<[_; 4]> = self.types().arguments(arguments).iter().copied().map(Some).collect();
        let site = self.complete_arguments(template, &given, span)?.context.site;
        Ok(Deferred { syntax: self.function_syntax(template)?, site })
    }

    /// `template <> float twice<float>(float x) { ... }`
    pub(super) fn specialize_function(&mut self, syntax: &'a syntax::Function<'a>) -> Checked<()> {
        let (function, name) = (self.signature(syntax), syntax.name.last());
        let explicit = self.template_arguments(syntax.name.last_arguments().unwrap_or_default())?;
        let found = self.find_qualified(Qualifier::None, name, Wanted::Callee)?;
        let mut best: Option<(TemplateId, FunctionId)> = None;
        for overload in self.visible_overloads(found.scope, name.name) {
            let Overload::Template(template) = overload else { continue };
            let Ok(instance) = self.instance_with_signature(template, &explicit, &function) else { continue };
            let is_better = |known: (TemplateId, _)| {
                self.templates.is_more_special(self.types(), template, known.0, function.parameters.len())
            };
            best = if best.is_none_or(is_better) { Some((template, instance)) } else { best };
        }
        let Some((template, instance)) = best else {
            return fail!(
                self,
                BAD_TEMPLATE,
                name.span,
                "no template `{}` has an instance with this signature",
                self.text(name.name)
            );
        };
        self.note_overload(name, Overload::Template(template));
        let site = self.site();
        if syntax.body.is_none() {
            self.program.functions[instance].declared.attributes.splice(..0, function.declared.attributes);
        } else if self.pending.functions[instance].definition.replace(Deferred { syntax, site }).is_some() {
            return fail!(self, REDEFINED, name.span, "this specialization is already defined");
        }
        Ok(())
    }

    fn instance_with_signature(
        &mut self,
        template: TemplateId,
        explicit: &[Argument],
        function: &Function,
    ) -> Checked<FunctionId> {
        let (pattern, mut deduction) = (self.function_pattern(template)?, self.templates.deduction(template));
        let types =
            function.parameters.iter().map(|&id| self.program.variables[id].declared.ty).chain([function.declared.ty]);
        let actual: Arguments = types.map(|ty| Argument::Type(ty.into())).collect();
        if !deduction.match_all(self.types(), self.types().arguments(pattern), &actual) {
            return Err(Failed);
        }
        let instance = self.deduced_instance(template, deduction, explicit, function.declared.span)?;
        let formed = &self.program.functions[instance];
        if self.has_same_parameters(formed, function) && formed.declared.ty == function.declared.ty {
            Ok(instance)
        } else {
            Err(Failed)
        }
    }
}
