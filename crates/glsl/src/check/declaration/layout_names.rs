//! The names inside `layout(...)`: where each exists, and what it sets.

use glasswing_lang::Extension::*;
use glasswing_lang::Stage::*;
use glasswing_lang::{Gate, Limit};
use glasswing_tree::{
    BlendEquation, DepthLayout, Flags, ImageFormat, Interlock, Layout, LayoutFlags, MatrixOrder, ModeFlags, NodeId,
    Packing, Primitive, Spacing, StencilLayout, Winding,
};
use smallvec::SmallVec;

use crate::check::Checker;
use crate::features::{self, DESKTOP, ENHANCED_LAYOUTS};
use crate::syntax::{Identifier, Mode, Qualification};

/// What a name without a value does.
#[derive(Clone, Copy)]
enum Effect {
    Packing(Packing),
    Matrix(MatrixOrder),
    Format(ImageFormat),
    Flag(LayoutFlags),
    /// Takes a flag away.
    Unflag(LayoutFlags),
    Stage(Mode),
    /// Sets a mode of the stage, wherever it stands.
    Anywhere(ModeFlags),
}

fn layout_without_value(name: &str) -> Option<(Effect, Gate)> {
    use Effect::*;
    const TILES: Gate = Gate::extension(&[EXT_shader_tile_image]).only(&[Fragment]);
    const BINDLESS: Gate = Gate::extension(&[ARB_bindless_texture]);
    const QUADS: Gate = Gate::extension(&[EXT_shader_quad_control]);
    const FRAG_COORD: Gate = Gate::desktop(150).or_desktop(&[ARB_fragment_coord_conventions]).only(&[Fragment]);
    const DERIVATIVES_NV: Gate = Gate::extension(&[NV_compute_shader_derivatives]).only(&[Compute]);
    const DERIVATIVES: Gate = Gate::extension(&[KHR_compute_shader_derivatives]).only(&[Compute, Task, Mesh]);
    let input = |flags| Stage(Mode::Input(flags));
    let needs = Gate::extension;
    Some(match name {
        "column_major" => (Matrix(MatrixOrder::ColumnMajor), Gate::OPEN),
        "row_major" => (Matrix(MatrixOrder::RowMajor), Gate::OPEN),
        "shared" => (Packing(self::Packing::Shared), Gate::OPEN.not_spirv()),
        "packed" => (Packing(self::Packing::Packed), Gate::OPEN.not_spirv()),
        "std140" => (Packing(self::Packing::Std140), Gate::OPEN),
        "std430" => {
            let gate = Gate::since(430, 310).or_desktop(&[ARB_shader_storage_buffer_object, EXT_scalar_block_layout]);
            (Packing(self::Packing::Std430), gate.or_es(&[EXT_scalar_block_layout]))
        }
        "scalar" => (Packing(self::Packing::Scalar), needs(&[EXT_scalar_block_layout]).vulkan()),
        "push_constant" => (Flag(LayoutFlags::PUSH_CONSTANT), Gate::OPEN.vulkan()),
        "buffer_reference" => (Flag(LayoutFlags::BUFFER_REFERENCE), needs(&[EXT_buffer_reference]).vulkan()),
        "bindless_sampler" => (Flag(LayoutFlags::BINDLESS_SAMPLER), BINDLESS),
        "bindless_image" => (Flag(LayoutFlags::BINDLESS_IMAGE), BINDLESS),
        "bound_sampler" => (Unflag(LayoutFlags::BINDLESS_SAMPLER), BINDLESS),
        "bound_image" => (Unflag(LayoutFlags::BINDLESS_IMAGE), BINDLESS),
        "descriptor_heap" => (Flag(LayoutFlags::DESCRIPTOR_HEAP), needs(&[EXT_descriptor_heap]).vulkan()),
        "buffer_type" => (Flag(LayoutFlags::BUFFER_TYPE), needs(&[EXT_structured_descriptor_heap]).vulkan()),
        "shaderrecordnv" => (Flag(LayoutFlags::SHADER_RECORD), needs(&[NV_ray_tracing]).only(features::RAY_STAGES)),
        "shaderrecordext" => (Flag(LayoutFlags::SHADER_RECORD), needs(&[EXT_ray_tracing]).only(features::RAY_STAGES)),
        "hitobjectshaderrecordnv" => {
            (Flag(LayoutFlags::HIT_OBJECT_SHADER_RECORD_NV), needs(&[NV_shader_invocation_reorder]))
        }
        "hitobjectshaderrecordext" => {
            (Flag(LayoutFlags::HIT_OBJECT_SHADER_RECORD_EXT), needs(&[EXT_shader_invocation_reorder]))
        }
        "tile_attachmentqcom" => {
            (Flag(LayoutFlags::TILE_ATTACHMENT), needs(&[QCOM_tile_shading]).only(&[Fragment, Compute]))
        }
        "passthrough" => (Flag(LayoutFlags::PASSTHROUGH), needs(&[NV_geometry_shader_passthrough]).only(&[Geometry])),
        "viewport_relative" => (Flag(LayoutFlags::VIEWPORT_RELATIVE), needs(&[NV_viewport_array2]).only(BEFORE_RASTER)),

        "point_mode" => (input(ModeFlags::POINT_MODE), Gate::OPEN.only(&[TessEvaluation])),
        "origin_upper_left" => (Stage(Mode::FragCoord(ModeFlags::ORIGIN_UPPER_LEFT)), FRAG_COORD),
        "pixel_center_integer" => (Stage(Mode::FragCoord(ModeFlags::PIXEL_CENTER_INTEGER)), FRAG_COORD),
        "early_fragment_tests" => (input(ModeFlags::EARLY_FRAGMENT_TESTS), IMAGES.only(&[Fragment])),
        "early_and_late_fragment_tests_amd" => (
            input(ModeFlags::EARLY_AND_LATE_FRAGMENT_TESTS),
            needs(&[AMD_shader_early_and_late_fragment_tests]).only(&[Fragment]),
        ),
        "post_depth_coverage" => (
            input(ModeFlags::POST_DEPTH_COVERAGE),
            needs(&[ARB_post_depth_coverage, EXT_post_depth_coverage]).only(&[Fragment]),
        ),
        "non_coherent_color_attachment_readext" => (input(ModeFlags::NON_COHERENT_COLOR_READ), TILES),
        "non_coherent_depth_attachment_readext" => (input(ModeFlags::NON_COHERENT_DEPTH_READ), TILES),
        "non_coherent_stencil_attachment_readext" => (input(ModeFlags::NON_COHERENT_STENCIL_READ), TILES),
        "non_coherent_attachment_readqcom" => {
            (input(ModeFlags::NON_COHERENT_TILE_READ), needs(&[QCOM_tile_shading]).only(&[Fragment]))
        }
        "override_coverage" => {
            (Stage(Mode::OverrideCoverage), needs(&[NV_sample_mask_override_coverage]).only(&[Fragment]))
        }
        "yuv" => (Stage(Mode::Yuv), needs(&[EXT_YUV_target]).only(&[Fragment])),
        "full_quads" => (Anywhere(ModeFlags::FULL_QUADS), QUADS.only(&[Fragment])),
        "quad_derivatives" => (Anywhere(ModeFlags::QUAD_DERIVATIVES), QUADS),
        "derivative_group_quadsnv" => (input(ModeFlags::DERIVATIVE_GROUP_QUADS), DERIVATIVES_NV),
        "derivative_group_linearnv" => (input(ModeFlags::DERIVATIVE_GROUP_LINEAR), DERIVATIVES_NV),
        "derivative_group_quadskhr" => {
            (input(ModeFlags::DERIVATIVE_GROUP_QUADS | ModeFlags::DERIVATIVE_GROUP_KHR), DERIVATIVES)
        }
        "derivative_group_linearkhr" => {
            (input(ModeFlags::DERIVATIVE_GROUP_LINEAR | ModeFlags::DERIVATIVE_GROUP_KHR), DERIVATIVES)
        }
        "primitive_culling" => (Stage(Mode::PrimitiveCulling), needs(&[EXT_ray_flags_primitive_culling])),
        _ => return enumerated(name),
    })
}

const IMAGES: Gate = Gate::since(420, 310).or_desktop(&[ARB_shader_image_load_store]);
const BEFORE_RASTER: &[glasswing_lang::Stage] = &[Vertex, TessControl, TessEvaluation, Geometry];

/// The names that the tree's own enumerations list.
fn enumerated(name: &str) -> Option<(Effect, Gate)> {
    const DEPTH: Gate = Gate::desktop(420).or_desktop(&[ARB_conservative_depth]).or_es(&[EXT_conservative_depth]);
    const BLEND: Gate = Gate::since(Gate::NEVER, 320).or(&[KHR_blend_equation_advanced]);
    let mode = |mode: Option<Mode>, gate: Gate, stage| Some((Effect::Stage(mode?), gate.only(&[stage])));
    let primitive = |primitive| {
        let stages: &[_] = match primitive {
            Primitive::Triangles => &[TessEvaluation, Geometry, Mesh],
            Primitive::Points | Primitive::Lines => &[Geometry, Mesh],
            Primitive::Quads | Primitive::Isolines => &[TessEvaluation],
            _ => &[Geometry],
        };
        (Effect::Stage(Mode::Primitive(primitive)), Gate::OPEN.only(stages))
    };
    let format = |format: ImageFormat| {
        (
            Effect::Format(format),
            if format.is_in_essl() { IMAGES } else { Gate::desktop(420).or_desktop(&[ARB_shader_image_load_store]) },
        )
    };
    (ImageFormat::from_name(name).map(format))
        .or_else(|| Primitive::from_name(name).map(primitive))
        .or_else(|| mode(Spacing::from_name(name).map(Mode::Spacing), Gate::OPEN, TessEvaluation))
        .or_else(|| mode(Winding::from_name(name).map(Mode::Winding), Gate::OPEN, TessEvaluation))
        .or_else(|| mode(DepthLayout::from_name(name).map(Mode::Depth), DEPTH, Fragment))
        .or_else(|| mode(StencilLayout::from_name(name).map(Mode::Stencil), Gate::desktop(420), Fragment))
        .or_else(|| {
            mode(
                Interlock::from_name(name).map(Mode::Interlock),
                Gate::extension(&[ARB_fragment_shader_interlock]),
                Fragment,
            )
        })
        .or_else(|| mode(BlendEquation::from_name(name).map(Mode::Blend), BLEND, Fragment))
}

/// Where the value of a name goes.
#[derive(Clone, Copy)]
enum Target {
    Field(fn(&mut Layout) -> &mut Option<u32>),
    Stage(fn(u32) -> Mode),
    SecondaryViewOffset,
}

#[derive(Clone, Copy)]
enum Range {
    /// From 0 up to, but not including, this.
    Below(u32),
    BelowLimit(Limit),
    UpToLimit(Limit),
    Positive,
    PowerOfTwo,
}

const ANY: Range = Range::Below(1 << 31);
pub const LOCATIONS: u32 = 4095;

impl Checker<'_> {
    fn layout_with_value(&self, name: &str) -> Option<(Target, Range, Gate)> {
        use {Range::*, Target::*};
        const XFB: Gate = ENHANCED_LAYOUTS.only(BEFORE_RASTER);
        const GROUPS: Gate = Gate::since(430, 310).or_desktop(&[ARB_compute_shader]).only(&[Compute, Task, Mesh]);
        const GROUP_IDS: Gate = GROUPS.spirv(0);
        const TILES: Gate = Gate::extension(&[QCOM_tile_shading]).only(&[Compute]);
        const BANKS: Gate = Gate::extension(&[NV_push_constant_bank]).vulkan();
        let dialect = &self.unit.dialect;
        let unless_spirv = |gate| if dialect.is_spirv() { Gate::OPEN } else { gate };
        let unless_large = |end| if self.options.large_bindings { ANY } else { Below(end) };
        let mesh_limit = |ext, nv| UpToLimit(if dialect.has(EXT_mesh_shader) { ext } else { nv });
        Some(match name {
            "location" => (Field(|layout| &mut layout.location), Below(LOCATIONS), features::API_LOCATIONS.gate),
            "component" => (Field(|layout| &mut layout.component), Below(4), ENHANCED_LAYOUTS),
            "index" => {
                let gate = Gate::desktop(330).or_desktop(&[ARB_separate_shader_objects, ARB_explicit_attrib_location]);
                (Field(|layout| &mut layout.index), Below(2), gate.or_es(&[EXT_blend_func_extended]).only(&[Fragment]))
            }
            "set" => (Field(|layout| &mut layout.set), unless_large(63), Gate::OPEN),
            "binding" => {
                let gate = Gate::since(420, 310).or_desktop(&[ARB_shading_language_420pack]);
                (Field(|layout| &mut layout.binding), unless_large(0xffff), gate)
            }
            "offset" => {
                let gate = Gate::since(420, 310).or_desktop(&[ARB_enhanced_layouts, ARB_shader_atomic_counters]);
                (Field(|layout| &mut layout.offset), ANY, unless_spirv(gate))
            }
            "align" => (Field(|layout| &mut layout.align), PowerOfTwo, unless_spirv(ENHANCED_LAYOUTS)),
            "constant_id" => (Field(|layout| &mut layout.constant_id), ANY, Gate::OPEN.spirv(0)),
            "input_attachment_index" => {
                (Field(|layout| &mut layout.input_attachment_index), Below(255), Gate::OPEN.vulkan())
            }
            "stream" => (Field(|layout| &mut layout.stream), Below(255), DESKTOP.only(&[Geometry])),
            "xfb_buffer" => {
                (Field(|layout| &mut layout.xfb_buffer), BelowLimit(Limit::MaxTransformFeedbackBuffers), XFB)
            }
            "xfb_offset" => (Field(|layout| &mut layout.xfb_offset), Below(0x1fff), XFB),
            "xfb_stride" => {
                let most = self.limit(Limit::MaxTransformFeedbackInterleavedComponents).saturating_mul(4);
                (Field(|layout| &mut layout.xfb_stride), Below(most.saturating_add(1)), XFB)
            }
            "buffer_reference_align" => (
                Field(|layout| &mut layout.buffer_reference_align),
                PowerOfTwo,
                Gate::extension(&[EXT_buffer_reference]),
            ),
            "bank" => (Field(|layout| &mut layout.bank), ANY, BANKS),
            "member_offset" => (Field(|layout| &mut layout.member_offset), ANY, BANKS),
            "descriptor_stride" => {
                (Field(|layout| &mut layout.descriptor_stride), PowerOfTwo, Gate::extension(&[EXT_descriptor_heap]))
            }
            "secondary_view_offset" => {
                (SecondaryViewOffset, ANY, Gate::extension(&[NV_stereo_view_rendering]).only(BEFORE_RASTER))
            }

            "num_views" => (Stage(Mode::Views), ANY, Gate::extension(&[OVR_multiview, OVR_multiview2])),
            "vertices" => (Stage(Mode::Vertices), Positive, Gate::OPEN.only(&[TessControl])),
            "invocations" => {
                let gate = Gate::since(400, 0).or_desktop(&[ARB_gpu_shader5, NV_gpu_shader5]).only(&[Geometry]);
                (Stage(Mode::Invocations), Positive, gate)
            }
            "max_vertices" if dialect.stage == Mesh => (
                Stage(Mode::Vertices),
                mesh_limit(Limit::MaxMeshOutputVerticesEXT, Limit::MaxMeshOutputVerticesNV),
                Gate::OPEN,
            ),
            "max_vertices" => {
                (Stage(Mode::Vertices), UpToLimit(Limit::MaxGeometryOutputVertices), Gate::OPEN.only(&[Geometry, Mesh]))
            }
            "max_primitives" => {
                let range = mesh_limit(Limit::MaxMeshOutputPrimitivesEXT, Limit::MaxMeshOutputPrimitivesNV);
                (Stage(Mode::MaxPrimitives), range, Gate::OPEN.only(&[Mesh]))
            }
            "local_size_x" => (Stage(|size| Mode::LocalSize(0, size)), Positive, GROUPS),
            "local_size_y" => (Stage(|size| Mode::LocalSize(1, size)), Positive, GROUPS),
            "local_size_z" => (Stage(|size| Mode::LocalSize(2, size)), Positive, GROUPS),
            "local_size_x_id" => (Stage(|id| Mode::LocalSizeId(0, id)), ANY, GROUP_IDS),
            "local_size_y_id" => (Stage(|id| Mode::LocalSizeId(1, id)), ANY, GROUP_IDS),
            "local_size_z_id" => (Stage(|id| Mode::LocalSizeId(2, id)), ANY, GROUP_IDS),
            "shading_rate_xqcom" => (Stage(|rate| Mode::TileShadingRate(0, rate)), PowerOfTwo, TILES),
            "shading_rate_yqcom" => (Stage(|rate| Mode::TileShadingRate(1, rate)), PowerOfTwo, TILES),
            "shading_rate_zqcom" => (Stage(|rate| Mode::TileShadingRate(2, rate)), Positive, TILES),
            _ => return None,
        })
    }

    /// `None` unless the dialect has a layout qualifier of this name, which is in lower case.
    pub fn layout_takes_value(&self, name: &str) -> Option<bool> {
        let with_value = self.layout_with_value(name).map(|(.., gate)| gate);
        let gate = with_value.or_else(|| Some(layout_without_value(name)?.1))?;
        self.unit.dialect.allows(&gate).then_some(with_value.is_some())
    }

    /// One item of `layout(...)`. Names are not case-sensitive.
    pub fn add_layout(&mut self, layout: &mut Layout, all: &mut Qualification, id: Identifier, value: Option<NodeId>) {
        let lower: SmallVec<[u8; 48]> = self.text(id.name).bytes().map(|byte| byte.to_ascii_lowercase()).collect();
        let name = str::from_utf8(&lower).unwrap_or_default();
        match value {
            Some(value) if name == "heap_offset" => return self.set_heap_offset(layout, id, value),
            Some(value) => {
                if let Some((target, range, gate)) = self.layout_with_value(name) {
                    let number =
                        self.layout_value(id, value, range).filter(|_| self.require_keyword(&gate, id.name, id.span));
                    return number.map_or((), |number| self.set_layout_value(layout, all, (name, id), target, number));
                }
            }
            None => {
                if let Some((effect, gate)) = layout_without_value(name) {
                    let is_ignored = matches!(name, "shared" | "packed") && self.unit.dialect.is_relaxed_vulkan();
                    // An image keeps a format that is refused, or it would be blamed for having none.
                    let is_format = matches!(effect, Effect::Format(_));
                    if !is_ignored && (self.require_keyword(&gate, id.name, id.span) || is_format) {
                        self.apply_layout(layout, all, id, effect);
                    }
                    return;
                }
            }
        }
        self.unknown_layout(name, id, value.is_some());
    }

    #[cold]
    fn unknown_layout(&mut self, name: &str, id: Identifier, has_value: bool) {
        const COMMON: [&str; 16] = [
            "location",
            "binding",
            "set",
            "offset",
            "component",
            "std140",
            "std430",
            "scalar",
            "push_constant",
            "constant_id",
            "local_size_x",
            "row_major",
            "max_vertices",
            "triangles",
            "buffer_reference",
            "early_fragment_tests",
        ];
        if !has_value && self.layout_with_value(name).is_some() {
            error!(self, UNKNOWN_LAYOUT, id.span, "`{name}` needs a value, as in `{name} = 1`");
        } else if layout_without_value(name).is_some() {
            error!(self, UNKNOWN_LAYOUT, id.span, "`{name}` takes no value");
        } else {
            let error = error!(self, UNKNOWN_LAYOUT, id.span, "there is no layout qualifier `{}`", self.text(id.name));
            if let Some(similar) = glasswing_base::nearest(name, COMMON) {
                error.fix("a similar one exists", id.span, similar);
            }
        }
    }

    fn apply_layout(&mut self, layout: &mut Layout, all: &mut Qualification, id: Identifier, effect: Effect) {
        let modes = &mut self.unit.modes.flags;
        match effect {
            Effect::Packing(packing) => layout.packing = Some(packing),
            Effect::Matrix(order) => layout.matrix = Some(order),
            Effect::Format(format) => layout.format = Some(format),
            Effect::Flag(flag) => {
                layout.flags |= flag;
                match flag {
                    LayoutFlags::BUFFER_REFERENCE => {
                        *modes |= ModeFlags::STORAGE_BUFFER | ModeFlags::PHYSICAL_STORAGE_BUFFER
                    }
                    LayoutFlags::PASSTHROUGH => *modes |= ModeFlags::PASSTHROUGH,
                    _ => {}
                }
            }
            Effect::Unflag(flag) => layout.flags -= flag,
            Effect::Stage(mode) => all.add_mode(mode, id.span),
            Effect::Anywhere(flag) => *modes |= flag,
        }
    }

    fn layout_value(&mut self, Identifier { name, span }: Identifier, value: NodeId, range: Range) -> Option<u32> {
        if !self.expect_integer(value, "the value of a layout qualifier") {
            return None;
        }
        let Some(number) = self.unit.constant_int(value) else {
            error!(
                self,
                NOT_CONSTANT,
                span,
                "the value of `{}` must be a constant, and not a specialized one",
                self.text(name)
            );
            return None;
        };
        if !self.unit[value].qualifiers.has(Flags::LITERAL) && !self.require(&features::COMPUTED_LAYOUT, span) {
            return None;
        }
        let (least, most) = match range {
            Range::Below(end) => (0, i64::from(end) - 1),
            Range::BelowLimit(limit) => (0, i64::from(self.limit(limit)) - 1),
            Range::UpToLimit(limit) => (0, self.limit(limit).into()),
            Range::Positive | Range::PowerOfTwo => (1, i32::MAX.into()),
        };
        let rule = match range {
            Range::PowerOfTwo if number < 1 || number.count_ones() != 1 => "a power of two".to_owned(),
            _ if number < least => format!("at least {least}"),
            _ if number > most => format!("at most {most}"),
            _ => return Some(number as u32),
        };
        error!(self, BAD_LAYOUT_VALUE, span, "`{}` must be {rule}, not {number}", self.text(name));
        None
    }

    fn set_layout_value(
        &mut self,
        layout: &mut Layout,
        all: &mut Qualification,
        (name, id): (&str, Identifier),
        target: Target,
        number: u32,
    ) {
        match target {
            Target::Field(field) => *field(layout) = Some(number),
            Target::Stage(mode) => all.add_mode(mode(number), id.span),
            Target::SecondaryViewOffset => layout.secondary_view_offset = Some(number as i32),
        }
        match name {
            "set" if number != 0 => drop(self.require_keyword(&Gate::OPEN.vulkan(), id.name, id.span)),
            "offset" => layout.flags |= LayoutFlags::EXPLICIT_OFFSET,
            "stream" if number != 0 => self.unit.modes.flags |= ModeFlags::MULTI_STREAM,
            "xfb_buffer" | "xfb_offset" | "xfb_stride" => self.unit.modes.flags |= ModeFlags::XFB,
            "constant_id" => {
                all.qualifiers.flags |= Flags::SPECIALIZATION;
                self.claim_constant_id(number, id.span);
            }
            _ => {}
        }
    }

    fn set_heap_offset(&mut self, layout: &mut Layout, id: Identifier, value: NodeId) {
        let gate = Gate::extension(&[EXT_structured_descriptor_heap]).vulkan();
        if self.require_keyword(&gate, id.name, id.span) && self.expect_integer(value, "`heap_offset`") {
            layout.heap_offset = Some(value);
        }
    }
}
