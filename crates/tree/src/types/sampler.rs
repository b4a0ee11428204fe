//! Samplers, textures, images and attachments.

use std::fmt;

use super::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SamplerKind {
    /// `sampler2D`: a texture with its sampler.
    Combined,
    /// `texture2D`
    Texture,
    /// `sampler` and `samplerShadow`
    Pure,
    /// `image2D`
    Image,
    /// `subpassInput`
    Subpass,
    /// `attachmentEXT`
    Attachment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dim {
    D1,
    D2,
    D3,
    Cube,
    Rect,
    Buffer,
    /// `samplerExternalOES`
    External,
    /// `__samplerExternal2DY2YEXT`
    Yuv,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub kind: SamplerKind,
    /// The type of a texel's components.
    pub scalar: Scalar,
    pub dim: Dim,
    pub arrayed: bool,
    pub shadow: bool,
    pub multisampled: bool,
    /// The components of a texel: 4, except in HLSL.
    pub components: u8,
    /// Not 0 for an HLSL texture of a structure; the front end numbers those.
    pub texel_type: u8,
}

impl Sampler {
    pub const fn new(kind: SamplerKind, scalar: Scalar, dim: Dim) -> Sampler {
        Sampler { kind, scalar, dim, arrayed: false, shadow: false, multisampled: false, components: 4, texel_type: 0 }
    }

    pub(super) const fn pack(self) -> u32 {
        self.scalar as u32
            | (self.kind as u32) << 5
            | (self.dim as u32) << 8
            | (self.arrayed as u32) << 11
            | (self.shadow as u32) << 12
            | (self.multisampled as u32) << 13
            | (self.components as u32) << 14
            | (self.texel_type as u32) << 17
    }

    pub(super) const fn unpack(bits: u32) -> Sampler {
        use {Dim::*, SamplerKind::*};
        Sampler {
            scalar: Scalar::from_index(bits & 31),
            kind: [Combined, Texture, Pure, Image, Subpass, Attachment][(bits >> 5 & 7) as usize],
            dim: [D1, D2, D3, Cube, Rect, Buffer, External, Yuv][(bits >> 8 & 7) as usize],
            arrayed: bits >> 11 & 1 != 0,
            shadow: bits >> 12 & 1 != 0,
            multisampled: bits >> 13 & 1 != 0,
            components: (bits >> 14 & 7) as u8,
            texel_type: (bits >> 17) as u8,
        }
    }
}

/// Prints the GLSL keyword.
impl fmt::Display for Sampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = self.scalar.prefix();
        let multisampled = if self.multisampled { "MS" } else { "" };
        let shadow = if self.shadow { "Shadow" } else { "" };
        let stem = match self.kind {
            SamplerKind::Pure => return write!(f, "sampler{shadow}"),
            SamplerKind::Subpass => return write!(f, "{prefix}subpassInput{multisampled}"),
            SamplerKind::Attachment => return write!(f, "{prefix}attachmentEXT"),
            SamplerKind::Combined => "sampler",
            SamplerKind::Texture => "texture",
            SamplerKind::Image => "image",
        };
        let dim = match self.dim {
            Dim::External => return f.write_str("samplerExternalOES"),
            Dim::Yuv => return f.write_str("__samplerExternal2DY2YEXT"),
            Dim::D1 => "1D",
            Dim::D2 => "2D",
            Dim::D3 => "3D",
            Dim::Cube => "Cube",
            Dim::Rect => "2DRect",
            Dim::Buffer => "Buffer",
        };
        write!(f, "{prefix}{stem}{dim}{multisampled}{}{shadow}", if self.arrayed { "Array" } else { "" })
    }
}
