//! What naming an extension in `#extension` brings with it, and what it asks for.

use crate::Extension::{self, *};
use crate::{Gate, Stage};

impl Extension {
    /// The extensions that take on the same behaviour.
    pub fn implies(self) -> &'static [Extension] {
        match self {
            ANDROID_extension_pack_es31a => &[
                EXT_geometry_shader,
                EXT_gpu_shader5,
                EXT_primitive_bounding_box,
                EXT_shader_io_blocks,
                EXT_tessellation_shader,
                EXT_texture_buffer,
                EXT_texture_cube_map_array,
                KHR_blend_equation_advanced,
                OES_sample_variables,
                OES_shader_image_atomic,
                OES_shader_multisample_interpolation,
                OES_texture_storage_multisample_2d_array,
            ],
            ARB_shading_language_include | GOOGLE_include_directive => &[GOOGLE_cpp_style_line_directive],
            EXT_buffer_reference2 | EXT_buffer_reference_uvec2 => &[EXT_buffer_reference],
            EXT_geometry_shader | EXT_tessellation_shader => &[EXT_shader_io_blocks],
            OES_geometry_shader | OES_tessellation_shader => &[OES_shader_io_blocks],
            EXT_shader_subgroup_extended_types_float16 => &[EXT_shader_explicit_arithmetic_types_float16],
            EXT_shader_subgroup_extended_types_int8 => &[EXT_shader_explicit_arithmetic_types_int8],
            EXT_shader_subgroup_extended_types_int16 => &[EXT_shader_explicit_arithmetic_types_int16],
            EXT_shader_subgroup_extended_types_int64 => &[EXT_shader_explicit_arithmetic_types_int64],
            KHR_shader_subgroup_arithmetic
            | KHR_shader_subgroup_ballot
            | KHR_shader_subgroup_clustered
            | KHR_shader_subgroup_quad
            | KHR_shader_subgroup_shuffle
            | KHR_shader_subgroup_shuffle_relative
            | KHR_shader_subgroup_vote
            | NV_shader_subgroup_partitioned => &[KHR_shader_subgroup_basic],
            NV_cooperative_matrix2 => &[KHR_cooperative_matrix],
            NV_integer_cooperative_matrix => &[NV_cooperative_matrix],
            _ => &[],
        }
    }

    /// Where the extension may be named.
    pub fn gate(self) -> Gate {
        const MESH: Gate = Gate::since(450, 320).only(&[Stage::Task, Stage::Mesh, Stage::Fragment]);
        let gate = match self {
            EXT_mesh_shader | NV_mesh_shader => MESH,
            ARB_bindless_texture => Gate::OPEN.not_spirv(),
            _ => Gate::OPEN,
        };
        self.least_spirv().map_or(gate, |minor| gate.spirv(minor))
    }

    /// The minor version of SPIR-V 1 that the extension needs.
    pub fn least_spirv(self) -> Option<u8> {
        match self {
            EXT_cooperative_matrix_maintenance1 => Some(3),
            EXT_mesh_shader | EXT_ray_tracing | NV_ray_tracing_motion_blur => Some(4),
            NV_cooperative_matrix2 | NV_cooperative_matrix_decode_vector => Some(6),
            _ => None,
        }
    }

    /// An extension that cannot be on together with this one.
    pub fn rival(self) -> Option<Extension> {
        match self {
            EXT_mesh_shader => Some(NV_mesh_shader),
            NV_mesh_shader => Some(EXT_mesh_shader),
            _ => None,
        }
    }
}
