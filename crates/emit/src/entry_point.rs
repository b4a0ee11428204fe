//! The module's header: the memory model, the entry point, its execution modes, and what its stage needs.

use glasswing_lang::{Extension, Stage};
use glasswing_spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode as Mode, ExecutionModel as Model, Id, MemoryModel, Op,
    Operand, Section, StorageClass, operands,
};
use glasswing_tree::{
    BuiltIn, DepthLayout, Interlock, ModeFlags, OperandForm, Primitive, Scalar, Spacing, StencilLayout, Type, Winding,
};

use crate::Emitter;
use crate::builder::ids;
use crate::decorations::Target;

type Needs = (Option<Capability>, &'static str);

const TILE_IMAGE: &str = "SPV_EXT_shader_tile_image";
const EARLY_AND_LATE: &str = "SPV_AMD_shader_early_and_late_fragment_tests";

/// The modes without operands that one flag turns on.
const FLAG_MODES: [(ModeFlags, Mode, Needs); 17] = [
    (ModeFlags::PIXEL_CENTER_INTEGER, Mode::PixelCenterInteger, (None, "")),
    (ModeFlags::EARLY_FRAGMENT_TESTS, Mode::EarlyFragmentTests, (None, "")),
    (ModeFlags::EARLY_AND_LATE_FRAGMENT_TESTS, Mode::EarlyAndLateFragmentTestsAMD, (None, EARLY_AND_LATE)),
    (
        ModeFlags::POST_DEPTH_COVERAGE,
        Mode::PostDepthCoverage,
        (Some(Capability::SampleMaskPostDepthCoverage), "SPV_KHR_post_depth_coverage"),
    ),
    (
        ModeFlags::NON_COHERENT_COLOR_READ,
        Mode::NonCoherentColorAttachmentReadEXT,
        (Some(Capability::TileImageColorReadAccessEXT), TILE_IMAGE),
    ),
    (
        ModeFlags::NON_COHERENT_DEPTH_READ,
        Mode::NonCoherentDepthAttachmentReadEXT,
        (Some(Capability::TileImageDepthReadAccessEXT), TILE_IMAGE),
    ),
    (
        ModeFlags::NON_COHERENT_STENCIL_READ,
        Mode::NonCoherentStencilAttachmentReadEXT,
        (Some(Capability::TileImageStencilReadAccessEXT), TILE_IMAGE),
    ),
    (
        ModeFlags::NON_COHERENT_TILE_READ,
        Mode::NonCoherentTileAttachmentReadQCOM,
        (Some(Capability::TileShadingQCOM), "SPV_QCOM_tile_shading"),
    ),
    (ModeFlags::DEPTH_REPLACING, Mode::DepthReplacing, (None, "")),
    (ModeFlags::STENCIL_REPLACING, Mode::StencilRefReplacingEXT, (None, "")),
    (ModeFlags::POINT_MODE, Mode::PointMode, (None, "")),
    (ModeFlags::XFB, Mode::Xfb, (Some(Capability::TransformFeedback), "")),
    (
        ModeFlags::SUBGROUP_UNIFORM_CONTROL_FLOW,
        Mode::SubgroupUniformControlFlowKHR,
        (None, "SPV_KHR_subgroup_uniform_control_flow"),
    ),
    (ModeFlags::MAXIMAL_RECONVERGENCE, Mode::MaximallyReconvergesKHR, (None, "SPV_KHR_maximal_reconvergence")),
    (ModeFlags::QUAD_DERIVATIVES, Mode::QuadDerivativesKHR, (Some(Capability::QuadControlKHR), "SPV_KHR_quad_control")),
    (ModeFlags::FULL_QUADS, Mode::RequireFullQuadsKHR, (Some(Capability::QuadControlKHR), "SPV_KHR_quad_control")),
    (
        ModeFlags::INDEXING_64_BIT,
        Mode::Shader64BitIndexingEXT,
        (Some(Capability::Shader64BitIndexingEXT), "SPV_EXT_shader_64bit_indexing"),
    ),
];

impl Emitter<'_> {
    fn execution_model(&mut self) -> Model {
        let is_ext = self.requests(Extension::EXT_mesh_shader);
        let (model, capability) = match self.unit.dialect.stage {
            Stage::Vertex => (Model::Vertex, Capability::Shader),
            Stage::TessControl => (Model::TessellationControl, Capability::Tessellation),
            Stage::TessEvaluation => (Model::TessellationEvaluation, Capability::Tessellation),
            Stage::Geometry => (Model::Geometry, Capability::Geometry),
            Stage::Fragment => (Model::Fragment, Capability::Shader),
            Stage::Compute => (Model::GLCompute, Capability::Shader),
            stage @ (Stage::Task | Stage::Mesh) => {
                self.require_mesh_shading();
                let models = if is_ext { [Model::TaskEXT, Model::MeshEXT] } else { [Model::TaskNV, Model::MeshNV] };
                return models[usize::from(stage == Stage::Mesh)];
            }
            stage => {
                self.require_ray_tracing();
                return Model(Model::RayGenerationKHR.0 + stage as u32 - Stage::RayGeneration as u32);
            }
        };
        self.capability(capability);
        model
    }

    fn require_ray_tracing(&mut self) {
        if self.requests(Extension::NV_ray_tracing) {
            self.require(Capability::RayTracingNV, "SPV_NV_ray_tracing");
        } else {
            self.require(Capability::RayTracingKHR, "SPV_KHR_ray_tracing");
        }
    }

    /// Writes the header. It comes last, when the interface and the capabilities are known.
    pub(crate) fn emit_header(&mut self) {
        let unit = self.unit;
        self.span = unit.entry_point.map_or(self.span, |function| unit.functions[function].span);
        let model = self.execution_model();
        self.require_for_unit();
        if let Some(entry_point) = unit.entry_point.filter(|_| !self.options.no_link) {
            let id = self.functions[entry_point.index()];
            self.execution_modes(id);
            self.alias_shared_blocks();
            let name = &unit.names[unit.entry_point_name];
            self.module.add_with_string(
                Section::EntryPoints,
                Op::EntryPoint,
                &operands![model, id],
                name,
                &ids(&self.interface),
            );
        }
        let mut addressing = AddressingModel::Logical;
        if unit.modes.has(ModeFlags::PHYSICAL_STORAGE_BUFFER) {
            addressing = AddressingModel::PhysicalStorageBuffer64;
            self.capability(Capability::PhysicalStorageBufferAddresses);
            self.extension_before(5, "SPV_KHR_physical_storage_buffer");
        }
        let mut memory = MemoryModel::GLSL450;
        if self.has_vulkan_memory_model() || self.module.has_capability(Capability::VulkanMemoryModel) {
            memory = MemoryModel::Vulkan;
            self.require_memory_model();
        }
        self.module.add(Section::MemoryModel, Op::MemoryModel, &operands![addressing, memory]);
    }

    pub(crate) fn require_memory_model(&mut self) {
        self.capability(Capability::VulkanMemoryModel);
        self.extension_before(5, "SPV_KHR_vulkan_memory_model");
    }

    /// What pragmas, layout qualifiers and `GL_EXT_spirv_intrinsics` ask for.
    fn require_for_unit(&mut self) {
        let modes = &self.unit.modes;
        if modes.has(ModeFlags::VARIABLE_POINTERS) {
            self.capability(Capability::VariablePointers);
        }
        if modes.has(ModeFlags::PRIMITIVE_CULLING) {
            self.capability(Capability::RayTraversalPrimitiveCullingKHR);
        }
        if self.requests(Extension::EXT_opacity_micromap) {
            self.require(Capability::RayTracingOpacityMicromapEXT, "SPV_EXT_opacity_micromap");
        }
        for &name in &modes.spirv_requirements.extensions {
            self.extension(&self.unit.names[name]);
        }
        for &number in &modes.spirv_requirements.capabilities {
            self.capability(Capability(number));
        }
    }

    /// Several `shared` blocks lie over each other.
    fn alias_shared_blocks(&mut self) {
        if !self.module.has_capability(Capability::WorkgroupMemoryExplicitLayoutKHR) {
            return;
        }
        let is_shared = |id: &Id| self.storage_class_of(*id) == StorageClass::Workgroup;
        let shared: Vec<_> = self.interface.iter().copied().filter(is_shared).collect();
        for &id in shared.iter().filter(|_| shared.len() > 1) {
            self.module.decorate(id, Decoration::Aliased, &[]);
        }
    }

    fn mode(&mut self, function: Id, mode: Mode, operands: &[Operand]) {
        let takes_ids = operands.first().is_some_and(|operand| operand.as_id().is_some());
        let op = if takes_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
        let inst = self.module.add(Section::ExecutionModes, op, &operands![function, mode]);
        self.module.extend_operands(inst, operands.iter().copied());
        self.module[inst].location = self.span.start;
    }

    fn optional_mode(&mut self, function: Id, mode: Option<Mode>) {
        mode.inspect(|&mode| self.mode(function, mode, &[]));
    }

    fn execution_modes(&mut self, id: Id) {
        let modes = &self.unit.modes;
        let vertices = operands![modes.vertices.unwrap_or(0)];
        match self.unit.dialect.stage {
            Stage::Fragment => self.fragment_modes(id),
            Stage::Compute | Stage::Task => self.work_group_modes(id),
            Stage::Mesh => {
                self.work_group_modes(id);
                self.mode(id, Mode::OutputVertices, &vertices);
                self.mode(id, Mode::OutputPrimitivesEXT, &operands![modes.max_primitives.unwrap_or(0)]);
                self.optional_mode(id, modes.output_primitive.map(output_mode));
            }
            Stage::Geometry => {
                self.optional_mode(id, modes.input_primitive.map(input_mode));
                self.mode(id, Mode::Invocations, &operands![modes.invocations.unwrap_or(1)]);
                self.optional_mode(id, modes.output_primitive.map(output_mode));
                self.mode(id, Mode::OutputVertices, &vertices);
            }
            Stage::TessControl => {
                self.mode(id, Mode::OutputVertices, &vertices);
                self.tessellation_modes(id, modes.output_primitive.or(modes.input_primitive));
            }
            Stage::TessEvaluation => self.tessellation_modes(id, modes.input_primitive),
            _ => {}
        }
        let flags = self.mode_flags();
        for &(_, mode, (capability, extension)) in FLAG_MODES.iter().filter(|row| flags.intersects(row.0)) {
            self.mode(id, mode, &[]);
            capability.inspect(|&capability| self.capability(capability));
            if !extension.is_empty() {
                self.extension(extension);
            }
        }
        if self.requests(Extension::EXT_opacity_micromap_ray_query_mode) {
            let enabled = match modes.opacity_micromap {
                Some(node) => self.specialized_value(node),
                None => self.bool(false),
            };
            self.mode(id, Mode::OpacityMicromapIdKHR, &operands![enabled]);
            self.require(Capability::RayTracingOpacityMicromapExecutionModeKHR, "SPV_KHR_opacity_micromap");
        }
        for mode in &modes.spirv_modes {
            let operands = self.enumerant_operands(mode);
            let op = if mode.form == OperandForm::Id { Op::ExecutionModeId } else { Op::ExecutionMode };
            let inst = self.module.add(Section::ExecutionModes, op, &operands![id, mode.number]);
            self.module.extend_operands(inst, operands);
        }
    }

    /// The unit's flags, as Vulkan wants them for the built-ins that the code uses.
    fn mode_flags(&self) -> ModeFlags {
        let (unit, mut flags) = (self.unit, self.unit.modes.flags);
        let uses = |built_in| {
            let mut variables = unit.variables.values().zip(&self.variables);
            variables.any(|(it, id)| it.qualifiers.built_in == Some(built_in) && it.is_used && id.is_some())
        };
        if unit.dialect.stage == Stage::Fragment && unit.dialect.is_vulkan() {
            if uses(BuiltIn::FragDepth) {
                flags |= ModeFlags::DEPTH_REPLACING;
            }
            if flags.contains(ModeFlags::PIXEL_CENTER_INTEGER) && !uses(BuiltIn::FragCoord) {
                flags -= ModeFlags::PIXEL_CENTER_INTEGER;
            }
        }
        flags
    }

    fn tessellation_modes(&mut self, id: Id, primitive: Option<Primitive>) {
        let modes = &self.unit.modes;
        let spacing = modes.spacing.map(|spacing| match spacing {
            Spacing::Equal => Mode::SpacingEqual,
            Spacing::FractionalEven => Mode::SpacingFractionalEven,
            Spacing::FractionalOdd => Mode::SpacingFractionalOdd,
        });
        let winding =
            modes.winding.map(|it| if it == Winding::Clockwise { Mode::VertexOrderCw } else { Mode::VertexOrderCcw });
        for mode in [primitive.map(input_mode), spacing, winding] {
            self.optional_mode(id, mode);
        }
    }

    fn fragment_modes(&mut self, id: Id) {
        let modes = &self.unit.modes;
        let origin =
            if modes.has(ModeFlags::ORIGIN_UPPER_LEFT) { Mode::OriginUpperLeft } else { Mode::OriginLowerLeft };
        let depth = modes.depth.and_then(|depth| match depth {
            DepthLayout::Any => None,
            DepthLayout::Greater => Some(Mode::DepthGreater),
            DepthLayout::Less => Some(Mode::DepthLess),
            DepthLayout::Unchanged => Some(Mode::DepthUnchanged),
        });
        // Both enumerations are in the order of their modes.
        let stencil = modes
            .stencil
            .map(|it| Mode(Mode::StencilRefUnchangedFrontAMD.0 + it as u32 - StencilLayout::UnchangedFront as u32));
        let interlock = modes.interlock.map(|it| Mode(Mode::PixelInterlockOrderedEXT.0 + it as u32));
        for mode in [Some(origin), depth, stencil, interlock] {
            self.optional_mode(id, mode);
        }
        if let Some(interlock) = modes.interlock {
            let capability = match interlock {
                Interlock::PixelOrdered | Interlock::PixelUnordered => Capability::FragmentShaderPixelInterlockEXT,
                Interlock::SampleOrdered | Interlock::SampleUnordered => Capability::FragmentShaderSampleInterlockEXT,
                _ => Capability::FragmentShaderShadingRateInterlockEXT,
            };
            self.require(capability, "SPV_EXT_fragment_shader_interlock");
        }
    }

    fn work_group_modes(&mut self, id: Id) {
        let modes = &self.unit.modes;
        if modes.tile_shading_rate != [None; 3] {
            self.require(Capability::TileShadingQCOM, "SPV_QCOM_tile_shading");
            self.mode(id, Mode::TileShadingRateQCOM, &modes.tile_shading_rate.map(|rate| rate.unwrap_or(0).into()));
        } else if self.at_least(6) && (modes.local_size_ids != [None; 3] || self.unit.dialect.stage != Stage::Compute) {
            let sizes = self.work_group_sizes();
            self.mode(id, Mode::LocalSizeId, &ids(&sizes));
        } else {
            self.mode(id, Mode::LocalSize, &modes.local_size.map(|size| size.unwrap_or(1).into()));
            // HLSL has no variable that would bring this constant.
            if self.unit.dialect.is_hlsl() && modes.local_size_ids != [None; 3] {
                let (sizes, ty) = (self.work_group_sizes(), self.type_id(Type::vector(Scalar::Uint, 3)));
                let size = self.constant_composite(ty, &sizes);
                self.decorate_built_in(Target::Whole(size), BuiltIn::WorkGroupSize);
            }
        }
        let groups = [
            (
                ModeFlags::DERIVATIVE_GROUP_QUADS,
                Mode::DerivativeGroupQuadsKHR,
                Capability::ComputeDerivativeGroupQuadsKHR,
            ),
            (
                ModeFlags::DERIVATIVE_GROUP_LINEAR,
                Mode::DerivativeGroupLinearKHR,
                Capability::ComputeDerivativeGroupLinearKHR,
            ),
        ];
        for (_, mode, capability) in groups.into_iter().filter(|row| modes.has(row.0)) {
            self.mode(id, mode, &[]);
            let is_khr = modes.has(ModeFlags::DERIVATIVE_GROUP_KHR);
            self.require(
                capability,
                if is_khr { "SPV_KHR_compute_shader_derivatives" } else { "SPV_NV_compute_shader_derivatives" },
            );
        }
    }
}

fn input_mode(primitive: Primitive) -> Mode {
    match primitive {
        Primitive::Points => Mode::InputPoints,
        Primitive::Lines | Primitive::LineStrip => Mode::InputLines,
        Primitive::LinesAdjacency => Mode::InputLinesAdjacency,
        Primitive::Triangles | Primitive::TriangleStrip => Mode::Triangles,
        Primitive::TrianglesAdjacency => Mode::InputTrianglesAdjacency,
        Primitive::Quads => Mode::Quads,
        Primitive::Isolines => Mode::Isolines,
    }
}

fn output_mode(primitive: Primitive) -> Mode {
    match primitive {
        Primitive::Points => Mode::OutputPoints,
        Primitive::Lines => Mode::OutputLinesEXT,
        Primitive::LineStrip => Mode::OutputLineStrip,
        Primitive::Triangles => Mode::OutputTrianglesEXT,
        _ => Mode::OutputTriangleStrip,
    }
}
