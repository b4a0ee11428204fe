//! The extensions, and the state that `#extension` gives them.

/// In the table: no version of this family predefines the extension's macro.
const NO: u16 = u16::MAX;

macro_rules! extensions {
    ($($name:ident = $desktop:expr, $es:expr;)*) => {
        /// An extension, named as in a shader but without `GL_`. Sorted by name.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Extension {
            /// `GL_3DL_array_objects`.
            TDL_array_objects,
            $($name),*
        }

        impl Extension {
            pub const ALL: &[Extension] = &[Extension::TDL_array_objects, $(Extension::$name),*];
        }

        /// One string and its bounds, where a table of strings would need relocations at start-up.
        const NAMES: &str = concat!("GL_3DL_array_objects", $("GL_", stringify!($name)),*);
        static BOUNDS: [u16; COUNT + 1] = bounds(["3DL_array_objects", $(stringify!($name)),*]);
        static MACRO_SINCE: [[u16; 2]; COUNT] = [[NO, NO], $([$desktop, $es]),*];
    };
}

const COUNT: usize = Extension::ALL.len();

const fn bounds(names: [&str; COUNT]) -> [u16; COUNT + 1] {
    let (mut bounds, mut i) = ([0; COUNT + 1], 0);
    while i < COUNT {
        bounds[i + 1] = bounds[i] + ("GL_".len() + names[i].len()) as u16;
        i += 1;
    }
    bounds
}

// Each row gives the first desktop and ES versions in which the extension's name is a predefined macro.
extensions! {
    AMD_gcn_shader = 110, NO;
    AMD_gpu_shader_half_float = 110, NO;
    AMD_gpu_shader_half_float_fetch = 110, NO;
    AMD_gpu_shader_int16 = 110, NO;
    AMD_shader_ballot = 110, NO;
    AMD_shader_early_and_late_fragment_tests = NO, NO;
    AMD_shader_explicit_vertex_parameter = 110, NO;
    AMD_shader_fragment_mask = 110, NO;
    AMD_shader_image_load_store_lod = 110, NO;
    AMD_shader_trinary_minmax = 110, NO;
    AMD_texture_gather_bias_lod = 110, NO;
    ANDROID_extension_pack_es31a = NO, 100;
    ARB_bindless_texture = 110, NO;
    ARB_compute_shader = 110, NO;
    ARB_conservative_depth = 110, NO;
    ARB_derivative_control = 110, NO;
    ARB_draw_instanced = 110, NO;
    ARB_enhanced_layouts = 110, NO;
    ARB_explicit_attrib_location = 110, NO;
    ARB_explicit_uniform_location = 110, NO;
    ARB_fragment_coord_conventions = 110, NO;
    ARB_fragment_shader_interlock = 110, NO;
    ARB_gpu_shader5 = 110, NO;
    ARB_gpu_shader_fp64 = 110, NO;
    ARB_gpu_shader_int64 = 110, NO;
    ARB_post_depth_coverage = 110, NO;
    ARB_sample_shading = 110, NO;
    ARB_separate_shader_objects = 110, NO;
    ARB_shader_atomic_counter_ops = NO, NO;
    ARB_shader_atomic_counters = 110, NO;
    ARB_shader_ballot = 110, NO;
    ARB_shader_bit_encoding = 110, NO;
    ARB_shader_clock = NO, NO;
    ARB_shader_draw_parameters = 110, NO;
    ARB_shader_group_vote = 110, NO;
    ARB_shader_image_load_store = 110, NO;
    ARB_shader_image_size = 110, NO;
    ARB_shader_stencil_export = 110, NO;
    ARB_shader_storage_buffer_object = 110, NO;
    ARB_shader_texture_image_samples = 110, NO;
    ARB_shader_texture_lod = 110, NO;
    ARB_shader_viewport_layer_array = NO, NO;
    ARB_shading_language_420pack = 110, NO;
    ARB_shading_language_include = NO, NO;
    ARB_shading_language_packing = 110, NO;
    ARB_sparse_texture2 = 110, NO;
    ARB_sparse_texture_clamp = 110, NO;
    ARB_tessellation_shader = 110, NO;
    ARB_texture_cube_map_array = 110, NO;
    ARB_texture_gather = 110, NO;
    ARB_texture_multisample = 110, NO;
    ARB_texture_query_lod = 110, NO;
    ARB_texture_rectangle = 110, NO;
    ARB_uniform_buffer_object = 110, NO;
    ARB_vertex_attrib_64bit = 110, NO;
    ARB_viewport_array = 110, NO;
    ARM_shader_core_builtins = NO, NO;
    ARM_tensors = 460, NO;
    ARM_tensors_bfloat16 = 460, NO;
    ARM_tensors_float_e4m3 = 460, NO;
    ARM_tensors_float_e5m2 = 460, NO;
    EXT_YUV_target = NO, 100;
    EXT_abort = 110, NO;
    EXT_bfloat16 = 110, NO;
    EXT_blend_func_extended = NO, 100;
    EXT_buffer_reference = 110, NO;
    EXT_buffer_reference2 = 110, NO;
    EXT_buffer_reference_uvec2 = 110, NO;
    EXT_conservative_depth = NO, 100;
    EXT_control_flow_attributes = 110, NO;
    EXT_control_flow_attributes2 = 110, NO;
    EXT_cooperative_matrix_maintenance1 = 110, NO;
    EXT_debug_printf = 110, NO;
    EXT_demote_to_helper_invocation = 110, NO;
    EXT_descriptor_heap = 110, 100;
    EXT_device_group = 140, 310;
    EXT_draw_instanced = NO, NO;
    EXT_expect_assume = NO, NO;
    EXT_float_e2m1 = 110, NO;
    EXT_float_e2m3 = 110, NO;
    EXT_float_e3m2 = 110, NO;
    EXT_float_e4m3 = 110, NO;
    EXT_float_e5m2 = 110, NO;
    EXT_float_mxint8 = 110, NO;
    EXT_float_ue8m0 = 110, NO;
    EXT_frag_depth = NO, 100;
    EXT_fragment_invocation_density = 110, NO;
    EXT_fragment_shader_barycentric = 110, NO;
    EXT_fragment_shading_rate = 110, 100;
    EXT_function_control_attributes = 110, NO;
    EXT_geometry_point_size = NO, 100;
    EXT_geometry_shader = NO, 100;
    EXT_gpu_shader5 = NO, 100;
    EXT_integer_dot_product = 110, NO;
    EXT_long_vector = NO, NO;
    EXT_maximal_reconvergence = 140, 310;
    EXT_mesh_shader = 110, NO;
    EXT_multiview = 140, 310;
    EXT_nontemporal_keyword = 460, 320;
    EXT_nonuniform_qualifier = 110, NO;
    EXT_null_initializer = 140, 310;
    EXT_opacity_micromap = NO, NO;
    EXT_opacity_micromap_ray_query_mode = NO, NO;
    EXT_optional_input_attachment_index = 140, 300;
    EXT_post_depth_coverage = 110, NO;
    EXT_primitive_bounding_box = NO, 100;
    EXT_ray_cull_mask = 110, NO;
    EXT_ray_flags_primitive_culling = 110, NO;
    EXT_ray_query = 110, NO;
    EXT_ray_tracing = 110, NO;
    EXT_ray_tracing_position_fetch = 110, NO;
    EXT_samplerless_texture_functions = 110, NO;
    EXT_scalar_block_layout = 110, NO;
    EXT_shader_16bit_storage = 110, NO;
    EXT_shader_64bit_indexing = 110, NO;
    EXT_shader_8bit_storage = 110, NO;
    EXT_shader_atomic_float = 110, NO;
    EXT_shader_atomic_float2 = 110, NO;
    EXT_shader_atomic_int64 = 110, NO;
    EXT_shader_explicit_arithmetic_types = 110, NO;
    EXT_shader_explicit_arithmetic_types_float16 = 110, NO;
    EXT_shader_explicit_arithmetic_types_float32 = 110, NO;
    EXT_shader_explicit_arithmetic_types_float64 = 110, NO;
    EXT_shader_explicit_arithmetic_types_int16 = 110, NO;
    EXT_shader_explicit_arithmetic_types_int32 = 110, NO;
    EXT_shader_explicit_arithmetic_types_int64 = 110, NO;
    EXT_shader_explicit_arithmetic_types_int8 = 110, NO;
    EXT_shader_image_int64 = 110, NO;
    EXT_shader_image_load_formatted = 110, NO;
    EXT_shader_implicit_conversions = NO, 100;
    EXT_shader_integer_mix = 110, 100;
    EXT_shader_invocation_reorder = 110, NO;
    EXT_shader_io_blocks = NO, 100;
    EXT_shader_non_constant_global_initializers = 110, 100;
    EXT_shader_quad_control = 110, NO;
    EXT_shader_realtime_clock = 110, NO;
    EXT_shader_subgroup_extended_types_float16 = 110, NO;
    EXT_shader_subgroup_extended_types_int16 = 110, NO;
    EXT_shader_subgroup_extended_types_int64 = 110, NO;
    EXT_shader_subgroup_extended_types_int8 = 110, NO;
    EXT_shader_texture_lod = NO, 100;
    EXT_shader_tile_image = NO, NO;
    EXT_shadow_samplers = NO, 100;
    EXT_shared_memory_block = 110, NO;
    EXT_spec_constant_composites = 110, NO;
    EXT_spirv_intrinsics = 110, NO;
    EXT_split_barrier = 110, 100;
    EXT_structured_descriptor_heap = 110, 100;
    EXT_subgroup_uniform_control_flow = 140, 310;
    EXT_terminate_invocation = 110, 100;
    EXT_tessellation_point_size = NO, 100;
    EXT_tessellation_shader = NO, 100;
    EXT_texture_array = 110, NO;
    EXT_texture_buffer = NO, 100;
    EXT_texture_cube_map_array = NO, 100;
    EXT_texture_offset_non_const = 130, 300;
    EXT_texture_shadow_lod = NO, NO;
    EXT_uniform_buffer_unsized_array = 110, NO;
    GOOGLE_cpp_style_line_directive = 110, 100;
    GOOGLE_include_directive = 110, 100;
    INTEL_shader_integer_functions2 = 110, NO;
    KHR_blend_equation_advanced = 110, 100;
    KHR_compute_shader_derivatives = 110, NO;
    KHR_cooperative_matrix = 110, NO;
    KHR_memory_scope_semantics = NO, NO;
    KHR_shader_subgroup_arithmetic = 110, NO;
    KHR_shader_subgroup_ballot = 110, NO;
    KHR_shader_subgroup_basic = 110, NO;
    KHR_shader_subgroup_clustered = 110, NO;
    KHR_shader_subgroup_quad = 110, NO;
    KHR_shader_subgroup_rotate = NO, NO;
    KHR_shader_subgroup_shuffle = 110, NO;
    KHR_shader_subgroup_shuffle_relative = 110, NO;
    KHR_shader_subgroup_vote = 110, NO;
    NVX_multiview_per_view_attributes = NO, NO;
    NV_cluster_acceleration_structure = NO, NO;
    NV_compute_shader_derivatives = 110, NO;
    NV_conservative_raster_underestimation = 110, NO;
    NV_cooperative_matrix = 110, NO;
    NV_cooperative_matrix2 = 110, NO;
    NV_cooperative_matrix_decode_vector = 110, NO;
    NV_cooperative_vector = NO, NO;
    NV_desktop_lowp_mediump = 110, NO;
    NV_displacement_micromap = NO, NO;
    NV_explicit_typecast = 110, NO;
    NV_fragment_shader_barycentric = 110, NO;
    NV_geometry_shader_passthrough = 110, NO;
    NV_gpu_shader5 = 110, NO;
    NV_integer_cooperative_matrix = 110, NO;
    NV_linear_swept_spheres = NO, NO;
    NV_mesh_shader = 110, NO;
    NV_push_constant_bank = NO, NO;
    NV_ray_tracing = 110, NO;
    NV_ray_tracing_motion_blur = 110, NO;
    NV_sample_mask_override_coverage = 110, NO;
    NV_shader_atomic_fp16_vector = NO, NO;
    NV_shader_atomic_int64 = 110, NO;
    NV_shader_invocation_reorder = 110, NO;
    NV_shader_noperspective_interpolation = NO, 300;
    NV_shader_sm_builtins = 140, 310;
    NV_shader_subgroup_partitioned = 110, NO;
    NV_shader_texture_footprint = 110, NO;
    NV_shading_rate_image = 110, NO;
    NV_stereo_view_rendering = NO, NO;
    NV_viewport_array2 = 110, NO;
    OES_EGL_image_external = NO, 100;
    OES_EGL_image_external_essl3 = NO, 100;
    OES_geometry_point_size = NO, 100;
    OES_geometry_shader = NO, 100;
    OES_gpu_shader5 = NO, 100;
    OES_primitive_bounding_box = NO, 100;
    OES_sample_variables = NO, 100;
    OES_shader_image_atomic = NO, 100;
    OES_shader_io_blocks = NO, 100;
    OES_shader_multisample_interpolation = NO, 100;
    OES_standard_derivatives = NO, 100;
    OES_tessellation_point_size = NO, 100;
    OES_tessellation_shader = NO, 100;
    OES_texture_3D = NO, 100;
    OES_texture_buffer = NO, 100;
    OES_texture_cube_map_array = NO, 100;
    OES_texture_storage_multisample_2d_array = NO, 100;
    OVR_multiview = 330, 300;
    OVR_multiview2 = 330, 300;
    QCOM_cooperative_matrix_conversion = 110, 100;
    QCOM_image_processing = 110, 100;
    QCOM_image_processing2 = 110, 100;
    QCOM_image_processing3 = 110, 100;
    QCOM_multiple_wait_queues = 110, 100;
    QCOM_tile_shading = 110, 100;
}

impl Extension {
    /// The name with its `GL_`.
    pub fn name(self) -> &'static str {
        &NAMES[BOUNDS[self as usize] as usize..BOUNDS[self as usize + 1] as usize]
    }

    pub fn from_name(name: &str) -> Option<Extension> {
        Self::ALL.binary_search_by(|extension| extension.name().cmp(name)).ok().map(|index| Self::ALL[index])
    }

    /// The first ES or desktop version in which the name is a predefined macro.
    pub fn macro_since(self, es: bool) -> Option<u16> {
        Some(MACRO_SINCE[self as usize][usize::from(es)]).filter(|&version| version != NO)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behavior {
    Disable,
    Warn,
    Enable,
    Require,
}

/// The behaviour of each extension at the current point of a unit.
#[derive(Clone, Debug)]
pub struct Extensions {
    behavior: [Behavior; COUNT],
    requested: Vec<Extension>,
}

impl Default for Extensions {
    fn default() -> Self {
        Self { behavior: [Behavior::Disable; COUNT], requested: Vec::new() }
    }
}

impl Extensions {
    pub fn behavior(&self, extension: Extension) -> Behavior {
        self.behavior[extension as usize]
    }

    pub fn set(&mut self, extension: Extension, behavior: Behavior) {
        self.behavior[extension as usize] = behavior;
        if behavior != Behavior::Disable && !self.requested.contains(&extension) {
            self.requested.push(extension);
        }
    }

    /// `#extension all`, which requests none of them.
    pub fn set_all(&mut self, behavior: Behavior) {
        self.behavior = [behavior; COUNT];
    }

    /// The extensions that were on at any point.
    pub fn requested(&self) -> &[Extension] {
        &self.requested
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_sorted_so_every_name_is_found() {
        for &extension in Extension::ALL {
            assert_eq!(Extension::from_name(extension.name()), Some(extension));
        }
        assert_eq!(Extension::from_name("GL_EXT_ray_query"), Some(Extension::EXT_ray_query));
        assert_eq!(Extension::from_name("EXT_ray_query"), None);
    }
}
