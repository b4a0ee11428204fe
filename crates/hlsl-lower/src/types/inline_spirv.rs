//! The types of inline SPIR-V: `vk::SpirvType`, `vk::SpirvOpaqueType` and `vk::ext_type`.

use glasswing_base::Span;
use glasswing_hlsl_check::{Argument, Class, ExpressionKind, Object};
use glasswing_tree::{SpirvInstruction, SpirvType, SpirvTypeOperand, Type, TypeKind, layout::Extent};

use crate::{Lowerer, hlsl};

impl Lowerer<'_> {
    pub(super) fn inline_type(&mut self, object: Object) -> Type {
        let (types, mut operands) = (&self.program.types, Vec::new());
        let number = types.number(object, 0);
        if object.class == Class::NumberedType {
            return self.numbered_type(number);
        }
        for argument in types.arguments(object.arguments) {
            if let Argument::Type(operand) = argument {
                self.add_type_operand(operand.ty, &mut operands);
            }
        }
        let is_sized = object.class == Class::SpirvType;
        let extent = is_sized.then(|| Extent {
            size: types.number(object, 1),
            alignment: types.number(object, 2).max(1),
            stride: 0,
        });
        self.spirv_type(number, operands, extent)
    }

    fn spirv_type(&mut self, opcode: u32, operands: Vec<SpirvTypeOperand>, extent: Option<Extent>) -> Type {
        let id = self.unit.types.spirv_types.intern(SpirvType {
            instruction: SpirvInstruction { set: None, id: opcode },
            operands,
            extent,
        });
        self.unit.types.intern(TypeKind::Spirv(id))
    }

    /// A `vk::integral_constant` is the id of a constant, and within a `vk::Literal` its words.
    fn add_type_operand(&mut self, operand: hlsl::Type, operands: &mut Vec<SpirvTypeOperand>) {
        let types = &self.program.types;
        let literal = types
            .object(operand)
            .filter(|object| object.class == Class::Literal)
            .map(|object| types.element(object).ty);
        let Some(constant) =
            types.object(literal.unwrap_or(operand)).filter(|object| object.class == Class::IntegralConstant)
        else {
            return operands.push(SpirvTypeOperand::Type(self.lower_type(operand)));
        };
        let ty = self.lower_type(types.element(constant).ty);
        let value =
            if let Some(&Argument::Value(value)) = types.arguments(constant.arguments).get(1) { value } else { 0 };
        if literal.is_none() {
            return operands.push(SpirvTypeOperand::Constant(ty, value as u32));
        }
        let is_wide = ty.component().is_some_and(|scalar| scalar.bits() == 64);
        operands.extend(
            [value as u32, (value >> 32) as u32]
                .into_iter()
                .take(1 + usize::from(is_wide))
                .map(SpirvTypeOperand::Literal),
        );
    }

    /// A call of a function with `[[vk::ext_type_def(number, opcode)]]` defines it, wherever that stands.
    fn numbered_type(&mut self, number: u32) -> Type {
        if let Some(&known) = self.types.numbered.get(&number) {
            return known;
        }
        // A type among its own operands is not defined.
        self.types.numbered.insert(number, Type::ERROR);
        let program = self.program;
        let argument =
            |attribute: &hlsl::Attribute, index: usize| Some(attribute.arguments.get(index)?.value?.as_int() as u32);
        let definition = program.expressions.values().find_map(|call| {
            let ExpressionKind::Call { function, arguments, .. } = &call.kind else { return None };
            let attribute = program.functions[*function].declared.attribute("vk::ext_type_def")?;
            (argument(attribute, 0)? == number).then_some((
                argument(attribute, 1)?,
                &program.functions[*function].parameters,
                arguments,
            ))
        });
        let Some((opcode, parameters, arguments)) = definition else {
            error!(self, BAD_TYPE, Span::NONE, "no call defines `vk::ext_type<{number}>`");
            return Type::ERROR;
        };
        let operand = |(&parameter, &argument): (&hlsl::VariableId, &hlsl::ExpressionId)| {
            let (ty, is_literal) = (
                self.lower_type(program[argument].ty),
                program.variables[parameter].declared.attribute("vk::ext_literal").is_some(),
            );
            match program[argument].kind {
                ExpressionKind::Constant(value) if is_literal => SpirvTypeOperand::Literal(value.as_int() as u32),
                ExpressionKind::Constant(value) => SpirvTypeOperand::Constant(ty, value.as_int() as u32),
                _ => SpirvTypeOperand::Type(ty),
            }
        };
        let operands = parameters.iter().zip(&program[*arguments]).map(operand).collect();
        let ty = self.spirv_type(opcode, operands, None);
        self.types.numbered.insert(number, ty);
        ty
    }
}
