//! What a command line or the API may say about an HLSL unit.

/// Whose habits to follow where glslang and DXC give one source different interfaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Conventions {
    #[default]
    Glslang,
    /// DXC's layouts, bindings, locations and names.
    Dxc,
}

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

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The entry point's name in the source (`--sep`), where that is not the unit's `entry_point_name` (`-e`).
    pub source_entry_point: Option<String>,
    /// A missing entry point is an error that lists the functions, not a warning.
    pub requires_entry_point: bool,
    /// HLSL 2021: `&&`, `||` and `?:` short-circuit.
    pub hlsl_2021: bool,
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
}
