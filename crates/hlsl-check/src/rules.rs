//! Every difference between the versions of HLSL, and between glslang's reading of it and DXC's.

/// `-HV`
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    V2016 = 2016,
    V2017 = 2017,
    /// The last before templates. glslang's language counts as this one.
    #[default]
    V2018 = 2018,
    V2021 = 2021,
    /// The number is that of `__HLSL_VERSION`.
    V202x = 2029,
}

/// Whose habits to follow where glslang and DXC give one source different meanings or interfaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Conventions {
    #[default]
    Glslang,
    /// DXC's layouts, bindings, locations and names.
    Dxc,
}

macro_rules! rules {
    (|$version:ident, $dxc:ident, $modern:ident| $($(#[$meta:meta])* $name:ident = $holds:expr;)*) => {
        #[derive(Clone, Debug)]
        pub struct Rules {
            /// `half` and the `min16` types have 16 bits.
            pub has_16_bit_types: bool,
            /// `sampler2D` is a texture with its sampler, and `tex2D` reads it.
            pub has_direct3d_9_textures: bool,
            $($(#[$meta])* pub $name: bool,)*
        }

        impl Rules {
            pub fn new($version: Version, conventions: Conventions) -> Rules {
                let $dxc = conventions == Conventions::Dxc;
                // Everything but glslang's own language, whose tree and code must come out as glslang's do.
                let $modern = $dxc || $version >= Version::V2021;
                Rules { has_16_bit_types: false, has_direct3d_9_textures: false, $($name: $holds,)* }
            }
        }
    };
}

rules! { |version, dxc, modern|
    /// `&&`, `||` and `?:` on scalars skip what they do not need.
    short_circuits = version >= Version::V2021;
    /// `&&`, `||` and `?:` take no vector as a condition.
    conditions_are_scalars = dxc && version >= Version::V2021;
    /// The variable of a `for` lives on after its loop.
    loop_variables_outlive = version < Version::V2021;
    /// Such a variable then hides others of its name.
    loop_variables_hide = dxc;
    /// An array has the member `Length`.
    arrays_have_length = !dxc || version == Version::V2016;
    /// A literal without a suffix has a type of its own, which yields to the other operand's.
    has_literal_types = modern && version < Version::V202x;
    /// `l` makes a literal 64 bits wide. Otherwise only `ll` does.
    long_has_64_bits = !dxc || version >= Version::V202x;
    /// A structure converts to another with the same components.
    structs_convert_by_shape = dxc && version < Version::V2021;
    /// Operands meet by width and by sign. Otherwise they meet in the later of `int`, `uint`, `int64_t` and `float`.
    combines_width_and_sign = dxc;
    /// The best overload has the fewest conversions of the worst kind. Otherwise it has the nearest types.
    ranks_conversions = dxc;
    /// An integer does not become an enumeration by itself, nor a scoped enumeration an integer.
    enumerations_are_distinct = dxc;
    /// Only bit fields of one type share a word. Otherwise those of one width do.
    bit_fields_share_by_type = dxc;
    /// A list or a constructor has exactly the components of its type.
    counts_components = dxc;
    /// A constructor may drop the end of its last argument.
    cuts_last_argument = !modern;
    /// A compound assignment computes in the common type of its operands.
    compounds_in_common_type = modern;
    /// A global that is `const` but not `static` is a uniform.
    const_globals_are_uniform = dxc;
    /// A variable's own initializer sees it.
    sees_own_initializer = dxc;
    /// What DXC calls ill-formed is an error, even where glslang gives it a meaning.
    refuses_ill_formed = dxc;
    /// What Vulkan has no meaning for is an error, even where glslang lets it pass.
    refuses_meaningless = modern;
    /// Intrinsics have HLSL's result types: `sign` gives an `int`.
    signs_are_ints = modern;
    /// `countbits` and its kin give a `uint`, and `floor` and its kin take no `double`.
    has_exact_signatures = dxc;

    /// Only what an entry point reaches is lowered.
    lowers_only_reached = dxc;
    /// Constants are rounded to their type after each operation.
    rounds_constants = modern;
    /// A shift uses only the low bits of its count.
    masks_shift_counts = dxc;
    /// `%` of integers takes the dividend's sign.
    truncates_remainders = modern;
    /// Each argument keeps the value that it had when it was reached, and an assignment begins with its right side.
    orders_evaluation = modern;
    /// `this`, `out` parameters and buffers are references. Otherwise they are copied, or must be named directly.
    has_references = modern;
    /// A `ConstantBuffer` is a reference too. Otherwise its value is its structure.
    refers_to_constant_buffers = dxc;
    /// A static variable without an initializer starts at zero.
    zeroes_statics = dxc;
    /// `groupshared` counts inside a function too.
    has_local_group_shared = modern;
    /// A matrix of one row or one column is a vector, and a vector of one component a scalar.
    narrows_lines = dxc;
    /// A base is the first member of what derives from it. Otherwise its members come first.
    nests_bases = dxc;
    /// Each operation has the precision of its own type. Otherwise precision spreads as in GLSL.
    types_give_precision = dxc;
    /// Members of buffers lie where DXC puts them.
    has_dxc_layouts = dxc;
    /// Each resource gets a binding, by DXC's rules.
    has_dxc_bindings = dxc;
    /// Inputs and outputs are split, ordered and checked by DXC's rules.
    has_dxc_ports = dxc;
    /// Variables, blocks and counters have DXC's names.
    has_dxc_names = dxc;
    /// A storage image has the format that DXC gives its texel type.
    has_dxc_formats = dxc;
    /// Intrinsics become instructions that need no capability that DXC's do not.
    has_dxc_instructions = dxc;
}
