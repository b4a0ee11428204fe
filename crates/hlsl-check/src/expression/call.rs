//! Calls: what the callee names, and the passing of arguments.

use glasswing_base::Span;
use glasswing_hlsl_syntax::{self as syntax, ExpressionKind as Syntax, Identifier, Path, Segment, TemplateArgument};

use super::overloads::Candidates;
use crate::checker::{Checked, Checker, Failed};
use crate::names::{Overloads, Qualifier, ScopeId, ScopeKind, Scopes, Symbol, Wanted};
use crate::{Argument, Class, ExpressionId, ExpressionKind, Expressions, FunctionId, Modifiers, Type, TypeKind};

impl<'a> Checker<'a> {
    pub(super) fn call(
        &mut self,
        callee: syntax::ExpressionId,
        arguments: &'a [syntax::ExpressionId],
        span: Span,
    ) -> Checked<ExpressionId> {
        let syntax = &self.tree.expressions[callee];
        match &syntax.kind {
            Syntax::Name(name) => {
                self.call_name(Qualifier::None, Identifier { name: *name, span: syntax.span }, None, arguments)
            }
            Syntax::Path(path) if path.only_decltype().is_some() => {
                self.named_type(path).and_then(|ty| self.construct(ty.ty, arguments, span))
            }
            Syntax::Path(path) => {
                let qualifier = self.qualifier(path)?;
                self.call_name(qualifier, path.last(), path.last_arguments(), arguments)
            }
            Syntax::Member { object, name } => {
                let (object, arguments) = (self.expression(*object), self.expressions(arguments));
                self.call_method(object?, Identifier { name: *name, span: syntax.span }, None, arguments)
            }
            Syntax::MemberPath { object, path } => {
                let (object, arguments) = (self.expression(*object), self.expressions(arguments));
                self.call_method(object?, path.last(), Some(path), arguments)
            }
            _ => self.expression(callee).and_then(|object| self.call_object(object, arguments, span)),
        }
    }

    /// `name(arguments)`. `written` holds the arguments of a template.
    fn call_name(
        &mut self,
        qualifier: Qualifier,
        name: Identifier,
        written: Option<&'a [TemplateArgument<'a>]>,
        arguments: &'a [syntax::ExpressionId],
    ) -> Checked<ExpressionId> {
        let is_plain = matches!(qualifier, Qualifier::None);
        let mut found = if is_plain {
            self.find(name.name, Wanted::Anything)
        } else {
            Some(self.find_qualified(qualifier, name, Wanted::Anything)?)
        };
        // A variable that cannot be called does not hide a function.
        if is_plain && found.is_some_and(|found| self.is_plain_value(found.symbol)) {
            found = self.find(name.name, Wanted::Callee).or(found);
        }
        found.inspect(|&found| self.note_found(name, found));
        let (mut overloads, mut intrinsic) = (Overloads::new(), None);
        match found.map(|found| (found.symbol, found.scope)) {
            Some((Symbol::Functions(_), scope)) if is_plain => overloads = self.visible_overloads(scope, name.name),
            Some((Symbol::Functions(_), scope)) => self.add_overloads(scope, name.name, u32::MAX, &mut overloads),
            Some((Symbol::Intrinsic(row), _)) => intrinsic = Some(row),
            Some((symbol, _)) => {
                let symbol = self.with_arguments(symbol, Segment { identifier: name, arguments: written })?;
                if symbol.is_type_like() {
                    return self
                        .symbol_type(symbol, name.span)
                        .and_then(|ty| self.construct(ty.ty, arguments, name.span));
                }
                return self.use_symbol(symbol, name).and_then(|object| self.call_object(object, arguments, name.span));
            }
            None => {}
        }
        // The shader's own overloads of an intrinsic stand beside the built-in ones.
        if intrinsic.is_none() && (is_plain || matches!(qualifier, Qualifier::Scope(Scopes::GLOBAL))) {
            intrinsic = crate::intrinsics::function_name(self.text(name.name));
        }
        let arguments = self.expressions(arguments).inspect_err(|_| self.note_only_overload(name, &overloads))?;
        let is_method = found.is_some_and(|found| matches!(self.scopes[found.scope].kind, ScopeKind::Struct(_)));
        if is_plain && !is_method {
            self.add_associated(name, &arguments, &mut overloads);
        }
        if overloads.is_empty() && intrinsic.is_none() {
            return Err(self.undeclared(qualifier, name));
        }
        let explicit = self.explicit_arguments(written)?;
        let object =
            self.here.owner.filter(|_| is_method).map(|owner| self.add(ExpressionKind::This, owner, name.span));
        let intrinsic = intrinsic.filter(|_| !is_method || !self.any_takes(&overloads, &arguments));
        self.call_best(
            Candidates { name, overloads: &overloads, intrinsic, explicit: explicit.as_deref(), object },
            arguments,
        )
    }

    fn is_plain_value(&self, symbol: Symbol) -> bool {
        let ty = match symbol {
            Symbol::Variable(id) => self.program.variables[id].declared.ty,
            Symbol::Field(owner, field) => self.types().structs[owner].fields[field as usize].declared.ty,
            _ => return matches!(symbol, Symbol::Constant(..)),
        };
        self.names.get("operator()").is_none() || self.types().struct_id(ty).is_none()
    }

    #[inline]
    fn explicit_arguments(&mut self, written: Option<&'a [TemplateArgument<'a>]>) -> Checked<Option<crate::Arguments>> {
        let Some(written) = written else { return Ok(None) };
        let arguments = self.template_arguments(written)?;
        let has_patterns = arguments.iter().any(|&argument| self.types().is_pattern_argument(argument));
        if has_patterns { Err(Failed) } else { Ok(Some(arguments)) }
    }

    /// Adds the functions called `name` in the namespaces of the arguments' types, wherever they are declared.
    fn add_associated(&self, name: Identifier, arguments: &[ExpressionId], overloads: &mut Overloads) {
        /// The arguments of templates can nest without end.
        const MAX_TYPES: usize = 64;
        if !self.scopes.is_declared_anywhere(name.name) {
            return;
        }
        let mut types: smallvec::SmallVec<[Type; 4]> =
            arguments.iter().map(|&argument| self.ty(argument)).filter(|ty| !ty.is_numeric()).collect();
        let (mut next, mut searched) = (0, smallvec::SmallVec::<[ScopeId; 4]>::new());
        while let Some(ty) = types.get(next).filter(|_| next < MAX_TYPES).map(|&ty| self.types().innermost(ty)) {
            next += 1;
            let own = self.types().struct_id(ty).into_iter().flat_map(|id| self.types().lineage(id));
            let lists = own
                .filter_map(|id| Some(self.types().structs[id].instance_of?.1))
                .chain(self.types().object(ty).map(|object| object.arguments));
            let inner = lists.flat_map(|list| self.types().arguments(list));
            types.extend(
                inner.filter_map(|argument| if let Argument::Type(inner) = argument { Some(inner.ty) } else { None }),
            );
            let Some(&scope) = self.scopes.of_types.get(&ty) else { continue };
            for scope in std::iter::once(scope).chain(self.scopes[scope].included.iter().copied()) {
                let namespace =
                    self.scopes.outward(scope).find(|&scope| self.scopes[scope].kind == ScopeKind::Namespace);
                if let Some(namespace) = namespace.filter(|namespace| !searched.contains(namespace)) {
                    searched.push(namespace);
                    self.add_overloads(namespace, name.name, u32::MAX, overloads);
                }
            }
        }
    }

    /// The methods called `name` of a structure, or of its nearest base that has any.
    fn methods(&mut self, ty: Type, name: Identifier) -> Checked<Overloads> {
        let mut overloads = Overloads::new();
        if let Some(id) = self.types().struct_id(ty) {
            self.instantiate_struct(id, name.span)?;
            self.add_overloads(self.scopes.of_types[&ty], name.name, u32::MAX, &mut overloads);
        }
        Ok(overloads)
    }

    /// `object.name(arguments)`. `path` may name a base, or hold the arguments of a template.
    fn call_method(
        &mut self,
        object: ExpressionId,
        name: Identifier,
        path: Option<&'a Path<'a>>,
        arguments: Checked<Expressions>,
    ) -> Checked<ExpressionId> {
        let object = self.contents(object);
        self.note_selection(self.ty(object), name.span);
        let (ty, explicit) = (self.ty(object), self.explicit_arguments(path.and_then(Path::last_arguments))?);
        if let TypeKind::Object(resource) = self.types().kind(ty) {
            return self.built_in_method((object, resource), name, explicit.as_deref(), arguments?);
        }
        let mut overloads = self.methods(ty, name)?;
        if let Some(path) = path.filter(|path| path.is_qualified()) {
            let scope = self.scopes.of_types.get(&ty).copied().unwrap_or(self.here.site.scope);
            let outer = self.trial(|this| this.qualifier(path));
            if let Qualifier::Scope(scope) =
                outer.or_else(|Failed| self.in_scope(scope, |this| this.qualifier(path)))?
            {
                overloads.clear();
                self.add_overloads(scope, name.name, u32::MAX, &mut overloads);
            }
        }
        let arguments = arguments.inspect_err(|_| self.note_only_overload(name, &overloads))?;
        if overloads.is_empty() {
            // It may be a member that has an `operator()`.
            let member = self.select(object, name)?;
            return self.call_operator(member, arguments, name.span);
        }
        self.call_best(
            Candidates {
                name,
                overloads: &overloads,
                intrinsic: None,
                explicit: explicit.as_deref(),
                object: Some(object),
            },
            arguments,
        )
    }

    fn call_object(
        &mut self,
        object: ExpressionId,
        arguments: &[syntax::ExpressionId],
        span: Span,
    ) -> Checked<ExpressionId> {
        let arguments = self.expressions(arguments)?;
        self.call_operator(object, arguments, span)
    }

    fn call_operator(&mut self, object: ExpressionId, mut arguments: Expressions, span: Span) -> Checked<ExpressionId> {
        arguments.insert(0, object);
        let call = self.overloaded("()", &arguments, span);
        call.unwrap_or_else(|| fail!(self, NO_OVERLOAD, span, "a `{}` cannot be called", self.spell(self.ty(object))))
    }

    /// Calls the shader's own operator. `None` if it has none of this sign for such operands.
    pub(super) fn overloaded(
        &mut self,
        sign: &str,
        operands: &[ExpressionId],
        span: Span,
    ) -> Option<Checked<ExpressionId>> {
        let name = Identifier { name: self.names.get(&format!("operator{sign}"))?, span };
        let object = self.contents(operands[0]);
        let methods = self.methods(self.ty(object), name).ok()?;
        let mut functions = self.visible_operators(name);
        self.add_associated(name, operands, &mut functions);
        if !methods.is_empty() && (functions.is_empty() || self.any_takes(&methods, &operands[1..])) {
            let candidates =
                Candidates { name, overloads: &methods, intrinsic: None, explicit: None, object: Some(object) };
            return Some(self.call_best(candidates, Expressions::from_slice(&operands[1..])));
        }
        let candidates = Candidates { name, overloads: &functions, intrinsic: None, explicit: None, object: None };
        (!functions.is_empty()).then(|| self.call_best(candidates, Expressions::from_slice(operands)))
    }

    /// The operators that are functions. Those that a structure has as methods do not hide them.
    fn visible_operators(&self, name: Identifier) -> Overloads {
        let mut overloads = Overloads::new();
        for scope in
            self.scopes.outward(self.here.site.scope).filter(|&scope| self.scopes[scope].kind == ScopeKind::Namespace)
        {
            self.add_overloads(scope, name.name, u32::MAX, &mut overloads);
        }
        overloads
    }

    /// Calls with arguments that fit.
    pub fn call_function(
        &mut self,
        function: FunctionId,
        object: Option<ExpressionId>,
        mut arguments: Expressions,
        span: Span,
    ) -> Checked<ExpressionId> {
        let (result, owner) = (self.program.functions[function].declared.ty, self.program.functions[function].owner);
        let object = match (owner.and_then(|owner| self.types().struct_id(owner)), object) {
            (None, _) => None,
            (Some(owner), Some(object)) if self.derives_from(self.ty(object), owner) => Some(self.base(object, owner)),
            (Some(_), _) => return fail!(self, MISPLACED, span, "this method needs an object"),
        };
        if let Some(object) = object.filter(|&object| {
            self.program.functions[function].writes_object && self.program.write_problem(object).is_none()
        }) {
            self.note_write(object);
        }
        for index in 0..self.program.functions[function].parameters.len() {
            match arguments.get(index) {
                Some(&argument) => arguments[index] = self.pass(argument, function, index)?,
                None => arguments.push(self.default_argument(function, index, span)?),
            }
        }
        if result == Type::ERROR {
            return Err(Failed);
        }
        if result != Type::VOID && !self.here.is_unevaluated {
            self.require_value_type(result, span)?;
        }
        self.request_body(function, span);
        let arguments = self.program.add_list(&arguments);
        Ok(self.add(ExpressionKind::Call { function, object, arguments }, result, span))
    }

    fn pass(&mut self, argument: ExpressionId, function: FunctionId, index: usize) -> Checked<ExpressionId> {
        let parameter = &self.program.variables[self.program.functions[function].parameters[index]].declared;
        let (ty, modifiers, span) = (parameter.ty, parameter.modifiers, self.span(argument));
        if !parameter.attributes.is_empty() {
            let (is_literal, is_reference) =
                (parameter.attribute("vk::ext_literal").is_some(), parameter.attribute("vk::ext_reference").is_some());
            if is_literal {
                let value = self.coerce(argument, ty)?;
                return match self.scalar_value(value) {
                    Some(constant) => Ok(self.add(ExpressionKind::Constant(constant), ty, span)),
                    None if ty.shape().count() > 1 => Ok(value),
                    None => fail!(
                        self,
                        NOT_CONSTANT,
                        span,
                        "the argument for a `vk::ext_literal` parameter must be a constant"
                    ),
                };
            }
            if is_reference
                && matches!(self.program.write_problem(argument), Some("not a variable"))
                    | matches!(self.program[argument].kind, ExpressionKind::Constant(_))
            {
                return fail!(
                    self,
                    NOT_WRITABLE,
                    span,
                    "the argument for a `vk::ext_reference` parameter must be a variable"
                );
            }
            if is_reference {
                self.note_write(argument);
            }
        }
        // An object is a handle, so writing through it needs no place for the handle itself.
        let class = self.types().class(self.types().innermost(ty));
        let is_handle = class.is_some_and(|class| class.is_resource() || matches!(class, Class::Stream(_)));
        if !modifiers.contains(Modifiers::OUT) || (is_handle && self.program.write_problem(argument).is_some()) {
            return self.coerce(argument, ty);
        }
        let place = self.without_cast(argument);
        self.require_writable(place)?;
        Ok(self
            .types()
            .struct_id(ty)
            .filter(|&base| self.derives_from(self.ty(place), base))
            .map_or(place, |base| self.base(place, base)))
    }

    /// A cast of a number is still a place for an `out` parameter.
    fn without_cast(&self, argument: ExpressionId) -> ExpressionId {
        match self.program[argument].kind {
            ExpressionKind::Cast(inner)
                if self.ty(inner).is_numeric() && self.ty(inner).shape() == self.ty(argument).shape() =>
            {
                inner
            }
            _ => argument,
        }
    }
}
