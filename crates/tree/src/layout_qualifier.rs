//! What `layout(...)` says of one variable, block or member.

use glasswing_base::{Name, handle};

use crate::{NodeId, Scalar, SpirvDecorationsId};

handle! { pub struct LayoutId; }

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    Shared,
    Packed,
    Std140,
    Std430,
    Scalar,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MatrixOrder {
    #[default]
    ColumnMajor,
    RowMajor,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct LayoutFlags: u32 {
        const PUSH_CONSTANT = 1;
        const BUFFER_REFERENCE = 1 << 1;
        const SHADER_RECORD = 1 << 2;
        const PASSTHROUGH = 1 << 3;
        const VIEWPORT_RELATIVE = 1 << 4;
        const BINDLESS_SAMPLER = 1 << 5;
        const BINDLESS_IMAGE = 1 << 6;
        const HIT_OBJECT_SHADER_RECORD_NV = 1 << 7;
        const HIT_OBJECT_SHADER_RECORD_EXT = 1 << 8;
        const TILE_ATTACHMENT = 1 << 9;
        const DESCRIPTOR_HEAP = 1 << 10;
        const BUFFER_TYPE = 1 << 11;
        /// `offset` was written in the source, not worked out.
        const EXPLICIT_OFFSET = 1 << 12;
        /// HLSL's `[[vk::binding]]` gave the binding, or `[[vk::combinedImageSampler]]` asked to share it. Resources
        /// that meet on it do so on purpose.
        const STATED_BINDING = 1 << 13;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub flags: LayoutFlags,
    pub packing: Option<Packing>,
    pub matrix: Option<MatrixOrder>,
    pub format: Option<ImageFormat>,
    pub location: Option<u32>,
    pub component: Option<u32>,
    pub index: Option<u32>,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    /// The front end sets it on every member of a block that itself says `std140`, `std430` or `scalar`.
    pub offset: Option<u32>,
    pub align: Option<u32>,
    pub stream: Option<u32>,
    pub xfb_buffer: Option<u32>,
    pub xfb_offset: Option<u32>,
    pub xfb_stride: Option<u32>,
    pub input_attachment_index: Option<u32>,
    pub constant_id: Option<u32>,
    /// In bytes.
    pub buffer_reference_align: Option<u32>,
    pub secondary_view_offset: Option<i32>,
    pub bank: Option<u32>,
    pub member_offset: Option<u32>,
    pub descriptor_stride: Option<u32>,
    /// A constant, a specialization constant or a push constant's member.
    pub heap_offset: Option<NodeId>,
    pub spirv_decorations: Option<SpirvDecorationsId>,
    pub spirv_storage_class: Option<u32>,
    /// HLSL's semantic.
    pub semantic: Option<Name>,
}

impl Layout {
    pub const NONE: Layout = Layout {
        flags: LayoutFlags::empty(),
        packing: None,
        matrix: None,
        format: None,
        location: None,
        component: None,
        index: None,
        set: None,
        binding: None,
        offset: None,
        align: None,
        stream: None,
        xfb_buffer: None,
        xfb_offset: None,
        xfb_stride: None,
        input_attachment_index: None,
        constant_id: None,
        buffer_reference_align: None,
        secondary_view_offset: None,
        bank: None,
        member_offset: None,
        descriptor_stride: None,
        heap_offset: None,
        spirv_decorations: None,
        spirv_storage_class: None,
        semantic: None,
    };

    /// Whether any of `flags` is set.
    pub fn has(&self, flags: LayoutFlags) -> bool {
        self.flags.intersects(flags)
    }
}

macro_rules! formats {
    ($($variant:ident $name:literal $scalar:ident $es:literal $spirv:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum ImageFormat { $($variant),* }

        const FORMATS: &[(ImageFormat, &str, Scalar, bool, u32)] =
            &[$((ImageFormat::$variant, $name, Scalar::$scalar, $es, $spirv)),*];
    };
}

// The qualifier, the image's component type, whether ESSL has it, and SPIR-V's number.
formats! {
    Rgba32f "rgba32f" Float true 1,
    Rgba16f "rgba16f" Float true 2,
    R32f "r32f" Float true 3,
    Rgba8 "rgba8" Float true 4,
    Rgba8Snorm "rgba8_snorm" Float true 5,
    Rg32f "rg32f" Float false 6,
    Rg16f "rg16f" Float false 7,
    R11fG11fB10f "r11f_g11f_b10f" Float false 8,
    R16f "r16f" Float false 9,
    Rgba16 "rgba16" Float false 10,
    Rgb10A2 "rgb10_a2" Float false 11,
    Rg16 "rg16" Float false 12,
    Rg8 "rg8" Float false 13,
    R16 "r16" Float false 14,
    R8 "r8" Float false 15,
    Rgba16Snorm "rgba16_snorm" Float false 16,
    Rg16Snorm "rg16_snorm" Float false 17,
    Rg8Snorm "rg8_snorm" Float false 18,
    R16Snorm "r16_snorm" Float false 19,
    R8Snorm "r8_snorm" Float false 20,
    Rgba32i "rgba32i" Int true 21,
    Rgba16i "rgba16i" Int true 22,
    Rgba8i "rgba8i" Int true 23,
    R32i "r32i" Int true 24,
    Rg32i "rg32i" Int false 25,
    Rg16i "rg16i" Int false 26,
    Rg8i "rg8i" Int false 27,
    R16i "r16i" Int false 28,
    R8i "r8i" Int false 29,
    Rgba32ui "rgba32ui" Uint true 30,
    Rgba16ui "rgba16ui" Uint true 31,
    Rgba8ui "rgba8ui" Uint true 32,
    R32ui "r32ui" Uint true 33,
    Rgb10A2ui "rgb10_a2ui" Uint false 34,
    Rg32ui "rg32ui" Uint false 35,
    Rg16ui "rg16ui" Uint false 36,
    Rg8ui "rg8ui" Uint false 37,
    R16ui "r16ui" Uint false 38,
    R8ui "r8ui" Uint false 39,
    R64ui "r64ui" Uint64 false 40,
    R64i "r64i" Int64 false 41,
}

impl ImageFormat {
    pub fn names() -> impl Iterator<Item = &'static str> {
        FORMATS.iter().map(|row| row.1)
    }

    pub fn from_name(name: &str) -> Option<ImageFormat> {
        FORMATS.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        FORMATS[self as usize].1
    }

    /// The component type of the images that take this format.
    pub fn scalar(self) -> Scalar {
        FORMATS[self as usize].2
    }

    pub fn is_in_essl(self) -> bool {
        FORMATS[self as usize].3
    }

    /// SPIR-V's `ImageFormat` number.
    pub fn spirv(self) -> u32 {
        FORMATS[self as usize].4
    }
}
