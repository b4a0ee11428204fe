//! The version, stage or extension that each construct needs. Keywords and layout qualifiers have their own tables.

use glasswing_lang::Extension::{self, *};
use glasswing_lang::Stage::{self, *};
use glasswing_lang::{Feature, Gate};

const NEVER: u16 = Gate::NEVER;
/// Every desktop version, and no ESSL.
pub const DESKTOP: Gate = Gate::desktop(0);
pub const PACK_420: Gate = Gate::desktop(420).or_desktop(&[ARB_shading_language_420pack]);
pub const ENHANCED_LAYOUTS: Gate = Gate::desktop(440).or_desktop(&[ARB_enhanced_layouts]).extensions_since(140, 0);
pub const IO_BLOCKS: &[Extension] = &[EXT_shader_io_blocks, OES_shader_io_blocks];
pub const GPU_SHADER_5: &[Extension] = &[EXT_gpu_shader5, OES_gpu_shader5];
pub const GEOMETRY: &[Extension] = &[EXT_geometry_shader, OES_geometry_shader];
pub const TESSELLATION: &[Extension] = &[EXT_tessellation_shader, OES_tessellation_shader];
pub const MESH: &[Extension] = &[EXT_mesh_shader, NV_mesh_shader];
pub const RAY_STAGES: &[Stage] = &[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable];
const ARRAY_OBJECTS: Gate = Gate::since(120, 300).or_desktop(&[TDL_array_objects]);
const INTEGERS: Gate = Gate::since(130, 300);

macro_rules! features {
    ($($constant:ident $name:literal = $gate:expr;)*) => { $(pub const $constant: Feature = $gate.named($name);)* };
}

features! {
    // Expressions and statements.
    BIT_OPERATORS "an integer operator such as `%`, `&` or `<<`" = INTEGERS;
    WHOLE_ARRAYS "using an array as one value" = ARRAY_OBJECTS;
    LENGTH "`.length()`" = ARRAY_OBJECTS;
    VECTOR_LENGTH "`.length()` of a vector or a matrix" = PACK_420;
    LENGTH_64 "`.length64()`" = Gate::extension(&[EXT_shader_64bit_indexing]);
    SCALAR_SWIZZLE "a swizzle of a scalar" = PACK_420;
    MATRIX_FROM_MATRIX "constructing a matrix from a matrix" = Gate::since(120, 0);
    CAST "a cast" = Gate::extension(&[NV_explicit_typecast]);
    REFERENCE_MATH "arithmetic on a buffer reference" = Gate::extension(&[EXT_buffer_reference2]);
    REFERENCE_UVEC2 "converting between a buffer reference and a `uvec2`" =
        Gate::extension(&[EXT_buffer_reference_uvec2]);
    BINDLESS "making a sampler or an image from a handle" = Gate::extension(&[ARB_bindless_texture]);
    INDEXED_BUFFERS "indexing an array of buffer blocks with a variable" = DESKTOP;
    INDEXED_UNIFORM_BLOCKS "indexing an array of uniform blocks with a variable" =
        Gate::since(400, 320).or_desktop(&[ARB_gpu_shader5, NV_gpu_shader5]).or_es(GPU_SHADER_5);
    INDEXED_OUTPUTS "indexing a fragment output with a variable" = DESKTOP;
    INDEXED_SAMPLERS "indexing an array of samplers with a variable" =
        Gate::since(400, 320).or_desktop(&[ARB_gpu_shader5, NV_gpu_shader5]).or_es(GPU_SHADER_5)
            .extensions_since(150, 0);
    RUNTIME_RESOURCES "an array of resources whose size is set at run time" =
        Gate::extension(&[EXT_nonuniform_qualifier]);
    ATTRIBUTES "an attribute" = Gate::extension(&[EXT_control_flow_attributes, EXT_control_flow_attributes2]);
    DISCARD "`discard`" = Gate::OPEN.only(&[Fragment]);
    END_INVOCATION "this statement" = Gate::OPEN.only(&[Fragment]);
    END_RAY "this statement" = Gate::OPEN.only(&[AnyHit]);
    INT8_ARITHMETIC "an 8-bit integer outside a block" = Gate::extension(&[
        EXT_shader_explicit_arithmetic_types_int8, EXT_shader_explicit_arithmetic_types, NV_gpu_shader5]);
    INT16_ARITHMETIC "a 16-bit integer outside a block" = Gate::extension(&[
        EXT_shader_explicit_arithmetic_types_int16, EXT_shader_explicit_arithmetic_types, AMD_gpu_shader_int16,
        NV_gpu_shader5]);
    FLOAT16_ARITHMETIC "a 16-bit float outside a block" = Gate::extension(&[
        EXT_shader_explicit_arithmetic_types_float16, EXT_shader_explicit_arithmetic_types, AMD_gpu_shader_half_float,
        NV_gpu_shader5]);

    // Declarations.
    ARRAYS_OF_ARRAYS "an array of arrays" = Gate::since(430, 310);
    NESTED_BLOCK_ARRAYS "an array of arrays of blocks" = DESKTOP;
    INITIALIZER_LISTS "an initializer in braces" = PACK_420;
    NULL_INITIALIZER "the initializer `{}`" = Gate::extension(&[EXT_null_initializer]);
    UNIFORM_INITIALIZER "initializing a uniform" = Gate::desktop(120);
    READ_ONLY_LOCALS "a `const` variable whose value is not constant" = PACK_420;
    COMPUTED_GLOBALS "a global whose initializer is not constant" =
        Gate::since(0, NEVER).or_es(&[EXT_shader_non_constant_global_initializers]);
    LOCAL_PROTOTYPES "declaring a function inside a function" = DESKTOP;
    REPEATED_PROTOTYPES "a second prototype of a function" = Gate::since(0, 300);
    REPLACED_BUILT_INS "replacing or overloading a built-in function" = DESKTOP;
    ANY_QUALIFIER_ORDER "this order of qualifiers" = Gate::since(420, 310).or(&[ARB_shading_language_420pack]);
    ATOMIC_COUNTERS "`atomic_uint`" = Gate::OPEN.not_vulkan();
    SUBPASS_INPUTS "a subpass input" = Gate::OPEN.only(&[Fragment]);
    EXTERNAL_SAMPLERS "`samplerExternalOES` before ESSL 3.00" = Gate::extension(&[OES_EGL_image_external]);
    EXTERNAL_SAMPLERS_3 "`samplerExternalOES`" = Gate::extension(&[OES_EGL_image_external_essl3]);
    BFLOAT16_TENSORS "a tensor of `bfloat16_t`" = Gate::extension(&[ARM_tensors_bfloat16]);
    E5M2_TENSORS "a tensor of `floate5m2_t`" = Gate::extension(&[ARM_tensors_float_e5m2]);
    E4M3_TENSORS "a tensor of `floate4m3_t`" = Gate::extension(&[ARM_tensors_float_e4m3]);

    // Inputs and outputs.
    STAGE_IN_OUT "`in` or `out` on a global" = INTEGERS;
    INTEGER_INTERFACE "an input or output that is not a float" = INTEGERS;
    VERTEX_INPUT_ARRAYS "an array as a vertex input" = Gate::desktop(150);
    VERTEX_INPUT_DOUBLES "a double as a vertex input" = Gate::desktop(410)
        .or_desktop(&[ARB_vertex_attrib_64bit, NV_gpu_shader5]);
    INTERFACE_STRUCTS "a structure as an input or output" = Gate::since(150, 300);
    NESTED_INTERFACE "an input or output with arrays or structures inside one another" = DESKTOP;

    // Blocks.
    UNIFORM_BLOCKS "a uniform block" = Gate::since(140, 300).or_desktop(&[ARB_uniform_buffer_object]);
    BUFFER_BLOCKS "a buffer block" = Gate::since(430, 310).or_desktop(&[ARB_shader_storage_buffer_object]);
    INPUT_BLOCKS "an input block" = Gate::since(150, 320).or_desktop(&[ARB_separate_shader_objects]).or_es(IO_BLOCKS)
        .only(&[TessControl, TessEvaluation, Geometry, Fragment, Mesh]);
    OUTPUT_BLOCKS "an output block" = Gate::since(150, 320).or_desktop(&[ARB_separate_shader_objects]).or_es(IO_BLOCKS)
        .only(&[Vertex, TessControl, TessEvaluation, Geometry, Task, Mesh]);
    SHARED_BLOCKS "a `shared` block" = Gate::extension(&[EXT_shared_memory_block]).spirv(4);
    STD430_UNIFORMS "`std430` on a uniform block" = Gate::extension(&[EXT_scalar_block_layout]);
    BLOCK_REDECLARATION "redeclaring a built-in block" =
        Gate::since(410, 320).or_desktop(&[ARB_separate_shader_objects]).or_es(IO_BLOCKS);

    // Layout qualifiers, beyond the gate of each one's name.
    COMPUTED_LAYOUT "a layout value that is not a literal" = ENHANCED_LAYOUTS;
    API_LOCATIONS "`location` on a vertex input or a fragment output" =
        Gate::since(330, 300).or_desktop(&[ARB_explicit_attrib_location, ARB_separate_shader_objects]);
    STAGE_LOCATIONS "`location` between stages" = Gate::since(410, 310).or_desktop(&[ARB_separate_shader_objects]);
    BLOCK_LOCATIONS "`location` on a block or a member" =
        Gate::since(440, 320).or_desktop(&[ARB_enhanced_layouts]).or_es(IO_BLOCKS);
    UNIFORM_LOCATIONS "`location` on a uniform" = Gate::since(430, 310).or_desktop(&[ARB_explicit_uniform_location]);
    MEMBER_OFFSETS "`offset` on a member" = ENHANCED_LAYOUTS;
    IMAGES_WITHOUT_FORMAT "reading an image that has no format" =
        Gate::since(NEVER, NEVER).or_desktop(&[EXT_shader_image_load_formatted]);
}

/// What a whole stage needs, beyond the version that `#version` is held to.
pub fn stage(stage: Stage) -> Option<Feature> {
    Some(match stage {
        Geometry => Gate::since(0, 320).or_es(GEOMETRY).named("a geometry shader"),
        TessControl | TessEvaluation => {
            Gate::since(400, 320).or_desktop(&[ARB_tessellation_shader]).or_es(TESSELLATION).named("tessellation")
        }
        Compute => Gate::since(430, 0).or_desktop(&[ARB_compute_shader]).named("a compute shader"),
        Task | Mesh => Gate::extension(MESH).named("a task or mesh shader"),
        _ => return None,
    })
}
