//! Inline SPIR-V: the `[[vk::ext_...]]` attributes that name instructions, built-ins, capabilities and extensions.

use super::Declared;
use crate::scope::Symbol;
use glasswing_lang::Stage;
use glasswing_tree::{
    Flags, FunctionId, Layout, NodeId, OperandForm, Qualifiers, SpirvEnumerant, SpirvInstruction, Storage, Variable,
};

use crate::Translator;
use crate::intrinsics::{Built, Call};
use crate::syntax::Attribute;

impl Translator<'_> {
    /// Obeys `[[vk::ext_capability]]` and `[[vk::ext_extension]]`.
    pub fn require_spirv(&mut self, attribute: &Attribute) {
        if attribute.name == "vk::ext_capability" {
            let number = self.attribute_number(attribute, 0);
            self.unit.modes.spirv_requirements.capabilities.extend(number);
        } else {
            let name = self.attribute_string(attribute);
            self.unit.modes.spirv_requirements.extensions.extend(name);
        }
    }

    pub fn numbered_built_in(&mut self, attribute: &Attribute) -> Option<(Storage, NodeId)> {
        self.attribute_number(attribute, 0)?;
        Some((if attribute.name.ends_with("input") { Storage::In } else { Storage::Out }, attribute.arguments[0]))
    }

    /// It is not among the globals, so that only a stage that uses it has it.
    pub fn declare_numbered_built_in(&mut self, declared: &Declared, has_initializer: bool) {
        /// SPIR-V's number for the decoration `BuiltIn`.
        const BUILT_IN: u32 = 11;
        let Declared { name, span, type_name, notes } = *declared;
        let Some((storage, number)) = notes.numbered_built_in else { return };
        if has_initializer {
            error!(self, BAD_MODIFIER, span, "a built-in variable cannot have an initializer");
        }
        let decoration = SpirvEnumerant { form: OperandForm::Literal, number: BUILT_IN, operands: vec![number] };
        let layout =
            Layout { spirv_decorations: Some(self.unit.spirv_decorations.push(vec![decoration])), ..Layout::NONE };
        let is_integer = self.unit.types.scalar_of(type_name.ty).is_some_and(|it| it.is_integer());
        let is_flat = is_integer && storage == Storage::In && self.stage() == Stage::Fragment;
        let flags = if is_flat { Flags::FLAT } else { Flags::empty() };
        let qualifiers = self.unit.with_layout(Qualifiers::new(storage).with(flags), &layout);
        let id = self.unit.variables.push(Variable::new(name, type_name.ty, qualifiers, span));
        self.bind(name, Symbol::Variable(id), span);
    }

    /// Makes a prototype with `[[vk::ext_instruction]]` stand for that instruction.
    pub fn note_instruction(&mut self, function: FunctionId, attributes: &[Attribute]) {
        let Some(attribute) = attributes.iter().find(|it| it.name == "vk::ext_instruction") else { return };
        let Some(id) = self.attribute_number(attribute, 0) else { return };
        if self.unit.functions[function].is_defined {
            error!(self, BAD_ATTRIBUTE, attribute.span, "a function that is an instruction cannot have a body");
        }
        let rest = Attribute { arguments: attribute.arguments[1..].to_vec(), ..attribute.clone() };
        let set = (!rest.arguments.is_empty()).then(|| self.attribute_string(&rest)).flatten();
        let set = set.filter(|&set| !self.text(set).is_empty());
        self.unit.functions[function].instruction = Some(SpirvInstruction { set, id });
        let parameters = self.functions.signature(function).parameters.iter();
        for (parameter, &variable) in parameters.zip(&self.unit.functions[function].parameters) {
            self.unit.variables[variable].qualifiers.flags |= parameter.declared.notes.flags;
        }
    }

    /// `vk::ext_execution_mode(mode, literals..)`
    pub fn execution_mode(&mut self, call: Call<'_>) -> Built {
        let (&mode, operands) = call.arguments.split_first()?;
        let number = u32::try_from(self.unit.constant_int(mode)?).ok()?;
        operands.iter().all(|&it| self.unit.constant(it).is_some() && self.ty(it).is_scalar()).then_some(())?;
        let mode = SpirvEnumerant { form: OperandForm::Literal, number, operands: operands.to_vec() };
        self.entry.stages.modes.push((self.flow.function, mode));
        Some(self.statements(&[], call.span))
    }
}
