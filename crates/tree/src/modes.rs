//! What a unit says of its stage as a whole, through `layout(...) in;`, pragmas and attributes.

use crate::{NodeId, SpirvEnumerant, SpirvRequirements};

macro_rules! named {
    ($(#[$meta:meta])* $name:ident { $($variant:ident $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),*];

            /// The layout qualifier.
            pub fn name(self) -> &'static str {
                match self { $($name::$variant => $text),* }
            }

            pub fn from_name(name: &str) -> Option<$name> {
                match name { $($text => Some($name::$variant),)* _ => None }
            }
        }
    };
}

named! { Primitive {
    Points "points",
    Lines "lines",
    LinesAdjacency "lines_adjacency",
    LineStrip "line_strip",
    Triangles "triangles",
    TrianglesAdjacency "triangles_adjacency",
    TriangleStrip "triangle_strip",
    Quads "quads",
    Isolines "isolines",
} }

named! { Spacing {
    Equal "equal_spacing",
    FractionalEven "fractional_even_spacing",
    FractionalOdd "fractional_odd_spacing",
} }

named! { Winding {
    Clockwise "cw",
    CounterClockwise "ccw",
} }

named! { DepthLayout {
    Any "depth_any",
    Greater "depth_greater",
    Less "depth_less",
    Unchanged "depth_unchanged",
} }

named! { StencilLayout {
    UnchangedFront "stencil_ref_unchanged_front_amd",
    GreaterFront "stencil_ref_greater_front_amd",
    LessFront "stencil_ref_less_front_amd",
    UnchangedBack "stencil_ref_unchanged_back_amd",
    GreaterBack "stencil_ref_greater_back_amd",
    LessBack "stencil_ref_less_back_amd",
} }

named! { Interlock {
    PixelOrdered "pixel_interlock_ordered",
    PixelUnordered "pixel_interlock_unordered",
    SampleOrdered "sample_interlock_ordered",
    SampleUnordered "sample_interlock_unordered",
    ShadingRateOrdered "shading_rate_interlock_ordered",
    ShadingRateUnordered "shading_rate_interlock_unordered",
} }

named! { BlendEquation {
    Multiply "blend_support_multiply",
    Screen "blend_support_screen",
    Overlay "blend_support_overlay",
    Darken "blend_support_darken",
    Lighten "blend_support_lighten",
    ColorDodge "blend_support_colordodge",
    ColorBurn "blend_support_colorburn",
    HardLight "blend_support_hardlight",
    SoftLight "blend_support_softlight",
    Difference "blend_support_difference",
    Exclusion "blend_support_exclusion",
    HslHue "blend_support_hsl_hue",
    HslSaturation "blend_support_hsl_saturation",
    HslColor "blend_support_hsl_color",
    HslLuminosity "blend_support_hsl_luminosity",
    AllEquations "blend_support_all_equations",
} }

impl Primitive {
    /// The vertices that a geometry shader receives, or the indices of a mesh shader's primitive.
    pub fn vertex_count(self) -> Option<u32> {
        match self {
            Primitive::Points => Some(1),
            Primitive::Lines => Some(2),
            Primitive::Triangles => Some(3),
            Primitive::LinesAdjacency => Some(4),
            Primitive::TrianglesAdjacency => Some(6),
            _ => None,
        }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ModeFlags: u64 {
        const ORIGIN_UPPER_LEFT = 1;
        const PIXEL_CENTER_INTEGER = 1 << 1;
        const FRAG_COORD_REDECLARED = 1 << 2;
        const EARLY_FRAGMENT_TESTS = 1 << 3;
        const EARLY_AND_LATE_FRAGMENT_TESTS = 1 << 4;
        const POST_DEPTH_COVERAGE = 1 << 5;
        const NON_COHERENT_COLOR_READ = 1 << 6;
        const NON_COHERENT_DEPTH_READ = 1 << 7;
        const NON_COHERENT_STENCIL_READ = 1 << 8;
        const NON_COHERENT_TILE_READ = 1 << 9;
        const POINT_MODE = 1 << 10;
        /// Transform feedback is captured.
        const XFB = 1 << 11;
        /// A geometry shader uses a stream other than 0.
        const MULTI_STREAM = 1 << 12;
        const PASSTHROUGH = 1 << 13;
        const OVERRIDE_COVERAGE = 1 << 14;
        const DERIVATIVE_GROUP_QUADS = 1 << 15;
        const DERIVATIVE_GROUP_LINEAR = 1 << 16;
        /// The derivative group was written with `KHR`, not `NV`.
        const DERIVATIVE_GROUP_KHR = 1 << 17;
        const PRIMITIVE_CULLING = 1 << 18;
        const SUBGROUP_UNIFORM_CONTROL_FLOW = 1 << 19;
        const MAXIMAL_RECONVERGENCE = 1 << 20;
        const QUAD_DERIVATIVES = 1 << 21;
        const FULL_QUADS = 1 << 22;
        /// `gl_FragDepth` is written.
        const DEPTH_REPLACING = 1 << 23;
        /// `gl_FragStencilRefARB` is written.
        const STENCIL_REPLACING = 1 << 24;
        /// `#pragma use_storage_buffer`, or a block that needs that storage class.
        const STORAGE_BUFFER = 1 << 25;
        /// `#pragma use_vulkan_memory_model`, or a type or qualifier that needs it.
        const VULKAN_MEMORY_MODEL = 1 << 26;
        /// `#pragma use_variable_pointers`
        const VARIABLE_POINTERS = 1 << 27;
        /// `#pragma use_replicated_composites`
        const REPLICATED_COMPOSITES = 1 << 28;
        /// `#pragma shader_64bit_indexing`
        const INDEXING_64_BIT = 1 << 29;
        /// `#pragma promote_uint32_indices`
        const PROMOTE_UINT32_INDICES = 1 << 30;
        /// `#pragma STDGL invariant(all)`
        const INVARIANT_ALL = 1 << 31;
        /// `#pragma glslang_binary_double_output`: the dump shows the bits of floats.
        const BINARY_DOUBLE_OUTPUT = 1 << 32;
        /// A `buffer_reference` block is declared.
        const PHYSICAL_STORAGE_BUFFER = 1 << 33;
        /// Blocks are laid out by HLSL's rules, as `--hlsl-offsets` asks.
        const HLSL_OFFSETS = 1 << 34;
        const YUV = 1 << 35;
        /// HLSL 2021: `&&`, `||` and `?:` skip an operand, and `%` of integers takes the dividend's sign.
        const HLSL_2021 = 1 << 36;
        /// DXC's layouts: members state their offsets, and a matrix of integers or `bool` is an array of its columns.
        const DXC_LAYOUTS = 1 << 37;
        /// Direct3D's constant buffers: in std140, vectors align as scalars, and nothing is padded at its end.
        const TIGHT_REGISTERS = 1 << 38;
        /// `%` of integers takes the dividend's sign, in HLSL before 2021 too.
        const TRUNCATED_REMAINDER = 1 << 39;
        /// HLSL states a `[[vk::offset]]`. glslang ignores those, so no command line has to accept a wrong one.
        const STATED_OFFSETS = 1 << 40;
        /// An argument keeps the value that it had when it was reached, whatever later arguments do.
        const ORDERED_ARGUMENTS = 1 << 41;
        /// `min`, `max` and `clamp` prefer the operand that is not NaN.
        const NAN_AWARE_MINMAX = 1 << 42;
        /// `precise` reaches through the arguments and the results of calls.
        const PRECISE_ACROSS_CALLS = 1 << 43;
    }
}

/// One transform feedback buffer.
#[derive(Clone, Debug, Default)]
pub struct XfbBuffer {
    /// From `xfb_stride`.
    pub stride: Option<u32>,
    /// The end of the last capture.
    pub used: u32,
    /// The size in bytes of the widest component captured.
    pub alignment: u32,
    /// The captured bytes.
    pub ranges: Vec<std::ops::Range<u32>>,
}

#[derive(Clone, Debug, Default)]
pub struct Modes {
    pub flags: ModeFlags,
    /// A size that was not given is 1.
    pub local_size: [Option<u32>; 3],
    pub local_size_ids: [Option<u32>; 3],
    pub input_primitive: Option<Primitive>,
    pub output_primitive: Option<Primitive>,
    /// `vertices` or `max_vertices`.
    pub vertices: Option<u32>,
    pub max_primitives: Option<u32>,
    pub invocations: Option<u32>,
    pub spacing: Option<Spacing>,
    pub winding: Option<Winding>,
    pub depth: Option<DepthLayout>,
    pub stencil: Option<StencilLayout>,
    pub interlock: Option<Interlock>,
    /// Bit `n` stands for the [`BlendEquation`] numbered `n`.
    pub blend_equations: u32,
    pub views: Option<u32>,
    pub tile_shading_rate: [Option<u32>; 3],
    /// The constant or specialization constant in `gl_EnableOpacityMicromapEXT`'s redeclaration.
    pub opacity_micromap: Option<NodeId>,
    /// Indexed by `xfb_buffer`.
    pub xfb_buffers: Vec<XfbBuffer>,
    pub spirv_modes: Vec<SpirvEnumerant>,
    pub spirv_requirements: SpirvRequirements,
}

impl Modes {
    /// Whether any of `flags` is set.
    pub fn has(&self, flags: ModeFlags) -> bool {
        self.flags.intersects(flags)
    }
}
