//! Functions and methods: their signatures, prototypes, defaults and bodies.

use glasswing_base::Span;
use glasswing_hlsl_syntax::{self as syntax, CONVERSION_NAME, Identifier};

use super::{Deferred, Subject};
use crate::checker::{Checked, Checker, Context, Failed};
use crate::names::{Overload, Qualifier, ScopeKind, Symbol};
use crate::record::Meaning;
use crate::{
    ArgumentsId, Class, Declared, ExpressionId, ExpressionKind, Function, FunctionId, Item, Modifiers, StructId,
    TemplateId, Type, VariableId, VariableKind,
};

/// How many functions may share a name. A call may have to try each.
const MAX_OVERLOADS: usize = 2048;

/// How many instances of functions may ask for one another in a row.
const MAX_GENERATIONS: u32 = 1024;

/// HLSL has no references, so none of these could be written.
const FORBIDDEN_OPERATORS: [&str; 13] = ["=", "++", "--", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^="];

pub type Definition<'a> = Deferred<&'a syntax::Function<'a>>;

/// The syntax behind a function.
pub struct FunctionSource<'a> {
    /// The declaration that its parameters were made from.
    signature: &'a syntax::Function<'a>,
    pub definition: Option<Definition<'a>>,
    /// For each parameter.
    defaults: Vec<Option<DefaultArgument>>,
    /// The structure that declares it, also for a static method.
    parent: Option<StructId>,
    pub instance_of: Option<(TemplateId, ArgumentsId)>,
    is_requested: bool,
}

#[derive(Clone, Copy)]
enum DefaultArgument {
    Waiting(Deferred<syntax::ExpressionId>),
    Checked(ExpressionId),
    Faulty,
}

/// A call of an instance, whose body is checked at the end of the text.
pub struct Request {
    function: FunctionId,
    origin: Span,
    generation: u32,
}

impl FunctionSource<'_> {
    /// How many arguments a call must give.
    pub fn least_arguments(&self) -> usize {
        self.defaults.iter().rposition(Option::is_none).map_or(0, |last| last + 1)
    }

    pub fn is_const(&self) -> bool {
        self.signature.is_const
    }
}

impl<'a> Checker<'a> {
    /// A prototype or a definition.
    pub(super) fn function(&mut self, function: &'a syntax::Function<'a>) -> Checked<()> {
        let name = function.name.last();
        if self.text(name.name).strip_prefix("operator").is_some_and(|sign| FORBIDDEN_OPERATORS.contains(&sign)) {
            error!(self, BAD_FUNCTION, name.span, "this operator cannot be overloaded")
                .note("HLSL overloads no assignment, `++` or `--`");
            return Err(Failed);
        }
        let context = self.declaration_context(&function.name)?;
        self.within(context, |this| this.function_here(function))
    }

    /// The context in which a declaration of this name is checked: that of its qualifier, if it has one.
    pub fn declaration_context(&mut self, name: &'a syntax::Path<'a>) -> Checked<Context> {
        Ok(match self.qualifier(name)? {
            Qualifier::Scope(scope) => self.context_within(scope),
            _ => self.here,
        })
    }

    fn function_here(&mut self, syntax: &'a syntax::Function<'a>) -> Checked<()> {
        let (function, name) = (self.signature(syntax), syntax.name.last());
        let id = match self.same_function(&function, syntax) {
            Some(id) => {
                self.note_overload(name, Overload::Function(id));
                self.redeclare(id, function, syntax)?
            }
            None if syntax.name.is_qualified() && self.enclosing_struct().is_some() => {
                return fail!(
                    self,
                    BAD_FUNCTION,
                    name.span,
                    "the structure declares no `{}` with these parameters",
                    self.text(name.name)
                );
            }
            None => {
                let id = self.add_function(function, syntax);
                self.add_overload(name, Overload::Function(id))?;
                id
            }
        };
        self.note_declaration(name, Meaning::Function(id));
        if syntax.body.is_none() {
            return Ok(());
        }
        self.pending.functions[id].definition = Some(Deferred { syntax, site: self.here.site });
        if self.program.functions[id].is_instance {
            return Ok(());
        }
        if self.pending.open_structs > 0 {
            self.pending.methods.push(id)
        } else {
            self.check_body(id, None)
        }
        Ok(())
    }

    /// The result and the parameters. A faulty one has the error type.
    pub fn signature(&mut self, function: &'a syntax::Function<'a>) -> Function {
        let (name, result) = (function.name.last(), self.type_name(&function.result).unwrap_or(Type::ERROR.into()));
        let mut declared = Declared::new(name.name, name.span, result.ty, function.result.modifiers | result.modifiers);
        declared.attributes = self.attributes(function.attributes);
        self.annotate(&mut declared, function.annotations);
        self.check_attributes(&declared, Subject::Function);
        self.note_patch_function(&declared);
        let parameters = function.parameters.iter().map(|parameter| self.parameter(parameter)).collect();
        let owner = self.enclosing_struct().filter(|_| !declared.has(Modifiers::STATIC)).map(|id| self.struct_type(id));
        let path = self.qualified(self.home(), name.name, name.span);
        Function {
            declared,
            path,
            parameters,
            owner,
            body: None,
            is_instance: self.here.origin.is_some(),
            writes_object: true,
        }
    }

    fn parameter(&mut self, parameter: &'a syntax::Parameter<'a>) -> VariableId {
        let common = self.common(&parameter.ty, parameter.attributes);
        let mut declared = self.declared(&common, &parameter.declarator);
        let problem = match self.types().class(declared.ty) {
            _ if self.types().innermost(declared.ty) == Type::VOID => Some("nothing can have the type `void`"),
            Some(Class::ResourceHeap | Class::SamplerHeap) => Some("a descriptor heap cannot be a parameter"),
            _ => None,
        };
        if let Some(problem) = problem {
            error!(self, BAD_TYPE, declared.span, "{problem}");
            declared.ty = Type::ERROR;
        }
        self.check_attributes(&declared, Subject::Parameter);
        let id = self.add_variable(declared, VariableKind::Parameter);
        self.note_declaration(parameter.declarator.name.last(), Meaning::Parameter(id));
        id
    }

    /// A function that no name leads to yet.
    pub fn add_function(&mut self, function: Function, syntax: &'a syntax::Function<'a>) -> FunctionId {
        self.charge(8 + 4 * syntax.parameters.len());
        let source = FunctionSource {
            signature: syntax,
            definition: None,
            defaults: vec![None; syntax.parameters.len()],
            parent: self.enclosing_struct(),
            instance_of: None,
            is_requested: false,
        };
        self.pending.functions.push(source);
        let id = self.program.functions.push(function);
        self.note_defaults(id, syntax);
        id
    }

    fn note_defaults(&mut self, id: FunctionId, function: &'a syntax::Function<'a>) {
        let mut has_default = false;
        for (index, parameter) in function.parameters.iter().enumerate() {
            let site = self.site();
            let known = &mut self.pending.functions[id].defaults[index];
            *known = parameter
                .declarator
                .initializer
                .map(|syntax| DefaultArgument::Waiting(Deferred { syntax, site }))
                .or(*known);
            match (known.is_some(), parameter.declarator.name.span()) {
                (false, span) if has_default => {
                    _ = error!(self, BAD_FUNCTION, span, "a parameter after one with a default needs one too")
                }
                (false, _) => {}
                (true, span) => {
                    has_default = true;
                    // That of a method may name a later member.
                    if self.here.origin.is_none() && self.pending.open_structs == 0 {
                        let _ = self.default_argument(id, index, span);
                    }
                }
            }
        }
    }

    /// The default of a parameter. All calls share the expression, and each evaluates it.
    pub fn default_argument(&mut self, id: FunctionId, index: usize, span: Span) -> Checked<ExpressionId> {
        let Deferred { syntax, site } = match self.pending.functions[id].defaults[index] {
            Some(DefaultArgument::Waiting(waiting)) => waiting,
            Some(DefaultArgument::Checked(value)) => return Ok(value),
            _ => return Err(Failed),
        };
        self.pending.functions[id].defaults[index] = Some(DefaultArgument::Faulty);
        let function = &self.program.functions[id];
        let (ty, origin) =
            (self.program.variables[function.parameters[index]].declared.ty, function.is_instance.then_some(span));
        let value = self.within(Context::at(site, origin), |this| this.initial_value(ty, syntax))?;
        if !self.rules.has_references && self.reads_state(value) {
            return fail!(self, NOT_CONSTANT, self.span(value), "a parameter's default must be a constant");
        }
        self.pending.functions[id].defaults[index] = Some(DefaultArgument::Checked(value));
        Ok(value)
    }

    /// Whether an expression calls a function, or reads a variable that is no constant.
    fn reads_state(&self, expression: ExpressionId) -> bool {
        let mut pending = vec![expression];
        while let Some(next) = pending.pop() {
            match self.program[next].kind {
                ExpressionKind::Call { .. } => return true,
                ExpressionKind::Variable(id) if !self.program.variables[id].declared.has(Modifiers::CONST) => {
                    return true;
                }
                kind => self.program.for_each_operand(kind, |operand| pending.push(operand)),
            }
        }
        false
    }

    pub fn add_overload(&mut self, name: Identifier, overload: Overload) -> Checked<()> {
        let home = self.home();
        let set = match self.scopes.entry(home, name.name, false).map(|entry| entry.value) {
            Some(Symbol::Functions(set)) => set,
            earlier => {
                let set = self.scopes.overload_sets.push(Vec::new());
                // glslang keeps functions and variables apart.
                if earlier.is_some() && !self.rules.refuses_ill_formed {
                    self.scopes.insert(home, name.name, Symbol::Functions(set), name.span);
                }
                self.bind(name.name, Symbol::Functions(set), name.span);
                set
            }
        };
        let order = self.scopes.next_order(home);
        self.scopes.overload_sets[set].push(crate::names::Entry { value: overload, span: name.span, order });
        if self.scopes.overload_sets[set].len() > MAX_OVERLOADS {
            return Err(
                self.give_up(name.span, format!("this function has more than the limit of {MAX_OVERLOADS} overloads"))
            );
        }
        Ok(())
    }

    /// The functions and templates of this name that the scope of a declaration here has itself.
    pub fn own_overloads(&self, name: Identifier) -> impl Iterator<Item = Overload> {
        let set = self.scopes.entry(self.home(), name.name, false).and_then(|entry| match entry.value {
            Symbol::Functions(set) => Some(&self.scopes.overload_sets[set]),
            _ => None,
        });
        set.into_iter().flatten().map(|entry| entry.value)
    }

    pub fn has_same_parameters(&self, first: &Function, second: &Function) -> bool {
        let key = |&id: &VariableId| self.program.variables[id].declared.ty;
        first.parameters.iter().map(key).eq(second.parameters.iter().map(key))
    }

    fn same_function(&self, function: &Function, syntax: &syntax::Function) -> Option<FunctionId> {
        let is_conversion = self.text(function.declared.name) == CONVERSION_NAME;
        let is_out = |&id: &VariableId| self.program.variables[id].declared.has(Modifiers::OUT);
        self.own_overloads(syntax.name.last()).find_map(|overload| {
            let Overload::Function(id) = overload else { return None };
            let known = &self.program.functions[id];
            // To DXC an `out` parameter is a reference, and so another type.
            let has_same_directions = !self.rules.ranks_conversions
                || known.parameters.iter().map(is_out).eq(function.parameters.iter().map(is_out));
            let is_same = self.has_same_parameters(known, function)
                && has_same_directions
                && known.path == function.path
                && self.pending.functions[id].is_const() == syntax.is_const
                && (!is_conversion || known.declared.ty == function.declared.ty);
            is_same.then_some(id)
        })
    }

    fn redeclare(
        &mut self,
        id: FunctionId,
        function: Function,
        syntax: &'a syntax::Function<'a>,
    ) -> Checked<FunctionId> {
        let (earlier, span) = (&self.program.functions[id], function.declared.span);
        let has_body = self.pending.functions[id].definition.is_some() && !earlier.is_instance;
        let problem = match [earlier.declared.ty, function.declared.ty] {
            _ if has_body && syntax.body.is_some() => "already has a body",
            [a, b] if a != b && a != Type::ERROR && b != Type::ERROR => "was declared with another result",
            _ => "",
        };
        if !problem.is_empty() {
            let earlier = earlier.declared.span;
            error!(self, REDEFINED, span, "this function {problem}").label(earlier, "the earlier one");
            return Err(Failed);
        }
        if syntax.body.is_some() {
            self.adopt_signature(id, function, syntax);
        }
        self.note_defaults(id, syntax);
        Ok(id)
    }

    /// A definition gives a function its parameters and its place, and keeps what the prototype said.
    fn adopt_signature(&mut self, id: FunctionId, mut new: Function, syntax: &'a syntax::Function<'a>) {
        let known = &mut self.program.functions[id];
        new.declared.modifiers |= known.declared.modifiers;
        new.declared.semantic = new.declared.semantic.or(known.declared.semantic);
        known.declared.attributes.retain(|attribute| new.declared.attribute(&attribute.name).is_none());
        new.declared.attributes.append(&mut known.declared.attributes);
        (known.declared, known.parameters) = (new.declared, new.parameters);
        self.pending.functions[id].signature = syntax;
    }

    /// `origin` is the call that asked for an instance.
    pub fn check_body(&mut self, id: FunctionId, origin: Option<Span>) {
        let Some(Deferred { syntax, site }) = self.pending.functions[id].definition else { return };
        let Some(body) = &syntax.body else { return };
        let context =
            Context { function: Some(id), owner: self.program.functions[id].owner, ..Context::at(site, origin) };
        let (errors, buffer) = (self.error_count(), self.pending.buffer.take());
        let body = self.within(context, |this| {
            if !std::ptr::eq(this.pending.functions[id].signature, syntax) {
                let function = this.signature(syntax);
                this.adopt_signature(id, function, syntax);
            }
            this.program.functions[id].writes_object = false;
            let scope = this.scopes.add(ScopeKind::Block, Some(site.scope));
            this.here.site.scope = scope;
            this.note_extent(scope, syntax.name.span(), body.close);
            this.bind_parameters(id);
            let block = this.block(body);
            let ty = this.program.functions[id].declared.ty;
            if !this.here.flow.has_return && !matches!(ty, Type::VOID | Type::ERROR) && this.error_count() == errors {
                this.report_missing_return(ty, block.open);
            }
            block
        });
        self.pending.buffer = buffer;
        self.program.functions[id].body = Some(body);
        self.program.items.push(Item::Function(id));
    }

    /// DXC only warns, and then leaves the result undefined.
    fn report_missing_return(&mut self, ty: Type, span: Span) {
        let message = format!("this function must return a `{}`, but has no `return`", self.spell(ty));
        if self.rules.refuses_ill_formed {
            warning!(self, DOUBTFUL, span, "{message}")
        } else {
            _ = error!(self, BAD_RETURN, span, "{message}")
        }
    }

    fn bind_parameters(&mut self, id: FunctionId) {
        let Declared { ty, span, .. } = self.program.functions[id].declared;
        if ty != Type::VOID && self.require_value_type(ty, span).is_err() {
            self.program.functions[id].declared.ty = Type::ERROR;
        }
        for index in 0..self.program.functions[id].parameters.len() {
            let parameter = self.program.functions[id].parameters[index];
            let Declared { name, span, ty, .. } = self.program.variables[parameter].declared;
            if self.require_value_type(ty, span).is_err() {
                self.program.variables[parameter].declared.ty = Type::ERROR;
            }
            self.bind(name, Symbol::Variable(parameter), span);
        }
    }

    /// Notes a call. The body of an instance is checked only if there is one.
    #[inline]
    pub fn request_body(&mut self, function: FunctionId, span: Span) {
        let is_needed = self.program.functions[function].is_instance && !self.here.is_unevaluated;
        if is_needed && !std::mem::replace(&mut self.pending.functions[function].is_requested, true) {
            let request =
                Request { function, origin: self.here.origin.unwrap_or(span), generation: self.pending.generation + 1 };
            self.pending.requests.push_back(request);
        }
    }

    /// Checks the bodies of instances, now that every definition and specialization is known.
    pub fn finish_instances(&mut self) {
        while let Some(Request { function, origin, generation }) = self.pending.requests.pop_front() {
            if generation > MAX_GENERATIONS {
                self.give_up(
                    origin,
                    format!("the templates that this needs pass the limit of {MAX_GENERATIONS} calls in a row"),
                );
            }
            if self.has_given_up {
                return;
            }
            self.pending.generation = generation;
            let (parent, name) =
                (self.pending.functions[function].parent, self.program.functions[function].declared.name);
            if let Some(parent) = parent.filter(|_| self.pending.functions[function].definition.is_none()) {
                let _ = self.apply_outside_definitions(parent, name, origin);
            }
            if let (None, Some((template, arguments))) =
                (self.pending.functions[function].definition, self.pending.functions[function].instance_of)
            {
                self.pending.functions[function].definition =
                    self.template_definition(template, arguments, origin).ok();
            }
            self.check_body(function, Some(origin));
        }
    }
}
