//! Inline SPIR-V: the `[[vk::ext_...]]` attributes that name instructions, decorations, capabilities and extensions.

use glasswing_base::{Name, Span};
use glasswing_hlsl_check::Attribute;
use glasswing_lang::Stage;
use glasswing_spirv::{Capability, Decoration, ExecutionMode, StorageClass};
use glasswing_tree::{
    Flags, Function, FunctionId, Layout, NodeId, OperandForm, Qualifiers, SpirvEnumerant, SpirvInstruction, Storage,
    Type, Value, Variable,
};

use super::{Declared, Notes, Symbol};
use crate::entry::Effect;
use crate::intrinsics::{Built, Call};
use crate::{Lowerer, hlsl};

impl Lowerer<'_> {
    pub(super) fn note_inline_spirv(&mut self, name: &str, attribute: &Attribute, notes: &mut Notes) {
        match name {
            "ext_capability" => {
                _ = self.attribute_number(attribute, 0).inspect(|&number| self.name_capability(Capability(number)))
            }
            "ext_extension" => {
                _ = self
                    .attribute_string(attribute, 0)
                    .inspect(|&name| self.unit.modes.spirv_requirements.extensions.push(name))
            }
            "ext_reference" => notes.flags |= Flags::SPIRV_BY_REFERENCE,
            "ext_literal" => notes.flags |= Flags::SPIRV_LITERAL,
            "ext_storage_class" => notes.layout.spirv_storage_class = self.attribute_number(attribute, 0),
            "ext_decorate" => self.note_decoration(attribute, OperandForm::Literal, &mut notes.layout),
            "ext_decorate_id" => self.note_decoration(attribute, OperandForm::Id, &mut notes.layout),
            "ext_decorate_string" => self.note_decoration(attribute, OperandForm::String, &mut notes.layout),
            "ext_builtin_input" | "ext_builtin_output" => {
                let number = self.attribute_number(attribute, 0).unwrap_or(0);
                let operands = vec![self.number(number.into(), Type::UINT, attribute.span)];
                self.add_decoration(
                    &mut notes.layout,
                    SpirvEnumerant { form: OperandForm::Literal, number: Decoration::BuiltIn.0, operands },
                );
                let class = if name.ends_with("input") { StorageClass::Input } else { StorageClass::Output };
                (notes.layout.spirv_storage_class, notes.built_in_span) = (Some(class.0), attribute.span);
                self.require_for(glasswing_spirv::BuiltIn(number).entry());
            }
            _ => {}
        }
    }

    fn name_capability(&mut self, capability: Capability) {
        self.require_capability(capability);
        if capability == Capability::PhysicalStorageBufferAddresses {
            self.unit.modes.flags |= glasswing_tree::ModeFlags::PHYSICAL_STORAGE_BUFFER;
        }
    }

    /// Adds what the grammar says that an enumerant needs, where it leaves no choice of capability.
    pub fn require_for(&mut self, enumerant: Option<glasswing_spirv::Entry>) {
        let Some(enumerant) = enumerant else { return };
        if enumerant.capabilities().len() == 1 {
            enumerant.capabilities().for_each(|capability| self.require_capability(capability));
        }
        let is_core = enumerant.version().is_some_and(|version| self.at_least((version.0 >> 8) as u8));
        enumerant.extensions().take(1).filter(|_| !is_core).for_each(|extension| self.require_extension(extension));
    }

    pub fn require_capability(&mut self, capability: Capability) {
        let required = &mut self.unit.modes.spirv_requirements.capabilities;
        required.extend((!required.contains(&capability.0)).then_some(capability.0));
    }

    pub fn require_extension(&mut self, name: &str) {
        let (name, required) = (self.unit.names.intern(name), &mut self.unit.modes.spirv_requirements.extensions);
        required.extend((!required.contains(&name)).then_some(name));
    }

    fn note_decoration(&mut self, attribute: &Attribute, form: OperandForm, layout: &mut Layout) {
        let Some(number) = self.attribute_number(attribute, 0) else { return };
        self.require_for(Decoration(number).entry());
        if form == OperandForm::String && !self.at_least(4) {
            self.require_extension("SPV_GOOGLE_decorate_string");
        }
        let operands: Vec<NodeId> =
            attribute.arguments[1..].iter().map(|argument| self.value(argument.expression)).collect();
        match (Decoration(number), operands.first().and_then(|&first| self.unit.constant_int(first))) {
            (Decoration::Location, Some(location)) => layout.location = Some(location as u32),
            _ => self.add_decoration(layout, SpirvEnumerant { form, number, operands }),
        }
    }

    pub fn add_decoration(&mut self, layout: &mut Layout, decoration: SpirvEnumerant) {
        let mut all = layout.spirv_decorations.map(|id| self.unit.spirv_decorations[id].clone()).unwrap_or_default();
        all.push(decoration);
        layout.spirv_decorations = Some(self.unit.spirv_decorations.push(all));
    }

    /// The built-in that inline SPIR-V makes of a declaration.
    pub fn numbered_built_in(&self, layout: &Layout) -> Option<i64> {
        let mut decorations = self.unit.spirv_decorations[layout.spirv_decorations?].iter();
        self.unit
            .constant_int(*decorations.find(|decoration| decoration.number == Decoration::BuiltIn.0)?.operands.first()?)
    }

    /// A variable with a storage class by number. It is not among the globals, so that only a stage that uses it has it.
    pub(super) fn declare_in_numbered_class(&mut self, declared: &Declared, class: StorageClass) -> Symbol {
        let storage = match class {
            StorageClass::Input => Storage::In,
            StorageClass::Output => Storage::Out,
            _ => Storage::Spirv,
        };
        let built_in = self.numbered_built_in(&declared.notes.layout);
        if let Some(&known) = built_in.and_then(|number| self.variables.numbered_built_ins.get(&number)) {
            let earlier = self.unit.variables[known];
            if earlier.qualifiers.storage != storage || earlier.ty != declared.ty {
                error!(
                    self,
                    REDEFINED,
                    if declared.notes.built_in_span.is_none() { declared.span } else { declared.notes.built_in_span },
                    "this built-in is already declared in another way"
                )
                .label(earlier.span, "the earlier one");
            }
            return Symbol::Variable(known);
        }
        let is_integer = self.unit.types.scalar_of(declared.ty).is_some_and(|scalar| scalar.is_integer());
        let is_flat = is_integer && storage == Storage::In && self.stage() == Stage::Fragment;
        let flags = if is_flat { Flags::FLAT } else { Flags::empty() };
        let qualifiers = self
            .unit
            .with_layout(Qualifiers::new(storage).with(flags), &Layout { matrix: None, ..declared.notes.layout });
        let id = self.unit.variables.push(Variable::new(declared.name, declared.ty, qualifiers, declared.span));
        self.variables.numbered_built_ins.extend(built_in.map(|number| (number, id)));
        Symbol::Variable(id)
    }

    /// The instruction that a prototype with `[[vk::ext_instruction]]` stands for.
    pub(super) fn instruction_of(&mut self, function: &hlsl::Function) -> Option<SpirvInstruction> {
        let attribute = function.declared.attribute("vk::ext_instruction")?;
        if function.body.is_some() {
            error!(self, BAD_ATTRIBUTE, attribute.span, "a function that is an instruction cannot have a body");
        }
        let set = (attribute.arguments.len() > 1).then(|| self.attribute_string(attribute, 1)).flatten();
        Some(SpirvInstruction { set: set.filter(|&set| set != Name::EMPTY), id: self.attribute_number(attribute, 0)? })
    }

    /// One instruction that the tree has no operator for. The flags of an operand may make it a literal or a pointer.
    pub fn instruction(&mut self, op: glasswing_spirv::Op, operands: &[NodeId], ty: Type, span: Span) -> NodeId {
        let instruction = Some(SpirvInstruction { set: None, id: op.0 });
        let parameter = |&operand: &NodeId| {
            let flags = self.unit[operand].qualifiers.flags & (Flags::SPIRV_BY_REFERENCE | Flags::SPIRV_LITERAL);
            self.unit.variables.push(Variable::new(
                Name::EMPTY,
                self.ty(operand),
                Qualifiers::new(Storage::ParameterIn).with(flags),
                span,
            ))
        };
        let parameters = operands.iter().map(parameter).collect();
        let function: FunctionId = self.unit.functions.push(Function {
            instruction,
            parameters,
            ..Function::new(Name::EMPTY, ty, Qualifiers::TEMPORARY, span)
        });
        self.plain_call(function, operands, span)
    }

    /// A number as a literal operand of an [instruction](Self::instruction).
    pub fn literal_operand(&mut self, value: u32, span: Span) -> NodeId {
        let node = self.unit.add_constant(&[Value::Uint(value.into())], Type::UINT, span);
        self.unit[node].qualifiers.flags |= Flags::SPIRV_LITERAL;
        node
    }

    /// Gives the entry point an execution mode with literal operands, and what that needs.
    pub fn add_execution_mode(&mut self, mode: ExecutionMode, literals: &[u32]) {
        let operands = literals.iter().map(|&value| self.literal_operand(value, Span::NONE)).collect();
        self.unit.modes.spirv_modes.push(SpirvEnumerant { form: OperandForm::Literal, number: mode.0, operands });
        self.require_for(mode.entry());
    }

    /// `vk::ext_execution_mode(mode, operands..)`, and the same with ids.
    pub fn execution_mode(&mut self, call: Call<'_>, form: OperandForm) -> Built {
        let (&mode, operands) = call.arguments.split_first()?;
        let number = u32::try_from(self.unit.constant_int(mode)?).ok()?;
        let fits = |&operand: &NodeId| {
            self.unit[operand].qualifiers.is_constant()
                && (form == OperandForm::Id || self.unit.constant(operand).is_some())
        };
        operands.iter().all(fits).then_some(())?;
        self.if_reached(Effect::Mode(SpirvEnumerant { form, number, operands: operands.to_vec() }));
        Some(self.statements(&[], call.span))
    }
}
