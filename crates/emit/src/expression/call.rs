//! Calls of the shader's own functions, and of `spirv_instruction` ones.

use glasswing_spirv::{Id, Op, StorageClass, operands};
use glasswing_tree::{
    Flags, Function, FunctionId, ModeFlags, NodeId, NodeKind, SpirvInstruction, Storage, Type, Variable,
};
use smallvec::SmallVec;

use crate::Emitter;
use crate::access::Access;
use crate::builder::Operands;
use crate::decorations::is_relaxed;
use crate::memory::Memory;

impl Emitter<'_> {
    #[inline(never)]
    pub(super) fn call(&mut self, id: NodeId, callee: FunctionId, arguments: &[NodeId]) -> Id {
        let unit = self.unit;
        let function = &unit.functions[callee];
        if let Some(instruction) = function.instruction {
            return self.intrinsic_call(id, function, instruction, arguments);
        }
        if self.functions[callee.index()].is_none() {
            return self.unsupported(unit[id].span, "a call of a function without a body");
        }
        let parameters = || function.parameters.iter().map(|&parameter| &unit.variables[parameter]);
        // Every argument is evaluated before any is copied in.
        let mut places = SmallVec::<[Access; 2]>::new();
        for (&argument, parameter) in arguments.iter().zip(parameters()) {
            let is_value = self.is_passed_by_value(parameter)
                || (parameter.qualifiers.storage == Storage::ParameterIn
                    && !self.is_passed_as_it_is(parameter)
                    && self.is_read_at_once(argument, id));
            places.push(if is_value { Access::of_value(self.value(argument)) } else { self.access(argument) });
        }
        let mut operands = Operands::from_slice(&operands![self.functions[callee.index()]]);
        for ((&argument, parameter), place) in arguments.iter().zip(parameters()).zip(&places) {
            operands.push(self.pass(argument, parameter, place.clone()).into());
        }
        if self.has_instances(callee) {
            let types = operands[1..].iter().map(|operand| self.type_of(operand.id())).collect();
            operands[0] = self.instance(callee, types).into();
        }
        let ty = self.qualified_type(function.result, function.result_qualifiers);
        let result = self.op(Op::FunctionCall, ty, &operands);
        self.with_precision(result, unit[id].qualifiers.precision);
        self.mark_non_uniform(result, unit[id].qualifiers.flags);
        for (index, parameter) in parameters().enumerate().take(arguments.len()) {
            if parameter.qualifiers.storage.is_written_parameter()
                && !self.is_passed_in_place(parameter, &places[index])
            {
                let value = self.load_pointer(operands[index + 1].id(), Memory::default());
                self.mark_non_uniform(value, unit[arguments[index]].qualifiers.flags);
                self.assign(&mut places[index], arguments[index], value);
            }
        }
        result
    }

    fn is_read_at_once(&self, argument: NodeId, call: NodeId) -> bool {
        self.unit.modes.has(ModeFlags::ORDERED_ARGUMENTS)
            || (!self.unit.dialect.is_hlsl() && self.is_written_later(argument, call))
    }

    /// Whether a later argument of `call` assigns to the variable of `argument`, as in `f(i, i++)`. Nodes are
    /// numbered as they are parsed, so the later arguments lie between the two.
    fn is_written_later(&self, argument: NodeId, call: NodeId) -> bool {
        let Some(variable) = self.unit.root_variable(argument) else { return false };
        (argument.index() + 1..call.index()).any(|index| match self.unit[NodeId::at(index)].kind {
            NodeKind::Unary { op, operand: target } | NodeKind::Binary { op, left: target, .. } => {
                op.modifies_operand() && self.unit.root_variable(target) == Some(variable)
            }
            _ => false,
        })
    }

    fn is_passed_in_place(&self, parameter: &Variable, place: &Access) -> bool {
        self.is_passed_as_it_is(parameter)
            || (self.may_be_payload(parameter)
                && place.is_addressable()
                && self.storage_class_of(place.base) == StorageClass::IncomingRayPayloadKHR)
    }

    /// What the call takes for one argument: its own pointer, its value, or a pointer to a copy.
    fn pass(&mut self, argument: NodeId, parameter: &Variable, mut place: Access) -> Id {
        if self.is_passed_in_place(parameter, &place) {
            if self.is_reference(parameter) {
                self.spill(&mut place);
            }
            let pointer = self.pointer(&mut place);
            self.mark_non_uniform(pointer, place.memory.flags);
            return pointer;
        }
        let (ty, precision) = (self.qualified_type(parameter.ty, parameter.qualifiers), parameter.qualifiers.precision);
        if self.is_passed_by_value(parameter) {
            if self.type_of(place.base) == ty
                && is_relaxed(precision) == is_relaxed(self.unit[argument].qualifiers.precision)
            {
                return place.base;
            }
            return self.copy_of(place.base, ty, "arg", precision);
        }
        let copy = self.temporary(ty, "param", precision);
        if parameter.qualifiers.storage != Storage::ParameterOut {
            let value = self.load(&mut place, argument);
            self.copy_into(copy, value, Memory::default());
        }
        copy
    }

    /// `value` with another layout or precision, by way of a variable.
    pub(crate) fn copy_of(&mut self, value: Id, ty: Id, name: &str, precision: glasswing_tree::Precision) -> Id {
        let variable = self.temporary(ty, name, precision);
        self.copy_into(variable, value, Memory::default());
        let copy = self.load_pointer(variable, Memory::default());
        self.with_precision(copy, precision)
    }

    fn intrinsic_call(
        &mut self,
        id: NodeId,
        function: &Function,
        instruction: SpirvInstruction,
        arguments: &[NodeId],
    ) -> Id {
        let unit = self.unit;
        let mut operands = Operands::new();
        if let Some(set) = instruction.set {
            operands.extend(operands![self.module.import(&unit.names[set]), instruction.id]);
        }
        for (index, &argument) in arguments.iter().enumerate() {
            let parameter = function.parameters.get(index).map(|&parameter| unit.variables[parameter].qualifiers);
            let mut flags = unit[argument].qualifiers.flags;
            // In HLSL that flag says how the caller got the argument, not how the instruction takes it.
            if unit.dialect.is_hlsl() {
                flags -= Flags::SPIRV_BY_REFERENCE;
            }
            flags |= parameter.unwrap_or_default().flags;
            if flags.contains(Flags::SPIRV_LITERAL) {
                self.push_literal(argument, &mut operands);
            } else if flags.contains(Flags::SPIRV_BY_REFERENCE) {
                let mut place = self.access(argument);
                self.spill(&mut place);
                operands.push(self.pointer(&mut place).into());
            } else {
                let value = self.value(argument);
                operands.push(self.without_layout(value, unit[argument].ty).into());
            }
        }
        let op = if instruction.set.is_some() { Op::ExtInst } else { Op(instruction.id) };
        if op != Op::ExtInst && unit[id].ty == Type::VOID {
            if op.is_terminator() {
                self.terminate(op, &operands)
            } else {
                _ = self.effect(op, &operands)
            }
            return Id::NONE;
        }
        let ty = self.node_type(id);
        let result = self.op(op, ty, &operands);
        self.with_precision(result, unit[id].qualifiers.precision)
    }
}
