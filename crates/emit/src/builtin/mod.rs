//! The instructions of built-in functions. Each operator's row in the `tree` crate says which way it takes.

mod arithmetic;
mod atomics;
mod barriers;
mod cooperative;
mod images;
mod messages;
mod outputs;
mod rays;
mod subgroups;
mod textures;

use glasswing_spirv::{Capability, Id, Op as S, operands};
use glasswing_tree::{Lowering, NodeId, Op, Opaque, Qualifiers, Scalar, Storage, Type};

use crate::Emitter;
use crate::builder::{Ids, ids};
use crate::expression::operation_qualifiers;

/// One call of a built-in function.
#[derive(Clone, Copy)]
struct Call<'a> {
    node: NodeId,
    op: Op,
    arguments: &'a [NodeId],
}

impl Emitter<'_> {
    /// Emits `node`, a call of a built-in function, with its arguments. Gives `Id::NONE` if it returns nothing.
    pub(crate) fn built_in_function(&mut self, node: NodeId, op: Op, arguments: &[NodeId]) -> Id {
        let call = Call { node, op, arguments };
        self.check_operation(node, op, arguments);
        for &capability in op.capabilities() {
            self.require_with_extension(capability);
        }
        match op.lowering() {
            Lowering::Language | Lowering::Missing => self.unsupported(self.unit[node].span, op.dump_name()),
            Lowering::Special => self.special_function(call),
            Lowering::Core(instruction) => self.core_function(call, instruction),
            Lowering::Derivative(instruction) => self.derivative(call, instruction),
            Lowering::Attachment(instruction) => self.attachment_read(call, instruction),
            Lowering::Integer(signed, unsigned) => {
                self.core_function(call, if self.argument_scalar(call, 0).is_signed() { signed } else { unsigned })
            }
            Lowering::Standard(instruction) => self.standard_function(call, instruction),
            Lowering::Typed(instructions) => self.typed_function(call, instructions),
            Lowering::Operator(op) => self.operator_function(call, op),
            Lowering::Pair(instruction) => self.two_results(call, instruction),
            Lowering::Interpolate(instruction) => self.interpolate(call, None, instruction.0),
            Lowering::Trinary(float) => self.trinary(call, float),
            Lowering::Gcn(instruction) => self.vendor_function(call, "SPV_AMD_gcn_shader", instruction.0),
            Lowering::Ballot(instruction) => self.vendor_function(call, "SPV_AMD_shader_ballot", instruction.0),
            Lowering::Texture(form) => self.texture(call, form, None),
            Lowering::GatherMode(form, mode) => self.texture(call, form, Some(mode)),
            Lowering::Footprint(form) => self.footprint(call, form),
            Lowering::Filter(instruction) => self.filter(call, instruction),
            Lowering::Image(form) => self.image(call, form),
            Lowering::Query(instruction) => self.query(call, instruction),
            Lowering::Atomic(update) => self.atomic(call, update),
            Lowering::ImageAtomic(update) => self.image_atomic(call, update),
            Lowering::Fence(scope, fenced) => self.barrier(call, None, scope, fenced),
            Lowering::Sync(execution, scope, fenced) => self.barrier(call, Some(execution), scope, fenced),
            Lowering::Subgroup(instruction) => self.subgroup(call, instruction, None, None),
            Lowering::Group(reduction, operation) => self.subgroup_reduction(call, reduction, operation),
            Lowering::QuadSwap(direction) => self.subgroup(call, S::GroupNonUniformQuadSwap, None, Some(direction)),
            Lowering::PerComponent(instruction) => self.per_component(call, instruction, None),
            Lowering::Invocations(reduction, operation) => self.invocations(call, reduction, operation, false),
            Lowering::Active(reduction, operation) => self.invocations(call, reduction, operation, true),
            Lowering::Timer(scope) => {
                let scope = self.uint(scope.0);
                self.finish(call, S::ReadClockKHR, &[scope])
            }
            Lowering::Located(instruction, place) => self.located(call, instruction, place),
            Lowering::Create(instruction) => {
                self.values(arguments);
                self.finish(call, instruction, &[])
            }
            Lowering::Cooperative => self.cooperative(call),
        }
    }

    fn special_function(&mut self, call: Call<'_>) -> Id {
        match call.op {
            Op::Atan => self.arc_tangent(call),
            Op::Mix => self.mix(call),
            Op::Dot => self.dot(call),
            Op::Modf | Op::Frexp => self.split_float(call),
            Op::DotEXT | Op::DotAccSatEXT | Op::DotPacked4x8EXT | Op::DotPacked4x8AccSatEXT => self.integer_dot(call),
            Op::SaturatedConvertEXT => self.saturated_convert(call),
            Op::InterpolateAtVertexAMD => self.interpolate(call, Some("SPV_AMD_shader_explicit_vertex_parameter"), 1),
            Op::SubpassLoad | Op::SubpassLoadMultisampled => self.subpass_load(call),
            Op::FragmentFetchAMD => self.fragment_fetch(call, S::FragmentFetchAMD),
            Op::FragmentMaskFetchAMD => self.fragment_fetch(call, S::FragmentMaskFetchAMD),
            Op::Barrier | Op::ControlBarrierArrive | Op::ControlBarrierWait => self.control_barrier(call),
            Op::BallotARB => self.wide_ballot(call),
            Op::ReorderThreadNV | Op::ReorderThreadEXT => self.reorder_thread(call),
            Op::DebugPrintfEXT => self.debug_printf(call),
            Op::AbortEXT => self.abort(call),
            Op::EmitMeshTasksEXT => self.emit_mesh_tasks(call),
            Op::HelperInvocationEXT => {
                self.require(Capability::DemoteToHelperInvocation, "SPV_EXT_demote_to_helper_invocation");
                self.finish(call, S::IsHelperInvocationEXT, &[])
            }
            _ => self.unsupported(self.unit[call.node].span, call.op.dump_name()),
        }
    }

    /// Declares a capability, and the extension that it comes from unless some version of SPIR-V has it.
    fn require_with_extension(&mut self, capability: Capability) {
        self.capability(capability);
        if let Some(name) = capability.entry().filter(|it| it.version().is_none()).and_then(|it| it.extensions().next())
        {
            self.extension(name);
        }
    }

    fn argument_type(&self, call: Call<'_>, index: usize) -> Type {
        self.unit[call.arguments[index]].ty
    }

    fn argument_scalar(&self, call: Call<'_>, index: usize) -> Scalar {
        self.unit.types.scalar_of(self.argument_type(call, index)).unwrap_or(Scalar::Uint)
    }

    fn result_type(&mut self, call: Call<'_>) -> Id {
        self.type_id(self.unit[call.node].ty)
    }

    fn call_qualifiers(&self, call: Call<'_>) -> Qualifiers {
        operation_qualifiers(&self.unit[call.node])
    }

    /// Evaluates arguments in order. A ray query or a hit object gives its pointer.
    fn values(&mut self, arguments: &[NodeId]) -> Ids {
        let value = |&argument: &NodeId| match self.unit[argument].ty.as_opaque() {
            Some(Opaque::RayQuery | Opaque::HitObjectNv | Opaque::HitObjectExt) => self.address(argument).pointer,
            _ => self.value(argument),
        };
        arguments.iter().map(value).collect()
    }

    /// Writes the one instruction of a call.
    fn finish(&mut self, call: Call<'_>, instruction: S, operands: &[Id]) -> Id {
        if self.unit[call.node].ty == Type::VOID {
            self.effect(instruction, &ids(operands));
            return Id::NONE;
        }
        let ty = self.result_type(call);
        let result =
            self.bits_in_words(instruction, ty, operands).unwrap_or_else(|| self.op_ids(instruction, ty, operands));
        self.decorated(result, self.call_qualifiers(call))
    }

    fn core_function(&mut self, call: Call<'_>, instruction: S) -> Id {
        if call.arguments.first().is_some_and(|&first| self.unit[first].ty.as_opaque().is_some()) {
            return self.ray_function(call, instruction);
        }
        if instruction == S::ImageSparseTexelsResident {
            self.capability(Capability::SparseResidency);
        }
        let values = self.values(call.arguments);
        self.finish(call, instruction, &values)
    }

    fn vendor_function(&mut self, call: Call<'_>, set: &str, instruction: u32) -> Id {
        let (values, ty, set) = (self.values(call.arguments), self.result_type(call), self.module.import(set));
        let result = self.extended(set, instruction, ty, &values);
        self.decorated(result, self.call_qualifiers(call))
    }

    /// The task's payload, if it has one, is an operand too.
    fn emit_mesh_tasks(&mut self, call: Call<'_>) -> Id {
        let (unit, mut operands) = (self.unit, ids(&self.values(call.arguments)));
        let is_payload = |&&it: &&_| unit.variables[it].qualifiers.storage == Storage::TaskPayloadShared;
        if let Some(&payload) = unit.globals.iter().find(is_payload) {
            operands.extend(operands![self.variable(payload)]);
        }
        self.terminate(S::EmitMeshTasksEXT, &operands);
        Id::NONE
    }
}
