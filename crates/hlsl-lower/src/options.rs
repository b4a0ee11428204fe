//! What a command line or the API may say about an HLSL unit.

use glasswing_hlsl_check::{Conventions, Rules, Version};

/// The rules that place the members of buffers: `-fvk-use-*-layout`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BufferLayout {
    /// std140 and std430, with vectors aligned as their components.
    #[default]
    Relaxed,
    Gl,
    Dx,
    Scalar,
}

/// `-fvk-b-shift SHIFT SPACE` and its kin. They apply under [`Conventions::Dxc`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterShift {
    /// `b`, `s`, `t` or `u`.
    pub class: char,
    /// `None` for every space.
    pub space: Option<u32>,
    pub shift: u32,
}

/// The numbers of `-T`. The minor one of `lib_6_x` is 15.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ShaderModel {
    pub major: u32,
    pub minor: u32,
}

/// Where a descriptor lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub binding: u32,
    pub set: u32,
}

/// `-fvk-bind-register t5 SPACE BINDING SET`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterBinding {
    /// The register's letter, as it was written.
    pub class: char,
    pub number: u32,
    pub space: u32,
    pub place: Place,
}

/// `-denorm`: what becomes of 32-bit denormals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Denormals {
    #[default]
    Any,
    /// The execution mode `DenormPreserve 32`.
    Preserve,
    /// The execution mode `DenormFlushToZero 32`.
    FlushToZero,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The entry point's name in the source (`--sep`), where that is not the unit's `entry_point_name` (`-e`).
    pub source_entry_point: Option<String>,
    /// A missing entry point is an error that lists the functions, not a warning.
    pub requires_entry_point: bool,
    pub conventions: Conventions,
    /// `--hlsl-enable-16bit-types`: `half` and the `min16` types have 16 bits.
    pub enable_16bit_types: bool,
    /// `--hlsl-dx9-compatible`: `sampler2D` and `tex2D`, and the semantics `POSITION`, `COLOR` and `VPOS`.
    pub dx9_compatible: bool,
    /// `--hlsl-dx-position-w`: a fragment's `SV_Position.w` is Direct3D's, the reciprocal of Vulkan's.
    pub dx_position_w: bool,
    /// `--invert-y`
    pub invert_y: bool,
    /// `--flatten-uniform-arrays`
    pub flatten_uniform_arrays: bool,
    /// `--no-storage-format`: storage images have an unknown format.
    pub no_storage_format: bool,
    /// `-fhlsl_functionality1`: semantics and counter buffers are decorated.
    pub functionality1: bool,
    /// `--resource-set-binding`: one set for all, or triples of register, set and binding.
    pub resource_set_binding: Vec<String>,
    /// `-Zpr`: matrices are `row_major` unless they say otherwise.
    pub row_major: bool,
    pub buffer_layout: BufferLayout,
    pub register_shifts: Vec<RegisterShift>,
    /// `-auto-binding-space`: the set of resources that name none.
    pub default_set: u32,
    /// `-fvk-bind-globals`: the binding and the set of `$Globals`.
    pub globals_place: Option<(u32, u32)>,
    /// `-fvk-stage-io-order=alpha`: locations follow the alphabetical order of semantics.
    pub sorts_semantics: bool,
    /// Declarations and scopes stay in the tree, for `-gV`.
    pub debug_info: bool,
    /// Each parameter is a variable, for a debugger.
    pub keeps_variables: bool,
    /// Resources are declared even where only what is reached is lowered.
    pub declares_unused_resources: bool,
    /// `-HV`.
    pub version: Version,
    /// `-T`. `None` on the ways in that name no profile, which allow all that is built.
    pub shader_model: Option<ShaderModel>,
    /// `-T lib_*`: each `[shader("...")]` function is an entry point, and each `export` function is exported.
    pub is_library: bool,
    /// `-fspv-target-env=universal1.5`: the target is that of Vulkan 1.2, but Vulkan's own rules do not apply.
    pub is_universal: bool,
    /// `-fspv-extension`. If there are any, the module may use only these, and those that the shader names.
    /// `KHR` is all of Khronos's.
    pub allowed_extensions: Vec<String>,
    /// `-fvk-auto-shift-bindings`: a resource without a `register` is shifted by the class that its type implies.
    pub shifts_automatic_bindings: bool,
    /// `-fvk-bind-register`. If there are any, every resource needs a `register` that one of them names.
    pub register_bindings: Vec<RegisterBinding>,
    /// `-fvk-bind-resource-heap`
    pub resource_heap: Option<Place>,
    /// `-fvk-bind-sampler-heap`
    pub sampler_heap: Option<Place>,
    /// `-fvk-bind-counter-heap`
    pub counter_heap: Option<Place>,
    /// `-fspv-flatten-resource-arrays`: each element of an array of resources is a variable with its own binding.
    pub flatten_resource_arrays: bool,
    /// `-fvk-support-nonzero-base-instance`: `SV_InstanceID` is `InstanceIndex - BaseInstance`.
    pub nonzero_base_instance: bool,
    /// `-fvk-support-nonzero-base-vertex`: `SV_VertexID` is `VertexIndex - BaseVertex`.
    pub nonzero_base_vertex: bool,
    /// `-pack-optimized`: inputs and outputs share locations, by `Component`.
    pub packs_signatures: bool,
    /// `-fspv-use-legacy-buffer-matrix-order`: matrices in byte-address buffers are row-major.
    pub legacy_buffer_matrix_order: bool,
    /// `-Gis`: the execution mode `SignedZeroInfNanPreserve 32`.
    pub strict_ieee: bool,
    /// `-ffinite-math-only`: `min`, `max` and `clamp` need not heed NaN.
    pub finite_math_only: bool,
    pub denormals: Denormals,
    /// `-fspv-enable-maximal-reconvergence`: the execution mode `MaximallyReconvergesKHR`.
    pub maximal_reconvergence: bool,
    /// `-fspv-use-vulkan-memory-model`
    pub vulkan_memory_model: bool,
}

impl Options {
    /// How the checker and lowering read the language under these options.
    pub fn rules(&self) -> Rules {
        Rules {
            has_16_bit_types: self.enable_16bit_types,
            has_direct3d_9_textures: self.dx9_compatible,
            ..Rules::new(self.version, self.conventions)
        }
    }
}
