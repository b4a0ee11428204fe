//! Calls of the user's functions and of built-in ones.

use glasswing_base::Span;
use glasswing_builtins::{BuiltinFunction, Overload, Parameter, Site};
use glasswing_tree::{
    Contents, Family, Flags, FunctionId, LayoutFlags, NodeId, NodeKind, Op, Precision, Qualifiers, Type, Variable,
};
use smallvec::SmallVec;

use super::overload::{Candidates, Choice, Fit, Fits, choose, fit};
use crate::check::Checker;
use crate::check::overloads::Functions;
use crate::check::scope::Symbol;
use crate::syntax::{Arguments, Identifier};

/// The most overloads that an error lists.
const MOST_CANDIDATES: usize = 6;

/// What a call needs to know of a parameter.
#[derive(Clone, Copy)]
struct Formal {
    /// `None` for a parameter of a built-in function that takes many types.
    ty: Option<Type>,
    qualifiers: Qualifiers,
}

type Formals = SmallVec<[Formal; 8]>;

impl Checker<'_> {
    /// `end` is the closing parenthesis.
    pub fn call(&mut self, callee: Identifier, arguments: &mut [NodeId], end: Span) -> NodeId {
        // GLSL 1.10 keeps functions and variables apart.
        let is_shared_namespace = self.unit.dialect.version != 110;
        let has_own = match self.scopes.find(callee.name).map(|entry| (entry.symbol, entry.span)) {
            Some((Symbol::Faulty, _)) => return self.unit.add_error(end),
            Some((Symbol::Function, _)) => true,
            _ if !is_shared_namespace => !self.functions.all(callee.name).is_empty(),
            Some((_, declared)) => {
                error!(self, WRONG_KIND_OF_NAME, callee.span, "`{}` is not a function", self.text(callee.name))
                    .label(declared, "it is declared here");
                return self.unit.add_error(end);
            }
            None => false,
        };
        let types: SmallVec<[Type; 8]> = arguments.iter().map(|&argument| self.unit[argument].ty).collect();
        let likely = if has_own { self.functions.likely(&self.unit.types, callee.name, &types) } else { &[] };
        // Without a likely one, an error lists them all, unless one is variadic.
        let own =
            Functions::from_slice(if has_own && likely.is_empty() { self.functions.all(callee.name) } else { likely });
        if let Some(&exact) = own.iter().find(|&&function| self.takes_exactly(function, &types)) {
            return self.call_own(callee, exact, arguments, end);
        }
        let built_in = self.built_in_function(callee.name);
        if let Some(exact) = built_in.and_then(|function| self.exact_overload(function, &types)) {
            return self.call_built_in(callee, &exact, arguments, end);
        }
        if own.is_empty() && built_in.is_none() {
            // A macro whose call lacks its `)` has had its error.
            if !self.diagnostics.as_slice().iter().rev().take(4).any(|earlier| earlier.span == callee.span) {
                self.undeclared(callee, "function");
            }
        } else if !types.contains(&Type::ERROR) {
            return self.call_with_conversions(callee, (&own, built_in), &types, arguments, end);
        }
        self.unit.add_error(end)
    }

    fn takes_exactly(&self, function: FunctionId, types: &[Type]) -> bool {
        let parameters = &self.unit.functions[function].parameters;
        parameters.len() == types.len()
            && parameters.iter().zip(types).all(|(&parameter, &ty)| {
                let wanted = self.unit.variables[parameter].ty;
                self.unit.types.same(wanted, ty) || wanted.is_error()
            })
    }

    pub(in crate::check) fn exact_overload(&self, function: BuiltinFunction, types: &[Type]) -> Option<Overload> {
        self.catalog.overloads(function).iter().copied().find(|overload| {
            let parameters = self.catalog.parameters(overload);
            parameters.len() == types.len()
                && parameters.iter().zip(types).all(|(parameter, &ty)| parameter.ty == ty && parameter.is_plain())
        })
    }

    fn own_fits(&self, function: FunctionId, types: &[Type]) -> Option<Fits> {
        let function = &self.unit.functions[function];
        let count = function.parameters.len();
        (types.len() == count || (function.is_variadic && types.len() > count)).then_some(())?;
        let parameters = function.parameters.iter().map(|&parameter| &self.unit.variables[parameter]);
        parameters
            .zip(types)
            .map(|(parameter, &ty)| fit(self.unit, ty, parameter.ty, parameter.qualifiers.storage))
            .collect()
    }

    fn built_in_fits(&self, overload: &Overload, types: &[Type]) -> Option<Fits> {
        let parameters = self.catalog.parameters(overload);
        (types.len() == parameters.len() || (overload.is_variadic && types.len() > parameters.len())).then_some(())?;
        // Most overloads fail on a shape, which is quicker to see than a conversion.
        let is_hopeless = |(parameter, &ty): (&Parameter, &Type)| {
            ty.is_fixed() && ty != parameter.ty && !ty.same_shape(parameter.ty) && parameter.is_plain()
        };
        if parameters.iter().zip(types).any(is_hopeless) {
            return None;
        }
        let one = |(parameter, &ty): (&Parameter, _)| match parameter.is_plain() {
            true => fit(self.unit, ty, parameter.ty, parameter.storage),
            false => parameter.accepts(&self.unit.types, ty).then_some(Fit::Exact),
        };
        parameters.iter().zip(types).map(one).collect()
    }

    /// The user's overloads come before the built-in ones.
    fn call_with_conversions(
        &mut self,
        callee: Identifier,
        (own, built_in): (&[FunctionId], Option<BuiltinFunction>),
        types: &[Type],
        arguments: &mut [NodeId],
        end: Span,
    ) -> NodeId {
        let overloads = built_in.map_or(&[][..], |function| self.catalog.overloads(function));
        let dialect = &self.unit.dialect;
        let ambiguous = match choose(dialect, Candidates::Own, own.len(), |index| self.own_fits(own[index], types)) {
            Choice::One(index) => return self.call_own(callee, own[index], arguments, end),
            Choice::Ambiguous(indices) => indices,
            Choice::None => {
                match choose(dialect, Candidates::BuiltIn, overloads.len(), |index| {
                    self.built_in_fits(&overloads[index], types)
                }) {
                    Choice::One(index) => return self.call_built_in(callee, &{ overloads[index] }, arguments, end),
                    Choice::Ambiguous(indices) => indices.into_iter().map(|index| own.len() + index).collect(),
                    Choice::None => Vec::new(),
                }
            }
        };
        let spell_own = |&function: &FunctionId| {
            let parameters = self.unit.functions[function].parameters.iter();
            parameters.map(|&parameter| self.unit.spell(self.unit.variables[parameter].ty)).collect()
        };
        let spell_built_in =
            |overload| self.catalog.parameters(overload).iter().map(|parameter| parameter.spell()).collect();
        let candidates = own.iter().map(spell_own).chain(overloads.iter().map(spell_built_in)).collect();
        self.report_call(callee, types, candidates, &ambiguous);
        self.unit.add_error(end)
    }

    /// Lists the `ambiguous` candidates, or if there are none, those nearest to the arguments.
    #[cold]
    fn report_call(
        &mut self,
        callee: Identifier,
        types: &[Type],
        mut candidates: Vec<Vec<String>>,
        ambiguous: &[usize],
    ) {
        let name = &self.unit.names[callee.name];
        let given: Vec<_> = types.iter().map(|&ty| self.unit.spell(ty)).collect();
        let error = if ambiguous.is_empty() {
            candidates.sort_by_key(|candidate| {
                let equal = candidate.iter().zip(&given).filter(|(a, b)| a == b).count();
                (candidate.first() != given.first(), candidate.len().abs_diff(given.len()), usize::MAX - equal)
            });
            error!(self, NO_OVERLOAD, callee.span, "no overload of `{name}` takes `({})`", given.join(", "))
        } else {
            candidates = ambiguous.iter().map(|&index| candidates[index].clone()).collect();
            error!(
                self,
                AMBIGUOUS_CALL,
                callee.span,
                "several overloads of `{name}` fit `({})` equally well",
                given.join(", ")
            )
        };
        let mut note = "the candidates are:".to_owned();
        for candidate in candidates.iter().take(MOST_CANDIDATES) {
            note += &format!("\n  {name}({})", candidate.join(", "));
        }
        if candidates.len() > MOST_CANDIDATES {
            note += &format!("\n  and {} more", candidates.len() - MOST_CANDIDATES);
        }
        error.note(note);
    }

    fn call_own(&mut self, callee: Identifier, id: FunctionId, arguments: &mut [NodeId], span: Span) -> NodeId {
        self.note_use(callee.name, callee.span, self.unit.functions[id].span);
        let function = &self.unit.functions[id];
        let (result, mut qualifiers, is_instruction) =
            (function.result, function.result_qualifiers, function.instruction.is_some());
        let formal = |&parameter| {
            let Variable { ty, qualifiers, .. } = self.unit.variables[parameter];
            Formal { ty: Some(ty), qualifiers }
        };
        let formals: Formals = function.parameters.iter().map(formal).collect();
        for (&argument, formal) in arguments.iter().zip(&formals) {
            if !self.unit[argument].ty.is_numeric() {
                self.check_memory_qualifiers(argument, formal.qualifiers.flags, span);
                if !is_instruction {
                    self.check_image_format(argument, formal.qualifiers, span);
                    self.refuse_sampler_constructor(argument, span);
                }
            }
        }
        let copies = self.pass_arguments(&formals, arguments, span);
        if is_instruction {
            self.mark_instruction_operands(&formals, arguments, span);
            // As with a built-in function, the precision of the result comes from the arguments.
            if self.obeys_precision {
                let precisions = arguments.iter().map(|&argument| self.unit[argument].qualifiers.precision);
                let highest = precisions
                    .chain(formals.iter().map(|formal| formal.qualifiers.precision))
                    .max()
                    .unwrap_or_default();
                arguments.iter().for_each(|&argument| self.unit.propagate_precision(argument, highest));
                if qualifiers.precision == Precision::None && result != Type::BOOL {
                    qualifiers.precision = highest;
                }
            }
        } else {
            self.note_call(id, span);
        }
        let arguments = self.unit.add_list(arguments);
        let call = self.unit.add(NodeKind::Call { function: id, arguments }, result, qualifiers, span);
        self.copy_out(call, &copies, span)
    }

    fn mark_instruction_operands(&mut self, formals: &[Formal], arguments: &[NodeId], span: Span) {
        for (&argument, formal) in arguments.iter().zip(formals) {
            if formal.qualifiers.flags.contains(Flags::SPIRV_LITERAL) && self.unit.constant(argument).is_none() {
                error!(self, NOT_CONSTANT, span, "the argument for a `spirv_literal` must be a constant");
            }
            self.unit[argument].qualifiers.flags |=
                formal.qualifiers.flags & (Flags::SPIRV_BY_REFERENCE | Flags::SPIRV_LITERAL);
        }
    }

    fn call_built_in(
        &mut self,
        callee: Identifier,
        overload: &Overload,
        arguments: &mut [NodeId],
        span: Span,
    ) -> NodeId {
        let mut passes_as_written = !overload.is_variadic;
        for (at, &argument) in arguments.iter().enumerate() {
            let Some(&parameter) = self.catalog.parameters(overload).get(at) else { break };
            let ty = self.unit[argument].ty;
            self.require_arithmetic(ty, span);
            if !ty.is_numeric() && self.unit.types.referent(ty).is_none() {
                self.check_memory_qualifiers(argument, parameter.flags, span);
            }
            passes_as_written &= ty == parameter.ty && ty.is_numeric() && !parameter.storage.is_written_parameter();
        }
        self.check_placement(overload.op, callee.name, callee.span);
        if passes_as_written {
            self.add_built_in_call(callee, overload, arguments, span)
        } else {
            self.call_built_in_with_copies(callee, overload, arguments, span)
        }
    }

    fn add_built_in_call(
        &mut self,
        callee: Identifier,
        overload: &Overload,
        arguments: &mut [NodeId],
        span: Span,
    ) -> NodeId {
        let (limits, obeys_precision) = (self.options.limits, self.obeys_precision);
        let mut site = Site { unit: self.unit, limits, diagnostics: self.diagnostics, obeys_precision };
        self.catalog.call(&mut site, callee.name, overload, arguments, span)
    }

    /// For arguments that are converted, written, or not numbers.
    #[inline(never)]
    fn call_built_in_with_copies(
        &mut self,
        callee: Identifier,
        overload: &Overload,
        arguments: &mut [NodeId],
        span: Span,
    ) -> NodeId {
        // These two write a long vector in place.
        let is_direct = matches!(overload.op, Op::Frexp | Op::SaturatedConvertEXT);
        let formal = |(parameter, &argument): (&Parameter, &NodeId)| Formal {
            ty: parameter.is_plain().then_some(parameter.ty).or(is_direct.then(|| self.unit[argument].ty)),
            qualifiers: Qualifiers::new(parameter.storage).with(parameter.flags),
        };
        let formals: Formals = self.catalog.parameters(overload).iter().zip(&*arguments).map(formal).collect();
        let written = Arguments::from_slice(arguments);
        let copies = self.pass_arguments(&formals, arguments, span);
        let call = self.add_built_in_call(callee, overload, arguments, span);
        if !copies.is_empty() {
            // The call's precision does not reach the temporaries.
            for (&argument, _) in arguments.iter().zip(&written).filter(|(now, before)| now != before) {
                if let NodeKind::Symbol(_) = self.unit[argument].kind {
                    self.unit[argument].qualifiers.precision = Precision::None;
                }
            }
        }
        self.copy_out(call, &copies, span)
    }

    /// A function may not do more with an image than the caller may.
    fn check_memory_qualifiers(&mut self, argument: NodeId, allowed: Flags, span: Span) {
        const NAMES: [(Flags, &str); 4] = [
            (Flags::READ_ONLY, "readonly"),
            (Flags::WRITE_ONLY, "writeonly"),
            (Flags::VOLATILE, "volatile"),
            (Flags::ANY_COHERENT, "coherent"),
        ];
        let node = self.unit[argument];
        if !self.unit.types.contents(node.ty).intersects(Contents::OPAQUE | Contents::REFERENCE) {
            return;
        }
        if let Some((_, name)) = NAMES.iter().find(|(flag, _)| node.qualifiers.has(*flag) && !allowed.intersects(*flag))
        {
            let place = self.extent(argument);
            error!(self, BAD_ARGUMENT, span, "a `{name}` argument needs a `{name}` parameter")
                .label(place, format!("this is `{name}`"));
        }
    }

    /// A parameter has no format, so a function can only write to an image that has one.
    fn check_image_format(&mut self, argument: NodeId, parameter: Qualifiers, span: Span) {
        let qualifiers = self.unit[argument].qualifiers;
        let layout = self.unit.layout(qualifiers);
        if let Some(format) = layout.format
            && (qualifiers.has(Flags::MEMORY) || layout.has(LayoutFlags::DESCRIPTOR_HEAP))
            && !parameter.has(Flags::WRITE_ONLY)
        {
            error!(self, BAD_ARGUMENT, span, "this image would lose its format, `{}`, in the call", format.name())
                .note("only a `writeonly` parameter can take it");
        }
    }

    /// Converts what goes in. An `out` argument of another type is replaced by a temporary: gives the assignments
    /// that copy those back.
    fn pass_arguments(&mut self, formals: &[Formal], arguments: &mut [NodeId], span: Span) -> Arguments {
        let mut copies = Arguments::new();
        for (argument, formal) in arguments.iter_mut().zip(formals) {
            let ty = formal.ty.unwrap_or(self.unit[*argument].ty);
            if !formal.qualifiers.storage.is_written_parameter() {
                *argument = self.unit.coerce(*argument, ty).unwrap_or(*argument);
            } else if (self.is_opaque_state(ty) || self.check_writable(*argument, span))
                && (!self.unit.types.same(self.unit[*argument].ty, ty)
                    || (formal.ty.is_none() && self.is_long_vector(ty)))
            {
                let [passed, value] = self.temporary("tempArg", ty, formal.qualifiers.of_result(), span);
                copies.extend(self.unit.assign(Op::Assign, std::mem::replace(argument, passed), value, span));
            }
        }
        copies
    }

    pub(super) fn is_long_vector(&self, ty: Type) -> bool {
        matches!(self.unit.types.family(ty), Some(Family::LongVector | Family::CooperativeVector))
    }

    /// Ray queries and hit objects cannot be assigned, but functions change them.
    fn is_opaque_state(&self, ty: Type) -> bool {
        self.unit.types.contents(ty).intersects(Contents::RAY_QUERY | Contents::HIT_OBJECT)
    }

    /// A new variable, named `N` times.
    fn temporary<const N: usize>(&mut self, name: &str, ty: Type, qualifiers: Qualifiers, span: Span) -> [NodeId; N] {
        let name = self.unit.names.intern(name);
        let variable =
            self.unit.variables.push(Variable { is_used: true, ..Variable::new(name, ty, qualifiers, span) });
        [(); N].map(|()| self.unit.add_symbol(variable, span))
    }

    /// `(result = call, copies..., result)`
    fn copy_out(&mut self, call: NodeId, copies: &[NodeId], span: Span) -> NodeId {
        let glasswing_tree::Node { ty, qualifiers, .. } = self.unit[call];
        if copies.is_empty() || ty.is_error() {
            return call;
        }
        let mut steps = Arguments::from_slice(copies);
        if ty == Type::VOID {
            steps.insert(0, call);
        } else {
            let [target, value] = self.temporary("tempReturn", ty, qualifiers, span);
            steps.insert(0, self.unit.assign(Op::Assign, target, call, span).unwrap_or(call));
            steps.push(value);
        }
        let arguments = self.unit.add_list(&steps);
        self.unit.add(NodeKind::Operation { op: Op::Comma, arguments }, ty, qualifiers, span)
    }
}
