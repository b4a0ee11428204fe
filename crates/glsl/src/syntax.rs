//! The pieces of declarations, as the parser hands them to the checker.

use glasswing_base::{Name, Span};
use glasswing_tree::{
    BlendEquation, DepthLayout, Interlock, ModeFlags, NodeId, Primitive, Qualifiers, Size, Spacing, StencilLayout,
    Type, Winding,
};
use smallvec::SmallVec;

pub type Arguments = SmallVec<[NodeId; 8]>;

/// Array sizes, outermost first. `None` stands for `[]`.
pub type Sizes = SmallVec<[Option<Size>; 2]>;

#[derive(Clone, Copy, Debug)]
pub struct Identifier {
    pub name: Name,
    pub span: Span,
}

/// What a list of members belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Definition {
    Struct,
    Block,
}

/// What qualifiers stand before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Qualified {
    Parameter,
    Other,
}

/// Whether some statements have a scope of their own, which debug information shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scoping {
    Own,
    Enclosing,
}

/// The qualifiers before a type, a block or a `;`.
#[derive(Clone, Debug, Default)]
pub struct Qualification {
    pub qualifiers: Qualifiers,
    pub modes: Vec<(Mode, Span)>,
    /// The first qualifier; `NONE` if there is none.
    pub span: Span,
}

impl Qualification {
    /// Within one declaration, a later value replaces an earlier one.
    pub fn add_mode(&mut self, mode: Mode, span: Span) {
        self.modes.retain(|&(earlier, _)| match (earlier, mode) {
            (Mode::Input(_) | Mode::FragCoord(_) | Mode::Blend(_), _) => earlier != mode,
            (Mode::LocalSize(a, _), Mode::LocalSize(b, _))
            | (Mode::LocalSizeId(a, _), Mode::LocalSizeId(b, _))
            | (Mode::TileShadingRate(a, _), Mode::TileShadingRate(b, _)) => a != b,
            _ => std::mem::discriminant(&earlier) != std::mem::discriminant(&mode),
        });
        self.modes.push((mode, span));
    }
}

/// A layout qualifier that speaks of the whole stage, not of a variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// Belongs on `in;`.
    Input(ModeFlags),
    /// Belongs on a redeclaration of `gl_FragCoord`.
    FragCoord(ModeFlags),
    OverrideCoverage,
    PrimitiveCulling,
    Yuv,
    Primitive(Primitive),
    Spacing(Spacing),
    Winding(Winding),
    Depth(DepthLayout),
    Stencil(StencilLayout),
    Interlock(Interlock),
    Blend(BlendEquation),
    Invocations(u32),
    Vertices(u32),
    MaxPrimitives(u32),
    Views(u32),
    /// The axis, then the value.
    LocalSize(usize, u32),
    LocalSizeId(usize, u32),
    TileShadingRate(usize, u32),
}

/// A type as written, such as `vec2[3]`. Its sizes are kept apart, as each name declared with `[]` has its own.
#[derive(Clone, Debug)]
pub struct TypeSpecifier {
    pub element: Type,
    pub sizes: Sizes,
    pub span: Span,
}

/// What the names of one declaration share.
#[derive(Clone, Debug)]
pub struct FullType {
    pub qualification: Qualification,
    pub specifier: TypeSpecifier,
}

/// A declared name with the sizes that follow it. The name is empty for a parameter that has none.
#[derive(Clone, Debug)]
pub struct Declarator {
    pub name: Name,
    pub span: Span,
    pub sizes: Sizes,
}

#[derive(Clone, Debug)]
pub enum Initializer {
    Expression(NodeId),
    List(Vec<Initializer>, Span),
}

/// One of the names in `[[...]]`.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Identifier,
    pub argument: Option<NodeId>,
}
