//! The templates of types that the language declares: `vector`, `matrix`, resources and the rest.

use glasswing_base::Span;

use crate::checker::{Checked, Checker};
use crate::{Argument, Arguments, Class, Head, Modifiers, Pattern, Qualified, Scalar, Shape, Type, TypeKind};

/// The most control points of a patch.
const MAX_PATCH: i64 = 32;

/// One parameter of a built-in template.
#[derive(Clone, Copy)]
enum Slot {
    Type(Option<Type>),
    Number(Option<i64>),
}

const FLOAT4: Type = Type::numeric(Scalar::Float, Shape::Vector(4));

fn slots(head: Head) -> &'static [Slot] {
    match head {
        Head::Vector => &[Slot::Type(Some(Type::FLOAT)), Slot::Number(Some(4))],
        Head::Matrix => &[Slot::Type(Some(Type::FLOAT)), Slot::Number(Some(4)), Slot::Number(Some(4))],
        Head::Object(Class::Texture(texture)) if texture.is_multisampled => {
            &[Slot::Type(Some(FLOAT4)), Slot::Number(Some(0))]
        }
        Head::Object(Class::Texture(_)) => &[Slot::Type(Some(FLOAT4))],
        Head::Object(Class::InputPatch | Class::OutputPatch | Class::IntegralConstant) => {
            &[Slot::Type(None), Slot::Number(None)]
        }
        Head::Object(Class::RayQuery) => &[Slot::Number(None), Slot::Number(Some(0))],
        // An alignment of 0 stands for that of the type.
        Head::Object(Class::BufferPointer) => &[Slot::Type(None), Slot::Number(Some(0))],
        Head::Object(Class::SpirvType) => &[Slot::Number(None); 3],
        Head::Object(Class::SpirvOpaqueType | Class::NumberedType) => &[Slot::Number(None)],
        _ => &[Slot::Type(None)],
    }
}

impl Checker<'_> {
    pub(super) fn apply_built_in(&mut self, head: Head, given: &[Argument], span: Span) -> Checked<Qualified> {
        let (slots, mut arguments) = (slots(head), Arguments::new());
        let takes_operands = matches!(head, Head::Object(Class::SpirvType | Class::SpirvOpaqueType));
        for index in 0..slots.len().max(given.len()) {
            let slot = slots.get(index).copied().or(takes_operands.then_some(Slot::Type(None)));
            arguments.push(match (slot, given.get(index).copied()) {
                (Some(Slot::Type(_)), Some(argument)) => Argument::Type(self.argument_type(argument, span)?),
                (Some(Slot::Type(Some(default))), None) => Argument::Type(default.into()),
                (Some(Slot::Number(_)), Some(argument @ (Argument::Value(_) | Argument::Parameter(_)))) => argument,
                (Some(Slot::Number(Some(default))), None) => Argument::Value(default),
                _ => return fail!(self, BAD_TYPE, span, "this type does not take these parameters"),
            });
        }
        if arguments.iter().any(|&argument| self.types().is_pattern_argument(argument)) {
            let arguments = self.program.types.intern_arguments(&arguments);
            return Ok(self.program.types.intern(TypeKind::Pattern(Pattern::Applied(head, arguments))).into());
        }
        match head {
            Head::Object(class) => self.object(class, &mut arguments, span).map(Qualified::from),
            _ => self.vector_or_matrix(&arguments, span),
        }
    }

    fn vector_or_matrix(&mut self, arguments: &[Argument], span: Span) -> Checked<Qualified> {
        let (component, shape) = match *arguments {
            [Argument::Type(component), Argument::Value(size @ 1..=4)] => (component, Shape::Vector(size as u32)),
            [Argument::Type(component), Argument::Value(rows @ 1..=4), Argument::Value(columns @ 1..=4)] => {
                (component, Shape::Matrix { rows: rows as u32, columns: columns as u32 })
            }
            _ => {
                return fail!(
                    self,
                    BAD_TYPE,
                    span,
                    "a vector has one to four components, and a matrix as many rows and columns"
                );
            }
        };
        match self.types().underlying(component.ty).component().filter(|_| component.ty.shape() == Shape::Scalar) {
            Some(scalar) => {
                Ok(Qualified { ty: Type::numeric(scalar, shape), modifiers: component.modifiers - Modifiers::CONST })
            }
            None => fail!(self, BAD_TYPE, span, "a component must be a scalar, not a `{}`", self.spell(component.ty)),
        }
    }

    fn object(&mut self, class: Class, arguments: &mut [Argument], span: Span) -> Checked<Type> {
        if let Some(Argument::Type(element)) = arguments.first_mut() {
            element.modifiers -= Modifiers::CONST;
            let element = element.ty;
            if let Some(id) = self.types().struct_id(element).filter(|_| class != Class::BufferPointer) {
                self.instantiate_struct(id, span)?;
            }
            if let Some(problem) = self.element_problem(class, element, arguments) {
                return fail!(
                    self,
                    BAD_TYPE,
                    span,
                    "{problem}, so `{}` cannot take a `{}`",
                    class.name(),
                    self.spell(element)
                );
            }
        }
        Ok(self.program.types.object_type(class, arguments))
    }

    fn element_problem(&self, class: Class, element: Type, arguments: &[Argument]) -> Option<&'static str> {
        let types = self.types();
        let is_record = types.struct_id(element).is_some();
        let is_strict = self.rules.refuses_ill_formed;
        Some(match (class, arguments.get(1)) {
            (Class::Texture(_), _)
                if is_strict && (!types.underlying(element).is_numeric() || element.shape().is_matrix()) =>
            {
                "a texel is a scalar or a vector"
            }
            (Class::Texture(_), _)
                if !(types.underlying(element).is_numeric() || is_record) || types.component_count(element) > 4 =>
            {
                "a texel has one to four components of one type"
            }
            (Class::ConstantBuffer | Class::TextureBuffer, _) if !is_record => "a block of constants is a structure",
            (Class::InputPatch | Class::OutputPatch, Some(&Argument::Value(size)))
                if !(1..=MAX_PATCH).contains(&size) =>
            {
                "a patch has 1 to 32 control points"
            }
            (Class::Literal, _) if types.class(element) != Some(Class::IntegralConstant) => {
                "a literal is a `vk::integral_constant`"
            }
            (Class::IntegralConstant | Class::Literal | Class::ResultId, _) => return None,
            _ if element == Type::VOID || types.holds_resources(element) => "it holds only numbers",
            _ => return None,
        })
    }
}
