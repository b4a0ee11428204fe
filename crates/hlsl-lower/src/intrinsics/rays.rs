//! The intrinsics of ray tracing, mesh and amplification shaders, and the methods of `RayQuery`.

use glasswing_base::Span;
use glasswing_lang::{Stage, Stages};
use glasswing_tree::{
    BranchKind, BuiltIn, Layout, NodeId, NodeKind, Op, Opaque, Qualifiers, Scalar, Storage, Type, Value, Variable,
    VariableId,
};

use super::{Built, Call};
use crate::Lowerer;
use crate::entry::Effect;
use crate::expression::Nodes;

const FLOAT3: Type = Type::vector(Scalar::Float, 3);
const UINT3: Type = Type::vector(Scalar::Uint, 3);
/// HLSL's `float4x3`. A `float3x4` is its transpose.
const TRANSFORM: Type = Type::matrix(Scalar::Float, 4, 3);

const HITS: Stages = Stages::of(&[Stage::AnyHit, Stage::ClosestHit]);
const ON_OBJECT: Stages = Stages(HITS.0 | Stages::of(&[Stage::Intersection]).0);
const ON_RAY: Stages = Stages(ON_OBJECT.0 | Stages::of(&[Stage::Miss]).0);
const TRACING: Stages = Stages::of(&[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss]);

/// The functions that read a built-in. A name in `3x4`, or a matrix's without a size, gives its transpose.
const SYSTEM_VALUES: [(&str, BuiltIn, Type, Stages); 20] = [
    ("DispatchRaysIndex", BuiltIn::LaunchId, UINT3, Stages::RAY_TRACING),
    ("DispatchRaysDimensions", BuiltIn::LaunchSize, UINT3, Stages::RAY_TRACING),
    ("WorldRayOrigin", BuiltIn::WorldRayOrigin, FLOAT3, ON_RAY),
    ("WorldRayDirection", BuiltIn::WorldRayDirection, FLOAT3, ON_RAY),
    ("RayTMin", BuiltIn::RayTmin, Type::FLOAT, ON_RAY),
    ("RayTCurrent", BuiltIn::RayTmax, Type::FLOAT, ON_RAY),
    ("RayFlags", BuiltIn::IncomingRayFlags, Type::UINT, ON_RAY),
    ("InstanceIndex", BuiltIn::InstanceId, Type::UINT, ON_OBJECT),
    ("InstanceID", BuiltIn::InstanceCustomIndex, Type::UINT, ON_OBJECT),
    ("GeometryIndex", BuiltIn::GeometryIndexExt, Type::UINT, ON_OBJECT),
    ("PrimitiveIndex", BuiltIn::PrimitiveId, Type::UINT, ON_OBJECT),
    ("ObjectRayOrigin", BuiltIn::ObjectRayOrigin, FLOAT3, ON_OBJECT),
    ("ObjectRayDirection", BuiltIn::ObjectRayDirection, FLOAT3, ON_OBJECT),
    ("ObjectToWorld", BuiltIn::ObjectToWorld, TRANSFORM, ON_OBJECT),
    ("ObjectToWorld3x4", BuiltIn::ObjectToWorld, TRANSFORM, ON_OBJECT),
    ("ObjectToWorld4x3", BuiltIn::ObjectToWorld, TRANSFORM, ON_OBJECT),
    ("WorldToObject", BuiltIn::WorldToObject, TRANSFORM, ON_OBJECT),
    ("WorldToObject3x4", BuiltIn::WorldToObject, TRANSFORM, ON_OBJECT),
    ("WorldToObject4x3", BuiltIn::WorldToObject, TRANSFORM, ON_OBJECT),
    ("HitKind", BuiltIn::HitKind, Type::UINT, HITS),
];

/// The methods of `RayQuery` without arguments that speak of the query as a whole.
const QUERY_METHODS: [(&str, Op, Type); 7] = [
    ("Proceed", Op::RayQueryProceedEXT, Type::BOOL),
    ("Abort", Op::RayQueryTerminateEXT, Type::VOID),
    ("CommitNonOpaqueTriangleHit", Op::RayQueryConfirmIntersectionEXT, Type::VOID),
    ("RayFlags", Op::RayQueryGetRayFlagsEXT, Type::UINT),
    ("RayTMin", Op::RayQueryGetRayTMinEXT, Type::FLOAT),
    ("WorldRayOrigin", Op::RayQueryGetWorldRayOriginEXT, FLOAT3),
    ("WorldRayDirection", Op::RayQueryGetWorldRayDirectionEXT, FLOAT3),
];

/// Those that speak of an intersection, without their `Candidate` or `Committed`.
const INTERSECTION_METHODS: [(&str, Op, Type); 17] = [
    ("Type", Op::RayQueryGetIntersectionTypeEXT, Type::UINT),
    ("Status", Op::RayQueryGetIntersectionTypeEXT, Type::UINT),
    ("RayT", Op::RayQueryGetIntersectionTEXT, Type::FLOAT),
    ("TriangleRayT", Op::RayQueryGetIntersectionTEXT, Type::FLOAT),
    ("InstanceIndex", Op::RayQueryGetIntersectionInstanceIdEXT, Type::UINT),
    ("InstanceID", Op::RayQueryGetIntersectionInstanceCustomIndexEXT, Type::UINT),
    (
        "InstanceContributionToHitGroupIndex",
        Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT,
        Type::UINT,
    ),
    ("GeometryIndex", Op::RayQueryGetIntersectionGeometryIndexEXT, Type::UINT),
    ("PrimitiveIndex", Op::RayQueryGetIntersectionPrimitiveIndexEXT, Type::UINT),
    ("ObjectRayOrigin", Op::RayQueryGetIntersectionObjectRayOriginEXT, FLOAT3),
    ("ObjectRayDirection", Op::RayQueryGetIntersectionObjectRayDirectionEXT, FLOAT3),
    ("ObjectToWorld3x4", Op::RayQueryGetIntersectionObjectToWorldEXT, TRANSFORM),
    ("ObjectToWorld4x3", Op::RayQueryGetIntersectionObjectToWorldEXT, TRANSFORM),
    ("WorldToObject3x4", Op::RayQueryGetIntersectionWorldToObjectEXT, TRANSFORM),
    ("WorldToObject4x3", Op::RayQueryGetIntersectionWorldToObjectEXT, TRANSFORM),
    ("TriangleBarycentrics", Op::RayQueryGetIntersectionBarycentricsEXT, Type::vector(Scalar::Float, 2)),
    ("TriangleFrontFace", Op::RayQueryGetIntersectionFrontFaceEXT, Type::BOOL),
];

type Build = fn(&mut Lowerer<'_>, Call<'_>) -> Built;

/// The functions that act, and the stages that may call each.
const ACTIONS: [(&str, Build, Stages); 7] = [
    ("TraceRay", |this, call| this.trace_ray(call), TRACING),
    ("CallShader", |this, call| this.call_shader(call), Stages(TRACING.0 | Stages::of(&[Stage::Callable]).0)),
    ("ReportHit", |this, call| this.report_hit(call), Stages::of(&[Stage::Intersection])),
    ("IgnoreHit", |this, call| this.end_hit(call, BranchKind::IgnoreIntersection), Stages::of(&[Stage::AnyHit])),
    ("AcceptHitAndEndSearch", |this, call| this.end_hit(call, BranchKind::TerminateRay), Stages::of(&[Stage::AnyHit])),
    ("SetMeshOutputCounts", |this, call| this.set_mesh_counts(call), Stages::of(&[Stage::Mesh])),
    ("DispatchMesh", |this, call| this.dispatch_mesh(call), Stages::of(&[Stage::Task])),
];

impl Lowerer<'_> {
    pub(super) fn stage_intrinsic(&mut self, call: Call<'_>) -> Built {
        if let Some(&(text, build, stages)) = ACTIONS.iter().find(|row| row.0 == call.name) {
            self.needs_stage(stages, text, call.span);
            return build(self, call);
        }
        let &(text, built_in, ty, stages) = SYSTEM_VALUES.iter().find(|row| row.0 == call.name)?;
        let value = match self.needs_stage(stages, text, call.span) {
            true if built_in == BuiltIn::RayTmax && self.has_nv_rays() && HITS.contains(self.stage()) => {
                self.system_value(call, text, BuiltIn::HitTNv, ty)
            }
            true => self.system_value(call, text, built_in, ty),
            false => Some(self.number(0.0, ty, call.span)),
        };
        self.oriented(value?, call)
    }

    /// Whether `SPV_NV_ray_tracing` serves in the place of Khronos's.
    pub fn has_nv_rays(&self) -> bool {
        self.names_extension("SPV_NV_ray_tracing")
    }

    fn oriented(&mut self, value: NodeId, call: Call<'_>) -> Built {
        let is_transposed = self.ty(value).is_matrix() && !call.name.ends_with("4x3");
        if is_transposed { self.transpose(Call { arguments: &[value], ..call }) } else { Some(value) }
    }

    fn counts(&mut self, arguments: &[NodeId]) -> Option<Nodes> {
        arguments.iter().map(|&argument| self.fitted(argument, Type::UINT)).collect()
    }

    /// The scene, then `numbers`, then the origin, the nearest distance, the direction and the farthest distance.
    fn ray_arguments(&mut self, scene: NodeId, numbers: &[NodeId], ray: NodeId, steps: &mut Nodes) -> Option<Nodes> {
        let parts = [FLOAT3, Type::FLOAT, FLOAT3, Type::FLOAT];
        let is_ray = self.unit.types.as_struct(self.ty(ray))?.members.iter().map(|it| it.ty).eq(parts);
        (is_ray && self.ty(scene) == Type::opaque(Opaque::AccelerationStructure)).then_some(())?;
        let (mut arguments, ray) = (self.counts(numbers)?, self.repeatable("@ray", ray, steps));
        arguments.insert(0, scene);
        arguments.extend((0..4).map(|index| self.part_again(ray, index)));
        Some(arguments)
    }

    /// The variable of `storage` that carries values like `value` to another stage.
    fn channel(&mut self, storage: Storage, value: NodeId) -> Option<VariableId> {
        let (ty, count) =
            (Some(self.ty(value)).filter(|&ty| self.is_plain_data(ty))?, self.entry.stages.channels.len());
        if let Some(&known) = self.entry.stages.channels.get(&(storage, ty)) {
            return Some(known);
        }
        // The tree names a payload by its location.
        let is_located = matches!(storage, Storage::RayPayload | Storage::CallableData);
        let layout = Layout { location: is_located.then_some(count as u32), ..Layout::NONE };
        let (name, qualifiers) = (
            self.unit
                .root_variable(value)
                .filter(|_| self.rules.has_dxc_names)
                .map(|root| self.unit.variables[root].name)
                .unwrap_or_else(|| self.intern("@payload")),
            self.unit.with_layout(Qualifiers::new(storage), &layout),
        );
        let variable = self.unit.variables.push(Variable::new(name, ty, qualifiers, Span::NONE));
        if Stages::RAY_TRACING.contains(self.stage()) == is_located {
            self.unit.globals.push(variable);
        }
        self.entry.stages.channels.insert((storage, ty), variable);
        Some(variable)
    }

    fn fill_channel(&mut self, channel: VariableId, value: NodeId, steps: &mut Nodes) {
        let place = self.unit.add_symbol(channel, self.span(value));
        steps.push(self.assign_directly(Op::Assign, place, value, self.span(value)));
    }

    /// Runs `op` between copies of `place` to a channel and back.
    fn exchange(&mut self, op: Op, mut arguments: Nodes, place: NodeId, mut steps: Nodes) -> Built {
        let storage = if op == Op::TraceRayEXT { Storage::RayPayload } else { Storage::CallableData };
        let (channel, span) = (self.channel(storage, place)?, self.span(place));
        self.pin(place, &mut steps);
        let (value, location) =
            (self.again(place), self.unit.layout(self.unit.variables[channel].qualifiers).location?);
        self.fill_channel(channel, value, &mut steps);
        arguments.push(self.int(location.into(), span));
        let op = match op {
            Op::TraceRayEXT if self.has_nv_rays() => Op::TraceNV,
            Op::ExecuteCallableEXT if self.has_nv_rays() => Op::ExecuteCallableNV,
            _ => op,
        };
        steps.push(self.operation(op, &arguments, Type::VOID, span));
        let result = self.unit.add_symbol(channel, span);
        steps.push(self.assign(Op::Assign, place, result, span));
        Some(self.statements(&steps, span))
    }

    fn trace_ray(&mut self, call: Call<'_>) -> Built {
        let (&[scene, ref numbers @ .., ray, payload], 8) = (call.arguments, call.arguments.len()) else { return None };
        let mut steps = Nodes::new();
        let arguments = self.ray_arguments(scene, numbers, ray, &mut steps)?;
        self.note_ray_flags(arguments[1]);
        self.exchange(Op::TraceRayEXT, arguments, payload, steps)
    }

    fn call_shader(&mut self, call: Call<'_>) -> Built {
        let &[index, data] = call.arguments else { return None };
        let arguments = self.counts(&[index])?;
        self.exchange(Op::ExecuteCallableEXT, arguments, data, Nodes::new())
    }

    fn report_hit(&mut self, call: Call<'_>) -> Built {
        let (&[distance, kind, attributes], mut steps) = (call.arguments, Nodes::new()) else { return None };
        let channel = self.channel(Storage::HitAttribute, attributes)?;
        self.fill_channel(channel, attributes, &mut steps);
        let arguments = [self.fitted(distance, Type::FLOAT)?, self.fitted(kind, Type::UINT)?];
        let is_accepted = self.operation(Op::ReportIntersection, &arguments, Type::BOOL, call.span);
        Some(self.after(steps, is_accepted))
    }

    fn end_hit(&mut self, call: Call<'_>, kind: BranchKind) -> Built {
        if !self.has_nv_rays() {
            return Some(self.branch(kind, call.span));
        }
        let op = if kind == BranchKind::TerminateRay { Op::TerminateRayNV } else { Op::IgnoreIntersectionNV };
        Some(self.operation(op, &[], Type::VOID, call.span))
    }

    fn set_mesh_counts(&mut self, call: Call<'_>) -> Built {
        let counts = self.counts(call.arguments).filter(|counts| counts.len() == 2)?;
        if self.has_nv_meshes() {
            let set = self.set_nv_count(BuiltIn::PrimitiveCountNv, counts[1]);
            return Some(self.statements(&[counts[0], set], call.span));
        }
        Some(self.operation(Op::SetMeshOutputsEXT, &counts, Type::VOID, call.span))
    }

    fn dispatch_mesh(&mut self, call: Call<'_>) -> Built {
        let (&[x, y, z, payload], span, mut steps) = (call.arguments, call.span, Nodes::new()) else { return None };
        let is_shared = self
            .unit
            .root_variable(payload)
            .is_some_and(|root| self.unit.variables[root].qualifiers.storage == Storage::Shared);
        if self.rules.refuses_ill_formed && !is_shared && self.has_nv_meshes() {
            return Some(faulty!(self, MISMATCHED_TYPES, self.span(payload), "the payload must be `groupshared`"));
        }
        if self.has_nv_meshes() {
            steps.push(self.operation(Op::WorkgroupMemoryBarrierWithGroupSync, &[], Type::VOID, span));
            self.pin(payload, &mut steps);
            self.copy_nv_payload(payload, Storage::Out, &mut steps);
            let count = self
                .counts(&[x, y, z])?
                .into_iter()
                .reduce(|product, count| self.binary(Op::Multiply, product, count, span))?;
            steps.push(self.set_nv_count(BuiltIn::TaskCountNv, count));
            return Some(self.statements(&steps, span));
        }
        let variable = match self.unit[payload].kind {
            NodeKind::Symbol(id) if self.unit.variables[id].qualifiers.storage == Storage::Shared => {
                Some(id).filter(|_| self.is_plain_data(self.ty(payload)))?
            }
            _ => {
                let channel = self.channel(Storage::Shared, payload)?;
                self.fill_channel(channel, payload, &mut steps);
                channel
            }
        };
        self.if_reached(Effect::TaskPayload(variable));
        // The counts may be in the payload, which other invocations write.
        steps.push(self.operation(Op::WorkgroupMemoryBarrierWithGroupSync, &[], Type::VOID, span));
        let counts = self.counts(&[x, y, z])?;
        steps.push(self.operation(Op::EmitMeshTasksEXT, &counts, Type::VOID, span));
        Some(self.statements(&steps, span))
    }

    /// `fixed_flags` are those in the query's type.
    pub(super) fn query_method(&mut self, query: NodeId, fixed_flags: u32, call: Call<'_>) -> Built {
        let (text, span) = (call.name, call.span);
        let of_intersection = |prefix| INTERSECTION_METHODS.iter().find(|row| text.strip_prefix(prefix) == Some(row.0));
        let (&(_, op, ty), is_committed) = match (text, call.arguments) {
            ("TraceRayInline", _) => return self.begin_query(query, fixed_flags, call),
            ("CommitProceduralPrimitiveHit", &[distance]) => {
                let arguments = self.fitted(distance, Type::FLOAT).map(|distance| [query, distance]);
                return arguments.map(|it| self.operation(Op::RayQueryGenerateIntersectionEXT, &it, Type::VOID, span));
            }
            ("CandidateProceduralPrimitiveNonOpaque", []) => {
                let op = Op::RayQueryGetIntersectionCandidateAABBOpaqueEXT;
                let is_opaque = self.operation(op, &[query], Type::BOOL, span);
                return Some(self.unary(Op::LogicalNot, is_opaque, span));
            }
            _ => (QUERY_METHODS.iter().find(|row| row.0 == text).map(|row| (row, None)))
                .or(of_intersection("Candidate").map(|row| (row, Some(false))))
                .or(of_intersection("Committed").map(|row| (row, Some(true))))?,
        };
        let mut arguments = Nodes::from_slice(&[query]);
        arguments.extend(is_committed.map(|it| self.unit.add_constant(&[Value::Bool(it)], Type::BOOL, span)));
        let value = self.operation(op, &arguments, ty, span);
        self.oriented(value, call)
    }

    fn begin_query(&mut self, query: NodeId, fixed: u32, call: Call<'_>) -> Built {
        let (&[scene, flags, mask, ray], span, mut steps) = (call.arguments, call.span, Nodes::new()) else {
            return None;
        };
        let (fixed, flags) = (self.number(fixed.into(), Type::UINT, span), self.fitted(flags, Type::UINT)?);
        let flags = self.binary(Op::BitwiseOr, fixed, flags, span);
        self.note_ray_flags(flags);
        let mut arguments = self.ray_arguments(scene, &[flags, mask], ray, &mut steps)?;
        arguments.insert(0, query);
        steps.push(self.operation(Op::RayQueryInitializeEXT, &arguments, Type::VOID, span));
        Some(self.statements(&steps, span))
    }

    /// Skipping triangles or procedural primitives needs a capability.
    fn note_ray_flags(&mut self, flags: NodeId) {
        const SKIPPING: i64 = 0x300;
        if self.unit.constant_int(flags).is_some_and(|flags| flags & SKIPPING != 0) {
            self.unit.modes.flags |= glasswing_tree::ModeFlags::PRIMITIVE_CULLING;
        }
    }
}
