//! Declarations that have only qualifiers, such as `layout(triangles) in;`. They set modes and defaults.

use std::fmt::Debug;

use glasswing_base::Span;
use glasswing_lang::{Dialect, Extension, Limit, Stage};
use glasswing_tree::{
    Flags, Layout, LayoutFlags, MatrixOrder, ModeFlags, Packing, Precision, Primitive, Storage, Value,
};

use crate::check::Checker;
use crate::check::scope::Symbol;

use crate::syntax::{Mode, Qualification};

/// The layout that blocks and outputs have unless they say otherwise.
pub struct Defaults {
    pub uniform: Layout,
    pub buffer: Layout,
    pub shared: Layout,
    pub output: Layout,
}

impl Defaults {
    pub fn new(dialect: &Dialect) -> Defaults {
        let memory =
            |packing| Layout { packing: Some(packing), matrix: Some(MatrixOrder::ColumnMajor), ..Layout::NONE };
        let in_spirv = |packing| memory(if dialect.is_spirv() { packing } else { Packing::Shared });
        let output = Layout {
            xfb_buffer: (dialect.stage <= Stage::Geometry).then_some(0),
            stream: (dialect.stage == Stage::Geometry).then_some(0),
            ..Layout::NONE
        };
        Defaults {
            uniform: in_spirv(Packing::Std140),
            buffer: in_spirv(Packing::Std430),
            shared: memory(Packing::Std430),
            output,
        }
    }
}

/// Sets a mode once. Gives `false` if it has another value already.
fn set_once<T: PartialEq + Copy + Debug>(slot: &mut Option<T>, value: T) -> bool {
    *slot.get_or_insert(value) == value
}

impl Checker<'_> {
    /// The qualifiers are on a variable, a block, a member or a function, so none may speak of the stage.
    #[inline]
    pub(super) fn refuse_modes(&mut self, qualification: &Qualification) {
        for &(mode, span) in &qualification.modes {
            let place = match mode {
                Mode::Yuv if qualification.qualifiers.storage == Storage::Out => {
                    self.unit.modes.flags |= ModeFlags::YUV;
                    continue;
                }
                Mode::FragCoord(_) => "on a redeclaration of `gl_FragCoord`",
                Mode::Depth(_) => "on a redeclaration of `gl_FragDepth`",
                Mode::Stencil(_) => "on a redeclaration of `gl_FragStencilRefARB`",
                Mode::OverrideCoverage => "on a redeclaration of `gl_SampleMask`",
                _ => "in a declaration of its own, such as `layout(...) in;`",
            };
            error!(self, BAD_LAYOUT, span, "`{}` belongs {place}", self.unit.sources.spelling(span));
        }
    }

    pub fn defaults(&mut self, mut qualification: Qualification) {
        self.settle_global_storage(&mut qualification);
        let Qualification { qualifiers, modes, span } = qualification;
        let is_culling = modes.iter().any(|mode| mode.0 == Mode::PrimitiveCulling);
        for (mode, span) in modes {
            self.set_mode(mode, qualifiers.storage, span);
        }
        if is_culling {
            return;
        }
        self.check_invariant(qualifiers, span);
        let layout = *self.unit.layout(qualifiers);
        let inheritable =
            Layout { matrix: None, packing: None, stream: None, xfb_buffer: None, xfb_stride: None, ..layout };
        let bindless = LayoutFlags::BINDLESS_SAMPLER | LayoutFlags::BINDLESS_IMAGE;
        if qualifiers.has(Flags::AUXILIARY | Flags::MEMORY | Flags::INTERPOLATION)
            || (qualifiers.precision != Precision::None && self.obeys_precision)
        {
            error!(self, BAD_QUALIFIER, span, "only layout qualifiers can set a default");
        } else if (Layout { flags: inheritable.flags - bindless, set: None, format: None, ..inheritable })
            != Layout::NONE
        {
            error!(self, BAD_LAYOUT, span, "this layout qualifier needs a variable or a block; it cannot be a default");
        } else if self.check_layout_storage(qualifiers, span) {
            self.set_defaults(&layout, qualifiers.storage, span);
        }
    }

    fn set_defaults(&mut self, layout: &Layout, storage: Storage, span: Span) {
        let defaults = match storage {
            Storage::Uniform => &mut self.defaults.uniform,
            Storage::Buffer => &mut self.defaults.buffer,
            Storage::Shared => &mut self.defaults.shared,
            Storage::Out => &mut self.defaults.output,
            Storage::In => return,
            _ => {
                error!(
                    self,
                    BAD_QUALIFIER, span, "expected a type, or one of `in`, `out`, `uniform`, `buffer` and `shared`"
                );
                return;
            }
        };
        *defaults = super::block::inherit(&Layout { format: None, ..*layout }, defaults);
        defaults.xfb_stride = None;
        if let (Some(buffer), Some(stride)) = (defaults.xfb_buffer, layout.xfb_stride) {
            self.set_xfb_stride(buffer, stride, span);
        }
    }

    fn set_mode(&mut self, mode: Mode, storage: Storage, span: Span) {
        let wanted = match mode {
            Mode::Vertices(_) | Mode::MaxPrimitives(_) | Mode::Blend(_) | Mode::Yuv => Storage::Out,
            Mode::Primitive(Primitive::LineStrip | Primitive::TriangleStrip) => Storage::Out,
            Mode::Primitive(Primitive::Points) if storage == Storage::Out => Storage::Out,
            Mode::Primitive(_) if self.stage() == Stage::Mesh => Storage::Out,
            Mode::PrimitiveCulling => Storage::Temporary,
            Mode::FragCoord(_) | Mode::Depth(_) | Mode::Stencil(_) | Mode::OverrideCoverage | Mode::Views(_) => storage,
            _ => Storage::In,
        };
        let name = self.unit.sources.spelling(span);
        if storage != wanted {
            let keyword = if wanted == Storage::Temporary { String::new() } else { format!(" {}", wanted.keyword()) };
            error!(self, BAD_LAYOUT, span, "`{name}` belongs in `layout(...){keyword};`");
        } else if !self.store_mode(mode, storage, span) {
            error!(
                self,
                CONFLICTING_MODE,
                span,
                "`{}` contradicts an earlier layout qualifier",
                self.unit.sources.spelling(span)
            );
        } else if matches!(mode, Mode::Primitive(_) | Mode::Vertices(_) | Mode::MaxPrimitives(_))
            && (storage == Storage::In) == (self.stage() == Stage::Geometry)
        {
            self.size_vertex_arrays(span);
        }
    }

    fn store_mode(&mut self, mode: Mode, storage: Storage, span: Span) -> bool {
        let modes = &mut self.unit.modes;
        match mode {
            Mode::Primitive(primitive) if storage == Storage::In => {
                return set_once(&mut modes.input_primitive, primitive);
            }
            Mode::Primitive(primitive) => return set_once(&mut modes.output_primitive, primitive),
            Mode::Spacing(spacing) => return set_once(&mut modes.spacing, spacing),
            Mode::Winding(winding) => return set_once(&mut modes.winding, winding),
            Mode::Interlock(interlock) => return set_once(&mut modes.interlock, interlock),
            Mode::Invocations(count) => return set_once(&mut modes.invocations, count),
            Mode::Vertices(count) => return set_once(&mut modes.vertices, count),
            Mode::MaxPrimitives(count) => return set_once(&mut modes.max_primitives, count),
            Mode::Views(count) => return set_once(&mut modes.views, count),
            Mode::TileShadingRate(axis, rate) => return set_once(&mut modes.tile_shading_rate[axis], rate),
            Mode::LocalSize(axis, size) if set_once(&mut modes.local_size[axis], size) => {
                self.set_local_size(axis, size, span)
            }
            Mode::LocalSizeId(axis, id) if set_once(&mut modes.local_size_ids[axis], id) => {
                self.edit_work_group_size(axis, None)
            }
            Mode::LocalSize(..) | Mode::LocalSizeId(..) => return false,
            Mode::Blend(equation) => modes.blend_equations |= 1 << equation as u32,
            Mode::PrimitiveCulling => modes.flags |= ModeFlags::PRIMITIVE_CULLING,
            Mode::Yuv => modes.flags |= ModeFlags::YUV,
            Mode::Input(flags) => return self.set_input_flags(flags, span),
            Mode::FragCoord(_) | Mode::Depth(_) | Mode::Stencil(_) | Mode::OverrideCoverage => {}
        }
        true
    }

    fn set_input_flags(&mut self, flags: ModeFlags, span: Span) -> bool {
        let modes = &mut self.unit.modes;
        modes.flags |= flags;
        if flags == ModeFlags::POST_DEPTH_COVERAGE && self.unit.dialect.has(Extension::ARB_post_depth_coverage) {
            modes.flags |= ModeFlags::EARLY_FRAGMENT_TESTS;
        }
        if !flags.contains(ModeFlags::DERIVATIVE_GROUP_KHR)
            && flags.intersects(ModeFlags::DERIVATIVE_GROUP_QUADS | ModeFlags::DERIVATIVE_GROUP_LINEAR)
        {
            self.interface.derivative_group = Some(span);
        }
        !self.unit.modes.flags.contains(ModeFlags::DERIVATIVE_GROUP_QUADS | ModeFlags::DERIVATIVE_GROUP_LINEAR)
    }

    fn check_derivative_groups(&mut self, flags: ModeFlags, span: Span) {
        let modes = &self.unit.modes;
        let [x, y, z] =
            [0, 1, 2].map(|axis| modes.local_size_ids[axis].map_or(modes.local_size[axis].unwrap_or(1), |_| 0));
        if flags.contains(ModeFlags::DERIVATIVE_GROUP_QUADS) && (x | y) % 2 != 0 {
            error!(self, BAD_LAYOUT_VALUE, span, "quads need an even `local_size_x` and `local_size_y`");
        } else if flags.contains(ModeFlags::DERIVATIVE_GROUP_LINEAR) && x.wrapping_mul(y).wrapping_mul(z) % 4 != 0 {
            error!(self, BAD_LAYOUT_VALUE, span, "linear derivative groups need a multiple of four invocations");
        }
    }

    fn set_local_size(&mut self, axis: usize, size: u32, span: Span) {
        let first = match (self.stage(), self.unit.dialect.has(Extension::EXT_mesh_shader)) {
            (Stage::Mesh, true) => Limit::MaxMeshWorkGroupSizeX_EXT,
            (Stage::Mesh, false) => Limit::MaxMeshWorkGroupSizeX_NV,
            (Stage::Task, true) => Limit::MaxTaskWorkGroupSizeX_EXT,
            (Stage::Task, false) => Limit::MaxTaskWorkGroupSizeX_NV,
            _ => Limit::MaxComputeWorkGroupSizeX,
        };
        let most = self.limit(Limit::ALL[first as usize + axis]);
        if size > most {
            error!(self, BAD_LAYOUT_VALUE, span, "the resource limits allow a size of at most {most} here, not {size}");
        }
        self.edit_work_group_size(axis, Some(size));
    }

    /// Gives one component of `gl_WorkGroupSize` a value, or makes the whole a specialization constant.
    fn edit_work_group_size(&mut self, axis: usize, size: Option<u32>) {
        let Some(Symbol::Variable(id)) = self.built_in_named("gl_WorkGroupSize") else { return };
        self.list_built_in(id);
        let Some(size) = size else { return self.unit.variables[id].qualifiers.flags |= Flags::SPECIALIZATION };
        let mut values = [Value::Uint(1); 3];
        if let Some(old) = self.unit.variables[id].value {
            values.copy_from_slice(self.unit.values(old));
        }
        values[axis] = Value::Uint(size.into());
        self.unit.variables[id].value = Some(self.unit.add_values(&values));
    }

    pub(in crate::check) fn finish_modes(&mut self, end: Span) {
        // Only now is the size of the work group known. glslang reports Khronos's layouts at the end of the unit.
        self.check_derivative_groups(self.unit.modes.flags, self.interface.derivative_group.unwrap_or(end));
        let (modes, dialect) = (&mut self.unit.modes, &self.unit.dialect);
        // A geometry shader that passes its input through emits what it receives.
        if dialect.stage == Stage::Geometry && dialect.has(Extension::NV_geometry_shader_passthrough) {
            let (primitive, count) = match modes.input_primitive {
                Some(Primitive::Points) => (Primitive::Points, 1),
                Some(Primitive::Lines) => (Primitive::LineStrip, 2),
                Some(Primitive::Triangles) => (Primitive::TriangleStrip, 3),
                _ => return,
            };
            modes.output_primitive.get_or_insert(primitive);
            modes.vertices.get_or_insert(count);
        }
        let has_groups = modes.has(ModeFlags::DERIVATIVE_GROUP_QUADS | ModeFlags::DERIVATIVE_GROUP_LINEAR);
        if dialect.stage == Stage::Compute && dialect.has(Extension::KHR_compute_shader_derivatives) && !has_groups {
            let needs = "`layout(derivative_group_quadsKHR) in;` or `layout(derivative_group_linearKHR) in;`";
            error!(self, MISSING_LAYOUT, end, "GL_KHR_compute_shader_derivatives needs {needs}");
        }
    }
}
