//! Fits the arguments of a call to one signature of the [table](super::table).

use smallvec::SmallVec;

use crate::checker::Checker;
use crate::expression::Cost;
use crate::names::numeric_type;
use crate::{Class, ExpressionId, Object, Scalar, Shape, Texture, Type};

/// How an intrinsic takes one argument.
#[derive(Clone, Copy)]
pub enum Passing {
    /// It is converted to this type.
    Value(Type),
    AsItIs,
    /// It is a place that the call writes.
    Out,
    /// It is the place of an atomic operation.
    Memory,
}

/// One signature, with the types that it has for a call.
#[derive(Clone)]
pub struct Fit {
    pub name: &'static str,
    pub result: Type,
    pub arguments: SmallVec<[Passing; 4]>,
    pub cost: Cost,
}

/// What the letters and signs of a signature stand for in one call.
#[derive(Clone, Copy, Default)]
pub struct Generics {
    pub object: Option<Object>,
    /// The type between `<` and `>`.
    pub explicit: Option<Type>,
    scalar: Option<Scalar>,
    shape: Option<Shape>,
    memory: Option<Type>,
}

impl Generics {
    pub fn new(object: Option<Object>, explicit: Option<Type>) -> Generics {
        Generics { object, explicit, ..Generics::default() }
    }

    fn texture(&self) -> Option<Texture> {
        if let Class::Texture(texture) = self.object?.class { Some(texture) } else { None }
    }

    fn takes_offset(&self) -> bool {
        self.texture().is_some_and(Texture::takes_offset)
    }
}

/// One parameter of a signature.
#[derive(Clone, Copy)]
struct Parameter {
    notation: &'static str,
    is_optional: bool,
    is_out: bool,
}

impl Parameter {
    fn read(text: &'static str) -> Parameter {
        let required = text.trim_start_matches('?');
        let notation = required.strip_prefix("out ").unwrap_or(required);
        Parameter { notation, is_optional: required.len() < text.len(), is_out: notation.len() < required.len() }
    }

    /// The letter of a component that the arguments choose.
    fn letter(self) -> Option<u8> {
        self.notation.bytes().next().filter(|letter| b"SFDNIA".contains(letter))
    }
}

impl Checker<'_> {
    pub(super) fn fit_signature(
        &self,
        name: &'static str,
        signature: &'static str,
        mut generics: Generics,
        arguments: &[ExpressionId],
    ) -> Option<Fit> {
        let (result, list) = signature.strip_suffix(')')?.split_once('(')?;
        let all = list.split(',').map(str::trim_start).filter(|text| !text.is_empty()).map(Parameter::read);
        let mut parameters: SmallVec<[Parameter; 8]> =
            all.filter(|parameter| parameter.notation != "offset" || generics.takes_offset()).collect();
        if parameters.last().is_some_and(|last| last.notation == "...") {
            parameters.pop();
            parameters.resize(arguments.len().max(parameters.len()), Parameter::read("any"));
        }
        if parameters.get(arguments.len()..)?.first().is_some_and(|missing| !missing.is_optional) {
            return None;
        }
        for (&parameter, &argument) in parameters.iter().zip(arguments).filter(|pair| !pair.0.is_out) {
            self.note_generic(&mut generics, parameter, self.ty(argument))?;
        }
        let letter = parameters.iter().find_map(|parameter| parameter.letter());
        generics.scalar = generics.scalar.zip(letter).map(|(scalar, letter)| self.within_domain(scalar, letter));
        let mut fit =
            Fit { name, result: self.notated_type(result, &generics)?, arguments: SmallVec::new(), cost: Cost::EXACT };
        for (&parameter, &argument) in parameters.iter().zip(arguments) {
            let (passing, cost) = self.fit_argument(parameter, self.ty(argument), &generics)?;
            fit.arguments.push(passing);
            fit.cost = fit.cost + cost;
        }
        Some(fit)
    }

    /// Lets an argument of the type `given` have its say in the generic parts of `parameter`.
    fn note_generic(&self, generics: &mut Generics, parameter: Parameter, given: Type) -> Option<()> {
        match parameter.notation {
            "memory" => generics.memory = Some(self.types().underlying(given)),
            "X" => generics.explicit = generics.explicit.or(Some(self.concrete_type(given))),
            _ => {}
        }
        if parameter.letter().is_some() {
            let own = self.as_number(given)?.component()?;
            generics.scalar = Some(generics.scalar.map_or(own, |known| self.common_scalar(known, own)));
        }
        let own = given.shape();
        let shape = match (parameter.notation.as_bytes().last()?, own) {
            (b'^', Shape::Matrix { .. }) => {
                Some(Shape::Vector(own.count())).filter(|_| own.is_line() || own.count() == 4)?
            }
            (b'#', Shape::Matrix { rows, columns }) if rows == columns => own,
            (b'#', _) => return None,
            (b'*' | b'^', Shape::Vector(1)) => Shape::Scalar,
            (b'*' | b'^', _) => own,
            _ => return Some(()),
        };
        generics.shape = Some(generics.shape.map_or(Some(shape), |known| known.common(shape))?);
        Some(())
    }

    /// The component type that `letter` allows and that suits `scalar` best.
    fn within_domain(&self, scalar: Scalar, letter: u8) -> Scalar {
        match (letter, scalar) {
            (b'S' | b'F' | b'D', Scalar::LiteralInt) => Scalar::LiteralFloat,
            (b'S' | b'F' | b'D', _) if !scalar.is_float() => Scalar::Float,
            (b'S', Scalar::Double) => Scalar::Float,
            (b'F', Scalar::Double) if self.rules.has_exact_signatures => Scalar::Float,
            (b'N', Scalar::Bool) => Scalar::Int,
            (b'I', _) if !scalar.is_integer() => Scalar::Uint,
            (b'I' | b'A', _) => scalar.concrete(),
            _ => scalar,
        }
    }

    fn notated_type(&self, notation: &str, generics: &Generics) -> Option<Type> {
        let element = || generics.object.map(|object| self.types().element(object).ty);
        let (component, shape) = match notation {
            "void" => return Some(Type::VOID),
            "string" => return Some(Type::STRING),
            "T" => return element(),
            "P" => return generics.memory,
            "X" => return generics.explicit.or(Some(Type::UINT)),
            "t4" => return Some(Type::numeric(self.texel_scalar(element()?)?, Shape::Vector(4))),
            "offset" => ("int", Shape::scalar_or_vector(generics.texture()?.axes())),
            _ => match (notation.split_at(notation.len() - 1), notation.split_once('@')) {
                ((component, "*" | "^" | "#"), _) => (component, generics.shape?),
                (_, Some((component, "a"))) => (component, Shape::scalar_or_vector(generics.texture()?.axes())),
                (_, Some((component, part))) => {
                    (component, Shape::scalar_or_vector(generics.texture()?.coordinates() + u32::from(part == "l")))
                }
                ((letter, size), _) if letter.len() == 1 => (letter, Shape::Vector(size.parse().ok()?)),
                (("", letter), _) => (letter, Shape::Scalar),
                _ => return numeric_type(notation, self.rules.has_16_bit_types),
            },
        };
        let scalar = if component.len() == 1 { generics.scalar } else { numeric_type(component, false)?.component() };
        Some(Type::numeric(scalar?, shape))
    }

    /// A texel of glslang's may be a structure, all of whose components have one type.
    fn texel_scalar(&self, texel: Type) -> Option<Scalar> {
        let first = self.types().struct_id(texel).and_then(|id| self.types().structs[id].fields.first());
        self.types().underlying(first.map_or(texel, |field| field.declared.ty)).component()
    }

    fn fit_argument(&self, parameter: Parameter, given: Type, generics: &Generics) -> Option<(Passing, Cost)> {
        let (class, types) = (self.types().class(given), self.types());
        let as_it_is = |fits: bool| fits.then_some((Passing::AsItIs, Cost::EXACT));
        let wanted = match parameter.notation {
            "any" if parameter.is_out => return Some((Passing::Out, Cost::EXACT)),
            "any" => return as_it_is(given != Type::VOID),
            "memory" => return types.underlying(given).is_numeric().then_some((Passing::Memory, Cost::EXACT)),
            "sampler" => return as_it_is(class.is_some_and(|class| class.is_sampler() || class == Class::HeapSampler)),
            "scene" => return as_it_is(matches!(class, Some(Class::AccelerationStructure | Class::HeapResource))),
            "ray" => return as_it_is(types.struct_id(given).is_some() && types.component_count(given) == 8),
            "index" => Type::scalar(
                self.as_number(given)?
                    .component()
                    .filter(|own| own.stored() == Scalar::Int)
                    .map_or(Scalar::Uint, Scalar::stored),
            ),
            notation => self.notated_type(notation, generics)?,
        };
        match parameter.is_out {
            true => self
                .conversion_cost(self.concrete_type(wanted), types.underlying(given))
                .map(|cost| (Passing::Out, cost)),
            false => self.conversion_cost(given, wanted).map(|cost| (Passing::Value(wanted), cost)),
        }
    }
}
