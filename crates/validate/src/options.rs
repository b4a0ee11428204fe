//! What a module is checked against.

use glasswing_spirv::Version;

/// The client whose rules apply on top of SPIR-V's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Universal,
    OpenGl,
    /// Vulkan 1.`minor`.
    Vulkan {
        minor: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Environment {
    pub api: Api,
    /// The newest version of SPIR-V that it takes.
    pub spirv: Version,
}

impl Environment {
    /// Each environment by its name in SPIRV-Tools.
    pub const NAMED: &[(&str, Environment)] = &[
        ("vulkan1.0", Self::vulkan(0, Version::V1_0)),
        ("vulkan1.1", Self::vulkan(1, Version::V1_3)),
        ("vulkan1.1spv1.4", Self::vulkan(1, Version::V1_4)),
        ("vulkan1.2", Self::vulkan(2, Version::V1_5)),
        ("vulkan1.3", Self::vulkan(3, Version::V1_6)),
        ("vulkan1.4", Self::vulkan(4, Version::V1_6)),
        ("spv1.0", Self::universal(Version::V1_0)),
        ("spv1.1", Self::universal(Version::V1_1)),
        ("spv1.2", Self::universal(Version::V1_2)),
        ("spv1.3", Self::universal(Version::V1_3)),
        ("spv1.4", Self::universal(Version::V1_4)),
        ("spv1.5", Self::universal(Version::V1_5)),
        ("spv1.6", Self::universal(Version::V1_6)),
        ("opengl4.0", Self::OPENGL),
        ("opengl4.1", Self::OPENGL),
        ("opengl4.2", Self::OPENGL),
        ("opengl4.3", Self::OPENGL),
        ("opengl4.5", Self::OPENGL),
    ];

    pub const NEWEST_VULKAN: Self = Self::vulkan(4, Version::V1_6);
    pub const OPENGL: Self = Self { api: Api::OpenGl, spirv: Version::V1_0 };

    pub const fn vulkan(minor: u8, spirv: Version) -> Self {
        Self { api: Api::Vulkan { minor }, spirv }
    }

    pub const fn universal(spirv: Version) -> Self {
        Self { api: Api::Universal, spirv }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMED.iter().find(|(known, _)| *known == name).map(|&(_, environment)| environment)
    }

    pub(crate) fn is_vulkan_from(self, least: u8) -> bool {
        matches!(self.api, Api::Vulkan { minor } if minor >= least)
    }
}

/// The optional rules for offsets and strides that the device has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BlockLayout {
    /// `VK_KHR_relaxed_block_layout`, which Vulkan 1.1 always has.
    pub relaxed: bool,
    /// `uniformBufferStandardLayout`.
    pub standard_uniforms: bool,
    /// `scalarBlockLayout`.
    pub scalar: bool,
    /// `workgroupMemoryExplicitLayoutScalarBlockLayout`.
    pub scalar_workgroups: bool,
    /// Offsets and strides are not checked at all.
    pub skip: bool,
}

/// SPIR-V's universal limits, which a driver may exceed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub struct_members: u32,
    pub struct_depth: u32,
    pub local_variables: u32,
    pub global_variables: u32,
    pub switch_branches: u32,
    pub function_arguments: u32,
    pub control_flow_depth: u32,
    pub access_chain_indexes: u32,
    pub id_bound: u32,
}

impl Limits {
    pub const UNIVERSAL: Self = Self {
        struct_members: 16_383,
        struct_depth: 255,
        local_variables: 524_287,
        global_variables: 65_535,
        switch_branches: 16_383,
        function_arguments: 255,
        control_flow_depth: 1023,
        access_chain_indexes: 255,
        id_bound: 0x3f_ffff,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub environment: Environment,
    pub block_layout: BlockLayout,
    pub limits: Limits,
    /// `LocalSizeId` before Vulkan 1.3, which needs `maintenance4`.
    pub allow_local_size_id: bool,
    /// The `Offset` image operand outside gathers, which needs `maintenance8`.
    pub allow_texture_offset: bool,
    /// Bit-field instructions on integers of any width, which need `maintenance9`.
    pub allow_any_bitwise_width: bool,
    /// Logical pointers may be stored, returned and chosen.
    pub relax_logical_pointers: bool,
    /// A structure may be stored through a pointer to another with the same members.
    pub relax_struct_store: bool,
    /// What only HLSL's legalization removes is allowed.
    pub before_legalization: bool,
}

impl Options {
    /// The rules of a device without optional features.
    pub fn new(environment: Environment) -> Self {
        Self {
            environment,
            block_layout: BlockLayout::default(),
            limits: Limits::UNIVERSAL,
            allow_local_size_id: false,
            allow_texture_offset: false,
            allow_any_bitwise_width: false,
            relax_logical_pointers: false,
            relax_struct_store: false,
            before_legalization: false,
        }
    }

    /// The rules of a device with every optional feature.
    pub fn with_all_features(environment: Environment) -> Self {
        Self {
            block_layout: BlockLayout { scalar: true, scalar_workgroups: true, ..BlockLayout::default() },
            allow_local_size_id: true,
            allow_texture_offset: true,
            allow_any_bitwise_width: true,
            ..Self::new(environment)
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new(Environment::universal(Version::V1_6))
    }
}
