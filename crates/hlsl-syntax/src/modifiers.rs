//! The words that may stand before a type. Each may also be a name.

macro_rules! modifiers {
    ($($(#[doc = $doc:literal])* $flag:ident $bit:literal $($word:literal)?,)*) => {
        bitflags::bitflags! {
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct Modifiers: u64 {
                $($(#[doc = $doc])* const $flag = 1 << $bit;)*
            }
        }

        impl Modifiers {
            pub(crate) fn from_word(text: &str) -> Option<Modifiers> {
                match text {
                    $($($word => Some(Modifiers::$flag),)?)*
                    "inout" => Some(Modifiers::IN | Modifiers::OUT),
                    "constexpr" => Some(Modifiers::CONST),
                    _ => None,
                }
            }

            /// How the first of them is written.
            pub fn word(self) -> &'static str {
                $($(if self.contains(Modifiers::$flag) { return $word; })?)*
                ""
            }
        }
    };
}

modifiers! {
    STATIC 0 "static",
    CONST 1 "const",
    UNIFORM 2 "uniform",
    GROUP_SHARED 3 "groupshared",
    IN 4 "in",
    OUT 5 "out",
    PRECISE 6 "precise",
    VOLATILE 7 "volatile",
    GLOBALLY_COHERENT 8 "globallycoherent",
    REORDER_COHERENT 9 "reordercoherent",
    LINEAR 10 "linear",
    CENTROID 11 "centroid",
    NO_INTERPOLATION 12 "nointerpolation",
    NO_PERSPECTIVE 13 "noperspective",
    SAMPLE 14 "sample",
    CENTER 15 "center",
    ROW_MAJOR 16 "row_major",
    COLUMN_MAJOR 17 "column_major",
    POINT 18 "point",
    LINE 19 "line",
    TRIANGLE 20 "triangle",
    LINE_ADJACENCY 21 "lineadj",
    TRIANGLE_ADJACENCY 22 "triangleadj",
    VERTICES 23 "vertices",
    INDICES 24 "indices",
    PRIMITIVES 25 "primitives",
    PAYLOAD 26 "payload",
    EXTERN 27 "extern",
    SHARED 28 "shared",
    INLINE 29 "inline",
    EXPORT 30 "export",
    SNORM 31 "snorm",
    UNORM 32 "unorm",
    TYPENAME 33 "typename",
    /// `#pragma pack_matrix(row_major)` holds here.
    PRAGMA_ROW_MAJOR 34,
    /// `#pragma pack_matrix(column_major)` holds here.
    PRAGMA_COLUMN_MAJOR 35,
    /// C++'s `T&`. HLSL cannot spell it, but `__decltype` of an element gives it, and templates tell it from `T`.
    REFERENCE 36,
}

impl Modifiers {
    /// Those by which templates tell types apart.
    pub const OF_IDENTITY: Modifiers = Modifiers::CONST.union(Modifiers::VOLATILE).union(Modifiers::REFERENCE);
    pub const MATRIX_ORDER: Modifiers = Modifiers::ROW_MAJOR.union(Modifiers::COLUMN_MAJOR);
    pub const PRAGMA_ORDER: Modifiers = Modifiers::PRAGMA_ROW_MAJOR.union(Modifiers::PRAGMA_COLUMN_MAJOR);
    pub const MESH_ROLE: Modifiers =
        Modifiers::VERTICES.union(Modifiers::INDICES).union(Modifiers::PRIMITIVES).union(Modifiers::PAYLOAD);

    /// Those that a `typedef` or a template's argument carries along with its type.
    pub const OF_TYPES: Modifiers = Modifiers::CONST
        .union(Modifiers::VOLATILE)
        .union(Modifiers::MATRIX_ORDER)
        .union(Modifiers::SNORM)
        .union(Modifiers::UNORM)
        .union(Modifiers::GLOBALLY_COHERENT);
}
