//! Hull shaders. The wrapper calls the patch constant function in one invocation, after a barrier.

use glasswing_base::Span;
use glasswing_tree::{BuiltIn, Flags, FunctionId, NodeId, Op, Qualifiers, Storage, Type, Variable};

use super::ports::{Home, Leaf, Port};
use super::{Argument, Wrapper};
use crate::Lowerer;
use crate::declare::Declared;
use crate::expression::Nodes;
use crate::hlsl::{Attribute, Class};
use crate::roots::functions_named;

pub(super) struct PatchConstants {
    /// The number of the control point.
    pub invocation: NodeId,
    function: Option<FunctionId>,
    result: Option<Port>,
    arguments: Vec<Argument>,
}

fn class(argument: &Argument) -> Option<Class> {
    argument.parameter.declared.class
}

impl Lowerer<'_> {
    pub(super) fn find_patch_function(&mut self, attribute: &Attribute) {
        let Some(name) = self.attribute_string(attribute, 0) else { return };
        match functions_named(self.program, &self.unit.names, self.text(name))[..] {
            [source] => self.entry.patch_function = Some(self.function(source)),
            _ => {
                _ = error!(
                    self,
                    BAD_ENTRY_POINT,
                    attribute.span,
                    "there must be exactly one function named `{}`",
                    self.text(name)
                )
            }
        }
    }

    /// Declares the variables that the patch constant function needs.
    pub(super) fn prepare_patch_constants(&mut self, wrapper: &Wrapper, span: Span) -> PatchConstants {
        let invocation = self.entry.inputs.get(&BuiltIn::InvocationId).copied().unwrap_or_else(|| {
            let qualifiers = Qualifiers { built_in: Some(BuiltIn::InvocationId), ..Qualifiers::new(Storage::In) };
            let name = self.intern("InvocationId");
            self.add_global(Variable::new(name, Type::UINT, qualifiers, Span::NONE))
        });
        let invocation = self.unit.add_symbol(invocation, span);
        let mut patch = PatchConstants { invocation, function: None, result: None, arguments: Vec::new() };
        let Some(function) = self.entry.patch_function else { return patch };
        let signature = self.functions.signature(function).clone();
        for parameter in signature.parameters {
            let (mut argument, declared) = (self.entry_argument(parameter), &parameter.declared);
            match (class(&argument), wrapper.arguments.iter().find(|it| class(it) == Some(Class::InputPatch))) {
                (Some(Class::InputPatch), Some(shared))
                    if self.rules.refuses_ill_formed
                        && self.part_count(self.ty(shared.value)) != self.part_count(declared.ty) =>
                {
                    error!(self, BAD_ENTRY_POINT, declared.span, "this patch must have the size of the entry point's");
                }
                (Some(Class::InputPatch), Some(shared)) => argument.value = shared.value,
                (Some(Class::InputPatch), None) if self.rules.has_dxc_ports => {
                    argument.input = Some(self.input_port(declared))
                }
                (Some(Class::InputPatch), None) => {
                    error!(self, BAD_ENTRY_POINT, declared.span, "the entry point must take this `InputPatch` too");
                }
                (Some(Class::OutputPatch), _)
                    if self.rules.refuses_ill_formed
                        && self.unit.modes.vertices != Some(self.part_count(declared.ty)) =>
                {
                    error!(
                        self,
                        BAD_ENTRY_POINT,
                        declared.span,
                        "this patch must have the size that `outputcontrolpoints` gives"
                    );
                }
                (Some(Class::OutputPatch), _) => {}
                _ if self.is_stage_input(&parameter) => {
                    argument.input = Some(self.add_port(declared, false, None, Flags::empty()))
                }
                _ if self.is_uniform_parameter(&parameter) => {}
                _ => argument.output = Some(self.add_port(declared, true, None, Flags::PATCH)),
            }
            patch.arguments.push(argument);
        }
        if signature.result.ty != Type::VOID {
            let name = self.intern("@patchConstantOutput");
            patch.result = Some(self.add_port(&Declared { name, ..signature.result }, true, None, Flags::PATCH));
        }
        PatchConstants { function: Some(function), ..patch }
    }

    pub(super) fn call_patch_function(
        &mut self,
        main: FunctionId,
        wrapper: &Wrapper,
        patch: PatchConstants,
        body: &mut Nodes,
    ) {
        let (Some(function), span) = (patch.function, self.span(patch.invocation)) else { return };
        let (mut steps, mut arguments) = (Nodes::new(), Nodes::new());
        for argument in &patch.arguments {
            if class(argument) == Some(Class::OutputPatch) {
                self.compute_control_points(main, wrapper, argument.value, &mut steps);
            }
            arguments.push(match argument.input.as_ref().map(|port| (port, &*port.leaves)) {
                Some((port, &[Leaf { home: Home::Variable(id), .. }])) if !port.is_split => {
                    self.unit.add_symbol(id, span)
                }
                other => {
                    steps.extend(other.map(|(port, _)| self.copy_port(port, argument.value, None, span)));
                    self.again(argument.value)
                }
            });
        }
        let call = self.call_function(function, None, arguments, false, span);
        match &patch.result {
            Some(port) => {
                let result = self.save("@patchConstantResult", call, &mut steps);
                steps.push(self.copy_port(port, result, None, span));
            }
            None => steps.push(call),
        }
        for argument in &patch.arguments {
            steps.extend(argument.output.as_ref().map(|port| self.copy_port(port, argument.value, None, span)));
        }
        let (invocation, zero) = (self.again(patch.invocation), self.int(0, span));
        let (is_first, steps) =
            (self.plain_binary(Op::Equal, invocation, zero, Type::BOOL), self.statements(&steps, span));
        body.push(self.operation(Op::Barrier, &[], Type::VOID, span));
        body.push(self.when(is_first, steps, span));
    }

    /// Fills the `OutputPatch` `points` from the outputs, or as glslang does by calling the entry point for each control point.
    fn compute_control_points(&mut self, main: FunctionId, wrapper: &Wrapper, points: NodeId, steps: &mut Nodes) {
        let (span, invocation) = (self.span(points), self.entry.inputs.get(&BuiltIn::InvocationId).copied());
        let is_readable = |port: &&Port| {
            self.rules.has_dxc_ports && port.leaves.iter().all(|leaf| matches!(leaf.home, Home::Variable(_)))
        };
        if let Some(outputs) = wrapper.result.as_ref().filter(is_readable) {
            return steps.push(self.copy_port(&Port { is_output: false, ..outputs.clone() }, points, None, span));
        }
        for index in 0..self.part_count(self.ty(points)) {
            let value = |argument: &Argument| match argument.input.as_ref().map(|port| (port.is_split, &*port.leaves)) {
                Some((false, &[Leaf { home: Home::Variable(id), .. }])) if Some(id) == invocation => {
                    self.number(index.into(), Type::UINT, span)
                }
                _ => self.again(argument.value),
            };
            let arguments = wrapper.arguments.iter().map(value).collect();
            let (place, point) =
                (self.part_again(points, index), self.call_function(main, None, arguments, false, span));
            steps.push(self.assign_directly(Op::Assign, place, point, span));
        }
    }
}
