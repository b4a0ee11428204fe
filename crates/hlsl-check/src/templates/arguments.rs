//! The arguments of templates: reading them, filling in defaults, and binding them to their parameters.

use glasswing_base::Span;
use glasswing_hlsl_syntax::{
    self as syntax, ExpressionKind as Syntax, Identifier, TemplateArgument, TemplateParameter, TemplateParameterKind,
};

use crate::checker::{Checked, Checker, Context, Failed, Site};
use crate::names::{Qualifier, ScopeKind, Symbol, Wanted};
use crate::{
    Argument, Arguments, ArgumentsId, Head, Modifiers, Parameter, Pattern, Qualified, Scalar, TemplateId, Type,
    TypeKind, Value,
};

impl<'a> Checker<'a> {
    pub fn template_argument(&mut self, argument: &'a TemplateArgument<'a>) -> Checked<Argument> {
        match argument {
            TemplateArgument::Type(name) => self.type_name(name).map(Argument::Type),
            TemplateArgument::Open(expression) => self.open_argument(*expression),
        }
    }

    pub fn template_arguments(&mut self, arguments: &'a [TemplateArgument<'a>]) -> Checked<Arguments> {
        arguments.iter().map(|argument| self.template_argument(argument)).collect()
    }

    /// What an expression means, if it is only a name or a path.
    pub fn named_symbol(&mut self, expression: syntax::ExpressionId) -> Checked<Option<Symbol>> {
        let syntax = &self.tree.expressions[expression];
        match &syntax.kind {
            Syntax::Name(name) => {
                let identifier = Identifier { name: *name, span: syntax.span };
                self.find_qualified(Qualifier::None, identifier, Wanted::Anything).map(|found| Some(found.symbol))
            }
            Syntax::Path(path) => self.resolve(path, Wanted::Anything).map(Some),
            _ => Ok(None),
        }
    }

    /// A type, a template or a constant, whichever the expression turns out to be.
    pub fn open_argument(&mut self, expression: syntax::ExpressionId) -> Checked<Argument> {
        let span = self.tree.expressions[expression].span;
        let value = match self.named_symbol(expression)? {
            Some(Symbol::Type(qualified)) if qualified.ty == Type::ERROR => return Err(Failed),
            Some(Symbol::Type(qualified)) => return Ok(Argument::Type(qualified)),
            Some(Symbol::Template(head)) => return Ok(Argument::Template(head)),
            Some(Symbol::Dependent(parameter)) => return Ok(Argument::Parameter(parameter)),
            Some(symbol) => self.use_symbol(symbol, Identifier { name: glasswing_base::Name::EMPTY, span }),
            None if self.here.is_making_pattern => self.trial(|this| this.expression(expression)),
            None => self.expression(expression),
        };
        match value.map(|value| self.scalar_value(value)) {
            Ok(Some(value @ (Value::Int(_) | Value::Bool(_)))) => Ok(Argument::Value(value.as_int())),
            _ if self.here.is_making_pattern => Ok(Argument::Parameter(None)),
            Ok(_) => fail!(self, NOT_CONSTANT, span, "a template's argument must be a type or a constant integer"),
            Err(failed) => Err(failed),
        }
    }

    /// The arguments that are written after the name of `template`, with its defaults.
    pub(super) fn written_arguments(
        &mut self,
        template: TemplateId,
        written: &'a [TemplateArgument<'a>],
        span: Span,
    ) -> Checked<ArgumentsId> {
        let given: Vec<_> = self.template_arguments(written)?.into_iter().map(Some).collect();
        self.complete_arguments(template, &given, span).map(|bound| bound.arguments)
    }

    /// The context in which the syntax of `template` is checked for a use at `span`. Its parameters are not bound yet.
    fn template_context(&mut self, template: TemplateId, span: Span) -> Context {
        let site = self.templates.all[template].site;
        let scope = self.scopes.add(ScopeKind::Template, Some(site.scope));
        let Context { is_trial, is_making_pattern, origin, .. } = self.here;
        Context { is_trial, is_making_pattern, ..Context::at(Site { scope, ..site }, origin.or(Some(span))) }
    }

    /// Checks `given` against the parameters of `template`, and takes a default for each that is missing.
    pub(super) fn complete_arguments(
        &mut self,
        template: TemplateId,
        given: &[Option<Argument>],
        span: Span,
    ) -> Checked<Bound> {
        let parameters = self.templates.all[template].parameters;
        if given.len() > parameters.len() {
            return fail!(
                self,
                BAD_TEMPLATE,
                span,
                "`{}` takes at most {} arguments",
                self.spell_template(template),
                parameters.len()
            );
        }
        let (context, mut arguments) = (self.template_context(template, span), Arguments::new());
        for (index, parameter) in parameters.iter().enumerate() {
            let argument = match (given.get(index).copied().flatten(), &parameter.default) {
                (Some(argument), _) => argument,
                (None, Some(default)) => self.within(context, |this| this.template_argument(default))?,
                (None, None) => self.default_from_elsewhere(template, &arguments, span)?,
            };
            arguments.push(self.bind_argument(context, parameter, argument, span)?);
        }
        Ok(Bound { arguments: self.program.types.intern_arguments(&arguments), context })
    }

    /// The default for the parameter after `earlier` that another declaration of `template` gives.
    fn default_from_elsewhere(&mut self, template: TemplateId, earlier: &[Argument], span: Span) -> Checked<Argument> {
        let mut others = self.templates.all[template].other_parameters.iter();
        let Some((parameters, default)) =
            others.find_map(|&list| Some((list, list.get(earlier.len())?.default.as_ref()?)))
        else {
            let name = self.templates.all[template].parameters[earlier.len()].name.name;
            return fail!(
                self,
                BAD_TEMPLATE,
                span,
                "`{}` has no argument for `{}`",
                self.spell_template(template),
                self.text(name)
            );
        };
        let context = self.template_context(template, span);
        for (parameter, &argument) in parameters.iter().zip(earlier) {
            self.bind_argument(context, parameter, argument, span)?;
        }
        self.within(context, |this| this.template_argument(default))
    }

    /// Gives `argument` as `parameter` takes it, and makes the parameter's name mean it in `context`.
    fn bind_argument(
        &mut self,
        context: Context,
        parameter: &'a TemplateParameter<'a>,
        argument: Argument,
        span: Span,
    ) -> Checked<Argument> {
        let (argument, symbol) = match (&parameter.kind, argument) {
            (TemplateParameterKind::Type, _) => {
                let given = self.argument_type(argument, span)?;
                let qualified = Qualified { modifiers: given.modifiers & Modifiers::OF_IDENTITY, ..given };
                (Argument::Type(qualified), Symbol::Type(qualified))
            }
            (TemplateParameterKind::Template, Argument::Template(head)) => (argument, Symbol::Template(head)),
            (TemplateParameterKind::Template, Argument::Type(instance)) if self.template_of(instance.ty).is_some() => {
                let head = self.template_of(instance.ty).map_or(Head::Vector, Head::Template);
                (Argument::Template(head), Symbol::Template(head))
            }
            (TemplateParameterKind::Value(_), Argument::Parameter(own)) => (argument, Symbol::Dependent(own)),
            (TemplateParameterKind::Value(name), Argument::Value(value)) => {
                let ty = self.within(context, |this| this.type_name(name))?.ty;
                let value = match self.types().underlying(ty).component().filter(|scalar| !scalar.is_float()) {
                    Some(scalar) => Value::Int(value).convert(Scalar::Int64, scalar),
                    None if self.types().is_pattern(ty) => Value::Int(value),
                    None => {
                        return fail!(
                            self,
                            BAD_TEMPLATE,
                            name.span,
                            "a template's value must be an integer, a `bool` or an enumerator"
                        );
                    }
                };
                (Argument::Value(value.as_int()), Symbol::Constant(value, ty))
            }
            (kind, _) => {
                let wanted = if matches!(kind, TemplateParameterKind::Template) { "a template" } else { "a value" };
                return fail!(
                    self,
                    BAD_TEMPLATE,
                    span,
                    "the argument for `{}` must be {wanted}",
                    self.text(parameter.name.name)
                );
            }
        };
        self.scopes.insert(context.site.scope, parameter.name.name, symbol, Span::NONE);
        self.note_template_parameter(context.site.scope, parameter.name);
        Ok(argument)
    }

    /// An argument where a type is wanted.
    pub fn argument_type(&mut self, argument: Argument, span: Span) -> Checked<Qualified> {
        match argument {
            Argument::Type(qualified) => Ok(qualified),
            Argument::Template(head) => self.apply_head(head, &[], span),
            Argument::Parameter(None) => Ok(Type::UNKNOWN.into()),
            _ => fail!(self, BAD_TEMPLATE, span, "this template takes a type where a value stands"),
        }
    }

    /// Checks with each parameter of `template` standing for itself, so that the types that name one are patterns.
    pub(super) fn with_own_parameters<V>(
        &mut self,
        template: TemplateId,
        check: impl FnOnce(&mut Self) -> Checked<V>,
    ) -> Checked<V> {
        let span = self.templates.all[template].name.span;
        let context =
            Context { is_making_pattern: true, origin: self.here.origin, ..self.template_context(template, span) };
        for (index, declared) in (0..).zip(self.templates.all[template].parameters) {
            let parameter = Parameter { template, index };
            let argument = match declared.kind {
                TemplateParameterKind::Type => {
                    Argument::Type(self.program.types.intern(TypeKind::Pattern(Pattern::Parameter(parameter))).into())
                }
                TemplateParameterKind::Value(_) => Argument::Parameter(Some(parameter)),
                TemplateParameterKind::Template => Argument::Template(Head::Parameter(parameter)),
            };
            self.bind_argument(context, declared, argument, span)?;
        }
        self.within(context, check)
    }
}

/// All the arguments of a template, and the context in which its parameters mean them.
#[derive(Clone, Copy)]
pub struct Bound {
    pub arguments: ArgumentsId,
    pub context: Context,
}
