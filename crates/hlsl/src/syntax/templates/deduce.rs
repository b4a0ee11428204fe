//! Finds a template's arguments, by laying the tokens of a type that names its parameters over a known type.

use glasswing_base::Name;
use glasswing_preprocess::TokenKind as T;
use glasswing_tree::{MAX_NESTING, NodeId, Size, Type, TypeKind, Value};

use super::{Argument, Template};
use crate::Translator;
use crate::syntax::TypeName;

struct Deduction<'t> {
    template: &'t Template,
    found: Vec<Option<Argument>>,
    /// The first arguments were given, not found.
    given: usize,
    /// Two arguments of the call ask for different things.
    is_torn: bool,
    /// A literal yields to what other arguments ask for.
    is_weak: bool,
}

impl Deduction<'_> {
    fn index_of(&self, name: Name) -> Option<usize> {
        self.template.parameters.iter().position(|parameter| parameter.name == name)
    }
}

impl Translator<'_> {
    /// The arguments of a function's template for one call, and how general it is: first by how many of the
    /// function's parameters take any type at all, then by how many parameters the template has.
    pub(super) fn deduce(
        &mut self,
        template: &Template,
        explicit: &[Argument],
        arguments: &[NodeId],
    ) -> Option<(Vec<Argument>, usize)> {
        let mut found: Vec<_> = explicit.iter().copied().map(Some).collect();
        found.resize(template.parameters.len().max(found.len()), None);
        let mut state = Deduction { template, found, given: explicit.len(), is_torn: false, is_weak: false };
        let (places, mut generality) = (self.list_places(template.rest, T::RightParen), 0);
        (arguments.len() <= places.len()).then_some(())?;
        for is_weak in [false, true] {
            state.is_weak = is_weak;
            for (&place, &argument) in places.iter().zip(arguments) {
                if self.unit[argument].qualifiers.has(glasswing_tree::Flags::LITERAL) == is_weak {
                    generality += usize::from(self.deduce_parameter(place, self.ty(argument), &mut state));
                }
            }
        }
        let all = (!state.is_torn).then(|| self.all_arguments(template, &state.found))??;
        Some((all, generality << 16 | template.parameters.len()))
    }

    /// The arguments of the specialization `template` with which its pattern gives `arguments`.
    pub(super) fn match_pattern(
        &mut self,
        template: &Template,
        family: Name,
        arguments: &[Argument],
    ) -> Option<Vec<Argument>> {
        let (pattern, found) = (template.pattern?, vec![None; template.parameters.len()]);
        let mut state = Deduction { template, found, given: 0, is_torn: false, is_weak: false };
        self.deduce_list(pattern, arguments, &mut state, 0);
        let bound = (!state.is_torn).then(|| self.all_arguments(template, &state.found))??;
        let stated = self.replay(pattern, template.with(&bound), Self::template_arguments).ok()?;
        let primary = self.templates.by_name[&family][0].clone();
        let stated = self.all_arguments(&primary, &stated.into_iter().map(Some).collect::<Vec<_>>())?;
        let spell = |all: &[Argument]| all.iter().map(|&it| self.spell_argument(it)).collect::<Vec<_>>();
        (spell(&stated) == spell(arguments)).then_some(bound)
    }

    /// Where each item begins of the list whose bracket is at `open`.
    fn list_places(&mut self, open: usize, close: T) -> Vec<usize> {
        let (outer, mut places) = (std::mem::replace(&mut self.cursor.at, open + 1), Vec::new());
        while !self.is_at(close) {
            places.push(self.cursor.at);
            self.skip_until(&[T::Comma, close, if close == T::Greater { T::ShiftRight } else { close }], true);
            if !self.eat(T::Comma) {
                break;
            }
        }
        self.cursor.at = outer;
        places
    }

    /// Gives whether the function's parameter at `place` takes any type at all.
    fn deduce_parameter(&mut self, mut place: usize, mut ty: Type, state: &mut Deduction<'_>) -> bool {
        while self.token_at(place).kind == T::LeftBracket {
            let Some(end) = self.after_group(place, T::LeftBracket, T::RightBracket) else { return false };
            place = end;
        }
        while self.is_modifier_at(place) {
            place += 1;
        }
        let after = self.after_type_arguments(self.last_of_path(place) + 1).unwrap_or(place + 1);
        let sizes = after + usize::from(self.is_name_at(after));
        let is_array = self.deduce_sizes(sizes, &mut ty, state);
        self.deduce_argument(place, Argument::Type(TypeName::of(ty)), state, 0) && !is_array
    }

    /// Takes off `ty` the array sizes that stand at `place`. Gives whether there are any.
    fn deduce_sizes(&mut self, start: usize, ty: &mut Type, state: &mut Deduction<'_>) -> bool {
        let mut place = start;
        while self.token_at(place).kind == T::LeftBracket {
            let Some((element, size)) = self.unit.types.as_array(*ty) else {
                state.is_torn = true;
                break;
            };
            if let (Size::Fixed(count), T::RightBracket) = (size, self.token_at(place + 2).kind) {
                let count = self.count_argument(count);
                self.deduce_name(place + 1, count, state);
            }
            (*ty, place) = (element, self.after_group(place, T::LeftBracket, T::RightBracket).unwrap_or(place + 1));
        }
        place > start
    }

    fn last_of_path(&self, mut place: usize) -> usize {
        while self.token_at(place + 1).kind == T::ColonColon {
            place += 2;
        }
        place
    }

    fn deduce_list(&mut self, open: usize, arguments: &[Argument], state: &mut Deduction<'_>, depth: u32) {
        for (place, mut argument) in self.list_places(open, T::Greater).into_iter().zip(arguments.iter().copied()) {
            if let Argument::Type(name) = &mut argument {
                self.deduce_sizes(place + 1, &mut name.ty, state);
            }
            self.deduce_argument(place, argument, state, depth + 1);
        }
    }

    /// Gives whether the tokens at `place` are just a parameter of the template.
    fn deduce_argument(&mut self, place: usize, argument: Argument, state: &mut Deduction<'_>, depth: u32) -> bool {
        let last = self.last_of_path(place);
        match (self.token_at(last + 1).kind, argument) {
            (T::Less, Argument::Type(name)) if depth < MAX_NESTING && self.is_name_at(last) => {
                let after = self.after_type_arguments(last + 1).map(|end| self.token_at(end).kind);
                let parts = self.arguments_of(self.token_at(last).name(), name.ty);
                if let Some(parts) = parts.filter(|_| after != Some(T::ColonColon)) {
                    self.deduce_list(last + 1, &parts, state, depth);
                }
                false
            }
            (T::Identifier | T::Comma | T::Greater | T::ShiftRight | T::RightParen | T::LeftBracket, _) => {
                last == place && self.deduce_name(place, argument, state)
            }
            _ => false,
        }
    }

    fn deduce_name(&mut self, place: usize, argument: Argument, state: &mut Deduction<'_>) -> bool {
        let Some(index) = self.is_name_at(place).then(|| state.index_of(self.token_at(place).name())).flatten() else {
            return false;
        };
        let earlier = *state.found[index].get_or_insert(argument);
        let is_binding = index >= state.given && !state.is_weak;
        state.is_torn |= is_binding && self.spell_argument(earlier) != self.spell_argument(argument);
        true
    }

    fn count_argument(&mut self, count: u32) -> Argument {
        Argument::Value(self.unit.add_values(&[Value::Int(count.into())]), Type::INT)
    }

    /// What would stand between the `<` and `>` after `generic` to give `ty`.
    fn arguments_of(&mut self, generic: Name, ty: Type) -> Option<Vec<Argument>> {
        let (inner, counts) = match (self.unit.types.kind(ty), self.text(generic)) {
            (TypeKind::Vector(scalar, size), "vector") => (Type::scalar(scalar), vec![size]),
            (TypeKind::Matrix { scalar, columns, rows }, "matrix") => (Type::scalar(scalar), vec![columns, rows]),
            (TypeKind::Sampler(it), text) if crate::words::sampler_name(it) == text => {
                (Type::scalar_or_vector(it.scalar, it.components.into()), Vec::new())
            }
            (_, text) => match self.buffer_of(ty) {
                Some(buffer) if buffer.kind.name() == text => (buffer.element, Vec::new()),
                _ => {
                    let is_it = |it: &&(Name, _)| self.templates.by_name[&it.0][0].name == generic;
                    return self
                        .lineage(ty)
                        .find_map(|ty| self.templates.origins.get(&ty).filter(is_it))
                        .map(|it| it.1.clone());
                }
            },
        };
        let counts = counts.into_iter().map(|count| self.count_argument(count));
        Some([Argument::Type(TypeName::of(inner))].into_iter().chain(counts).collect())
    }
}
