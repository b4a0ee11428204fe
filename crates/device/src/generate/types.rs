//! The types that random programs use.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Uint,
    Int,
    Bool,
    Float,
    Uvec2,
    Uvec3,
    Uvec4,
    Vec2,
    Mat2,
    Array,
    Inner,
    Outer,
    // Only HLSL's programs have the rest.
    /// Unsigned, of 16 bits or 32.
    Short,
    /// Unsigned, of 64 bits.
    Long,
    Vec3,
    Mat2x3,
}

use Type::*;

impl Type {
    /// Each part, with what selects it. The constructor takes them in this order.
    pub fn parts(self) -> &'static [(&'static str, Type)] {
        const COMPONENTS: [(&str, Type); 4] = [("[0]", Uint), ("[1]", Uint), ("[2]", Uint), ("[3]", Uint)];
        match self {
            Uint | Int | Bool | Float | Short | Long => &[],
            Uvec2 => &COMPONENTS[..2],
            Uvec3 => &COMPONENTS[..3],
            Uvec4 | Array => &COMPONENTS,
            Vec2 => &[("[0]", Float), ("[1]", Float)],
            Mat2 => &[("[0]", Vec2), ("[1]", Vec2)],
            Vec3 => &[("[0]", Float), ("[1]", Float), ("[2]", Float)],
            Mat2x3 => &[("[0]", Vec3), ("[1]", Vec3)],
            Inner => &[(".a", Uint), (".b", Vec2), (".c", Array)],
            Outer => &[(".inner", Inner), (".v", Uvec3), (".m", Mat2), (".f", Bool)],
        }
    }

    pub fn is_unsigned_vector(self) -> bool {
        matches!(self, Uvec2 | Uvec3 | Uvec4)
    }

    /// Whether a swizzle of this type gives `other`.
    pub fn swizzles_to(self, other: Self) -> bool {
        self.is_unsigned_vector() && other.is_unsigned_vector() && other.parts().len() <= self.parts().len()
    }

    /// Whether `other` is this type or can be selected from it.
    pub fn holds(self, other: Self) -> bool {
        self == other || self.swizzles_to(other) || self.parts().iter().any(|(_, part)| part.holds(other))
    }
}
