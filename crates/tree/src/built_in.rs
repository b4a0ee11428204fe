//! The built-in variables, as the tree marks them.

/// Named as the `-i` dump names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltIn {
    Position,
    PointSize,
    ClipDistance,
    CullDistance,
    FragCoord,
    FragDepth,
    WorkGroupSize,
}
