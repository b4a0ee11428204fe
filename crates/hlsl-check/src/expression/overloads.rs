//! Choosing among the functions, the templates and the intrinsic of one name.

use glasswing_hlsl_syntax::Identifier;
use smallvec::SmallVec;

use super::Cost;
use crate::checker::{Checked, Checker, Failed};
use crate::names::Overload;
use crate::{Argument, Class, ExpressionId, Expressions, FunctionId, Modifiers, TemplateId};

/// More would drown the message.
const MAX_LABELS: usize = 4;

/// All that one call may mean.
#[derive(Clone, Copy)]
pub struct Candidates<'c> {
    pub name: Identifier,
    pub overloads: &'c [Overload],
    pub intrinsic: Option<&'static str>,
    /// What stands between `<` and `>`.
    pub explicit: Option<&'c [Argument]>,
    /// It counts only if a method is chosen.
    pub object: Option<ExpressionId>,
}

/// A function that takes the arguments.
#[derive(Clone, Copy)]
struct Viable {
    function: FunctionId,
    template: Option<TemplateId>,
    cost: Cost,
}

impl Checker<'_> {
    pub(super) fn call_best(&mut self, candidates: Candidates<'_>, arguments: Expressions) -> Checked<ExpressionId> {
        let (span, mut viable) = (candidates.name.span, SmallVec::<[Viable; 2]>::new());
        self.unreported = None;
        for &overload in candidates.overloads {
            viable.extend(self.try_overload(overload, candidates.explicit, &arguments, span));
        }
        let best = viable
            .iter()
            .copied()
            .reduce(|best, next| if self.beats(next, best, arguments.len()) { next } else { best });
        let intrinsic = candidates.intrinsic.and_then(|name| self.fit_function(name, candidates.explicit, &arguments));
        if let Some(fit) = intrinsic.filter(|fit| best.is_none_or(|best| fit.cost < best.cost)) {
            return self.call_intrinsic(fit, None, arguments, span);
        }
        let Some(best) = best else { return Err(self.no_overload(candidates, &arguments)) };
        if let Some(rival) =
            viable.iter().find(|other| other.function != best.function && !self.beats(best, **other, arguments.len()))
        {
            let spans = [best, *rival].map(|viable| self.program.functions[viable.function].declared.span);
            error!(
                self,
                AMBIGUOUS_CALL,
                span,
                "several `{}` fit this call equally well",
                self.text(candidates.name.name)
            )
            .label(spans[0], "a candidate")
            .label(spans[1], "a candidate");
            return Err(Failed);
        }
        self.note_overload(
            candidates.name,
            best.template.map_or(Overload::Function(best.function), Overload::Template),
        );
        self.call_function(best.function, candidates.object, arguments, span)
    }

    pub(super) fn any_takes(&mut self, overloads: &[Overload], arguments: &[ExpressionId]) -> bool {
        let span = arguments.first().map_or(glasswing_base::Span::NONE, |&first| self.span(first));
        overloads.iter().any(|&overload| self.try_overload(overload, None, arguments, span).is_some())
    }

    fn try_overload(
        &mut self,
        overload: Overload,
        explicit: Option<&[Argument]>,
        arguments: &[ExpressionId],
        span: glasswing_base::Span,
    ) -> Option<Viable> {
        let (function, template) = match overload {
            Overload::Function(function) => (Some(function).filter(|_| explicit.is_none())?, None),
            Overload::Template(template) => {
                (self.instance_for_call(template, explicit.unwrap_or_default(), arguments, span).ok()?, Some(template))
            }
        };
        Some(Viable { function, template, cost: self.call_cost(function, arguments)? })
    }

    fn call_cost(&self, function: FunctionId, arguments: &[ExpressionId]) -> Option<Cost> {
        let parameters = &self.program.functions[function].parameters;
        if !(self.pending.functions[function].least_arguments()..=parameters.len()).contains(&arguments.len()) {
            return None;
        }
        arguments.iter().zip(parameters).try_fold(Cost::EXACT, |sum, (&argument, &parameter)| {
            let (given, parameter) = (self.ty(argument), &self.program.variables[parameter].declared);
            let inward = self.conversion_cost(given, parameter.ty);
            let is_same_thing = self.types().struct_id(parameter.ty).is_some_and(|base| self.derives_from(given, base))
                || self.types().class(given) == Some(Class::HeapResource);
            let cost = match (parameter.has(Modifiers::OUT), parameter.has(Modifiers::IN)) {
                (true, reads) if !is_same_thing => {
                    let outward = self.conversion_cost(parameter.ty, given)?;
                    if reads { inward? } else { inward.unwrap_or(outward) }
                }
                _ => inward?,
            };
            Some(sum + cost)
        })
    }

    /// At equal cost a function beats a template, and the more special template the other.
    fn beats(&self, first: Viable, second: Viable, argument_count: usize) -> bool {
        if first.cost != second.cost {
            return first.cost < second.cost;
        }
        let is_const = |viable: Viable| self.pending.functions[viable.function].is_const();
        match (first.template, second.template) {
            _ if is_const(first) != is_const(second) => is_const(second),
            (Some(first), Some(second)) => self.templates.is_more_special(self.types(), first, second, argument_count),
            (first, second) => first.is_none() && second.is_some(),
        }
    }

    #[cold]
    fn no_overload(&mut self, candidates: Candidates<'_>, arguments: &[ExpressionId]) -> Failed {
        let place = |overload: &Overload| match *overload {
            Overload::Function(function) => self.program.functions[function].declared.span,
            Overload::Template(template) => self.template_name(template).span,
        };
        let places: Vec<_> = candidates.overloads.iter().take(MAX_LABELS).map(place).collect();
        let reason = self.unreported.take().filter(|_| candidates.overloads.len() == 1);
        self.note_only_overload(candidates.name, candidates.overloads);
        let Identifier { name, span } = candidates.name;
        if self.tree.skipped_names.contains(&name) {
            return Failed;
        }
        let error = error!(self, NO_OVERLOAD, span, "no `{}` takes `({})`", self.text(name), self.spell_all(arguments));
        for place in places {
            error.label(place, "a candidate");
        }
        if let Some(reason) = reason {
            error.note(format!("the template drops out: {}", reason.message));
        }
        Failed
    }
}
