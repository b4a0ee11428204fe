//! Deducing a template's arguments by matching its patterns, and ordering templates by how special they are.

use smallvec::SmallVec;

use crate::{
    Argument, Arguments, Head, Length, Modifiers, Parameter, Pattern, Qualified, Shape, TemplateId, Type, TypeKind,
    Types,
};

/// What is known so far of the arguments of one template.
#[derive(Clone)]
pub struct Deduction {
    template: TemplateId,
    pub arguments: SmallVec<[Option<Argument>; 4]>,
}

/// The template that made `ty`, and its arguments.
fn decompose(types: &Types, ty: Type) -> Option<(Head, Arguments)> {
    let numeric = |scalar, sizes: &[u32]| {
        let sizes = sizes.iter().map(|&size| Argument::Value(size.into()));
        std::iter::once(Argument::Type(Type::scalar(scalar).into())).chain(sizes).collect()
    };
    let (head, arguments) = match types.kind(ty) {
        TypeKind::Numeric(scalar, Shape::Vector(size)) => return Some((Head::Vector, numeric(scalar, &[size]))),
        TypeKind::Numeric(scalar, Shape::Matrix { rows, columns }) => {
            return Some((Head::Matrix, numeric(scalar, &[rows, columns])));
        }
        TypeKind::Object(object) => (Head::Object(object.class), object.arguments),
        TypeKind::Struct(id) => {
            types.structs[id].instance_of.map(|(template, arguments)| (Head::Template(template), arguments))?
        }
        TypeKind::Pattern(Pattern::Applied(head, arguments)) => (head, arguments),
        _ => return None,
    };
    Some((head, Arguments::from_slice(types.arguments(arguments))))
}

impl Deduction {
    pub fn new(template: TemplateId, parameter_count: usize) -> Deduction {
        Deduction { template, arguments: SmallVec::from_elem(None, parameter_count) }
    }

    /// Whether `parameter` can be `argument`. One of another template matches only itself.
    fn assign(&mut self, parameter: Parameter, argument: Argument) -> bool {
        parameter.template == self.template
            && *self.arguments[parameter.index as usize].get_or_insert(argument) == argument
    }

    pub fn match_all(&mut self, types: &Types, patterns: &[Argument], actual: &[Argument]) -> bool {
        patterns.len() == actual.len()
            && patterns.iter().zip(actual).all(|(&pattern, &actual)| self.match_argument(types, pattern, actual))
    }

    fn match_argument(&mut self, types: &Types, pattern: Argument, actual: Argument) -> bool {
        match (pattern, actual) {
            (Argument::Type(pattern), Argument::Type(actual)) => self.match_type(types, pattern, actual),
            (Argument::Parameter(None), _) => true,
            (Argument::Parameter(Some(parameter)), Argument::Value(_) | Argument::Parameter(_))
            | (Argument::Template(Head::Parameter(parameter)), Argument::Template(_)) => self.assign(parameter, actual),
            _ => pattern == actual,
        }
    }

    pub fn match_type(&mut self, types: &Types, pattern: Qualified, actual: Qualified) -> bool {
        let counted = Modifiers::OF_IDENTITY;
        let (wanted, given) = (pattern.modifiers & counted, actual.modifiers & counted);
        match (types.kind(pattern.ty), types.kind(actual.ty)) {
            (TypeKind::Pattern(Pattern::Unknown), _) => true,
            // A reference to a constant is not itself `const`.
            _ if given.contains(Modifiers::REFERENCE) && !wanted.is_empty() && wanted != given => false,
            (TypeKind::Pattern(Pattern::Parameter(parameter)), _) => {
                given.contains(wanted)
                    && self.assign(parameter, Argument::Type(Qualified { modifiers: given - wanted, ..actual }))
            }
            (TypeKind::Array(element, length), TypeKind::Array(actual_element, actual_length)) => {
                self.match_length(length, actual_length)
                    && self.match_type(
                        types,
                        Qualified { ty: element, ..pattern },
                        Qualified { ty: actual_element, ..actual },
                    )
            }
            _ if wanted != given => false,
            (TypeKind::Pattern(Pattern::Applied(head, patterns)), _) => {
                decompose(types, actual.ty).is_some_and(|(actual_head, arguments)| {
                    self.match_argument(types, Argument::Template(head), Argument::Template(actual_head))
                        && self.match_all(types, types.arguments(patterns), &arguments)
                })
            }
            _ => pattern.ty == actual.ty,
        }
    }

    fn match_length(&mut self, pattern: Length, actual: Length) -> bool {
        match (pattern, actual) {
            (Length::Parameter(None), _) => true,
            (Length::Parameter(Some(parameter)), Length::Fixed(length)) => {
                self.assign(parameter, Argument::Value(length.into()))
            }
            (Length::Parameter(Some(parameter)), Length::Parameter(other)) => {
                self.assign(parameter, Argument::Parameter(other))
            }
            _ => pattern == actual,
        }
    }
}

impl super::Templates<'_> {
    pub(super) fn deduction(&self, template: TemplateId) -> Deduction {
        Deduction::new(template, self.all[template].parameters.len())
    }

    /// Whether `general` takes all that `special` takes, going by the first `count` of their patterns.
    pub(super) fn covers(&self, types: &Types, general: TemplateId, special: TemplateId, count: usize) -> bool {
        let patterns = |id: TemplateId| self.all[id].pattern.map_or(&[][..], |pattern| types.arguments(pattern));
        let leading = |id| &patterns(id)[..count.min(patterns(id).len())];
        self.deduction(general).match_all(types, leading(general), leading(special))
    }

    pub fn is_more_special(&self, types: &Types, first: TemplateId, second: TemplateId, count: usize) -> bool {
        self.covers(types, second, first, count) && !self.covers(types, first, second, count)
    }
}
