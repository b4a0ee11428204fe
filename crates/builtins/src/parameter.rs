//! The parameters of built-in functions, some of which take many types.

use glasswing_tree::{Family, Flags, Opaque, Scalar, Size, Storage, Type, Types};

use crate::table::Stated;

/// A parameter, or a result.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// For one that is not [plain](Parameter::is_plain): the component or element, or `VOID` if any will do.
    pub ty: Type,
    pub storage: Storage,
    /// The memory qualifiers.
    pub flags: Flags,
    pub(crate) pattern: Pattern,
    pub(crate) precision: Stated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Exact,
    /// As `Exact`, but nothing is converted to it.
    Unconverted,
    Any,
    /// A long vector of this size, or of any size for 0.
    Long(u8),
    /// An array of this size, or of any size for 0.
    Array(u8),
    Of(Family),
    /// `gl_TextureFootprint2DNV` or `gl_TextureFootprint3DNV`.
    Footprint(u8),
}

impl Parameter {
    /// Whether it has the one type `ty`, to which an argument may be converted.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.pattern == Pattern::Exact
    }

    /// Whether `argument` fits without a conversion.
    #[inline]
    pub fn accepts(&self, types: &Types, argument: Type) -> bool {
        let has_size = |size: Size, wanted: u8| wanted == 0 || size == Size::Fixed(wanted.into());
        match self.pattern {
            Pattern::Exact | Pattern::Unconverted => self.ty == argument,
            Pattern::Any => true,
            _ if argument.is_fixed() => false,
            Pattern::Long(wanted) => types.as_parametric(argument).is_some_and(|it| {
                it.family == Family::LongVector && it.component == self.ty && has_size(it.parameters[0], wanted)
            }),
            Pattern::Array(wanted) => types
                .as_array(argument)
                .is_some_and(|(element, size)| (self.ty == Type::VOID || element == self.ty) && has_size(size, wanted)),
            Pattern::Of(family) => types.as_parametric(argument).is_some_and(|it| {
                let class = |ty: Type| ty.component().map(Scalar::class);
                it.family == family && (self.ty == Type::VOID || class(it.component) == class(self.ty))
            }),
            Pattern::Footprint(size) => types.as_struct(argument).is_some_and(|it| {
                it.span.is_none()
                    && it.members.first().is_some_and(|it| it.ty == Type::vector(Scalar::Uint, size.into()))
            }),
        }
    }

    /// The type, for messages.
    pub fn spell(&self) -> String {
        let inner = if self.ty == Type::VOID && !self.is_plain() { "T".to_owned() } else { spell_fixed(self.ty) };
        match self.pattern {
            Pattern::Exact | Pattern::Unconverted | Pattern::Any => inner,
            Pattern::Long(0) => format!("vector<{inner}, N>"),
            Pattern::Long(size) => format!("vector<{inner}, {size}>"),
            Pattern::Array(0) => format!("{inner}[]"),
            Pattern::Array(size) => format!("{inner}[{size}]"),
            Pattern::Of(Family::CooperativeMatrixNv) => format!("{}coopmatNV", &inner[..1]),
            Pattern::Of(Family::CooperativeMatrix) => "coopmat".to_owned(),
            Pattern::Of(Family::CooperativeVector) => "coopvecNV".to_owned(),
            Pattern::Of(Family::LongVector) => "vector".to_owned(),
            Pattern::Of(Family::Tensor) => "tensorARM".to_owned(),
            Pattern::Of(Family::TensorLayout) => "tensorLayoutNV".to_owned(),
            Pattern::Of(Family::TensorView) => "tensorViewNV".to_owned(),
            Pattern::Footprint(size) => format!("gl_TextureFootprint{size}DNV"),
        }
    }
}

pub fn spell_fixed(ty: Type) -> String {
    match (ty.component(), ty.as_sampler()) {
        (Some(scalar), _) if ty.is_scalar() => scalar.name().to_owned(),
        (Some(scalar), _) if ty.is_vector() => format!("{}vec{}", scalar.prefix(), ty.rows()),
        (Some(scalar), _) => format!("{}mat{}x{}", scalar.prefix(), ty.columns(), ty.rows()),
        (_, Some(sampler)) => sampler.to_string(),
        _ => ty.as_opaque().map_or("void", Opaque::keyword).to_owned(),
    }
}
